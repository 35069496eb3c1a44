//! Looks for a model among the seeded test inputs.

use super::premises::Premises;
use super::sample::{ROUNDS, Sampler};
use crate::refine::kernel::Ledger;
use irlaw_smt::{BitVec, Bits, Evaluator, Model, Op, Program, Term, post_order};
use std::collections::BTreeSet;
use std::time::Instant;

const PLAIN_ROUNDS: u64 = 8;
const MOST_BOUNDS: usize = 12;

/// A goal that is hard for a solver gets more rounds of corner values, up to about this many terms
/// evaluated.
const CORNER_EFFORT: usize = 20_000;

/// The constants that `condition` orders something against, and the values just below them.
fn bounds_in(condition: Term) -> Vec<BitVec> {
    let orders = post_order(&[condition]).into_iter();
    let orders = orders.filter(|term| matches!(term.op(), Some(Op::Ult | Op::Slt)));
    let bounds: BTreeSet<BitVec> = orders.filter_map(|order| order.arg(1).known()).collect();
    let near = bounds.into_iter().flat_map(|bound| [bound.sub(&bound.like(1)), bound]);
    near.take(MOST_BOUNDS).collect()
}

/// `model` and `sampler` as one model, if `condition`, the hypotheses and the axioms hold on it.
pub fn completed(
    premises: Premises,
    model: Model,
    sampler: &Sampler,
    condition: Term,
) -> Option<Model> {
    let axioms = premises.axioms(condition);
    let mut all = premises.hypotheses().iter().chain(&*axioms).chain([&condition]);
    let (holds, model) = sampler.evaluate(model, |value| all.all(|it| value(*it).all_set()));
    holds.then_some(model)
}

/// A test input on which `condition` and the hypotheses hold. After the rounds that every goal gets
/// come those with the goal's own bounds.
pub fn test(premises: Premises, condition: Term) -> Option<Model> {
    let bounds = std::iter::once_with(|| bounds_in(condition)).flatten().map(|it| (0, Some(it)));
    let rounds = (0..ROUNDS).map(|round| (round, None)).chain(bounds);
    test_on(premises, condition, Program::new(&[condition]), rounds)
}

/// The same with only the first inputs, which have no undef and no poison.
pub fn test_plainly(premises: Premises, condition: Term) -> Option<Model> {
    test_on(
        premises,
        condition,
        Program::new(&[condition]),
        (0..PLAIN_ROUNDS).map(|round| (round, None)),
    )
}

/// The same as [`test`] with many more inputs, all of corner values.
pub fn test_corners(premises: Premises, condition: Term) -> Option<Model> {
    let program = Program::new(&[condition]);
    let rounds = (ROUNDS..).take(CORNER_EFFORT / program.size());
    test_on(premises, condition, program, rounds.map(|round| (round, None)))
}

fn test_on(
    premises: Premises,
    condition: Term,
    mut program: Program,
    rounds: impl Iterator<Item = (u64, Option<BitVec>)>,
) -> Option<Model> {
    let (started, question) = (Instant::now(), premises.question);
    let (mut sampler, mut hypotheses) = (Sampler::new(question, 0), None);
    let found = rounds.take_while(|_| !question.world.budget.is_spent()).find_map(|input| {
        (sampler.round, sampler.bound) = input;
        let lookup = |symbol, operands: &[BitVec], width| sampler.value(symbol, operands, width);
        let holds = program.holds(lookup)
            && hypotheses.get_or_insert_with(|| Program::new(premises.hypotheses())).holds(lookup);
        holds.then(|| completed(premises, Model::default(), &sampler, condition)).flatten()
    });
    question.tools.stats.borrow_mut().testing += started.elapsed();
    found
}

/// Whether `condition` and the hypotheses hold on one of the first test inputs.
pub fn is_plainly_possible(ledger: &Ledger, condition: Term) -> bool {
    (0..4).any(|round| {
        let sampler = Sampler::new(ledger.question, round);
        let mut quick = Evaluator::new(|symbol, operands: &[BitVec], width| {
            sampler.value(symbol, operands, width)
        });
        quick.holds(condition) && ledger.hypotheses().iter().all(|term| quick.holds(*term))
    })
}
