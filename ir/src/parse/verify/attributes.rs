//! Where an attribute may stand, on which types, and beside which others. An attribute that is
//! not listed here may stand anywhere, since LLVM gains some with each release.

use crate::parse::typing::{Class, Shown};
use crate::parse::{Result, ensure};
use crate::{Attribute, Attributes, Span, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::parse) enum Position {
    /// Of a function, or of a call as a whole.
    Function,
    /// Of a parameter or an argument.
    Parameter,
    Result,
    /// Of a global, or in the definition of a group.
    Anywhere,
}

fn positions(keyword: &str) -> Option<&'static [Position]> {
    use Position::*;
    Some(match keyword {
        "dereferenceable"
        | "dereferenceable_or_null"
        | "inreg"
        | "noalias"
        | "noext"
        | "nofpclass"
        | "nonnull"
        | "noundef"
        | "range"
        | "signext"
        | "zeroext" => &[Parameter, Result],
        "allocalign" | "allocptr" | "byref" | "byval" | "captures" | "dead_on_return"
        | "dead_on_unwind" | "elementtype" | "immarg" | "inalloca" | "initializes" | "nest"
        | "nocapture" | "returned" | "sret" | "swiftasync" | "swifterror" | "swiftself"
        | "writable" => &[Parameter],
        "nofree" | "preallocated" | "readnone" | "readonly" | "writeonly" => &[Parameter, Function],
        "allockind"
        | "allocsize"
        | "alwaysinline"
        | "argmemonly"
        | "builtin"
        | "cold"
        | "convergent"
        | "hot"
        | "inaccessiblemem_or_argmemonly"
        | "inaccessiblememonly"
        | "inlinehint"
        | "jumptable"
        | "memory"
        | "minsize"
        | "mustprogress"
        | "naked"
        | "nobuiltin"
        | "nocallback"
        | "noduplicate"
        | "noimplicitfloat"
        | "noinline"
        | "nomerge"
        | "nonlazybind"
        | "norecurse"
        | "noredzone"
        | "noreturn"
        | "nosync"
        | "nounwind"
        | "null_pointer_is_valid"
        | "optdebug"
        | "optnone"
        | "optsize"
        | "returns_twice"
        | "speculatable"
        | "ssp"
        | "sspreq"
        | "sspstrong"
        | "strictfp"
        | "uwtable"
        | "vscale_range"
        | "willreturn" => &[Function],
        _ => return None,
    })
}

/// A value may have at most one attribute of each row.
const EXCLUSIVE_ON_VALUES: [&[&str]; 8] = [
    &["readnone", "readonly", "writeonly"],
    &["readnone", "writable"],
    &["readonly", "writable"],
    &["readonly", "inalloca"],
    &["zeroext", "signext", "noext"],
    &["sret", "returned"],
    &["byval", "inalloca", "preallocated", "nest", "byref", "sret"],
    &["byval", "inalloca", "preallocated", "nest", "byref", "inreg"],
];

/// The same for a function.
const EXCLUSIVE_ON_FUNCTIONS: [&[&str]; 3] = [
    &["noinline", "alwaysinline"],
    &["optnone", "optdebug", "optsize"],
    &["optnone", "optdebug", "minsize"],
];

/// The keywords of a list. A string attribute has none, whatever its key.
pub(super) fn keywords(attributes: &Attributes) -> impl Iterator<Item = &str> {
    attributes.iter().filter(|it| !matches!(it, Attribute::String(..))).map(Attribute::keyword)
}

/// Checks what needs no type.
pub(in crate::parse) fn attribute_list(list: &Attributes, at: Position, span: Span) -> Result<()> {
    let (place, exclusive) = match at {
        Position::Function => ("a function", &EXCLUSIVE_ON_FUNCTIONS[..]),
        Position::Parameter => ("a parameter", &EXCLUSIVE_ON_VALUES[..]),
        Position::Result => ("a result", &EXCLUSIVE_ON_VALUES[..]),
        Position::Anywhere => return Ok(()),
    };
    for keyword in keywords(list) {
        let fits = positions(keyword).is_none_or(|positions| positions.contains(&at));
        ensure!(fits, span, "`{keyword}` does not apply to {place}");
    }
    for word in [
        "align",
        "dereferenceable",
        "dereferenceable_or_null",
        "range",
        "nofpclass",
        "captures",
        "initializes",
        "memory",
        "vscale_range",
    ] {
        ensure!(!list.has(word), span, "`{word}` needs an argument in parentheses");
    }
    for attribute in list.iter() {
        if let Attribute::Other(keyword, argument) = attribute {
            ensure!(takes(keyword, argument), span, "`{keyword}` does not take this argument");
        }
    }
    for row in exclusive {
        let mut present = keywords(list).filter(|keyword| row.contains(keyword));
        let (first, second) = (present.next().unwrap_or(""), present.next().unwrap_or(""));
        ensure!(
            second.is_empty() || first == second,
            span,
            "`{first}` and `{second}` exclude each other"
        );
    }
    ensure!(!list.has("optnone") || list.has("noinline"), span, "`optnone` needs `noinline`");
    let is_alone = || keywords(list).all(|it| matches!(it, "immarg" | "range"));
    ensure!(!list.has("immarg") || is_alone(), span, "`immarg` goes with no attribute but `range`");
    Ok(())
}

/// Whether an attribute that is kept as text may have this between its parentheses.
fn takes(keyword: &str, argument: &str) -> bool {
    let words = Vec::from_iter(argument.trim().trim_matches('"').split(',').map(str::trim));
    let count = |kinds: &[&str]| kinds.iter().filter(|kind| words.contains(kind)).count();
    match keyword {
        "allockind" => {
            let (kinds, modifiers) =
                (["alloc", "realloc", "free"], ["uninitialized", "zeroed", "aligned"]);
            words.iter().all(|word| kinds.contains(word) || modifiers.contains(word))
                && count(&kinds) == 1
                && count(&modifiers[..2]) <= 1
                && (count(&["free"]) == 0 || count(&modifiers) == 0)
        }
        "allocsize" => words.len() == 1 || (words.len() == 2 && words[0] != words[1]),
        "memory" | "uwtable" | "dead_on_return" => true,
        _ => positions(keyword).is_none(),
    }
}

/// Checks the attributes of a parameter, argument or result of type `ty`.
pub(in crate::parse) fn attribute_types(list: &Attributes, ty: &Type, span: Span) -> Result<()> {
    let is = |class: Class| (class.holds)(ty);
    for attribute in list.iter() {
        let fits = match attribute {
            Attribute::Range { bits, .. } => *ty.scalar() == Type::Int(*bits),
            Attribute::NoFpClass(_) => is(Class::OF_FLOATS),
            Attribute::Align(_) => is(Class::POINTERS),
            Attribute::Dereferenceable(_)
            | Attribute::DereferenceableOrNull(_)
            | Attribute::Initializes(_)
            | Attribute::Captures { .. }
            | Attribute::Typed(..) => is(Class::POINTER),
            Attribute::Word(word) => match word.as_str() {
                "noundef" => *ty != Type::Void,
                "nonnull" | "noalias" | "nocapture" | "readnone" | "readonly" | "writeonly"
                | "writable" | "nest" | "swifterror" | "allocptr" | "dead_on_unwind"
                | "dead_on_return" => is(Class::POINTER),
                "zeroext" | "signext" | "allocalign" => matches!(ty, Type::Int(_) | Type::Byte(_)),
                _ => true,
            },
            _ => true,
        };
        ensure!(fits, span, "this `{}` does not apply to {}", attribute.keyword(), Shown(ty));
    }
    Ok(())
}
