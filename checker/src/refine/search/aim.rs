//! What each part of the source's value would have to be, for the whole to be the target's.

use crate::refine::kernel::{Mark, Question, substitution};
use irlaw_smt::{Bits, FloatOp, Format, Op, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// So many parts are followed, and no operation on more is undone.
const MOST: usize = 256;

/// The wanted value of each part of `src` that has a choice, and that only steps which can be undone
/// part from the top. Of several operands with choices, the one at the index `way` gives the value, and
/// the others are to be neutral.
pub fn aims(question: &Question, src: Term, wanted: Term, way: usize) -> FxHashMap<Term, Term> {
    let has_choice = |term: &Term| question.has(*term, Mark::SourceChoice);
    // For each term, values for rows of its bits, by their lowest.
    let mut open: BTreeMap<Term, BTreeMap<u32, Term>> = BTreeMap::new();
    open.extend((src.width() == wanted.width()).then(|| (src, [(0, wanted)].into())));
    let mut aims = FxHashMap::default();
    while let Some((term, rows)) = open.pop_last().filter(|_| aims.len() < MOST) {
        let wanted = *aims.entry(term).or_insert(joined(term.width(), rows));
        let mut aim = |part: Term, low: u32, value: Term| {
            if has_choice(&part) {
                open.entry(part).or_default().entry(low).or_insert(value);
            }
        };
        let args = term.args();
        match term.op() {
            Some(Op::Not) => aim(args[0], 0, wanted.not()),
            Some(Op::Ite) => args[1..].iter().for_each(|branch| aim(*branch, 0, wanted)),
            Some(Op::Extract { low, .. }) => aim(args[0], low, wanted),
            Some(Op::Concat) => {
                let mut low = 0;
                for part in args {
                    aim(part, 0, wanted.extract(low, part.width()));
                    low += part.width();
                }
            }
            Some(op @ (Op::Xor | Op::Add | Op::Mul | Op::And | Op::Or)) if term.is_within(MOST) => {
                let (free, fixed): (Vec<Term>, Vec<Term>) = args.into_iter().partition(has_choice);
                let value = match op {
                    Op::Xor => fixed.iter().fold(wanted, |value, it| value.xor(it)),
                    Op::Add => fixed.iter().fold(wanted, |value, it| value.sub(it)),
                    _ => wanted,
                };
                let neutral = if op == Op::And {
                    Term::ones(term.width())
                } else {
                    term.like((op == Op::Mul).into())
                };
                let main = way % free.len().max(1);
                for (at, part) in free.iter().enumerate() {
                    // A part that cannot be steered is taken where its choices are zero.
                    let others = free
                        .iter()
                        .filter(|it| op == Op::Add && *it != part)
                        .map(|it| at_zero(question, *it));
                    match at == main {
                        true => aim(*part, 0, others.fold(value, |value, it| value.sub(&it))),
                        false if op != Op::Add => aim(*part, 0, neutral),
                        false => {}
                    }
                }
            }
            Some(Op::Float(FloatOp::WithNan | FloatOp::Identity, _)) => aim(args[0], 0, wanted),
            Some(Op::Float(FloatOp::Neg, _)) => {
                aim(args[0], 0, wanted.xor(&Term::signed_min(term.width())))
            }
            Some(Op::Float(op @ (FloatOp::Add | FloatOp::Mul | FloatOp::Div), format))
                if args.iter().all(has_choice) =>
            {
                let one = Term::apply(
                    Op::Float(FloatOp::FromInt { signed: false }, format),
                    &[Term::ones(1)],
                );
                aim(args[0], 0, wanted);
                aim(
                    args[1],
                    0,
                    if op == FloatOp::Add { Term::signed_min(term.width()) } else { one },
                );
            }
            _ => {}
        }
    }
    aims
}

fn at_zero(question: &Question, term: Term) -> Term {
    let choices = question.source_choices(&[term]);
    substitution(&choices, &Vec::from_iter(choices.iter().map(|it| it.like(0)))).rewrite(term)
}

/// The rows as one value, with zeros between them.
fn joined(width: u32, rows: BTreeMap<u32, Term>) -> Term {
    let (mut parts, mut end) = (Vec::new(), 0);
    for (low, row) in rows {
        if low >= end {
            parts.extend((low > end).then(|| Term::zero(low - end)).into_iter().chain([row]));
            end = low + row.width();
        }
    }
    Term::concat(&parts).zext(width)
}

/// The format of a float operation's result.
fn format_of(term: Term) -> Option<Format> {
    match term.op()? {
        Op::Float(FloatOp::Convert(format), _) | Op::Float(_, format) => Some(format),
        _ => None,
    }
}

/// A value with the payload of `nan` in another format.
fn converted(nan: Term, from: Format, to: Format) -> Term {
    let kept = from.fraction().min(to.fraction());
    let payload = nan.extract(from.fraction() - kept, kept);
    let low = (to.fraction() > kept).then(|| Term::zero(to.fraction() - kept));
    match from == to {
        true => nan,
        false => Term::concat(&Vec::from_iter(low.into_iter().chain([payload]))).zext(to.width()),
    }
}

/// The NaN that a `number` of the source should be if only further arithmetic sees it. With one
/// operand it is that operand, which leaves each later step all its choices. With more it is the
/// target's `result`.
pub fn inner_nan(number: Term, format: Format, result: Term) -> Option<Term> {
    let mut operands = number.args().into_iter().filter(|it| !it.is_constant());
    match (number.op(), operands.next(), operands.next()) {
        (Some(Op::Float(FloatOp::FromInt { .. } | FloatOp::WithNan, _)), ..) => Some(number),
        (Some(Op::Float(FloatOp::ToInt { .. }, _)), ..) => Some(number),
        (Some(Op::Float(_, from)), Some(only), None) => {
            Some(converted(inner_nan(only, from, result)?, from, format))
        }
        (Some(Op::Float(..)), ..) => {
            let formats = [format, Format::Half, Format::Single, Format::Double, Format::Quad];
            let own = format_of(result).into_iter().chain(formats);
            let own = own.into_iter().find(|it| it.width() == result.width())?;
            Some(converted(result, own, format))
        }
        _ => Some(number),
    }
}
