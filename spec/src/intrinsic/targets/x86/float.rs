//! Float arithmetic and comparisons.
//!
//! AVX-512's last operand says how to round. With 4 that is as the environment says, and with 8 to
//! nearest. Both are the default mode.

use super::{masked, with_low, with_masked_low};
use crate::targets::rule::lanes::{across, in_blocks, map, recut, select, unzip, zip_lanes};
use crate::targets::rule::{Args, Floats};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_ir::BinaryOp::{self, FAdd, FDiv, FMul, FSub};
use irlaw_smt::Bits;
use irlaw_smt::Rounding::{self, Down, NearestEven, TowardZero, Up};

const OPERATIONS: [BinaryOp; 4] = [FAdd, FSub, FMul, FDiv];

/// By the low four bits of a comparison's constant. The fifth only decides about exceptions.
const PREDICATES: &str = "= < <= ? <>? =>? >? <=> =? <? <=? - <> => > <=>?";

#[rustfmt::skip]
pub fn arithmetic<B: Bits>(t: &mut Table<B>) {
    t.floats("avx512.{add,sub,mul,div}.*.512", "ps=v16f32 pd=v8f64", "T(T,T,i32#4|8)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| f.binary(x.choice(OPERATIONS), a, b)));
    t.floats("avx512.mask.{add,sub,mul,div}.*.round", "ss=v4f32 sd=v2f64", "T(T,T,T,i8,i32#4|8)", |f, x| with_masked_low(x, f.binary(x.choice(OPERATIONS), x.low(0), x.low(1))));
    t.floats("sse3.addsub.* < avx.addsub.*.256", "ps=v4f32 pd=v2f64", "T(T,T)", |f, x| {
        (0..x.count).map(|at| f.binary([FSub, FAdd][at % 2], &x.lanes(0)[at], &x.lanes(1)[at])).collect()
    });
    t.floats("sse3.{hadd,hsub}.* < avx.{hadd,hsub}.*.256", "ps=v4f32 pd=v2f64", "T(T,T)", |f, x| {
        let [even, odd] = unzip(&in_blocks(x.lanes(0), x.lanes(1), |a, b| [a, b].concat()));
        zip_lanes(&even, &odd, |a, b| f.binary(x.choice(OPERATIONS), a, b))
    });
    t.floats("sse41.dpps < avx.dp.ps.256", "v4f32", "T(T,T,i8#0..255) or T(T,T,i32#0..255)", dot);
    t.floats("sse41.dppd", "v2f64", "T(T,T,i8#0..255) or T(T,T,i32#0..255)", dot);
    t.floats("avx512.sqrt.*.512", "ps=v16f32 pd=v8f64", "T(T,i32#4|8)", |f, x| x.lanes(0).iter().map(|it| f.square_root(it)).collect());
    t.floats("avx512.mask.sqrt.*", "ss=v4f32 sd=v2f64", "T(T,T,T,i8,i32#4|8)", |f, x| with_masked_low(x, f.square_root(x.low(1))));
    // Fused
    t.floats("avx512.vfmadd.*", "f32=f32 f64=f64 ps.512=v16f32 pd.512=v8f64", "T(T,T,T,i32#4|8)", |f, x| fused(f, x, false));
    t.floats("fma.vfmaddsub.* < fma.vfmaddsub.*.256", "ps=v4f32 pd=v2f64", "T(T,T,T)", |f, x| fused(f, x, true));
    t.floats("avx512.vfmaddsub.*.512", "ps=v16f32 pd=v8f64", "T(T,T,T,i32#4|8)", |f, x| fused(f, x, true));
    // To a whole number
    t.floats("sse41.round.* < avx.round.*.256", "ps=v4f32 pd=v2f64", "T(T,i32#0..15)", round);
    t.floats("sse41.round.*", "ss=v4f32 sd=v2f64", "T(T,T,i32#0..15)", |f, x| with_low(x, f.round(rounding(x.constant(2)), x.low(1))));
    t.floats("avx512.mask.rndscale.*.128 < avx512.mask.rndscale.*.256", "ps=v4f32 pd=v2f64", "T(T,i32#0..15,T,M)", |f, x| masked(x, &round(f, x), [2, 3]));
    t.floats("avx512.mask.rndscale.*.512", "ps=v16f32 pd=v8f64", "T(T,i32#0..15,T,M,i32#4|8)", |f, x| masked(x, &round(f, x), [2, 3]));
    t.floats("avx512.mask.rndscale.*", "ss=v4f32 sd=v2f64", "T(T,T,T,i8,i32#0..15,i32#4|8)", |f, x| with_masked_low(x, f.round(rounding(x.constant(4)), x.low(1))));
}

#[rustfmt::skip]
pub fn comparisons<B: Bits>(t: &mut Table<B>) {
    t.floats("sse.{min,max}.ps < avx.{min,max}.ps.256", "v4f32", "T(T,T)", extremes);
    t.floats("sse2.{min,max}.pd < avx.{min,max}.pd.256", "v2f64", "T(T,T)", extremes);
    t.floats("avx512.{min,max}.*.512", "ps=v16f32 pd=v8f64", "T(T,T,i32#4|8)", extremes);
    t.floats("sse.{min,max}.ss", "v4f32", "T(T,T)", |f, x| with_low(x, extreme(f, x, x.low(0), x.low(1))));
    t.floats("sse2.{min,max}.sd", "v2f64", "T(T,T)", |f, x| with_low(x, extreme(f, x, x.low(0), x.low(1))));
    t.floats("avx512.mask.{min,max}.*.round", "ss=v4f32 sd=v2f64", "T(T,T,T,i8,i32#4|8)", |f, x| with_masked_low(x, extreme(f, x, x.low(0), x.low(1))));
    // A lane of all ones or all zeros
    t.masks("sse.cmp.ps < avx.cmp.ps.256", "v4f32", "T(T,T,i8#0..31)", |f, x| widened(x, &compare(f, x)));
    t.masks("sse2.cmp.pd < avx.cmp.pd.256", "v2f64", "T(T,T,i8#0..31)", |f, x| widened(x, &compare(f, x)));
    t.masks("sse.cmp.ss", "v4f32", "T(T,T,i8#0..31)", |f, x| with_low(x, widened(x, &compare(f, x)).swap_remove(0)));
    t.masks("sse2.cmp.sd", "v2f64", "T(T,T,i8#0..31)", |f, x| with_low(x, widened(x, &compare(f, x)).swap_remove(0)));
    // A mask
    t.floats("avx512.mask.cmp.*.128 < avx512.mask.cmp.*.256", "ps=v4f32 pd=v2f64", "P(T,T,i32#0..31,P) or M(T,T,i32#0..31,M)", |f, x| into_mask(x, &compare(f, x)));
    t.floats("avx512.mask.cmp.*.512", "ps=v16f32 pd=v8f64", "P(T,T,i32#0..31,P,i32#4|8) or M(T,T,i32#0..31,M,i32#4|8)", |f, x| into_mask(x, &compare(f, x)));
    t.floats("avx512.mask.cmp.*", "ss=v4f32 sd=v2f64", "i8(T,T,i32#0..31,i8,i32#4|8)", |f, x| into_mask(x, &compare(f, x)[..1]));
    // One or zero
    t.floats("sse.comi{eq,lt,le,gt,ge,neq}.ss sse.ucomi{eq,lt,le,gt,ge,neq}.ss", "v4f32", "i32(T,T)", compare_low);
    t.floats("sse2.comi{eq,lt,le,gt,ge,neq}.sd sse2.ucomi{eq,lt,le,gt,ge,neq}.sd", "v2f64", "i32(T,T)", compare_low);
    t.floats("avx512.vcomi.*", "ss=v4f32 sd=v2f64", "i32(T,T,i32#0..31,i32#4|8)", |f, x| map(&compare(f, x)[..1], |it| it.zext(32)));
}

/// The low two bits of a constant give the direction, unless the third leaves it to the environment.
pub fn rounding(control: i64) -> Rounding {
    if control & 4 == 0 {
        [NearestEven, Down, Up, TowardZero][control as usize & 3]
    } else {
        NearestEven
    }
}

fn round<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    x.lanes(0).iter().map(|it| f.round(rounding(x.constant(1)), it)).collect()
}

