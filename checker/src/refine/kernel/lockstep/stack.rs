//! Which calls may reach the stack objects of a function.

use super::code::Variable;
use crate::refine::Program;
use irlaw_ir::{Attributes, BlockId, Call, Cfg, Operand, Operation, Value};
use irlaw_spec::attribute::typed;
use irlaw_spec::call::{callee_name, declared};
use irlaw_spec::promise::Captures;
use rustc_hash::FxHashSet;

pub struct Stack {
    /// The instructions that are given a pointer to a stack object.
    given: FxHashSet<usize>,
    /// For each block, the index from which on a stack object may have escaped.
    escaped_from: Vec<usize>,
    /// The `alloca`s that an `llvm.lifetime.start` names. They are dead until then, even if no run gets there.
    pub starting_dead: FxHashSet<Variable>,
}

/// Whether a call keeps no copy of this argument.
fn only_borrows(program: Program, call: &Call, operand: &Operand) -> bool {
    let at = call.arguments.iter().position(|it| std::ptr::eq(&it.0, operand));
    let keeps_nothing = |list: &Attributes| {
        let Captures { by_return, otherwise } = Captures::of(list);
        by_return == Default::default() && otherwise == Default::default() && !list.has("returned")
    };
    let only_accesses = ["llvm.lifetime.", "llvm.memcpy.", "llvm.memmove.", "llvm.memset."];
    at.is_some_and(|at| {
        let parameter = declared(program.module, call).and_then(|it| it.parameters.get(at));
        only_accesses.iter().any(|it| callee_name(call).starts_with(it))
            || keeps_nothing(&call.arguments[at].1)
            || parameter.is_some_and(|it| keeps_nothing(&it.attributes))
    })
}

impl Stack {
    pub fn of(program: Program, cfg: &Cfg) -> Stack {
        let (function, mut given) = (program.function, FxHashSet::default());
        let blocks = function.body.as_ref().map_or(&[][..], |it| &it.blocks);
        let copies = function.parameters.iter().map(|it| typed(&it.attributes, "byval").is_some());
        let mut points_there = Vec::from_iter(copies);
        let first = points_there.len();
        points_there.resize(first + function.instructions().len(), false);
        let mut escaped_from = vec![usize::MAX; blocks.len()];
        let lines = || {
            let order = cfg.reverse_post_order().iter();
            order.flat_map(|it| blocks[it.index()].instructions.clone().map(move |at| (*it, at)))
        };
        let is_on_stack = |all: &[bool], it: &Operand| matches!(it.value, Value::Local(local) if all[local.0 as usize]);
        for (_, at) in lines() {
            points_there[first + at] = match &function.instructions()[at].operation {
                Operation::Alloca { .. } => true,
                Operation::GetElementPtr { base, .. } => is_on_stack(&points_there, base),
                operation => {
                    operation.call().is_some_and(|it| callee_name(it).starts_with("llvm.stacksave"))
                }
            };
        }
        let mut open: Vec<BlockId> = Vec::new();
        for (block, at) in lines() {
            let operation = &function.instructions()[at].operation;
            operation.each_operand(|operand| {
                if !is_on_stack(&points_there, operand) {
                    return;
                }
                given.insert(at);
                let stays = match operation {
                    Operation::GetElementPtr { .. } => true,
                    Operation::Load { access, .. } => !access.volatile,
                    Operation::Store { pointer, access, .. } => {
                        !access.volatile && std::ptr::eq(pointer, operand)
                    }
                    _ => operation.call().is_some_and(|it| only_borrows(program, it, operand)),
                };
                if !stays && at < escaped_from[block.index()] {
                    escaped_from[block.index()] = at;
                    open.extend(cfg.successors(block));
                }
            });
        }
        while let Some(block) = open.pop() {
            if std::mem::take(&mut escaped_from[block.index()]) != 0 {
                open.extend(cfg.successors(block));
            }
        }
        let calls = function.instructions().iter().filter_map(|it| it.operation.call());
        let starts = calls.filter(|it| callee_name(it).starts_with("llvm.lifetime.start"));
        let local =
            |it: &Operand| if let Value::Local(local) = it.value { Some(local.0) } else { None };
        Stack {
            given,
            escaped_from,
            starting_dead: starts.filter_map(|it| local(&it.arguments.last()?.0)).collect(),
        }
    }

    pub fn escapes(&self) -> bool {
        self.escaped_from.iter().any(|it| *it != usize::MAX)
    }

    /// Whether the call with this index has no way to a stack object.
    pub fn is_hidden_from(&self, block: BlockId, call: usize) -> bool {
        !self.given.contains(&call) && call < self.escaped_from[block.index()]
    }
}
