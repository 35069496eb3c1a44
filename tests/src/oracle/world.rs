//! The state that a function shares with its callees, and what either can do to it.

use super::address::Addresses;
use super::attributes::{ALL, ValueTerms};
use super::choices::Choices;
use super::integer::Width;
use super::memory::{Bit, Byte, Kind, Memory, Pointer};
use super::promises::{Access, Promises, Scope, Touch};
use super::{Caution, Lane, Result, Set, Stop, give_up_if, undefined_if};
use irlaw_ir::{Attribute, Attributes, Captured, Name, Type};

/// `malloc` aligns to two pointers.
const HEAP_ALIGN: u64 = 16;
pub const ADDRESS: Captured = Captured { provenance: false, read_provenance: false, ..ALL };

/// What the callees hold in memory that the module cannot reach.
#[derive(Default)]
pub struct Hidden {
    /// Each call that left a record, with the bits that it saw.
    pub calls: Vec<(Name, Vec<Bit>)>,
    pub kept: Vec<Lane>,
}

pub struct World<'a> {
    pub memory: Memory,
    pub promises: Promises,
    pub hidden: Hidden,
    pub choices: &'a mut Choices,
    pub caution: Caution,
}

/// Where an access goes, and what it claims.
#[derive(Clone, Copy)]
pub struct At {
    pub pointer: Lane,
    pub align: u64,
    pub scopes: [Option<Scope>; 2],
}

impl At {
    pub fn plain(pointer: Lane) -> At {
        At { pointer, align: 1, scopes: [None; 2] }
    }
}

