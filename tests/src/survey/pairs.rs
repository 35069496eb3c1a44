//! LLVM's tests as pairs of modules: each test before and after the `opt` of its `RUN` line.

use fastrand::Rng;
use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub const BEFORE: &str = ".before.ll";
const AFTER: &str = ".after.ll";
const ARCHIVE: &str = "tests.tar.xz";
const OPT_TIME: Duration = Duration::from_secs(20);

/// The flags that say what a module is for, and so apply to "before" too.
const TARGET_FLAGS: [&str; 5] = ["mtriple", "mattr", "mcpu", "data-layout", "march"];
/// How the flags begin that only make `opt` say or check more.
const CHATTER: [&str; 6] = ["o=", "debug", "stats", "pass-remarks", "verify-", "enable-debugify"];

/// A test is named by its path without `.ll`, which begins with its pass: `InstCombine/add`.
pub struct Pairs {
    pub folder: PathBuf,
    /// Where the tests are, if the pairs are made from them when they are first asked for.
    tests: Option<PathBuf>,
}

fn named(path: &Path) -> impl Fn(io::Error) -> io::Error + '_ {
    move |error| io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

impl Pairs {
    /// `folder` has the archive of tests, or pairs that are ready.
    pub fn open(folder: &Path) -> io::Result<Pairs> {
        let archive = folder.join(ARCHIVE);
        if !archive.exists() {
            return Ok(Pairs { folder: folder.into(), tests: None });
        }
        let mut hasher = DefaultHasher::new();
        hasher.write(&fs::read(&archive).map_err(named(&archive))?);
        let target = crate::root().join("target");
        let cache = target.join(format!("llvm-tests-{:016x}", hasher.finish()));
        if !cache.exists() {
            fs::create_dir_all(&target)?;
            let fresh = tempfile::tempdir_in(&target)?;
            let tar =
                Command::new("tar").arg("-xf").arg(&archive).arg("-C").arg(fresh.path()).status();
            if !tar.map_err(named(Path::new("tar")))?.success() {
                return Err(io::Error::other(format!("{} cannot be unpacked", archive.display())));
            }
            fs::rename(fresh.path(), &cache)?;
        }
        Ok(Pairs { folder: cache.join("pairs"), tests: Some(cache.join("tests")) })
    }

    /// The tests of `passes`, or of all if there are none, in an order that `seed` gives.
    pub fn shuffled(&self, passes: &[String], seed: u64) -> io::Result<Vec<String>> {
        let (root, suffix) = self.tests.as_ref().map_or((&self.folder, BEFORE), |it| (it, ".ll"));
        fs::read_dir(root).map_err(named(root))?;
        let mut names = Vec::new();
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let path = entry.map_err(io::Error::other)?.into_path();
            let relative = path.strip_prefix(root).expect("it was walked").to_string_lossy();
            names.extend(relative.strip_suffix(suffix).map(String::from));
        }
        names.retain(|name| passes.is_empty() || passes.iter().any(|it| it == pass_of(name)));
        if names.is_empty() {
            return Err(io::Error::other(format!("{} has no such tests", root.display())));
        }
        Rng::with_seed(seed).shuffle(&mut names);
        Ok(names)
    }

    /// The file of a test.
    pub fn test(&self, name: &str) -> io::Result<PathBuf> {
        let missing = || io::Error::other(format!("{} has no {ARCHIVE}", self.folder.display()));
        Ok(self.tests.as_ref().ok_or_else(missing)?.join(format!("{name}.ll")))
    }

    /// There are none if the test has no plain `RUN` line, or `opt` refuses it or changes nothing.
    pub fn files(&self, name: &str) -> io::Result<Option<[PathBuf; 2]>> {
        let [before, after, done] =
            [BEFORE, AFTER, ".done"].map(|suffix| self.folder.join(format!("{name}{suffix}")));
        if let Some(tests) = self.tests.as_ref().filter(|_| !done.exists()) {
            fs::create_dir_all(done.parent().expect("it is in the folder"))?;
            if let Some([old, new]) = rewrite(&fs::read(tests.join(format!("{name}.ll")))?)? {
                fs::write(&before, old)?;
                fs::write(&after, new)?;
            }
            fs::write(done, "")?;
        }
        Ok(after.exists().then_some([before, after]))
    }
}

