//! Intrinsics that make vectors, and that move their lanes.

use super::result_width;
use crate::call::Site;
use crate::instruction::integer::loses_bits;
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

fn count<B: Bits>(run: &Run<B>, site: &Site<B>) -> usize {
    run.env.shapes.elements(&site.instruction.ty)
}

fn poison<B: Bits>(site: &Site<B>, count: usize) -> Vec<Lane<B>> {
    vec![Lane::poison(site.scalar(0).bits.width()); count]
}

/// It is poison if it does not fit.
pub fn vscale<B: Bits>(run: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let (wide, width) = (B::int(32, run.env.target.vscale.into()), result_width(site));
    vec![Lane::new(wide.zext(width)).or_poison(&loses_bits(&wide, false, width))]
}

/// Each lane holds its own index, truncated.
pub fn steps<B: Bits>(run: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    (0..count(run, site) as u64).map(|index| Lane::new(B::int(result_width(site), index))).collect()
}

/// Lane `i` is on if `base + i`, without wrapping, is below `n`.
pub fn active_lanes<B: Bits>(run: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let (base, n) = (site.scalar(0), site.scalar(1));
    let wide = base.bits.width().max(32) + 1;
    let is_on = |index| -> Bool<B> {
        base.bits.zext(wide).add(&B::int(wide, index)).ult(&n.bits.zext(wide))
    };
    (0..count(run, site) as u64).map(|index| Lane::from(&[base, n], is_on(index).bits())).collect()
}

/// The lanes of a part of type `part`, whose index is the last argument. An index into a scalable
/// part counts in units of vscale.
fn place<B: Bits>(run: &Run<B>, site: &Site<B>, part: &Type) -> std::ops::Range<usize> {
    let is_scalable = matches!(part, Type::Vector { scalable: true, .. });
    let index = site.immediate(site.arguments.len() - 1).and_then(|it| usize::try_from(it).ok());
    let scale = if is_scalable { run.env.target.vscale as usize } else { 1 };
    let start = index.unwrap_or(usize::MAX).saturating_mul(scale);
    start..start.saturating_add(run.env.shapes.elements(part))
}

/// A part that would reach past the end makes the whole result poison.
pub fn extract<B: Bits>(run: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let part = site.arguments[0].get(place(run, site, &site.instruction.ty));
    part.map_or_else(|| poison(site, count(run, site)), <[_]>::to_vec)
}

pub fn insert<B: Bits>(run: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let mut lanes = site.arguments[0].clone();
    match lanes.get_mut(place(run, site, site.ty(1))) {
        Some(part) => part.clone_from_slice(&site.arguments[1]),
        None => return poison(site, lanes.len()),
    }
    lanes
}

/// The splices: a window on the two vectors in a row. `start` gives where it begins, from the
/// offset and the number of lanes.
pub fn window<B: Bits>(site: &Site<B>, start: fn(i64, i64) -> Option<i64>) -> Vec<Lane<B>> {
    let (offset, count) = (site.immediate(2).unwrap_or(0) as i32, site.arguments[0].len());
    match start(offset.into(), count as i64).filter(|start| (0..=count as i64).contains(start)) {
        Some(start) => {
            site.arguments[..2].iter().flatten().skip(start as usize).take(count).cloned().collect()
        }
        None => poison(site, count),
    }
}

/// A negative offset counts back from where the second vector begins.
pub fn signed_offset(offset: i64, count: i64) -> Option<i64> {
    (-count..count).contains(&offset).then_some(offset.rem_euclid(count))
}

/// The first lane of each vector, then the second of each, and so on.
pub fn interleave<B: Clone>(vectors: &[impl AsRef<[Lane<B>]>]) -> Vec<Lane<B>> {
    let places = 0..vectors.first().map_or(0, |it| it.as_ref().len());
    places.flat_map(|at| vectors.iter().map(move |it| it.as_ref()[at].clone())).collect()
}

/// The reverse of [`interleave`]: `count` vectors, one after the other.
pub fn deinterleave<B: Clone>(lanes: &[Lane<B>], count: usize) -> Vec<Lane<B>> {
    (0..count).flat_map(|first| lanes.iter().skip(first).step_by(count).cloned()).collect()
}
