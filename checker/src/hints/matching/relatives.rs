//! The earlier functions whose code a later one may hold.

use irlaw_ir::{Function, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(super) struct Relative<'m> {
    pub function: &'m Function,
    /// If its code would have come by inlining, the index of the relative that calls it.
    pub caller: Option<usize>,
}

/// The function itself, or those that it may be a copy or a new name of. Then each callee that may
/// have been inlined: one that is called less often than before, or that only such a callee calls.
pub(super) fn of<'m>(before: &'m Module, after: &Module, later: &Function) -> Vec<Relative<'m>> {
    let defined = |name: &str| before.function(name).filter(|it| it.body.is_some());
    let mut stems = later.name.rmatch_indices('.').map(|(at, _)| &later.name[..at]);
    let own = match defined(&later.name).or_else(|| stems.find_map(defined)) {
        Some(own) => vec![own],
        None => {
            let is_gone = |it: &&Function| it.body.is_some() && after.function(&it.name).is_none();
            before.functions.iter().filter(is_gone).collect()
        }
    };
    let mut found = Vec::from_iter(own.iter().map(|&function| Relative { function, caller: None }));
    let mut seen = FxHashSet::from_iter(own.iter().map(|it| it.name.as_str()));
    let left = mentions(later);
    for at in 0.. {
        let Some(&Relative { function, caller }) = found.get(at) else { break };
        let mut callees = Vec::from_iter(mentions(function));
        callees.sort_unstable();
        for (name, count) in callees {
            let is_fewer = caller.is_some() || left.get(name).is_none_or(|left| *left < count);
            let callee = defined(name).filter(|_| is_fewer && seen.insert(name));
            found.extend(callee.map(|function| Relative { function, caller: Some(at) }));
        }
    }
    found
}

/// How often it names each global. A function that is passed on may come to be called.
fn mentions(function: &Function) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    for instruction in function.instructions() {
        instruction.operation.each_operand(|operand| {
            if let Value::Global(name) = &operand.value {
                *counts.entry(name.as_str()).or_default() += 1;
            }
        });
    }
    counts
}
