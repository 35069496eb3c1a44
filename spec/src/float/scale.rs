//! `ldexp` and `frexp`. Both work in a wider format, where every number is normal and scaling is exact.

use super::literal;
use crate::fault::Result;
use crate::instruction::float::{ieee, is_in_class};
use crate::run::Run;
use irlaw_smt::{BitVec, Bits, Bool, FloatOp, Format};

/// Zeros, infinities and NaNs, as a mask of `llvm.is.fpclass`.
pub const SPECIAL: u32 = 0b10_0110_0111;

pub fn wider<B: Bits>(run: &Run<B>, format: Format) -> Result<Format> {
    match format {
        Format::Quad => run.unsupported("scaling of fp128"),
        Format::Double => Ok(Format::Quad),
        _ => Ok(Format::Double),
    }
}

/// Gives `x` another biased exponent in the `wide` format, and rounds it back.
fn with_exponent<B: Bits>([format, wide]: [Format; 2], x: &B, exponent: impl FnOnce(B) -> B) -> B {
    let bits = ieee(FloatOp::Convert(wide), format, std::slice::from_ref(x));
    let exponent = exponent(bits.extract(wide.fraction(), wide.exponent()));
    let scaled =
        B::concat(&[bits.extract(0, wide.fraction()), exponent, bits.is_negative().bits()]);
    let same = ieee(FloatOp::Identity, format, std::slice::from_ref(x));
    is_in_class(format, x, SPECIAL).select(&same, &ieee(FloatOp::Convert(format), wide, &[scaled]))
}

/// `x` times two to the signed power `n`, rounded once.
pub fn scaled<B: Bits>(formats: [Format; 2], x: &B, n: &B) -> B {
    let (format, n) = (formats[0], n.sext(n.width().max(16)));
    // That is a plain product if the power of two is a normal number.
    let bias = (1 << (format.exponent() - 1)) - 1;
    if let Some(power) =
        n.known().and_then(|it| it.to_i128()).filter(|it| (1 - bias..bias).contains(it))
    {
        return ieee(
            FloatOp::Mul,
            format,
            &[x.clone(), literal(format, libm::ldexp(1.0, power as i32))],
        );
    }
    // Past this, every number overflows or vanishes.
    let most = 2 * bias + i128::from(format.fraction()) + 3;
    let [low, high] = [-most, most].map(|it| B::constant(BitVec::from_signed(n.width(), it)));
    let n = n.slt(&low).select(&low, &high.slt(&n).select(&high, &n));
    with_exponent(formats, x, |exponent| exponent.add(&n.zext(exponent.width())))
}

/// The fraction of `x`, from a half up to one.
pub fn fraction<B: Bits>(formats: [Format; 2], x: &B) -> B {
    with_exponent(formats, x, |exponent| exponent.like((1 << (exponent.width() - 1)) - 2))
}

/// The power of two that goes with [`fraction`], and whether `x` has one.
pub fn exponent<B: Bits>([format, wide]: [Format; 2], x: &B) -> (B, Bool<B>) {
    let bits = ieee(FloatOp::Convert(wide), format, std::slice::from_ref(x));
    let power = bits
        .extract(wide.fraction(), wide.exponent())
        .zext(16)
        .sub(&B::int(16, (1 << (wide.exponent() - 1)) - 2));
    (
        is_in_class(format, x, SPECIAL).select(&power.like(0), &power),
        is_in_class(format, x, 0b10_0000_0111).not(),
    )
}
