//! Whole modules: which function is checked against which, the questions that one pair is asked,
//! and the search for the pass that broke a function.
//!
//! The answers are data. Flags, files, processes and the words of a report are the caller's.

mod blame;
mod guard;
mod judge;
mod names;
mod pairing;

pub use blame::{Blame, Passes, blame};
pub use guard::guarded;
pub use judge::{Brief, Direction, Judge, Judgement, OtherPolicy};
pub use names::{answers_to, find_definition, global};
pub use pairing::{NoPair, Pairing, Stems, is_same_module, pair_of, signature_mismatch};
