//! Which accesses of a loop its `parallel_accesses` hints cover.

use super::compare::Change;
use super::loops::nest;
use super::matching::Stage;
use irlaw_spec::promise::parallel::{Subject, is_access, subjects};

/// For each instruction of the loop that may access memory, whether it is in a group that the loop
/// lists. LLVM takes the loop for parallel only if all are.
pub(super) fn coverage(stage: &Stage, index: usize) -> Vec<bool> {
    let (module, id) = (stage.module, stage.loops[index].id());
    let inside =
        nest(&stage.loops, index).into_iter().flat_map(|it| stage.loops[it].instructions());
    let accesses = inside.filter(|it| is_access(module, it));
    accesses
        .map(|it| id.is_some_and(|id| subjects(module, id, it).contains(&Subject::Itself)))
        .collect()
}

/// How one [`coverage`] differs from another. Accesses pair in order. Where a pass has changed their
/// number, it only counts whether all are covered, some or none.
pub(super) fn changes(before: &[bool], after: &[bool]) -> impl Iterator<Item = Change> + use<> {
    let only = |one: &[bool], other: &[bool]| {
        let extent = |it: &[bool]| (it.contains(&true), !it.contains(&false));
        let count = match one.len() == other.len() {
            true => one.iter().zip(other).filter(|it| *it.0 && !*it.1).count(),
            false if extent(one) > extent(other) && !other.is_empty() => {
                one.iter().filter(|it| **it).count()
            }
            false => 0,
        };
        let plural = if count == 1 { "" } else { "es" };
        (count > 0)
            .then(|| format!("the promise of `parallel_accesses` for {count} access{plural}"))
    };
    only(before, after).map(Change::Lost).into_iter().chain(only(after, before).map(Change::Gained))
}
