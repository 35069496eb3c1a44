//! Has opt serve the search for a guilty pass.

use super::Optimizer;
use crate::check::finding::{Finding, Unjudged};
use crate::opt::{Invocation, Opt, pipeline};
use irlaw_checker::modules::{Blame, Judge, Passes, Step, blame, excuse, unjudged};
use irlaw_ir::{Module, Source};
use std::cell::OnceCell;
use std::time::Instant;

impl Optimizer<'_> {
    /// Names the pass of a refuted `finding`, and gives its rewrite if that is not the finding's own.
    /// If the pass may be right by what it knows of the module, the finding becomes `unsupported`.
    pub fn blame(&self, judge: &mut Judge, finding: &mut Finding) -> Option<Step> {
        let (pair, made_by) = (finding.job.pair(), finding.job.unit.made_by.as_ref()?);
        let (opt, pair) = (self.timed(&made_by.invocation), (&*finding.job.names[0], pair));
        let question = (finding.endian, finding.direction);
        let knowledge = match &made_by.step {
            Some(step) => {
                excuse(judge, &opt, (&step.name, step.is_interprocedural), pair, question)?
            }
            None => match blame(judge, &opt, &made_by.invocation.pipeline, pair, question) {
                Blame::Guilty(step) => {
                    finding.pass = Some(step.pass.clone());
                    return Some(step);
                }
                Blame::Nobody(why) => {
                    finding.notes.push(format!("no pass is named: {why}"));
                    return None;
                }
                Blame::Excused { pass, knowledge } => format!("{knowledge}, by `{pass}`"),
            },
        };
        (finding.verdict, finding.unjudged) =
            (unjudged(pair.1, knowledge), Some(Unjudged::Interprocedural));
        None
    }

    pub(super) fn timed<'a>(&'a self, invocation: &'a Invocation) -> TimedOpt<'a> {
        let (listing, spelled) = Default::default();
        TimedOpt { opt: &self.opt, invocation, deadline: self.deadline(), listing, spelled }
    }
}

/// opt, with one deadline for all of its runs.
pub(super) struct TimedOpt<'a> {
    opt: &'a Opt,
    invocation: &'a Invocation,
    deadline: Instant,
    /// The passes that it has.
    listing: OnceCell<String>,
    /// The pipeline, with each pass and parameter written out.
    spelled: OnceCell<String>,
}

impl TimedOpt<'_> {
    fn spelled(&self) -> &str {
        let spell = || self.opt.answer("-print-pipeline-passes", self.invocation, self.deadline);
        self.spelled.get_or_init(spell)
    }

    pub fn by_itself(&self, pass: &str) -> Vec<String> {
        pipeline::by_itself(self.spelled(), pass)
    }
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

    fn without_analysis(&self, pass: &str) -> Option<Vec<String>> {
        self.spelled().contains("globals-aa").then(|| self.by_itself(pass))
    }
}
