//! What memory holds before anything is written.

use super::{OBJECT_BITS, Objects, Pointer, is_local, known_number};
use crate::value::Cell;
use irlaw_smt::{Bits, Bool};

/// A new object holds undef, and a constant its initializer.
pub fn initial<B: Bits>(objects: &Objects<B>, at: &Pointer<B>, with_provenance: bool) -> Cell<B> {
    let local = is_local(&at.object);
    if local.is_surely(true) {
        return Cell::undef(8);
    }
    let Some(bytes) = known_number(&at.object).and_then(|number| objects.constants.get(&number))
    else {
        return Cell::select(
            &local,
            &Cell::undef(8),
            &objects.outside.byte(&at.object, &at.address, with_provenance),
        );
    };
    let offset = at.address.sub(&objects.bounds(&at.object).0);
    match offset.known() {
        Some(offset) => offset
            .to_u64()
            .and_then(|offset| bytes.get(offset as usize))
            .cloned()
            .unwrap_or_else(|| Cell::poison(8)),
        None => bytes.iter().zip(0..).fold(Cell::new(B::zero(8)), |other, (byte, at)| {
            Cell::select(&offset.is(at), byte, &other)
        }),
    }
}

/// If one of the objects that are `read` is a constant, then the bytes on entry there are its initializer.
pub fn constant_axioms<B: Bits>(objects: &Objects<B>, read: &[B]) -> Vec<Bool<B>> {
    let mut axioms = Vec::new();
    for (&number, bytes) in &objects.constants {
        let object = B::int(OBJECT_BITS, number.into());
        let meant = Bool::any(read.iter().map(|other| other.equals(&object)));
        let start = objects.pointer_to(&object);
        let bytes = bytes
            .iter()
            .zip(0..)
            .filter(|(byte, _)| byte.undef.is_none() && !objects.world.varies(&byte.bits));
        let same = bytes.map(|(byte, offset)| {
            let found = objects.outside.byte(&object, &start.plus(offset).address, true);
            Bool::all([
                found.bits.equals(&byte.bits),
                found.poison.equals(&byte.poison),
                found.provenance().equals(&byte.provenance()),
            ])
        });
        if !meant.is_surely(false) {
            axioms.push(meant.implies(&Bool::all(same)));
        }
    }
    axioms
}
