//! Weighs the clues that the loops of one later function share with earlier loops.

use super::clues::{Clue, Kind, Reader, clue};
use super::names::{Names, is_numbered};
use super::relatives::Relative;
use super::{Origin, Stage};
use crate::hints::loops::Loop;
use irlaw_ir::{BlockId, Cfg, Function};
use rustc_hash::FxHashMap;

/// By [`Kind`].
const WEIGHTS: [f32; Kind::COUNT] = [1.0, 8.0, 2.0, 8.0, 4.0, 2.0, 4.0, 3.0, 1.5, 2.0, 0.75, 0.75, 1.5];
/// What an origin must score, and how far it must be ahead of the next.
const LEAST: f32 = 2.5;
const MARGIN: f32 = 1.0;
/// How many new blocks are searched for a loop's neighbours.
const REACH: usize = 48;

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
        let reader = Reader::new(before.module, relative.function, relative.caller.map(|it| &readers[it]));
        let (range, first, side) = (before.loops_of(relative.function), candidates.len(), names.len());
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
    let judge = |clues: Vec<Clue>| {
        let mut shared = vec![Counts::default(); candidates.len()];
        for clue in clues {
            let holders = holders.get(&clue).into_iter().flatten();
            holders.for_each(|at| shared[*at][clue.kind as usize] += 1);
        }
        choose(&candidates, &shared)
    };
    let (mut origins, is_direct): (Vec<_>, Vec<_>) = all.into_iter().map(judge).unzip();
    let range = after.loops_of(function);
    let later = &after.loops[range.clone()];
    // A loop that is put around an heir has all of its contents, and is still not an heir.
    for at in 0..later.len() {
        let mut around = later[at].parent;
        while let Some(outer) = around.map(|it| it - range.start) {
            if origins[at].known().is_some()
                && origins[outer].known() == origins[at].known()
                && !is_direct[outer]
            {
                origins[outer] = Origin::New;
            }
            around = later[outer].parent;
        }
    }
    origins
}

/// The origin, and whether the loop's own header, blocks or ID lead to it.
fn choose(candidates: &[Candidate], shared: &[Counts]) -> (Origin, bool) {
    let parts = Vec::from_iter(candidates.iter().zip(shared).map(|(it, shared)| it.parts(shared)));
    let scores = Vec::from_iter(parts.iter().map(|it| it.iter().sum::<f32>()));
    let best = scores.iter().copied().fold(0.0, f32::max);
    // Where an inner loop dissolves, its blocks outnumber those of the loop that takes them in.
    let outermost = |at: usize| {
        let around = std::iter::successors(candidates[at].parent, |it| candidates[*it].parent);
        around.filter(|it| shared[*it][Kind::Block as usize] > 0).last().unwrap_or(at)
    };
    let mut leaders = Vec::from_iter((0..scores.len()).filter(|at| scores[*at] > best - MARGIN).map(outermost));
    leaders.sort_unstable();
    leaders.dedup();
    let sum =
        |at: usize, kinds: &[Kind]| kinds.iter().map(|it| parts[at][*it as usize]).sum::<f32>();
    let has_content = |at: &usize| scores[*at] > sum(*at, &[Kind::Nesting, Kind::Order]);
    match leaders[..] {
        _ if best < LEAST || !leaders.iter().any(has_content) => (Origin::New, false),
        [at] => {
            let evidence = if sum(at, &[Kind::Start, Kind::Location]) > 0.0 {
                Evidence::Location
            } else if sum(at, &[Kind::Header, Kind::Block, Kind::Name, Kind::Neighbour]) > 0.0 {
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

fn block_name<'m>(found: &Loop<'m>, block: BlockId) -> &'m str {
    &found.body.blocks[block.index()].name
}

fn own_names<'m>(found: &Loop<'m>) -> impl Iterator<Item = (Kind, &'m str)> {
    let blocks = found.own.iter().map(|block| block_name(found, *block));
    let values = found.instructions().map(|it| it.name.as_str());
    let all = blocks.clone().map(|it| (Kind::Block, it));
    let all = all.chain(blocks.chain(values).map(|it| (Kind::Name, it)));
    all.chain([(Kind::Header, found.header)]).filter(|it| !is_numbered(it.1))
}

/// The blocks from which a loop is entered, or with `is_forward` those to which it exits.
fn edge<'a>(found: &'a Loop, is_forward: bool) -> impl Iterator<Item = BlockId> + 'a {
    let next = found.own.iter().flat_map(move |block| adjacent(&found.cfg, *block, is_forward));
    next.copied().filter(|block| !found.contains(*block))
}

