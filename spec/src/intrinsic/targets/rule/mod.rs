//! What the rows of all targets are built from: rules on the bits of a lane, on floats, on whole
//! vectors, and on memory.

mod args;
pub mod bits;
mod float;
pub mod integer;
pub mod lanes;
pub mod memory;

pub use args::Args;
pub use float::{Floats, OutOfRange};
