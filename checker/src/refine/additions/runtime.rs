//! Changes that concern the runtime, the float environment and other threads.

use super::{Change, calls, instructions};
use crate::refine::{Pair, Program};
use irlaw_ir::{BinaryOp, CastOp, Instruction, Operation, Value};
use irlaw_spec::attribute::attached;
use irlaw_spec::call::{declared, family};
use irlaw_spec::float::Modes;
use irlaw_spec::promise::launders;
use std::collections::BTreeSet;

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

/// An `unordered` access must not tear, so the target has only the sizes that the source has.
pub fn of_atomics(pair: Pair) -> Option<Change> {
    let size = |side: Program, it: &Instruction| match &it.operation {
        Operation::Load { access, .. } if access.atomic => side.module.layout.store_size(&it.ty, 1),
        Operation::Store { access, value, .. } if access.atomic => {
            side.module.layout.store_size(&value.ty, 1)
        }
        Operation::Call(call)
            if irlaw_spec::call::callee_name(call).contains(".element.unordered.atomic") =>
        {
            if let Value::Bits(words) = &call.arguments.last()?.0.value {
                words.first().copied()
            } else {
                None
            }
        }
        _ => None,
    };
    let old = BTreeSet::from_iter(instructions(pair.src).filter_map(|it| size(pair.src, it)));
    let new = instructions(pair.tgt)
        .find(|it| size(pair.tgt, it).is_some_and(|it| !old.contains(&it)))?;
    Some(("an atomic access of a size that only the target has".into(), new.span))
}

/// No run records which `!invariant.group` a pointer is in.
pub fn of_groups(pair: Pair) -> Option<Change> {
    let member = instructions(pair.tgt).find(|it| attached(it, "invariant.group").is_some())?;
    let is_laundered = [pair.src, pair.tgt].iter().any(|it| launders(it.function.instructions()));
    is_laundered
        .then(|| ("!invariant.group on a pointer that may have been laundered".into(), member.span))
}

/// No run records which family of allocators an object is of.
pub fn of_allocators(pair: Pair) -> Option<Change> {
    let has_family = |side: Program| {
        BTreeSet::from_iter(
            calls(side).filter_map(|it| family(side.module, it.1)).map(String::from),
        )
    };
    let is_mixed = has_family(pair.src).union(&has_family(pair.tgt)).count() > 1;
    let count = |side: Program, name: &str| calls(side).filter(|it| it.0 == name).count();
    let mut new = calls(pair.tgt).filter(|it| is_mixed && family(pair.tgt.module, it.1).is_some());
    new.find(|it| count(pair.tgt, it.0) > count(pair.src, it.0))
        .map(|it| (format!("a call of @{} that the target adds", it.0), it.2))
}