fn adjacent(cfg: &Cfg, block: BlockId, is_forward: bool) -> &[BlockId] {
    if is_forward { cfg.successors(block) } else { cfg.predecessors(block) }
}

/// A vector loop leads to the header of its origin, or to where that led.
fn earlier_names(found: &Loop, side: usize) -> Vec<Clue> {
    let exits = edge(found, true).chain([found.header_block()]).map(|it| (true, it));
    let around = exits.chain(edge(found, false).map(|it| (false, it)));
    let around = around.map(|(is_forward, block)| (is_forward, block_name(found, block)));
    let around = around.filter(|it| !is_numbered(it.1)).map(|it| clue(Kind::Neighbour, (side, it)));
    let own = own_names(found).map(|(kind, name)| clue(kind, (side, name)));
    own.chain(around).chain([clue(Kind::Callee, side)]).collect()
}

fn later_names(found: &Loop, sides: &[Names]) -> Vec<Clue> {
    let mut clues = Vec::new();
    for (kind, name) in own_names(found) {
        // A name that the function itself had is not that of a copy.
        let holder = sides.iter().position(|it| it.ancestor(name) == Some(name));
        let asked = sides.iter().enumerate().filter(|it| holder.is_none_or(|side| side == it.0));
        clues.extend(asked.filter_map(|(side, it)| Some(clue(kind, (side, it.ancestor(name)?)))));
    }
    if clues.iter().all(|it| it.kind != Kind::Block) {
        for (side, names) in sides.iter().enumerate() {
            let around = [true, false].map(|is_forward| neighbours(found, names, is_forward));
            clues.extend(around.into_iter().flatten().map(|it| clue(Kind::Neighbour, (side, it))));
        }
    }
    clues.extend(callee(found, sides).map(|side| clue(Kind::Callee, side)));
    clues
}

/// The inlined function whose return is the first that the loop leads to.
fn callee(found: &Loop, sides: &[Names]) -> Option<usize> {
    let mut work = Vec::from_iter(edge(found, true));
    for at in 0..REACH {
        let block = *work.get(at)?;
        if let Some(side) = sides.iter().position(|it| it.is_return(block_name(found, block))) {
            return Some(side);
        }
        work.extend(Vec::from_iter(found.cfg.successors(block).iter().filter(|it| !work.contains(it))));
    }
    None
}

/// The nearest blocks in one direction that the earlier function had too.
fn neighbours<'m>(found: &Loop, names: &Names<'m>, is_forward: bool) -> Vec<(bool, &'m str)> {
    let (mut work, mut old) = (Vec::from_iter(edge(found, is_forward)), Vec::new());
    for at in 0..REACH {
        let Some(&block) = work.get(at) else { break };
        let name = block_name(found, block);
        // A block that is split off keeps the name of another as a stem, and is not that block.
        let is_copy =
            found.cfg.loop_of(block).is_some_and(|it| found.cfg.loops()[it].header == block);
        match names.ancestor(name).filter(|_| is_copy || names.has(name)) {
            Some(name) => old.push((is_forward, name)),
            None => {
                let next = adjacent(&found.cfg, block, is_forward).iter();
                work.extend(Vec::from_iter(
                    next.filter(|it| !work.contains(it) && !found.contains(**it)),
                ));
            }
        }
    }
    old
}
