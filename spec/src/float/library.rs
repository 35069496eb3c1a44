//! The functions of the maths library whose results no standard fixes, such as `sin` and `pow`.
//!
//! Each is some fixed function. At [`Detail::Full`] it is the mathematical one, rounded
//! ([`Reading::MathLibrary`]): it has its symmetry, its range and its exact cases, and on constants it
//! has its value, give or take the last bit of a `double`.

use super::{algebra, known_value, literal, scale};
use crate::call::Site;
use crate::environment::Detail;
use crate::event::Reading;
use crate::fault::Result;
use crate::instruction::fast_math::REWRITES;
use crate::instruction::float::{
    arithmetic, format_of, ieee, is_in_class, is_infinite, is_nan, test, with_sign,
};
use crate::intrinsic::{each_lane, heeds_signal};
use crate::run::Run;
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::Flags;
use irlaw_smt::{Bits, Bool, FloatOp, Format};

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    None,
    Even,
    Odd,
}

type Function = (&'static str, Symmetry, fn(f64, f64) -> f64);

const FUNCTIONS: [Function; 32] = [
    ("sin", Symmetry::Odd, |x, _| libm::sin(x)),
    ("cos", Symmetry::Even, |x, _| libm::cos(x)),
    ("tan", Symmetry::Odd, |x, _| libm::tan(x)),
    ("asin", Symmetry::Odd, |x, _| libm::asin(x)),
    ("acos", Symmetry::None, |x, _| libm::acos(x)),
    ("atan", Symmetry::Odd, |x, _| libm::atan(x)),
    ("sinh", Symmetry::Odd, |x, _| libm::sinh(x)),
    ("cosh", Symmetry::Even, |x, _| libm::cosh(x)),
    ("tanh", Symmetry::Odd, |x, _| libm::tanh(x)),
    ("asinh", Symmetry::Odd, |x, _| libm::asinh(x)),
    ("acosh", Symmetry::None, |x, _| libm::acosh(x)),
    ("atanh", Symmetry::Odd, |x, _| libm::atanh(x)),
    ("exp", Symmetry::None, |x, _| libm::exp(x)),
    ("exp2", Symmetry::None, |x, _| libm::exp2(x)),
    ("exp10", Symmetry::None, |x, _| libm::exp10(x)),
    ("expm1", Symmetry::None, |x, _| libm::expm1(x)),
    ("log", Symmetry::None, |x, _| libm::log(x)),
    ("log2", Symmetry::None, |x, _| libm::log2(x)),
    ("log10", Symmetry::None, |x, _| libm::log10(x)),
    ("log1p", Symmetry::None, |x, _| libm::log1p(x)),
    ("logb", Symmetry::Even, |x, _| {
        if x == 0.0 || !x.is_finite() { libm::log(x.abs()) } else { libm::ilogb(x).into() }
    }),
    ("cbrt", Symmetry::Odd, |x, _| libm::cbrt(x)),
    ("erf", Symmetry::Odd, |x, _| libm::erf(x)),
    ("tgamma", Symmetry::None, |x, _| libm::tgamma(x)),
    ("sinpi", Symmetry::Odd, |_, _| f64::NAN),
    ("cospi", Symmetry::Even, |_, _| f64::NAN),
    ("pow", Symmetry::None, libm::pow),
    ("powi", Symmetry::None, libm::pow),
    ("atan2", Symmetry::None, libm::atan2),
    ("hypot", Symmetry::None, libm::hypot),
    ("remainder", Symmetry::None, libm::remainder),
    ("fdim", Symmetry::None, libm::fdim),
];

fn named(name: &str) -> Option<&'static Function> {
    let name = name.strip_prefix("llvm.").map_or(name, |it| it.split('.').next().unwrap_or(it));
    FUNCTIONS.iter().find(|it| it.0 == name)
}

/// Whether this is the name of such a function, or of its intrinsic.
pub fn is_inexact(name: &str) -> bool {
    named(name).is_some()
}

/// The float with all NaNs taken as one.
fn number<B: Bits>(format: Format, bits: &B) -> B {
    ieee(FloatOp::Identity, format, std::slice::from_ref(bits))
}

/// An integer constant of up to 32 bits, which a `double` holds exactly.
fn whole_number<B: Bits>(bits: &B) -> Option<f64> {
    i32::try_from(bits.known()?.to_i128()?).ok().map(f64::from)
}

