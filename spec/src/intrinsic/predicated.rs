//! `llvm.vp.*`. The last arguments are a mask and an *explicit length*, and a lane is on if the mask
//! says so and it lies below that length. A lane that is off is poison, and cannot fail.

use super::signature::{is_mask_of, same_count};
use super::{Extreme, Lanes, base_name, ordinary, selection};
use crate::call::{Site, callee_name};
use crate::fault::{Result, Undefined};
use crate::instruction::{fast_math, float, integer};
use crate::machine::Operands;
use crate::run::Run;
use crate::undef::{repeated, require_defined};
use crate::value::{Lane, pick};
use irlaw_ir::{BinaryOp, Call, Flags, Type, Value};
use irlaw_smt::{Bits, Bool};

/// An explicit length must be defined, and no greater than the number of lanes.
fn length<B: Bits>(run: &mut Run<B>, lane: &Lane<B>, count: usize) -> B {
    let length = require_defined(run, lane, "the explicit vector length").bits;
    let cause = "the explicit vector length is greater than the number of lanes";
    run.undefined_if(length.is_below(count as u64 + 1).not(), Undefined::BadOperand(cause));
    length
}

fn is_below<B: Bits>(index: usize, length: &B) -> Bool<B> {
    length.is_below(index as u64 + 1).not()
}

/// The mask in argument `at`, with each lane off from the explicit length on, which comes last.
pub fn enabled<B: Bits>(run: &mut Run<B>, site: &Site<B>, at: usize) -> Vec<Lane<B>> {
    let mask = &site.arguments[at];
    let length = length(run, site.scalar(site.arguments.len() - 1), mask.len());
    let off = Lane::new(B::zero(1));
    mask.iter()
        .enumerate()
        .map(|(index, lane)| Lane::select(&is_below(index, &length), lane, &off))
        .collect()
}

fn masked<B: Bits>(lanes: Vec<Lane<B>>, mask: &[Lane<B>]) -> Vec<Lane<B>> {
    lanes
        .into_iter()
        .zip(mask)
        .map(|(lane, on)| lane.or_poison(&on.poison.or(&on.is_true().not())))
        .collect()
}

/// All that work lane by lane, and the reductions.
pub fn family<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (name, types, ty) =
        (&base_name(site.name)["vp.".len()..], site.types(), &site.instruction.ty);
    let [data @ .., mask @ Type::Vector { .. }, Type::Int(32)] = &types[..] else {
        return at.run.unsupported(format!("the intrinsic @{}", site.name));
    };
    let vector = if name.starts_with("reduce.") { data.last() } else { data.first() };
    if !vector.is_some_and(|it| is_mask_of(mask, it)) {
        return at.run.unsupported(format!("the intrinsic @{}", site.name));
    }
    let (mask, mut arguments) =
        (enabled(at.run, site, data.len()), site.arguments[..data.len()].to_vec());
    match (name.strip_prefix("reduce."), data) {
        (Some(op), [start, vector]) if *start == ty && vector.scalar() == ty => {
            return reduce(at.run, site, op, &mask);
        }
        (None, [vector, Type::Int(1)])
            if name == "cttz.elts"
                && matches!((vector.scalar(), ty), (Type::Int(_), Type::Int(_))) =>
        {
            let zero = Lane::new(arguments[0][0].bits.like(0));
            let lanes = arguments[0]
                .iter()
                .zip(&mask)
                .map(|(lane, on)| Lane::select(&on.is_true(), lane, &zero).or_poison(&on.poison));
            let length = site.scalar(3).bits.clone();
            return selection::first_nonzero(at.run, site, &Vec::from_iter(lanes), Some(length));
        }
        (None, [first, ..]) if same_count(first, ty) => {}
        _ => return at.run.unsupported(format!("the intrinsic @{}", site.name)),
    }
    if let ("udiv" | "sdiv" | "urem" | "srem", [_, divisors]) = (name, &mut arguments[..]) {
        for (divisor, on) in divisors.iter_mut().zip(&mask) {
            let one = Lane::new(divisor.bits.like(1));
            *divisor = Lane::select(&on.is_true(), divisor, &one).or_poison(&on.poison);
        }
    }
    Ok(masked(ordinary::apply(at, site, name, arguments)?, &mask))
}

/// Goes from the start value through the lanes that are on.
fn reduce<B: Bits>(run: &mut Run<B>, site: &Site<B>, op: &str, mask: &[Lane<B>]) -> Lanes<B> {
    use BinaryOp::*;
    let (flags, ty) = (site.call.flags, &site.instruction.ty);
    let format = op.starts_with('f').then(|| float::format_of(run, ty)).transpose()?;
    let extreme = Extreme::named(&if matches!(op, "fmin" | "fmax") {
        format!("{}num", &op[1..])
    } else {
        op[1..].into()
    });
    if format.is_none() != matches!(ty, Type::Int(_)) {
        return run.unsupported(format!("the intrinsic @{}", site.name));
    }
    let start = site.scalar(0);
    let mut result = format.map_or(start.clone(), |it| fast_math::forbid(flags, it, start));
    for (lane, on) in site.arguments[1].iter().zip(mask) {
        let neutral =
            |bits: B| Lane::select(&on.is_true(), lane, &Lane::new(bits)).or_poison(&on.poison);
        let (zero, ones) = (lane.bits.like(0), B::ones(lane.bits.width()));
        let mut plain = |op, bits| integer::binary(run, op, Flags::NONE, &result, &neutral(bits));
        let chosen =
            |next: Lane<B>| Lane::select(&on.is_true(), &next, &result).or_poison(&on.poison);
        result = match (op, format, extreme) {
            ("add", ..) => plain(Add, zero),
            ("or", ..) => plain(Or, zero),
            ("xor", ..) => plain(Xor, zero),
            ("and", ..) => plain(And, ones),
            ("mul", ..) => plain(Mul, zero.like(1)),
            ("smin" | "umin", ..) => chosen(Lane::from(
                &[&result, lane],
                super::least(op == "smin", &result.bits, &lane.bits),
            )),
            ("smax" | "umax", ..) => chosen(Lane::from(
                &[&result, lane],
                super::greatest(op == "smax", &result.bits, &lane.bits),
            )),
            ("fadd" | "fmul", Some(format), _) => chosen(float::binary(
                run,
                if op == "fadd" { FAdd } else { FMul },
                flags,
                format,
                &result,
                lane,
            )),
            (_, Some(format), Some(extreme)) => {
                chosen(extreme.of(run, flags, format, &[&result, lane]))
            }
            _ => return run.unsupported(format!("the intrinsic @{}", site.name)),
        };
    }
    Ok(vec![result])
}

