//! The report for people.

use super::tally::Tally;
use super::{counterexample, shapes, triage};
use crate::check::Args;
use crate::check::finding::Finding;
use crate::output::{BAD, GOOD, UNSURE, paint};
use irlaw_checker::modules::global;
use irlaw_checker::refine::{Place, Verdict};
use irlaw_ir::{Level, Message, printable};
use irlaw_report::Named;
use irlaw_report::count;
use irlaw_report::verdict::extent;
use irlaw_spec::layout::Endian;

pub fn finding(args: &Args, finding: &Finding) -> Option<String> {
    let is_plain = matches!(&finding.verdict, Verdict::Proved(proved) if !proved.is_vacuous());
    let on_shapes = shapes::notes(finding);
    let is_plain = is_plain && finding.warnings.is_empty() && on_shapes.is_empty();
    if !finding.changed || args.quiet && is_plain {
        return None;
    }
    let mut lines = vec![headline(args, finding)];
    lines.extend(culprit(finding));
    let details = if args.quiet { Vec::new() } else { details(args, finding) };
    lines.extend(details.iter().cloned());
    if let Verdict::Proved(proved) = &finding.verdict {
        lines.extend(extent(proved).map(|text| format!("  {}", remark("note", text))));
    }
    lines.extend(finding.warnings.iter().map(|text| format!("  {}", remark("warning", text))));
    let triage = if args.quiet { triage::unusual_notes(finding) } else { triage::notes(finding) };
    let notes = on_shapes.into_iter().chain(finding.notes.iter().cloned()).chain(triage);
    lines.extend(notes.map(|text| format!("  {}", remark("note", &text))));
    lines.extend((!details.is_empty()).then(String::new));
    Some(lines.join("\n"))
}

fn headline(args: &Args, finding: &Finding) -> String {
    let (job, verdict) = (finding.job, &finding.verdict);
    let (src, tgt) = (global(&job.names[0]), global(&job.names[1]));
    let arrow = match (args.bidirectional, finding.direction.is_reverse(), verdict) {
        (_, true, _) => "<=",
        (true, _, Verdict::Proved { .. }) => "<=>",
        _ => "=>",
    };
    let mut text = match job.is_by_name() {
        true if finding.direction.is_reverse() => format!("{src}, in reverse,"),
        true => src,
        false => format!("{src} {arrow} {tgt}"),
    };
    text += &format!(" in {}", job.unit.name);
    if let Some(line) = job.unit.made_by.as_ref().and_then(|it| it.run_line) {
        text += &format!(" (RUN line {line})");
    }
    if let Some(step) = job.unit.step() {
        text += &format!(" (step {}, {})", step.number, step.name);
    }
    if args.endian.is_some() || finding.endian == Endian::Big {
        text += &format!(" ({}-endian)", finding.endian.name());
    }
    text.extend(shapes::scope(finding));
    if !matches!(verdict, Verdict::Proved { .. }) {
        text.extend(shapes::smallest(finding).map(|it| format!("; {it}")));
        text += &format!(": {}", finding.reason());
    }
    if finding.is_known {
        text += " (known)";
    }
    let style = match verdict {
        Verdict::Proved { .. } => GOOD,
        Verdict::Refuted(_) => BAD,
        _ => UNSURE,
    };
    format!("{}: {}", paint(style, verdict.name()), printable(&text))
}

pub fn culprit(finding: &Finding) -> Option<String> {
    let pass = finding.pass.as_ref().filter(|_| finding.job.unit.step().is_none());
    let blame = pass.map(|pass| format!("the first guilty pass is `{pass}`"));
    let file = finding.culprit.as_ref().map(|culprit| {
        let report =
            culprit.report.as_ref().map(|it| format!(", and a bug report in {}", it.display()));
        let whose = if pass.is_some() { "its" } else { "the" };
        format!("{whose} rewrite is in {}{}", culprit.path.display(), report.unwrap_or_default())
    });
    let parts = Vec::from_iter(blame.into_iter().chain(file));
    (!parts.is_empty()).then(|| printable(&format!("  {}", parts.join("; "))))
}

pub fn details(args: &Args, finding: &Finding) -> Vec<String> {
    match &finding.verdict {
        Verdict::Refuted(found) => counterexample::lines(args, finding, found),
        // No file has the module of a step.
        Verdict::Unsupported { place, .. } if finding.job.unit.step().is_none() => {
            snippet(finding, *place, "irlaw does not model this")
        }
        _ => Vec::new(),
    }
}

/// The line at `place`, with a caret.
pub fn snippet(finding: &Finding, place: Place, title: &str) -> Vec<String> {
    let message = Message::new(Level::Note, title, place.span);
    let text = finding.source(place.side).snippet(&message, true);
    text.lines().map(|line| format!("  {line}")).collect()
}

pub fn remark(kind: &str, text: &str) -> String {
    format!("{}: {}", paint(UNSURE, kind), printable(text))
}

/// A lone verdict or error is its own summary.
pub fn summary(tally: &Tally) -> Option<String> {
    let checked = tally.verdicts();
    if tally.by_name == 0 && checked + tally.errors == 1 && tally.strays == 0
        || checked + tally.unchanged == 0 && tally.errors > 0
    {
        return None;
    }
    let verdicts = [
        (tally.proved, "proved"),
        (tally.refuted, "refuted"),
        (tally.bounded, "bounded"),
        (tally.unknown, "unknown"),
        (tally.unsupported, "unsupported"),
    ];
    let listed = verdicts.iter().filter(|it| it.0 > 0).map(|(n, name)| format!("{n} {name}"));
    let mut text = match tally.by_name {
        0 => count(checked, "check"),
        _ => format!("{} unchanged, {checked} changed", tally.unchanged),
    };
    if checked > 0 {
        text += &format!(": {}", Vec::from_iter(listed).join(", "));
    }
    Some(text + &exceptions(tally))
}

/// What follows the counts of verdicts.
pub fn exceptions(tally: &Tally) -> String {
    let parts = [
        (tally.known, count(tally.known, "known refutation")),
        (tally.strays, count(tally.strays, "function") + " with no partner"),
        (tally.passed_over, count(tally.passed_over, "RUN line") + " passed over"),
        (tally.errors, count(tally.errors, "error")),
    ];
    parts.iter().filter(|part| part.0 > 0).map(|part| format!("; {}", part.1)).collect()
}
