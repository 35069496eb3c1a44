//! Has opt serve the search for a guilty pass.

use super::Optimizer;
use crate::check::finding::{Finding, Unjudged};
use crate::opt::{Invocation, Opt, pipeline};
use irlaw_checker::modules::{Blame, Judge, Passes, Step, blame, module_knowledge, unjudged};
use irlaw_ir::{Module, Source};
use std::cell::OnceCell;
use std::time::Instant;

impl Optimizer<'_> {
    /// Names the pass of a refuted `finding`, and gives its rewrite if that is not the finding's own.
    /// If the pass may be right by what it knows of the module, the finding becomes `unsupported`.
    pub fn blame(&self, judge: &mut Judge, finding: &mut Finding) -> Option<Step> {
        let (pair, made_by) = (finding.job.pair(), finding.job.unit.made_by.as_ref()?);
        let knowledge = match &made_by.step {
            Some(step) => module_knowledge(pair).filter(|_| step.is_interprocedural)?,
            None => {
                let (invocation, deadline) = (&made_by.invocation, self.deadline());
                let opt =
                    TimedOpt { opt: &self.opt, invocation, deadline, listing: OnceCell::new() };
                let question = (finding.endian, finding.direction);
                match blame(judge, &opt, &invocation.pipeline, pair, question) {
                    Blame::Guilty(step) => {
                        finding.pass = Some(step.pass.clone());
                        return Some(step);
                    }
                    Blame::Nobody(why) => {
                        finding.notes.push(format!("no pass is named: {why}"));
                        return None;
                    }
                    Blame::Excused { pass, knowledge } => format!("{knowledge}, by `{pass}`"),
                }
            }
        };
        (finding.verdict, finding.unjudged) =
            (unjudged(pair, knowledge), Some(Unjudged::Interprocedural));
        None
    }
}

/// opt, with one deadline for all of its runs.
struct TimedOpt<'a> {
    opt: &'a Opt,
    invocation: &'a Invocation,
    deadline: Instant,
    /// The passes that it has.
    listing: OnceCell<String>,
}

impl Passes for TimedOpt<'_> {
    fn run(&self, module: &str, pipeline: &str, limit: Option<usize>) -> Result<Module, String> {
        let limit = limit.map(|limit| format!("-opt-bisect-limit={limit}"));
        let invocation = self.invocation.with_pipeline(pipeline).with_flags(limit);
        let printed = self.opt.run(module.as_bytes(), &invocation, self.deadline)?.module;
        Source::decode("opt", printed).and_then(Module::parse).map_err(|error| error.to_string())
    }

    fn runs(&self, module: &str, pipeline: &str) -> Result<Vec<String>, String> {
        let invocation =
            self.invocation.with_pipeline(pipeline).with_flags([pipeline::naming_flag()]);
        let log = self.opt.run(module.as_bytes(), &invocation, self.deadline)?.log;
        Ok(log.lines().filter_map(pipeline::run_in).map(str::to_owned).collect())
    }

    fn is_interprocedural(&self, pass: &str) -> bool {
        let list = || self.opt.answer("--print-passes", &Invocation::default(), self.deadline);
        pipeline::is_interprocedural(self.listing.get_or_init(list), pass)
    }
}
