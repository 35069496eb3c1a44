//! `irlaw check`. Files are loaded into units, and planned into tasks. Threads judge each pair and
//! word its findings, and the main thread prints them in order.

mod alive_flags;
mod args;
mod artifacts;
mod finding;
mod known;
mod load;
mod pairing;
mod parallel;
mod passes;
mod plan;
mod report;
mod session;
mod shard;
mod stand_in;
mod sweep;

pub use alive_flags::translate;
pub use args::{Args, MAX_VSCALE, seconds, seconds_or_zero, unroll};
pub use parallel::on_deep_stack;
pub use passes::{Request, is_reduction_trial};
pub use stand_in::StandIn;

use crate::opt::Opt;
use crate::output;
use crate::status::Status;
use irlaw_ir::Error;
use plan::Planner;
use report::Printer;
use session::Session;
use std::ops::ControlFlow;
use std::time::Instant;

pub fn run(args: &Args) -> Result<Status, Error> {
    let opt = args.runs_opt().then(|| Opt::newest(args.opt.as_deref())).transpose()?;
    let session = Session::new(args, opt)?;
    if let Some((optimizer, failure)) = session.optimizer.as_ref().zip(args.fails_as.as_ref()) {
        return on_deep_stack(|| optimizer.reduction_trial(failure))?;
    }
    session.known.read_now()?;
    let (mut printer, mut planner) = (Printer::new(args)?, Planner::new(args));
    let flow = match session.optimizer.as_ref().filter(|_| args.each_pass) {
        Some(optimizer) => {
            let files = crate::files::expand(&args.files).into_iter();
            let steps = files.flat_map(|path| optimizer.steps_of_file(path));
            session.stream(steps, &mut planner, &mut printer)?
        }
        None => in_batches(&session, &mut planner, &mut printer)?,
    };
    let status = printer.finish();
    let idleness = session.optimizer.as_ref().and_then(|optimizer| optimizer.idleness());
    session.finish()?;
    let missing = idleness.into_iter().chain(planner.finish());
    let missing = missing.filter(|_| flow.is_continue() && status != Status::Error);
    Ok(missing.map(output::error).chain([status]).collect())
}

fn in_batches(
    session: &Session,
    planner: &mut Planner,
    printer: &mut Printer,
) -> Result<ControlFlow<()>, Error> {
    let (args, mut flow) = (session.args, ControlFlow::Continue(()));
    let batches = load::batches(args);
    for (index, paths) in batches.iter().enumerate() {
        let start = Instant::now();
        let batch = load::batch(args, session.optimizer.as_ref(), paths)?;
        let tasks = Vec::from_iter(batch.into_iter().flat_map(|loaded| planner.tasks(loaded)));
        printer.expect(tasks.len(), start.elapsed());
        let perform = |task| session.perform(task);
        flow = parallel::in_order(tasks.iter(), args.jobs, perform, |it| printer.print(it))?;
        if flow.is_break() || index + 1 == batches.len() {
            // The system frees a large module far sooner than its destructor does.
            std::mem::forget(tasks);
            break;
        }
    }
    Ok(flow)
}
