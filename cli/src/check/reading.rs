//! The words for what a proof takes the Language Reference to mean.

use irlaw_checker::refine::Reading;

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
