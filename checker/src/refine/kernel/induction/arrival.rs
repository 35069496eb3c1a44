//! The goals of a leg that leads to a cut: that the cut's relation covers the state there.

use super::Relation;
use super::closing::Prover;
use super::relation::{draws, parts, rewritten};
use super::{Closed, Leg};
use super::{Contents, Cut, Induction, Obstacle, Place};
use crate::refine::encode::{Goal, Meeting, Spot, inspect, is_among};
use crate::refine::kernel::Refusal;
use crate::refine::kernel::require;
use crate::refine::{Fault, Side};
use irlaw_ir::LocalId;
use irlaw_smt::{Bits, Bool, Rewriter, Term, post_order};
use irlaw_spec::memory::Pointer;
use irlaw_spec::undef::instance_of_lanes;
use irlaw_spec::value::{Cell, Lane, PROVENANCE_BITS};
use irlaw_spec::world::{Instance, World};
use std::rc::Rc;

/// What the goals with one [`Spot::Result`] are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    Value(Side, LocalId),
    Flag(Side, usize),
    Pin(usize),
    Fact(usize),
    CleanMemory,
}

impl<'i> Induction<'i> {
    /// What puts `witnesses` in the place of their variables, and the target's memory in that of
    /// `contents`. A part of a byte that may be undef stays as it is.
    pub fn filler<'f>(
        &'f self,
        leg: &'f Leg<'i>,
        (contents, stale): (Option<&'f Contents>, &'f [Place]),
        witnesses: impl IntoIterator<Item = (Term, Term)>,
    ) -> Result<impl FnMut(Term) -> Term + 'f, Obstacle> {
        let (stops, mut rewriter) = (leg.stops()?, Rewriter::default());
        witnesses.into_iter().for_each(|(variable, witness)| rewriter.replace(variable, witness));
        let read = move |term: Term| {
            let Some(contents) = contents.filter(|it| it.is_firm_part(term) == Some(true)) else {
                return term;
            };
            let at = Pointer::to(term.arg(0), leg.known().reduce(term.arg(1)));
            let read = || {
                let is_stale = leg.known().reduce(is_among(stale, &at).bits()).bit(0);
                let byte =
                    |run, side: usize| inspect(run, stops[side].memory, &at, 1, None).remove(0);
                let own = byte(&leg.departure.tgt.run, 1);
                if is_stale.is_surely(false) {
                    own
                } else {
                    Cell::select(&is_stale, &byte(&leg.src.run, 0), &own)
                }
            };
            let cell = self.knowing([&leg.departure.known; 2], read);
            // Where the part is used, the byte is not undef. Elsewhere it may be anything firm.
            let mut part = contents.part(term, &cell);
            self.world.instance(Instance::Resting, &mut [&mut part]);
            part
        };
        Ok(move |term| rewriter.rewrite_with(term, read))
    }

    /// Closes a leg that leads to a cut. `witnesses` has a term for each variable of its relation.
    pub fn meet<E: From<Obstacle>>(
        &self,
        leg: &Leg<'i>,
        (cut, witnesses): (&Rc<Cut>, &[Term]),
        prove: Prover<E>,
    ) -> Result<Closed, E> {
        let (stops, relation) =
            (leg.stops()?, cut.relation().ok_or(Obstacle::from(Refusal::MisfitRelation))?);
        self.check_fit(leg, relation, witnesses)?;
        // Each cycle of legs has one that leads back, and the source must not stand still in that.
        let rank = |it: &Relation| self.outline(Side::Tgt).rank(it.points[1].block);
        let leads_back = leg.departure.cut.relation().is_some_and(|it| rank(relation) <= rank(it));
        require(!leads_back || !leg.src.run.visits.is_empty(), Refusal::SourceStandsStill)
            .map_err(Obstacle::from)?;
        let mut fill = self.filler(
            leg,
            (relation.contents.as_deref(), &relation.stale),
            cut.variables().zip(witnesses.iter().copied()),
        )?;
        let (mut subjects, mut lanes, mut goals) = (Vec::new(), Vec::new(), Vec::new());
        for (side, (point, stop)) in
            [Side::Src, Side::Tgt].into_iter().zip(relation.points.iter().zip(stops))
        {
            for (local, form) in &point.values {
                let actual = leg.reduced(&stop.point.values[local]).lanes;
                let mut form = form.lanes.to_vec();
                if post_order(&parts(&form)).iter().any(|it| cut.functions.contains_key(it)) {
                    // No draw of the form is then one of a witness.
                    instance_of_lanes(self.world, Instance::Fresh, &mut form);
                }
                let mut form = rewritten(&form, |it| {
                    let filled = fill(it);
                    leg.known().reduce(filled)
                });
                if self.is_same_set(&form, &actual) {
                    continue;
                } else if side == Side::Src {
                    form = self.drawn_by(Side::Tgt, &form);
                }
                let ordered = |(form, actual)| {
                    if side == Side::Src { [actual, form] } else { [form, actual] }
                };
                lanes.extend(
                    form.into_iter()
                        .zip(actual.iter().cloned())
                        .map(|it| (subjects.len(), ordered(it))),
                );
                subjects.push(Subject::Value(side, *local));
            }
        }
        let mut must = |holds: Bool<Term>, subject: Subject| {
            if !leg.known().refutes(holds.not()) {
                goals.push(Goal::new(holds.not(), Fault::Value, Spot::Result(subjects.len())));
                subjects.push(subject);
            }
        };
        for (side, (point, stop)) in
            [Side::Src, Side::Tgt].into_iter().zip(relation.points.iter().zip(stops))
        {
            for (at, (form, actual)) in point.flags.iter().zip(&stop.point.flags).enumerate() {
                must(fill(form.bits()).bit(0).iff(actual), Subject::Flag(side, at));
            }
        }
        relation
            .pins
            .iter()
            .zip(0..)
            .for_each(|(it, at)| must(fill(it.0).equals(&fill(it.1)), Subject::Pin(at)));
        relation
            .facts
            .iter()
            .zip(0..)
            .for_each(|(it, at)| must(fill(*it).bit(0), Subject::Fact(at)));
        if let Some(contents) = relation.contents.as_ref().filter(|it| it.assumes_no_poison()) {
            must(
                fill(contents.firm_poison(&self.anywhere_outside())).is_zero(),
                Subject::CleanMemory,
            );
        }
        let anywhere = Pointer::new(
            self.variable(self.setup.env.shapes.pointer_bits()),
            &self.variable(PROVENANCE_BITS),
        );
        let closed = self.close(
            leg,
            (Some(Meeting { stops, lanes, stale: &relation.stale, anywhere }), goals, &subjects),
            prove,
        )?;
        Ok(Closed { to: Some(cut.clone()), ..closed })
    }

    /// Whether two values are the same, but for the names of their draws.
    pub fn is_same_set(&self, a: &[Lane<Term>], b: &[Lane<Term>]) -> bool {
        let ([a, b], mut renamed) =
            ([a, b].map(|it| rewritten(it, |it| it)), Rewriter::of_volatile());
        let [old, new] = [&a, &b].map(|it| draws(&parts(it)));
        let resting = |it: &Term| match self.world.meaning_of(*it) {
            Some(crate::refine::world::Meaning::Draw(_, resting)) => Some(resting),
            _ => None,
        };
        old.iter().map(resting).eq(new.iter().map(resting)) && {
            old.iter().zip(new).for_each(|(old, new)| renamed.replace(*old, new));
            rewritten(&a, |it| renamed.rewrite(it)) == b
        }
    }
}
