//! Guesses each choice of the source from the target's. A guess that works leaves no quantifier.
//!
//! Where a part of the source's value has the skeleton of a part of the target's, their choices are
//! paired.

use super::{Skeletons, aim};
use crate::refine::kernel::{Mark, Problem, Question};
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, FloatOp, Op, Rewriter, Term, post_order_where};
use irlaw_spec::world::{Instance, World};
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
    /// Whether the source has an `undef` of its own or a NaN, which alone are aimed.
    can_aim: bool,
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

    /// A NaN that shows in the result is to be what is `wanted` there. A number that the target reaches
    /// by other steps is to be the same NaN as in the target.
    fn wish_for_nan(&mut self, term: Term, wanted: Option<Term>, result: Option<Term>) {
        let (Some((number, wish)), Some(Op::Float(_, format))) = (as_float_result(term), term.op())
        else {
            return;
        };
        let is_unary = number.args().iter().filter(|it| !it.is_constant()).count() < 2;
        let same = self.floats.get(&self.skeletons.of(number)).copied().filter(|_| !is_unary);
        let inner = || aim::inner_nan(number, format, result?);
        let Some(value) = wanted.or(same).or_else(inner).filter(|it| it.width() == wish.width())
        else {
            return;
        };
        // Where undef moves an operand, the first of these is drawn at each use. Else the second is chosen.
        for wish in wish.args_of(Op::Ite).map_or(vec![wish], |choice| choice[1..].to_vec()) {
            let mut value = value;
            if !wish.is_volatile() && self.problem.question().has(value, Mark::SourceChoice) {
                self.problem.question().world.instance(Instance::Resting, &mut [&mut value]);
            }
            self.values.entry(wish).or_insert(value);
        }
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
        let mut taken = FxHashSet::default();
        let aims = if let ([a], [b], true) = (src, tgt, self.can_aim) {
            aim::aims(question, *a, *b, 0)
        } else {
            FxHashMap::default()
        };
        let mut open: Vec<(Term, Option<Term>)> =
            src.iter().rev().map(|term| (*term, None)).collect();
        while let Some((term, partner)) = open.pop() {
            if !question.has(term, Mark::SourceChoice) || !self.seen.insert(term) {
                continue;
            }
            // A result that is the target's number, after further steps, is to be the NaN of the last.
            let is_last =
                matches!((src, tgt), ([a], [b]) if *a == term && self.is_same_number(*a, *b));
            let is_literal = resting(question, term).is_some_and(Term::is_constant);
            let partner = partner.or_else(|| {
                if let Some(wanted) = aims.get(&term).filter(|_| is_literal) {
                    return Some(*wanted);
                }
                let skeleton = self.skeletons.of(term);
                if is_last || (has_draws && term.is_volatile() && !new.contains(&skeleton)) {
                    return None;
                }
                let (queue, last) = self.waiting.get_mut(&skeleton)?;
                *last = std::iter::from_fn(|| queue.pop_front())
                    .find(|it| !taken.contains(it))
                    .unwrap_or(*last);
                Some(*last)
            });
            taken.extend(partner);
            if partner.is_none() {
                self.wish_for_nan(term, aims.get(&term).copied(), tgt.first().copied());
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

/// What a choice is wished to be. A wish may speak of earlier choices.
pub fn wish(question: &Question, wishes: &FxHashMap<Term, Term>, choice: Term) -> Term {
    wishes
        .get(&choice)
        .copied()
        .or_else(|| resting(question, choice))
        .unwrap_or_else(|| choice.like(0))
}

/// The wishes for the source's choices that the structure of the two sides suggests.
pub fn by_structure(problem: &Problem, skeletons: &mut Skeletons) -> FxHashMap<Term, Term> {
    if problem.choices().is_empty() {
        return FxHashMap::default();
    }
    let (encoding, (values, seen, waiting, floats)) =
        (problem.question().encoding, Default::default());
    let is_free = |it: &Term| resting(problem.question(), *it).is_none_or(Term::is_constant);
    let can_aim = problem.choices().iter().any(is_free);
    let mut matcher = Matcher { problem, skeletons, values, seen, waiting, floats, can_aim };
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
    matcher.values
}

/// A value for each choice of the source.
pub fn first(problem: &Problem, wishes: &FxHashMap<Term, Term>) -> Vec<Term> {
    let (question, mut earlier) = (problem.question(), Rewriter::default());
    let value = |choice: &Term| {
        let settle = |it: &Term| {
            if question.has(*it, Mark::SourceChoice) { earlier.rewrite(*it) } else { *it }
        };
        let wishes = wishes.get(choice).map(settle).into_iter().chain(resting(question, *choice));
        let mut legal = wishes.filter(|value| problem.admits_first(*choice, *value).is_ok());
        let value = legal.next().unwrap_or_else(|| choice.like(0));
        earlier.replace(*choice, value);
        value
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
