//! When a guess of the source's choices fails. Either the input is a real counterexample, which no
//! choice matches, or the choices that do match it give a better guess.

use super::premises::Notes;
use super::sample::Sampler;
use super::{Witness, draws, generalize, solve, splitting, uses};
use crate::refine::Reason;
use crate::refine::kernel::{Claim, ClaimId, Mark, Proof, Question, Uses, all, substitution};
use irlaw_smt::solver::{Answer, Stop};
use irlaw_smt::{BitVec, Bits, Bool, Model, Term, conjuncts, post_order};

/// How many guesses are made before a solver gets the quantifier.
const MOST_GUESSES: usize = 40;
/// In so many rounds, an instance is first looked for among those that follow from the draws alone.
const MOST_UNIFORM: usize = 8;

/// Finds out whether the obligations `seeds` really fail, given a model on which one does under the
/// guess. If not, they and those tied to them are closed.
pub fn confirm(
    proof: &mut Proof,
    notes: &Notes,
    seeds: &[usize],
    model: Model,
) -> Result<Option<Witness>, Reason> {
    let id = proof.open_claim(seeds, Uses::Both);
    if !proof.claim(id).two_uses_suffice {
        return uses::confirm(proof, notes, seeds, id, model);
    }
    let witness = guess_anew(proof, notes, id, model)?;
    if witness.is_none() && !seeds.iter().all(|at| proof.is_settled(*at)) {
        proof.settle(id)?;
    }
    Ok(witness)
}

/// Adds instances until the claim cannot fail, or no choice matches.
pub fn guess_anew(
    proof: &mut Proof,
    notes: &Notes,
    id: ClaimId,
    mut model: Model,
) -> Result<Option<Witness>, Reason> {
    let (mut candidates, mut is_first) = (None, true);
    for round in 1.. {
        let (claim, premises) = (proof.claim(id), notes.on(proof.ledger()));
        let is_early = !claim.meets_probe && round <= MOST_UNIFORM;
        if let Some(values) = is_early.then(|| draws::instance_for(proof, claim, &model)).flatten()
        {
            proof.instantiate(id, values)?;
            let Some(next) =
                splitting::find(notes.on(proof.ledger()), proof.claim(id).condition, false)?
            else {
                break;
            };
            model = next;
            continue;
        }
        let small = solve::with_small_objects(premises, claim.condition, model);
        let (matching, completed) = matching_choices(premises.question, claim, small)?;
        let Some(values) = matching else {
            return Ok(Some(Witness::new(proof, premises, claim, completed)));
        };
        let next = if claim.meets_probe {
            return Err(Reason::ChoiceMeetsUnknownLength);
        } else if round <= MOST_GUESSES {
            let candidates = candidates.get_or_insert_with(|| generalize::candidates(proof, claim));
            let guess =
                generalize::generalize(proof.problem(), claim, values, candidates, completed);
            proof.instantiate(id, guess)?;
            splitting::find(
                notes.on(proof.ledger()),
                proof.claim(id).condition,
                std::mem::take(&mut is_first),
            )?
        } else if round == MOST_GUESSES + 1 {
            let assumed = [&premises.axioms(claim.condition), premises.hypotheses()].concat();
            match proof.solve_for_all(id, &assumed)? {
                Answer::Unsat => None,
                Answer::Sat(model) => Some(model),
                Answer::Unknown(stop) => return Err(stop.into()),
            }
        } else {
            return Err(Reason::ChoicesUndecided);
        };
        let Some(next) = next else { break };
        model = next;
    }
    Ok(None)
}

/// Values of the claim's choices under which it does not fail on the inputs of `model`, if there
/// are any; and the model with all that was looked up.
pub fn matching_choices(
    question: &Question,
    claim: &Claim,
    model: Model,
) -> Result<(Option<Vec<BitVec>>, Model), Stop> {
    let symbols = post_order(&claim.terms).into_iter().filter(|term| term.symbol().is_some());
    let (open, fixed): (Vec<Term>, Vec<Term>) =
        symbols.partition(|term| question.has(*term, Mark::SourceChoice));
    let (values, mut model) = Sampler::new(question, 0).evaluate(model, |value| {
        Vec::from_iter(fixed.iter().map(|term| Term::constant(value(*term))))
    });
    let mut assertions = vec![all(claim.terms.iter().copied()).not()];
    // An input function keeps its values where a choice decides its operands.
    for term in open.iter().filter(|term| term.arity() > 0) {
        for ((_, operands), value) in model.0.iter().filter(|it| Some(it.0.0) == term.symbol()) {
            let pairs = term.args().into_iter().zip(operands);
            let same = pairs.map(|(arg, operand)| arg.equals(&Term::constant(operand.clone())));
            let has_value = term.equals(&Term::constant(value.clone()));
            assertions.push(Bool::all(same).implies(&has_value).bits());
        }
    }
    let mut on_model = substitution(&fixed, &values);
    let assertions = conjuncts(&Vec::from_iter(assertions.iter().map(|it| on_model.rewrite(*it))));
    if assertions.contains(&Term::zero(1)) {
        return Ok((None, model));
    }
    match question.tools.ask(&assertions, &[]) {
        Answer::Unsat => Ok((None, model)),
        Answer::Unknown(stop) => Err(stop),
        Answer::Sat(found) => {
            let values = claim.choices.iter().map(|it| found.evaluator().value(*it)).collect();
            model.0.extend(found.0.into_iter().filter(|entry| !entry.0.1.is_empty()));
            Ok((Some(values), model))
        }
    }
}
