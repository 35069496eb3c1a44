//! What all pairs of a run share, and the work on one of them.

use super::finding::{Finding, Unjudged};
use super::known::Known;
use super::load::Loaded;
use super::passes::Optimizer;
use super::plan::{Job, Planner, Task};
use super::report::{Printer, Report};
use super::{Args, artifacts, parallel, sweep};
use crate::opt::Opt;
use irlaw_checker::modules::{Brief, Judge, across_functions, signature_mismatch, unjudged};
use irlaw_checker::refine::{Cache, Side, Verdict};
use irlaw_ir::Error;
use irlaw_proofs::Certificate;
use irlaw_spec::layout::Endian;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub struct Session<'a> {
    pub args: &'a Args,
    pub optimizer: Option<Optimizer<'a>>,
    pub known: Known<'a>,
    pub cache: Cache,
    pub certificate: Mutex<Certificate>,
    /// Held by a task that uses all threads by itself.
    turn: Mutex<()>,
}

impl<'a> Session<'a> {
    pub fn new(args: &'a Args, opt: Option<Opt>) -> Result<Self, Error> {
        let optimizer = opt.map(|opt| Optimizer::new(args, opt)).transpose()?;
        let (known, (cache, certificate, turn)) =
            (Known::new(args.known.as_deref())?, Default::default());
        Ok(Session { args, optimizer, known, cache, certificate, turn })
    }

    pub fn take_turn(&self) -> MutexGuard<'_, ()> {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Checks units as they come, and holds only those that are being checked.
    pub fn stream(
        &self,
        units: impl Iterator<Item = Loaded> + Send,
        planner: &mut Planner,
        printer: &mut Printer,
    ) -> Result<ControlFlow<()>, Error> {
        let tasks = units.flat_map(|loaded| planner.tasks(loaded));
        // How many will follow is never known.
        printer.expect(1, Duration::ZERO);
        parallel::in_order(
            tasks,
            self.args.jobs,
            |task| self.perform(&task),
            |report| {
                printer.expect(1, Duration::ZERO);
                printer.print(report)
            },
        )
    }

    pub fn finish(self) -> Result<(), Error> {
        if let Some(folder) = &self.args.certificate {
            let certificate = self.certificate.lock().unwrap_or_else(PoisonError::into_inner);
            crate::interrupts::uninterrupted(|| certificate.write(folder))?;
        }
        std::mem::forget((self.cache, self.certificate));
        Ok(())
    }

    pub fn perform(&self, task: &Task) -> Report {
        let mut report = Report::default();
        match task {
            Task::Check(job) => self.examine(job, &mut report),
            Task::Sweep(family, jobs) => sweep::run(self, family, jobs, &mut report),
            Task::Remark(kind, text) => report.remark(kind, text),
            Task::PassedOver(note) => report.passed_over(note),
            Task::Strays { file, functions, note } => report.strays(file, functions, note),
            Task::EndOfSteps(end) => report.end_of_steps(end.clone()),
            Task::Fail(error) => report.error(error.clone()),
        }
        report
    }

    fn examine(&self, job: &Job, report: &mut Report) {
        let (args, pair) = (self.args, job.pair());
        let own = Endian::of(pair.src.module);
        // With opt, each byte order has had its own run.
        let orders = if self.optimizer.is_some() { vec![own] } else { args.orders(own) };
        let each_order = |verdict: Verdict| {
            orders.iter().map(move |endian| Finding::new(job, *endian, verdict.clone()))
        };
        if self.optimizer.is_none()
            && let Some(how) = signature_mismatch(pair)
        {
            return report.bad_pair(args, job, &format!("the signatures differ: {how}"));
        }
        if let Some((why, verdict)) = beyond_one_function(job) {
            return each_order(verdict)
                .for_each(|it| report.add(args, &Finding { unjudged: Some(why), ..it }));
        }
        let (brief, mut solver) = (args.brief(), args.solver);
        // A pair that an alias makes is news, even if its two sides are the same.
        let changed = job.aliases().next().is_some();
        let may_skip = !args.always_verify && args.certificate.is_none();
        if may_skip
            && (changed || job.is_by_name())
            && let Some(verdict) = brief.unchanged(pair)
        {
            return each_order(verdict).for_each(|it| report.add(args, &Finding { changed, ..it }));
        }
        let mut judge = Judge::new(&brief, &mut solver, &self.cache);
        for judgement in judge.judge(pair, &orders) {
            let mut finding = Finding::of(job, judgement);
            artifacts::certify(args, &mut finding, &self.certificate);
            let written = artifacts::write(args, &mut finding);
            let followed = self.follow_up(&mut judge, &mut finding);
            report.add(args, &finding);
            [written, followed].into_iter().filter_map(Result::err).for_each(|it| report.error(it));
        }
        report.spent(&judge.stats);
    }

    /// Of a refutation: the pass to blame, what it rests on, and a bug report if it is new.
    pub fn follow_up(&self, judge: &mut Judge, finding: &mut Finding) -> Result<(), Error> {
        let optimizer = self.optimizer.as_ref().filter(|_| finding.is_refuted());
        let guilty = optimizer.and_then(|optimizer| optimizer.blame(judge, finding));
        finding.triage(judge);
        finding.is_known = self.known.has(finding)?;
        match optimizer.filter(|_| finding.is_refuted() && !finding.is_known) {
            Some(optimizer) => optimizer.write_up(judge, finding, guilty.as_ref()),
            None => Ok(()),
        }
    }
}

/// The verdict on a change that is not one function's alone.
fn beyond_one_function(job: &Job) -> Option<(Unjudged, Verdict)> {
    let pair = job.pair();
    if let Some(side) = job.only_in {
        let how = if side == Side::Src { "removes" } else { "adds" };
        return Some((
            Unjudged::Unpaired,
            unjudged(pair, format!("a function that the pass {how}")),
        ));
    }
    let across =
        || job.unit.step().filter(|it| it.is_interprocedural).and_then(|_| across_functions(pair));
    let verdict = Brief::new_signature(pair).or_else(|| Some(unjudged(pair, across()?)))?;
    Some((Unjudged::Interprocedural, verdict))
}
