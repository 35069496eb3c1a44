//! What a refutation rests on, in words and as JSON.

use crate::check::finding::Finding;
use crate::check::shard::stable_hash;
use irlaw_checker::modules::Needs;
use serde_json::{Value, json};

const NO_UNDEF: &str = "--disable-undef-input";
const NO_POISON: &str = "--disable-poison-input";

/// Its name in JSON, the flags that together rule the refutation out, and a sentence.
fn describe(needs: Needs) -> (&'static str, &'static [&'static str], String) {
    let needing = |what: &str, flags: &str| format!("this needs {what}; {flags} rules it out");
    match needs {
        Needs::Nothing => ("nothing", &[], "this needs no undef or poison input".into()),
        Needs::Undef => ("undef", &[NO_UNDEF], needing("an undef input", &format!("`{NO_UNDEF}`"))),
        Needs::Poison => {
            ("poison", &[NO_POISON], needing("a poison input", &format!("`{NO_POISON}`")))
        }
        Needs::UndefOrPoison => (
            "undef or poison",
            &[NO_UNDEF, NO_POISON],
            needing("an undef or a poison input", &format!("`{NO_UNDEF} {NO_POISON}`")),
        ),
        Needs::UndefAndPoison => (
            "undef and poison",
            &[NO_UNDEF],
            needing("both an undef and a poison input", &format!("`{NO_UNDEF}` or `{NO_POISON}`")),
        ),
        Needs::Undecided => (
            "undecided",
            &[],
            format!(
                "this input has undef or poison; with `{NO_UNDEF} {NO_POISON}` the pair is undecided"
            ),
        ),
    }
}

pub fn notes(finding: &Finding) -> Vec<String> {
    let Some((triage, _)) = &finding.triage else { return Vec::new() };
    let fault = triage.fault.map(|fault| {
        let (name, what) = (fault.name, fault.what);
        format!(
            "the only cause is a known fault of LLVM, `{name}` in irlaw's examples/llvm: {what}"
        )
    });
    [describe(triage.needs).2].into_iter().chain(fault).collect()
}

pub fn json(finding: &Finding) -> Option<Value> {
    let ((triage, reason), source) = (finding.triage.as_ref()?, finding.job.pair().src);
    let (needs, flags, _) = describe(triage.needs);
    // Line ends and indentation differ between checkouts.
    let words = source.module.source.slice(source.function.span).split_whitespace();
    Some(json!({
        "needs": needs,
        "ruled_out_by": flags,
        "llvm_fault": triage.fault.map(|fault| fault.name),
        "reason": reason,
        "digest": format!("{:08x}", stable_hash(String::from_iter(words).as_bytes())),
    }))
}
