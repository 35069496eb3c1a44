//! Changes that no run of the function shows, since they concern its callers or later passes. A
//! rewrite that holds but for one of these is unsupported.

mod runtime;

use super::signature::refuse;
use super::{Pair, Program, Verdict};
use irlaw_ir::{
    Attribute, Attributes, Call, Flags, Function, Instruction, Metadata, MetadataKind, Operation,
    Span, Type, Value,
};
use irlaw_spec::attribute::{ABI, VECTOR_VARIANT, stack_slot, without_rule};
use irlaw_spec::call::{is_library_variant, is_math, is_spelling_of};
use irlaw_spec::vscale::{streaming_mode, vscale_range};
use rustc_hash::FxHashSet;

type Change = (String, Span);

/// A proof that `is_detailed` has looked through fast-math flags, so more must agree.
pub fn unjustified(pair: Pair, is_detailed: bool) -> Option<Verdict> {
    let checks = [of_abi, of_linkage, of_function, of_calls, of_flags, of_types];
    let more = [
        runtime::of_clauses,
        runtime::of_float_modes,
        runtime::of_convergence,
        runtime::of_atomics,
        runtime::of_groups,
    ];
    let detailed = is_detailed.then_some::<fn(Pair) -> Option<Change>>(of_rewrites);
    checks
        .into_iter()
        .chain(more)
        .chain(detailed)
        .find_map(|check: fn(Pair) -> Option<Change>| check(pair))
        .map(|(what, span)| refuse(what, span))
}

fn added(name: &str, span: Span) -> Change {
    (format!("the attribute {name}, which the target adds"), span)
}

fn instructions<'a>(program: Program<'a>) -> impl Iterator<Item = &'a Instruction> {
    program.function.instructions().iter()
}

fn abi_difference<'a>(a: &'a Attributes, b: &'a Attributes) -> Option<&'a str> {
    let is_in = |list: &Attributes, attribute: &Attribute| list.iter().any(|it| it == attribute);
    let mut only_in_one = a.iter().chain(b.iter()).filter(|it| is_in(a, it) != is_in(b, it));
    let word = only_in_one.find_map(|attribute| match attribute {
        Attribute::Word(word) | Attribute::Typed(word, _) => {
            ABI.contains(&&**word).then_some(&**word)
        }
        _ => None,
    });
    word.or((stack_slot(a) != stack_slot(b)).then_some("for the alignment of a stack slot"))
}

fn of_abi(pair: Pair) -> Option<Change> {
    let (src, tgt) = (pair.src.function, pair.tgt.function);
    if src.convention != tgt.convention {
        return Some(("two different calling conventions".into(), tgt.span));
    }
    let values = src.parameters.iter().zip(&tgt.parameters);
    let values = values.map(|(a, b)| (&a.attributes, &b.attributes, b.span));
    values.chain([(&src.return_attributes, &tgt.return_attributes, tgt.span)]).find_map(
        |(a, b, span)| {
            Some((format!("the attribute {} on one side only", abi_difference(a, b)?), span))
        },
    )
}

/// The linker may put another body in the place of a weak function. So no run shows that a function
/// may become one, or that one keeps a new promise.
fn of_linkage(pair: Pair) -> Option<Change> {
    let (src, tgt) = (pair.src.function, pair.tgt.function);
    let is_replaceable = |function: &Function| matches!(&*function.linkage, "weak" | "linkonce");
    if !is_replaceable(tgt) || src.name != tgt.name && src.linkage == tgt.linkage {
        return None;
    } else if !is_replaceable(src) {
        return Some((format!("the linkage {}, which the target adds", tgt.linkage), tgt.span));
    }
    fn all(function: &Function) -> Vec<(usize, &Attribute)> {
        let of_result = function.return_attributes.iter().map(|it| (usize::MAX, it));
        placed(function).into_iter().chain(of_result).collect()
    }
    let is_promise = |it: &Attribute| {
        !matches!(it, Attribute::String(..)) && !it.keyword().ends_with("unnamed_addr")
    };
    let (_, new) = all(tgt).into_iter().find(|it| is_promise(it.1) && !all(src).contains(it))?;
    Some((
        format!("the attribute {}, added to a function that the linker may replace", new.keyword()),
        tgt.span,
    ))
}

