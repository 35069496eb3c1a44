//! Instructions that make, combine and test predicates.

use super::{PREDICATES, active_or};
use crate::targets::rule::Args;
use crate::targets::rule::integer::Sign::{self, Unsigned};
use crate::targets::rule::lanes::{across, every, half, merge, select, zip};
use crate::targets::table::Table;
use crate::value::Lane;
use irlaw_smt::{Bits, Bool};

#[rustfmt::skip]
pub fn making<B: Bits>(t: &mut Table<B>) {
    t.row("ptrue", PREDICATES, "T(i32#0..31)", |x| (0..x.count).map(|at| truth(at < by_pattern(x, x.count))).collect());
    t.row("cnt{b,h,w,d}", "", "i64(i32#0..31)", |x| {
        vec![Lane::new(B::int(64, by_pattern(x, x.choice([16, 8, 4, 2]) * x.vscale as usize) as u64))]
    });
    t.row("while{lt,lo}", PREDICATES, "T(~i32,~i32) or T(i64,i64)", |x| counting(x, x.sign(), false));
    t.row("while{le,ls}", PREDICATES, "T(~i32,~i32) or T(i64,i64)", |x| counting(x, x.sign(), true));
    // A predicate register has a bit for each byte, and a lane is the lowest of its own.
    t.row("convert.from.svbool", "nxv16i1 nxv8i1 nxv4i1 nxv2i1 nxv1i1", "T(nxv16i1)", |x| every(x.lanes(0), 0, x.lanes(0).len() / x.count));
    t.row("convert.to.svbool", "nxv16i1 nxv8i1 nxv4i1 nxv2i1 nxv1i1", "nxv16i1(T)", |x| {
        let step = x.count / x.lanes(0).len();
        (0..x.count).map(|at| if at % step == 0 { x.lanes(0)[at / step].clone() } else { x.zero() }).collect()
    });
    t.row("punpk{lo,hi}", "nxv16i1", "~nxv8i1(T)", |x| half(x.lanes(0), x.choice([false, true])).into());
}

#[rustfmt::skip]
pub fn logic<B: Bits>(t: &mut Table<B>) {
    t.row("{and,orr,eor}.z", PREDICATES, "T(P,T,T)", |x| combined(x, x.choice([B::and, B::or, B::xor])));
    t.row("{nand,nor}.z", PREDICATES, "T(P,T,T)", |x| combined(x, |a, b| x.choice([B::and, B::or])(a, b).not()));
    t.row("{bic,orn}.z", PREDICATES, "T(P,T,T)", |x| combined(x, |a, b| x.choice([B::and, B::or])(a, &b.not())));
    t.row("cntp", PREDICATES, "i64(T,T)", |x| vec![across(&active_or(x, x.lanes(1), truth(false)), |all| Unsigned.total(all, 64))]);
    t.row("ptest.any", "nxv16i1", "i1(T,T)", |x| vec![across(&active_or(x, x.lanes(1), x.zero()), |all| B::concat(all).is_nonzero().bits())]);
    t.row("ptest.first", "nxv16i1", "i1(T,T)", |x| vec![x.lanes(0).iter().zip(x.lanes(1)).rfold(x.zero(), |later, (on, it)| select(on, it, &later))]);
    t.row("ptest.last", "nxv16i1", "i1(T,T)", |x| vec![last_active(x.lanes(0), x.lanes(1), x.zero())]);
    // Breaks: the active lanes up to the first true one, with it (`a`, after) or without (`b`, before)
    t.row("brk{a,b}.z", "nxv16i1", "T(P,T)", |x| active_or(x, &until(x, x.lanes(0), x.lanes(1)), x.zero()));
    t.row("brk{a,b}", "nxv16i1", "T(T,P,T)", |x| merge(x.lanes(1), &until(x, x.lanes(1), x.lanes(2)), x.lanes(0)));
    t.row("brkp{a,b}.z", "nxv16i1", "T(P,T,T)", |x| unless_broken(x, &active_or(x, &until(x, x.lanes(0), x.lanes(2)), x.zero())));
    t.row("brkn.z", "nxv16i1", "T(P,T,T)", |x| unless_broken(x, x.lanes(2)));
    t.row("pfirst", "nxv16i1", "T(P,T)", |x| zip(&first_only(x.lanes(0)), x.lanes(1), B::or));
    t.row("pnext", PREDICATES, "T(P,T)", next_active);
}

