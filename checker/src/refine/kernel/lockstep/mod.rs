//! A proof in *lockstep*, whose cost follows what a pass changed and not the size of the function.
//!
//! The two functions are walked side by side, and no formula is made for what they share. Each value
//! is an expression of the [`graph`], over *leaves*: an argument, or the result of an instruction
//! that both sides run. A leaf is any set of values, so it covers undef and poison. The walk keeps
//! one invariant:
//!
//! > The expression of a value of the source refines that value. A value of the target refines its
//! > expression. Both sides have had the same effects, and have the same memory but for [`slots`].
//!
//! Every instruction gives no more behaviours from operands that are more defined. So where both
//! sides run the same one, it is enough that the operands refine. Where their expressions differ,
//! that is a [`lemma`]: a small pair of functions without memory, which is proved like any pair.
//!
//! A walk that fails refutes nothing.

mod admission;
mod code;
mod exposure;
mod graph;
mod join;
mod lemma;
mod likeness;
mod liveness;
mod progress;
mod recall;
mod role;
mod scopes;
mod slots;
mod stack;
#[cfg(test)]
mod tests;
mod walk;

use super::{Cases, Holds, Step};
use crate::refine::{Options, Pair, signature};
use std::collections::BTreeSet;

/// Looks for the proof of a pair's one case.
pub type Prover<'p> = &'p dyn Fn(&Cases) -> Option<Holds>;

/// The steps of a proof that the target refines the source on all runs, however long. The walk ends
/// once it `is_late`.
pub(super) fn prove(
    pair: Pair,
    options: &Options,
    prover: Prover,
    is_late: &dyn Fn() -> bool,
) -> Result<BTreeSet<Step>, Obstacle> {
    signature::same_types(pair).map_err(|_| Obstacle::Header)?;
    let mut graph = graph::Graph::default();
    let (sides, likeness) = code::prepare(pair, &mut graph)?;
    let lemmas = lemma::Lemmas::new(pair.src, options, prover, graph);
    let mut steps = walk::Walk::new(&sides, likeness, lemmas, is_late).all_rounds()?;
    steps.insert(Step::Lockstep);
    Ok(steps)
}

/// Why there is no proof in lockstep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The headers differ, or those of a callee, or a global.
    Header,
    /// An instruction, a type or an attribute that the walk has no rule for.
    Construct,
    /// The sides part at the instructions with these indices.
    Parting([usize; 2]),
    /// One side may go on for ever, where the other does not or promises not to.
    Progress,
    /// The time or the number of rounds has run out.
    Effort,
}