impl World<'_> {
    pub fn addresses(&mut self) -> Addresses<'_> {
        Addresses { memory: &mut self.memory, choices: self.choices, caution: self.caution }
    }

    /// The pointer, if the access reaches the bytes, and `None` if it reads poison.
    fn access(&mut self, at: At, length: u64, touch: Touch) -> Result<Option<Pointer>> {
        let pointer = Pointer::of(at.pointer.ok_or(Stop::Undefined)?);
        let (object, is_read) = (self.memory.object(pointer), touch == Touch::Read);
        undefined_if(!self.memory.contains(pointer, length))?;
        undefined_if(!is_read && object.kind.is_constant())?;
        undefined_if(!self.addresses().is_aligned(pointer, at.align)?)?;
        give_up_if(length > 1024)?;
        // Since LLVM 22, a load from a dead `alloca` gives poison.
        let forgives_death = is_read && object.kind == Kind::Stack;
        undefined_if(!object.is_alive && !forgives_death)?;
        self.caution.unclear_if(!object.is_alive)?;
        let access = Access { pointer, length, touch, scopes: at.scopes };
        Ok((self.promises.access(access, object.kind)? && object.is_alive).then_some(pointer))
    }

    pub fn read(&mut self, at: At, length: u64) -> Result<Vec<Byte>> {
        Ok(match self.access(at, length, Touch::Read)? {
            Some(pointer) => self.memory.bytes(pointer, length),
            None => vec![Byte::Bits([Bit::Poison; 8]); length as usize],
        })
    }

    /// Reads bytes as a number, which exposes the address of a pointer among them.
    pub fn read_bits(&mut self, at: At, length: u64) -> Result<Vec<Bit>> {
        let bits = self.read(at, length)?.into_iter().map(|byte| match byte {
            Byte::Bits(bits) => Ok(bits),
            Byte::Part(pointer, offset) => {
                let address = self.expose(pointer, 64)?;
                Ok(self.memory.address_byte(address, offset))
            }
        });
        Ok(bits.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn write(&mut self, at: At, bytes: &[Byte]) -> Result<()> {
        for byte in bytes {
            if let Byte::Part(pointer, _) = byte {
                self.promises.escape(*pointer, ALL)?;
            }
        }
        self.store(at, bytes, Touch::Write)
    }

    fn store(&mut self, at: At, bytes: &[Byte], touch: Touch) -> Result<()> {
        if let Some(to) = self.access(at, bytes.len() as u64, touch)? {
            let places = (to.address..).map(|address| (to.object, address));
            self.memory.stored.extend(places.zip(bytes.iter().copied()));
        }
        Ok(())
    }

    /// `ptrtoint` to `width` bits.
    pub fn expose(&mut self, pointer: Pointer, width: u32) -> Result<u64> {
        self.promises.escape(pointer, ALL)?;
        self.addresses().low_bits(pointer, width)
    }

    /// It never fails: a proof may count on that.
    pub fn malloc(&mut self, size: u64) -> Result<Pointer> {
        self.promises.inaccessible(Touch::Claim)?;
        give_up_if(size == 0)?;
        self.memory.allocate(Kind::Heap, size, HEAP_ALIGN)
    }

    pub fn free(&mut self, lane: Lane) -> Result<()> {
        self.promises.inaccessible(Touch::Claim)?;
        let pointer = Pointer::of(lane.ok_or(Stop::Undefined)?);
        if self.addresses().is_null(pointer)? {
            return Ok(());
        }
        let object = self.memory.object(pointer);
        undefined_if(!matches!(object.kind, Kind::Heap | Kind::GivenHeap))?;
        undefined_if(pointer.address != object.base)?;
        self.promises.free(pointer)?;
        self.access(At::plain(lane), object.size, Touch::Claim)?;
        self.memory.set_alive(pointer.object, false);
        Ok(())
    }

    /// Applies what `lists` ask of a parameter or a result.
    pub fn constrain(&mut self, lists: &[&Attributes], ty: &Type, mut value: Set) -> Result<Set> {
        let terms = ValueTerms::of(lists);
        self.caution.unclear_if(terms.has_more)?;
        for attribute in lists.iter().flat_map(|list| list.iter()) {
            give_up_if(matches!(attribute, Attribute::Typed(..)))?;
            if let Attribute::Range { bits, low, high } = attribute {
                let [low, high] = [low, high].map(|it| i128::from(*it.first().unwrap_or(&0)));
                let past_low = |value: i128| Width(*bits).wrap(value - low);
                for lane in value.iter_mut().flatten() {
                    *lane = lane.filter(|bits| past_low(*bits as i128) < past_low(high));
                }
            }
        }
        if let Type::Ptr(_) = ty.scalar() {
            for lane in value.iter_mut().flatten() {
                *lane = self.constrain_pointer(&terms, *lane)?;
            }
        }
        value.sort();
        value.dedup();
        let size = terms.dereferenceable.max(terms.dereferenceable_or_null);
        give_up_if(size > 0 && value.len() > 1)?;
        undefined_if(terms.noundef && (value.len() > 1 || value[0].contains(&None)))?;
        Ok(value)
    }

    fn constrain_pointer(&mut self, terms: &ValueTerms, mut lane: Lane) -> Result<Lane> {
        let mut size = terms.dereferenceable;
        if let Some(pointer) = lane.map(Pointer::of) {
            let is_asked = terms.nonnull || terms.dereferenceable_or_null > 0;
            let is_null = is_asked && self.addresses().is_null(pointer)?;
            size = if is_null { size } else { size.max(terms.dereferenceable_or_null) };
            let is_aligned = self.addresses().is_aligned(pointer, terms.align)?;
            lane = lane.filter(|_| is_aligned && !(terms.nonnull && is_null));
        }
        self.caution.unclear_if(lane.is_none() && terms.dereferenceable_or_null > 0)?;
        match lane.map(Pointer::of) {
            Some(pointer) if size > 0 => {
                let object = self.memory.object(pointer);
                self.caution.unclear_if(!object.is_alive && object.kind == Kind::Stack)?;
                undefined_if(!object.is_alive && object.kind != Kind::Stack)?;
                undefined_if(!self.memory.contains(pointer, size))?;
            }
            _ => undefined_if(terms.dereferenceable > 0)?,
        }
        Ok(lane)
    }

    /// A parameter as the call that was entered last has it.
    pub fn bind(&mut self, lists: &[&Attributes], ty: &Type, value: Set) -> Result<Set> {
        let value = self.constrain(lists, ty, value)?;
        let terms = ValueTerms::of(lists);
        let Type::Ptr(_) = ty else {
            give_up_if(matches!(ty.scalar(), Type::Ptr(_)))?;
            return Ok(value);
        };
        give_up_if(value.len() > 1)?;
        let Some(pointer) = value[0][0].map(Pointer::of).filter(|it| it.object != 0) else {
            // Null carries no loan, so its escape would go unseen.
            self.caution.unclear_if(terms.pointer.otherwise != ALL)?;
            return Ok(value);
        };
        let size = terms.dereferenceable.max(terms.dereferenceable_or_null);
        let lent = Some(self.promises.lend(pointer, terms.pointer, size > 0)?.bits());
        if terms.pointer.writable && size > 0 {
            self.store(At::plain(lent), &self.memory.bytes(pointer, size), Touch::Claim)?;
        }
        Ok(vec![vec![lent]])
    }
}
