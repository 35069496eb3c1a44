//! Attributes on a call whose callee has a rule. One that is false of the callee is refused.

use super::{Site, duties};
use crate::attribute::ABI;
use crate::fault::{Result, Undefined};
use crate::memory::{Memory, Pointer};
use crate::promise::{AtCall, Captures, Promises};
use crate::run::Run;
use crate::targets::reaches_any_object;
use crate::undef::settle;
use irlaw_ir::{Attribute, Attributes, Type};
use irlaw_smt::{Bits, Bool};

/// What a callee with a rule does, as far as attributes can speak of it.
#[derive(Default)]
pub struct Profile {
    /// The arguments through which it accesses memory, and whether it writes.
    pub accesses: Vec<(usize, bool)>,
    /// It is undefined behaviour for two of those to overlap, unless they are equal.
    pub keeps_apart: bool,
    /// Its result is its first argument, or with `derives` a pointer that is based on that.
    pub returns_first: bool,
    pub derives: bool,
    /// It stores a pointer that is based on its first argument.
    pub keeps_first: bool,
    pub allocates: bool,
    pub frees: bool,
    /// It writes to a stream under a lock, which may set `errno` and fill a buffer of the program.
    pub has_effects: bool,
    /// It reads memory that no argument points to, such as the locale.
    pub reads_other: bool,
    pub writes_other: bool,
}

impl Profile {
    pub fn of_intrinsic<B>(site: &Site<B>, accesses: &[(usize, bool)]) -> Profile {
        let reaches_other =
            |write| reaches_any_object(site.name) && accesses.iter().any(|it| it.1 == write);
        Profile {
            accesses: accesses.into(),
            keeps_apart: site.name.contains("memcpy"),
            reads_other: reaches_other(false),
            writes_other: reaches_other(true),
            ..Profile::default()
        }
    }
}

/// Holds the call's attributes against what the callee does.
pub fn check<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    site: &Site<B>,
    profile: &Profile,
) -> Result<()> {
    let (promises, needs) = (Promises::of_call(run.module, site.call), &profile.accesses);
    let has_effects = profile.allocates || profile.frees || profile.has_effects;
    let may_buffer = promises.memory.other.write && promises.memory.errno.write;
    if (has_effects && !promises.memory.inaccessible.write)
        || (profile.frees && promises.never_frees)
        || (profile.reads_other && !promises.memory.other.read)
        || (profile.writes_other && !promises.memory.other.write)
        || (profile.has_effects && (promises.never_synchronizes || !may_buffer))
        || (!profile.allocates && site.return_attributes().any(|it| it.keyword() == "noalias"))
        || (0..site.arguments.len()).any(|at| is_misdescribed(site, at, &promises, profile))
    {
        return run.unsupported(format!("attributes that forbid what @{} does", site.name));
    }
    for &(index, _) in needs {
        for lane in site.arguments[index].iter().filter(|_| site.is_tail()) {
            let pointer = Pointer::of(&settle(run.world, lane).0);
            duties::check_tail_call(run, &memory.objects, site, &pointer, &Bool::yes());
        }
        // The two pointers of `memcpy` may be equal, and are often called `noalias` all the same.
        if needs.len() > 1
            && site.arguments[index].len() == 1
            && site.call.arguments[index].1.has("noalias")
        {
            let promise = AtCall::Argument(index, Attribute::Word("noalias".into()));
            let [to, from] = [0, 1].map(|at| site.scalar(needs[at].0).bits.clone());
            run.rely_on(site.promise(promise), &to.equals(&from));
        }
    }
    run.undefined_if(Bool::constant(promises.never_returns), Undefined::Broken("noreturn"));
    Ok(())
}

/// Whether an attribute of an argument forbids the callee to read through it, or to write.
fn forbids(attribute: &Attribute, profile: &Profile, write: bool) -> bool {
    let word = attribute.keyword();
    matches!(word, "readnone" | "dead_on_return")
        || word == if write { "readonly" } else { "writeonly" }
        || (word == "nofree" && profile.frees)
}

/// Whether an argument is passed in another way than the callee takes it.
fn is_misplaced<B>(site: &Site<B>, index: usize, attributes: &Attributes) -> bool {
    let parameter = site.declaration.and_then(|it| it.parameters.get(index));
    attributes.iter().map(Attribute::keyword).any(|word| match word {
        "zeroext" | "signext" | "noext" => parameter.is_some_and(|it| !it.attributes.has(word)),
        "inreg" => !parameter.is_some_and(|it| it.attributes.has(word)),
        _ => word == "alignstack" || ABI.contains(&word),
    })
}

fn is_misdescribed<B>(
    site: &Site<B>,
    index: usize,
    promises: &Promises,
    profile: &Profile,
) -> bool {
    let (attributes, is_returned) = (site.attributes(index), index == 0 && profile.returns_first);
    if (attributes.has("returned") && !is_returned) || is_misplaced(site, index, &attributes) {
        return true;
    } else if !matches!(site.ty(index).scalar(), Type::Ptr(_)) {
        return false;
    }
    let (allowed, captures) = (promises.memory.argument, Captures::of(&attributes));
    let mut ways = profile.accesses.iter().filter(|it| it.0 == index).map(|it| it.1).peekable();
    let has_pointers = |ty: &Type| matches!(ty.scalar(), Type::Ptr(_));
    let passes_on = site.name.starts_with("llvm.")
        && ways.peek().is_none()
        && (has_pointers(&site.instruction.ty) || !matches!(site.ty(index), Type::Ptr(_)));
    let is_forbidden = |write: bool| {
        attributes.iter().any(|it| forbids(it, profile, write))
            || !if write { allowed.write } else { allowed.read }
    };
    ways.any(is_forbidden)
        || attributes.iter().any(|it| matches!(it, Attribute::Initializes(_)))
        || (attributes.has("noalias") && profile.accesses.len() > 1 && !profile.keeps_apart)
        || attributes.has("writable")
        || ((passes_on || index == 0 && profile.keeps_first) && captures.is_limited())
        || ((is_returned || index == 0 && profile.derives)
            && !(captures.by_return.provenance && captures.by_return.address))
}
