//! What floats do beyond IEEE 754: flushed denormals, the rewrites that fast-math flags allow, and the
//! maths library.

pub(crate) mod algebra;
mod form;
mod fusion;
pub(crate) mod library;
mod modes;
pub mod reduction;
pub(crate) mod scale;

pub(crate) use algebra::Algebra;
pub use modes::{MODE_KEYS, Modes};
pub(crate) use modes::{flush_input, flush_output, is_malformed_mode, note_special};

use irlaw_ir::FloatKind;
use irlaw_smt::{BitVec, Bits, FloatOp, Format, Op};

/// `None` for the types that are not of IEEE 754.
pub fn format_of(kind: FloatKind) -> Option<Format> {
    match kind {
        FloatKind::Half => Some(Format::Half),
        FloatKind::BFloat => Some(Format::BFloat),
        FloatKind::Float => Some(Format::Single),
        FloatKind::Double => Some(Format::Double),
        FloatKind::Fp128 => Some(Format::Quad),
        FloatKind::X86Fp80 | FloatKind::PpcFp128 => None,
    }
}

/// The float that is nearest to `value`.
pub fn literal<B: Bits>(format: Format, value: f64) -> B {
    let double = BitVec::int(64, value.to_bits());
    B::constant(if format == Format::Double {
        double
    } else {
        BitVec::apply(Op::Float(FloatOp::Convert(format), Format::Double), &[double])
    })
}

/// The value of a float, if that is plain to see and a `double` can hold it.
pub(crate) fn known_value<B: Bits>(format: Format, bits: &B) -> Option<f64> {
    let bits = bits.known().filter(|_| format != Format::Quad)?;
    let double = if format == Format::Double {
        bits
    } else {
        BitVec::apply(Op::Float(FloatOp::Convert(Format::Double), format), &[bits])
    };
    double.to_u64().map(f64::from_bits)
}
