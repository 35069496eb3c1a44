//! A *slot* is a part of a local of the source that is only ever loaded and stored whole, at one type.
//! It is a variable, which starts as undef, so the target need not have it. A load from it is refined
//! by what was last stored, and whatever may go wrong at an access only makes the source undefined.

use super::code::Variable;
use super::graph::{are_apart, offset, signed};
use super::role::is_plain;
use crate::refine::{Pair, Program};
use irlaw_ir::{Operand, Operation, Type, Value};
use irlaw_spec::call::callee_name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Clone, PartialEq)]
pub enum SlotUse {
    Load(Variable),
    Store(Variable),
    /// These slots become undef. There are none for an instruction that only gives an address.
    Clear(Vec<(Variable, Type)>),
}

pub struct Slots {
    /// The variable of the first instruction.
    pub first: Variable,
    /// By the index of the instruction.
    pub uses: FxHashMap<usize, SlotUse>,
}

/// The uses of one local.
#[derive(Default)]
struct Local<'a> {
    /// The loads and stores, with their offsets and types.
    accesses: Vec<(usize, i64, &'a Type)>,
    /// The `alloca`, and each start of its lifetime.
    starts: Vec<usize>,
    /// What gives an address in it, and each end of its lifetime.
    others: Vec<usize>,
    space: u32,
}

/// The source has slots only if the target has no local that could be one. Else both keep theirs
/// in memory. A local that nothing uses is left out on either side.
pub fn of(pair: Pair) -> [Slots; 2] {
    let [old, new] = [pair.src, pair.tgt].map(locals);
    let is_used = |it: &Local| !it.accesses.is_empty() || it.starts.len() + it.others.len() > 1;
    let promotes = !new.iter().any(is_used);
    [(pair.src, old, promotes), (pair.tgt, new, false)].map(|(program, mut locals, promotes)| {
        locals.retain(|it| promotes || !is_used(it));
        slots_in(program, &locals)
    })
}

fn slots_in(program: Program, locals: &[Local]) -> Slots {
    let (first, instructions) =
        (program.function.parameters.len(), program.function.instructions());
    let (mut uses, mut next) = (FxHashMap::default(), (first + instructions.len()) as Variable);
    for local in locals {
        let mut slots = BTreeMap::new();
        for &(at, start, ty) in &local.accesses {
            let slot = slots.entry(start).or_insert_with(|| (next, ty.clone())).0;
            next = next.max(slot + 1);
            let is_load = matches!(instructions[at].operation, Operation::Load { .. });
            uses.insert(at, if is_load { SlotUse::Load(slot) } else { SlotUse::Store(slot) });
        }
        let all = SlotUse::Clear(slots.into_values().collect());
        uses.extend(local.starts.iter().map(|at| (*at, all.clone())));
        uses.extend(local.others.iter().map(|at| (*at, SlotUse::Clear(Vec::new()))));
    }
    Slots { first: first as Variable, uses }
}

/// The locals of the entry block whose parts could all be slots.
fn locals(Program { module, function }: Program<'_>) -> Vec<Local<'_>> {
    let (Some(body), layout) = (&function.body, &module.layout) else { return Vec::new() };
    let index = |operand: &Operand| match operand.value {
        Value::Local(local) => (local.0 as usize).checked_sub(function.parameters.len()),
        _ => None,
    };
    let number = |it: &Operand| match &it.value {
        Value::Bits(words) => signed(&it.ty, words),
        _ => None,
    };
    // For each instruction that gives a known address in a local: its `alloca`, and the offset.
    let mut addresses: FxHashMap<usize, (usize, i64)> = FxHashMap::default();
    let mut locals: BTreeMap<usize, Local> = BTreeMap::new();
    for (at, instruction) in body.instructions.iter().enumerate() {
        match (&instruction.operation, &instruction.ty) {
            (Operation::Alloca { count: None, .. }, &Type::Ptr(space))
                if body.blocks[0].instructions.contains(&at) =>
            {
                addresses.insert(at, (at, 0));
                locals.insert(at, Local { starts: vec![at], space, ..Local::default() });
            }
            (Operation::GetElementPtr { source, base, indices, .. }, Type::Ptr(_)) => {
                let moved =
                    index(base).and_then(|it| addresses.get(&it)).and_then(|(local, start)| {
                        Some((
                            *local,
                            start.checked_add(offset(
                                layout,
                                source,
                                indices.iter().map(number),
                            )?)?,
                        ))
                    });
                addresses.extend(moved.map(|it| (at, it)));
            }
            _ => {}
        }
    }
    let mut refused = FxHashSet::default();
    for (at, instruction) in body.instructions.iter().enumerate() {
        let operation = &instruction.operation;
        let callee = if let Operation::Call(call) = operation { callee_name(call) } else { "" };
        operation.each_operand(|operand| {
            let Some(&(own, start)) = index(operand).and_then(|it| addresses.get(&it)) else {
                return;
            };
            let local = locals.entry(own).or_default();
            match operation {
                Operation::Load { access, .. } if is_plain(access) => {
                    local.accesses.push((at, start, &instruction.ty));
                }
                Operation::Store { value, pointer, access }
                    if is_plain(access) && std::ptr::eq(pointer, operand) =>
                {
                    local.accesses.push((at, start, &value.ty));
                }
                Operation::GetElementPtr { .. } if addresses.contains_key(&at) => {
                    local.others.push(at)
                }
                _ if callee.starts_with("llvm.lifetime.start") && index(operand) == Some(own) => {
                    local.starts.push(at);
                }
                _ if callee.starts_with("llvm.lifetime.end") => local.others.push(at),
                _ => _ = refused.insert(own),
            }
        });
    }
    let has_separate_parts = |local: &Local| {
        let mut parts = Vec::from_iter(local.accesses.iter().map(|it| (it.1, it.2)));
        parts.sort_by_key(|it| it.0);
        parts.dedup();
        let bytes = |(start, ty): (i64, &Type)| {
            Some((start, layout.store_size(ty, 1).filter(|it| *it > 0)?))
        };
        let rows: Option<Vec<_>> = parts.into_iter().map(bytes).collect();
        rows.is_some_and(|it| it.windows(2).all(|it| are_apart(layout, local.space, it[0], it[1])))
    };
    let kept =
        locals.into_iter().filter(|it| !refused.contains(&it.0) && has_separate_parts(&it.1));
    kept.map(|it| it.1).collect()
}
