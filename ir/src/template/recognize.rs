//! Tells a template from a plain module, whose comments and strings may look like parts of one.

use super::lines::{Line, lines};
use crate::{Error, Source, Span};

/// A quick test, which spares a large plain module the look at each line.
pub(super) fn may_be_template(text: &str) -> bool {
    let mut keywords = memchr::memmem::find_iter(text.as_bytes(), "FOR");
    memchr::memmem::find(text.as_bytes(), b"${").is_some()
        || keywords.any(|at| text[..at].trim_end().ends_with(';'))
}

/// Whether there is a range, or an attempt at one, and something that depends on it: a block, a hole
/// outside strings, or one in the data layout.
pub(super) fn is_template(source: &Source, lines: &[Line]) -> bool {
    let has = |test: &dyn Fn(&Line) -> bool| lines.iter().any(test);
    let is_range = |line: &Line| match line {
        Line::NearMiss(keyword) => source.slice(*keyword).eq_ignore_ascii_case("FOR"),
        line => matches!(line, Line::For(_)),
    };
    let has_block = has(&|line| matches!(line, Line::If(_) | Line::Each(_)))
        && has(&|line| matches!(line, Line::End(_)));
    let is_filled = |line: &Line| match line {
        Line::Code { span, holes } if source.slice(*span).trim_start().starts_with("target") => {
            !holes.is_empty()
        }
        line => bare_hole(source, line).is_some(),
    };
    has(&is_range) && (has_block || has(&is_filled))
}

/// The place of the line's first `${` that is in no string. No plain module has one.
fn bare_hole(source: &Source, line: &Line) -> Option<usize> {
    let Line::Code { span, holes } = line else { return None };
    let quotes = |at: usize| source.text()[span.start as usize..at].matches('"').count();
    holes.iter().copied().take(64).find(|at| quotes(*at).is_multiple_of(2))
}

/// Says what a `${` is, where the reader of plain modules has stopped at the line of one.
pub(crate) fn explain(source: &Source, error: Error) -> Error {
    let line = error.span().map(|span| source.line_span(span));
    let Some(line) = line.filter(|line| source.slice(*line).contains("${")) else { return error };
    let all = lines(source);
    let own =
        all.iter().find(|it| matches!(it, Line::Code { span, .. } if span.start == line.start));
    let cause = match all.iter().any(|it| matches!(it, Line::For(_))) {
        true => super::ONLY_FOR_CHECK,
        false => "`${...}` needs a line such as `; FOR N = 1..16, M = 1..32`",
    };
    let hole = own.and_then(|own| bare_hole(source, own));
    hole.map_or(error, |at| Error::new(source, Span::new(at, at + 2), cause))
}
