//! Finds the loop from which each loop of a later module comes, through renaming, rotation, cloning,
//! versioning and inlining. The earlier loop is the *origin*, and the later ones are its *heirs*.
//!
//! No one sign survives every pass, and an ID may be the very thing that a pass has lost or moved.
//! So each loop has many [clues](clues), and an origin must share clearly more than any rival.

mod clues;
mod names;
mod relatives;
mod score;

use super::loops::{Loop, loops};
use irlaw_ir::{Function, Module};
pub use score::Evidence;
use std::ops::Range;

pub(super) use clues::access;
pub(super) use names::{is_numbered, suffixes};

/// A module and its loops.
pub(super) struct Stage<'m> {
    pub module: &'m Module,
    pub loops: Vec<Loop<'m>>,
}

impl<'m> Stage<'m> {
    pub fn new(module: &'m Module) -> Self {
        Stage { module, loops: loops(module) }
    }

    /// The indices of a function's loops.
    pub fn loops_of(&self, function: &Function) -> Range<usize> {
        let up_to = |end: u32| self.loops.partition_point(|it| it.span.start < end);
        up_to(function.span.start)..up_to(function.span.end)
    }
}

/// Where a loop comes from. The numbers are indices into the earlier [`Stage::loops`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Loop(usize, Evidence),
    /// It may come from any of these, or from none.
    Unknown(Vec<usize>),
    New,
}

impl Origin {
    pub fn known(&self) -> Option<usize> {
        if let Origin::Loop(index, _) = self { Some(*index) } else { None }
    }
}

pub(super) struct Matching {
    /// For each later loop.
    pub origins: Vec<Origin>,
    /// For each later loop, the earlier ones of its function and of those inlined into it.
    pub relatives: Vec<std::rc::Rc<[usize]>>,
    /// For each earlier loop.
    pub heirs: Vec<Vec<usize>>,
    /// For each earlier loop, whether a loop of unknown origin may be its heir.
    pub is_doubtful: Vec<bool>,
}

pub(super) fn match_loops(before: &Stage, after: &Stage) -> Matching {
    let (mut origins, mut relatives) = (Vec::new(), Vec::new());
    for group in after.loops.chunk_by(|a, b| std::ptr::eq(a.function, b.function)) {
        let function = group[0].function;
        let same = before.module.function(&function.name).filter(|it| is_same_code(it, function));
        let candidates = match same {
            Some(same) => {
                let own = before.loops_of(same);
                origins.extend(own.clone().map(|at| Origin::Loop(at, Evidence::SameCode)));
                own.collect()
            }
            None => {
                let sources = relatives::of(before.module, after.module, function);
                origins.extend(score::origins(before, &sources, after, function));
                sources.iter().flat_map(|it| before.loops_of(it.function)).collect()
            }
        };
        relatives.extend(std::iter::repeat_n(candidates, group.len()));
    }
    let mut heirs = vec![Vec::new(); before.loops.len()];
    for (heir, origin) in origins.iter().enumerate() {
        origin.known().inspect(|origin| heirs[*origin].push(heir));
    }
    let mut is_doubtful = vec![false; before.loops.len()];
    for (origin, relatives) in origins.iter_mut().zip(&relatives) {
        // A loop that seems new may be one that seems gone.
        if *origin == Origin::New {
            let relatives: &[usize] = std::rc::Rc::as_ref(relatives);
            let gone = Vec::from_iter(relatives.iter().copied().filter(|it| heirs[*it].is_empty()));
            *origin = if gone.is_empty() { Origin::New } else { Origin::Unknown(gone) };
        }
        if let Origin::Unknown(rivals) = origin {
            rivals.iter().for_each(|it| is_doubtful[*it] = true);
        }
    }
    Matching { origins, relatives, heirs, is_doubtful }
}

/// Whether they differ at most in names and metadata.
fn is_same_code(one: &Function, other: &Function) -> bool {
    let operations = [one, other].map(|it| it.instructions().iter().map(|it| &it.operation));
    let [one, other] = operations;
    one.eq(other)
}
