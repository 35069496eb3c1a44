//! Functions by the names that a user gives them.

use irlaw_ir::{Function, Module, quote};

/// `@name`, as LLVM spells it.
pub fn global(name: &str) -> String {
    format!("@{}", quote(name))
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
