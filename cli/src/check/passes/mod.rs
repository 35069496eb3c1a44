//! `--passes`, `--run-lines` and `irlaw opt`: the pairs that runs of the user's opt give, and what
//! follows when one is refuted.

mod blame;
mod culprit;
mod ends;
mod reduction;
mod requests;
mod steps;

pub use culprit::{Culprit, Recipe};
pub use reduction::is_reduction_trial;
pub use requests::Request;
pub use steps::EndOfSteps;

use super::Args;
use crate::opt::{Invocation, Opt, PassRun};
use irlaw_ir::Error;
use std::time::Instant;

pub struct Optimizer<'a> {
    args: &'a Args,
    opt: Opt,
    /// `--passes` with the flags of `--opt-arg`.
    own: Invocation,
    run_lines: Option<requests::RunLines>,
}

/// The run of opt that made a unit.
#[derive(Clone)]
pub struct MadeBy {
    pub invocation: Invocation,
    pub run_line: Option<usize>,
    /// With `--each-pass`, the one pass that stands between the two modules.
    pub step: Option<PassRun>,
}

impl<'a> Optimizer<'a> {
    pub fn new(args: &'a Args, opt: Opt) -> Result<Self, Error> {
        let own = Invocation::of_user(args.passes.as_deref().unwrap_or(""), &args.opt_arg)?;
        if args.each_pass {
            opt.require_steps("--each-pass")?;
        }
        // Without it no run could be checked, and `irlaw opt` would pass them all.
        Opt::folder_for_dumps().map_err(|cause| Error::in_file("TMPDIR", cause))?;
        let run_lines = args.run_lines.then(requests::RunLines::new).transpose()?;
        Ok(Optimizer { args, opt, own, run_lines })
    }

    pub fn with_own_flags(&self, invocation: Invocation) -> Invocation {
        invocation.with_flags(self.own.flags.iter().cloned())
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.args.opt_timeout
    }
}
