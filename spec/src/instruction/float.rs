//! Floating point: IEEE 754 arithmetic, and the NaNs that LLVM allows.

use super::fast_math::{ON_VALUES, forbid, relax, rewritten, with_accuracy};
use crate::attribute::attached;
use crate::fault::Result;
use crate::float::{algebra, flush_input, flush_output};
use crate::run::Run;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::Choice;
use irlaw_ir::{BinaryOp, Flags, FloatKind, FloatPredicate, Type};
use irlaw_smt::{Bits, Bool, FloatOp, Format, Op, Rounding};
use smallvec::SmallVec;

pub fn ieee<B: Bits>(op: FloatOp, format: Format, operands: &[B]) -> B {
    B::apply(Op::Float(op, format), operands)
}

pub fn test<B: Bits>(op: FloatOp, format: Format, operands: &[&B]) -> Bool<B> {
    ieee(op, format, &operands.iter().map(|bits| (*bits).clone()).collect::<SmallVec<[B; 2]>>())
        .bit(0)
}

pub fn is_nan<B: Bits>(format: Format, bits: &B) -> Bool<B> {
    test(FloatOp::IsNan, format, &[bits])
}

fn infinity<B: Bits>(format: Format) -> B {
    B::concat(&[B::zero(format.fraction()), B::ones(format.exponent()), B::zero(1)])
}

pub fn is_infinite<B: Bits>(format: Format, bits: &B) -> Bool<B> {
    test(
        FloatOp::Equal,
        format,
        &[&ieee(FloatOp::Abs, format, std::slice::from_ref(bits)), &infinity(format)],
    )
}

/// `fneg` flips the sign bit and nothing else, even of a NaN.
pub fn negate<B: Bits>(bits: &B) -> B {
    bits.xor(&B::signed_min(bits.width()))
}

pub fn with_sign<B: Bits>(bits: &B, negative: &Bool<B>) -> B {
    B::concat(&[bits.extract(0, bits.width() - 1), negative.bits()])
}

/// Masks for [`is_in_class`], of either sign.
pub const ZERO: u32 = 0b00_0110_0000;
pub const SUBNORMAL: u32 = 0b00_1001_0000;
pub const INFINITE: u32 = 0b10_0000_0100;

/// `llvm.is.fpclass`. From bit 0 up, the mask has: signalling and quiet NaN; negative infinity,
/// normal, subnormal and zero; positive zero, subnormal, normal and infinity.
pub fn is_in_class<B: Bits>(format: Format, bits: &B, mask: u32) -> Bool<B> {
    let (nan, has) = (is_nan(format, bits), |bit: u32| Bool::constant(mask >> bit & 1 == 1));
    let magnitude = ieee(FloatOp::Abs, format, std::slice::from_ref(bits));
    let least_normal = B::int(format.exponent() + 1, 1);
    let tiny = test(
        FloatOp::Less,
        format,
        &[&magnitude, &B::concat(&[B::zero(format.fraction()), least_normal])],
    );
    let (zero, infinite) =
        (test(FloatOp::Equal, format, &[bits, &bits.like(0)]), is_infinite(format, bits));
    let normal = Bool::any([nan.clone(), tiny.clone(), infinite.clone()]).not();
    let by_size = [infinite, normal, tiny.and(&zero.not()), zero];
    let numbers = by_size
        .into_iter()
        .zip(0..)
        .map(|(class, at)| class.and(&bits.is_negative().choose(&has(2 + at), &has(9 - at))));
    Bool::any(numbers).or(&nan.and(&bits.bit(format.fraction() - 1).choose(&has(1), &has(0))))
}

/// The fraction of a NaN in another format: its high bits are kept.
fn fraction_as<B: Bits>(bits: &B, from: Format, to: Format) -> B {
    match to.fraction().checked_sub(from.fraction()) {
        Some(extra @ 1..) => B::concat(&[B::zero(extra), bits.extract(0, from.fraction())]),
        _ => bits.extract(from.fraction() - to.fraction(), to.fraction()),
    }
}

