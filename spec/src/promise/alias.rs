//! Promises not to alias. Where `noalias` or metadata keeps two accesses apart, it is undefined
//! behaviour for them to share a byte if one of them writes. These rules hold between any two
//! events of a run, in either order.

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

/// `noalias` also keeps callees away, unless they use a pointer that is based on its parameter.
pub fn by_parameter_against_calls<B: Bits>(
    objects: &Objects<B>,
    access: &Access<B>,
    calls: &[CallEvent<B>],
) -> Option<Hazard<B>> {
    let own = &access.pointer;
    let promised =
        objects.parameters.has(&own.tag, |it| it.noalias).and(&is_local(&own.object).not());
    if promised.is_surely(false) {
        return None;
    }
    let by_any = |write: bool| {
        let comes = |call: &CallEvent<B>| {
            let footprint = if write { &call.conduct.writes } else { &call.conduct.reads };
            call.path.and(&footprint.covers_without_tag(own))
        };
        Bool::any(calls.iter().map(comes))
    };
    let is_written = by_any(true).and(&objects.is_read_only(&own.object).not());
    let is_disturbed = if access.write { is_written.or(&by_any(false)) } else { is_written };
    if is_disturbed.is_surely(false) {
        return None;
    }
    let address = objects.world.input(Input::Contested, &[], own.address.width());
    let is_there = own.covers(&access.length, &Pointer { address, ..own.clone() });
    let condition = Bool::all([promised, access.path.clone(), is_disturbed, is_there]);
    broken(condition, "noalias", (access.span, usize::MAX))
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
