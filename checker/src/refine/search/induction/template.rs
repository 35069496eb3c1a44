//! A relation for one cut, with the guesses that it is made of, and the way to give its variables
//! values when a leg arrives.

use super::candidates::Origin;
use super::counting::Counter;
use super::entry::{Entry, Source};
use super::facts::{self, Fact};
use super::forms::Forms;
use super::lengths::Length;
use super::pace;
use super::probe::{Probe, Setting};
use super::{Arrival, Search};
use crate::refine::kernel::induction::{
    Breadth, Cut, Induction, Leg, Obstacle, Relation, Subject, parts,
};
use crate::refine::world::Meaning;
use crate::refine::{Fault, Side};
use irlaw_ir::{BlockId, LocalId};
use irlaw_smt::{Bits, Term};
use irlaw_spec::world::Input;
use std::rc::Rc;

/// A part of a relation that may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guess {
    Ratio(u32),
    /// That the loop writes nothing.
    SameMemory,
    NoUndef,
    NoOwnPointers,
    NoFrees,
    /// That the bytes which only the source stores to are stale in the target.
    Stale,
    /// That the target carries the mask of a folded tail.
    Masks,
    /// That the value is no undef, or that its variables are not.
    Firm(Side, LocalId),
    /// That the value is a sum over the counter, or that it has the form of another.
    Sum(Side, LocalId),
    Borrowed(Side, LocalId, Origin),
    /// That its poison is the candidate with this number.
    Poison(Side, LocalId, usize),
    Provenance(Side, LocalId),
    Flag(Side, usize, usize),
    Pin(usize),
    Fact(usize),
}

pub struct Template {
    pub header: BlockId,
    /// The source's.
    pub block: BlockId,
    pub cut: Rc<Cut>,
    pub counter: Counter,
    pub turns_to_learn: u32,
    /// What to give up, one by one, if a leg fails and no part of the relation is to blame.
    pub doubtful: Vec<Guess>,
    /// Where each variable after the counter gets its value.
    pub sources: Vec<Source>,
    /// The facts that are guesses. They come last in the relation.
    pub facts: Vec<Fact>,
    /// Whether the cut has memory of its own.
    is_fresh: bool,
    pins: Vec<Guess>,
    guesses: Vec<(Subject, Fault, Guess)>,
}

/// The hypotheses that all legs have.
fn common_facts(search: &Search, arrivals: &[Rc<Arrival>]) -> Vec<Term> {
    let mut facts = arrivals[0].leg.known().hypotheses().to_vec();
    // What a long turn has learned about its own accesses is of no use after it.
    if let Some(from) = arrivals[0].from.as_ref().filter(|it| it.counter.ratio > 1) {
        facts.retain(|it| {
            let terms = irlaw_smt::post_order(&[*it]);
            from.cut.relation().is_some_and(|own| own.facts.contains(it))
                || !terms.contains(&from.counter.variable)
                || terms.iter().all(|it| it.symbol().is_none() || it.arity() == 0)
        });
    }
    let enclosing = search.open.iter().filter_map(|it| it.cut.relation()).flat_map(|it| &it.facts);
    let enclosing = Vec::from_iter(enclosing.filter(|it| !facts.contains(it)).copied());
    facts.extend(enclosing);
    let holds = |fact: &Term, it: &Rc<Arrival>| {
        let mut known = it.leg.known();
        known.reduce(*fact) == Term::ones(1)
            || known.is_familiar(*fact) && known.refutes(fact.bit(0).not())
    };
    // See `Induction::depart`.
    let is_call = |it: &Term| {
        matches!(search.kernel.world.meaning_of(*it), Some(Meaning::Input(Input::Identity)))
    };
    facts.retain(|it| !irlaw_smt::post_order(&[*it]).iter().any(is_call));
    facts.retain(|fact| {
        search.kernel.are_firm(&[*fact]) && arrivals.iter().all(|it| holds(fact, it))
    });
    facts
}

