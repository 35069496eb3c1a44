//! Hypotheses, and the conditions that have been shown to be impossible under them.

use super::shape::{Draft, ShapeId, Shapes};
use super::{Question, Refusal, View, objects, require, substitution};
use crate::refine::world::Meaning;
use irlaw_smt::solver::Answer;
use irlaw_smt::{Arithmetic, Bits, Bool, Facts, Rewriter, Term, conjuncts, post_order};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// The ways in which an obligation closes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    /// The simplifier turns it, or a hypothesis, into `false`, with the facts of the hypotheses.
    Simplifier,
    Solver,
    /// It equals a closed obligation, up to the names of its leaves.
    Repeat,
    /// The target is the source.
    Unchanged,
    /// Each leg between the cuts of a loop keeps a relation.
    Induction,
    /// The two functions run side by side, and each difference is closed as a lemma.
    Lockstep,
    /// The runs rest on this reading of the Language Reference.
    Reading(irlaw_spec::event::Reading),
    /// A run may be cut where a string has so many characters.
    Strings(u64),
    /// The runs are at this level of detail, which is not the first.
    Detail(irlaw_spec::environment::Detail),
}

/// The search gets a shared reference, through which it can take steps and cannot assume anything.
pub struct Ledger<'q> {
    pub question: &'q Question<'q>,
    hypotheses: Vec<Term>,
    pub(super) facts: Facts,
    /// What a query may assume: the hypotheses, and the axioms that have been handed out.
    premises: RefCell<FxHashSet<Term>>,
    closed: RefCell<FxHashMap<Term, Step>>,
    shapes: RefCell<Shapes>,
}

impl<'q> Ledger<'q> {
    /// The hypotheses are simplified by each other, until that teaches nothing more.
    pub(super) fn new(question: &'q Question<'q>, hypotheses: &[Term]) -> Self {
        let mut hypotheses = conjuncts(hypotheses);
        let mut facts = Facts::new(&hypotheses);
        for _ in 0..4 {
            let simplified = facts.simplify_own(&hypotheses, &mut Rewriter::default());
            if simplified == hypotheses {
                break;
            }
            (facts, hypotheses) = (Facts::new(&simplified), simplified);
        }
        let premises = RefCell::new(hypotheses.iter().copied().collect());
        let (closed, shapes) = Default::default();
        Ledger { question, hypotheses, facts, premises, closed, shapes }
    }

    pub(super) fn assume(&mut self, hypotheses: Vec<Term>) {
        self.premises.get_mut().extend(&hypotheses);
        self.hypotheses.extend(hypotheses);
    }

    pub fn hypotheses(&self) -> &[Term] {
        &self.hypotheses
    }

    /// What is true of any memory, for the objects in `roots`. A query may then assume it.
    pub fn axioms(&self, roots: &[Term]) -> Vec<Term> {
        let axioms = objects::axioms(self.question, roots);
        self.premises.borrow_mut().extend(&axioms);
        axioms
    }

    /// A term that equals `term` wherever the hypotheses hold.
    pub fn reduce(&self, term: Term) -> Term {
        Rewriter::merging_chains(&[term]).rewrite_with(term, |term| self.facts.reduce(term))
    }

    /// The step by which `condition` is known to be impossible.
    pub fn step(&self, condition: Term) -> Option<Step> {
        let never = Term::zero(1);
        match condition == never || self.premises.borrow().contains(&never) {
            true => Some(Step::Simplifier),
            false => self.closed.borrow().get(&condition).copied(),
        }
    }

    pub fn is_closed(&self, condition: Term) -> bool {
        self.step(condition).is_some()
    }

    fn close(&self, condition: Term, step: Step) {
        self.closed.borrow_mut().entry(condition).or_insert(step);
    }

    fn close_if_unsat(&self, condition: Term, answer: Answer) -> Answer {
        if answer == Answer::Unsat {
            self.close(condition, Step::Solver);
        }
        answer
    }

    pub(super) fn query(&self, premises: &[Term], rest: &[Term]) -> Result<Vec<Term>, Refusal> {
        let known = self.premises.borrow();
        require(premises.iter().all(|it| known.contains(it)), Refusal::NotAHypothesis)?;
        Ok([premises, rest].concat())
    }

    /// Asks the solver whether `condition` is possible under some of the hypotheses and axioms.
    pub fn solve(&self, condition: Term, premises: &[Term]) -> Result<Answer, Refusal> {
        let answer = self.question.tools.ask(&self.query(premises, &[condition])?, &[]);
        Ok(self.close_if_unsat(condition, answer))
    }

