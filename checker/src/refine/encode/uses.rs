//! Accesses that no result shows, and that a target may not add: a plain one to bytes that are
//! accessed atomically, which may race, and a store to invariant bytes, even if it is undone.

use irlaw_smt::{Bits, Bool};
use irlaw_spec::event::{Access, Events, Use};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::memory::Pointer;

fn of_kind<B>(events: &Events<B>, kind: Use) -> impl Iterator<Item = &Access<B>> + Clone {
    events.uses.iter().filter(move |it| it.0 == kind).map(|it| &it.1)
}

fn touches<B: Bits>(access: &Access<B>, at: &Pointer<B>) -> Bool<B> {
    access.path.and(&access.pointer.covers(&access.length, at))
}

fn is_same<B: Bits>(a: &Access<B>, b: &Access<B>) -> bool {
    let key = |it: &Access<B>| {
        (
            it.path.bits(),
            it.pointer.object.clone(),
            it.pointer.address.clone(),
            it.length.clone(),
            it.write,
        )
    };
    key(a) == key(b)
}

/// Whether `test` holds of the first or the last byte that both have.
fn at_ends<B: Bits>(both: [&Access<B>; 2], test: impl Fn(&Pointer<B>) -> Bool<B>) -> Bool<B> {
    let last = |it: &Access<B>| Pointer {
        address: it.pointer.address.add(&it.length).sub(&it.length.like(1)),
        ..it.pointer.clone()
    };
    Bool::any(both.into_iter().flat_map(|it| [it.pointer.clone(), last(it)]).map(|at| {
        let is_shared = Bool::all(both.map(|it| touches(it, &at)));
        if is_shared.is_surely(false) { is_shared } else { is_shared.and(&test(&at)) }
    }))
}

fn stores<B>(events: &Events<B>) -> impl Iterator<Item = &Access<B>> {
    events.uses.iter().map(|it| &it.1).filter(|it| it.write)
}

pub fn refuse_new<B: Bits>(src: &Events<B>, tgt: &mut Events<B>) {
    let mut found = Vec::new();
    for new in of_kind(tgt, Use::Plain)
        .filter(|new| !of_kind(src, Use::Plain).any(|old| is_same(old, new)))
    {
        let old = of_kind(src, Use::Plain).filter(|old| old.write || !new.write);
        let is_new = |at: &Pointer<B>| Bool::any(old.clone().map(|it| touches(it, at))).not();
        let races = Bool::any(of_kind(src, Use::Atomic).map(|it| at_ends([it, new], is_new)));
        found.push((
            races,
            "a plain access that the target adds to bytes that are accessed atomically",
            new.span,
        ));
    }
    let is_written_more = |at: &Pointer<B>| {
        let count = |events| {
            stores(events).fold(B::zero(16), |sum, it| sum.add(&touches(it, at).bits().zext(16)))
        };
        count(src).ult(&count(tgt))
    };
    let has_more = |new: &&Access<B>| {
        let count = |events| stores(events).filter(|it| is_same(it, new)).count();
        count(tgt) > count(src)
    };
    for new in
        stores(tgt).filter(|_| of_kind(tgt, Use::Invariant).next().is_some()).filter(has_more)
    {
        let changes =
            Bool::any(of_kind(tgt, Use::Invariant).map(|it| at_ends([it, new], is_written_more)));
        found.push((changes, "a store that the target adds to invariant memory", new.span));
    }
    let found = found.into_iter().filter(|it| !it.0.is_surely(false));
    tgt.unmodelled
        .extend(found.map(|(when, what, span)| (when, Unsupported { what: what.into(), span })));
}
