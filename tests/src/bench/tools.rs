//! The programs that are compared: how each is called, and how its verdict is read.

use super::timing::{PATIENCE, Timing, confine, time};
use crate::workload::Case;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const NO_UNDEF: &str = "--disable-undef-input";
/// irlaw's own default, in seconds.
const TIMEOUT: u32 = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Irlaw { undef: bool },
    Alive { undef: bool },
    Solver(&'static str),
}

impl Tool {
    pub const ALL: [Tool; 6] = [
        Tool::Irlaw { undef: false },
        Tool::Alive { undef: false },
        Tool::Solver("z3"),
        Tool::Solver("cvc5"),
        Tool::Irlaw { undef: true },
        Tool::Alive { undef: true },
    ];

    pub fn name(self) -> &'static str {
        match self {
            Tool::Irlaw { undef: false } => "irlaw",
            Tool::Irlaw { undef: true } => "irlaw, undef",
            Tool::Alive { undef: false } => "Alive2",
            Tool::Alive { undef: true } => "Alive2, undef",
            Tool::Solver("z3") => "Z3",
            Tool::Solver(name) => name,
        }
    }
}

pub struct Tools {
    irlaw: PathBuf,
    alive: Option<PathBuf>,
}

impl Tools {
    pub fn find(irlaw: &Path) -> io::Result<Tools> {
        // A bare name is looked up on PATH. Other paths must hold in any folder.
        let anchored = |path: &Path| match path.components().count() {
            1 => Ok(path.to_owned()),
            _ => std::path::absolute(path),
        };
        let alive = std::env::var_os("ALIVE_TV").filter(|path| !path.is_empty());
        let alive = alive.map(|path| anchored(path.as_ref())).transpose()?;
        let tools = Tools { irlaw: anchored(irlaw)?, alive };
        tools.alive.iter().chain([&tools.irlaw]).try_for_each(|it| version(it).map(drop))?;
        Ok(tools)
    }

    pub fn has(&self, tool: Tool) -> bool {
        match tool {
            Tool::Irlaw { .. } => true,
            Tool::Alive { .. } => self.alive.is_some(),
            Tool::Solver(name) => version(name.as_ref()).is_ok(),
        }
    }

    /// The version of each program that is there, and the names of those that are not.
    pub fn versions(&self) -> String {
        let programs = [
            ("irlaw", Some(self.irlaw.as_path())),
            ("alive-tv on LLVM", self.alive.as_deref()),
            ("Z3", Some("z3".as_ref())),
            ("cvc5", Some("cvc5".as_ref())),
        ];
        let describe = |(name, path): (&str, Option<&Path>)| match path.map(version) {
            Some(Ok(version)) => format!("{name} {version}"),
            _ => format!("no {}", name.trim_end_matches(" on LLVM")),
        };
        programs.map(describe).join(", ")
    }

    pub fn irlaw(&self) -> Command {
        Command::new(&self.irlaw)
    }

    /// `irlaw check`, with a timeout of its own that is no shorter than `limit`.
    pub fn check(&self, limit: u32) -> Command {
        let mut command = self.irlaw();
        command.arg("check").arg(format!("--timeout={}", limit.max(TIMEOUT)));
        command
    }

    /// `alive-tv`, with a solver timeout that leaves the stopping to `limit`.
    pub fn alive(&self, limit: u32) -> io::Result<Command> {
        let program = self.alive.as_ref().ok_or_else(|| io::Error::other("ALIVE_TV is not set"))?;
        let mut command = Command::new(program);
        command.arg(format!("--smt-to={}", limit * PATIENCE * 1000));
        Ok(command)
    }

    /// Times one tool on `file`, which holds `case` and has a folder to itself.
    pub fn time(&self, tool: Tool, case: &Case, file: &Path, limit: u32) -> io::Result<Timing> {
        match tool {
            Tool::Irlaw { undef } => {
                let mut command = self.check(limit);
                command.arg(file).arg("--endian=little").args((!undef).then_some(NO_UNDEF));
                time(command, exit_status, !case.wrong, limit)
            }
            Tool::Alive { undef } => {
                let mut command = self.alive(limit)?;
                command.arg(file).args((!undef).then_some(NO_UNDEF));
                time(command, alive_answer, !case.wrong, limit)
            }
            Tool::Solver(name) => {
                let mut command = Command::new(name);
                command.arg(self.script(file, limit)?);
                time(command, solver_answer, !case.wrong, limit)
            }
        }
    }

    /// The unsimplified SMT-LIB for `file`, which is written once.
    fn script(&self, file: &Path, limit: u32) -> io::Result<PathBuf> {
        let folder = file.with_extension("smt");
        if !folder.exists() {
            let mut command = self.check(limit);
            command.arg(file).args(["--endian=little", NO_UNDEF, "--emit-smt"]).arg(&folder);
            confine(&mut command, 3 * limit.max(TIMEOUT));
            command.stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        }
        let script = folder.read_dir().ok().and_then(|mut scripts| scripts.next());
        let missing = || io::Error::other(format!("irlaw wrote no SMT-LIB for {}", file.display()));
        Ok(script.ok_or_else(missing)??.path())
    }
}

/// The first number with a dot in what `program --version` prints.
pub fn version(program: &Path) -> io::Result<String> {
    let failure = |cause: String| io::Error::other(format!("{}: {cause}", program.display()));
    let output = Command::new(program).arg("--version").output();
    let output = output.map_err(|error| failure(error.to_string()))?;
    let text = String::from_utf8_lossy(&output.stdout);
    let is_number = |word: &&str| word.starts_with(char::is_numeric) && word.contains('.');
    let number = text.split_whitespace().find(is_number).map(str::to_owned);
    number
        .ok_or_else(|| failure(format!("no version: {}", String::from_utf8_lossy(&output.stderr))))
}

pub fn exit_status(status: Option<i32>, _: &Path) -> Option<bool> {
    status.filter(|status| *status < 2).map(|status| status == 0)
}

fn solver_answer(_: Option<i32>, output: &Path) -> Option<bool> {
    match std::fs::read_to_string(output).ok()?.lines().next()? {
        "unsat" => Some(true),
        "sat" => Some(false),
        _ => None,
    }
}

pub fn alive_answer(status: Option<i32>, output: &Path) -> Option<bool> {
    status.and(alive_verdict(&String::from_utf8_lossy(&std::fs::read(output).ok()?)))
}

/// The exit status of `alive-tv` does not tell, and it prints a summary only for two modules.
fn alive_verdict(output: &str) -> Option<bool> {
    let says = |start: &str| output.lines().any(|line| line.starts_with(start));
    if says("Transformation doesn't verify") || says("Reverse transformation doesn't verify") {
        return (!says("ERROR: program doesn't type check")).then_some(false);
    }
    let is_open = says("ERROR:") || says("Failed to verify");
    (says("Transformation seems to be correct") && !is_open).then_some(true)
}

#[cfg(test)]
mod tests {
    #[test]
    fn alive2_decides_only_if_nothing_is_left_open() {
        let verdict = |lines: &[&str]| super::alive_verdict(&lines.join("\n"));
        let (yes, no) = ("Transformation seems to be correct!", "Transformation doesn't verify!");
        assert_eq!(verdict(&[yes]), Some(true));
        assert_eq!(verdict(&[yes, no, "ERROR: Value mismatch"]), Some(false));
        assert_eq!(verdict(&[yes, "ERROR: Timeout"]), None);
        assert_eq!(verdict(&[no, "ERROR: program doesn't type check!"]), None);
        assert_eq!(verdict(&[]), None);
    }
}
