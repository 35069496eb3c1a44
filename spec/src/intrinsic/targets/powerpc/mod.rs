//! PowerPC's AltiVec, and after `|` VSX. Merges are plain `shufflevector`s.
//!
//! The instructions number the elements of a register from the left, and so do these rules. In a
//! big-endian module, that is the order of the lanes. In a little-endian one, lane 0 is the rightmost
//! element, so [`super::Found::apply`] mirrors the operands and the result.

use super::rule::Args;
use super::rule::bits::blend;
use super::rule::integer::Sign::{self, Signed, Unsigned};
use super::rule::integer::{Lost, SHIFTS, SIGNS, dot};
use super::rule::lanes::{
    across, every, groups, half, interleave, map, permute, picked_bits, recut_from_left,
    shifted_by_bytes, zip,
};
use super::rule::memory::{aligned, load, store};
use super::table::Table;
use crate::intrinsic::Lanes;
use crate::intrinsic::integer::funnel;
use crate::layout::Endian;
use crate::machine::Operands;
use crate::memory::Pointer;
use crate::value::Lane;
use irlaw_smt::{Bits, Bool};

const SMALL: &str = "b=v16i8 h=v8i16 w=v4i32";
/// Wide enough for a sum before it is saturated.
const EXACT: u32 = 36;

#[rustfmt::skip]
pub fn rows<B: Bits>(t: &mut Table<B>) {
    // Permutes
    t.row("vperm", "v4i32", "T(T,T,v16i8)", |x| recut_from_left(&permute(&recut_from_left(&x.both(), 8), x.lanes(2)), 32));
    t.row("vsel", "v4i32", "T(T,T,T)", |x| x.ternary(|otherwise, then, mask| blend(mask, then, otherwise)));
    t.row("vbpermq", "v16i8", "{i64}(T,T)", |x| vec![picked_bits(x.lanes(0), x.lanes(1)), x.zero()]);
    t.row("{vslo,vsro}", "v4i32", "T(T,T)", |x| shifted_by_bytes(x.choice(SHIFTS), x.lanes(0), &x.lanes(1)[3]));
    // Comparisons. With `.p`, the first operand asks whether none is true, some, all, or not all.
    t.row("vcmp{equ,gts,gtu}*", "b=v16i8 h=v8i16 w=v4i32 d=v2i64", "T(T,T)", |x| map(&compare(x, 0), |it| it.sext(x.width)));
    t.row("vcmpne*", SMALL, "T(T,T)", |x| x.binary(|a, b| a.differs(b).bits().sext(x.width)));
    t.row("vcmp{equ,gts,gtu}*.p", "b=v16i8 h=v8i16 w=v4i32 d=v2i64", "i32(i32=0..3,T,T)", |x| {
        let truths = map(&compare(x, 1), |it| if x.flag(0, 1) { it.not() } else { it.clone() });
        vec![across(&truths, |all| B::concat(all).is_zero().xor(&Bool::constant(x.flag(0, 0))).bits().zext(32))]
    });
    // Packs, and unpacks of the high or the low half
    t.row("vpks*{ss,us}", "h=v8i16 w=v4i32 d=v2i64", "H(T,T)", |x| map(&x.both(), |it| Signed.saturate(x.sign(), it, x.width)));
    t.row("vpku*us", "h=v8i16 w=v4i32 d=v2i64", "H(T,T)", |x| map(&x.both(), |it| Unsigned.saturate(Unsigned, it, x.width)));
    t.row("vupk{h,l}s*", SMALL, "D(T)", |x| map(half(x.lanes(0), x.choice([false, true])), |it| it.sext(x.width)));
    // Sums across lanes
    t.row("vsum4{s,u}bs", "v4i32", "T(Q,T)", |x| x.groups(|terms| saturated_total(x.sign(), terms)));
    t.row("vsum4shs", "v4i32", "T(H,T)", |x| x.groups(|terms| saturated_total(Signed, terms)));
    t.row("{vsum2sws,vsumsws}", "v4i32", "T(T,T)", |x| sum_into_last(x, x.choice([2, 4])));
    t.row("vmsum{u,m}bm", "v4i32", "T(Q,Q,T)", |x| x.groups(|[a, b, sum]| sum[0].add(&dot([x.choice([Unsigned, Signed]), Unsigned], a, b, 32))));
    t.row("vmsum{s,u}hm", "v4i32", "T(H,H,T)", |x| x.groups(|[a, b, sum]| sum[0].add(&dot([x.sign(); 2], a, b, 32))));
    t.row("vmsum{s,u}hs", "v4i32", "T(H,H,T)", |x| x.groups(|[a, b, sum]| saturated_total(x.sign(), [sum, &[dot([x.sign(); 2], a, b, EXACT)]])));
    // On each lane
    t.row("vadd{s,u}*s", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_add(a, b)));
    t.row("vsub{s,u}*s", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().saturating_sub(a, b)));
    t.row("vavg{s,u}*", SMALL, "T(T,T)", |x| x.binary(|a, b| x.sign().average(Lost::Rounded, a, b)));
    t.row("vmin{s,u}*", "b=v16i8 h=v8i16 w=v4i32 d=v2i64", "T(T,T)", |x| x.binary(|a, b| x.sign().min(a, b)));
    t.row("vmax{s,u}*", "b=v16i8 h=v8i16 w=v4i32 d=v2i64", "T(T,T)", |x| x.binary(|a, b| x.sign().max(a, b)));
    t.row("vabsdu*", SMALL, "T(T,T)", |x| x.binary(|a, b| Unsigned.distance(a, b)));
    t.row("{vsl,vsr,vsra}*", SMALL, "T(T,T)", |x| x.binary(|value, by| x.choice(SHIFTS).apply(value, &by.zext(x.width.ilog2()))));
    t.row("vrl*", "b=v16i8 h=v8i16 w=v4i32 d=v2i64", "T(T,T)", |x| x.binary(|value, by| funnel(true, value, value, by)));
    t.row("vmul{e,o}{s,u}*", SMALL, "D(T,T)", |x| every(&x.binary(|a, b| x.nth_choice(1, SIGNS).product(a, b)), x.choice([0, 1]), 2));
    // Memory. AltiVec ignores the low four bits of an address.
    t.memory("lvx lvxl", "v4i32", "T(ptr)", |at, x| {
        let from = rounded_down(at, x.low(0));
        load(at, x, &from, x.count)
    });
    t.memory("stvx stvxl", "v4i32", "(T,ptr)", |at, x| {
        let to = rounded_down(at, x.low(1));
        store(at, x, &to, x.lanes(0))
    });
    t.memory("| lxv*{,.be}", "w4x=v4i32 d2x=v2f64", "T(ptr)", load_vector);
    t.memory("| stxv*{,.be}", "w4x=v4i32 d2x=v2f64", "(T,ptr)", store_vector);
}

