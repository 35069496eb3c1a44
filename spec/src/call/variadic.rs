//! `va_arg`, and the intrinsics for its list.
//!
//! The layout of a `va_list` is the target's own. So these rules hold only in a function that uses its
//! lists in no other way. There the first bytes of a list are a *cursor*, and each further argument is
//! an input that depends on the cursor and on the type that is asked for.

use super::ruled::{self, Profile};
use super::{Site, callee_name, fingerprint};
use crate::fault::Result;
use crate::machine::Operands;
use crate::memory::{Escapes, Pointer, encode, read_value, write_bytes};
use crate::promise::Label;
use crate::run::{CALL_BITS, Run};
use crate::shape::Kind;
use crate::undef::{outside_lane, require_defined};
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::{Function, Instruction, Operand, Operation, Type, Value};
use irlaw_smt::{Bits, Bool};

const CURSOR_BITS: u32 = 32;

pub fn is_va_arg(operation: &Operation) -> bool {
    matches!(operation, Operation::Other { opcode, .. } if opcode == "va_arg")
}

/// The lists that an instruction works on.
fn lists(instruction: &Instruction) -> Vec<&Operand> {
    match &instruction.operation {
        Operation::Call(call) if callee_name(call).starts_with("llvm.va_") => {
            call.arguments.iter().map(|it| &it.0).collect()
        }
        operation @ Operation::Other { parts, .. } if is_va_arg(operation) => {
            parts.operands.iter().collect()
        }
        _ => Vec::new(),
    }
}

/// The type and the alignment of an `alloca` of one object.
fn shape(operation: &Operation) -> Option<String> {
    let Operation::Alloca { allocated, count: None, align, .. } = operation else { return None };
    Some(format!("{allocated} {align:?}"))
}

/// How much room a list needs is not known, so to have one of some shape is a pledge.
fn pledge_shape<B: Bits>(run: &mut Run<B>, list: &Operand) {
    let Value::Local(local) = list.value else { return };
    if let Some(shape) = run.function.definition(local).and_then(|it| shape(&it.operation)) {
        run.pledge("a `va_list` of this type and alignment", vec![B::int(64, fingerprint(&shape))]);
    }
}

/// Whether each list of the function is an `alloca` that only these rules touch.
fn keeps_lists_apart(function: &Function) -> bool {
    let all = Vec::from_iter(function.instructions().iter().flat_map(lists));
    let is_own = |it: &&Operand| match it.value {
        Value::Local(local) => {
            it.ty == Type::Ptr(0)
                && function.definition(local).is_some_and(|it| shape(&it.operation).is_some())
        }
        _ => false,
    };
    let is_harmless = |it: &Instruction| {
        let mut uses_one = false;
        it.operation.each_operand(|operand| uses_one |= all.contains(&operand));
        !uses_one
            || !lists(it).is_empty()
            || it.operation.call().is_some_and(|it| callee_name(it).starts_with("llvm.lifetime."))
    };
    all.iter().all(is_own) && function.instructions().iter().all(is_harmless)
}

fn read<B: Bits>(at: &mut Operands<B>, list: &Lane<B>) -> Result<B> {
    let lanes = read_value(
        at.run,
        at.memory,
        &Pointer::of(list),
        &Type::Int(CURSOR_BITS),
        1,
        &Label::default(),
    )?;
    Ok(require_defined(at.run, &lanes[0], "the argument list").bits)
}

fn write<B: Bits>(at: &mut Operands<B>, list: &Lane<B>, cursor: Lane<B>) -> Result<()> {
    let bytes = encode(at.run, &Type::Int(CURSOR_BITS), &[cursor])?;
    write_bytes(at.run, at.memory, (&Pointer::of(list), bytes), &Bool::yes(), 1, &Label::default());
    Ok(())
}

/// Runs `llvm.va_start`, `va_copy` or `va_end`, and says whether it has.
pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<bool> {
    let name = site
        .name
        .strip_prefix("llvm.va_")
        .filter(|_| at.run.env.has_va_arg && site.instruction.ty == Type::Void);
    let Some(name) = name.filter(|_| keeps_lists_apart(at.run.function)) else { return Ok(false) };
    let first = Lane::new(B::zero(CURSOR_BITS));
    let cursor = match (name.split('.').next(), &site.arguments[..]) {
        (Some("start"), [_]) if at.run.function.variadic => first,
        (Some("copy"), [_, from]) => Lane::new(read(at, &from[0])?),
        (Some("end"), [list]) => Lane::new(read(at, &list[0])?).or_poison(&Bool::yes()),
        _ => return at.run.unsupported(format!("this use of @{}", site.name)),
    };
    let accesses =
        Vec::from_iter((0..site.arguments.len()).flat_map(|it| [(it, false), (it, true)]));
    let profile = Profile { accesses, reads_other: true, ..Profile::default() };
    ruled::check(at.run, at.memory, site, &profile)?;
    pledge_shape(at.run, &site.call.arguments[0].0);
    write(at, site.scalar(0), cursor).map(|()| true)
}

/// To take an argument is a pledge that the caller has passed it.
pub fn next_argument<B: Bits>(
    at: &mut Operands<B>,
    list: &Operand,
    ty: &Type,
) -> Result<Vec<Lane<B>>> {
    if !keeps_lists_apart(at.run.function) {
        return at.run.unsupported("`va_arg` on a list that other code may use");
    }
    let list = at.scalar(list)?;
    let key = [read(at, &list)?, B::int(64, fingerprint(&ty.to_string()))];
    at.run.pledge("a `va_arg`", key.to_vec());
    let (world, reach) = (at.run.world, Escapes::default().reach(&at.memory.objects, &[], &[]));
    // An argument is like the result of a call. Their plainest numbers count down from the top.
    let identity = [key[0].zext(CALL_BITS).not().xor(&world.input(
        Input::Setting("argument"),
        &key,
        CALL_BITS,
    ))];
    let shape = at.run.known(at.run.env.shapes.lanes(ty))?;
    let lanes = Vec::from_iter(shape.zip(0..).map(|((width, kind), lane)| {
        let input = |part, width| world.input(Input::Result { lane, part }, &identity, width);
        let provenance = matches!(kind, Kind::Pointer | Kind::Bit)
            .then(|| reach.any_provenance(&at.memory.objects, input));
        outside_lane(
            world,
            width,
            provenance,
            [at.run.env.target.poison_input, at.run.env.target.undef_input],
            input,
        )
    }));
    // The plainest next cursor is one more.
    let step = world.input(Input::Setting("argument-step"), &key, CURSOR_BITS);
    write(at, &list, Lane::new(key[0].add(&step).add(&step.like(1))))?;
    Ok(lanes)
}
