//! Objects: where they lie, how long they live, and who may write them.

use super::initial::odd_stretches;
use super::outside::{Outside, are_apart, is_placed};
use super::{OBJECT_BITS, Pointer, is_local, known_number};
use crate::call::Conduct;
use crate::environment::Environment;
use crate::promise::Parameters;
use crate::value::{Cell, Lane};
use crate::world::{Input, World};
use irlaw_smt::{Bits, Bool};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Stack,
    Heap,
}

/// An object that the function allocates.
#[derive(Clone)]
pub struct Local<B> {
    pub number: u32,
    pub storage: Storage,
    pub base: B,
    pub size: B,
    pub align: u64,
    /// Whether the run allocates it at all.
    pub exists: Bool<B>,
    pub(super) in_lifetime: Bool<B>,
    /// The locals, by index, that were alive when its life began, and under which condition.
    pub(super) neighbours: Vec<(usize, Bool<B>)>,
}

/// Something that may have freed an object, under a condition.
#[derive(Clone)]
enum Free<B> {
    Object(Bool<B>, B),
    Call(Bool<B>, Rc<Conduct<B>>),
    /// Whatever came before the run was resumed. It has an identity, as a call does.
    Earlier(B),
}

/// All objects that a run can reach, and the parameters that lead to them.
#[derive(Clone)]
pub struct Objects<'a, B> {
    pub world: &'a dyn World<B>,
    pub env: &'a Environment<'a>,
    pub outside: Outside<'a, B>,
    pub locals: Vec<Local<B>>,
    pub parameters: Parameters<B>,
    local_index: FxHashMap<u32, usize>,
    pub(super) constants: BTreeMap<u32, Vec<Cell<B>>>,
    /// The number, the start and the length of each of their [`odd_stretches`].
    pub(super) odd_bytes: Vec<(u32, usize, usize)>,
    frame_ended: bool,
    frees: Vec<Free<B>>,
    bounds: RefCell<FxHashMap<B, (B, B)>>,
}

impl<'a, B: Bits> Objects<'a, B> {
    pub fn new(world: &'a dyn World<B>, env: &'a Environment<'a>) -> Self {
        Objects {
            world,
            env,
            outside: Outside::new(world, env),
            locals: Vec::new(),
            parameters: Parameters::default(),
            local_index: FxHashMap::default(),
            constants: BTreeMap::new(),
            odd_bytes: Vec::new(),
            frame_ended: false,
            frees: Vec::new(),
            bounds: RefCell::default(),
        }
    }

    pub(super) fn add(&mut self, local: Local<B>) {
        let (index, is_alive) = (self.locals.len(), local.in_lifetime.and(&local.exists));
        self.local_index.insert(local.number, index);
        self.locals.push(local);
        self.bounds.get_mut().clear();
        self.note_neighbours(index, &is_alive);
    }

    /// Where `when` holds, the life of a stack object starts or ends.
    pub(super) fn set_lifetime(&mut self, number: u32, when: &Bool<B>, starts: bool) {
        let index = self.local_index[&number];
        let local = &mut self.locals[index];
        local.in_lifetime = when.choose(&Bool::constant(starts), &local.in_lifetime);
        self.note_neighbours(index, &when.and(&Bool::constant(starts)));
    }

    pub(crate) fn set_constant(&mut self, object: u32, bytes: Vec<Cell<B>>) {
        let odd = odd_stretches(self, &bytes);
        self.odd_bytes.extend(odd.into_iter().map(|(start, count)| (object, start, count)));
        self.constants.insert(object, bytes);
    }

    /// `null` has no provenance, unless `null_pointer_is_valid` lets an object lie at address zero.
    pub(crate) fn null(&self) -> Lane<B> {
        let provenance = self.env.null_is_valid.then(Pointer::wildcard);
        Lane { provenance, ..Lane::new(self.length(0)) }
    }

    pub fn pointer_to(&self, object: &B) -> Pointer<B> {
        Pointer::to(object.clone(), self.bounds(object).0)
    }

    pub fn start_of(&self, object: u32) -> Pointer<B> {
        self.pointer_to(&B::int(OBJECT_BITS, object.into()))
    }

