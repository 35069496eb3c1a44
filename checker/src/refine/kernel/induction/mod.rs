//! Proofs for every trip count.
//!
//! A *cut* is a loop header of the target, a block of the source, and a [`Relation`] between their
//! states there. The entry is a cut too. From a cut, the target runs to its next header or to its
//! end; that is a [`Departure`]. Each case of it is a [`Leg`], in which the source runs as far as the
//! search says. A leg closes if the two end alike, or meet in a state that a cut's relation covers.
//!
//! If the legs of each cut cover all cases, then each run of the target is a chain of legs, and the
//! source has a run beside it. What only a whole chain shows is checked last: promises about
//! [`aliasing`], and about [`progress`].

mod aliasing;
mod arrival;
mod closing;
mod contents;
mod fit;
mod foresight;
mod learning;
mod leg;
mod progress;
mod relation;
#[cfg(test)]
mod tests;

use super::{Case, Holds, Refusal, Tools, require};
use crate::refine::encode::prepare;
use crate::refine::setup::Setup;
use crate::refine::world::{Known, Meaning, Stage, Symbolic};
use crate::refine::{Pair, Side};
use irlaw_smt::{Arithmetic, Bits, Term, post_order};
use irlaw_spec::fault::{Stop, Unsupported};
pub(super) use progress::promises_progress;

use irlaw_spec::world::{Input, Part, World};
use irlaw_symbolic::{Course, Job, Outline, Segment, Start, Until, run_segment};
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use arrival::Subject;
pub use contents::{Breadth, Contents};
pub use leg::{Closed, Leg};
pub use relation::{Cut, Group, Place, Relation, parts, rewritten};

/// Why an induction ends with no proof.
#[derive(Clone, Debug)]
pub enum Obstacle {
    /// Something is not modelled. If a run has stopped at it: on which side, and what.
    NotModelled(Option<(Side, Unsupported)>),
    Interrupted,
    /// What the method does not cover, or where the search failed, in words.
    Beyond(String),
    Refused(Refusal),
}

impl From<Refusal> for Obstacle {
    fn from(refusal: Refusal) -> Obstacle {
        Obstacle::Refused(refusal)
    }
}

impl From<(Side, Stop)> for Obstacle {
    fn from((side, stop): (Side, Stop)) -> Obstacle {
        match stop {
            Stop::Interrupted => Obstacle::Interrupted,
            Stop::Unsupported(found) => Obstacle::NotModelled(Some((side, found))),
        }
    }
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Obstacle::NotModelled(_) => f.write_str("something is not modelled"),
            Obstacle::Interrupted => f.write_str("out of time or memory"),
            Obstacle::Beyond(what) => f.write_str(what),
            Obstacle::Refused(refusal) => write!(f, "the kernel refused a step ({refusal:?})"),
        }
    }
}

fn beyond<T>(what: &str) -> Result<T, Obstacle> {
    Err(Obstacle::Beyond(what.into()))
}

pub struct Induction<'i> {
    pub world: &'i Symbolic<'i>,
    pub setup: &'i Setup<'i>,
    pub pair: Pair<'i>,
    pub tools: &'i Tools<'i>,
    outlines: [Outline<'i>; 2],
    origin: (u64, Case),
    /// How many numbers have been given to cuts and departures.
    numbers: Cell<u32>,
    /// How many terms there were when the target had first run from its entry.
    before_loops: Cell<usize>,
}

/// The target's segment from a cut.
pub struct Departure<'i> {
    number: u32,
    pub cut: Rc<Cut>,
    /// The cut's facts, and what follows from the source's being defined on its next turns.
    known: Known,
    starts: [Option<Start<Term>>; 2],
    tgt: Segment<'i, Term>,
}

impl<'i> Departure<'i> {
    pub fn target(&self) -> &Segment<'i, Term> {
        &self.tgt
    }

    pub fn with(&self, more: &[Term]) -> Arithmetic {
        self.known.borrow_mut().with(more)
    }
}

/// How far a side runs.
#[derive(Clone)]
pub struct Route {
    pub course: Course<Term>,
    /// How often it may take a back edge, and how often one that it surely takes.
    pub turns: [u32; 2],
}