/// The attributes of a function and of each parameter, with their places.
fn placed(function: &Function) -> Vec<(usize, &Attribute)> {
    let parameters = function.parameters.iter().map(|parameter| &parameter.attributes);
    with_places(std::iter::once(&function.attributes).chain(parameters))
}

fn placed_at_call(call: &Call) -> Vec<(usize, &Attribute)> {
    let arguments = call.arguments.iter().map(|argument| &argument.1);
    with_places(std::iter::once(&call.function_attributes).chain(arguments))
}

fn with_places<'a>(lists: impl Iterator<Item = &'a Attributes>) -> Vec<(usize, &'a Attribute)> {
    lists.enumerate().flat_map(|(at, list)| list.iter().map(move |it| (at, it))).collect()
}

fn of_function(pair: Pair) -> Option<Change> {
    let (src, tgt) = (pair.src.function, pair.tgt.function);
    let range = |function: &Function| {
        vscale_range(function).map_or((1, u32::MAX), |(min, max)| (min, max.unwrap_or(u32::MAX)))
    };
    if streaming_mode(src) != streaming_mode(tgt) {
        return Some(("a change of SME's streaming mode".into(), tgt.span));
    }
    let narrowed = range(tgt).0 > range(src).0 || range(tgt).1 < range(src).1;
    let old = placed(src);
    let new = placed(tgt).into_iter().filter(|it| !old.contains(it));
    // The function's own `norecurse` is held against its callees.
    let name = new.filter_map(|it| without_rule(it.1)).find(|name| *name != "norecurse");
    let is_fresh = tgt.return_attributes.has("noalias") && !src.return_attributes.has("noalias");
    name.or(narrowed.then_some("vscale_range"))
        .or(is_fresh.then_some("noalias on the result"))
        .map(|name| added(name, tgt.span))
}

/// Each call with the name of its callee, which is empty for an indirect one.
fn calls<'a>(program: Program<'a>) -> impl Iterator<Item = (&'a str, &'a Call, Span)> {
    instructions(program).filter_map(|instruction| {
        let call = instruction.operation.call()?;
        let name = if let Value::Global(name) = &call.callee.value { &**name } else { "" };
        Some((name, call, instruction.span))
    })
}

/// Whether a function has a vector library's name for an intrinsic that the source calls.
fn stands_for_an_intrinsic(pair: Pair, callee: &Function) -> bool {
    let Type::Vector { lanes, .. } = &callee.result else { return false };
    calls(pair.src).any(|it| {
        it.0.starts_with("llvm.") && is_spelling_of(&callee.name, &lanes.to_string(), it.1)
    })
}

/// LLVM itself gives intrinsics and the allocator their attributes, and a callee with a body answers
/// for its own.
fn of_calls(pair: Pair) -> Option<Change> {
    calls(pair.tgt).find_map(|(name, call, span)| {
        let is_known =
            name.starts_with("llvm.") || matches!(name, "malloc" | "calloc" | "realloc" | "free");
        let callee = pair.tgt.module.function(name);
        let declared = callee.filter(|it| it.body.is_none() && !is_known).map(placed);
        let like = |side| calls(side).filter(move |other| other.0 == name);
        let is_unique = call.function_attributes.has("noduplicate")
            || callee.is_some_and(|callee| callee.attributes.has("noduplicate"));
        if is_unique && like(pair.tgt).count() > like(pair.src).count() {
            return Some(("a copy of a `noduplicate` call".into(), span));
        }
        let is_old = |attribute: &(usize, &Attribute)| {
            pair.src.module.function(name).is_some_and(|callee| placed(callee).contains(attribute))
                || like(pair.src).map(|it| placed_at_call(it.1).contains(attribute)).min()
                    == Some(true)
        };
        let mut all = placed_at_call(call).into_iter().chain(declared.unwrap_or_default());
        let is_granted = |word: &str| match word {
            VECTOR_VARIANT => is_library_variant(pair.tgt.module, call),
            "errnomem" => is_math(name),
            _ => {
                word == "nocreateundeforpoison"
                    && callee.is_some_and(|it| stands_for_an_intrinsic(pair, it))
            }
        };
        all.find_map(|it| without_rule(it.1).filter(|name| !is_old(&it) && !is_granted(name)))
            .map(|name| added(name, span))
    })
}

