//! Holds `irlaw opt` and `irlaw check --run-lines` against opt itself, on LLVM's own tests.

pub mod cost;
mod fidelity;

use crate::corpus::Binary;
use crate::survey::pairs::Pairs;
use rayon::prelude::*;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Of the tests that the survey can make a pair of, `--run-lines` must check this share.
const LEAST_SHARE: f64 = 0.95;
const TEST_TIME: Duration = Duration::from_secs(3600);

#[derive(clap::Args)]
pub struct Args {
    /// The folder with tests.tar.xz
    folder: PathBuf,
    /// Take only so many tests, at random
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    #[arg(long, default_value = "1")]
    seed: u64,
    /// The time for each function. Neither comparison needs a verdict.
    #[arg(long, value_name = "SECONDS", default_value = "0.01", value_parser = crate::seconds)]
    timeout: Duration,
    #[command(flatten)]
    irlaw: Binary,
}

pub fn run(args: &Args) -> io::Result<()> {
    let pairs = Pairs::open(&args.folder)?;
    let mut names = pairs.shuffled(&[], args.seed)?;
    names.truncate(args.sample.unwrap_or(usize::MAX));
    let flags = [format!("--timeout={}", args.timeout.as_secs_f64()), "--jobs=1".into()];
    let flags = [&flags[..], &["--opt=opt-22".into(), "--reduce-timeout=0".into()]].concat();
    let irlaw = std::path::absolute(args.irlaw.path()?)?;
    let examine = |name: &String| {
        let test = pairs.test(name)?;
        let commands = fidelity::compare(&irlaw, &flags, &test)?;
        let is_checked = is_checked(&args.irlaw, &flags, &test)?;
        Ok((name.clone(), commands, pairs.files(name)?.is_some(), is_checked))
    };
    let mut tests: Vec<_> =
        names.par_iter().with_max_len(1).map(examine).collect::<io::Result<_>>()?;
    tests.sort_by(|a, b| a.0.cmp(&b.0));

    let (mut same, mut unchecked, mut unsteady, mut refuted, mut differing) = (0, 0, 0, 0, 0);
    for (name, commands, has_pair, is_checked) in &tests {
        for (command, outcome) in commands {
            match outcome {
                fidelity::Outcome::Same => same += 1,
                fidelity::Outcome::Unchecked(cause) => {
                    unchecked += 1;
                    println!("{name}: not checked, since {cause}: {command}");
                }
                fidelity::Outcome::Unsteady => unsteady += 1,
                fidelity::Outcome::Refuted => refuted += 1,
                fidelity::Outcome::Differs(what) => {
                    differing += 1;
                    println!("{name}: {what} differs: {command}");
                }
            }
        }
        if *has_pair && !is_checked {
            println!("{name}: `--run-lines` checks nothing");
        }
    }
    let count =
        |wanted: fn(bool, bool) -> bool| tests.iter().filter(|it| wanted(it.2, it.3)).count();
    let (paired, both) = (count(|has_pair, _| has_pair), count(|a, b| a && b));
    println!("`irlaw opt`: {same} commands as with opt, {unchecked} more that are not checked");
    println!(
        "  {refuted} refuted, {unsteady} on which opt differs from itself, {differing} differ"
    );
    println!(
        "`--run-lines`: {both} of the {paired} tests that give a pair, and {} others, of {} tests",
        count(|has_pair, is_checked| !has_pair && is_checked),
        tests.len()
    );
    match differing == 0 && same > 0 && both as f64 >= LEAST_SHARE * paired as f64 {
        true => Ok(()),
        false => Err(io::Error::other("irlaw does not stand in for opt on these tests")),
    }
}

/// Whether `--run-lines` gives any function of the test a verdict.
fn is_checked(irlaw: &Binary, flags: &[String], test: &Path) -> io::Result<bool> {
    let folder = tempfile::tempdir()?;
    let own = ["--run-lines".into(), "--failures".into(), folder.path().into(), test.to_owned()];
    match irlaw.check(flags.iter().map(PathBuf::from).chain(own), TEST_TIME) {
        Ok(lines) => Ok(!lines.is_empty()),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => Ok(false),
        Err(error) => Err(io::Error::other(format!("{}: {error}", test.display()))),
    }
}
