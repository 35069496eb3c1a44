//! Runs each `RUN` line of a test in a shell, once with opt and once with irlaw in its place.

use super::TEST_TIME;
use crate::survey::pairs::run_lines;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, Output};
use std::time::Instant;

pub enum Outcome {
    Same,
    /// All that opt gave is there, with irlaw's report after it and the status 1.
    Refuted,
    /// The same, but irlaw could not check the run, for this cause.
    Unchecked(String),
    /// The status is the same, and two runs of opt itself print different things, such as addresses.
    Unsteady,
    Differs(&'static str),
}

/// `not` is lit's own, and would not find a function of the shell.
const PRELUDE: &str = r#"set -o pipefail; ulimit -c 0 -f 1000000; not() { ! "$@"; }"#;

/// Each command that runs opt, and how the two runs of it compare.
pub fn compare(irlaw: &Path, flags: &[String], test: &Path) -> io::Result<Vec<(String, Outcome)>> {
    let (work, failures) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let (folder, report) = (work.path().join("run"), failures.path().join("report"));
    let lines = run_lines(&String::from_utf8_lossy(&std::fs::read(test)?));
    let own = [
        format!("--failures={}", failures.path().display()),
        format!("--report={}", report.display()),
    ];
    let flags =
        shlex::try_join(flags.iter().chain(&own).map(String::as_str)).map_err(io::Error::other)?;
    let run = |opt: &str, command: &str| -> io::Result<(Output, BTreeMap<OsString, Vec<u8>>)> {
        std::fs::create_dir(&folder)?;
        let script = command.replace("%s", "\"$TEST\"").replace("%t", "t");
        let mut bash = Command::new("bash");
        bash.args(["-c", &format!("{PRELUDE}; opt() {{ {opt} \"$@\"; }}; {script}")])
            .current_dir(&folder);
        bash.env("TEST", test).env("IRLAW", irlaw).env("IRLAW_FLAGS", &flags);
        bash.env(
            "PATH",
            format!("{}:/usr/lib/llvm-22/bin", std::env::var("PATH").unwrap_or_default()),
        );
        let output =
            irlaw_smt::process::run_command(&mut bash, b"", Instant::now() + TEST_TIME, 1 << 30)?;
        let written = |file: io::Result<std::fs::DirEntry>| {
            file.and_then(|file| Ok((file.file_name(), std::fs::read(file.path())?)))
        };
        let files = folder.read_dir()?.map(written).collect::<io::Result<_>>()?;
        std::fs::remove_dir_all(&folder)?;
        Ok((output, files))
    };
    let compared = lines.iter().flat_map(|line| up_to_last_opt(line)).map(|command| {
        std::fs::write(&report, "")?;
        let (theirs, ours) = (run("opt-22", &command)?, run("\"$IRLAW\" opt", &command)?);
        let lines = crate::corpus::lines(&std::fs::read_to_string(&report)?)?;
        let with = |verdict: &str| lines.iter().find(|line| line.verdict == verdict);
        let is_refuted = with("refuted").is_some();
        let outcome = match &ours.0 {
            ours if is_refuted && ours.status.code() != Some(1) => {
                Outcome::Differs("a refutation's status")
            }
            ours if is_refuted && !ours.stdout.starts_with(&theirs.0.stdout) => {
                Outcome::Differs("a refutation's output")
            }
            _ if is_refuted => Outcome::Refuted,
            ours if ours.status != theirs.0.status => Outcome::Differs("the status"),
            _ if ours != theirs && run("opt-22", &command)? != theirs => Outcome::Unsteady,
            _ if ours != theirs => Outcome::Differs("what is printed or written"),
            // Under `not`, opt is meant to fail.
            ours if ours.status.success() && !command.contains("not ") => {
                with("error").map_or(Outcome::Same, |line| Outcome::Unchecked(line.reason.clone()))
            }
            _ => Outcome::Same,
        };
        Ok((command, outcome))
    });
    compared.collect()
}

/// The line without what only reads opt's output. lit's conditions are taken to hold.
fn up_to_last_opt(line: &str) -> Option<String> {
    let line = match line.trim().strip_prefix("%if") {
        Some(rest) => rest.split_once("%{")?.1.split_once("%}")?.0,
        None => line,
    };
    let stages = Vec::from_iter(line.split('|'));
    let last =
        stages.iter().rposition(|it| it.split_whitespace().take(2).any(|word| word == "opt"))?;
    Some(stages[..=last].join("|").trim().to_owned())
}

#[test]
fn what_reads_the_output_is_cut_off() {
    let line = "%if x %{ sed s/a/b/ %s | opt -S | not opt 2>&1 | FileCheck %s %}";
    assert_eq!(up_to_last_opt(line).unwrap(), "sed s/a/b/ %s | opt -S | not opt 2>&1");
    assert_eq!(up_to_last_opt("llc < %s | FileCheck %s"), None);
}