pub fn format<B: Bits>(run: &Run<B>, kind: FloatKind) -> Result<Format> {
    let unmodelled = || run.unsupported(format!("arithmetic on {}", kind.keyword()));
    crate::float::format_of(kind).map_or_else(unmodelled, Ok)
}

pub fn format_of<B: Bits>(run: &Run<B>, ty: &Type) -> Result<Format> {
    match ty.scalar() {
        Type::Float(kind) => format(run, *kind),
        _ => run.unsupported(format!("a floating-point operation on {ty}")),
    }
}

/// `fneg`, `fabs` and `copysign` work on bits, in any format, and keep a NaN's payload.
pub fn on_sign<B: Bits>(
    run: &Run<B>,
    flags: Flags,
    ty: &Type,
    operands: &[&Lane<B>],
    rule: impl Fn(&[B]) -> B,
) -> Result<Lane<B>> {
    let format = flags.has(ON_VALUES).then(|| format_of(run, ty)).transpose()?;
    let relax = |lane: &&Lane<B>| format.map_or((*lane).clone(), |it| relax(run, flags, it, lane));
    let operands: Vec<Lane<B>> = operands.iter().map(relax).collect();
    let bits: Vec<B> = operands.iter().map(|lane| lane.bits.clone()).collect();
    Ok(Lane::from(&operands.iter().collect::<Vec<_>>(), rule(&bits)))
}

/// An arithmetic operation. `rule` gives the number, from operands in the first of `formats`
/// to a result in the second.
pub fn arithmetic<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    formats: [Format; 2],
    operands: &[&Lane<B>],
    rule: impl FnOnce(&mut Run<B>, &[B]) -> B,
) -> Lane<B> {
    let flags = flags | algebra::without_rewrites(run, run.modes.flags);
    let operands: SmallVec<[Lane<B>; 3]> =
        operands.iter().map(|lane| relax(run, flags, formats[0], lane)).collect();
    let bits: SmallVec<[B; 3]> =
        operands.iter().map(|lane| flush_input(run, formats[0], &lane.bits)).collect();
    let exact = rule(run, &bits);
    let exact = with_accuracy(run, formats[1], flush_output(run, formats[1], exact));
    let number = rewritten(run, flags, formats, &bits, exact);
    let result =
        if flags.has(Flags::NNAN) { number } else { any_allowed_nan(run, formats, number, &bits) };
    forbid(flags, formats[1], &Lane::from(&operands.iter().collect::<SmallVec<[_; 3]>>(), result))
}

/// A NaN result has either sign. Its payload is empty and it is quiet, or it is that of an
/// operand that is a NaN, made quiet or left as it was.
fn any_allowed_nan<B: Bits>(run: &Run<B>, [from, to]: [Format; 2], number: B, operands: &[B]) -> B {
    if is_nan(to, &number).is_surely(false) {
        return number;
    }
    let (wish, quiet) =
        (choose_for(run.world, Choice::Nan, to.width(), operands), B::signed_min(to.fraction()));
    let fraction = wish.extract(0, to.fraction());
    let from_operand = |operand: &B| {
        let payload = fraction_as(operand, from, to);
        is_nan(from, operand)
            .and(&fraction.equals(&payload).or(&fraction.equals(&payload.or(&quiet))))
    };
    let allowed = Bool::any(operands.iter().map(from_operand)).and(&fraction.is_nonzero());
    let nan = B::concat(&[
        allowed.select(&fraction, &quiet),
        B::ones(to.exponent()),
        wish.is_negative().bits(),
    ]);
    ieee(FloatOp::WithNan, to, &[number, nan])
}

