//! Weighs the clues that the loops of one later function share with earlier loops.

use super::clues::{Clue, Kind, Reader};
use super::names::{Names, earlier_names, later_names};
use super::relatives::Relative;
use super::{Origin, Stage};
use crate::hints::loops::{Loop, nest};
use irlaw_ir::Function;
use rustc_hash::FxHashMap;

/// By [`Kind`].
const WEIGHTS: [f32; Kind::COUNT] =
    [1.5, 8.0, 2.0, 8.0, 4.0, 2.0, 0.75, 4.0, 3.0, 1.5, 2.0, 0.75, 0.75, 1.5];
/// What an origin must score, and how far it must be ahead of the next.
const LEAST: f32 = 2.5;
const MARGIN: f32 = 1.0;
/// With this many clues to its contents, a loop would share some with its origin.
const DISTINCT: usize = 6;

/// What a match mostly rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Evidence {
    /// The function has the same instructions as before.
    SameCode,
    Location,
    Names,
    Id,
    Structure,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        ["same-code", "location", "names", "id", "structure"][self as usize]
    }
}

/// For each [`Kind`], a number of clues.
type Counts = [u32; Kind::COUNT];

struct Candidate {
    index: usize,
    /// Among the candidates.
    parent: Option<usize>,
    total: Counts,
}

impl Candidate {
    /// A kind counts for less as more of the candidate's clues are missing. So an inner loop does
    /// not take the loop around it for its origin.
    fn parts(&self, shared: &Counts) -> [f32; Kind::COUNT] {
        std::array::from_fn(|kind| {
            let (shared, total) = (shared[kind] as f32, self.total[kind].max(1) as f32);
            WEIGHTS[kind] * shared * (shared / total).sqrt()
        })
    }
}

/// The origin of each loop of `function`.
pub(super) fn origins(
    before: &Stage,
    relatives: &[Relative],
    after: &Stage,
    function: &Function,
) -> Vec<Origin> {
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
            candidates.push(Candidate { index, parent, total });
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
            (found[inner - range.start].0.known(), found[inner - range.start].1);
        let mut around =
            std::iter::successors(after.loops[inner].parent, |it| after.loops[*it].parent);
        let Some((origin, outer)) =
            origin.zip(around.find(|it| found[it - range.start].0.known() == origin))
        else {
            continue;
        };
        if !is_direct && !before.loops[origin].children.is_empty() {
            found[inner - range.start] = judge(inner, &[origin]);
        } else if !found[outer - range.start].1 {
            let inside = nest(&after.loops, outer).into_iter().skip(1);
            let taken = Vec::from_iter(inside.filter_map(|it| found[it - range.start].0.known()));
            found[outer - range.start] = judge(outer, &taken);
        }
    }
    found.into_iter().map(|it| it.0).collect()
}

/// The origin, and whether the loop's own header, blocks or ID lead to it.
/// A loop that `is_distinct` and shares next to nothing is new. Of any other, that cannot be told.
fn choose(
    candidates: &[Candidate],
    shared: &[Counts],
    excluded: &[usize],
    is_distinct: bool,
) -> (Origin, bool) {
    let is_open = |at: &usize| !excluded.contains(&candidates[*at].index);
    let parts = Vec::from_iter(candidates.iter().zip(shared).map(|(it, shared)| it.parts(shared)));
    let scores = Vec::from_iter(parts.iter().map(|it| it.iter().sum::<f32>()));
    let best = (0..scores.len()).filter(is_open).map(|at| scores[at]).fold(0.0, f32::max);
    // A vector loop has no name from its origin, and the contents of each loop that is like that.
    let is_by_neighbours = |it: &Counts| it[Kind::Epilogue as usize] > 0;
    let has_names = shared.iter().any(|it| it[Kind::Name as usize] > 0);
    let margin = if shared.iter().any(is_by_neighbours) && !has_names {
        MARGIN.max(best / 8.0)
    } else {
        MARGIN
    };
    // Where an inner loop dissolves, its blocks outnumber those of the loop that takes them in.
    let outermost = |at: usize| {
        let around = std::iter::successors(candidates[at].parent, |it| candidates[*it].parent);
        around
            .filter(|it| is_open(it) && shared[*it][Kind::Block as usize] > 0)
            .last()
            .unwrap_or(at)
    };
    let mut leaders = Vec::from_iter(
        (0..scores.len()).filter(|at| is_open(at) && scores[*at] > best - margin).map(outermost),
    );
    leaders.sort_unstable();
    leaders.dedup();
    let sum =
        |at: usize, kinds: &[Kind]| kinds.iter().map(|it| parts[at][*it as usize]).sum::<f32>();
    let has_content = |at: &usize| scores[*at] > sum(*at, &[Kind::Nesting, Kind::Order]);
    match leaders[..] {
        [] => (Origin::New, false),
        _ if is_distinct && !leaders.iter().any(has_content) => (Origin::New, false),
        [at] if best >= LEAST && has_content(&at) => {
            let evidence = if sum(at, &[Kind::Start, Kind::Location]) > 0.0 {
                Evidence::Location
            } else if sum(at, &[Kind::Header, Kind::Block, Kind::Name, Kind::Epilogue]) > 0.0 {
                Evidence::Names
            } else if sum(at, &[Kind::Hint]) > 0.0 {
                Evidence::Id
            } else {
                Evidence::Structure
            };
            let is_direct = sum(at, &[Kind::Header, Kind::Block, Kind::Start, Kind::Hint]) > 0.0;
            (Origin::Loop(candidates[at].index, evidence), is_direct)
        }
        _ => (Origin::Unknown(leaders.iter().map(|at| candidates[*at].index).collect()), false),
    }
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
