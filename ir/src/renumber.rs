//! Gives the locals and the blocks of an operation other numbers.

use crate::{BlockId, Call, MetadataKind, Operand, Operation, Value};
use std::sync::Arc;

/// Replaces each local by what `real` gives for it, and each block by what `real_block` does.
pub fn renumber(
    operation: &mut Operation,
    real: impl Fn(u32) -> u32 + Copy,
    real_block: impl Fn(u32) -> u32 + Copy,
) {
    use Operation::*;
    let value = |operand: &mut Operand| renumber_operand(operand, real);
    let block = |block: &mut BlockId| block.0 = real_block(block.0);
    let edge = |(operand, to): &mut (Operand, BlockId)| {
        value(operand);
        block(to);
    };
    match operation {
        Binary { left: a, right: b, .. }
        | ICmp { left: a, right: b, .. }
        | FCmp { left: a, right: b, .. }
        | ShuffleVector { left: a, right: b, .. }
        | ExtractElement { vector: a, index: b }
        | InsertValue { aggregate: a, element: b, .. }
        | Store { value: a, pointer: b, .. } => [a, b].into_iter().for_each(value),
        FNeg { operand, .. }
        | Cast { operand, .. }
        | Freeze(operand)
        | ExtractValue { aggregate: operand, .. }
        | Load { pointer: operand, .. } => value(operand),
        Select { operands, .. } | InsertElement(operands) => operands.iter_mut().for_each(value),
        Alloca { count: operand, .. } | Ret(operand) => operand.iter_mut().for_each(value),
        GetElementPtr { base, indices, .. } => std::iter::once(base).chain(indices).for_each(value),
        Phi { incoming, .. } => incoming.iter_mut().for_each(edge),
        Call(call) => renumber_call(call, real),
        Jump(to) => block(to),
        Branch { condition, then, otherwise } => {
            value(condition);
            [then, otherwise].into_iter().for_each(block);
        }
        Switch { value: operand, default, cases } => {
            value(operand);
            block(default);
            cases.iter_mut().for_each(edge);
        }
        Other { successors, parts, .. } => {
            successors.iter_mut().for_each(block);
            parts.call.iter_mut().for_each(|call| renumber_call(call, real));
            parts.operands.iter_mut().for_each(value);
        }
        Unreachable => {}
    }
}

fn renumber_call(call: &mut Call, real: impl Fn(u32) -> u32 + Copy) {
    let value = |operand: &mut Operand| renumber_operand(operand, real);
    value(&mut call.callee);
    call.arguments.iter_mut().for_each(|argument| value(&mut argument.0));
    call.bundles.iter_mut().flat_map(|bundle| &mut bundle.1).for_each(value);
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