const REWRITES: u16 = Flags::REASSOC.0 | Flags::ARCP.0 | Flags::CONTRACT.0 | Flags::AFN.0;

fn flags_of(instruction: &Instruction) -> Flags {
    match &instruction.operation {
        Operation::Binary { flags, .. } | Operation::Cast { flags, .. } => *flags,
        operation => operation.call().map_or(Flags::NONE, |it| it.flags),
    }
}

/// All flags of the operations that allow rewrites.
pub fn rewrite_flags(program: Program) -> Flags {
    instructions(program)
        .map(flags_of)
        .filter(|it| it.0 & REWRITES != 0)
        .fold(Flags::NONE, |all, it| all | it)
}

/// The normal form does not hold each step against its flags, so the target's must be the source's.
fn of_rewrites(pair: Pair) -> Option<Change> {
    let allowed = instructions(pair.src).fold(0, |all, it| all | flags_of(it).0);
    let is_new =
        |it: &&Instruction| flags_of(it).0 & REWRITES != 0 && flags_of(it).0 & !allowed != 0;
    instructions(pair.tgt)
        .find(is_new)
        .map(|it| ("a fast-math flag that the target adds".into(), it.span))
}

/// `fcmp` and `fneg` give the same with `reassoc` and its kin, but then let later passes rewrite.
fn of_flags(pair: Pair) -> Option<Change> {
    let flags = |instruction: &Instruction| match &instruction.operation {
        Operation::FCmp { flags, .. } => Some((Some(true), flags.0)),
        Operation::FNeg { flags, .. } => Some((Some(false), flags.0)),
        Operation::Binary { flags, .. } | Operation::Select { flags, .. } => Some((None, flags.0)),
        Operation::Call(call) => Some((None, call.flags.0)),
        _ => None,
    };
    instructions(pair.tgt).find_map(|instruction| {
        let (kind, own) = flags(instruction).filter(|it| it.0.is_some() && it.1 & REWRITES != 0)?;
        let old = || instructions(pair.src).filter_map(flags);
        let has_kind = old().any(|it| it.0 == kind);
        let allowed = old().filter(|it| it.0 == kind || !has_kind).fold(0, |all, it| all | it.1);
        let what = "a flag for rewrites that the target adds to `fcmp` or `fneg`";
        (own & REWRITES & !allowed != 0).then(|| (what.into(), instruction.span))
    })
}

/// The names of the types that the `!tbaa` tags of a function lead to, each with a place of use.
fn type_names<'a>(program: Program<'a>) -> Vec<(&'a str, Span)> {
    let tags = |instruction: &'a Instruction| {
        let tags = instruction.attachments.iter().filter(|it| it.kind.starts_with("tbaa"));
        tags.map(|tag| (&tag.node, instruction.span))
    };
    let mut open: Vec<(&Metadata, Span)> = instructions(program).flat_map(tags).collect();
    let (mut seen, mut names) = (FxHashSet::default(), Vec::new());
    while let Some((node, span)) = open.pop() {
        match &node.kind {
            MetadataKind::String(name) => names.push((&**name, span)),
            MetadataKind::Reference(id) if !seen.insert(*id) => {}
            _ => open.extend(program.module.tuple(node).into_iter().flatten().map(|it| (it, span))),
        }
    }
    names
}

/// A `!tbaa` tag also speaks against the caller's accesses.
fn of_types(pair: Pair) -> Option<Change> {
    let old = FxHashSet::from_iter(type_names(pair.src).into_iter().map(|it| it.0));
    let new = type_names(pair.tgt).into_iter().find(|it| !old.contains(it.0));
    new.map(|(name, span)| (format!("the !tbaa type \"{name}\", which the target adds"), span))
}
