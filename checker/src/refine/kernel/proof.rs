//! A problem whose choices are guessed, on its way to having nothing open.

use super::{Claim, Holds, Ledger, Obligation, Problem, Refusal, Step};
use super::{all, require};
use crate::refine::world::is_out_of_memory;
use irlaw_smt::{Args, Bits, Bool, Facts, Op, Rewriter, Term, conjuncts};
use std::collections::BTreeSet;

pub struct Proof<'q> {
    pub(super) problem: Problem<'q>,
    pub(super) ledger: Ledger<'q>,
    /// What holds under every choice of the source, where that has choices in it.
    pub(super) universal: Vec<Term>,
    /// The first guess, and other values for which the source is taken to be defined.
    pub(super) instances: Vec<Vec<Term>>,
    /// The one pass that turns each obligation into its guessed form.
    rewriter: Rewriter,
    pub(super) claims: Vec<Claim>,
    /// For each obligation, the step by which a claim has closed it.
    pub(super) settled: Vec<Option<Step>>,
    /// The ledger that does not take the source to stay within its loop bound.
    unbounded: Option<Ledger<'q>>,
}

/// A call's identity, without the flag that a comparison of two has already dropped.
fn number(identity: Term) -> Term {
    identity.extract(0, identity.width() - 1)
}

impl<'q> Proof<'q> {
    /// `guess` and each of `others` have a value for each of [`Problem::choices`].
    pub fn new(
        mut problem: Problem<'q>,
        guess: Vec<Term>,
        others: Vec<Vec<Term>>,
    ) -> Result<Self, Refusal> {
        let choices = problem.choices().to_vec();
        let instances = Vec::from_iter([guess].into_iter().chain(others));
        problem.take_instances(&instances)?;
        let guess = || choices.iter().copied().zip(instances[0].iter().copied());
        let always = [&problem.defined[..], &[problem.within_bound]].concat();
        let (ledger, universal) = problem.ledger(&always, &problem.assumed, &instances);
        let roots = Vec::from_iter(problem.obligations.iter().map(|it| it.open));
        let mut rewriter = Rewriter::merging_chains(&roots);
        guess().for_each(|(choice, value)| rewriter.replace(choice, value));
        for (variable, chosen) in problem.placed.variables.iter().zip(&problem.placed.chosen) {
            let address = rewriter.rewrite(*chosen);
            rewriter.replace(*variable, address);
        }
        problem.obligations.iter_mut().for_each(|it| it.guessed = it.open);
        let (claims, settled) = (Vec::new(), vec![None; roots.len()]);
        Ok(Proof {
            problem,
            ledger,
            universal,
            instances,
            rewriter,
            claims,
            settled,
            unbounded: None,
        })
    }

