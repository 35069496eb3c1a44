//! A function is *closed* if it has no callees, globals or lifetimes, uses pointers only to reach
//! numbers, and has only plain attributes. Then an input of `irlaw run` says all that a run depends
//! on, and the evaluator misses no undefined behaviour.

use irlaw_ir::{Attribute, Function, Instruction, Operation, Type, Value};

pub fn is_closed(function: &Function) -> bool {
    let parameters = function.parameters.iter().map(|parameter| &parameter.attributes);
    let lists = parameters.chain([&function.return_attributes, &function.attributes]);
    let mut instructions = function.body.iter().flat_map(|body| &body.instructions);
    !is_pointer(&function.result)
        && lists.flat_map(|list| list.iter()).all(is_plain)
        && instructions.all(stays_inside)
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Ptr(_))
}

fn is_plain(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Word(word) => ["noundef", "noalias", "readonly", "returned"].contains(&&**word),
        Attribute::Range { .. } | Attribute::Align(_) | Attribute::Dereferenceable(_) => true,
        _ => false,
    }
}

fn stays_inside(instruction: &Instruction) -> bool {
    let mut names_outside = false;
    instruction.operation.each_operand(|operand| {
        names_outside |= match &operand.value {
            Value::Global(name) => !name.starts_with("llvm.") || name.starts_with("llvm.lifetime"),
            value => matches!(value, Value::Expression(_) | Value::Metadata(_)),
        }
    });
    let is_plain = match &instruction.operation {
        Operation::Call(call) => call.arguments.iter().all(|it| it.1.iter().len() == 0),
        Operation::Load { .. } => !is_pointer(&instruction.ty),
        Operation::Store { value: operand, .. }
        | Operation::ICmp { left: operand, .. }
        | Operation::Cast { operand, .. } => !is_pointer(&operand.ty),
        _ => true,
    };
    is_plain && !names_outside && instruction.attachments.is_empty()
}
