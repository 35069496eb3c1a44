//! The hunt for wrong verdicts: random pairs, each judged by a second evaluator.

mod answer;
mod attributes;
mod case;
pub mod constructs;
mod effects;
mod generate;
mod instructions;
mod judge;
pub mod kernels;
mod lli;
mod llvm;
pub mod loops;
mod mutate;
#[cfg(test)]
mod operations;
mod outside;
pub mod peer;
pub mod plant;
mod vocabulary;

use crate::oracle::{MOST_TURNS, is_closed};
use answer::Checker;
use case::Case;
use fastrand::Rng;
use irlaw_checker::refine::{Options, is_unchanged};
use irlaw_spec::layout::{Padding, PaddingAt};
use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

/// How many functions go to `opt` at once.
const BATCH: usize = 100;
/// How many pairs are reduced and shown, of each kind of fault.
const MOST_SHOWN: usize = 8;
const PIPELINES: [&str; 10] = [
    "instcombine",
    "instcombine",
    "instsimplify,reassociate,early-cse",
    "sroa,simplifycfg,instcombine",
    "vector-combine,aggressive-instcombine,bdce",
    "gvn,memcpyopt,dse",
    "sccp,correlated-propagation,jump-threading",
    "scalarizer,instsimplify",
    "function-attrs",
    "default<O2>",
];
const OPEN: &str = "pairs with calls or objects";
const SUSPECT: &str = "opt is refuted";

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, default_value = "1")]
    seed: u64,
    #[arg(long, default_value = "1000")]
    pairs: usize,
    /// The time for each pair
    #[arg(long, value_name = "SECONDS", default_value = "0.2", value_parser = crate::seconds)]
    timeout: Duration,
    /// Take the verdicts from this binary, and not from the checker in this program
    #[arg(long, value_name = "PATH")]
    irlaw: Option<PathBuf>,
    /// Make only pairs with calls or objects
    #[arg(long)]
    only_calls: bool,
    /// Z3 gets one pair in N; 0 is none
    #[arg(long, value_name = "N", default_value = "50")]
    z3_every: usize,
    /// lli gets one batch of functions in N; 0 is none
    #[arg(long, value_name = "N", default_value = "10")]
    lli_every: usize,
    /// Write the reduced pairs here, and not to the output
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Runs `work` on a stack that is deep enough for a check.
fn on_deep_stack<T: Send>(work: impl FnOnce() -> io::Result<T> + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(irlaw_smt::limit::stack_bytes())
            .spawn_scoped(scope, work)?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

impl Tally {
    fn add(&mut self, what: impl Into<String>, count: usize) -> usize {
        let total = self.0.entry(what.into()).or_default();
        *total += count;
        *total
    }

    fn sum(&self, prefix: &str) -> usize {
        self.0.iter().filter(|entry| entry.0.starts_with(prefix)).map(|entry| entry.1).sum()
    }

    /// Prints the counts, and fails if any is of a fault.
    fn report(&self) -> io::Result<()> {
        self.0.iter().for_each(|(what, count)| println!("{count:>8}  {what}"));
        match self.sum("FAULT") {
            0 => Ok(()),
            count => Err(io::Error::other(format!("{count} faults were found"))),
        }
    }
}

fn random_options(rng: &mut Rng, timeout: Duration) -> Options {
    let (paddings, places) = ([Padding::Undef, Padding::Zero], [PaddingAt::High, PaddingAt::Low]);
    Options {
        padding: paddings.get(rng.usize(..4)).copied().unwrap_or_default(),
        padding_at: places.get(rng.usize(..4)).copied().unwrap_or_default(),
        undef_input: rng.bool(),
        src_unroll: Some(MOST_TURNS),
        tgt_unroll: Some(MOST_TURNS),
        timeout,
        ..Options::default()
    }
}

/// Random functions `@f0`, `@f1` and so on.
fn functions(rng: &mut Rng, open: bool) -> Vec<String> {
    (0..BATCH).map(|index| generate::function(rng, &format!("f{index}"), open)).collect()
}

/// Random functions, each with what `opt` makes of it, and the lines that they need.
fn rewrites(rng: &mut Rng, passes: &str, open: bool) -> io::Result<(String, Vec<[String; 2]>)> {
    let layout = format!("target datalayout = \"{}-n8\"\n", if rng.bool() { 'e' } else { 'E' });
    let (globals, callees) =
        if open { (outside::GLOBALS, outside::callees(rng)) } else { Default::default() };
    let before = functions(rng, open);
    let after = llvm::optimize(&(layout + globals + &callees + &before.concat()), passes)?;
    let both =
        |(index, before)| Some([before, llvm::definition(&after, &format!("f{index}"))?.into()]);
    Ok((
        llvm::surroundings(&after) + &callees,
        before.into_iter().enumerate().filter_map(both).collect(),
    ))
}

/// `function` with one change, which may be ill-typed. An `open` one is more often to its effects
/// or its attributes.
fn mutant(rng: &mut Rng, function: &str, open: bool) -> Option<String> {
    match rng.u8(..3) {
        0 if open => effects::mutant(rng, function),
        1 if open && rng.u8(..6) == 0 => effects::emptied(function),
        1 if open => attributes::mutant(rng, function),
        _ => mutate::word(rng, function),
    }
}

/// A valid mutant of `tgt` or of a declaration that it needs, as a target for `src`.
fn mutated(
    rng: &mut Rng,
    rest: &str,
    [src, tgt]: [&str; 2],
    options: &Options,
    open: bool,
) -> Option<Case> {
    (0..20).find_map(|_| match rng.u8(..16) {
        0 if open => {
            let rest = case::needed(rest, [src, tgt]);
            Case::of_sides([&rest, &attributes::of_declaration(rng, &rest)?], [src, tgt], options)
        }
        1..4 if open => {
            let once = mutant(rng, tgt, open)?;
            Case::of(rest, src, &mutant(rng, &once, open)?, options)
        }
        _ => Case::of(rest, src, &mutant(rng, tgt, open)?, options),
    })
}

struct Hunt<'a> {
    args: &'a Args,
    tally: Tally,
    pairs: usize,
    checker: Checker,
}

