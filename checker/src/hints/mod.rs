//! Loop hints: proofs about migrations, and the reading and rewriting of modules.

mod attach;
mod audit;
mod compare;
mod diff;
mod document;
mod entry;
mod finding;
mod followups;
mod infer;
mod lint;
mod loops;
mod matching;
mod migrate;
mod parallel;
mod patterns;
mod prove;
mod request;
mod rules;
mod show;
mod text;
mod vocabulary;

pub use attach::{Attached, Choice, Outcome, attach};
pub use audit::{Audit, Birth, Fate, Heir, HintAudit, LoopAudit, Modes, Scene, audit};
pub use compare::Change;
pub use diff::{LoopDiff, diff};
pub use document::{Document, Kind, may_have_hints};
pub use finding::Finding;
pub use infer::possible_dialects;
pub use lint::{LINTS, lint, lint_nodes, lint_patterns};
pub use loops::Place;
pub use matching::Evidence;
pub use migrate::{Goal, Migrated, migrate};
pub use prove::{
    Condition, Counterexample, Lists, Migration, Preservation, RuleError, Trap, symbolic_list,
};
pub use request::Request;
pub use show::{LoopMeaning, Meaning, show};
pub use text::{aspect_names, brief, node, value_name};
