//! The user's own LLVM tools.

use crate::files::io_error;
use irlaw_ir::Error;
use irlaw_smt::process;
use std::ffi::OsStr;
use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// The greatest `NN` that is looked for.
const NEWEST_VERSION: u32 = 99;

/// The tool on PATH that has this very name, and then each `NAME-NN`, from the newest.
pub fn tools(name: &str) -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let mut tools = Vec::from_iter(tools_in(name, &path));
    tools.dedup_by_key(|tool| tool.file_name().map(OsStr::to_owned));
    tools
}

/// The same in the folders of `path`, with all that have one name.
pub fn tools_in(name: &str, path: &OsStr) -> impl Iterator<Item = PathBuf> {
    let numbered = (1..=NEWEST_VERSION).rev().map(move |version| format!("{name}-{version}"));
    [name.to_owned()].into_iter().chain(numbered).flat_map(move |it| all_named(it, path))
}

pub fn all_named(name: impl AsRef<OsStr>, path: &OsStr) -> std::vec::IntoIter<PathBuf> {
    let found = which::which_in_global(name.as_ref(), Some(path));
    Vec::from_iter(found.into_iter().flatten()).into_iter()
}

/// The text of bitcode. A plain `llvm-dis` is often older than the bitcode, so the others get a turn.
pub fn disassemble(name: &str, bitcode: &[u8]) -> Result<Vec<u8>, Error> {
    let mut first_failure = None;
    for tool in tools("llvm-dis") {
        match disassemble_with(&tool, name, bitcode) {
            Ok(text) => return Ok(text),
            Err(failure) => _ = first_failure.get_or_insert(failure),
        }
    }
    let missing = "this is LLVM bitcode, and `llvm-dis` is not on PATH to read it; install \
     LLVM, or give the `.ll` text";
    Err(first_failure.unwrap_or_else(|| Error::in_file(name, missing)))
}

fn disassemble_with(tool: &Path, name: &str, bitcode: &[u8]) -> Result<Vec<u8>, Error> {
    let run = || {
        let mut input = tempfile::tempfile()?;
        input.write_all(bitcode)?;
        input.rewind()?;
        Command::new(tool).args(["-", "-o", "-"]).stdin(input).output()
    };
    let output =
        run().map_err(|error| io_error(name, &format!("cannot run {}", tool.display()), &error))?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let cause = said.lines().next().map_or(output.status.to_string(), str::to_owned);
    Err(Error::in_file(name, format!("{} cannot read this bitcode: {cause}", tool.display())))
}

/// What the first llvm-reduce on PATH that can read `text` has made of it by the deadline. It keeps a
/// candidate if irlaw, run in `within` with the arguments `test` and then the candidate, exits with 0.
pub fn reduce(
    text: &str,
    test: &[String],
    delta_passes: &str,
    within: Option<&Path>,
    deadline: Instant,
) -> Option<String> {
    let folder = tempfile::Builder::new().prefix("irlaw-").tempdir().ok()?;
    let [input, output] = ["input.ll", "reduced.ll"].map(|it| folder.path().join(it));
    std::fs::write(&input, text).ok()?;
    let irlaw = std::env::current_exe().ok()?;
    tools("llvm-reduce").iter().filter(|_| Instant::now() < deadline).find_map(|tool| {
        let mut command = Command::new(tool);
        command.arg("--test").arg(&irlaw).args(test.iter().map(|it| format!("--test-arg={it}")));
        command.arg(format!("--delta-passes={delta_passes}")).arg("-o").args([&output, &input]);
        command.env("TMPDIR", folder.path()).current_dir(within.unwrap_or(Path::new(".")));
        let has_run = match process::run_command(&mut command, b"", deadline, 1 << 26) {
            Ok(output) => output.status.success(),
            Err(error) => error.kind() == ErrorKind::TimedOut,
        };
        has_run.then(|| std::fs::read_to_string(&output).ok())?
    })
}
