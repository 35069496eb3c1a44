//! Floats that differ at most in which NaN they are. A target that computes one value twice can
//! give two NaNs where the source has one. To show it, some inputs are NaNs with different payloads,
//! and each operation of the target passes on that of some operand, as hardware does.

use super::guess::as_float_result;
use super::sample::{PAYLOAD_ROUNDS, mix};
use super::{Obligation, Prover, Witness};
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::{Args, BitVec, Bits, Evaluator, Model, Rewriter, Term, post_order};
use irlaw_spec::world::Choice;
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::collections::BTreeSet;

/// About how many terms are evaluated, and on how many inputs a match of the source is looked for.
const EFFORT: usize = 1_000_000;
const MOST_MATCHES: usize = 24;
const MOST_ROUNDS: usize = 400;

/// In these tests, only a NaN has the five top bits of its exponent set.
fn is_nan(value: &BitVec) -> bool {
    value.extract(value.width() - 6, 5).all_set()
}

impl Prover<'_, '_> {
    /// Whether an obligation compares two values that are the same if all NaNs are taken as one.
    /// `numbers` remembers the terms without their NaNs.
    pub(super) fn differs_only_in_nan(
        &mut self,
        obligation: Obligation,
        numbers: &mut Rewriter,
    ) -> bool {
        let items = obligation.goal.and_then(|goal| self.encoding.goals[goal].items.as_ref());
        let Some(values) = items.map(|items| items.each_ref().map(|item| *item.bits())) else {
            return false;
        };
        if self.world.operands.borrow().is_empty()
            || !self.traits.has_choice(self.world, values[0], Side::Src)
        {
            return false;
        }
        let number = |term: Term| as_float_result(term).map_or(term, |result| result.0);
        let [src, tgt] = values.map(|value| numbers.rewrite_with(value, number));
        [src, tgt] != values
            && !tgt.is_volatile()
            && self.traits.skeleton(self.world, src) == self.traits.skeleton(self.world, tgt)
    }

    pub(super) fn test_payloads(&mut self, obligations: &[Obligation]) -> Option<Witness> {
        if obligations.is_empty() || self.world.operands.borrow().is_empty() {
            return None;
        }
        let claim = self.claim(Obligation::any(obligations));
        let parts = FxHashSet::from_iter(post_order(&claim.terms));
        let mut wishes = self.world.operands.borrow().clone();
        wishes.retain(|(wish, _)| {
            parts.contains(wish)
                && matches!(
                    self.world.meaning_of(*wish),
                    Some(Meaning::Choice(Side::Tgt, Choice::Nan))
                )
        });
        let (mut matches, rounds) =
            (0, if wishes.is_empty() { 0 } else { (EFFORT / parts.len()).min(MOST_ROUNDS) });
        for round in (PAYLOAD_ROUNDS..).step_by(2).take(rounds) {
            if matches == MOST_MATCHES || self.world.budget.is_spent() {
                break;
            }
            let Some(model) = self.passing_on(round, &wishes, claim.condition) else { continue };
            matches += 1;
            let Some(model) = self.completed(model, &self.sampler(round), claim.condition) else {
                continue;
            };
            if let (None, model) =
                self.matching_choices(&claim.terms, &claim.choices, model).ok()?
            {
                // A smaller input would mostly let some other choice of the source match.
                let witness = self.witness(claim.terms, claim.condition, model);
                return Some(Witness { conditions: Vec::new(), ..witness });
            }
        }
        None
    }

    /// The input of this round, with the target's choices, if `condition` holds on it. It must
    /// have two NaNs: one cannot differ, and more leave the source more ways to match.
    fn passing_on(&self, round: u64, wishes: &[(Term, Args)], condition: Term) -> Option<Model> {
        let (sampler, model) = (self.sampler(round), RefCell::new(Model::default()));
        let mut evaluator = Evaluator::new(|symbol, operands: &[BitVec], width| {
            let fill = || sampler.value(self.world.meaning(symbol), symbol, operands, width);
            model.borrow_mut().0.entry((symbol, operands.to_vec())).or_insert_with(fill).clone()
        });
        let mut nans = BTreeSet::new();
        for (wish, operands) in wishes {
            let alike = operands.iter().filter(|operand| operand.width() == wish.width());
            let values = Vec::from_iter(alike.map(|operand| evaluator.value(*operand)));
            nans.extend(
                values.iter().filter(|it| is_nan(it)).map(|it| it.extract(0, it.width() - 1)),
            );
            if nans.len() > 2 {
                return None;
            }
            let passed = values.into_iter().max_by_key(|it| (is_nan(it), mix((round, wish, it))));
            passed
                .zip(wish.symbol())
                .into_iter()
                .for_each(|(it, wish)| model.borrow_mut().set(wish, &[], it));
        }
        let holds = nans.len() == 2 && evaluator.holds(condition);
        drop(evaluator);
        holds.then(|| model.into_inner())
    }
}
