//! Memory is a set of objects, and bytes whose bits can each be poison or undef. The rules here say
//! which accesses are allowed. What the bytes hold is kept by a [`Store`], such as the [`Plain`] one.

mod access;
mod bytes;
mod copy;
mod escape;
mod initial;
mod life;
mod object;
mod outside;
mod plain;
mod pointer;
mod space;
mod store;
mod summary;

use crate::environment::Environment;
use crate::run::State;
use crate::value::Cell;
use crate::world::World;
use irlaw_ir::LocalId;
use irlaw_smt::{Bits, Bool};

pub(crate) use access::{
    access, claim_writable, load, log_access, logged, read_bytes, read_value, store, value_of,
    write_bytes, write_unchecked,
};
pub(crate) use bytes::encode;
pub(crate) use copy::{copy_memory, set_memory};
pub use escape::{Escapes, Reach};
pub use initial::{constant_axioms, initial, or_odd_constant};
pub(crate) use life::{alloca, allocate, allocate_at, free, mark_lifetime, restore_stack};
pub use object::{Local, Objects, Storage};
pub use outside::{Outside, align_down};
pub use plain::Plain;
pub use pointer::*;
pub use space::space_of;
pub(crate) use space::{cast_space, flatten, in_space, join_address, split_address};
pub use store::{Change, Request, SharedStore, Store, Version, Writer};

#[derive(Clone)]
pub struct Memory<'a, B> {
    pub objects: Objects<'a, B>,
    pub escapes: Escapes<B>,
    store: SharedStore<B>,
    sites: life::Sites,
    /// Where the function may have stored a pointer that is based on a parameter, off its stack.
    pub(crate) stored_parameters: Vec<(Bool<B>, Pointer<B>)>,
    /// The objects that callees were given as `dead_on_return`. No rule says which bytes that spoils.
    pub(crate) spoilt: Vec<(Bool<B>, B)>,
    /// In a resumed run of a function with calls: the pointers that earlier callees may have had.
    pub given_away: Option<Reach<B>>,
}

impl<'a, B: Bits> Memory<'a, B> {
    pub(crate) fn new(
        world: &'a dyn World<B>,
        env: &'a Environment<'a>,
        allocations: &[Option<LocalId>],
        store: SharedStore<B>,
    ) -> Self {
        let (objects, sites) = (Objects::new(world, env), life::Sites::new(allocations));
        Memory {
            objects,
            escapes: Escapes::default(),
            store,
            sites,
            stored_parameters: Vec::new(),
            spoilt: Vec::new(),
            given_away: None,
        }
    }

    pub fn read(&self, version: Version, request: &Request<B>) -> Vec<Cell<B>> {
        self.store.borrow().read(&self.objects, version, request)
    }

    /// For each of `count` bytes, whether `writer` has written it.
    pub fn written(
        &self,
        version: Version,
        pointer: &Pointer<B>,
        count: usize,
        writer: Writer<B>,
    ) -> Vec<Bool<B>> {
        let request = Request { pointer, count, with_provenance: false, accessed: false };
        self.store.borrow().written(&self.objects, version, &request, writer)
    }

    pub(crate) fn change(&self, state: &mut State<B>, change: Change<B>) {
        state.memory =
            self.store.borrow_mut().apply(&self.objects, state.memory, &state.path, change);
    }

    /// Copies bytes as they are: poison, undef and provenance go with them, bit by bit.
    pub(crate) fn copy(
        &self,
        state: &mut State<B>,
        to: &Pointer<B>,
        from: &Pointer<B>,
        length: &B,
    ) {
        self.change(state, Change::Copy(to.clone(), length.clone(), from.clone()));
    }

    pub(crate) fn merge(&self, condition: &Bool<B>, then: Version, otherwise: Version) -> Version {
        self.store.borrow_mut().merge(condition, then, otherwise)
    }

    /// See [`Store::keep`].
    pub(crate) fn keep(&self) {
        self.store.borrow_mut().keep();
    }

    /// What can be reached with the pointers that have escaped.
    pub fn exposed(&self) -> Reach<B> {
        self.escapes.reach(&self.objects, &[], &[])
    }

    /// A pointer made from an integer takes the provenance of the exposed object at its address.
    pub fn resolve(&self, pointer: &Pointer<B>) -> Pointer<B> {
        let objects = &self.objects;
        let wild =
            if objects.env.wild_pointers { pointer.object.is(WILDCARD.into()) } else { Bool::no() };
        if wild.is_surely(false) {
            return pointer.clone();
        }
        let mut found = objects.outside.object_at(&pointer.address);
        for (local, (_, is_exposed)) in objects.locals.iter().zip(self.exposed().locals) {
            let start = objects.start_of(local.number);
            let is_alive = local.in_lifetime.and(&objects.is_gone(&start).not());
            let is_inside = pointer.address.sub(&local.base).ult(&local.size);
            found = Bool::all([is_exposed, is_alive, is_inside]).select(&start.object, &found);
        }
        Pointer { object: wild.select(&found, &pointer.object), ..pointer.clone() }
    }

    /// Whether all `addresses` lie in the pointer's object or at its end. It need not be alive.
    pub(crate) fn spans(&self, pointer: &Pointer<B>, addresses: &[B]) -> Bool<B> {
        let lower = |least: B, next: &B| next.ult(&least).select(next, &least);
        let pointer = if self.objects.env.wild_pointers {
            let address = addresses.iter().fold(pointer.address.clone(), lower);
            self.resolve(&Pointer { address, ..pointer.clone() })
        } else {
            pointer.clone()
        };
        Bool::all(addresses.iter().map(|address| {
            let at = Pointer { address: address.clone(), ..pointer.clone() };
            self.objects.holds(&at, &address.like(0))
        }))
    }

    pub(crate) fn is_dereferenceable(&self, pointer: &Pointer<B>, bytes: &B) -> Bool<B> {
        let (pointer, objects) = (self.resolve(pointer), &self.objects);
        objects.holds(&pointer, bytes).and(&objects.is_gone(&pointer).not()).or(&bytes.is_zero())
    }
}
