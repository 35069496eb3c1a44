//! What an unknown callee does to memory in one call.

use crate::memory::{Objects, Pointer, Reach};
use crate::value::Cell;
use crate::world::{Input, Part};
use irlaw_smt::{Bits, Bool};

/// The memory that a callee reads, or that it writes.
#[derive(Clone)]
pub struct Footprint<B> {
    /// Its pointer arguments, each with whether it goes through that one.
    pub arguments: Vec<(Bool<B>, Pointer<B>)>,
    /// Whether it goes to memory in any other way, and what it can find so.
    pub other: Bool<B>,
    pub reach: Reach<B>,
}

impl<B: Bits> Footprint<B> {
    pub fn is_empty(&self) -> bool {
        self.other.is_surely(false) && self.arguments.iter().all(|it| it.0.is_surely(false))
    }

    fn by_argument(&self, test: impl Fn(&Pointer<B>) -> Bool<B>) -> Bool<B> {
        Bool::any(self.arguments.iter().map(|(does, argument)| does.and(&test(argument))))
    }

    /// Whether an argument points to the object.
    pub fn is_given(&self, object: &B) -> Bool<B> {
        Bool::any(self.arguments.iter().map(|it| it.1.object.equals(object)))
    }

    /// Whether it may include any part of an object.
    pub fn covers_object(&self, object: &B) -> Bool<B> {
        self.by_argument(|it| it.object.equals(object)).or(&self.other.and(&self.reach.has(object)))
    }

    /// Whether it may include bytes that the function accesses through `pointer`. If that is based
    /// on a `noalias` parameter, the callee too needs a pointer that is.
    pub fn covers(&self, objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
        let shared = objects.parameters.has(&pointer.tag, |rules| rules.noalias).not();
        let by_argument = self.by_argument(|it| {
            it.object.equals(&pointer.object).and(&shared.or(&it.tag.equals(&pointer.tag)))
        });
        let is_known = shared.or(&self.reach.has_tag(&pointer.tag));
        by_argument.or(&Bool::all([self.other.clone(), self.reach.has(&pointer.object), is_known]))
    }

    /// Whether the callee may get at the caller's object behind `pointer` with a pointer that is
    /// not based on the same parameter. See [`Input::ContestedByCopy`].
    pub fn covers_without_tag(&self, pointer: &Pointer<B>, by_copy: &Bool<B>) -> Bool<B> {
        let is_rival =
            |it: &Pointer<B>| it.tag.differs(&pointer.tag).and(&it.object.equals(&pointer.object));
        self.by_argument(is_rival).or(&self.other.and(&by_copy.not()))
    }

    /// Whether the callee may get at the object behind `pointer` through a `noalias` parameter that
    /// `pointer` is not based on.
    pub(crate) fn covers_exclusively(
        &self,
        objects: &Objects<B>,
        pointer: &Pointer<B>,
        by_copy: &Bool<B>,
    ) -> Bool<B> {
        let exclusive = objects.parameters.iter().filter(|it| it.1.noalias);
        Bool::any(exclusive.map(|(tag, rules)| {
            let is_its = |it: &Pointer<B>| it.object.equals(&pointer.object);
            let passed = rules.passed.as_ref().map_or(Bool::yes(), |it| is_its(&it.pointer));
            let kept =
                Bool::all([self.other.clone(), by_copy.clone(), self.reach.has_tag(&tag), passed]);
            let given = self.by_argument(|it| it.tag.equals(&tag).and(&is_its(it)));
            given.or(&kept).and(&pointer.tag.differs(&tag))
        }))
    }

    /// Whether the callee may go through a pointer that is based on the parameter with `tag`.
    pub(crate) fn uses_tag(&self, tag: &B) -> Bool<B> {
        self.by_argument(|it| it.tag.equals(tag)).or(&self.other.and(&self.reach.has_tag(tag)))
    }
}

pub struct Conduct<B> {
    /// Which call this is. All that the callee does is an input that depends on this.
    pub identity: B,
    /// All pointers that the callee has, or may keep.
    pub known: Reach<B>,
    pub reads: Footprint<B>,
    pub writes: Footprint<B>,
    /// Whether it writes memory that the caller cannot access, and only such.
    pub hidden: Bool<B>,
    /// Whether nothing orders its writes before what follows, so that they read as poison.
    pub races: bool,
}

impl<B: Bits> Conduct<B> {
    /// Whether the callee gets a pointer to the object.
    pub fn knows(&self, object: &B) -> Bool<B> {
        self.reads.is_given(object).or(&self.known.has(object))
    }

    /// Whether the call may write the memory behind `pointer`. Nobody writes a read-only object, or
    /// what is read through a parameter that is both `noalias` and `readonly`.
    pub fn may_change(&self, objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
        let frozen =
            objects.parameters.has(&pointer.tag, |rules| rules.noalias && !rules.may_write);
        let can = self.writes.covers(objects, pointer).and(&frozen.not());
        if can.is_surely(false) {
            can
        } else {
            can.and(&objects.is_read_only(&pointer.object).not())
        }
    }

    /// Freeing counts as writing, to the object or to the allocator's own state.
    pub(crate) fn may_free(&self, objects: &Objects<B>, pointer: &Pointer<B>) -> Bool<B> {
        let (other, reach) = (self.hidden.clone(), self.known.clone());
        let unseen = Footprint { arguments: Vec::new(), other, reach };
        self.may_change(objects, pointer).or(&unseen.covers(objects, pointer))
    }

    fn input(&self, objects: &Objects<B>, input: Input, at: &Pointer<B>, width: u32) -> B {
        let operands = [self.identity.clone(), at.object.clone(), at.address.clone()];
        objects.world.input(input, &operands, width)
    }

    /// Whether a call that can access a byte does so. This matters only where metadata says that it
    /// does not, or where it cannot read a byte to write it back.
    pub fn touches(&self, objects: &Objects<B>, at: &Pointer<B>, write: bool) -> Bool<B> {
        match objects.env.scoped_calls || (write && objects.env.blind_calls) {
            true => self.input(objects, Input::Touches(write), at, 1).bit(0),
            false => Bool::yes(),
        }
    }

    /// The byte that the callee writes at `at`, if it does.
    pub fn written_byte(&self, objects: &Objects<B>, at: &Pointer<B>) -> Cell<B> {
        if self.races {
            return Cell::poison(8);
        }
        let input = |part: Part, width: u32| self.input(objects, Input::Written(part), at, width);
        let provenance = Some(self.known.any_provenance(objects, input));
        Cell { bits: input(Part::Bits, 8), poison: input(Part::Poison, 8), undef: None, provenance }
    }
}
