//! Reading and writing strings. A function reads a byte only if it has not stopped before it, and a
//! character of a string must be defined. A run is cut where a string goes on past a bound.

use super::Libc;
use crate::fault::{Result, Undefined};
use crate::machine::abandon;
use crate::memory::{Pointer, Request, Version, access, overlap, read_value, write_bytes};
use crate::undef::{instance_of_lanes, require_defined, varies};
use crate::value::{Cell, Lane};
use crate::world::Instance;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

/// How many characters are followed: of a string of which nothing is known, of one that may be a
/// constant or fills a small object, of a constant, and on given inputs.
const FEW: u64 = 8;
const SOME: u64 = 40;
const MANY: u64 = 512;
const ALL: u64 = 1 << 16;

/// Strings are followed past a length that they are compared with, if it is no more than this.
const MOST_COMPARED: u64 = 128;

/// How a walk over characters has ended.
pub struct Walk<B> {
    /// How many came before the one that stopped it, or else its limit.
    pub length: B,
    pub has_stopped: Bool<B>,
}

/// The characters of a string, each with whether it comes before the end.
pub struct Text<B> {
    pub characters: Vec<(Bool<B>, B)>,
    pub length: B,
    /// Where it was read from, if anywhere.
    pub origin: Option<Pointer<B>>,
}

