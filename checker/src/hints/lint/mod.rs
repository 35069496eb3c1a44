//! Finds hints that do not do what they say. A finding is an error only if LLVM rejects a hint, may
//! crash on it, or does not read what it says. A form that is wrong and does no harm is a warning.

pub(super) mod conflicts;
mod ids;
mod nodes;

use super::document::Document;
use super::entry::Entry;
use super::finding::{Finding, tidy};
use super::followups::walk;
use super::infer::candidates;
use super::loops::{attached, loops};
use super::patterns::{self, Setting};
use irlaw_ir::{Error, Metadata, Module, Source};
use irlaw_spec::hints::{Dialect, rejects};

/// Each code that [`lint`] can give, and what it means.
pub const LINTS: [(&str, &str); 11] = [
    ("rejected", "The dialect's verifier rejects the node."),
    ("crash", "LLVM's behaviour on the node is undefined."),
    ("ignored", "LLVM silently ignores the hint."),
    ("operand", "An operand has the wrong type, or there are too many or too few."),
    ("unknown-name", "LLVM has no hint of this name."),
    ("conflict", "Two hints of one loop contradict each other."),
    ("duplicate", "A loop has the same hint twice."),
    ("no-self-reference", "The loop ID's first operand is not the ID itself."),
    ("not-on-latch", "The loop ID is not on the branch of a latch."),
    ("latches-differ", "The latches of one loop do not all carry the same ID."),
    ("check-line", "A FileCheck line spells a hint as another dialect does."),
];

/// The findings, in the order of the text.
pub fn lint(module: &Module, dialect: Dialect) -> Result<Vec<Finding>, Error> {
    let mut findings = ids::check(module, &loops(module));
    findings.extend(of_ids(module, &Vec::from_iter(attached(module).map(|(_, id)| id)), dialect)?);
    tidy(&mut findings);
    Ok(findings)
}

/// The findings in the nodes alone, for a test whose instructions cannot be read, such as a template
/// for `sed`. With no dialect, it is the newest that the nodes allow.
pub fn lint_nodes(source: Source, dialect: Option<Dialect>) -> Result<Vec<Finding>, Error> {
    let (module, ids) = Module::skim(source, "llvm.loop")?;
    let shown = || candidates(Entry::reachable(&module, &ids).iter().map(|it| &it.hint)).pop();
    of_ids(&module, &Vec::from_iter(&ids), dialect.or_else(shown).unwrap_or(Dialect::Phase4))
}

fn of_ids(module: &Module, ids: &[&Metadata], dialect: Dialect) -> Result<Vec<Finding>, Error> {
    let (ids, mut findings) = (|| ids.iter().copied(), Vec::new());
    for node in Entry::reachable(module, ids()) {
        if rejects(dialect, &node.hint).is_surely(true) {
            findings.push(nodes::rejected(module, dialect, &node));
        }
    }
    let mut seen = rustc_hash::FxHashSet::default();
    for entries in ids().filter_map(|id| Entry::of_id(module, id)) {
        for found in walk([module], [entries])? {
            let list = found.lists[0].as_deref().unwrap_or_default();
            let fresh = list.iter().filter(|entry| seen.insert(entry.span()));
            findings.extend(fresh.filter_map(|entry| nodes::check(module, dialect, entry)));
            findings.extend(conflicts::check(module, dialect, list));
        }
    }
    tidy(&mut findings);
    Ok(findings)
}

/// The FileCheck lines that are written for another dialect.
pub fn lint_patterns(document: &Document, dialect: Dialect) -> Vec<Finding> {
    let mentions = patterns::find(document, &[]).into_iter();
    let checks = mentions.filter(|it| matches!(it.setting, Setting::Check { .. }));
    let finding = |it: patterns::Mention| {
        let message = format!("this FileCheck line spells a hint as {dialect} does not");
        let fix = format!("run `irlaw hints migrate --to {dialect}`");
        Finding::error("check-line", it.span, message, fix).as_warning()
    };
    let mut findings =
        checks.filter(|it| it.is_outdated(document.source, dialect)).map(finding).collect();
    tidy(&mut findings);
    findings
}
