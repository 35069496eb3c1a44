//! Rules that take a lane as a string of bits, or as a polynomial over GF(2).

use crate::intrinsic::integer::{carryless_product, leading_zeros};
use crate::value::pick;
use irlaw_smt::{Bits, Bool, Op};
use std::sync::LazyLock;

/// The polynomial of AES, x^8 + x^4 + x^3 + x + 1, which makes bytes a field.
const AES_POLYNOMIAL: u64 = 0x11b;

/// Each bit from `then` where `mask` has it set, and from `otherwise` elsewhere.
pub fn blend<B: Bits>(mask: &B, then: &B, otherwise: &B) -> B {
    mask.and(then).or(&mask.not().and(otherwise))
}

/// As many low bits set as `count` says, which may be more than there are.
pub fn low_mask<B: Bits>(count: &B) -> B {
    B::ones(count.width()).shl(count).not()
}

/// How many bits after the sign equal it.
pub fn leading_signs<B: Bits>(value: &B) -> B {
    let rest = value.width() - 1;
    leading_zeros(&value.extract(1, rest).xor(&value.extract(0, rest))).zext(value.width())
}

/// The bits of `value` that `mask` has set, side by side at the low end.
pub fn extract<B: Bits>(value: &B, mask: &B) -> B {
    (0..value.width()).rfold(value.like(0), |found, at| {
        let longer = B::concat(&[value.extract(at, 1), found.extract(0, found.width() - 1)]);
        mask.bit(at).select(&longer, &found)
    })
}

/// The low bits of `value`, each at the next place that `mask` has set.
pub fn deposit<B: Bits>(value: &B, mask: &B) -> B {
    let mut rest = value.clone();
    let bits = (0..value.width()).map(|at| {
        let bit = mask.bit(at).and(&rest.bit(0)).bits();
        rest = mask.bit(at).select(&rest.lshr(&rest.like(1)), &rest);
        bit
    });
    B::concat(&Vec::from_iter(bits))
}

/// The function of `operands` with this truth table, on each bit. The first operand is the most
/// significant bit of a place in the table.
pub fn truth_table<B: Bits>(table: u64, operands: &[B], width: u32) -> B {
    let Some((first, rest)) = operands.split_first() else {
        return B::int(1, table & 1).sext(width);
    };
    let (then, otherwise) = (table >> (1 << rest.len()), table);
    blend(first, &truth_table(then, rest, width), &truth_table(otherwise, rest, width))
}

/// The whole product of two polynomials, which is twice as wide.
pub fn polynomial_product<B: Bits>(a: &B, b: &B) -> B {
    carryless_product(&a.zext(2 * a.width()), &b.zext(2 * a.width()))
}

/// The product of two bytes in the field of AES.
pub fn field_product<B: Bits>(a: &B, b: &B) -> B {
    let whole = carryless_product(&a.zext(15), &b.zext(15));
    let rest = (8..15).rfold(whole, |rest: B, at| {
        rest.bit(at).select(&rest.xor(&rest.like(AES_POLYNOMIAL << (at - 8))), &rest)
    });
    rest.zext(8)
}

/// The inverse of each byte in that field, where zero stands for its own. The powers of x + 1 are all
/// the bytes but zero, and the 255th is one.
static INVERSES: LazyLock<[u64; 256]> = LazyLock::new(|| {
    let times = |it: &u64| Some(it ^ it << 1 ^ if it & 0x80 == 0 { 0 } else { AES_POLYNOMIAL });
    let powers = Vec::from_iter(std::iter::successors(Some(1), times).take(256));
    let mut table = [0; 256];
    powers.iter().zip(powers.iter().rev()).for_each(|(a, b)| table[*a as usize] = *b);
    table
});

pub fn field_inverse<B: Bits>(byte: &B) -> B {
    match byte.known().and_then(|it| it.to_u64()) {
        Some(known) => byte.like(INVERSES[known as usize]),
        None => pick(byte, INVERSES.map(|it| byte.like(it)).into(), Bool::select),
    }
}

pub fn parity<B: Bits>(value: &B) -> B {
    B::apply(Op::Xor, &Vec::from_iter((0..value.width()).map(|at| value.extract(at, 1))))
}

/// The polynomials of CRC-32 and CRC-32C, with their bits reversed.
pub const CRC32: u64 = 0xedb8_8320;
pub const CRC32C: u64 = 0x82f6_3b78;

/// The 32 bits of `state`, after all bits of `data`, the lowest first.
pub fn checksum<B: Bits>(polynomial: u64, state: &B, data: &B) -> B {
    (0..data.width()).fold(state.zext(32), |state, at| {
        let carry = state.bit(0).xor(&data.bit(at)).bits().sext(32);
        state.lshr(&state.like(1)).xor(&carry.and(&state.like(polynomial)))
    })
}
