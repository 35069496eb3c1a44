//! A counterexample for people: what differs, the input, both runs, and how to repeat them.

use super::{human, reproduce};
use crate::check::Args;
use crate::check::finding::Finding;
use crate::execution::Detail;
use crate::output::{STRONG, count, paint};
use irlaw_checker::refine::{Counterexample, End, Execution, Fault, Side, Site};
use irlaw_ir::{Type, printable, quote};

/// Of a longer list, the start and the end are shown.
const WHOLE_LIST: usize = 24;
const LIST_HEAD: usize = 6;

pub fn lines(args: &Args, finding: &Finding, found: &Counterexample) -> Vec<String> {
    let detail = Detail::Around(match found.site {
        Site::Result { lane } => Some(lane),
        _ => None,
    });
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
        section("input", inputs(finding, found, detail)),
        section("source", run(finding, Side::Src, &found.src, detail)),
        section("target", run(finding, Side::Tgt, &found.tgt, detail)),
        layout(args, finding, found),
        origin(finding, found),
        section("to reproduce", commands),
    ];
    let paragraphs = paragraphs.into_iter().filter(|lines| !lines.is_empty());
    let first = difference(finding, found).map(|text| format!("  {}", printable(&text)));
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
    let lines = crate::layout::explain(finding.pair(), found, args.padding.policy(finding.endian));
    let title = (!lines.is_empty()).then(|| format!("  {}", paint(STRONG, "layout")));
    title.into_iter().chain(lines.iter().map(|line| format!("    {line}"))).collect()
}

fn difference(finding: &Finding, found: &Counterexample) -> Option<String> {
    let what = match &found.site {
        Site::Run if found.fault == Fault::Effects => {
            return Some(
                "the target makes fewer calls than the source, or ends in another way".into(),
            );
        }
        Site::Run => "the outcome".to_owned(),
        Site::Result { lane } => match finding.pair().src.function.result {
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) => "the result".to_owned(),
            _ => format!("lane {lane} of the result"),
        },
        Site::Memory { location } if found.fault == Fault::Effects => {
            return Some(format!("the target stores to {location}, and the source does not"));
        }
        Site::Memory { location } => format!("the byte at {location}"),
        Site::Call { span, .. } if found.fault == Fault::Effects => {
            let line = finding.source(Side::Tgt).line(*span);
            return Some(format!(
                "at that point, the source makes no {} like the target's on line {line}",
                noun(finding, *span)
            ));
        }
        Site::Call { span, part } if part.starts_with("memory") => {
            format!(
                "for the {} on line {}, {part}",
                noun(finding, *span),
                finding.source(Side::Tgt).line(*span)
            )
        }
        Site::Call { span, part } => {
            format!(
                "{part} of the {} on line {}",
                noun(finding, *span),
                finding.source(Side::Tgt).line(*span)
            )
        }
    };
    let short =
        |text: &str| Detail::Around(None).text(if text.is_empty() { "absent" } else { text });
    if found.expected.is_empty() && found.found.is_empty() {
        return (found.site != Site::Run).then(|| format!("{what} differs"));
    }
    let later = if found.at_later_use { ", when it is used again" } else { "" };
    let (expected, found) = (short(&found.expected), short(&found.found));
    Some(format!("{what} is {expected} in the source, and {found} in the target{later}"))
}

fn inputs(finding: &Finding, found: &Counterexample, detail: Detail) -> Vec<String> {
    let parameters = &finding.pair().src.function.parameters;
    let argument = |(index, (parameter, text)): (usize, (&irlaw_ir::Parameter, &String))| {
        let step = found.src.steps.get(index).filter(|step| step.span == parameter.span);
        let shown = step.and_then(|step| step.value.as_ref()).filter(|shown| shown.text == *text);
        let value = shown.map_or_else(|| detail.text(text), |shown| detail.value(shown));
        let is_irrelevant = found.irrelevant.get(index) == Some(&true);
        let mark = if is_irrelevant { "  (does not matter)" } else { "" };
        let ty = detail.text(&parameter.ty.to_string());
        format!("{ty} %{} = {value}{mark}", quote(&parameter.name))
    };
    let arguments = parameters.iter().zip(&found.scenario.arguments).enumerate().map(argument);
    let settings =
        found.scenario.settings.iter().map(|it| detail.text(&it.replacen('=', " = ", 1)));
    arguments.chain(shortened(settings.collect(), "setting")).collect()
}

fn run(finding: &Finding, side: Side, execution: &Execution, detail: Detail) -> Vec<String> {
    let source = finding.source(side);
    let steps = execution.steps.iter().filter(|step| step.instruction.is_some());
    let mut lines = shortened(steps.filter_map(|step| detail.step(source, step)).collect(), "step");
    let writes = execution.writes.iter().map(|write| detail.write(write));
    lines.extend(shortened(writes.collect(), "write"));
    lines.push(detail.end(source, &execution.end));
    lines
}

fn shortened(mut lines: Vec<String>, noun: &str) -> Vec<String> {
    if lines.len() > WHOLE_LIST {
        let hidden = LIST_HEAD..LIST_HEAD + lines.len() + 1 - WHOLE_LIST;
        let gap = format!("... {} ...", count(hidden.len(), noun));
        lines.splice(hidden, [gap]);
    }
    lines
}

fn origin(finding: &Finding, found: &Counterexample) -> Vec<String> {
    let Some((place, how)) = &found.origin else { return Vec::new() };
    let is_elsewhere = matches!(found.tgt.end, End::Undefined { span, .. } if span != place.span);
    let what = match found.fault {
        Fault::Undefined if is_elsewhere => "the poison that leads to it begins here",
        Fault::Undefined => "the undefined behaviour is here",
        Fault::Poison => "the poison begins here",
        Fault::MoreUndef => "the undef begins here",
        Fault::Value | Fault::Effects => "the difference begins here",
    };
    human::snippet(finding, *place, &format!("{what}: {how}"))
}

/// A volatile or atomic access and a fence are compared as calls are.
fn noun(finding: &Finding, span: irlaw_ir::Span) -> &'static str {
    use irlaw_ir::Operation::{Load, Other, Store};
    let mut instructions = finding.pair().tgt.function.instructions().iter();
    match instructions.find(|it| it.span == span).map(|it| &it.operation) {
        Some(Load { .. } | Store { .. }) => "access",
        Some(Other { parts, .. }) if parts.call.is_none() => "atomic operation",
        _ => "call",
    }
}
