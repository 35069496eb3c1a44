//! The addresses of locals are choices with conditions. They matter only where a result depends on
//! them, which is seldom.

use super::guess::Guess;
use super::{Obligation, Prover};
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Bool, Term, post_order, post_order_where};
use irlaw_spec::world::Input;
use std::collections::BTreeMap;

impl Prover<'_, '_> {
    /// The first operand of each of `parts` that is a wanted input.
    pub(super) fn operands_of(&self, parts: &[Term], wanted: impl Fn(Input) -> bool) -> Vec<Term> {
        let uses = parts.iter().filter(|term| matches!(self.world.meaning_of(**term), Some(Meaning::Input(input)) if wanted(input)));
        let mut operands: Vec<Term> = uses.map(|term| term.arg(0)).collect();
        operands.sort_unstable();
        operands.dedup();
        operands
    }

    /// The objects from outside that `parts` speak of, and the globals.
    pub(super) fn objects_in(&self, parts: &[Term]) -> Vec<Term> {
        let mut objects =
            self.operands_of(parts, |input| matches!(input, Input::Base | Input::Size));
        objects.retain(|object| !object.is_constant());
        objects.extend(
            (1..=self.setup.globals.len() as u64)
                .map(|number| Term::int(irlaw_spec::memory::OBJECT_BITS, number)),
        );
        objects
    }

    /// Guesses that a local of the source lies where its twin in the target does, and obliges that
    /// to be allowed. A local with no twin may lie at any address that is allowed.
    pub(super) fn place(&mut self, defined: &mut [Term], given: &mut Vec<Term>) -> Guess {
        let (src, tgt) = (&self.encoding.src.memory, &self.encoding.tgt.memory);
        if src.locals.is_empty() && tgt.locals.is_empty() {
            return Guess::new();
        }
        let goals = self.obligations.iter().map(|obligation| obligation.open);
        let roots: Vec<Term> = goals.chain(defined.iter().chain(&*given).copied()).collect();
        let mut live: [BTreeMap<u32, Term>; 2] = Default::default();
        for term in post_order_where(&roots, |term| self.traits.has_placement(self.world, term)) {
            if let Some(Meaning::Private(side, Input::Placement(number))) =
                self.world.meaning_of(term)
            {
                live[usize::from(side == Side::Tgt)].insert(number, term);
            }
        }
        if live.iter().all(BTreeMap::is_empty) {
            return Guess::new();
        }
        let mut objects = self.objects_in(&post_order(&roots));
        objects.retain(|object| {
            !self.traits.has_choice(self.world, *object, Side::Src)
                && !self.traits.has_placement(self.world, *object)
        });
        let twin = |number: u32| {
            tgt.local(number).filter(|twin| {
                src.local(number).is_some_and(|own| {
                    !twin.size.ult(&own.size).is_surely(true) && twin.align >= own.align
                })
            })
        };
        let counts = |number: u32| {
            live[1].contains_key(&number)
                || (live[0].contains_key(&number) && twin(number).is_some())
        };
        for local in tgt.locals.iter().filter(|local| counts(local.number)) {
            given.extend(
                tgt.placement(local, &objects)
                    .into_iter()
                    .filter(|entry| entry.0.is_none_or(counts))
                    .map(|entry| entry.1.bits()),
            );
        }
        let stand_in = |number: u32, width: u32| {
            twin(number).map_or_else(|| self.world.fresh(Meaning::Helper, width), |twin| twin.base)
        };
        let guess: Guess = live[0]
            .iter()
            .map(|(number, choice)| (*choice, stand_in(*number, choice.width())))
            .collect();
        let (mut allowed, mut rewriter) = (Vec::new(), irlaw_smt::Rewriter::default());
        guess.iter().for_each(|(choice, value)| rewriter.replace(*choice, *value));
        for local in src.locals.iter().filter(|local| live[0].contains_key(&local.number)) {
            for (other, holds) in src
                .placement(local, &objects)
                .into_iter()
                .filter(|entry| entry.0.is_none_or(|other| live[0].contains_key(&other)))
            {
                if other.into_iter().chain([local.number]).any(|number| twin(number).is_none()) {
                    given.push(rewriter.rewrite(holds.bits()));
                }
                self.obligations.push(Obligation {
                    open: holds.not().bits(),
                    guessed: holds.not().bits(),
                    goal: None,
                });
                allowed.push(holds);
            }
        }
        // What a callee does depends on the addresses that it sees. So the source has no choice of
        // where such a local lies, and cannot become undefined by placing it elsewhere.
        let (mut settled, mut is_any) = (irlaw_smt::Rewriter::default(), false);
        for (number, (choice, value)) in live[0].keys().zip(&guess) {
            let object = Term::int(irlaw_spec::memory::OBJECT_BITS, (*number).into());
            if self.encoding.src.calls.iter().any(|call| !call.sees(src, &object).is_surely(false))
            {
                settled.replace(*choice, *value);
                is_any = true;
            }
        }
        let terms = self.obligations.iter_mut().map(|it| &mut it.open).chain(given);
        terms.filter(|_| is_any).for_each(|term| *term = settled.rewrite(*term));
        // Only a placement that is allowed can make the source undefined.
        for holds in
            defined.iter_mut().filter(|holds| self.traits.has_placement(self.world, **holds))
        {
            *holds =
                settled.rewrite(Bool::all(allowed.iter().copied()).implies(&holds.bit(0)).bits());
        }
        guess
    }
}
