//! Attributes of parameters, results, calls and functions. None is dropped: one that has no variant
//! of its own is kept by name.

use crate::{Name, Type, Words};
use std::sync::Arc;

/// A list of attributes in the order of the text, with those of groups last. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(Option<Arc<[Attribute]>>);

impl Attributes {
    pub fn new(list: Vec<Attribute>) -> Self {
        Self((!list.is_empty()).then(|| list.into()))
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Attribute> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    /// Whether the attribute that is the bare keyword `name` is there.
    pub fn has(&self, name: &str) -> bool {
        self.iter().any(|attribute| matches!(attribute, Attribute::Word(word) if word == name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    /// A keyword with no argument: `noundef`, `readonly`, `nocapture`, `argmemonly`.
    Word(Name),
    Align(u64),
    Dereferenceable(u64),
    DereferenceableOrNull(u64),
    /// `range(iN low, high)`: from `low` up to but not including `high`, and it may wrap.
    Range {
        bits: u32,
        low: Words,
        high: Words,
    },
    /// `nofpclass`, as the mask of `llvm.is.fpclass`.
    NoFpClass(u32),
    /// `initializes`: half-open ranges of bytes.
    Initializes(Box<[(i64, i64)]>),
    /// `captures`: the components that may escape, through the result and in any other way.
    Captures {
        by_return: Captured,
        otherwise: Captured,
    },
    Memory(MemoryEffects),
    /// `vscale_range`; `max` is `None` where it is unbounded.
    VScaleRange {
        min: u32,
        max: Option<u32>,
    },
    /// A keyword with a type: `sret`, `byval`, `byref`, `elementtype`, `inalloca`, `preallocated`.
    Typed(Name, Type),
    /// Any other keyword, with the text between its parentheses: `uwtable(sync)`, `allocsize(0)`.
    Other(Name, Name),
    /// `"key"="value"`; the value is empty where there is none.
    String(Name, Name),
}

impl Attribute {
    /// The keyword, or the key of a string attribute.
    pub fn keyword(&self) -> &str {
        match self {
            Self::Word(name)
            | Self::Typed(name, _)
            | Self::Other(name, _)
            | Self::String(name, _) => name,
            Self::Align(_) => "align",
            Self::Dereferenceable(_) => "dereferenceable",
            Self::DereferenceableOrNull(_) => "dereferenceable_or_null",
            Self::Range { .. } => "range",
            Self::NoFpClass(_) => "nofpclass",
            Self::Initializes(_) => "initializes",
            Self::Captures { .. } => "captures",
            Self::Memory(_) => "memory",
            Self::VScaleRange { .. } => "vscale_range",
        }
    }
}

/// The components of a pointer in `captures`. `address` also sets `address_is_null`, and
/// `provenance` also sets `read_provenance`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Captured {
    pub address: bool,
    pub address_is_null: bool,
    pub provenance: bool,
    pub read_provenance: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ModRef {
    pub read: bool,
    pub write: bool,
}

/// `memory(...)`, with the default filled in for each location that the text does not name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    pub argument: ModRef,
    pub inaccessible: ModRef,
    pub errno: ModRef,
    /// Both `target_mem` locations. An attribute in which they differ is kept as text.
    pub target: ModRef,
    pub other: ModRef,
}
