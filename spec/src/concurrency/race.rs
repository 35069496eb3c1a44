//! `unordered` accesses differ from plain ones only on a byte that is *contended*: another thread
//! writes it while the function runs. There a plain load gives undef, and a plain store leaves it. An
//! `unordered` load gives any bits, and the same to all its uses.

use super::is_private;
use crate::call::callee_name;
use crate::memory::{Memory, Pointer, parts};
use crate::run::Run;
use crate::undef::{instance_of_cells, moves};
use crate::value::Cell;
use crate::world::{Choice, Input, Instance};
use irlaw_ir::{Operation, Strength, Type, Value};
use irlaw_smt::{Bits, Bool};

/// What the functions of an environment do with atomic accesses.
#[derive(Default)]
pub struct Threads {
    pub has_atomics: bool,
    /// Whether any is `unordered`, so that it matters whether another thread writes a byte.
    races: bool,
    /// Whether any writes a pointer and is no release, so that an earlier release counts for it.
    pub publishes_unordered: bool,
}

impl Threads {
    pub fn note(&mut self, operation: &Operation) {
        let Some(strength) = strength(operation) else { return };
        let mut pointers = 0;
        operation.each_operand(|it| pointers += usize::from(matches!(it.ty, Type::Ptr(_))));
        self.has_atomics = true;
        self.races |= strength == Strength::Unordered;
        self.publishes_unordered |= pointers > 1
            && matches!(strength, Strength::Unordered | Strength::Monotonic | Strength::Acquire);
    }
}

/// The ordering of an atomic operation. For `cmpxchg` it is the one on success.
pub fn strength(operation: &Operation) -> Option<Strength> {
    match operation {
        Operation::Load { access, .. } | Operation::Store { access, .. } => {
            access.ordering.as_ref().map(|it| it.strength)
        }
        Operation::Other { parts, .. } if !parts.orderings.is_empty() => {
            Some(parts.orderings[0].strength)
        }
        _ => operation
            .call()
            .filter(|it| callee_name(it).contains(".element.unordered.atomic"))
            .map(|_| Strength::Unordered),
    }
}

pub fn is_atomic<B: Bits>(run: &Run<B>) -> bool {
    run.function.definition(run.here).is_some_and(|it| strength(&it.operation).is_some())
}

/// Whether the running instruction is a plain access, and others are `unordered`.
pub fn may_race<B: Bits>(run: &Run<B>) -> bool {
    run.env.threads.races && !is_atomic(run)
}

fn is_contended<B: Bits>(run: &Run<B>, memory: &Memory<B>, at: &Pointer<B>) -> Bool<B> {
    let objects = &memory.objects;
    let is_own =
        is_private(memory, &at.object).or(&objects.parameters.has(&at.tag, |it| it.noalias));
    let is_written = run.world.input(Input::Contended, &[at.object.clone(), at.address.clone()], 1);
    Bool::all([is_own.not(), objects.is_read_only(&at.object).not(), is_written.bit(0)])
}

fn spoil<B: Bits>(
    run: &Run<B>,
    memory: &Memory<B>,
    start: &Pointer<B>,
    cells: &mut [Cell<B>],
    by: impl Fn(&Cell<B>) -> Cell<B>,
) {
    for (cell, at) in cells.iter_mut().zip(0..) {
        *cell = Cell::select(&is_contended(run, memory, &start.plus(at)), &by(cell), cell);
    }
}

pub fn race_on_read<B: Bits>(
    run: &Run<B>,
    memory: &Memory<B>,
    start: &Pointer<B>,
    cells: &mut [Cell<B>],
) {
    if may_race(run) {
        spoil(run, memory, start, cells, |_| Cell::undef(8));
    } else if run.env.threads.races {
        let is_new = run.world.choose(Choice::Either, 1).bit(0);
        let other =
            |cell: &Cell<B>| Cell { bits: run.world.choose(Choice::Either, 8), ..cell.clone() };
        spoil(run, memory, start, cells, |cell| Cell::select(&is_new, &other(cell), cell));
    }
}

/// The size of the elements, if an element-wise copy or fill is running.
fn element_size<B: Bits>(run: &Run<B>) -> Option<usize> {
    let call = run.function.definition(run.here)?.operation.call()?;
    let Value::Bits(words) = &call.arguments.last()?.0.value else { return None };
    words.first().map(|it| *it as usize)
}

/// Another thread may find what an `unordered` store writes, from the last effect on. So that is a pledge.
fn pledge_store<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (start, extent): (&Pointer<B>, &[B]),
    cells: &[Cell<B>],
) {
    let [resting, opposite] = [Instance::Resting, Instance::Opposite].map(|instance| {
        let mut cells = cells.to_vec();
        instance_of_cells(run.world, instance, &mut cells);
        cells
    });
    let bytes = resting.iter().chain(&opposite).flat_map(|it| {
        let undef = it.undef.clone().unwrap_or_else(|| it.bits.like(0));
        [it.bits.and(&it.poison.not()), it.poison.clone(), undef, parts(&it.provenance()).0]
    });
    let varies = cells.iter().flat_map(|it| [&it.bits, &it.poison]).map(|it| moves(run.world, it));
    let bytes = bytes.chain([Bool::any(varies).bits()]);
    let place = [&run.state.effects, &start.object, &start.address].into_iter().chain(extent);
    let values = place.cloned().chain(bytes).collect();
    run.only_if(&is_private(memory, &start.object).not(), |run| {
        run.pledge("an `unordered` store", values)
    });
}

pub fn race_on_write<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    start: &Pointer<B>,
    cells: &mut [Cell<B>],
) {
    if run.env.threads.races && is_atomic(run) {
        let size = element_size(run).unwrap_or(cells.len()).max(1);
        for (element, offset) in cells.chunks(size).zip((0..).step_by(size)) {
            pledge_store(run, memory, (&start.plus(offset), &[]), element);
        }
    }
    if may_race(run) {
        spoil(run, memory, start, cells, |it| Cell { poison: it.poison.clone(), ..Cell::undef(8) });
    }
}

/// A copy or a fill whose length is not known. `byte_at` gives what it writes at an offset. The offset
/// of its pledge is an input, and so stands for all.
pub fn race_on_range<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (start, length): (&Pointer<B>, &B),
    byte_at: impl FnOnce(&B) -> Cell<B>,
) {
    let what = "a plain copy or fill of unknown length, beside `unordered` accesses";
    run.unmodelled_if(Bool::constant(may_race(run)), what);
    if is_atomic(run) {
        let offset = run.world.input(Input::Opaque("pledged-byte", 0), &[], length.width());
        let extent = [length.clone(), length.like(element_size(run).unwrap_or(0) as u64)];
        run.only_if(&offset.ult(length), |run| {
            pledge_store(run, memory, (start, &extent), &[byte_at(&offset)])
        });
    }
}
