//! Guesses each choice of the source from the target's. A guess that works leaves no quantifier.
//!
//! Two terms have the same skeleton if they are equal but for which choices are in them. Where a
//! part of the source's value has the skeleton of a part of the target's, their choices are paired.

use super::Prover;
use crate::refine::Side;
use crate::refine::world::{Meaning, Symbolic};
use irlaw_smt::{Bits, FloatOp, Head, Op, Term, post_order_where};
use irlaw_spec::world::{Choice, Input};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::VecDeque;
use std::hash::BuildHasher;

/// A value for each choice of the source.
pub type Guess = Vec<(Term, Term)>;

/// Which kinds of choices each term has in it, and its skeleton.
#[derive(Default)]
pub struct Traits(Vec<(u8, u64)>);

const PLACEMENT: u8 = 4;

fn flag(side: Side) -> u8 {
    if side == Side::Src { 1 } else { 2 }
}

fn hash(value: impl std::hash::Hash) -> u64 {
    let hash = FxBuildHasher.hash_one(value);
    (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Traits {
    fn get(&mut self, world: &Symbolic, term: Term) -> (u8, u64) {
        if term.index() >= self.0.len() {
            Term::all_from(self.0.len()).for_each(|term| self.0.push(self.of(world, term)));
        }
        self.0[term.index()]
    }

    fn of(&self, world: &Symbolic, term: Term) -> (u8, u64) {
        let (args, meaning) = (term.args(), world.meaning_of(term));
        let below = || args.iter().map(|arg| self.0[arg.index()]);
        match (meaning, meaning.and_then(Meaning::chooser), below().fold(0, |all, arg| all | arg.0))
        {
            (Some(Meaning::Private(side, Input::Placement(number))), ..) => {
                (flag(side) | PLACEMENT, hash((0, number)))
            }
            (Some(Meaning::Choice(side, choice)), ..) if choice != Choice::Frozen => {
                (flag(side), hash((choice, term.width())))
            }
            (_, Some(side), _) => (flag(side), hash((1, term.width()))),
            (_, _, 0) => (0, hash((2, term.index()))),
            (_, _, flags) => {
                let head = term.head();
                let commutes = matches!(head, Head::Op(op) if op.is_associative() || matches!(op, Op::Eq | Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Equal, _)));
                let operands = below().fold(0u64, |all, arg| {
                    if commutes { all.wrapping_add(arg.1) } else { hash((all, arg.1)) }
                });
                (flags, hash((head, operands)))
            }
        }
    }

    pub fn has_choice(&mut self, world: &Symbolic, term: Term, side: Side) -> bool {
        self.get(world, term).0 & flag(side) != 0
    }

    pub fn skeleton(&mut self, world: &Symbolic, term: Term) -> u64 {
        self.get(world, term).1
    }

    pub fn has_placement(&mut self, world: &Symbolic, term: Term) -> bool {
        self.get(world, term).0 & PLACEMENT != 0
    }
}

struct Matcher<'m> {
    world: &'m Symbolic<'m>,
    traits: &'m mut Traits,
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

/// Whether `freeze` made this choice, so that it may not follow an undef.
pub fn is_frozen(meaning: Option<Meaning>) -> bool {
    matches!(
        meaning,
        Some(Meaning::Frozen(..) | Meaning::Choice(_, Choice::Frozen) | Meaning::Private(..))
    )
}

impl Matcher<'_> {
    /// Whether two float results are one number, reached by different steps.
    fn is_same_number(&mut self, a: Term, b: Term) -> bool {
        let mut skeleton = |term: Term| self.traits.get(self.world, term).1;
        let numbers = as_float_result(a).zip(as_float_result(b));
        numbers.is_some_and(|(x, y)| skeleton(x.0) == skeleton(y.0) && skeleton(a) != skeleton(b))
    }

    fn pair(&mut self, src: &[Term], tgt: &[Term]) {
        let mut offered = post_order_where(tgt, |term| {
            self.traits.has_choice(self.world, term, Side::Tgt) && !self.seen.contains(&term)
        });
        offered.sort_unstable();
        let skeletons: Vec<u64> =
            offered.iter().map(|term| self.traits.get(self.world, *term).1).collect();
        // New draws of the target are better partners for the source's than any of an earlier goal.
        let has_draws = offered.iter().any(|term| term.is_volatile());
        let new = FxHashSet::from_iter(skeletons.iter().copied().filter(|_| has_draws));
        for (term, skeleton) in offered.into_iter().zip(&skeletons) {
            self.seen.insert(term);
            if let Some((number, _)) = as_float_result(term) {
                self.floats.insert(self.traits.get(self.world, number).1, term);
            }
            let entry = self.waiting.entry(*skeleton).or_insert((VecDeque::new(), term));
            entry.0.push_back(term);
        }
        let mut open: Vec<(Term, Option<Term>)> =
            src.iter().rev().map(|term| (*term, None)).collect();
        while let Some((term, partner)) = open.pop() {
            if !self.traits.has_choice(self.world, term, Side::Src) || !self.seen.insert(term) {
                continue;
            }
            // A result that is the target's number, after further steps, is to be the NaN of the last.
            let is_last =
                matches!((src, tgt), ([a], [b]) if *a == term && self.is_same_number(*a, *b));
            let partner = partner.or_else(|| {
                let skeleton = self.traits.get(self.world, term).1;
                if is_last || (has_draws && term.is_volatile() && !new.contains(&skeleton)) {
                    return None;
                }
                let (queue, last) = self.waiting.get_mut(&skeleton)?;
                *last = queue.pop_front().unwrap_or(*last);
                Some(*last)
            });
            // A number that the target reaches by other steps is to be the same NaN as there.
            if let Some((number, wish)) = as_float_result(term).filter(|_| partner.is_none()) {
                let result =
                    self.floats.get(&self.traits.get(self.world, number).1).or(tgt.first());
                if let Some(result) = result.filter(|result| result.width() == wish.width()) {
                    let wishes =
                        wish.args_of(Op::Ite).map_or(vec![wish], |choice| choice[1..].to_vec());
                    for wish in wishes {
                        self.values.entry(wish).or_insert(*result);
                    }
                }
            }
            let mut partners = partner.map(Term::args).unwrap_or_default();
            if let Some(partner) =
                partner.filter(|partner| term.arity() == 0 && partner.width() == term.width())
                && !(partner.is_volatile() && is_frozen(self.world.meaning_of(term)))
                && !self.traits.has_choice(self.world, partner, Side::Src)
            {
                self.values.entry(term).or_insert(partner);
            }
            let depth = open.len();
            for arg in term.args() {
                let skeleton = self.traits.get(self.world, arg).1;
                let found = partners
                    .iter()
                    .position(|other| self.traits.get(self.world, *other).1 == skeleton);
                open.push((arg, found.map(|at| partners.remove(at))));
            }
            open[depth..].reverse();
        }
        for skeleton in skeletons {
            self.waiting.entry(skeleton).and_modify(|entry| entry.0.clear());
        }
    }
}

