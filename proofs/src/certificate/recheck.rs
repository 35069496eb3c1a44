//! Rechecks a certificate.
//!
//! First come the hashes, and each LRAT proof against its stored CNF. Then the certificate is made
//! again from its inputs, with the stored evidence in the solver's place, and must come out the same.
//! If another release wrote it and it does not, its verdicts are proved anew from its inputs.

use super::pair::{PairEntry, gather, style};
use super::{Certificate, LawEntry, Manifest, RELEASE, VERSION, folder, law_path};
use crate::decide::{Decision, Finding, Report, decide, decide_raw};
use crate::expectation::Question;
use crate::ground::{Ground, proofs};
use crate::law::{Law, Verdict};
use crate::oracle::{Oracle, Origin};
use crate::support::Support;
use crate::{Files, digest, on_deep_stacks};
use irlaw_ir::{Error, Module, Source};
use irlaw_smt::lrat;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Its evidence is that of its inputs.
    Tied,
    /// Another release wrote it. Its proofs stand, and this release has proved its verdicts anew.
    Renewed,
    /// Another release wrote it. Its proofs stand, but its verdicts could not be confirmed.
    Untied,
    Rejected,
}

pub struct Recheck {
    pub standing: Standing,
    /// The release that wrote the folder.
    pub release: String,
    /// Why it is rejected or untied.
    pub faults: Vec<String>,
    /// The stored proofs that show something, and those whose CNF is trivial.
    pub proofs: usize,
    pub trivial: usize,
    pub verdicts: Vec<Verdict>,
    /// What each law and each pair has been found to rest on, by its name.
    pub laws: Vec<(String, Support)>,
    pub pairs: Vec<(String, Support)>,
}

impl Recheck {
    /// Whether each result is confirmed. A law for all sizes may rest on Z3, since nothing else can
    /// decide it.
    pub fn is_accepted(&self) -> bool {
        matches!(self.standing, Standing::Tied | Standing::Renewed)
            && !self.verdicts.contains(&Verdict::Unknown)
            && self.pairs.iter().all(|pair| pair.1.ground != Ground::OutsideSolver)
    }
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
        proofs: 0,
        trivial: 0,
        verdicts: results
            .map(|it| it.verdict)
            .chain(manifest.pairs.iter().map(|it| it.verdict))
            .collect(),
        laws: Vec::new(),
        pairs: Vec::new(),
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
        (self.proofs, self.trivial) = proofs(files);
        let tied = self.remake(manifest, files, Origin::Replay(files)).and_then(|fresh| {
            difference(&fresh, manifest, files).map_or(Ok(()), |it| Err(Mismatch::Encoding(it)))
        });
        let is_foreign = manifest.irlaw != RELEASE || manifest.version != VERSION;
        let standing = match tied {
            Err(Mismatch::Encoding(_)) if is_foreign => {
                let renewed = self.remake(manifest, files, Origin::Renew(files));
                renewed.and_then(|_| own_inputs(manifest, files)).map(|()| Standing::Renewed)
            }
            tied => tied.map(|()| Standing::Tied),
        };
        (self.standing, self.faults) = match standing {
            Ok(standing) => (standing, Vec::new()),
            Err(Mismatch::Encoding(cause)) if is_foreign => (Standing::Untied, vec![cause]),
            Err(Mismatch::Encoding(it) | Mismatch::Verdict(it)) => (Standing::Rejected, vec![it]),
        };
        if !self.faults.is_empty() {
            (self.laws, self.pairs) = Default::default();
        }
    }

    /// Makes the certificate again, if each verdict comes out the same.
    fn remake(
        &mut self,
        manifest: &Manifest,
        files: &Files,
        origin: Origin,
    ) -> Result<Certificate, Mismatch> {
        let source = |path: &str| Source::new(path, &*files[path]);
        let laws = manifest.laws.iter().map(|it| Law::parse(&it.law, source(&law_path(&it.law))));
        let laws = laws.collect::<Result<Vec<_>, _>>()?;
        let reports = laws.par_iter().zip(&manifest.laws).with_max_len(1);
        let reports = worst(reports.map(|(law, entry)| remake_law(law, entry, origin)).collect())?;
        let named = |report: &Report| {
            Vec::from_iter(Support::of(report).into_iter().map(|it| (report.law.name.clone(), it)))
        };
        self.laws = reports.iter().flat_map(named).collect();
        let mut fresh = Certificate::of_laws(reports);

        let inputs = BTreeSet::from_iter(
            manifest.pairs.iter().flat_map(|it| [&*it.src.file, &*it.tgt.file]),
        );
        let modules = inputs.into_iter().map(|path| Ok((path, Module::parse(source(path))?)));
        let modules = modules.collect::<Result<BTreeMap<_, _>, Error>>()?;
        for entries in manifest.pairs.chunks(16) {
            let pairs = entries.par_iter().map(|entry| remake_pair(entry, &modules, origin));
            worst(pairs.collect())?.into_iter().for_each(|certificate| fresh.merge(certificate));
        }
        let support = |PairEntry { label, verdict, rests_on, .. }: &PairEntry| {
            let ground = rests_on.unwrap_or(Ground::Nothing);
            (
                label.clone(),
                Support { configurations: Vec::new(), verdict: *verdict, ground, sizes: None },
            )
        };
        self.pairs = fresh.pairs.iter().map(support).collect();
        Ok(fresh)
    }
}

/// Requires that the inputs are those that the stored evidence was made from. A module is named by
/// its hash, and a law's hash is in its scripts.
fn own_inputs(manifest: &Manifest, files: &Files) -> Result<(), Mismatch> {
    let modules = manifest.pairs.iter().flat_map(|pair| [&pair.src.file, &pair.tgt.file]);
    let modules = modules.filter(|path| !path.contains(&digest(&files[*path])[..20])).cloned();
    let is_changed = |law: &&LawEntry| {
        let (hash, evidence) =
            (digest(&files[&law_path(&law.law)]), law.results.iter().flat_map(|it| &it.evidence));
        let mut scripts =
            evidence.filter(|path| path.starts_with("laws/") && path.ends_with(".smt2"));
        scripts.any(|path| !files[path].contains(&hash))
    };
    let mut changed =
        modules.chain(manifest.laws.iter().filter(is_changed).map(|it| law_path(&it.law)));
    changed.next().map_or(Ok(()), |path| {
        Err(Mismatch::Encoding(format!("{path} is not the input that the evidence is for")))
    })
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
    let fault = |(path, proof): (&String, &Arc<str>)| {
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
