//! Two terms have the same *skeleton* if they are equal but for which choices are in them.

use crate::refine::kernel::{Mark, Question};
use crate::refine::world::Meaning;
use irlaw_smt::{Bits, FloatOp, Head, Op, Term};
use irlaw_spec::world::{Choice, Input};

/// A hash of each term's skeleton, by the term's index.
pub struct Skeletons<'q> {
    question: &'q Question<'q>,
    hashes: Vec<u64>,
}

fn hash(value: impl std::hash::Hash) -> u64 {
    let hash = irlaw_smt::digest(value);
    (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn commutes(op: Op) -> bool {
    op.is_associative()
        || matches!(op, Op::Eq | Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Equal, _))
}

impl<'q> Skeletons<'q> {
    pub fn new(question: &'q Question<'q>) -> Self {
        Skeletons { question, hashes: Vec::new() }
    }

    pub fn of(&mut self, term: Term) -> u64 {
        if term.index() >= self.hashes.len() {
            Term::all_from(self.hashes.len()).for_each(|term| self.hashes.push(self.compute(term)));
        }
        self.hashes[term.index()]
    }

    fn compute(&self, term: Term) -> u64 {
        let has = |mark: Mark| self.question.has(term, mark);
        if !has(Mark::SourceChoice) && !has(Mark::TargetChoice) {
            return hash((2, term.index()));
        }
        match self.question.world.meaning_of(term) {
            Some(Meaning::Private(_, Input::Placement(number))) => hash((0, number)),
            Some(Meaning::Choice(_, choice)) if choice != Choice::Frozen => {
                hash((choice, term.width()))
            }
            Some(Meaning::Draw(_, resting) | Meaning::Frozen(_, resting))
                if !resting.is_constant() =>
            {
                hash((3, self.hashes[resting.index()]))
            }
            Some(meaning) if meaning.chooser().is_some() => hash((1, term.width())),
            _ => {
                let head = term.head();
                let in_any_order = matches!(head, Head::Op(op) if commutes(op));
                let operands = term.args().iter().fold(0u64, |all, arg| {
                    let own = self.hashes[arg.index()];
                    if in_any_order { all.wrapping_add(own) } else { hash((all, own)) }
                });
                hash((head, operands))
            }
        }
    }
}
