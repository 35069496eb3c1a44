//! How far strings must be followed, so that a run gets to each side of a test on their length.

use crate::call::callee_name;
use irlaw_ir::{BinaryOp, Function, Instruction, Module, Operand, Operation, Type, Value};

/// A number that is about `(length - offset) / scale`, for a length that comes from the C library.
#[derive(Clone, Copy)]
struct Derived {
    offset: u64,
    scale: u64,
}

impl Derived {
    /// The length at which it is `constant` away from zero.
    fn length_at(self, constant: u64) -> u64 {
        self.offset.saturating_add(constant.saturating_mul(self.scale))
    }

    fn after(self, op: BinaryOp, constant: u64) -> Derived {
        let scaled = |by: u64| Derived { scale: self.scale.saturating_mul(by.max(1)), ..self };
        match op {
            BinaryOp::Add | BinaryOp::Sub => Derived { offset: self.length_at(constant), ..self },
            BinaryOp::UDiv | BinaryOp::SDiv => scaled(constant),
            BinaryOp::LShr | BinaryOp::AShr if constant < 31 => scaled(1 << constant),
            _ => self,
        }
    }
}

/// How far an integer constant is from zero. One that no string gets to counts as none.
fn magnitude(operand: &Operand) -> Option<u64> {
    let (Value::Bits(words), Type::Int(width)) = (&operand.value, &operand.ty) else { return None };
    let (word, unused) = (*words.first()?, 64 - (*width).min(64));
    let is_signed = *width > 8;
    let size = if is_signed { (((word << unused) as i64) >> unused).unsigned_abs() } else { word };
    (size < (1 << 31) - 1).then_some(size)
}

/// The greatest length that `function` may tell from its neighbours by a constant.
pub fn compared_length(module: &Module, function: &Function) -> u64 {
    let instructions = function.instructions();
    let is_measure = |it: &Instruction| {
        let name = it.operation.call().map_or("", callee_name);
        super::is_listed(name)
            && (it.ty == Type::Ptr(0)
                || it.ty == Type::Int(module.layout.pointer_bits(0))
                || name.contains("printf"))
    };
    if !instructions.iter().any(is_measure) {
        return 0;
    }
    let (mut known, mut most) = (vec![None::<Derived>; function.parameters.len()], 0);
    for instruction in instructions {
        let (mut from, mut constant) = (None, 0);
        instruction.operation.each_operand(|operand| match operand.value {
            Value::Local(local) => {
                let own = known.get(local.0 as usize).copied().flatten();
                from = from.into_iter().chain(own).max_by_key(|it: &Derived| it.length_at(1));
            }
            _ => constant = magnitude(operand).unwrap_or(0).max(constant),
        });
        let (is_test, result) = match &instruction.operation {
            Operation::ICmp { .. } | Operation::Switch { .. } => (true, None),
            Operation::Binary { op, .. } => (true, from.map(|it| it.after(*op, constant))),
            Operation::Call(call) => {
                let is_arithmetic = callee_name(call).starts_with("llvm.")
                    && !matches!(instruction.ty, Type::Void | Type::Ptr(_));
                (is_arithmetic, from.filter(|_| is_arithmetic))
            }
            Operation::Load { .. } => (false, None),
            _ => (false, from),
        };
        most = from.filter(|_| is_test).map_or(most, |it| it.length_at(constant).max(most));
        known.push(is_measure(instruction).then_some(Derived { offset: 0, scale: 1 }).or(result));
    }
    most
}
