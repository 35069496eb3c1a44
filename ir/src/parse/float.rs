//! Floating-point literals, in the forms of LLVM 23 and in the older hexadecimal ones.

use super::integer::trimmed;
use super::{Fault, Parser, Result};
use crate::{FloatKind, Words};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// The encoding, or why there is none.
type Encoded = std::result::Result<u128, &'static str>;

const MALFORMED: &str = "this is not a floating-point number";
const INEXACT: &str = "the type cannot hold this value exactly";
const INEXACT_DECIMAL: &str =
    "the type cannot hold this decimal exactly; write the nearest value in hexadecimal";
const OUT_OF_RANGE: &str = "this number is too large or too small for its type";

impl Parser<'_> {
    pub fn float(&mut self, kind: FloatKind) -> Result<Words> {
        let (text, start) = (self.spelling(), self.span());
        self.check_number_length()?;
        self.advance();
        let (negative, magnitude) = (text.starts_with('-'), unsigned(text));
        let signed = magnitude.len() < text.len();
        let encoded = match magnitude {
            "nan" | "snan" if self.at(b'(') => {
                let payload = self.parenthesized()?.trim().strip_prefix("0x").ok_or(MALFORMED);
                payload.and_then(hex).and_then(|it| nan(kind, negative, magnitude == "nan", it))
            }
            "nan" | "qnan" if signed || self.loose => nan(kind, negative, true, 0),
            "inf" if signed || self.loose => Ok(infinity(kind, negative)),
            _ => literal(text, kind, self.loose),
        };
        let bits = encoded.map_err(|cause| Fault::new(self.since(start), cause))?;
        Ok(trimmed(Words::from_buf([bits as u64, (bits >> 64) as u64])))
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn hex(digits: &str) -> Encoded {
    u128::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+')).ok_or(MALFORMED)
}

fn literal(text: &str, kind: FloatKind, loose: bool) -> Encoded {
    let is_full = |digits: &str| digits.len() * 4 == kind.bits() as usize;
    if let Some(digits) = text.strip_prefix("f0x") {
        return if is_full(digits) {
            hex(digits)
        } else {
            Err("`f0x` needs one digit for every 4 bits")
        };
    }
    match text.strip_prefix("0x").filter(|digits| !digits.contains(['.', 'p', 'P'])) {
        Some(digits) if loose && is_full(digits) && hex(digits).is_ok() => hex(digits),
        Some(digits) => legacy(digits, kind),
        None if !is_positional(unsigned(text)) => Err(MALFORMED),
        None if !loose && !text.contains('.') => Err("a float needs a decimal point, as in `1.0`"),
        None if !loose && kind.bits() <= 64 && !text.contains('x') => through_double(text, kind),
        None => rounded(text, kind),
    }
}

/// Whether `text` is like `1`, `1.5e-3` or `0x1.8p3`.
fn is_positional(text: &str) -> bool {
    let (text, radix, letters) = match text.strip_prefix("0x") {
        Some(rest) => (rest, 16, ['p', 'P']),
        None => (text, 10, ['e', 'E']),
    };
    let absent = if radix == 10 { "0" } else { "" };
    let (significand, exponent) = text.split_once(letters).unwrap_or((text, absent));
    let (whole, fraction) = significand.split_once('.').unwrap_or((significand, ""));
    let digits = |text: &str| text.chars().all(|digit| digit.is_digit(radix));
    !whole.is_empty() && digits(whole) && digits(fraction) && exponent.parse::<i16>().is_ok()
}

/// What follows `0x`: the bits of a `double`, or a letter for the type and then its own bits.
fn legacy(digits: &str, kind: FloatKind) -> Encoded {
    use FloatKind::*;
    let fit =
        |bits: u128| if bits >> 1 >> (kind.bits() - 1) == 0 { Ok(bits) } else { Err(INEXACT) };
    match (digits.as_bytes(), kind) {
        ([b'H', ..], Half) | ([b'R', ..], BFloat) => fit(hex(&digits[1..])?),
        ([b'K', rest @ ..], X86Fp80) if rest.len() == 20 => hex(&digits[1..]),
        // These two have their low half first.
        ([b'L', rest @ ..], Fp128) | ([b'M', rest @ ..], PpcFp128) if rest.len() == 32 => {
            Ok(hex(&digits[1..])?.rotate_left(64))
        }
        ([b'H' | b'R' | b'K' | b'L' | b'M', ..], _) => {
            Err("the letter or length is for another type")
        }
        _ => from_double(hex(digits)?.try_into().map_err(|_| INEXACT)?, kind),
    }
}

fn from_double(bits: u64, kind: FloatKind) -> Encoded {
    fn exactly<F: Float>(bits: u64) -> Encoded
    where
        Double: FloatConvert<F>,
    {
        let mut lossy = false;
        let converted: F = Double::from_bits(bits.into()).convert(&mut lossy).value;
        if lossy { Err(INEXACT) } else { Ok(converted.to_bits()) }
    }
    match kind {
        FloatKind::Double | FloatKind::PpcFp128 => Ok(bits.into()),
        // A conversion would make a signalling NaN quiet.
        _ if f64::from_bits(bits).is_nan() => {
            let fraction = u128::from(bits) << (128 - fraction_bits(FloatKind::Double));
            let kept = fraction >> (128 - fraction_bits(kind));
            let lost = fraction << fraction_bits(kind) != 0;
            if lost { Err(INEXACT) } else { Ok(infinity(kind, bits >> 63 == 1) | kept) }
        }
        FloatKind::Half => exactly::<Half>(bits),
        FloatKind::BFloat => exactly::<BFloat>(bits),
        FloatKind::Float => exactly::<Single>(bits),
        FloatKind::X86Fp80 => exactly::<X87DoubleExtended>(bits),
        FloatKind::Fp128 => exactly::<Quad>(bits),
    }
}

/// LLVM rounds a decimal to a `double`, which a narrower type must then hold exactly.
fn through_double(text: &str, kind: FloatKind) -> Encoded {
    let double: f64 = text.parse().map_err(|_| MALFORMED)?;
    from_double(double.to_bits(), kind).map_err(|_| INEXACT_DECIMAL)
}

fn rounded(text: &str, kind: FloatKind) -> Encoded {
    fn nearest<F: Float>(text: &str) -> Encoded {
        let parsed = F::from_str_r(text, Round::NearestTiesToEven).map_err(|_| MALFORMED)?;
        let vanished = parsed.value.is_zero() && parsed.status != Status::OK;
        if vanished || parsed.value.is_infinite() {
            Err(OUT_OF_RANGE)
        } else {
            Ok(parsed.value.to_bits())
        }
    }
    match kind {
        FloatKind::Half => nearest::<Half>(text),
        FloatKind::BFloat => nearest::<BFloat>(text),
        FloatKind::Float => nearest::<Single>(text),
        FloatKind::Double => nearest::<Double>(text),
        FloatKind::X86Fp80 => nearest::<X87DoubleExtended>(text),
        FloatKind::Fp128 => nearest::<Quad>(text),
        FloatKind::PpcFp128 => nearest::<DoubleDouble>(text),
    }
}

/// The bits after the binary point. The special values of `ppc_fp128` are those of its first half.
fn fraction_bits(kind: FloatKind) -> u32 {
    match kind {
        FloatKind::Half => 10,
        FloatKind::BFloat => 7,
        FloatKind::Float => 23,
        FloatKind::Double | FloatKind::PpcFp128 => 52,
        FloatKind::X86Fp80 => 63,
        FloatKind::Fp128 => 112,
    }
}

fn infinity(kind: FloatKind, negative: bool) -> u128 {
    let sign = if kind == FloatKind::PpcFp128 { 63 } else { kind.bits() - 1 };
    (u128::from(negative) << sign) | ((1 << sign) - (1 << fraction_bits(kind)))
}

fn nan(kind: FloatKind, negative: bool, quiet: bool, payload: u128) -> Encoded {
    let quiet_bit = 1 << (fraction_bits(kind) - 1);
    if payload >= quiet_bit || (payload == 0 && !quiet) {
        return Err("a NaN of this type cannot have this payload");
    }
    Ok(infinity(kind, negative) | payload | if quiet { quiet_bit } else { 0 })
}
