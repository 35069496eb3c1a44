//! The files that a check leaves behind. Their names come from the input, and stay in their folder.

use super::Args;
use super::finding::Finding;
use crate::atomic::{cannot_write, harmless};
use crate::interrupts::uninterrupted;
use irlaw_checker::modules::{Direction, guarded};
use irlaw_checker::refine::{Basis, Options, Pair, Reason, Verdict, export};
use irlaw_checker::shapes::Mark;
use irlaw_ir::Error;
use irlaw_proofs::{Certificate, Certified, Verdict as Certain, draft};
use irlaw_report::Named;
use irlaw_report::verdict::reason;
use irlaw_smt::Mode;
use irlaw_spec::layout::Endian;
use std::collections::HashMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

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
        let attempt = |unsimplified| {
            guarded(|| {
                Certificate::of_pair(&label, pair, &Options { unsimplified, ..options.clone() })
            })
        };
        let raw =
            (args.unsimplified && Mark::of(&finding.verdict).is_decided()).then(|| attempt(true));
        let certified = match raw.map(|it| it.and_then(|it| complete(it, &finding.verdict))) {
            Some(Ok(certified)) => Ok(certified),
            Some(Err(cause)) => {
                let usual = attempt(false);
                if usual.as_ref().is_ok_and(|it| it.verdict < Certain::Refuted) {
                    finding.warnings.push(format!("the certificate rests on the simplifier, since the raw formula got no proof: {cause}"));
                }
                usual
            }
            None => attempt(false),
        };
        let gap = certified.map(|Certified { certificate: part, verdict, detail }| {
            certificate.lock().unwrap_or_else(PoisonError::into_inner).merge(part);
            if verdict == Certain::Refuted && Mark::of(&finding.verdict) <= Mark::Bounded {
                let cause = "a bug in irlaw: a proof was found, and the certificate refutes it";
                finding.verdict = Verdict::Unknown(Reason::Bug(cause.into()));
            }
            (verdict == Certain::Unknown).then_some(detail)
        });
        let warning = |cause| format!("the certificate holds no evidence for this: {cause}");
        finding.warnings.extend(gap.unwrap_or_else(Some).map(warning));
    }
}

/// The evidence of a raw formula, unless it says less than `verdict` does.
fn complete(raw: Certified, verdict: &Verdict) -> Result<Certified, String> {
    match (raw.verdict, verdict) {
        (Certain::Unknown, _) => Err(raw.detail),
        (Certain::Bounded, Verdict::Proved(_)) => Err(format!("it covers only {}", raw.detail)),
        _ => Ok(raw),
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
