//! A file of a test tree, and the modules in it.

use irlaw_ir::{Error, Source, Span};
use memchr::memmem;
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// The extensions of the languages in which tests are written. Any file with a `RUN` or `CHECK` line is one too.
const LANGUAGES: [&str; 29] = [
    "c", "cc", "cpp", "cxx", "cppm", "h", "hpp", "m", "mm", "cl", "clcpp", "cu", "hip", "hlsl",
    "f", "for", "f77", "f90", "f95", "f03", "f08", "cuf", "fir", "cir", "mlir", "mir", "test",
    "rs", "jl",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// LLVM text that was asked for by name. It is an error if it cannot be read.
    Module,
    /// LLVM text that may be invalid on purpose.
    IrTest,
    /// A test or a program in another language, which may have FileCheck lines and IR in it.
    Foreign,
    /// Any other text, such as a manual. It is never rewritten.
    Prose,
}

pub struct Document<'s> {
    pub source: &'s Source,
    pub kind: Kind,
}

/// One module of a document.
pub struct Part {
    /// Its text, on the lines and in the columns that it has in the document.
    pub source: Source,
    /// Where it is in the document.
    pub span: Span,
    /// What to add to a place in `source` to get that place in the document.
    shift: u32,
}

impl Part {
    /// Whether `!llvm.loop` stands outside its comments.
    pub fn has_loop_id(&self) -> bool {
        self.source
            .text()
            .lines()
            .any(|it| it.split(';').next().is_some_and(|it| it.contains("!llvm.loop")))
    }

    pub fn in_document(&self, span: Span) -> Span {
        Span { start: span.start + self.shift, end: span.end + self.shift }
    }
}

/// Whether the text may have the name of a loop hint, or a part of one in a pattern.
pub fn may_have_hints(text: &str) -> bool {
    let words = ["llvm.loop", "llvm.licm", "llvm.vectorizer.", ".enable", ".disable", "able\""];
    words.iter().any(|word| memmem::find(text.as_bytes(), word.as_bytes()).is_some())
}

impl<'s> Document<'s> {
    /// `is_named` says that the user named this file, and not a folder around it.
    pub fn new(source: &'s Source, is_named: bool) -> Self {
        let extension = std::path::Path::new(source.name()).extension().unwrap_or_default();
        let extension = extension.to_string_lossy().to_ascii_lowercase();
        let has = |word: &str| memmem::find(source.text().as_bytes(), word.as_bytes()).is_some();
        let is_test = has("RUN:");
        let is_ir = matches!(&*extension, "ll" | "bc") || is_named && extension.is_empty();
        let kind = match () {
            () if is_ir && is_named && !is_test => Kind::Module,
            () if is_ir
                && (!is_test || !extension.is_empty() || has_ir_comments(source.text())) =>
            {
                Kind::IrTest
            }
            () if matches!(
                &*extension,
                "md" | "rst" | "html" | "patch" | "diff" | "orig" | "rej"
            ) && !is_named =>
            {
                Kind::Prose
            }
            () if is_test
                || is_named
                || has("CHECK:")
                || has("CHECK-")
                || LANGUAGES.contains(&&*extension) =>
            {
                Kind::Foreign
            }
            () => Kind::Prose,
        };
        Document { source, kind }
    }

    /// Each module that may have hints, and what `read` makes of it.
    pub fn modules<T>(
        &self,
        read: impl Fn(Source) -> Result<T, Error>,
    ) -> Vec<(Part, Result<T, Error>)> {
        let (text, is_ir) = (self.source.text(), matches!(self.kind, Kind::Module | Kind::IrTest));
        let is_wanted = |range: &Range<usize>| {
            self.kind == Kind::Module || may_have_hints(&text[range.clone()])
        };
        let parsed = |range| {
            let part = self.part(range);
            let result = read(part.source.clone());
            (part, result)
        };
        if self.kind == Kind::Prose || !is_wanted(&(0..text.len())) {
            return Vec::new();
        }
        // What looks like a separator may be a comment, so the whole text is tried first.
        let whole = is_ir.then(|| parsed(0..text.len()));
        let pieces = if whole.as_ref().is_some_and(|it| it.1.is_ok()) {
            Vec::new()
        } else {
            pieces(text, is_ir)
        };
        if whole.is_some() && pieces.len() < 2 {
            return Vec::from_iter(whole);
        }
        let modules = pieces.into_iter().flat_map(|(range, is_ir)| match is_ir {
            true => Vec::from_iter(text[range.clone()].lines().any(is_code).then_some(range)),
            false => stretches(text, range),
        });
        modules.filter(is_wanted).map(parsed).collect()
    }

