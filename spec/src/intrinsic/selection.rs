//! Intrinsics that find and gather lanes by their values, and those on whole matrices.

use super::{Lanes, result_width};
use crate::call::Site;
use crate::environment::Detail;
use crate::event::Reading;
use crate::fault::Undefined;
use crate::instruction::{fast_math, float, integer};
use crate::run::Run;
use crate::value::Lane;
use crate::world::Choice;
use irlaw_ir::{BinaryOp, Flags, Type};
use irlaw_smt::{Bits, Bool, Op};

fn any_poison<B: Bits>(lanes: &[Lane<B>]) -> Bool<B> {
    Bool::any(lanes.iter().map(|it| it.poison.clone()))
}

/// `cttz.elts`: the index of the first lane that is not zero. If there is none, it is `length` or the
/// number of lanes, and with the second argument poison.
pub fn first_nonzero<B: Bits>(
    run: &mut Run<B>,
    site: &Site<B>,
    lanes: &[Lane<B>],
    length: Option<B>,
) -> Lanes<B> {
    let (width, zero_is_poison) = (result_width(site), site.scalar(1).is_true());
    let greatest = B::int(64, lanes.len() as u64).sub(&zero_is_poison.bits().zext(64));
    run.undefined_if(
        integer::loses_bits(&greatest, false, width),
        Undefined::BadOperand("the result is too narrow for the number of lanes"),
    );
    let none = length.map_or(B::int(width, lanes.len() as u64), |it| it.zext(width));
    let index = lanes.iter().enumerate().rfold(none, |later, (at, lane)| {
        lane.bits.is_zero().select(&later, &B::int(width, at as u64))
    });
    let are_zero = Bool::all(lanes.iter().map(|it| it.bits.is_zero()));
    // The Reference does not say whether poison after that lane spoils the result. A proof first tries
    // to do without the answer.
    let is_found = lanes
        .iter()
        .rfold(Bool::no(), |later, it| it.poison.not().and(&it.bits.is_nonzero().or(&later)));
    let mut is_spoilt = any_poison(lanes);
    if run.env.target.detail == Detail::Coarse {
        run.approximate_if(
            &is_found.and(&is_spoilt),
            "poison after the lane that llvm.experimental.cttz.elts finds",
        );
    } else if !is_spoilt.is_surely(false) {
        run.use_reading(Reading::FirstLane);
        is_spoilt = is_spoilt.and(&is_found.not());
    }
    Ok(vec![Lane::new(index).or_poison(&is_spoilt.or(&zero_is_poison.and(&are_zero)))])
}

/// `vector.compress` packs the lanes that are on, and takes the rest from its last argument.
pub fn compress<B: Bits>(_: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let (mask, mut result) = (&site.arguments[1], site.arguments[2].clone());
    let mut place = B::zero(mask.len().ilog2() + 1);
    for (index, (lane, on)) in site.arguments[0].iter().zip(mask).enumerate() {
        for (at, old) in result.iter_mut().enumerate().take(index + 1) {
            *old = Lane::select(&on.is_true().and(&place.is(at as u64)), lane, old);
        }
        place = place.add(&on.bits.zext(place.width()));
    }
    result.into_iter().map(|it| it.or_poison(&any_poison(mask))).collect()
}

/// `vector.extract.last.active`: the last lane that is on, or else the last argument.
pub fn last_active<B: Bits>(_: &Run<B>, site: &Site<B>) -> Vec<Lane<B>> {
    let lanes = site.arguments[0].iter().zip(&site.arguments[1]);
    let last = lanes.fold(site.scalar(2).clone(), |earlier, (lane, on)| {
        Lane::select(&on.is_true(), lane, &earlier)
    });
    vec![last.or_poison(&any_poison(&site.arguments[1]))]
}

/// `vector.partial.reduce.add`: any lanes whose sum is that of all lanes of both arguments.
pub fn partial_sum<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (count, all) = (site.arguments[0].len(), site.arguments.concat());
    let sum = |at: usize| {
        B::apply(
            Op::Add,
            &Vec::from_iter(all.iter().skip(at).step_by(count).map(|it| it.bits.clone())),
        )
    };
    let mut sums = Vec::from_iter((0..count).map(sum));
    for at in 1..count {
        let moved = run.world.choose(Choice::Either, sums[0].width());
        (sums[0], sums[at]) = (sums[0].sub(&moved), sums[at].add(&moved));
    }
    Ok(sums.into_iter().map(|it| Lane::new(it).or_poison(&any_poison(&all))).collect())
}

/// The dimensions that are the last arguments, if the vectors have as many lanes as `fits` wants.
fn dimensions<B: Bits, const N: usize>(
    run: &Run<B>,
    site: &Site<B>,
    fits: impl Fn([usize; N]) -> bool,
) -> crate::fault::Result<[usize; N]> {
    let sizes = std::array::from_fn(|at| {
        site.immediate(site.arguments.len() - N + at).unwrap_or(0) as u32 as usize
    });
    if fits(sizes) {
        Ok(sizes)
    } else {
        run.unsupported(format!("these dimensions of @{}", site.name))
    }
}

/// A matrix lies column by column.
pub fn transpose<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let lanes = &site.arguments[0];
    let [rows, columns] =
        dimensions(run, site, |[rows, columns]| rows.saturating_mul(columns) == lanes.len())?;
    fast_math::on_call(
        run,
        site,
        (0..lanes.len()).map(|at| lanes[at % columns * rows + at / columns].clone()).collect(),
    )
}

/// Each element is a sum of products, from the first on.
pub fn matrix_product<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (a, b, ty) = (&site.arguments[0], &site.arguments[1], &site.instruction.ty);
    let count = run.env.shapes.elements(ty);
    let [rows, inner, _] = dimensions(run, site, |[m, k, n]| {
        [(m, k), (k, n), (m, n)].map(|it| it.0.saturating_mul(it.1)) == [a.len(), b.len(), count]
    })?;
    let format =
        matches!(ty.scalar(), Type::Float(_)).then(|| float::format_of(run, ty)).transpose()?;
    let apply = |run: &mut Run<B>, [plain, on_floats]: [BinaryOp; 2], x: &Lane<B>, y: &Lane<B>| {
        match format {
            Some(format) => float::binary(run, on_floats, site.call.flags, format, x, y),
            None => integer::binary(run, plain, Flags::NONE, x, y),
        }
    };
    let mut result = Vec::new();
    for at in 0..count {
        run.go_on()?;
        let factors = (0..inner).map(|k| (&a[k * rows + at % rows], &b[at / rows * inner + k]));
        let products = Vec::from_iter(factors.map(|(x, y)| {
            let [x, y] = [x, y].map(|it| crate::undef::another_use(run.world, it));
            apply(run, [BinaryOp::Mul, BinaryOp::FMul], &x, &y)
        }));
        result.extend(
            products
                .into_iter()
                .reduce(|sum, it| apply(run, [BinaryOp::Add, BinaryOp::FAdd], &sum, &it)),
        );
    }
    Ok(result)
}
