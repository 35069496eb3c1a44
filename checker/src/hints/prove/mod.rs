//! Proofs that a migration keeps the meaning of lists of hints.
//!
//! Everything here builds its terms in the caller's [`irlaw_smt::scope`], and sends every question
//! to the caller's solver.

mod condition;
mod counterexample;
mod groups;
mod migration;
mod pattern;
mod prover;
mod rule_file;
mod search;

pub use condition::{Condition, Trap};
pub use counterexample::Counterexample;
pub use migration::Migration;
pub use prover::symbolic_list;
pub use rule_file::RuleError;

use irlaw_smt::solver::{Solver, Stop};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::hints::Hint;
use prover::Prover;
use search::Search;
use std::time::Instant;

/// The lists that a claim is about. Each kind has lists of every length, in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lists {
    /// All that the source dialect's verifier accepts. Nothing may change.
    #[default]
    Every,
    /// Each hint has its documented form, with any value, and no two set the same thing.
    /// Nothing may change but `distribute`, as the RFC intends.
    Ordinary,
}

impl Lists {
    pub fn name(self) -> &'static str {
        match self {
            Lists::Every => "every-list",
            Lists::Ordinary => "ordinary-lists",
        }
    }

    /// What a proof covers.
    pub fn scope(self) -> &'static str {
        match self {
            Lists::Every => "every length, any order, repeats, any operands",
            Lists::Ordinary => {
                "every length, any order, any values; documented forms, no repeats; \
                 apart from the RFC's change to distribute"
            }
        }
    }
}

/// Whether a migration keeps the meaning of hints.
#[derive(Clone, Debug)]
pub enum Preservation {
    Proved,
    /// With a shortest list that shows it, which has been replayed on concrete bits.
    Refuted(Counterexample),
    Unknown(Stop),
}

impl Preservation {
    pub fn name(&self) -> &'static str {
        match self {
            Preservation::Proved => "proved",
            Preservation::Refuted(_) => "refuted",
            Preservation::Unknown(_) => "unknown",
        }
    }
}

impl Migration {
    /// Whether the migration keeps the meaning of all such `lists`, on a loop and in its followups.
    pub fn prove(&self, lists: Lists, solver: &mut dyn Solver, deadline: Instant) -> Preservation {
        let prover = &mut Prover { solver, deadline };
        // A followup's hints are one more list, so only a migration that skips them needs more.
        let skipped = self.skips_followups().then(|| self.in_followups());
        for migration in std::iter::once(self).chain(&skipped) {
            match Search::new(migration, lists).shortest(prover) {
                Ok(None) => {}
                Ok(Some(list)) => {
                    return Preservation::Refuted(Counterexample::new(migration, list));
                }
                Err(stop) => return Preservation::Unknown(stop),
            }
        }
        Preservation::Proved
    }

    /// Finds every smallest list whose meaning changes, and proves that there are no more.
    ///
    /// For LLVM's upgrade, this is about loops that have no `llvm.vectorizer.*` name, and nothing
    /// to rewrite in a followup.
    pub fn condition(&self, solver: &mut dyn Solver, deadline: Instant) -> Result<Condition, Stop> {
        let rules_alone = Migration { reach: migration::Reach::Everywhere, ..self.clone() };
        condition::find(&rules_alone, &mut Prover { solver, deadline })
    }
}

impl Migration {
    /// Whether `hints` are among `lists`, and lose their meaning on a loop.
    pub fn breaks<B: Bits>(&self, lists: Lists, hints: &[Hint<B>]) -> Bool<B> {
        let search = Search::new(self, lists);
        search.covers(hints).and(&search.anything_changes(hints))
    }
}