impl Route {
    pub fn until(until: Until, turns: u32) -> Route {
        Route {
            course: Course { until, look_ahead: 0, replaced: BTreeMap::new(), skipped: Vec::new() },
            turns: [turns; 2],
        }
    }
}

impl<'i> Induction<'i> {
    pub(super) fn new(
        world: &'i Symbolic<'i>,
        setup: &'i Setup<'i>,
        pair: Pair<'i>,
        tools: &'i Tools<'i>,
        origin: (u64, Case),
    ) -> Result<Self, Obstacle> {
        let outline = |side| Outline::of(pair.side(side).function).map_err(|it| (side, it));
        let outlines = [outline(Side::Src)?, outline(Side::Tgt)?];
        // The first three speak of all bytes written so far, which a cut forgets.
        let parameters = [pair.src, pair.tgt].into_iter().flat_map(|it| &it.function.parameters);
        let rules = parameters.map(|it| irlaw_spec::promise::ParameterRules::<()>::of(0, it));
        let unwinds = setup.env.unknown_calls;
        if rules.into_iter().any(|it| {
            !it.initializes.is_empty() || it.dead_on_return || it.dead_on_unwind && unwinds
        }) {
            return beyond("`initializes`, `dead_on_return` or `dead_on_unwind`");
        } else if setup.env.scoped_calls {
            return beyond("a call with metadata about aliasing");
        }
        prepare(world, setup, pair);
        Ok(Induction {
            world,
            setup,
            pair,
            tools,
            outlines,
            origin,
            numbers: Cell::new(0),
            before_loops: Cell::new(0),
        })
    }

