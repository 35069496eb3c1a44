//! Integer arithmetic on the bits of a lane.

use crate::instruction::integer::less;
use crate::intrinsic::integer::{greatest, least, saturating};
use irlaw_ir::BinaryOp;
use irlaw_smt::{Bits, Bool, Op};

/// How the bits of a lane are taken as a number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Signed,
    Unsigned,
}

use Sign::{Signed, Unsigned};

pub const SIGNS: [Sign; 2] = [Signed, Unsigned];

/// What a shift to the right does with the bits that fall off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lost {
    Dropped,
    /// To the nearest result, and a tie goes up.
    Rounded,
}

impl Sign {
    pub fn extend<B: Bits>(self, bits: &B, width: u32) -> B {
        if self == Signed { bits.sext(width) } else { bits.zext(width) }
    }

    pub fn less<B: Bits>(self, a: &B, b: &B) -> Bool<B> {
        less(self == Signed, a, b)
    }

    pub fn min<B: Bits>(self, a: &B, b: &B) -> B {
        least(self == Signed, a, b)
    }

    pub fn max<B: Bits>(self, a: &B, b: &B) -> B {
        greatest(self == Signed, a, b)
    }

    /// The least and the greatest number of this width.
    pub fn bounds<B: Bits>(self, width: u32) -> [B; 2] {
        let least = if self == Signed { B::signed_min(width) } else { B::zero(width) };
        [least.clone(), least.not()]
    }

    pub fn saturating_add<B: Bits>(self, a: &B, b: &B) -> B {
        saturating(BinaryOp::Add, self == Signed, a, b)
    }

    pub fn saturating_sub<B: Bits>(self, a: &B, b: &B) -> B {
        saturating(BinaryOp::Sub, self == Signed, a, b)
    }

    /// The nearest number that has this narrower width, and the sign `to`.
    pub fn saturate<B: Bits>(self, to: Sign, value: &B, width: u32) -> B {
        let [least, greatest] = to.bounds::<B>(width).map(|it| to.extend(&it, value.width()));
        let value = if self == Signed { self.max(value, &least) } else { value.clone() };
        self.min(&greatest, &value).zext(width)
    }

    /// `|a - b|`, which is unsigned.
    pub fn distance<B: Bits>(self, a: &B, b: &B) -> B {
        self.less(a, b).select(&b.sub(a), &a.sub(b))
    }

    /// `(a + b) / 2`, without overflow.
    pub fn average<B: Bits>(self, lost: Lost, a: &B, b: &B) -> B {
        let wide = |it: &B| self.extend(it, a.width() + 1);
        let sum = wide(a).add(&wide(b));
        sum.add(&sum.like((lost == Lost::Rounded).into())).extract(1, a.width())
    }

    /// `(a - b) / 2`, without overflow.
    pub fn half_difference<B: Bits>(self, a: &B, b: &B) -> B {
        let wide = |it: &B| self.extend(it, a.width() + 1);
        wide(a).sub(&wide(b)).extract(1, a.width())
    }

    /// The whole product, which is twice as wide.
    pub fn product<B: Bits>(self, a: &B, b: &B) -> B {
        self.extend(a, 2 * a.width()).mul(&self.extend(b, 2 * a.width()))
    }

    pub fn high_product<B: Bits>(self, a: &B, b: &B) -> B {
        self.product(a, b).extract(a.width(), a.width())
    }

    /// The sum of `terms`, each extended to `width`.
    pub fn total<B: Bits>(self, terms: &[B], width: u32) -> B {
        B::apply(Op::Add, &Vec::from_iter(terms.iter().map(|it| self.extend(it, width))))
    }

    /// Rounds toward zero. Dividing by zero gives zero, and an overflow wraps.
    pub fn quotient<B: Bits>(self, a: &B, b: &B) -> B {
        b.is_zero().select(b, &if self == Signed { a.sdiv(b) } else { a.udiv(b) })
    }

    /// By any unsigned amount of the same width. Past the width, only the sign is left.
    pub fn shift_right<B: Bits>(self, lost: Lost, value: &B, by: &B) -> B {
        let shifted = |by: &B| if self == Signed { value.ashr(by) } else { value.lshr(by) };
        if lost == Lost::Dropped {
            return shifted(by);
        }
        let last_out = shifted(&by.sub(&by.like(1))).bit(0).and(&by.is_nonzero());
        shifted(by).add(&last_out.bits().zext(value.width()))
    }

