//! When a guess of the source's choices fails. Either the input is a real counterexample, which no
//! choice matches, or the choices that do match it give a better guess.

use super::{Obligation, Prover, Witness};
use crate::refine::Fault;
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::solver::{Answer, Stop};
use irlaw_smt::{BitVec, Bits, Bool, Model, Rewriter, Term, conjuncts, post_order};
use rustc_hash::FxHashSet;

/// How many guesses are made before a solver gets the quantifier.
const MOST_GUESSES: usize = 40;

/// Obligations that one set of choices must serve.
pub struct Claim {
    pub members: Vec<Obligation>,
    /// That one of them fails, before and after the guess.
    open: Term,
    pub condition: Term,
    /// That the source is defined and one fails, and the source's choices in that.
    pub terms: Vec<Term>,
    pub choices: Vec<Term>,
}

/// Each has a term for each choice of a claim.
pub type Guesses = Vec<Vec<Term>>;

fn substitute(terms: &[Term], choices: &[Term], values: &[Term]) -> Vec<Term> {
    let mut rewriter = Rewriter::default();
    choices.iter().zip(values).for_each(|(choice, value)| rewriter.replace(*choice, *value));
    terms.iter().map(|term| rewriter.rewrite(*term)).collect()
}

fn all(terms: &[Term]) -> Bool<Term> {
    Bool::all(terms.iter().map(|term| term.bit(0)))
}

impl Prover<'_, '_> {
    /// The obligations that share choices with `first`, directly or through others. One set of
    /// choices must serve them all.
    fn component(&mut self, first: Obligation) -> Vec<Obligation> {
        let mut wanted: FxHashSet<Term> = self.source_choices(&[first.open]).into_iter().collect();
        let mut members = vec![first];
        if wanted.is_empty() {
            return members;
        }
        let mut others: Vec<Obligation> =
            self.obligations.iter().copied().filter(|other| other.open != first.open).collect();
        loop {
            let mut touched = wanted.clone();
            let parts = irlaw_smt::post_order_where(
                &others.iter().map(|other| other.open).collect::<Vec<_>>(),
                |term| self.traits.has_choice(self.world, term, Side::Src),
            );
            for term in parts {
                if term.args().iter().any(|arg| touched.contains(arg)) {
                    touched.insert(term);
                }
            }
            let joining: Vec<Obligation> =
                others.extract_if(.., |other| touched.contains(&other.open)).collect();
            if joining.is_empty() {
                return members;
            }
            wanted.extend(
                self.source_choices(&joining.iter().map(|member| member.open).collect::<Vec<_>>()),
            );
            members.extend(joining);
        }
    }

    pub(super) fn claim(&mut self, first: Obligation) -> Claim {
        let members = self.component(first);
        self.claim_of(members)
    }

    pub(super) fn claim_of(&mut self, members: Vec<Obligation>) -> Claim {
        let whole = Obligation::any(&members);
        let (open, condition) = (self.reduce(whole.open), whole.guessed);
        let universal = Vec::from_iter(self.universal.iter().map(|term| self.reduce(*term)));
        let terms: Vec<Term> = conjuncts(&universal).into_iter().chain([open]).collect();
        Claim { choices: self.source_choices(&terms), members, open, condition, terms }
    }

    /// `model` must be one on which no choice of the source matches.
    pub(super) fn witness(&mut self, claim: Vec<Term>, condition: Term, model: Model) -> Witness {
        let (defined, model) = self.target_stays_defined(model);
        let is_fixed = !self.encoding.given.is_empty()
            || claim.iter().any(|term| self.traits.has_placement(self.world, *term));
        let conditions = match is_fixed {
            true => Vec::new(),
            false => {
                [self.hypotheses.clone(), self.axioms_with(condition), defined, vec![condition]]
                    .concat()
            }
        };
        Witness { model, conditions, relevant: claim }
    }

    /// Finds out whether `first` really fails, given a model on which it does under the guess.
    /// If not, it and the obligations tied to it are `settled`.
    pub(super) fn confirm(
        &mut self,
        first: Obligation,
        model: Model,
        settled: &mut FxHashSet<Term>,
    ) -> Result<Option<Witness>, Stop> {
        let claim = self.claim(first);
        let witness = match self.two_uses_suffice(&claim) {
            true => self.search(&claim, model)?.err(),
            false => self.confirm_for_all_uses(&claim, model)?,
        };
        if witness.is_none() {
            settled.extend(claim.members.iter().map(|member| member.open));
        }
        Ok(witness)
    }

