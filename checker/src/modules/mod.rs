//! Whole modules: which function is checked against which, the questions that one pair is asked,
//! what a refutation rests on, and the search for the pass and the instructions that cause it.
//!
//! The answers are data. Flags, files, processes and the words of a report are the caller's.

mod blame;
mod faults;
mod guard;
mod interprocedural;
mod judge;
mod names;
mod pairing;
mod reduce;
mod triage;

pub use blame::{Blame, Passes, Step, as_one_module, blame, excuse};
pub use faults::LlvmFault;
pub use guard::guarded;
pub use interprocedural::{across_functions, inlining, is_emptied, rests_on_callee, unjudged};
pub use judge::{Brief, Direction, Judge, Judgement, OtherPolicy};
pub use names::{answers_to, find_definition, global};
pub use pairing::{NamedPair, NoPair, Pairing, Stems, is_same_module, pair_of, signature_mismatch};
pub use reduce::reduce;
pub use triage::{Needs, Triage};
