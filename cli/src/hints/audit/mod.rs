//! `irlaw hints audit`.

mod json;
mod passes;
mod reproducer;
mod text;

use crate::check::{seconds, seconds_or_zero};
use crate::status::Status;
use crate::{files, output};
use irlaw_checker::hints::{Birth, LoopAudit, audit, possible_dialects};
use irlaw_ir::{Error, Module};
use irlaw_spec::hints::Dialect;
use passes::Auditor;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[command(
    override_usage = "irlaw hints audit BEFORE AFTER [OPTIONS]\n       irlaw hints audit FILE... --passes P [OPTIONS]",
    after_help = "\
Each hint is kept, consumed by its transformation, gone with its loop, dropped, or leaked to another
loop. Exit status: 1 if a hint is dropped or leaked or a suppressed transformation happened, 2 for bad
input, 3 if a loop with hints cannot be matched.

Examples:
  irlaw hints audit before.ll after.ll
  irlaw hints audit loops.ll --passes O2"
)]
pub struct Args {
    /// The module before and after; or with --passes, modules and folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// How to read the hints [default: as opt does, or as the files show]
    #[arg(long, value_name = "D")]
    dialect: Option<Dialect>,
    /// Print one JSON object for each loop
    #[arg(long)]
    json: bool,
    /// Print only the loops with a fault or a doubt, and the counts
    #[arg(long, conflicts_with = "json")]
    quiet: bool,
    /// Run opt with this pipeline, and audit each pass of it
    #[arg(long, value_name = "P", help_heading = "Optimizer")]
    passes: Option<String>,
    /// Give opt this flag too, such as -mattr=+avx2; may be repeated
    #[arg(
        long,
        value_name = "ARG",
        allow_hyphen_values = true,
        help_heading = "Optimizer",
        requires = "passes"
    )]
    opt_arg: Vec<String>,
    /// The opt to run [default: the newest on PATH]
    #[arg(long, value_name = "PATH", help_heading = "Optimizer", requires = "passes")]
    opt: Option<PathBuf>,
    /// The time for one run of opt
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    #[arg(help_heading = "Optimizer", requires = "passes")]
    opt_timeout: Duration,
    /// Where to write the reproducers [default: the current folder]
    #[arg(long, value_name = "DIR", help_heading = "Optimizer", requires = "passes")]
    failures: Option<PathBuf>,
    /// The time for reducing each of those; 0 leaves them as they are
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds_or_zero)]
    #[arg(help_heading = "Optimizer", requires = "passes")]
    reduce_timeout: Duration,
    /// How irlaw answers llvm-reduce: it exits with 0 if the file has this fault
    #[arg(long, hide = true, requires = "passes")]
    fails_as: Option<String>,
}

/// The audit of one file.
struct Report {
    file: String,
    loops: Vec<LoopAudit>,
    /// For each step that did something wrong, the file that shows it.
    reproducers: Vec<(usize, PathBuf)>,
}

impl Report {
    fn reproducer_of(&self, found: &LoopAudit) -> Option<String> {
        let of_step = |step| self.reproducers.iter().find(|it| it.0 == step);
        Some(found.faults().find_map(|it| of_step(it.1.step))?.1.display().to_string())
    }

    fn status(&self) -> Status {
        let of_loop = |it: &LoopAudit| match it.faults().next() {
            Some(_) => Status::Finding,
            None if !it.is_matched && has_hints(it) => Status::Undecided,
            None => Status::Success,
        };
        self.loops.iter().map(of_loop).collect()
    }
}

/// A loop of unknown origin has no hints of its own to answer for, but may have those of others.
fn has_hints(found: &LoopAudit) -> bool {
    !found.hints.is_empty()
        || matches!(found.birth, Birth::Unmatched(_))
            && found.heirs.iter().any(|it| !it.hints.is_empty())
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let mut tally = text::Tally::default();
    let mut tell = |report: Report| {
        match args.json {
            true => {
                report.loops.iter().for_each(|found| output::json(&json::of_loop(&report, found)))
            }
            false => tally.print(&report, args.quiet),
        }
        report.status()
    };
    let status = match (&args.passes, &args.files[..]) {
        (Some(passes), _) => {
            let auditor = Auditor::new(args, passes)?;
            if let Some(fault) = &args.fails_as {
                return reproducer::trial(&auditor, &args.files[0], fault);
            }
            files::for_each(&args.files, |input| auditor.audit(&input).map(&mut tell))
        }
        (None, [before, after]) => {
            let (before, after) = (files::module(before)?, files::module(after)?);
            let dialect = args.dialect.map_or_else(|| common_dialect(&before, &after), Ok)?;
            let loops = audit(&before, &after, dialect, None);
            tell(Report { file: before.source.name().to_owned(), loops, reproducers: Vec::new() })
        }
        (None, _) => {
            return Err(Error::in_file(
                "hints audit",
                "give two modules, BEFORE and AFTER, or `--passes P`",
            ));
        }
    };
    tally.finish();
    Ok(status)
}

/// Of two that are possible, the newer one documents the modules' spelling.
fn common_dialect(before: &Module, after: &Module) -> Result<Dialect, Error> {
    let (old, new) = (possible_dialects(before), possible_dialects(after));
    let is_new = |it: &Dialect| *it == Dialect::Phase4;
    match (
        old.iter().all(is_new),
        new.iter().all(is_new),
        old.iter().any(is_new),
        new.iter().any(is_new),
    ) {
        (true, _, _, false) | (_, true, false, _) => {
            let cause = format!(
                "its hints are {}, and the first module's are {}; `irlaw hints diff` compares a migration",
                new[0], old[0]
            );
            Err(Error::in_file(after.source.name(), cause))
        }
        _ => Ok(old[old.len() - 1]),
    }
}