/// The values of a side that are not the same on all legs.
fn varying(
    kernel: &Induction,
    side: Side,
    arrivals: &[Rc<Arrival>],
) -> Result<Vec<LocalId>, Obstacle> {
    let mut varying = Vec::new();
    for (local, value) in &arrivals[0].leg.stops()?[side.index()].point.values {
        let first = arrivals[0].leg.reduced(value).lanes;
        for Arrival { leg, .. } in arrivals[1..].iter().map(Rc::as_ref) {
            let own =
                leg.stops()?[side.index()].point.values.get(local).map(|it| leg.reduced(it).lanes);
            let form = leg
                .reduced(&irlaw_spec::machine::Value { lanes: first.clone(), varies: false })
                .lanes;
            let is_same = |own: &[_]| {
                kernel.is_same_set(own, &form)
                    || parts(own).len() == parts(&form).len()
                        && parts(own)
                            .iter()
                            .zip(parts(&form))
                            .all(|(a, b)| leg.known().refutes(a.differs(&b)))
            };
            if !own.is_some_and(|it| is_same(&it)) {
                varying.push(*local);
                break;
            }
        }
    }
    Ok(varying)
}

impl Template {
    pub fn new<'i>(
        search: &Search<'_, 'i>,
        (header, block): (BlockId, BlockId),
        arrivals: &[Rc<Arrival<'i>>],
    ) -> Result<Template, Obstacle> {
        let (kernel, first) = (search.kernel, &arrivals[0].leg);
        let may_guess = |guess: Guess| !search.banned.contains(&(header, guess));
        let mut breadth = Breadth {
            undef: !may_guess(Guess::NoUndef),
            own_pointers: !may_guess(Guess::NoOwnPointers),
        };
        for arrival in arrivals {
            breadth = breadth.with(kernel.breadth(&arrival.leg, &[])?);
        }
        let mut facts = common_facts(search, arrivals);
        let varying =
            [varying(kernel, Side::Src, arrivals)?, varying(kernel, Side::Tgt, arrivals)?];
        let is_loose = |side: Side, local: LocalId| {
            let varies = |it: &Rc<Arrival>| {
                let value = it
                    .leg
                    .stops()
                    .ok()
                    .and_then(|stops| stops[side.index()].point.values.get(&local));
                value.is_some_and(|value| it.leg.reduced(value).varies)
            };
            !may_guess(Guess::Firm(side, local)) || arrivals.iter().any(varies)
        };
        let first_symbol = kernel.world.helper();
        let setting = Setting {
            first_symbol,
            contents: Some(kernel.contents(breadth)),
            varying: &varying,
            facts: &facts,
            is_loose: &is_loose,
        };
        let mut probes = Probe::both(kernel, first, Some(&setting))?;

        let address = |it: &Option<Rc<_>>| it.as_ref().map(Rc::as_ptr);
        let is_inherited = |own: &Option<_>| {
            arrivals.iter().all(|it| {
                it.leg.unchanged_contents().is_some_and(|it| address(&it) == address(own))
            })
        };
        let writes = probes.iter().any(|it| {
            it.segment.stops.iter().any(|stop| !it.segment.run.writes(stop.memory).is_empty())
        });
        let inherited = first
            .unchanged_contents()
            .filter(|it| !writes && may_guess(Guess::SameMemory) && is_inherited(it));
        let is_fresh = inherited.is_none();
        let setting = Setting { contents: inherited.unwrap_or(setting.contents), ..setting };
        if !is_fresh {
            probes = Probe::both(kernel, first, Some(&setting))?;
        }
        let contents = setting.contents;

        let stale = if may_guess(Guess::Stale) && is_fresh {
            facts::stale(search, &probes)
        } else {
            Vec::new()
        };
        let ratios = Vec::from_iter(
            pace::ratios(&probes).into_iter().take(3).filter(|it| may_guess(Guess::Ratio(*it))),
        );
        let ratio = ratios.first().copied().unwrap_or(1);
        let length = Length::at(kernel, header).filter(|it| it.most == ratio);
        let counter = Counter::new(kernel, (ratio, length), arrivals);
        let entry = Entry {
            kernel,
            arrivals,
            probes: &probes,
            contents: contents.as_deref(),
            stale: &stale,
            counter: &counter,
        };
        let forms = Forms::new(entry, &may_guess)?;
        let guessed = facts::guess(&forms, &may_guess);
        let guessed = Vec::from_iter(guessed.into_iter().filter(|it| forms.entry.holds(it.term)));
        facts.extend(guessed.iter().map(|it| it.term));
        let pins = facts::pins(search, &forms);
        let (pins, pin_guesses) = pins.into_iter().filter(|it| may_guess(it.1)).unzip();
        let frees = probes[1].segment.stops.iter().any(|it| it.frees > 0);
        let has_freed =
            frees || !may_guess(Guess::NoFrees) || arrivals.iter().any(|it| it.leg.has_freed());
        let mut doubtful = if ratio == 1 { forms.lone_sums() } else { Vec::new() };
        doubtful.extend((!stale.is_empty()).then_some(Guess::Stale));
        doubtful.extend((ratios.len() > 1).then_some(Guess::Ratio(ratio)));
        let (points, groups, sources, guesses) = forms.finish()?;
        let cut =
            kernel.cut(Relation { points, groups, contents, pins, stale, has_freed, facts })?;
        let turns_to_learn =
            if probes[0].has_exclusive_labels() || ratio <= 16 && probes[0].has_narrow_counter() {
                ratio
            } else {
                1
            };
        Ok(Template {
            header,
            block,
            cut,
            counter,
            turns_to_learn,
            doubtful,
            sources,
            facts: guessed,
            is_fresh,
            pins: pin_guesses,
            guesses,
        })
    }

