//! Float arithmetic. With `nm` in a name, a quiet NaN gives way to a number.

use super::{FLOATS, active_or, governed, merging};
use crate::intrinsic::float::Nans::{MaySignal, Spread};
use crate::targets::rule::lanes::{select, zip_lanes};
use crate::targets::rule::{Args, Floats, OutOfRange};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_ir::BinaryOp::{FAdd, FDiv, FMul, FSub};
use irlaw_smt::Bits;
use irlaw_smt::Rounding::{Down, NearestAway, NearestEven, TowardZero, Up};

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.floats("f{add,sub,mul,div}{,.u}", FLOATS, "T(P,T,T)", |f, x| binary(x, |a, b| f.binary(x.choice([FAdd, FSub, FMul, FDiv]), a, b)));
    t.floats("f{sub,div}r", FLOATS, "T(P,T,T)", |f, x| binary(x, |a, b| f.binary(x.choice([FSub, FDiv]), b, a)));
    t.floats("fabd{,.u}", FLOATS, "T(P,T,T)", |f, x| binary(x, |a, b| f.distance(a, b)));
    t.floats("fmulx{,.u}", FLOATS, "T(P,T,T)", |f, x| binary(x, |a, b| f.extended_product(a, b)));
    t.floats("f{min,max}{,nm}{,.u}", FLOATS, "T(P,T,T)", |f, x| binary(x, |a, b| extreme(f, x, a, b)));
    t.floats("f{mla,mls,nmla,nmls}{,.u}", FLOATS, "T(P,T,T,T)", |f, x| fused(f, x, [1, 2, 3]));
    t.floats("f{mad,msb,nmad,nmsb}", FLOATS, "T(P,T,T,T)", |f, x| fused(f, x, [3, 1, 2]));
    // Of one operand
    t.row("f{abs,neg}", FLOATS, "T(T,P,T)", |x| unary(x, x.choice([Floats::magnitude, Floats::negated])));
    t.floats("fsqrt", FLOATS, "T(T,P,T)", |f, x| unary(x, |it| f.square_root(it)));
    t.floats("frint{n,i,x,a,m,p,z}", FLOATS, "T(T,P,T)", |f, x| {
        unary(x, |it| f.round(x.choice([NearestEven, NearestEven, NearestEven, NearestAway, Down, Up, TowardZero]), it))
    });
    t.floats("{s,u}cvtf", FLOATS, "T(T,P,~I)", |f, x| unary(x, |it| f.of_integer(x.sign(), it)));
    t.floats("fcvtz{s,u}", FLOATS, "~I(~I,~P,T)", |f, x| unary(x, |it| f.integer((x.sign(), x.width), TowardZero, OutOfRange::Saturates, it)));
    // Comparisons
    t.floats("fcmp{eq,ne,ge,gt,uo}", FLOATS, "P(P,T,T)", |f, x| compare(x, |a, b| f.compare(x.choice(["=", "<>?", ">=", ">", "?"]), a, b)));
    t.floats("fac{ge,gt}", FLOATS, "P(P,T,T)", |f, x| compare(x, |a, b| f.compare(x.choice([">=", ">"]), &Floats::magnitude(a), &Floats::magnitude(b))));
    // Reductions: in order, or as a tree in which an inactive lane has a neutral value
    t.floats("fadda", FLOATS, "E(P,E,T)", |f, x| {
        vec![f.in_steps(|f| x.lanes(0).iter().zip(x.lanes(2)).fold(x.low(1).clone(), |sum, (on, it)| select(on, &f.add(&sum, it), &sum)))]
    });
    t.floats("faddv", FLOATS, "E(P,T)", |f, x| f.reduce(leaves(x, x.zero()), Floats::add));
    t.floats("f{min,max}{,nm}v", FLOATS, "E(P,T)", |f, x| {
        let neutral = f.number(x.nth_choice(1, [x.choice([f64::INFINITY, f64::NEG_INFINITY]), f64::NAN]));
        f.reduce(leaves(x, neutral), |f, a, b| extreme(f, x, a, b))
    });
}

fn unary<B: Bits>(x: &Args<B>, rule: impl FnMut(&Lane<B>) -> Lane<B>) -> Vec<Lane<B>> {
    merging(x, x.lanes(2).iter().map(rule).collect())
}

fn binary<B: Bits>(x: &Args<B>, rule: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>) -> Vec<Lane<B>> {
    governed(x, zip_lanes(x.lanes(1), x.lanes(2), rule))
}

fn compare<B: Bits>(x: &Args<B>, rule: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>) -> Vec<Lane<B>> {
    active_or(x, &zip_lanes(x.lanes(1), x.lanes(2), rule), x.zero())
}

fn extreme<B: Bits>(f: &mut Floats<B>, x: &Args<B>, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
    f.extreme(x.choice([true, false]), x.nth_choice(1, [Spread, MaySignal]), a, b)
}

/// The first of these operands plus the product of the others. The name says which is negated.
fn fused<B: Bits>(f: &mut Floats<B>, x: &Args<B>, operands: [usize; 3]) -> Vec<Lane<B>> {
    let (of_sum, of_product) =
        x.choice([(false, false), (false, true), (true, true), (true, false)]);
    let negated_if = |flag, lane: &Lane<B>| if flag { Floats::negated(lane) } else { lane.clone() };
    let one = |at: usize| {
        let [sum, a, b] = operands.map(|operand| &x.lanes(operand)[at]);
        f.fused(&negated_if(of_product, a), b, &negated_if(of_sum, sum))
    };
    governed(x, (0..x.count).map(one).collect())
}

fn leaves<B: Bits>(x: &Args<B>, neutral: Lane<B>) -> Vec<Lane<B>> {
    let mut lanes = active_or(x, x.lanes(1), neutral.clone());
    lanes.resize(lanes.len().next_power_of_two(), neutral);
    lanes
}
