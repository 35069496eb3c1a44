//! Promises that bytes do not change: `!invariant.load`, `!invariant.group` and `llvm.invariant.start`.
//! Each reaches beyond the run, so a target may only repeat the source's.

use crate::attribute::{attached, metadata_text};
use crate::call::{Effect, Site, callee_name};
use crate::event::{Argument, Use};
use crate::fault::Undefined;
use crate::memory::{Memory, Pointer, Request, Version, is_local, logged, spelled_out};
use crate::run::Run;
use crate::undef::{instance_of_cells, settle};
use crate::value::{Cell, Lane};
use crate::world::Instance;
use irlaw_ir::{Instruction, Operation};
use irlaw_smt::{Bits, Bool};

/// Bytes that stay as they are where `holds`.
pub struct Invariant<B> {
    holds: Bool<B>,
    start: Pointer<B>,
    bytes: Vec<Cell<B>>,
    /// It speaks only to accesses with `!invariant.group`.
    is_group: bool,
}

fn note<B: Bits>(run: &mut Run<B>, start: &Pointer<B>, length: &B) {
    let bytes = logged(run, start, length, false);
    run.events.uses.push((Use::Invariant, bytes));
}

/// Leaves out the runs in which the bytes differ. Undef is compared at rest.
fn require_same<B: Bits>(run: &mut Run<B>, when: &Bool<B>, [old, new]: [&Cell<B>; 2]) {
    if old != new && !when.is_surely(false) {
        let mut cells = [old.clone(), new.clone()];
        instance_of_cells(run.world, Instance::Resting, &mut cells);
        let [old, new] = cells;
        let is_defined = old.undef_mask().or(&new.undef_mask()).is_zero();
        let mut differs = old.poison.differs(&new.poison).or(&old
            .bits
            .xor(&new.bits)
            .and(&old.poison.not())
            .is_nonzero());
        if let Some((a, b)) = old.provenance.as_ref().zip(new.provenance.as_ref()) {
            differs = differs.or(&old.poison.is_zero().and(&a.differs(b)));
        }
        run.undefined_if(
            Bool::all([when.clone(), is_defined, differs]),
            Undefined::Excluded("invariant memory has changed"),
        );
    }
}

/// Holds the bytes that are found at `pointer` against the invariants of one kind.
fn check<B: Bits>(run: &mut Run<B>, pointer: &Pointer<B>, found: &[Cell<B>], is_group: bool) {
    let invariants = std::mem::take(&mut run.invariants);
    for invariant in invariants.iter().filter(|it| it.is_group == is_group) {
        let offset =
            pointer.address.sub(&invariant.start.address).known().and_then(|it| it.to_index());
        let offset =
            offset.filter(|it| !is_group || *it == 0).and_then(|it| invariant.bytes.get(it..));
        let when = invariant.holds.and(&invariant.start.object.equals(&pointer.object));
        offset
            .unwrap_or_default()
            .iter()
            .zip(found)
            .for_each(|(old, new)| require_same(run, &when, [old, new]));
    }
    run.invariants = invariants;
}

pub fn check_read<B: Bits>(run: &mut Run<B>, pointer: &Pointer<B>, found: &[Cell<B>]) {
    check(run, pointer, found, false);
}

/// Whether the function gives a pointer a new `!invariant.group`, which no provenance here records.
pub fn launders(instructions: &[Instruction]) -> bool {
    let mut calls = instructions.iter().filter_map(|it| it.operation.call());
    calls.any(|call| callee_name(call).contains(".invariant.group"))
}

