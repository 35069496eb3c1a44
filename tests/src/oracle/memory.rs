//! Objects and their bytes, bit by bit.

use super::{Lane, Result, Set, Stop, from_bits, give_up_if, product, to_bits};
use irlaw_spec::layout::Padding;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bit {
    Is(bool),
    Undef,
    Poison,
}

impl Bit {
    pub fn is_refined_by(self, other: Bit) -> bool {
        self == other || self == Bit::Poison || (self == Bit::Undef && other != Bit::Poison)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Byte {
    /// From the end where lane 0 lies.
    Bits([Bit; 8]),
    /// The byte at this offset of a stored pointer.
    Part(Pointer, u8),
}

pub const POINTER_BYTES: u64 = 8;

/// As a lane, it has the address at the bottom, then the object, and then the loans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    /// Object 0 is that of `null`.
    pub object: u16,
    /// In a new object it only stands in for the real one, which is chosen when it is needed.
    pub address: u64,
    /// One bit for each parameter that the pointer is based on.
    pub loans: u64,
}

impl Pointer {
    pub const MOST_LOANS: usize = 48;

    pub fn new(object: u16, address: u64) -> Pointer {
        Pointer { object, address, loans: 0 }
    }

    pub fn of(bits: u128) -> Pointer {
        Pointer { object: (bits >> 64) as u16, address: bits as u64, loans: (bits >> 80) as u64 }
    }

    pub fn bits(self) -> u128 {
        u128::from(self.loans) << 80 | u128::from(self.object) << 64 | u128::from(self.address)
    }

    pub fn plus(self, offset: u64) -> Pointer {
        Pointer { address: self.address.wrapping_add(offset), ..self }
    }

    pub fn place(self) -> Place {
        (self.object, self.address)
    }

    /// The addresses of `length` bytes from here.
    pub fn span(self, length: u64) -> Range<u64> {
        self.address..self.address.saturating_add(length)
    }
}

/// An object and an address.
pub type Place = (u16, u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The caller's, or a global variable.
    Given,
    /// The caller's, from `malloc`.
    GivenHeap,
    Constant,
    /// A constant whose address means nothing.
    UnnamedConstant,
    Stack,
    Heap,
}

impl Kind {
    /// Whether the run made the object.
    pub fn is_new(self) -> bool {
        matches!(self, Kind::Stack | Kind::Heap)
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Kind::Constant | Kind::UnnamedConstant)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub kind: Kind,
    /// The address in a pointer to its start.
    pub base: u64,
    pub size: u64,
    pub is_alive: bool,
    /// The real address, of which the lowest `chosen_bits` are settled.
    pub address: u64,
    pub chosen_bits: u32,
}

impl Object {
    pub fn at(kind: Kind, base: u64, size: u64) -> Object {
        Object { kind, base, size, is_alive: true, address: base, chosen_bits: 64 }
    }
}

/// The number of the first object that a run makes.
const FIRST_NEW: u16 = 1000;

#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub big: bool,
    pub padding: Padding,
    /// How many padding bits lie below a value of each width. The default is none.
    pub positions: BTreeMap<u32, u32>,
    pub objects: BTreeMap<u16, Object>,
    /// The bytes on entry. The rest are zero, or undef in a new object.
    pub initial: Rc<BTreeMap<Place, Byte>>,
    /// Each byte that the run has stored to.
    pub stored: BTreeMap<Place, Byte>,
}

impl Memory {
    pub fn object(&self, pointer: Pointer) -> Object {
        let nothing = Object { is_alive: false, ..Object::at(Kind::Given, 0, 0) };
        self.objects.get(&pointer.object).copied().unwrap_or(nothing)
    }

    pub fn next_object(&self) -> u16 {
        FIRST_NEW + self.objects.len() as u16
    }

    pub fn allocate(&mut self, kind: Kind, size: u64, align: u64) -> Result<Pointer> {
        give_up_if(size > 1 << 16 || align > 1 << 16)?;
        let (number, chosen_bits) = (self.next_object(), align.ilog2());
        let base = u64::from(number) << 20;
        self.objects.insert(number, Object { chosen_bits, ..Object::at(kind, base, size) });
        Ok(Pointer::new(number, base))
    }

    /// Starts or ends the life of an object. Either way its bytes are lost.
    pub fn set_alive(&mut self, number: u16, is_alive: bool) {
        self.objects.entry(number).and_modify(|object| object.is_alive = is_alive);
        self.stored.retain(|place, _| place.0 != number);
    }

    pub fn contains(&self, pointer: Pointer, length: u64) -> bool {
        let Object { base, size, .. } = self.object(pointer);
        let offset = i128::from(pointer.address) - i128::from(base);
        offset >= 0 && offset + i128::from(length) <= size.into()
    }

