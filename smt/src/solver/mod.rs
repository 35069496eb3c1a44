//! The solvers, behind one trait.

#[cfg(feature = "processes")]
mod choice;
mod embedded;
pub mod evidence;
#[cfg(feature = "processes")]
mod external;
#[cfg(feature = "z3")]
mod linked;
#[cfg(feature = "processes")]
mod race;
#[cfg(feature = "processes")]
mod reply;
#[cfg(feature = "processes")]
mod run;
mod sat;
mod smtlib;
#[cfg(test)]
mod tests;
mod trace;

#[cfg(feature = "processes")]
pub use choice::{Outcome, run_script};
pub use smtlib::smtlib;

use crate::{Model, Term};
use std::time::Instant;

/// Is there a value for each symbol under which all of `assertions` hold, whatever the values of
/// the variables in `for_all`?
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// Terms of width 1.
    pub assertions: &'a [Term],
    pub for_all: &'a [Term],
}

impl<'a> Query<'a> {
    /// A query with no quantifier.
    pub fn new(assertions: &'a [Term]) -> Self {
        Query { assertions, for_all: &[] }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Unsat,
    /// The model has been evaluated and makes each assertion true, with the variables of `for_all`
    /// at zero. But if a function's arguments depend on those, the model lacks its values there,
    /// and has not been evaluated.
    Sat(Model),
    Unknown(Stop),
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Timeout,
    /// The encoding would take too much memory.
    TooLarge,
    /// The solver that this query needs is not there. The text says how to get it.
    Missing(String),
    /// The solver gave up, died or printed nonsense. The text says which.
    Failed(String),
}

impl std::fmt::Display for Stop {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Stop::Timeout => "out of time",
            Stop::TooLarge => "out of memory: the encoding is too large",
            Stop::Missing(text) | Stop::Failed(text) => text,
        })
    }
}

pub trait Solver {
    /// Answers `query`, and stops working at `deadline`.
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer;
}

/// Which solver to use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backend {
    /// The embedded solver, in a race with the others that are there unless it answers soon.
    #[default]
    Auto,
    /// Embedded CaDiCaL.
    Sat,
    /// In process with the feature `z3`, and else from PATH.
    Z3,
    Cvc5,
    Bitwuzla,
}

impl Backend {
    /// This costs nothing: a solver is looked for, and started, when a query needs it.
    pub fn solver(self) -> Box<dyn Solver> {
        Box::new(self)
    }
}

/// With no processes, the embedded solver is the only one.
#[cfg(not(feature = "processes"))]
impl Solver for Backend {
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer {
        match (self, query.for_all) {
            (Backend::Auto | Backend::Sat, []) => embedded::alone(query.assertions, deadline),
            _ => Answer::Unknown(Stop::Missing(
                "this needs Z3, which only the command can run".into(),
            )),
        }
    }
}

#[cfg(feature = "processes")]
const GET_Z3: &str =
    "put z3 on PATH (`pip install z3-solver` has it), or build with `--features z3`";

impl From<Result<Option<Model>, Stop>> for Answer {
    fn from(search: Result<Option<Model>, Stop>) -> Answer {
        search.map_or_else(Answer::Unknown, |model| model.map_or(Answer::Unsat, Answer::Sat))
    }
}

fn satisfies(model: &Model, assertions: &[Term]) -> bool {
    let mut evaluator = model.evaluator();
    assertions.iter().all(|assertion| evaluator.holds(*assertion))
}

/// Drops `value` on a thread of its own, since that may take long.
#[cfg(feature = "threads")]
fn drop_aside(value: impl Send + 'static) {
    // If no thread can start, it is dropped here.
    let _ = std::thread::Builder::new().spawn(move || drop(value));
}

fn bad_model(solver: &str) -> Stop {
    Stop::Failed(format!("{solver} gave a model that does not satisfy the query"))
}
