//! What kind of line a mention stands in.

use crate::hints::document::{Document, Kind};
use regex_lite::Regex;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

/// How many lines after a pattern are searched for its `CHECK-SAME`.
const SAME_WITHIN: usize = 32;
const SUFFIXES: [&str; 6] = ["-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"];
const REMARKS: [&str; 12] = [
    "COM",
    "NOTE",
    "NB",
    "TODO",
    "FIXME",
    "XXX",
    "BUG",
    "HACK",
    "WARNING",
    "XFAIL",
    "REQUIRES",
    "UNSUPPORTED",
];

pub(super) fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("it is a valid pattern")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    /// A FileCheck directive. With `{LITERAL}` it can have no regular expression.
    Check {
        is_literal: bool,
    },
    Run,
    /// IR that could not be read, such as a string with escapes.
    Code,
    /// A comment, a manual, or the name alone in a program.
    Prose,
}

pub(super) struct Line<'t> {
    pub setting: Setting,
    /// Of a directive, this is its pattern.
    pub text: &'t str,
    pub start: usize,
    /// Such as `CHECK-NEXT`.
    directive: &'t str,
}

pub(super) struct Lines<'t> {
    text: &'t str,
    kind: Kind,
    /// The prefixes that the `RUN` lines give to FileCheck.
    prefixes: OnceCell<Vec<String>>,
}

impl<'t> Lines<'t> {
    pub fn new(document: &Document<'t>) -> Self {
        Lines { text: document.source.text(), kind: document.kind, prefixes: OnceCell::new() }
    }

    /// The line in which `at` is, without its line end.
    pub fn around(&self, at: usize) -> Range<usize> {
        let (before, after) = self.text.as_bytes().split_at(at);
        let start = memchr::memrchr2(b'\n', b'\r', before).map_or(0, |end| end + 1);
        start..memchr::memchr2(b'\n', b'\r', after).map_or(self.text.len(), |end| at + end)
    }

    /// In a module, `None` for a line with no comment.
    pub fn read(&self, mut range: Range<usize>, is_ir: bool) -> Option<Line<'t>> {
        if is_ir {
            range.start += comment_start(&self.text[range.clone()])?;
        }
        let text = self.text[range.clone()].trim_end();
        let whole = |setting| Line { setting, text, start: range.start, directive: "" };
        if self.kind == Kind::Prose {
            return Some(whole(Setting::Prose));
        }
        static LABEL: LazyLock<Regex> = LazyLock::new(|| {
            compiled(r"(^\s*|[;/#!*@]\s*|\s)([A-Za-z0-9][\w-]*)(\{LITERAL\})?:[ \t]*")
        });
        for found in LABEL.captures_iter(text).take(8) {
            let (directive, end) = (found.get(2)?.as_str(), found.get(0)?.end());
            let is_first = found.get(0)?.start() == 0 || !found[1].trim().is_empty();
            match directive {
                "RUN" | "DEFINE" | "REDEFINE" => return Some(whole(Setting::Run)),
                _ if self.is_declared(directive)
                    || is_first && looks_like_a_directive(directive) =>
                {
                    let setting = Setting::Check { is_literal: found.get(3).is_some() };
                    return Some(Line {
                        setting,
                        text: &text[end..],
                        start: range.start + end,
                        directive,
                    });
                }
                _ if is_first && REMARKS.contains(&directive) => {
                    return Some(whole(Setting::Prose));
                }
                _ => {}
            }
        }
        let code = text.trim_start();
        let is_comment =
            [";", "//", "/*", "*", "#", "! ", "!!"].iter().any(|it| code.starts_with(it));
        Some(whole(if is_comment { Setting::Prose } else { Setting::Code }))
    }

    fn is_declared(&self, directive: &str) -> bool {
        static FLAG: LazyLock<Regex> =
            LazyLock::new(|| compiled(r#"-check-prefix(?:es)?[= ]+["']?([\w,-]+)"#));
        let prefixes = self.prefixes.get_or_init(|| {
            let commands =
                self.text.lines().filter_map(|it| it.split_once("RUN:")).map(|it| it.1.trim());
            let script =
                Vec::from_iter(commands).join("\n").replace("\\\n", " ").replace(", ", ",");
            let flags = FLAG.captures_iter(&script).filter_map(|it| it.get(1));
            flags.flat_map(|it| it.as_str().split(',')).map(str::to_owned).collect()
        });
        prefix(directive) == "CHECK" || prefixes.iter().any(|it| it == prefix(directive))
    }

    /// The `CHECK-SAME` lines that go on where `line` ends, and whether they surely do so at once.
    /// Several prefixes may be active in one run, so failing its own, it takes those of any.
    pub fn same(&self, line: &Line) -> (Vec<Line<'t>>, bool) {
        let (mut end, mut own, mut foreign, mut is_sure) =
            (self.around(line.start).end, Vec::new(), Vec::new(), true);
        for _ in 0..SAME_WITHIN {
            let Some(gap) = self.text[end..].find(|it| it != '\n' && it != '\r') else { break };
            let range = self.around(end + gap);
            end = range.end;
            let Some(next) = self.read(range, false) else { break };
            match (
                prefix(next.directive) == prefix(line.directive),
                next.directive.rsplit('-').next(),
            ) {
                (true, Some("SAME")) => own.push(next),
                (true, Some("NOT")) => is_sure &= !own.is_empty(),
                (true, _) => break,
                (false, Some("SAME")) => foreign.push(next),
                (false, _) => {}
            }
        }
        if own.is_empty() { (foreign, false) } else { (own, is_sure) }
    }
}

fn prefix(directive: &str) -> &str {
    let counted = directive.rsplit_once("-COUNT-").map(|it| it.0);
    counted.or(SUFFIXES.iter().find_map(|it| directive.strip_suffix(it))).unwrap_or(directive)
}

/// A word such as `Note` does not.
fn looks_like_a_directive(word: &str) -> bool {
    let has_suffix = prefix(word) != word;
    let is_loud = word.contains(|it: char| it.is_ascii_uppercase())
        && (!word.contains(char::is_lowercase) || !word.chars().all(char::is_alphabetic));
    (has_suffix || is_loud) && !REMARKS.contains(&word)
}

fn comment_start(line: &str) -> Option<usize> {
    let mut is_in_string = false;
    line.bytes().position(|byte| {
        is_in_string ^= byte == b'"';
        byte == b';' && !is_in_string
    })
}
