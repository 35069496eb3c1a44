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
use irlaw_ir::Error;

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
