//! Rechecks a certificate with no solver.
//!
//! First come the hashes, and each LRAT proof against its stored CNF. Then the certificate is made
//! again from its inputs, with the stored evidence in the solver's place, and must come out the same.

use super::pair::{PairEntry, gather};
use super::{Certificate, LawEntry, Manifest, RELEASE, folder, law_path};
use crate::decide::{Finding, Report, decide};
use crate::law::{Law, Verdict};
use crate::oracle::{Oracle, Origin};
use crate::{Files, on_deep_stacks};
use irlaw_ir::{Error, Module, Source};
use irlaw_smt::lrat;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Accepted,
    /// Another release wrote it. Its proofs stand, but its CNF could not be tied to its inputs.
    Untied,
    Rejected,
}

pub struct Recheck {
    pub standing: Standing,
    /// The release that wrote the folder.
    pub release: String,
    /// Why it is rejected or untied.
    pub faults: Vec<String>,
    pub proofs: usize,
    pub verdicts: Vec<Verdict>,
    /// The results that rest on an outside solver's word.
    pub laws_on_trust: Vec<String>,
    pub pairs_on_trust: Vec<String>,
}

/// How making the certificate again went wrong.
enum Mismatch {
    Encoding(String),
    /// The inputs have the opposite verdict, whatever release wrote the folder.
    Verdict(String),
}

impl From<Error> for Mismatch {
    fn from(error: Error) -> Mismatch {
        Mismatch::Encoding(format!("{}: {}", error.file(), error.cause()))
    }
}

pub fn recheck(folder: &Path) -> Result<Recheck, Error> {
    let manifest = folder::manifest(folder)?;
    let results = manifest.laws.iter().flat_map(|law| &law.results);
    let mut recheck = Recheck {
        standing: Standing::Rejected,
        release: manifest.irlaw.clone(),
        faults: Vec::new(),
        proofs: manifest.files.keys().filter(|path| path.ends_with(".lrat")).count(),
        verdicts: results
            .map(|it| it.verdict)
            .chain(manifest.pairs.iter().map(|it| it.verdict))
            .collect(),
        laws_on_trust: Vec::new(),
        pairs_on_trust: Vec::new(),
    };
    match folder::files(folder, &manifest) {
        Ok(files) => on_deep_stacks(|| recheck.judge(&manifest, &files))?,
        Err(faults) => recheck.faults = faults,
    }
    Ok(recheck)
}

impl Recheck {
    fn judge(&mut self, manifest: &Manifest, files: &Files) {
        self.faults = [gaps(manifest, files), broken_proofs(files)].concat();
        self.faults
            .extend(self.verdicts.is_empty().then(|| "the manifest lists no result".to_owned()));
        if !self.faults.is_empty() {
            return;
        }
        match self.tie(manifest, files) {
            Ok(()) => self.standing = Standing::Accepted,
            Err(Mismatch::Encoding(cause)) if manifest.irlaw != RELEASE => {
                (self.standing, self.faults) = (Standing::Untied, vec![cause]);
            }
            Err(Mismatch::Encoding(cause) | Mismatch::Verdict(cause)) => self.faults.push(cause),
        }
    }

    fn tie(&mut self, manifest: &Manifest, files: &Files) -> Result<(), Mismatch> {
        let source = |path: &str| Source::new(path, files[path].clone());
        let laws = manifest.laws.iter().map(|it| Law::parse(&it.law, source(&law_path(&it.law))));
        let laws = laws.collect::<Result<Vec<_>, _>>()?;
        let reports = laws.par_iter().zip(&manifest.laws).with_max_len(1);
        let reports = worst(reports.map(|(law, entry)| replay_law(law, entry, files)).collect())?;
        let trusting =
            reports.iter().filter(|report| report.findings.iter().any(|it| it.is_on_trust));
        self.laws_on_trust = trusting.map(|report| report.law.name.clone()).collect();
        let mut fresh = Certificate::of_laws(reports);

        let inputs = BTreeSet::from_iter(
            manifest.pairs.iter().flat_map(|it| [&*it.src.file, &*it.tgt.file]),
        );
        let modules = inputs.into_iter().map(|path| Ok((path, Module::parse(source(path))?)));
        let modules = modules.collect::<Result<BTreeMap<_, _>, Error>>()?;
        for entries in manifest.pairs.chunks(16) {
            let pairs = entries.par_iter().map(|entry| replay_pair(entry, &modules, files));
            for (entry, (certificate, is_on_trust)) in entries.iter().zip(worst(pairs.collect())?) {
                self.pairs_on_trust.extend(is_on_trust.then(|| entry.label.clone()));
                fresh.merge(certificate);
            }
        }
        difference(&fresh, manifest, files).map_or(Ok(()), |cause| Err(Mismatch::Encoding(cause)))
    }
}

