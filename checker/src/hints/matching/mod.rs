//! Finds the loop from which each loop of a later module comes, through renaming, rotation, cloning,
//! versioning and inlining. The earlier loop is the *origin*, and the later ones are its *heirs*.
//!
//! No one sign survives every pass, and an ID may be the very thing that a pass has lost or moved.
//! So each loop has many [clues](clues), and an origin must share clearly more than any rival.

mod choice;
mod clues;
mod function;
mod names;
mod relatives;

use super::loops::{Loop, loops};
pub use choice::Evidence;
use choice::Judgement;
use irlaw_ir::{Function, Module};
use relatives::{Forebears, is_same_code};
use std::ops::Range;
use std::rc::Rc;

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
    pub relatives: Vec<Rc<[usize]>>,
    /// For each earlier loop.
    pub heirs: Vec<Vec<usize>>,
    /// For each earlier loop, whether a loop of unknown origin may be its heir, or it is fused into another.
    pub is_doubtful: Vec<bool>,
    /// For each later loop, whether no name or location speaks for its origin against a close rival.
    pub is_close: Vec<bool>,
}

pub(super) fn match_loops(before: &Stage, after: &Stage) -> Matching {
    let (mut judgements, mut relatives) = (Vec::new(), Vec::<Rc<[usize]>>::new());
    let mut forebears = Forebears::new(before.module, after.module);
    let orphans = Rc::<[usize]>::from_iter(forebears.gone().flat_map(|it| before.loops_of(it)));
    for group in after.loops.chunk_by(|a, b| std::ptr::eq(a.function, b.function)) {
        let function = group[0].function;
        let candidates = match forebears.of(function) {
            Some(own) if is_same_code(own, function) => {
                judgements.extend(
                    before
                        .loops_of(own)
                        .map(|at| Judgement::of(Origin::Loop(at, Evidence::SameCode))),
                );
                before.loops_of(own).collect()
            }
            Some(own) => {
                let sources = relatives::of(before.module, own, function);
                judgements.extend(function::origins(before, &sources, after, function));
                sources.iter().flat_map(|it| before.loops_of(it.function)).collect()
            }
            None => {
                judgements.extend(group.iter().map(|_| Judgement::of(Origin::New)));
                orphans.clone()
            }
        };
        relatives.extend(std::iter::repeat_n(candidates, group.len()));
    }
    settle(judgements, relatives, before.loops.len())
}

/// No loop is called gone while a later one may stand for it.
fn settle(judgements: Vec<Judgement>, relatives: Vec<Rc<[usize]>>, earlier: usize) -> Matching {
    let mut is_gone = vec![true; earlier];
    judgements.iter().filter_map(|it| it.origin.known()).for_each(|it| is_gone[it] = false);
    let is_close = judgements.iter().map(|it| !it.runners_up.is_empty()).collect();
    let gone = |all: &[usize]| Vec::from_iter(all.iter().copied().filter(|it| is_gone[*it]));
    let (mut origins, mut heirs, mut is_doubtful) =
        (Vec::new(), vec![Vec::new(); earlier], vec![false; earlier]);
    for (heir, judgement) in judgements.into_iter().enumerate() {
        let rivals = gone(if judgement.origin == Origin::New {
            &relatives[heir]
        } else {
            &judgement.runners_up
        });
        let origin = match rivals.is_empty() {
            true => judgement.origin,
            false => Origin::Unknown(judgement.origin.known().into_iter().chain(rivals).collect()),
        };
        match &origin {
            Origin::Loop(origin, _) => heirs[*origin].push(heir),
            Origin::Unknown(rivals) => rivals.iter().for_each(|it| is_doubtful[*it] = true),
            Origin::New => {}
        }
        gone(&judgement.absorbed).into_iter().for_each(|it| is_doubtful[it] = true);
        origins.push(origin);
    }
    Matching { origins, relatives, heirs, is_doubtful, is_close }
}
