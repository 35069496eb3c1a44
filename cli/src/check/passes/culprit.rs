//! Has opt serve the search for a guilty pass, and saves the rewrite that the search finds.

use super::opt::Opt;
use super::{Optimizer, pipeline};
use crate::check::artifacts::save_new;
use crate::check::finding::Finding;
use crate::policy::Named;
use irlaw_checker::modules::{Blame, Judge, Passes, blame, pair_of};
use irlaw_checker::refine::Pair;
use irlaw_ir::{Error, Module, Source};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A file that holds a wrong rewrite as `@src` and `@tgt`.
pub struct Culprit {
    /// `None` if no single pass is refuted, and the file has the work of the whole pipeline.
    pub pass: Option<String>,
    pub path: PathBuf,
    module: Module,
}

impl Culprit {
    pub fn pair(&self) -> Pair<'_> {
        pair_of(&self.module, "src", &self.module, "tgt").expect("it was checked when written")
    }
}

impl Optimizer<'_> {
    /// Narrows a refuted `finding` to one pass and one small file. If that fails, a note says why.
    pub fn blame(&self, judge: &mut Judge, finding: &mut Finding) -> Result<(), Error> {
        let (job, endian, direction) = (finding.job, finding.endian, finding.direction);
        let opt = TimedOpt { opt: &self.opt, deadline: Instant::now() + self.args.opt_timeout };
        let Blame { pass, title, text } =
            blame(judge, &opt, &self.pipeline, job.pair, (endian, direction));
        let pass =
            pass.inspect_err(|why| finding.notes.push(format!("no pass is named: {why}"))).ok();
        let folder = self.args.failures.as_deref().unwrap_or(Path::new(""));
        let path = save_new(folder, &format!("{}.{}", job.label, endian.name()), &text)?;
        let name = path.display().to_string();
        let module = Module::parse(Source::new(&name, text)).ok();
        let pair = module.as_ref().and_then(|it| pair_of(it, "src", it, "tgt"));
        match pair.and_then(|it| judge.refutation(it, endian, direction)).zip(module) {
            Some((verdict, module)) => {
                (finding.verdict, finding.culprit) =
                    (verdict, Some(Culprit { pass, path, module }));
            }
            None => finding.notes.push(format!(
                "{name} has the rewrite of {title}, which is not refuted apart from its module"
            )),
        }
        Ok(())
    }
}

/// opt, with one deadline for all of its runs.
struct TimedOpt<'a> {
    opt: &'a Opt,
    deadline: Instant,
}

fn flags(pipeline: &str, limit: Option<usize>) -> Vec<String> {
    let passes = (!pipeline.is_empty()).then(|| format!("-passes={pipeline}"));
    passes.into_iter().chain(limit.map(|limit| format!("-opt-bisect-limit={limit}"))).collect()
}

impl Passes for TimedOpt<'_> {
    fn run(&self, module: &str, pipeline: &str, limit: Option<usize>) -> Result<Module, String> {
        let printed = self.opt.run(module, &flags(pipeline, limit), self.deadline)?.module;
        Source::decode("opt", printed).and_then(Module::parse).map_err(|error| error.to_string())
    }

    fn runs(&self, module: &str, pipeline: &str) -> Result<Vec<String>, String> {
        // Only with a limit does opt log each run.
        let flags = flags(pipeline, Some(i32::MAX as usize - 1));
        let log = self.opt.run(module, &flags, self.deadline)?.log;
        Ok(pipeline::runs(&log).into_iter().map(str::to_owned).collect())
    }
}