/// The values, or else a wrong verdict if there is one, or else the first mismatch.
fn worst<T>(mut results: Vec<Result<T, Mismatch>>) -> Result<Vec<T>, Mismatch> {
    results.sort_by_key(|result| !matches!(result, Err(Mismatch::Verdict(_))));
    results.into_iter().collect()
}

/// The files that a result names, or that go with a query, and that the manifest does not list.
fn gaps(manifest: &Manifest, files: &Files) -> Vec<String> {
    let mut needed = BTreeSet::new();
    for law in &manifest.laws {
        needed.insert(law_path(&law.law));
        needed.extend(law.results.iter().flat_map(|result| result.evidence.clone()));
    }
    for pair in &manifest.pairs {
        needed.extend([&pair.src.file, &pair.tgt.file].into_iter().chain(&pair.evidence).cloned());
    }
    for (stem, extension) in
        files.keys().filter_map(|path| path.strip_prefix("queries/")?.rsplit_once('.'))
    {
        let has = |extension| files.contains_key(&format!("queries/{stem}.{extension}"));
        if matches!(extension, "cnf" | "lrat") || !(has("model") || has("answer")) {
            needed.extend(["smt2", "cnf", "lrat"].map(|it| format!("queries/{stem}.{it}")));
        }
    }
    needed
        .iter()
        .filter(|path| !files.contains_key(*path))
        .map(|path| format!("{path} is missing"))
        .collect()
}

fn broken_proofs(files: &Files) -> Vec<String> {
    let fault = |(path, proof): (&String, &String)| {
        let cnf = files.get(&format!("{}.cnf", path.strip_suffix(".lrat")?))?;
        lrat::check(cnf, proof)
            .err()
            .map(|error| format!("{path} does not refute its CNF: {error}"))
    };
    files.par_iter().filter_map(fault).collect()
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

fn replay_law<'a>(law: &'a Law, entry: &LawEntry, files: &Files) -> Result<Report<'a>, Mismatch> {
    let finding = |&(config, expected): &(crate::Config, Verdict)| {
        let name = format!("{} for {config}", law.name);
        let stored = entry.results.iter().find(|result| result.configuration == config.to_string());
        let verdict =
            stored.ok_or_else(|| Mismatch::Encoding(format!("{name} has no result")))?.verdict;
        if verdict == Verdict::Unknown {
            let (detail, files) = Default::default();
            return Ok(Finding { config, expected, verdict, detail, files, is_on_trust: false });
        }
        let fresh = decide(law, config, expected, Origin::Replay(files))?;
        compare(&name, verdict, fresh.verdict, &fresh.detail).map(|()| fresh)
    };
    Ok(Report { law, findings: worst(law.expected.par_iter().map(finding).collect())? })
}

fn replay_pair(
    entry: &PairEntry,
    modules: &BTreeMap<&str, Module>,
    files: &Files,
) -> Result<(Certificate, bool), Mismatch> {
    let (pair, options) = entry.question(modules).map_err(Mismatch::Encoding)?;
    let mut oracle = Oracle::new(Origin::Replay(files));
    if entry.verdict != Verdict::Unknown {
        let (verdict, detail) = gather(&entry.label, pair, &options, &mut oracle);
        compare(
            &entry.label,
            entry.verdict,
            verdict,
            oracle.complaint.as_ref().unwrap_or(&detail),
        )?;
    }
    let is_on_trust = oracle.takes_on_trust();
    Ok((
        Certificate::with_pair(&entry.label, pair, &options, entry.verdict, oracle.files),
        is_on_trust,
    ))
}

fn difference(fresh: &Certificate, manifest: &Manifest, files: &Files) -> Option<String> {
    let mut paths = files.keys().chain(fresh.files.keys());
    if let Some(path) = paths.find(|path| files.get(*path) != fresh.files.get(*path)) {
        return Some(match (files.contains_key(path), fresh.files.contains_key(path)) {
            (false, _) => format!("{path} is missing"),
            _ => format!("{path} is not what the inputs give"),
        });
    }
    let is_same = fresh.laws == manifest.laws && fresh.pairs == manifest.pairs;
    (!is_same).then(|| "the manifest's results are not those of the inputs".to_owned())
}
