//! The plain store: a list of changes. A byte is what the last change that hit it put there.

use super::{Change, Objects, Pointer, Request, Store, Version, Writer, initial};
use crate::value::Cell;
use irlaw_smt::{BitVec, Bits, Bool};
use rustc_hash::FxHashMap;

/// A version is how many changes have been made. Each holds only on its own path.
pub struct Plain<B> {
    changes: Vec<(Bool<B>, Change<B>)>,
    /// For each byte of each object, the writes to it, by their index in `changes`.
    writes: FxHashMap<Place, Vec<usize>>,
    /// The changes that may hit any byte.
    others: Vec<usize>,
}

/// An object and an address.
type Place = (BitVec, BitVec);

fn place<B: Bits>(at: &Pointer<B>) -> Option<Place> {
    at.object.known().zip(at.address.known())
}

fn each_byte<B: Bits>(start: &Pointer<B>, count: usize) -> impl Iterator<Item = Pointer<B>> {
    (0..count).map(|index| start.plus(index as i64))
}

impl<B> Default for Plain<B> {
    fn default() -> Self {
        Plain { changes: Vec::new(), writes: FxHashMap::default(), others: Vec::new() }
    }
}

impl<B: Bits> Plain<B> {
    /// The changes up to `version`, each with its path.
    pub fn changes(&self, version: Version) -> &[(Bool<B>, Change<B>)] {
        &self.changes[..version.0]
    }

    /// The last change in `version` that may hit `at`, with the version before it, and whether it hits.
    fn last_change(
        &self,
        objects: &Objects<B>,
        version: Version,
        at: &Pointer<B>,
    ) -> Option<(&Change<B>, Version, Bool<B>)> {
        let last =
            |list: &Vec<usize>| list[..list.partition_point(|it| *it < version.0)].last().copied();
        let index = match place(at) {
            Some(place) => last(&self.others).max(self.writes.get(&place).and_then(last)),
            None => version.0.checked_sub(1),
        };
        let (before, (path, change)) = (Version(index?), &self.changes[index?]);
        Some((change, before, path.and(&change.hits(objects, (self, before), at))))
    }

    fn byte(
        &self,
        objects: &Objects<B>,
        version: Version,
        at: &Pointer<B>,
        with_provenance: bool,
    ) -> Cell<B> {
        let Some((change, before, hits)) = self.last_change(objects, version, at) else {
            return initial(objects, at, with_provenance);
        };
        let new = || change.byte(objects, (self, before), at);
        let old = || self.byte(objects, before, at, with_provenance);
        match hits.known() {
            Some(true) => new(),
            Some(false) => old(),
            None => Cell::select(&hits, &new(), &old()),
        }
    }

    fn is_written(
        &self,
        objects: &Objects<B>,
        version: Version,
        at: &Pointer<B>,
        writer: Writer<B>,
    ) -> Bool<B> {
        let Some((change, before, hits)) = self.last_change(objects, version, at) else {
            return Bool::no();
        };
        if hits.and(&change.credits(writer, &Bool::no())).is_surely(true) {
            return Bool::yes();
        }
        let old = self.is_written(objects, before, at, writer);
        hits.choose(&change.credits(writer, &old), &old)
    }
}

impl<B: Bits> Store<B> for Plain<B> {
    fn apply(&mut self, _: &Objects<B>, _: Version, path: &Bool<B>, change: Change<B>) -> Version {
        let index = self.changes.len();
        match &change {
            Change::Write(to, _, bytes) if place(to).is_some() => {
                for place in each_byte(to, bytes.len()).filter_map(|at| place(&at)) {
                    self.writes.entry(place).or_default().push(index);
                }
            }
            _ => self.others.push(index),
        }
        self.changes.push((path.clone(), change));
        Version(index + 1)
    }

    /// Each change holds only on its own path, so the later version has both.
    fn merge(&mut self, _: &Bool<B>, then: Version, otherwise: Version) -> Version {
        then.max(otherwise)
    }

    fn read(&self, objects: &Objects<B>, version: Version, request: &Request<B>) -> Vec<Cell<B>> {
        let byte = |at| match request.count > 256 && objects.world.is_interrupted() {
            true => Cell::poison(8),
            false => self.byte(objects, version, &at, request.with_provenance),
        };
        each_byte(request.pointer, request.count).map(byte).collect()
    }

    fn written(
        &self,
        objects: &Objects<B>,
        version: Version,
        request: &Request<B>,
        writer: Writer<B>,
    ) -> Vec<Bool<B>> {
        let byte = |at| self.is_written(objects, version, &at, writer);
        each_byte(request.pointer, request.count).map(byte).collect()
    }
}
