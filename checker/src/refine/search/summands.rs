//! Two long sums whose terms are equal, but spelled differently, are beyond a SAT solver. Each pair of
//! terms is an easy lemma, and once they are one, the sums differ only in their grouping.

use super::sample::Sampler;
use crate::refine::kernel::{Proof, Refusal, View};
use irlaw_smt::{BitVec, Bits, Evaluator, Op, Term, post_order};
use rustc_hash::FxHashMap;

/// A sum of fewer terms is left to the solver.
const LONG: usize = 4;
const MOST_TERMS: usize = 1024;
const WIDEST: u32 = 64;
/// The test inputs on which two terms must agree, before a solver is asked.
const ROUNDS: [u64; 8] = [1, 2, 3, 5, 7, 9, 11, 41];

pub fn identify(proof: &mut Proof) -> Result<(), Refusal> {
    let open = proof.obligations().iter().map(|it| it.guessed);
    let terms = summands(&Vec::from_iter(open.filter(|it| !proof.ledger().is_closed(*it))));
    if terms.len() < 2 * LONG || terms.len() > MOST_TERMS {
        return Ok(());
    }
    let (mut first_with, mut pairs) = (FxHashMap::default(), Vec::new());
    for (term, values) in terms.iter().zip(values(proof, &terms)) {
        let is_telling = values.iter().any(|it| *it != values[0]);
        let first: Term = *first_with.entry(values).or_insert(*term);
        pairs.extend((is_telling && first != *term).then(|| (*term, first.zext(term.width()))));
    }
    // The solver fails for all alike, or for none.
    let is_proved = |(term, same): &(Term, Term)| {
        let (ledger, lemma) = (proof.ledger(), term.differs(same).bits());
        let is_known = || {
            ledger.shape(lemma, |_| Vec::new(), usize::MAX).is_ok()
                && ledger.look_up_shape(lemma).is_some()
        };
        if !ledger.is_closed(lemma) && !is_known() {
            _ = ledger.solve_shape(lemma, View::Exact);
        }
        ledger.is_closed(lemma)
    };
    let proved = Vec::from_iter(pairs.into_iter().take_while(is_proved));
    if proved.len() < LONG { Ok(()) } else { proof.identify(&proved) }
}

/// The terms of long sums without the zeros that extend them, the narrowest first.
fn summands(roots: &[Term]) -> Vec<Term> {
    let sums = post_order(roots)
        .into_iter()
        .filter(|it| it.arity() >= LONG)
        .filter_map(|it| it.args_of(Op::Add));
    let unextended = |term: Term| match term.args_of(Op::Concat).as_deref() {
        Some(&[low, high]) if high == high.like(0) => low,
        _ => term,
    };
    let is_compound = |it: &Term| it.op().is_some() && (2..=WIDEST).contains(&it.width());
    let mut terms = Vec::from_iter(sums.flatten().map(unextended).filter(is_compound));
    terms.sort_unstable_by_key(|it| (it.width(), *it));
    terms.dedup();
    terms
}

/// For each term, its value on each test input.
fn values(proof: &Proof, terms: &[Term]) -> Vec<Vec<Option<u64>>> {
    let mut all = vec![Vec::new(); terms.len()];
    for round in ROUNDS {
        let sampler = Sampler::new(proof.ledger().question, round);
        let mut evaluator = Evaluator::new(|symbol, operands: &[BitVec], width| {
            sampler.value(symbol, operands, width)
        });
        all.iter_mut().zip(terms).for_each(|(own, term)| own.push(evaluator.value(*term).to_u64()));
    }
    all
}
