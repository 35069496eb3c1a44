//! `llvm.experimental.constrained.*`: an ordinary operation with a rounding mode and a rule on
//! exceptions. In the default environment it is that operation.
//!
//! Under another rounding mode, a result that is not plainly exact is some fixed function of the mode
//! and the operands. With `fpexcept.maytrap` the operation may be dropped and not added, and with
//! `fpexcept.strict` it also keeps its place. Only `strictfp` code can see an exception.

use super::ordinary::{apply, text};
use super::{Lanes, base_name};
use crate::call::{Effect, Site, fingerprint};
use crate::event::Argument;
use crate::fault::Result;
use crate::float::literal;
use crate::instruction::fast_math::forbid;
use crate::instruction::float::{ZERO, format_of, is_in_class, is_nan, negate, with_sign};
use crate::machine::Operands;
use crate::run::Run;
use crate::undef::another_use;
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::{Flags, Type};
use irlaw_smt::{Bits, Bool};

const PREFIX: &str = "experimental.constrained.";
const MODES: [&str; 5] = [
    "round.tonearest",
    "round.downward",
    "round.upward",
    "round.towardzero",
    "round.tonearestaway",
];
/// A mask of `llvm.is.fpclass`.
const NOT_FINITE: u32 = 0b10_0000_0111;

pub fn is_constrained(name: &str) -> bool {
    name.starts_with("llvm.") && base_name(name).starts_with(PREFIX)
}

/// The index of the mode in [`MODES`]. A callee may change the dynamic one.
fn mode<B: Bits>(run: &Run<B>, text: &str) -> Option<B> {
    match text {
        "round.dynamic" => Some(run.world.input(
            Input::Setting("rounding-mode"),
            std::slice::from_ref(&run.state.effects),
            3,
        )),
        _ => MODES.iter().position(|it| *it == text).map(|it| B::int(3, it as u64)),
    }
}

/// The result in `mode`, given that in the default one.
fn in_mode<B: Bits>(
    run: &mut Run<B>,
    site: &Site<B>,
    (name, mode): (&str, &B),
    x: &[&Lane<B>],
    nearest: &Lane<B>,
) -> Result<Lane<B>> {
    let operation = format!("{name} {} {}", site.ty(0).scalar(), site.instruction.ty.scalar());
    let key = [mode.clone(), B::int(64, fingerprint(&operation))]
        .into_iter()
        .chain(x.iter().map(|it| it.bits.clone()));
    let mut other =
        run.world.input(Input::Opaque("rounded", 0), &Vec::from_iter(key), nearest.bits.width());
    let mut is_exact = Bool::no();
    if let (Type::Float(_), true) = (site.ty(0).scalar(), site.ty(0) == &site.instruction.ty) {
        let format = format_of(run, site.ty(0))?;
        let is = |at: usize, mask| {
            x.get(at).map_or(Bool::no(), |it| is_in_class(format, &it.bits, mask))
        };
        let is_one = |at: usize| x[at].bits.equals(&literal(format, 1.0));
        let has_zero = || is(0, ZERO).or(&is(1, ZERO));
        is_exact = is_nan(format, &nearest.bits).or(&match name {
            "fadd" | "fsub" => Bool::any([is(0, NOT_FINITE), is(1, NOT_FINITE), has_zero()]),
            "fmul" => {
                Bool::any([is(0, NOT_FINITE), is(1, NOT_FINITE), has_zero(), is_one(0), is_one(1)])
            }
            "fdiv" => Bool::any([is(0, NOT_FINITE), is(1, NOT_FINITE), has_zero(), is_one(1)]),
            "frem" => Bool::yes(),
            "sqrt" | "ldexp" => is(0, ZERO | NOT_FINITE),
            _ => Bool::no(),
        });
        // An exact sum of zero is negative when rounding down, unless both terms are positive.
        if let ("fadd" | "fsub", [a, b]) = (name, x) {
            let b = if name == "fsub" { negate(&b.bits) } else { b.bits.clone() };
            let is_zero = is_in_class(format, &nearest.bits, ZERO);
            let down = with_sign(&b.like(0), &a.bits.is_negative().or(&b.is_negative()));
            let flips =
                is_zero.and(&mode.is(1)).and(&Bool::constant(!site.call.flags.has(Flags::NSZ)));
            (other, is_exact) =
                (flips.select(&down, &other), is_exact.or(&is_zero).and(&flips.not()));
            run.approximate_if(
                &Bool::any([mode.is_zero(), is_exact.clone(), flips]).not(),
                ROUNDING,
            );
            return either(run, site, x, &mode.is_zero().or(&is_exact), (nearest, other));
        }
        // No mode makes a NaN, or changes the sign of anything but a sum that is zero.
        let is_free = Bool::constant(matches!(name, "fma" | "fmuladd")).and(&is_in_class(
            format,
            &nearest.bits,
            ZERO,
        ));
        let is_negative = is_free.choose(&other.is_negative(), &nearest.bits.is_negative());
        other = with_sign(&is_nan(format, &other).select(&other.like(0), &other), &is_negative);
    }
    let is_same = mode.is_zero().or(&is_exact);
    run.approximate_if(&is_same.not(), ROUNDING);
    either(run, site, x, &is_same, (nearest, other))
}

