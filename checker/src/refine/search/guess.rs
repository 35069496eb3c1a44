//! Guesses each choice of the source from the target's. A guess that works leaves no quantifier.
//!
//! Where a part of the source's value has the skeleton of a part of the target's, their choices are
//! paired.

use super::Skeletons;
use crate::refine::kernel::{Mark, Problem, Question};
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, FloatOp, Op, Term, post_order_where};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

struct Matcher<'m, 'q> {
    problem: &'m Problem<'m>,
    skeletons: &'m mut Skeletons<'q>,
    values: FxHashMap<Term, Term>,
    seen: FxHashSet<Term>,
    /// The target's terms by skeleton: those not yet paired, in order, and the last one that was.
    waiting: FxHashMap<u64, (VecDeque<Term>, Term)>,
    /// The target's float results, by the skeleton of the number alone.
    floats: FxHashMap<u64, Term>,
}

/// A float result that may be a NaN: the number, and the choice of which NaN it then is.
pub fn as_float_result(term: Term) -> Option<(Term, Term)> {
    let nan = matches!(term.op(), Some(Op::Float(FloatOp::WithNan, _))).then(|| term.arg(1))?;
    Some((term.arg(0), nan.args_of(Op::Concat)?.last()?.whole()))
}

impl Matcher<'_, '_> {
    /// Whether two float results are one number, reached by different steps.
    fn is_same_number(&mut self, a: Term, b: Term) -> bool {
        let mut skeleton = |term: Term| self.skeletons.of(term);
        let numbers = as_float_result(a).zip(as_float_result(b));
        numbers.is_some_and(|(x, y)| skeleton(x.0) == skeleton(y.0) && skeleton(a) != skeleton(b))
    }

    fn pair(&mut self, src: &[Term], tgt: &[Term]) {
        let question = self.problem.question();
        let mut offered = post_order_where(tgt, |term| {
            question.has(term, Mark::TargetChoice) && !self.seen.contains(&term)
        });
        offered.sort_unstable();
        let skeletons: Vec<u64> = offered.iter().map(|term| self.skeletons.of(*term)).collect();
        // New draws of the target are better partners for the source's than any of an earlier goal.
        let has_draws = offered.iter().any(|term| term.is_volatile());
        let new = FxHashSet::from_iter(skeletons.iter().copied().filter(|_| has_draws));
        for (term, skeleton) in offered.into_iter().zip(&skeletons) {
            self.seen.insert(term);
            if let Some((number, _)) = as_float_result(term) {
                self.floats.insert(self.skeletons.of(number), term);
            }
            let entry = self.waiting.entry(*skeleton).or_insert((VecDeque::new(), term));
            entry.0.push_back(term);
        }
        let mut open: Vec<(Term, Option<Term>)> =
            src.iter().rev().map(|term| (*term, None)).collect();
        while let Some((term, partner)) = open.pop() {
            if !question.has(term, Mark::SourceChoice) || !self.seen.insert(term) {
                continue;
            }
            // A result that is the target's number, after further steps, is to be the NaN of the last.
            let is_last =
                matches!((src, tgt), ([a], [b]) if *a == term && self.is_same_number(*a, *b));
            let partner = partner.or_else(|| {
                let skeleton = self.skeletons.of(term);
                if is_last || (has_draws && term.is_volatile() && !new.contains(&skeleton)) {
                    return None;
                }
                let (queue, last) = self.waiting.get_mut(&skeleton)?;
                *last = queue.pop_front().unwrap_or(*last);
                Some(*last)
            });
            // A number that the target reaches by other steps is to be the same NaN as there.
            if let Some((number, wish)) = as_float_result(term).filter(|_| partner.is_none()) {
                let result = self.floats.get(&self.skeletons.of(number)).or(tgt.first());
                if let Some(result) = result.filter(|result| result.width() == wish.width()) {
                    let wishes =
                        wish.args_of(Op::Ite).map_or(vec![wish], |choice| choice[1..].to_vec());
                    for wish in wishes {
                        self.values.entry(wish).or_insert(*result);
                    }
                }
            }
            let mut partners = partner.map(Term::args).unwrap_or_default();
            if let Some(partner) = partner.filter(|_| term.arity() == 0)
                && self.problem.admits(term, partner).is_ok()
            {
                self.values.entry(term).or_insert(partner);
            }
            let depth = open.len();
            for arg in term.args() {
                let skeleton = self.skeletons.of(arg);
                let found = partners.iter().position(|other| self.skeletons.of(*other) == skeleton);
                open.push((arg, found.map(|at| partners.remove(at))));
            }
            open[depth..].reverse();
        }
        for skeleton in skeletons {
            self.waiting.entry(skeleton).and_modify(|entry| entry.0.clear());
        }
    }
}

/// The value that an undef has when it rests, if that needs no other guess.
fn resting(question: &Question, choice: Term) -> Option<Term> {
    match question.world.meaning_of(choice)? {
        Meaning::Draw(_, resting) | Meaning::Frozen(_, resting) => {
            Some(resting).filter(|it| !question.has(*it, Mark::SourceChoice))
        }
        _ => None,
    }
}

/// A value for each choice of the source.
pub fn first(problem: &Problem, skeletons: &mut Skeletons) -> Vec<Term> {
    if problem.choices().is_empty() {
        return Vec::new();
    }
    let (encoding, (values, seen, waiting, floats)) =
        (problem.question().encoding, Default::default());
    let mut matcher = Matcher { problem, skeletons, values, seen, waiting, floats };
    let goals = || {
        encoding.compared.iter().chain(encoding.goals.iter().filter_map(|goal| goal.items.as_ref()))
    };
    goals().for_each(|[src, tgt]| matcher.pair(&[*src.bits()], &[*tgt.bits()]));
    goals().for_each(|[src, tgt]| matcher.pair(&src.parts(), &tgt.parts()));
    let [src, tgt] = [&encoding.src, &encoding.tgt].map(|run| {
        let (ending, calls) = (
            &run.ending,
            run.events.calls.iter().flat_map(|call| [call.path.bits(), call.conduct.identity]),
        );
        let hazards = run.events.hazards.iter().map(|hazard| hazard.condition.bits());
        calls
            .chain([ending.returns.bits(), ending.cut.bits()])
            .chain(hazards)
            .collect::<Vec<Term>>()
    });
    matcher.pair(&src, &tgt);
    let value = |choice: &Term| {
        let wishes = matcher
            .values
            .get(choice)
            .copied()
            .into_iter()
            .chain(resting(problem.question(), *choice));
        let mut legal = wishes.filter(|value| problem.admits_first(*choice, *value).is_ok());
        legal.next().unwrap_or_else(|| choice.like(0))
    };
    problem.choices().iter().map(value).collect()
}

/// The guess, with each undef at the complement of its resting value. That the source is defined
/// there too shows which of its values cannot be undef, if it depends on a choice at all.
pub fn opposite(problem: &Problem, guess: &[Term]) -> Option<Vec<Term>> {
    let (question, encoding) = (problem.question(), problem.question().encoding);
    let mut defined = encoding.defined().chain([encoding.src.ending.cut]);
    let matters = defined.any(|holds| question.has(holds.bits(), Mark::SourceChoice));
    let value = |(choice, guessed): (&Term, &Term)| {
        let resting = choice.is_volatile().then(|| resting(problem.question(), *choice)).flatten();
        resting.map_or(*guessed, |resting| resting.not())
    };
    matters.then(|| problem.choices().iter().zip(guess).map(value).collect())
}
