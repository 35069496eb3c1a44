//! Shifts and integer arithmetic.

use crate::targets::rule::Args;
use crate::targets::rule::integer::Sign::{self, Signed, Unsigned};
use crate::targets::rule::integer::{Lost, SHIFTS, Shift, dot, fold, total_distance};
use crate::targets::rule::lanes::{across, blocks, groups, in_blocks, pairwise, recut, zip};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

#[rustfmt::skip]
pub fn shifts<B: Bits>(t: &mut Table<B>) {
    // By the low 64 bits of a vector
    t.row("sse2.{psll,psrl,psra}.* < avx2.{psll,psrl,psra}.* < avx512.{psll,psrl,psra}.*.512", "w=v8i16 d=v4i32", "T(T,X)", |x| by_one(x, x.choice(SHIFTS)));
    t.row("sse2.{psll,psrl}.q < avx2.{psll,psrl}.q < avx512.{psll,psrl}.q.512", "v2i64", "T(T,X)", |x| by_one(x, x.choice(SHIFTS)));
    t.row("avx512.psra.q.128 < avx512.psra.q.256 < avx512.psra.q.512", "v2i64", "T(T,X)", |x| by_one(x, Shift::Arithmetic));
    // By a scalar
    t.row("sse2.{pslli,psrli,psrai}.* < avx2.{pslli,psrli,psrai}.* < avx512.{pslli,psrli,psrai}.*.512", "w=v8i16 d=v4i32", "T(T,i32)", |x| by_one(x, x.choice(SHIFTS)));
    t.row("sse2.{pslli,psrli}.q < avx2.{pslli,psrli}.q < avx512.{pslli,psrli}.q.512", "v2i64", "T(T,i32)", |x| by_one(x, x.choice(SHIFTS)));
    t.row("avx512.psrai.q.128 < avx512.psrai.q.256 < avx512.psrai.q.512", "v2i64", "T(T,i32)", |x| by_one(x, Shift::Arithmetic));
    // Each lane by its own amount
    t.row("avx512.{psllv,psrlv,psrav}.w.128 < avx512.{psllv,psrlv,psrav}.w.256 < avx512.{psllv,psrlv,psrav}.w.512", "v8i16", "T(T,T)", |x| by_each(x, x.choice(SHIFTS)));
    t.row("avx2.{psllv,psrlv,psrav}.d < avx2.{psllv,psrlv,psrav}.d.256 < avx512.{psllv,psrlv,psrav}.d.512", "v4i32", "T(T,T)", |x| by_each(x, x.choice(SHIFTS)));
    t.row("avx2.{psllv,psrlv}.q < avx2.{psllv,psrlv}.q.256 < avx512.{psllv,psrlv}.q.512", "v2i64", "T(T,T)", |x| by_each(x, x.choice(SHIFTS)));
    t.row("avx512.psrav.q.128 < avx512.psrav.q.256 < avx512.psrav.q.512", "v2i64", "T(T,T)", |x| by_each(x, Shift::Arithmetic));
}

#[rustfmt::skip]
pub fn sums<B: Bits>(t: &mut Table<B>) {
    t.row("sse2.pavg.* < avx2.pavg.* < avx512.pavg.*.512", "b=v16i8 w=v8i16", "T(T,T)", |x| x.binary(|a, b| Unsigned.average(Lost::Rounded, a, b)));
    t.row("ssse3.psign.*.128 < avx2.psign.*", "b=v16i8 w=v8i16 d=v4i32", "T(T,T)", |x| x.binary(with_sign_of));
    t.row("ssse3.{phadd,phsub}.*.128 < avx2.{phadd,phsub}.*", "w=v8i16 d=v4i32", "T(T,T)", |x| horizontal(x, x.choice([B::add, B::sub])));
    t.row("ssse3.phadd.sw.128 < avx2.phadd.sw", "v8i16", "T(T,T)", |x| horizontal(x, |a, b| Signed.saturating_add(a, b)));
    t.row("ssse3.phsub.sw.128 < avx2.phsub.sw", "v8i16", "T(T,T)", |x| horizontal(x, |a, b| Signed.saturating_sub(a, b)));
    t.row("sse2.psad.bw < avx2.psad.bw < avx512.psad.bw.512", "v16i8", "{i64}(T,T)", |x| x.groups(|[a, b]| total_distance(a, b, 64)));
    t.row("sse41.mpsadbw < avx2.mpsadbw", "v16i8", "D(T,T,i8#0..255) or D(T,T,i32#0..255)", sliding_distances);
    t.row("sse41.phminposuw", "v8i16", "T(T)", least_and_its_place);
    t.row("{addcarry,subborrow}.*", "32=i32 64=i64", "i8,T(i8,T,T)", |x| with_carry(x, x.choice([B::add, B::sub])));
}

