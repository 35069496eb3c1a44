//! From values of the source's choices that match one input, to terms that may match all.

use super::sample::Sampler;
use crate::refine::kernel::{Claim, Mark, Problem, Proof};
use crate::refine::world::Meaning;
use irlaw_smt::{BitVec, Bits, Model, Term, post_order};
use rustc_hash::FxHashSet;

/// How many terms are tried as the value of a choice.
const MOST_CANDIDATES: usize = 96;

/// Terms that a choice may be set to: what the target gives, its own choices, the other parts of
/// the claim, and what undoes a sum or an exclusive or.
pub fn candidates(proof: &Proof, claim: &Claim) -> Vec<Term> {
    let (question, members) = (proof.ledger().question, &claim.members);
    let goals = members.iter().filter_map(|at| proof.obligations()[*at].goal);
    let items = goals.filter_map(|goal| question.encoding.goals[goal].items.as_ref());
    let mut observed: Vec<Term> = items
        .flat_map(|items| items[1].parts())
        .map(|part| proof.ledger().reduce(part))
        .filter(|part| part.width() > 1 || members.len() < 4)
        .collect();
    observed.extend(observed.clone().into_iter().map(|part| part.whole()));
    let mut parts = post_order(&claim.terms[claim.terms.len() - 1..]);
    parts.retain(|term| !term.is_constant() && !question.has(*term, Mark::SourceChoice));
    parts.sort_by_key(|term| {
        (question.world.meaning_of(*term).and_then(Meaning::chooser).is_none(), term.arity() > 0)
    });
    let mut undone = Vec::new();
    for value in observed.iter().take(2) {
        let others =
            parts.iter().filter(|part| part.width() == value.width() && *part != value).take(6);
        undone.extend(
            others
                .flat_map(|other| {
                    [value.sub(other), value.xor(other), other.sub(value), value.add(other)]
                })
                .chain([value.not(), value.neg(), value.xor(&Term::signed_min(value.width()))]),
        );
    }
    let mut seen = FxHashSet::default();
    let list = observed.into_iter().chain(parts.into_iter().take(MOST_CANDIDATES)).chain(undone);
    list.filter(|term| seen.insert(*term)).collect()
}

/// Replaces each matching value by a term that matches here too, and so may on other inputs.
pub fn generalize(
    problem: &Problem,
    claim: &Claim,
    values: Vec<BitVec>,
    candidates: &[Term],
    model: Model,
) -> Vec<Term> {
    let (claim, choices) = (&claim.terms, &claim.choices);
    let (known, mut model) = Sampler::new(problem.question(), 0)
        .evaluate(model, |value| candidates.iter().map(|term| value(*term)).collect::<Vec<_>>());
    let set = |model: &mut Model, choice: Term, value: BitVec| {
        choice.symbol().into_iter().for_each(|symbol| model.set(symbol, &[], value.clone()))
    };
    choices.iter().zip(&values).for_each(|(choice, value)| set(&mut model, *choice, value.clone()));
    let mut budget = 2_000_000 / post_order(claim).len().max(500);
    let mut matches = |model: &Model| {
        budget = budget.saturating_sub(1);
        let mut evaluator = model.evaluator();
        budget > 0 && !claim.iter().all(|term| evaluator.holds(*term))
    };
    let allowed = |choice: Term, term: Term| problem.admits(choice, term).is_ok();
    let fits = |choice: Term, term: Term| choice.width() > 1 && allowed(choice, term);
    let mut terms: Vec<Term> = values.iter().cloned().map(Term::constant).collect();
    let mut values = values;
    // First all at once: a NaN or an undef often travels through several choices.
    for (candidate, value) in candidates.iter().zip(&known).take(2) {
        let (mut trial, takers) =
            (model.clone(), || (0..choices.len()).filter(|at| fits(choices[*at], *candidate)));
        takers().for_each(|at| set(&mut trial, choices[at], value.clone()));
        if takers().count() > 1 && matches(&trial) {
            takers().for_each(|at| (terms[at], values[at]) = (*candidate, value.clone()));
            model = trial;
            break;
        }
    }
    for (at, choice) in choices
        .iter()
        .copied()
        .enumerate()
        .filter(|(at, _)| terms[*at].is_constant())
        .collect::<Vec<_>>()
    {
        let width = choice.width();
        let same = candidates.iter().zip(&known).filter(|(term, _)| allowed(choice, **term));
        let resized = candidates
            .iter()
            .zip(&known)
            .take(2)
            .filter(|(term, _)| width > 1 && allowed(choice, term.zext(width)));
        let trials = same.map(|(term, value)| (*term, value.clone())).chain(resized.flat_map(
            |(term, value)| {
                [(term.zext(width), value.zext(width)), (term.sext(width), value.sext(width))]
            },
        ));
        // A choice that does not matter here takes the first candidate, which costs nothing.
        let found = trials.into_iter().find(|(_, value)| {
            set(&mut model, choice, value.clone());
            matches(&model)
        });
        match found {
            Some((term, _)) => terms[at] = term,
            None => set(&mut model, choice, values[at].clone()),
        }
    }
    terms
}
