//! The circuits on concrete bits, against `rustc_apfloat`.

use crate::samples::{FORMATS, every_input, float_input, float_operations};
use crate::{BitVec, Bits, FloatOp, Format, Op};

fn compare(op: FloatOp, format: Format, args: &[BitVec]) {
    let expected = BitVec::apply(Op::Float(op, format), args);
    assert_eq!(super::apply(op, format, args), expected, "{op:?} {format:?} {args:?}");
    let is_plausible = super::is_plausible(op, format, args, &expected);
    assert!(is_plausible.is_surely(true), "{op:?} {format:?} {args:?}");
}

#[test]
fn unary_operations_agree_on_every_half() {
    for (op, widths) in float_operations(Format::Half) {
        let slow = matches!(op, FloatOp::ToInt { width: 130, .. });
        if widths.iter().sum::<u32>() <= 17 && !slow {
            every_input(&widths).for_each(|args| compare(op, Format::Half, &args));
        }
    }
}

#[test]
fn operations_agree_on_seeded_values() {
    let mut rng = fastrand::Rng::with_seed(1);
    for format in FORMATS {
        for (op, widths) in float_operations(format) {
            let count = 4000 * widths.len().pow(2) * 16 / format.width() as usize;
            for _ in 0..count {
                compare(op, format, &float_input(&mut rng, op, format, &widths));
            }
        }
    }
}
