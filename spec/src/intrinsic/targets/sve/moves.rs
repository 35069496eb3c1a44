//! Instructions that make vectors, and move their lanes.

use super::predicate::{last_active, none_before, none_from};
use super::{ALL, INTEGERS, merging};
use crate::targets::rule::Args;
use crate::targets::rule::lanes::{
    blocks, compress, every, half, interleave, map, merge, permute_or, zip,
};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::Bits;

const WITH_PREDICATES: &str =
    "nxv16i8 nxv8i16 nxv4i32 nxv2i64 nxv8f16 nxv8bf16 nxv4f32 nxv2f64 nxv16i1 nxv8i1 nxv4i1 nxv2i1";

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    t.row("dup.x", ALL, "T(E)", |x| x.repeated(x.lanes(0).into()));
    t.row("dup", ALL, "T(T,P,E)", |x| merging(x, x.repeated(x.lanes(2).into())));
    t.row("dupq.lane", ALL, "T(T,i64)", repeated_block);
    t.row("index", INTEGERS, "T(E,E)", |x| {
        let (base, step) = (x.low(0), x.low(1));
        (0..x.count as u64).map(|at| Lane::from(&[base, step], base.bits.add(&step.bits.mul(&step.bits.like(at))))).collect()
    });
    t.row("insr", ALL, "T(T,E)", |x| [x.lanes(1), &x.lanes(0)[..x.count - 1]].concat());
    t.row("sel", WITH_PREDICATES, "T(P,T,T)", |x| merge(x.lanes(0), x.lanes(1), x.lanes(2)));
    t.row("tbl", ALL, "T(T,I)", |x| permute_or(x.lanes(0), x.lanes(1), &x.zeros()));
    t.row("tbx", ALL, "T(T,T,I)", |x| permute_or(x.lanes(1), x.lanes(2), x.lanes(0)));
    t.row("compact", "nxv4i32 nxv2i64 nxv4f32 nxv2f64", "T(P,T)", |x| compress(x.lanes(0), x.lanes(1), &x.zeros()));
    t.row("splice", ALL, "T(P,T,T)", splice);
    t.row("ext", "nxv16i8", "T(T,T,i32#0..255)", window);
    t.row("ext", "nxv8i16 nxv8f16", "T(T,T,i32#0..127)", window);
    t.row("ext", "nxv4i32 nxv4f32", "T(T,T,i32#0..63)", window);
    t.row("ext", "nxv2i64 nxv2f64", "T(T,T,i32#0..31)", window);
    t.row("zip{1,2}", WITH_PREDICATES, "T(T,T)", |x| interleave(&[0, 1].map(|at| half(x.lanes(at), x.choice([false, true])))));
    t.row("uzp{1,2}", WITH_PREDICATES, "T(T,T)", |x| every(&x.both(), x.choice([0, 1]), 2));
    t.row("trn{1,2}", WITH_PREDICATES, "T(T,T)", |x| interleave(&[0, 1].map(|at| every(x.lanes(at), x.choice([0, 1]), 2))));
    t.row("{s,u}unpk{lo,hi}", "nxv8i16 nxv4i32 nxv2i64", "T(H)", |x| {
        map(half(x.lanes(0), x.nth_choice(1, [false, true])), |it| x.sign().extend(it, x.width))
    });
    // The last active lane (`b`), or the one after it (`a`)
    t.row("last{b,a}", ALL, "E(P,T)", |x| {
        let lanes = rotated(x, 1);
        vec![last_active(x.lanes(0), &lanes, lanes[lanes.len() - 1].clone())]
    });
    t.row("clast{b,a}.n", ALL, "E(P,E,T)", |x| vec![last_active(x.lanes(0), &rotated(x, 2), x.low(1).clone())]);
}

fn rotated<B: Bits>(x: &Args<B>, operand: usize) -> Vec<Lane<B>> {
    let mut lanes = x.lanes(operand).to_vec();
    lanes.rotate_left(x.choice([0, 1]));
    lanes
}

/// The block that the index names, again and again, or zeros if there is none. The top bit of the
/// index is lost, since the instruction counts halves of blocks.
fn repeated_block<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let (index, size) =
        (map(x.lanes(1), |it| it.zext(63)), blocks(x.lanes(0)).next().map_or(1, <[_]>::len));
    let lanes =
        (0..size).flat_map(|at| permute_or(&every(x.lanes(0), at, size), &index, &[x.zero()]));
    x.repeated(lanes.collect())
}

/// The lanes of both operands from the constant on, or if that is past the first one, from the start.
fn window<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let start = Some(x.constant(2) as usize).filter(|it| *it < x.count).unwrap_or(0);
    x.both()[start..][..x.count].into()
}

/// The lanes of the first vector from the first active one to the last, and then those of the second.
fn splice<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    let is_outside = zip(&none_before(x.lanes(0))[1..], &none_from(x.lanes(0)), B::or);
    let taken = [map(&is_outside, B::not), vec![Lane::new(B::ones(1)); x.count]].concat();
    compress(&taken, &x.operands[1..].concat(), &x.zeros())
}
