//! `malloc`, `calloc` and `realloc`.

use crate::fault::Result;
use crate::instruction::integer::overflows;
use crate::memory::{Change, Memory, Pointer, Storage, allocate, free, is_local};
use crate::promise::{capture, permission};
use crate::run::Run;
use crate::undef::require_defined;
use crate::value::{Cell, Lane};
use crate::world::{Choice, Input};
use irlaw_ir::BinaryOp;
use irlaw_smt::{Bits, Bool};

/// An allocation fails if the size is too large. A function may count on any other to succeed, and
/// never on it to fail. So failure is a choice only if the input says that memory is short.
pub fn succeeds<B: Bits>(run: &Run<B>, size: &B) -> Bool<B> {
    let mut fails = run.world.input(Input::MemoryIsShort, &[], 1).bit(0);
    if !fails.is_surely(false) {
        fails = fails.and(&run.world.choose(Choice::AllocationFails, 1).bit(0));
    }
    size.is_negative().or(&fails).not()
}

/// A heap object is aligned to two pointers.
fn new_object<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    size: &B,
    succeeds: &Bool<B>,
) -> Result<Pointer<B>> {
    let align = u64::from(size.width() / 4).next_power_of_two();
    allocate(run, memory, Storage::Heap, size, align, succeeds)
}

/// `malloc`, and `calloc`, whose bytes are zero. Each gives null if it fails.
pub fn malloc<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    sizes: &[&Lane<B>],
) -> Result<Lane<B>> {
    let sizes = Vec::from_iter(sizes.iter().map(|it| require_defined(run, it, "the size").bits));
    let (size, too_large) = match &sizes[..] {
        [count, each] => (count.mul(each), overflows(BinaryOp::Mul, false, count, each)),
        _ => (sizes[0].clone(), Bool::no()),
    };
    let succeeds = succeeds(run, &size).and(&too_large.not());
    let pointer = new_object(run, memory, &size, &succeeds)?;
    if sizes.len() == 2 {
        memory.change(&mut run.state, Change::Fill(pointer.clone(), size, Cell::new(B::zero(8))));
    }
    Ok(Lane::select(&succeeds, &pointer.lane(), &memory.objects.null()))
}

/// `realloc` copies what fits into a new object, and frees the old one unless it fails. With a size
/// of zero it frees the old one in any case. The new object may lie where the old one did.
pub fn realloc<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    old: &Lane<B>,
    size: &Lane<B>,
) -> Result<Lane<B>> {
    let old = memory.resolve(&Pointer::of(&require_defined(run, old, "the pointer")));
    let (size, old_size) =
        (require_defined(run, size, "the size").bits, memory.objects.bounds(&old.object).1);
    let kept =
        old.address.is_zero().select(&size.like(0), &old_size.ult(&size).select(&old_size, &size));
    let hidden = permission::may_hide(run, &memory.objects, &old).and(&kept.is_nonzero());
    run.unmodelled_if(hidden, "`realloc` of memory that attributes restrict");
    let succeeds = succeeds(run, &size);
    free(run, memory, &old, &succeeds.or(&size.is_zero()));
    let new = new_object(run, memory, &size, &succeeds)?;
    let has_stored = Bool::constant(!memory.stored_parameters.is_empty());
    capture::note_untracked_copy(run, memory, &has_stored.or(&is_local(&old.object)));
    memory.escapes.note_copied(&run.state.path, &old.object, &new.object);
    memory.copy(&mut run.state, &new, &old, &kept);
    Ok(Lane::select(&succeeds, &new.lane(), &memory.objects.null()))
}
