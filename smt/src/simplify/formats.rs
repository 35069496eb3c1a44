//! Rules for floats that have been widened. What is done to them can mostly be done in the narrow
//! format.

use super::float::{float, number};
use crate::{Args, BitVec, Bits, FloatOp, Format, Op, Term};

/// How many sign operations and choices a widened value is followed through.
const DEPTH: u32 = 4;

/// Whether each value of `narrow` is one of `wide`.
fn holds_all(wide: Format, narrow: Format) -> bool {
    wide.exponent() >= narrow.exponent() && wide.fraction() >= narrow.fraction()
}

/// The format from which a value has been widened, by its first part that says.
fn origin(term: Term, format: Format, depth: u32) -> Option<Format> {
    let term = number(term, format).unwrap_or(term);
    match term.op().filter(|_| depth > 0)? {
        Op::Float(FloatOp::Convert(to), from) => {
            (to == format && from != to && holds_all(to, from)).then_some(from)
        }
        Op::Float(FloatOp::Neg | FloatOp::Abs, own) if own == format => {
            origin(term.arg(0), format, depth - 1)
        }
        Op::Ite => term.args()[1..].iter().find_map(|it| origin(*it, format, depth - 1)),
        _ => None,
    }
}

/// The same number in the format `to`, if that surely has it.
fn narrowed(term: Term, [from, to]: [Format; 2], depth: u32) -> Option<Term> {
    if let Some(value) = term.known() {
        let convert =
            |bits, from, to| BitVec::apply(Op::Float(FloatOp::Convert(to), from), &[bits]);
        let narrow = convert(value.clone(), from, to);
        return (convert(narrow.clone(), to, from) == value).then(|| Term::constant(narrow));
    }
    let term = number(term, from).unwrap_or(term);
    let part = |at: usize| narrowed(term.arg(at), [from, to], depth - 1);
    match term.op().filter(|_| depth > 0)? {
        Op::Float(FloatOp::Convert(own), first) if own == from && first == to => Some(term.arg(0)),
        Op::Float(FloatOp::Convert(own), first) if own == from && holds_all(to, first) => {
            Some(float(FloatOp::Convert(to), first, &[term.arg(0)]))
        }
        Op::Float(op @ (FloatOp::Neg | FloatOp::Abs), own) if own == from => {
            Some(float(op, to, &[part(0)?]))
        }
        Op::Ite => Some(Term::apply(Op::Ite, &[term.arg(0), part(1)?, part(2)?])),
        _ => None,
    }
}

/// To widen and then convert is to convert once.
pub fn conversion_of_widened(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(FloatOp::Convert(to), from) = op else { return None };
    let first = origin(args[0], from, DEPTH)?;
    let kind = if first == to { FloatOp::Identity } else { FloatOp::Convert(to) };
    Some(float(kind, first, &[narrowed(args[0], [from, first], DEPTH)?]))
}

/// Comparing, rounding to a whole number and making an integer do not need the wide format.
pub fn exact_on_widened(op: Op, args: &[Term]) -> Option<Term> {
    use FloatOp::*;
    let Op::Float(kind @ (Less | Equal | IsNan | Round(_) | ToInt { .. }), wide) = op else {
        return None;
    };
    let narrow = args.iter().find_map(|it| origin(*it, wide, DEPTH))?;
    let operands: Args =
        args.iter().map(|it| narrowed(*it, [wide, narrow], DEPTH)).collect::<Option<_>>()?;
    let result = float(kind, narrow, &operands);
    Some(if matches!(kind, Round(_)) { float(Convert(wide), narrow, &[result]) } else { result })
}

/// Rounding twice does no harm to a sum, a product, a quotient or a root, where the wide format has
/// twice the digits and two more (Figueroa, "When is double rounding innocuous?", 1995). It must also
/// have the range for any such result. A remainder is never rounded.
pub fn rounded_twice(op: Op, args: &[Term]) -> Option<Term> {
    use FloatOp::*;
    let Op::Float(Convert(narrow), wide) = op else { return None };
    let Op::Float(kind @ (Add | Mul | Div | Sqrt | Rem), own) = args[0].op()? else { return None };
    let has_room =
        wide.fraction() > 2 * (narrow.fraction() + 1) && wide.exponent() >= narrow.exponent() + 3;
    let operands = args[0].args().into_iter().map(|it| narrowed(it, [wide, narrow], DEPTH));
    let operands: Args = (own == wide && has_room).then(|| operands.collect::<Option<_>>())??;
    Some(float(kind, narrow, &operands))
}
