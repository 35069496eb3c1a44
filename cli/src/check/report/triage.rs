//! What a refutation rests on, in words and as JSON.

use crate::check::finding::Finding;
use crate::check::shard::stable_hash;
use irlaw_checker::modules::Needs;
use irlaw_checker::refine::{Program, Verdict};
use irlaw_report::triage::describe;
use serde_json::{Value, json};

/// The notes, unless they only say that nothing sets this refutation apart.
pub fn unusual_notes(finding: &Finding) -> Vec<String> {
    let is_plain = finding.triage.as_ref().is_some_and(|it| it.0.needs == Needs::Nothing);
    notes(finding).into_iter().skip(usize::from(is_plain)).collect()
}

pub fn notes(finding: &Finding) -> Vec<String> {
    match (&finding.triage, &finding.verdict) {
        (Some((triage, _)), Verdict::Refuted(found)) => irlaw_report::triage::notes(triage, found),
        _ => Vec::new(),
    }
}

pub fn json(finding: &Finding) -> Option<Value> {
    let ((triage, reason), pair) = (finding.triage.as_ref()?, finding.job.pair());
    let (needs, flags, _) = describe(triage.needs);
    Some(json!({
        "needs": needs,
        "certain": triage.is_certain,
        "ruled_out_by": flags,
        "llvm_fault": triage.fault.map(|fault| fault.name),
        "reason": reason,
        "source_digest": digest(pair.src),
        "target_digest": digest(pair.tgt),
    }))
}

/// A hash of a function's text. It leaves out what differs between checkouts, or when another
/// function is added: spaces, comments, and the numbers of attribute groups and of metadata.
fn digest(side: Program) -> String {
    let lines = side.module.source.slice(side.function.span).lines();
    let words = lines.flat_map(|line| line.split(';').next().unwrap_or(line).split_whitespace());
    let is_number = |word: &&str| {
        word.strip_prefix(['#', '!'])
            .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()))
    };
    format!("{:08x}", stable_hash(String::from_iter(words.filter(|it| !is_number(it))).as_bytes()))
}
