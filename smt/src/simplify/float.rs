//! Rules for floats. They are exact: none reorders a rounding.

use super::slice::parts;
use super::{as_slice, is_zero, negated};
use crate::{Args, BitVec, Bits, FloatOp, Format, Op, Term};

pub(super) fn float(op: FloatOp, format: Format, args: &[Term]) -> Term {
    Term::apply(Op::Float(op, format), args)
}

/// The operand of `term`, if that is the operation `op` in `format`.
fn operand(term: Term, op: FloatOp, format: Format) -> Option<Term> {
    (term.op() == Some(Op::Float(op, format))).then(|| term.arg(0))
}

/// Whether `term` is a result in `format` whose only NaN is the canonical one.
fn is_canonical(term: Term, format: Format) -> bool {
    use FloatOp::*;
    match term.op() {
        Some(Op::Float(Convert(to), _)) => to == format,
        Some(Op::Float(op, own)) => {
            own == format && !matches!(op, ToInt { .. } | IsNan | Less | Equal | WithNan)
        }
        _ => false,
    }
}

/// A term that is the same number as `term`, or a NaN when it is one, with less said of NaN's bits.
pub(super) fn number(term: Term, format: Format) -> Option<Term> {
    let (sign, args) = (format.width() - 1, term.args());
    match (term.op()?, &args[..]) {
        (Op::Float(FloatOp::WithNan | FloatOp::Identity, own), _) if own == format => Some(args[0]),
        (Op::Xor, [value, flip]) if flip.known()? == BitVec::signed_min(format.width()) => {
            Some(float(FloatOp::Neg, format, &[*value]))
        }
        (Op::Concat, &[_, top]) if parts(term).last()?.0 == sign => {
            let (whole, 0) = as_slice(args[0]) else { return None };
            let cleared = whole.width() == format.width() && is_zero(top);
            let flipped = whole.width() == format.width()
                && negated(top).map(as_slice) == Some((whole, sign));
            let op = if cleared { FloatOp::Abs } else { FloatOp::Neg };
            (cleared || flipped).then(|| float(op, format, &[whole]))
        }
        _ => None,
    }
}

/// An operation does not see which NaN it is given, so its operands need not say.
pub fn ignore_nan_bits(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(kind, format) = op else { return None };
    if matches!(kind, FloatOp::WithNan | FloatOp::FromInt { .. }) {
        return None;
    }
    let plain: Args = args.iter().map(|arg| number(*arg, format).unwrap_or(*arg)).collect();
    (plain[..] != *args).then(|| Term::apply(op, &plain))
}

/// Signs cancel, and do not matter to `Abs` or `IsNan`. An integer is never a NaN.
pub fn sign_operations(op: Op, args: &[Term]) -> Option<Term> {
    use FloatOp::*;
    let Op::Float(kind, format) = op else { return None };
    let (negated, absolute) = (operand(args[0], Neg, format), operand(args[0], Abs, format));
    let from_int = matches!(args[0].op(), Some(Op::Float(FromInt { .. }, own)) if own == format);
    match kind {
        Identity => is_canonical(args[0], format).then_some(args[0]),
        Neg => negated.map(|inner| float(Identity, format, &[inner])),
        IsNan if from_int => Some(super::truth(false)),
        WithNan if from_int => Some(args[0]),
        IsNan if matches!(args[0].op(), Some(Op::Float(Round(_), own)) if own == format) => {
            Some(Term::apply(op, &args[0].args()))
        }
        Convert(to) => absolute.map(|inner| float(Abs, to, &[Term::apply(op, &[inner])])),
        Abs | IsNan => negated.or(absolute).map(|inner| Term::apply(op, &[inner])),
        _ => None,
    }
}

/// Rounding is symmetric, so a negation leaves a product, a quotient or a conversion.
pub fn hoist_negation(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(kind @ (FloatOp::Mul | FloatOp::Div | FloatOp::Convert(_)), format) = op else {
        return None;
    };
    let positive = |arg: Term| match arg.known() {
        Some(value) => {
            value.test(value.width() - 1).then(|| arg.xor(&Term::signed_min(value.width())))
        }
        None => operand(arg, FloatOp::Neg, format),
    };
    let (index, inner) =
        args.iter().enumerate().find_map(|(index, arg)| Some((index, positive(*arg)?)))?;
    let mut args = Args::from_slice(args);
    args[index] = inner;
    let result = if let FloatOp::Convert(to) = kind { to } else { format };
    Some(float(FloatOp::Neg, result, &[Term::apply(op, &args)]))
}

/// A fused product has its negation on the later factor, or on a constant one.
pub fn negated_factor(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(FloatOp::Fma, format) = op else { return None };
    let [a, b] = [args[0], args[1]].map(|it| operand(it, FloatOp::Neg, format));
    let [x, y] = [a.unwrap_or(args[0]), b.unwrap_or(args[1])];
    let (first, last) = if (x.is_constant(), x) < (y.is_constant(), y) { (x, y) } else { (y, x) };
    let last = if a.is_some() == b.is_some() { last } else { float(FloatOp::Neg, format, &[last]) };
    let is_new = a.or(b).is_some() && ![[first, last], [last, first]].contains(&[args[0], args[1]]);
    is_new.then(|| Term::apply(op, &[first, last, args[2]]))
}

/// A fused operation is a plain one where the product or the sum is exact.
pub fn unfused(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(FloatOp::Fma, format) = op else { return None };
    let size = |it: Term| it.known().map(|it| it.and(&BitVec::signed_min(format.width()).not()));
    let one =
        BitVec::apply(Op::Float(FloatOp::FromInt { signed: false }, format), &[BitVec::int(1, 1)]);
    let is_exact =
        args[..2].iter().filter_map(|it| size(*it)).any(|it| it.all_clear() || it == one);
    let product = || float(FloatOp::Mul, format, &args[..2]);
    let sum = || float(FloatOp::Add, format, &[product(), args[2]]);
    let is_zero = |it: Term| float(FloatOp::Equal, format, &[it, it.like(0)]);
    match is_exact {
        true => Some(sum()),
        // A product that only rounds to zero keeps its sign.
        false => size(args[2])
            .filter(BitVec::all_clear)
            .map(|_| is_zero(args[0]).or(&is_zero(args[1])).bit(0).select(&sum(), &product())),
    }
}

/// `x * 1`, `x / 1` and `x + -0` are `x`. `x * 2` is `x + x`.
pub fn neutral_operand(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(kind @ (FloatOp::Add | FloatOp::Mul | FloatOp::Div), format) = op else {
        return None;
    };
    let constant = args[1].known()?;
    let is = |value: u64| {
        constant
            == BitVec::apply(
                Op::Float(FloatOp::FromInt { signed: false }, format),
                &[BitVec::int(2, value)],
            )
    };
    let neutral =
        if kind == FloatOp::Add { constant == BitVec::signed_min(format.width()) } else { is(1) };
    match kind == FloatOp::Mul && is(2) {
        true => Some(float(FloatOp::Add, format, &[args[0], args[0]])),
        false => neutral.then(|| float(FloatOp::Identity, format, &args[..1])),
    }
}

/// The operands of a sum, a product or an equality are in a fixed order.
pub fn commute(op: Op, args: &[Term]) -> Option<Term> {
    let Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma | FloatOp::Equal, _) = op else {
        return None;
    };
    let key = |term: Term| (term.is_constant(), term);
    (key(args[0]) > key(args[1])).then(|| {
        let mut args = Args::from_slice(args);
        args.swap(0, 1);
        Term::apply(op, &args)
    })
}
