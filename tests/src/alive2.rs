//! Runs `irlaw check` on a folder of Alive2's tests, and compares the verdicts with its `index.tsv`.
//!
//! The index has a heading, and then a file, its flags and the expected verdict on each line.

use crate::corpus::{self, Line};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// The file, irlaw's verdict, and the rule of the Language Reference that it rests on.
const DISPUTED: &str = include_str!("../cases/alive2-disputed.tsv");
const LEAST_PERCENT_DECIDED: usize = 95;
const CASE_TIME: Duration = Duration::from_secs(120);

#[derive(clap::Args)]
pub struct Args {
    /// The folder with index.tsv
    folder: PathBuf,
    /// Run only the cases whose file has this in its path
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    #[command(flatten)]
    irlaw: corpus::Binary,
    /// How many cases run at once
    #[arg(long, default_value = "2")]
    jobs: usize,
    /// More flags for `irlaw check`
    #[arg(last = true)]
    flags: Vec<String>,
}

pub(crate) struct Case<'a> {
    pub file: &'a str,
    pub flags: &'a str,
    pub expected: &'a str,
}

impl Case<'_> {
    pub fn files(&self, folder: &Path) -> Vec<PathBuf> {
        let target = self.file.strip_suffix(".src.ll").map(|stem| format!("{stem}.tgt.ll"));
        [self.file].into_iter().chain(target.as_deref()).map(|it| folder.join(it)).collect()
    }

    /// The files and flags for `irlaw check`.
    pub fn arguments(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let files = self.files(folder);
        // Given one file with no pair, Alive2 checks its own -O2.
        let is_lone = files.len() == 1 && !std::fs::read_to_string(&files[0])?.contains("@src");
        let flags = self
            .flags
            .split_whitespace()
            .chain(["--jobs=1"])
            .chain(is_lone.then_some("--passes=O2"));
        Ok(files.into_iter().chain(flags.map(PathBuf::from)).collect())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Right,
    Disputed,
    Unsupported,
    Unknown,
    /// The input is past a limit of the reader, or bad.
    Refused,
    /// It is listed as disputed, and the verdict is the expected one.
    Stale,
    /// A crash or a hang.
    Failed,
    Wrong,
}

pub fn run(args: &Args) -> io::Result<()> {
    let index = read_index(&args.folder)?;
    let mut cases = cases(&index)?;
    cases.retain(|case| case.file.contains(&args.only));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs).build();
    let answer = |case: &Case| {
        let start = Instant::now();
        (check(args, case), start.elapsed())
    };
    let answers: Vec<_> = pool
        .map_err(io::Error::other)?
        .install(|| cases.par_iter().with_max_len(1).map(answer).collect());
    let mut graded = BTreeMap::<Grade, Vec<String>>::new();
    for (case, (answer, time)) in cases.iter().zip(answers) {
        let (grade, said) = match answer {
            Ok(Line { verdict, reason, function, .. }) => {
                (grade(case, &verdict, DISPUTED), format!("@{function} {verdict}: {reason}"))
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
                (Grade::Refused, error.to_string())
            }
            Err(error) => (Grade::Failed, error.to_string()),
        };
        let Case { file, flags, expected } = case;
        let line = format!("{file} {flags} (expected {expected}, {time:.1?}): {said}");
        graded.entry(grade).or_default().push(line);
    }
    report(&graded, cases.len())
}

pub(crate) fn read_index(folder: &Path) -> io::Result<String> {
    let path = folder.join("index.tsv");
    std::fs::read_to_string(&path)
        .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
}

pub(crate) fn cases(index: &str) -> io::Result<Vec<Case<'_>>> {
    index.lines().skip(1).map(parse).collect()
}

pub(crate) fn is_disputed(file: &str) -> bool {
    DISPUTED.lines().any(|line| line.split('\t').next() == Some(file))
}

