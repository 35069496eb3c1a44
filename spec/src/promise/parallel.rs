//! `llvm.loop.parallel_accesses`: a loop lists access groups, and so promises that the accesses in
//! them do not depend on each other from turn to turn. No rule checks that, so a target may only
//! repeat the source's promise.

use super::Promises;
use crate::attribute::attached;
use crate::call::callee_name;
use crate::memory::{Pointer, spelled_out};
use crate::run::Run;
use irlaw_ir::{BlockId, Body, Cfg, Instruction, Loop, Metadata, MetadataKind, Module, Operation};
use irlaw_smt::Bits;
use std::collections::BTreeSet;

pub const PARALLEL_ACCESSES: &str = "llvm.loop.parallel_accesses";

/// An access up to this size is pledged byte by byte, so that a vector may stand for its lanes.
const BYTEWISE: usize = 256;

/// The loop of which the promise is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    /// The one whose ID has the hint.
    Itself,
    /// One that a pass makes of it, or of the loop inside it. The hint stands in a followup.
    Followup,
    InnerFollowup,
}

/// Whether LLVM takes the instruction to read or write memory.
pub fn is_access(module: &Module, instruction: &Instruction) -> bool {
    match (&instruction.operation, instruction.operation.call()) {
        (_, Some(call)) => {
            let memory = Promises::of_call(module, call).memory;
            [memory.argument, memory.inaccessible, memory.other]
                .iter()
                .any(|it| it.read || it.write)
        }
        (Operation::Other { opcode, .. }, _) => {
            matches!(&**opcode, "atomicrmw" | "cmpxchg" | "fence" | "va_arg")
        }
        (operation, _) => matches!(operation, Operation::Load { .. } | Operation::Store { .. }),
    }
}

/// The loops of which the ID `id` makes the promise for `access`. What holds of a loop itself holds
/// of those that are made of it.
pub fn subjects(module: &Module, id: &Metadata, access: &Instruction) -> BTreeSet<Subject> {
    let (mut found, mut seen) = (BTreeSet::new(), BTreeSet::new());
    let Some(own) = attached(access, "llvm.access.group") else { return found };
    // A group is an empty node. Any other node is a list of groups.
    let groups = module.tuple(own).filter(|it| !it.is_empty()).unwrap_or(std::slice::from_ref(own));
    let mut lists = vec![(module.tuple(id).unwrap_or_default(), Subject::Itself)];
    while let Some((list, subject)) = lists.pop() {
        for (first, operands) in list.iter().filter_map(|it| module.tuple(it)?.split_first()) {
            let MetadataKind::String(name) = &first.kind else { continue };
            if name == PARALLEL_ACCESSES
                && operands.iter().any(|it| groups.iter().any(|group| group.kind == it.kind))
            {
                found.extend([subject, subject.max(Subject::Followup)]);
            } else if name.contains(".followup_") && seen.insert((first.span.start, subject)) {
                let is_inner = name.contains("unroll_and_jam") && !name.ends_with("outer");
                lists.push((
                    operands,
                    subject.max(if is_inner { Subject::InnerFollowup } else { Subject::Followup }),
                ));
            }
        }
    }
    found
}

/// A function's loops, and what they promise.
pub struct Nests<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
    pub cfg: &'a Cfg,
}

