//! The fast-math flags.

use super::float::{format, ieee, is_in_class, is_infinite, is_nan, negate, test};
use crate::attribute::{attached, metadata_number};
use crate::call::Site;
use crate::fault::{Result, Unsupported};
use crate::float::literal;
use crate::machine::Value;
use crate::promise::AtCall;
use crate::run::Run;
use crate::shape::Kind;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::{Choice, Input};
use irlaw_ir::{Flags, Type};
use irlaw_smt::{Bits, Bool, FloatOp, Format, Rounding};

/// The flags that allow rewrites, and so have no meaning as a function of the operands.
pub const REWRITES: Flags =
    Flags(Flags::REASSOC.0 | Flags::ARCP.0 | Flags::CONTRACT.0 | Flags::AFN.0);
const NAMES: [(Flags, &str); 4] = [
    (Flags::REASSOC, "reassoc"),
    (Flags::ARCP, "arcp"),
    (Flags::CONTRACT, "contract"),
    (Flags::AFN, "afn"),
];

pub const ON_VALUES: Flags = Flags(Flags::NNAN.0 | Flags::NINF.0 | Flags::NSZ.0);

/// `nnan` and `ninf` make a NaN or an infinity poison, as an operand or as a result.
pub fn forbid<B: Bits>(flags: Flags, format: Format, lane: &Lane<B>) -> Lane<B> {
    let bits = &lane.bits;
    lane.clone()
        .poison_if(flags.has(Flags::NNAN), || is_nan(format, bits))
        .poison_if(flags.has(Flags::NINF), || is_infinite(format, bits))
}

/// The flags that apply to each operand. With `nsz`, a zero may take either sign.
pub fn relax<B: Bits>(run: &Run<B>, flags: Flags, format: Format, lane: &Lane<B>) -> Lane<B> {
    relax_if_picked(run, flags, format, lane, None)
}

/// A use that finds another `condition`, through undef, may find the other sign too.
fn relax_if_picked<B: Bits>(
    run: &Run<B>,
    flags: Flags,
    format: Format,
    lane: &Lane<B>,
    condition: Option<&Lane<B>>,
) -> Lane<B> {
    let mut lane = forbid(flags, format, lane);
    let zero = if flags.has(Flags::NSZ) {
        test(FloatOp::Equal, format, &[&lane.bits, &lane.bits.like(0)])
    } else {
        Bool::no()
    };
    if !zero.is_surely(false) {
        let operands =
            Vec::from_iter([&lane].into_iter().chain(condition).map(|it| it.bits.clone()));
        let flip = zero.and(&choose_for(run.world, Choice::ZeroSign, 1, &operands).bit(0));
        lane.bits = flip.select(&negate(&lane.bits), &lane.bits);
    }
    lane
}

/// Fast-math flags on a `select`, a `phi` or a call apply to the result alone. `conditions` are
/// those of a `select`.
pub fn on_result<B: Bits>(
    run: &Run<B>,
    flags: Flags,
    ty: &Type,
    value: Value<B>,
    conditions: &[Lane<B>],
) -> Result<Value<B>> {
    let is_float = matches!(ty.scalar(), Type::Float(_));
    let flags = if is_float && !conditions.is_empty() { flags | run.modes.flags } else { flags };
    if !flags.has(ON_VALUES) {
        return Ok(value);
    }
    let mut conditions = conditions.iter().cycle();
    let lanes =
        value.lanes.iter().zip(run.known(run.env.shapes.lanes(ty))?).map(|(lane, shape)| {
            let Kind::Float(kind) = shape.1 else { return Ok(lane.clone()) };
            Ok(relax_if_picked(run, flags, format(run, kind)?, lane, conditions.next()))
        });
    Ok(Value::of(run.world, lanes.collect::<Result<_>>()?))
}

/// Fast-math flags on a call that does no arithmetic. The Reference does not say which lanes of the
/// result a forbidden argument spoils, so there the flags are relied on.
pub fn on_call<B: Bits>(
    run: &mut Run<B>,
    site: &Site<B>,
    result: Vec<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    let flags = site.call.flags;
    if !flags.has(ON_VALUES) {
        return Ok(result);
    }
    let result = on_result_of_call(run, site, result)?;
    for (index, lanes) in site.arguments.iter().enumerate() {
        let forbidden = is_forbidden(run, flags, site.ty(index), lanes)?;
        run.rely_on(site.promise(AtCall::Flags(flags)), &forbidden);
    }
    Ok(result)
}

