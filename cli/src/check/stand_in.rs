//! The checks of `irlaw opt`, which are those of `irlaw check` on one run of opt.

use super::load::Loaded;
use super::passes::Optimizer;
use super::plan::Planner;
use super::report::{Printer, Report};
use super::session::Session;
use super::{Args, Request};
use crate::opt::{Invocation, Opt, Rewrite};
use crate::status::Status;
use irlaw_ir::Error;

pub struct StandIn<'a> {
    session: Session<'a>,
    printer: Printer<'a>,
}

impl<'a> StandIn<'a> {
    /// Fails if a file that the flags name is of no use, so that opt need not run first.
    pub fn new(args: &'a Args, opt: Opt) -> Result<Self, Error> {
        Ok(StandIn { session: Session::new(args, Some(opt))?, printer: Printer::new(args)? })
    }

    fn optimizer(&self) -> &Optimizer<'a> {
        self.session.optimizer.as_ref().expect("it was given an opt")
    }

    pub fn invocation(&self, given: Invocation) -> Invocation {
        self.optimizer().with_own_flags(given)
    }

    /// Puts into `--report` why nothing was checked.
    pub fn record(mut self, error: Error) {
        let mut report = Report::default();
        report.error(error);
        _ = self.printer.print(report);
    }

    /// The status to end with, if it is not opt's.
    pub fn check(
        mut self,
        request: Request,
        rewrite: Option<Result<Rewrite, String>>,
    ) -> Result<Option<Status>, Error> {
        let (session, args) = (&self.session, self.session.args);
        let is_idle = |it: &Rewrite| it.before.as_ref() == Some(&it.after);
        if args.wants_only_changes() && rewrite.iter().flatten().any(is_idle) {
            return Ok(None);
        }
        let optimizer = session.optimizer.as_ref().expect("it was given an opt");
        let units: Box<dyn Iterator<Item = Loaded> + Send> = match args.each_pass {
            true => Box::new(optimizer.steps(request)),
            false => Box::new(optimizer.units(&request, rewrite).into_iter()),
        };
        _ = session.stream(units, &mut Planner::new(args), &mut self.printer)?;
        let status = self.printer.finish();
        self.session.finish()?;
        Ok((status != Status::Success).then_some(status))
    }
}
