//! Bit-vector terms, their simplifier and the solvers behind them. Nothing here knows LLVM.
//!
//! This crate is internal to irlaw, and its items change without notice.

mod arithmetic;
mod bits;
mod bitvec;
mod blast;
mod concrete;
mod digest;
mod facts;
mod float;
mod fold;
mod known;
pub mod lemmas;
pub mod limit;
pub mod lrat;
mod model;
mod op;
#[cfg(feature = "processes")]
pub mod process;
mod program;
mod rewrite;
mod room;
#[cfg(test)]
mod samples;
mod simplify;
mod softfloat;
pub mod solver;
mod term;

pub use arithmetic::Arithmetic;
pub use bits::{Bits, Bool};
pub use bitvec::BitVec;
pub use digest::digest;
pub use facts::{Facts, conjuncts};
pub use model::{Evaluator, Model};
pub use op::{FloatOp, Format, Op, Rounding};
pub use program::Program;
pub use rewrite::Rewriter;
pub use room::Room;
#[cfg(feature = "planted-rule")]
pub use simplify::planted;
pub use term::{Args, Head, Mode, Symbol, Term, post_order, post_order_where, scope, term_count};
