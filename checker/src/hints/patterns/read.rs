//! Reads the mentions in one line.

use super::line::{Line, Lines, Setting, compiled};
use super::{Mention, Pattern, Subject, Tail, Word};
use crate::hints::entry::modern_name;
use irlaw_ir::Span;
use irlaw_spec::hints::{Name, Switch};
use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// No name is longer, even with regular expressions in it.
const LONGEST_NAME: usize = 256;

/// Blanks, and the regular expressions that stand for any text or for blanks.
const GAP: &str = r"(?:[ \t]|\{\{(?:\.| |\\s|\[\[:space:\]\])[*+]\}\})*";
const EITHER: &str = r"\{\{\(?(?:enable\|disable|disable\|enable|\(en\|dis\)able)\)?\}\}";

static WORD: LazyLock<Regex> = LazyLock::new(|| compiled(&format!(r"{EITHER}|(?:en|dis)able\b")));
static BLOCK: LazyLock<Regex> = LazyLock::new(|| compiled(r"\{\{.*?\}\}|\[\[.*?\]\]+"));
static OPERAND: LazyLock<Regex> = LazyLock::new(|| {
    let either = r"\{\{\(?(?:true\|false|false\|true)\)?\}\}";
    compiled(&format!(
        r#"^{GAP}"?{GAP}(,)?{GAP}(?:i(\d+)\b)?{GAP}((?:true|false|0|1)\b|{either})?"#
    ))
});

pub(super) fn mentions<'t>(lines: &Lines<'t>, line: &Line<'t>, found: &mut Vec<Mention>) {
    let has_blocks = line.setting == Setting::Check { is_literal: false };
    let blocks = BLOCK.find_iter(if has_blocks { line.text } else { "" }).map(|it| it.range());
    let reader = Reader { lines, line, blocks: blocks.collect() };
    let first = found.len();
    found.extend(reader.antiques());
    found.extend(WORD.find_iter(line.text).filter_map(|word| reader.switch(word.range())));
    if found.len() == first {
        found.extend(reader.opaque());
    }
    found[first..].sort_by_key(|it| it.span.start);
}

struct Reader<'a, 't> {
    lines: &'a Lines<'t>,
    line: &'a Line<'t>,
    /// Each `{{...}}` and `[[...]]`.
    blocks: Vec<Range<usize>>,
}

fn span(line: &Line, range: Range<usize>) -> Span {
    Span { start: (line.start + range.start) as u32, end: (line.start + range.end) as u32 }
}

impl Reader<'_, '_> {
    fn block_at(&self, at: usize) -> Option<&Range<usize>> {
        self.blocks.get(self.blocks.partition_point(|it| it.end <= at)).filter(|it| it.start <= at)
    }

    /// In a program, a name counts as IR only if it is written as a metadata string.
    fn setting(&self, name_start: usize) -> Setting {
        let before =
            self.line.text[..name_start].strip_suffix('"').map(|it| it.trim_end_matches('\\'));
        match self.line.setting {
            Setting::Code if !before.is_some_and(|it| it.ends_with('!')) => Setting::Prose,
            other => other,
        }
    }

    fn antiques(&self) -> impl Iterator<Item = Mention> {
        const PREFIX: &str = "llvm.vectorizer.";
        self.line.text.match_indices(PREFIX).filter_map(|(start, _)| {
            let is_renamed_whole = self.line.text[start + PREFIX.len()..].starts_with("unroll");
            let name =
                start..start + PREFIX.len() + if is_renamed_whole { "unroll".len() } else { 0 };
            let subject = Subject::Antique(modern_name(&self.line.text[name.clone()])?);
            Some(Mention { setting: self.setting(start), span: span(self.line, name), subject })
        })
    }

