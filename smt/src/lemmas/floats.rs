//! Integers that a format holds exactly are added and multiplied as integers are.

use super::{Lemmas, magnitude};
use crate::{Bits, Bool, FloatOp, Format, Op, Term};

const WIDEST: u32 = 64;
const MOST_CONVERSIONS: usize = 12;

fn from_integer(format: Format, value: Term) -> Term {
    Term::apply(Op::Float(FloatOp::FromInt { signed: true }, format), &[value])
}

/// The signed integer that a float is made from, at this width.
fn integer(term: Term, format: Format, width: u32) -> Option<Term> {
    match term.op() {
        Some(Op::Float(FloatOp::FromInt { signed }, own))
            if own == format && term.arg(0).width() < width =>
        {
            Some(if signed { term.arg(0).sext(width) } else { term.arg(0).zext(width) })
        }
        None if term.is_constant() => {
            let value = Term::apply(
                Op::Float(FloatOp::ToInt { signed: true, width: width - 1 }, format),
                &[term],
            );
            (from_integer(format, value) == term).then(|| value.sext(width))
        }
        _ => None,
    }
}

pub(super) fn of_integers(parts: &[Term], lemmas: &mut Lemmas) {
    let is_conversion = |it: &Term| matches!(it.op(), Some(Op::Float(FloatOp::FromInt { .. }, _)));
    let mut conversions = Vec::from_iter(parts.iter().copied().filter(is_conversion));
    let Some(width) = conversions.iter().map(|it| it.arg(0).width() + 1).max() else { return };
    if width > WIDEST + 1 || conversions.len() > MOST_CONVERSIONS {
        return;
    }
    for &part in parts {
        let Some(Op::Float(op @ (FloatOp::Add | FloatOp::Mul), format)) = part.op() else {
            continue;
        };
        // An operand, and whether it is negated.
        let operand = |it: Term| match it.args_of(Op::Float(FloatOp::Neg, format)) {
            Some(inner) => Some((integer(inner[0], format, width)?, true)),
            None => Some((integer(it, format, width)?, false)),
        };
        let Some((a, b)) = operand(part.arg(0)).zip(operand(part.arg(1))) else { continue };
        let is_exact = |it: Term| match 1u64.checked_shl(format.fraction() + 1) {
            Some(limit) => magnitude(it).zext(width.max(u64::BITS)).is_below(limit + 1),
            None => Bool::yes(),
        };
        let [x, y] = [a, b].map(|(it, is_negated)| if is_negated { it.neg() } else { it });
        let result = match op {
            FloatOp::Add => x.sext(2 * width).add(&y.sext(2 * width)),
            _ => x.sext(2 * width).mul(&y.sext(2 * width)),
        };
        // The other lemmas and the circuit give a zero its sign.
        let (converted, are_exact) =
            (from_integer(format, result), is_exact(a.0).and(&is_exact(b.0)));
        lemmas.state(are_exact.and(&result.is_nonzero()), part.equals(&converted));
        lemmas
            .state(are_exact.and(&result.is_zero()), part.extract(0, format.width() - 1).is_zero());
        conversions.extend(is_conversion(&converted).then_some(converted));
    }
    for (at, first) in conversions.iter().enumerate() {
        let Some(Op::Float(_, format)) = first.op() else { continue };
        let values = |it: &Term| integer(*it, format, 2 * width + 1);
        for (second, value) in conversions[..at].iter().filter_map(|it| Some((it, values(it)?))) {
            values(first)
                .into_iter()
                .for_each(|own| lemmas.state(own.equals(&value), first.equals(second)));
        }
    }
}
