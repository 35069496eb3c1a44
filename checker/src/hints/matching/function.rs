//! Finds the origins of the loops of one later function.

use super::Stage;
use super::choice::{Candidate, Counts, Judgement, choose};
use super::clues::{Clue, Reader};
use super::names::{Names, earlier_names, later_names};
use super::relatives::Relative;
use crate::hints::loops::{Loop, around, nest};
use irlaw_ir::{Function, Value};
use rustc_hash::FxHashMap;

/// With this many clues to its contents, a loop would share some with its origin.
const DISTINCT: usize = 6;

/// The origin of each loop of `function`.
pub(super) fn origins(
    before: &Stage,
    relatives: &[Relative],
    after: &Stage,
    function: &Function,
) -> Vec<Judgement> {
    let (mut readers, mut names) = (Vec::new(), Vec::new());
    let (mut candidates, mut holders) = (Vec::new(), FxHashMap::<Clue, Vec<usize>>::default());
    for relative in relatives {
        let reader =
            Reader::new(before.module, relative.function, relative.caller.map(|it| &readers[it]));
        let (range, first, side) =
            (before.loops_of(relative.function), candidates.len(), names.len());
        let all = gather(before, relative.function, &reader, |found| earlier_names(found, side));
        readers.push(reader);
        names.extend((!range.is_empty()).then(|| Names::of(*relative)));
        for (index, clues) in range.clone().zip(all) {
            let mut total = Counts::default();
            for clue in clues {
                total[clue.kind as usize] += 1;
                holders.entry(clue).or_default().push(candidates.len());
            }
            let parent = before.loops[index].parent.map(|it| first + it - range.start);
            candidates.push(Candidate { index, side, parent, total });
        }
    }
    let reader = Reader::new(after.module, function, None);
    let all = gather(after, function, &reader, |found| later_names(found, &names));
    let range = after.loops_of(function);
    let judge = |index: usize, excluded: &[usize]| {
        let (clues, mut shared) =
            (&all[index - range.start], vec![Counts::default(); candidates.len()]);
        for clue in clues {
            let holders = holders.get(clue).into_iter().flatten();
            holders.for_each(|at| shared[*at][clue.kind as usize] += 1);
        }
        let is_distinct = clues.iter().filter(|it| it.kind.is_inherited()).count() >= DISTINCT;
        choose(&candidates, &shared, excluded, is_distinct)
    };
    let mut found = Vec::from_iter(range.clone().map(|index| judge(index, &[])));
    // A loop has all the contents of those inside it. It takes more than that to share their origin.
    for inner in range.clone() {
        let (origin, is_direct) =
            (found[inner - range.start].origin.known(), found[inner - range.start].is_direct);
        let mut around = around(&after.loops, inner);
        let Some((origin, outer)) =
            origin.zip(around.find(|it| found[it - range.start].origin.known() == origin))
        else {
            continue;
        };
        if !is_direct && !before.loops[origin].children.is_empty() {
            found[inner - range.start] = judge(inner, &[origin]);
        } else if !found[outer - range.start].is_direct {
            let inside = nest(&after.loops, outer).into_iter().skip(1);
            let taken =
                Vec::from_iter(inside.filter_map(|it| found[it - range.start].origin.known()));
            found[outer - range.start] = judge(outer, &taken);
        }
    }
    // Flattening makes one loop of a nest.
    for (judgement, index) in found.iter_mut().zip(range) {
        if is_flattened(&after.loops[index]) {
            judgement
                .absorbed
                .extend(judgement.origin.known().iter().flat_map(|it| &before.loops[*it].children));
        }
    }
    found
}

/// Whether it runs to the count that loop flattening computes.
fn is_flattened(found: &Loop) -> bool {
    let mut is_flattened = false;
    for instruction in found.instructions() {
        instruction.operation.each_operand(|it| {
            let definition = if let Value::Local(local) = it.value {
                found.function.definition(local)
            } else {
                None
            };
            is_flattened |= definition.is_some_and(|it| it.name.starts_with("flatten."));
        });
    }
    is_flattened
}

/// The clues of each loop of `function`, each once, with those that it has from its inner loops.
fn gather(
    stage: &Stage,
    function: &Function,
    reader: &Reader,
    names: impl Fn(&Loop) -> Vec<Clue>,
) -> Vec<Vec<Clue>> {
    let range = stage.loops_of(function);
    let own = |index| [reader.clues(stage, index), names(&stage.loops[index])].concat();
    let mut all = Vec::from_iter(range.clone().map(own));
    let mut inner_first = Vec::from_iter(range.clone());
    inner_first.sort_by_key(|index| std::cmp::Reverse(stage.loops[*index].index));
    for index in inner_first {
        let clues = &mut all[index - range.start];
        clues.sort_unstable();
        clues.dedup();
        let inherited = Vec::from_iter(clues.iter().copied().filter(|it| it.kind.is_inherited()));
        stage.loops[index].parent.inspect(|parent| all[parent - range.start].extend(inherited));
    }
    all
}
