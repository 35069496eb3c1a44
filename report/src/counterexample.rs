//! A counterexample in words: what differs, the input, and both runs.

use crate::count;
use crate::execution::Detail;
use irlaw_checker::refine::{Counterexample, End, Execution, Fault, Pair, Place, Site};
use irlaw_ir::{Source, Type, quote};

/// Of a longer list, the start and the end are shown.
const WHOLE_LIST: usize = 24;
const LIST_HEAD: usize = 6;

/// "lane 1 of the result is 0 in the source, and 1 in the target".
pub fn difference(pair: Pair, found: &Counterexample) -> Option<String> {
    let what = match &found.site {
        Site::Run if found.fault == Fault::Effects => {
            return Some(
                "the target makes fewer calls than the source, or ends in another way".into(),
            );
        }
        Site::Run => "the outcome".to_owned(),
        Site::Result { lane } => match pair.src.function.result {
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) => "the result".to_owned(),
            _ => format!("lane {lane} of the result"),
        },
        Site::Memory { location } if found.fault == Fault::Effects => {
            return Some(format!("the target stores to {location}, and the source does not"));
        }
        Site::Memory { location } => format!("the byte at {location}"),
        Site::Call { span, .. } if found.fault == Fault::Effects => {
            let line = pair.tgt.module.source.line(*span);
            return Some(format!(
                "at that point, the source makes no {} like the target's on line {line}",
                noun(pair, *span)
            ));
        }
        Site::Call { span, part } if part.starts_with("memory") => {
            format!(
                "for the {} on line {}, {part}",
                noun(pair, *span),
                pair.tgt.module.source.line(*span)
            )
        }
        Site::Call { span, part } => {
            format!(
                "{part} of the {} on line {}",
                noun(pair, *span),
                pair.tgt.module.source.line(*span)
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

/// The arguments, and then the other settings.
pub fn inputs(pair: Pair, found: &Counterexample, detail: Detail) -> Vec<String> {
    let parameters = &pair.src.function.parameters;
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

/// The steps of one run, what it writes, and how it ends.
pub fn run(source: &Source, execution: &Execution, detail: Detail) -> Vec<String> {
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

/// Where the target's fault begins, and a remark for that place.
pub fn origin(found: &Counterexample) -> Option<(Place, String)> {
    let (place, how) = found.origin.as_ref()?;
    let is_elsewhere = matches!(found.tgt.end, End::Undefined { span, .. } if span != place.span);
    let what = match found.fault {
        Fault::Undefined if is_elsewhere => "the poison that leads to it begins here",
        Fault::Undefined => "the undefined behaviour is here",
        Fault::Poison => "the poison begins here",
        Fault::MoreUndef => "the undef begins here",
        Fault::Value | Fault::Effects => "the difference begins here",
    };
    Some((*place, format!("{what}: {how}")))
}

/// A volatile or atomic access and a fence are compared as calls are.
fn noun(pair: Pair, span: irlaw_ir::Span) -> &'static str {
    use irlaw_ir::Operation::{Load, Other, Store};
    let mut instructions = pair.tgt.function.instructions().iter();
    match instructions.find(|it| it.span == span).map(|it| &it.operation) {
        Some(Load { .. } | Store { .. }) => "access",
        Some(Other { parts, .. }) if parts.call.is_none() => "atomic operation",
        _ => "call",
    }
}
