//! Attributes on a call whose callee has a rule. One that is false of the callee is refused.

use super::{Site, duties, library};
use crate::fault::{Result, Undefined};
use crate::intrinsic::Accesses;
use crate::memory::{Memory, Pointer};
use crate::promise::{AtCall, Captures, Promises};
use crate::run::Run;
use crate::undef::settle;
use irlaw_ir::{Attribute, Type};
use irlaw_smt::{Bits, Bool};

/// Holds the call's attributes against what the callee does.
pub fn check<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    site: &Site<B>,
    needs: Accesses,
) -> Result<()> {
    let promises = Promises::of_call(run.module, site.call);
    let uses_heap = library::allocates(site.name) || library::frees(site.name);
    if (uses_heap && !promises.memory.inaccessible.write)
        || (library::frees(site.name) && promises.never_frees)
        || (0..site.arguments.len()).any(|at| is_misdescribed(site, at, &promises, needs))
    {
        return run.unsupported(format!("attributes that forbid what @{} does", site.name));
    }
    for &(index, _) in needs {
        for lane in site.arguments[index].iter().filter(|_| site.is_tail()) {
            let pointer = Pointer::of(&settle(run.world, lane).0);
            duties::check_tail_call(run, &memory.objects, site, &pointer, &Bool::yes());
        }
        // The two pointers of `memcpy` may be equal, and are often called `noalias` all the same.
        if needs.len() > 1 && site.call.arguments[index].1.has("noalias") {
            let promise = AtCall::Argument(index, Attribute::Word("noalias".into()));
            let [to, from] = [0, 1].map(|at| site.scalar(at).bits.clone());
            run.rely_on(site.promise(promise), &to.equals(&from));
        }
    }
    run.undefined_if(Bool::constant(promises.never_returns), Undefined::Broken("noreturn"));
    Ok(())
}

/// Whether an attribute of an argument forbids the callee to read through it, or to write.
fn forbids(attribute: &Attribute, callee: &str, write: Option<bool>) -> bool {
    match (attribute, write) {
        (Attribute::Word(word), Some(write)) => {
            word == "readnone"
                || word == if write { "readonly" } else { "writeonly" }
                || word == "dead_on_return"
                || (word == "nofree" && library::frees(callee))
        }
        (Attribute::Initializes(_), _) => true,
        _ => false,
    }
}

fn is_misdescribed<B>(site: &Site<B>, index: usize, promises: &Promises, needs: Accesses) -> bool {
    let (attributes, is_returned) =
        (site.attributes(index), index == 0 && library::returns_first(site.name));
    if attributes.has("returned") && !is_returned {
        return true;
    } else if !matches!(site.ty(index).scalar(), Type::Ptr(_)) {
        return false;
    }
    let (write, allowed) =
        (needs.iter().find(|it| it.0 == index).map(|it| it.1), promises.memory.argument);
    let has_pointers = |ty: &Type| matches!(ty.scalar(), Type::Ptr(_));
    let passes_on = site.name.starts_with("llvm.")
        && write.is_none()
        && (has_pointers(&site.instruction.ty) || !matches!(site.ty(index), Type::Ptr(_)));
    attributes.iter().any(|attribute| forbids(attribute, site.name, write))
        || (attributes.has("noalias") && needs.len() > 1 && !site.name.contains("memcpy"))
        || attributes.has("writable")
        || (passes_on && Captures::of(&attributes).is_limited())
        || (is_returned && !Captures::of(&attributes).by_return.provenance)
        || write.is_some_and(|write| !if write { allowed.write } else { allowed.read })
}
