//! Loop IDs that LLVM does not see.

use crate::hints::entry::{Entry, resolve};
use crate::hints::finding::Finding;
use crate::hints::loops::{Loop, attached, loop_id};
use irlaw_ir::{Metadata, MetadataKind, Module, Span};
use irlaw_spec::hints::Name;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) fn check(module: &Module, loops: &[Loop]) -> Vec<Finding> {
    let latches: FxHashSet<Span> =
        loops.iter().flat_map(|it| &it.latches).map(|latch| latch.span).collect();
    let seen =
        FxHashSet::from_iter(loops.iter().filter_map(Loop::id).map(|id| resolve(module, id).span));
    let around: FxHashMap<Span, &Loop> = (loops.iter())
        .flat_map(|found| {
            found.instructions().filter(|it| loop_id(it).is_some()).map(move |it| (it.span, found))
        })
        .collect();
    let mut findings =
        Vec::from_iter(loops.iter().filter_map(|found| latches_differ(module, found)));
    for (instruction, id) in attached(module) {
        if !latches.contains(&instruction.span) {
            let message =
                "this loop ID is not on the branch of a latch, so LLVM never reads it".to_owned();
            let fix = "move it to each branch that goes back to the loop's header, or delete it";
            // A copy of a loop's ID often stands on the branch into that loop.
            let is_lost = !seen.contains(&resolve(module, id).span)
                && around.get(&instruction.span).is_some_and(|it| loses(module, id, it));
            findings.push(Finding::error("not-on-latch", id.span, message, fix).error_if(is_lost));
        }
        if Entry::of_id(module, id).is_none() {
            let message = "this loop ID does not name itself, so LLVM sees no hints".to_owned();
            let number = if let MetadataKind::Reference(number) = id.kind {
                number.to_string()
            } else {
                "N".to_owned()
            };
            let fix = format!("write `!{number} = distinct !{{!{number}, ...}}`");
            let is_lost = latches.contains(&instruction.span)
                && around.get(&instruction.span).is_some_and(|it| loses(module, id, it));
            let span = resolve(module, id).span;
            findings
                .push(Finding::error("no-self-reference", span, message, fix).error_if(is_lost));
        }
    }
    findings
}

fn latches_differ(module: &Module, found: &Loop) -> Option<Finding> {
    let id = found.latches.iter().find_map(|latch| loop_id(latch))?;
    let other =
        found.latches.iter().find(|latch| loop_id(latch).is_none_or(|it| it.kind != id.kind))?;
    let message = format!(
        "the latches of {} carry different IDs, so LLVM sees no hints",
        found.place(module)
    );
    let fix = format!("put `!llvm.loop {}` on every latch", module.source.slice(id.span));
    let is_lost =
        found.latches.iter().filter_map(|it| loop_id(it)).any(|id| loses(module, id, found));
    Some(Finding::error("latches-differ", other.span, message, fix).error_if(is_lost))
}

/// Whether `id` asks a transformation of `found` for something that LLVM does not see there.
fn loses(module: &Module, id: &Metadata, found: &Loop) -> bool {
    let (written, seen) =
        (Entry::all(module, module.tuple(id).unwrap_or_default()), found.entries(module));
    let asks = |it: &&Entry| {
        it.known_name() < Name::TripCount || it.name.is_some_and(|it| it.contains(".followup_"))
    };
    written
        .iter()
        .filter(asks)
        .any(|hint| seen.iter().all(|it| it.name != hint.name || it.hint != hint.hint))
}
