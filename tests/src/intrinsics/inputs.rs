//! Seeded operands. Random bits alone would never shift by a small amount, saturate in every lane or
//! compare equal, so each operand has a style of its own.

use fastrand::Rng;
use irlaw_ir::Type;
use irlaw_smt::{BitVec, Bits, Format};
use irlaw_spec::float::{format_of, literal};
use irlaw_spec::targets::width;

/// `count` lanes of `ty`. They may follow those of `earlier` operands.
pub fn operand(rng: &mut Rng, ty: &Type, count: usize, earlier: &[Vec<BitVec>]) -> Vec<BitVec> {
    let width = width(ty);
    let alike = earlier.iter().rfind(|it| it.len() == count && it[0].width() == width);
    let (style, special) = (rng.u32(..16), rng.usize(..count));
    let same = corner(rng, ty);
    let lane = |at: usize| match (style, alike) {
        (0..=2, _) => ordinary(rng, ty),
        (3..=4, _) => corner(rng, ty),
        (5, _) => same.clone(),
        (6..=7, _) => small(rng, width, count),
        (8, _) if at == 0 => BitVec::new(width, rng.u128(..=u128::from(width) + 1)),
        (9, _) if at == special => corner(rng, ty),
        (8..=9, _) => BitVec::zero(width),
        (10, Some(alike)) => alike[at].clone(),
        (11, Some(alike)) => alike[at].not(),
        (12, Some(alike)) => alike[at].add(&small(rng, width, 16)),
        _ => match rng.u32(..4) {
            0 => corner(rng, ty),
            1 => small(rng, width, count),
            2 => BitVec::new(width, rng.u128(..) >> rng.u32(128 - width..128)),
            _ => ordinary(rng, ty),
        },
    };
    (0..count).map(lane).collect()
}

fn format(ty: &Type) -> Option<Format> {
    if let Type::Float(kind) = ty.scalar() { format_of(*kind) } else { None }
}

fn ordinary(rng: &mut Rng, ty: &Type) -> BitVec {
    match format(ty).filter(|_| rng.u32(..4) > 0) {
        Some(format) => literal(format, (rng.f64() - 0.5) * 2f64.powi(rng.i32(-2..12))),
        None => BitVec::new(width(ty), rng.u128(..)),
    }
}

/// Near the amounts of a shift, and the indices of a few vectors.
fn small(rng: &mut Rng, width: u32, count: usize) -> BitVec {
    let most = if rng.bool() { i128::from(width) + 2 } else { 4 * count as i128 + 2 };
    let least = if rng.u32(..3) == 0 { -most } else { 0 };
    BitVec::from_signed(width, rng.i128(least..=most))
}

fn corner(rng: &mut Rng, ty: &Type) -> BitVec {
    let width = width(ty);
    let near =
        |rng: &mut Rng, it: BitVec| it.add(&BitVec::from_signed(width, rng.i128(-2..=2) / 2));
    let Some(format) = format(ty) else {
        let places = [0, width / 4, width / 2, width, rng.u32(..=width)];
        let place = places[rng.usize(..places.len())].saturating_sub(rng.u32(..2));
        let power = BitVec::new(width, 1u128.checked_shl(place).unwrap_or(0));
        let power = if rng.bool() { power.neg() } else { power };
        return near(rng, power);
    };
    let powers = [15, 16, 31, 32, 63, 64].map(|it| 2f64.powi(it));
    let numbers = [&[0.0, 0.0, 0.5, 1.0, 1.5, 2.5, f64::INFINITY, f64::NAN][..], &powers].concat();
    let number: BitVec = match numbers.get(rng.usize(..=numbers.len())) {
        Some(number) => literal(format, *number),
        None => BitVec::new(width, 1 << format.fraction()),
    };
    let number = near(rng, number);
    if rng.bool() { number.xor(&BitVec::signed_min(width)) } else { number }
}