/// `vp.select` is poison from the explicit length on, and `vp.merge` is its last vector there.
pub fn select<B: Bits>(merges: bool, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (conditions, length) = (enabled(run, site, 0), site.scalar(3).bits.clone());
    let lanes = conditions.iter().enumerate().map(|(index, on)| {
        let lane =
            Lane::select(&on.is_true(), &site.arguments[1][index], &site.arguments[2][index]);
        lane.or_poison(&on.poison).poison_if(!merges, || is_below(index, &length).not())
    });
    let value = crate::machine::Value::of(run.world, lanes.collect());
    Ok(fast_math::on_result(run, site.call.flags, &site.instruction.ty, value, &conditions)?
        .lanes
        .to_vec())
}

/// Reverses the lanes below the explicit length.
pub fn reverse<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (mask, last) = (enabled(run, site, 1), resting_length(run, site, 2).sub(&B::int(32, 1)));
    let lane = |index: usize| {
        pick(&last.sub(&last.like(index as u64)), site.arguments[0].clone(), Lane::select)
    };
    fast_math::on_call(run, site, masked((0..mask.len()).map(lane).collect(), &mask))
}

fn resting_length<B: Bits>(run: &Run<B>, site: &Site<B>, at: usize) -> B {
    crate::undef::settle(run.world, site.scalar(at)).0.bits
}

/// A window on the first lanes of one vector and then those of another. A negative offset counts
/// back from where the second begins.
pub fn splice<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (mask, offset) = (enabled(run, site, 3), site.scalar(2).bits.clone());
    let first = length(run, site.scalar(4), mask.len());
    let start = offset.is_negative().select(&first.add(&offset), &offset);
    run.undefined_if(
        start.ult(&first).not(),
        Undefined::BadOperand("the offset of the splice is out of range"),
    );
    let lane = |index: usize| {
        let at = start.add(&start.like(index as u64));
        let from = |which: usize, at: &B| pick(at, site.arguments[which].clone(), Lane::select);
        Lane::select(&at.ult(&first), &from(0, &at), &from(1, &at.sub(&first)))
    };
    fast_math::on_call(run, site, masked((0..mask.len()).map(lane).collect(), &mask))
}

pub fn splat<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let mask = enabled(run, site, 1);
    fast_math::on_call(
        run,
        site,
        masked(repeated(run.world, site.arguments[0].clone(), mask.len()), &mask),
    )
}

/// The setting that says how many lanes `get.vector.length` leaves idle, where not all elements fit.
pub const IDLE_LANES: &str = "idle-lanes";

/// The lanes of a full vector, if this is a call of `get.vector.length`.
pub fn greatest_length(call: &Call, vscale: u32) -> Option<u64> {
    let number = |at: usize| match &call.arguments.get(at)?.0.value {
        Value::Bits(words) => Some(words.first().copied().unwrap_or(0)),
        value => (*value == Value::Zero).then_some(0),
    };
    let scale = if number(2)? == 1 { vscale } else { 1 };
    let is_meant = callee_name(call).starts_with("llvm.experimental.get.vector.length");
    Some(number(1)?.saturating_mul(scale.into())).filter(|it| is_meant && (1..1 << 31).contains(it))
}

/// `get.vector.length`: how many of `count` elements one turn of a loop takes. That is all if they fit
/// in a vector. Otherwise the hardware decides, so that no more turns are needed than with full vectors.
pub fn vector_length<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Result<Vec<Lane<B>>> {
    let Some(most) = greatest_length(site.call, run.env.target.vscale) else {
        return run.unsupported(format!("the intrinsic @{}", site.name));
    };
    let (count, full) = (site.scalar(0), B::int(32, most));
    let key = [count.bits.zext(count.bits.width().max(64)), full.clone()];
    // More than half of the lanes are always taken. That is all that a proof needs.
    let ways = most.div_ceil(2);
    let width = ways.next_power_of_two().ilog2().max(1);
    let fewer = run.world.input(crate::world::Input::Setting(IDLE_LANES), &key, width);
    let fewer = fewer.is_below(ways).select(&fewer, &fewer.like(0)).zext(32);
    let (length, wide) = (full.sub(&fewer), key[0].zext(key[0].width() + 32));
    let turns = wide.add(&wide.like(most - 1)).udiv(&wide.like(most));
    let fits = count.bits.is_below(most + 1);
    let is_too_few = turns.mul(&length.zext(wide.width())).ult(&wide).and(&fits.not());
    run.approximate_if(
        &is_too_few,
        "a rewrite that may rest on the least length that get.vector.length gives",
    );
    Ok(vec![count.with(fits.select(&count.bits.zext(32), &length))])
}
