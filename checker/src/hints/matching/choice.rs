//! Weighs the clues that one later loop shares with each earlier one.

use super::Origin;
use super::clues::Kind;

/// By [`Kind`].
const WEIGHTS: [f32; Kind::COUNT] =
    [1.5, 8.0, 2.0, 8.0, 4.0, 2.0, 0.75, 4.0, 3.0, 1.5, 2.0, 0.75, 0.75, 1.5];
/// What an origin must score, and how far it must be ahead of the next.
const LEAST: f32 = 2.5;
const MARGIN: f32 = 1.0;
/// The share of the best score that comes close to it.
const CLOSE: f32 = 0.75;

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
pub(super) type Counts = [u32; Kind::COUNT];

pub(super) struct Candidate {
    pub index: usize,
    /// Numbers its function.
    pub side: usize,
    /// Among the candidates.
    pub parent: Option<usize>,
    pub total: Counts,
}

impl Candidate {
    /// A kind counts for less as more of the candidate's clues are missing. So an inner loop does
    /// not take the loop around it for its origin.
    fn score(&self, shared: &Counts) -> f32 {
        let of_kind = |kind: usize| {
            let (shared, total) = (shared[kind] as f32, self.total[kind].max(1) as f32);
            WEIGHTS[kind] * shared * (shared / total).sqrt()
        };
        (0..Kind::COUNT).map(of_kind).sum()
    }
}

/// What the clues say of one later loop.
pub(super) struct Judgement {
    pub origin: Origin,
    /// Whether its own header, blocks or ID lead to the origin.
    pub is_direct: bool,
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
pub(super) fn choose(
    candidates: &[Candidate],
    shared: &[Counts],
    excluded: &[usize],
    is_distinct: bool,
) -> Judgement {
    let open = || (0..candidates.len()).filter(|at| !excluded.contains(&candidates[*at].index));
    let scores = Vec::from_iter(candidates.iter().zip(shared).map(|(it, shared)| it.score(shared)));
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
    // Where only the contents speak for one, the loop that it leads into is a rival.
    if is_vector
        && leaders
            .iter()
            .all(|at| !has(*at, &[Kind::Epilogue, Kind::Hint, Kind::Start, Kind::Location]))
    {
        let least =
            if leaders.iter().any(|at| has(*at, &[Kind::Neighbour])) { best / 2.0 } else { 0.0 };
        leaders.extend(open().filter(|at| has(*at, &[Kind::Epilogue]) && scores[*at] >= least));
    }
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
