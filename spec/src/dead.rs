//! Results that nothing depends on. No pointer escapes through one.

use irlaw_ir::{Body, Operation, Value};

/// Whether the operands can leave the instruction only through its result.
fn only_computes(operation: &Operation) -> bool {
    matches!(
        operation,
        Operation::Binary { .. }
            | Operation::FNeg { .. }
            | Operation::ICmp { .. }
            | Operation::FCmp { .. }
            | Operation::Cast { .. }
            | Operation::Select { .. }
            | Operation::Freeze(_)
            | Operation::ExtractElement { .. }
            | Operation::InsertElement(_)
            | Operation::ShuffleVector { .. }
            | Operation::ExtractValue { .. }
            | Operation::InsertValue { .. }
            | Operation::GetElementPtr { .. }
            | Operation::Phi { .. }
    )
}

/// For each local, whether an access, a call or a terminator depends on it.
pub fn needed(parameters: usize, body: &Body) -> Vec<bool> {
    let mut needed = vec![false; parameters + body.instructions.len()];
    let mut users =
        Vec::from_iter(body.instructions.iter().filter(|it| !only_computes(&it.operation)));
    while let Some(user) = users.pop() {
        user.operation.each_operand(|operand| {
            if let Value::Local(local) = operand.value
                && !std::mem::replace(&mut needed[local.0 as usize], true)
                && let Some(index) = (local.0 as usize).checked_sub(parameters)
            {
                users.push(&body.instructions[index]);
            }
        });
    }
    needed
}
