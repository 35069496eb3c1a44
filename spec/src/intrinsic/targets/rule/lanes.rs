//! Rules on whole vectors: which lanes each lane of a result comes from, and so when it is poison.

use super::integer::Shift;
use crate::value::{Lane, pick};
use irlaw_smt::{Bits, Bool};

pub use crate::intrinsic::vector::{deinterleave, interleave};

pub fn map<B: Bits>(lanes: &[Lane<B>], rule: impl Fn(&B) -> B) -> Vec<Lane<B>> {
    let mut result = Vec::with_capacity(lanes.len());
    for lane in lanes {
        result.push(lane.with(rule(&lane.bits)));
    }
    result
}

pub fn zip<B: Bits>(a: &[Lane<B>], b: &[Lane<B>], rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    zip_lanes(a, b, |a, b| Lane::from(&[a, b], rule(&a.bits, &b.bits)))
}

/// [`zip`], with a rule that says itself what is poison.
pub fn zip_lanes<B>(
    a: &[Lane<B>],
    b: &[Lane<B>],
    mut rule: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>,
) -> Vec<Lane<B>> {
    let mut result = Vec::with_capacity(a.len());
    for (a, b) in a.iter().zip(b) {
        result.push(rule(a, b));
    }
    result
}

/// Cuts each operand into `count` groups of neighbours. Lane `i` of the result is computed from
/// group `i` of each.
pub fn groups<B: Bits, const N: usize>(
    operands: [&[Lane<B>]; N],
    count: usize,
    rule: impl Fn([&[B]; N]) -> B,
) -> Vec<Lane<B>> {
    let mut result = Vec::with_capacity(count);
    for at in 0..count {
        let (bits, poison) = group(operands, count, at);
        let bits = rule(bits.each_ref().map(Vec::as_slice));
        result.push(Lane { bits, poison, provenance: None });
    }
    result
}

fn group<B: Bits, const N: usize>(
    operands: [&[Lane<B>]; N],
    count: usize,
    at: usize,
) -> ([Vec<B>; N], Bool<B>) {
    let lanes = operands.map(|it| &it[at * it.len() / count..][..it.len() / count]);
    let poison = Bool::any(lanes.into_iter().flatten().map(|it| it.poison.clone()));
    (lanes.map(|it| it.iter().map(|lane| lane.bits.clone()).collect()), poison)
}

/// One lane that is computed from all of `lanes`.
pub fn across<B: Bits>(lanes: &[Lane<B>], rule: impl Fn(&[B]) -> B) -> Lane<B> {
    groups([lanes], 1, |[all]| rule(all)).remove(0)
}

/// The lanes at even places, and those at odd ones.
pub fn unzip<B: Clone>(lanes: &[Lane<B>]) -> [Vec<Lane<B>>; 2] {
    [every(lanes, 0, 2), every(lanes, 1, 2)]
}

/// `rule` on each lane at an even place, and its neighbour.
pub fn pairwise<B: Bits>(lanes: &[Lane<B>], rule: impl Fn(&B, &B) -> B) -> Vec<Lane<B>> {
    let [even, odd] = unzip(lanes);
    zip(&even, &odd, rule)
}

/// Combines neighbours, then neighbours of the results, and so on. There are a power of two lanes.
pub fn tree<B: Bits>(
    mut lanes: Vec<Lane<B>>,
    mut rule: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>,
) -> Vec<Lane<B>> {
    while lanes.len() > 1 {
        let [even, odd] = unzip(&lanes);
        lanes = zip_lanes(&even, &odd, &mut rule);
    }
    lanes
}

pub fn every<B: Clone>(lanes: &[Lane<B>], first: usize, step: usize) -> Vec<Lane<B>> {
    lanes.iter().skip(first).step_by(step).cloned().collect()
}

/// The first half of the lanes, or the second.
pub fn half<B>(lanes: &[Lane<B>], is_second: bool) -> &[Lane<B>] {
    let (first, second) = lanes.split_at(lanes.len() / 2);
    if is_second { second } else { first }
}

/// The parts of 128 bits, within which many instructions of wider vectors work.
pub fn blocks<B: Bits>(lanes: &[Lane<B>]) -> std::slice::Chunks<'_, Lane<B>> {
    lanes.chunks((128 / lanes[0].bits.width()) as usize)
}

/// `rule` on each block of `a`, and the block of `b` in its place.
pub fn in_blocks<B: Bits>(
    a: &[Lane<B>],
    b: &[Lane<B>],
    mut rule: impl FnMut(&[Lane<B>], &[Lane<B>]) -> Vec<Lane<B>>,
) -> Vec<Lane<B>> {
    let mut result = Vec::new();
    for (a, b) in blocks(a).zip(blocks(b)) {
        result.append(&mut rule(a, b));
    }
    result
}

/// The same bits as lanes of another width, where the first lane is the least significant.
pub fn recut<B: Bits>(lanes: &[Lane<B>], width: u32) -> Vec<Lane<B>> {
    let own = lanes[0].bits.width();
    if width > own {
        return groups([lanes], lanes.len() / (width / own) as usize, |[parts]| B::concat(parts));
    }
    let parts = |lane: &Lane<B>| {
        Vec::from_iter((0..own / width).map(|at| lane.with(lane.bits.extract(at * width, width))))
    };
    lanes.iter().flat_map(parts).collect()
}

