//! Runs opt. Each error is a cause, in words.

use super::{Invocation, find};
use irlaw_smt::process;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::Instant;

#[derive(Clone)]
pub struct Opt {
    path: PathBuf,
    /// Its name in messages.
    pub name: String,
    /// What it calls itself in its own messages.
    own_name: PathBuf,
}

pub struct Printed {
    pub module: Vec<u8>,
    pub log: String,
}

/// The text of a module around one run of opt.
pub struct Rewrite {
    /// As the first pass got it. `None` if no pass ran, or if this opt does not show that.
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

/// How many bytes opt may print for `input`.
pub(super) fn output_limit(input: &[u8]) -> u64 {
    ((128 << 20) + 64 * input.len() as u64).min(irlaw_ir::limits::FILE_BYTES as u64)
}

impl Opt {
    pub(super) fn new(path: &Path, name: &Path, own_name: &Path) -> Opt {
        let path = std::path::absolute(path).unwrap_or(path.to_owned());
        Opt { path, name: name.display().to_string(), own_name: own_name.to_owned() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The command with no argument.
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.env(find::CHAIN, find::chain_with(&self.path));
        #[cfg(unix)]
        std::os::unix::process::CommandExt::arg0(&mut command, &self.own_name);
        command
    }

    /// The command that prints what `invocation` makes of its standard input. Of two flags with one
    /// name the later counts, so `more` gives way to the user's.
    pub(super) fn printing(&self, invocation: &Invocation, more: &[String]) -> Command {
        let mut command = self.command();
        command.arg("-S").args(more).args(invocation.words());
        invocation.folder.iter().for_each(|folder| _ = command.current_dir(folder));
        command
    }

    pub fn run(
        &self,
        input: &[u8],
        invocation: &Invocation,
        deadline: Instant,
    ) -> Result<Printed, String> {
        let mut command = self.printing(invocation, &[]);
        let output = process::run_command(&mut command, input, deadline, output_limit(input));
        let output = output.map_err(|error| self.trouble(&error))?;
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        match output.status.success() {
            true => Ok(Printed { module: output.stdout, log }),
            false => Err(self.failure(output.status, &log)),
        }
    }

    /// Both modules from one run. Even with no pass, opt fills in alignments and the data layout,
    /// upgrades old intrinsics, and gives each function the attributes of `-mattr`.
    pub fn rewrite(
        &self,
        input: &[u8],
        invocation: &Invocation,
        deadline: Instant,
    ) -> Result<Rewrite, String> {
        if invocation.runs_no_pass() {
            let after = self.run(input, invocation, deadline)?.module;
            return Ok(Rewrite { before: Some(after.clone()), after });
        }
        let folder = Opt::folder_for_dumps()?;
        let flags =
            dump_flags(folder.path()).into_iter().chain(["-print-before-pass-number=1".into()]);
        let after = match self.run(input, &invocation.clone().with_flags(flags), deadline) {
            Err(cause)
                if cause.contains("-ir-dump-directory") || cause.contains("-pass-number") =>
            {
                self.run(input, invocation, deadline)?
            }
            ran => ran?,
        };
        let dump = folder.path().read_dir().ok().and_then(|mut files| files.next()?.ok());
        let before = dump.and_then(|file| std::fs::read(file.path()).ok());
        Ok(Rewrite { before: before.map(without_banner), after: after.module })
    }

    /// What it prints for a flag such as `--version`, or nothing.
    pub fn answer(&self, question: &str, about: &Invocation, deadline: Instant) -> String {
        let printed = self.run(b"", &about.clone().with_flags([question.to_owned()]), deadline);
        printed.map_or(String::new(), |it| String::from_utf8_lossy(&it.module).into_owned())
    }

    pub fn folder_for_dumps() -> Result<tempfile::TempDir, String> {
        let folder = tempfile::Builder::new().prefix("irlaw-").tempdir();
        folder.map_err(|error| format!("cannot make a temporary folder: {}", error.kind()))
    }

    /// Why it did not run to its end.
    pub fn trouble(&self, error: &io::Error) -> String {
        let name = &self.name;
        match error.kind() {
            ErrorKind::TimedOut => format!("{name} ran out of time; see `--opt-timeout`"),
            ErrorKind::FileTooLarge => format!("{name} printed too much, and was stopped"),
            ErrorKind::NotFound => format!("cannot run {name}: there is no such file"),
            kind => format!("cannot run {name}: {kind}"),
        }
    }

    /// Why it ended with this status, by its standard error.
    pub fn failure(&self, status: ExitStatus, log: &str) -> String {
        let is_routine = |line: &str| {
            ["BISECT", " Running pass", "PLEASE submit", "Stack dump"]
                .iter()
                .any(|it| line.starts_with(it))
        };
        let lines = || log.lines().filter(|line| !line.trim().is_empty() && !is_routine(line));
        let marks = ["error", "ERROR", "Assertion", "UNREACHABLE", "Unknown command line"];
        let marked = lines().find(|line| marks.iter().any(|mark| line.contains(mark)));
        let in_pass =
            || lines().filter_map(|line| line.get(line.find("Running pass")?..)).next_back();
        let first = || lines().min_by_key(|line| line.contains("warning:"));
        let said = marked.or_else(in_pass).or_else(first).unwrap_or("it gave no cause");
        let said = said.strip_prefix(&format!("{}: ", self.own_name.display())).unwrap_or(said);
        let said = String::from_iter(said.replace("<stdin>:", "line ").chars().take(300));
        let how = if status.code().is_some() { "failed" } else { "crashed" };
        format!("{} {how} ({status}): {said}", self.name)
    }
}

/// With these, a flag that prints IR writes the whole module to a file of its own in `folder`. To
/// standard error opt would write it a word at a time, which takes fifty times as long.
pub(super) fn dump_flags(folder: &Path) -> [String; 2] {
    ["-print-module-scope".into(), format!("-ir-dump-directory={}", folder.display())]
}

/// The module in a dump, whose first line names the pass.
pub(super) fn without_banner(mut dump: Vec<u8>) -> Vec<u8> {
    dump.drain(..dump.iter().position(|byte| *byte == b'\n').map_or(0, |at| at + 1));
    dump
}
