//! `fence`. One that stands right beside a fence as strong adds nothing.

use super::{manner, synchronize};
use crate::call::Effect;
use crate::memory::Memory;
use crate::run::Run;
use irlaw_ir::{Instruction, Operation, Ordering, Strength};
use irlaw_smt::Bits;

fn ordering(instruction: &Instruction) -> Option<&Ordering> {
    match &instruction.operation {
        Operation::Other { opcode, parts, .. }
            if opcode == "fence" && instruction.attachments.iter().all(|it| it.kind == "dbg") =>
        {
            parts.orderings.first()
        }
        _ => None,
    }
}

fn is_stronger(a: &Ordering, b: &Ordering) -> bool {
    let rank = |it: &Ordering| match it.strength {
        Strength::SequentiallyConsistent => 2,
        Strength::AcquireRelease => 1,
        _ => 0,
    };
    a.scope == b.scope && rank(a) > rank(b)
}

/// Of equal fences in a row, the first counts.
fn is_needless<B: Bits>(run: &Run<B>) -> bool {
    let index = run.here.0 as usize - run.function.parameters.len();
    let (before, rest) = run.function.instructions().split_at(index);
    ordering(&rest[0]).is_some_and(|own| {
        before.iter().rev().map_while(ordering).any(|it| it == own || is_stronger(it, own))
            || rest.iter().map_while(ordering).any(|it| is_stronger(it, own))
    })
}

pub fn fence<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    instruction: &Instruction,
    orderings: &[Ordering],
) {
    if is_needless(run) {
        return;
    } else if run.events.calls.last().is_some_and(|it| it.signature.starts_with("fence")) {
        run.approximate("a rewrite that may rest on two fences in a row");
    }
    let mut effect =
        Effect::new(format!("fence {}", manner(run, instruction, orderings)), Vec::new());
    synchronize(run, &mut effect, orderings, [true, true]);
    Effect { releases_stack: true, ..effect }.perform(run, memory);
}
