//! Operands and constants.

use crate::{Name, Operation, Parts, Type};
use smallvec::SmallVec;
use std::sync::Arc;

/// A parameter or an instruction's result. Parameters come first, from 0; the instruction at index
/// `i` of [`crate::Body::instructions`] is `parameters.len() + i`, whether or not it has a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub u32);

/// The bits of a constant, least significant word first, cut to its type's width.
/// Zero words at the top are left out.
pub type Words = SmallVec<[u64; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Local(LocalId),
    /// The address of a global variable, function or alias. The name has no `@` and no quotes.
    Global(Name),
    /// An integer, a byte value or the encoding of a float.
    Bits(Words),
    /// `zeroinitializer` or `null`.
    Zero,
    Undef,
    Poison,
    /// The elements of a vector, array or struct.
    Aggregate(Arc<[Operand]>),
    /// `c"..."`.
    String(Arc<[u8]>),
    Splat(Arc<Operand>),
    /// A constant expression.
    Expression(Arc<Operation>),
    /// A metadata argument of a call.
    Metadata(Arc<crate::Metadata>),
    Other(Arc<OtherValue>),
}

/// A value with no variant of its own: `blockaddress`, `asm`, `none`, `ptrauth`, `inrange`.
#[derive(Debug, PartialEq)]
pub struct OtherValue {
    keyword: Name,
    pub parts: Parts,
}

impl OtherValue {
    /// The keyword that sets it apart.
    pub fn as_str(&self) -> &str {
        &self.keyword
    }
}

impl Value {
    pub(crate) fn other(keyword: &str, parts: Parts) -> Value {
        Value::Other(Arc::new(OtherValue { keyword: keyword.into(), parts }))
    }
}