    /// The same under all hypotheses, with a new variable for each term that `is_free`.
    pub fn solve_generalized(&self, condition: Term, is_free: impl Fn(Term) -> bool) -> Answer {
        let free = |term: Term| if is_free(term) { self.variable(term.width()) } else { term };
        let (mut rewriter, all) = (Rewriter::default(), self.hypotheses.iter().chain([&condition]));
        let assertions = Vec::from_iter(all.map(|term| rewriter.rewrite_with(*term, free)));
        self.close_if_unsat(condition, self.question.tools.ask(&assertions, &[]))
    }

    fn variable(&self, width: u32) -> Term {
        self.question.world.fresh(Meaning::Helper, width)
    }

    /// Closes each of `parts`, if it is impossible that any holds.
    pub fn close_each(&self, parts: &[Term]) {
        if let Some(step) = self.step(any(parts.iter().copied())) {
            parts.iter().for_each(|part| self.close(*part, step));
        }
    }

    /// Closes `condition`, if each of its [`cases_of`] is closed.
    pub fn close_by_cases(&self, condition: Term, flags: &[Term]) {
        let steps: Option<Vec<Step>> = cases_of(condition, flags).map(|it| self.step(it)).collect();
        steps.into_iter().flatten().max().into_iter().for_each(|step| self.close(condition, step));
    }

    /// Notes the shape of `condition`, with the hypotheses that `select` gives for its leaves. If
    /// there are at least `many`, they are first simplified by what the condition says.
    pub fn shape(
        &self,
        condition: Term,
        select: impl FnOnce(&Draft) -> Vec<Term>,
        many: usize,
    ) -> Result<ShapeId, Refusal> {
        let mut draft = Draft::default();
        draft.assert(condition);
        let mut premises = self.query(&select(&draft), &[])?;
        if premises.len() >= many {
            let (facts, mut rewriter) = (Facts::new(&conjuncts(&[condition])), Rewriter::default());
            let reduce = |it: &Term| rewriter.rewrite_with(*it, |term| facts.reduce(term));
            premises = conjuncts(&Vec::from_iter(premises.iter().map(reduce)));
        }
        premises.into_iter().for_each(|premise| draft.assert(premise));
        Ok(self.shapes.borrow_mut().note(condition, draft, self.question.tools.cache))
    }

    /// Whether the shape that was noted for `condition` is impossible, if that has been decided.
    /// If it is, that closes the condition.
    pub fn look_up_shape(&self, condition: Term) -> Option<bool> {
        let is_impossible = self.shapes.borrow().verdict(condition)?;
        if is_impossible {
            self.close(condition, Step::Repeat);
        }
        Some(is_impossible)
    }

    /// Asks the solver about that shape. Gives nothing if this `view` of it has nothing of its own.
    pub fn solve_shape(&self, condition: Term, view: View) -> Result<Option<Answer>, Refusal> {
        let (tools, mut shapes) = (self.question.tools, self.shapes.borrow_mut());
        let (shape, leaves) = shapes.of(condition).ok_or(Refusal::OpenObligation)?;
        let exact = shape.build(leaves, |width| self.variable(width));
        let Some(answer) = view.solve(exact, tools, |width| self.variable(width)) else {
            return Ok(None);
        };
        match answer {
            Answer::Unsat => shapes.decide(condition, true, tools.cache),
            Answer::Sat(_) if view == View::Exact => shapes.decide(condition, false, tools.cache),
            _ => {}
        }
        Ok(Some(self.close_if_unsat(condition, answer)))
    }

    /// Closes `condition` if linear arithmetic rules it out, under some of the hypotheses.
    pub fn solve_as_integers(&self, condition: Term, premises: &[Term]) -> Result<(), Refusal> {
        let mut parts = conjuncts(&[condition]);
        parts.sort_by_cached_key(|it| post_order(&[*it]).len());
        let last = parts.pop().unwrap_or(condition);
        let mut arithmetic = Arithmetic::new(Vec::new(), self.question.tools.deadline.get());
        if arithmetic.with(&self.query(premises, &parts)?).refutes(last) {
            self.close(condition, Step::Simplifier);
        }
        Ok(())
    }
}

/// `condition` where none of the `flags` holds, and then where each is the first that does.
pub fn cases_of(condition: Term, flags: &[Term]) -> impl Iterator<Item = Term> {
    (0..=flags.len()).rev().map(move |first| {
        let known = &flags[..flags.len().min(first + 1)];
        let values = Vec::from_iter((0..known.len()).map(|at| Term::int(1, (at == first).into())));
        let literals = known.iter().zip(&values).map(|(flag, value)| flag.equals(value).bits());
        all(literals.chain([substitution(known, &values).rewrite(condition)]))
    })
}

pub fn any(conditions: impl IntoIterator<Item = Term>) -> Term {
    Bool::any(conditions.into_iter().map(|term| term.bit(0))).bits()
}

pub fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
    Bool::all(conditions.into_iter().map(|term| term.bit(0))).bits()
}
