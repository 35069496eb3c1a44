//! What a proof rests on.

use super::{Bound, Pair, is_unchanged};
use std::fmt;

/// That the target refines the source.
#[derive(Clone, Debug)]
pub struct Proved {
    pub(super) vacuous: bool,
}

impl Proved {
    /// The proof of a pair whose target is its source.
    pub fn unchanged(pair: Pair) -> Option<Proved> {
        is_unchanged(pair).then_some(Proved { vacuous: false })
    }

    /// Whether the source is undefined or poison on every input.
    pub fn is_vacuous(&self) -> bool {
        self.vacuous
    }
}

/// That the target refines the source on the runs that stay within some bounds.
#[derive(Clone, Debug)]
pub struct Bounded {
    pub(super) bounds: Vec<Bound>,
}

impl fmt::Display for Bounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.bounds.iter().map(Bound::to_string)).join(", and "))
    }
}
