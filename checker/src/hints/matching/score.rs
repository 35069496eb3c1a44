//! Weighs the clues that the loops of one later function share with earlier loops.

use super::clues::{Clue, Kind, Reader};
use super::names::{Names, earlier_names, later_names};
use super::relatives::Relative;
use super::{Origin, Stage};
use crate::hints::loops::{Loop, nest};
use irlaw_ir::{Function, Value};
use rustc_hash::FxHashMap;

/// By [`Kind`].
const WEIGHTS: [f32; Kind::COUNT] =
    [1.5, 8.0, 2.0, 8.0, 4.0, 2.0, 0.75, 4.0, 3.0, 1.5, 2.0, 0.75, 0.75, 1.5];
/// What an origin must score, and how far it must be ahead of the next.
const LEAST: f32 = 2.5;
const MARGIN: f32 = 1.0;
/// The share of the best score that comes close to it.
const CLOSE: f32 = 0.75;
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
    /// Numbers its function.
    side: usize,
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
        let mut around =
            std::iter::successors(after.loops[inner].parent, |it| after.loops[*it].parent);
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

/// What the clues say of one later loop.
pub(super) struct Judgement {
    pub origin: Origin,
    /// Whether its own header, blocks or ID lead to the origin.
    is_direct: bool,
    /// The other earlier loops that it may stand for, if no later loop is their heir: those that
    /// came close where no name or location decided, and those whose instructions it has taken in.
    pub runners_up: Vec<usize>,
    pub absorbed: Vec<usize>,
}

impl Judgement {
    pub fn of(origin: Origin) -> Self {
        Judgement { origin, is_direct: false, runners_up: Vec::new(), absorbed: Vec::new() }
    }
}

/// A loop that `is_distinct` and shares next to nothing is new. Of any other, that cannot be told.
fn choose(
    candidates: &[Candidate],
    shared: &[Counts],
    excluded: &[usize],
    is_distinct: bool,
) -> Judgement {
    let open = || (0..candidates.len()).filter(|at| !excluded.contains(&candidates[*at].index));
    let parts = Vec::from_iter(candidates.iter().zip(shared).map(|(it, shared)| it.parts(shared)));
    let scores = Vec::from_iter(parts.iter().map(|it| it.iter().sum::<f32>()));
    let has = |at: usize, kinds: &[Kind]| kinds.iter().any(|it| shared[at][*it as usize] > 0);
    let around =
        |at: usize| std::iter::successors(candidates[at].parent, |it| candidates[*it].parent);
    let best = open().map(|at| scores[at]).fold(0.0, f32::max);
    // A vector loop has no name from its origin, and the contents of each loop that is like that.
    let is_vector =
        open().any(|at| has(at, &[Kind::Epilogue])) && !open().any(|at| has(at, &[Kind::Name]));
    let margin = if is_vector { MARGIN.max(best / 8.0) } else { MARGIN };
    // Where an inner loop dissolves, its blocks outnumber those of the loop that takes them in.
    let outermost = |at: usize| {
        let holders = around(at)
            .filter(|it| !excluded.contains(&candidates[*it].index) && has(*it, &[Kind::Block]));
        holders.last().unwrap_or(at)
    };
    let mut leaders =
        Vec::from_iter(open().filter(|at| scores[*at] > best - margin).map(outermost));
    leaders.sort_unstable();
    leaders.dedup();
    let has_content = |at: &usize| shared[*at][..Kind::Nesting as usize].iter().any(|it| *it > 0);
    let indices =
        |all: &mut dyn Iterator<Item = usize>| Vec::from_iter(all.map(|at| candidates[at].index));
    let at = match leaders[..] {
        _ if leaders.is_empty() || is_distinct && !leaders.iter().any(has_content) => {
            return Judgement::of(Origin::New);
        }
        [at] if best >= LEAST && has_content(&at) => at,
        _ => return Judgement::of(Origin::Unknown(indices(&mut leaders.into_iter()))),
    };
    let evidence = match () {
        () if has(at, &[Kind::Start, Kind::Location]) => Evidence::Location,
        () if has(at, &[Kind::Header, Kind::Block, Kind::Name, Kind::Epilogue]) => Evidence::Names,
        () if has(at, &[Kind::Hint]) => Evidence::Id,
        () => Evidence::Structure,
    };
    let is_apart = |other: &usize| {
        *other != at && around(at).all(|it| it != *other) && around(*other).all(|it| it != at)
    };
    let is_close = |other: &usize| {
        scores[*other] >= CLOSE * best && !has(at, &[Kind::Name, Kind::Start, Kind::Location])
    };
    let is_taken_in = |other: &usize| {
        let has_most = |kind: Kind| {
            2 * shared[*other][kind as usize] > candidates[*other].total[kind as usize]
        };
        candidates[*other].side == candidates[at].side
            && (has_most(Kind::Name) || has_most(Kind::Location))
    };
    Judgement {
        origin: Origin::Loop(candidates[at].index, evidence),
        is_direct: has(at, &[Kind::Header, Kind::Block, Kind::Start, Kind::Hint]),
        runners_up: indices(&mut open().filter(is_close).filter(is_apart)),
        absorbed: indices(&mut open().filter(is_taken_in).filter(is_apart)),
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
