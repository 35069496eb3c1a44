//! A callee learns nothing of a `captures(none)` argument but the bytes behind it. So where it only
//! reads them, the target may lend it other memory than the source does, if that holds the same.

use super::calls::{Made, is_dead};
use super::compare::{Item, Observation};
use super::memory::inspect;
use super::{Goal, Spot};
use crate::refine::Fault;
use irlaw_smt::{Bits, Bool};
use irlaw_spec::attribute::is_aligned;
use irlaw_spec::event::{Argument, CallEvent};
use irlaw_spec::memory::{Pointer, is_local, spelled_out};
use irlaw_spec::value::Lane;

pub const UNLIKE_LOAN: &str =
    "a local that a callee borrows on one side, where it borrows other memory on the other";

/// Whether the two pointers are surely to different objects, one of them a local.
pub fn is_replaced<B: Bits>([own, other]: [&Lane<B>; 2]) -> bool {
    let [a, b] = [own, other].map(|lane| Pointer::of(lane).object);
    a.equals(&b).is_surely(false) && [a, b].iter().any(|object| is_local(object).is_surely(true))
}

/// Whether the second call borrows other memory than the first for some argument.
pub fn replaces_any<B: Bits>(first: &CallEvent<B>, second: &CallEvent<B>) -> bool {
    first.arguments.iter().zip(&second.arguments).any(|pair| {
        matches!(pair, (Argument::Lent(own, _), Argument::Lent(other, _)) if is_replaced([own, other]))
    })
}

/// The goal that the target's memory can stand for the source's local, and their bytes. `place` is
/// that of the argument in the two footprints.
pub fn compare<B: Bits>(
    src: Made<B>,
    tgt: Made<B>,
    place: usize,
    is_unsettled: Bool<B>,
) -> (Goal<B>, Vec<Observation<B>>) {
    let unless = |fits: Bool<B>| Goal::new(fits.not(), Fault::Value, Spot::Doubt(UNLIKE_LOAN));
    let [(reads, own), (_, other)] = [src, tgt].map(|it| &it.1.conduct.reads.arguments[place]);
    let (old, new) = (&src.0.memory.objects, &tgt.0.memory.objects);
    let local = own.object.known().and_then(|object| old.local(object.to_u64()? as u32));
    let Some((local, size)) = local.and_then(|local| Some((local, spelled_out(&local.size)?)))
    else {
        return (unless(Bool::no()), Vec::new());
    };
    let first = Pointer { address: local.base.clone(), ..own.clone() };
    let second =
        Pointer { address: other.address.sub(&own.address.sub(&local.base)), ..other.clone() };
    let fits = Bool::all([
        is_unsettled.not(),
        new.holds(&second, &local.size),
        is_aligned(&second.address, local.align),
        is_dead(tgt, &second).not(),
        src.1.conduct.writes.covers_object(&first.object).not(),
        // The source has not used the `noalias` that the target's pointer may have.
        tgt.1.conduct.may_change(new, &second.clone().based_on(0)).not(),
    ]);
    let [before, after] = [(src, &first), (tgt, &second)]
        .map(|((run, call), start)| inspect(run, call.memory, start, size, None));
    let bytes = before.into_iter().zip(after).zip(0..).filter(|it| it.0.0 != it.0.1);
    let seen = |((a, b), at)| {
        (reads.and(&fits), Spot::Memory(first.plus(at)), [Item::Cell(a), Item::Cell(b)])
    };
    (unless(fits.clone()), bytes.map(seen).collect())
}
