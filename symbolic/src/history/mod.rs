//! The fast store. Memory is a graph of layers, each with the writes that led to it. Writes at
//! constant offsets from one pointer share a layer, so they are read back with no comparison of
//! addresses.

mod distance;
mod read;
#[cfg(test)]
mod tests;

use crate::branching::{Branching, Written};
use crate::segment::Contents;
use distance::Bytes;
use irlaw_smt::{Bits, Bool};
use irlaw_spec::memory::{Change, Objects, Pointer, Request, Store, Version, Writer, spelled_out};
use irlaw_spec::value::Cell;
use read::Reader;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The longest fill that is taken byte by byte.
const LONGEST_FILL: usize = 256;

/// A version is the index of a layer.
pub struct History<B> {
    layers: Vec<Layer<B>>,
    /// Layers from here on belong to the current path alone, and may still grow.
    kept: usize,
}

enum Layer<B> {
    Initial,
    /// What a run finds that is resumed in the middle of its function.
    Resumed(Rc<dyn Contents<B>>),
    Merge(Bool<B>, Version, Version),
    /// Bytes at constant offsets from one pointer, each written under a condition.
    Bytes(Version, Pointer<B>, Bytes<B>),
    Other(Version, Change<B>),
}

/// The address as a base and a constant offset, so that nearby accesses are seen to be so.
pub fn split<B: Bits>(pointer: &Pointer<B>) -> (B, i64) {
    let (base, offset) = pointer.address.split_sum();
    (base, offset.to_i128().unwrap_or(0) as i64)
}

/// `offset + index`, wrapped as `address` is.
fn wrap<B: Bits>(address: &B, offset: i64, index: usize) -> i64 {
    let spare = 64 - address.width();
    offset.wrapping_add(index as i64) << spare >> spare
}

/// Whether no defined run reaches one byte through both pointers, and writes it through `a`.
fn never_meet<B: Bits>(
    objects: &Objects<B>,
    a: &Pointer<B>,
    b: &Pointer<B>,
    accessed: bool,
) -> bool {
    (accessed && objects.parameters.are_exclusive(&a.tag, &b.tag).is_surely(true))
        || a.object.equals(&b.object).is_surely(false)
}

impl<B> Default for History<B> {
    fn default() -> Self {
        History { layers: vec![Layer::Initial], kept: 1 }
    }
}

impl<B: Bits> History<B> {
    fn push(&mut self, layer: Layer<B>) -> Version {
        let grows = matches!(layer, Layer::Bytes(..));
        self.layers.push(layer);
        if !grows {
            self.keep();
        }
        Version(self.layers.len() - 1)
    }

    /// A version that has `contents`, whatever was written before.
    pub fn resume(&mut self, contents: Rc<dyn Contents<B>>) -> Version {
        self.push(Layer::Resumed(contents))
    }

    /// The layer under `top` that writes from `start` may join, if there is one.
    fn home(&self, objects: &Objects<B>, mut top: Version, start: &Pointer<B>) -> Option<Version> {
        while let Layer::Bytes(below, to, _) = &self.layers[top.0]
            && top.0 >= self.kept
        {
            if to == start {
                return Some(top);
            }
            top = never_meet(objects, to, start, true).then_some(*below)?;
        }
        None
    }

    fn write(
        &mut self,
        objects: &Objects<B>,
        mut top: Version,
        (pointer, guard): (&Pointer<B>, &Bool<B>),
        cells: Vec<Cell<B>>,
    ) -> Version {
        let (address, offset) = split(pointer);
        let start = Pointer { address, ..pointer.clone() };
        let home = self.home(objects, top, &start).unwrap_or_else(|| {
            top = self.push(Layer::Bytes(top, start, Bytes::new()));
            top
        });
        if let Layer::Bytes(_, _, bytes) = &mut self.layers[home.0] {
            for (index, cell) in cells.into_iter().enumerate() {
                let offset = wrap(&pointer.address, offset, index);
                let entry = match bytes.get(&offset) {
                    Some((before, old)) => (guard.or(before), Cell::select(guard, &cell, old)),
                    None => (guard.clone(), cell),
                };
                bytes.insert(offset, entry);
            }
        }
        top
    }

    fn is_untouched(&self, object: &B) -> bool {
        self.layers.iter().all(|layer| match layer {
            Layer::Bytes(_, to, _)
            | Layer::Other(_, Change::Fill(to, ..) | Change::Copy(to, ..)) => {
                to.object.equals(object).is_surely(false)
            }
            Layer::Other(_, Change::Call(call)) => {
                call.writes.covers_object(object).is_surely(false)
            }
            Layer::Resumed(_) => false,
            _ => true,
        })
    }
}

impl<B: Bits> Store<B> for History<B> {
    fn apply(
        &mut self,
        objects: &Objects<B>,
        top: Version,
        _: &Bool<B>,
        change: Change<B>,
    ) -> Version {
        let count = match &change {
            Change::Fill(_, length, _) => {
                spelled_out(length).filter(|count| *count <= LONGEST_FILL)
            }
            Change::Copy(_, length, _) => spelled_out(length),
            _ => None,
        };
        match (change, count) {
            (_, Some(0)) => top,
            (Change::Write(to, guard, cells), _) => self.write(objects, top, (&to, &guard), cells),
            (Change::Fill(to, _, cell), Some(count)) => {
                self.write(objects, top, (&to, &Bool::yes()), vec![cell; count])
            }
            (Change::Copy(to, _, from), Some(count)) => {
                let cells = self.read(objects, top, &Request::access(&from, count));
                self.write(objects, top, (&to, &Bool::yes()), cells)
            }
            (Change::Reset(object), _) if self.is_untouched(&object) => top,
            (change, _) => self.push(Layer::Other(top, change)),
        }
    }

    fn keep(&mut self) {
        self.kept = self.layers.len();
    }

    fn read(&self, objects: &Objects<B>, version: Version, request: &Request<B>) -> Vec<Cell<B>> {
        Reader { history: self, objects, request }.bytes(version, &mut Default::default())
    }

    fn written(
        &self,
        objects: &Objects<B>,
        version: Version,
        request: &Request<B>,
        writer: Writer<B>,
    ) -> Vec<Bool<B>> {
        Reader { history: self, objects, request }.written(version, writer, &mut Default::default())
    }

    fn merge(&mut self, condition: &Bool<B>, then: Version, otherwise: Version) -> Version {
        if then == otherwise {
            then
        } else {
            self.push(Layer::Merge(condition.clone(), then, otherwise))
        }
    }
}

impl<B: Bits> Branching<B> for History<B> {
    fn writes(&self, version: Version) -> Vec<Written<B>> {
        let (mut open, mut seen, mut writes) = (vec![version], FxHashSet::default(), Vec::new());
        while let Some(version) = open.pop() {
            match &self.layers[version.0] {
                _ if !seen.insert(version) => {}
                Layer::Initial | Layer::Resumed(_) => {}
                Layer::Merge(_, then, otherwise) => open.extend([*otherwise, *then]),
                Layer::Bytes(below, to, bytes) => {
                    let offsets = Vec::from_iter(bytes.keys().copied());
                    let rows = offsets.chunk_by(|a, b| a + 1 == *b);
                    writes.extend(rows.map(|row| Written::Range(to.plus(row[0]), row.len())));
                    open.push(*below);
                }
                Layer::Other(below, change) => {
                    writes.extend(Written::by(change));
                    open.push(*below);
                }
            }
        }
        writes
    }
}
