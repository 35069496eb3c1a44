//! The rules of LLVM's verifier that go beyond types and SSA form. The specification counts on
//! them: it has no meaning for a parameter that is both `readonly` and `writeonly`.

mod atomics;
mod attachments;
mod attributes;
mod intrinsics;
mod signature;

pub(super) use attachments::{Claim, claims};
pub(super) use attributes::{Position, attribute_list, attribute_types};
pub(crate) use intrinsics::is_known_intrinsic;

use super::typing::uniform_integer;
use super::{Result, ensure};
use crate::{
    CastOp, DataLayout, Function, Global, GlobalKind, Instruction, Operation, Span, Tail, Type,
    Value,
};

/// Checks a function, whose name stands at `name`, and each of its instructions.
pub(super) fn function(function: &Function, layout: &DataLayout, name: Span) -> Result<()> {
    linkage(function, name)?;
    signature::of_function(function, name)?;
    let instructions = function.body.as_ref().map_or(&[][..], |body| &body.instructions);
    for (index, instruction) in instructions.iter().enumerate() {
        if let Some(call) = instruction.operation.call() {
            let valid = call.tail != Tail::MustTail || only_returns(&instructions[index + 1..]);
            ensure!(valid, instruction.span, "a `musttail` call must be followed by `ret`");
            signature::of_call(call, instruction)?;
            intrinsics::call(call, instruction, function, layout)?;
        } else {
            atomics::instruction(instruction)?;
        }
    }
    Ok(())
}

/// Whether these start with `ret`, or with one `bitcast` and then `ret`.
fn only_returns(instructions: &[Instruction]) -> bool {
    let is_bitcast =
        |it: &Instruction| matches!(it.operation, Operation::Cast { op: CastOp::Bitcast, .. });
    let next = instructions.get(usize::from(instructions.first().is_some_and(is_bitcast)));
    next.is_some_and(|it| matches!(it.operation, Operation::Ret(_)))
}

fn linkage(function: &Function, name: Span) -> Result<()> {
    let linkage = function.linkage.as_str();
    if function.body.is_none() {
        ensure!(matches!(linkage, "" | "extern_weak"), name, "a declaration cannot be `{linkage}`");
        return Ok(());
    }
    let needs_no_body = matches!(linkage, "extern_weak" | "common" | "appending");
    ensure!(!needs_no_body, name, "a function with a body cannot be `{linkage}`");
    ensure!(!function.name.starts_with("llvm."), name, "an intrinsic cannot have a body");
    Ok(())
}

pub(super) fn global(global: &Global) -> Result<()> {
    let is_scalable = matches!(global.ty, Type::Vector { scalable: true, .. });
    ensure!(!is_scalable, global.span, "a global cannot be a scalable vector");
    let valid = global.linkage != "appending" || matches!(global.ty, Type::Array { .. });
    ensure!(valid, global.span, "only an array can be `appending`");
    if global.linkage == "common" {
        let is_nonzero = global.initializer.as_ref().is_some_and(|it| {
            matches!(it.value, Value::Undef | Value::Poison | Value::Global(_))
                || uniform_integer(it).is_some_and(|value| value != 0)
        });
        let valid = global.kind == GlobalKind::Variable && !is_nonzero;
        ensure!(valid, global.span, "a `common` global must be a variable that starts as zero");
    }
    Ok(())
}
