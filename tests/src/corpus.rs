//! Runs the `irlaw` binary on many functions, and reads its verdicts.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Clone, clap::Args)]
pub struct Binary {
    /// The binary to run [default: the `irlaw` beside this program]
    #[arg(long, value_name = "PATH")]
    pub irlaw: Option<PathBuf>,
}

/// One line of `irlaw check --json`.
pub struct Line {
    pub function: String,
    pub verdict: String,
    pub reason: String,
    pub changed: bool,
    /// The line as irlaw wrote it.
    pub json: serde_json::Value,
}

impl Binary {
    pub fn path(&self) -> io::Result<PathBuf> {
        Ok(self.irlaw.clone().unwrap_or(std::env::current_exe()?.with_file_name("irlaw")))
    }

    /// A crash and a run longer than `time` are errors. A refusal of the input is `InvalidInput`.
    pub fn check(
        &self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        time: Duration,
    ) -> io::Result<Vec<Line>> {
        let irlaw = self.path()?;
        let mut words = vec![OsString::from("check"), "--json".into()];
        words.extend(arguments.into_iter().map(Into::into));
        let output = irlaw_smt::process::run(&irlaw, &words, b"", Instant::now() + time).map_err(
            |error| io::Error::new(error.kind(), format!("{}: {error}", irlaw.display())),
        )?;
        let kind = match output.status.code() {
            Some(code @ 0..=3) if code != 2 || !output.stdout.is_empty() => {
                return lines(&String::from_utf8_lossy(&output.stdout));
            }
            Some(2) => io::ErrorKind::InvalidInput,
            _ => io::ErrorKind::Other,
        };
        let said = String::from_utf8_lossy(&output.stderr);
        let cause = said.lines().find(|line| !line.is_empty() && !line.starts_with("note:"));
        Err(io::Error::new(kind, format!("{}: {}", output.status, cause.unwrap_or(""))))
    }
}

pub fn lines(output: &str) -> io::Result<Vec<Line>> {
    output.lines().map(line).collect()
}

fn line(text: &str) -> io::Result<Line> {
    let json: serde_json::Value = serde_json::from_str(text)?;
    let [function, verdict, reason] = ["function", "verdict", "reason"]
        .map(|key| json[key].as_str().unwrap_or_default().to_owned());
    Ok(Line { function, verdict, reason, changed: json["changed"] != false, json })
}
