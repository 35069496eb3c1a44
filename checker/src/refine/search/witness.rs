//! An input on which the search finds that a rewrite fails. A replay has yet to confirm it.

use super::premises::Premises;
use super::sample::Sampler;
use super::shrink::shrink;
use crate::refine::kernel::{Claim, Mark, Obligation, Proof, Question, RawFormula};
use crate::refine::world::Meaning;
use crate::refine::{Fault, Side};
use irlaw_smt::{BitVec, Bits, Model, Symbol, Term, post_order};
use irlaw_spec::world::Input;
use std::collections::BTreeMap;

pub struct Witness {
    /// Values of the inputs and the target's choices.
    model: Model,
    /// What must stay true as the model shrinks; empty if it must stay as it is.
    conditions: Vec<Term>,
    /// The terms that the failure depends on.
    relevant: Vec<Term>,
    guess: Vec<(Term, Term)>,
    /// Whether it may only come from what the proof does not assume about callees.
    pub is_doubtful: bool,
    /// The indices of the goals that fail on it under the guess.
    pub goals: Vec<usize>,
}

impl Witness {
    /// `model` must be one on which no choice of the source matches.
    pub(super) fn new(proof: &Proof, premises: Premises, claim: &Claim, model: Model) -> Witness {
        let (question, hypotheses) = (premises.question, premises.hypotheses());
        let (defined, model) = target_stays_defined(proof, model);
        let is_fixed = !question.encoding.given.is_empty()
            || claim.terms.iter().any(|term| question.has(*term, Mark::Address));
        let conditions = match is_fixed {
            true => Vec::new(),
            false => [hypotheses, &premises.axioms(claim.condition), &defined, &[claim.condition]]
                .concat(),
        };
        let relevant = [&claim.terms, hypotheses, proof.universal()].concat();
        let members = claim.members.iter().map(|at| proof.obligations()[*at]);
        let fails =
            |it: &Obligation, value: &mut dyn FnMut(Term) -> BitVec| value(it.guessed).all_set();
        let (goals, _) = Sampler::new(question, 0).evaluate(model.clone(), |value| {
            members.filter(|it| fails(it, value)).filter_map(|it| it.goal).collect()
        });
        Witness {
            model,
            goals,
            conditions,
            relevant,
            guess: proof.guess(),
            is_doubtful: proof.is_wary_of_callees(),
        }
    }

    /// `model` must satisfy the formula.
    pub(super) fn of_raw(formula: &RawFormula, model: Model) -> Witness {
        let (relevant, guess) = (vec![formula.hypotheses, formula.fails], formula.guess.clone());
        let (conditions, goals) = Default::default();
        Witness { model, conditions, relevant, guess, is_doubtful: false, goals }
    }

    pub(super) fn not_to_be_shrunk(self) -> Witness {
        Witness { conditions: Vec::new(), ..self }
    }

    /// The model, with the source choosing as close to the target as it was guessed to.
    pub fn model(&self) -> Model {
        self.with_guess(self.model.clone())
    }

    /// A plainer model if one is found, and then the model itself. Last, the source's locals move to
    /// spare places, since their twins may have no room for them.
    pub fn models(&self, question: &Question) -> Vec<Model> {
        let shrunk = shrink(question, &self.model, &self.conditions);
        let mut models = vec![self.with_guess(shrunk), self.model()];
        models.push(in_spare_places(question, self.model()));
        models.dedup();
        models
    }

    fn with_guess(&self, mut model: Model) -> Model {
        let mut evaluator = model.evaluator();
        let value = |(choice, term): &(Term, Term)| {
            Some(((choice.symbol()?, Vec::new()), evaluator.value(*term)))
        };
        let values = Vec::from_iter(self.guess.iter().filter_map(value));
        drop(evaluator);
        model.0.extend(values);
        model
    }

    /// For each of `count` arguments, whether the failure does not depend on it.
    pub fn irrelevant_arguments(&self, question: &Question, count: usize) -> Vec<bool> {
        let (world, mut irrelevant) = (question.world, vec![true; count]);
        let meanings = post_order(&self.relevant).into_iter().filter_map(|it| world.meaning_of(it));
        for meaning in meanings.chain(world.fixed.as_ref().map(|it| Meaning::Input(it.0))) {
            if let Meaning::Input(Input::Argument { index, .. }) = meaning {
                irrelevant[index as usize] = false;
            }
        }
        irrelevant
    }
}

fn in_spare_places(question: &Question, mut model: Model) -> Model {
    let spare =
        |((symbol, _), address): (&(Symbol, _), &BitVec)| match question.world.meaning(*symbol) {
            Meaning::Spare { local, layout: 1 } => Some((local, address.clone())),
            _ => None,
        };
    let spares = BTreeMap::from_iter(model.0.iter().filter_map(spare));
    for ((symbol, _), address) in &mut model.0 {
        if let Meaning::Private(Side::Src, Input::Placement(local)) =
            question.world.meaning(*symbol)
        {
            *address = spares.get(&local).unwrap_or(address).clone();
        }
    }
    model
}

/// The undefined behaviour that the target is free of under `model`. Shrinking must not bring it
/// in, or it would hide the difference that was found.
fn target_stays_defined(proof: &Proof, model: Model) -> (Vec<Term>, Model) {
    let question = proof.ledger().question;
    let is_hazard = |obligation: &&Obligation| {
        obligation.goal.is_some_and(|goal| question.encoding.goals[goal].fault == Fault::Undefined)
    };
    let free = proof.obligations().iter().filter(is_hazard).map(|it| it.guessed.not());
    Sampler::new(question, 0).evaluate(model, |value| {
        free.filter(|free| !free.is_constant() && value(*free).all_set()).collect()
    })
}
