//! Floats that differ at most in which NaN they are. A target that computes one value twice can
//! give two NaNs where the source has one. To show it, some inputs are NaNs with different payloads,
//! and each operation of the target passes on that of some operand, as hardware does.

use super::guess::as_float_result;
use super::premises::Notes;
use super::sample::{PAYLOAD_ROUNDS, Sampler, mix};
use super::{Skeletons, Witness, choices, testing};
use crate::refine::Side;
use crate::refine::kernel::{Mark, Obligation, Proof, Question, Uses};
use crate::refine::world::Meaning;
use irlaw_smt::{Args, BitVec, Bits, Model, Rewriter, Term, post_order};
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

/// Whether an obligation compares two values that are the same if all NaNs are taken as one.
/// `numbers` remembers the terms without their NaNs.
pub fn differs_only_in_nan(
    question: &Question,
    obligation: Obligation,
    skeletons: &mut Skeletons,
    numbers: &mut Rewriter,
) -> bool {
    let items = obligation.goal.and_then(|goal| question.encoding.goals[goal].items.as_ref());
    let Some(values) = items.map(|items| items.each_ref().map(|item| *item.bits())) else {
        return false;
    };
    if question.world.operands.borrow().is_empty() || !question.has(values[0], Mark::SourceChoice) {
        return false;
    }
    let number = |term: Term| as_float_result(term).map_or(term, |result| result.0);
    let [src, tgt] = values.map(|value| numbers.rewrite_with(value, number));
    [src, tgt] != values && !tgt.is_volatile() && skeletons.of(src) == skeletons.of(tgt)
}

/// Looks for NaNs on which one of the obligations with these indices fails.
pub fn test(proof: &mut Proof, notes: &Notes, obligations: &[usize]) -> Option<Witness> {
    let question = proof.ledger().question;
    if obligations.is_empty() || question.world.operands.borrow().is_empty() {
        return None;
    }
    let id = proof.open_claim(obligations, Uses::Both);
    let (claim, premises) = (proof.claim(id), notes.on(proof.ledger()));
    let parts = FxHashSet::from_iter(post_order(&claim.terms));
    let mut wishes = question.world.operands.borrow().clone();
    wishes.retain(|(wish, _)| {
        parts.contains(wish)
            && matches!(
                question.world.meaning_of(*wish),
                Some(Meaning::Choice(Side::Tgt, Choice::Nan))
            )
    });
    let (mut matches, rounds) =
        (0, if wishes.is_empty() { 0 } else { (EFFORT / parts.len()).min(MOST_ROUNDS) });
    for round in (PAYLOAD_ROUNDS..).step_by(2).take(rounds) {
        if matches == MOST_MATCHES || question.world.budget.is_spent() {
            break;
        }
        let sampler = Sampler::new(question, round);
        let Some(model) = passing_on(&sampler, &wishes, claim.condition) else { continue };
        matches += 1;
        let Some(model) = testing::completed(premises, model, &sampler, claim.condition) else {
            continue;
        };
        if let (None, model) = choices::matching_choices(question, claim, model).ok()? {
            // A smaller input would mostly let some other choice of the source match.
            return Some(Witness::new(proof, premises, claim, model).not_to_be_shrunk());
        }
    }
    None
}

/// The input of this round, with the target's choices, if `condition` holds on it. It must
/// have two NaNs: one cannot differ, and more leave the source more ways to match.
fn passing_on(sampler: &Sampler, wishes: &[(Term, Args)], condition: Term) -> Option<Model> {
    let (round, model) = (sampler.round, RefCell::new(Model::default()));
    let mut evaluator = sampler.completing(&model);
    let mut nans = BTreeSet::new();
    for (wish, operands) in wishes {
        let alike = operands.iter().filter(|operand| operand.width() == wish.width());
        let values = Vec::from_iter(alike.map(|operand| evaluator.value(*operand)));
        nans.extend(values.iter().filter(|it| is_nan(it)).map(|it| it.extract(0, it.width() - 1)));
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
