//! `unordered` accesses differ from plain ones only on a byte that is *contended*: another thread
//! writes it while the function runs. There a plain load gives undef, and a plain store leaves it. An
//! `unordered` load gives any bits, and the same to all its uses.

use super::is_private;
use crate::memory::{Memory, Pointer};
use crate::run::Run;
use crate::value::Cell;
use crate::world::{Choice, Input};
use irlaw_ir::Operation;
use irlaw_smt::{Bits, Bool};

fn is_atomic<B: Bits>(run: &Run<B>) -> bool {
    match run.function.definition(run.here).map(|it| &it.operation) {
        Some(Operation::Load { access, .. } | Operation::Store { access, .. }) => access.atomic,
        Some(Operation::Call(call)) => {
            crate::call::callee_name(call).contains(".element.unordered.atomic")
        }
        _ => false,
    }
}

/// Whether the running instruction is a plain access, and others are `unordered`.
pub fn may_race<B: Bits>(run: &Run<B>) -> bool {
    run.env.races && !is_atomic(run)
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
    } else if run.env.races {
        let is_new = run.world.choose(Choice::Either, 1).bit(0);
        let other =
            |cell: &Cell<B>| Cell { bits: run.world.choose(Choice::Either, 8), ..cell.clone() };
        spoil(run, memory, start, cells, |cell| Cell::select(&is_new, &other(cell), cell));
    }
}

pub fn race_on_write<B: Bits>(
    run: &Run<B>,
    memory: &Memory<B>,
    start: &Pointer<B>,
    cells: &mut [Cell<B>],
) {
    if may_race(run) {
        spoil(run, memory, start, cells, |it| Cell { poison: it.poison.clone(), ..Cell::undef(8) });
    }
}

/// The rules above go byte by byte.
pub fn refuse_unlisted<B: Bits>(run: &mut Run<B>) {
    let what = "a plain copy or fill of unknown length, beside `unordered` accesses";
    run.unmodelled_if(Bool::constant(may_race(run)), what);
}
