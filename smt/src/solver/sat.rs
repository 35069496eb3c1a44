//! CaDiCaL, on a circuit that grows between calls.
//!
//! On a large formula it can go for seconds without a look at the clock, and take as long to free.
//! So where there are threads, all but a short search runs on one of its own, which can be left behind.

use super::Stop;
use crate::blast::{Encoder, Gates, Lit, SmallCone, Values};
use crate::limit::{self, Charge};
use cadical_sys::{CaDiCal, Status, TerminateFlag, Terminator};
use std::time::Instant;

/// A search is short within so many clauses and conflicts. No clock decides that, so the same query
/// gives the same model.
const FEW_CLAUSES: usize = 50_000;
const FEW_CONFLICTS: i32 = 500;
/// With its share of a variable and of the search.
pub(super) const BYTES_OF_A_CLAUSE: usize = 200;

/// It is called now and then during a long search, which its error ends.
pub(super) type Watch<'a> = &'a mut dyn FnMut() -> Result<(), Stop>;

struct Deadline(Instant, TerminateFlag);

impl Terminator for Deadline {
    fn terminated(&mut self) -> bool {
        self.1.is_terminated() || in_time(self.0).is_err()
    }
}

fn in_time(deadline: Instant) -> Result<(), Stop> {
    if Instant::now() < deadline { limit::allow(0) } else { Err(Stop::Timeout) }
}

pub(super) fn cadical(deadline: Instant, halt: TerminateFlag) -> CaDiCal {
    let mut solver = CaDiCal::new();
    solver.connect_terminator(Deadline(deadline, halt));
    solver
}

pub(super) fn is_satisfiable(status: Status) -> Result<bool, Stop> {
    match status {
        Status::SATISFIABLE => Ok(true),
        Status::UNSATISFIABLE => Ok(false),
        Status::UNKNOWN => limit::allow(0).and(Err(Stop::Timeout)),
    }
}

/// The solver's model. An input that it has not seen is false.
pub(super) fn values(solver: &mut CaDiCal, gates: &Gates, encoder: &Encoder) -> Values {
    gates.evaluate(|input| encoder.variable(input).is_some_and(|variable| solver.val(variable) > 0))
}

struct Movable(CaDiCal);

// SAFETY: CaDiCaL keeps nothing in a thread's own storage, and its one callback, a `Deadline`, is `Send`.
unsafe impl Send for Movable {}

impl Movable {
    /// Adds `clauses`, each of which ends in 0, and solves.
    fn solve(&mut self, clauses: &[i32], halt: &TerminateFlag) -> Status {
        for clause in clauses.split_inclusive(|literal| *literal == 0) {
            if halt.is_terminated() {
                return Status::UNKNOWN;
            }
            self.0.clause6(&clause[..clause.len() - 1]);
        }
        self.0.solve()
    }
}

/// After an error it is of no further use.
#[derive(Default)]
pub(super) struct Sat {
    solver: Option<Movable>,
    halt: TerminateFlag,
    charge: Charge,
    encoder: Encoder,
    /// How many of the requirements the solver has.
    given: usize,
}

impl Sat {
    /// Values that make all of `required` true. Each call's list extends the one before.
    pub fn solve(
        &mut self,
        gates: &Gates,
        required: &[Lit],
        watch: Watch<'_>,
    ) -> Result<Option<Values>, Stop> {
        if required.contains(&Lit::FALSE) {
            return Ok(None);
        } else if self.solver.is_none()
            && let Some(cone) = SmallCone::of(gates, required)
        {
            return Ok(cone.solve());
        }
        let new = &required[std::mem::replace(&mut self.given, required.len())..];
        let (deadline, mut clauses) = (gates.deadline(), Vec::new());
        self.encoder
            .require(gates, new, &mut |clause| clauses.extend(clause.iter().chain([&0])))?;
        self.charge.set(self.encoder.clause_count * BYTES_OF_A_CLAUSE);
        limit::allow(0)?;
        let fresh = || Movable(cadical(deadline, self.halt.clone()));
        let (mut solver, mut status) = (self.solver.take().unwrap_or_else(fresh), Status::UNKNOWN);
        if self.is_small() {
            solver.0.limit("conflicts", FEW_CONFLICTS);
            status = solver.solve(&std::mem::take(&mut clauses), &self.halt);
        }
        if status == Status::UNKNOWN {
            (solver, status) = at_length(solver, clauses, self.halt.clone(), deadline, watch)?;
        }
        let solver = &mut self.solver.insert(solver).0;
        Ok(is_satisfiable(status)?.then(|| values(solver, gates, &self.encoder)))
    }

    fn is_small(&self) -> bool {
        self.encoder.clause_count <= FEW_CLAUSES
    }
}

#[cfg(feature = "threads")]
impl Drop for Sat {
    fn drop(&mut self) {
        self.halt.terminate();
        if let Some(solver) = self.solver.take().filter(|_| !self.is_small()) {
            super::drop_aside(solver);
        }
    }
}

#[cfg(feature = "threads")]
fn at_length(
    mut solver: Movable,
    clauses: Vec<i32>,
    halt: TerminateFlag,
    deadline: Instant,
    watch: Watch<'_>,
) -> Result<(Movable, Status), Stop> {
    use std::sync::mpsc::{RecvTimeoutError, channel};
    const STACK: usize = 8 << 20;
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(4);
    let (sender, receiver) = channel();
    // The clauses come back, so that the thread that counted them frees them.
    let work = move || {
        let status = solver.solve(&clauses, &halt);
        drop(sender.send((solver, status, clauses)));
    };
    std::thread::Builder::new().stack_size(STACK).spawn(work).map_err(|_| Stop::TooLarge)?;
    loop {
        match receiver.recv_timeout(PAUSE) {
            Ok((solver, status, _)) => return Ok((solver, status)),
            Err(RecvTimeoutError::Timeout) => in_time(deadline).and_then(|()| watch())?,
            Err(_) => return Err(Stop::Failed("CaDiCaL gave no answer".into())),
        }
    }
}

/// Only the solver's own looks at its [`Deadline`] end this search.
#[cfg(not(feature = "threads"))]
fn at_length(
    mut solver: Movable,
    clauses: Vec<i32>,
    halt: TerminateFlag,
    _: Instant,
    _: Watch<'_>,
) -> Result<(Movable, Status), Stop> {
    let status = solver.solve(&clauses, &halt);
    Ok((solver, status))
}
