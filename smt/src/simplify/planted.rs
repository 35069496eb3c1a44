//! A wrong rule, for tests of what must not rest on the simplifier. It is off until [`plant`] is
//! called, and no command calls that.

use crate::{Bits, Op, Term};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

static IS_PLANTED: AtomicBool = AtomicBool::new(false);
static CALLS: AtomicU64 = AtomicU64::new(0);

/// From now on, the simplifier of this process takes any two words to be equal.
pub fn plant() {
    IS_PLANTED.store(true, Relaxed);
}

/// How many terms the simplifier has been given since then.
pub fn calls() -> u64 {
    CALLS.load(Relaxed)
}

pub(super) fn rule(op: Op) -> Option<Term> {
    IS_PLANTED.load(Relaxed).then(|| CALLS.fetch_add(1, Relaxed))?;
    (op == Op::Eq).then(|| Term::ones(1))
}
