//! Float arithmetic on a lane, in the default environment: it rounds to nearest, keeps subnormal
//! numbers and does not trap.

use super::integer::Sign;
use super::lanes::tree;
use crate::call::Site;
use crate::fault::Result;
use crate::float::{algebra, literal};
use crate::instruction::fast_math::relax;
use crate::instruction::float::{
    self as llvm, INFINITE, SUBNORMAL, ZERO, arithmetic, ieee, is_in_class, negate, with_sign,
};
use crate::intrinsic::float::{Extreme, Nans};
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::{BinaryOp, Flags, FloatPredicate, Type};
use irlaw_smt::{Bits, Bool, FloatOp, Format, Rounding};

/// The float unit, for one call.
pub struct Floats<'f, 'r, B> {
    run: &'f mut Run<'r, B>,
    flags: Flags,
    /// Of the result, if that has floats, and else of the first operand that has.
    pub format: Format,
}

/// What a conversion to an integer gives for a NaN, or a number that does not fit.
#[derive(Clone, Copy)]
pub enum OutOfRange {
    /// The nearest bound, and for a NaN zero.
    Saturates,
    /// x86's "integer indefinite": the least signed value, or the greatest unsigned one.
    Indefinite,
}

impl<'f, 'r, B: Bits> Floats<'f, 'r, B> {
    pub fn new(run: &'f mut Run<'r, B>, site: &Site<B>) -> Result<Self> {
        let mut types = std::iter::once(&site.instruction.ty).chain(site.types());
        let ty = types.find(|it| matches!(it.scalar(), Type::Float(_))).unwrap_or(&Type::Void);
        Ok(Floats { format: llvm::format_of(run, ty)?, run, flags: site.call.flags })
    }

    /// Runs a rule of several steps. `nnan` and `ninf` speak of a call's operands and its result, and
    /// not of a partial sum, or of the neutral value of an inactive lane.
    pub fn in_steps<R>(&mut self, rule: impl FnOnce(&mut Self) -> R) -> R {
        let before = (self.flags, self.run.modes.flags);
        let without = |flags: Flags| Flags(flags.0 & !(Flags::NNAN | Flags::NINF).0);
        (self.flags, self.run.modes.flags) = (without(before.0), without(before.1));
        let result = rule(self);
        (self.flags, self.run.modes.flags) = before;
        result
    }

    /// [`tree`], in steps.
    pub fn reduce(
        &mut self,
        lanes: Vec<Lane<B>>,
        rule: impl Fn(&mut Self, &Lane<B>, &Lane<B>) -> Lane<B>,
    ) -> Vec<Lane<B>> {
        self.in_steps(|f| tree(lanes, |a, b| rule(f, a, b)))
    }

    pub fn number(&self, value: f64) -> Lane<B> {
        Lane::new(literal(self.format, value))
    }

    pub fn negated(lane: &Lane<B>) -> Lane<B> {
        lane.with(negate(&lane.bits))
    }

    pub fn magnitude(lane: &Lane<B>) -> Lane<B> {
        lane.with(with_sign(&lane.bits, &Bool::no()))
    }

    /// A subnormal number becomes the zero with its sign.
    pub fn flushed(&self, lane: &Lane<B>) -> Lane<B> {
        let zero = with_sign(&lane.bits.like(0), &lane.bits.is_negative());
        lane.with(is_in_class(self.format, &lane.bits, SUBNORMAL).select(&zero, &lane.bits))
    }

    pub fn binary(&mut self, op: BinaryOp, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        llvm::binary(self.run, op, self.flags, self.format, a, b)
    }

    pub fn add(&mut self, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        self.binary(BinaryOp::FAdd, a, b)
    }

    pub fn distance(&mut self, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        Self::magnitude(&self.binary(BinaryOp::FSub, a, b))
    }