    /// A result that does not fit is the nearest bound instead.
    pub fn saturating_shift_left<B: Bits>(self, value: &B, by: &B) -> B {
        let ([least, greatest], shifted) = (self.bounds(value.width()), value.shl(by));
        let bound = self.less(value, &value.like(0)).select(&least, &greatest);
        self.shift_right(Lost::Dropped, &shifted, by).equals(value).select(&shifted, &bound)
    }

    /// Arm's shift by a signed amount: to the left, or if that is negative to the right.
    pub fn shift_either_way<B: Bits>(self, saturates: bool, lost: Lost, value: &B, by: &B) -> B {
        let left = if saturates { self.saturating_shift_left(value, by) } else { value.shl(by) };
        by.is_negative().select(&self.shift_right(lost, value, &by.neg()), &left)
    }
}

#[derive(Clone, Copy)]
pub enum Shift {
    Left,
    Logical,
    Arithmetic,
}

pub const SHIFTS: [Shift; 3] = [Shift::Left, Shift::Logical, Shift::Arithmetic];

impl Shift {
    /// By an unsigned amount of any width. Unlike LLVM's shifts, it may shift all bits out.
    pub fn apply<B: Bits>(self, value: &B, by: &B) -> B {
        let width = value.width();
        let by = match by.width() > width {
            true => by.is_below(width.into()).select(&by.zext(width), &value.like(width.into())),
            false => by.zext(width),
        };
        match self {
            Shift::Left => value.shl(&by),
            Shift::Logical => value.lshr(&by),
            Shift::Arithmetic => value.ashr(&by),
        }
    }
}

/// The sum of the products of `a` and `b`, place by place, at this width.
pub fn dot<B: Bits>([of_a, of_b]: [Sign; 2], a: &[B], b: &[B], width: u32) -> B {
    let products = a.iter().zip(b).map(|(a, b)| of_a.extend(a, width).mul(&of_b.extend(b, width)));
    B::apply(Op::Add, &Vec::from_iter(products))
}

/// The sum of the distances between unsigned `a` and `b`, place by place, at this width.
pub fn total_distance<B: Bits>(a: &[B], b: &[B], width: u32) -> B {
    Unsigned.total(&Vec::from_iter(a.iter().zip(b).map(|(a, b)| Unsigned.distance(a, b))), width)
}

/// `rule` on the first two, then on that and the third, and so on.
pub fn fold<B: Bits>(all: &[B], rule: impl Fn(&B, &B) -> B) -> B {
    all[1..].iter().fold(all[0].clone(), |so_far, next| rule(&so_far, next))
}

pub fn saturating_negation<B: Bits>(value: &B) -> B {
    Signed.saturating_sub(&value.like(0), value)
}

pub fn saturating_absolute<B: Bits>(value: &B) -> B {
    value.is_negative().select(&saturating_negation(value), value)
}

/// `a + b`, where `a` and the result have `sign`, and `b` has the other one.
pub fn saturating_mixed_add<B: Bits>(sign: Sign, a: &B, b: &B) -> B {
    let (other, width) = (if sign == Signed { Unsigned } else { Signed }, a.width());
    Signed.saturate(sign, &sign.extend(a, width + 2).add(&other.extend(b, width + 2)), width)
}

/// The product of two fractions that have the point after their sign, added to `base`. This is the
/// high half of twice the whole `product`.
pub fn fixed_point<B: Bits>(lost: Lost, base: &B, product: &B) -> B {
    let high = Signed.shift_right(lost, product, &product.like(u64::from(base.width()) - 1));
    Signed.saturate(Signed, &high.add(&base.sext(high.width())), base.width())
}

/// `width` bits of `value` from bit `low` up, after what lies below them is rounded or dropped.
pub fn bits_above<B: Bits>(lost: Lost, value: &B, low: u32, width: u32) -> B {
    let half = if lost == Lost::Rounded { 1 << (low - 1) } else { 0 };
    value.add(&value.like(half)).extract(low, width)
}