fn truth<B: Bits>(holds: bool) -> Lane<B> {
    Lane::new(Bool::constant(holds).bits())
}

/// How many of `lanes` lanes the pattern in the first operand asks for.
fn by_pattern<B: Bits>(x: &Args<B>, lanes: usize) -> usize {
    let wanted = match x.constant(0) as usize {
        0 => 1 << lanes.ilog2(),
        exact @ 1..=8 => exact,
        power @ 9..=13 => 16 << (power - 9),
        29 => lanes - lanes % 4,
        30 => lanes - lanes % 3,
        31 => lanes,
        _ => 0,
    };
    if wanted <= lanes { wanted } else { 0 }
}

/// Lane `i` is true if the first operand plus `i` is less than the second, or with `includes` equal.
/// The count wraps, so it never passes the greatest number.
fn counting<B: Bits>(x: &Args<B>, sign: Sign, includes: bool) -> Vec<Lane<B>> {
    let (from, to) = (x.low(0), x.low(1));
    let [_, greatest] = sign.bounds::<B>(to.bits.width());
    let (has_room, room) = (sign.less(&to.bits, &from.bits).not(), to.bits.sub(&from.bits));
    let lane = |at: u64| match includes {
        true => has_room.and(&room.is_below(at).not()).or(&to.bits.equals(&greatest)),
        false => has_room.and(&room.is_below(at + 1).not()),
    };
    (0..x.count as u64).map(|at| Lane::from(&[from, to], lane(at).bits())).collect()
}

fn combined<B: Bits>(x: &Args<B>, rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    active_or(x, &zip(x.lanes(1), x.lanes(2), rule), x.zero())
}

/// The last of `lanes` that is active.
pub fn last_active<B: Bits>(predicate: &[Lane<B>], lanes: &[Lane<B>], if_none: Lane<B>) -> Lane<B> {
    predicate.iter().zip(lanes).fold(if_none, |earlier, (on, it)| select(on, it, &earlier))
}

/// For each place and for the end, whether no lane before it is true.
pub fn none_before<B: Bits>(lanes: &[Lane<B>]) -> Vec<Lane<B>> {
    let mut all = vec![truth(true)];
    for (at, lane) in lanes.iter().enumerate() {
        all.push(select(&all[at], &lane.with(lane.bits.not()), &truth(false)));
    }
    all
}

/// For each place and for the end, whether no lane from there on is true.
pub fn none_from<B: Bits>(lanes: &[Lane<B>]) -> Vec<Lane<B>> {
    let mut all = none_before(&Vec::from_iter(lanes.iter().rev().cloned()));
    all.reverse();
    all
}

fn until<B: Bits>(x: &Args<B>, predicate: &[Lane<B>], stops: &[Lane<B>]) -> Vec<Lane<B>> {
    none_before(&merge(predicate, stops, &x.zeros()))[x.choice([0, 1])..][..x.count].into()
}

/// `lanes`, if the last active lane of the second operand is true, and else all false.
fn unless_broken<B: Bits>(x: &Args<B>, lanes: &[Lane<B>]) -> Vec<Lane<B>> {
    merge(&x.repeated(vec![last_active(x.lanes(0), x.lanes(1), x.zero())]), lanes, &x.zeros())
}

fn first_only<B: Bits>(lanes: &[Lane<B>]) -> Vec<Lane<B>> {
    merge(&none_before(lanes), lanes, &vec![truth(false); lanes.len()])
}

/// The first active lane after the last true one of the second operand.
fn next_active<B: Bits>(x: &Args<B>) -> Vec<Lane<B>> {
    first_only(&merge(&none_from(x.lanes(1)), x.lanes(0), &x.zeros()))
}
