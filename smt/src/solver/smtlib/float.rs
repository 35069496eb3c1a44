//! Operations on floats in SMT-LIB.

use super::expression::constant;
use super::{Sort, Writer};
use crate::{BitVec, Bits, FloatOp, Format, Op, Rounding, Term};

pub(super) fn indices(format: Format) -> String {
    format!("{} {}", format.exponent(), format.fraction() + 1)
}

pub(super) fn decode(bits: &str, format: Format) -> String {
    format!("((_ to_fp {}) {bits})", indices(format))
}

/// Whether `bits` is what an operation gives for `float`.
pub(super) fn encodes(bits: &str, float: &str, format: Format) -> String {
    let identity = Op::Float(FloatOp::Identity, format);
    let nan = constant(&BitVec::apply(identity, &[BitVec::ones(format.width())]));
    format!("(ite (fp.isNaN {float}) (= {bits} {nan}) (= {} {float}))", decode(bits, format))
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::NearestEven => "RNE",
        Rounding::NearestAway => "RNA",
        Rounding::Up => "RTP",
        Rounding::Down => "RTN",
        Rounding::TowardZero => "RTZ",
    }
}

/// SMT-LIB leaves the result open outside the integer's range, so those cases come first.
fn saturating(x: &str, format: Format, signed: bool, width: u32) -> String {
    let power = BitVec::signed_min(width + u32::from(!signed));
    let limit = BitVec::apply(Op::Float(FloatOp::FromInt { signed: false }, format), &[power]);
    let limit = decode(&constant(&limit), format);
    let (least, too_low, function) = match signed {
        true => (BitVec::signed_min(width), format!("(fp.leq {x} (fp.neg {limit}))"), "fp.to_sbv"),
        false => (BitVec::zero(width), format!("(fp.isNegative {x})"), "fp.to_ubv"),
    };
    let [zero, most, least] = [BitVec::zero(width), least.not(), least].map(|c| constant(&c));
    // Between its ends a signed `i1` is always 0, and cvc5 crashes on `fp.to_sbv` of one bit.
    let truncated = if signed && width == 1 {
        zero.clone()
    } else {
        format!("((_ {function} {width}) RTZ {x})")
    };
    let inside = format!("(ite {too_low} {least} {truncated})");
    format!("(ite (fp.isNaN {x}) {zero} (ite (fp.geq {x} {limit}) {most} {inside}))")
}

impl Writer {
    /// SMT-LIB has no function from a float to its encoding, so this declares the bits and says
    /// what they decode to. Just one value fits, so under a quantifier "all that fit" means it.
    pub(super) fn encoding(&mut self, term: Term, format: Format) -> String {
        let written = &self.terms[&term];
        let (float, bits) = (&written.name, format!("{}.bits", written.name));
        if self.encoded.insert(term) {
            let (sort, fits) = (Sort::Bits(format.width()), encodes(&bits, float, format));
            if written.is_bound {
                self.binders.push(format!("({bits} {sort})"));
                self.premises.push(fits);
            } else {
                self.definitions += &format!("(declare-fun {bits} () {sort})\n(assert {fits})\n");
            }
        }
        bits
    }

    pub(super) fn float_operation(
        &mut self,
        op: FloatOp,
        format: Format,
        args: &[Term],
    ) -> (Sort, String) {
        self.has_floats = true;
        let float = Sort::Float(format);
        let plain = |writer: &mut Writer, name: &str| writer.call(name, args, Some(float));
        match op {
            FloatOp::Identity => (float, self.operand(args[0], float)),
            FloatOp::Neg => (float, plain(self, "fp.neg")),
            FloatOp::Abs => (float, plain(self, "fp.abs")),
            FloatOp::Add => (float, plain(self, "fp.add RNE")),
            FloatOp::Mul => (float, plain(self, "fp.mul RNE")),
            FloatOp::Div => (float, plain(self, "fp.div RNE")),
            FloatOp::Fma => (float, plain(self, "fp.fma RNE")),
            FloatOp::Sqrt => (float, plain(self, "fp.sqrt RNE")),
            FloatOp::Rem => unreachable!("a remainder is written as its circuit"),
            FloatOp::Round(rounding) => {
                (float, plain(self, &format!("fp.roundToIntegral {}", mode(rounding))))
            }
            FloatOp::Convert(to) => {
                (Sort::Float(to), plain(self, &format!("(_ to_fp {}) RNE", indices(to))))
            }
            FloatOp::FromInt { signed } => {
                let function = if signed { "to_fp" } else { "to_fp_unsigned" };
                (float, self.call(&format!("(_ {function} {}) RNE", indices(format)), args, None))
            }
            FloatOp::ToInt { signed, width } => {
                let x = self.operand(args[0], float);
                (Sort::Bits(width), saturating(&x, format, signed, width))
            }
            FloatOp::IsNan => (Sort::Bool, plain(self, "fp.isNaN")),
            FloatOp::Less => (Sort::Bool, plain(self, "fp.lt")),
            FloatOp::Equal => (Sort::Bool, plain(self, "fp.eq")),
            FloatOp::WithNan => {
                let [a, b] = [0, 1].map(|index| self.operand(args[index], float));
                let [x, nan] = [0, 1].map(|index| self.bits(args[index]));
                let both = format!("(and (fp.isNaN {a}) (fp.isNaN {b}))");
                (Sort::Bits(format.width()), format!("(ite {both} {nan} {x})"))
            }
        }
    }
}
