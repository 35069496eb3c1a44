//! Rewrites a file's hints from one dialect to another: the nodes of each module in it, and the
//! FileCheck patterns that spell them.

mod mentions;
mod module;
mod nodes;
mod origin;
mod recheck;
mod refusal;

use super::document::{Document, Kind};
use super::finding::{Finding, tidy};
use super::patterns::{self, Setting};
use irlaw_ir::{Edit, Error, Level, Module, Source, Span};
use irlaw_spec::hints::Dialect;
pub(super) use origin::Origin;

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    /// With `None`, each node and pattern is in the dialect that its own form shows.
    pub from: Option<Dialect>,
    pub to: Dialect,
    /// Whether nodes that no loop uses are rewritten too.
    pub takes_unused: bool,
}

/// A *spelling* is a node or a pattern that the new dialect writes in another way.
#[derive(Debug, Default)]
pub struct Migrated {
    /// The dialects of the nodes that must change.
    pub from: Vec<Dialect>,
    /// The new text, or `None` if no spelling keeps the meaning. Then some findings are errors.
    pub result: Option<Source>,
    /// How many spellings are rewritten. With none, the text is as it was.
    pub edits: usize,
    /// How many are left for a person, and how many are in metadata that no loop uses.
    pub left: usize,
    pub unused: usize,
    /// The first place where a comment, a manual or a program has a name that changes.
    pub mention: Option<Span>,
    /// Places are in the old text.
    pub findings: Vec<Finding>,
}

/// Only the nodes and FileCheck lines that must change do. Of each function, only the `!llvm.loop`
/// attachments are read.
pub fn migrate(document: &Document, goal: Goal) -> Result<Migrated, Error> {
    let (source, mut migrated) = (document.source, Migrated::default());
    let (mut read, mut unread, mut outcomes, mut edits) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (part, skimmed) in document.modules(|source| Module::skim(source, "llvm.loop")) {
        let (module, attached) = match skimmed {
            Ok(skimmed) => skimmed,
            Err(error) if document.kind == Kind::Module => return Err(error),
            Err(error) => {
                unread.push((part.span, error));
                continue;
            }
        };
        let mut outcome = module::migrate(&module, attached, goal)?;
        edits.extend(
            outcome.edits.drain(..).map(|it| Edit { span: part.in_document(it.span), ..it }),
        );
        let findings = outcome.findings.drain(..);
        migrated
            .findings
            .extend(findings.map(|it| Finding { span: part.in_document(it.span), ..it }));
        migrated.from.extend(&outcome.outdated);
        migrated.unused += outcome.unused.iter().filter(|it| it.starts_with("llvm.l")).count();
        read.push(part.span);
        outcomes.push(outcome);
    }
    let found = patterns::find(document, &read);
    // A test may be invalid on purpose. That matters only if it has something to migrate.
    let outdated =
        || found.iter().filter(|it| it.setting == Setting::Code && it.is_outdated(source, goal.to));
    if let Some((_, error)) = unread
        .into_iter()
        .find(|part| outdated().any(|it| part.0.range().contains(&(it.span.start as usize))))
    {
        return Err(error);
    }
    migrated.edits = migrated.from.len();
    edits.extend(mentions::migrate(source, &found, &outcomes, goal, &mut migrated));
    migrated.from.sort_unstable();
    migrated.from.dedup();
    tidy(&mut migrated.findings);
    let errors = migrated.findings.iter().filter(|it| it.level == Level::Error).count();
    if errors > 0 {
        migrated.findings.retain(|finding| finding.level != Level::Note);
        migrated.left += std::mem::take(&mut migrated.edits).max(errors);
    } else {
        migrated.result = Some(if edits.is_empty() {
            source.clone()
        } else {
            source.with_text(source.apply(edits))
        });
    }
    Ok(migrated)
}
