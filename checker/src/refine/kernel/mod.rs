//! What `proved` rests on. The search proposes, and this module checks.
//!
//! The statement, for one [`Question`]: on all inputs and under all legal choices of the target, if
//! the source is defined under all its legal choices, then under one of them no goal fails.
//!
//! An *obligation* is a condition that must be impossible. A [`Ledger`] holds the hypotheses, and
//! closes a condition only by a [`Step`]. The types follow a proof from its start to its end:
//!
//! | Type | Takes the proposals | Gives |
//! |---|---|---|
//! | [`Cases`] | which vscale, and which value of an argument or position of padding, to look at | a [`Question`] |
//! | [`Problem`] | where the source's locals lie, cases that are done, lemmas | a [`Proof`] |
//! | [`Proof`] | values for the source's choices, and further ones | [`Holds`] |
//! | [`RawFormula`], in the place of a [`Proof`] | values for the source's choices | [`Holds`] |
//! | [`Cases`] | a [`Holds`] for each vscale | [`Proved`] or [`Bounded`] |
//!
//! Their fields are private, so a fault in the search can cost a proof and cannot give one.

mod cases;
mod claim;
pub mod induction;
mod ledger;
pub mod lockstep;
mod objects;
mod placement;
mod problem;
mod proof;
mod question;
mod raw;
mod shape;
#[cfg(test)]
mod tests;
mod view;

pub use cases::{Bounded, Case, Cases, Holds, Proved};
pub use claim::{Claim, ClaimId, Uses};
pub use ledger::{Ledger, Step, all, any, cases_of};
pub use placement::{Placement, most_spare_layouts};
pub use problem::{Obligation, Plan, Problem};
pub use proof::Proof;
pub use question::{Mark, Question, Tools};
pub use raw::RawFormula;
pub use shape::{Cache, ShapeId};
pub use view::View;

use super::Reason;
use irlaw_smt::{Rewriter, Term};

/// Why the kernel does not take a proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// An address for a local that is not that of a local of the target, aligned as well.
    PlaceNotKnownFree,
    TooManySpareLayouts,
    /// Not one value, of the right width, for each choice.
    MisfitValues,
    ValueHasSourceChoice,
    FixedChoiceFollowsUndef,
    FixedChoiceFollowsProbe,
    ChoiceForeseesCallee,
    NotAHypothesis,
    NotAContext,
    UnprovedLemma,
    /// A proof of another pair, or of another case.
    ForeignProof,
    OpenObligation,
    MissedCase,
    /// A variable of a cut that the kernel did not make, or a term that has the wrong width.
    MisfitRelation,
    /// Undef, or a pointer of the function's own, where the relation has no room for it.
    NarrowRelation,
    /// The target takes a back edge, and the source runs no block.
    SourceStandsStill,
}

impl From<Refusal> for Reason {
    fn from(refusal: Refusal) -> Reason {
        match refusal {
            Refusal::FixedChoiceFollowsProbe => Reason::ChoiceMeetsUnknownLength,
            _ => Reason::Bug(format!("a bug in irlaw: the kernel refused a step ({refusal:?})")),
        }
    }
}

fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// What puts each of `values` in the place of its variable.
pub fn substitution(variables: &[Term], values: &[Term]) -> Rewriter {
    let mut rewriter = Rewriter::default();
    variables.iter().zip(values).for_each(|(variable, value)| rewriter.replace(*variable, *value));
    rewriter
}
