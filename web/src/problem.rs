//! Errors, warnings and notes, with their places in the editor.

use irlaw_checker::hints::Finding;
use irlaw_ir::{Error, Level, Source, Span, printable};
use serde_json::{Value, json};

/// A line, with its text before and within `span`. The editor has that text unless the line is of a
/// template.
pub fn place(source: &Source, span: Span) -> Value {
    let line = source.line_span(span);
    let start = span.start.clamp(line.start, line.end);
    let text = |start, end| source.slice(Span { start, end });
    json!({
        "line": source.line(span),
        "before": text(line.start, start),
        "within": text(start, span.end.clamp(start, line.end)),
    })
}

pub fn event(level: Level, message: &str, place: Option<Value>) -> Value {
    let (level, message) = (level.name(), printable(message));
    json!({"kind": "problem", "level": level, "message": message, "place": place})
}

pub fn of_error(error: &Error) -> Value {
    event(Level::Error, error.cause(), error.span().map(|span| place(error.text(), span)))
}

pub fn of_finding(source: &Source, finding: &Finding) -> Value {
    let mut event = event(finding.level, &finding.message, Some(place(source, finding.span)));
    event["code"] = finding.code.into();
    event["fix"] = printable(&finding.fix).into();
    event
}