/// The metadata of a `load` or a `store` of `bytes`. Gives the bytes that it loads or stores.
pub fn on_access<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    instruction: &Instruction,
    pointer: &Pointer<B>,
    bytes: Vec<Cell<B>>,
) -> Vec<Cell<B>> {
    let has = |kind: &str| attached(instruction, kind).is_some();
    if !has("invariant.group") && !has("invariant.load") {
        return bytes;
    }
    let pointer = memory.resolve(pointer);
    let place = vec![
        pointer.object.clone(),
        pointer.address.clone(),
        memory.objects.length(bytes.len() as u64),
    ];
    if has("invariant.group") {
        run.approximate("a rewrite that may rest on !invariant.group");
        run.pledge("!invariant.group", place.clone());
        // Only the same value as a pointer is in the same group, and equal bits do not show that.
        let operand = |it: &'_ Instruction| match &it.operation {
            Operation::Load { pointer, .. } | Operation::Store { pointer, .. } => {
                Some(pointer.value.clone())
            }
            _ => None,
        };
        let mut members = run
            .function
            .instructions()
            .iter()
            .filter(|it| attached(it, "invariant.group").is_some());
        let is_fixed = |local| {
            run.function.definition(local).is_none()
                || run.function.body.as_ref().is_some_and(|it| {
                    it.blocks[0]
                        .instructions
                        .contains(&(local.0 as usize - run.function.parameters.len()))
                })
        };
        let is_one_group = members.all(|it| operand(it) == operand(instruction))
            && !matches!(operand(instruction), Some(irlaw_ir::Value::Local(local)) if !is_fixed(local));
        if is_one_group {
            check(run, &pointer, &bytes, true);
            let (holds, start) = (run.state.path.clone(), pointer.clone());
            run.invariants.push(Invariant { holds, start, bytes: bytes.clone(), is_group: true });
        }
    }
    if !has("invariant.load") {
        return bytes;
    }
    note(run, &pointer, &place[2]);
    // The caller's bytes have been the same since the function was entered.
    let is_old = is_local(&pointer.object).not();
    run.approximate_if(&is_old.not(), "!invariant.load of the function's own object");
    let is_constant = run.env.globals.iter().zip(1..).filter(|it| it.0.constant);
    let is_constant = Bool::any(is_constant.map(|it| pointer.object.is(it.1)));
    run.only_if(&is_constant.not(), |run| run.pledge("!invariant.load", place));
    let with_provenance = bytes.iter().all(|it| it.provenance.is_some());
    let request = Request { with_provenance, ..Request::access(&pointer, bytes.len()) };
    let both = memory.read(Version::INITIAL, &request).into_iter().zip(bytes);
    let bytes = Vec::from_iter(both.map(|(old, new)| {
        require_same(run, &is_old, [&old, &new]);
        Cell::select(&is_old, &old, &new)
    }));
    let holds = run.state.path.and(&is_old);
    run.invariants.push(Invariant { holds, start: pointer, bytes: bytes.clone(), is_group: false });
    bytes
}

/// Metadata that no rule reads binds the object that its instruction accesses.
pub fn pledge_for_access<B: Bits>(run: &mut Run<B>, pointer: &Pointer<B>, length: &B) {
    let running = run.function.definition(run.here);
    if running
        .is_some_and(|it| it.operation.call().is_some() && attached(it, "invariant.load").is_some())
    {
        run.approximate("a rewrite that may rest on !invariant.load at a call");
        run.pledge(
            "!invariant.load",
            vec![pointer.object.clone(), pointer.address.clone(), length.clone()],
        );
        note(run, pointer, length);
    }
    let attachments = running.map_or(&[][..], |it| &it.attachments);
    for attachment in attachments {
        let what = match &*attachment.kind {
            "llvm.access.group" => "!llvm.access.group".into(),
            "noalias.addrspace" => {
                format!("!noalias.addrspace {}", metadata_text(run.module, &attachment.node, 1))
            }
            _ => continue,
        };
        run.approximate(format!("a rewrite that may rest on !{}", attachment.kind));
        run.pledge(what, vec![pointer.object.clone()]);
    }
}

/// `llvm.invariant.start` and `end`, whose last arguments are a size and a pointer. Each stays in
/// its place among the calls, with the same bytes.
pub fn mark<B: Bits>(run: &mut Run<B>, memory: &mut Memory<B>, site: &Site<B>, starts: bool) {
    let [size, lane] = [2, 1].map(|back| site.scalar(site.arguments.len() - back));
    let (resting, is_unsettled) = settle(run.world, lane);
    let start = memory.resolve(&Pointer::of(&resting));
    let count = spelled_out(&size.bits).unwrap_or(0);
    let bytes = if count == 0 {
        Vec::new()
    } else {
        memory.read(run.state.memory, &Request::access(&start, count))
    };
    run.approximate("a rewrite that may rest on llvm.invariant.start");
    run.unmodelled_if(
        Bool::constant(count == 0 && !starts),
        "the end of an invariant of unknown size",
    );
    let arguments =
        vec![Argument::Value(vec![Lane::clone(size), resting]), Argument::Copy(bytes.clone())];
    Effect::new(if starts { "invariant.start" } else { "invariant.end" }, arguments)
        .perform(run, memory);
    let length = size.bits.sext(run.env.shapes.pointer_bits());
    note(run, &start, &length.is_negative().select(&B::signed_min(length.width()).not(), &length));
    let path = run.state.path.clone();
    match starts {
        true => run.invariants.push(Invariant {
            holds: path.and(&is_unsettled.not()),
            start,
            bytes,
            is_group: false,
        }),
        false => run
            .invariants
            .iter_mut()
            .filter(|it| !it.is_group)
            .for_each(|it| it.holds = it.holds.and(&path.not())),
    }
}