impl<B: Bits> Libc<'_, '_, '_, B> {
    /// How far the strings that these arguments point to are followed.
    pub fn bound(&self, indices: &[usize]) -> u64 {
        let (objects, globals) = (&self.at.memory.objects, &self.at.run.env.globals);
        let constants =
            globals.iter().filter(|it| it.contents.is_some()).map(|it| it.least_size + 1);
        let compared = Some(self.at.run.env.compared_length).filter(|it| *it <= MOST_COMPARED);
        let any =
            constants.max().unwrap_or(0).clamp(FEW, SOME).max(compared.map_or(0, |it| it + 2));
        let own = indices.iter().map(|index| {
            let object = Pointer::of(&self.arguments[*index]).object;
            let most = if objects.is_read_only(&object).is_surely(true) { MANY } else { SOME };
            let size = objects.bounds(&object).1.known().and_then(|it| it.to_u64());
            size.map_or(any, |size| size.saturating_add(1).min(most).max(any))
        });
        if self.at.run.world.has_given_inputs() { ALL } else { own.max().unwrap_or(any) }
    }

    /// Takes `step` on each index below `limit`, until it says to stop. It is told whether it runs.
    pub fn walk(
        &mut self,
        bound: u64,
        limit: Option<&B>,
        mut step: impl FnMut(&mut Self, u64, &Bool<B>) -> Result<Bool<B>>,
    ) -> Result<Walk<B>> {
        let known = limit.and_then(|it| it.known()?.to_u64()).filter(|it| *it <= SOME);
        let (bound, mut runs, mut stops) = (bound.max(known.unwrap_or(0)), Bool::yes(), Vec::new());
        for index in 0..=bound {
            self.at.run.go_on()?;
            runs = limit.map_or(runs.clone(), |it| runs.and(&it.is_below(index + 1).not()));
            if runs.and(&self.at.run.state.path).is_surely(false) {
                break;
            } else if index == bound {
                let runs = self.frozen(Lane::new(runs.bits())).bit(0);
                let is_short = self.at.run.env.compared_length.saturating_add(2) > bound;
                let what = "a string whose length may be compared with more than 128";
                self.at.run.unmodelled_if(runs.and(&Bool::constant(is_short)), what);
                self.at.run.cut_if(&runs);
                self.at.run.events.longest_string = self.at.run.events.longest_string.min(bound);
                break;
            }
            let hazards = self.at.run.events.hazards.len();
            let stop = step(self, index, &runs)?;
            // What follows undefined behaviour does not matter.
            let is_over = self.at.run.events.hazards[hazards..]
                .iter()
                .any(|it| it.condition == self.at.run.state.path.and(&runs));
            stops.push(runs.and(&stop));
            runs = runs.and(&stop.not()).and(&Bool::constant(!is_over));
        }
        let last = limit.cloned().unwrap_or_else(|| self.size(0));
        let length = stops
            .iter()
            .enumerate()
            .rfold(last, |later, (index, stop)| stop.select(&self.size(index as u64), &later));
        Ok(Walk { length, has_stopped: Bool::any(stops) })
    }

    fn defined_pointer(&mut self, lane: &Lane<B>, when: &Bool<B>) -> Pointer<B> {
        Pointer::of(&self.at.run.only_if(when, |run| require_defined(run, lane, "the pointer")))
    }

    /// So many bytes at a pointer argument must be readable, wherever the function stops.
    pub fn require_bytes(&mut self, index: usize, count: &B) {
        let pointer = self.defined_pointer(&self.arguments[index].clone(), &count.is_nonzero());
        let (memory, label) = (&*self.at.memory, &self.label);
        self.at.run.only_if(&count.is_nonzero(), |run| {
            access(run, memory, (&pointer, count), 1, false, label)
        });
    }

    /// The aligned integer of `bytes` bytes at an offset from a pointer argument, which is read `when` it holds.
    pub fn load(
        &mut self,
        index: usize,
        (offset, bytes): (&B, u32),
        when: &Bool<B>,
    ) -> Result<Lane<B>> {
        let pointer = self.defined_pointer(&self.pointer(index, offset), when);
        let (memory, label, ty) = (&mut *self.at.memory, &self.label, Type::Int(8 * bytes));
        self.at.run.only_if(when, |run| {
            Ok(read_value(run, memory, &pointer, &ty, bytes.into(), label)?.swap_remove(0))
        })
    }

    /// The same as a character of a string.
    pub fn read(&mut self, index: usize, place: (&B, u32), when: &Bool<B>) -> Result<B> {
        let lane = self.load(index, place, when)?;
        Ok(self.at.run.only_if(when, |run| require_defined(run, &lane, "a character").bits))
    }

    /// One of the values that undef lets the lane take.
    pub fn frozen(&self, lane: Lane<B>) -> B {
        let mut lanes = [lane];
        if varies(self.at.run.world, &lanes[0]) {
            instance_of_lanes(self.at.run.world, Instance::Frozen, &mut lanes);
        }
        lanes[0].bits.clone()
    }

    /// C asks for a whole string, though the function may stop before its end. So that is a pledge.
    pub fn pledge_string(&mut self, index: usize) {
        if self.constant_text(index).is_none() {
            let start = self.defined_pointer(&self.arguments[index].clone(), &Bool::no());
            self.at.run.pledge("the promise that a string ends", vec![start.object, start.address]);
        }
    }

    pub fn byte(&mut self, index: usize, offset: u64, when: &Bool<B>) -> Result<B> {
        self.read(index, (&self.size(offset), 1), when)
    }

    /// The string that an argument points to, or its first `limit` characters.
    pub fn text(&mut self, index: usize, limit: Option<&B>) -> Result<Text<B>> {
        let mut characters = Vec::new();
        let walk = self.walk(self.bound(&[index]), limit, |c, at, runs| {
            let byte = c.byte(index, at, runs)?;
            characters.push((runs.and(&byte.is_nonzero()), byte.clone()));
            Ok(byte.is_zero())
        })?;
        characters.retain(|it| !it.0.is_surely(false));
        Ok(Text {
            characters,
            length: walk.length,
            origin: Some(self.defined_pointer(&self.arguments[index].clone(), &Bool::no())),
        })
    }

    pub fn are_defined(&self, index: usize, count: usize) -> bool {
        let pointer = Pointer::of(&self.arguments[index]);
        let cells =
            || self.at.memory.read(self.at.run.state.memory, &Request::access(&pointer, count));
        count == 0
            || cells().iter().all(|it| {
                it.poison.or(&it.undef_mask()).is_zero().is_surely(true)
                    && !self.at.run.world.varies(&it.bits)
            })
    }

    /// The string that an argument points to, if it is plainly a constant. This is no access.
    pub fn constant_text(&self, index: usize) -> Option<Vec<u8>> {
        let (lane, objects) = (self.arguments.get(index)?, &self.at.memory.objects);
        let pointer = Pointer::of(lane);
        let global =
            self.at.run.env.globals.get(pointer.object.known()?.to_index()?.checked_sub(1)?)?;
        let offset = pointer.address.sub(&objects.bounds(&pointer.object).0).known()?.to_u64()?;
        let count = global.contents.and(global.size)?.checked_sub(offset)?.min(MANY) as usize;
        let cells = self
            .at
            .memory
            .read(Version::INITIAL, &Request::access(&pointer, (count > 0).then_some(count)?));
        let byte = |it: &Cell<B>| {
            it.bits
                .known()
                .filter(|_| it.poison.or(&it.undef_mask()).is_zero().is_surely(true))?
                .to_u64()
        };
        let bytes = Vec::from_iter(cells.iter().map_while(byte).map(|it| it as u8));
        let end = bytes.iter().position(|it| *it == 0)?;
        (!lane.poison.is_surely(true)).then(|| bytes[..end].to_vec())
    }

    /// Writes a byte at an offset from the first argument.
    pub fn write(&mut self, offset: &B, byte: &B, when: &Bool<B>) {
        if !when.is_surely(false) {
            let pointer = self.defined_pointer(&self.pointer(0, offset), when);
            write_bytes(
                self.at.run,
                self.at.memory,
                (&pointer, vec![Cell::new(byte.clone())]),
                when,
                1,
                &self.label,
            );
        }
    }

    /// Writes the characters of `text` from `offset` on, but none from `end` on. They may not overlap
    /// those that it was read from.
    pub fn write_text(&mut self, offset: &B, text: &Text<B>, end: Option<&B>) {
        if let Some(from) = &text.origin {
            let [to, from] =
                [&Pointer::of(&self.pointer(0, offset)), from].map(|it| self.at.memory.resolve(it));
            let count = end.map_or(text.length.clone(), |end| {
                let room = offset.ult(end).select(&end.sub(offset), &end.like(0));
                room.ult(&text.length).select(&room, &text.length)
            });
            let length = count.add(&count.like(1));
            let meets =
                overlap(&to, &length, &from, &count).or(&overlap(&to, &count, &from, &length));
            let meets = if end.is_some() { overlap(&to, &count, &from, &count) } else { meets };
            self.at.run.undefined_if(meets, Undefined::OverlappingCopy);
        }
        for (index, (is_there, byte)) in text.characters.iter().enumerate() {
            let at = offset.add(&self.size(index as u64));
            self.write(&at, byte, &end.map_or(is_there.clone(), |end| is_there.and(&at.ult(end))));
        }
    }

    /// A `_chk` function aborts if it needs more bytes than it was told of.
    pub fn require_room(&mut self, needed: &B) {
        if let Some(room) = &self.room {
            let (run, aborts) = (&mut *self.at.run, room.ult(needed));
            let is_promised = Bool::constant(self.site.promises(run.module).always_ends);
            run.undefined_if(aborts.and(&is_promised), Undefined::Broken("willreturn"));
            abandon(run, self.at.memory, [Bool::no(), aborts], Vec::new());
        }
    }
}
