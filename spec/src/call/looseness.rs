//! What LLVM may know of a call to an unknown function, and no rule here does.

use super::{Site, assembly, declared, is_known_to_llvm};
use crate::attribute::{VECTOR_VARIANT, is_hint, typed, without_rule};
use crate::promise::Promises;
use crate::run::Run;
use crate::shape::contains;
use irlaw_ir::{Attribute, Module, Type};
use irlaw_smt::Bits;

pub fn note<B: Bits>(run: &mut Run<B>, site: &Site<B>, promises: &Promises) {
    let (name, hidden) = (site.name, promises.memory.inaccessible);
    let is_intrinsic =
        name.starts_with("llvm.") && !promises.never_returns && name != "llvm.sideeffect";
    let ground = if site.declaration.is_none() && declared(run.module, site.call).is_some() {
        Some(format!("a call that does not match the declaration of @{name}"))
    } else if let Some((bundle, _)) = site.call.bundles.first() {
        Some(format!("the operand bundle \"{bundle}\""))
    } else if site.declaration.is_some_and(|callee| callee.body.is_some())
        && !is_unseen(site, promises)
    {
        Some(format!("the body of @{name}"))
    } else if name.is_empty()
        && assembly(site.call).is_none()
        && run
            .env
            .globals
            .iter()
            .any(|global| global.is_function && says_more(run.module, &global.name))
    {
        Some("which function an indirect call reaches".into())
    } else if promises.speculatable
        && site.declaration.is_some_and(|it| it.return_attributes.iter().len() > 0)
    {
        Some(format!("what @{name} surely returns"))
    } else if !promises.never_returns
        && (promises.may_free_unseen() || (hidden.write && !hidden.read))
    {
        Some(format!("how @{name} uses inaccessible memory"))
    } else if is_intrinsic && super::lacks_row(name) {
        Some(format!("what @{name} does, which is not modelled"))
    } else {
        (is_intrinsic || is_known_to_llvm(name)).then(|| format!("what @{name} does"))
    };
    let fact = unused_fact(run, site, promises).map(|name| format!("{name} at a call"));
    for ground in ground.into_iter().chain(fact) {
        run.approximate(format!("a rewrite that may rest on {ground}"));
    }
}

/// Whether more is known of a function than its type.
fn says_more(module: &Module, name: &str) -> bool {
    module.function(name).is_none_or(|it| {
        let mut lists = it
            .parameters
            .iter()
            .map(|it| &it.attributes)
            .chain([&it.attributes, &it.return_attributes]);
        it.body.is_some() || is_known_to_llvm(name) || lists.any(|list| !list.iter().all(is_hint))
    })
}

/// Whether the attributes alone show that the caller sees nothing of what the callee does.
fn is_unseen<B>(site: &Site<B>, promises: &Promises) -> bool {
    let is_copied = |index: usize| {
        typed(&site.attributes(index), "byval").is_some()
            || !contains(site.ty(index), &|ty| matches!(ty, Type::Ptr(_)))
    };
    site.instruction.ty == Type::Void
        && promises.allows_only_arguments()
        && promises.never_unwinds
        && promises.always_ends
        && (0..site.arguments.len()).all(is_copied)
}

/// Something true of the callee that no rule makes use of.
fn unused_fact<B: Bits>(run: &Run<B>, site: &Site<B>, promises: &Promises) -> Option<&'static str> {
    let declared = site.declaration.iter().flat_map(|callee| callee.attributes.iter());
    let mut attributes = site.call.function_attributes.iter().chain(declared);
    let has_private_state = || run.env.globals.iter().any(|it| it.is_private && !it.constant);
    let of_callee = attributes.find_map(|attribute| match attribute {
        Attribute::Word(word) if word == "nocallback" => {
            has_private_state().then_some("nocallback")
        }
        Attribute::Word(word) if word == "norecurse" || word == "speculatable" => None,
        Attribute::String(key, _) if key == VECTOR_VARIANT => None,
        _ => without_rule(attribute),
    });
    let spares = |index: usize| site.attributes(index).has("nofree");
    let aligns = (0..site.arguments.len()).any(|index| site.attributes(index).has("allocalign"));
    of_callee
        .or(aligns.then_some("allocalign"))
        .or((!promises.never_frees && (0..site.arguments.len()).any(spares)).then_some("nofree"))
}
