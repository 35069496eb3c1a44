//! The vector facility of s390x. Lane 0 is the leftmost and most significant, whatever the module's
//! byte order. An `l` in a name is "logical": unsigned. Merges are plain `shufflevector`s.

use super::rule::Args;
use super::rule::integer::Lost;
use super::rule::integer::Sign::{self, Signed, Unsigned};
use super::rule::lanes::{across, every, groups, half, map, permute, zip};
use super::table::Table;
use crate::value::Lane;
use irlaw_smt::{Bits, Bool};

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    // Permutes
    t.row("vperm", "v16i8", "T(T,T,T)", |x| permute(&x.both(), x.lanes(2)));
    t.row("vpdi", "v2i64", "T(T,T,i32#0..15)", |x| [(0, 2), (1, 0)].map(|(at, bit)| x.lanes(at)[usize::from(x.flag(2, bit))].clone()).into());
    t.row("vsldb", "v16i8", "T(T,T,i32#0..15)", |x| x.both()[x.constant(2) as usize..][..16].into());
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
}

fn saturated<B: Bits>(x: &Args<B>, value: &B) -> B {
    x.sign().saturate(x.sign(), value, x.width)
}

fn pack<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    map(&x.both(), |it| saturated(x, it))
}

/// 0 if no lane saturates, 3 if all do, and else 1.
fn saturation_code<B: Bits>(x: &Args<B>) -> Lane<B> {
    across(&x.both(), |all| {
        let changed =
            all.iter().map(|it| x.sign().extend(&saturated(x, it), it.width()).differs(it));
        B::concat(&[Bool::any(changed.clone()).bits(), Bool::all(changed).bits()]).zext(32)
    })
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
