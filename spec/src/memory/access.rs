//! `load` and `store`.

use super::bytes::{decode, encode};
use super::{Change, Memory, Pointer, Request, WILDCARD, is_local, parts};
use crate::attribute::{self, is_aligned};
use crate::call::{Site, callee_name, check_tail_call};
use crate::concurrency::{self, Shared};
use crate::event;
use crate::fault::{Result, Undefined};
use crate::layout::padding_bits;
use crate::promise::{Label, capture, invariant, parallel, permission};
use crate::run::Run;
use crate::shape::Kind;
use crate::undef::require_defined;
use crate::value::{Cell, Lane};
use irlaw_ir::{Access, Instruction, Operand, Type, Value};
use irlaw_smt::{Bits, Bool};

/// An access needs an aligned address, room in a live object, and leave from the attributes.
/// Gives the pointer with the object that it accesses.
pub fn access<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (pointer, length): (&Pointer<B>, &B),
    align: u64,
    write: bool,
    label: &Label<B>,
) -> Pointer<B> {
    refuse_lost_parameters(run, memory, pointer);
    let (pointer, objects) = (memory.resolve(pointer), &memory.objects);
    let is_dormant = objects.is_dormant(&pointer.object).and(&Bool::constant(write));
    run.undefined_if(objects.holds(&pointer, length).not(), Undefined::OutOfBounds);
    run.undefined_if(is_aligned(&pointer.address, align).not(), Undefined::Misaligned);
    run.undefined_if(objects.is_gone(&pointer).or(&is_dormant), Undefined::DeadObject);
    if write {
        run.undefined_if(objects.is_read_only(&pointer.object), Undefined::ReadOnlyObject);
    }
    // Only here is it known which object a pointer from an integer reaches.
    if let Some(site) = run.env.wild_pointers.then(|| running_intrinsic(run)).flatten() {
        check_tail_call(run, objects, &site, &pointer, &Bool::yes());
    }
    permission::check(run, objects, &pointer, write);
    invariant::pledge_for_access(run, &pointer, length);
    parallel::pledge_bytes(run, &pointer, length, write);
    log_access(run, memory, &pointer, length, write, label);
    pointer
}

fn running_intrinsic<'a, B>(run: &Run<'a, B>) -> Option<Site<'a, B>> {
    let instruction = run.function.definition(run.here)?;
    let call = instruction.operation.call().filter(|it| callee_name(it).starts_with("llvm."))?;
    Some(Site::new(run.module, instruction, call))
}

/// A pointer made from an integer no longer says which parameter it is based on.
fn refuse_lost_parameters<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, pointer: &Pointer<B>) {
    let parameters = &memory.objects.parameters;
    let is_limited =
        || parameters.any(|rules| rules.noalias || !rules.may_read || !rules.may_write);
    if run.env.wild_pointers && (is_limited() || !run.promises.allows_any_memory()) {
        run.unmodelled_if(
            pointer.object.is(WILDCARD.into()).and(&Bool::any(memory.exposed().tags)),
            "a pointer to any object (from an integer, or where null is valid) that may be based on a parameter with attributes",
        );
    }
}

pub fn log_access<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    pointer: &Pointer<B>,
    length: &B,
    write: bool,
    label: &Label<B>,
) {
    if !label.is_empty() || memory.objects.parameters.any(|rules| rules.noalias) {
        let access = event::Access { label: label.clone(), ..logged(run, pointer, length, write) };
        run.events.accesses.push(access);
    }
    if run.env.threads.has_atomics || run.env.invariants {
        let is_atomic = concurrency::is_atomic(run)
            && !concurrency::is_private(memory, &pointer.object).is_surely(true);
        let access = logged(run, pointer, length, write);
        run.events
            .uses
            .push((if is_atomic { event::Use::Atomic } else { event::Use::Plain }, access));
    }
}

/// An access that happens now, and has no metadata.
pub(crate) fn logged<B: Bits>(
    run: &Run<B>,
    pointer: &Pointer<B>,
    length: &B,
    write: bool,
) -> event::Access<B> {
    let (path, pointer, length) = (run.state.path.clone(), pointer.clone(), length.clone());
    event::Access {
        path,
        pointer,
        length,
        write,
        label: Label::default(),
        span: run.span,
        time: run.time,
    }
}

