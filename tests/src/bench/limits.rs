//! Whether irlaw keeps to its limits on pairs that are far too large for them.

use super::Measured;
use super::page::{figure, table};
use super::timing::confine;
use super::tools::Tools;
use crate::measure::{Usage, measure};
use crate::workload::{Shape, shapes};
use crate::{corpus, root};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TIMEOUTS: [f64; 2] = [0.1, 1.0];
const MOST_OVERRUN: f64 = 0.2;
const WORST_SHOWN: usize = 5;
/// A run that ignores its limits is ended after so many seconds of CPU time.
const LIMIT: u32 = 60;
/// Beside each large pair under a limit on memory, this one must still be proved.
const SMALL_PAIR: &str = "examples/first-lane.ll";
/// The flag of each run, and its cap on address space in KiB.
const MEMORY_LIMITS: [(&str, Option<u32>); 3] =
    [("--max-memory=200", None), ("--jobs=1", Some(2 << 20)), ("--jobs=2", Some(2 << 20))];

/// Each file stays under a megabyte or so, since reading is no part of a pair's time.
fn huge(shape: &Shape, folder: &Path) -> io::Result<PathBuf> {
    let is_one_value = ["aggregate", "zero-store"].contains(&shape.kind);
    shape.write(if is_one_value { 250_000 } else { 5_000 }, folder)
}

/// What a run used, and the verdicts that it printed.
fn run(command: &mut Command) -> io::Result<(Usage, Vec<String>)> {
    let output = tempfile::NamedTempFile::new()?;
    command.args(["--json", "--endian=little"]).stdout(output.reopen()?).stderr(Stdio::null());
    confine(command, LIMIT);
    let usage = measure(command)?;
    let lines = corpus::lines(&std::fs::read_to_string(output.path())?)?;
    Ok((usage, lines.into_iter().map(|line| line.verdict).collect()))
}

fn check(tools: &Tools, cap: Option<u32>) -> Command {
    let irlaw = tools.check(0);
    let Some(cap) = cap else { return irlaw };
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("ulimit -v {cap} && exec \"$0\" \"$@\""));
    shell.arg(irlaw.get_program()).args(irlaw.get_args());
    shell
}

pub fn measure_all(tools: &Tools) -> io::Result<Measured> {
    let (folder, mut overruns, mut wrong) = (tempfile::tempdir()?, Vec::new(), Vec::new());
    let mut peaks = std::collections::BTreeMap::new();
    for shape in shapes() {
        let file = huge(&shape, folder.path())?;
        for timeout in TIMEOUTS {
            let (usage, verdicts) =
                run(check(tools, None).arg(&file).arg(format!("--timeout={timeout}")))?;
            let opposite = if shape.wrong { "proved" } else { "refuted" };
            wrong.extend(verdicts.iter().any(|it| it == opposite).then(|| shape.name()));
            let overrun = (usage.wall.as_secs_f64() - timeout).max(0.0);
            overruns.push((overrun, shape.name(), timeout));
            peaks.insert(file.clone(), usage.peak_bytes);
        }
    }
    overruns.sort_by(|a, b| b.0.total_cmp(&a.0));
    let row = |(overrun, name, timeout): &(f64, String, f64)| {
        vec![name.clone(), timeout.to_string(), figure(overrun * 1e3)]
    };
    let head = ["The longest overruns", "`--timeout`", "Wall ms past it"];
    let times = table(head, overruns.iter().take(WORST_SHOWN).map(row));
    let mut files = Vec::from_iter(peaks.keys().cloned());
    files.sort_by_key(|file| std::cmp::Reverse(peaks[file]));
    files.truncate(3);
    let (memory, goes_on) = under_memory_limits(tools, &files)?;
    let found = format!(
        "At most {} ms past the timeout; {} verdict lost for want of memory",
        figure(overruns[0].0 * 1e3),
        if goes_on { "no" } else { "a" },
    );
    let target = Some((found, overruns[0].0 <= MOST_OVERRUN && goes_on));
    let text = format!("{} runs against the clock.\n\n{times}\n{memory}", overruns.len());
    Ok(Measured { target, text, plot: None, wrong })
}

/// The table, and whether each run gave each pair a verdict.
fn under_memory_limits(tools: &Tools, files: &[PathBuf]) -> io::Result<(String, bool)> {
    let (mut rows, mut goes_on) = (Vec::new(), true);
    for (flag, cap) in MEMORY_LIMITS {
        let (usage, verdicts) =
            run(check(tools, cap).arg(flag).args(files).arg(root().join(SMALL_PAIR)))?;
        goes_on &= verdicts.len() > files.len()
            && verdicts.last().is_some_and(|it| it == "proved")
            && matches!(usage.status.code(), Some(0 | 1 | 3));
        let cap = cap.map(|cap| format!("`ulimit -v {cap}`, ")).unwrap_or_default();
        let status = usage.status.code().map_or("a signal".into(), |code| code.to_string());
        let peak = figure(usage.peak_bytes as f64 / 1e6);
        rows.push(vec![format!("{cap}`{flag}`"), verdicts.join(", "), status, peak]);
    }
    Ok((table(["Limit on memory", "Verdicts", "Exit status", "Peak MB"], rows), goes_on))
}
