//! A pointer is an address with a provenance: the object that it may access, and the parameter that
//! it is based on.

use crate::value::{Lane, PROVENANCE_BITS};
use crate::world::Part;
use irlaw_smt::{Bits, Bool};

/// The width of an object's number. Zero is no object, and globals follow. The top bit is set for
/// an object that the function allocates.
pub const OBJECT_BITS: u32 = 24;
pub const FIRST_LOCAL: u32 = 1 << (OBJECT_BITS - 1);
/// The object of a pointer made from an integer: it may access whichever lies at its address.
pub const WILDCARD: u32 = FIRST_LOCAL - 1;
pub const TAG_BITS: u32 = PROVENANCE_BITS - OBJECT_BITS;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pointer<B> {
    pub address: B,
    pub object: B,
    /// The number of the pointer parameter that this is based on, from 1; or 0.
    pub tag: B,
}

impl<B: Bits> Pointer<B> {
    pub fn new(address: B, provenance: &B) -> Self {
        Pointer {
            address,
            object: provenance.extract(0, OBJECT_BITS),
            tag: provenance.extract(OBJECT_BITS, TAG_BITS),
        }
    }

    /// A pointer that is based on no parameter.
    pub fn to(object: B, address: B) -> Self {
        Pointer { address, object, tag: B::zero(TAG_BITS) }
    }

    pub fn of(lane: &Lane<B>) -> Self {
        Pointer::new(lane.bits.clone(), &lane.provenance())
    }

    pub fn lane(&self) -> Lane<B> {
        Lane { provenance: Some(self.provenance()), ..Lane::new(self.address.clone()) }
    }

    pub fn provenance(&self) -> B {
        B::concat(&[self.object.clone(), self.tag.clone()])
    }

    pub fn plus(&self, bytes: i64) -> Self {
        let offset =
            B::constant(irlaw_smt::BitVec::from_signed(self.address.width(), bytes.into()));
        Pointer { address: self.address.add(&offset), ..self.clone() }
    }

    pub fn based_on(self, tag: u8) -> Self {
        Pointer { tag: B::int(TAG_BITS, tag.into()), ..self }
    }

    pub(crate) fn wildcard() -> B {
        B::int(PROVENANCE_BITS, WILDCARD.into())
    }

    /// The provenance of a pointer from the caller, who knows none of the function's own objects.
    pub(crate) fn from_outside(input: impl Fn(Part, u32) -> B, tag: u8) -> B {
        B::concat(&[input(Part::Object, OBJECT_BITS - 1), B::zero(1), B::int(TAG_BITS, tag.into())])
    }

    /// Whether `other` points to one of the `length` bytes from here.
    pub fn covers(&self, length: &B, other: &Self) -> Bool<B> {
        self.object.equals(&other.object).and(&other.address.sub(&self.address).ult(length))
    }
}

pub fn is_local<B: Bits>(object: &B) -> Bool<B> {
    object.is_negative()
}

pub(crate) fn known_number<B: Bits>(bits: &B) -> Option<u32> {
    bits.known()?.to_u64().map(|number| number as u32)
}

/// The object and the tag of a provenance.
pub fn parts<B: Bits>(provenance: &B) -> (B, B) {
    (provenance.extract(0, OBJECT_BITS), provenance.extract(OBJECT_BITS, TAG_BITS))
}

/// Whether two ranges of addresses share a byte. Each lies in an object, so their lengths add up.
pub fn overlap<B: Bits>(a: &Pointer<B>, a_length: &B, b: &Pointer<B>, b_length: &B) -> Bool<B> {
    let same_object = a.object.equals(&b.object);
    if same_object.is_surely(false) {
        return same_object;
    }
    let last = a_length.sub(&a_length.like(1));
    let near = a.address.sub(&b.address).add(&last).ult(&last.add(b_length));
    Bool::all([same_object, near, a_length.is_nonzero(), b_length.is_nonzero()])
}

/// A length that is short enough to be taken byte by byte.
pub fn spelled_out<B: Bits>(length: &B) -> Option<usize> {
    const LONGEST: u64 = 1 << 14;
    length.known()?.to_u64().filter(|length| *length <= LONGEST).map(|length| length as usize)
}
