//! Rechecks a certificate.
//!
//! First come the hashes, and each LRAT proof against its stored CNF. Then the certificate is made
//! again from its inputs, with the stored evidence in the solver's place, and must come out the same.
//! If another release wrote it and it does not, its verdicts are proved anew from its inputs.

use super::remake::{Mismatch, Remade, remake};
use super::{Certificate, LawEntry, Manifest, RELEASE, VERSION, folder, law_path};
use crate::ground::{Ground, proofs};
use crate::law::Verdict;
use crate::oracle::Origin;
use crate::support::Support;
use crate::{Files, digest, on_deep_stacks};
use irlaw_ir::Error;
use irlaw_smt::lrat;
use rayon::prelude::*;
use std::collections::BTreeSet;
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
        let tied = remake(manifest, files, Origin::Replay(files)).and_then(|fresh| {
            let difference = difference(&fresh.certificate, manifest, files);
            difference.map_or(Ok((Standing::Tied, fresh)), |it| Err(Mismatch::Encoding(it)))
        });
        let is_foreign = manifest.irlaw != RELEASE || manifest.version != VERSION;
        let found = match tied {
            Err(Mismatch::Encoding(_)) if is_foreign => {
                remake(manifest, files, Origin::Renew(files)).and_then(|fresh| {
                    own_inputs(manifest, files).map(|()| (Standing::Renewed, fresh))
                })
            }
            tied => tied,
        };
        match found {
            Ok((standing, Remade { laws, pairs, .. })) => {
                (self.standing, self.laws, self.pairs) = (standing, laws, pairs);
            }
            Err(Mismatch::Encoding(cause)) if is_foreign => {
                (self.standing, self.faults) = (Standing::Untied, vec![cause]);
            }
            Err(Mismatch::Encoding(cause) | Mismatch::Verdict(cause)) => self.faults.push(cause),
        }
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