/// Of the operand `first` and the next.
fn compare<B: Bits>(x: &Args<B>, first: usize) -> Vec<Lane<B>> {
    zip(x.lanes(first), x.lanes(first + 1), |a, b| {
        x.choice([B::equals, B::slt, B::ult])(b, a).bits()
    })
}

fn saturated_total<B: Bits>(sign: Sign, terms: [&[B]; 2]) -> B {
    sign.saturate(sign, &sign.total(&terms.concat(), EXACT), 32)
}

/// The last lane of each group gets the group's sum, plus the second operand's lane in that place.
/// The others are zero.
fn sum_into_last<B: Bits>(x: &Args<B>, size: usize) -> Vec<Lane<B>> {
    let (last, count) = (every(x.lanes(1), size - 1, size), x.count / size);
    let mut places = vec![vec![x.zero(); count]; size - 1];
    places.push(groups([x.lanes(0), &last], count, |terms| saturated_total(Signed, terms)));
    interleave(&places)
}

fn rounded_down<B: Bits>(at: &mut Operands<B>, lane: &Lane<B>) -> Pointer<B> {
    let pointer = aligned(at, lane, 1);
    Pointer { address: pointer.address.and(&pointer.address.like(15).not()), ..pointer }
}

/// With `.be`, the first element in memory is the leftmost of the register in either byte order.
fn in_memory_order<B: Bits>(
    at: &mut Operands<B>,
    x: &Args<B>,
    mut lanes: Vec<Lane<B>>,
) -> Vec<Lane<B>> {
    if x.choice([false, true]) && at.run.endian() == Endian::Little {
        lanes.reverse();
    }
    lanes
}

fn load_vector<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    let from = aligned(at, x.low(0), 1);
    let lanes = load(at, x, &from, x.count)?;
    Ok(in_memory_order(at, x, lanes))
}

fn store_vector<B: Bits>(at: &mut Operands<B>, x: &Args<B>) -> Lanes<B> {
    let (to, lanes) = (aligned(at, x.low(1), 1), in_memory_order(at, x, x.lanes(0).into()));
    store(at, x, &to, &lanes)
}