impl Prover<'_, '_> {
    /// Adds a value for each choice of the source that `guess` lacks.
    pub(super) fn guess(&mut self, guess: &mut Guess) {
        let (choices, encoding) = (self.world.choices_of(Side::Src), self.encoding);
        if choices.is_empty() {
            return;
        }
        let (values, seen, waiting, floats) = Default::default();
        let mut matcher =
            Matcher { world: self.world, traits: &mut self.traits, values, seen, waiting, floats };
        let goals = || {
            encoding
                .compared
                .iter()
                .chain(encoding.goals.iter().filter_map(|goal| goal.items.as_ref()))
        };
        goals().for_each(|[src, tgt]| matcher.pair(&[*src.bits()], &[*tgt.bits()]));
        goals().for_each(|[src, tgt]| matcher.pair(&src.parts(), &tgt.parts()));
        let [src, tgt] = [&encoding.src, &encoding.tgt].map(|run| {
            let (ending, calls) =
                (&run.ending, run.calls.iter().flat_map(|call| [call.path.bits(), call.identity]));
            let hazards = run.hazards.iter().map(|hazard| hazard.condition.bits());
            calls
                .chain([ending.returns.bits(), ending.cut.bits()])
                .chain(hazards)
                .collect::<Vec<Term>>()
        });
        matcher.pair(&src, &tgt);
        let values = matcher.values;
        for choice in choices {
            let plain = match self.world.meaning_of(choice) {
                Some(Meaning::Draw(_, resting) | Meaning::Frozen(_, resting))
                    if !self.traits.has_choice(self.world, resting, Side::Src) =>
                {
                    Some(resting)
                }
                _ => None,
            };
            guess.push((
                choice,
                values.get(&choice).copied().or(plain).unwrap_or_else(|| choice.like(0)),
            ));
        }
    }

    /// Whether it rests on the guess alone which of the target's calls without effects the source makes.
    pub fn guesses_at_calls(&mut self) -> bool {
        let choices = self
            .source_choices(&Vec::from_iter(self.encoding.given.iter().map(|fact| fact.bits())));
        choices.iter().any(|choice| !self.traits.has_placement(self.world, *choice))
    }

    /// The source's choices that occur in `roots`, in the order in which they were made.
    pub(super) fn source_choices(&mut self, roots: &[Term]) -> Vec<Term> {
        let mut choices =
            post_order_where(roots, |term| self.traits.has_choice(self.world, term, Side::Src));
        choices.retain(|term| term.arity() == 0);
        choices.sort_unstable();
        choices
    }
}