/// `a * b + c`, or if it `alternates`, `a * b - c` at the even places.
fn fused<B: Bits>(f: &mut Floats<B>, x: &Args<B>, alternates: bool) -> Vec<Lane<B>> {
    let one = |at: usize| {
        let [a, b, c] = [0, 1, 2].map(|operand| &x.lanes(operand)[at]);
        if alternates && at.is_multiple_of(2) {
            f.fused(a, b, &Floats::negated(c))
        } else {
            f.fused(a, b, c)
        }
    };
    (0..x.count).map(one).collect()
}

/// The high half of the constant picks the products of a block, and the low half the lanes that get
/// their sum.
fn dot<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    in_blocks(x.lanes(0), x.lanes(1), |a, b| {
        let product = |at| {
            if x.flag(2, 4 + at) {
                f.in_steps(|f| f.binary(FMul, &a[at], &b[at]))
            } else {
                x.zero()
            }
        };
        let products = Vec::from_iter((0..a.len()).map(product));
        // Each lane adds them up for itself, and may find another NaN.
        let mut sum = || f.reduce(products.clone(), Floats::add).swap_remove(0);
        (0..a.len()).map(|at| if x.flag(2, at) { sum() } else { x.zero() }).collect()
    })
}

/// `a < b ? a : b`, so with a NaN or two zeros it is the second operand, bit for bit.
fn extreme<B: Bits>(f: &Floats<B>, x: &Args<B>, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
    select(&f.compare(x.choice(["<", ">"]), a, b), a, b)
}

fn extremes<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    zip_lanes(x.lanes(0), x.lanes(1), |a, b| extreme(f, x, a, b))
}

fn compare<B: Bits>(f: &Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    let outcomes = PREDICATES.split(' ').nth(x.constant(2) as usize % 16).unwrap_or_default();
    zip_lanes(x.lanes(0), x.lanes(1), |a, b| f.compare(outcomes, a, b))
}

fn compare_low<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    let truth = f.compare(x.choice(["=", "<", "<=", ">", ">=", "<>?"]), x.low(0), x.low(1));
    map(&[truth], |it| it.zext(32))
}

fn widened<B: Bits>(x: &Args<B>, truths: &[Lane<B>]) -> Vec<Lane<B>> {
    map(truths, |it| it.sext(x.width))
}

/// Those of `truths` that the mask has on, as a vector of bits or as one integer.
fn into_mask<B: Bits>(x: &Args<B>, truths: &[Lane<B>]) -> Vec<Lane<B>> {
    let off = Lane::new(B::zero(1));
    let bits = zip_lanes(&recut(x.lanes(3), 1), truths, |on, truth| select(on, truth, &off));
    if x.width == 1 { bits } else { vec![across(&bits, |all| B::concat(all).zext(x.width))] }
}