    pub fn outline(&self, side: Side) -> &Outline<'i> {
        &self.outlines[side.index()]
    }

    /// What is known of one pointer seldom bears on another, or on a counter.
    fn no_hypotheses(&self) -> Arithmetic {
        let width = self.setup.env.shapes.pointer_bits();
        let address = |&(index, lane): &(u32, u32)| {
            self.world.input(Input::Argument { index, lane, part: Part::Bits }, &[], width)
        };
        Arithmetic::new(
            self.setup.pointer_arguments.iter().map(address).collect(),
            self.tools.deadline.get(),
        )
    }

    fn next_number(&self) -> u32 {
        self.numbers.replace(self.numbers.get() + 1)
    }

    pub fn variable(&self, width: u32) -> Term {
        self.world.fresh(Meaning::Helper, width)
    }

    fn has(&self, roots: &[Term], test: impl Fn(Term, Meaning) -> bool) -> bool {
        post_order(roots)
            .into_iter()
            .any(|it| self.world.meaning_of(it).is_some_and(|meaning| test(it, meaning)))
    }

    /// Whether the source has chosen something in `roots` once and for all.
    pub fn has_source_choice(&self, roots: &[Term]) -> bool {
        self.has(roots, |term, meaning| meaning.chooser() == Some(Side::Src) && !term.is_volatile())
    }

    /// Whether conditions are the same under all choices of the source and at each use.
    pub fn are_firm(&self, roots: &[Term]) -> bool {
        !roots.iter().any(|it| it.is_volatile()) && !self.has_source_choice(roots)
    }

    /// Does `work` on the inputs that satisfy `known`. See [`Symbolic::known`].
    fn knowing<R>(&self, known: [&Known; 2], work: impl FnOnce() -> R) -> R {
        let outer = self.world.known.replace(Some(known.map(Rc::clone)));
        let result = work();
        self.world.known.replace(outer);
        result
    }

    /// Runs one side. By itself, that counts towards no proof.
    pub fn run(
        &self,
        side: Side,
        (start, route): (Option<&Start<Term>>, &Route),
        known: [&Known; 2],
    ) -> Result<Segment<'i, Term>, Obstacle> {
        let ([unroll, unroll_if_certain], linked) = (route.turns, self.setup.linked(side));
        let job = Job { linked, unroll, unroll_each: &[], unroll_if_certain, trace: 0 };
        self.world.act_as(side);
        let (stage, started) =
            ((self.world as &dyn World<Term>, &self.setup.env), std::time::Instant::now());
        let segment = self
            .knowing(known, || run_segment(stage, (self.outline(side), job), start, &route.course));
        self.tools.stats.borrow_mut().encoding += started.elapsed();
        Ok(segment.map_err(|it| (side, it))?)
    }

    /// Runs the target from a cut, knowing that the source is defined on its next `turns`.
    pub fn depart(&self, cut: &Rc<Cut>, turns: u32) -> Result<Rc<Departure<'i>>, Obstacle> {
        let starts = [Side::Src, Side::Tgt].map(|side| self.start(cut, side));
        let mut known = self.no_hypotheses();
        cut.variables().for_each(|it| known.watch(it));
        let variables = BTreeSet::from_iter(cut.variables());
        let is_own = |it: &&Term| post_order(&[**it]).iter().any(|it| variables.contains(it));
        cut.facts().iter().filter(is_own).for_each(|it| known.keep_in_focus(*it));
        let mut known = Rc::new(RefCell::new(known.with(cut.facts())));
        if let Some(start) = &starts[0] {
            let route = Route::until(Until::Turn(start.point.block, turns), turns);
            let ahead = self.run(Side::Src, (Some(start), &route), [&known; 2])?;
            let learned = self.learn(&mut known.borrow_mut(), &self.before_any_call(&ahead));
            known = Rc::new(RefCell::new(learned));
        }
        let tgt = self.run(
            Side::Tgt,
            (starts[1].as_ref(), &Route::until(Until::AnyHeader, 0)),
            [&known; 2],
        )?;
        if cut.relation.is_none() {
            require(
                self.before_loops.replace(irlaw_smt::term_count()) == 0 && self.numbers.get() == 1,
                Refusal::MisfitRelation,
            )?;
            let frame = tgt.run.memory.objects.locals.iter().take(tgt.frame);
            self.world.twins.replace(frame.map(|it| (it.number, it.base)).collect());
        }
        // Callees may be nondeterministic, so a result from an earlier leg tells nothing of this one.
        let calls = tgt.run.events.calls.iter().filter(|it| it.functional);
        let callees =
            Vec::from_iter(calls.map(|it| irlaw_spec::memory::Pointer::of(&it.callee).object));
        let is_repeated = |term: Term, meaning| {
            matches!(meaning, Meaning::Input(Input::Identity))
                && callees.iter().any(|it| !it.differs(&term.arg(0)).is_surely(true))
        };
        if !callees.is_empty()
            && !self.setup.variant.tells_calls_apart
            && self.has(&cut.terms(), is_repeated)
        {
            return beyond("a call without effects that the target makes again");
        }
        Ok(Rc::new(Departure { number: self.next_number(), cut: cut.clone(), known, starts, tgt }))
    }

    /// Ends a proof in which the entry, and each cut that a leg leads to, has legs for all cases.
    pub fn finish(&self, entry: &Cut, legs: &[Closed]) -> Result<Holds, Obstacle> {
        require(entry.relation.is_none(), Refusal::MissedCase)?;
        for cut in legs.iter().filter_map(|it| it.to.as_deref()).chain([entry]) {
            let own = Vec::from_iter(legs.iter().filter(|it| it.from.number == cut.number));
            let cases = Vec::from_iter(own.iter().map(|it| &it.case[..]));
            let is_one_run = own.iter().all(|it| it.departure == own[0].departure);
            require(is_one_run && cover_all(&cases), Refusal::MissedCase)?;
        }
        require(legs.iter().all(|it| it.induction == self.origin), Refusal::ForeignProof)?;
        self.check_progress(legs)?;
        self.check_aliasing(legs)?;
        let steps = BTreeSet::from_iter(legs.iter().flat_map(|it| it.steps.iter().copied()));
        Ok(Holds::by_induction(self.origin.clone(), steps))
    }
}

/// Whether the conjunctions are the leaves of a tree that splits on one condition at each node.
fn cover_all(cases: &[&[Term]]) -> bool {
    let side = |first: Term| {
        let rests = cases.iter().filter_map(|it| it.split_first().filter(|it| *it.0 == first));
        cover_all(&Vec::from_iter(rests.map(|it| it.1)))
    };
    cases.iter().any(|it| it.is_empty())
        || cases.first().is_some_and(|it| side(it[0]) && side(it[0].not()))
}
