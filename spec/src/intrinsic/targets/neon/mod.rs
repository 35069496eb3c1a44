//! NEON. A row has the names of AArch64, and after `|` those of 32-bit Arm. After a second `|`
//! come the ends of the names of AArch64's CRC instructions.
//!
//! Lane `i` of a vector is element `i` of its register in both byte orders. It is `bitcast` that
//! differs between them, and the bytes of each element in memory.

mod float;
mod integer;
mod memory;
mod shift;

use super::table::Table;
use irlaw_smt::Bits;

/// Vectors of 64 and 128 bits, with lanes of up to 32 bits.
const SMALL: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32";
const INTEGERS: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64";
/// With the scalars that AArch64 has too.
const WITH_SCALARS: &str = "v8i8 v16i8 v4i16 v8i16 v2i32 v4i32 v1i64 v2i64 i32 i64";
/// What a widening instruction takes, and a narrowing one gives.
const NARROW: &str = "v8i8 v4i16 v2i32";

pub fn rows<B: Bits>(table: &mut Table<B>) {
    integer::sums(table);
    integer::products(table);
    integer::neighbours(table);
    integer::tables(table);
    shift::rows(table);
    float::rows(table);
    memory::rows(table);
}
