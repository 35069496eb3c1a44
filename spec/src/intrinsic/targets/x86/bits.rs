//! Instructions on single bits, on fields of bits, and on polynomials.

use crate::intrinsic::integer::funnel;
use crate::targets::rule::Args;
use crate::targets::rule::bits::{
    CRC32C, blend, checksum, deposit, extract, field_inverse, field_product, low_mask, parity,
    polynomial_product, truth_table,
};
use crate::targets::rule::lanes::{across, groups, in_blocks, map, recut, signs, zip};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::{Bits, Bool};

#[rustfmt::skip]
pub fn tests<B: Bits>(t: &mut Table<B>) {
    t.row("sse2.pmovmskb.128 < avx2.pmovmskb", "v16i8", "i32(T)", sign_mask);
    t.row("sse.movmsk.ps < avx.movmsk.ps.256", "v4f32", "i32(T)", sign_mask);
    t.row("sse2.movmsk.pd < avx.movmsk.pd.256", "v2f64", "i32(T)", sign_mask);
    t.row("sse41.ptest{z,c,nzc}", "v2i64", "i32(T,T) or i32(v4f32,v4f32)", |x| test(x, x.lanes(0), x.lanes(1)));
    t.row("avx.ptest{z,c,nzc}.256", "v4i64", "i32(T,T)", |x| test(x, x.lanes(0), x.lanes(1)));
    t.row("avx.vtest{z,c,nzc}.* < avx.vtest{z,c,nzc}.*.256", "ps=v4f32 pd=v2f64", "i32(T,T)", |x| test(x, &signs(x.lanes(0)), &signs(x.lanes(1))));
    t.row("avx512.ktest{z,c}.*", "b=v8i1 w=v16i1 d=v32i1 q=v64i1", "i32(T,T)", |x| test(x, x.lanes(0), x.lanes(1)));
    t.row("avx512.pternlog.*.128 < avx512.pternlog.*.256 < avx512.pternlog.*.512", "d=v4i32 q=v2i64", "T(T,T,T,i32#0..255)", ternary_logic);
    t.row("avx512.conflict.*.128 < avx512.conflict.*.256 < avx512.conflict.*.512", "d=v4i32 q=v2i64", "T(T)", conflicts);
}

#[rustfmt::skip]
pub fn fields<B: Bits>(t: &mut Table<B>) {
    t.row("bmi.pdep.*", "32=i32 64=i64", "T(T,T)", |x| x.binary(deposit));
    t.row("bmi.pext.*", "32=i32 64=i64", "T(T,T)", |x| x.binary(extract));
    t.row("bmi.bextr.*", "32=i32 64=i64", "T(T,T)", |x| x.binary(field));
    t.row("bmi.bzhi.*", "32=i32 64=i64", "T(T,T)", |x| x.binary(|value, count| value.and(&low_mask(&count.zext(8).zext(x.width)))));
    t.untested(|t| t.row("tbm.bextri.*", "u32=i32 u64=i64", "T(T,T#0..65535)", |x| x.binary(field)));
    t.row("avx512.pmultishift.qb.128 < avx512.pmultishift.qb.256 < avx512.pmultishift.qb.512", "v16i8", "T(T,T)", |x| {
        zip(x.lanes(0), &quadword_of_each(x.lanes(1)), |by, word| funnel(false, word, word, &by.zext(64)).zext(8))
    });
    t.row("avx512.vpshufbitqmb.128 < avx512.vpshufbitqmb.256 < avx512.vpshufbitqmb.512", "v16i8", "P(T,T)", |x| {
        zip(&quadword_of_each(x.lanes(0)), x.lanes(1), |word, at| word.lshr(&at.zext(6).zext(64)).zext(1))
    });
    // SSE4a
    t.row("sse4a.extrq", "v2i64", "T(T,v16i8)", |x| low_field(x, None, [x.low(1), &x.lanes(1)[1]]));
    t.row("sse4a.extrqi", "v2i64", "T(T,i8#0..255,i8#0..255)", |x| low_field(x, None, [x.low(1), x.low(2)]));
    t.row("sse4a.insertqi", "v2i64", "T(T,T,i8#0..255,i8#0..255)", |x| low_field(x, Some(x.low(1)), [x.low(2), x.low(3)]));
    t.row("sse4a.insertq", "v2i64", "T(T,T)", |x| {
        let bytes = recut(x.lanes(1), 8);
        low_field(x, Some(x.low(1)), [&bytes[8], &bytes[9]])
    });
}

