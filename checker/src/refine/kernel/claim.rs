//! When the first guess does not serve every input. Further *instances* give the source's choices
//! other values, and it is enough that on each input one of them serves.

use super::{Mark, Proof, Refusal, Step, all, any, require, substitution};
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::solver::Answer;
use irlaw_smt::{Bits, Term, conjuncts, post_order_where};
use irlaw_spec::world::{Instance, World};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub struct ClaimId(usize);

/// The goals compare an undef result at two uses. A claim may look at the first alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Uses {
    First,
    Both,
}

/// Obligations that one instance must serve together, since they share choices.
pub struct Claim {
    /// Their indices, and those of them that the claim looks at.
    covered: Vec<usize>,
    pub members: Vec<usize>,
    /// That the source is defined and, last, that a member fails; and the source's choices in that.
    pub terms: Vec<Term>,
    pub choices: Vec<Term>,
    /// The first is the first guess.
    pub instances: Vec<Vec<Term>>,
    /// That a member fails in every instance.
    pub condition: Term,
    /// Whether an instance that matches any two uses matches all. It does if no choice is fixed, or
    /// if the fixed ones leave the source one value, which all uses of the target then have too.
    pub two_uses_suffice: bool,
    /// Whether a fixed choice meets a probe. An instance that suits one byte may not suit the
    /// others, so only the first guess can serve.
    pub meets_probe: bool,
}

