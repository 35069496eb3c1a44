//! The world of an interpreter.

use crate::refine::Side;
use crate::refine::world::{Budget, Stage, Values, listed_operands};
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::world::{Choice, Input, Instance, World};
use std::cell::Cell;
use std::time::Instant;

/// Inputs are given, and each choice is the plainest one.
pub struct Concrete<'a> {
    given: &'a dyn Values,
    budget: Budget,
    side: Cell<Side>,
    /// Whether there was a choice to make, so that other runs are possible.
    pub chose: Cell<bool>,
}

impl<'a> Concrete<'a> {
    pub fn new(given: &'a dyn Values, deadline: Instant) -> Self {
        Concrete {
            given,
            budget: Budget::until(deadline),
            side: Cell::new(Side::Src),
            chose: Cell::new(false),
        }
    }
}

impl World<BitVec> for Concrete<'_> {
    fn input(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec {
        self.given.value(input, &listed_operands(input, operands, self.side.get()), width)
    }

    fn choose(&self, _: Choice, width: u32) -> BitVec {
        self.undef(&BitVec::zero(width))
    }

    fn undef(&self, resting: &BitVec) -> BitVec {
        self.chose.set(true);
        resting.clone()
    }

    fn varies(&self, _: &BitVec) -> bool {
        false
    }

    fn instance(&self, _: Instance, _: &mut [&mut BitVec]) {}

    fn has_given_inputs(&self) -> bool {
        true
    }

    fn is_interrupted(&self) -> bool {
        self.budget.is_spent()
    }
}

impl Stage<BitVec> for Concrete<'_> {
    fn act_as(&self, side: Side) {
        self.side.set(side);
    }

    fn source_has_fixed_choice(&self) -> bool {
        self.chose.get()
    }

    fn probes(&self, _: u32) -> Vec<(BitVec, BitVec)> {
        self.given.probes()
    }
}
