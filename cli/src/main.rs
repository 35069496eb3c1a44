//! The `irlaw` binary: arguments, files and reports. Each subcommand is one module, with its
//! `Args` and a `run` that gives an exit status or the error that stopped it.

mod atomic;
mod check;
mod files;
mod hints;
mod interrupts;
mod intrinsics;
mod layout;
mod lit;
mod llvm;
mod manual;
mod opt;
mod output;
mod policy;
mod prove;
mod recheck;
mod run;
mod stand_in;
mod status;
mod svg;

use clap::{CommandFactory, Parser, Subcommand};
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: irlaw_smt::limit::Counting = irlaw_smt::limit::Counting;

/// A formal specification and refinement checker for LLVM IR.
#[derive(Parser)]
#[command(
    name = "irlaw",
    version,
    arg_required_else_help = true,
    after_help = "\
Exit status: 0 proved or nothing found, 1 refuted or a finding, 2 bad input or usage, 3 undecided.
Each command's --help has an example."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Prove that a rewrite is right, or show an input on which it fails
    Check(Box<check::Args>),
    /// Stand in for LLVM's opt, and check what its passes do
    Opt(stand_in::Args),
    /// Run a function on given inputs
    Run(run::Args),
    /// Draw a type in a register, as an integer and in memory
    Layout(layout::Args),
    /// List the SIMD intrinsics that irlaw knows
    Intrinsics(intrinsics::Args),
    /// Show, lint, migrate and prove things about `!llvm.loop` metadata
    Hints(hints::Args),
    /// Prove the catalogue of laws
    Prove(prove::Args),
    /// Check a certificate, with no solver
    Recheck(recheck::Args),
    /// Print a script that completes irlaw's commands and flags in a shell
    Completions(manual::CompletionsArgs),
    /// Print the man page, or write one for each command
    Man(manual::ManArgs),
}

fn main() -> ExitCode {
    let words = Vec::from_iter(std::env::args_os());
    // clap never sees opt's arguments, since it would take `--` for its own.
    if let Some((name, arguments)) = stand_in::asked_for(&words) {
        return stand_in::run(&name, arguments);
    }
    let words = check::translate(words).unwrap_or_else(|cause| {
        let message = irlaw_ir::printable(&cause) + "\n";
        clap::Error::raw(clap::error::ErrorKind::InvalidValue, message).exit()
    });
    let result = match Cli::parse_from(words).command {
        Command::Check(args) => check::run(&args),
        Command::Opt(args) => return stand_in::run("opt", &args.arguments),
        Command::Run(args) => run::run(&args),
        Command::Layout(args) => layout::run(&args),
        Command::Intrinsics(args) => intrinsics::run(&args),
        Command::Hints(args) => hints::run(args),
        Command::Prove(args) => prove::run(&args),
        Command::Recheck(args) => recheck::run(&args),
        Command::Completions(args) => manual::completions(&args, Cli::command()),
        Command::Man(args) => manual::man(&args, Cli::command()),
    };
    ExitCode::from(output::finish(result.unwrap_or_else(output::error)).code())
}
