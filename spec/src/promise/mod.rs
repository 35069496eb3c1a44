//! An attribute, or metadata about aliasing, is a promise about what a run does. Breaking one is
//! undefined behaviour. Where no rule can tell whether a run keeps it, the run
//! [relies](crate::event::Reliance) on it.

pub mod alias;
pub(crate) mod capture;
mod function;
pub(crate) mod invariant;
mod label;
pub mod parallel;
mod parameter;
pub(crate) mod permission;
mod tbaa;

use irlaw_ir::{Attribute, Flags, Name};

pub use function::Promises;
pub(crate) use function::stated_target;
pub(crate) use invariant::Invariant;
pub use invariant::launders;
pub use label::Label;
pub(crate) use label::{Field, declare_scopes, is_about_aliasing};
pub use parameter::{Captures, ParameterRules, Parameters, Passed};
pub use tbaa::Typed;

/// A promise that a run can rely on.
#[derive(Clone, Debug, PartialEq)]
pub enum Promise {
    /// Of the parameter with this index.
    Parameter(u32, Restriction),
    /// The function's `memory(...)`.
    Memory,
    /// Its `nosync` and its `memory(...)`, as they bear on a volatile access.
    Volatile,
    /// That it does not let the function read, or with `true` write, through its parameters.
    ArgumentMemory(bool),
    /// Of a call to the callee with this name, which is empty for an indirect call.
    Call(Name, AtCall),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restriction {
    NoAlias,
    Captures,
    /// `writeonly`, `readnone` or `initializes`.
    WriteFirst,
    NoWrites,
    NoFree,
    /// `dead_on_return` or `dead_on_unwind`.
    Dead,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AtCall {
    /// An attribute of the argument with this index.
    Argument(usize, Attribute),
    Tail,
    /// Fast-math flags, as they bear on the arguments.
    Flags(Flags),
    /// That the callee is declared `speculatable`, and so keeps all that its declaration says.
    Harmless,
}
