//! Loads and stores. An inactive lane touches no memory, and is loaded as zero.

use super::ALL;

use crate::intrinsic::Lanes;
use crate::machine::Operands;
use crate::targets::rule::Args;
use crate::targets::rule::lanes::{deinterleave, interleave, map};
use crate::targets::rule::memory::Places;
use crate::targets::table::Table;
use irlaw_smt::Bits;

/// With the vectors whose lanes are narrower in memory than in their register.
const UNPACKED: &str = "nxv16i8 nxv8i16 nxv4i32 nxv2i64 nxv8f16 nxv8bf16 nxv4f32 nxv2f64 \
                        nxv8i8 nxv4i8 nxv2i8 nxv4i16 nxv2i16 nxv2i32";
const SCATTERED_BY_WORDS: &str = "nxv4i16 nxv4i32 nxv4f32";
const SCATTERED: &str = "nxv2i16 nxv2i32 nxv2i64 nxv2f64";

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.memory("ld1", UNPACKED, "T(P,ptr)", |at, x| load(at, x, 1));
    t.memory("ldnt1", ALL, "T(P,ptr)", |at, x| load(at, x, 1));
    t.memory("ld2.sret", ALL, "T,T(P,ptr)", |at, x| load(at, x, 2));
    t.memory("ld3.sret", ALL, "T,T,T(P,ptr)", |at, x| load(at, x, 3));
    t.memory("ld4.sret", ALL, "T,T,T,T(P,ptr)", |at, x| load(at, x, 4));
    t.memory("ld1rq", ALL, "T(P,ptr)", |at, x| {
        let mask = &x.lanes(0)[..(128 / x.width) as usize];
        Ok(x.repeated(Places::in_a_row(at, x.low(1), mask, x.width).load(at, x, &x.zeros())?))
    });
    t.memory("st1", UNPACKED, "(T,P,ptr)", |at, x| store(at, x, 1));
    t.memory("stnt1", ALL, "(T,P,ptr)", |at, x| store(at, x, 1));
    t.memory("st2", ALL, "(T,T,P,ptr)", |at, x| store(at, x, 2));
    t.memory("st3", ALL, "(T,T,T,P,ptr)", |at, x| store(at, x, 3));
    t.memory("st4", ALL, "(T,T,T,T,P,ptr)", |at, x| store(at, x, 4));
    // By offsets in bytes, or by indices. Those of 32 bits are signed or unsigned.
    t.memory("ld1.gather{}{,.index}", SCATTERED, "T(P,ptr,[i64])", gather);
    t.memory("ld1.gather{.sxtw,.uxtw}{,.index}", SCATTERED_BY_WORDS, "T(P,ptr,[i32])", gather);
    t.memory("st1.scatter{}{,.index}", SCATTERED, "(T,P,ptr,[i64])", scatter);
    t.memory("st1.scatter{.sxtw,.uxtw}{,.index}", SCATTERED_BY_WORDS, "(T,P,ptr,[i32])", scatter);
}

/// The predicate stands before the pointer, and the indices after it.
fn scattered<B: Bits>(at: &mut Operands<B>, x: &Args<B>, pointer: usize, width: u32) -> Places<B> {
    let indices = map(x.lanes(pointer + 1), |it| x.sign().extend(it, 64));
    Places::indexed(
        at,
        x.low(pointer),
        x.lanes(pointer - 1),
        &indices,
        x.nth_choice(1, [1, (width / 8).into()]),
    )
}

fn gather<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    scattered(at, x, 1, x.width).load(at, x, &x.zeros())
}

fn scatter<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    scattered(at, x, 2, x.low(0).bits.width()).store(at, x, 0, x.lanes(0))
}

/// The elements of so many vectors are interleaved in memory, and one lane of the predicate governs
/// one of each.
fn load<B: Bits>(at: &mut Operands<B>, x: &Args<B>, vectors: usize) -> Lanes<B> {
    let mask = interleave(&vec![x.lanes(0); vectors]);
    let places = Places::in_a_row(at, x.low(1), &mask, x.width);
    Ok(deinterleave(&places.load(at, x, &vec![x.zero(); mask.len()])?, vectors))
}

fn store<B: Bits>(at: &mut Operands<B>, x: &Args<B>, vectors: usize) -> Lanes<B> {
    let mask = interleave(&vec![x.lanes(vectors); vectors]);
    let places = Places::in_a_row(at, x.low(vectors + 1), &mask, x.low(0).bits.width());
    places.store(at, x, 0, &interleave(&x.operands[..vectors]))
}
