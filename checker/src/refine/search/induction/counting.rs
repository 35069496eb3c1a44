//! How many turns a loop makes.

use super::Arrival;
use super::lengths::Length;

use crate::refine::kernel::induction::Induction;
use crate::refine::kernel::substitution;
use irlaw_smt::{Arithmetic, BitVec, Bits, Bool, Op, Term};

use std::rc::Rc;

/// A variable of a cut that tells how many turns the source has made. All inductions of both sides
/// are sums over it.
pub struct Counter {
    pub variable: Term,
    /// How many turns of the source one of the target stands for.
    pub ratio: u32,
    /// If it is there, the ratio is only that of a full turn.
    pub length: Option<Length>,
    /// The source's turns, in 64 bits.
    pub turn: Term,
    scale: Scale,
}

/// What the variable counts.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    /// The source's turns, divided by the ratio.
    Quotient,
    /// The target's turns since it entered its loop.
    SinceEntry,
    SourceTurns,
}

impl Counter {
    pub fn new(
        kernel: &Induction,
        (ratio, length): (u32, Option<Length>),
        arrivals: &[Rc<Arrival>],
    ) -> Counter {
        let (shift, first) = (ratio.ilog2(), arrivals[0].turn);
        let is_aligned = |it: &Rc<Arrival>| {
            shift == 0 || it.leg.known().refutes(it.turn.extract(0, shift).is_nonzero())
        };
        let scale = match () {
            () if length.is_some() => Scale::SourceTurns,
            () if ratio.is_power_of_two() && arrivals.iter().all(is_aligned) => Scale::Quotient,
            () if arrivals.iter().all(|it| it.turn == first) => Scale::SinceEntry,
            () => Scale::SourceTurns,
        };
        let variable = kernel.variable(if scale == Scale::Quotient { 64 - shift } else { 64 });
        let scaled = variable.zext(64).mul(&Term::int(64, ratio.into()));
        let turn = match scale {
            Scale::Quotient => scaled,
            Scale::SinceEntry => first.add(&scaled),
            Scale::SourceTurns => variable,
        };
        Counter { variable, ratio, length, turn, scale }
    }

    /// By how much the variable grows in a turn of the target.
    pub fn increment(&self) -> Term {
        self.variable.like(if self.scale == Scale::SourceTurns { self.ratio.into() } else { 1 })
    }

    /// The variable after a turn, which may have an explicit length.
    pub fn next(&self, length: Option<u32>) -> Term {
        self.variable.add(&length.map_or(self.increment(), |it| self.variable.like(it.into())))
    }

    pub fn on_entry(&self, arrival: &Arrival) -> Term {
        let width = self.variable.width();
        match self.scale {
            Scale::Quotient => {
                // A sum whose coefficients the ratio divides has a plainer quotient than its top bits.
                let quotient = arrival.leg.known().quotient(arrival.turn, self.ratio);
                quotient.map_or(arrival.turn.extract(64 - width, width), |it| it.extract(0, width))
            }
            Scale::SinceEntry => Term::zero(width),
            Scale::SourceTurns => arrival.turn,
        }
    }

    /// How much a value has grown since the counter was zero, if a turn of the target adds `step`.
    pub fn growth(&self, step: Term) -> Option<Term> {
        let width = step.width();
        if self.scale != Scale::SourceTurns {
            return Some(step.mul(&self.variable.zext(width)));
        }
        let (step, ratio) = (step.known()?.to_i128()?, i128::from(self.ratio));
        (step % ratio == 0).then(|| {
            Term::constant(BitVec::from_signed(width, step / ratio)).mul(&self.variable.zext(width))
        })
    }
}

/// The first value of `counter` at which the condition fails, if that compares a sum over it with
/// something fixed. For an order, it is taken that the sum does not wrap before. Also gives the condition
/// without which the sum steps over a value that it has to equal.
pub fn last_turn(condition: Term, counter: Term) -> Option<(Term, Bool<Term>)> {
    let (is_negated, mut plain) = (condition.op() == Some(Op::Not), Arithmetic::default());
    let atom = if is_negated { condition.arg(0) } else { condition };
    let at = |term: Term, turn: u64| substitution(&[counter], &[counter.like(turn)]).rewrite(term);
    let (op, sides) = match atom.op()? {
        Op::Extract { low, width: 1 } if low + 1 == atom.arg(0).width() => {
            (Op::Slt, [atom.arg(0), atom.arg(0).like(0)])
        }
        op @ (Op::Eq | Op::Ult | Op::Slt) => (op, [atom.arg(0), atom.arg(1)]),
        Op::And if is_negated => return last_turn(as_equation(atom)?.not(), counter),
        _ => return None,
    };
    let mut distance = if is_negated { sides[0].sub(&sides[1]) } else { sides[1].sub(&sides[0]) };
    let narrow = distance.width().min(16);
    let mut pace = plain
        .as_sum(at(distance, 0).sub(&at(distance, 1)).extract(0, narrow))
        .known()?
        .to_i128()?;
    if op == Op::Eq && pace < 0 {
        (distance, pace) = (distance.neg(), -pace);
    }
    if pace <= 0 || (op == Op::Eq && !is_negated) || distance.width() > 64 {
        return None;
    }
    let (distance, one) = (plain.as_sum(at(distance, 0)), distance.like(1));
    let (pace, holds) = (distance.like(pace as u64), at(condition, 0).bit(0));
    let last = match (op, is_negated) {
        (Op::Eq, _) => distance.udiv(&pace),
        (_, true) => holds.select(&distance.udiv(&pace).add(&one), &one.like(0)),
        (_, false) => holds.select(&distance.sub(&one).udiv(&pace).add(&one), &one.like(0)),
    };
    Some((last.zext(64), if op == Op::Eq { distance.urem(&pace).is_zero() } else { Bool::yes() }))
}

/// The simplifier compares concatenations part by part. This puts the parts together again.
fn as_equation(conjunction: Term) -> Option<Term> {
    let equations = conjunction.args().into_iter().filter(|it| it.op() == Some(Op::Eq));
    equations.max_by_key(|it| it.arg(0).width())
}

/// How often `step` can be added to `start` before the sum wraps, as a signed and as an unsigned
/// number.
pub fn turns_before_wrap(start: Term, step: Term) -> Option<[Term; 2]> {
    let (width, pace) = (start.width(), step.known()?.to_i128().filter(|it| *it != 0)?);
    let least = Term::signed_min(width);
    let rooms =
        if pace > 0 { [least.not().sub(&start), start.not()] } else { [start.sub(&least), start] };
    Some(rooms.map(|it| it.udiv(&start.like(pace.unsigned_abs() as u64)).zext(64)))
}
