//! What a refutation rests on, in words and as JSON.

use crate::check::finding::Finding;
use crate::check::shard::stable_hash;
use irlaw_checker::modules::{Needs, Triage};
use irlaw_checker::refine::{Program, Verdict};
use serde_json::{Value, json};

const NO_UNDEF: &str = "--disable-undef-input";
const NO_POISON: &str = "--disable-poison-input";

/// Its name in JSON, the flags that together rule the refutation out, and the inputs in words.
fn describe(needs: Needs) -> (&'static str, &'static [&'static str], &'static str) {
    match needs {
        Needs::Nothing => ("nothing", &[], "no undef or poison input"),
        Needs::Undef => ("undef", &[NO_UNDEF], "an undef input"),
        Needs::Poison => ("poison", &[NO_POISON], "a poison input"),
        Needs::UndefOrPoison => {
            ("undef or poison", &[NO_UNDEF, NO_POISON], "an undef or a poison input")
        }
        Needs::UndefAndPoison => {
            ("undef and poison", &[NO_UNDEF], "both an undef and a poison input")
        }
    }
}

fn needs_note(triage: &Triage, shows_such_input: bool) -> String {
    let (_, flags, inputs) = describe(triage.needs);
    let flags = flags.join(" ");
    match triage.needs {
        Needs::Nothing if shows_such_input => {
            format!("this needs {inputs}, though this counterexample has one")
        }
        Needs::Nothing => format!("this needs {inputs}"),
        Needs::UndefAndPoison => {
            format!("this needs {inputs}; `{flags}` or `{NO_POISON}` rules it out")
        }
        _ if triage.is_certain => format!("this needs {inputs}; `{flags}` rules it out"),
        _ => format!(
            "this seems to need {inputs}; `{flags}` rules it out, but leaves the pair undecided"
        ),
    }
}

/// The notes, unless they only say that nothing sets this refutation apart.
pub fn unusual_notes(finding: &Finding) -> Vec<String> {
    let is_plain = finding.triage.as_ref().is_some_and(|it| it.0.needs == Needs::Nothing);
    notes(finding).into_iter().skip(usize::from(is_plain)).collect()
}

pub fn notes(finding: &Finding) -> Vec<String> {
    let Some((triage, _)) = &finding.triage else { return Vec::new() };
    let fault = triage.fault.map(|fault| {
        let (name, what) = (fault.name, fault.what);
        format!(
            "the only cause is a known fault of LLVM, `{name}` in irlaw's examples/llvm: {what}"
        )
    });
    let shows_such_input = matches!(&finding.verdict, Verdict::Refuted(it) if it.has_undef_input || it.has_poison_input);
    [needs_note(triage, shows_such_input)].into_iter().chain(fault).collect()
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