/// [`on_result`] for the lanes that a call gives.
pub fn on_result_of_call<B: Bits>(
    run: &Run<B>,
    site: &Site<B>,
    result: Vec<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    let value =
        on_result(run, site.call.flags, &site.instruction.ty, Value::of(run.world, result), &[])?;
    Ok(std::rc::Rc::unwrap_or_clone(value.lanes))
}

/// Whether `nnan` or `ninf` forbids a lane of a value that is not poison already.
fn is_forbidden<B: Bits>(
    run: &Run<B>,
    flags: Flags,
    ty: &Type,
    lanes: &[Lane<B>],
) -> Result<Bool<B>> {
    let mut forbidden = Vec::new();
    for (lane, shape) in lanes.iter().zip(run.known(run.env.shapes.lanes(ty))?) {
        if let Kind::Float(kind) = shape.1 {
            forbidden.push(forbid(flags, format(run, kind)?, lane).poison.and(&lane.poison.not()));
        }
    }
    Ok(Bool::any(forbidden))
}

/// Whether a number is *short*: not zero, and with so few digits, so near the point, that a sum or a
/// product of two is exact. Where all results are short, and all operands short or zero, nothing is rounded, so every
/// rewrite gives the same.
fn is_short<B: Bits>(format: Format, bits: &B) -> Bool<B> {
    let digits = format.fraction().div_ceil(2).min(12);
    let scale = literal(format, f64::from(1 << (digits / 3)));
    let size = ieee(FloatOp::Abs, format, &[ieee(FloatOp::Mul, format, &[bits.clone(), scale])]);
    let whole = ieee(FloatOp::Round(Rounding::TowardZero), format, std::slice::from_ref(&size));
    let is_small = test(FloatOp::Less, format, &[&size, &literal(format, f64::from(1 << digits))]);
    Bool::all([is_small, whole.equals(&size), size.is_nonzero()])
}

/// `!fpmath` allows an error up to a bound. A run picks its own bound below that, and the result is
/// some fixed function of that and the exact one.
pub fn with_accuracy<B: Bits>(run: &mut Run<B>, format: Format, exact: B) -> B {
    let node = run.function.definition(run.here).and_then(|it| attached(it, "fpmath"));
    let Some(bound) = node.and_then(|it| metadata_number(run.module.tuple(it)?.first()?)) else {
        return exact;
    };
    run.approximate("a rewrite that may rest on !fpmath");
    let error = run.world.choose(Choice::Either, 32);
    let other = run.world.input(
        Input::Opaque("fpmath", format as u16),
        &[error.clone(), exact.clone()],
        format.width(),
    );
    error.is_nonzero().and(&error.is_below(bound + 1)).select(&other, &exact)
}

/// Under a flag that allows rewrites, the result is the exact one or some other, which is the
/// same wherever the flags, the exact result and the operands are, but for their signs and order.
/// With zeros, infinities and NaNs a rewrite may change the value, and may not make it poison.
pub fn rewritten<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    [from, to]: [Format; 2],
    operands: &[B],
    exact: B,
) -> B {
    let allowed: Vec<_> = NAMES.iter().filter(|rewrite| flags.has(rewrite.0)).collect();
    let Some((_, name)) = allowed.first() else { return exact };
    let what = format!("a rewrite that may rest on the fast-math flag {name}");
    let mut is_certain = Bool::no();
    if run.world.has_given_inputs() {
        let numbers = operands.iter().map(|it| (from, it)).chain([(to, &exact)]);
        let is_special = |(format, bits): (Format, &B)| is_in_class(format, bits, 0b10_0110_0111);
        let is_plain = |it: &B| is_short(from, it).or(&is_in_class(from, it, 0b00_0110_0000));
        let is_short = Bool::all(operands.iter().map(is_plain)).and(&is_short(to, &exact));
        is_certain = Bool::all(numbers.map(|it| self::is_short(it.0, it.1).or(&is_special(it))));
        let doubt = Unsupported { what: what.clone(), span: run.span };
        run.events.approximate_values.push((run.state.path.and(&is_short.not()), doubt));
    }
    run.approximate_if(&is_certain.not(), what);
    if is_certain.is_surely(true) {
        return exact;
    }
    let mask = allowed.iter().fold(0, |mask, rewrite| mask | rewrite.0.0);
    let size = |bits: &B| ieee(FloatOp::Abs, from, std::slice::from_ref(bits));
    let sizes = operands.iter().fold(B::zero(from.width()), |sum, bits| sum.add(&size(bits)));
    let key = [exact.clone(), sizes];
    let other = run.world.input(Input::Opaque("fast-math", mask), &key, to.width());
    run.world.choose(Choice::Either, 1).bit(0).and(&is_certain.not()).select(&other, &exact)
}
