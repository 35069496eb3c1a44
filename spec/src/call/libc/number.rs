//! The functions on characters and integers, and those that read a number from a constant string.

use super::{Libc, Outcome};
use crate::intrinsic::{reverse, trailing_zeros};
use crate::memory::{Pointer, encode, write_bytes};
use crate::undef::{moves, settle};
use crate::value::Lane;
use crate::world::Choice;
use irlaw_ir::Type;
use irlaw_smt::{BitVec, Bits, Bool};

fn with<B: Bits>(c: &Libc<B>, bits: B) -> Outcome<B> {
    Ok(Some(c.arguments[0].with(bits.zext(c.width()))))
}

/// To call a function on an argument outside its `domain` in C, or on undef or poison, is a pledge.
fn pledge_outside<B: Bits>(c: &mut Libc<B>, what: &str, domain: impl Fn(&B) -> Bool<B>) {
    let (world, argument) = (c.at.run.world, &c.arguments[0]);
    let value = settle(world, argument).0.bits;
    let is_unsettled = argument.poison.or(&moves(world, &argument.bits));
    c.at.run.only_if(&is_unsettled.or(&domain(&value).not()), |run| {
        run.pledge(what, vec![value.clone(), is_unsettled.bits()])
    });
}

/// `isdigit` and `isascii` give any number but zero for yes. C defines `isdigit` only on a byte and on
/// `EOF`.
pub fn is_within<B: Bits>(c: &mut Libc<B>, first: u8, last: u8) -> Outcome<B> {
    if c.site.name == "isdigit" {
        let what = "`isdigit` of a number that is no character";
        pledge_outside(c, what, |it| it.add(&it.like(1)).is_below(257));
    }
    let (value, wish) = (&c.arguments[0].bits, c.at.run.world.choose(Choice::Either, c.width()));
    let holds = value.sub(&value.like(first.into())).is_below(u64::from(last - first) + 1);
    with(c, holds.select(&wish.is_zero().select(&wish.like(1), &wish), &wish.like(0)))
}

pub fn to_ascii<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    with(c, c.arguments[0].bits.zext(7))
}

/// The least value has none.
pub fn abs<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    pledge_outside(c, "`abs` of the least value", |it| it.and(&it.neg()).is_negative().not());
    let value = &c.arguments[0].bits;
    let size = value.is_negative().select(&value.neg(), value);
    Ok(with(c, size.clone())?
        .filter(|_| c.width() == value.width())
        .map(|it| it.or_poison(&size.is_negative())))
}

/// `fls`: one more than the index of the highest bit that is set, or zero.
pub fn last_set<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let value = &c.arguments[0].bits;
    with(c, value.like(value.width().into()).sub(&trailing_zeros(&reverse(value, 1))))
}

/// The number at the start of `text`, and how many characters it takes, if it has any digits.
pub fn read_number(text: &str, base: u32) -> Option<(i128, usize)> {
    let signed = text.trim_start_matches([' ', '\t', '\n', '\x0b', '\x0c', '\r']);
    let body = signed.strip_prefix(['+', '-']).unwrap_or(signed);
    let hexadecimal =
        body.strip_prefix("0x").or(body.strip_prefix("0X")).filter(|_| matches!(base, 0 | 16));
    // Libraries differ on `0b`, and on `0x` with no digit.
    let (digits, base) = match (hexadecimal, base) {
        (Some(digits), _) => (digits, 16),
        (_, 0 | 2) if body.starts_with("0b") || body.starts_with("0B") => return None,
        (_, 0) => (body, if body.starts_with('0') { 8 } else { 10 }),
        _ => (body, Some(base).filter(|it| (2..=36).contains(it))?),
    };
    let rest = digits.trim_start_matches(|it: char| it.is_digit(base));
    let size = i128::from(u64::from_str_radix(&digits[..digits.len() - rest.len()], base).ok()?);
    Some((if signed.starts_with('-') { -size } else { size }, text.len() - rest.len()))
}

/// `atoi`, `strtol` and their kin, where they succeed and so leave `errno` alone.
pub fn parse<B: Bits>(c: &mut Libc<B>, is_signed: bool) -> Outcome<B> {
    let base = if c.arguments.len() == 3 { c.site.immediate(2) } else { Some(10) };
    let text = c.constant_text(0).and_then(|it| String::from_utf8(it).ok());
    let found = text.zip(base).and_then(|(text, base)| read_number(&text, base as u32));
    let half = 1i128 << (c.width() - 1);
    let fits = |value: i128| {
        if is_signed { (-half..half).contains(&value) } else { value.abs() < 2 * half }
    };
    let Some((value, length)) = found.filter(|it| fits(it.0)) else { return Ok(None) };
    c.byte(0, 0, &Bool::yes())?;
    if c.arguments.len() == 3 {
        let end =
            Pointer::of(&crate::undef::require_defined(c.at.run, &c.arguments[1], "the pointer"));
        let last = [c.pointer(0, &c.size(length as u64))];
        let bytes = encode(c.at.run, &Type::Ptr(0), &last)?;
        let align = c.at.run.env.shapes.layout.abi_align(&Type::Ptr(0));
        write_bytes(
            c.at.run,
            c.at.memory,
            (&end, bytes),
            &end.address.is_nonzero(),
            align,
            &c.label,
        );
    }
    Ok(Some(Lane::new(B::constant(BitVec::from_signed(c.width(), value)))))
}
