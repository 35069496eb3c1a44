//! Floating-point intrinsics.

use super::{Lanes, each_lane, each_number, result_width};
use crate::call::Site;
use crate::instruction::float::{arithmetic, format_of, ieee, is_in_class, is_nan, on_sign, test};
use crate::run::Run;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::Flags;
use irlaw_smt::{Bits, Bool, FloatOp, Format, Rounding};

/// The lesser or the greater of two floats, where -0 is less than +0.
#[derive(Clone, Copy)]
pub struct Extreme {
    pub least: bool,
    pub nans: Nans,
}

/// What an [`Extreme`] gives if one operand is a NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nans {
    /// A NaN.
    Spread,
    /// The other operand.
    Ignored,
    /// The other operand, or a NaN if that one is signalling.
    MaySignal,
}

impl Extreme {
    pub fn of_each<B: Bits>(self, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
        let format = format_of(run, &site.instruction.ty)?;
        Ok(each_lane(site, |lanes| self.of(run, site.call.flags, format, lanes)))
    }

    /// With `nsz`, either of two zeros may be taken.
    pub fn of<B: Bits>(
        self,
        run: &mut Run<B>,
        flags: Flags,
        format: Format,
        operands: &[&Lane<B>],
    ) -> Lane<B> {
        arithmetic(run, Flags(flags.0 & !Flags::NSZ.0), [format; 2], operands, |run, bits| {
            let [a, b] = [&bits[0], &bits[1]].map(|bits| number(format, bits));
            let (a_nan, b_nan) = (is_nan(format, &a), is_nan(format, &b));
            let if_equal = match flags.has(Flags::NSZ) {
                true => test(FloatOp::Equal, format, &[&a, &b])
                    .and(&choose_for(run.world, Choice::ZeroSign, 1, bits).bit(0)),
                false => a.is_negative().and(&b.is_negative().not()),
            };
            let a_is_less = test(FloatOp::Less, format, &[&a, &b]).or(&if_equal);
            let extreme =
                if self.least { a_is_less.select(&a, &b) } else { a_is_less.select(&b, &a) };
            let keeps_nan = match self.nans {
                Nans::MaySignal => heeds_signal(run, format, bits),
                nans => Bool::constant(nans == Nans::Spread),
            };
            a_nan.or(&b_nan).select(&a_nan.iff(&keeps_nan).select(&a, &b), &extreme)
        })
    }
}

/// The float with all NaNs taken as one.
fn number<B: Bits>(format: Format, bits: &B) -> B {
    ieee(FloatOp::Identity, format, std::slice::from_ref(bits))
}

/// Whether one of `operands` is a signalling NaN, and the operation does not take it as quiet.
pub fn heeds_signal<B: Bits>(run: &Run<B>, format: Format, operands: &[B]) -> Bool<B> {
    let signals = Bool::any(operands.iter().map(|bits| is_in_class(format, bits, 1)));
    match signals.is_surely(false) {
        true => signals,
        false => signals.and(&run.world.choose(Choice::Either, 1).bit(0)),
    }
}

pub fn round<B: Bits>(rounding: Rounding, format: Format, operands: &[B]) -> B {
    ieee(FloatOp::Round(rounding), format, operands)
}

pub fn on_signs<B: Bits>(run: &Run<B>, site: &Site<B>, rule: fn(&[B]) -> B) -> Lanes<B> {
    let (flags, ty) = (site.call.flags, &site.instruction.ty);
    each_lane(site, |lanes| on_sign(run, flags, ty, lanes, rule)).into_iter().collect()
}

/// `fmuladd`: the product may be rounded or not.
pub fn multiply_add<B: Bits>(run: &mut Run<B>, format: Format, x: &[B]) -> B {
    let apart = ieee(FloatOp::Add, format, &[ieee(FloatOp::Mul, format, &x[..2]), x[2].clone()]);
    run.world.choose(Choice::Either, 1).bit(0).select(&ieee(FloatOp::Fma, format, x), &apart)
}

/// A function whose results depend on the maths library is taken as some fixed function.
pub fn from_library<B: Bits>(name: &'static str, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    run.approximate(format!("a rewrite that may rest on the value of llvm.{name}"));
    each_number(run, site, |run, format, bits| {
        let numbers = Vec::from_iter(bits.iter().map(|bits| number(format, bits)));
        let result = run.world.input(Input::Opaque(name, format as u16), &numbers, format.width());
        // `pow` of a quiet NaN can be a number.
        let signals = if bits.len() > 1 { heeds_signal(run, format, bits) } else { Bool::no() };
        number(format, &signals.select(&B::ones(format.width()), &result))
    })
}

pub fn is_fpclass<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (format, mask) = (format_of(run, site.ty(0))?, site.immediate(1).unwrap_or(0) as u32);
    Ok(each_lane(site, |x| x[0].with(is_in_class(format, &x[0].bits, mask).bits())))
}

/// A value out of range gives the nearest bound, and a NaN gives zero.
pub fn to_int_saturating<B: Bits>(signed: bool, run: &Run<B>, site: &Site<B>) -> Lanes<B> {
    let (format, op) =
        (format_of(run, site.ty(0))?, FloatOp::ToInt { signed, width: result_width(site) });
    Ok(each_lane(site, |x| x[0].with(ieee(op, format, std::slice::from_ref(&x[0].bits)))))
}
