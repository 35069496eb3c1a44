//! Compares irlaw's verdicts with Alive2's, on mutated targets from LLVM's tests.

use super::answer::Checker;
use super::case::{Case, NAME};
use super::{Tally, llvm, mutated, on_deep_stack};
use crate::survey::pairs::Pairs;
use fastrand::Rng;
use irlaw_checker::refine::{Options, Pair, Program, is_unchanged};
use irlaw_ir::{Function, Operation, Value};
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const FUNCTIONS_PER_TEST: usize = 3;
const MOST_INSTRUCTIONS: usize = 40;
const TURNS: u32 = 2;
/// Alive2 has a limit for each query. A whole pair may take so many times that.
const QUERIES: u32 = 8;
const OPEN: &str = "pairs with calls or memory";

#[derive(clap::Args)]
pub struct Args {
    /// LLVM's tests, as `survey` takes them
    folder: PathBuf,
    #[arg(long, value_name = "PATH")]
    alive_tv: PathBuf,
    /// Write each pair on which the two disagree here
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, default_value = "1")]
    seed: u64,
    #[arg(long, default_value = "500")]
    pairs: usize,
    /// irlaw's time for each pair, and Alive2's for each query
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = crate::seconds)]
    timeout: Duration,
    /// Take the verdicts from this binary, and not from the checker in this program
    #[arg(long, value_name = "PATH")]
    irlaw: Option<PathBuf>,
}

struct Comparer<'a> {
    args: &'a Args,
    rng: Rng,
    tally: Tally,
    /// How many pairs were compared without calls or memory, and with.
    counts: [usize; 2],
}

pub fn run(args: &Args) -> io::Result<()> {
    let pairs = Pairs::open(&args.folder)?;
    let (rng, tally) = (Rng::with_seed(args.seed), Tally::default());
    let mut comparer = Comparer { args, rng, tally, counts: [0; 2] };
    on_deep_stack(|| {
        for name in pairs.shuffled(&[], args.seed)? {
            if !comparer.wants(false) && !comparer.wants(true) {
                break;
            } else if let Some(files) = pairs.files(&name)? {
                comparer.test(&name, files)?;
            }
        }
        Ok(())
    })?;
    comparer.tally.add("pairs", comparer.counts.iter().sum());
    comparer.tally.add(OPEN, comparer.counts[1]);
    comparer.tally.report()
}

fn has_calls_or_memory(function: &Function) -> bool {
    let mut instructions = function.body.iter().flat_map(|body| &body.instructions);
    instructions.any(|instruction| match &instruction.operation {
        Operation::Call(call) => match &call.callee.value {
            Value::Global(name) => !name.starts_with("llvm.") || name.starts_with("llvm.mem"),
            _ => true,
        },
        operation => matches!(operation, Operation::Load { .. } | Operation::Store { .. }),
    })
}

fn is_small(function: &Function) -> bool {
    function.body.as_ref().is_some_and(|body| body.instructions.len() <= MOST_INSTRUCTIONS)
}