    fn part(&self, range: Range<usize>) -> Part {
        let span = Span { start: range.start as u32, end: range.end as u32 };
        if range.len() == self.source.text().len() {
            return Part { source: self.source.clone(), span, shift: 0 };
        }
        let blank =
            "\n".repeat(self.source.line(span) - 1) + &" ".repeat(self.source.column(span) - 1);
        let shift = span.start - blank.len() as u32;
        Part { source: self.source.with_text(blank + self.source.slice(span)), span, shift }
    }
}

fn has_ir_comments(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(';') && line.contains("RUN:"))
}

fn is_code(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with(';')
}

/// Each line with its range, which takes in its line end.
fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
    text[within.clone()].split_inclusive(['\n', '\r']).scan(within.start, |start, line| {
        *start += line.len();
        Some((*start - line.len()..*start, line.trim_end()))
    })
}

/// The text between the separators of `split-file` and of MLIR's `-split-input-file`, and whether
/// each piece is LLVM text.
fn pieces(text: &str, is_ir: bool) -> Vec<(Range<usize>, bool)> {
    static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:(?:.|//)--- +([^\s-]\S*)|[;#\s]*// -----)$")
            .expect("it is a valid pattern")
    });
    let (mut found, mut start, mut is_ir_piece) = (Vec::new(), 0, is_ir);
    for (range, line) in lines(text, 0..text.len()).filter(|it| it.1.contains("---")) {
        let Some(separator) = SEPARATOR.captures(line) else { continue };
        found.push((start..range.start, is_ir_piece));
        start = range.end;
        if let Some(name) = separator.get(1).map(|it| it.as_str()) {
            is_ir_piece = name.ends_with(".ll") || is_ir && !name.contains('.');
        }
    }
    found.push((start..text.len(), is_ir_piece));
    found
}

/// The runs of lines that look like LLVM text and define a function: the `--- |` block of a `.mir`
/// file, a raw string, a here-document.
fn stretches(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    const STARTS: [&str; 10] = [
        "!",
        "@",
        "%",
        "$",
        ";",
        "declare ",
        "attributes ",
        "target ",
        "source_filename",
        "module asm",
    ];
    let (mut found, mut run) = (Vec::new(), within.start..within.start);
    let (mut defines, mut is_in_body) = (false, false);
    for (mut range, line) in lines(text, within) {
        let opened = line
            .split_once("R\"")
            .and_then(|it| it.1.split_once('('))
            .filter(|_| !is_in_body && !STARTS.iter().any(|it| line.trim_start().starts_with(it)));
        let line = opened.map_or(line, |it| it.1);
        if opened.is_some() {
            found.extend(std::mem::take(&mut defines).then(|| run.clone()));
            range.start += text[range.clone()].trim_end().len() - line.len();
            run = range.start..range.start;
        }
        let closed =
            raw_string_end(line).filter(|_| !is_in_body || line.trim_start().starts_with('}'));
        let code = line[..closed.unwrap_or(line.len())].trim_start();
        let is_definition = code.starts_with("define ") && code.contains('@');
        let is_ir = is_in_body
            || is_definition
            || code.is_empty()
            || STARTS.iter().any(|it| code.starts_with(it));
        defines |= is_definition;
        is_in_body =
            (is_in_body && !code.starts_with('}')) || is_definition && !code.ends_with('}');
        if is_ir {
            run.end = closed.map_or(range.end, |end| range.start + end);
        }
        if !is_ir || closed.is_some() {
            found.extend(std::mem::take(&mut defines).then(|| run.clone()));
            run = range.end..range.end;
        }
    }
    found.extend(defines.then_some(run));
    found
}

/// Where `)"` or `)IR"` closes a raw string of C++, after a brace or at the start of the line.
fn raw_string_end(line: &str) -> Option<usize> {
    let closes = |at: &usize| {
        let before = line[..*at].trim();
        (before.is_empty() || before.ends_with('}'))
            && line[at + 1..].trim_start_matches(char::is_alphanumeric).starts_with('"')
    };
    line.match_indices(')').map(|it| it.0).find(closes)
}
