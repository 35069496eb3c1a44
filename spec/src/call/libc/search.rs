//! The functions that measure, search and compare strings.

use super::{Libc, Outcome};
use crate::attribute::metadata_number;
use crate::call::library::Ordering;

use crate::value::Lane;
use irlaw_ir::{MetadataKind, Type};
use irlaw_smt::{Bits, Bool};

fn limit<B: Bits>(c: &mut Libc<B>, index: usize) -> Option<B> {
    (c.arguments.len() > index).then(|| c.number(index))
}

/// A pointer into the first argument if `is_found`, and else null.
fn place<B: Bits>(c: &Libc<B>, is_found: &Bool<B>, offset: &B) -> Outcome<B> {
    Ok(Some(Lane::select(is_found, &c.pointer(0, offset), &c.at.memory.objects.null())))
}

/// `strlen` and `strnlen`.
pub fn length<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let limit = limit(c, 1);
    let length = c.text(0, limit.as_ref())?.length;
    c.require_room(&length.add(&length.like(1)));
    c.integer(&length)
}

/// `wcslen`, in a module whose flags say how wide a `wchar_t` is.
pub fn wide_length<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let module = c.at.run.module;
    let size = module.nodes().find_map(|(_, node)| match module.tuple(node)? {
        [_, name, size] if name.kind == MetadataKind::String("wchar_size".into()) => {
            metadata_number(size)
        }
        _ => None,
    });
    let Some(size @ (2 | 4)) = size else { return Ok(None) };
    let walk = c.walk(c.bound(&[0]), None, |c, at, runs| {
        Ok(c.read(0, (&c.size(at * size), size as u32), runs)?.is_zero())
    })?;
    c.integer(&walk.length)
}

/// `strchr`. The terminator is a part of the string.
pub fn first_in_string<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    c.pledge_string(0);
    let (wanted, mut is_found) = (c.number(1).zext(8), Bool::no());
    let walk = c.walk(c.bound(&[0]), None, |c, at, runs| {
        let byte = c.byte(0, at, runs)?;
        is_found = is_found.or(&runs.and(&byte.equals(&wanted)));
        Ok(byte.equals(&wanted).or(&byte.is_zero()))
    })?;
    place(c, &is_found, &walk.length)
}

/// `strrchr`.
pub fn last_in_string<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    c.pledge_string(0);
    let (wanted, text) = (c.number(1).zext(8), c.text(0, None)?);
    let (mut is_found, mut offset) = (wanted.is_zero(), text.length);
    for (index, (is_there, byte)) in text.characters.iter().enumerate() {
        let matches = is_there.and(&byte.equals(&wanted));
        (is_found, offset) =
            (is_found.or(&matches), matches.select(&c.size(index as u64), &offset));
    }
    place(c, &is_found, &offset)
}

/// `memchr`, and `memrchr`, which goes `backwards`. The result is poison if a byte up to there is.
pub fn in_memory<B: Bits>(c: &mut Libc<B>, backwards: bool) -> Outcome<B> {
    let count = c.number(2);
    let wanted = c.number(1).zext(8);
    if backwards {
        c.require_bytes(0, &count);
    }
    let offset = |at: &B| if backwards { count.sub(&count.like(1)).sub(at) } else { at.clone() };
    let mut poison = Bool::no();
    let walk = c.walk(c.bound(&[0]), Some(&count), |c, at, runs| {
        let byte = c.load(0, (&offset(&c.size(at)), 1), runs)?;
        poison = poison.or(&runs.and(&byte.poison));
        Ok(byte.bits.equals(&wanted).or(&byte.poison))
    })?;
    Ok(place(c, &walk.has_stopped, &offset(&walk.length))?.map(|it| it.or_poison(&poison)))
}

/// `strspn` goes on while a character is `inside` the set, and `strcspn` and `strpbrk` while it is not.
pub fn span<B: Bits>(c: &mut Libc<B>, inside: bool) -> Outcome<B> {
    c.pledge_string(0);
    let (set, mut is_found) = (c.text(1, None)?, Bool::no());
    let walk = c.walk(c.bound(&[0]), None, |c, at, runs| {
        let byte = c.byte(0, at, runs)?;
        let is_member = Bool::any(set.characters.iter().map(|it| it.0.and(&it.1.equals(&byte))));
        is_found = is_found.or(&runs.and(&is_member));
        Ok(is_member.xor(&Bool::constant(inside)).or(&byte.is_zero()))
    })?;
    if c.site.instruction.ty == Type::Ptr(0) {
        place(c, &is_found, &walk.length)
    } else {
        c.integer(&walk.length)
    }
}

/// `strstr`.
pub fn substring<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    c.pledge_string(0);
    let (whole, part) = (c.text(0, None)?.characters, c.text(1, None)?.characters);
    let (mut is_found, mut offset) = (Bool::no(), c.size(0));
    for start in (0..whole.len().max(1)).rev() {
        let matches = Bool::all(part.iter().enumerate().map(|(at, (is_there, byte))| {
            is_there.implies(
                &whole.get(start + at).map_or(Bool::no(), |it| it.0.and(&it.1.equals(byte))),
            )
        }));
        (is_found, offset) =
            (is_found.or(&matches), matches.select(&c.size(start as u64), &offset));
    }
    place(c, &is_found, &offset)
}

/// `strcmp` and `strncmp`, and without `are_strings` `memcmp` and `bcmp`, which need all their bytes
/// and take undefined ones too.
pub fn compare<B: Bits>(c: &mut Libc<B>, are_strings: bool) -> Outcome<B> {
    let (limit, ordering) =
        (limit(c, 2), Ordering::new(c.at.run, c.width(), c.site.name != "bcmp"));
    if let Some(count) = limit.as_ref().filter(|_| !are_strings) {
        (0..2).for_each(|index| c.require_bytes(index, count));
    }
    if limit.is_none() {
        (0..2).for_each(|index| c.pledge_string(index));
    }
    let mut result = Lane::new(B::zero(c.width()));
    c.walk(c.bound(&[0, 1]), limit.as_ref(), |c, at, runs| {
        let mut byte = |index| match are_strings {
            true => c.byte(index, at, runs).map(Lane::new),
            false => c.load(index, (&c.size(at), 1), runs),
        };
        let (a, b) = (byte(0)?, byte(1)?);
        let unequal = Lane::from(&[&a, &b], ordering.of_unequal(&a.bits, &b.bits));
        let differ = a.bits.differs(&b.bits).or(&unequal.poison);
        result = Lane::select(&runs.and(&differ), &unequal, &result);
        Ok(differ.or(&Bool::constant(are_strings).and(&a.bits.is_zero().or(&b.bits.is_zero()))))
    })?;
    Ok(Some(result))
}
