//! Gives the locals and the blocks of an operation other numbers.

use crate::{BlockId, Call, MetadataKind, Operand, Operation, Value};
use std::sync::Arc;

/// Replaces each local by what `real` gives for it, and each block by what `real_block` does.
pub fn renumber(
    operation: &mut Operation,
    real: impl Fn(u32) -> u32 + Copy,
    real_block: impl Fn(u32) -> u32 + Copy,
) {
    operation.each_operand_mut(|operand| renumber_operand(operand, real));
    let block = |block: &mut BlockId| block.0 = real_block(block.0);
    match operation {
        Operation::Phi { incoming, .. } => incoming.iter_mut().for_each(|it| block(&mut it.1)),
        Operation::Jump(to) => block(to),
        Operation::Branch { then, otherwise, .. } => [then, otherwise].into_iter().for_each(block),
        Operation::Switch { default, cases, .. } => {
            cases.iter_mut().map(|it| &mut it.1).chain([default]).for_each(block);
        }
        Operation::Other { successors, .. } => successors.iter_mut().for_each(block),
        _ => {}
    }
}

impl Operation {
    /// Visits each operand, in the order of [`Operation::each_operand`].
    pub fn each_operand_mut(&mut self, mut visit: impl FnMut(&mut Operand)) {
        use Operation::*;
        match self {
            Binary { left: a, right: b, .. }
            | ICmp { left: a, right: b, .. }
            | FCmp { left: a, right: b, .. }
            | ShuffleVector { left: a, right: b, .. }
            | ExtractElement { vector: a, index: b }
            | InsertValue { aggregate: a, element: b, .. }
            | Store { value: a, pointer: b, .. } => [a, b].into_iter().for_each(visit),
            FNeg { operand, .. }
            | Cast { operand, .. }
            | Freeze(operand)
            | ExtractValue { aggregate: operand, .. }
            | Load { pointer: operand, .. }
            | Branch { condition: operand, .. } => visit(operand),
            Select { operands, .. } | InsertElement(operands) => {
                operands.iter_mut().for_each(visit)
            }
            Alloca { count: operand, .. } | Ret(operand) => operand.iter_mut().for_each(visit),
            GetElementPtr { base, indices, .. } => {
                std::iter::once(base).chain(indices).for_each(visit)
            }
            Phi { incoming, .. } => incoming.iter_mut().for_each(|edge| visit(&mut edge.0)),
            Switch { value, cases, .. } => {
                std::iter::once(value).chain(cases.iter_mut().map(|it| &mut it.0)).for_each(visit);
            }
            Call(call) => operands_of(call).for_each(visit),
            Other { parts, .. } => {
                let called = parts.call.iter_mut().flat_map(|call| operands_of(call));
                called.chain(&mut parts.operands).for_each(visit);
            }
            Jump(_) | Unreachable => {}
        }
    }
}

fn operands_of(call: &mut Call) -> impl Iterator<Item = &mut Operand> {
    let arguments = call.arguments.iter_mut().map(|argument| &mut argument.0);
    let bundled = call.bundles.iter_mut().flat_map(|bundle| &mut bundle.1);
    std::iter::once(&mut call.callee).chain(arguments).chain(bundled)
}

fn renumber_operand(operand: &mut Operand, real: impl Fn(u32) -> u32) {
    match &mut operand.value {
        Value::Local(local) => local.0 = real(local.0),
        Value::Metadata(metadata) => {
            if let MetadataKind::Value(inner) = &mut Arc::make_mut(metadata).kind {
                renumber_operand(inner, real);
            }
        }
        _ => {}
    }
}
