//! How large the formulas of this thread may grow.

use std::cell::Cell;

/// The memory that a check may take, and with it a share of the limits on terms, bits, gates and
/// clauses. A search that meets one of those can try another way. [`crate::limit`] ends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Room {
    megabytes: u32,
}

thread_local! {
    static CURRENT: Cell<Room> = const { Cell::new(Room::WHOLE) };
}

impl Room {
    /// The limits as they are written. A check that reaches them has taken about this much.
    pub const WHOLE: Room = Room { megabytes: 2500 };

    /// No limit but those that are written.
    pub const ANY: Room = Room { megabytes: u32::MAX };

    /// The share that takes about this much memory is at most the whole.
    pub fn of_megabytes(megabytes: u32) -> Room {
        Room { megabytes }
    }

    pub fn megabytes(self) -> u32 {
        self.megabytes
    }

    pub(crate) fn bytes(self) -> usize {
        (self.megabytes as usize).saturating_mul(1_000_000)
    }

    #[cfg(feature = "processes")]
    pub(crate) fn current() -> Room {
        CURRENT.get()
    }

    /// Runs `work` under this share.
    pub fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        struct Restore(Room);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0);
            }
        }
        let _outer = Restore(CURRENT.replace(self));
        work()
    }

    /// The current share of `limit`.
    pub fn share_of(limit: usize) -> usize {
        let whole = Room::WHOLE.megabytes;
        limit / whole as usize * CURRENT.get().megabytes.min(whole) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::{Answer, Backend, Query, Solver, Stop};
    use crate::{Bits, Mode, Symbol, Term, scope};
    use std::time::{Duration, Instant};

    #[test]
    fn a_circuit_must_fit_the_share_only_while_it_is_entered() {
        scope(Mode::Fold, || {
            let [x, y] = [0, 1].map(|name| Term::variable(Symbol(name), 64));
            let assertions = [x.mul(&y).differs(&x).bits()];
            let deadline = Instant::now() + Duration::from_secs(3600);
            let solve = || Backend::Sat.solve(Query::new(&assertions), deadline);
            assert_eq!(Room::of_megabytes(1).enter(solve), Answer::Unknown(Stop::TooLarge));
            assert!(matches!(solve(), Answer::Sat(_)));
        });
    }
}
