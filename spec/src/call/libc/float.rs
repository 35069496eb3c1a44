//! `cabs`, `nan` and `remquo`, in the cases where C fixes their results.

use super::math::suits;
use super::{Libc, Outcome};
use crate::float::{known_value, literal};
use crate::instruction::float::{format_of, ieee, on_sign, with_sign};
use crate::memory::{Pointer, encode, write_bytes};
use crate::undef::require_defined;
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool, FloatOp};

/// `cabs` of a number on an axis.
pub fn modulus<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let (site, ty) = (c.site, &c.site.instruction.ty);
    let is_zero =
        |it: &Lane<B>| it.bits.add(&it.bits).is_zero().and(&it.poison.not()).is_surely(true);
    let zero = c.arguments.iter().position(is_zero).filter(|_| suits(site.name, "cabs", ty));
    let size = |x: &[B]| with_sign(&x[0], &Bool::no());
    zero.map(|at| on_sign(c.at.run, site.call.flags, ty, &[&c.arguments[1 - at]], size)).transpose()
}

/// `nan` of a constant gives a quiet NaN, whose payload is the number that the string spells.
pub fn quiet_nan<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let ty = &c.site.instruction.ty;
    let text = c.constant_text(0).and_then(|it| String::from_utf8(it).ok());
    let payload = text.filter(|_| suits(c.site.name, "nan", ty)).and_then(|text| {
        let whole = super::number::read_number(&text, 0).filter(|it| it.1 == text.len());
        let is_bare = text.bytes().all(|it| it.is_ascii_alphanumeric());
        whole.map(|it| it.0).or(text.is_empty().then_some(0)).filter(|it| is_bare && *it < 1 << 22)
    });
    let Some(payload) = payload else { return Ok(None) };
    c.byte(0, 0, &Bool::yes())?;
    let format = format_of(c.at.run, ty)?;
    let fraction = B::int(format.fraction() - 1, payload as u64);
    let nan = B::concat(&[fraction, B::ones(format.exponent() + 1), B::zero(1)]);
    crate::instruction::fast_math::on_call(c.at.run, c.site, vec![Lane::new(nan)])
        .map(|mut it| it.pop())
}

/// `remquo` of normal constants, with a quotient so small that every library gives all its bits.
pub fn remainder<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let ty = &c.site.instruction.ty;
    if !suits(c.site.name, "remquo", ty) {
        return Ok(None);
    }
    let format = format_of(c.at.run, ty)?;
    let known = |it: &Lane<B>| {
        known_value(format, &it.bits)
            .filter(|value| value.is_normal() && it.poison.is_surely(false))
    };
    let operands = known(&c.arguments[0]).zip(known(&c.arguments[1]));
    let Some((x, y)) = operands.filter(|(x, y)| (x / y).abs() < 7.0) else { return Ok(None) };
    let (rest, quotient) = libm::remquo(x, y);
    let place = Pointer::of(&require_defined(c.at.run, &c.arguments[2], "the pointer"));
    let bytes =
        encode(c.at.run, &Type::Int(32), &[Lane::new(B::int(32, u64::from(quotient as u32)))])?;
    write_bytes(c.at.run, c.at.memory, (&place, bytes), &Bool::yes(), 4, &c.label);
    Ok(Some(Lane::new(ieee(FloatOp::Identity, format, &[literal(format, rest)]))))
}
