//! Certificates: folders of inputs and evidence, under a versioned manifest.

mod folder;
mod pair;
mod recheck;
mod remake;

pub use folder::draft;
pub use pair::Certified;
pub use recheck::{Recheck, Standing, recheck};

use crate::decide::{Levels, Report};
use crate::ground::Ground;
use crate::law::Verdict;
use crate::{Files, digest, page};
use pair::PairEntry;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The layout of the folder. Every release reads each earlier one. Version 1 has no `rests_on`, and
/// no raw formulas.
const VERSION: u32 = 2;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Deserialize, Serialize)]
struct Manifest {
    version: u32,
    /// The release that encoded the inputs.
    irlaw: String,
    laws: Vec<LawEntry>,
    pairs: Vec<PairEntry>,
    /// The SHA-256 of each other file.
    files: BTreeMap<String, String>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct LawEntry {
    law: String,
    results: Vec<LawResult>,
}

#[derive(Clone, PartialEq, Deserialize, Serialize)]
struct LawResult {
    configuration: String,
    verdict: Verdict,
    #[serde(default)]
    rests_on: Option<Ground>,
    /// Where raw formulas are the evidence, the levels that they cover.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    levels: Option<Levels>,
    /// The files that the verdict rests on.
    evidence: Vec<String>,
}

/// A certificate in memory.
#[derive(Default)]
pub struct Certificate {
    laws: Vec<LawEntry>,
    pairs: Vec<PairEntry>,
    files: Files,
}

fn law_path(name: &str) -> String {
    format!("laws/{name}/law.toml")
}

impl Certificate {
    /// The reports must have been made with evidence.
    pub fn of_laws(reports: Vec<Report>) -> Certificate {
        let mut certificate = Certificate::default();
        certificate.files.extend(
            (!reports.is_empty()).then(|| ("results.md".to_owned(), page(&reports).into())),
        );
        for Report { law, findings } in reports {
            certificate.files.insert(law_path(&law.name), law.file.text().into());
            let mut results = Vec::new();
            for finding in findings {
                let (configuration, verdict) = (finding.config.to_string(), finding.verdict);
                results.push(LawResult {
                    configuration,
                    verdict,
                    rests_on: finding.ground,
                    levels: finding.levels,
                    evidence: finding.files.keys().cloned().collect(),
                });
                certificate.files.extend(finding.files);
            }
            certificate.laws.push(LawEntry { law: law.name.clone(), results });
        }
        certificate
    }

    /// Adds what `other` holds. The order of additions does not show in the folder.
    pub fn merge(&mut self, other: Certificate) {
        self.laws.extend(other.laws);
        self.pairs.extend(other.pairs);
        self.files.extend(other.files);
    }

    fn manifest(&self) -> Manifest {
        let mut pairs = self.pairs.clone();
        pairs.sort_by(|a, b| a.label.cmp(&b.label));
        let files = self.files.iter().map(|(path, text)| (path.clone(), digest(text))).collect();
        Manifest {
            version: VERSION,
            irlaw: RELEASE.to_owned(),
            laws: self.laws.clone(),
            pairs,
            files,
        }
    }
}
