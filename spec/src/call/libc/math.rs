//! The maths library. A function gives what the intrinsic of its name does, and may set `errno`.

use crate::call::{Profile, Site, fingerprint, library, ruled};
use crate::event::Reading;
use crate::fault::Result;
use crate::float::known_value;
use crate::float::library::{from_library, is_inexact};
use crate::instruction::float::{arithmetic, binary, format_of, is_in_class, is_infinite, is_nan};
use crate::intrinsic::{self, Extreme};
use crate::machine::Operands;
use crate::memory::{Change, OBJECT_BITS, Pointer, encode};
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::{BinaryOp, Flags, FloatKind, Type};
use irlaw_smt::{Bits, Bool, Format};

const DOMAIN_ERROR: u64 = 33;
const RANGE_ERROR: u64 = 34;
/// Zeros and subnormal numbers, as a mask of `llvm.is.fpclass`.
const TINY: u32 = 0b00_1111_0000;

/// The name of the function on `double`, for one of the maths library or its intrinsic.
pub fn math_base(name: &str) -> Option<&str> {
    let is_base = |it: &&str| {
        matches!(
            *it,
            "sqrt"
                | "fma"
                | "fmod"
                | "fmin"
                | "fmax"
                | "ldexp"
                | "scalbn"
                | "fabs"
                | "ceil"
                | "floor"
                | "copysign"
        ) || is_inexact(it)
    };
    let name = name.strip_prefix("llvm.").map_or(name, |it| it.split('.').next().unwrap_or(it));
    Some(name).filter(is_base).or_else(|| name.strip_suffix(['f', 'l']).filter(is_base))
}

pub fn is_math(name: &str) -> bool {
    !name.starts_with("llvm.") && math_base(name).is_some()
}

/// Whether the first letters of a name are `base`, and its last says which type of float it is on.
pub(super) fn suits(name: &str, base: &str, ty: &Type) -> bool {
    match name.strip_prefix(base) {
        Some("") => *ty == Type::Float(FloatKind::Double),
        Some("f") => *ty == Type::Float(FloatKind::Float),
        Some("l") => matches!(ty, Type::Float(FloatKind::Double | FloatKind::Fp128)),
        _ => false,
    }
}

fn fits<B>(site: &Site<B>, base: &str) -> bool {
    let (result, types) = (&site.instruction.ty, site.types());
    let suits = suits(site.name, base, result);
    let count = match base {
        "ldexp" | "scalbn" => {
            return suits && matches!(types[..], [x, Type::Int(16 | 32)] if x == result);
        }
        "fma" => 3,
        "fmod" | "fmin" | "fmax" | "pow" | "atan2" | "hypot" | "remainder" | "fdim" => 2,
        "powi" | "fabs" | "ceil" | "floor" | "copysign" => return false,
        _ => 1,
    };
    suits
        && types.len() == count
        && types.iter().all(|it| *it == result)
        && site.call.fixed_arguments.is_none()
}

/// A call of a function for which a vector library stands in. Such a library does not set `errno`, so
/// nor does this call. A function with no rule, such as `__exp_finite`, is some fixed one.
pub fn vectorized<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let ty = &site.instruction.ty;
    if !at.run.env.variants.is_vectorized(site.name) || !library::is_builtin(at.run, site) {
        return Ok(None);
    }
    at.run.use_reading(Reading::VectorVariant);
    if is_math(site.name)
        || !matches!(ty, Type::Float(_))
        || site.types().iter().any(|it| *it != ty)
    {
        return call(at, site);
    }
    ruled::check(at.run, at.memory, site, &Profile::default())?;
    at.run.approximate(format!("a rewrite that may rest on what @{} does", site.name));
    let (format, operands) =
        (format_of(at.run, ty)?, Vec::from_iter(site.arguments.iter().map(|it| &it[0])));
    let name = B::int(64, fingerprint(site.name));
    Ok(Some(vec![arithmetic(at.run, site.call.flags, [format; 2], &operands, |run, x| {
        run.world.input(
            Input::Opaque("library", format as u16),
            &[&[name], x].concat(),
            format.width(),
        )
    })]))
}

pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let is_strict =
        at.run.function.attributes.has("strictfp") || site.call.function_attributes.has("strictfp");
    let base = math_base(site.name).filter(|it| is_math(site.name) && fits(site, it));
    let Some(base) = base.filter(|_| library::is_builtin(at.run, site) && !is_strict) else {
        return Ok(None);
    };
    ruled::check(at.run, at.memory, site, &Profile::default())?;
    let (flags, format) = (site.call.flags, format_of(at.run, &site.instruction.ty)?);
    let operands = Vec::from_iter(site.arguments.iter().map(|it| &it[0]));
    let row = intrinsic::named(if base == "scalbn" { "ldexp" } else { base }).next();
    let result = match (base, row) {
        // C does not say which of two zeros these give.
        ("fmin" | "fmax", _) => {
            let extreme = Extreme::named(&format!("{}num", &base[1..]));
            return Ok(extreme.map(|it| vec![it.of(at.run, flags | Flags::NSZ, format, &operands)]));
        }
        ("fmod", _) => {
            vec![binary(at.run, BinaryOp::FRem, flags, format, operands[0], operands[1])]
        }
        (_, Some(row)) => row.apply(at, site)?,
        (_, None) => from_library(base, at.run, site)?,
    };
    if site.promises(at.run.module).memory.other.write
        && !at.run.env.variants.is_vectorized(site.name)
    {
        set_errno(at, site, (base, format), &result[0])?;
    }
    Ok(Some(result))
}

/// An error is a NaN from numbers, an infinity from finite ones, or a result that underflows. With
/// `afn`, or a flag that rules one out, `errno` may be left alone. Whether the library sets it at all
/// is an input.
fn set_errno<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    (base, format): (&str, Format),
    result: &Lane<B>,
) -> Result<()> {
    let (run, flags) = (&mut *at.run, site.call.flags);
    let floats =
        site.types().into_iter().zip(&site.arguments).filter(|it| matches!(it.0, Type::Float(_)));
    let operands = Vec::from_iter(floats.map(|it| it.1[0].bits.clone()));
    let none = |test: &dyn Fn(&B) -> Bool<B>| Bool::any(operands.iter().map(test)).not();
    let is_excused = flags.has(Flags::AFN | Flags::NNAN | Flags::NINF);
    let chosen = if is_excused { run.world.choose(Choice::Either, 1).bit(0) } else { Bool::no() };
    let unless = |flag: Flags| Bool::constant(!flags.has(flag | Flags::AFN)).or(&chosen);
    let are_finite = none(&|it| is_nan(format, it).or(&is_infinite(format, it)));
    let is_invalid = Bool::all([
        unless(Flags::NNAN),
        is_nan(format, &result.bits),
        none(&|it| is_nan(format, it)),
    ]);
    let overflows =
        Bool::all([unless(Flags::NINF), is_infinite(format, &result.bits), are_finite.clone()]);
    let is_exact =
        || known_value(format, &operands[1]).is_some_and(|it| [0.0, 0.5, -0.5, 1.0].contains(&it));
    let can_underflow = matches!(base, "exp" | "exp2" | "exp10" | "ldexp" | "scalbn")
        || base == "pow" && !is_exact();
    let is_from_zero = Bool::constant(!base.starts_with("exp")).and(&is_in_class(
        format,
        &operands[0],
        0b00_0110_0000,
    ));
    let underflows = Bool::all([
        Bool::constant(can_underflow),
        unless(Flags::NONE),
        are_finite,
        is_from_zero.not(),
        is_in_class(format, &result.bits, TINY),
    ]);
    let setting = |name, width| run.world.input(Input::Setting(name), &[], width);
    let fails = Bool::any([is_invalid.clone(), overflows, underflows]);
    // A result that a flag makes poison may stand for any error, or none.
    let is_void = result
        .poison
        .and(&Bool::constant(is_excused))
        .and(&Bool::any(site.arguments.iter().map(|it| it[0].poison.clone())).not());
    let any =
        if is_void.is_surely(false) { B::zero(2) } else { run.world.choose(Choice::Either, 2) };
    let [fails, is_invalid] =
        [(0, fails), (1, is_invalid)].map(|(at, it)| is_void.choose(&any.bit(at), &it));
    let fails = fails.and(&setting("math-errno", 1).bit(0));
    if fails.is_surely(false) {
        return Ok(());
    }
    // It is an `int` of its own, which the function may reach through any pointer from outside.
    let object = setting("errno", OBJECT_BITS - 1).zext(OBJECT_BITS);
    let (objects, code) = (
        &at.memory.objects,
        is_invalid.select(&B::int(32, DOMAIN_ERROR), &B::int(32, RANGE_ERROR)),
    );
    let place: Pointer<B> = objects.pointer_to(&object);
    let is_there =
        objects.holds(&place, &objects.length(4)).and(&objects.is_read_only(&object).not());
    run.approximate_if(&fails, "a rewrite that may rest on when `errno` is set");
    run.rely_on(crate::promise::Promise::Memory, &fails);
    let bytes = encode(run, &Type::Int(32), &[Lane::new(code)])?;
    at.memory.change(&mut run.state, Change::Write(place, fails.and(&is_there), bytes));
    Ok(())
}
