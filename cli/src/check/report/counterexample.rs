//! A counterexample for people: what differs, the input, both runs, and how to repeat them.

use super::{human, reproduce};
use crate::check::Args;
use crate::check::finding::Finding;
use crate::output::{STRONG, paint};
use irlaw_checker::refine::{Counterexample, Fault, Side, Site};
use irlaw_ir::printable;
use irlaw_report::counterexample::{difference, inputs, origin, run};
use irlaw_report::execution::Detail;
use irlaw_report::layout::explain;

pub fn lines(args: &Args, finding: &Finding, found: &Counterexample) -> Vec<String> {
    let detail = Detail::of(found);
    let command = |side| reproduce::command(args, finding, found, side);
    let shows_calls = found.fault == Fault::Effects || matches!(found.site, Site::Call { .. });
    let commands = match [Side::Src, Side::Tgt].map(command) {
        [None, None] => Vec::new(),
        commands => Vec::from_iter(commands.map(|words| match words {
            Some(words) if shows_calls => reproduce::shell_line(&words) + " --trace",
            Some(words) => reproduce::shell_line(&words),
            None => "# no file has this side together with its data layout".into(),
        })),
    };
    let instance = finding.instance().map_or(Vec::new(), |it| it.lines().map(Into::into).collect());
    // Each paragraph is left out if it is empty.
    let paragraphs = [
        section("shape", instance),
        section("input", inputs(finding.pair(), found, detail)),
        section("source", run(finding.source(Side::Src), &found.src, detail)),
        section("target", run(finding.source(Side::Tgt), &found.tgt, detail)),
        layout(args, finding, found),
        origin(found).map_or(Vec::new(), |(place, text)| human::snippet(finding, place, &text)),
        section("to reproduce", commands),
    ];
    let paragraphs = paragraphs.into_iter().filter(|lines| !lines.is_empty());
    let first = difference(finding.pair(), found).map(|text| format!("  {}", printable(&text)));
    let rest = paragraphs.flat_map(|lines| [String::new()].into_iter().chain(lines));
    first.into_iter().chain(rest).collect()
}

fn section(title: &str, lines: Vec<String>) -> Vec<String> {
    let title = (!lines.is_empty()).then(|| format!("  {}", paint(STRONG, title)));
    title
        .into_iter()
        .chain(lines.iter().map(|line| format!("    {}", printable(line)).trim_end().into()))
        .collect()
}

/// The drawing has styles of its own, and is printable already.
fn layout(args: &Args, finding: &Finding, found: &Counterexample) -> Vec<String> {
    let drawings = explain(finding.pair(), found, args.padding.policy(finding.endian));
    let lines = crate::layout::drawing_lines(&drawings);
    let title = (!lines.is_empty()).then(|| format!("  {}", paint(STRONG, "layout")));
    title.into_iter().chain(lines.iter().map(|line| format!("    {line}"))).collect()
}
