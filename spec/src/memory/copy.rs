//! `memset`, `memcpy` and `memmove`.

use super::access::{access, log_access, read_bytes, write_bytes};
use super::{Change, Memory, Pointer, Request, is_local, overlap, spelled_out};
use crate::concurrency;
use crate::fault::{Result, Undefined};
use crate::instruction::integer::loses_bits;
use crate::promise::{Field, Label, capture, permission};
use crate::run::Run;
use crate::undef::require_defined;
use crate::value::{Cell, Lane};
use irlaw_ir::Instruction;
use irlaw_smt::{Bits, Bool};

/// The length of a copy or a fill must be defined. If it is zero, the pointers may be anything.
fn range_operands<B: Bits, const N: usize>(
    run: &mut Run<B>,
    pointers: [&Lane<B>; N],
    length: &Lane<B>,
) -> ([Pointer<B>; N], B) {
    let (wide, width) = (require_defined(run, length, "the length").bits, pointers[0].bits.width());
    let length = loses_bits(&wide, false, width).select(&B::ones(width), &wide.zext(width));
    let pointers = run.only_if(&length.is_nonzero(), |run| {
        pointers.map(|lane| Pointer::of(&require_defined(run, lane, "the pointer")))
    });
    (pointers, length)
}

/// `memset`.
pub fn set_memory<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    instruction: &Instruction,
    (to, byte, length): (&Lane<B>, Cell<B>, &Lane<B>),
) -> Result<()> {
    let (([to], length), label) = (range_operands(run, [to], length), Label::of(run, instruction)?);
    let to = run
        .only_if(&length.is_nonzero(), |run| access(run, memory, (&to, &length), 1, true, &label));
    if (concurrency::may_race(run) || concurrency::is_atomic(run))
        && let Some(count) = spelled_out(&length)
    {
        let mut cells = vec![byte; count];
        concurrency::race_on_write(run, memory, &to, &mut cells);
        memory.change(&mut run.state, Change::Write(to, Bool::yes(), cells));
    } else {
        concurrency::race_on_range(run, memory, (&to, &length), |_| byte.clone());
        memory.change(&mut run.state, Change::Fill(to, length, byte));
    }
    Ok(())
}

/// `memmove`, and `memcpy`, whose two ranges must be the same or lie apart.
pub fn copy_memory<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    instruction: &Instruction,
    [to, from, length]: [&Lane<B>; 3],
    may_overlap: bool,
) -> Result<()> {
    let ([to, from], length) = range_operands(run, [to, from], length);
    let label = Label::of(run, instruction)?;
    let fields = label.fields(run, instruction)?;
    let [a, b] = [&to, &from].map(|pointer| memory.resolve(pointer));
    // `noalias` already forbids more.
    if !may_overlap && !memory.objects.parameters.are_exclusive(&a.tag, &b.tag).is_surely(true) {
        let overlaps = overlap(&a, &length, &b, &length).and(&a.address.differs(&b.address));
        run.undefined_if(overlaps, Undefined::OverlappingCopy);
    }
    // To spell out a long copy to an address that is not known takes quadratic time later.
    let is_costly = |count: &usize| {
        *count > 256 && run.world.has_given_inputs() && to.address.known().is_none()
    };
    match (spelled_out(&length).filter(|it| fields.is_some() || !is_costly(it)), fields) {
        (Some(0), _) => {}
        (Some(count), fields) => {
            let mut cells = read_bytes(run, memory, Request::access(&from, count), 1, &label);
            if let Some(fields) = fields {
                copy_fields(run, memory, [&a, &b], &fields, &mut cells);
            }
            write_bytes(run, memory, (&to, cells), &Bool::yes(), 1, &label);
        }
        (None, Some(_)) => return run.unsupported("!tbaa.struct on a copy of unknown length"),
        (None, None) => copy_unlisted(run, memory, [&to, &from], &length, &label),
    }
    Ok(())
}

/// Each field is accessed under its own label, and the bytes between fields become undef.
fn copy_fields<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    [to, from]: [&Pointer<B>; 2],
    fields: &[Field<B>],
    cells: &mut [Cell<B>],
) {
    let count = cells.len() as u64;
    for Field { offset, size, label } in fields.iter().filter(|field| field.offset < count) {
        let length = memory.objects.length((*size).min(count - offset));
        for (pointer, write) in [(from, false), (to, true)] {
            log_access(run, memory, &pointer.plus(*offset as i64), &length, write, label);
        }
    }
    let in_field = |at: u64| fields.iter().any(|it| at >= it.offset && at - it.offset < it.size);
    let between = cells.iter_mut().zip(0..).filter(|(_, at)| !in_field(*at));
    between.for_each(|(cell, _)| *cell = Cell::undef(8));
}

fn copy_unlisted<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    [to, from]: [&Pointer<B>; 2],
    length: &B,
    label: &Label<B>,
) {
    let (from, to) = run.only_if(&length.is_nonzero(), |run| {
        let from = access(run, memory, (from, length), 1, false, label);
        let to = access(run, memory, (to, length), 1, true, label);
        let before = run.state.memory;
        concurrency::race_on_range(run, memory, (&to, length), |offset| {
            let at = Pointer { address: from.address.add(offset), ..from.clone() };
            memory.read(before, &Request::access(&at, 1)).swap_remove(0)
        });
        let objects = &memory.objects;
        let hidden =
            permission::may_hide(run, objects, &from).or(&objects.is_dormant(&from.object));
        run.unmodelled_if(hidden, "a copy of unknown length from memory that attributes restrict");
        capture::note_untracked_copy(run, memory, &is_local(&from.object));
        (from, to)
    });
    memory.escapes.note_copied(&run.state.path, &from.object, &to.object);
    memory.copy(&mut run.state, &to, &from, length);
}
