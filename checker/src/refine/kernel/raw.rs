//! A whole problem as one formula with no quantifier. No ledger is opened for it, since a ledger
//! simplifies.

use super::{Holds, Problem, Refusal, Step, all, any, objects, substitution};
use irlaw_smt::solver::Answer;
use irlaw_smt::{Bits, Term};

/// A problem in which the source's choices have values.
pub struct RawFormula<'q> {
    problem: Problem<'q>,
    /// That the source is defined under each instance, and what is true of any callee and any stack.
    pub hypotheses: Term,
    pub within_bound: Term,
    /// That an obligation is possible under the first instance.
    pub fails: Term,
    /// That the target is not modelled, and that the source is not.
    unmodelled: [Term; 2],
    /// Each choice and each address of the source, with its value in the first instance.
    pub guess: Vec<(Term, Term)>,
    /// The questions to which the solver has said `unsat`.
    is_safe: bool,
    is_never_cut: bool,
}

impl<'q> RawFormula<'q> {
    /// Each of `instances` has a value for each of [`Problem::choices`].
    pub fn new(mut problem: Problem<'q>, instances: &[Vec<Term>]) -> Result<Self, Refusal> {
        problem.take_instances(instances)?;
        let (choices, placed) = (problem.choices(), &problem.placed);
        let under = |values: &Vec<Term>, terms: &[Term]| {
            let mut rewriter = substitution(choices, values);
            Vec::from_iter(terms.iter().map(|term| rewriter.rewrite(*term)))
        };
        let under_each = |terms: &[Term]| all(instances.iter().flat_map(|it| under(it, terms)));
        let given = [&problem.given[..], &placed.given, &placed.given_at_guess].concat();
        let goals = Vec::from_iter(problem.obligations.iter().map(|it| it.open));
        let in_source = problem.question.encoding.src.events.unmodelled.iter();
        let guess =
            choices.iter().zip(&instances[0]).chain(placed.variables.iter().zip(&placed.first));
        Ok(RawFormula {
            hypotheses: all([under_each(&problem.defined), all(under(&instances[0], &given))]),
            within_bound: under_each(&[problem.within_bound]),
            fails: any(under(&instances[0], &goals)),
            unmodelled: [any(problem.unmodelled.clone()), any(in_source.map(|it| it.0.bits()))],
            guess: guess.map(|it| (*it.0, *it.1)).collect(),
            is_safe: false,
            is_never_cut: problem.cut == Term::zero(1),
            problem,
        })
    }

    /// Asks whether `condition` is possible in some memory. This closes nothing.
    pub fn ask(&self, condition: Term) -> Answer {
        let question = self.problem.question;
        question
            .tools
            .ask(&[vec![condition], objects::axioms(question, &[condition])].concat(), &[])
    }

    /// Asks whether the rewrite can fail, or meet what is not modelled, within the loop bounds.
    pub fn solve(&mut self) -> Answer {
        let [in_target, in_source] = self.unmodelled;
        let goes_wrong = all([self.hypotheses, self.within_bound, any([self.fails, in_target])]);
        let answer = self.ask(any([goes_wrong, in_source]));
        self.is_safe = answer == Answer::Unsat;
        answer
    }

    /// Gives whether it is known that no run reaches a loop's bound, after asking if need be.
    pub fn rule_out_cuts(&mut self) -> bool {
        let is_cut = all([self.hypotheses, self.problem.cut]);
        self.is_never_cut = self.is_never_cut || self.ask(is_cut) == Answer::Unsat;
        self.is_never_cut
    }

    pub fn finish(&self) -> Result<Holds, Refusal> {
        super::require(self.is_safe, Refusal::OpenObligation)?;
        Ok(Holds::new(self.problem.question, [Step::Solver].into(), !self.is_never_cut))
    }
}
