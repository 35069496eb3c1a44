//! SVE and SVE2. Most instructions have a *governing predicate*, whose lanes are *active* or not.

mod float;
mod integer;
mod memory;
mod moves;
mod predicate;

use super::rule::Args;
use super::rule::lanes::{merge, zip_lanes};
use super::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

const INTEGERS: &str = "nxv16i8 nxv8i16 nxv4i32 nxv2i64";
const FLOATS: &str = "nxv8f16 nxv4f32 nxv2f64";
const ALL: &str = "nxv16i8 nxv8i16 nxv4i32 nxv2i64 nxv8f16 nxv8bf16 nxv4f32 nxv2f64";
const PREDICATES: &str = "nxv16i1 nxv8i1 nxv4i1 nxv2i1";

pub fn rows<B: Bits>(table: &mut Table<B>) {
    predicate::making(table);
    predicate::logic(table);
    integer::predicated(table);
    integer::unpredicated(table);
    integer::comparisons(table);
    integer::reductions(table);
    float::rows(table);
    moves::rows(table);
    memory::rows(table);
}

/// `new` where the first operand is active. Elsewhere a *merging* form keeps the second operand. In a
/// form whose name ends in `.u` those lanes are undefined, and they may be computed all the same.
fn governed<B: Bits>(x: &Args<B>, new: Vec<Lane<B>>) -> Vec<Lane<B>> {
    if !x.name().ends_with(".u") {
        return merge(x.lanes(0), &new, x.lanes(1));
    }
    let undefined = zip_lanes(&new, x.lanes(0), |new, on| match on.is_true().is_surely(true) {
        true => new.clone(),
        false => x.undef().or_poison(&new.poison),
    });
    merge(x.lanes(0), &new, &undefined)
}

/// An instruction with one operand has first the values of its inactive lanes, then its predicate.
fn merging<B: Bits>(x: &Args<B>, new: Vec<Lane<B>>) -> Vec<Lane<B>> {
    merge(x.lanes(1), &new, x.lanes(0))
}

/// `new` where the first operand is active, and `otherwise` elsewhere.
fn active_or<B: Bits>(x: &Args<B>, new: &[Lane<B>], otherwise: Lane<B>) -> Vec<Lane<B>> {
    merge(x.lanes(0), new, &vec![otherwise; new.len()])
}
