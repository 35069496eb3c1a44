//! irlaw against Alive2 on a sample of the functions that LLVM's tests change, file by file.

use super::page::{figure, table};
use super::ratios::{Duel, Ratios};
use super::suite::json_verdict;
use super::timing::{Ending, Reader, Timing, time};
use super::tools::{NO_UNDEF, Tool, Tools, alive_answer};
use super::{Args, Measured};
use crate::survey::pairs::{Pairs, pass_of};
use irlaw_checker::refine::{Pair, Program, is_unchanged};
use irlaw_ir::{Module, Source};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

const LEFT_OUT: &str = "LoopVectorize";
const LIMIT: u32 = 2;
const LEAST_PERCENT: f64 = 99.0;
const LEAST_MEAN: f64 = 25.0;
const EXTRACT: &str = "llvm-extract-22";
const EXTRACT_TIME: Duration = Duration::from_secs(60);

struct Function {
    test: String,
    name: String,
    modules: [PathBuf; 2],
}

/// One tool on one function.
#[derive(Clone, Copy)]
struct Answer {
    holds: Option<bool>,
    timing: Timing,
}

struct Row {
    name: String,
    irlaw: Answer,
    /// Without undef inputs, and with them.
    alive: [Answer; 2],
}

impl Row {
    fn is_decided_by_alive(&self) -> bool {
        self.alive.iter().any(|it| it.holds.is_some())
    }

    /// A proof without undef inputs says nothing against a refutation with them.
    fn disagrees(&self) -> bool {
        let [without, with] = self.alive.map(|it| it.holds);
        let theirs = with.or(without.filter(|holds| !holds));
        self.irlaw.holds.zip(theirs).is_some_and(|(ours, theirs)| ours != theirs)
    }
}

/// The functions that both modules define, and that differ.
fn changed(files: &[PathBuf; 2]) -> Option<Vec<String>> {
    let read = |file| Module::parse(Source::new("test", std::fs::read_to_string(file).ok()?)).ok();
    let (before, after) = (read(&files[0])?, read(&files[1])?);
    let pairs = before.functions.iter().filter(|it| it.body.is_some()).filter_map(|function| {
        let other = after.function(&function.name).filter(|it| it.body.is_some())?;
        let src = Program { module: &before, function };
        Some(Pair { src, tgt: Program { module: &after, function: other } })
    });
    Some(pairs.filter(|it| !is_unchanged(*it)).map(|it| it.src.function.name.to_string()).collect())
}

/// Every changed function, in an order that `seed` gives.
fn population(folder: &Path, seed: u64) -> io::Result<Vec<Function>> {
    let (pairs, mut functions) = (Pairs::open(folder)?, Vec::new());
    for test in pairs.shuffled(&[], seed)?.into_iter().filter(|it| pass_of(it) != LEFT_OUT) {
        let Some(modules) = pairs.files(&test)? else { continue };
        let function = |name| Function { test: test.clone(), name, modules: modules.clone() };
        functions.extend(changed(&modules).into_iter().flatten().map(function));
    }
    fastrand::Rng::with_seed(seed).shuffle(&mut functions);
    Ok(functions)
}

/// The function alone, before and after, unless LLVM cannot cut it out.
fn cut(function: &Function, folder: &Path) -> io::Result<Option<[PathBuf; 2]>> {
    let files = ["before.ll", "after.ll"].map(|name| folder.join(name));
    let flags = ["-S", "--keep-const-init", &format!("--func={}", function.name)];
    for (module, file) in function.modules.iter().zip(&files) {
        let (text, deadline) = (std::fs::read(module)?, Instant::now() + EXTRACT_TIME);
        let output = irlaw_smt::process::run(EXTRACT, &flags, &text, deadline);
        let output = output.map_err(|error| io::Error::other(format!("{EXTRACT}: {error}")))?;
        if !output.status.success() {
            return Ok(None);
        }
        std::fs::write(file, output.stdout)?;
    }
    Ok(Some(files))
}

/// No verdict is expected, so either counts. The time of a solver that a tool starts counts too.
fn ask(command: impl Fn() -> io::Result<Command>, read: Reader) -> io::Result<Answer> {
    let (mut timing, mut holds) = (time(command()?, read, true, LIMIT)?, true);
    if timing.ending == Ending::Wrong {
        (timing, holds) = (time(command()?, read, false, LIMIT)?, false);
    }
    let is_in_time = timing.is_right() && timing.seconds <= LIMIT.into();
    Ok(Answer { holds: is_in_time.then_some(holds), timing })
}

fn row(tools: &Tools, function: &Function, files: &[PathBuf; 2]) -> io::Result<Row> {
    let irlaw = || {
        let mut command = tools.irlaw();
        command.args(["check", "--json", &format!("--timeout={LIMIT}")]).args(files);
        Ok(command)
    };
    let alive = |flag: Option<&str>| {
        let command = || {
            let mut command = tools.alive(LIMIT)?;
            command.args(files).args(flag);
            Ok(command)
        };
        ask(command, alive_answer)
    };
    Ok(Row {
        name: format!("`{}` `@{}`", function.test, function.name),
        irlaw: ask(irlaw, json_verdict)?,
        alive: [alive(Some(NO_UNDEF))?, alive(None)?],
    })
}

