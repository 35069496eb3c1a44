//! Conversions between floats and integers. A name with a second `t` rounds toward zero.

use super::float::rounding;
use super::{masked, with_low, with_masked_low};
use crate::targets::rule::integer::Sign::{self, Signed, Unsigned};
use crate::targets::rule::{Args, Floats, OutOfRange};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Format::{self, Double, Single};
use irlaw_smt::{Bits, Rounding};

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    // The low lane to an integer
    t.floats("sse.{cvt,cvtt}ss2si*", "=i32 64=i64", "T(v4f32)", to_signed);
    t.floats("sse2.{cvt,cvtt}sd2si*", "=i32 64=i64", "T(v2f64)", to_signed);
    t.floats("avx512.vcvtss2{si,usi}*", "32=i32 64=i64", "T(v4f32,i32#4|8..11)", |f, x| to_integers(f, x, x.sign(), rounding(x.constant(1))));
    t.floats("avx512.vcvtsd2{si,usi}*", "32=i32 64=i64", "T(v2f64,i32#4|8..11)", |f, x| to_integers(f, x, x.sign(), rounding(x.constant(1))));
    t.floats("avx512.cvttss2{si,usi}*", "=i32 64=i64", "T(v4f32,i32#4|8)", |f, x| to_integers(f, x, x.sign(), Rounding::TowardZero));
    t.floats("avx512.cvttsd2{si,usi}*", "=i32 64=i64", "T(v2f64,i32#4|8)", |f, x| to_integers(f, x, x.sign(), Rounding::TowardZero));
    // Each lane to an integer
    t.floats("sse2.{cvt,cvtt}*2dq", "ps=v4f32 pd=v2f64", "v4i32(T)", |f, x| x.zero_padded(to_signed(f, x)));
    t.floats("avx.{cvt,cvtt}.*2dq.256", "ps=v8f32 pd=v4f64", "[i32](T)", to_signed);
    t.floats("avx512.mask.{cvt,cvtt}pd2{,u}dq.128", "v2f64", "v4i32(T,v4i32,M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}ps2{,u}qq.128", "v4f32", "v2i64(T,v2i64,M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}ps2{,u}qq.256", "v4f32", "W(T,W,M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}pd2{,u}qq.128 < avx512.mask.{cvt,cvtt}pd2{,u}qq.256", "v2f64", "I(T,I,M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}*2{-,u}dq.256", "ps=v8f32 pd=v4f64", "[i32](T,[i32],M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}ps2{-,u}dq.128", "v4f32", "I(T,I,M)", to_masked);
    t.floats("avx512.mask.{cvt}ps2{}dq.128 < avx512.mask.{cvt}ps2{}dq.256", "v4f32", "I(T,I,M)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}*2{,u}dq.512", "ps=v16f32 pd=v8f64", "[i32](T,[i32],M,i32#4|8)", to_masked);
    t.floats("avx512.mask.{cvt,cvtt}*2{,u}qq.512", "ps=v8f32 pd=v8f64", "[i64](T,[i64],M,i32#4|8)", to_masked);
    // From integers
    t.floats("avx512.{sitofp,uitofp}.round", "v16f32 v8f64", "T(~I,i32#4|8)", |f, x| x.lanes(0).iter().map(|it| f.of_integer(x.sign(), it)).collect());
    t.floats("avx512.{cvtsi2ss32,cvtusi2ss}", "v4f32", "T(T,i32,i32#4|8)", |f, x| with_low(x, f.of_integer(x.sign(), x.low(1))));
    t.floats("avx512.{cvtsi2ss64,cvtusi642ss}", "v4f32", "T(T,i64,i32#4|8)", |f, x| with_low(x, f.of_integer(x.sign(), x.low(1))));
    t.floats("avx512.{cvtsi2sd64,cvtusi642sd}", "v2f64", "T(T,i64,i32#4|8)", |f, x| with_low(x, f.of_integer(x.sign(), x.low(1))));
    // Between formats
    t.floats("sse2.cvtpd2ps < avx.cvt.pd2.ps.256", "v2f64", "v4f32(T)", |f, x| x.zero_padded(converted(f, x, Double)));
    t.floats("avx512.mask.cvtpd2ps", "v2f64", "v4f32(T,v4f32,M)", |f, x| masked(x, &converted(f, x, Double), [1, 2]));
    t.floats("avx512.mask.cvtpd2ps.512", "v8f32", "T(v8f64,T,M,i32#4|8)", |f, x| masked(x, &converted(f, x, Double), [1, 2]));
    t.floats("avx512.mask.cvtps2pd.512", "v8f64", "T(v8f32,T,M,i32#4|8)", |f, x| masked(x, &converted(f, x, Single), [1, 2]));
    t.floats("sse2.cvtsd2ss", "v4f32", "T(T,v2f64)", |f, x| with_low(x, f.convert(Double, x.low(1))));
    t.floats("avx512.mask.cvtsd2ss.round", "v4f32", "T(T,v2f64,T,i8,i32#4|8)", |f, x| with_masked_low(x, f.convert(Double, x.low(1))));
    t.floats("avx512.mask.cvtss2sd.round", "v2f64", "T(T,v4f32,T,i8,i32#4|8)", |f, x| with_masked_low(x, f.convert(Single, x.low(1))));
}

fn by_name<B: Bits>(x: &Args<B>) -> Rounding {
    x.choice([Rounding::NearestEven, Rounding::TowardZero])
}

/// As many of the low lanes as the result has room for.
fn to_integers<B: Bits>(
    f: &Floats<B>,
    x: &Args<B>,
    sign: Sign,
    rounding: Rounding,
) -> Vec<Lane<B>> {
    let lanes = x.lanes(0).iter().take(x.count);
    lanes.map(|it| f.integer((sign, x.width), rounding, OutOfRange::Indefinite, it)).collect()
}

fn to_signed<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    to_integers(f, x, Signed, by_name(x))
}

fn to_masked<B: Bits>(f: &mut Floats<B>, x: &Args<B>) -> Vec<Lane<B>> {
    masked(x, &to_integers(f, x, x.nth_choice(1, [Signed, Unsigned]), by_name(x)), [1, 2])
}

fn converted<B: Bits>(f: &mut Floats<B>, x: &Args<B>, from: Format) -> Vec<Lane<B>> {
    x.lanes(0).iter().map(|it| f.convert(from, it)).collect()
}
