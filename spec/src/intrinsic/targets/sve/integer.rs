//! Integer arithmetic. A name with an `r` at its end takes its two operands the other way round.

use super::{INTEGERS, active_or, governed, merging};
use crate::intrinsic::integer::{absolute, leading_zeros, population, reverse};
use crate::targets::rule::Args;
use crate::targets::rule::bits::{blend, leading_signs};
use crate::targets::rule::integer::Lost::{Dropped, Rounded};
use crate::targets::rule::integer::Sign::{self, Signed, Unsigned};
use crate::targets::rule::integer::{SHIFTS, dot, fold, saturating_absolute, saturating_negation};
use crate::targets::rule::lanes::{across, every, groups, in_blocks, map, zip};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::{Bits, Bool};

const NARROW: &str = "nxv16i8 nxv8i16 nxv4i32";
const WIDE: &str = "nxv4i32 nxv2i64";

#[rustfmt::skip]
pub fn predicated<B: Bits>(t: &mut Table<B>) {
    t.row("{add,sub,mul,and,orr,eor}{,.u}", INTEGERS, "T(P,T,T)", |x| binary(x, x.choice([B::add, B::sub, B::mul, B::and, B::or, B::xor])));
    t.row("subr", INTEGERS, "T(P,T,T)", |x| binary(x, |a, b| b.sub(a)));
    t.row("bic{,.u}", INTEGERS, "T(P,T,T)", |x| binary(x, |a, b| a.and(&b.not())));
    t.row("{s,u}min{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::min));
    t.row("{s,u}max{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::max));
    t.row("{s,u}abd{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::distance));
    t.row("{s,u}mulh{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::high_product));
    t.row("{s,u}div{,.u}", WIDE, "T(P,T,T)", |x| signed(x, Sign::quotient));
    t.row("{s,u}divr", WIDE, "T(P,T,T)", |x| signed(x, |sign, a, b| sign.quotient(b, a)));
    t.row("{s,u}qadd", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::saturating_add));
    t.row("{s,u}qsub{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::saturating_sub));
    t.row("{s,u}qsubr", INTEGERS, "T(P,T,T)", |x| signed(x, |sign, a, b| sign.saturating_sub(b, a)));
    t.row("{s,u}{,r}hadd", INTEGERS, "T(P,T,T)", |x| signed(x, |sign, a, b| sign.average(x.nth_choice(1, [Dropped, Rounded]), a, b)));
    t.row("{s,u}hsub{,.u}", INTEGERS, "T(P,T,T)", |x| signed(x, Sign::half_difference));
    t.row("{s,u}hsubr", INTEGERS, "T(P,T,T)", |x| signed(x, |sign, a, b| sign.half_difference(b, a)));
    t.row("{mla,mls}{,.u}", INTEGERS, "T(P,T,T,T)", |x| multiply_add(x, [1, 2, 3]));
    t.row("{mad,msb}", INTEGERS, "T(P,T,T,T)", |x| multiply_add(x, [3, 1, 2]));
    t.row("{s,u}adalp", "nxv8i16 nxv4i32 nxv2i64", "T(P,T,H)", |x| {
        governed(x, groups([x.lanes(1), x.lanes(2)], x.count, |[sum, pair]| sum[0].add(&x.sign().total(pair, x.width))))
    });
    // Shifts
    t.row("{lsl,lsr,asr}{,.u}", INTEGERS, "T(P,T,T)", |x| binary(x, |value, by| x.choice(SHIFTS).apply(value, by)));
    t.row("{lsl,lsr,asr}.wide", NARROW, "T(P,T,nxv2i64)", |x| governed(x, zip(x.lanes(1), &wide(x), |value, by| x.choice(SHIFTS).apply(value, by))));
    t.row("{s,u}{r,q,qr}shl{,.u}", INTEGERS, "T(P,T,T)", |x| {
        let (saturates, lost) = x.nth_choice(1, [(false, Rounded), (true, Dropped), (true, Rounded)]);
        signed(x, |sign, value, by| sign.shift_either_way(saturates, lost, value, by))
    });
    t.row("asrd", INTEGERS, "T(P,T,i32#right)", |x| governed(x, map(x.lanes(1), |it| over_power_of_two(it, x.constant(2) as u64))));
    // Of one operand
    t.row("{abs,neg,not,sqabs,sqneg}", INTEGERS, "T(T,P,T)", |x| unary(x, x.choice([absolute, B::neg, B::not, saturating_absolute, saturating_negation])));
    t.row("{cls,clz}", INTEGERS, "T(T,P,T)", |x| unary(x, x.choice([leading_signs, leading_zeros])));
    t.row("cnt", INTEGERS, "I(I,P,T)", |x| unary(x, population));
    t.row("cnot", INTEGERS, "T(T,P,T)", |x| unary(x, |it| it.is_zero().bits().zext(x.width)));
    t.row("rbit", INTEGERS, "T(T,P,T)", |x| unary(x, |it| reverse(it, 1)));
    t.row("revb", "nxv8i16 nxv4i32 nxv2i64", "T(T,P,T)", |x| unary(x, |it| reverse(it, 8)));
    t.row("{s,u}xtb", "nxv8i16 nxv4i32 nxv2i64", "T(T,P,T)", |x| unary(x, |it| x.sign().extend(&it.zext(8), x.width)));
    t.row("{s,u}xth", WIDE, "T(T,P,T)", |x| unary(x, |it| x.sign().extend(&it.zext(16), x.width)));
    t.row("{s,u}xtw", "nxv2i64", "T(T,P,T)", |x| unary(x, |it| x.sign().extend(&it.zext(32), x.width)));
}

#[rustfmt::skip]
pub fn unpredicated<B: Bits>(t: &mut Table<B>) {
    t.row("{s,u}qadd.x", INTEGERS, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_add(a, b)));
    t.row("{s,u}qsub.x", INTEGERS, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_sub(a, b)));
    t.row("{s,u}dot", WIDE, "T(T,Q,Q)", |x| x.groups(|[sum, a, b]| sum[0].add(&dot([x.sign(); 2], a, b, x.width))));
    t.row("{s,u}mull{b,t}", "nxv8i16 nxv4i32 nxv2i64", "T(H,H)", |x| every(&x.binary(|a, b| x.sign().product(a, b)), x.nth_choice(1, [0, 1]), 2));
    t.row("eor3", INTEGERS, "T(T,T,T)", |x| x.ternary(|a, b, c| a.xor(b).xor(c)));
    t.row("bsl", INTEGERS, "T(T,T,T)", |x| x.ternary(|then, otherwise, mask| blend(mask, then, otherwise)));
}

#[rustfmt::skip]
pub fn comparisons<B: Bits>(t: &mut Table<B>) {
    t.row("cmp{eq,ne,ge,gt,hs,hi}", INTEGERS, "P(P,T,T)", |x| compare(x, x.lanes(2)));
    t.row("{match,nmatch}", "nxv16i8 nxv8i16", "P(P,T,T)", |x| active_or(x, &in_blocks(x.lanes(1), x.lanes(2), |lanes, set| are_among(x, lanes, set)), x.zero()));
    t.row("cmp{eq,ne,ge,gt,hs,hi,lt,le,lo,ls}.wide", NARROW, "P(P,T,nxv2i64)", |x| compare(x, &wide(x)));
}

#[rustfmt::skip]
pub fn reductions<B: Bits>(t: &mut Table<B>) {
    t.row("{s,u}addv", INTEGERS, "i64(P,T)", |x| {
        let zero = Lane::new(x.low(1).bits.like(0));
        vec![across(&active_or(x, x.lanes(1), zero), |all| x.sign().total(all, 64))]
    });
    t.row("{or,eor,and}v", INTEGERS, "E(P,T)", |x| reduce(x, x.choice([B::zero, B::zero, B::ones])(x.width), x.choice([B::or, B::xor, B::and])));
    t.row("{s,u}{max,min}v", INTEGERS, "E(P,T)", |x| {
        let neutral = x.nth_choice(1, x.sign().bounds::<B>(x.width).each_ref()).clone();
        reduce(x, neutral, |a, b| x.nth_choice(1, [Sign::max, Sign::min])(x.sign(), a, b))
    });
}

fn unary<B: Bits>(x: &Args<B>, rule: impl Fn(&B) -> B) -> Vec<Lane<B>> {
    merging(x, map(x.lanes(2), rule))
}

fn binary<B: Bits>(x: &Args<B>, rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    governed(x, zip(x.lanes(1), x.lanes(2), rule))
}

fn signed<B: Bits>(x: &Args<B>, rule: impl Fn(Sign, &B, &B) -> B) -> Vec<Lane<B>> {
    binary(x, |a, b| rule(x.sign(), a, b))
}

/// The first of these operands, plus or minus the product of the others.
fn multiply_add<B: Bits>(x: &Args<B>, operands: [usize; 3]) -> Vec<Lane<B>> {
    let rule = |[sum, a, b]: [&[B]; 3]| x.choice([B::add, B::sub])(&sum[0], &a[0].mul(&b[0]));
    governed(x, groups(operands.map(|at| x.lanes(at)), x.count, rule))
}

/// For each lane, the 64 bits of the last operand that lie where it does.
fn wide<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let repeats = x.count / x.lanes(2).len();
    x.lanes(2).iter().flat_map(|it| std::iter::repeat_n(it.clone(), repeats)).collect()
}

/// A signed division, which rounds toward zero.
fn over_power_of_two<B: Bits>(value: &B, power: u64) -> B {
    let size = absolute(value).lshr(&value.like(power));
    value.is_negative().select(&size.neg(), &size)
}

fn compare<B: Bits>(x: &Args<B>, others: &[Lane<B>]) -> Vec<Lane<B>> {
    let (sign, outcomes) = x.choice([
        (Signed, "="),
        (Signed, "<>"),
        (Signed, ">="),
        (Signed, ">"),
        (Unsigned, ">="),
        (Unsigned, ">"),
        (Signed, "<"),
        (Signed, "<="),
        (Unsigned, "<"),
        (Unsigned, "<="),
    ]);
    let holds = |a: &B, b: &B| -> Bool<B> {
        match outcomes {
            "=" => a.equals(b),
            "<>" => a.differs(b),
            "<" => sign.less(a, b),
            ">" => sign.less(b, a),
            "<=" => sign.less(b, a).not(),
            _ => sign.less(a, b).not(),
        }
    };
    active_or(
        x,
        &zip(x.lanes(1), others, |a, b| holds(&sign.extend(a, b.width()), b).bits()),
        x.zero(),
    )
}

/// Whether each lane is one of `set`, or for the second name is none.
fn are_among<B: Bits>(x: &Args<B>, lanes: &[Lane<B>], set: &[Lane<B>]) -> Vec<Lane<B>> {
    let rule = |[own, set]: [&[B]; 2]| {
        Bool::any(set.iter().map(|it| it.equals(&own[0])))
            .xor(&Bool::constant(x.choice([false, true])))
            .bits()
    };
    lanes.chunks(1).flat_map(|lane| groups([lane, set], 1, rule)).collect()
}

fn reduce<B: Bits>(x: &Args<B>, neutral: B, rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    vec![across(&active_or(x, x.lanes(1), Lane::new(neutral)), |all| fold(all, &rule))]
}
