//! Changes that concern the runtime, the float environment and other threads.

use super::{Change, calls, instructions};
use crate::refine::{Pair, Program};
use irlaw_ir::{BinaryOp, CastOp, Instruction, Operation, Strength, Value};
use irlaw_spec::attribute::attached;
use irlaw_spec::call::declared;
use irlaw_spec::float::Modes;
use irlaw_spec::promise::launders;
use irlaw_spec::strength;

/// A collector must stay, and so must the personality of a function with a landing pad.
pub fn of_clauses(pair: Pair) -> Option<Change> {
    let has_pad = instructions(pair.tgt).any(
        |it| matches!(&it.operation, Operation::Other { opcode, .. } if opcode == "landingpad"),
    );
    let differs = |word: &&str| {
        let [old, new] =
            [pair.src, pair.tgt].map(|it| it.function.clauses.iter().find(|it| it.0 == *word));
        old != new && (*word == "gc" || has_pad && old.is_some())
    };
    let word = ["gc", "personality"].into_iter().find(differs)?;
    Some((format!("another `{word}` in the target"), pair.tgt.function.span))
}

/// Under `strictfp`, a plain operation on floats may raise an exception that is seen.
pub fn of_float_modes(pair: Pair) -> Option<Change> {
    let ([old, new], span) = ([pair.src, pair.tgt].map(|it| it.function), pair.tgt.function.span);
    let may_raise = |it: &&Instruction| {
        use {BinaryOp::*, CastOp::*};
        matches!(
            it.operation,
            Operation::FCmp { .. }
                | Operation::Binary { op: FAdd | FSub | FMul | FDiv | FRem, .. }
                | Operation::Cast { op: FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp, .. }
        )
    };
    let count = |side: Program| instructions(side).filter(may_raise).count();
    let what = match [old, new].map(|it| it.attributes.has("strictfp")) {
        _ if Modes::of(old) != Modes::of(new) => "another mode of floats in the target",
        [true, false] => "`strictfp`, which the target drops",
        [true, true] if count(pair.tgt) > count(pair.src) => {
            "a plain operation on floats that the target adds under `strictfp`"
        }
        _ => return None,
    };
    Some((what.into(), span))
}

/// Which threads make a `convergent` call together depends on the control flow. So that must stay as
/// it is, with such calls in the same blocks.
pub fn of_convergence(pair: Pair) -> Option<Change> {
    let shape = |side: Program| {
        let body = side.function.body.as_ref()?;
        let is_convergent = |it: &Instruction| {
            it.operation.call().is_some_and(|call| {
                call.function_attributes.has("convergent")
                    || declared(side.module, call).is_some_and(|it| it.attributes.has("convergent"))
            })
        };
        let blocks = body.blocks.iter().map(|it| &body.instructions[it.instructions.clone()]);
        let shape = Vec::from_iter(blocks.map(|it| {
            (it.iter().any(is_convergent), it.last().map(|it| it.operation.successors()))
        }));
        shape.iter().any(|it| it.0).then_some(shape)
    };
    let ([old, new], span) = ([pair.src, pair.tgt].map(shape), pair.tgt.function.span);
    let is_dropped = pair.src.function.attributes.has("convergent")
        && !pair.tgt.function.attributes.has("convergent");
    let is_changed = old != new
        && (new.is_some()
            || calls(pair.tgt)
                .any(|it| calls(pair.src).any(|old| old.0 == it.0 && !it.0.starts_with("llvm."))));
    (is_changed || is_dropped && new.is_some())
        .then(|| ("a change of the control flow around a `convergent` call".into(), span))
}

/// An `unordered` load must not tear, or narrow its scope. So the target has only the sizes and
/// scopes that the source has, and where that has several, no more accesses of any.
pub fn of_atomics(pair: Pair) -> Option<Change> {
    let manner = |side: Program, it: &Instruction| {
        let (ty, access) = match &it.operation {
            Operation::Load { access, .. } => (&it.ty, access),
            Operation::Store { access, value, .. } => (&value.ty, access),
            Operation::Call(call) if strength(&it.operation).is_some() => {
                let Value::Bits(words) = &call.arguments.last()?.0.value else { return None };
                return Some((words.first().copied(), String::new()));
            }
            _ => return None,
        };
        Some((side.module.layout.store_size(ty, 1), access.ordering.as_ref()?.scope.to_string()))
    };
    let [old, new] = [pair.src, pair.tgt]
        .map(|side| Vec::from_iter(instructions(side).filter_map(|it| manner(side, it))));
    let is_added = |it: &Instruction| {
        manner(pair.tgt, it).is_some_and(|own| {
            let [before, now] = [&old, &new].map(|all| all.iter().filter(|it| **it == own).count());
            before == 0
                || now > before
                    && before < old.len()
                    && strength(&it.operation) == Some(Strength::Unordered)
        })
    };
    let added = instructions(pair.tgt).find(|it| is_added(it))?;
    Some(("an atomic access of a size or a scope that the target adds".into(), added.span))
}

/// No run records which `!invariant.group` a pointer is in.
pub fn of_groups(pair: Pair) -> Option<Change> {
    let member = instructions(pair.tgt).find(|it| attached(it, "invariant.group").is_some())?;
    let is_laundered = [pair.src, pair.tgt].iter().any(|it| launders(it.function.instructions()));
    is_laundered
        .then(|| ("!invariant.group on a pointer that may have been laundered".into(), member.span))
}
