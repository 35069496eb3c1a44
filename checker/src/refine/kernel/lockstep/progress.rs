//! Runs that never end. Each cycle of the walk must move both sides, so that neither goes on for
//! ever alone. And where the target promises that a loop ends, the source must promise that too.

use super::code::Code;
use crate::refine::kernel::induction::promises_progress;
use irlaw_ir::BlockId;

/// The way from one junction to the next.
#[derive(Clone, Copy, Default)]
pub struct Trail {
    /// The number of the junction, and the target's block there.
    pub from: Option<(usize, BlockId)>,
    /// Whether each side has left its block.
    pub has_moved: [bool; 2],
    /// Whether the source has taken a turn of a loop that may go on for ever.
    turns_freely: bool,
}

/// The loops around a block, from the innermost out.
fn nest<'c>(code: &'c Code, block: BlockId) -> impl Iterator<Item = usize> + 'c {
    std::iter::successors(code.cfg.loop_of(block), |it| code.cfg.loops()[*it].parent)
}

fn latches_promise<'c>(code: &'c Code, index: usize) -> impl Iterator<Item = bool> + 'c {
    let latches = code.cfg.loops()[index].latches.iter();
    latches.map(|it| promises_progress(code.program.module, code.body.terminator(*it)))
}

impl Trail {
    pub fn starting_at(junction: usize, block: BlockId) -> Trail {
        Trail { from: Some((junction, block)), ..Trail::default() }
    }

    /// Notes an edge of the source.
    pub fn note_turn(&mut self, src: &Code, [from, to]: [BlockId; 2]) {
        let must_end = || nest(src, to).any(|it| latches_promise(src, it).all(|it| it));
        self.turns_freely |= src.cfg.dominates(to, from) && !must_end();
    }

    /// Whether the source may turn for ever on this trail, while the target stays in a loop that must end.
    pub fn outlasts(&self, tgt: &Code, end: BlockId) -> bool {
        let attributes = &tgt.program.function.attributes;
        let is_bound = |index: usize| {
            self.from.is_some_and(|it| tgt.cfg.loop_contains(index, it.1))
                && latches_promise(tgt, index).any(|it| it)
        };
        self.turns_freely && !attributes.has("mustprogress") && nest(tgt, end).any(is_bound)
    }
}

/// Whether both sides move on each cycle of these trails, each with the junction that it leads to.
pub fn both_move(trails: &[(Trail, usize)], junctions: usize) -> bool {
    (0..2).all(|side| {
        let (mut next, mut waiting) = (vec![Vec::new(); junctions], vec![0usize; junctions]);
        for (trail, to) in trails.iter().filter(|it| !it.0.has_moved[side]) {
            if let Some((from, _)) = trail.from {
                next[from].push(*to);
                waiting[*to] += 1;
            }
        }
        let mut free = Vec::from_iter((0..junctions).filter(|it| waiting[*it] == 0));
        while let Some(junction) = free.pop() {
            for &to in &next[junction] {
                waiting[to] -= 1;
                free.extend((waiting[to] == 0).then_some(to));
            }
        }
        waiting.iter().all(|it| *it == 0)
    })
}
