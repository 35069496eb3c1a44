//! Errors, and messages that show a line of the input with a caret.

use crate::{Source, Span};
use annotate_snippets::{AnnotationKind, Group, Renderer, Snippet};
use std::fmt;

/// How many characters are shown of each of: the line before a span, the span, and the line after.
const CONTEXT: usize = 60;

/// Bad input: the file, the place if there is one, and the cause.
#[derive(Clone, Debug)]
pub struct Error {
    source: Source,
    span: Option<Span>,
    cause: String,
}

impl Error {
    pub fn new(source: &Source, span: Span, cause: impl Into<String>) -> Error {
        Error { source: source.clone(), span: Some(span), cause: cause.into() }
    }

    /// An error about a file as a whole.
    pub fn in_file(name: &str, cause: impl Into<String>) -> Error {
        Error { source: Source::new(name, ""), span: None, cause: cause.into() }
    }

    pub fn file(&self) -> &str {
        self.source.name()
    }

    pub fn line(&self) -> Option<usize> {
        self.span.map(|span| self.source.line(span))
    }

    /// What [`Error::span`] refers to.
    pub fn text(&self) -> &Source {
        &self.source
    }

    pub fn span(&self) -> Option<Span> {
        self.span
    }

    pub fn with_cause(self, cause: String) -> Error {
        Error { cause, ..self }
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The error with its line and a caret. It does not end with a line break.
    pub fn render(&self, colour: bool) -> String {
        match self.span {
            Some(span) => {
                self.source.snippet(&Message::new(Level::Error, &self.cause, span), colour)
            }
            None => {
                let title = annotate_snippets::Level::ERROR.primary_title(self.to_string());
                render(Group::with_title(title), colour)
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:", printable(self.file()))?;
        if let Some(span) = self.span {
            write!(f, "{}:{}:", self.source.line(span), self.source.column(span))?;
        }
        write!(f, " {}", printable(&self.cause))
    }
}

impl std::error::Error for Error {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Warning,
    Note,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Level::Error => "error",
            Level::Warning => "warning",
            Level::Note => "note",
        }
    }
}

/// A message about a place in a [`Source`].
#[derive(Clone, Copy, Debug)]
pub struct Message<'a> {
    pub level: Level,
    /// Shown in brackets after the level.
    pub code: Option<&'a str>,
    pub title: &'a str,
    pub span: Span,
    /// Shown beside the caret.
    pub label: Option<&'a str>,
    pub help: Option<&'a str>,
}

impl<'a> Message<'a> {
    pub fn new(level: Level, title: &'a str, span: Span) -> Self {
        Message { level, code: None, title, span, label: None, help: None }
    }
}

impl Source {
    /// `message`, with the first line of its span and a caret. It does not end with a line break.
    pub fn snippet(&self, message: &Message<'_>, colour: bool) -> String {
        use annotate_snippets::Level as Style;
        let style = match message.level {
            Level::Error => Style::ERROR,
            Level::Warning => Style::WARNING,
            Level::Note => Style::NOTE,
        };
        let mut title = style.primary_title(printable(message.title));
        if let Some(code) = message.code {
            title = title.id(printable(code));
        }
        let (line, marked) = self.excerpt(message.span);
        let (path, number) = (printable(self.name()), self.line(message.span));
        let place = |column: usize| format!("{path}:{number}:{column}\n");
        // The renderer counts columns in the excerpt, which may have lost the start of the line.
        let counted = place(line[..marked.start].chars().count() + 1);
        let caret = AnnotationKind::Primary.span(marked).label(message.label.map(printable));
        let snippet = Snippet::source(line).path(&path).line_start(number).annotation(caret);
        let help = message.help.map(|help| Style::HELP.message(printable(help)));
        let text = render(title.element(snippet).elements(help), colour);
        text.replacen(&counted, &place(self.column(message.span)), 1)
    }

    /// The line of `span`, shortened and made printable, and where the span lies in it.
    fn excerpt(&self, span: Span) -> (String, std::ops::Range<usize>) {
        let line = self.line_span(span);
        let (start, end) = (span.start.min(line.end), span.end.min(line.end));
        let part = |start, end| self.slice(Span { start, end });
        let before = printable(&tail(part(line.start, start)));
        let marked = printable(&head(part(start, end), CONTEXT));
        let after = printable(&head(part(end, line.end), CONTEXT));
        (format!("{before}{marked}{after}"), before.len()..before.len() + marked.len())
    }
}

fn render(group: Group<'_>, colour: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    renderer.term_width(8 * CONTEXT).render(&[group])
}

/// The first `length` characters of `text`, with dots if there are more.
pub(crate) fn head(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.into(),
    }
}

fn tail(text: &str) -> String {
    match text.char_indices().nth_back(CONTEXT) {
        Some((cut, _)) if cut > 0 => format!("...{}", &text[cut..]),
        _ => text.into(),
    }
}

/// `text` with an escape for each character that could steer a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for character in text.chars() {
        let steers = character.is_control()
            || matches!(character, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}')
            || matches!(character, '\u{61C}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}');
        match character {
            '\t' => result.push(' '),
            _ if steers => result.extend(character.escape_unicode()),
            _ => result.push(character),
        }
    }
    result
}