    /// The mention whose name ends with `word`.
    fn switch(&self, word: Range<usize>) -> Option<Mention> {
        let (text, block) = (self.line.text, self.block_at(word.start));
        let is_pattern = matches!(self.line.setting, Setting::Check { .. })
            && block.is_none_or(|it| *it == word);
        let stem = self.stem(word.start, is_pattern);
        let mut pattern = Pattern {
            switches: Vec::new(),
            word: match &text[word.clone()] {
                "enable" => Word::Enable,
                "disable" => Word::Disable,
                _ => Word::Either,
            },
            tail: loose_tail(&text[word.end..]),
            replaced: None,
            continued: None,
            is_last: false,
        };
        // In a node, a quote follows the name. This is a sentence.
        let after = text[word.end..].strip_prefix(' ').unwrap_or_default();
        let is_sentence =
            after.starts_with(char::is_alphabetic) && self.line.setting != Setting::Run;
        if is_pattern {
            self.read_tail(&word, &mut pattern);
        }
        let is_quoted =
            text[word.end..].starts_with('"') && matches!(pattern.tail, Tail::Boolean(..));
        let is_telling =
            ["loop", "vectorize", "distribute", "predicate", "scalable", "unroll", "licm"]
                .iter()
                .any(|it| text[stem.clone()].contains(it));
        pattern.switches = self.switches(stem.clone());
        let setting = if is_sentence && pattern.tail == Tail::Open {
            Setting::Prose
        } else {
            self.setting(stem.start)
        };
        let end = pattern.replaced.map_or(span(self.line, word).end, |it| it.end);
        let whole = Span { end, ..span(self.line, stem.clone()) };
        (!pattern.switches.is_empty() && (is_telling || is_pattern && is_quoted)).then(|| Mention {
            setting,
            span: whole,
            subject: Subject::Switch(pattern),
        })
    }

    /// The part of the name before `end`.
    fn stem(&self, end: usize, crosses_blocks: bool) -> Range<usize> {
        let (bytes, mut start) = (self.line.text.as_bytes(), end);
        while start > 0 && end - start < LONGEST_NAME {
            match self.block_at(start - 1).filter(|_| crosses_blocks) {
                Some(block) => start = block.start,
                None if bytes[start - 1].is_ascii_alphanumeric()
                    || b"._\\".contains(&bytes[start - 1]) =>
                {
                    start -= 1
                }
                None => break,
            }
        }
        start..end
    }

    /// The switches whose names can end with what `stem` matches, and then the word.
    fn switches(&self, stem: Range<usize>) -> Vec<Switch> {
        let text = self.line.text;
        let literal = |range: Range<usize>| {
            let plain =
                text[range].replace('\\', "").replace("llvm.vectorizer.", "llvm.loop.vectorize.");
            regex_lite::escape(&plain)
        };
        let (mut parts, mut done) = (Vec::new(), stem.start);
        let first = self.blocks.partition_point(|it| it.start < stem.start);
        for block in self.blocks[first..].iter().take_while(|it| it.end <= stem.end) {
            let inside = &text[block.start + 2..block.end - 2];
            // What a block at the start matches may lie before the name.
            let is_known = text[block.clone()].starts_with('{')
                && block.start > stem.start
                && Regex::new(inside).is_ok();
            parts.extend([
                literal(done..block.start),
                if is_known { format!("(?:{inside})") } else { ".*".into() },
            ]);
            done = block.end;
        }
        let whole = Regex::new(&format!("{}{}$", parts.concat(), literal(done..stem.end)));
        let matches = |switch: &Switch| {
            let stem = Name::Enable(*switch).text().trim_end_matches("enable");
            whole.as_ref().is_ok_and(|it| it.is_match(stem))
        };
        Switch::ALL.into_iter().filter(matches).collect()
    }

    /// Reads what a FileCheck pattern has after `word`, on its line and on a `CHECK-SAME` line.
    fn read_tail(&self, word: &Range<usize>, pattern: &mut Pattern) {
        let (line, rest) = (self.line, &self.line.text[word.end..]);
        let (tail, length) = exact_tail(rest);
        let ends_line = OPERAND.find(rest).is_some_and(|it| it.end() == rest.len());
        let (same, is_sure) = if ends_line { self.lines.same(line) } else { Default::default() };
        pattern.tail = tail;
        pattern.replaced = length.map(|length| span(line, word.start..word.end + length));
        pattern.is_last = length == Some(rest.len()) && same.is_empty();
        let Some(first) = same.first().filter(|_| !matches!(tail, Tail::Boolean(_, Some(_))))
        else {
            return;
        };
        let (joined, length) =
            exact_tail(&same.iter().fold(rest.to_owned(), |all, it| all + " " + it.text));
        let more = length
            .and_then(|it| it.checked_sub(rest.len() + 1))
            .filter(|it| *it <= first.text.len());
        match (joined, more) {
            (Tail::Boolean(..), Some(more)) if is_sure => {
                pattern.replaced = Some(span(line, word.start..line.text.len()));
                pattern.continued = Some((span(first, 0..more), more == first.text.len()));
            }
            (Tail::Boolean(..), _) => pattern.replaced = None,
            _ => {}
        }
        pattern.tail = joined;
    }

