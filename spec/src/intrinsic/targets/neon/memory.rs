//! Structured loads and stores. A *structure* has one element for each vector, side by side.
//!
//! AArch64 has the pointer last. 32-bit Arm has it first, and its alignment last.

use crate::intrinsic::Lanes;
use crate::machine::Operands;
use crate::memory::Pointer;
use crate::targets::rule::Args;
use crate::targets::rule::lanes::{deinterleave, interleave};
use crate::targets::rule::memory::{aligned, load, store};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::Bits;

const ALL: &str =
    "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 v4f16 v8f16 v2f32 v4f32 v1f64 v2f64";
const OF_ARM: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2f32 v4f32";
const WHOLE: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 v2f32 v4f32";
const BY_LANE: &str = "v8i8 v4i16 v8i16 v2i32 v4i32 v2f32 v4f32";

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.memory("{ld1x2,ld2,ld2r}", ALL, "T,T(~ptr)", |at, x| load_all(at, x, 2));
    t.memory("{ld1x3,ld3,ld3r}", ALL, "T,T,T(~ptr)", |at, x| load_all(at, x, 3));
    t.memory("{ld1x4,ld4,ld4r}", ALL, "T,T,T,T(~ptr)", |at, x| load_all(at, x, 4));
    t.memory("{st1x2,st2}", ALL, "(T,T,~ptr)", store_all);
    t.memory("{st1x3,st3}", ALL, "(T,T,T,~ptr)", store_all);
    t.memory("{st1x4,st4}", ALL, "(T,T,T,T,~ptr)", store_all);
    t.memory("ld2lane", ALL, "T,T(T,T,i64=lane,~ptr)", |at, x| load_lane(at, x, 2));
    t.memory("ld3lane", ALL, "T,T,T(T,T,T,i64=lane,~ptr)", |at, x| load_lane(at, x, 3));
    t.memory("ld4lane", ALL, "T,T,T,T(T,T,T,T,i64=lane,~ptr)", |at, x| load_lane(at, x, 4));
    t.memory("st2lane", ALL, "(T,T,i64=lane,~ptr)", |at, x| store_lane(at, x, 2));
    t.memory("st3lane", ALL, "(T,T,T,i64=lane,~ptr)", |at, x| store_lane(at, x, 3));
    t.memory("st4lane", ALL, "(T,T,T,T,i64=lane,~ptr)", |at, x| store_lane(at, x, 4));
    // 32-bit Arm
    t.memory("| {vld1}", WHOLE, "T(~ptr,i32=align)", |at, x| load_all(at, x, 1));
    t.memory("| {vld1x2}", WHOLE, "T,T(~ptr)", |at, x| load_all(at, x, 2));
    t.memory("| {vld1x3}", WHOLE, "T,T,T(~ptr)", |at, x| load_all(at, x, 3));
    t.memory("| {vld1x4}", WHOLE, "T,T,T,T(~ptr)", |at, x| load_all(at, x, 4));
    t.memory("| {-,vld2,vld2dup}", OF_ARM, "T,T(~ptr,i32=align)", |at, x| load_all(at, x, 2));
    t.memory("| {-,vld3,vld3dup}", OF_ARM, "T,T,T(~ptr,i32=align)", |at, x| load_all(at, x, 3));
    t.memory("| {-,vld4,vld4dup}", OF_ARM, "T,T,T,T(~ptr,i32=align)", |at, x| load_all(at, x, 4));
    t.memory("| {vst1}", WHOLE, "(~ptr,T,i32=align)", store_all);
    t.memory("| {vst1x2}", WHOLE, "(~ptr,T,T)", store_all);
    t.memory("| {vst1x3}", WHOLE, "(~ptr,T,T,T)", store_all);
    t.memory("| {vst1x4}", WHOLE, "(~ptr,T,T,T,T)", store_all);
    t.memory("| {-,vst2}", OF_ARM, "(~ptr,T,T,i32=align)", store_all);
    t.memory("| {-,vst3}", OF_ARM, "(~ptr,T,T,T,i32=align)", store_all);
    t.memory("| {-,vst4}", OF_ARM, "(~ptr,T,T,T,T,i32=align)", store_all);
    t.memory("| vld2lane", BY_LANE, "T,T(~ptr,T,T,i32=lane,i32=align)", |at, x| load_lane(at, x, 3));
    t.memory("| vld3lane", BY_LANE, "T,T,T(~ptr,T,T,T,i32=lane,i32=align)", |at, x| load_lane(at, x, 4));
    t.memory("| vld4lane", BY_LANE, "T,T,T,T(~ptr,T,T,T,T,i32=lane,i32=align)", |at, x| load_lane(at, x, 5));
    t.memory("| vst2lane", BY_LANE, "(~ptr,T,T,i32=lane,i32=align)", |at, x| store_lane(at, x, 3));
    t.memory("| vst3lane", BY_LANE, "(~ptr,T,T,T,i32=lane,i32=align)", |at, x| store_lane(at, x, 4));
    t.memory("| vst4lane", BY_LANE, "(~ptr,T,T,T,T,i32=lane,i32=align)", |at, x| store_lane(at, x, 5));
}

/// How the vectors lie in memory.
#[derive(Clone, Copy)]
enum Layout {
    OneAfterAnother,
    Structures,
    /// One structure, which goes to every lane.
    Repeated,
}

const LAYOUTS: [Layout; 3] = [Layout::OneAfterAnother, Layout::Structures, Layout::Repeated];

fn pointer<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Pointer<B> {
    let last = x.operands.len() - 1;
    match x.site.ty(0) {
        Type::Ptr(_) => aligned(at, x.low(0), x.constant(last)),
        _ => aligned(at, x.low(last), 1),
    }
}

fn vectors<'a, B: Bits>(x: &Args<'a, B>) -> Vec<&'a [Lane<B>]> {
    let places = (0..x.operands.len()).filter(|at| matches!(x.site.ty(*at), Type::Vector { .. }));
    places.map(|at| x.lanes(at)).collect()
}

fn load_all<B: Bits>(at: &mut Operands<B>, x: &Args<B>, vectors: usize) -> Lanes<B> {
    let from = pointer(at, x);
    Ok(match x.choice(LAYOUTS) {
        Layout::OneAfterAnother => load(at, x, &from, vectors * x.count)?,
        Layout::Structures => deinterleave(&load(at, x, &from, vectors * x.count)?, vectors),
        Layout::Repeated => {
            load(at, x, &from, vectors)?.into_iter().flat_map(|it| x.repeated(vec![it])).collect()
        }
    })
}

fn store_all<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    let to = pointer(at, x);
    match x.choice(LAYOUTS) {
        Layout::Structures => store(at, x, &to, &interleave(&vectors(x))),
        _ => store(at, x, &to, &vectors(x).concat()),
    }
}

/// One structure replaces the lane that the operand `lane` names.
fn load_lane<B: Bits>(at: &mut Operands<B>, x: &Args<B>, lane: usize) -> Lanes<B> {
    let (from, vectors) = (pointer(at, x), vectors(x));
    let mut lanes = vectors.concat();
    for (vector, new) in lanes.chunks_mut(x.count).zip(load(at, x, &from, vectors.len())?) {
        vector[x.constant(lane) as usize] = new;
    }
    Ok(lanes)
}

fn store_lane<B: Bits>(at: &mut Operands<B>, x: &Args<B>, lane: usize) -> Lanes<B> {
    let (to, lane) = (pointer(at, x), x.constant(lane) as usize);
    store(at, x, &to, &Vec::from_iter(vectors(x).iter().map(|it| it[lane].clone())))
}
