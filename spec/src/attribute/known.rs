//! The attributes and metadata that are understood. Any other is refused by name.

use crate::concurrency::is_about_atomics;
use crate::fault::{Result, unsupported};
use irlaw_ir::{Attribute, Attributes, Function, Instruction, Operation, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Position {
    Function,
    Parameter,
    Result,
}

/// These change how a value is passed, and not what it is. Both sides must agree on them.
pub const ABI: &[&str] = &[
    "zeroext",
    "signext",
    "noext",
    "inreg",
    "nest",
    "swiftself",
    "swiftasync",
    "sret",
    "byval",
    "byref",
];

const ON_VALUES: &[&str] = &["noundef", "nonnull", "noalias"];

const ON_PARAMETERS: &[&str] = &[
    "nocapture",
    "readnone",
    "readonly",
    "writeonly",
    "writable",
    "returned",
    "nofree",
    "immarg",
    "dead_on_unwind",
    "dead_on_return",
    "allocptr",
    "allocalign",
    "elementtype",
    "alignstack",
];

const ON_FUNCTIONS: &[&str] = &[
    "nounwind",
    "willreturn",
    "noreturn",
    "mustprogress",
    "nofree",
    "nosync",
    "norecurse",
    "nocallback",
    "speculatable",
    "readnone",
    "readonly",
    "writeonly",
    "argmemonly",
    "inaccessiblememonly",
    "inaccessiblemem_or_argmemonly",
    "null_pointer_is_valid",
    "builtin",
    "nobuiltin",
    "allockind",
    "allocsize",
    "nocreateundeforpoison",
    "strictfp",
    "convergent",
    "gc",
];

/// These guide the optimizer or the back end, and say nothing of what a function does.
const HINTS: &[&str] = &[
    "alignstack",
    "alwaysinline",
    "cold",
    "hot",
    "inlinehint",
    "minsize",
    "noinline",
    "optnone",
    "optsize",
    "optdebug",
    "optforfuzzing",
    "uwtable",
    "nonlazybind",
    "noredzone",
    "noimplicitfloat",
    "nomerge",
    "noduplicate",
    "nooutline",
    "noprofile",
    "skipprofile",
    "nocf_check",
    "ssp",
    "sspreq",
    "sspstrong",
    "safestack",
    "shadowcallstack",
    "unnamed_addr",
    "local_unnamed_addr",
    "personality",
    "jumptable",
    "fn_ret_thunk_extern",
    "nosanitize_bounds",
    "nosanitize_coverage",
    "disable_sanitizer_instrumentation",
    "speculative_load_hardening",
    "flatten",
    "noipa",
];

/// Metadata that says nothing of what an instruction or a function does.
const REMARKS: &[&str] = &[
    "dbg",
    "prof",
    "unpredictable",
    "nontemporal",
    "annotation",
    "srcloc",
    "DIAssignID",
    "llvm.loop",
    "irr_loop",
    "nosanitize",
    "pcsections",
    "heapallocsite",
    "make.implicit",
    "type",
    "kcfi_type",
    "section_prefix",
    "guid",
    "memprof",
    "callsite",
    "callee_type",
    "alloc_token",
];

/// Whether an attribute of a function says nothing of what it does.
pub fn is_hint(attribute: &Attribute) -> bool {
    HINTS.contains(&attribute.keyword())
        || matches!(attribute, Attribute::String(..)) && without_rule(attribute).is_none()
}

/// Whether metadata of this kind says nothing of what an instruction does.
pub fn is_remark(kind: &str) -> bool {
    REMARKS.contains(&kind)
}

pub const VECTOR_VARIANT: &str = "vector-function-abi-variant";

/// The name of a promise that LLVM acts on, and that no run can be held against.
pub fn without_rule(attribute: &Attribute) -> Option<&'static str> {
    const NAMES: [&str; 9] = [
        VECTOR_VARIANT,
        "speculatable",
        "norecurse",
        "nocreateundeforpoison",
        "allockind",
        "allocsize",
        "allocalign",
        "allocptr",
        "alloc-family",
    ];
    match attribute {
        Attribute::Word(word) | Attribute::Other(word, _) | Attribute::String(word, _) => {
            NAMES.into_iter().find(|name| word == name)
        }
        Attribute::Memory(it) if it.errno != it.other => Some("errnomem"),
        Attribute::Memory(effects) => {
            let (target, all) = (crate::promise::stated_target(effects), effects.inaccessible);
            (target.read & !all.read || target.write & !all.write).then_some("target_mem")
        }
        _ => None,
    }
}

/// Refuses each attribute that no rule reads and that is not known to be a mere hint.
pub fn check_attributes(attributes: &Attributes, position: Position, span: Span) -> Result<()> {
    let lists: &[&[&str]] = match position {
        Position::Function => &[ON_FUNCTIONS, HINTS],
        Position::Parameter => &[ON_VALUES, ON_PARAMETERS, ABI],
        Position::Result => &[ON_VALUES, ABI],
    };
    let listed = |word: &str| lists.iter().any(|list| list.contains(&word));
    for attribute in attributes.iter() {
        match attribute {
            Attribute::Word(word) | Attribute::Typed(word, _) if !listed(word) => {
                return unsupported(format!("the attribute {word}"), span);
            }
            Attribute::Other(word, text)
                if !matches!(&**word, "uwtable" | "alignstack" | "allockind" | "allocsize") =>
            {
                return unsupported(format!("the attribute {word}({text})"), span);
            }
            Attribute::String(key, value) if crate::float::is_malformed_mode(key, value) => {
                return unsupported(format!("the attribute \"{key}\"=\"{value}\""), span);
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn check_function_attachments(function: &Function) -> Result<()> {
    let unknown =
        function.attachments.iter().find(|attachment| !REMARKS.contains(&&*attachment.kind));
    unknown.map_or(Ok(()), |attachment| {
        unsupported(format!("the metadata !{}", attachment.kind), function.span)
    })
}

pub fn check_attachments(instruction: &Instruction) -> Result<()> {
    let (load, call) = (
        matches!(instruction.operation, Operation::Load { .. }),
        instruction.operation.call().is_some(),
    );
    for kind in instruction.attachments.iter().map(|attachment| &*attachment.kind) {
        let understood = match kind {
            "range"
            | "nonnull"
            | "noundef"
            | "align"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "nofpclass" => load || call,
            "invariant.load" => {
                load || instruction
                    .operation
                    .call()
                    .is_some_and(|it| crate::call::callee_name(it).starts_with("llvm.masked.load."))
            }
            "invariant.group" => load || matches!(instruction.operation, Operation::Store { .. }),
            "callees" => call,
            _ if is_about_atomics(kind)
                && matches!(instruction.operation, Operation::Other { .. })
                && !call =>
            {
                true
            }
            "fpmath" | "mmra" | "llvm.access.group" | "noalias.addrspace" => true,
            _ => REMARKS.contains(&kind) || crate::promise::is_about_aliasing(kind),
        };
        if !understood {
            return unsupported(format!("the metadata !{kind}"), instruction.span);
        }
    }
    Ok(())
}
