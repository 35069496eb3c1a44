//! Which functions the walk takes.

use crate::refine::Program;
use irlaw_ir::{
    Attributes, Call, Flags, FloatKind, Function, Instruction, Operand, Operation, Tail, Type,
    Value,
};
use irlaw_spec::attribute::{
    Position, check_attachments, check_attributes, check_function_attachments,
};
use irlaw_spec::call::{callee_name, declared, has_general_row};
use irlaw_spec::float::Modes;
use irlaw_spec::shape::contains;
use irlaw_spec::vscale::uses_vscale;

/// The meaning of these rests on the text around them, or they do less with a poison operand.
const REFUSED: [&str; 5] = [
    "llvm.is.constant",
    "llvm.objectsize",
    "llvm.experimental.guard",
    "llvm.invariant.",
    "llvm.stackrestore",
];

/// Whether `test` holds of the operation, or of a constant expression in it.
pub fn has_part(operation: &Operation, test: &impl Fn(&Operation) -> bool) -> bool {
    fn in_operand(operand: &Operand, test: &impl Fn(&Operation) -> bool) -> bool {
        match &operand.value {
            Value::Aggregate(parts) => parts.iter().any(|it| in_operand(it, test)),
            Value::Splat(lane) => in_operand(lane, test),
            Value::Expression(inner) => has_part(inner, test),
            _ => false,
        }
    }
    let mut found = test(operation);
    operation.each_operand(|it| found = found || in_operand(it, test));
    found
}

fn is_known_type(ty: &Type) -> bool {
    let is_odd =
        |it: &Type| matches!(it, Type::Other(_) | Type::Byte(_) | Type::Float(FloatKind::PpcFp128));
    !contains(ty, &is_odd)
}

fn has_the_type_of(call: &Call, result: &Type, callee: &Function) -> bool {
    let fixed = call.arguments.iter().take(call.fixed_arguments.unwrap_or(usize::MAX));
    (result, call.fixed_arguments.is_some()) == (&callee.result, callee.variadic)
        && fixed.map(|it| &it.0.ty).eq(callee.parameters.iter().map(|it| &it.ty))
}

/// The walk takes only what the specification has a rule for, and nothing whose meaning rests on
/// the text around it.
pub fn is_admitted(Program { module, function }: Program) -> bool {
    let fits =
        |list: &Attributes, position| check_attributes(list, position, function.span).is_ok();
    let has_known_header = |it: &Function| {
        fits(&it.attributes, Position::Function)
            && fits(&it.return_attributes, Position::Result)
            && it.parameters.iter().all(|it| fits(&it.attributes, Position::Parameter))
    };
    let is_local = |it: &Operand| {
        let definition =
            if let Value::Local(local) = it.value { function.definition(local) } else { None };
        definition.is_some_and(|it| matches!(it.operation, Operation::Alloca { .. }))
    };
    let is_known_call = |call: &Call, ty: &Type| {
        let (name, callee) = (callee_name(call), declared(module, call));
        let has_rule = has_general_row(name) && !REFUSED.iter().any(|it| name.starts_with(it));
        (has_rule || !name.starts_with("llvm."))
            && (call.bundles.is_empty() || name == "llvm.assume")
            && call.tail != Tail::MustTail
            // A marker on poison does nothing, and one on a local does.
            && (!name.starts_with("llvm.lifetime.") || call.arguments.last().is_some_and(|it| is_local(&it.0)))
            && callee.is_none_or(|it| has_known_header(it) && has_the_type_of(call, ty, it))
            && fits(&call.function_attributes, Position::Function)
            && fits(&call.return_attributes, Position::Result)
            && call.arguments.iter().all(|it| fits(&it.1, Position::Parameter))
    };
    let is_known_instruction = |instruction: &Instruction| {
        const OTHERS: [&str; 6] =
            ["invoke", "landingpad", "resume", "atomicrmw", "cmpxchg", "fence"];
        let operation = &instruction.operation;
        let callee = operation.call().map_or("", callee_name);
        let mut has_known_operands = true;
        operation.each_operand(|it| {
            has_known_operands &= match &it.value {
                Value::Metadata(_) => callee == "llvm.experimental.noalias.scope.decl",
                Value::Other(_) => false,
                _ => is_known_type(&it.ty),
            }
        });
        let is_odd = |it: &Operation| match it {
            Operation::Phi { flags, .. } => *flags != Flags::NONE,
            Operation::Other { opcode, .. } => !OTHERS.contains(&&**opcode),
            _ => false,
        };
        callee.starts_with("llvm.dbg.") && instruction.ty == Type::Void
            || has_known_operands
                && is_known_type(&instruction.ty)
                && !has_part(operation, &is_odd)
                && operation.call().is_none_or(|it| is_known_call(it, &instruction.ty))
                && check_attachments(instruction).is_ok()
                && instruction.attachments.iter().all(|it| it.kind != "invariant.group")
    };
    has_known_header(function)
        && !function.attributes.has("strictfp")
        && !function.attributes.has("gc")
        && Modes::of(function) == Modes::default()
        && check_function_attachments(function).is_ok()
        && !uses_vscale(module, function)
        && function.instructions().iter().all(is_known_instruction)
}
