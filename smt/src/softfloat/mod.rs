//! The floating-point operations as circuits: plain bit-vector operations, with no branch.

mod arithmetic;
mod convert;
mod number;
mod special;
#[cfg(test)]
mod tests;

use crate::{Bits, Bool, FloatOp, Format};
use number::{Float, nan};

pub(crate) use special::is_plausible;

/// Whether the operation's circuit is large, so that it pays to try without it.
pub(crate) fn is_arithmetic(op: FloatOp) -> bool {
    use FloatOp::{Abs, Equal, Identity, IsNan, Less, Neg, WithNan};
    !matches!(op, Identity | Neg | Abs | IsNan | Less | Equal | WithNan)
}

pub(crate) fn apply<B: Bits>(op: FloatOp, format: Format, args: &[B]) -> B {
    let arg = |index: usize| Float { bits: args[index].clone(), format };
    let unless_nan = |bits: B| arg(0).is_nan().select(&nan(format), &bits);
    match op {
        FloatOp::Identity => unless_nan(args[0].clone()),
        FloatOp::Neg => unless_nan(arg(0).with_sign(&arg(0).sign().not())),
        FloatOp::Abs => unless_nan(arg(0).with_sign(&Bool::no())),
        FloatOp::IsNan => arg(0).is_nan().bits(),
        FloatOp::Less => less(&arg(0), &arg(1)).bits(),
        FloatOp::Equal => equal(&arg(0), &arg(1)).bits(),
        FloatOp::WithNan => arg(0).is_nan().and(&arg(1).is_nan()).select(&args[1], &args[0]),
        FloatOp::Add => arithmetic::add(&arg(0), &arg(1)),
        FloatOp::Mul => arithmetic::multiply(&arg(0), &arg(1)),
        FloatOp::Div => arithmetic::divide(&arg(0), &arg(1)),
        FloatOp::Rem => arithmetic::remainder(&arg(0), &arg(1)),
        FloatOp::Fma => arithmetic::multiply_add(&arg(0), &arg(1), &arg(2)),
        FloatOp::Sqrt => arithmetic::square_root(&arg(0)),
        FloatOp::Round(rounding) => unless_nan(convert::to_integral(&arg(0), rounding)),
        FloatOp::Convert(to) => convert::to_format(&arg(0), to),
        FloatOp::FromInt { signed } => convert::from_int(&args[0], signed, format),
        FloatOp::ToInt { signed, width } => convert::to_int(&arg(0), signed, width),
    }
}

fn ordered<B: Bits>(a: &Float<B>, b: &Float<B>) -> Bool<B> {
    a.is_nan().or(&b.is_nan()).not()
}

fn equal<B: Bits>(a: &Float<B>, b: &Float<B>) -> Bool<B> {
    ordered(a, b).and(&a.bits.equals(&b.bits).or(&a.is_zero().and(&b.is_zero())))
}

fn less<B: Bits>(a: &Float<B>, b: &Float<B>) -> Bool<B> {
    let (x, y) = (a.magnitude(), b.magnitude());
    let less = a.sign().choose(&b.sign().implies(&y.ult(&x)), &b.sign().not().and(&x.ult(&y)));
    Bool::all([ordered(a, b), a.is_zero().and(&b.is_zero()).not(), less])
}
