//! The places outside a module's metadata where a text spells a hint: FileCheck lines, `RUN` lines,
//! strings and comments.

mod line;
mod read;
mod rewrite;

pub(super) use line::Setting;
pub(super) use rewrite::{Rewrite, rewrite};

use super::document::Document;
use irlaw_ir::Span;
use irlaw_spec::hints::Switch;
use memchr::memmem;

/// One spelling of a switch, or of an `llvm.vectorizer.*` name.
pub(super) struct Mention {
    pub setting: Setting,
    /// The name, and what follows it as far as it has been understood.
    pub span: Span,
    pub subject: Subject,
}

pub(super) enum Subject {
    /// With the modern spelling of `span`.
    Antique(String),
    Switch(Pattern),
    /// What a whole FileCheck pattern matches.
    Opaque(regex_lite::Regex),
}

/// The nodes that a mention can match.
pub(super) struct Pattern {
    pub switches: Vec<Switch>,
    pub word: Word,
    pub tail: Tail,
    /// The word and the tail, which a rewrite replaces. `None` if they cannot be replaced safely.
    pub replaced: Option<Span>,
    /// The part of the tail that stands on a `CHECK-SAME` line, and whether that line has no more.
    pub continued: Option<(Span, bool)>,
    /// Whether nothing more is matched on the same line of output.
    pub is_last: bool,
}

/// The end of the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    Enable,
    Disable,
    Either,
}

/// What follows the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tail {
    /// The end of the node.
    Flag,
    /// An integer of this width, which is true, false or either.
    Boolean(u32, Option<bool>),
    /// The pattern does not say.
    Open,
}

/// The mentions in the order of the text. In `modules`, only comments are searched.
pub(super) fn find(document: &Document, modules: &[Span]) -> Vec<Mention> {
    let text = document.source.text();
    let words = [
        "nable",
        "isable",
        "dis)able",
        "llvm.loop.",
        "vectorize",
        "distribute",
        "predicate",
        "scalable",
    ];
    let mut hits =
        Vec::from_iter(words.iter().flat_map(|word| memmem::find_iter(text.as_bytes(), word)));
    hits.sort_unstable();
    let (lines, mut found, mut done) = (line::Lines::new(document), Vec::new(), 0);
    for at in hits {
        if at >= done {
            let is_ir = modules.iter().any(|it| it.range().contains(&at));
            let range = lines.around(at);
            done = range.end;
            lines.read(range, is_ir).inspect(|line| read::mentions(&lines, line, &mut found));
        }
    }
    found
}
