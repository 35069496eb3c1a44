//! `irlaw hints`.

mod attach;
mod audit;
mod diff;
mod json;
mod lint;
mod migrate;
mod prove;
mod sarif;
mod show;
mod tree;

use crate::status::Status;
use irlaw_checker::hints::possible_dialects;
use irlaw_ir::{Error, Module};
use irlaw_spec::hints::Dialect;

#[derive(clap::Args)]
#[command(after_help = "\
Dialects: llvm23 (or llvm22), phase1, phase2, phase3, llvm24 (or phase4), final, fused.

Example:
  irlaw hints migrate test/ --to llvm24 --write")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show what each loop's hints tell each pass
    Show(show::Args),
    /// Find hints that are rejected, ignored, misspelt or in conflict
    Lint(lint::Args),
    /// Rewrite hints for another dialect, and keep their meaning
    Migrate(migrate::Args),
    /// Check a migration that someone else made, loop by loop
    Diff(diff::Args),
    /// Check that a pass or a pipeline keeps what each loop's hints ask for
    Audit(audit::Args),
    /// Add a hint to chosen loops
    Attach(attach::Args),
    /// Prove that a migration keeps the meaning of every list of hints
    Prove(prove::Args),
}

pub fn run(args: Args) -> Result<Status, Error> {
    match args.command {
        Command::Show(args) => Ok(show::run(&args)),
        Command::Lint(args) => lint::run(&args),
        Command::Migrate(args) => migrate::run(&args),
        Command::Audit(args) => audit::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Attach(args) => attach::run(&args),
        Command::Prove(args) => prove::run(&args),
    }
}

/// The answer in the `given` dialect, or else in those that the module could be in, if they agree.
fn in_dialect<T: PartialEq>(
    module: &Module,
    given: Option<Dialect>,
    answer: impl Fn(Dialect) -> Result<T, Error>,
) -> Result<(Vec<Dialect>, T), Error> {
    let dialects = given.map_or_else(|| possible_dialects(module), |dialect| vec![dialect]);
    let first = answer(dialects[0])?;
    match dialects[..] {
        [old, new] if answer(new)? != first => Err(ambiguous(module, "--dialect", old, new)),
        _ => Ok((dialects, first)),
    }
}

fn ambiguous(module: &Module, flag: &str, old: Dialect, new: Dialect) -> Error {
    let cause = format!(
        "the file could be {old} or {new}, which read its hints differently: pass `{flag} \
         {old}` or `{flag} {new}`"
    );
    Error::in_file(module.source.name(), cause)
}