/// The function on each lane of the call's arguments.
pub fn from_library<B: Bits>(name: &str, run: &mut Run<B>, site: &Site<B>) -> Result<Vec<Lane<B>>> {
    let Some(function) = named(name) else {
        return run.unsupported(format!("the function {name}"));
    };

    let (flags, format) = (site.call.flags, format_of(run, site.ty(0))?);
    Ok(each_lane(site, |lanes| {
        let is_integer = name == "powi";
        let power = lanes.get(1).and_then(|it| {
            if is_integer { whole_number(&it.bits) } else { known_value(format, &it.bits) }
        });
        let is_plain =
            name == "pow" && !flags.has(REWRITES) && matches!(power, Some(0.0 | 1.0 | 2.0 | -1.0));
        if !is_plain || run.env.target.detail < Detail::Full {
            run.approximate(format!("a rewrite that may rest on the value of llvm.{name}"));
        }
        let product = power
            .filter(|_| name.starts_with("pow"))
            .and_then(|it| algebra::power(run, flags, format, lanes[0], it));
        let (floats, integer) = lanes.split_at(if is_integer { 1 } else { lanes.len() });
        let result = product.unwrap_or_else(|| {
            let is_full = run.env.target.detail == Detail::Full;
            let own = if is_full { algebra::without_rewrites(run, flags) } else { flags };
            arithmetic(run, own, [format; 2], floats, |run, bits| {
                let operands = Vec::from_iter(
                    bits.iter()
                        .map(|it| number(format, it))
                        .chain(integer.iter().map(|it| it.bits.clone())),
                );
                let result = match is_full {
                    true => value(run, function, flags, format, &operands),
                    false => run.world.input(
                        Input::Opaque(function.0, format as u16),
                        &operands,
                        format.width(),
                    ),
                };
                // `pow` of a quiet NaN can be a number.
                let signals =
                    if lanes.len() > 1 { heeds_signal(run, format, bits) } else { Bool::no() };
                number(format, &signals.select(&B::ones(format.width()), &result))
            })
        });
        result.or_poison(
            &Bool::any(lanes.iter().map(|it| it.poison.clone())).and(&Bool::constant(is_integer)),
        )
    }))
}

/// What an approximate function gives for this exact result. Zeros, infinities and NaNs stay.
pub fn near<B: Bits>(run: &Run<B>, format: Format, exact: &B) -> B {
    let size = ieee(FloatOp::Abs, format, std::slice::from_ref(exact));
    let other = run.world.input(Input::Opaque("afn", format as u16), &[size], format.width());
    let is_special = |bits: &B| is_in_class(format, bits, scale::SPECIAL);
    is_special(exact)
        .or(&is_special(&other))
        .select(exact, &with_sign(&other, &exact.is_negative()))
}

/// Under `afn`, the result may be that of another function, or of the one on `float`.
fn value<B: Bits>(
    run: &mut Run<B>,
    function: &Function,
    flags: Flags,
    format: Format,
    x: &[B],
) -> B {
    run.use_reading(Reading::MathLibrary);
    let exact = rounded(run, function, format, x);
    if !flags.has(Flags::AFN) {
        return exact;
    }
    let is_other = run.world.choose(Choice::Either, 1).bit(0);
    let wide = is_other.select(&near(run, format, &exact), &exact);
    if format != Format::Double || function.0 == "powi" {
        return wide;
    }
    let convert = |from, to, bits: &B| ieee(FloatOp::Convert(to), from, std::slice::from_ref(bits));
    let narrow = Vec::from_iter(x.iter().map(|it| convert(format, Format::Single, it)));
    let are_narrow = Bool::all(
        x.iter()
            .zip(&narrow)
            .map(|(wide, narrow)| convert(Format::Single, format, narrow).equals(wide)),
    );
    let exact = rounded(run, function, Format::Single, &narrow);
    let narrow = convert(
        Format::Single,
        format,
        &is_other.select(&near(run, Format::Single, &exact), &exact),
    );
    are_narrow.and(&run.world.choose(Choice::Either, 1).bit(0).not()).select(&narrow, &wide)
}

fn rounded<B: Bits>(run: &mut Run<B>, function: &Function, format: Format, x: &[B]) -> B {
    let &(name, symmetry, _) = function;
    if let Some(result) =
        on_constants(run, function, format, x).or_else(|| exactly(run, name, format, x))
    {
        return result;
    }
    let is_even = symmetry != Symmetry::None || name == "powi" && x[1].bit(0).is_surely(false);
    let first = if is_even { ieee(FloatOp::Abs, format, &x[..1]) } else { x[0].clone() };
    let operands = [std::slice::from_ref(&first), &x[1..]].concat();
    let any = number(
        format,
        &run.world.input(Input::Opaque(name, format as u16), &operands, format.width()),
    );
    let result = within_range(name, format, &first, any);
    match symmetry {
        Symmetry::Odd => x[0]
            .is_negative()
            .select(&ieee(FloatOp::Neg, format, std::slice::from_ref(&result)), &result),
        _ => result,
    }
}

