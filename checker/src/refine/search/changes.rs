//! Which blocks of the target have changed. A block is unchanged if the source has one that does
//! the same to operands that were made in the same way, whatever their names are.

use crate::refine::{Pair, Program};
use irlaw_ir::{BlockId, Body, Instruction, Metadata, MetadataKind, Module, Operation, Value};
use irlaw_smt::digest;
use rustc_hash::FxHashSet;

/// How many definitions an operand is followed back through, and how many nodes metadata is.
const DEPTH: usize = 3;

fn of_metadata(module: &Module, node: &Metadata, depth: usize) -> u64 {
    match (module.tuple(node), &node.kind) {
        (Some(_), _) if depth == 0 => 0,
        (Some(all), _) => {
            digest(Vec::from_iter(all.iter().map(|it| of_metadata(module, it, depth - 1))))
        }
        (None, MetadataKind::String(_) | MetadataKind::Value(_)) => {
            digest(module.source.slice(node.span))
        }
        (None, _) => 0,
    }
}

/// An instruction without its local names. Loop hints and debug information change no run.
fn of_text(module: &Module, instruction: &Instruction) -> u64 {
    let words = module.source.slice(instruction.span).split([' ', ',', '(', ')']);
    let words = words.take_while(|it| !it.starts_with('!'));
    let words = words.filter(|it| !it.is_empty() && !it.starts_with(['%', '#']));
    let attachments =
        instruction.attachments.iter().filter(|it| it.kind != "dbg" && it.kind != "llvm.loop");
    let attachments = attachments.map(|it| (&it.kind, of_metadata(module, &it.node, DEPTH)));
    let attributes = instruction.operation.call().map(|it| format!("{:?}", it.function_attributes));
    digest((Vec::from_iter(words), Vec::from_iter(attachments), attributes))
}

/// For each block: its instructions, and what it hands to phis.
fn fingerprints(program: Program, body: &Body) -> Vec<u64> {
    let parameters = program.function.parameters.len();
    let texts = body.instructions.iter().map(|it| of_text(program.module, it));
    let mut locals = Vec::from_iter((0..parameters as u64).chain(texts));
    let of_value = |locals: &[u64], value: &Value| match value {
        Value::Local(local) => locals[local.0 as usize],
        Value::Bits(words) => digest(words),
        other => digest(std::mem::discriminant(other)),
    };
    for _ in 0..DEPTH {
        let before = locals.clone();
        for (own, instruction) in locals[parameters..].iter_mut().zip(&body.instructions) {
            instruction
                .operation
                .each_operand(|it| *own = digest((*own, of_value(&before, &it.value))));
        }
    }
    let mut blocks = Vec::from_iter(
        body.blocks.iter().map(|it| digest(&locals[parameters..][it.instructions.clone()])),
    );
    for instruction in &body.instructions {
        if let Operation::Phi { incoming, .. } = &instruction.operation {
            for (operand, from) in incoming {
                blocks[from.index()] =
                    digest((blocks[from.index()], of_value(&locals, &operand.value)));
            }
        }
    }
    blocks
}

/// A block that only jumps to one without phis does nothing, and so is never among them.
pub fn changed_blocks(pair: Pair, [old, new]: [&Body; 2]) -> FxHashSet<BlockId> {
    let known = FxHashSet::from_iter(fingerprints(pair.src, old));
    let does_nothing = |block| match new.block(block)[0].operation {
        Operation::Jump(next) => !matches!(new.block(next)[0].operation, Operation::Phi { .. }),
        _ => false,
    };
    let blocks = fingerprints(pair.tgt, new).into_iter().zip((0..).map(BlockId));
    blocks.filter(|it| !known.contains(&it.0) && !does_nothing(it.1)).map(|it| it.1).collect()
}
