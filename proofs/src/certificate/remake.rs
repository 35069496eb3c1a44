//! Makes a certificate again from the inputs that it holds.

use super::pair::{PairEntry, gather, style};
use super::{Certificate, LawEntry, Manifest, law_path};
use crate::Files;
use crate::decide::{Decision, Finding, Report, decide, decide_raw};
use crate::expectation::Question;
use crate::ground::Ground;
use crate::law::{Law, Verdict};
use crate::oracle::{Oracle, Origin};
use crate::support::Support;
use irlaw_ir::{Error, Module, Source};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

pub struct Remade {
    pub certificate: Certificate,
    /// What each law and each pair rests on, by its name.
    pub laws: Vec<(String, Support)>,
    pub pairs: Vec<(String, Support)>,
}

/// How making the certificate again went wrong.
pub enum Mismatch {
    Encoding(String),
    /// The inputs have the opposite verdict, whatever release wrote the folder.
    Verdict(String),
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Mismatch {
        Mismatch::Encoding(format!("{}: {}", error.file(), error.cause()))
    }
}

/// Fails unless each verdict comes out as the manifest has it.
pub fn remake(manifest: &Manifest, files: &Files, origin: Origin) -> Result<Remade, Mismatch> {
    let source = |path: &str| Source::new(path, &*files[path]);
    let laws = manifest.laws.iter().map(|it| Law::parse(&it.law, source(&law_path(&it.law))));
    let laws = laws.collect::<Result<Vec<_>, _>>()?;
    let reports = laws.par_iter().zip(&manifest.laws).with_max_len(1);
    let reports = worst(reports.map(|(law, entry)| remake_law(law, entry, origin)).collect())?;
    let named = |report: &Report| {
        Vec::from_iter(Support::of(report).into_iter().map(|it| (report.law.name.clone(), it)))
    };
    let supports = reports.iter().flat_map(named).collect();
    let mut certificate = Certificate::of_laws(reports);

    let inputs =
        BTreeSet::from_iter(manifest.pairs.iter().flat_map(|it| [&*it.src.file, &*it.tgt.file]));
    let modules = inputs.into_iter().map(|path| Ok((path, Module::parse(source(path))?)));
    let modules = modules.collect::<Result<BTreeMap<_, _>, Error>>()?;
    for entries in manifest.pairs.chunks(16) {
        let pairs = entries.par_iter().map(|entry| remake_pair(entry, &modules, origin));
        worst(pairs.collect())?.into_iter().for_each(|part| certificate.merge(part));
    }
    let support = |pair: &PairEntry| {
        let (verdict, ground) = (pair.verdict, pair.rests_on.unwrap_or(Ground::Nothing));
        (pair.label.clone(), Support { configurations: Vec::new(), verdict, ground, sizes: None })
    };
    let pairs = certificate.pairs.iter().map(support).collect();
    Ok(Remade { certificate, laws: supports, pairs })
}

/// The values, or else a wrong verdict if there is one, or else the first mismatch.
fn worst<T>(mut results: Vec<Result<T, Mismatch>>) -> Result<Vec<T>, Mismatch> {
    results.sort_by_key(|result| !matches!(result, Err(Mismatch::Verdict(_))));
    results.into_iter().collect()
}

/// Only `refuted` contradicts `proved` and `bounded`. Which of those two a release reaches depends
/// on its encoding, and on the evidence that it finds.
fn compare(name: &str, stored: Verdict, fresh: Verdict, detail: &str) -> Result<(), Mismatch> {
    let differs = || format!("{name} is {}, and the manifest says {}", fresh.name(), stored.name());
    match fresh {
        _ if fresh == stored => Ok(()),
        Verdict::Unknown => {
            Err(Mismatch::Encoding(format!("{name}: {}", detail.replace('\n', ": "))))
        }
        _ if [stored, fresh].contains(&Verdict::Refuted) => Err(Mismatch::Verdict(differs())),
        _ => Err(Mismatch::Encoding(differs())),
    }
}

fn remake_law<'a>(law: &'a Law, entry: &LawEntry, origin: Origin) -> Result<Report<'a>, Mismatch> {
    if entry.results.len() != law.questions.len() {
        return Err(Mismatch::Encoding(format!("{} has other configurations", law.name)));
    }
    let finding = |&question: &Question| {
        let (config, name) = (question.config.to_string(), &law.name);
        let name = format!("{name} for {config}");
        let stored = entry.results.iter().find(|result| result.configuration == config);
        let stored = stored.ok_or_else(|| Mismatch::Encoding(format!("{name} has no result")))?;
        let fresh = match stored.levels {
            _ if stored.verdict == Verdict::Unknown => {
                let finding = Finding::new(question, Decision::new(Verdict::Unknown, ""));
                Finding { ground: Some(Ground::Nothing), ..finding }
            }
            Some(levels) => decide_raw(law, question, origin, levels, usize::MAX)?,
            None => decide(law, question, origin)?,
        };
        compare(&name, stored.verdict, fresh.verdict, &fresh.detail).map(|()| fresh)
    };
    Ok(Report { law, findings: worst(law.questions.par_iter().map(finding).collect())? })
}

fn remake_pair(
    entry: &PairEntry,
    modules: &BTreeMap<&str, Module>,
    origin: Origin,
) -> Result<Certificate, Mismatch> {
    let (pair, options) = entry.question(modules).map_err(Mismatch::Encoding)?;
    let mut oracle = Oracle::new(origin, style(&options));
    if entry.verdict != Verdict::Unknown {
        let (verdict, detail) = gather(&entry.label, pair, &options, &mut oracle);
        compare(
            &entry.label,
            entry.verdict,
            verdict,
            oracle.complaint.as_ref().unwrap_or(&detail),
        )?;
    }
    Ok(Certificate::with_pair(&entry.label, pair, &options, entry.verdict, oracle.files))
}