pub fn pass_of(name: &str) -> &str {
    name.split_once('/').map_or("", |(pass, _)| pass)
}

fn rewrite(test: &[u8]) -> io::Result<Option<[Vec<u8>; 2]>> {
    let Some(flags) = opt_flags(&String::from_utf8_lossy(test)) else { return Ok(None) };
    let both = opt(test, &target_flags(&flags))?.zip(opt(test, &flags)?);
    Ok(both.filter(|(before, after)| before != after).map(Into::into))
}

fn opt(test: &[u8], flags: &[String]) -> io::Result<Option<Vec<u8>>> {
    let flags = [&["-S".into()], flags].concat();
    match irlaw_smt::process::run("opt-22", &flags, test, Instant::now() + OPT_TIME) {
        Ok(output) => {
            Ok(Some(output.stdout).filter(|it| output.status.success() && !it.is_empty()))
        }
        Err(error) if error.kind() == io::ErrorKind::TimedOut => Ok(None),
        Err(error) => Err(named(Path::new("opt-22"))(error)),
    }
}

/// The commands of a test. One that ends in a backslash goes on in the next `RUN` line.
pub fn run_lines(test: &str) -> Vec<String> {
    let mut commands = Vec::<String>::new();
    for comment in test.lines().filter_map(|line| line.trim().strip_prefix(';')) {
        let Some(text) = comment.trim_start_matches(';').trim().strip_prefix("RUN:") else {
            continue;
        };
        let start = commands.pop_if(|last| last.ends_with('\\')).unwrap_or_default();
        commands.push(format!("{} {text}", start.trim_end_matches('\\')));
    }
    commands
}

/// The name of a flag, or of a flag and its value: `passes=gvn`.
fn flag(word: &str) -> Option<&str> {
    word.strip_prefix('-').map(|rest| rest.strip_prefix('-').unwrap_or(rest))
}

/// The flags of the first command that runs passes on the test and prints only the module.
fn opt_flags(test: &str) -> Option<Vec<String>> {
    run_lines(test).iter().find_map(|command| {
        let mut words = shlex::split(command.trim().strip_prefix("opt ")?.split('|').next()?)?;
        while let Some(at) = words.iter().position(|word| word == "-o") {
            words.drain(at..words.len().min(at + 2));
        }
        words.retain(|word| match flag(word) {
            Some(name) => name != "S" && !CHATTER.iter().any(|start| name.starts_with(start)),
            None => !["<", "%s", "<%s", "2>&1"].contains(&word.as_str()),
        });
        let is_odd = |word: &String| {
            let parts = ["%", "disable-output", "print", "debugify"];
            word == ">" || parts.iter().any(|part| word.contains(part))
        };
        let names_passes = |name: &str| {
            ["passes", "p", "O0", "O1", "O2", "O3"]
                .contains(&name.split('=').next().unwrap_or(name))
        };
        let has_passes = words.iter().filter_map(|word| flag(word)).any(names_passes);
        (has_passes && !words.iter().any(is_odd)).then_some(words)
    })
}

fn target_flags(flags: &[String]) -> Vec<String> {
    let with_value = |(at, word): (usize, &String)| {
        let (name, count) = flag(word)?.split_once('=').map_or((flag(word)?, 2), |it| (it.0, 1));
        TARGET_FLAGS.contains(&name).then(|| flags[at..].iter().take(count).cloned())
    };
    flags.iter().enumerate().filter_map(with_value).flatten().collect()
}

#[test]
fn the_first_plain_run_line_gives_the_flags() {
    let test = "; RUN: llc < %s
        ; RUN: opt -passes='print<loops>' -disable-output %s
        ;; RUN: opt < %s -S -mtriple x86_64 --mattr=+avx -debug-only=gvn \\
        ; RUN:   -passes='gvn,loop(licm)' -o - 2>&1 | FileCheck %s
        ; RUN: opt -O2 %s";
    let flags = opt_flags(test).unwrap();
    assert_eq!(flags, ["-mtriple", "x86_64", "--mattr=+avx", "-passes=gvn,loop(licm)"]);
    assert_eq!(target_flags(&flags), flags[..3]);
    assert_eq!(opt_flags("; RUN: opt -S %s\n; RUN: opt -passes=gvn %s > %t"), None);
}
