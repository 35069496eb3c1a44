//! The clues that names give. A pass names a copy by adding to the name: `body` becomes `body.us`, `body.epil` or, by inlining,
//! `body.i`.

use super::clues::{Clue, Kind, clue};
use super::relatives::Relative;
use crate::hints::loops::Loop;
use irlaw_ir::{BlockId, Cfg, Function};
use rustc_hash::FxHashSet;

/// The suffixes of what a pass puts before or after a loop. It has the loop's name, and is not in it.
const BESIDE: [&str; 9] =
    ["preheader", "lr", "ph", "new", "peel", "loopexit", "exit", "lcssa", "unr"];

/// How many new blocks are searched for a loop's neighbours.
const REACH: usize = 48;

/// Whether it is a number, which any change to the function may give to something else.
pub fn is_numbered(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The parts of `name` between its dots, after the first, without the digits that make them unique.
pub fn suffixes(name: &str) -> impl Iterator<Item = &str> {
    name.split('.').skip(1).map(|part| part.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// `name`, and then what is left as each of its suffixes is taken off.
pub fn stems(name: &str) -> impl Iterator<Item = &str> {
    std::iter::once(name).chain(name.rmatch_indices('.').map(|it| &name[..it.0]))
}

/// The names of the blocks and values of an earlier function.
pub(super) struct Names<'m> {
    function: &'m str,
    all: FxHashSet<&'m str>,
    is_inlined: bool,
}

impl<'m> Names<'m> {
    pub fn of(relative: Relative<'m>) -> Self {
        let all = named(relative.function).filter(|name| !is_numbered(name)).collect();
        Names { function: &relative.function.name, all, is_inlined: relative.caller.is_some() }
    }

    /// The name here of which `later` names the thing itself or a copy.
    pub fn ancestor(&self, later: &str) -> Option<&'m str> {
        let fits =
            |stem: &&str| suffixes(&later[stem.len()..]).any(|it| it == "i") == self.is_inlined;
        let ancestor = stems(later).filter(fits).find_map(|it| self.all.get(it).copied())?;
        let is_beside = |it: &str| BESIDE.contains(&it) || it.ends_with("_crit_edge");
        (!suffixes(&later[ancestor.len()..]).any(is_beside)).then_some(ancestor)
    }

    /// Whether the inliner has put this block after a copy of the function.
    pub fn is_return(&self, later: &str) -> bool {
        let rest = later.strip_prefix(self.function).and_then(|it| it.strip_prefix(".exit"));
        self.is_inlined && rest.is_some_and(is_numbered)
    }
}

fn named(function: &Function) -> impl Iterator<Item = &str> {
    let blocks = function.body.iter().flat_map(|body| &body.blocks).map(|it| it.name.as_str());
    blocks.chain(function.instructions().iter().map(|it| it.name.as_str()))
}

fn own_names<'m>(found: &Loop<'m>) -> impl Iterator<Item = (Kind, &'m str)> {
    let blocks = found.own.iter().map(|block| found.block_name(*block));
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

/// `side` numbers the earlier function.
pub(super) fn earlier_names(found: &Loop, side: usize) -> Vec<Clue> {
    let exits = edge(found, true).map(|it| (Kind::Neighbour, true, it));
    let entries = edge(found, false).map(|it| (Kind::Neighbour, false, it));
    let ways_in =
        edge(found, false).chain([found.header_block()]).map(|it| (Kind::Epilogue, true, it));
    let around =
        exits.chain(entries).chain(ways_in).filter(|it| !is_numbered(found.block_name(it.2)));
    let around =
        around.map(|(kind, is_forward, it)| clue(kind, (side, (is_forward, found.block_name(it)))));
    let own = own_names(found).map(|(kind, name)| clue(kind, (side, name)));
    own.chain(around).chain([clue(Kind::Callee, side)]).collect()
}

pub(super) fn later_names(found: &Loop, sides: &[Names]) -> Vec<Clue> {
    let mut clues = Vec::new();
    // The vectorizer's names are the same in each loop that it makes, and say nothing of its origin.
    let is_fresh = found.header.contains("vector.body")
        && sides.iter().all(|it| it.ancestor(found.header).is_none());
    for (kind, name) in own_names(found).filter(|_| !is_fresh) {
        // A name that the function itself had is not that of a copy.
        let holder = sides.iter().position(|it| it.ancestor(name) == Some(name));
        let asked = sides.iter().enumerate().filter(|it| holder.is_none_or(|side| side == it.0));
        clues.extend(asked.filter_map(|(side, it)| Some(clue(kind, (side, it.ancestor(name)?)))));
    }
    if clues.iter().all(|it| it.kind != Kind::Block) {
        for (side, names) in sides.iter().enumerate() {
            let around = [true, false].map(|is_forward| neighbours(found, names, is_forward));
            clues.extend(around.into_iter().flatten().flat_map(|it| {
                [Kind::Neighbour, Kind::Epilogue].map(|kind| clue(kind, (side, it)))
            }));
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
        if let Some(side) = sides.iter().position(|it| it.is_return(found.block_name(block))) {
            return Some(side);
        }
        work.extend(Vec::from_iter(
            found.cfg.successors(block).iter().filter(|it| !work.contains(it)),
        ));
    }
    None
}

/// The nearest blocks in one direction that the earlier function had too.
fn neighbours<'m>(found: &Loop, names: &Names<'m>, is_forward: bool) -> Vec<(bool, &'m str)> {
    let (mut work, mut old) = (Vec::from_iter(edge(found, is_forward)), Vec::new());
    for at in 0..REACH {
        let Some(&block) = work.get(at) else { break };
        let name = found.block_name(block);
        match names.ancestor(name) {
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
