//! Rewrites that cannot be judged one function at a time.
//!
//! A pass over a whole module or over the call graph may use what it knows of a function's callers
//! and callees. A pair stands alone, so a right rewrite of such a pass could be refuted.

use super::names::global;
use crate::refine::{Pair, Place, Program, Side, Verdict, symbols_used};
use irlaw_ir::{GlobalKind, Instruction, Module, Name, Operation, Value};
use rustc_hash::FxHashMap;

/// `unsupported`, for a cause that lies in the target as a whole.
pub fn unjudged(pair: Pair, what: String) -> Verdict {
    Verdict::Unsupported { what, place: Place { side: Side::Tgt, span: pair.tgt.function.span } }
}

/// What such a pass has done that takes two functions to judge, in words.
pub fn across_functions(pair: Pair) -> Option<String> {
    new_convention(pair)
}

/// Whether such a pass has in effect removed the function. The inliner leaves only `unreachable` in
/// one that has lost its last caller, and it is taken out later.
pub fn is_emptied(Pair { src, tgt }: Pair) -> bool {
    let is_discardable = ["internal", "private", "linkonce", "available_externally"]
        .iter()
        .any(|linkage| src.function.linkage.starts_with(linkage));
    let is_empty = |side: Program| matches!(side.function.instructions(), [only] if only.operation == Operation::Unreachable);
    is_discardable && is_empty(tgt) && !is_empty(src)
}

/// Whether `verdict` is `unsupported` for want of the body of a callee.
pub fn rests_on_callee(pair: Pair, verdict: &Verdict) -> bool {
    let Verdict::Unsupported { place, .. } = verdict else { return false };
    let side = pair.side(place.side);
    side.function.instructions().iter().any(|instruction| match instruction.operation.call() {
        Some(call) if instruction.span == place.span => {
            matches!(&call.callee.value, Value::Global(name) if is_defined(side.module, name))
        }
        _ => false,
    })
}

/// The function has a new calling convention, or a definition that it calls has.
fn new_convention(Pair { src, tgt }: Pair) -> Option<String> {
    let mut names = [&src.function.name].into_iter().chain(callees(src));
    let changed = names.find(|name| match (src.module.function(name), tgt.module.function(name)) {
        (Some(old), Some(new)) => old.body.is_some() && old.convention != new.convention,
        _ => false,
    });
    Some(format!("a new calling convention for {}", global(changed?)))
}

/// That the target calls a definition less often, in words.
pub fn inlining(pair: Pair) -> Option<String> {
    let mut left = FxHashMap::<&Name, usize>::default();
    callees(pair.tgt).for_each(|name| *left.entry(name).or_default() += 1);
    let mut defined = callees(pair.src).filter(|name| is_defined(pair.src.module, name));
    let inlined = defined.find(|name| {
        let count = left.entry(name).or_default();
        std::mem::replace(count, count.saturating_sub(1)) == 0
    });
    Some(format!("a call of {} that is inlined or replaced", global(inlined?)))
}

/// What such a pass may know of the source from the rest of its module, in words.
pub fn module_knowledge(pair: Pair) -> Option<String> {
    if is_local(&pair.src.function.linkage) {
        return Some("a rewrite that may rest on the function's callers".into());
    }
    variable_knowledge(pair).or_else(|| knowledge_of(pair.src, is_defined))
}

/// The part of that which concerns an internal variable, all of whose uses are in the module.
pub fn variable_knowledge(pair: Pair) -> Option<String> {
    knowledge_of(pair.src, |module, name| {
        module
            .global(name)
            .is_some_and(|it| it.kind != GlobalKind::Constant && is_local(&it.linkage))
    })
}

fn knowledge_of(side: Program, is_known: fn(&Module, &str) -> bool) -> Option<String> {
    let name = symbols_used(side).into_iter().filter(|name| is_known(side.module, name)).min()?;
    Some(format!("a rewrite that may rest on what the module does with {}", global(name)))
}

fn is_local(linkage: &str) -> bool {
    matches!(linkage, "internal" | "private")
}

fn is_defined(module: &Module, name: &str) -> bool {
    module.function(name).is_some_and(|function| function.body.is_some())
}

fn callees<'a>(side: Program<'a>) -> impl Iterator<Item = &'a Name> {
    let callee = |instruction: &'a Instruction| match &instruction.operation.call()?.callee.value {
        Value::Global(name) => Some(name),
        _ => None,
    };
    side.function.instructions().iter().filter_map(callee)
}
