//! Tells a template's directives from its code, and finds the holes in that.

use super::cursor::Cursor;
use crate::{Source, Span};

pub(super) enum Line {
    /// Each with what follows its keyword.
    For(Span),
    Where(Span),
    Each(Span),
    If(Span),
    /// These two from their keyword on.
    Else(Span),
    End(Span),
    /// A comment that was most likely meant as one of those.
    NearMiss(Span),
    /// With its line end, and the place of each `${` that is in no comment.
    Code {
        span: Span,
        holes: Vec<usize>,
    },
}

pub(super) const NEAR_MISS: &str = "this looks like a directive, but is none of `FOR N = 1..4`, `WHERE N > 1`, \
    `EACH i = 1..N`, `IF N > 1`, `ELSE` and `END`; a comment may begin with `;;`";

const KEYWORDS: [&str; 6] = ["FOR", "WHERE", "EACH", "IF", "ELSE", "END"];
const OTHER_LANGUAGES: [&str; 9] =
    ["ELIF", "ELSIF", "ELSEIF", "ENDIF", "ENDFOR", "ENDEACH", "FOREACH", "UNLESS", "WHEN"];

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    String,
    BlockComment,
}

/// The lines that are more than a comment.
pub(super) fn lines(source: &Source) -> Vec<Line> {
    let (text, mut within) = (source.text(), Within::Code);
    let line = |span: Span| {
        let code = source.slice(span).trim_start();
        match within == Within::Code && code.starts_with(';') {
            true => directive(text, &code[1..], span),
            false => Some(Line::Code { span, holes: holes(text, span, &mut within) }),
        }
    };
    source.whole_lines().filter_map(line).collect()
}

/// `comment` is the end of the line at `span`.
fn directive(text: &str, comment: &str, span: Span) -> Option<Line> {
    let start = span.end as usize - comment.len();
    let end = start + comment.trim_end().len();
    let mut cursor = Cursor::new(text, Span::new(start, end));
    let (keyword, own) = cursor.word();
    let rest = Span::new(cursor.at, end);
    match keyword {
        "FOR" if cursor.is_at_variable() => Some(Line::For(rest)),
        "EACH" if cursor.is_at_variable() => Some(Line::Each(rest)),
        "FOR" | "EACH" => Some(Line::NearMiss(own)),
        _ if KEYWORDS.contains(&keyword) && cursor.rest().starts_with(':') => {
            Some(Line::NearMiss(own))
        }
        "WHERE" => Some(Line::Where(rest)),
        "IF" => Some(Line::If(rest)),
        "ELSE" => Some(Line::Else(Span::new(own.start as usize, end))),
        "END" if cursor.finish().is_ok() => Some(Line::End(own)),
        _ => is_near_miss(keyword, cursor.rest()).then_some(Line::NearMiss(own)),
    }
}

/// In small letters a keyword also begins sentences, and those have two words in a row.
fn is_near_miss(keyword: &str, rest: &str) -> bool {
    let is_word = |it: &&str| it.chars().all(char::is_alphabetic) && *it != "in";
    let is_prose =
        Vec::from_iter(rest.split_whitespace()).windows(2).any(|it| it.iter().all(is_word));
    let is_formula = !is_prose && (rest.contains(['=', '<', '>']) || rest.contains(".."));
    let capitals = keyword.to_uppercase();
    let is_known = KEYWORDS.iter().chain(&OTHER_LANGUAGES).any(|it| *it == capitals);
    is_known && (keyword == capitals || is_formula || rest.is_empty())
}

fn holes(text: &str, span: Span, within: &mut Within) -> Vec<usize> {
    let (mut at, end, mut holes) = (span.start as usize, span.end as usize, Vec::new());
    while at < end {
        let (next, length) = match (*within, &text.as_bytes()[at..end]) {
            (Within::BlockComment, [b'*', b'/', ..]) => (Within::Code, 2),
            (Within::BlockComment, _) => (Within::BlockComment, 1),
            (_, [b'$', b'{', ..]) => {
                holes.push(at);
                (*within, 2)
            }
            (Within::String, [b'"', ..]) => (Within::Code, 1),
            (Within::Code, [b'"', ..]) => (Within::String, 1),
            (Within::Code, [b'/', b'*', ..]) => (Within::BlockComment, 2),
            (Within::Code, [b';', ..]) => break,
            _ => (*within, 1),
        };
        (*within, at) = (next, at + length);
    }
    holes
}
