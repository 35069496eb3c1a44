//! Float arithmetic. 32-bit Arm's vector unit takes subnormal numbers as zero, in any mode.

use crate::intrinsic::float::Nans::{self, MaySignal, Spread};
use crate::targets::rule::integer::SIGNS;
use crate::targets::rule::lanes::{map, unzip, zip_lanes};
use crate::targets::rule::{Args, Floats, OutOfRange};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;
use irlaw_smt::Rounding::{Down, NearestAway, NearestEven, TowardZero, Up};

const VECTORS: &str = "v4f16 v8f16 v2f32 v4f32 v2f64";
const WITH_SCALARS: &str = "v4f16 v8f16 v2f32 v4f32 v1f64 v2f64 f32 f64";

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.floats("f{min,max}{,nm}", WITH_SCALARS, "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| extreme(f, x, a, b)));
    t.floats("f{min,max}{,nm}p", VECTORS, "T(T,T)", |f, x| pairs(x, |a, b| extreme(f, x, a, b)));
    t.floats("f{min,max}{,nm}v", VECTORS, "~E(T)", |f, x| f.reduce(x.lanes(0).into(), |f, a, b| extreme(f, x, a, b)));
    t.floats("faddp addp", VECTORS, "T(T,T)", |f, x| pairs(x, |a, b| f.add(a, b)));
    t.floats("faddv", "v2f32 v4f32 v2f64", "~E(T)", |f, x| f.reduce(x.lanes(0).into(), Floats::add));
    t.floats("fabd", VECTORS, "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| f.distance(a, b)));
    t.floats("fmulx", WITH_SCALARS, "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| f.extended_product(a, b)));
    t.floats("fac{ge,gt}", VECTORS, "~I(T,T)", |f, x| compare_sizes(f, x, |_, it| it.clone()));
    t.floats("fcvt{z,n,a,m,p}{s,u}", WITH_SCALARS, "~I(T)", to_integers);
    // 32-bit Arm
    t.floats("| v{min,max}s", "v2f32 v4f32", "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| flushed_extreme(f, x, Spread, a, b)));
    t.floats("| v{min,max}nm", "v2f32 v4f32", "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| flushed_extreme(f, x, MaySignal, a, b)));
    t.floats("| vp{min,max}s", "v2f32", "T(T,T)", |f, x| pairs(x, |a, b| flushed_extreme(f, x, Spread, a, b)));
    t.floats("| vac{ge,gt}", "v2f32 v4f32", "~I(T,T)", |f, x| compare_sizes(f, x, Floats::flushed));
    t.floats("| vpadd", "v2f32", "T(T,T)", |f, x| pairs(x, |a, b| flushing(f, Floats::add, a, b)));
    t.floats("| vabds", "v2f32 v4f32", "T(T,T)", |f, x| zip_lanes(x.lanes(0), x.lanes(1), |a, b| flushing(f, Floats::distance, a, b)));
}

/// With `nm` in the name, a quiet NaN gives way to a number.
fn extreme<B: Bits>(f: &mut Floats<B>, x: &Args<B>, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
    f.extreme(x.choice([true, false]), x.nth_choice(1, [Spread, MaySignal]), a, b)
}

fn flushed_extreme<B: Bits>(
    f: &mut Floats<B>,
    x: &Args<B>,
    nans: Nans,
    a: &Lane<B>,
    b: &Lane<B>,
) -> Lane<B> {
    flushing(f, |f, a, b| f.extreme(x.choice([true, false]), nans, a, b), a, b)
}

fn flushing<'f, 'r, B: Bits>(
    f: &mut Floats<'f, 'r, B>,
    rule: impl Fn(&mut Floats<'f, 'r, B>, &Lane<B>, &Lane<B>) -> Lane<B>,
    a: &Lane<B>,
    b: &Lane<B>,
) -> Lane<B> {
    let (a, b) = (f.flushed(a), f.flushed(b));
    let result = rule(f, &a, &b);
    f.flushed(&result)
}

fn compare_sizes<'f, 'r, B: Bits>(
    f: &Floats<'f, 'r, B>,
    x: &Args<B>,
    read: fn(&Floats<'f, 'r, B>, &Lane<B>) -> Lane<B>,
) -> Vec<Lane<B>> {
    let size = |lane: &Lane<B>| Floats::magnitude(&read(f, lane));
    let truths = zip_lanes(x.lanes(0), x.lanes(1), |a, b| {
        f.compare(x.choice([">=", ">"]), &size(a), &size(b))
    });
    map(&truths, |it| it.sext(x.width))
}

fn pairs<B: Bits>(x: &Args<B>, rule: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>) -> Vec<Lane<B>> {
    let [even, odd] = unzip(&x.both());
    zip_lanes(&even, &odd, rule)
}

fn to_integers<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    let rounding = x.choice([TowardZero, NearestEven, NearestAway, Down, Up]);
    let integers = (x.nth_choice(1, SIGNS), x.width);
    x.lanes(0).iter().map(|it| f.integer(integers, rounding, OutOfRange::Saturates, it)).collect()
}
