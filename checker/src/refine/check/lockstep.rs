//! Two functions that are mostly alike are first walked in lockstep.

use super::Check;
use crate::refine::bounds::has_loop;
use crate::refine::kernel::lockstep::Obstacle;
use crate::refine::kernel::{Case, Cases};
use crate::refine::search::{self, Finding, share_of_time, until};
use crate::refine::setup::Variant;
use crate::refine::{Blocks, Pair, Verdict};
use irlaw_ir::{GlobalKind, Instruction, Type, Value};
use irlaw_smt::Room;
use rustc_hash::FxHashMap;
use std::time::Instant;

/// One formula for a function of so many instructions costs no more than its lemmas would.
const SMALL: usize = 12;
/// A lemma on vectors of more lanes than `WIDE` costs about as much as a function of `LONG` instructions.
const WIDE: u32 = 8;
const LONG: usize = 32;
const FEW_TRIALS: usize = 3;
/// An aggregate of more bytes is costly as a formula.
const LARGE_VALUE: u64 = 1024;
/// The room for a formula of the whole pair, once lockstep has proved it.
const SECOND_LOOK: u32 = 2;

/// Whether the source has a large aggregate as a value, or uses one that is constant.
fn has_large_value(pair: Pair) -> bool {
    let (module, mut found) = (pair.src.module, false);
    let is_large = |ty: &Type| {
        matches!(ty, Type::Array { .. } | Type::Struct(_))
            && module.layout.store_size(ty, 1) > Some(LARGE_VALUE)
    };
    for instruction in pair.src.function.instructions() {
        found |= is_large(&instruction.ty);
        instruction.operation.each_operand(|operand| {
            let global =
                if let Value::Global(name) = &operand.value { module.global(name) } else { None };
            found |= is_large(&operand.ty)
                || global.is_some_and(|it| it.kind == GlobalKind::Constant && is_large(&it.ty));
        });
    }
    found
}

/// Whether the pair is large, and the source has the like of most of the target's instructions.
fn is_promising(pair: Pair) -> bool {
    let [old, new] = [pair.src, pair.tgt].map(|it| it.function.instructions());
    let is_wide = |it: &Instruction| matches!(it.ty, Type::Vector { lanes, .. } if lanes > WIDE);
    let small = if old.iter().chain(new).any(is_wide) { LONG } else { SMALL };
    if old.len().max(new.len()) <= small && !has_large_value(pair) {
        return false;
    }
    let kind = |it: &Instruction| (std::mem::discriminant(&it.operation), it.ty.clone());
    let mut spare: FxHashMap<_, isize> = FxHashMap::default();
    old.iter().for_each(|it| *spare.entry(kind(it)).or_default() += 1);
    new.iter().for_each(|it| *spare.entry(kind(it)).or_default() -= 1);
    2 * spare.values().map(|it| it.min(&0).unsigned_abs()).sum::<usize>() <= new.len()
}

impl Check<'_> {
    /// The proof in lockstep, if there is one. Only a formula of the whole pair shows that a proof is
    /// vacuous, so where that is small, its verdict stands instead.
    pub(super) fn in_lockstep(&self) -> Option<Verdict> {
        let has_loops = has_loop(self.pair.src) || has_loop(self.pair.tgt);
        let is_allowed = self.options.finds_own_way() || !has_loops && !self.options.only_unrolls;
        if !is_allowed || self.options.unsimplified || !is_promising(self.pair) {
            return None;
        }
        let (mut cases, deadline) =
            (Cases::new(self.pair, self.options), share_of_time(self.tools, 2));
        let prover = |lemma: &Cases| {
            let case = Case {
                vscale: *lemma.open().first()?,
                argument: None,
                variant: Variant::default(),
            };
            let found = until(self.tools, share_of_time(self.tools, 4), || {
                lemma.enter(&case, self.tools, |question| {
                    self.count(question);
                    search::prove(question)
                })
            });
            if let Ok(Finding::Holds(holds, _)) = found { Some(holds) } else { None }
        };
        let walk = until(self.tools, deadline, || {
            cases.in_lockstep(&prover, &|| Instant::now() >= deadline)
        });
        self.tools.open_goal.take();
        if let Err(obstacle) = walk {
            self.tools.stats.borrow_mut().walks.push(self.in_words(obstacle));
            // A formula of a long function may never be done, where a few runs show the fault.
            let has_come_far =
                !has_loops && matches!(obstacle, Obstacle::Parting([_, at]) if at > LONG);
            let trials = has_come_far.then(|| self.by_trials(*cases.open().first()?, FEW_TRIALS));
            return trials.flatten().filter(|it| matches!(it, Verdict::Refuted(_)));
        }
        let proof = cases
            .finish(false, Blocks::default())
            .ok()
            .filter(|it| matches!(it, Verdict::Proved(_)))?;
        if has_large_value(self.pair) {
            return Some(proof);
        }
        let whole = || until(self.tools, share_of_time(self.tools, 16), || self.all_cases());
        self.is_second_look.set(true);
        match Room::of_megabytes(SECOND_LOOK).enter(whole) {
            verdict @ (Verdict::Proved(_) | Verdict::Refuted(_)) => Some(verdict),
            _ => Some(proof),
        }
    }

    fn in_words(&self, obstacle: Obstacle) -> String {
        let text = |side: crate::refine::Program, at: usize| {
            side.module.source.slice(side.function.instructions()[at].span).to_owned()
        };
        let why = match obstacle {
            Obstacle::Header => "a header, a global or a piece of metadata differs".into(),
            Obstacle::Construct => "a construct that needs the whole function".into(),
            Obstacle::Parting([old, new]) => {
                format!(
                    "the sides part at\n  {}\n  {}",
                    text(self.pair.src, old),
                    text(self.pair.tgt, new)
                )
            }
            Obstacle::Progress => "a loop of one side may outlast the other's".into(),
            Obstacle::Effort => "it takes too long".into(),
        };
        format!("@{}: {why}", irlaw_ir::quote(&self.pair.src.function.name))
    }
}
