//! What is true of an operation whatever its digits are: the results for NaNs, infinities, zeros and
//! ones, and the sign. It takes a few comparisons, where the exact circuit takes thousands of gates.

use super::number::{Float, bias};
use crate::{Bits, Bool, FloatOp, Format};

fn is_one<B: Bits>(x: &Float<B>) -> Bool<B> {
    let exponent = B::int(x.format.exponent(), bias(x.format) as u64);
    x.magnitude().equals(&B::concat(&[B::zero(x.format.fraction()), exponent]))
}

/// Holds if `result` is that of the operation, and for many other values too.
pub(crate) fn is_plausible<B: Bits>(
    op: FloatOp,
    format: Format,
    args: &[B],
    result: &B,
) -> Bool<B> {
    if !super::is_arithmetic(op) || matches!(op, FloatOp::ToInt { .. }) {
        return Bool::yes();
    }
    let float = |bits: &B, format| Float { bits: bits.clone(), format };
    let own_format = if let FloatOp::Convert(to) = op { to } else { format };
    let (a, r) = (float(&args[0], format), float(result, own_format));
    let b = float(args.get(1).unwrap_or(&args[0]), format);
    let has_size_of = |x: &Float<B>| r.magnitude().equals(&x.magnitude());
    let both = |test: fn(&Float<B>) -> Bool<B>| test(&a).and(&test(&b));
    let either = |test: fn(&Float<B>) -> Bool<B>| test(&a).or(&test(&b));
    // When the result is a NaN though no operand is, and what holds of any other result.
    let (is_invalid, facts) = match op {
        FloatOp::FromInt { signed } => {
            let sign = args[0].is_negative().and(&Bool::constant(signed));
            return Bool::all([
                r.is_nan().not(),
                r.sign().iff(&sign),
                r.is_zero().iff(&args[0].is_zero()),
            ]);
        }
        FloatOp::Add => {
            let (opposed, cancel) = (a.sign().xor(&b.sign()), a.magnitude().equals(&b.magnitude()));
            let larger = a.magnitude().ult(&b.magnitude()).choose(&b.sign(), &a.sign());
            let facts = vec![
                r.is_zero().iff(&cancel.and(&opposed).or(&both(Float::is_zero))),
                r.sign().iff(&cancel.and(&opposed).not().and(&larger)),
                a.is_zero().implies(&has_size_of(&b)),
                b.is_zero().implies(&has_size_of(&a)),
                either(Float::is_infinite).implies(&r.is_infinite()),
            ];
            (both(Float::is_infinite).and(&opposed), facts)
        }
        FloatOp::Mul => {
            let facts = vec![
                r.sign().iff(&a.sign().xor(&b.sign())),
                either(Float::is_zero).implies(&r.is_zero()),
                either(Float::is_infinite).implies(&r.is_infinite()),
                is_one(&a).implies(&has_size_of(&b)),
                is_one(&b).implies(&has_size_of(&a)),
            ];
            (either(Float::is_zero).and(&either(Float::is_infinite)), facts)
        }
        FloatOp::Div => {
            let facts = vec![
                r.sign().iff(&a.sign().xor(&b.sign())),
                a.is_zero().or(&b.is_infinite()).implies(&r.is_zero()),
                a.is_infinite().or(&b.is_zero()).implies(&r.is_infinite()),
                is_one(&b).implies(&has_size_of(&a)),
                a.magnitude().equals(&b.magnitude()).implies(&is_one(&r)),
            ];
            (both(Float::is_zero).or(&both(Float::is_infinite)), facts)
        }
        FloatOp::Rem => {
            let facts = vec![
                r.sign().iff(&a.sign()),
                r.magnitude().ult(&b.magnitude()),
                a.magnitude().ult(&b.magnitude()).implies(&has_size_of(&a)),
            ];
            (a.is_infinite().or(&b.is_zero()), facts)
        }
        FloatOp::Sqrt => {
            let is_kept = Bool::any([a.is_zero(), a.is_infinite(), is_one(&a)]);
            let facts = vec![
                r.sign().iff(&a.sign()),
                is_kept.implies(&has_size_of(&a)),
                r.is_zero().iff(&a.is_zero()),
                r.is_infinite().iff(&a.is_infinite()),
            ];
            (a.sign().and(&a.is_zero().not()), facts)
        }
        FloatOp::Round(_) | FloatOp::Convert(_) => {
            let facts = vec![
                r.sign().iff(&a.sign()),
                a.is_zero().implies(&r.is_zero()),
                a.is_infinite().implies(&r.is_infinite()),
            ];
            (Bool::no(), facts)
        }
        FloatOp::Fma => {
            let c = float(&args[2], format);
            let has_nan = either(Float::is_nan).or(&c.is_nan());
            let is_invalid = either(Float::is_zero).and(&either(Float::is_infinite));
            let is_opposed = a.sign().xor(&b.sign()).xor(&c.sign());
            let cancels = Bool::all([either(Float::is_infinite), c.is_infinite(), is_opposed]);
            return r.is_nan().iff(&Bool::any([has_nan, is_invalid, cancels]));
        }
        _ => return Bool::yes(),
    };
    let is_nan = either(Float::is_nan).or(&is_invalid);
    r.is_nan().iff(&is_nan).and(&is_nan.or(&Bool::all(facts)))
}
