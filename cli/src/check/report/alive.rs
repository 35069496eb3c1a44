//! `--format alive`: the lines that scripts look for in the output of `alive-tv`.

use super::tally::Tally;
use super::{human, shapes, triage};
use crate::check::Args;
use crate::check::finding::Finding;
use irlaw_checker::refine::{Counterexample, Fault, Program, Reason, Site, Verdict};
use irlaw_ir::printable;
use irlaw_smt::solver::Stop;

pub const BAD_PAIR: &str = "ERROR: Signature mismatch between src and tgt\n";
const CORRECT: &str = "Transformation seems to be correct!";

pub fn finding(args: &Args, finding: &Finding) -> String {
    let mut lines = Vec::new();
    if !args.quiet {
        let (src, tgt) = (listing(finding.job.pair().src), listing(finding.job.pair().tgt));
        lines.push(format!("\n{}\n{src}\n=>\n{tgt}", "-".repeat(40)));
    }
    let vacuous = finding.verdict.is_vacuous();
    let scope = shapes::scope(finding).map(|it| format!("{}{it}", finding.verdict.name()));
    let triage =
        [Vec::from_iter(scope), shapes::notes(finding), triage::unusual_notes(finding)].concat();
    let warnings = finding.warnings.iter().chain(&finding.notes).chain(&triage).map(String::as_str);
    let warnings = warnings.chain(vacuous.then_some(irlaw_report::verdict::VACUOUS));
    lines.extend(warnings.map(|text| format!("WARNING: {}", printable(text))));
    if let Verdict::Bounded(bound) = &finding.verdict {
        lines.push(format!("WARNING: checked only with {bound}"));
    }
    lines.extend(verdict(args, finding));
    lines.join("\n")
}

fn listing(program: Program) -> String {
    let text = program.module.source.slice(program.function.span);
    Vec::from_iter(text.lines().map(printable)).join("\n")
}

fn verdict(args: &Args, finding: &Finding) -> Vec<String> {
    let is_reverse = finding.direction.is_reverse();
    let (heading, error) = match &finding.verdict {
        _ if !finding.changed => return vec![format!("{CORRECT} (syntactically equal)\n")],
        Verdict::Proved { .. } | Verdict::Bounded(_) => {
            let both = args.bidirectional.then_some("These functions seem to be equivalent!");
            return [CORRECT].into_iter().chain(both).map(|line| format!("{line}\n")).collect();
        }
        Verdict::Refuted(found) if is_reverse => {
            (Some("Reverse transformation doesn't verify!"), fault(found).to_owned())
        }
        Verdict::Refuted(found) => {
            (Some("Transformation doesn't verify!"), fault(found).to_owned())
        }
        Verdict::Unknown(Reason::Stopped(Stop::Timeout) | Reason::ReplayOutOfTime) => {
            (None, "Timeout".into())
        }
        Verdict::Unknown(why) => (None, why.to_string()),
        Verdict::Unsupported { what, .. } => (None, format!("Unsupported: {what}")),
    };
    let heading = heading.or(is_reverse.then_some("Failed to verify the reverse transformation"));
    let headings = is_reverse.then_some(CORRECT).into_iter().chain(heading);
    let mut lines = Vec::from_iter(headings.map(|line| format!("{line}\n")));
    if heading.is_none() || !args.quiet {
        lines.push(format!("ERROR: {}\n", printable(&error)));
    }
    lines.extend(human::culprit(finding));
    let details = if args.quiet { Vec::new() } else { human::details(args, finding) };
    lines.extend((!details.is_empty()).then(|| details.join("\n") + "\n"));
    lines
}

fn fault(found: &Counterexample) -> &'static str {
    match (found.fault, &found.site) {
        (Fault::Undefined, _) | (_, Site::Call { .. }) => "Source is more defined than target",
        (_, Site::Memory { .. }) => "Mismatch in memory",
        (Fault::Effects, _) => "Source and target don't have the same return domain",
        (Fault::Poison, _) => "Target is more poisonous than source",
        (Fault::MoreUndef, _) => "Target's return value is more undefined",
        (Fault::Value, _) => "Value mismatch",
    }
}

/// As in `alive-tv`, a file with one pair has none.
pub fn summary(tally: &Tally) -> Option<String> {
    (tally.by_name > 0 || tally.verdicts() + tally.errors != 1).then(|| {
        let correct = tally.proved + tally.bounded + tally.unchanged;
        [
            "Summary:".to_owned(),
            format!("  {correct} correct transformations"),
            format!("  {} incorrect transformations", tally.refuted),
            format!("  {} failed-to-prove transformations", tally.unknown),
            format!("  {} Alive2 errors", tally.unsupported + tally.errors),
        ]
        .join("\n")
    })
}