    pub fn local(&self, number: u32) -> Option<&Local<B>> {
        self.local_index.get(&number).map(|index| &self.locals[*index])
    }

    /// A property that `of_local` gives for a local, and `of_outside` for any other object.
    fn property(
        &self,
        object: &B,
        of_local: impl Fn(&Local<B>) -> B,
        of_outside: impl Fn(&B) -> B,
    ) -> B {
        if let Some(local) = known_number(object).and_then(|number| self.local(number)) {
            return of_local(local);
        }
        // A number with no local behind it is no object.
        let outside = of_outside(&is_local(object).select(&object.like(0), object));
        let candidates = self.locals.iter().filter(|_| !is_local(object).is_surely(false));
        candidates.fold(outside, |other, local| {
            object.is(local.number.into()).select(&of_local(local), &other)
        })
    }

    fn flag(
        &self,
        object: &B,
        of_local: impl Fn(&Local<B>) -> Bool<B>,
        of_outside: impl Fn(&B) -> Bool<B>,
    ) -> Bool<B> {
        self.property(object, |local| of_local(local).bits(), |object| of_outside(object).bits())
            .bit(0)
    }

    /// The object's address and size.
    pub fn bounds(&self, object: &B) -> (B, B) {
        if let Some(bounds) = self.bounds.borrow().get(object) {
            return bounds.clone();
        }
        let base = self.property(
            object,
            |local| local.base.clone(),
            |object| self.outside.bounds(object).0,
        );
        let size = self.property(
            object,
            |local| local.size.clone(),
            |object| self.outside.bounds(object).1,
        );
        self.bounds.borrow_mut().insert(object.clone(), (base.clone(), size.clone()));
        (base, size)
    }

    pub fn is_on_heap(&self, object: &B) -> Bool<B> {
        self.flag(
            object,
            |local| Bool::constant(local.storage == Storage::Heap),
            |object| self.outside.is_on_heap(object),
        )
    }

    pub fn is_read_only(&self, object: &B) -> Bool<B> {
        self.flag(object, |_| Bool::no(), |object| self.outside.is_read_only(object))
    }

    /// Whether this is a stack object outside its lifetime.
    pub fn is_dormant(&self, object: &B) -> Bool<B> {
        self.flag(object, |local| local.in_lifetime.not(), |_| Bool::no())
    }

    /// The numbers of the stack objects that may be outside their lifetime now, and when they are.
    pub fn dormant(&self) -> Vec<(u32, Bool<B>)> {
        let locals = self.locals.iter().filter(|local| !local.in_lifetime.is_surely(true));
        locals.map(|local| (local.number, local.in_lifetime.not())).collect()
    }

    /// Whether the object was dead on entry or has been freed since.
    pub fn is_gone(&self, pointer: &Pointer<B>) -> Bool<B> {
        self.is_gone_after(self.frees.len(), pointer)
    }

    /// Whether the function itself has freed the object.
    pub(crate) fn is_freed(&self, object: &B) -> Bool<B> {
        Bool::any(self.frees.iter().filter_map(|free| match free {
            Free::Object(when, freed) => Some(when.and(&freed.equals(object))),
            Free::Call(..) | Free::Earlier(_) => None,
        }))
    }

    /// How many times something may have been freed so far.
    pub fn frees(&self) -> usize {
        self.frees.len()
    }

    /// [`Objects::is_gone`] at the time when that count was `frees`.
    pub fn is_gone_after(&self, frees: usize, pointer: &Pointer<B>) -> Bool<B> {
        let object = &pointer.object;
        let popped =
            |local: &Local<B>| Bool::constant(self.frame_ended && local.storage == Storage::Stack);
        let freed = self.frees[..frees].iter().map(|free| match free {
            Free::Object(when, freed) => when.and(&freed.equals(object)),
            Free::Earlier(identity) => {
                let chosen = self.world.input(Input::Freed, &[identity.clone(), object.clone()], 1);
                self.is_on_heap(object).and(&chosen.bit(0))
            }
            Free::Call(when, call) => {
                let chosen = self
                    .world
                    .input(Input::Freed, &[call.identity.clone(), object.clone()], 1)
                    .bit(0);
                Bool::all([
                    when.clone(),
                    self.is_on_heap(object),
                    call.may_free(self, pointer),
                    chosen,
                ])
            }
        });
        Bool::any(freed).or(&self.flag(object, popped, |object| self.outside.is_dead(object)))
    }