pub fn binary<B: Bits>(
    run: &mut Run<B>,
    op: BinaryOp,
    flags: Flags,
    format: Format,
    a: &Lane<B>,
    b: &Lane<B>,
) -> Lane<B> {
    let is_approximate =
        run.function.definition(run.here).is_some_and(|it| attached(it, "fpmath").is_some());
    if !is_approximate && let Some(result) = algebra::binary(run, op, flags, format, a, b) {
        return result;
    }
    arithmetic(run, flags, [format; 2], &[a, b], |_, bits| match op {
        BinaryOp::FAdd => ieee(FloatOp::Add, format, bits),
        BinaryOp::FSub => {
            ieee(FloatOp::Add, format, &[bits[0].clone(), ieee(FloatOp::Neg, format, &bits[1..])])
        }
        BinaryOp::FMul => ieee(FloatOp::Mul, format, bits),
        BinaryOp::FDiv => ieee(FloatOp::Div, format, bits),
        _ => ieee(FloatOp::Rem, format, bits),
    })
}

/// `fcmp`: two floats are less, equal, greater or unordered, and the predicate lists the outcomes
/// for which it is true.
pub fn compare<B: Bits>(
    run: &Run<B>,
    predicate: FloatPredicate,
    flags: Flags,
    format: Format,
    a: &Lane<B>,
    b: &Lane<B>,
) -> Lane<B> {
    let flags = flags | run.modes.flags;
    let (x, y) = (&flush_input(run, format, &a.bits), &flush_input(run, format, &b.bits));
    let ordered = [
        (predicate.less, test(FloatOp::Less, format, &[x, y])),
        (predicate.equal, test(FloatOp::Equal, format, &[x, y])),
        (predicate.greater, test(FloatOp::Less, format, &[y, x])),
    ];
    // A predicate that is true when unordered is the negation of one that is not.
    let listed = ordered.into_iter().filter(|outcome| outcome.0 != predicate.unordered);
    let holds =
        Bool::any(listed.map(|outcome| outcome.1)).xor(&Bool::constant(predicate.unordered));
    Lane::from(&[&forbid(flags, format, a), &forbid(flags, format, b)], holds.bits())
}

/// `fptrunc` and `fpext`.
pub fn convert<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    from: Format,
    to: Format,
    lane: &Lane<B>,
) -> Lane<B> {
    arithmetic(run, algebra::without_rewrites(run, flags), [from, to], &[lane], |_, bits| {
        ieee(FloatOp::Convert(to), from, bits)
    })
}

/// `uitofp` and `sitofp` round to nearest. With `nneg`, a negative operand gives poison.
pub fn from_int<B: Bits>(
    run: &Run<B>,
    signed: bool,
    flags: Flags,
    format: Format,
    lane: &Lane<B>,
) -> Lane<B> {
    let converted =
        lane.with(ieee(FloatOp::FromInt { signed }, format, std::slice::from_ref(&lane.bits)));
    relax(
        run,
        flags,
        format,
        &converted.poison_if(flags.has(Flags::NNEG), || lane.bits.is_negative()),
    )
}

/// `fptoui` and `fptosi` round toward zero, and give poison if that does not fit.
pub fn to_int<B: Bits>(signed: bool, format: Format, width: u32, lane: &Lane<B>) -> Lane<B> {
    let whole =
        ieee(FloatOp::Round(Rounding::TowardZero), format, std::slice::from_ref(&lane.bits));
    let as_float = |bound: B| ieee(FloatOp::FromInt { signed: true }, format, &[bound]);
    let limit = B::signed_min(width + u32::from(!signed)).zext(width + 2);
    let least = if signed { limit.neg() } else { limit.like(0) };
    let too_low = test(FloatOp::Less, format, &[&whole, &as_float(least)])
        .or(&is_infinite(format, &lane.bits));
    let fits = test(FloatOp::Less, format, &[&whole, &as_float(limit)]).and(&too_low.not());
    lane.with(ieee(FloatOp::ToInt { signed, width }, format, std::slice::from_ref(&lane.bits)))
        .or_poison(&fits.not())
}
