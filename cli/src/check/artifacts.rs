//! The files that a check leaves behind. Their names come from the input, and stay in their folder.

use super::Args;
use super::finding::{Finding, reason};
use crate::files::io_error;
use crate::interrupts::uninterrupted;
use crate::policy::Named;
use irlaw_checker::modules::{Direction, guarded};
use irlaw_checker::refine::{Basis, Options, Pair, Reason, Verdict, export};
use irlaw_ir::Error;
use irlaw_proofs::{Certificate, draft};
use irlaw_smt::Mode;
use irlaw_spec::layout::Endian;
use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// The characters that one name from the input may add to a file's name.
const PART_LENGTH: usize = 64;

/// Gives each pair a stem for its files that no other has, even where case is ignored.
#[derive(Default)]
pub struct Labels(HashMap<(String, Option<Endian>), usize>);

impl Labels {
    /// A pair that stands for `only` one byte order may share its stem with one for the other.
    pub fn claim(
        &mut self,
        file: &Path,
        function: &str,
        step: Option<&str>,
        only: Option<Endian>,
    ) -> String {
        let stem = file.file_stem().filter(|stem| *stem != "-").unwrap_or("stdin".as_ref());
        let stem = stem.to_string_lossy();
        let label =
            Vec::from_iter([&*stem, function].into_iter().chain(step).map(harmless)).join(".");
        let uses = self.0.entry((label.to_ascii_lowercase(), only)).or_default();
        *uses += 1;
        if *uses == 1 { label } else { format!("{label}+{uses}") }
    }
}

/// Letters, digits, `_` and inner `-` only. A long name keeps its end too, where a mangled one differs.
fn harmless(name: &str) -> String {
    let keep = |(at, character): (usize, char)| {
        let is_harmless = character.is_ascii_alphanumeric() || character == '-' && at > 0;
        if is_harmless { character } else { '_' }
    };
    let mut name: String = name.chars().enumerate().map(keep).collect();
    if name.len() > PART_LENGTH {
        name.replace_range(PART_LENGTH / 2..name.len() - PART_LENGTH / 2, "");
    }
    name
}

/// Writes what the flags ask for, of one pair in one byte order.
pub fn write(args: &Args, finding: &mut Finding) -> Result<(), Error> {
    let Some(folder) = &args.emit_smt else { return Ok(()) };
    for (label, pair, options) in questions(args, finding) {
        emit_smt(folder, &label, (pair, finding.verdict.basis()), &options, &mut finding.notes)?;
    }
    Ok(())
}

/// Proves the pair again, with the solver that writes proofs, if a certificate is asked for.
pub fn certify(args: &Args, finding: &mut Finding, certificate: &Mutex<Certificate>) {
    if args.certificate.is_none() {
        return;
    }
    for (label, pair, options) in questions(args, finding) {
        let gap = guarded(|| Certificate::of_pair(&label, pair, &options)).map(
            |(part, verdict, detail)| {
                certificate.lock().unwrap_or_else(PoisonError::into_inner).merge(part);
                (verdict == irlaw_proofs::Verdict::Unknown).then_some(detail)
            },
        );
        let warning = |cause| format!("the certificate holds no evidence for this: {cause}");
        finding.warnings.extend(gap.unwrap_or_else(Some).map(warning));
    }
}

/// Each refinement that the verdict rests on, with the stem of its files.
fn questions<'a>(args: &Args, finding: &Finding<'a>) -> Vec<(String, Pair<'a>, Options)> {
    let stem = format!("{}.{}", finding.job.label, finding.endian.name());
    let question = |direction: &Direction| {
        let (pair, options) = direction.apply(finding.job.pair(), &args.options(finding.endian));
        (format!("{stem}{}", if direction.is_reverse() { ".reverse" } else { "" }), pair, options)
    };
    args.brief().directions().iter().map(question).collect()
}

fn emit_smt(
    folder: &Path,
    label: &str,
    (pair, basis): (Pair, Basis),
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let exported = guarded(|| export(pair, options, Mode::Fold, basis));
    match exported.unwrap_or_else(|cause| Err(Verdict::Unknown(Reason::Bug(cause)).into())) {
        Ok(scripts) => {
            for (index, (name, script)) in scripts.iter().enumerate() {
                let path = folder.join(format!("{label}.{}-{}.smt2", index + 1, harmless(name)));
                let written =
                    uninterrupted(|| io::Result::Ok(draft(folder, script)?.persist(&path)?));
                written.map_err(|error| cannot_write(&path, &error))?;
            }
        }
        Err(verdict) => {
            notes.push(format!("no SMT-LIB was written: {}", reason(&verdict)));
        }
    }
    Ok(())
}

/// Writes `STEM.KIND`, or `STEM.2.KIND` and so on if another file has that name.
pub fn save_new(folder: &Path, stem: &str, kind: &str, text: &str) -> Result<PathBuf, Error> {
    uninterrupted(|| save_under_free_name(folder, stem, kind, text))
}

fn save_under_free_name(
    folder: &Path,
    stem: &str,
    kind: &str,
    text: &str,
) -> Result<PathBuf, Error> {
    let within = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    let mut path = folder.join(format!("{stem}.{kind}"));
    let mut file = draft(within, text).map_err(|error| cannot_write(&path, &error))?;
    for attempt in 2.. {
        match file.persist_noclobber(&path) {
            Ok(_) => break,
            Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(cannot_write(&path, &failure.error));
            }
            Err(_) if holds(&path, text) => break,
            Err(failure) => file = failure.file,
        }
        path = folder.join(format!("{stem}.{attempt}.{kind}"));
    }
    Ok(path)
}

fn holds(path: &Path, text: &str) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.len() == text.len() as u64)
        && std::fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes())
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    io_error(&path.display().to_string(), "cannot write", error)
}
