//! Shifts. A `q` in a name saturates, and an `r` rounds.
//!
//! 32-bit Arm writes a constant amount as a vector, and one to the right as a negative number.

use super::integer::saturated;
use super::{INTEGERS, NARROW, WITH_SCALARS};
use crate::targets::rule::Args;
use crate::targets::rule::bits::blend;
use crate::targets::rule::integer::Lost::{self, Dropped, Rounded};
use crate::targets::rule::integer::Sign::{Signed, Unsigned};
use crate::targets::rule::integer::bits_above;
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.row("{s,u}shl | vshift{s,u}", INTEGERS, "T(T,T)", |x| by_register(x, false, Dropped));
    t.row("{s,u}rshl | vrshift{s,u}", INTEGERS, "T(T,T)", |x| by_register(x, false, Rounded));
    t.row("{s,u}{,r}shl", "i64", "T(T,T)", |x| by_register(x, false, x.nth_choice(1, [Dropped, Rounded])));
    t.row("{s,u}q{,r}shl", WITH_SCALARS, "T(T,T)", |x| by_register(x, true, x.nth_choice(1, [Dropped, Rounded])));
    t.row("| vqshift{s,u}", INTEGERS, "T(T,T)", |x| by_register(x, true, Dropped));
    t.row("| vqrshift{s,u}", INTEGERS, "T(T,T)", |x| by_register(x, true, Rounded));
    t.row("sqshlu | vqshiftsu", INTEGERS, "T(T,T=left)", |x| {
        x.binary(|value, by| Unsigned.saturating_shift_left(&Signed.max(value, &value.like(0)), by))
    });
    // To the right, and into lanes of half the width
    t.row("{sqshrn,uqshrn,sqshrun}", "v8i8 v4i16 v2i32 i32", "T(W,i32#right)", |x| narrowing(x, Dropped));
    t.row("{sqrshrn,uqrshrn,sqrshrun}", "v8i8 v4i16 v2i32 i32", "T(W,i32#right)", |x| narrowing(x, Rounded));
    t.row("| vqshiftn{s,u,su}", NARROW, "T(W,W=-right)", |x| narrowing(x, Dropped));
    t.row("| vqrshiftn{s,u,su}", NARROW, "T(W,W=-right)", |x| narrowing(x, Rounded));
    t.row("rshrn", NARROW, "T(W,i32#right)", wrapping_narrowing);
    t.row("| vrshiftn", NARROW, "T(W,W=-right)", wrapping_narrowing);
    // Into another vector
    t.row("vsli", INTEGERS, "T(T,T,i32#left)", |x| insert(x, x.constant(2)));
    t.row("vsri", INTEGERS, "T(T,T,i32#right)", |x| insert(x, -x.constant(2)));
    t.row("| vshiftins", INTEGERS, "T(T,T,T=-right|left)", |x| insert(x, x.constant(2)));
}

/// Only the low byte of each amount counts.
fn by_register<B: Bits>(x: &Args<B>, saturates: bool, lost: Lost) -> Vec<Lane<B>> {
    x.binary(|value, by| {
        x.sign().shift_either_way(saturates, lost, value, &by.zext(8).sext(x.width))
    })
}

fn narrowing<B: Bits>(x: &Args<B>, lost: Lost) -> Vec<Lane<B>> {
    let (sign, by) = (x.choice([Signed, Unsigned, Signed]), x.constant(1).unsigned_abs());
    x.unary(|value| saturated(x, &sign.shift_right(lost, value, &value.like(by))))
}

fn wrapping_narrowing<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    x.unary(|value| bits_above(Rounded, value, x.constant(1).unsigned_abs() as u32, x.width))
}

/// The second operand is shifted to the left, and the bits that it leaves empty are the first one's.
fn insert<B: Bits>(x: &Args<B>, by: i64) -> Vec<Lane<B>> {
    let shifted = |bits: &B| {
        let amount = bits.like(by.unsigned_abs());
        if by < 0 { bits.lshr(&amount) } else { bits.shl(&amount) }
    };
    x.binary(|old, new| blend(&shifted(&B::ones(x.width)), &shifted(new), old))
}