    /// Whether it points at a byte of a live object, which no other live object can share.
    pub fn is_inside(&self, pointer: Pointer) -> bool {
        self.contains(pointer, 1) && self.object(pointer).is_alive
    }

    pub fn byte(&self, place: Place) -> Byte {
        let plain = if place.0 < FIRST_NEW { Bit::Is(false) } else { Bit::Undef };
        let found = self.stored.get(&place).or_else(|| self.initial.get(&place));
        found.copied().unwrap_or(Byte::Bits([plain; 8]))
    }

    pub fn bytes(&self, from: Pointer, length: u64) -> Vec<Byte> {
        from.span(length).map(|address| self.byte((from.object, address))).collect()
    }

    pub fn byte_of(&self, lane: Lane) -> Byte {
        whole_bytes(&to_bits(&[lane], 8, self.big))[0]
    }

    /// The byte at `offset` of a stored `address`.
    pub fn address_byte(&self, address: u64, offset: u8) -> [Bit; 8] {
        to_bits(&[Some(address.into())], 64, self.big).as_chunks().0[usize::from(offset)]
    }

    pub fn encode_pointer(&self, lane: Lane) -> Vec<Byte> {
        match lane.map(Pointer::of) {
            Some(pointer) if pointer.object != 0 => {
                (0..POINTER_BYTES as u8).map(|offset| Byte::Part(pointer, offset)).collect()
            }
            _ => whole_bytes(&to_bits(&[lane], 64, self.big)),
        }
    }

    /// It gives up on a number other than zero, and on a mix of pointers.
    pub fn decode_pointer(&self, bytes: &[Byte]) -> Result<Lane> {
        let is_poison = |byte: &Byte| matches!(byte, Byte::Bits(it) if it.contains(&Bit::Poison));
        let lane = match bytes[0] {
            _ if bytes.iter().any(is_poison) => return Ok(None),
            Byte::Part(pointer, _) => Some(pointer.bits()),
            Byte::Bits(_) => Some(0),
        };
        if self.encode_pointer(lane) == bytes { Ok(lane) } else { Err(Stop::GaveUp) }
    }

    /// How many padding bits come before a value of `size` bits, and how many after.
    fn margins(&self, size: usize) -> (usize, usize) {
        let padding = size.next_multiple_of(8) - size;
        let below = self.positions.get(&(size as u32)).map(|below| *below as usize);
        let below = below.filter(|it| *it <= padding && self.padding != Padding::Zero).unwrap_or(0);
        if self.big { (padding - below, below) } else { (below, padding - below) }
    }

    /// It gives up on a value whose bits are not each settled, poison or free of the others.
    pub fn encode(&self, value: &Set, width: u32) -> Result<Vec<Byte>> {
        let readings = Vec::from_iter(value.iter().map(|lanes| to_bits(lanes, width, self.big)));
        let mut bits = readings[0].clone();
        for (at, bit) in readings.iter().flat_map(|reading| reading.iter().enumerate()) {
            give_up_if((*bit == Bit::Poison) != (bits[at] == Bit::Poison))?;
            bits[at] = if *bit == bits[at] { *bit } else { Bit::Undef };
        }
        let free = bits.iter().filter(|bit| **bit == Bit::Undef).count();
        give_up_if(free > 16 || value.len() != 1 << free)?;
        let filler = match self.padding {
            Padding::Poison => Bit::Poison,
            Padding::Undef => Bit::Undef,
            Padding::Zero => Bit::Is(false),
        };
        let (before, after) = self.margins(bits.len());
        Ok(whole_bytes(&[vec![filler; before], bits, vec![filler; after]].concat()))
    }

    /// `count` lanes of `width` bits, from the bits of whole bytes.
    pub fn decode(&self, mut padding: Vec<Bit>, count: usize, width: u32) -> Result<Set> {
        let size = count * width as usize;
        let (before, _) = self.margins(size);
        let bits = Vec::from_iter(padding.drain(before..before + size));
        give_up_if(self.padding == Padding::Zero && padding.contains(&Bit::Undef))?;
        if self.padding == Padding::Zero && padding.iter().any(|bit| *bit != Bit::Is(false)) {
            return Ok(vec![vec![None; count]]);
        }
        let readings = bits.into_iter().map(|bit| match bit {
            Bit::Undef => vec![Bit::Is(false), Bit::Is(true)],
            _ => vec![bit],
        });
        let readings = product(&Vec::from_iter(readings))?;
        Ok(readings.iter().map(|bits| from_bits(bits, width, self.big)).collect())
    }
}

fn whole_bytes(bits: &[Bit]) -> Vec<Byte> {
    bits.as_chunks().0.iter().copied().map(Byte::Bits).collect()
}
