//! Loop hints: proofs about migrations, and the reading and rewriting of modules.

mod attach;
mod compare;
mod diff;
mod entry;
mod finding;
mod followups;
mod infer;
mod lint;
mod loops;
mod migrate;
mod prove;
mod request;
mod rules;
mod show;
mod text;
mod vocabulary;

pub use attach::{Attached, Choice, Outcome, attach};
pub use compare::Change;
pub use diff::{LoopDiff, diff};
pub use finding::Finding;
pub use infer::possible_dialects;
pub use lint::{LINTS, lint};
pub use loops::Place;
pub use migrate::{Migrated, migrate};
pub use prove::{
    Condition, Counterexample, Lists, Migration, Preservation, RuleError, Trap, symbolic_list,
};
pub use request::Request;
pub use show::{LoopMeaning, Meaning, show};
pub use text::{aspect_names, brief, node, value_name};