pub fn compare(args: &Args, tools: &Tools, folder: &Path) -> io::Result<Measured> {
    tools.alive(LIMIT)?;
    let (population, scratch) = (population(folder, args.seed)?, tempfile::tempdir()?);
    let mut sample = Vec::new();
    for function in &population {
        if sample.len() == args.functions.get() {
            break;
        }
        let own = scratch.path().join(sample.len().to_string());
        std::fs::create_dir_all(&own)?;
        sample.extend(cut(function, &own)?.map(|files| (function, files)));
    }
    let rows = args.each(&sample, |(function, files)| row(tools, function, files))?;
    let mut measured = report(&rows).ok_or_else(|| io::Error::other("both decide no function"))?;
    let (count, all, seed, jobs) = (rows.len(), population.len(), args.seed, args.jobs);
    let head = format!(
        "{count} of {all} changed functions, with seed {seed}. The limit is {LIMIT} s for both, \
         and functions run {jobs} at a time.\n\n"
    );
    measured.text.insert_str(0, &head);
    Ok(measured)
}

fn report(rows: &[Row]) -> Option<Measured> {
    let ratios = |mode: usize| {
        let both = rows.iter().filter(|it| it.irlaw.holds.and(it.alive[mode].holds).is_some());
        Ratios::of(both.map(|it| Duel {
            case: it.name.clone(),
            irlaw: it.irlaw.timing,
            peer: it.alive[mode].timing,
        }))
    };
    let ratios = [ratios(0)?, ratios(1)?];
    let means = ratios.each_ref().map(Ratios::mean);
    let tally = |name: &str, answer: &dyn Fn(&Row) -> Answer, mean: Option<f64>| {
        let count = |holds| rows.iter().filter(|it| answer(it).holds == holds).count().to_string();
        let [holds, fails, open] = [Some(true), Some(false), None].map(count);
        let total = figure(rows.iter().map(|it| answer(it).timing.seconds).sum());
        vec![name.into(), holds, fails, open, total, mean.map(figure).unwrap_or_default()]
    };
    let tallies = [
        tally(Tool::Irlaw { undef: true }.name(), &|it| it.irlaw, None),
        tally(Tool::Alive { undef: false }.name(), &|it| it.alive[0], Some(means[0])),
        tally(Tool::Alive { undef: true }.name(), &|it| it.alive[1], Some(means[1])),
    ];
    let is_missed = |row: &Row| row.is_decided_by_alive() && row.irlaw.holds.is_none();
    let names = |title: &str, is_listed: &dyn Fn(&Row) -> bool| {
        let names = Vec::from_iter(rows.iter().filter(|it| is_listed(it)).map(|it| &*it.name));
        format!("{title}: {}.\n", if names.is_empty() { "none".into() } else { names.join(", ") })
    };
    let text = [
        table(["Tool", "Holds", "Refuted", "Undecided", "Total s", "Mean ratio"], tallies),
        ratios[0].worst("Alive2"),
        names("Decided only by Alive2", &is_missed),
        names("Opposite verdicts", &Row::disagrees),
    ];
    let theirs = rows.iter().filter(|it| it.is_decided_by_alive()).count();
    let ours = theirs - rows.iter().filter(|it| is_missed(it)).count();
    let percent = 100.0 * ours as f64 / theirs as f64;
    let [fastest, usual] = means.map(figure);
    let found = format!(
        "{ours} of {theirs} ({percent:.1}%); mean {usual} times, \
         and {fastest} times Alive2 without undef inputs"
    );
    let met = percent >= LEAST_PERCENT && means.iter().all(|mean| *mean >= LEAST_MEAN);
    Some(Measured { target: Some((found, met)), text: text.join("\n"), ..Measured::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn misses_and_opposite_verdicts_are_named() {
        let answer = |holds, seconds| Answer {
            holds,
            timing: Timing { ending: Ending::Right, seconds, peak_bytes: 0 },
        };
        let row = |name: &str, ours, theirs: [Option<bool>; 2]| Row {
            name: name.into(),
            irlaw: answer(ours, 0.01),
            alive: theirs.map(|holds| answer(holds, 0.3)),
        };
        let (yes, no) = (Some(true), Some(false));
        let rows = [
            row("same", yes, [yes, yes]),
            row("undef", no, [yes, None]),
            row("opposed", yes, [no, None]),
            row("missed", None, [yes, None]),
            row("hard", None, [None, None]),
        ];
        let Measured { target, text, .. } = report(&rows).unwrap();
        assert!(text.contains("by Alive2: missed.") && text.contains("verdicts: opposed."));
        let (found, met) = target.unwrap();
        assert!(found.starts_with("3 of 4 (75.0%); mean 30 times") && !met, "{found}");
    }
}
