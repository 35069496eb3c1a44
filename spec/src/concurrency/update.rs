//! `atomicrmw` and `cmpxchg`. Each is one event that finds bytes. What `atomicrmw` leaves is a
//! second event, so two operations that leave the same are alike.

use super::Shared;
use crate::call::Effect;
use crate::event::Argument;
use crate::fault::Result;
use crate::instruction::float;
use crate::instruction::integer::wrapping;
use crate::intrinsic::{Extreme, greatest, least, saturating};
use crate::machine::Operands;
use crate::memory::{Pointer, encode, value_of};
use crate::promise::capture;
use crate::run::Run;
use crate::value::Lane;
use crate::world::{Deed, Input};
use irlaw_ir::{BinaryOp, Flags, Instruction, Parts, Type};
use irlaw_smt::{Bits, Bool};

fn begin<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    parts: &Parts,
) -> Result<Shared<B>> {
    if parts.words.iter().any(|it| it == "elementwise") {
        return at.run.unsupported("an `elementwise` atomic access");
    }
    let (pointer, ty) = (at.pointer(&parts.operands[0])?, &parts.operands[1].ty);
    let pointer = Pointer::of(&crate::undef::require_defined(at.run, &pointer, "the pointer"));
    let align = parts.align.map_or_else(|| at.run.known(at.run.env.shapes.store_size(ty)), Ok)?;
    let manner = (parts.words.iter().any(|it| it == "volatile"), parts.orderings.clone());
    let shared = Shared::new(at.run, at.memory, instruction, (&pointer, align), manner, ty)?;
    [false, true].into_iter().for_each(|write| shared.check(at.run, at.memory, write));
    let is_private = super::is_private(at.memory, &shared.pointer.object);
    at.run.approximate_if(&is_private, "an atomic update of an object that no other thread knows");
    Ok(shared)
}

fn on_integers<B: Bits>(operation: &str, old: &B, value: &B) -> Option<B> {
    let (one, zero) = (old.like(1), old.like(0));
    Some(match operation {
        "add" => wrapping(BinaryOp::Add, old, value),
        "sub" => wrapping(BinaryOp::Sub, old, value),
        "and" => old.and(value),
        "nand" => old.and(value).not(),
        "or" => old.or(value),
        "xor" => old.xor(value),
        "max" | "umax" => greatest(operation == "max", old, value),
        "min" | "umin" => least(operation == "min", old, value),
        "uinc_wrap" => old.ult(value).select(&old.add(&one), &zero),
        "udec_wrap" => old.is_zero().or(&value.ult(old)).select(value, &old.sub(&one)),
        "usub_cond" => old.ult(value).select(old, &old.sub(value)),
        "usub_sat" => saturating(BinaryOp::Sub, false, old, value),
        _ => return None,
    })
}

fn updated<B: Bits>(
    run: &mut Run<B>,
    operation: &str,
    ty: &Type,
    [old, value]: [&Lane<B>; 2],
) -> Result<Lane<B>> {
    let extreme = Extreme::named(&match operation {
        "fmax" | "fmin" => format!("{}num", &operation[1..]),
        _ => operation.trim_start_matches('f').into(),
    });
    let lane = match (operation, ty.scalar()) {
        ("xchg", _) => Some(value.clone()),
        (_, Type::Int(_)) => {
            on_integers(operation, &old.bits, &value.bits).map(|it| Lane::from(&[old, value], it))
        }
        ("fadd" | "fsub", _) => {
            let op = if operation == "fadd" { BinaryOp::FAdd } else { BinaryOp::FSub };
            Some(float::binary(run, op, Flags::NONE, float::format_of(run, ty)?, old, value))
        }
        _ => {
            let format = float::format_of(run, ty)?;
            extreme.map(|it| it.of(run, Flags::NONE, format, &[old, value]))
        }
    };
    lane.map_or_else(|| run.unsupported(format!("atomicrmw {operation} on {ty}")), Ok)
}

pub fn read_modify_write<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    parts: &Parts,
) -> Result<Vec<Lane<B>>> {
    let (shared, values, ty) =
        (begin(at, instruction, parts)?, at.lanes(&parts.operands[1])?, &instruction.ty);
    let (run, memory, operation) =
        (&mut *at.run, &mut *at.memory, parts.words.last().map_or("", |it| it));
    let given = encode(run, ty, &values)?;
    shared.publish(run, memory, &given);
    let conduct = shared.announce(run, memory, "atomicrmw", [true, true], Vec::new());
    let found = shared.find(run, memory, &conduct);
    let old = value_of(run, memory, ty, found)?;
    let new = old.iter().zip(&values).map(|(old, value)| updated(run, operation, ty, [old, value]));
    let new = new.collect::<Result<Vec<_>>>()?;
    let is_idle = Bool::constant(old.iter().zip(&new).all(|(old, new)| old.bits == new.bits));
    run.approximate_effects_if(
        &is_idle,
        "a rewrite that may rest on an `atomicrmw` that changes nothing",
    );
    let bytes = encode(run, ty, &new)?;
    Effect::new("update", vec![Argument::Copy(bytes.clone())]).perform(run, memory);
    shared.write(run, memory, bytes, &Bool::yes());
    Ok(old)
}

/// A `weak` one may fail though the values are equal.
pub fn compare_exchange<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    parts: &Parts,
) -> Result<Vec<Lane<B>>> {
    let (shared, ty) = (begin(at, instruction, parts)?, &parts.operands[1].ty);
    if !matches!(ty, Type::Int(_) | Type::Ptr(_)) {
        return at.run.unsupported(format!("cmpxchg on {ty}"));
    }
    let (expected, new) = (at.scalar(&parts.operands[1])?, at.lanes(&parts.operands[2])?);
    let (run, memory, is_weak) =
        (&mut *at.run, &mut *at.memory, parts.words.iter().any(|it| it == "weak"));
    let bytes = encode(run, ty, &new)?;
    shared.publish(run, memory, &bytes);
    let arguments = vec![
        Argument::Value(vec![expected.with(expected.bits.clone())]),
        Argument::Copy(bytes.clone()),
    ];
    let name = if is_weak { "cmpxchg weak" } else { "cmpxchg" };
    let conduct = shared.announce(run, memory, name, [true, true], arguments);
    let found = shared.find(run, memory, &conduct);
    let old = value_of(run, memory, ty, found)?.remove(0);
    capture::note_comparison(run, memory, [&expected, &old], true);
    let fails = run.world.input(
        Input::Does(Deed::FailsSpuriously),
        std::slice::from_ref(&conduct.identity),
        1,
    );
    let succeeds =
        old.bits.equals(&expected.bits).and(&Bool::constant(is_weak).implies(&fails.is_zero()));
    let flag = Lane::from(&[&old, &expected], succeeds.bits());
    let spoilt = bytes
        .into_iter()
        .map(|it| crate::value::Cell { poison: it.poison.or(&flag.poison.bits().sext(8)), ..it });
    shared.write(run, memory, spoilt.collect(), &succeeds.or(&flag.poison));
    Ok(vec![old, flag])
}
