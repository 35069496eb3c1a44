//! The functions that copy strings and fill memory.

use super::text::Text;
use super::{Libc, Outcome};
use crate::fault::Undefined;
use crate::memory::{Pointer, copy_memory, overlap, set_memory, spelled_out};
use crate::value::{Cell, Lane};
use irlaw_smt::{Bits, Bool};

/// Which place in the destination a function returns.
#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Start,
    /// That of the terminator, or the one after all bytes.
    Last,
}

fn result<B: Bits>(c: &Libc<B>, end: End, length: &B) -> Outcome<B> {
    Ok(Some(c.pointer(0, &if end == End::Last { length.clone() } else { length.like(0) })))
}

fn write_string<B: Bits>(c: &mut Libc<B>, offset: &B, text: &Text<B>) {
    let last = offset.add(&text.length);
    c.require_room(&last.add(&last.like(1)));
    c.write_text(offset, text, None);
    c.write(&last, &B::zero(8), &Bool::yes());
}

/// `strcpy` and `stpcpy`.
pub fn string<B: Bits>(c: &mut Libc<B>, end: End) -> Outcome<B> {
    let text = c.text(1, None)?;
    write_string(c, &c.size(0), &text);
    result(c, end, &text.length)
}

/// `strncpy` and `stpncpy` fill the rest with zeros.
pub fn padded<B: Bits>(c: &mut Libc<B>, end: End) -> Outcome<B> {
    let count = c.number(2);
    c.require_room(&count);
    let text = c.text(1, Some(&count))?;
    c.write_text(&c.size(0), &text, Some(&count));
    match spelled_out(&count).filter(|it| *it <= 256) {
        Some(count) => (0..count as u64)
            .for_each(|at| c.write(&c.size(at), &B::zero(8), &text.length.is_below(at + 1))),
        None => {
            let rest = (
                &c.pointer(0, &text.length),
                Cell::new(B::zero(8)),
                &Lane::new(count.sub(&text.length)),
            );
            set_memory(c.at.run, c.at.memory, c.site.instruction, rest)?
        }
    }
    result(c, end, &text.length)
}

/// `strcat` and `strncat`.
pub fn append<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let limit = (c.arguments.len() > 2).then(|| c.number(2));
    let (offset, text) = (c.text(0, None)?.length, c.text(1, limit.as_ref())?);
    write_string(c, &offset, &text);
    result(c, End::Start, &offset)
}

/// Writes as much of `texts` as leaves room for a terminator in `size` bytes, and gives their length.
pub fn write_truncated<B: Bits>(c: &mut Libc<B>, texts: &[Text<B>], size: Option<&B>) -> B {
    let (mut offset, end) =
        (c.size(0), size.map(|it| it.is_zero().select(it, &it.sub(&it.like(1)))));
    for text in texts {
        c.write_text(&offset, text, end.as_ref());
        offset = offset.add(&text.length);
    }
    let last = end.map_or(offset.clone(), |end| end.ult(&offset).select(&end, &offset));
    let (writes, with_end) =
        (size.map_or(Bool::yes(), Bits::is_nonzero), |it: &B| it.add(&it.like(1)));
    // Each string is read to its end, however little of it is written.
    for (from, length) in texts.iter().filter_map(|it| Some((it.origin.as_ref()?, &it.length))) {
        let [to, from] = [&Pointer::of(&c.arguments[0]), from].map(|it| c.at.memory.resolve(it));
        let meets = overlap(&to, &with_end(&last), &from, &with_end(length));
        c.at.run.undefined_if(writes.and(&meets), Undefined::OverlappingCopy);
    }
    c.write(&last, &B::zero(8), &writes);
    offset
}

/// `strlcpy`.
pub fn truncated<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let (size, text) = (c.number(2), c.text(1, None)?);
    c.require_room(&size);
    let length = write_truncated(c, &[text], Some(&size));
    c.integer(&length)
}

/// `mempcpy`, `bcopy` and the checked forms of `memcpy` and `memmove`.
pub fn memory<B: Bits>(c: &mut Libc<B>, [to, from]: [usize; 2], end: End) -> Outcome<B> {
    let (count, may_overlap) = (c.number(2), matches!(c.site.name, "bcopy" | "__memmove_chk"));
    c.require_room(&count);
    let operands = [&c.arguments[to], &c.arguments[from], &Lane::new(count.clone())];
    copy_memory(c.at.run, c.at.memory, c.site.instruction, operands, may_overlap)?;
    result(c, end, &count)
}

/// `memccpy` copies up to a byte, and returns the place after it. It takes one value of each undef.
/// What it writes depends on each byte, so poison is undefined behaviour, as at a branch.
pub fn until<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let (wanted, count, mut characters) = (c.number(2).zext(8), c.number(3), Vec::new());
    c.require_room(&count);
    let walk = c.walk(c.bound(&[1]), Some(&count), |c, at, runs| {
        let byte = c.load(1, (&c.size(at), 1), runs)?;
        c.at.run.undefined_if(runs.and(&byte.poison), Undefined::NotDefined("a character"));
        characters.push((runs.clone(), c.frozen(byte)));
        Ok(characters[at as usize].1.equals(&wanted))
    })?;
    let length = walk.length.add(&walk.has_stopped.bits().zext(count.width()));
    let text =
        Text { characters, length: length.clone(), origin: Some(Pointer::of(&c.arguments[1])) };
    c.write_text(&c.size(0), &text, Some(&count));
    Ok(Some(Lane::select(&walk.has_stopped, &c.pointer(0, &length), &c.at.memory.objects.null())))
}

/// `bzero`, and the checked form of `memset`.
pub fn fill<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let count = c.number(c.arguments.len() - 1);
    c.require_room(&count);
    let byte = if let [_, byte, _] = &c.arguments[..] {
        byte.with(byte.bits.zext(8))
    } else {
        Lane::new(B::zero(8))
    };
    set_memory(
        c.at.run,
        c.at.memory,
        c.site.instruction,
        (&c.arguments[0], Cell::of(&byte), &Lane::new(count.clone())),
    )?;
    result(c, End::Start, &count)
}

/// `memset_pattern16` and its kin, of a constant length.
pub fn pattern<B: Bits>(c: &mut Libc<B>, size: u64) -> Outcome<B> {
    let Some(count @ ..=4096) = c.site.immediate(2) else { return Ok(None) };
    for start in (0..count).step_by(size as usize) {
        let operands = [
            &c.pointer(0, &c.size(start)),
            &c.arguments[1],
            &Lane::new(c.size(size.min(count - start))),
        ];
        copy_memory(c.at.run, c.at.memory, c.site.instruction, operands, true)?;
    }
    result(c, End::Start, &c.size(0))
}
