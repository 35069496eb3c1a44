//! Names, as LLVM spells them and as a user gives them.

use irlaw_ir::{Function, Module, Operand, Value, quote};

/// `@name`, as LLVM spells it.
pub fn global(name: &str) -> String {
    format!("@{}", quote(name))
}

/// `%name`, as LLVM spells it.
pub fn local(name: &str) -> String {
    format!("%{}", quote(name))
}

/// The spelling of an operand that is a parameter, a result or a global.
pub fn name_of(function: &Function, operand: &Operand) -> Option<String> {
    match &operand.value {
        Value::Global(name) => Some(global(name)),
        Value::Local(id) => Some(match function.definition(*id) {
            Some(instruction) => local(&instruction.name),
            None => local(&function.parameters[id.0 as usize].name),
        }),
        _ => None,
    }
}

/// Whether `given` is this name: bare, after `@`, or quoted as LLVM would.
pub fn answers_to(name: &str, given: &str) -> bool {
    let bare = given.strip_prefix('@').unwrap_or(given);
    name == given || name == bare || bare.starts_with('"') && quote(name) == bare
}

/// The function with a body that answers to `given`.
pub fn find_definition<'a>(module: &'a Module, given: &str) -> Option<&'a Function> {
    let search = || module.functions.iter().find(|function| answers_to(&function.name, given));
    let found = module.function(given).or_else(|| given.starts_with(['@', '"']).then(search)?);
    found.filter(|function| function.body.is_some())
}