/// `writable`: the bytes are loaded and stored back on entry.
pub fn claim_writable<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    pointer: &Pointer<B>,
    bytes: u64,
) {
    let (pointer, objects) = (memory.resolve(pointer), &memory.objects);
    run.undefined_if(objects.is_read_only(&pointer.object), Undefined::Broken("writable"));
    log_access(run, memory, &pointer, &objects.length(bytes), true, &Label::default());
}

/// Reads bytes. A stack object outside its lifetime reads as poison.
pub fn read_bytes<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    request: Request<B>,
    align: u64,
    label: &Label<B>,
) -> Vec<Cell<B>> {
    let length = memory.objects.length(request.count as u64);
    let pointer = &access(run, memory, (request.pointer, &length), align, false, label);
    let is_spoilt =
        memory.spoilt.iter().map(|(when, object)| when.and(&object.equals(&pointer.object)));
    run.unmodelled_if(
        Bool::any(is_spoilt),
        "a read of what a callee was given as `dead_on_return`",
    );
    let mut cells = memory.read(run.state.memory, &Request { pointer, ..request });
    invariant::check_read(run, pointer, &cells);
    concurrency::race_on_read(run, memory, pointer, &mut cells);
    permission::hide_unwritten(run, memory, pointer, &mut cells);
    let dormant = memory.objects.is_dormant(&pointer.object);
    if !dormant.is_surely(false) {
        cells.iter_mut().for_each(|cell| cell.poison = cell.poison.or(&dormant.bits().sext(8)));
    }
    cells
}

/// Writes bytes where `guard` holds.
pub fn write_bytes<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    (pointer, mut cells): (&Pointer<B>, Vec<Cell<B>>),
    guard: &Bool<B>,
    align: u64,
    label: &Label<B>,
) {
    let length = memory.objects.length(cells.len() as u64);
    let pointer =
        run.only_if(guard, |run| access(run, memory, (pointer, &length), align, true, label));
    concurrency::race_on_write(run, memory, &pointer, &mut cells);
    write_unchecked(run, memory, (pointer, cells), guard);
}

/// The same, at a resolved pointer and with no undefined behaviour.
pub fn write_unchecked<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    (pointer, cells): (Pointer<B>, Vec<Cell<B>>),
    guard: &Bool<B>,
) {
    for (cell, at) in cells.iter().zip(0..) {
        if let Some(provenance) = &cell.provenance {
            note_stored(memory, run.state.path.and(guard), provenance, &pointer, at);
        }
    }
    memory.change(&mut run.state, Change::Write(pointer, guard.clone(), cells));
}

/// Whoever reaches an object has the pointers in it. Where pointers can be made from integers,
/// anyone may have a stored one, since its bytes can be loaded as an integer.
fn note_stored<B: Bits>(
    memory: &mut Memory<B>,
    when: Bool<B>,
    provenance: &B,
    start: &Pointer<B>,
    at: i64,
) {
    let (objects, holder) = (&memory.objects, &start.object);
    let is_off_stack = is_local(holder).implies(&objects.is_on_heap(holder));
    let leaves = is_off_stack.and(&parts(provenance).1.is_nonzero());
    if !leaves.is_surely(false) {
        memory.stored_parameters.push((when.and(&leaves), start.plus(at)));
    }
    memory.escapes.add(
        when,
        provenance,
        Some(holder.clone()).filter(|_| !objects.env.wild_pointers),
    );
}

/// The pointer and the alignment of a `load` or `store` of `ty`.
fn place<B: Bits>(
    run: &mut Run<B>,
    pointer: &Lane<B>,
    access: &Access,
    ty: &Type,
) -> (Pointer<B>, u64) {
    let pointer = Pointer::of(&require_defined(run, pointer, "the pointer"));
    (pointer, access.align.unwrap_or_else(|| run.env.shapes.layout.abi_align(ty)))
}

fn has_provenance(kind: Kind) -> bool {
    matches!(kind, Kind::Pointer | Kind::Bit)
}