impl Nests<'_> {
    fn around(&self, at: usize) -> impl Iterator<Item = &Loop> {
        let block =
            BlockId(self.body.blocks.partition_point(|it| it.instructions.end <= at) as u32);
        let indices =
            std::iter::successors(self.cfg.loop_of(block), |it| self.cfg.loops()[*it].parent);
        indices.map(|it| &self.cfg.loops()[it])
    }

    /// LLVM sees an ID only if each latch has it.
    fn subjects(&self, found: &Loop, at: usize) -> BTreeSet<Subject> {
        let ids = Vec::from_iter(
            found.latches.iter().map(|it| attached(self.body.terminator(*it), "llvm.loop")),
        );
        let id = ids[0].filter(|id| ids.iter().all(|it| it.is_some_and(|it| it.kind == id.kind)));
        id.map(|id| subjects(self.module, id, &self.body.instructions[at])).unwrap_or_default()
    }

    /// Each promise for the instruction at index `at`, with the depth of the loop that makes it.
    pub fn promises(&self, at: usize) -> Vec<(u32, Subject)> {
        let is_grouped = attached(&self.body.instructions[at], "llvm.access.group").is_some();
        let loops = is_grouped.then(|| self.around(at)).into_iter().flatten();
        loops
            .flat_map(|found| self.subjects(found, at).into_iter().map(|it| (found.depth, it)))
            .collect()
    }

    /// Tells the access at `at` from the others in loops of this depth, unless all have the promise.
    /// Only then may a pass merge, split and reorder them, and keep it.
    fn rank(&self, at: usize, (depth, subject): (u32, Subject)) -> Option<(usize, usize)> {
        let accesses = (0..self.body.instructions.len())
            .filter(|it| is_access(self.module, &self.body.instructions[*it]));
        let inside = Vec::from_iter(
            accesses.filter_map(|at| Some((at, self.around(at).find(|it| it.depth == depth)?))),
        );
        let is_whole =
            inside.iter().all(|(at, found)| self.subjects(found, *at).contains(&subject));
        (!is_whole).then(|| (inside.partition_point(|it| it.0 < at), inside.len()))
    }
}

/// Pledges each of `places` for each promise that is made for the running instruction.
fn pledge<B: Bits>(run: &mut Run<B>, kind: &str, places: impl Fn() -> Vec<Vec<B>>) {
    let (function, running) = (run.function, run.function.definition(run.here));
    let grouped = running.and_then(|it| attached(it, "llvm.access.group"));
    let Some(body) = grouped.and(function.body.as_ref()) else { return };
    let (at, cfg) = (run.here.0 as usize - function.parameters.len(), Cfg::new(body));
    let nests = Nests { module: run.module, body, cfg: &cfg };
    for (depth, subject) in nests.promises(at) {
        let within = ["", " in a followup", " in a followup for the inner loop"][subject as usize];
        let rank = nests
            .rank(at, (depth, subject))
            .map(|(rank, count)| format!(", access {} of {count},", rank + 1));
        let what = format!(
            "{PARALLEL_ACCESSES}{within} for {kind}{} at loop depth {depth}",
            rank.unwrap_or_default()
        );
        places().into_iter().for_each(|place| run.pledge(&what, place));
    }
}

/// For an access whose bytes are known.
pub(crate) fn pledge_bytes<B: Bits>(run: &mut Run<B>, start: &Pointer<B>, length: &B, write: bool) {
    let Pointer { object, address, .. } = start;
    let byte = |at| vec![object.clone(), address.add(&address.like(at as u64))];
    let places = || match spelled_out(length).filter(|count| *count <= BYTEWISE) {
        Some(count) => (0..count).map(byte).collect(),
        None => vec![vec![object.clone(), address.clone(), length.clone()]],
    };
    pledge(run, if write { "a write" } else { "a read" }, places);
}

/// For a call or a volatile or atomic access. Its place among the effects stands for its bytes.
pub(crate) fn pledge_effect<B: Bits>(run: &mut Run<B>, instruction: &Instruction) {
    if attached(instruction, "llvm.access.group").is_none() || !is_access(run.module, instruction) {
        return;
    }
    let kind = match (&instruction.operation, instruction.operation.call().map(callee_name)) {
        (_, Some(name)) if name.starts_with("llvm.masked.") || name.starts_with("llvm.vp.") => {
            return;
        }
        (_, Some(name)) => format!("a call of @{name}"),
        (Operation::Load { access, .. } | Operation::Store { access, .. }, _)
            if !access.volatile && !access.atomic =>
        {
            return;
        }
        (Operation::Load { .. }, _) => "a volatile or atomic load".to_owned(),
        (Operation::Store { .. }, _) => "a volatile or atomic store".to_owned(),
        _ => "an atomic operation".to_owned(),
    };
    let effects = run.state.effects.clone();
    pledge(run, &kind, || vec![vec![effects.clone()]]);
}
