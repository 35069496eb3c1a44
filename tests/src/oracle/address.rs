//! Addresses. That of a new object is a choice among the free places, and is made bit by bit as the
//! run looks at it. A few low bits are tried in every way, and a whole address in only a few.

use super::choices::Choices;
use super::integer::Width;
use super::memory::{Kind, Memory, Object, Pointer};
use super::{Caution, Lane, Result, give_up_if};
use irlaw_ir::{Flags, IntPredicate};

/// The most bits that are chosen in every way at once.
const MOST_BITS: u32 = 4;

pub struct Addresses<'a> {
    pub memory: &'a mut Memory,
    pub choices: &'a mut Choices,
    pub caution: Caution,
}

impl Addresses<'_> {
    /// The lowest `count` bits of the address.
    pub fn low_bits(&mut self, pointer: Pointer, count: u32) -> Result<u64> {
        let mut object = self.memory.object(pointer);
        give_up_if(object.kind == Kind::UnnamedConstant)?;
        let missing = count.saturating_sub(object.chosen_bits);
        if missing > MOST_BITS {
            self.caution.unclear_if(true)?;
            object.address = self.choices.choose(&self.free_places(&object));
            object.chosen_bits = 64;
        } else if missing > 0 {
            let bits = self.choices.choose(&Vec::from_iter(0..1 << missing));
            object.address |= bits << object.chosen_bits;
            object.chosen_bits = count;
        }
        self.memory.objects.entry(pointer.object).and_modify(|old| *old = object);
        let address = object.address.wrapping_add(pointer.address.wrapping_sub(object.base));
        Ok(Width(count).wrap(address.into()) as u64)
    }

    /// Two places far from all else, and those right after another object.
    fn free_places(&self, object: &Object) -> Vec<u64> {
        let step = 1 << object.chosen_bits;
        let placed = || self.memory.objects.values().filter(|other| other.chosen_bits == 64);
        let is_free = |start: &u64| {
            placed().all(|it| *start >= it.address + it.size || start + object.size <= it.address)
        };
        let ends = placed().map(|other| other.address + other.size);
        let ends = ends.filter(|end| end % step == object.address % step);
        [object.address, object.address + step].into_iter().chain(ends.filter(is_free)).collect()
    }

    /// To count on more alignment than a new object asks for is unclear.
    pub fn is_aligned(&mut self, pointer: Pointer, align: u64) -> Result<bool> {
        let Object { chosen_bits, kind, .. } = self.memory.object(pointer);
        self.caution.unclear_if(align.ilog2() > chosen_bits)?;
        match kind {
            Kind::UnnamedConstant => Ok(pointer.address.is_multiple_of(align)),
            _ => Ok(self.low_bits(pointer, align.ilog2())? == 0),
        }
    }

    pub fn is_null(&mut self, pointer: Pointer) -> Result<bool> {
        let is_in_object = pointer.object != 0 && self.memory.contains(pointer, 0);
        Ok(!is_in_object && self.low_bits(pointer, 64)? == 0)
    }

    /// `icmp`. It settles no address where every placement gives the same answer.
    pub fn compare(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        [a, b]: [Pointer; 2],
    ) -> Result<Lane> {
        use IntPredicate::*;
        let memory = &*self.memory;
        let is_unnamed = |it| memory.object(it).kind == Kind::UnnamedConstant;
        let is_apart = |it: Pointer| it.bits() == 0 || (memory.is_inside(it) && !is_unnamed(it));
        let is_fixed = match predicate {
            _ if flags != Flags::NONE => false,
            Eq | Ne => a.object == b.object || (is_apart(a) && is_apart(b)),
            Ugt | Uge | Ult | Ule => {
                a.object == b.object && memory.contains(a, 0) && memory.contains(b, 0)
            }
            Sgt | Sge | Slt | Sle => false,
        };
        let (a, b) = match is_fixed {
            true => (a.address, b.address),
            false => (self.low_bits(a, 64)?, self.low_bits(b, 64)?),
        };
        Ok(Width(64).compare(predicate, flags, a.into(), b.into()))
    }

    /// One step of `getelementptr`, over `index` elements of `size` bytes.
    pub fn offset(&self, flags: Flags, base: Pointer, index: i128, size: u64) -> Result<Lane> {
        let offset = index * i128::from(size);
        let moved = base.plus(offset as u64);
        let is_outside =
            index != 0 && !(self.memory.contains(base, 0) && self.memory.contains(moved, 0));
        if flags.has(Flags::INBOUNDS) && is_outside {
            return Ok(None);
        }
        // Whether it wraps would then depend on the placement.
        let is_new = self.memory.object(base).kind.is_new();
        self.caution.unclear_if(is_new && is_outside && flags != Flags::NONE)?;
        let sum = i128::from(base.address) + offset;
        let wraps = i64::try_from(offset).is_err() || u64::try_from(sum).is_err();
        let unsigned = (index as u64).checked_mul(size).and_then(|it| it.checked_add(base.address));
        let poison = (flags.has(Flags::INBOUNDS | Flags::NUSW) && wraps)
            || (flags.has(Flags::NUW) && unsigned.is_none());
        Ok((!poison).then_some(moved.bits()))
    }
}