#[rustfmt::skip]
pub fn polynomials<B: Bits>(t: &mut Table<B>) {
    t.row("pclmulqdq < pclmulqdq.256 < pclmulqdq.512", "v2i64", "T(T,T,i8#0..255)", |x| {
        let [of_a, of_b] = [0, 4].map(|bit| usize::from(x.flag(2, bit)));
        in_blocks(x.lanes(0), x.lanes(1), |a, b| recut(&zip(&a[of_a..=of_a], &b[of_b..], polynomial_product), 64))
    });
    t.row("sse42.crc32.32.*", "8=i8 16=i16 32=i32", "i32(i32,T)", |x| x.binary(|state, data| checksum(CRC32C, state, data)));
    t.row("sse42.crc32.64.64", "i64", "T(T,T)", |x| x.binary(|state, data| checksum(CRC32C, state, data).zext(64)));
    // GFNI
    t.row("vgf2p8mulb.128 < vgf2p8mulb.256 < vgf2p8mulb.512", "v16i8", "T(T,T)", |x| x.binary(field_product));
    t.row("vgf2p8affineqb.128 < vgf2p8affineqb.256 < vgf2p8affineqb.512", "v16i8", "T(T,T,i8#0..255)", |x| affine(x, x.lanes(0)));
    t.row("vgf2p8affineinvqb.128 < vgf2p8affineinvqb.256 < vgf2p8affineinvqb.512", "v16i8", "T(T,T,i8#0..255)", |x| affine(x, &x.unary(field_inverse)));
}

fn sign_mask<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    vec![across(&signs(x.lanes(0)), |all| B::concat(all).zext(32))]
}

/// The zero flag says that `a & b` has no bit set, and the carry flag that `!a & b` has none.
fn test<B: Bits>(x: &Args<B>, a: &[Lane<B>], b: &[Lane<B>]) -> Vec<Lane<B>> {
    groups([a, b], 1, |[a, b]| {
        let zero = Bool::all(a.iter().zip(b).map(|(a, b)| a.and(b).is_zero()));
        let carry = Bool::all(a.iter().zip(b).map(|(a, b)| a.not().and(b).is_zero()));
        x.choice([&zero, &carry, &zero.or(&carry).not()]).bits().zext(32)
    })
}

/// An operand on which the truth table does not depend is not read.
fn ternary_logic<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let (table, zeros) = (x.constant(3) as u64, x.zeros());
    let matters = |at: usize| (0..8).any(|row| x.flag(3, row) != x.flag(3, row ^ (4 >> at)));
    let operands = [0, 1, 2].map(|at| if matters(at) { x.lanes(at) } else { &zeros });
    groups(operands, x.count, |bits| truth_table(table, &bits.concat(), x.width))
}

/// For each lane, a bit for each earlier one that equals it.
fn conflicts<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let later = (1..x.count).map(|at| {
        across(&x.lanes(0)[..=at], |all| {
            let equals = all[..at].iter().map(|it| it.equals(&all[at]).bits());
            B::concat(&Vec::from_iter(equals)).zext(x.width)
        })
    });
    std::iter::once(x.zero()).chain(later).collect()
}

/// `bextr`: the low byte of `control` is where the field starts, and the next its length.
fn field<B: Bits>(value: &B, control: &B) -> B {
    let [start, length] = [0, 8].map(|low| control.extract(low, 8).zext(value.width()));
    value.lshr(&start).and(&low_mask(&length))
}

/// Takes a field from the low lane, or puts `new` there. The length and the start have six bits each,
/// and a length of zero is 64. The high lane is undefined, as is a field that passes the low one's end.
fn low_field<B: Bits>(x: &Args<B>, new: Option<&Lane<B>>, place: [&Lane<B>; 2]) -> Vec<Lane<B>> {
    let (old, [length, start]) = (x.low(0), place.map(|it| it.bits.zext(6).zext(64)));
    let length = length.is_zero().select(&length.like(64), &length);
    let low = match new {
        Some(new) => {
            let mask = low_mask(&length).shl(&start);
            Lane::from(&[old, new], blend(&mask, &new.bits.shl(&start), &old.bits))
        }
        None => old.with(old.bits.lshr(&start).and(&low_mask(&length))),
    };
    let low = Lane::select(&start.add(&length).is_below(65), &low, &x.undef());
    vec![low.or_poison(&place[0].poison.or(&place[1].poison)), x.undef()]
}

/// For each byte, the 64 bits that it is a part of.
fn quadword_of_each<B: Bits>(bytes: &[Lane<B>]) -> Vec<Lane<B>> {
    recut(bytes, 64).into_iter().flat_map(|word| std::iter::repeat_n(word, 8)).collect()
}

/// Each byte times a matrix of 8 by 8 bits, plus the constant. The top byte of the matrix gives bit 0.
fn affine<B: Bits>(x: &Args<B>, bytes: &[Lane<B>]) -> Vec<Lane<B>> {
    let products = zip(bytes, &quadword_of_each(x.lanes(1)), |byte, matrix| {
        B::concat(&Vec::from_iter(
            (0..8).rev().map(|row| parity(&matrix.extract(8 * row, 8).and(byte))),
        ))
    });
    map(&products, |it| it.xor(&x.low(2).bits))
}