    /// Guesses anew until the claim cannot fail, or no choice matches.
    pub(super) fn search(
        &mut self,
        claim: &Claim,
        mut model: Model,
    ) -> Result<Result<Guesses, Witness>, Stop> {
        let Claim { members, open, terms, choices, .. } = claim;
        let (mut guesses, mut condition, mut candidates) = (Vec::new(), claim.condition, None);
        for round in 1.. {
            model = self.with_small_objects(condition, model);
            let (matching, completed) = self.matching_choices(terms, choices, model)?;
            let Some(values) = matching else {
                return Ok(Err(self.witness(terms.clone(), condition, completed)));
            };
            if self.depends_on_probe(*open) {
                return Err(Stop::Failed(
                    "one choice of the source would have to match memory of unknown length".into(),
                ));
            }
            let next = if round <= MOST_GUESSES {
                let candidates = candidates.get_or_insert_with(|| self.candidates(members, terms));
                let guess = self.generalize(terms, choices, values, candidates, completed);
                let mut instance = substitute(terms, choices, &guess);
                guesses.push(guess);
                condition = condition.and(&instance.pop().unwrap_or(*open));
                self.hypotheses.extend(conjuncts(&instance));
                (self.index, self.axioms) = (None, None);
                self.find(condition)?
            } else if round == MOST_GUESSES + 1 {
                self.with_quantifier(terms, choices, condition)?
            } else {
                return Err(Stop::Failed("the source's choices could not be decided".into()));
            };
            let Some(next) = next else { break };
            model = next;
        }
        Ok(Ok(guesses))
    }

    /// The undefined behaviour that the target is free of under `model`. Shrinking must not bring it
    /// in, or it would hide the difference that was found.
    fn target_stays_defined(&self, model: Model) -> (Vec<Term>, Model) {
        let is_hazard = |obligation: &&Obligation| {
            obligation.goal.is_some_and(|goal| self.encoding.goals[goal].fault == Fault::Undefined)
        };
        let hazards =
            self.obligations.iter().filter(is_hazard).map(|obligation| obligation.guessed.not());
        self.evaluate(model, &self.sampler(0), |value| {
            hazards.filter(|free| !free.is_constant() && value(*free).all_set()).collect()
        })
    }

    /// Whether a choice that is made once meets a probe. A choice that suits one byte may not suit
    /// the others, so matching the probed byte would prove nothing.
    fn depends_on_probe(&mut self, open: Term) -> bool {
        let is_probe =
            |term: &Term| matches!(self.world.meaning_of(*term), Some(Meaning::Probe { .. }));
        post_order(&[open]).iter().any(is_probe)
            && self.source_choices(&[open]).iter().any(|choice| !choice.is_volatile())
    }

    fn with_quantifier(
        &mut self,
        claim: &[Term],
        choices: &[Term],
        condition: Term,
    ) -> Result<Option<Model>, Stop> {
        let assertions =
            [&self.axioms_with(condition)[..], &self.hypotheses, claim, &[condition]].concat();
        match self.ask(&assertions, choices) {
            Answer::Unsat => Ok(None),
            Answer::Sat(model) => Ok(Some(model)),
            Answer::Unknown(stop) => Err(stop),
        }
    }

    /// Values of `choices` under which `claim` is false on the inputs of `model`, if there are any.
    pub(super) fn matching_choices(
        &mut self,
        claim: &[Term],
        choices: &[Term],
        model: Model,
    ) -> Result<(Option<Vec<BitVec>>, Model), Stop> {
        let parts = post_order(claim);
        let (open, fixed): (Vec<Term>, Vec<Term>) = parts
            .into_iter()
            .filter(|term| term.symbol().is_some())
            .partition(|term| self.traits.has_choice(self.world, *term, Side::Src));
        let (values, mut model) = self.evaluate(model, &self.sampler(0), |value| {
            fixed.iter().map(|term| Term::constant(value(*term))).collect::<Vec<_>>()
        });
        let mut assertions = vec![all(claim).not().bits()];
        // An input function keeps its values where a choice decides its operands.
        for term in open.iter().filter(|term| term.arity() > 0) {
            for ((_, operands), value) in
                model.0.iter().filter(|entry| Some(entry.0.0) == term.symbol())
            {
                let same = term
                    .args()
                    .into_iter()
                    .zip(operands)
                    .map(|(arg, operand)| arg.equals(&Term::constant(operand.clone())));
                assertions.push(
                    Bool::all(same).implies(&term.equals(&Term::constant(value.clone()))).bits(),
                );
            }
        }
        let assertions = conjuncts(&substitute(&assertions, &fixed, &values));
        match if assertions.iter().any(|term| super::is_false(*term)) {
            Answer::Unsat
        } else {
            self.ask(&assertions, &[])
        } {
            Answer::Unsat => Ok((None, model)),
            Answer::Unknown(stop) => Err(stop),
            Answer::Sat(found) => {
                let values =
                    choices.iter().map(|choice| found.evaluator().value(*choice)).collect();
                model.0.extend(found.0.into_iter().filter(|entry| !entry.0.1.is_empty()));
                Ok((Some(values), model))
            }
        }
    }
}
