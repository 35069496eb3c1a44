//! Something to say about a place in a module.

use irlaw_ir::{Level, Message, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub level: Level,
    /// Stable from one release to the next.
    pub code: &'static str,
    pub message: String,
    pub span: Span,
    /// What to do about it. It may be empty for a note.
    pub fix: String,
}

impl Finding {
    pub(super) fn error(
        code: &'static str,
        span: Span,
        message: String,
        fix: impl Into<String>,
    ) -> Self {
        Finding { level: Level::Error, code, message, span, fix: fix.into() }
    }

    pub(super) fn note(code: &'static str, span: Span, message: String) -> Self {
        Finding { level: Level::Note, code, message, span, fix: String::new() }
    }

    pub(super) fn as_warning(&self) -> Self {
        Finding { level: Level::Warning, ..self.clone() }
    }

    /// Otherwise it is a warning.
    pub(super) fn error_if(self, does_harm: bool) -> Self {
        Finding { level: if does_harm { Level::Error } else { Level::Warning }, ..self }
    }

    pub fn as_message(&self) -> Message<'_> {
        let help = Some(self.fix.as_str()).filter(|fix| !fix.is_empty());
        Message {
            code: Some(self.code),
            help,
            ..Message::new(self.level, &self.message, self.span)
        }
    }
}

/// Puts findings in the order of the text, with one of each code for each place. Loops share nodes.
pub(super) fn tidy(findings: &mut Vec<Finding>) {
    findings.sort_by_key(|finding| (finding.span.start, finding.code, finding.level as u8));
    findings.dedup_by_key(|finding| (finding.span.start, finding.code));
}
