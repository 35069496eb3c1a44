//! Whether a relation has room for the state that a leg ends in: for its undef, its pointers and its
//! frees. No goal compares those.

use super::Leg;
use super::relation::{draws, parts};
use super::{Breadth, Induction, Obstacle, Place, Relation};
use crate::refine::encode::inspect;
use crate::refine::kernel::{Refusal, require};
use irlaw_smt::{Bits, Term, post_order};
use irlaw_spec::machine::Value;
use irlaw_spec::memory::{OBJECT_BITS, Pointer, is_local};
use irlaw_symbolic::Written;
use std::collections::BTreeSet;
use std::rc::Rc;

impl<'i> Induction<'i> {
    /// Any byte of an object that the function does not allocate.
    pub(super) fn anywhere_outside(&self) -> Pointer<Term> {
        let object = self.variable(OBJECT_BITS - 1).zext(OBJECT_BITS);
        Pointer::to(object, self.variable(self.setup.env.shapes.pointer_bits()))
    }

    /// What the target's memory may hold where it has stopped, and the source's at `stale`.
    pub fn breadth(&self, leg: &Leg<'i>, stale: &[Place]) -> Result<Breadth, Obstacle> {
        let (stops, runs) = (leg.stops()?, [&leg.src.run, &leg.departure.tgt.run]);
        let is_loose = |side: usize, written: Written<Term>| {
            let (start, count) = match written {
                Written::Range(start, count) => (start, count),
                Written::Unlisted(Some(_)) => (self.anywhere_outside(), 1),
                Written::Unlisted(None) | Written::Call(_) => return false,
            };
            let varies = |it: &Term| it.is_volatile() && leg.known().reduce(*it).is_volatile();
            !is_local(&start.object).is_surely(true)
                && inspect(runs[side], stops[side].memory, &start, count, None).iter().any(|cell| {
                    [cell.bits, cell.poison, cell.provenance()].iter().any(varies)
                        || !leg.known().reduce(cell.undef_mask()).is_zero().is_surely(true)
                })
        };
        let before = leg
            .departure
            .cut
            .relation()
            .and_then(|it| it.contents.as_ref())
            .map(|it| it.breadth)
            .unwrap_or_default();
        let undef = before.undef
            || self.knowing([&leg.departure.known; 2], || {
                runs[1].writes(stops[1].memory).into_iter().any(|it| is_loose(1, it))
                    || stale.iter().any(|it| is_loose(0, Written::Range(it.0.clone(), it.1)))
            });
        let own_pointers =
            stops[1].may_hold_own_pointers || !stale.is_empty() && stops[0].may_hold_own_pointers;
        Ok(before.with(Breadth { undef, own_pointers }))
    }

    /// Whether the relation has the shape of the state, and room for all that may be in it.
    pub(super) fn check_fit(
        &self,
        leg: &Leg<'i>,
        relation: &Relation,
        witnesses: &[Term],
    ) -> Result<(), Obstacle> {
        let widths = |it: &Value<Term>| Vec::from_iter(it.lanes.iter().map(|it| it.bits.width()));
        let fits = relation.points.iter().zip(leg.stops()?).all(|(point, stop)| {
            let is_there =
                |(local, form)| stop.point.values.get(local).map(widths) == Some(widths(form));
            (point.block, point.flags.len()) == (stop.point.block, stop.point.flags.len())
                && point.values.iter().all(is_there)
        });
        let variables = relation.groups.iter().flat_map(|it| &it.variables);
        require(
            fits && variables.map(Term::width).eq(witnesses.iter().map(Term::width)),
            Refusal::MisfitRelation,
        )?;

        // A flag tells of what has happened, and so may rest on a draw that was made.
        let values = relation
            .points
            .iter()
            .flat_map(|it| it.values.values())
            .flat_map(|it| parts(&it.lanes));
        let in_values = BTreeSet::from_iter(post_order(&Vec::from_iter(
            values.chain(relation.pins.iter().map(|it| it.1)),
        )));
        let (mut rest, mut drawn) = (witnesses, Vec::new());
        for group in &relation.groups {
            let own = draws(rest.split_off(..group.variables.len()).unwrap_or_default());
            let is_flag = !group.variables.iter().any(|it| in_values.contains(it));
            require(group.is_loose || is_flag || own.is_empty(), Refusal::NarrowRelation)?;
            drawn.extend(group.is_loose.then_some((&group.variables, own)));
        }
        // The groups of a form draw apart from each other.
        for form in
            relation.points.iter().flat_map(|it| it.values.values()).filter(|_| !drawn.is_empty())
        {
            let terms = BTreeSet::from_iter(post_order(&parts(&form.lanes)));
            let used = drawn
                .iter()
                .filter(|it| it.0.iter().any(|it| terms.contains(it)))
                .flat_map(|it| it.1.clone());
            let mut seen = BTreeSet::new();
            require(used.into_iter().all(|it| seen.insert(it)), Refusal::NarrowRelation)?;
        }

        let is_unchanged = leg.unchanged_contents().is_some_and(|it| {
            it.map(|it| Rc::as_ptr(&it)) == relation.contents.as_ref().map(Rc::as_ptr)
        });
        let has_room = match &relation.contents {
            _ if is_unchanged => true,
            None => false,
            Some(contents) => {
                let names_loose = post_order(&relation.terms())
                    .into_iter()
                    .any(|it| contents.is_firm_part(it) == Some(false));
                !names_loose
                    && self.breadth(leg, &relation.stale)?.with(contents.breadth)
                        == contents.breadth
            }
        };
        Ok(require(has_room && (relation.has_freed || !leg.has_freed()), Refusal::NarrowRelation)?)
    }
}
