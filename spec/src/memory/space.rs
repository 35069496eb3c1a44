//! Address spaces. All lead to the same objects, so pointers of two spaces may alias. Memory goes by
//! the addresses of the default space, and a pointer of another is *flattened* to one of those.
//!
//! How far its address lies from the flat one is an input, a multiple of [`PAGE_BITS`] bits. For a
//! space as wide as the default one that is one number, so any object may lie at its null. For any
//! other it depends on the object, and on the bits above the index width.

use super::{Memory, Pointer, WILDCARD, is_local};
use crate::event::Reading;
use crate::fault::Undefined;
use crate::run::Run;
use crate::undef::settle;
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

/// So many low bits of an address are the same in all spaces, and with them its alignment.
const PAGE_BITS: u32 = 12;

/// The address space of a pointer or of a vector of pointers, and zero for any other type.
pub fn space_of(ty: &Type) -> u32 {
    if let Type::Ptr(space) = ty.scalar() { *space } else { 0 }
}

/// The bits of a pointer that `getelementptr` changes, and those above them, if any.
pub fn split_address<B: Bits>(run: &Run<B>, space: u32, bits: &B) -> (B, Option<B>) {
    let index = run.env.shapes.layout.index_bits(space);
    let high = (bits.width() > index).then(|| bits.extract(index, bits.width() - index));
    (bits.extract(0, index), high)
}

pub fn join_address<B: Bits>(low: B, high: Option<B>) -> B {
    high.map_or(low.clone(), |high| B::concat(&[low, high]))
}

fn is_as_wide<B: Bits>(run: &Run<B>, space: u32) -> bool {
    let shapes = run.env.shapes;
    [shapes.layout.pointer_bits(space), shapes.layout.index_bits(space)]
        == [shapes.pointer_bits(); 2]
}

fn shift<B: Bits>(run: &Run<B>, space: u32, object: &B, high: &Option<B>) -> B {
    let width = run.env.shapes.layout.index_bits(space);
    let key = [object].into_iter().chain(high).filter(|_| !is_as_wide(run, space)).cloned();
    match width.checked_sub(PAGE_BITS) {
        Some(pages @ 1..) => {
            let pages = run.world.input(Input::Shift(space), &Vec::from_iter(key), pages);
            B::concat(&[B::zero(PAGE_BITS), pages])
        }
        _ => B::zero(width),
    }
}

/// The flat pointer to the same byte.
pub fn flatten<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    space: u32,
    lane: &Lane<B>,
) -> Lane<B> {
    if space == 0 {
        return lane.clone();
    }
    keep_within_space(run, memory, space, lane);
    let (object, (low, high)) = (Pointer::of(lane).object, split_address(run, space, &lane.bits));
    let moved = low.sub(&shift(run, space, &object, &high));
    if is_as_wide(run, space) {
        return Lane { bits: moved, ..lane.clone() };
    }
    let is_wild = Bool::constant(run.env.wild_pointers).and(&object.is(WILDCARD.into()));
    let what = "a pointer to any object in an address space of another width";
    run.unmodelled_if(is_wild.and(&lane.poison.not()), what);
    let base = memory.objects.bounds(&object).0;
    let offset = moved.sub(&base.zext(moved.width())).sext(base.width());
    Lane { bits: base.add(&offset), ..lane.clone() }
}

/// An object takes less than half of each space that it lies in, and does not wrap around its end.
/// A cast may give a pointer to one that does not lie there, and where a local lies is a choice.
fn keep_within_space<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, space: u32, lane: &Lane<B>) {
    let resting = settle(run.world, lane).0;
    let (object, high) = (Pointer::of(&resting).object, split_address(run, space, &resting.bits).1);
    let (shift, (base, size)) = (shift(run, space, &object, &high), memory.objects.bounds(&object));
    let (start, is_small) =
        (base.zext(shift.width()).add(&shift), size.is_below(1 << (shift.width() - 1)));
    let misfits = is_small.and(&size.zext(start.width()).ule(&start.not())).or(&lane.poison).not();
    let is_given = is_local(&object).not().and(&Bool::constant(!run.env.casts_spaces));
    let what = "an object that does not fit its address space";
    run.undefined_if(misfits.and(&is_given), Undefined::Excluded(what));
    run.approximate_if(&misfits, what);
}

/// The pointer into `space` that [`flatten`] takes back to `flat`.
pub fn in_space<B: Bits>(run: &mut Run<B>, space: u32, flat: Lane<B>) -> Lane<B> {
    if space == 0 {
        return flat;
    }
    let (layout, object) = (run.env.shapes.layout, Pointer::of(&flat).object);
    let (bits, index) = (layout.pointer_bits(space), layout.index_bits(space));
    let key = [object.clone(), B::int(32, space.into())];
    let high =
        (bits > index).then(|| run.world.input(Input::Setting("high-bits"), &key, bits - index));
    if !is_as_wide(run, space) {
        run.approximate("a rewrite that may rest on where objects lie in a narrow address space");
    }
    let low = flat.bits.zext(index).add(&shift(run, space, &object, &high));
    Lane { bits: join_address(low, high), ..flat }
}

/// `addrspacecast` gives a pointer to the same byte. Null need not stay null.
pub fn cast_space<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    [from, to]: [u32; 2],
    lane: &Lane<B>,
) -> Lane<B> {
    run.use_reading(Reading::AddressSpaceCast);
    let flat = flatten(run, memory, from, lane);
    let is_outside = memory.spans(&Pointer::of(&flat), std::slice::from_ref(&flat.bits)).not();
    run.approximate_if(
        &is_outside.and(&lane.poison.not()),
        "an `addrspacecast` of a pointer outside its object",
    );
    let mut cast = in_space(run, to, flat);
    // What has no object may come to point to any, as null does.
    if run.env.wild_pointers {
        let own = cast.provenance();
        cast.provenance = Some(own.is_zero().select(&Pointer::wildcard(), &own));
    }
    cast
}