pub fn run(args: &Args) -> io::Result<()> {
    hunt(args)?.report()
}

fn hunt(args: &Args) -> io::Result<Tally> {
    on_deep_stack(|| {
        let checker = Checker::new(args.irlaw.clone());
        let mut hunt = Hunt { args, tally: Tally::default(), pairs: 0, checker };
        let (mut seeds, mut batch) = (Rng::with_seed(args.seed), 0usize);
        while hunt.pairs < args.pairs {
            // It keeps a batch ahead, so that the share is at least a half wherever the hunt stops.
            let open = args.only_calls
                || 2 * hunt.tally.0.get(OPEN).unwrap_or(&0) < hunt.pairs + 4 * BATCH;
            let passes = PIPELINES[seeds.usize(..PIPELINES.len())];
            hunt.batch(&mut seeds.fork(), passes, open)?;
            let mut rng = seeds.fork();
            if batch.checked_rem(args.lli_every) == Some(0) {
                lli::compare(&functions(&mut rng, false), &mut hunt.tally)?;
            }
            batch += 1;
            eprintln!("{} pairs, {} faults", hunt.pairs, hunt.tally.sum("FAULT"));
        }
        hunt.tally.add("pairs", hunt.pairs);
        Ok(hunt.tally)
    })
}

impl Hunt<'_> {
    fn batch(&mut self, rng: &mut Rng, passes: &str, open: bool) -> io::Result<()> {
        let (rest, rewrites) = match rewrites(rng, passes, open) {
            Err(error) if error.to_string().contains("signal") => {
                self.tally.add("batches on which opt crashed", 1);
                return Ok(());
            }
            other => other?,
        };
        self.checker = self.checker.fresh();
        for [before, after] in &rewrites {
            let options = random_options(rng, self.args.timeout);
            // opt folds loads as if the padding were on top, and may be wrong under another policy.
            let (padding, padding_at) = (Padding::Poison, PaddingAt::High);
            let plain = Options { padding, padding_at, ..options.clone() };
            let by_opt = Case::of(&rest, before, after, &plain);
            let by_opt = by_opt.ok_or_else(|| io::Error::other(format!("unread: {after}")))?;
            let is_changed = !is_unchanged(by_opt.pair());
            let mut mutant = |tgt| mutated(rng, &rest, [before, tgt], &options, open);
            let reversed = || Case::of(&rest, after, before, &options);
            let cases = [
                ("opt", is_changed.then_some(by_opt)),
                ("opt reversed", (is_changed && !passes.contains("O2")).then(reversed).flatten()),
                ("a mutant", mutant(before)),
                ("a mutant of opt", mutant(after)),
                ("a mutant reversed", open.then(|| mutant(before)).flatten().map(Case::reversed)),
            ];
            for (origin, case) in cases {
                if let Some(case) = case.filter(|_| self.pairs < self.args.pairs) {
                    self.pair(case, origin, passes, open)?;
                }
            }
        }
        Ok(())
    }

    fn pair(&mut self, case: Case, origin: &str, passes: &str, open: bool) -> io::Result<()> {
        let open = open && !is_closed(case.pair().src.function);
        self.pairs += 1;
        self.tally.add(format!("pairs from {origin}"), 1);
        self.tally.add(OPEN, open.into());
        let with_z3 = self.pairs.checked_rem(self.args.z3_every) == Some(0);
        match judge::judge(&case, &self.checker, with_z3) {
            Ok(found) => {
                self.tally.add(format!("{}: {}", found.verdict, found.evidence), 1);
                let is_judged = open && found.is_judged;
                self.tally.add(format!("{OPEN} that the evaluator judged"), is_judged.into());
                self.tally.add("Z3 agrees", found.z3_agrees.into());
                self.tally.add("Z3 was asked", with_z3.into());
                if origin == "opt" && found.verdict == "refuted" {
                    self.suspect(&case, passes, &found.evidence)?;
                }
            }
            Err((kind, why)) if kind == judge::BROKEN_TOOL => return Err(io::Error::other(why)),
            Err((kind, _)) if self.tally.add(format!("FAULT: {kind}"), 1) > MOST_SHOWN => {}
            Err((kind, first)) => {
                let with_z3 = kind.contains("Z3");
                let fault = |case: &Case| judge::judge(case, &self.checker.fresh(), with_z3).err();
                let case = case.reduced(&|case| fault(case).is_some_and(|found| found.0 == kind));
                self.show(&case, &kind, &fault(&case).map_or(first, |found| found.1))?;
            }
        }
        Ok(())
    }

    /// Shows a refutation of opt, unless it is of the kind in `examples/llvm/memcpy-to-integer.ll`.
    fn suspect(&mut self, case: &Case, passes: &str, evidence: &str) -> io::Result<()> {
        let [src, tgt] = case.texts();
        let copies =
            |text: &str| text.matches("@llvm.memcpy").chain(text.matches("@llvm.memmove")).count();
        let is_known = copies(src) > copies(tgt) && tgt.contains("load i");
        let kind = if is_known { "where a copy became a load" } else { "elsewhere" };
        self.tally.add(format!("{SUSPECT} {kind}: {evidence}"), 1);
        if is_known { Ok(()) } else { self.show(case, SUSPECT, &format!("{passes}: {evidence}")) }
    }

    fn show(&self, case: &Case, kind: &str, details: &str) -> io::Result<()> {
        let words = kind.replace(':', "").replace(' ', "-");
        let name = format!("{words}-{}-{}", self.args.seed, self.pairs);
        match &self.args.out {
            Some(folder) => drop(case.save(folder, &name, kind, details)?),
            None => println!("; pair {}\n{}", self.pairs, case.report(kind, details)),
        }
        Ok(())
    }
}

#[test]
#[ignore = "needs opt-22, lli-22 and z3"]
fn a_quick_hunt_finds_no_fault() {
    let (timeout, irlaw, out) = (Duration::from_secs(1), None, None);
    let args = Args {
        seed: 1,
        pairs: 2500,
        timeout,
        irlaw,
        only_calls: false,
        z3_every: 30,
        lli_every: 10,
        out,
    };
    let tally = hunt(&args).unwrap();
    tally.report().unwrap();
    for evidence in ["proved: all", "proved: a sample", "refuted: the", "Z3 agrees", "lli agrees"] {
        assert!(tally.sum(evidence) >= 20, "too few of: {evidence}");
    }
    assert!(2 * tally.0[OPEN] >= args.pairs);
    assert!(2 * tally.sum(&format!("{OPEN} that")) >= tally.0[OPEN]);
}
