//! Floating-point intrinsics.

use super::{Lanes, each_lane, each_number, result_width};
use crate::call::Site;
use crate::environment::Detail;
use crate::event::Reading;
use crate::float::library::{from_library, near};
use crate::float::{algebra, flush_input, scale};
use crate::instruction::fast_math;
use crate::instruction::float::{
    arithmetic, format_of, ieee, is_in_class, is_infinite, is_nan, on_sign, test, to_int, with_sign,
};
use crate::run::Run;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::Choice;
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
    /// By the name of its intrinsic.
    pub fn named(name: &str) -> Option<Extreme> {
        let nans = match name.get(3..)? {
            "num" => Nans::MaySignal,
            "imum" => Nans::Spread,
            "imumnum" => Nans::Ignored,
            _ => return None,
        };
        matches!(&name[..3], "min" | "max")
            .then_some(Extreme { least: name.starts_with("min"), nans })
    }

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
        let flags = algebra::without_rewrites(run, flags);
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

/// `fma`, or `fmuladd`.
pub fn fused<B: Bits>(
    rule: fn(&mut Run<B>, Format, &[B]) -> B,
    run: &mut Run<B>,
    site: &Site<B>,
) -> Lanes<B> {
    let (flags, format) = (site.call.flags, format_of(run, &site.instruction.ty)?);
    let own = if flags.has(Flags::REASSOC) { flags } else { algebra::without_rewrites(run, flags) };
    Ok(each_lane(site, |lanes| {
        algebra::multiply_add(run, flags, format, lanes).unwrap_or_else(|| {
            arithmetic(run, own, [format; 2], lanes, |run, x| rule(run, format, x))
        })
    }))
}

/// `afn` lets a square root be approximate.
pub fn square_root<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (flags, format) = (site.call.flags, format_of(run, &site.instruction.ty)?);
    run.approximate_if(
        &Bool::constant(flags.has(Flags::AFN)),
        "a rewrite that may rest on the fast-math flag afn",
    );
    let is_near = flags.has(Flags::AFN)
        && run.env.target.detail == Detail::Full
        && !run.world.has_given_inputs();
    let flags = algebra::without_rewrites(run, flags)
        | Flags(if is_near { 0 } else { flags.0 & Flags::AFN.0 });
    Ok(each_lane(site, |lanes| {
        arithmetic(run, flags, [format; 2], lanes, |run, x| {
            let exact = ieee(FloatOp::Sqrt, format, x);
            if !is_near {
                return exact;
            }
            run.use_reading(Reading::MathLibrary);
            run.world.choose(Choice::Either, 1).bit(0).select(&near(run, format, &exact), &exact)
        })
    }))
}

/// `canonicalize` is arithmetic that changes no number, and never leaves a NaN signalling.
pub fn canonicalize<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let format = format_of(run, &site.instruction.ty)?;
    let quiet = B::signed_min(format.fraction()).zext(format.width());
    let lanes = each_number(run, site, |_, format, x| number(format, &x[0]))?;
    Ok(lanes
        .iter()
        .map(|it| it.with(is_nan(format, &it.bits).select(&it.bits.or(&quiet), &it.bits)))
        .collect())
}

pub fn ldexp<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (flags, format) =
        (algebra::without_rewrites(run, site.call.flags), format_of(run, &site.instruction.ty)?);
    let formats = [format, scale::wider(run, format)?];
    Ok(each_lane(site, |lanes| {
        // A use that finds another exponent, through undef, may find another NaN. So its low bits are
        // an operand too, as a number that no flag forbids.
        let low = lanes[1].with(lanes[1].bits.zext(format.fraction()).zext(format.width()));
        arithmetic(run, flags, [format; 2], &[lanes[0], &low], |_, x| {
            scale::scaled(formats, &x[0], &lanes[1].bits)
        })
    }))
}

/// The exponent of an infinity or a NaN is any number.
pub fn frexp<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (format, shapes) = (format_of(run, site.ty(0))?, run.env.shapes);
    let (formats, width) = (
        [format, scale::wider(run, format)?],
        run.known(shapes.lanes(&site.instruction.ty))?.last().map_or(1, |it| it.0),
    );
    let fractions = each_lane(site, |x| {
        arithmetic(run, Flags::NONE, [format; 2], x, |_, x| scale::fraction(formats, &x[0]))
    });
    let exponents = each_lane(site, |x| {
        let (power, is_finite) = scale::exponent(formats, &flush_input(run, format, &x[0].bits));
        let any = choose_for(run.world, Choice::Either, width, std::slice::from_ref(&x[0].bits));
        x[0].with(is_finite.select(&power.sext(width), &any))
    });
    Ok([fractions, exponents].concat())
}

/// `modf`: the fractional and the whole part, each with the operand's sign.
pub fn modf<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (flags, format) = (site.call.flags, format_of(run, site.ty(0))?);
    let mut part = |rule: &dyn Fn(&[B]) -> B| {
        each_lane(site, |x| arithmetic(run, flags, [format; 2], x, |_, x| rule(x)))
    };
    let fractions = part(&|x| {
        let whole = ieee(FloatOp::Neg, format, &[round(Rounding::TowardZero, format, x)]);
        let rest = is_infinite(format, &x[0])
            .select(&x[0].like(0), &ieee(FloatOp::Add, format, &[x[0].clone(), whole]));
        number(format, &with_sign(&rest, &x[0].is_negative()))
    });
    Ok([fractions, part(&|x| round(Rounding::TowardZero, format, x))].concat())
}

/// `sincos` and `sincospi`.
pub fn both<B: Bits>([first, second]: [&str; 2], run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    Ok([from_library(first, run, site)?, from_library(second, run, site)?].concat())
}

/// `lrint`, `lround` and their kin. A result that does not fit is any number.
pub fn to_nearest_int<B: Bits>(rounding: Rounding, run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (format, width) = (format_of(run, site.ty(0))?, result_width(site));
    Ok(each_lane(site, |x| {
        let whole = to_int(
            true,
            format,
            width,
            &Lane::new(round(rounding, format, std::slice::from_ref(&x[0].bits))),
        );
        let any = choose_for(run.world, Choice::Either, width, std::slice::from_ref(&x[0].bits));
        x[0].with(whole.poison.select(&any, &whole.bits))
    }))
}

/// `arithmetic.fence` gives its operand, and no rewrite may look through it.
pub fn fence<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    match algebra::without_rewrites(run, Flags::REASSOC) == Flags::NONE {
        true => run.unsupported("llvm.arithmetic.fence beside `reassoc`"),
        false => fast_math::on_call(run, site, site.arguments[0].clone()),
    }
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
