//! What happened to each loop between two modules.

use super::explain::{Explanation, Question};
use super::item::{Item, Items, hints};
use super::shape::{Shape, names, unrolled_from};
use super::signs::{Family, Member};
use crate::hints::entry::Entry;
use crate::hints::loops::{around, loop_id};
use crate::hints::matching::{Matching, Stage, match_loops};
use crate::hints::parallel::coverage;
use irlaw_spec::hints::{Dialect, Transformation};
use irlaw_spec::promise::parallel::PARALLEL_ACCESSES;

pub(super) struct Step<'a, 'm> {
    pub stages: [&'a Stage<'m>; 2],
    pub matching: Matching,
    /// The hints of each loop of each stage.
    pub items: [Vec<Vec<Item>>; 2],
    /// For each later loop. It is empty for one of unknown origin.
    pub explanations: Vec<Explanation>,
    /// For each earlier loop, the transformation that has left no loop of it.
    pub endings: Vec<Option<Transformation>>,
}

pub(super) fn items_of(stage: &Stage) -> Vec<Vec<Item>> {
    let mut items = Items::new(stage.module);
    stage.loops.iter().map(|it| items.of(&it.entries(stage.module))).collect()
}

impl<'a, 'm> Step<'a, 'm> {
    /// `pass` is the one pass in between, if that is known.
    pub fn new(stages: [&'a Stage<'m>; 2], dialect: Dialect, pass: Option<&str>) -> Self {
        let [before, after] = stages;
        let (mut matching, items) = (match_loops(before, after), stages.map(items_of));
        // With a constant count, these leave no name behind.
        if matches!(pass, Some("loop-flatten" | "loop-fusion")) {
            matching
                .is_doubtful
                .iter_mut()
                .zip(&matching.heirs)
                .for_each(|(it, heirs)| *it |= heirs.is_empty());
        }
        let purpose = pass.and_then(Transformation::of_pass);
        let member = |side: usize, index: usize| Member {
            found: &stages[side].loops[index],
            items: &items[side][index],
            shape: Shape::of(&stages[side].loops, index),
        };
        let mut explanations = vec![Explanation::default(); after.loops.len()];
        let [mut is_jammed, mut is_copied] = [(); 2].map(|()| vec![false; before.loops.len()]);
        let mut endings = vec![None; before.loops.len()];
        let mut outer_first = Vec::from_iter(0..before.loops.len());
        outer_first.sort_by_key(|at| before.loops[*at].index);
        for at in outer_first {
            let (parent, heirs) = (before.loops[at].parent, &matching.heirs[at]);
            let family = Family {
                origin: member(0, at),
                heirs: heirs.iter().map(|heir| member(1, *heir)).collect(),
                dialect,
                purpose,
                is_one_pass: pass.is_some(),
                is_jammed: parent.is_some_and(|it| is_jammed[it]),
            };
            is_jammed[at] = family.heirs.iter().any(|it| family.is_jam(it));
            let outer = parent.map_or(&[][..], |it| &items[0][it]);
            for (&heir, signs) in heirs.iter().zip(family.signs()) {
                let question =
                    Question { dialect, earlier: &items[0][at], outer, later: &items[1][heir] };
                explanations[heir] = question.answer(&signs);
                explanations[heir].missing.extend(lost_parallelism(
                    stages,
                    [at, heir],
                    question.later,
                ));
                // Over many passes, it is likelier that the rival was transformed.
                if pass.is_none()
                    && matching.is_close[heir]
                    && !explanations[heir].overridden.is_empty()
                {
                    explanations[heir].overridden.clear();
                    matching.is_doubtful[at] = true;
                }
            }
            // Where an outer loop is unrolled, its inner ones are copied and simplified with it.
            let is_inside = parent.is_some_and(|it| is_copied[it]);
            if heirs.is_empty() && !matching.is_doubtful[at] && !is_inside {
                endings[at] = match pass {
                    Some(_) => purpose.filter(|it| {
                        matches!(it, Transformation::Unroll | Transformation::Vectorize)
                    }),
                    None => has_copies(stages, at).then_some(Transformation::Unroll),
                };
            }
            is_copied[at] =
                is_inside || heirs.len() != 1 || !explanations[heirs[0]].products.is_empty();
        }
        for (heir, _) in matching.origins.iter().enumerate().filter(|it| it.1.known().is_none()) {
            explanations[heir].extra = items[1][heir].clone();
        }
        Step { stages, matching, items, explanations, endings }
    }

    /// The earlier loop's ending, if its hints forbade that.
    pub fn forbidden_ending(&self, dialect: Dialect, origin: usize) -> Option<Transformation> {
        self.endings[origin].filter(|it| {
            it.is_forbidden(dialect, &hints(&self.items[0][origin]), false).is_surely(true)
        })
    }

    /// Whether a branch of the earlier loop has the hint, though LLVM did not see it there.
    pub fn was_hidden(&self, origin: usize, item: &Item) -> bool {
        let (module, mut items) = (self.stages[0].module, Items::new(self.stages[0].module));
        let (all, found) = (&self.stages[0].loops, &self.stages[0].loops[origin]);
        let outer_ids = || around(all, origin).filter_map(|it| all[it].id());
        // A latch of an outer loop may be among its blocks.
        let ids = found
            .instructions()
            .filter_map(loop_id)
            .filter(|id| outer_ids().all(|it| it.kind != id.kind));
        ids.filter_map(|id| Entry::of_id(module, id)).any(|it| items.of(&it).contains(item))
    }
}

/// `parallel_accesses` counts only while every access of the loop is in one of its groups.
fn lost_parallelism(stages: [&Stage; 2], at: [usize; 2], later: &[Item]) -> Option<Item> {
    let is_parallel = |side: usize| coverage(stages[side], at[side]).iter().all(|it| *it);
    let hint = later.iter().find(|it| it.name == PARALLEL_ACCESSES)?;
    (!coverage(stages[0], at[0]).is_empty() && is_parallel(0) && !is_parallel(1))
        .then(|| hint.clone())
}

/// Whether the later function has the unroller's copies of the loop's instructions.
fn has_copies([before, after]: [&Stage; 2], origin: usize) -> bool {
    let (found, own) = (&before.loops[origin], names(&before.loops[origin]));
    let copies = |stage: &Stage| {
        let all =
            stage.module.function(&found.function.name).map_or(&[][..], |it| it.instructions());
        all.iter().filter(|it| unrolled_from(&it.name).is_some_and(|it| own.contains(it))).count()
    };
    copies(after) > copies(before)
}
