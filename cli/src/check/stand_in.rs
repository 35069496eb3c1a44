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

/// The variable that has the flags of `irlaw opt`.
const FLAGS: &str = "IRLAW_FLAGS";

impl Args {
    /// The flags of `irlaw opt`, from the environment.
    pub fn of_stand_in() -> Result<Args, Error> {
        let bad = |cause: &str| Error::in_file(FLAGS, cause);
        let text = std::env::var_os(FLAGS).unwrap_or_default();
        let flags =
            shlex::split(&text.to_string_lossy()).ok_or_else(|| bad("a quote is not closed"))?;
        let words = ["irlaw", "check", "--passes=", "-"].map(String::from).into_iter().chain(flags);
        let words = super::translate(words.map(Into::into)).map_err(|cause| bad(&cause))?;
        let command = <Args as clap::Args>::augment_args(clap::Command::new(FLAGS));
        let parsed = command.disable_help_flag(true).try_get_matches_from(&words[1..]);
        let args = parsed.and_then(|it| <Args as clap::FromArgMatches>::from_arg_matches(&it));
        let args = args.map_err(|error| {
            bad(error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
        })?;
        match args.files.len() == 1 && args.passes.as_deref() == Some("") {
            true => Ok(Args { stands_in: true, ..args }),
            false => Err(bad("give only flags here; the input and the passes are opt's arguments")),
        }
    }

    /// Whether a function that did not change leaves no trace.
    fn wants_only_changes(&self) -> bool {
        let writes = [&self.report, &self.certificate].iter().any(|path| path.is_some());
        !writes && !self.always_verify && self.endian.is_none()
    }
}

pub struct StandIn<'a> {
    session: Session<'a>,
    printer: Printer<'a>,
}

impl<'a> StandIn<'a> {
    /// Fails if a file that the flags name is of no use, so that opt need not run first.
    pub fn new(args: &'a Args, opt: Opt) -> Result<Self, Error> {
        Ok(StandIn { session: Session::new(args, Some(opt))?, printer: Printer::new(args)? })
    }

    pub fn invocation(&self, given: Invocation) -> Invocation {
        optimizer(&self.session).with_own_flags(given)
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
        let optimizer = optimizer(session);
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

fn optimizer<'s>(session: &'s Session) -> &'s Optimizer<'s> {
    session.optimizer.as_ref().expect("it was given an opt")
}
