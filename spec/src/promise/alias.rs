//! Promises not to alias. Where `noalias` or metadata keeps two accesses apart, it is undefined
//! behaviour for them to share a byte if one of them writes. These rules hold between any two
//! events of a run, in either order.

use crate::call::{Conduct, Footprint};
use crate::event::{Access, CallEvent, Hazard};
use crate::fault::{Result, Undefined, unsupported};
use crate::memory::{Objects, Pointer, is_local, overlap, spelled_out};
use crate::world::Input;
use irlaw_ir::Span;
use irlaw_smt::{Bits, Bool};

fn broken<B: Bits>(
    condition: Bool<B>,
    promise: &'static str,
    (span, time): (Span, usize),
) -> Option<Hazard<B>> {
    let reason = Undefined::Broken(promise);
    (!condition.is_surely(false)).then_some(Hazard { condition, reason, span, time })
}

fn meet<B: Bits>(
    a: &Access<B>,
    b: &Access<B>,
    promised: Bool<B>,
    promise: &'static str,
) -> Option<Hazard<B>> {
    let both = Bool::all([promised, a.path.clone(), b.path.clone()]);
    let both = Some(both).filter(|both| !both.is_surely(false))?;
    let later = if a.time > b.time { a } else { b };
    let meets = overlap(&a.pointer, &a.length, &b.pointer, &b.length);
    broken(both.and(&meets), promise, (later.span, later.time))
}

/// `noalias` keeps an access through its parameter apart from all others.
pub fn by_parameter<B: Bits>(
    objects: &Objects<B>,
    a: &Access<B>,
    b: &Access<B>,
) -> Option<Hazard<B>> {
    let exclusive = || objects.parameters.are_exclusive(&a.pointer.tag, &b.pointer.tag);
    meet(a, b, (a.write || b.write).then(exclusive)?, "noalias")
}

/// What the labels of two accesses forbid, where `noalias` does not forbid it already.
pub fn by_label<B: Bits>(objects: &Objects<B>, a: &Access<B>, b: &Access<B>) -> Option<Hazard<B>> {
    let (promised, promise) = (a.write || b.write).then(|| a.label.excludes(&b.label))??;
    let is_covered = objects.parameters.are_exclusive(&a.pointer.tag, &b.pointer.tag);
    (!is_covered.is_surely(true)).then(|| meet(a, b, promised, promise))?
}

/// Whether some call reads or writes what `covers` asks for, against an access that may `write`.
fn is_disturbed<B: Bits>(
    objects: &Objects<B>,
    (object, write): (&B, bool),
    calls: &[CallEvent<B>],
    covers: impl Fn(&Footprint<B>) -> Bool<B>,
) -> Bool<B> {
    let by_any = |footprint: fn(&Conduct<B>) -> &Footprint<B>| {
        Bool::any(calls.iter().map(|call| call.path.and(&covers(footprint(&call.conduct)))))
    };
    let is_written = by_any(|it| &it.writes).and(&objects.is_read_only(object).not());
    if write { is_written.or(&by_any(|it| &it.reads)) } else { is_written }
}

fn contested<B: Bits>(objects: &Objects<B>, like: &Pointer<B>) -> (Pointer<B>, Bool<B>) {
    let address = objects.world.input(Input::Contested, &[], like.address.width());
    (
        Pointer { address, ..like.clone() },
        objects.world.input(Input::ContestedByCopy, &[], 1).bit(0),
    )
}

/// `noalias` also holds between the function's accesses and those of its callees.
pub fn by_parameter_against_calls<B: Bits>(
    objects: &Objects<B>,
    access: &Access<B>,
    calls: &[CallEvent<B>],
) -> Option<Hazard<B>> {
    let (own, is_outside) = (&access.pointer, is_local(&access.pointer.object).not());
    if calls.is_empty() || is_outside.is_surely(false) {
        return None;
    }
    let promised = objects.parameters.has(&own.tag, |it| it.noalias);
    let (byte, by_copy) = contested(objects, own);
    let is_disturbed = is_disturbed(objects, (&own.object, access.write), calls, |footprint| {
        let by_rival = promised.and(&footprint.covers_without_tag(own, &by_copy));
        by_rival.or(&footprint.covers_exclusively(objects, own, &by_copy))
    });
    let is_there = own.covers(&access.length, &byte);
    let condition = Bool::all([is_outside, access.path.clone(), is_disturbed, is_there]);
    broken(condition, "noalias", (access.span, usize::MAX))
}

/// It also holds between what `call` accesses through its arguments, and what any call does.
pub fn by_parameter_between_calls<B: Bits>(
    objects: &Objects<B>,
    call: &CallEvent<B>,
    calls: &[CallEvent<B>],
) -> Option<Hazard<B>> {
    let footprints = [(&call.conduct.reads, false), (&call.conduct.writes, true)];
    let uses = footprints
        .into_iter()
        .flat_map(|(it, write)| it.arguments.iter().map(move |it| (it, write)));
    let uses = uses.filter(|_| objects.parameters.any(|it| it.noalias));
    let breaks = Bool::any(uses.map(|((does, own), write)| {
        let (byte, by_copy) = contested(objects, own);
        let covers =
            |footprint: &Footprint<B>| footprint.covers_exclusively(objects, own, &by_copy);
        let is_disturbed = does.and(&is_disturbed(objects, (&own.object, write), calls, covers));
        match is_disturbed.is_surely(false) {
            true => is_disturbed,
            false => is_disturbed.and(&objects.holds(&byte, &objects.length(1))),
        }
    }));
    broken(call.path.and(&breaks), "noalias", (call.span, usize::MAX))
}

/// Metadata on a call speaks for all accesses of the callee.
pub fn by_label_against_call<B: Bits>(
    objects: &Objects<B>,
    access: &Access<B>,
    call: &CallEvent<B>,
) -> Result<Vec<Hazard<B>>> {
    let Some((promised, promise)) = call.label.excludes(&access.label) else {
        return Ok(Vec::new());
    };
    let both = Bool::all([promised, call.path.clone(), access.path.clone()]);
    let mut hazards = Vec::new();
    for (write, footprint) in [(true, &call.conduct.writes), (false, &call.conduct.reads)] {
        let can = both.and(&footprint.covers(objects, &access.pointer));
        if can.is_surely(false) || !(write || access.write) {
            continue;
        }
        let Some(count) = spelled_out(&access.length) else {
            let what = format!("{promise} between a call and an access of unknown length");
            return unsupported(what, call.span);
        };
        hazards.extend((0..count).filter_map(|at| {
            let touches = call.conduct.touches(objects, &access.pointer.plus(at as i64), write);
            broken(can.and(&touches), promise, (call.span, usize::MAX))
        }));
    }
    Ok(hazards)
}
