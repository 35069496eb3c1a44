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
use crate::{DataLayout, Function, Global, GlobalKind, Span, Value};

/// Checks a function, whose name stands at `name`, and each of its instructions.
pub(super) fn function(function: &Function, layout: &DataLayout, name: Span) -> Result<()> {
    linkage(function, name)?;
    signature::of_function(function, name)?;
    for instruction in function.body.iter().flat_map(|body| &body.instructions) {
        if let Some(call) = instruction.operation.call() {
            signature::of_call(call, instruction)?;
            intrinsics::call(call, instruction, function, layout)?;
        } else {
            atomics::instruction(instruction)?;
        }
    }
    Ok(())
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