impl Comparer<'_> {
    fn wants(&self, open: bool) -> bool {
        self.counts[usize::from(open)] < (self.args.pairs + usize::from(open)) / 2
    }

    fn test(&mut self, test: &str, files: [PathBuf; 2]) -> io::Result<()> {
        let [before, after] = files.map(|it| llvm::read(&std::fs::read_to_string(it)?));
        let (Ok(before), Ok(after)) = (before, after) else {
            self.tally.add("tests that cannot be read", 1);
            return Ok(());
        };
        let is_fit = |function: &&Function| {
            let tgt = super::case::program(&after, &function.name);
            let pair = tgt.map(|tgt| Pair { src: Program { module: &before, function }, tgt });
            pair.is_some_and(|it| {
                is_small(function) && is_small(it.tgt.function) && !is_unchanged(it)
            })
        };
        let mut functions = Vec::from_iter(before.functions.iter().filter(is_fit));
        self.rng.shuffle(&mut functions);
        let (turns, timeout) = (Some(TURNS), self.args.timeout);
        let options =
            Options { src_unroll: turns, tgt_unroll: turns, timeout, ..Options::default() };
        for function in functions.into_iter().take(FUNCTIONS_PER_TEST) {
            let open = has_calls_or_memory(function);
            let sides = llvm::side_by_side([&before, &after], &function.name);
            let Some((rest, [src, tgt])) = sides.ok().filter(|_| self.wants(open)) else {
                continue;
            };
            if let Some(case) = mutated(&mut self.rng, &rest, [&src, &tgt], &options, open) {
                self.counts[usize::from(open)] += 1;
                self.pair(&case, &format!("{test} @{}", function.name))?;
            }
        }
        Ok(())
    }

    fn pair(&mut self, case: &Case, origin: &str) -> io::Result<()> {
        let ours = Checker::new(self.args.irlaw.clone()).answer(case)?;
        let is_right = match &*ours.verdict {
            "proved" | "bounded" => true,
            "refuted" => false,
            verdict => {
                self.tally.add(format!("irlaw has no answer: {verdict}"), 1);
                return Ok(());
            }
        };
        let word = |is_right| if is_right { "accepts" } else { "refutes" };
        let what = match alive2(self.args, case)? {
            None => format!("Alive2 has no answer: irlaw {}", word(is_right)),
            Some((theirs, _)) if theirs == is_right => format!("agreed: each {}", word(is_right)),
            Some((theirs, said)) => {
                let number: usize = self.counts.iter().sum();
                let name = format!("irlaw-{}-{}-{number}", word(is_right), self.args.seed);
                let kind = format!("irlaw {} and Alive2 {}", word(is_right), word(theirs));
                case.save(&self.args.out, &name, &kind, &format!("a mutant of {origin}. {said}"))?;
                format!("DISAGREED: {kind}")
            }
        };
        self.tally.add(what, 1);
        Ok(())
    }
}

/// Whether Alive2 accepts the rewrite, and its error if it does not.
fn alive2(args: &Args, case: &Case) -> io::Result<Option<(bool, String)>> {
    let folder = tempfile::tempdir()?;
    let milliseconds = args.timeout.as_millis();
    let flags =
        format!("--func={NAME} --smt-to={milliseconds} --src-unroll={TURNS} --tgt-unroll={TURNS}");
    let files = case.save(folder.path(), "pair", "", "")?;
    let words = Vec::from_iter(flags.split(' ').map(PathBuf::from).chain(files));
    let deadline = Instant::now() + args.timeout * QUERIES;
    match irlaw_smt::process::run(&args.alive_tv, &words, b"", deadline) {
        Ok(output) => Ok(verdict(&String::from_utf8_lossy(&output.stdout))),
        Err(error) if error.kind() == io::ErrorKind::TimedOut => Ok(None),
        Err(error) => Err(io::Error::other(format!("{}: {error}", args.alive_tv.display()))),
    }
}

fn verdict(output: &str) -> Option<(bool, String)> {
    let error = output.lines().find(|line| line.starts_with("ERROR:")).unwrap_or_default();
    // It then refuses an added attribute without looking for a counterexample.
    if error.contains("attributes not refined") {
        return None;
    }
    output.lines().find_map(|line| match line.trim() {
        "1 correct transformations" => Some((true, String::new())),
        "1 incorrect transformations" => Some((false, error.to_owned())),
        _ => None,
    })
}

#[test]
fn only_a_summary_with_a_verdict_is_an_answer() {
    let summary = |right, wrong| {
        let counts =
            format!("  {right} correct transformations\n  {wrong} incorrect transformations");
        verdict(&format!("ERROR: why\nSummary:\n{counts}\n"))
    };
    assert_eq!(summary(1, 0), Some((true, String::new())));
    assert_eq!(summary(0, 1), Some((false, "ERROR: why".into())));
    assert_eq!(summary(0, 0), None);
}
