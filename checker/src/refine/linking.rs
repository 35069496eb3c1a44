//! Which global of the source's module each global of the target's is.
//!
//! Mostly it is the one with the same name. But nothing outside a module knows the names of its
//! private globals, so a pass may change those, and a name that is a number only says where the
//! global stands. The answer depends on the two modules alone, so all their functions share it.

use super::Pair;
use irlaw_ir::{Function, Module, Name, Type};
use irlaw_spec::environment::Names;
use irlaw_spec::global::GlobalObject;
use irlaw_spec::shape::Shapes;

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn all_names(module: &Module) -> impl Iterator<Item = &Name> {
    module.globals.iter().map(|it| &it.name).chain(module.functions.iter().map(|it| &it.name))
}

fn has(module: &Module, name: &str) -> bool {
    module.global(name).is_some() || module.function(name).is_some()
}

/// The source's name for the global that the target calls `name`, or a name that the source lacks.
pub fn name_in_source(
    [old, new]: [&Module; 2],
    shapes: Shapes,
    name: &Name,
) -> Result<Name, String> {
    let numbered = |module| all_names(module).filter(|name| is_number(name)).count();
    let defines = |module: &Module| module.function(name).is_some_and(|it| it.body.is_some());
    if defines(new) && !defines(old) && !is_number(name) {
        return Err(format!("a function that only the target's module defines, @{name}"));
    } else if std::ptr::eq(old, new) || (has(old, name) && !is_number(name)) {
        return Ok(name.clone());
    }
    let is_renumbered = numbered(old) != numbered(new);
    let keeps =
        |other: &Module, name: &Name| has(other, name) && !(is_renumbered && is_number(name));
    if keeps(old, name) {
        return Ok(name.clone());
    }
    let own = GlobalObject::new(new, name, shapes)?;
    // The private variables of one module that are like this one, and have no name in the other.
    let likes = |module: &Module, other: &Module| {
        let names = module.globals.iter().map(|it| &it.name).filter(|name| !keeps(other, name));
        let is_like = |name: &&Name| {
            GlobalObject::new(module, name, shapes)
                .is_ok_and(|it| it.is_private && it.with(&own).is_some())
        };
        Vec::from_iter(names.filter(is_like).cloned())
    };
    let (before, after) = (likes(old, new), likes(new, old));
    match after.iter().position(|like| like == name) {
        Some(at) if before.len() == after.len() => Ok(before[at].clone()),
        _ if has(old, name)
            && (own.may_merge || before.is_empty())
            && new.global(name).is_some() =>
        {
            Ok(format!("{name}.new").into())
        }
        _ if has(old, name) || (!before.is_empty() && !own.may_merge) => {
            Err(format!("a global that may be any of several in the source, @{name}"))
        }
        _ => Ok(name.clone()),
    }
}

/// Equal constants may be merged if the address of either does not matter. Where each function uses
/// one of them, no run can tell whether they were.
pub fn doubt(globals: &[GlobalObject], [old, new]: [&Names; 2]) -> Option<String> {
    let used = |names: &Names| {
        let mut used = vec![false; globals.len()];
        names.values().for_each(|object| used[*object as usize - 1] = true);
        used
    };
    let (old, new) = (used(old), used(new));
    let mut changed = globals.iter().zip(old.iter().zip(&new)).filter(|(_, used)| used.0 != used.1);
    changed.find_map(|(global, (in_source, _))| {
        irlaw_smt::limit::spend(globals.len());
        let mut others = globals.iter().zip(if *in_source { &new } else { &old });
        let twin = others.find(|(other, used)| **used && global.may_be_folded_with(other))?.0;
        Some(format!("a rewrite that may rest on merging @{} and @{}", global.name, twin.name))
    })
}

/// A pass declares a function on vectors only if it knows what that does: it is of a vector library.
pub fn vector_library_call(pair: Pair, used: &Names) -> Option<String> {
    let is_on_vectors = |function: &&Function| {
        let mut types = function.parameters.iter().map(|it| &it.ty).chain([&function.result]);
        types.any(|ty| matches!(ty, Type::Vector { .. }))
    };
    let new = used.keys().filter(|name| !has(pair.src.module, name));
    let new = new.filter_map(|name| pair.tgt.module.function(name)).filter(is_on_vectors);
    Some(format!("a rewrite that may rest on what @{} does", new.map(|it| &it.name).min()?))
}
