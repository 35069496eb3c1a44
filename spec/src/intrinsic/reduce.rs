//! Reductions. The result is poison if any lane is.

use super::Lanes;
use super::float::{Extreme, Nans, heeds_signal};
use crate::call::Site;
use crate::instruction::{fast_math, float};
use crate::run::Run;
use crate::value::{Lane, pick};
use crate::world::Choice;
use irlaw_ir::{BinaryOp, Flags};
use irlaw_smt::{Bits, Bool, Op};

fn bits_of<B: Bits>(lanes: &[Lane<B>]) -> Vec<B> {
    lanes.iter().map(|lane| lane.bits.clone()).collect()
}

/// `step` on the result so far and the next lane, from the start value if there is one.
fn in_order<B: Bits>(
    site: &Site<B>,
    mut step: impl FnMut(&Lane<B>, &Lane<B>) -> Lane<B>,
) -> Lane<B> {
    let rest = site.arguments.iter().flatten().skip(1);
    rest.fold(site.scalar(0).clone(), |so_far, lane| step(&so_far, lane))
}

pub fn all<B: Bits>(op: Op, site: &Site<B>) -> Lanes<B> {
    let lanes = &site.arguments[0];
    Ok(vec![Lane::from(&Vec::from_iter(lanes), B::apply(op, &bits_of(lanes)))])
}

pub fn ints<B: Bits>(step: fn(bool, &B, &B) -> B, signed: bool, site: &Site<B>) -> Lanes<B> {
    Ok(vec![in_order(site, |a, b| Lane::from(&[a, b], step(signed, &a.bits, &b.bits)))])
}

/// A sum or a product of floats goes through the lanes in order.
pub fn floats<B: Bits>(op: BinaryOp, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let format = float::format_of(run, &site.instruction.ty)?;
    Ok(vec![in_order(site, |a, b| float::binary(run, op, site.call.flags, format, a, b))])
}

/// The order is free, so a signalling NaN may wipe out all lanes but the last, which may be any.
pub fn extreme<B: Bits>(extreme: Extreme, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (flags, format) = (site.call.flags, float::format_of(run, &site.instruction.ty)?);
    let (reduced, bits) = (
        in_order(site, |a, b| extreme.of(run, flags, format, &[a, b])),
        bits_of(&site.arguments[0]),
    );
    if bits.len() < 3 || extreme.nans != Nans::MaySignal || flags.has(Flags::NNAN) {
        return Ok(vec![fast_math::forbid(flags, format, &reduced)]);
    }
    let index = run.world.choose(Choice::Either, bits.len().ilog2() + 1);
    let last = pick(&index, bits.clone(), Bool::select);
    let wins = heeds_signal(run, format, &bits).and(&float::is_nan(format, &last).not());
    Ok(vec![reduced.with(wins.select(&last, &reduced.bits))])
}
