//! What a verdict rests on.

use crate::Files;
use crate::law::Verdict;
use irlaw_smt::solver::evidence::{Style, is_trivial};
use serde::{Deserialize, Serialize};

/// The specification is beneath each of these. `docs/trust.md` has the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ground {
    RawFormula,
    /// The raw formula is the constant `false`, as when both sides build the same terms.
    Identity,
    SimplifierAndProof,
    Simplifier,
    OutsideSolver,
    Counterexample,
    Nothing,
}

impl Ground {
    /// Of a verdict whose evidence is `files`, and whose queries were blasted in `style`.
    pub(crate) fn of(verdict: Verdict, style: Style, files: &Files) -> Ground {
        match (verdict, style, proofs(files).0 > 0) {
            (Verdict::Unknown, ..) => Ground::Nothing,
            _ if files.keys().any(|path| path.ends_with(".answer")) => Ground::OutsideSolver,
            (Verdict::Refuted, ..) => Ground::Counterexample,
            (_, Style::Plain, true) => Ground::RawFormula,
            (_, Style::Plain, false) => Ground::Identity,
            (_, Style::Clever, true) => Ground::SimplifierAndProof,
            (_, Style::Clever, false) => Ground::Simplifier,
        }
    }

    /// To follow "rests on".
    pub fn words(self) -> &'static str {
        match self {
            Ground::RawFormula => "a checked proof of the raw formula",
            Ground::Identity => "the specification alone, whose formula is `false` as it stands",
            Ground::SimplifierAndProof => "the simplifier, and a checked proof of what it leaves",
            Ground::Simplifier => "the simplifier alone, with no proof to check",
            Ground::OutsideSolver => "Z3 or another outside solver, with no proof to check",
            Ground::Counterexample => "a counterexample that is replayed",
            Ground::Nothing => "nothing",
        }
    }
}

/// How many of the CNFs in `files` need their proof, and how many are trivial.
pub(crate) fn proofs(files: &Files) -> (usize, usize) {
    let cnfs = files.iter().filter(|file| file.0.ends_with(".cnf"));
    let trivial = cnfs.clone().filter(|file| is_trivial(file.1)).count();
    (cnfs.count() - trivial, trivial)
}
