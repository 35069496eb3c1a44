//! What the rules of memory ask of whatever keeps the bytes, and what each change does to one byte.

use super::{Objects, Pointer};
use crate::call::Conduct;
use crate::value::Cell;
use irlaw_smt::{Bits, Bool};
use std::cell::RefCell;
use std::rc::Rc;

/// The contents of memory at one time. Only its store knows what the number means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Version(pub usize);

impl Version {
    pub const INITIAL: Version = Version(0);
}

pub trait Store<B> {
    /// The contents after `change`, for runs that take `path`. This may use up `version`.
    fn apply(
        &mut self,
        objects: &Objects<B>,
        version: Version,
        path: &Bool<B>,
        change: Change<B>,
    ) -> Version;
    /// The contents of `then` where `condition` holds, and of `otherwise` on its own path.
    fn merge(&mut self, condition: &Bool<B>, then: Version, otherwise: Version) -> Version;

    /// From now on, no version that exists may be used up.
    fn keep(&mut self) {}
    fn read(&self, objects: &Objects<B>, version: Version, request: &Request<B>) -> Vec<Cell<B>>;
    /// For each byte, whether `writer` has written it.
    fn written(
        &self,
        objects: &Objects<B>,
        version: Version,
        request: &Request<B>,
        writer: Writer<B>,
    ) -> Vec<Bool<B>>;
}

pub type SharedStore<B> = Rc<RefCell<dyn Store<B>>>;

/// A look at `count` bytes in a row.
pub struct Request<'p, B> {
    pub pointer: &'p Pointer<B>,
    pub count: usize,
    /// Without this, a byte that nobody wrote may come without its provenance.
    pub with_provenance: bool,
    /// The run accesses the bytes through this pointer. If that breaks a `noalias`, behaviour is
    /// undefined, and so any answer will do.
    pub accessed: bool,
}

impl<'p, B> Request<'p, B> {
    pub fn access(pointer: &'p Pointer<B>, count: usize) -> Self {
        Request { pointer, count, with_provenance: true, accessed: true }
    }
}

#[derive(Clone)]
pub enum Change<B> {
    /// Bytes in a row, where a condition holds.
    Write(Pointer<B>, Bool<B>, Vec<Cell<B>>),
    /// One byte, a number of times.
    Fill(Pointer<B>, B, Cell<B>),
    /// A number of bytes, to the first pointer from the second.
    Copy(Pointer<B>, B, Pointer<B>),
    /// All bytes of an object become undef.
    Reset(B),
    /// All bytes that were written through the parameter with this tag become poison.
    Discard(B),
    /// What an unknown callee writes.
    Call(Rc<Conduct<B>>),
}

/// Whose writes count.
pub enum Writer<'t, B> {
    Anyone,
    /// The function or a callee, through the parameter with this tag.
    Through(&'t B),
    /// The function itself, if no callee has written the byte since.
    FunctionLast,
}

impl<B> Clone for Writer<'_, B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B> Copy for Writer<'_, B> {}

/// A store, and the version in it that a change was applied to.
pub type Before<'s, B> = (&'s dyn Store<B>, Version);

impl<B: Bits> Change<B> {
    /// Whether this sets the byte at `at`.
    pub fn hits(&self, objects: &Objects<B>, before: Before<B>, at: &Pointer<B>) -> Bool<B> {
        match self {
            Change::Write(to, guard, bytes) => {
                guard.and(&to.covers(&objects.length(bytes.len() as u64), at))
            }
            Change::Fill(to, length, _) | Change::Copy(to, length, _) => to.covers(length, at),
            Change::Reset(object) => object.equals(&at.object),
            Change::Discard(tag) => {
                let request = Request { accessed: false, ..Request::access(at, 1) };
                before.0.written(objects, before.1, &request, Writer::Through(tag)).remove(0)
            }
            Change::Call(call) => {
                call.may_change(objects, at).and(&call.touches(objects, at, true))
            }
        }
    }

    /// The byte that this puts at `at`, if it [`Change::hits`] that.
    pub fn byte(&self, objects: &Objects<B>, before: Before<B>, at: &Pointer<B>) -> Cell<B> {
        match self {
            Change::Write(to, _, bytes) => {
                let offset = at.address.sub(&to.address);
                match offset.known().and_then(|it| bytes.get(it.to_index()?)) {
                    Some(byte) => byte.clone(),
                    None => crate::value::pick(&offset, bytes.clone(), Cell::select),
                }
            }
            Change::Fill(_, _, byte) => byte.clone(),
            Change::Copy(to, _, from) => {
                let address = from.address.add(&at.address.sub(&to.address));
                let source = Pointer { address, ..from.clone() };
                before.0.read(objects, before.1, &Request::access(&source, 1)).remove(0)
            }
            Change::Reset(_) => Cell::undef(8),
            Change::Discard(_) => Cell::poison(8),
            Change::Call(call) => call.written_byte(objects, at),
        }
    }

    /// Whether `writer` has written a byte that this hits, given whether it had `before`.
    pub fn credits(&self, writer: Writer<B>, before: &Bool<B>) -> Bool<B> {
        match (self, writer) {
            (Change::Write(to, ..) | Change::Fill(to, ..) | Change::Copy(to, ..), _) => {
                writer.credits_write(to, before)
            }
            (Change::Call(_), Writer::Anyone) => Bool::yes(),
            (Change::Call(call), Writer::Through(tag)) => before.or(&call.writes.uses_tag(tag)),
            (Change::Call(_) | Change::Reset(_), Writer::FunctionLast) => Bool::no(),
            (Change::Reset(_) | Change::Discard(_), _) => before.clone(),
        }
    }
}

impl<B: Bits> Writer<'_, B> {
    /// [`Change::credits`] of the function's own write through `to`.
    pub fn credits_write(self, to: &Pointer<B>, before: &Bool<B>) -> Bool<B> {
        match self {
            Writer::Through(tag) => before.or(&tag.equals(&to.tag)),
            Writer::Anyone | Writer::FunctionLast => Bool::yes(),
        }
    }
}
