//! `irlaw check`. Files are loaded into units, and planned into tasks. Threads judge each pair and
//! word its findings, and the main thread prints them in order.

mod alive_flags;
mod args;
mod artifacts;
mod finding;
mod load;
mod pairing;
mod parallel;
mod passes;
mod plan;
mod report;
mod shard;

pub use alive_flags::translate;
pub use args::{Args, MAX_VSCALE, unroll};
pub use parallel::on_deep_stack;

use crate::output;
use crate::policy::endian_of;
use crate::status::Status;
use finding::Finding;
use irlaw_checker::modules::{Brief, Judge, signature_mismatch};
use irlaw_checker::refine::{Cache, Verdict};
use irlaw_ir::Error;
use irlaw_proofs::Certificate;
use passes::Optimizer;
use plan::{Job, Planner, Task};
use report::{Printer, Report};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

pub fn run(args: &Args) -> Result<Status, Error> {
    let mut printer = Printer::new(args);
    let (cache, certificate) = Default::default();
    let session = Session { args, cache, certificate, optimizer: Optimizer::of(args)? };
    let (batches, mut planner) = (load::batches(args), Planner::new(args));
    let mut is_whole = true;
    for (index, paths) in batches.iter().enumerate() {
        let start = Instant::now();
        let batch = load::batch(args, session.optimizer.as_ref(), paths)?;
        let tasks = planner.tasks(&batch);
        printer.expect(tasks.len(), start.elapsed());
        let perform = |task: &Task| session.perform(task);
        is_whole =
            parallel::in_order(&tasks, args.jobs, perform, |it| printer.print(it))?.is_continue();
        if !is_whole || index + 1 == batches.len() {
            // The system frees a large module far sooner than its destructor does.
            std::mem::forget(batch);
            break;
        }
    }
    let status = printer.finish();
    if let Some(folder) = &args.certificate {
        let certificate = session.certificate.lock().unwrap_or_else(PoisonError::into_inner);
        crate::interrupts::uninterrupted(|| certificate.write(folder))?;
    }
    std::mem::forget(session);
    let is_unmatched = |_: &Error| is_whole && status != Status::Error;
    Ok(planner.finish().filter(is_unmatched).map(output::error).chain([status]).collect())
}

struct Session<'a> {
    args: &'a Args,
    cache: Cache,
    certificate: Mutex<Certificate>,
    optimizer: Option<Optimizer<'a>>,
}

impl Session<'_> {
    fn perform(&self, task: &Task) -> Report {
        let mut report = Report::default();
        match task {
            Task::Check(job) => self.examine(job, &mut report),
            Task::Note(text) => report.remark("note", text),
            Task::Warning(text) => report.remark("warning", text),
            Task::Fail(error) => report.error(error.clone()),
        }
        report
    }

    fn examine(&self, job: &Job, report: &mut Report) {
        let (args, own) = (self.args, endian_of(job.pair.src.module));
        // With `--passes`, each byte order has had its own run of opt.
        let orders = if self.optimizer.is_some() { vec![own] } else { args.orders(own) };
        let each_order = |verdict: Verdict| {
            orders.iter().map(move |endian| Finding::new(job, *endian, verdict.clone()))
        };
        if self.optimizer.is_none()
            && let Some(how) = signature_mismatch(job.pair)
        {
            return report.bad_pair(args, job, &format!("the signatures differ: {how}"));
        }
        if let Some(verdict) = Brief::new_signature(job.pair) {
            return each_order(verdict).for_each(|finding| report.add(args, &finding));
        }
        let (brief, mut solver) = (args.brief(), args.solver);
        let may_skip = job.is_by_name() && !args.always_verify && args.certificate.is_none();
        if may_skip && let Some(verdict) = brief.unchanged(job.pair) {
            return each_order(verdict)
                .for_each(|it| report.add(args, &Finding { changed: false, ..it }));
        }
        let mut judge = Judge::new(&brief, &mut solver, &self.cache);
        for judgement in judge.judge(job.pair, &orders) {
            let mut finding = Finding::of(job, judgement);
            artifacts::certify(args, &mut finding, &self.certificate);
            let written = artifacts::write(args, &mut finding);
            let blamed = match (&self.optimizer, &finding.verdict) {
                (Some(optimizer), Verdict::Refuted(_)) => optimizer.blame(&mut judge, &mut finding),
                _ => Ok(()),
            };
            report.add(args, &finding);
            [written, blamed].into_iter().filter_map(Result::err).for_each(|it| report.error(it));
        }
        report.spent(&judge.stats);
    }
}