#[rustfmt::skip]
pub fn products<B: Bits>(t: &mut Table<B>) {
    t.row("sse2.{pmulh,pmulhu}.w < avx2.{pmulh,pmulhu}.w < avx512.{pmulh,pmulhu}.w.512", "v8i16", "T(T,T)", |x| x.binary(|a, b| x.sign().high_product(a, b)));
    t.row("ssse3.pmul.hr.sw.128 < avx2.pmul.hr.sw < avx512.pmul.hr.sw.512", "v8i16", "T(T,T)", |x| x.binary(rounded_high_product));
    t.row("sse2.pmadd.wd < avx2.pmadd.wd < avx512.pmaddw.d.512", "v8i16", "D(T,T)", |x| x.groups(|[a, b]| dot([Signed; 2], a, b, 32)));
    t.row("ssse3.pmadd.ub.sw.128 < avx2.pmadd.ub.sw < avx512.pmaddubs.w.512", "v16i8", "D(T,T)", |x| x.groups(|[a, b]| saturated_byte_products(a, b)));
    t.row("avx512.vpmadd52{l,h}.uq.128 < avx512.vpmadd52{l,h}.uq.256 < avx512.vpmadd52{l,h}.uq.512", "v2i64", "T(T,T,T)", |x| {
        x.ternary(|sum, a, b| sum.add(&Unsigned.product(&a.zext(52), &b.zext(52)).extract(x.choice([0, 52]), 52).zext(64)))
    });
    // VNNI
    t.row("avx512.vpdpbusd{,s}.128 < avx512.vpdpbusd{,s}.256 < avx512.vpdpbusd{,s}.512", "v4i32", "T(T,Q,Q) or T(T,T,T)", |x| accumulate(x, [Unsigned, Signed], 8));
    t.row("avx512.vpdpwssd{,s}.128 < avx512.vpdpwssd{,s}.256 < avx512.vpdpwssd{,s}.512", "v4i32", "T(T,H,H) or T(T,T,T)", |x| accumulate(x, [Signed; 2], 16));
}

fn by_one<B: Bits>(x: &Args<B>, shift: Shift) -> Vec<Lane<B>> {
    let lanes = x.lanes(1);
    let amount = across(&lanes[..lanes.len().div_ceil(2)], B::concat);
    zip(x.lanes(0), &x.repeated(vec![amount]), |value, by| shift.apply(value, by))
}

fn by_each<B: Bits>(x: &Args<B>, shift: Shift) -> Vec<Lane<B>> {
    x.binary(|value, by| shift.apply(value, by))
}

/// `a`, `-a` or zero, as `b` is positive, negative or zero.
fn with_sign_of<B: Bits>(a: &B, b: &B) -> B {
    b.is_negative().select(&a.neg(), &b.is_zero().select(b, a))
}

/// In each block, the pairs of neighbours of the first operand, and then those of the second.
fn horizontal<B: Bits>(x: &Args<B>, rule: fn(&B, &B) -> B) -> Vec<Lane<B>> {
    in_blocks(x.lanes(0), x.lanes(1), |a, b| pairwise(&[a, b].concat(), rule))
}

/// `mpsadbw`: four bytes of the second operand against eight windows of the first. Three bits of the
/// constant say, for each block, where those start.
fn sliding_distances<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let mut control = x.constant(2) as usize;
    in_blocks(x.lanes(0), x.lanes(1), |a, b| {
        let (a, b) = (&a[control & 4..], &b[4 * (control & 3)..][..4]);
        control >>= 3;
        let windows = a.windows(4).take(8);
        windows.flat_map(|a| groups([a, b], 1, |[a, b]| total_distance(a, b, 16))).collect()
    })
}

fn least_and_its_place<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let least = |all: &[B]| fold(all, |a, b| Unsigned.min(a, b));
    let place = |all: &[B]| {
        let least = least(all);
        let places = all.iter().enumerate();
        places.rfold(least.like(0), |later, (at, it)| {
            it.equals(&least).select(&it.like(at as u64), &later)
        })
    };
    x.zero_padded(
        blocks(x.lanes(0)).flat_map(|it| [across(it, least), across(it, place)]).collect(),
    )
}

/// The carry that comes out, and the result. Any carry that comes in but zero counts as one.
fn with_carry<B: Bits>(x: &Args<B>, rule: fn(&B, &B) -> B) -> Vec<Lane<B>> {
    let [carry, a, b] = [0, 1, 2].map(|at| x.low(at));
    let width = a.bits.width();
    let [carry_in, left, right] =
        [&carry.bits.is_nonzero().bits(), &a.bits, &b.bits].map(|it| it.zext(width + 1));
    let whole = Lane::from(&[carry, a, b], rule(&rule(&left, &right), &carry_in));
    vec![whole.with(whole.bits.extract(width, 1).zext(8)), whole.with(whole.bits.zext(width))]
}

/// `pmulhrsw`: the product over 2^15, rounded. It wraps if both operands are the least value.
fn rounded_high_product<B: Bits>(a: &B, b: &B) -> B {
    let high = Signed.product(a, b).extract(14, 18);
    high.add(&high.like(1)).extract(1, 16)
}

/// `pmaddubsw`: two products of an unsigned and a signed byte, added with saturation.
fn saturated_byte_products<B: Bits>(a: &[B], b: &[B]) -> B {
    let [first, second] = [0, 1].map(|at| a[at].zext(16).mul(&b[at].sext(16)));
    // With small constant weights, as most are, the sum always fits.
    let weight = |it: &B| Some(it.known()?.to_i128()?.abs());
    match b.iter().map(weight).sum() {
        Some(..=128) => first.add(&second),
        _ => Signed.saturating_add(&first, &second),
    }
}

/// Adds a dot product of parts of this width to each lane. The second name saturates.
fn accumulate<B: Bits>(x: &Args<B>, signs: [Sign; 2], part: u32) -> Vec<Lane<B>> {
    let [a, b] = [1, 2].map(|at| recut(x.lanes(at), part));
    groups([x.lanes(0), &a, &b], x.count, |[sum, a, b]| match x.choice([false, true]) {
        false => sum[0].add(&dot(signs, a, b, 32)),
        true => Signed.saturate(Signed, &sum[0].sext(34).add(&dot(signs, a, b, 34)), 32),
    })
}
