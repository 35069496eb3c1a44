//! The measures of a loop that a transformation changes.

use crate::hints::loops::{Loop, nest};
use crate::hints::matching::{access, is_numbered};
use irlaw_ir::{BinaryOp, Function, Instruction, LocalId, Operand, Operation, Type, Value};
use irlaw_spec::call::callee_name;
use rustc_hash::FxHashSet;

/// The longest chain of additions that is followed from a counter to its next value.
const LONGEST_CHAIN: usize = 256;

pub(super) struct Shape {
    /// The number of instructions, and of the accesses and calls among them, with inner loops.
    pub size: usize,
    pub work: usize,
    /// The most lanes that one of its own instructions has. A scalable vector counts double.
    pub lanes: u32,
    /// The least constant step of a counter.
    pub stride: Option<u64>,
}

impl Shape {
    pub fn of(all: &[Loop], index: usize) -> Shape {
        let found = &all[index];
        let inside =
            Vec::from_iter(nest(all, index).into_iter().flat_map(|it| all[it].instructions()));
        let is_work = |it: &&&Instruction| {
            access(found.function, it).is_some()
                || it.operation.call().is_some_and(|call| !callee_name(call).starts_with("llvm."))
        };
        let lanes = |it: &Instruction| match access(found.function, it).map_or(&it.ty, |it| it.1) {
            Type::Vector { lanes, scalable, .. } => lanes << u32::from(*scalable),
            _ => 1,
        };
        Shape {
            size: inside.len(),
            work: inside.iter().filter(is_work).count(),
            lanes: found.instructions().map(lanes).max().unwrap_or(1),
            stride: stride(found),
        }
    }

    /// Whether a turn goes at least twice as far as one of `earlier`.
    pub fn is_faster_than(&self, earlier: &Shape) -> bool {
        self.stride.is_some_and(|own| own / 2 >= earlier.stride.unwrap_or(1))
    }
}

fn stride(found: &Loop) -> Option<u64> {
    let header = found.body.blocks[found.header_block().index()].instructions.clone();
    let step = |at: usize| {
        let Operation::Phi { incoming, .. } = &found.body.instructions[at].operation else {
            return None;
        };
        let next = &incoming.iter().find(|it| found.contains(it.1))?.0;
        distance(found.function, LocalId((found.function.parameters.len() + at) as u32), next)
    };
    header.filter_map(step).filter(|step| *step != 0).min()
}

/// How much is added to `counter` to give `value`.
fn distance<'m>(function: &'m Function, counter: LocalId, mut value: &'m Operand) -> Option<u64> {
    let mut sum = 0i64;
    for _ in 0..LONGEST_CHAIN {
        let Value::Local(local) = value.value else { return None };
        if local == counter {
            return Some(sum.unsigned_abs());
        }
        let Operation::Binary { op: op @ (BinaryOp::Add | BinaryOp::Sub), left, right, .. } =
            &function.definition(local)?.operation
        else {
            return None;
        };
        let (Value::Bits(words), &Type::Int(width @ 1..=64)) = (&right.value, &right.ty) else {
            return None;
        };
        let step = (words.first().map_or(0, |it| it << (64 - width)) as i64) >> (64 - width);
        sum = if *op == BinaryOp::Add { sum.wrapping_add(step) } else { sum.wrapping_sub(step) };
        value = left;
    }
    None
}

/// The names of a loop's own blocks and values.
pub(super) fn names<'m>(found: &Loop<'m>) -> FxHashSet<&'m str> {
    let blocks = found.own.iter().map(|it| found.block_name(*it));
    let all = blocks.chain(found.instructions().map(|it| it.name.as_str()));
    all.filter(|name| !is_numbered(name)).collect()
}

/// The unroller calls the copies of `x` for the later turns `x.1`, `x.2` and so on. This gives `x`.
pub(super) fn unrolled_from(name: &str) -> Option<&str> {
    let (stem, turn) = name.rsplit_once('.')?;
    (is_numbered(turn) && !turn.is_empty() && !turn.starts_with('0')).then_some(stem)
}
