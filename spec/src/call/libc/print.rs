//! Output. A constant format with no other conversion than `%c`, `%s` and `%%` is followed. What goes
//! to a stream is one effect, whichever function writes it.

use super::copy::write_truncated;
use super::text::Text;
use super::{Libc, Outcome};
use crate::call::{Effect, fingerprint};
use crate::event::Argument;
use crate::fault::Result;
use crate::undef::{require_defined, settle};
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

fn single<B: Bits>(c: &Libc<B>, byte: B) -> Text<B> {
    Text { characters: vec![(Bool::yes(), byte)], length: c.size(1), origin: None }
}

/// The pieces that the format in this argument prints.
fn expand<B: Bits>(c: &mut Libc<B>, index: usize) -> Result<Option<Vec<Text<B>>>> {
    let Some(format) = c.constant_text(index) else { return Ok(None) };
    let (mut bytes, mut next, mut plan) = (format.into_iter(), index + 1.., Vec::new());
    while let Some(byte) = bytes.next() {
        let conversion = (byte == b'%').then(|| bytes.next().unwrap_or(0)).filter(|it| *it != b'%');
        let argument = conversion.and_then(|_| next.next());
        match (conversion, argument.and_then(|it| c.site.types().get(it).copied())) {
            (None, _)
            | (Some(b'c'), Some(Type::Int(8..=32)))
            | (Some(b's'), Some(Type::Ptr(0))) => {}
            _ => return Ok(None),
        }
        plan.push((conversion.unwrap_or(byte), argument));
    }
    c.byte(index, 0, &Bool::yes())?;
    let piece = |(letter, argument): (u8, Option<usize>)| match argument {
        Some(argument) if letter == b's' => c.text(argument, None),
        _ => {
            let byte = argument.map_or(B::int(8, letter.into()), |it| c.number(it).zext(8));
            Ok(single(c, byte))
        }
    };
    plan.into_iter().map(piece).collect::<Result<_>>().map(Some)
}

/// `sprintf` and `snprintf`.
pub fn to_buffer<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let has_size = c.site.name == "snprintf";
    let fits = !has_size || c.site.immediate(1).is_some_and(|it| it < 1 << (c.width() - 1));
    let Some(texts) = (if fits { expand(c, 1 + usize::from(has_size))? } else { None }) else {
        return Ok(None);
    };
    let size = has_size.then(|| c.number(1));
    let length = write_truncated(c, &texts, size.as_ref());
    c.integer(&length)
}

/// Writes to the stream in an argument, or to the standard output. That locks the stream, and what
/// the function returns is up to it.
fn emit<B: Bits>(c: &mut Libc<B>, stream: Option<usize>, texts: &[Text<B>]) -> Outcome<B> {
    let characters = texts.iter().flat_map(|it| &it.characters);
    let marked = |(is_there, byte): &(Bool<B>, B)| {
        Lane::new(is_there.select(&B::concat(&[byte.clone(), B::ones(1)]), &B::zero(9)))
    };
    let (lanes, run) = (Vec::from_iter(characters.map(marked)), &mut *c.at.run);
    // A call that writes nothing is no effect, so only its stream tells it from the next.
    let idle_stream =
        stream.filter(|_| lanes.is_empty()).map(|it| settle(run.world, &c.arguments[it]).0.bits);
    if let Some(stream) = &idle_stream {
        run.pledge("a use of a stream", vec![run.state.effects.clone(), stream.clone()]);
    }
    if lanes.is_empty() && c.site.name != "fputs" {
        return c.integer(&c.size(0));
    }
    run.approximate(format!("a rewrite that may rest on what @{} does", c.site.name));
    run.rely_on(crate::promise::Promise::Memory, &Bool::yes());
    let mut key = vec![run.state.effects.clone(), B::int(64, fingerprint(c.site.name))];
    key.extend(idle_stream);
    key.extend(
        c.arguments
            .iter()
            .filter(|it| c.site.name == "fwrite" && it.provenance.is_none())
            .map(|it| it.bits.clone()),
    );
    if !lanes.is_empty() {
        let stream = stream.map(|it| require_defined(run, &c.arguments[it], "the stream"));
        stream
            .iter()
            .for_each(|it| c.at.memory.escapes.add(run.state.path.clone(), &it.provenance(), None));
        let effect = Effect::new(
            "output",
            vec![Argument::Value(Vec::from_iter(stream)), Argument::Value(lanes)],
        );
        Effect {
            acquires: true,
            releases: true,
            may_stop: !c.site.promises(run.module).always_ends,
            ..effect
        }
        .perform(run, c.at.memory);
    }
    let result = c.at.run.world.input(Input::Opaque("output", 0), &key, c.width());
    c.integer(&result)
}

/// `printf` and `fprintf`.
pub fn formatted<B: Bits>(c: &mut Libc<B>, stream: Option<usize>) -> Outcome<B> {
    expand(c, usize::from(stream.is_some()))?.map_or(Ok(None), |texts| emit(c, stream, &texts))
}

/// `fputs`, and `puts`, which ends the line.
pub fn string<B: Bits>(c: &mut Libc<B>, stream: Option<usize>) -> Outcome<B> {
    let mut texts = vec![c.text(0, None)?];
    texts.extend(stream.is_none().then(|| single(c, B::int(8, b'\n'.into()))));
    emit(c, stream, &texts)
}

/// `putchar` and `fputc`.
pub fn character<B: Bits>(c: &mut Libc<B>, stream: Option<usize>) -> Outcome<B> {
    let byte = c.number(0).zext(8);
    emit(c, stream, &[single(c, byte)])
}

/// `fwrite`, of a few bytes that are plainly defined. It may be given others, such as padding.
pub fn items<B: Bits>(c: &mut Libc<B>) -> Outcome<B> {
    let count = match [1, 2].map(|it| c.site.immediate(it)) {
        [Some(0), _] | [_, Some(0)] => 0,
        [Some(size), Some(count)] if size.saturating_mul(count) <= 256 => size * count,
        _ => return Ok(None),
    };
    if !c.are_defined(0, count as usize) {
        return Ok(None);
    }
    let bytes = (0..count).map(|at| c.byte(0, at, &Bool::yes()).map(|it| single(c, it)));
    let texts = bytes.collect::<Result<Vec<_>>>()?;
    emit(c, Some(3), &texts)
}