    /// A pattern that has a part of a name and no name that can be read, as a regular expression
    /// for a line of output. Only a match against whole nodes can tell what it means.
    fn opaque(&self) -> Option<Mention> {
        static PART: LazyLock<Regex> = LazyLock::new(|| {
            compiled(r"vectorize\b|distribute|predicate|scalable|(?:en|dis)able\b|llvm\.loop\.\W")
        });
        let line = Some(self.line).filter(|it| {
            matches!(it.setting, Setting::Check { .. }) && it.text.len() < 4 * LONGEST_NAME
        })?;
        PART.find(line.text)?;
        let (same, is_sure) = self.lines.same(line);
        let parts = std::iter::once(line)
            .chain(same.iter().filter(|_| is_sure))
            .map(|it| expression(it.text));
        let expression = Regex::new(&Vec::from_iter(parts).join(".*")).ok()?;
        Some(Mention {
            setting: line.setting,
            span: span(line, 0..line.text.len()),
            subject: Subject::Opaque(expression),
        })
    }
}

/// A FileCheck pattern as a regular expression. A variable and a node's number may be anything.
fn expression(pattern: &str) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| compiled(r"!\d+"));
    let literal = |text: &str| {
        let words = Vec::from_iter(text.split([' ', '\t']).map(regex_lite::escape)).join(" *");
        NUMBER.replace_all(&words, r"!\d+").into_owned()
    };
    let (mut all, mut done) = (String::new(), 0);
    for block in BLOCK.find_iter(pattern) {
        let inside = block.as_str().strip_prefix("{{").and_then(|it| it.strip_suffix("}}"));
        all += &literal(&pattern[done..block.start()]);
        all += &format!("(?:{})", inside.filter(|it| Regex::new(it).is_ok()).unwrap_or(".*"));
        done = block.end();
    }
    all + &literal(&pattern[done..])
}

/// The tail of a FileCheck pattern, and its length if all of it is understood.
fn exact_tail(rest: &str) -> (Tail, Option<usize>) {
    let quote = usize::from(rest.starts_with('"'));
    if quote == 1 && rest[1..].trim_start().starts_with('}') {
        return (Tail::Flag, Some(1));
    }
    let Some(found) = OPERAND.captures(rest) else { return (Tail::Open, Some(quote)) };
    let (length, width) =
        (found[0].trim_end().len(), found.get(2).map(|it| it.as_str().parse().unwrap_or(0)));
    let is_closed = matches!(rest[length..].trim_start().bytes().next(), None | Some(b'}'));
    // A gap before the end of the node would hide from a later run that there is no operand.
    static END: LazyLock<Regex> = LazyLock::new(|| compiled(&format!(r"^({GAP})(?:\}}|$)")));
    let length = length + END.captures(&rest[length..]).map_or(0, |it| it[1].trim_end().len());
    let value = match found.get(3).map(|it| it.as_str()) {
        Some("0" | "1") if width.is_none() => return (loose_tail(rest), None),
        Some("true" | "1") => Some(true),
        Some("false" | "0") => Some(false),
        Some(_) => None,
        None if found.get(1).is_none() && width.is_none() => {
            // `.+` has to match an operand.
            if found[0].contains(".+") && is_closed {
                return (Tail::Boolean(1, None), Some(length));
            }
            let tail = loose_tail(rest);
            return (tail, (tail == Tail::Open).then_some(quote));
        }
        None if is_closed => None,
        None => return (Tail::Boolean(1, None), None),
    };
    let known = width.or(Some(1)).filter(|it| (1..=64).contains(it));
    (Tail::Boolean(known.unwrap_or(1), value), known.map(|_| length))
}

/// The tail in a shell's command, a string or a regular expression, where it is only recognised.
fn loose_tail(rest: &str) -> Tail {
    static FLAG: LazyLock<Regex> = LazyLock::new(|| compiled(r#"^\\*"\s*\\*\}"#));
    static BOOLEAN: LazyLock<Regex> =
        LazyLock::new(|| compiled(r#"^(?:\\*",|[^!]{0,24}?\b(?:i1|true|false)\b)"#));
    match () {
        () if FLAG.is_match(rest) => Tail::Flag,
        () if BOOLEAN.is_match(rest) => Tail::Boolean(1, None),
        () => Tail::Open,
    }
}
