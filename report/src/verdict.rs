//! The words for why a verdict is what it is, and for what it rests on.

use crate::Named;
use irlaw_checker::modules::OtherPolicy;
use irlaw_checker::refine::{Counterexample, Fault, ProofStep, Proved, Reading, Site, Verdict};

pub fn reason(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Proved(proved) if proved.is_vacuous() => "vacuous".into(),
        Verdict::Proved(_) => "holds on every input".into(),
        Verdict::Refuted(counterexample) => fault(counterexample).into(),
        Verdict::Bounded(bounds) => bounds.to_string(),
        Verdict::Unknown(reason) => reason.to_string(),
        Verdict::Unsupported { what, .. } => what.clone(),
    }
}

/// Scripts match these phrases, so they never change.
fn fault(counterexample: &Counterexample) -> &'static str {
    match (counterexample.fault, &counterexample.site) {
        (Fault::Undefined, _) => "target has undefined behaviour",
        (_, Site::Memory { .. }) => "memory mismatch",
        (_, Site::Call { .. }) => "call mismatch",
        (Fault::Effects, _) => "effects mismatch",
        (Fault::Poison, _) => "target is more poisonous",
        (Fault::MoreUndef, _) => "target is more undefined",
        (Fault::Value, _) => "value mismatch",
    }
}

pub const VACUOUS: &str = "the proof is vacuous: the source is undefined or poison on every input";

/// What a proof covers, where that is worth a note.
pub fn extent(proved: &Proved) -> Option<&'static str> {
    let induction = proved
        .took(ProofStep::Induction)
        .then_some("the proof is by induction, for every trip count");
    proved.is_vacuous().then_some(VACUOUS).or(induction)
}

/// The name of a reading of the Language Reference, and the note of a verdict that rests on it.
pub fn reading(reading: Reading) -> (&'static str, &'static str) {
    match reading {
        Reading::FastMath => (
            "fast-math",
            "this reads `reassoc`, `contract` and `arcp` as allowing any expression with the same normal form",
        ),
        Reading::FloatReduction => (
            "float-reduction",
            "this reads `reassoc` as letting a loop take the terms of a sum or a product in any order",
        ),
        Reading::MathLibrary => (
            "math-library",
            "this takes the maths library to give each function's true value, rounded",
        ),
        Reading::VectorVariant => (
            "vector-variant",
            "this takes a vector variant to do to each lane what its scalar function does",
        ),
        Reading::FirstLane => {
            ("first-lane", "this takes `cttz.elts` to ignore poison after the lane that it finds")
        }
        Reading::CalleeBody => {
            ("callee-body", "this rests on the bodies of the callees that the module defines")
        }
        Reading::TargetIntrinsic => (
            "target-intrinsic",
            "this takes a target's intrinsic to be its instruction, spelled out in plain IR",
        ),
        Reading::AddressSpaceCast => (
            "address-space-cast",
            "this takes `addrspacecast` to move all addresses of an object alike",
        ),
    }
}

/// Says which other padding policies give the opposite answer.
pub fn padding_note(opposed_by: &[(OtherPolicy, Verdict)]) -> Option<String> {
    let verdicts = opposed_by.iter().map(|other| &other.1);
    let weakest = verdicts.max_by_key(|verdict| matches!(verdict, Verdict::Bounded(_)))?.name();
    let flags = Vec::from_iter(opposed_by.iter().map(|other| match other.0 {
        OtherPolicy::Padding(padding) => format!("`--padding {}`", padding.name()),
        OtherPolicy::PaddingAt(end) => format!("`--padding-at {}`", end.name()),
    }));
    Some(format!("the verdict depends on padding: {weakest} with {}", flags.join(" or ")))
}
