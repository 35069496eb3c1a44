//! Asks for a verdict: of the checker in this program, or of another `irlaw` binary.

use super::case::Case;
use crate::corpus::Binary;
use irlaw_checker::refine::{Cache, Reason, Scenario, Verdict, is_unchanged};
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

const FAILED_REPLAY: &str = "failed replay";
const RUN_TIME: Duration = Duration::from_secs(60);

pub struct Answer {
    pub verdict: String,
    /// Why there is no verdict, or `vacuous`.
    pub reason: String,
    pub counterexample: Option<Scenario>,
    /// The kind of fault that irlaw admits to, if any.
    pub fault: Option<&'static str>,
}

pub enum Checker {
    Own(Cache),
    Other(Binary),
}

impl Checker {
    pub fn new(irlaw: Option<PathBuf>) -> Checker {
        match irlaw {
            None => Checker::Own(Cache::default()),
            irlaw => Checker::Other(Binary { irlaw }),
        }
    }

    /// The same checker, with nothing left from earlier pairs.
    pub fn fresh(&self) -> Checker {
        match self {
            Checker::Own(_) => Checker::Own(Cache::default()),
            Checker::Other(binary) => Checker::Other(binary.clone()),
        }
    }

    pub fn answer(&self, case: &Case) -> io::Result<Answer> {
        match self {
            Checker::Own(cache) => Ok(own(case, cache)),
            Checker::Other(binary) => other(case, binary),
        }
    }
}

fn own(case: &Case, cache: &Cache) -> Answer {
    if is_unchanged(case.pair()) {
        return Answer {
            verdict: "proved".into(),
            reason: String::new(),
            counterexample: None,
            fault: None,
        };
    }
    let verdict = case.verdict(cache);
    let name = verdict.name().into();
    let fault = match verdict {
        Verdict::Unknown(Reason::NotConfirmed) => Some(FAILED_REPLAY),
        Verdict::Unknown(Reason::Bug(_)) => Some("internal error"),
        _ => None,
    };
    let (reason, counterexample) = match verdict {
        Verdict::Refuted(found) => (String::new(), Some(found.scenario)),
        verdict => (reason(&verdict), None),
    };
    Answer { verdict: name, reason, counterexample, fault }
}

pub fn reason(verdict: &Verdict) -> String {
    match verdict {
        _ if verdict.is_vacuous() => "vacuous".into(),
        Verdict::Unknown(cause) => cause.to_string(),
        Verdict::Unsupported { what, .. } => what.to_string(),
        _ => String::new(),
    }
}

fn other(case: &Case, binary: &Binary) -> io::Result<Answer> {
    let folder = tempfile::tempdir()?;
    let files = case.save(folder.path(), "pair", "", "")?.map(OsString::from);
    let endian = if case.pair().src.module.layout.big_endian { "big" } else { "little" };
    let seconds = case.options.timeout.as_secs_f64();
    let flags = format!("{} --endian {endian} --jobs 1 --timeout {seconds}", case.flags());
    let lines = binary.check(files.into_iter().chain(flags.split(' ').map(Into::into)), RUN_TIME);
    let (verdict, reason) = match lines.map(|lines| lines.into_iter().next()) {
        Ok(Some(line)) => (line.verdict, line.reason),
        Ok(None) => return Err(io::Error::other("irlaw gave no verdict")),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            ("error".into(), "the input is refused".into())
        }
        Err(error) => return Err(error),
    };
    let fault = (reason == Reason::NotConfirmed.to_string()).then_some(FAILED_REPLAY);
    Ok(Answer { verdict, reason, counterexample: None, fault })
}