/// `any`, if the function can give that on `x`, and else something that it can.
fn within_range<B: Bits>(name: &str, format: Format, x: &B, any: B) -> B {
    let [zero, one, infinity, nan] =
        [0.0, 1.0, f64::INFINITY, f64::NAN].map(|it| literal::<B>(format, it));
    let less = |a: &B, b: &B| test(FloatOp::Less, format, &[a, b]);
    let size = ieee(FloatOp::Abs, format, std::slice::from_ref(&any));
    let result = match name {
        "sin" | "cos" => is_infinite(format, x)
            .select(&nan, &less(&size, &one).or(&size.equals(&one)).select(&any, &zero)),
        "exp" | "exp2" | "exp10" => is_nan(format, &any).select(&zero, &size),
        "log" | "log2" | "log10" => {
            let finite =
                x.equals(&infinity).select(&infinity, &less(&size, &infinity).select(&any, &zero));
            let positive = is_in_class(format, x, 0b00_0110_0000)
                .select(&literal(format, f64::NEG_INFINITY), &finite);
            less(x, &zero).select(&nan, &positive)
        }
        "pow" | "powi" | "hypot" => return any,
        _ => any,
    };
    is_nan(format, x).select(&nan, &result)
}

fn on_constants<B: Bits>(
    run: &Run<B>,
    &(name, _, function): &Function,
    format: Format,
    x: &[B],
) -> Option<B> {
    let second = match x.get(1) {
        Some(power) if name == "powi" => whole_number(power)?,
        other => other.map_or(Some(0.0), |it| known_value(format, it))?,
    };
    let value = function(known_value(format, &x[0]).filter(|_| !name.ends_with("pi"))?, second);
    let nearest: B = literal(format, value);
    // A result with few digits is taken as exact.
    if format != Format::Double
        || !value.is_normal()
        || value.to_bits().trailing_zeros() >= 16
        || matches!(name, "remainder" | "fdim")
    {
        return Some(nearest);
    }
    let error = run.world.choose(Choice::Either, 2);
    Some(nearest.add(&error.is(2).select(&error.like(0), &error).sext(64)))
}

/// The cases in which one function is another, or plain arithmetic.
fn exactly<B: Bits>(run: &mut Run<B>, name: &str, format: Format, x: &[B]) -> Option<B> {
    let (constant, product) = (
        |value| literal::<B>(format, value),
        |a: &B, b: &B| ieee(FloatOp::Mul, format, &[a.clone(), b.clone()]),
    );
    let of = |run: &mut Run<B>, name: &str, operand: B| {
        Some(rounded(run, named(name)?, format, &[operand]))
    };
    let power = match name {
        "pow" => known_value(format, &x[1]),
        "powi" => whole_number(&x[1]),
        "exp2" => return whole_power(run, format, &x[0]),
        _ => return None,
    };
    match (known_value(format, &x[0]).filter(|_| name == "pow"), power) {
        (Some(1.0), _) | (_, Some(0.0)) => Some(constant(1.0)),
        (_, Some(1.0)) => Some(x[0].clone()),
        (_, Some(2.0)) => Some(product(&x[0], &x[0])),
        (_, Some(-1.0)) => Some(ieee(FloatOp::Div, format, &[constant(1.0), x[0].clone()])),
        (_, Some(0.5)) => {
            let root = ieee(FloatOp::Abs, format, &[ieee(FloatOp::Sqrt, format, &x[..1])]);
            Some(
                test(FloatOp::Equal, format, &[&x[0], &constant(f64::NEG_INFINITY)])
                    .select(&constant(f64::INFINITY), &root),
            )
        }
        (Some(10.0), _) => of(run, "exp10", x[1].clone()),
        (Some(base @ (2.0 | 4.0 | 16.0 | 0.5 | 0.25 | 0.0625)), _) => {
            of(run, "exp2", product(&x[1], &constant(libm::log2(base))))
        }
        _ => None,
    }
}

/// `exp2` of a whole number is exact.
fn whole_power<B: Bits>(run: &mut Run<B>, format: Format, x: &B) -> Option<B> {
    let (formats, x) = ([format, scale::wider(run, format).ok()?], std::slice::from_ref(x));
    let any =
        number(format, &run.world.input(Input::Opaque("exp2", format as u16), x, format.width()));
    let is_whole = test(
        FloatOp::Equal,
        format,
        &[&ieee(FloatOp::Round(irlaw_smt::Rounding::TowardZero), format, x), &x[0]],
    );
    let power = ieee(FloatOp::ToInt { signed: true, width: 16 }, format, x);
    Some(is_whole.select(
        &scale::scaled(formats, &literal(format, 1.0), &power),
        &within_range("exp2", format, &x[0], any),
    ))
}
