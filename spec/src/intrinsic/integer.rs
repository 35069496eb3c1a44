//! Integer intrinsics. Each works lane by lane, and is poison if an operand is.

use super::each_lane;
use crate::call::Site;
use crate::instruction::integer::{less, overflows, wrapping};
use crate::value::Lane;
use irlaw_ir::BinaryOp;
use irlaw_smt::{Bits, Op};

fn bits_of<B: Bits>(value: &B) -> impl DoubleEndedIterator<Item = B> {
    (0..value.width()).map(|index| value.extract(index, 1))
}

/// Enough bits to count to the width of `value`.
fn count_width<B: Bits>(value: &B) -> u32 {
    value.width().ilog2() + 1
}

pub fn population<B: Bits>(value: &B) -> B {
    B::apply(Op::Add, &bits_of(value).map(|bit| bit.zext(count_width(value))).collect::<Vec<_>>())
        .zext(value.width())
}

pub fn trailing_zeros<B: Bits>(value: &B) -> B {
    let count = |zeros: u32| B::int(count_width(value), zeros.into());
    (0..value.width())
        .rfold(count(value.width()), |above, index| value.bit(index).select(&count(index), &above))
        .zext(value.width())
}

pub fn leading_zeros<B: Bits>(value: &B) -> B {
    trailing_zeros(&reverse(value, 1))
}

/// The least number stays as it is.
pub fn absolute<B: Bits>(value: &B) -> B {
    value.is_negative().select(&value.neg(), value)
}

pub fn reverse<B: Bits>(value: &B, unit: u32) -> B {
    B::concat(
        &(0..value.width() / unit)
            .rev()
            .map(|index| value.extract(index * unit, unit))
            .collect::<Vec<_>>(),
    )
}

/// `fshl` and `fshr` shift the two values as one, by an amount modulo the width.
pub fn funnel<B: Bits>(left: bool, high: &B, low: &B, by: &B) -> B {
    let (width, both) = (high.width(), B::concat(&[low.clone(), high.clone()]));
    let by = by.zext(2 * width).urem(&both.like(width.into()));
    if left { both.shl(&by).extract(width, width) } else { both.lshr(&by).extract(0, width) }
}

pub fn least<B: Bits>(signed: bool, a: &B, b: &B) -> B {
    less(signed, a, b).select(a, b)
}

pub fn greatest<B: Bits>(signed: bool, a: &B, b: &B) -> B {
    less(signed, a, b).select(b, a)
}

/// The bound that a signed result with the sign of `a` saturates to.
fn signed_bound<B: Bits>(a: &B) -> B {
    let least = B::signed_min(a.width());
    a.is_negative().select(&least, &least.not())
}

/// A result that would wrap is the nearest bound instead.
pub fn saturating<B: Bits>(op: BinaryOp, signed: bool, a: &B, b: &B) -> B {
    let bound = match (signed, op) {
        (true, _) => signed_bound(a),
        (false, BinaryOp::Add) => B::ones(a.width()),
        (false, _) => a.like(0),
    };
    overflows(op, signed, a, b).select(&bound, &wrapping(op, a, b))
}

/// `sshl.sat` and `ushl.sat`. A shift by the width or more is poison.
pub fn saturating_shift<B: Bits>(signed: bool, lanes: &[&Lane<B>]) -> Lane<B> {
    let (a, by) = (&lanes[0].bits, &lanes[1].bits);
    let shifted = a.shl(by);
    let (back, bound) = if signed {
        (shifted.ashr(by), signed_bound(a))
    } else {
        (shifted.lshr(by), B::ones(a.width()))
    };
    Lane::from(lanes, back.equals(a).select(&shifted, &bound))
        .or_poison(&by.is_below(a.width().into()).not())
}

/// `cttz` and `ctlz`. The flag says whether zero gives poison.
pub fn count_zeros<B: Bits>(leading: bool, lanes: &[&Lane<B>]) -> Lane<B> {
    let value = &lanes[0].bits;
    let count = if leading { leading_zeros(value) } else { trailing_zeros(value) };
    lanes[0].with(count).or_poison(&lanes[1].is_true().and(&value.is_zero()))
}

/// The flag says whether the least value gives poison.
pub fn abs<B: Bits>(lanes: &[&Lane<B>]) -> Lane<B> {
    let value = &lanes[0].bits;
    let is_least = value.equals(&B::signed_min(value.width()));
    lanes[0].with(absolute(value)).or_poison(&lanes[1].is_true().and(&is_least))
}

/// `scmp` and `ucmp`: -1, 0 or 1, as the first operand is less, equal or greater.
pub fn three_way<B: Bits>(signed: bool, site: &Site<B>) -> Vec<Lane<B>> {
    let width = super::result_width(site);
    each_lane(site, |lanes| {
        let (a, b) = (&lanes[0].bits, &lanes[1].bits);
        Lane::from(
            lanes,
            less(signed, a, b).select(&B::ones(width), &a.differs(b).bits().zext(width)),
        )
    })
}

/// The wrapped result, and whether it wrapped.
pub fn with_overflow<B: Bits>(op: BinaryOp, signed: bool, site: &Site<B>) -> Vec<Lane<B>> {
    let values = each_lane(site, |x| Lane::from(x, wrapping(op, &x[0].bits, &x[1].bits)));
    let flags =
        each_lane(site, |x| Lane::from(x, overflows(op, signed, &x[0].bits, &x[1].bits).bits()));
    [values, flags].concat()
}

/// `clmul`: the low bits of a product in which sums have no carries.
pub fn carryless_product<B: Bits>(a: &B, b: &B) -> B {
    let rows = (0..a.width()).map(|at| b.bit(at).select(&a.shl(&a.like(at.into())), &a.like(0)));
    B::apply(Op::Xor, &Vec::from_iter(rows))
}
