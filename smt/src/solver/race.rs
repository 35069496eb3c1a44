//! Outside solvers on one query. They start one after another, the first answer wins, and those that
//! still run are ended with the race.

use super::external::{External, Request};
use super::run::Run;
use super::{Answer, Query, Stop};
use crate::{Model, limit, process};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// From the start of one solver to that of the next, unless it fails sooner.
const STAGGER: Duration = Duration::from_millis(250);
/// What a solver gets at full priority, in a race that is to be modest.
const SLICE: Duration = Duration::from_millis(500);

pub(super) struct Race<'a> {
    query: Query<'a>,
    request: Request,
    waiting: VecDeque<External>,
    running: Vec<(Run, Instant)>,
    /// Whether a solver that has had its slice gets little more than the cores that are idle.
    pub is_modest: bool,
    /// Why the first that failed did.
    failure: Option<Stop>,
}

impl<'a> Race<'a> {
    pub fn new(query: Query<'a>, solvers: Vec<External>) -> Race<'a> {
        let (request, waiting) = (Request::new(query), solvers.into());
        Race { query, request, waiting, running: Vec::new(), is_modest: false, failure: None }
    }

    /// Starts the solvers that are due, and gives an answer if one has it. This does not wait.
    pub fn advance(&mut self) -> Option<Option<Model>> {
        for at in (0..self.running.len()).rev() {
            let (run, start) = &mut self.running[at];
            match run.reply().map(|reply| self.request.read(self.query, &reply?)) {
                Some(Ok(answer)) => return Some(answer),
                Some(Err(stop)) => {
                    self.failure.get_or_insert(stop);
                    self.running.remove(at);
                }
                None if self.is_modest && start.elapsed() >= SLICE => run.give_way(),
                None => {}
            }
        }
        while let Some(solver) = self.due() {
            match solver.start(&self.request.script(&solver)) {
                Ok(run) => self.running.push((run, Instant::now())),
                Err(stop) => _ = self.failure.get_or_insert(stop),
            }
        }
        None
    }

    fn due(&mut self) -> Option<External> {
        let may_join = !self.waiting.front()?.is_reserve();
        let is_due = self.running.last().is_none_or(|last| may_join && last.1.elapsed() >= STAGGER);
        is_due.then(|| self.waiting.pop_front())?
    }

    /// Waits for an answer, or until each solver has failed.
    pub fn finish(mut self, deadline: Instant) -> Answer {
        let outcome = process::poll(deadline, || match self.advance() {
            Some(answer) => Some(Ok(answer)),
            None if self.running.is_empty() => self.failure.take().map(Err),
            None => limit::allow(0).err().map(Err),
        });
        outcome.unwrap_or(Err(Stop::Timeout)).into()
    }
}