/// The nearest result if `is_same`, and else the other. The mode decides what overflows, and so what
/// `ninf` makes poison.
fn either<B: Bits>(
    run: &Run<B>,
    site: &Site<B>,
    x: &[&Lane<B>],
    is_same: &Bool<B>,
    (nearest, other): (&Lane<B>, B),
) -> Result<Lane<B>> {
    let (flags, mut other) = (site.call.flags | run.modes.flags, nearest.with(other));
    if flags.has(Flags::NINF) && matches!(site.instruction.ty.scalar(), Type::Float(_)) {
        let result = Lane::new(other.bits.clone());
        let lanes = x.iter().copied().zip(site.types()).chain([(&result, &site.instruction.ty)]);
        let poison = lanes.map(|(lane, ty)| match ty.scalar() {
            Type::Float(_) => Ok(forbid(flags, format_of(run, ty)?, lane).poison),
            _ => Ok(lane.poison.clone()),
        });
        other.poison = Bool::any(poison.collect::<Result<Vec<_>>>()?);
    }
    Ok(Lane::select(is_same, nearest, &other))
}

const ROUNDING: &str = "a rewrite that may rest on rounding in another mode than the default";

pub fn constrained<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let name = &base_name(site.name)[PREFIX.len()..];
    let count = site.arguments.iter().take_while(|it| !it.is_empty()).count();
    let texts = Vec::from_iter((count..site.arguments.len()).filter_map(|it| text(site, it)));
    let rounding = texts
        .iter()
        .find(|it| it.starts_with("round."))
        .map_or(Some(B::zero(3)), |it| mode(at.run, it));
    let (Some(mode), Some(&exceptions), 1..) =
        (rounding, texts.last().filter(|it| it.starts_with("fpexcept.")), count)
    else {
        return at.run.unsupported(format!("the intrinsic @{}", site.name));
    };
    // To name a mode is to promise that it is the one in force.
    if let Some(name) = texts.iter().find(|it| MODES.contains(it)) {
        at.run.pledge(format!("the promise of the mode `{name}`"), Vec::new());
    }
    let arguments = site.arguments[..count].to_vec();
    let mut lanes = apply(at, site, name, arguments.clone())?;
    if !mode.is_zero().is_surely(true) {
        for (index, lane) in lanes.iter_mut().enumerate() {
            let operands = Vec::from_iter(arguments.iter().map(|it| &it[index % it.len()]));
            *lane = in_mode(at.run, site, (name, &mode), &operands, lane)?;
        }
    }
    let is_strict =
        at.run.function.attributes.has("strictfp") || site.call.function_attributes.has("strictfp");
    if is_strict && exceptions != "fpexcept.ignore" {
        let signature = format!("{name} {} {:?}", site.instruction.ty, &texts[..texts.len() - 1]);
        let again =
            |lanes: &Vec<Lane<B>>| lanes.iter().map(|it| another_use(at.run.world, it)).collect();
        let effect =
            Effect::new(signature, arguments.iter().map(again).map(Argument::Value).collect());
        Effect { is_optional: exceptions == "fpexcept.maytrap", ..effect }
            .perform(at.run, at.memory);
        // One that raises nothing may go, and the order of exceptions is free.
        at.run.approximate_effects_if(
            &Bool::yes(),
            "a rewrite that may rest on which exceptions are raised",
        );
    }
    Ok(lanes)
}
