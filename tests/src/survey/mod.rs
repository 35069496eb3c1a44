//! Runs `irlaw check` on LLVM's own tests, counts the verdicts, and compares two such runs.

mod intrinsics;
pub(crate) mod pairs;
mod saved;

use crate::corpus::Binary;
use pairs::{Pairs, pass_of};
use rayon::prelude::*;
use saved::{CRASHED, Run};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The refutations that are LLVM's fault, from the root of the repository.
const LISTED: &str = "tests/cases/llvm-refuted.tsv";
const TEST_TIME: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("form").required(true).args(["folder", "saved", "compare"])))]
pub struct Args {
    /// The folder with tests.tar.xz, or one with PASS/NAME.before.ll and PASS/NAME.after.ll
    folder: Option<PathBuf>,
    /// Count a saved run, and check nothing
    #[arg(long, value_name = "RUN")]
    saved: Option<PathBuf>,
    /// List what the second of two saved runs has lost and gained
    #[arg(long, num_args = 2, value_names = ["OLD", "NEW"], action = clap::ArgAction::Set)]
    compare: Vec<PathBuf>,
    /// Where the run is saved [default: target/survey.jsonl]
    #[arg(long, value_name = "RUN")]
    out: Option<PathBuf>,
    /// Take only the tests in this folder, such as InstCombine
    #[arg(long = "pass", value_name = "PASS")]
    passes: Vec<String>,
    /// Leave out the tests in this folder, such as LoopVectorize
    #[arg(long, value_name = "PASS")]
    without: Vec<String>,
    /// Take only so many tests, at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    #[arg(long, default_value = "1")]
    seed: u64,
    /// The time for each function
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = crate::seconds)]
    timeout: Duration,
    /// How many tests run at once
    #[arg(long, default_value = "2")]
    jobs: usize,
    #[command(flatten)]
    irlaw: Binary,
}

pub fn run(args: &Args) -> io::Result<()> {
    let run = match (&args.folder, &args.saved, &args.compare[..]) {
        (Some(folder), ..) => survey(args, folder)?,
        (_, Some(saved), _) => Run::read(saved)?,
        (.., runs) => {
            print!("{}", Run::read(&runs[0])?.compared_with(&Run::read(&runs[1])?));
            return Ok(());
        }
    };
    println!("{}\n", run.counts());
    let audit = std::fs::read_to_string(crate::root().join(LISTED)).and_then(|it| run.audit(&it));
    let (report, faults) = audit.map_err(|error| io::Error::other(format!("{LISTED}: {error}")))?;
    print!("{report}");
    match faults {
        0 => Ok(()),
        _ => Err(io::Error::other(format!("{faults} crashed, or are refuted and not in {LISTED}"))),
    }
}

fn survey(args: &Args, folder: &Path) -> io::Result<Run> {
    let out = args.out.clone().unwrap_or_else(|| crate::root().join("target/survey.jsonl"));
    let unwritable = |error| io::Error::other(format!("{}: {error}", out.display()));
    // A long run should not end at a file that cannot be written.
    std::fs::File::options().create(true).append(true).open(&out).map_err(unwritable)?;
    let pairs = Pairs::open(folder)?;
    let mut names = pairs.shuffled(&args.passes, args.seed)?;
    for pass in &args.without {
        if !names.iter().any(|name| pass_of(name) == pass) {
            return Err(io::Error::other(format!("--without {pass} leaves out no test")));
        }
    }
    names.retain(|name| !args.without.iter().any(|pass| pass == pass_of(name)));
    names.truncate(args.sample.unwrap_or(usize::MAX));
    names.sort();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs).build();
    let checks = || names.par_iter().with_max_len(1).map(|it| check(args, &pairs, it)).collect();
    let lines: io::Result<String> = pool.map_err(io::Error::other)?.install(checks);
    let lines = lines?;
    std::fs::write(&out, &lines).map_err(unwritable)?;
    Run::parse(&lines)
}

/// The lines of one test. If irlaw refuses it or crashes, one line says so.
fn check(args: &Args, pairs: &Pairs, name: &str) -> io::Result<String> {
    let Some(files) = pairs.files(name)? else { return Ok(String::new()) };
    let flags = ["--jobs=1".into(), format!("--timeout={}", args.timeout.as_secs_f64()).into()];
    let mut objects: Vec<serde_json::Value> =
        match args.irlaw.check(files.iter().chain(&flags), TEST_TIME) {
            Ok(lines) => lines.into_iter().map(|line| line.json).collect(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(error),
            Err(error) => {
                let verdict =
                    if error.kind() == io::ErrorKind::InvalidInput { "error" } else { CRASHED };
                let (file, reason) = (files[0].to_string_lossy(), error.to_string());
                vec![serde_json::json!({ "file": file, "verdict": verdict, "reason": reason })]
            }
        };
    let families = intrinsics::of_functions(&files);
    for object in &mut objects {
        if let Some(family) = object["function"].as_str().and_then(|it| families.get(it)) {
            object["intrinsics"] = (*family).into();
        }
    }
    let start = format!("\"{}", pairs.folder.join("").display());
    Ok(objects.iter().map(|object| object.to_string().replace(&start, "\"") + "\n").collect())
}
