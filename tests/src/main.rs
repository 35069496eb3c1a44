//! `irlaw-dev`: the generators, runners and benchmarks that developers use.

use clap::{Parser, Subcommand};
use std::process::ExitCode;

#[derive(Parser)]
#[command(name = "irlaw-dev", about = "Generators, runners and benchmarks for irlaw")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compare the verdicts on a folder of Alive2's tests with the expected ones
    Alive2(irlaw_tests::alive2::Args),
    /// Count the verdicts on the changed functions of two modules
    Census(irlaw_tests::census::Args),
    /// Hunt for wrong verdicts on random pairs
    Hunt(irlaw_tests::hunt::Args),
    /// Hunt for wrong verdicts on intrinsics, atomics and the C library, against lli
    HuntConstructs(irlaw_tests::hunt::constructs::Args),
    /// Hunt for wrong verdicts on random loops, with concrete runs of many lengths
    HuntLoops(irlaw_tests::hunt::loops::Args),
    /// Check twenty C loops as clang vectorizes them for four targets, and plant faults in them
    Loops(irlaw_tests::hunt::loops::ordinary::Args),
    /// Count the verdicts on LLVM's tests by pass and by cause, or compare two such runs
    Survey(irlaw_tests::survey::Args),
    /// Compare `irlaw opt` with opt on LLVM's tests, and count those that `--run-lines` checks
    StandIn(irlaw_tests::stand_in::Args),
    /// Time `irlaw opt` against opt alone, where nothing changes
    BenchOpt(irlaw_tests::stand_in::cost::Args),
    /// Compare the verdicts with Alive2's, on mutated targets from LLVM's tests
    SecondOpinion(irlaw_tests::hunt::peer::Args),
    /// Count the verdicts on five passes over the C kernels, for three targets
    Kernels(irlaw_tests::hunt::kernels::Args),
    /// Plant faults in proved targets, and compare the verdicts with concrete testing
    Plant(irlaw_tests::hunt::plant::Args),
    /// Break each layout, memory and hint rule, and list the breaks that no test notices
    Mutants(irlaw_tests::mutants::Args),
    /// Record what real LLVM makes of random loop hints, for the tests that run without it
    RecordHints,
    /// Put hints on the loops of LLVM's tests, audit eight pipelines, and plant drops
    AuditHints(irlaw_tests::hints::audit::Args),
    /// Migrate a copy of LLVM's tests, and run FileCheck before and after
    MigrateTests(irlaw_tests::hints::tree::Args),
    /// Compare the interpreter with six real targets, through llc and qemu-user
    Targets(irlaw_tests::targets::Args),
    /// Compare each row of the targets' intrinsics with its instruction, through llc
    Intrinsics(irlaw_tests::intrinsics::Args),
    /// Time `irlaw hints migrate` against `opt-22 -S`
    BenchMigrate(irlaw_tests::hints::bench::Args),
    /// Time irlaw and its peers, and rewrite the figures in docs/benchmarks.md
    Bench(irlaw_tests::bench::Args),
    /// Write common vector rewrites, right and wrong, at any lane counts
    Workload(irlaw_tests::workload::Args),
    /// Print the CPU time and peak memory of a command
    Measure {
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<String>,
    },
}

fn run(command: Command) -> std::io::Result<()> {
    match command {
        Command::Alive2(args) => irlaw_tests::alive2::run(&args),
        Command::Census(args) => irlaw_tests::census::run(&args),
        Command::Hunt(args) => irlaw_tests::hunt::run(&args),
        Command::HuntConstructs(args) => irlaw_tests::hunt::constructs::run(&args),
        Command::HuntLoops(args) => irlaw_tests::hunt::loops::run(&args),
        Command::Loops(args) => irlaw_tests::hunt::loops::ordinary::run(&args),
        Command::Survey(args) => irlaw_tests::survey::run(&args),
        Command::StandIn(args) => irlaw_tests::stand_in::run(&args),
        Command::BenchOpt(args) => irlaw_tests::stand_in::cost::run(&args),
        Command::SecondOpinion(args) => irlaw_tests::hunt::peer::run(&args),
        Command::Kernels(args) => irlaw_tests::hunt::kernels::run(&args),
        Command::Plant(args) => irlaw_tests::hunt::plant::run(&args),
        Command::Mutants(args) => irlaw_tests::mutants::run(&args),
        Command::RecordHints => irlaw_tests::hints::record(),
        Command::AuditHints(args) => irlaw_tests::hints::audit::run(&args),
        Command::MigrateTests(args) => irlaw_tests::hints::tree::run(&args),
        Command::Targets(args) => irlaw_tests::targets::run(&args),
        Command::Intrinsics(args) => irlaw_tests::intrinsics::run(&args),
        Command::BenchMigrate(args) => irlaw_tests::hints::bench::run(&args),
        Command::Bench(args) => irlaw_tests::bench::run(&args),
        Command::Workload(args) => irlaw_tests::workload::run(&args),
        Command::Measure { command } => {
            let mut child = std::process::Command::new(&command[0]);
            eprintln!("{:?}", irlaw_tests::measure::measure(child.args(&command[1..]))?);
            Ok(())
        }
    }
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
