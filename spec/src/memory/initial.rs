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
        let outside = objects.outside.byte(&at.object, &at.address, with_provenance);
        return Cell::select(&local, &Cell::undef(8), &or_odd_constant(objects, at, outside));
    };
    let offset = at.address.sub(&objects.bounds(&at.object).0);
    match offset.known() {
        Some(offset) => offset
            .to_index()
            .and_then(|offset| bytes.get(offset))
            .cloned()
            .unwrap_or_else(|| Cell::poison(8)),
        None => bytes.iter().zip(0..).fold(Cell::new(B::zero(8)), |other, (byte, at)| {
            Cell::select(&offset.is(at), byte, &other)
        }),
    }
}

/// A byte of a constant is *odd* if the caller's memory could not hold it: it has undef, or it has
/// poison where no input is poison.
fn is_odd<B: Bits>(objects: &Objects<B>, byte: &Cell<B>) -> bool {
    byte.undef.is_some()
        || objects.world.varies(&byte.bits)
        || !(objects.env.target.poison_input || byte.poison.is_zero().is_surely(true))
}

/// `cell`, unless `at` is the place of an odd byte of a constant.
pub fn or_odd_constant<B: Bits>(
    objects: &Objects<B>,
    at: &Pointer<B>,
    mut cell: Cell<B>,
) -> Cell<B> {
    for (number, start, count) in objects.odd_bytes.iter().copied() {
        let object = B::int(OBJECT_BITS, number.into());
        let is_its = at.object.equals(&object);
        if !is_its.is_surely(false) {
            let offset = at.address.sub(&objects.pointer_to(&object).plus(start as i64).address);
            cell = Cell::select(
                &is_its.and(&offset.is_below(count as u64)),
                &objects.constants[&number][start],
                &cell,
            );
        }
    }
    cell
}

/// Where each stretch of equal odd bytes starts, and its length.
pub(super) fn odd_stretches<B: Bits>(
    objects: &Objects<B>,
    bytes: &[Cell<B>],
) -> Vec<(usize, usize)> {
    let mut end = 0;
    let stretches = bytes.chunk_by(|a, b| a == b).map(|it| {
        end += it.len();
        (end - it.len(), it.len())
    });
    stretches.filter(|it| is_odd(objects, &bytes[it.0])).collect()
}

/// If one of the objects that are `read` is a constant, then the bytes on entry there are its initializer.
/// [`or_odd_constant`] gives those of which that cannot be said.
pub fn constant_axioms<B: Bits>(objects: &Objects<B>, read: &[B]) -> Vec<Bool<B>> {
    let mut axioms = Vec::new();
    for (&number, bytes) in &objects.constants {
        let object = B::int(OBJECT_BITS, number.into());
        let meant = Bool::any(read.iter().map(|other| other.equals(&object)));
        let start = objects.pointer_to(&object);
        let bytes = bytes.iter().zip(0..).filter(|(byte, _)| !is_odd(objects, byte));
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