    pub fn problem(&self) -> &Problem<'q> {
        &self.problem
    }

    pub fn ledger(&self) -> &Ledger<'q> {
        &self.ledger
    }

    pub fn obligations(&self) -> &[Obligation] {
        &self.problem.obligations
    }

    pub fn universal(&self) -> &[Term] {
        &self.universal
    }

    /// Each choice and each address of the source, with its value in the first guess.
    pub fn guess(&self) -> Vec<(Term, Term)> {
        let Problem { placed, .. } = &self.problem;
        let choices = self.problem.choices().iter().zip(&self.instances[0]);
        choices.chain(placed.variables.iter().zip(&placed.first)).map(|it| (*it.0, *it.1)).collect()
    }

    /// Whether spare layouts, and whether guarding calls, would give the source more freedom.
    pub fn could_be_freer(&self) -> (bool, bool) {
        (self.problem.placed.can_move, self.problem.can_unpin)
    }

    /// Whether the source has less freedom because a callee may see its choices.
    pub fn is_wary_of_callees(&self) -> bool {
        self.problem.is_guarded || !self.problem.pinned.is_empty()
    }

    fn guessed(&mut self, term: Term) -> Term {
        self.rewriter.rewrite_with(term, |term| self.ledger.facts.reduce(term))
    }

    /// What must be closed before [`Proof::identify_calls`] takes the calls with these indices:
    /// that the target's is made, and is another call. Nothing depends on a call that is not made.
    pub fn call_lemma(&mut self, src: usize, tgt: usize) -> Option<Term> {
        let encoding = self.problem.question.encoding;
        let [old, new] = [&encoding.src.events.calls[src], &encoding.tgt.events.calls[tgt]]
            .map(|it| it.conduct.identity);
        let calls = encoding.src.events.calls.iter().chain(&encoding.tgt.events.calls);
        let made =
            Bool::any(calls.filter(|call| call.conduct.identity == new).map(|call| call.path));
        let is_input = number(new).symbol().is_some();
        let [old, new, made] = [old, new, made.bits()].map(|term| self.guessed(term));
        is_input.then(|| all([made, old.differs(&new).bits()]))
    }

    /// Gives the target's call the identity of the source's, in the obligations.
    pub fn identify_calls(&mut self, src: usize, tgt: usize) -> Result<(), Refusal> {
        let (encoding, lemma) = (self.problem.question.encoding, self.call_lemma(src, tgt));
        let old = self.guessed(encoding.src.events.calls[src].conduct.identity);
        let new = encoding.tgt.events.calls[tgt].conduct.identity;
        require(lemma.is_some_and(|it| self.ledger.is_closed(it)), Refusal::UnprovedLemma)?;
        self.rewriter.replace(new, old);
        self.rewriter.replace(number(new), number(old));
        Ok(())
    }

    /// Puts the guess into each obligation, and simplifies it by the hypotheses. One that is left
    /// as it was has to be impossible under every choice.
    pub fn simplify(&mut self) {
        for at in (0..self.settled.len()).take_while(|_| !is_out_of_memory()) {
            self.problem.obligations[at].guessed = self.guessed(self.problem.obligations[at].open);
        }
    }

    /// Replaces the first term of each pair by the second, in the obligations as they are simplified.
    /// That the two differ must be closed.
    pub fn identify(&mut self, pairs: &[(Term, Term)]) -> Result<(), Refusal> {
        let mut rewriter = Rewriter::default();
        for &(old, new) in pairs {
            let is_proved =
                old.width() == new.width() && self.ledger.is_closed(old.differs(&new).bits());
            require(is_proved, Refusal::UnprovedLemma)?;
            rewriter.replace(old, new);
        }
        for obligation in &mut self.problem.obligations {
            obligation.guessed =
                rewriter.rewrite_with(obligation.guessed, |it| self.ledger.facts.reduce(it));
        }
        Ok(())
    }

    /// Simplifies obligations that are conjunctions, by the `context` that is part of each.
    pub fn simplify_within(&mut self, context: &[Term], members: &[usize]) -> Result<(), Refusal> {
        let (facts, mut rewriter) = (Facts::new(&conjuncts(context)), Rewriter::default());
        let reduce = |term: Term| self.ledger.facts.reduce(facts.reduce(term));
        for at in members {
            let guessed = &mut self.problem.obligations[*at].guessed;
            let parts = guessed.args_of(Op::And).unwrap_or_default();
            let is_inside = !parts.is_empty() && context.iter().all(|it| parts.contains(it));
            require(is_inside, Refusal::NotAContext)?;
            let own = parts.iter().filter(|part| !context.contains(part));
            let own = own.map(|part| rewriter.rewrite_with(*part, reduce));
            *guessed = Term::apply(Op::And, &Args::from_iter(own.chain(context.iter().copied())));
        }
        Ok(())
    }

    /// Whether a claim has closed the obligation with this index.
    pub fn is_settled(&self, obligation: usize) -> bool {
        self.settled[obligation].is_some()
    }

    /// The obligations for what is not modelled in the target, in the order of the encoding.
    pub fn unmodelled(&self) -> impl Iterator<Item = Term> {
        self.problem.unmodelled.iter().map(|condition| self.ledger.reduce(*condition))
    }

    /// A ledger for all inputs, the excluded too, if there are any. It counts towards no proof.
    pub fn ledger_of_all_inputs(&self) -> Option<Ledger<'q>> {
        let always = || [&self.problem.defined[..], &[self.problem.within_bound]].concat();
        let has_assumed = !self.problem.assumed.is_empty();
        has_assumed.then(|| self.problem.ledger(&always(), &[], &self.instances).0)
    }

    /// That a run is cut off at a loop's bound, and the ledger that must close that condition if
    /// the proof is not to be bounded.
    pub fn cut(&mut self) -> (&Ledger<'q>, Term) {
        if self.problem.cut == Term::zero(1) {
            return (&self.ledger, self.problem.cut);
        }
        let unbounded = || self.problem.ledger(&self.problem.defined, &[], &self.instances).0;
        let ledger = self.unbounded.get_or_insert_with(unbounded);
        (ledger, ledger.reduce(self.problem.cut))
    }

    /// Ends a proof that has nothing open.
    pub fn finish(&self) -> Result<Holds, Refusal> {
        let (problem, ledger) = (&self.problem, &self.ledger);
        let in_source = problem.question.encoding.src.events.unmodelled.iter();
        let in_source = in_source.map(|entry| problem.bare_ledger().step(entry.0.bits()));
        let goals = problem.obligations.iter().zip(&self.settled);
        let goals = goals.map(|(obligation, settled)| settled.or(ledger.step(obligation.guessed)));
        let steps = in_source.chain(goals).chain(self.unmodelled().map(|it| ledger.step(it)));
        let mut taken = BTreeSet::from([Step::Simplifier]);
        for step in steps {
            taken.insert(step.ok_or(Refusal::OpenObligation)?);
        }
        let is_never_cut = problem.cut == Term::zero(1)
            || self.unbounded.as_ref().is_some_and(|it| it.is_closed(it.reduce(problem.cut)));
        Ok(Holds::new(problem.question, taken, !is_never_cut))
    }
}
