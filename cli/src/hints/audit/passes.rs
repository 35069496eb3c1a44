//! `--passes`: audits each step of one run of opt.

use super::{Args, Report, reproducer};
use crate::files::Input;
use crate::opt::{Dumps, Invocation, Opt, pipeline};
use irlaw_checker::hints::{Audit, may_have_hints, possible_dialects};
use irlaw_ir::{Error, Module, Source};
use irlaw_spec::hints::Dialect;
use std::collections::HashMap;
use std::time::Instant;

/// The first opt that reads the new spelling.
const RESPELLING_VERSION: u32 = 24;

/// These may change a loop's ID and nothing else, which opt does not show as a change.
const WATCHED: [&str; 3] = ["LoopUnroll", "LoopVectorize", "LoopDistribute"];

pub struct Auditor<'a> {
    pub args: &'a Args,
    pub opt: Opt,
    pub invocation: Invocation,
    pub dialect: Dialect,
}

impl<'a> Auditor<'a> {
    pub fn new(args: &'a Args, passes: &str) -> Result<Self, Error> {
        let (opt, invocation) =
            (Opt::newest(args.opt.as_deref())?, Invocation::of_user(passes, &args.opt_arg)?);
        opt.require_steps("--passes")?;
        let is_new = || opt.major_version().is_some_and(|it| it >= RESPELLING_VERSION);
        let dialect = args
            .dialect
            .unwrap_or_else(|| if is_new() { Dialect::Phase4 } else { Dialect::Llvm23 });
        Ok(Auditor { args, opt, invocation, dialect })
    }

    /// The module that opt makes of `text` with this pipeline.
    pub fn run(
        &self,
        name: &str,
        text: &str,
        pipeline: &str,
        deadline: Instant,
    ) -> Result<Module, Error> {
        let printed =
            self.opt.run(text.as_bytes(), &self.invocation.with_pipeline(pipeline), deadline);
        parse(name, printed.map_err(|cause| Error::in_file(name, cause))?.module)
    }

    pub fn deadline(&self) -> Instant {
        Instant::now() + self.args.opt_timeout
    }

    pub fn audit(&self, input: &Input) -> Result<Report, Error> {
        let (name, text) = (input.source.name(), input.source.text());
        let mut report =
            Report { file: name.to_owned(), loops: Vec::new(), reproducers: Vec::new() };
        if self.args.files.iter().any(|it| it.is_dir()) && !may_have_hints(text) {
            return Ok(report);
        }
        // Passes name their copies after the originals, and names change nothing that they do.
        let first = self.run(name, text, "", self.deadline())?;
        if self.args.dialect.is_none()
            && self.dialect == Dialect::Llvm23
            && possible_dialects(&first) == [Dialect::Phase4]
        {
            let cause = format!(
                "its hints are llvm24, which {} misreads; migrate it `--to llvm23`, or give `--opt`",
                self.opt.name
            );
            return Err(Error::in_file(name, cause));
        }
        let mut module = self.run(name, first.source.text(), "instnamer", self.deadline())?;
        let mut audit = Audit::new(&first, self.dialect);
        audit.step(&first, &module, None);
        let failed = |cause| Error::in_file(name, cause);
        let dumps = Dumps::start(
            &self.opt,
            module.source.text().as_bytes(),
            &self.invocation,
            self.args.opt_timeout,
            &WATCHED,
        );
        // The module before each step that did something wrong.
        let mut before_faults = HashMap::new();
        for dump in dumps.map_err(failed)? {
            let dump = dump.map_err(failed)?;
            if dump.module != module.source.text().as_bytes() {
                let after = parse(
                    &format!("{name} (after step {}, {})", dump.pass.number, dump.pass.name),
                    dump.module,
                )?;
                let pass = pipeline::only_pass(&self.invocation.pipeline)
                    .filter(|_| dump.pass.is_output())
                    .unwrap_or(&dump.pass.name);
                let before = std::mem::replace(&mut module, after);
                before_faults.extend(
                    audit.step(&before, &module, Some(pass)).map(|step| (step, before.source)),
                );
            }
        }
        report.loops = audit.report();
        report.reproducers = reproducer::write_all(self, input, &report.loops, &before_faults)?;
        Ok(report)
    }
}

fn parse(name: &str, printed: Vec<u8>) -> Result<Module, Error> {
    Module::parse(Source::decode(name, printed)?)
}
