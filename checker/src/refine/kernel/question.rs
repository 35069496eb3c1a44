//! One encoding of a pair, the solver that is asked about it, and what its terms depend on.

use super::Cache;
use crate::refine::encode::Encoding;
use crate::refine::search::OpenGoal;
use crate::refine::setup::Setup;
use crate::refine::world::{Meaning, Symbolic};
use crate::refine::{Side, Stats};
use irlaw_smt::solver::{Answer, Query, Stop};
use irlaw_smt::{Term, post_order_where};
use irlaw_spec::world::Input;
use std::cell::{Cell, RefCell};
use std::time::Instant;

/// The solver and its time.
pub struct Tools<'t> {
    solver: &'t dyn Fn(Query, Instant) -> Answer,
    pub(super) cache: &'t Cache,
    pub deadline: Cell<Instant>,
    pub stats: RefCell<Stats>,
    /// The goal that a solver is at, or has given up on.
    pub open_goal: Cell<Option<OpenGoal>>,
}

impl<'t> Tools<'t> {
    pub fn new(
        solver: &'t dyn Fn(Query, Instant) -> Answer,
        cache: &'t Cache,
        deadline: Instant,
    ) -> Self {
        Tools {
            solver,
            cache,
            deadline: Cell::new(deadline),
            stats: RefCell::default(),
            open_goal: Cell::default(),
        }
    }

    /// The same solver, with a time and counts of its own.
    pub fn until(&self, deadline: Instant) -> Self {
        Tools::new(self.solver, self.cache, deadline)
    }

    /// This closes nothing. Only a [`super::Ledger`] does.
    pub fn ask(&self, assertions: &[Term], for_all: &[Term]) -> Answer {
        let started = Instant::now();
        if started >= self.deadline.get() {
            return Answer::Unknown(Stop::Timeout);
        }
        let answer = (self.solver)(Query { assertions, for_all }, self.deadline.get());
        let mut stats = self.stats.borrow_mut();
        stats.solver_calls += 1;
        stats.solving += started.elapsed();
        answer
    }
}

/// Something that a term may have in it.
#[derive(Clone, Copy)]
pub enum Mark {
    SourceChoice = 1,
    TargetChoice = 2,
    /// The address of a local.
    Address = 4,
    Probe = 8,
    /// What an unknown callee returns or does.
    Answer = 16,
    /// What stands for the memory that a call of the source without effects finds.
    SourceState = 32,
}

fn marks_of(meaning: Meaning) -> u8 {
    let chooser = meaning.chooser().map_or(0, |side| match side {
        Side::Src => Mark::SourceChoice as u8,
        Side::Tgt => Mark::TargetChoice as u8,
    });
    let kind = match meaning {
        Meaning::Private(_, Input::Placement(_)) | Meaning::Spare { .. } | Meaning::Layout => {
            Mark::Address
        }
        Meaning::Private(Side::Src, Input::State(_)) => Mark::SourceState,
        Meaning::Probe { .. } => Mark::Probe,
        Meaning::Input(Input::Does(_) | Input::Result { .. } | Input::Freed) => Mark::Answer,
        Meaning::Input(Input::Touches(_) | Input::Written(_) | Input::Exception(_)) => Mark::Answer,
        _ => return chooser,
    };
    chooser | kind as u8
}

pub(super) fn is_answer(meaning: Meaning) -> bool {
    marks_of(meaning) & Mark::Answer as u8 != 0
}

pub struct Question<'q> {
    pub world: &'q Symbolic<'q>,
    pub setup: &'q Setup<'q>,
    pub encoding: &'q Encoding<'q, Term>,
    pub tools: &'q Tools<'q>,
    /// The ledger of cases that asks this, and the case.
    pub(super) origin: Option<(u64, super::Case)>,
    /// Whether it is one leg of an induction.
    pub is_leg: bool,
    /// The marks of each term, by its index.
    marks: RefCell<Vec<u8>>,
}

impl<'q> Question<'q> {
    /// A question whose answer counts towards no proof, as in a replay.
    pub fn new(
        world: &'q Symbolic<'q>,
        setup: &'q Setup<'q>,
        encoding: &'q Encoding<'q, Term>,
        tools: &'q Tools<'q>,
    ) -> Self {
        Question {
            world,
            setup,
            encoding,
            tools,
            origin: None,
            is_leg: false,
            marks: RefCell::default(),
        }
    }

    pub fn has(&self, term: Term, mark: Mark) -> bool {
        let mut marks = self.marks.borrow_mut();
        if term.index() >= marks.len() {
            for next in Term::all_from(marks.len()) {
                let own = self.world.meaning_of(next).map_or(0, marks_of);
                let all = next.args().iter().fold(own, |all, arg| all | marks[arg.index()]);
                marks.push(all);
            }
        }
        marks[term.index()] & mark as u8 != 0
    }

    /// The terms under `roots` that have `mark`, operands first.
    pub fn parts_with(&self, roots: &[Term], mark: Mark) -> Vec<Term> {
        post_order_where(roots, |term| self.has(term, mark))
    }

    /// The source's choices that occur in `roots`, in the order in which they were made. An address
    /// is none: only a layout can be chosen.
    pub fn source_choices(&self, roots: &[Term]) -> Vec<Term> {
        let mut choices = self.parts_with(roots, Mark::SourceChoice);
        let is_address =
            |term: Term| matches!(self.world.meaning_of(term), Some(Meaning::Private(..)));
        choices.retain(|term| term.arity() == 0 && !is_address(*term));
        choices.sort_unstable();
        choices
    }

    /// Those of them that are made once: all but the draws of undef.
    pub fn fixed_choices(&self, roots: &[Term]) -> Vec<Term> {
        Vec::from_iter(self.source_choices(roots).into_iter().filter(|it| !it.is_volatile()))
    }
}
