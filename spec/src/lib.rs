//! What one LLVM function does. Each rule is written once, over [`irlaw_smt::Bits`]: with concrete
//! bits it is an interpreter, and with terms it is the encoding for a solver.
//!
//! A [`machine::Machine`] runs one instruction from any state. What it does not compute comes from a
//! [`world::World`], and what it does is a list of [`event::Events`]. An attribute is a
//! [`promise`] about those.
//!
//! This crate is internal to irlaw, and its items change without notice.

pub mod attribute;
pub mod call;
mod concurrency;
pub mod dead;
pub mod environment;
pub mod event;
pub use concurrency::strength;
mod exception;
pub mod fault;
pub mod float;
pub mod global;
pub mod hints;
mod instruction;
mod intrinsic;
pub use intrinsic::targets;
pub mod layout;
pub mod machine;
pub mod memory;
pub mod promise;
pub mod run;
pub mod shape;
pub mod undef;
pub mod value;
pub mod vscale;
pub mod world;