fn parse(line: &str) -> io::Result<Case<'_>> {
    match Vec::from_iter(line.split('\t'))[..] {
        [file, flags, expected @ ("proved" | "refuted"), ..] => Ok(Case { file, flags, expected }),
        _ => Err(io::Error::other(format!("index.tsv: no file, flags and verdict in {line:?}"))),
    }
}

fn check(args: &Args, case: &Case) -> io::Result<Line> {
    let mut arguments = case.arguments(&args.folder)?;
    arguments.extend(args.flags.iter().map(PathBuf::from));
    weightiest(args.irlaw.check(arguments, CASE_TIME)?)
        .ok_or_else(|| io::Error::other("no verdict"))
}

/// The line that speaks for the whole case: a refutation, or else one that decides nothing.
pub(crate) fn weightiest(lines: Vec<Line>) -> Option<Line> {
    let weight = |line: &Line| match line.verdict.as_str() {
        "refuted" => 2,
        "proved" | "bounded" => 0,
        _ => 1,
    };
    lines.into_iter().max_by_key(weight)
}

fn grade(case: &Case, verdict: &str, disputed: &str) -> Grade {
    let verdict = if verdict == "bounded" { "proved" } else { verdict };
    let listed = disputed.lines().find_map(|line| match Vec::from_iter(line.split('\t'))[..] {
        [file, verdict, rule] if file == case.file && !rule.is_empty() => Some(verdict),
        _ => None,
    });
    match verdict {
        "unsupported" => Grade::Unsupported,
        "unknown" => Grade::Unknown,
        "error" => Grade::Refused,
        _ if verdict == case.expected => listed.map_or(Grade::Right, |_| Grade::Stale),
        _ if listed == Some(verdict) => Grade::Disputed,
        _ => Grade::Wrong,
    }
}

fn report(graded: &BTreeMap<Grade, Vec<String>>, total: usize) -> io::Result<()> {
    let name = |grade: &Grade| format!("{grade:?}").to_lowercase();
    for (grade, lines) in graded.range(Grade::Disputed..) {
        lines.iter().for_each(|line| println!("{}: {line}", name(grade)));
    }
    let counts = graded.iter().map(|(grade, lines)| format!("{} {}", lines.len(), name(grade)));
    let decided: usize = graded.range(..=Grade::Disputed).map(|(_, lines)| lines.len()).sum();
    let percent = 100.0 * decided as f64 / total.max(1) as f64;
    println!("{total} cases: {}; {percent:.1}% decided", Vec::from_iter(counts).join(", "));
    match graded.range(Grade::Stale..).next_back() {
        Some((grade, _)) => Err(io::Error::other(format!("some cases are graded {}", name(grade)))),
        None if percent < LEAST_PERCENT_DECIDED as f64 => {
            Err(io::Error::other(format!("under {LEAST_PERCENT_DECIDED}% are decided")))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_listed_rule_excuses_another_verdict() {
        let case = parse("a.ll\t\tproved\tproved\t0.1").unwrap();
        assert_eq!(grade(&case, "bounded", ""), Grade::Right);
        assert_eq!(grade(&case, "refuted", ""), Grade::Wrong);
        assert_eq!(grade(&case, "refuted", "a.ll\trefuted\t"), Grade::Wrong);
        assert_eq!(grade(&case, "refuted", "a.ll\trefuted\tthe rule"), Grade::Disputed);
        assert_eq!(grade(&case, "proved", "a.ll\trefuted\tthe rule"), Grade::Stale);
    }

    #[test]
    fn one_wrong_verdict_or_too_few_decided_fail_the_run() {
        let passes = |right, other, others| {
            let lines = |count| vec![String::new(); count];
            report(&[(Grade::Right, lines(right)), (other, lines(others))].into(), 100).is_ok()
        };
        assert!(passes(95, Grade::Unknown, 5));
        assert!(!passes(94, Grade::Unsupported, 6));
        assert!(!passes(99, Grade::Wrong, 1));
    }
}
