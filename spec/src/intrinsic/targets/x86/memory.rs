//! Masked loads and stores, gathers and scatters. None needs its address to be aligned.

use crate::intrinsic::Lanes;
use crate::machine::Operands;
use crate::memory::Pointer;
use crate::targets::rule::Args;
use crate::targets::rule::lanes::signs;
use crate::targets::rule::memory::{Places, aligned, load};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.memory("sse3.ldu.dq < avx.ldu.dq.256", "v16i8", "T(ptr)", |at, x| {
        let pointer = aligned(at, x.low(0), 1);
        load(at, x, &pointer, x.count)
    });
    t.memory("avx.maskload.* < avx.maskload.*.256", "ps=v4f32 pd=v2f64", "T(ptr,I)", masked_load);
    t.memory("avx2.maskload.* < avx2.maskload.*.256", "d=v4i32 q=v2i64", "T(ptr,I)", masked_load);
    t.memory("avx.maskstore.* < avx.maskstore.*.256", "ps=v4f32 pd=v2f64", "(ptr,I,T)", |at, x| masked_store(at, x, [0, 2]));
    t.memory("avx2.maskstore.* < avx2.maskstore.*.256", "d=v4i32 q=v2i64", "(ptr,I,T)", |at, x| masked_store(at, x, [0, 2]));
    t.memory("sse2.maskmov.dqu", "v16i8", "(T,T,ptr)", |at, x| masked_store(at, x, [2, 0]));
    // AVX2's gathers, by the width of their indices
    t.memory("avx2.gather.d.* < avx2.gather.d.*.256", "d=v4i32 ps=v4f32", "T(T,ptr,I,T,i8#1|2|4|8)", gather);
    t.memory("avx2.gather.d.* < avx2.gather.d.*.256", "q=v2i64 pd=v2f64", "T(T,ptr,v4i32,T,i8#1|2|4|8)", gather);
    t.memory("avx2.gather.q.* < avx2.gather.q.*.256", "q=v2i64 pd=v2f64", "T(T,ptr,I,T,i8#1|2|4|8)", gather);
    t.memory("avx2.gather.q.*", "d=v4i32 ps=v4f32", "T(T,ptr,D,T,i8#1|2|4|8)", gather);
    t.memory("avx2.gather.q.*.256", "d=v4i32 ps=v4f32", "T(T,ptr,W,T,i8#1|2|4|8)", gather);
    // AVX-512's
    t.memory("avx512.mask.gather*", NARROW_INDICES_FOR_GATHERS, "T(T,ptr,[i32],P,i32#1|2|4|8)", gather);
    t.memory("avx512.mask.gather*", WIDE_INDICES_FOR_GATHERS, "T(T,ptr,[i64],P,i32#1|2|4|8)", gather);
    t.memory("avx512.mask.gather3siv2.*", "di=v2i64 df=v2f64", "T(T,ptr,v4i32,P,i32#1|2|4|8)", gather);
    t.memory("avx512.mask.gather3div4.*", "si=v4i32 sf=v4f32", "T(T,ptr,v2i64,v2i1,i32#1|2|4|8)", gather);
    t.memory("avx512.mask.scatter*", NARROW_INDICES, "(ptr,P,[i32],T,i32#1|2|4|8)", scatter);
    t.memory("avx512.mask.scatter*", WIDE_INDICES, "(ptr,P,[i64],T,i32#1|2|4|8)", scatter);
    t.memory("avx512.mask.scattersiv2.*", "di=v2i64 df=v2f64", "(ptr,P,v4i32,T,i32#1|2|4|8)", scatter);
    t.memory("avx512.mask.scatterdiv4.*", "si=v4i32 sf=v4f32", "(ptr,v2i1,v2i64,T,i32#1|2|4|8)", scatter);
}

const NARROW_INDICES: &str = "siv4.si=v4i32 siv4.sf=v4f32 siv8.si=v8i32 siv8.sf=v8f32 siv4.di=v4i64 \
    siv4.df=v4f64 .dpi.512=v16i32 .dps.512=v16f32 .dpq.512=v8i64 .dpd.512=v8f64";
const WIDE_INDICES: &str = "div8.si=v4i32 div8.sf=v4f32 div2.di=v2i64 div2.df=v2f64 div4.di=v4i64 \
    div4.df=v4f64 .qpi.512=v8i32 .qps.512=v8f32 .qpq.512=v8i64 .qpd.512=v8f64";
const NARROW_INDICES_FOR_GATHERS: &str = "3siv4.si=v4i32 3siv4.sf=v4f32 3siv8.si=v8i32 3siv8.sf=v8f32 \
    3siv4.di=v4i64 3siv4.df=v4f64 .dpi.512=v16i32 .dps.512=v16f32 .dpq.512=v8i64 .dpd.512=v8f64";
const WIDE_INDICES_FOR_GATHERS: &str = "3div8.si=v4i32 3div8.sf=v4f32 3div2.di=v2i64 3div2.df=v2f64 \
    3div4.di=v4i64 3div4.df=v4f64 .qpi.512=v8i32 .qps.512=v8f32 .qpq.512=v8i64 .qpd.512=v8f64";

/// A lane is on if the sign of its mask is set, and else it is zero.
fn masked_load<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    Places::in_a_row(at, x.low(0), &signs(x.lanes(1)), x.width).load(at, x, &x.zeros())
}

fn masked_store<B: Bits>(
    at: &mut Operands<B>,
    x: &Args<B>,
    [pointer, value]: [usize; 2],
) -> Lanes<B> {
    let places =
        Places::in_a_row(at, x.low(pointer), &signs(x.lanes(1)), x.low(value).bits.width());
    places.store(at, x, value, x.lanes(value))
}

/// Programs pass a null base and whole addresses as indices. So a base that points to no object may
/// reach any, as a pointer from `inttoptr` does. An environment has such pointers if the function that
/// it was made for has a gather. In any other function the access is undefined, which allows more.
fn scattered<B: Bits>(
    at: &mut Operands<B>,
    x: &Args<B>,
    base: &Lane<B>,
    mask: &[Lane<B>],
) -> Places<B> {
    let (is_bare, mut base) = (Pointer::of(base).object.is_zero(), base.clone());
    match at.run.env.wild_pointers {
        true => base.provenance = Some(is_bare.select(&Pointer::wildcard(), &base.provenance())),
        false => at.run.approximate_if(
            &is_bare,
            format!("@{} with a base that points to no object", x.site.name),
        ),
    }
    Places::indexed(at, &base, mask, x.lanes(2), x.constant(4) as u64)
}

/// A lane that is off keeps its value in the first operand. One that has no index is zero.
fn gather<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    let places = scattered(at, x, x.low(1), &signs(x.lanes(3)));
    Ok(x.zero_padded(places.load(at, x, x.lanes(0))?))
}

fn scatter<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    scattered(at, x, x.low(0), x.lanes(1)).store(at, x, 3, x.lanes(3))
}