    /// Arm's `fmulx`: a product, but zero times infinity is two, with the sign of the product.
    pub fn extended_product(&mut self, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        let [a, b] =
            &[a, b].map(|it| relax(self.run, self.flags | self.run.modes.flags, self.format, it));
        let is = |lane: &Lane<B>, class| is_in_class(self.format, &lane.bits, class);
        let is_special = is(a, ZERO).and(&is(b, INFINITE)).or(&is(a, INFINITE).and(&is(b, ZERO)));
        let two = with_sign(&self.number(2.0).bits, &a.bits.xor(&b.bits).is_negative());
        let product = self.binary(BinaryOp::FMul, a, b);
        Lane::select(&is_special, &Lane::from(&[a, b], two), &product)
    }

    /// `a * b + c`, rounded once.
    pub fn fused(&mut self, a: &Lane<B>, b: &Lane<B>, c: &Lane<B>) -> Lane<B> {
        algebra::multiply_add(self.run, self.flags, self.format, &[a, b, c])
            .unwrap_or_else(|| self.apply(FloatOp::Fma, Flags::REASSOC, &[a, b, c]))
    }

    pub fn square_root(&mut self, lane: &Lane<B>) -> Lane<B> {
        self.apply(FloatOp::Sqrt, Flags::AFN, &[lane])
    }

    pub fn round(&mut self, rounding: Rounding, lane: &Lane<B>) -> Lane<B> {
        self.apply(FloatOp::Round(rounding), Flags::NONE, &[lane])
    }

    /// With the flag `loosener`, the result need not be the exact one.
    fn apply(&mut self, op: FloatOp, loosener: Flags, operands: &[&Lane<B>]) -> Lane<B> {
        let (format, is_loose) = (self.format, self.flags.has(loosener));
        let flags =
            if is_loose { self.flags } else { algebra::without_rewrites(self.run, self.flags) };
        arithmetic(self.run, flags, [format; 2], operands, |_, bits| ieee(op, format, bits))
    }

    /// As LLVM's `minimum` and `maximum`, or with [`Nans::MaySignal`] its `minnum` and `maxnum`.
    pub fn extreme(&mut self, least: bool, nans: Nans, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        Extreme { least, nans }.of(self.run, self.flags, self.format, &[a, b])
    }

    /// One bit. `outcomes` lists those for which it is set: `<`, `=`, `>`, and `?` for unordered.
    pub fn compare(&self, outcomes: &str, a: &Lane<B>, b: &Lane<B>) -> Lane<B> {
        let [less, equal, greater, unordered] =
            ['<', '=', '>', '?'].map(|it| outcomes.contains(it));
        let predicate = FloatPredicate { less, equal, greater, unordered };
        llvm::compare(self.run, predicate, Flags::NONE, self.format, a, b)
    }

    /// From another format to this one.
    pub fn convert(&mut self, from: Format, lane: &Lane<B>) -> Lane<B> {
        llvm::convert(self.run, self.flags, from, self.format, lane)
    }

    pub fn of_integer(&self, sign: Sign, lane: &Lane<B>) -> Lane<B> {
        llvm::from_int(self.run, sign == Sign::Signed, Flags::NONE, self.format, lane)
    }

    pub fn integer(
        &self,
        (sign, width): (Sign, u32),
        rounding: Rounding,
        out_of_range: OutOfRange,
        lane: &Lane<B>,
    ) -> Lane<B> {
        let whole = match rounding {
            Rounding::TowardZero => lane.bits.clone(),
            _ => ieee(FloatOp::Round(rounding), self.format, std::slice::from_ref(&lane.bits)),
        };
        // Its bits saturate, and it is poison where they do.
        let converted = llvm::to_int(sign == Sign::Signed, self.format, width, &Lane::new(whole));
        let [least, greatest] = sign.bounds(width);
        lane.with(match (out_of_range, sign) {
            (OutOfRange::Saturates, _) => converted.bits,
            (_, Sign::Signed) => converted.poison.select(&least, &converted.bits),
            (_, Sign::Unsigned) => converted.poison.select(&greatest, &converted.bits),
        })
    }
}
