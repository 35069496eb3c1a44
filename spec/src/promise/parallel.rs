//! `llvm.loop.parallel_accesses`: a loop lists access groups, and so promises that the accesses in
//! them do not depend on each other from turn to turn. No rule checks that, so a target may only
//! repeat the source's promise.

use crate::attribute::attached;
use crate::call::{callee_name, is_opaque};
use crate::memory::{Pointer, spelled_out};
use crate::run::Run;
use irlaw_ir::{BlockId, Body, Cfg, Instruction, Metadata, MetadataKind, Module};
use irlaw_smt::Bits;

pub const PARALLEL_ACCESSES: &str = "llvm.loop.parallel_accesses";

/// An access up to this size is pledged byte by byte, so that a vector may stand for its lanes.
const BYTEWISE: usize = 256;

/// Whether the loop ID `id` lists one of the groups of `access`.
pub fn lists(module: &Module, id: &Metadata, access: &Instruction) -> bool {
    let Some(own) = attached(access, "llvm.access.group") else { return false };
    // A group is an empty node. Any other node is a list of groups.
    let several = module.tuple(own).filter(|it| !it.is_empty());
    let groups = several.unwrap_or(std::slice::from_ref(own));
    let hints = module.tuple(id).unwrap_or_default().iter().filter_map(|it| module.tuple(it));
    let is_list = |hint: &&[Metadata]| matches!(hint.first().map(|it| &it.kind), Some(MetadataKind::String(it)) if it == PARALLEL_ACCESSES);
    let mut listed = hints.filter(is_list).flat_map(|hint| &hint[1..]);
    listed.any(|it| groups.iter().any(|group| group.kind == it.kind))
}

/// The depth of each loop that makes the promise for the instruction at index `at`.
pub fn parallel_depths(module: &Module, body: &Body, cfg: &Cfg, at: usize) -> Vec<u32> {
    let access = &body.instructions[at];
    if attached(access, "llvm.access.group").is_none() {
        return Vec::new();
    }
    let block = BlockId(body.blocks.partition_point(|it| it.instructions.end <= at) as u32);
    let around = std::iter::successors(cfg.loop_of(block), |it| cfg.loops()[*it].parent);
    let promises = |latch: &BlockId| {
        attached(body.terminator(*latch), "llvm.loop").is_some_and(|id| lists(module, id, access))
    };
    let loops = around.map(|it| &cfg.loops()[it]);
    loops.filter(|it| it.latches.iter().all(promises)).map(|it| it.depth).collect()
}

/// Pledges each of `places` for each loop in which the running instruction is parallel.
fn pledge<B: Bits>(run: &mut Run<B>, kind: &str, places: impl Fn() -> Vec<Vec<B>>) {
    let (function, running) = (run.function, run.function.definition(run.here));
    let grouped = running.and_then(|it| attached(it, "llvm.access.group"));
    let Some(body) = grouped.and(function.body.as_ref()) else { return };
    let at = run.here.0 as usize - function.parameters.len();
    for depth in parallel_depths(run.module, body, &Cfg::new(body), at) {
        let what = format!("{PARALLEL_ACCESSES} for a {kind} at loop depth {depth}");
        places().into_iter().for_each(|place| run.pledge(&what, place));
    }
}

pub(crate) fn pledge_access<B: Bits>(
    run: &mut Run<B>,
    start: &Pointer<B>,
    length: &B,
    write: bool,
) {
    let Pointer { object, address, .. } = start;
    let byte = |at| vec![object.clone(), address.add(&address.like(at as u64))];
    let places = || match spelled_out(length).filter(|count| *count <= BYTEWISE) {
        Some(count) => (0..count).map(byte).collect(),
        None => vec![vec![object.clone(), address.clone(), length.clone()]],
    };
    pledge(run, if write { "write" } else { "read" }, places);
}

/// A callee's accesses are not seen, so its place among the effects stands for them.
pub(crate) fn pledge_call<B: Bits>(run: &mut Run<B>, instruction: &Instruction) {
    let grouped = instruction.operation.call().zip(attached(instruction, "llvm.access.group"));
    let callee = grouped.map(|it| callee_name(it.0));
    if callee.is_none_or(|name| name.starts_with("llvm.") && !is_opaque(name)) {
        return;
    }
    let effects = run.state.effects.clone();
    pledge(run, "call", || vec![vec![effects.clone()]]);
}
