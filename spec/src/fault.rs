//! The ways in which a run can go wrong.

use irlaw_ir::Span;
use std::fmt;

/// The reason for undefined behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Undefined {
    DivisionByZero,
    DivisionOverflow,
    /// The named operand is poison or undef.
    NotDefined(&'static str),
    Unreachable,
    FalseAssumption,
    OutOfBounds,
    Misaligned,
    DeadObject,
    ReadOnlyObject,
    OverlappingCopy,
    BadFree,
    NullCallee,
    ObjectTooLarge,
    /// An intrinsic or an instruction forbids its operand, in these words.
    BadOperand(&'static str),
    /// The named attribute or metadata promises otherwise.
    Broken(&'static str),
    /// No caller and no callee brings a run here, for the reason given. That holds whatever the
    /// function does, so this only narrows the inputs that count.
    Excluded(&'static str),
}

impl fmt::Display for Undefined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::DivisionByZero => "the divisor is zero or poison",
            Self::DivisionOverflow => "the signed division overflows",
            Self::NotDefined(what) => return write!(f, "{what} is poison or undef"),
            Self::Unreachable => "`unreachable` is reached",
            Self::FalseAssumption => "the assumption is false",
            Self::OutOfBounds => "the access is out of its object's bounds",
            Self::Misaligned => "the address is not aligned",
            Self::DeadObject => "the object is not alive",
            Self::ReadOnlyObject => "the object is read-only",
            Self::OverlappingCopy => "the two ranges overlap",
            Self::BadFree => "the pointer is not the start of a live heap object",
            Self::NullCallee => "the callee is null",
            Self::ObjectTooLarge => "the object is too large",
            Self::BadOperand(cause) | Self::Excluded(cause) => cause,
            Self::Broken(promise) => return write!(f, "the promise of `{promise}` is broken"),
        })
    }
}

/// A construct that the specification does not model.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    pub what: String,
    pub span: Span,
}

/// Why a run could not be followed to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Unsupported(Unsupported),
    /// The world gave it up.
    Interrupted,
}

pub type Result<T> = std::result::Result<T, Stop>;

pub fn unsupported<T>(what: impl Into<String>, span: Span) -> Result<T> {
    Err(Stop::Unsupported(Unsupported { what: what.into(), span }))
}
