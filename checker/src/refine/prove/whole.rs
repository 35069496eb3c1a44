//! The question as one formula, for other solvers.

use super::{Obligation, Prover};
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, Bool, Term, post_order};

impl Prover<'_, '_> {
    /// The assertions, and the source's choices, for all of which they must hold.
    pub fn whole_query(&mut self) -> (Vec<Term>, Vec<Term>) {
        let encoding = self.encoding;
        let mut defined: Vec<Term> = encoding
            .defined()
            .chain([encoding.src.ending.cut.not()])
            .map(|holds| holds.bits())
            .collect();
        let mut given: Vec<Term> = encoding.given.iter().map(Bool::bits).collect();
        let unmodelled = encoding.tgt.unmodelled.iter().map(|entry| &entry.0);
        let fails = encoding.goals.iter().map(|goal| &goal.fails).chain(unmodelled).map(Bool::bits);
        self.obligations =
            fails.map(|open| Obligation { open, guessed: open, goal: None }).collect();
        let stand_ins = self.place(&mut defined, &mut given);
        // A local with no twin has room somewhere. That is left unsaid if it depends on a choice.
        let is_stand_in = |part: &Term| {
            stand_ins.iter().any(|entry| entry.1 == *part)
                && matches!(self.world.meaning_of(*part), Some(Meaning::Helper))
        };
        given.retain(|term| {
            !self.traits.has_choice(self.world, *term, Side::Src)
                || !post_order(&[*term]).iter().any(is_stand_in)
        });
        let fails =
            Bool::any(self.obligations.iter().map(|obligation| obligation.open.bit(0))).bits();
        let mut assertions: Vec<Term> = defined.into_iter().chain(given).chain([fails]).collect();
        let for_all = self.source_choices(&assertions);
        assertions.extend(self.axioms_for(&assertions));
        (assertions, for_all)
    }
}
