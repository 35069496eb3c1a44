//! The vector facility of s390x. Lane 0 is the leftmost and most significant, whatever the module's
//! byte order. An `l` in a name is "logical": unsigned. Merges are plain `shufflevector`s.

use super::rule::Args;
use super::rule::integer::Sign::{self, Signed, Unsigned};
use super::rule::integer::{Lost, SHIFTS};
use super::rule::lanes::{
    across, every, groups, half, map, permute, picked_bits, shifted_by_bytes, zip,
};
use super::rule::memory::Places;
use super::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    // Permutes
    t.row("vperm", "v16i8", "T(T,T,T)", |x| permute(&x.both(), x.lanes(2)));
    t.row("vpdi", "v2i64", "T(T,T,i32#0..15)", |x| [(0, 2), (1, 0)].map(|(at, bit)| x.lanes(at)[usize::from(x.flag(2, bit))].clone()).into());
    t.row("vsldb", "v16i8", "T(T,T,i32#0..15)", |x| x.both()[x.constant(2) as usize..][..16].into());
    t.row("vbperm", "v16i8", "{i64}(T,T)", |x| vec![picked_bits(x.lanes(0), x.lanes(1)), x.zero()]);
    t.row("{vslb,vsrlb,vsrab}", "v16i8", "T(T,T)", |x| shifted_by_bytes(x.choice(SHIFTS), x.lanes(0), &x.lanes(1)[7]));
    // Comparisons with a condition code
    t.row("{vceq,vch,vchl}*s", "b=v16i8 h=v8i16 f=v4i32 g=v2i64", "T,i32(T,T)", |x| {
        let truths = x.binary(|a, b| x.choice([B::equals, B::slt, B::ult])(b, a).bits());
        [map(&truths, |it| it.sext(x.width)), vec![condition_code(&map(&truths, B::not))]].concat()
    });
    // Packs, with a condition code if the name ends in `s`, and unpacks of the high or the low half
    t.row("vpk{s,ls}*", "h=v8i16 f=v4i32 g=v2i64", "H(T,T)", pack);
    t.row("vpk{s,ls}*s", "h=v8i16 f=v4i32 g=v2i64", "H,i32(T,T)", |x| [pack(x), vec![saturation_code(x)]].concat());
    t.row("vup{h,lh}*", "b=v16i8 h=v8i16 f=v4i32", "D(T)", |x| unpack(x, x.sign(), false));
    t.row("vupl*", "b=v16i8 hw=v8i16 f=v4i32", "D(T)", |x| unpack(x, Signed, true));
    t.row("vupll*", "b=v16i8 h=v8i16 f=v4i32", "D(T)", |x| unpack(x, Unsigned, true));
    // Sums
    t.row("vsum*", "b=v16i8 h=v8i16", "v4i32(T,T)", sum);
    t.row("vsumg*", "h=v8i16 f=v4i32", "v2i64(T,T)", sum);
    t.row("vsumq*", "f=v4i32 g=v2i64", "i128(T,T)", sum);
    t.row("vavg{,l}*", "b=v16i8 h=v8i16 f=v4i32 g=v2i64", "T(T,T)", |x| x.binary(|a, b| x.sign().average(Lost::Rounded, a, b)));
    t.row("vacc*", "b=v16i8 h=v8i16 f=v4i32 g=v2i64 q=i128", "T(T,T)", |x| x.binary(|a, b| a.add(b).ult(a).bits().zext(x.width)));
    t.row("vscbi*", "b=v16i8 h=v8i16 f=v4i32 g=v2i64 q=i128", "T(T,T)", |x| x.binary(|a, b| b.ule(a).bits().zext(x.width)));
    // Products: the high halves, or the whole ones of the even or the odd lanes
    t.row("vm{,l}h*", "b=v16i8 h=v8i16 f=v4i32", "T(T,T)", |x| x.binary(|a, b| x.sign().high_product(a, b)));
    t.row("vm{,l}{e,o}*", "b=v16i8 h=v8i16 f=v4i32", "D(T,T)", products);
    t.row("vma{,l}{e,o}*", "b=v16i8 h=v8i16 f=v4i32", "D(T,T,D)", |x| zip(&products(x), x.lanes(2), B::add));
    // The bytes up to the one that the integer names
    t.memory("vll", "v16i8", "T(i32,ptr)", |at, x| Places::in_a_row(at, x.low(1), &up_to(x.low(0)), 8).load(at, x, &x.zeros()));
    t.memory("vstl", "v16i8", "(T,i32,ptr)", |at, x| Places::in_a_row(at, x.low(2), &up_to(x.low(1)), 8).store(at, x, 0, x.lanes(0)));
}

fn saturated<B: Bits>(x: &Args<B>, value: &B) -> B {
    x.sign().saturate(x.sign(), value, x.width)
}

fn pack<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    map(&x.both(), |it| saturated(x, it))
}

/// 0 if no bit of `truths` is set, 3 if all are, and else 1.
fn condition_code<B: Bits>(truths: &[Lane<B>]) -> Lane<B> {
    across(truths, |all| {
        let all = B::concat(all);
        B::concat(&[all.is_nonzero().bits(), all.not().is_zero().bits()]).zext(32)
    })
}

fn saturation_code<B: Bits>(x: &Args<B>) -> Lane<B> {
    condition_code(&map(&x.both(), |it| {
        x.sign().extend(&saturated(x, it), it.width()).differs(it).bits()
    }))
}

fn unpack<B: Bits>(x: &Args<B>, sign: Sign, is_low: bool) -> Vec<Lane<B>> {
    map(half(x.lanes(0), is_low), |it| sign.extend(it, x.width))
}

/// Each group of the first operand's lanes, plus the rightmost of the second's in that place.
fn sum<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let size = x.lanes(0).len() / x.count;
    let rightmost = every(x.lanes(1), size - 1, size);
    groups([x.lanes(0), &rightmost], x.count, |terms| Unsigned.total(&terms.concat(), x.width))
}

fn products<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    every(&x.binary(|a, b| x.sign().product(a, b)), x.nth_choice(1, [0, 1]), 2)
}

fn up_to<B: Bits>(last: &Lane<B>) -> Vec<Lane<B>> {
    (0..16).map(|at| last.with(last.bits.is_below(at).not().bits())).collect()
}