/// The same, where the first lane is the most significant.
pub fn recut_from_left<B: Bits>(lanes: &[Lane<B>], width: u32) -> Vec<Lane<B>> {
    let mut result = recut(&Vec::from_iter(lanes.iter().rev().cloned()), width);
    result.reverse();
    result
}

/// The sign bit of each lane, as a mask.
pub fn signs<B: Bits>(lanes: &[Lane<B>]) -> Vec<Lane<B>> {
    map(lanes, |it| it.is_negative().bits())
}

/// As LLVM's `select`.
pub fn select<B: Bits>(condition: &Lane<B>, then: &Lane<B>, otherwise: &Lane<B>) -> Lane<B> {
    Lane::select(&condition.is_true(), then, otherwise).or_poison(&condition.poison)
}

/// [`select`] on each lane, for as many as the shortest has.
pub fn merge<B: Bits>(mask: &[Lane<B>], then: &[Lane<B>], otherwise: &[Lane<B>]) -> Vec<Lane<B>> {
    mask.iter().zip(then).zip(otherwise).map(|((on, a), b)| select(on, a, b)).collect()
}

/// The lane of `table` that the low bits of `index` name.
pub fn look_up<B: Bits>(table: &[Lane<B>], index: &Lane<B>) -> Lane<B> {
    let size = table.len().next_power_of_two();
    let known = index.bits.known().and_then(|it| table.get(it.to_u64()? as usize % size));
    let found = known.cloned().unwrap_or_else(|| pick(&index.bits, table.to_vec(), Lane::select));
    found.or_poison(&index.poison)
}

pub fn permute<B: Bits>(table: &[Lane<B>], indices: &[Lane<B>]) -> Vec<Lane<B>> {
    indices.iter().map(|index| look_up(table, index)).collect()
}

/// [`permute`], but where an index is past the table, the lane is that of `otherwise`.
pub fn permute_or<B: Bits>(
    table: &[Lane<B>],
    indices: &[Lane<B>],
    otherwise: &[Lane<B>],
) -> Vec<Lane<B>> {
    let is_inside = map(indices, |it| it.is_below(table.len() as u64).bits());
    merge(&is_inside, &permute(table, indices), otherwise)
}

/// The `vbperm` of s390x and PowerPC: for each index a bit of `bytes`, or zero if there is no such
/// bit. All are counted from the left, and the result has 64 bits.
pub fn picked_bits<B: Bits>(bytes: &[Lane<B>], indices: &[Lane<B>]) -> Lane<B> {
    let zeros = vec![Lane::new(B::zero(1)); indices.len()];
    let mut bits = permute_or(&recut_from_left(bytes, 1), indices, &zeros);
    bits.reverse();
    across(&bits, |all| B::concat(all).zext(64))
}

/// Their shifts of a whole vector of 16 bytes, by as many as bits 3 to 6 of `amount` say. Left is
/// toward the first lane.
pub fn shifted_by_bytes<B: Bits>(
    shift: Shift,
    lanes: &[Lane<B>],
    amount: &Lane<B>,
) -> Vec<Lane<B>> {
    let (bytes, by) = (recut_from_left(lanes, 8), amount.bits.extract(3, 4).zext(5));
    let (fill, by) = match shift {
        Shift::Left => (Lane::new(B::zero(8)), by),
        Shift::Logical => (Lane::new(B::zero(8)), by.neg()),
        Shift::Arithmetic => (bytes[0].with(bytes[0].bits.is_negative().bits().sext(8)), by.neg()),
    };
    let indices = Vec::from_iter((0..16).map(|at| amount.with(by.add(&by.like(at)))));
    recut_from_left(&permute_or(&bytes, &indices, &vec![fill; 16]), lanes[0].bits.width())
}

/// The lanes that are on, side by side from the first place. The other places keep `otherwise`.
pub fn compress<B: Bits>(
    mask: &[Lane<B>],
    lanes: &[Lane<B>],
    otherwise: &[Lane<B>],
) -> Vec<Lane<B>> {
    let mut result = otherwise.to_vec();
    let places = ranks(mask);
    for (index, lane) in lanes.iter().enumerate().rev() {
        for (place, old) in result.iter_mut().enumerate().take(index + 1) {
            let (on, rank) = (&mask[index], &places[index]);
            let is_reached = rank.with(rank.bits.is(place as u64).bits());
            *old = select(&is_reached, &select(on, lane, old), old);
        }
    }
    result
}

/// The reverse of [`compress`]: the places that are on take the first lanes, in order.
pub fn expand<B: Bits>(mask: &[Lane<B>], lanes: &[Lane<B>], otherwise: &[Lane<B>]) -> Vec<Lane<B>> {
    merge(mask, &permute(lanes, &ranks(mask)), otherwise)
}

/// For each lane of a mask, how many before it are on.
fn ranks<B: Bits>(mask: &[Lane<B>]) -> Vec<Lane<B>> {
    let width = mask.len().ilog2() + 1;
    let mut count = Lane::new(B::zero(width));
    let mut counted = |on: &Lane<B>| {
        let next = Lane::from(&[&count, on], count.bits.add(&on.bits.zext(width)));
        std::mem::replace(&mut count, next)
    };
    mask.iter().map(&mut counted).collect()
}