    /// The objects that the run may free by itself.
    pub fn freed_objects(&self) -> impl Iterator<Item = &B> {
        self.frees
            .iter()
            .filter_map(|free| if let Free::Object(_, object) = free { Some(object) } else { None })
    }

    pub(crate) fn end_stack_frame(&mut self, ended: bool) {
        self.frame_ended = ended;
    }

    /// Whether `length` bytes from the pointer lie in its object.
    pub fn holds(&self, pointer: &Pointer<B>, length: &B) -> Bool<B> {
        let (base, size) = self.bounds(&pointer.object);
        pointer.address.sub(&base).within(length, &size)
    }

    /// Whether the address is not zero. No local lies there, wherever it is placed.
    pub(crate) fn is_nonnull(&self, pointer: &Pointer<B>) -> Bool<B> {
        let local = known_number(&pointer.object).and_then(|number| self.local(number));
        let inside = local.is_some_and(|local| {
            local.storage == Storage::Stack
                && self.holds(pointer, &local.size.like(0)).is_surely(true)
        });
        if inside { Bool::yes() } else { pointer.address.is_nonzero() }
    }

    /// A number of bytes as a size. One that does not fit becomes one that no object has.
    pub fn length(&self, bytes: u64) -> B {
        let width = self.env.shapes.pointer_bits();
        if width < 64 && bytes >> width != 0 { B::ones(width) } else { B::int(width, bytes) }
    }

    fn note_neighbours(&mut self, index: usize, when: &Bool<B>) {
        if when.is_surely(false) {
            return;
        }
        let alive = |local: &Local<B>| {
            let gone = self.is_gone(&Pointer::to(
                B::int(OBJECT_BITS, local.number.into()),
                local.base.clone(),
            ));
            Bool::all([when.clone(), local.exists.clone(), local.in_lifetime.clone(), gone.not()])
        };
        let others = self.locals.iter().enumerate().filter(|(other, _)| *other != index);
        let neighbours: Vec<_> = others
            .map(|(other, local)| (other, alive(local)))
            .filter(|n| !n.1.is_surely(false))
            .collect();
        self.locals[index].neighbours.extend(neighbours);
    }

    /// What the address of a local must satisfy, each with the other local that it concerns: the
    /// object is placed, and apart from the given outside `objects` and from the locals that are
    /// alive at the same time.
    pub fn placement(&self, local: &Local<B>, objects: &[B]) -> Vec<(Option<u32>, Bool<B>)> {
        let own = (local.base.clone(), local.size.clone());
        let outside = objects.iter().map(|object| {
            self.outside.takes_room(object).implies(&are_apart(&own, &self.outside.bounds(object)))
        });
        let alone = outside
            .chain([is_placed(&own, &Bool::no())])
            .map(|condition| (None, local.exists.implies(&condition)));
        let together = local.neighbours.iter().map(|(index, when)| {
            let other = &self.locals[*index];
            (
                Some(other.number),
                when.implies(&are_apart(&own, &(other.base.clone(), other.size.clone()))),
            )
        });
        alone.chain(together).collect()
    }

    pub(super) fn note_freed(&mut self, when: Bool<B>, object: B) {
        self.frees.push(Free::Object(when, object));
    }

    /// Any heap object may have been freed before the run was resumed.
    pub fn note_earlier_frees(&mut self, identity: B) {
        self.frees.push(Free::Earlier(identity));
    }

    /// Whether the function itself has freed anything.
    pub(super) fn has_freed(&self) -> Bool<B> {
        let when = |free: &Free<B>| {
            if let Free::Object(when, _) = free { Some(when.clone()) } else { None }
        };
        Bool::any(self.frees.iter().filter_map(when))
    }

    pub(crate) fn note_freeing_call(&mut self, when: Bool<B>, call: Rc<Conduct<B>>) {
        if !when.is_surely(false) {
            self.frees.push(Free::Call(when, call));
        }
    }
}
