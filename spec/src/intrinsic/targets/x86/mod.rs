//! x86, from SSE to AVX-512. Lane 0 is the least significant, whatever the module's byte order.

mod bits;
mod convert;
mod float;
mod integer;
mod memory;
mod shuffle;

use super::rule::Args;
use super::rule::lanes::{merge, recut};
use super::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

pub fn rows<B: Bits>(table: &mut Table<B>) {
    integer::shifts(table);
    integer::sums(table);
    integer::products(table);
    shuffle::permutes(table);
    shuffle::packs(table);
    bits::tests(table);
    bits::fields(table);
    bits::polynomials(table);
    float::arithmetic(table);
    float::comparisons(table);
    convert::rows(table);
    memory::rows(table);
}

/// AVX-512's write mask, which is the operand `mask`: a lane whose bit is clear keeps its value in the
/// operand `old`. The lanes past those of `new` are zero.
fn masked<B: Bits>(x: &Args<B>, new: &[Lane<B>], [old, mask]: [usize; 2]) -> Vec<Lane<B>> {
    x.zero_padded(merge(&recut(x.lanes(mask), 1), new, x.lanes(old)))
}

/// A scalar instruction replaces the low lane of its first operand.
fn with_low<B: Bits>(x: &Args<B>, low: Lane<B>) -> Vec<Lane<B>> {
    std::iter::once(low).chain(x.lanes(0)[1..].iter().cloned()).collect()
}

/// The same, under a write mask.
fn with_masked_low<B: Bits>(x: &Args<B>, low: Lane<B>) -> Vec<Lane<B>> {
    with_low(x, masked(x, &[low], [2, 3]).swap_remove(0))
}