pub fn read_value<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    pointer: &Pointer<B>,
    ty: &Type,
    align: u64,
    label: &Label<B>,
) -> Result<Vec<Lane<B>>> {
    let bytes = bytes_of(run, memory, (pointer, align), ty, label)?;
    value_of(run, memory, ty, bytes)
}

fn bytes_of<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (pointer, align): (&Pointer<B>, u64),
    ty: &Type,
    label: &Label<B>,
) -> Result<Vec<Cell<B>>> {
    let pieces = run.known(run.env.shapes.pieces(ty))?;
    let with_provenance = pieces.iter().any(|piece| has_provenance(piece.kind));
    Ok(match run.known(run.env.shapes.store_size(ty))? as usize {
        0 => Vec::new(),
        count => {
            let request = Request { with_provenance, ..Request::access(pointer, count) };
            read_bytes(run, memory, request, align, label)
        }
    })
}

/// The value that loaded bytes stand for. Those of a pointer that are loaded as a number expose it,
/// as `ptrtoint` does.
pub fn value_of<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    ty: &Type,
    bytes: Vec<Cell<B>>,
) -> Result<Vec<Lane<B>>> {
    let pieces = run.known(run.env.shapes.pieces(ty))?;
    let numbers = pieces.iter().filter(|piece| !has_provenance(piece.kind));
    let provenances =
        numbers.flat_map(|it| &bytes[it.bytes()]).filter_map(|it| it.provenance.as_ref());
    let (mut provenances, may_expose) =
        (Vec::from_iter(provenances), memory.escapes.holds_secrets());
    provenances.dedup();
    for provenance in provenances {
        capture::note_address_read(run, memory, provenance);
        if may_expose {
            capture::note_number_made(run, memory, provenance, true);
        }
    }
    // A pointer whose bytes disagree has no provenance, and still has their addresses.
    let is_watched = memory.objects.parameters.any(|rules| rules.captures.is_limited());
    for piece in pieces.iter().filter(|piece| is_watched && piece.kind == Kind::Pointer) {
        for row in bytes[piece.bytes()].chunks(piece.width as usize / 8) {
            let whole = Cell::join(row).provenance();
            for own in row.iter().map(Cell::provenance).filter(|own| *own != whole) {
                run.only_if(&own.differs(&whole), |run| {
                    capture::note_address_read(run, memory, &own)
                });
            }
        }
    }
    decode(run, ty, bytes)
}

pub fn load<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    instruction: &Instruction,
    pointer: &Lane<B>,
    access: &Access,
) -> Result<Vec<Lane<B>>> {
    let ((pointer, align), ty) = (place(run, pointer, access, &instruction.ty), &instruction.ty);
    let bytes = match Shared::of(run, memory, instruction, (&pointer, align), access, ty)? {
        Some(shared) => shared.load(run, memory),
        None => {
            let label = Label::of(run, instruction)?;
            bytes_of(run, memory, (&pointer, align), ty, &label)?
        }
    };
    let bytes = invariant::on_access(run, memory, instruction, &pointer, bytes);
    let mut lanes = value_of(run, memory, ty, bytes)?;
    attribute::apply_metadata(run, memory, instruction, &mut lanes)?;
    Ok(lanes)
}

pub fn store<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    instruction: &Instruction,
    (value, lanes): (&Operand, &[Lane<B>]),
    pointer: &Lane<B>,
    access: &Access,
) -> Result<()> {
    let (pointer, align) = place(run, pointer, access, &value.ty);
    let mut bytes = encode(run, &value.ty, lanes)?;
    if value.value == Value::Undef {
        let pieces = run.known(run.env.shapes.pieces(&value.ty))?;
        let whole = pieces.iter().filter(|piece| padding_bits(piece.bits()) == 0);
        whole.for_each(|piece| bytes[piece.bytes()].fill(Cell::undef(8)));
    }
    let bytes = invariant::on_access(run, memory, instruction, &pointer, bytes);
    if let Some(shared) =
        Shared::of(run, memory, instruction, (&pointer, align), access, &value.ty)?
    {
        shared.store(run, memory, bytes);
    } else if !bytes.is_empty() {
        let label = Label::of(run, instruction)?;
        write_bytes(run, memory, (&pointer, bytes), &Bool::yes(), align, &label);
    }
    Ok(())
}
