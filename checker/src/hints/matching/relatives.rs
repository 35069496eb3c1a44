//! The earlier functions whose code a later one may hold.

use super::names::stems;
use irlaw_ir::{Function, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Copy)]
pub(super) struct Relative<'m> {
    pub function: &'m Function,
    /// If its code would have come by inlining, the index of the relative that calls it.
    pub caller: Option<usize>,
}

/// Finds the earlier function of which a later one is the new state, a copy or a new name.
pub(super) struct Forebears<'m> {
    before: &'m Module,
    /// The definitions whose names only the earlier module has, and how many only the later has.
    gone: Vec<&'m Function>,
    new: usize,
}

impl<'m> Forebears<'m> {
    pub fn new(before: &'m Module, after: &Module) -> Self {
        let is_only =
            |it: &Function, other: &Module| it.body.is_some() && other.function(&it.name).is_none();
        let gone = before.functions.iter().filter(|it| is_only(it, after)).collect();
        Forebears {
            before,
            gone,
            new: after.functions.iter().filter(|it| is_only(it, before)).count(),
        }
    }

    pub fn gone(&self) -> impl Iterator<Item = &'m Function> {
        self.gone.iter().copied()
    }

    /// By its name, or the stem of one such as `f.specialized.1`. Otherwise it must have the code of
    /// one that is gone, or the parameters of the only one.
    pub fn of(&mut self, later: &Function) -> Option<&'m Function> {
        stems(&later.name).find_map(|it| defined(self.before, it)).or_else(|| {
            let has_its_types = |it: &Function| {
                it.parameters.iter().map(|it| &it.ty).eq(later.parameters.iter().map(|it| &it.ty))
            };
            let is_only = self.gone.len() == 1 && self.new == 1;
            let at = self
                .gone
                .iter()
                .position(|it| is_same_code(it, later) || is_only && has_its_types(it))?;
            Some(self.gone.remove(at))
        })
    }
}

fn defined<'m>(module: &'m Module, name: &str) -> Option<&'m Function> {
    module.function(name).filter(|it| it.body.is_some())
}

/// Whether they differ at most in names and metadata.
pub(super) fn is_same_code(one: &Function, other: &Function) -> bool {
    let operations = [one, other].map(|it| it.instructions().iter().map(|it| &it.operation));
    let [one, other] = operations;
    one.eq(other)
}

/// The forebear `own`, and then each callee that may have been inlined: one that is called less often
/// than before, or that only such a callee calls.
pub(super) fn of<'m>(before: &'m Module, own: &'m Function, later: &Function) -> Vec<Relative<'m>> {
    let mut found = vec![Relative { function: own, caller: None }];
    let mut seen = FxHashSet::from_iter([own.name.as_str()]);
    let left = mentions(later);
    for at in 0.. {
        let Some(&Relative { function, caller }) = found.get(at) else { break };
        let mut callees = Vec::from_iter(mentions(function));
        callees.sort_unstable();
        for (name, count) in callees {
            let is_fewer = caller.is_some() || left.get(name).is_none_or(|left| *left < count);
            let callee = defined(before, name).filter(|_| is_fewer && seen.insert(name));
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
