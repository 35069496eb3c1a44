//! `irlaw-dev migrate-tests`: migrates a copy of LLVM's tests as the guide says, and checks the
//! result with a plain search and with FileCheck.

use crate::corpus::Binary;
use crate::survey::pairs::Pairs;
use irlaw_smt::process;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, io};

const TIME: Duration = Duration::from_secs(120);
const TOOLS: &str = "/usr/lib/llvm-22/bin";
const SWITCHES: [&str; 4] =
    ["distribute", "vectorize", "vectorize.predicate", "vectorize.scalable"];

#[derive(clap::Args)]
pub struct Args {
    /// The folder with LLVM's tests
    folder: PathBuf,
    /// Put the files of this folder among them
    #[arg(long, value_name = "DIR")]
    with: Option<PathBuf>,
    #[command(flatten)]
    binary: Binary,
}

pub fn run(args: &Args) -> io::Result<()> {
    let (pairs, copy) = (Pairs::open(&args.folder)?, tempfile::tempdir()?);
    let mut originals =
        Vec::from_iter(pairs.shuffled(&[], 0)?.iter().flat_map(|it| pairs.test(it)));
    if let Some(folder) = &args.with {
        originals.extend(fs::read_dir(folder)?.flatten().map(|it| it.path()));
    }
    let copy_of = |at: usize| {
        copy.path()
            .join(format!("{at}.{}", originals[at].file_name().unwrap_or_default().display()))
    };
    for (at, original) in originals.iter().enumerate() {
        fs::write(copy_of(at), fs::read(original)?)?;
    }
    let irlaw = std::path::absolute(args.binary.path()?)?;
    let migrate = |flags: &[&str]| {
        Command::new(&irlaw)
            .args(["hints", "migrate", "--to=llvm24"])
            .args(flags)
            .arg(copy.path())
            .output()
    };
    let said = String::from_utf8_lossy(&migrate(&["--write"])?.stderr).into_owned();
    let listed = said
        .split_once("Left for a person:")
        .map_or("", |it| it.1.split("\n\n").next().unwrap_or_default());
    println!("{}", said.rsplit("\n\n").next().unwrap_or_default().trim());

    let (mut faults, mut changed, mut excluded) = (Vec::new(), Vec::new(), Vec::new());
    for (at, original) in originals.iter().enumerate() {
        let (path, text) = (copy_of(at), fs::read(copy_of(at))?);
        changed.extend((text != fs::read(original)?).then_some(at));
        if listed.contains(&format!("{}:", path.display())) {
            println!("left for a person: {}", original.display());
            excluded.push(format!("--exclude={}", path.display()));
        } else if has_old_spelling(&String::from_utf8_lossy(&text)) {
            faults.push(format!("{} has an old spelling, and is not listed", original.display()));
        }
    }
    let gate = migrate(&Vec::from_iter(excluded.iter().map(String::as_str).chain(["--check"])))?;
    let is_quiet = gate.status.success() && gate.stdout.is_empty() && gate.stderr.is_empty();
    faults.extend((!is_quiet).then(|| {
        format!("without the listed files, --check says: {}", String::from_utf8_lossy(&gate.stderr))
    }));

    let results: Vec<_> = changed
        .par_iter()
        .map(|at| file_check(&irlaw, &originals[*at], &copy_of(*at)))
        .collect::<io::Result<_>>()?;
    let passed: usize = results.iter().map(|it| it.0).sum();
    faults.extend(results.into_iter().flat_map(|it| it.1));
    println!(
        "{passed} RUN lines of the {} files that changed pass FileCheck before the migration",
        changed.len()
    );
    faults
        .extend((passed == 0).then(|| "no RUN line passes, so FileCheck shows nothing".to_owned()));
    if faults.is_empty() { Ok(()) } else { Err(io::Error::other(faults.join("\n"))) }
}

/// Whether a line has a boolean after one of the names, unless it defines a node that none uses.
fn has_old_spelling(text: &str) -> bool {
    let is_old =
        |line: &&str| SWITCHES.iter().any(|it| line.contains(&format!("{it}.enable\", i")));
    text.lines().filter(is_old).any(|line| {
        line.split_once(" = ").is_none_or(|it| !it.0.starts_with('!') || is_used(text, it.0, 8))
    })
}

fn is_used(text: &str, node: &str, depth: usize) -> bool {
    let mut users = text.lines().filter(|it| {
        !it.starts_with(';') && it.split([' ', ',', '{', '}']).any(|word| word == node)
    });
    users.any(|line| match line.split_once(" = ").filter(|it| it.0.starts_with('!')) {
        Some((user, _)) => user != node && depth > 0 && is_used(text, user, depth - 1),
        None => line.contains(&format!("!llvm.loop {node}")),
    })
}

/// How many `RUN` lines of `old` pass, and each of those that fails when FileCheck reads the patterns
/// of `new` and the migrated output.
fn file_check(irlaw: &Path, old: &Path, new: &Path) -> io::Result<(usize, Vec<String>)> {
    let (text, scratch) =
        (String::from_utf8_lossy(&fs::read(old)?).into_owned(), tempfile::tempdir()?);
    let script = String::from_iter(
        text.lines().filter_map(|it| it.split_once("RUN:")).map(|it| format!("{}\n", it.1.trim())),
    );
    let passes = |command: String| {
        let mut shell = Command::new("bash");
        shell
            .arg("-c")
            .arg(format!("ulimit -f 100000; set -o pipefail; PATH={TOOLS}:$PATH; {command}"));
        let output = process::run_command(
            shell.current_dir(scratch.path()),
            b"",
            Instant::now() + TIME,
            1 << 26,
        );
        output.is_ok_and(|it| it.status.success())
    };
    let filled = |command: &str, file: &Path| {
        command.replace("%s", &file.to_string_lossy()).replace("%t", "t")
    };
    let (mut passed, mut faults) = (0, Vec::new());
    for line in script.replace("\\\n", " ").lines() {
        let Some((front, back)) = line.rsplit_once("| FileCheck") else { continue };
        let front = filled(front, old);
        if passes(format!("{front} | FileCheck {}", filled(back, old))) {
            passed += 1;
            let migrate = format!("{} hints migrate --to llvm24 --write out.test", irlaw.display());
            let is_kept = passes(format!(
                "({front}) > out.test; {migrate}; FileCheck {} < out.test",
                filled(back, new)
            ));
            faults.extend(
                (!is_kept).then(|| format!("{} fails after the migration: {line}", old.display())),
            );
        }
    }
    Ok((passed, faults))
}
