//! Which solvers get a query.

use super::external::External;
use super::race::Race;
use super::{Answer, Backend, Query, Solver, Stop, embedded};
use crate::blast::Style;
use crate::{Op, Term, post_order, process};
use std::time::{Duration, Instant};

/// How long the embedded solver has a query to itself.
const HEAD_START: Duration = Duration::from_millis(40);

/// Gives at least one outside solver.
type Find<'a> = &'a dyn Fn() -> Result<Vec<External>, Stop>;

impl Solver for Backend {
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer {
        let is_rival = *self == Backend::Auto && query.for_all.is_empty();
        solve(*self, &|| External::find(*self, is_rival), query, deadline)
    }
}

pub(super) fn solve(backend: Backend, find: Find, query: Query<'_>, deadline: Instant) -> Answer {
    match (backend, query.for_all) {
        (Backend::Auto, []) => with_rivals(find, query, deadline),
        (Backend::Sat, []) => embedded::alone(query.assertions, deadline),
        _ => find().map_or_else(Answer::Unknown, |all| Race::new(query, all).finish(deadline)),
    }
}

/// The embedded solver, against the outside ones once it has had its head start.
fn with_rivals(find: Find, query: Query<'_>, deadline: Instant) -> Answer {
    let enter = || {
        let mut race = Race::new(query, find().ok()?);
        // On bit-vectors, another solver mostly wins at once or not at all.
        race.is_modest = !has_float_arithmetic(query.assertions);
        Some(race)
    };
    let (start, mut race, mut won) = (Instant::now(), None, None);
    let mut watch = || {
        if start.elapsed() >= HEAD_START {
            won = race.get_or_insert_with(enter).as_mut().and_then(Race::advance);
        }
        if won.is_some() { Err(Stop::Timeout) } else { Ok(()) }
    };
    let own =
        embedded::search(query.assertions, Style::Clever, deadline, &mut Vec::new(), &mut watch);
    match won.map_or(own, Ok) {
        // The circuit of a float operation may be far larger than what another solver needs.
        Err(Stop::TooLarge) if has_float_arithmetic(query.assertions) => {
            let race = race.unwrap_or_else(enter);
            race.map_or(Answer::Unknown(Stop::TooLarge), |race| race.finish(deadline))
        }
        outcome => outcome.into(),
    }
}

fn has_float_arithmetic(assertions: &[Term]) -> bool {
    let ops = post_order(assertions).into_iter().filter_map(Term::op);
    ops.into_iter().any(Op::is_float_arithmetic)
}

/// The answer to a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Sat,
    Unsat,
    Unknown(Stop),
}

/// Runs an SMT-LIB script that has one `check-sat`. Any error makes it unknown. The embedded solver
/// reads no scripts, so `Backend::Auto` takes the first other one that is there.
pub fn run_script(backend: Backend, script: &str, deadline: Instant) -> Outcome {
    let run = External::find(backend, false).and_then(|solvers| solvers[0].start(script));
    let reply =
        run.and_then(|mut run| process::poll(deadline, || run.reply()).or(Err(Stop::Timeout))?);
    match reply.and_then(|reply| reply.without_error()?.is_satisfiable()) {
        Ok(true) => Outcome::Sat,
        Ok(false) => Outcome::Unsat,
        Err(stop) => Outcome::Unknown(stop),
    }
}