impl Proof<'_> {
    pub fn claim(&self, id: ClaimId) -> &Claim {
        &self.claims[id.0]
    }

    /// `members`, and the obligations that share choices with them, directly or through others.
    fn component(&self, mut members: Vec<usize>) -> Vec<usize> {
        let question = self.problem.question;
        let open =
            |list: &[usize]| Vec::from_iter(list.iter().map(|at| self.obligations()[*at].open));
        let seeds = FxHashSet::from_iter(members.iter().copied());
        let mut others = Vec::from_iter((0..self.settled.len()).filter(|at| !seeds.contains(at)));
        let mut touched = FxHashSet::from_iter(question.source_choices(&open(&members)));
        while !touched.is_empty() {
            for term in question.parts_with(&open(&others), Mark::SourceChoice) {
                if term.args().iter().any(|arg| touched.contains(arg)) {
                    touched.insert(term);
                }
            }
            let joins = |at: &mut usize| touched.contains(&self.obligations()[*at].open);
            let joining = Vec::from_iter(others.extract_if(.., joins));
            touched = question.source_choices(&open(&joining)).into_iter().collect();
            members.extend(joining);
        }
        members
    }

    /// The claim that the obligations with the indices `seeds` belong to.
    pub fn open_claim(&mut self, seeds: &[usize], uses: Uses) -> ClaimId {
        let (question, obligations) = (self.problem.question, self.obligations());
        let covered = self.component(seeds.to_vec());
        let is_second = |at: &usize| self.problem.is_second_use(&obligations[*at]);
        let mut members = covered.clone();
        members.retain(|at| uses == Uses::Both || !is_second(at));
        let fails = self.ledger.reduce(any(members.iter().map(|at| obligations[*at].open)));
        let universal = self.ledger.reduce(all(self.universal.iter().copied()));
        let terms = [conjuncts(&[universal]), vec![fails]].concat();
        let choices = question.source_choices(&terms);
        let guess = FxHashMap::from_iter(self.guess());
        let first = choices.iter().map(|it| guess[it]);
        let second = members.iter().filter(|at| is_second(at)).map(|at| obligations[*at].open);
        let second = question.source_choices(&[self.ledger.reduce(any(second))]);
        let has_fixed = !question.fixed_choices(&[fails]).is_empty();
        let claim = Claim {
            instances: vec![first.collect()],
            condition: any(members.iter().map(|at| obligations[*at].guessed)),
            two_uses_suffice: uses == Uses::Both
                && !(has_fixed && second.iter().any(|choice| choice.is_volatile())),
            meets_probe: has_fixed && question.has(fails, Mark::Probe),
            covered,
            members,
            terms,
            choices,
        };
        self.claims.push(claim);
        ClaimId(self.claims.len() - 1)
    }

    /// Adds an instance. The source is defined in it too.
    pub fn instantiate(&mut self, id: ClaimId, values: Vec<Term>) -> Result<(), Refusal> {
        let claim = &mut self.claims[id.0];
        require(!claim.meets_probe, Refusal::FixedChoiceFollowsProbe)?;
        require(values.len() == claim.choices.len(), Refusal::MisfitValues)?;
        claim.choices.iter().zip(&values).try_for_each(|it| self.problem.admits(*it.0, *it.1))?;
        let mut rewriter = substitution(&claim.choices, &values);
        let mut terms = Vec::from_iter(claim.terms.iter().map(|term| rewriter.rewrite(*term)));
        claim.condition = all([claim.condition].into_iter().chain(terms.pop()));
        claim.instances.push(values);
        self.ledger.assume(conjuncts(&terms));
        Ok(())
    }

    fn settle_by(&mut self, id: ClaimId, step: Option<Step>) -> Result<(), Refusal> {
        let step = step.ok_or(Refusal::OpenObligation)?;
        self.claims[id.0].covered.iter().for_each(|at| self.settled[*at] = Some(step));
        Ok(())
    }

    /// Closes the obligations of a claim whose condition is closed, where two uses suffice.
    pub fn settle(&mut self, id: ClaimId) -> Result<(), Refusal> {
        let claim = self.claim(id);
        self.settle_by(id, self.ledger.step(claim.condition).filter(|_| claim.two_uses_suffice))
    }

    /// Asks the solver whether the claim fails under all choices on some input. If not, and two
    /// uses suffice, that closes its obligations.
    pub fn solve_for_all(&mut self, id: ClaimId, premises: &[Term]) -> Result<Answer, Refusal> {
        let claim = self.claim(id);
        require(!claim.meets_probe, Refusal::FixedChoiceFollowsProbe)?;
        let rest = [&claim.terms[..], &[claim.condition]].concat();
        let assertions = self.ledger.query(premises, &rest)?;
        let answer = self.problem.question.tools.ask(&assertions, &claim.choices);
        if answer == Answer::Unsat && claim.two_uses_suffice {
            self.settle_by(id, Some(Step::Solver))?;
        }
        Ok(answer)
    }

    /// The values of the fixed choices in an instance. They cannot follow the target's draws, so
    /// they follow the resting values of those.
    pub fn fixed_values(&self, id: ClaimId, instance: usize) -> Vec<(Term, Term)> {
        let claim = self.claim(id);
        let values = claim.choices.iter().copied().zip(claim.instances[instance].iter().copied());
        let mut fixed = Vec::from_iter(values.filter(|it| !it.0.is_volatile()));
        let mut values = Vec::from_iter(fixed.iter_mut().map(|it| &mut it.1));
        self.problem.question.world.instance(Instance::Resting, &mut values);
        fixed
    }

    /// From two uses to any number. Each of `trials` names an instance for the fixed choices, and
    /// some for the draws, and meets a use of its own. If the trials cannot all fail at once, then
    /// on each input the fixed choices of one of them fail on no use.
    ///
    /// `close` is given that condition. If it closes it, that closes the claim's obligations.
    pub fn settle_for_all_uses<E: From<Refusal>>(
        &mut self,
        id: ClaimId,
        trials: &[(usize, Vec<usize>)],
        close: impl FnOnce(&Self, Term) -> Result<(), E>,
    ) -> Result<bool, E> {
        let (claim, world, mut failures) =
            (self.claim(id), self.problem.question.world, Vec::new());
        let is_drawn =
            |it: &Term| matches!(world.meaning_of(*it), Some(Meaning::Draw(Side::Tgt, _)));
        for (fixed, draws) in trials {
            let fixed = self.fixed_values(id, *fixed);
            require(fixed.iter().all(|it| !it.1.is_volatile()), Refusal::FixedChoiceFollowsUndef)?;
            let draws = draws.iter().map(|at| &claim.instances[*at]);
            let roots = Vec::from_iter(claim.terms.iter().chain(draws.clone().flatten()).copied());
            let mut old = post_order_where(&roots, Term::is_volatile);
            old.retain(is_drawn);
            let new = Vec::from_iter(old.iter().map(|it| world.fresh(Meaning::Helper, it.width())));
            for values in draws {
                let mut rewriter = substitution(&old, &new);
                for (choice, value) in claim.choices.iter().zip(values) {
                    let value = rewriter.rewrite(*value);
                    rewriter.replace(*choice, value);
                }
                fixed.iter().for_each(|(choice, value)| rewriter.replace(*choice, *value));
                failures.extend(claim.terms.iter().map(|term| rewriter.rewrite(*term)));
            }
        }
        let condition = all(failures);
        close(self, condition)?;
        Ok(self.settle_by(id, self.ledger.step(condition)).is_ok())
    }
}