    pub fn witnesses(&self, leg: &Leg, counter: Term) -> Result<Vec<Term>, Obstacle> {
        std::iter::once(Ok(counter)).chain(self.sources.iter().map(|it| it.on(leg))).collect()
    }

    /// The guesses that a leg breaks, as far as it takes no solver to see.
    pub fn plainly_broken<'i>(
        &self,
        kernel: &Induction<'i>,
        leg: &Leg<'i>,
        witnesses: &[Term],
    ) -> Result<Vec<Guess>, Obstacle> {
        let Some(relation) = self.cut.relation() else { return Ok(Vec::new()) };
        let (mut broken, own) = (Vec::new(), relation.contents.as_ref());
        if leg
            .unchanged_contents()
            .is_none_or(|it| it.as_ref().map(Rc::as_ptr) != own.map(Rc::as_ptr))
        {
            let (has, needs) = (
                own.map(|it| it.breadth).unwrap_or_default(),
                kernel.breadth(leg, &relation.stale)?,
            );
            broken.extend((!self.is_fresh).then_some(Guess::SameMemory));
            broken.extend((needs.undef && !has.undef).then_some(Guess::NoUndef));
            broken
                .extend((needs.own_pointers && !has.own_pointers).then_some(Guess::NoOwnPointers));
        }
        broken.extend((leg.has_freed() && !relation.has_freed).then_some(Guess::NoFrees));
        let variables = relation
            .groups
            .iter()
            .flat_map(|it| it.variables.iter().map(|variable| (*variable, it.is_loose)));
        for (((_, is_loose), witness), source) in
            variables.clone().zip(witnesses).skip(1).zip(&self.sources)
        {
            broken.extend(source.firmness().filter(|_| witness.is_volatile() && !is_loose));
        }
        let mut fill = kernel.filler(
            leg,
            (own.map(Rc::as_ref), &relation.stale),
            variables.map(|it| it.0).zip(witnesses.iter().copied()),
        )?;
        for fact in &self.facts {
            let filled = fill(fact.term);
            broken.extend((!leg.known().refutes(filled.bit(0).not())).then_some(fact.guess));
        }
        Ok(broken)
    }

    pub fn guess_behind(&self, subject: Subject, fault: Fault) -> Option<Guess> {
        let of = |fault: Fault| {
            self.guesses.iter().find(|it| (it.0, it.1) == (subject, fault)).map(|it| it.2)
        };
        match subject {
            Subject::Pin(at) => Some(self.pins[at]),
            _ => of(fault).or_else(|| of(Fault::Value)),
        }
    }
}
