//! What a migration of many files has done, and what it leaves for a person.

use crate::output::{STRONG, paint};
use crate::status::Status;
use irlaw_checker::hints::{Document, Kind, Migrated};
use irlaw_ir::{Error, Level, printable};
use irlaw_report::count;

/// How many lines of one file are named.
const LINES_NAMED: usize = 8;

#[derive(Default)]
pub struct Summary {
    /// Each test is counted in one of these.
    migrated: usize,
    unchanged: usize,
    refused: usize,
    unfinished: usize,
    failed: usize,
    /// And each old spelling in one of these.
    rewritten: usize,
    left: usize,
    unused: usize,
    /// One line for each file.
    tasks: Vec<String>,
    doubts: Vec<String>,
    mentions: Vec<String>,
    /// How many tests with nothing to rewrite have an `.enable` that was taken to be new.
    inferred: usize,
}

impl Summary {
    pub fn add(&mut self, document: &Document, migrated: &Migrated) {
        let (source, name) = (document.source, printable(document.source.name()));
        self.mentions.extend(migrated.mention.map(|it| format!("{name}:{}", source.line(it))));
        *match migrated {
            _ if document.kind == Kind::Prose => return,
            Migrated { result: None, .. } => &mut self.refused,
            Migrated { left: 1.., .. } => &mut self.unfinished,
            Migrated { edits: 1.., .. } => &mut self.migrated,
            _ => &mut self.unchanged,
        } += 1;
        self.rewritten += migrated.edits;
        self.left += migrated.left;
        self.unused += migrated.unused;
        let has = |code| migrated.findings.iter().any(|it| it.code == code);
        self.inferred += usize::from(migrated.edits == 0 && has("inferred"));
        let places = |is_wanted: &dyn Fn(Level, &str) -> bool| {
            let found = migrated.findings.iter().filter(|it| is_wanted(it.level, it.code));
            let mut all =
                Vec::from_iter(found.map(|it| format!("{} ({})", source.line(it.span), it.code)));
            all.dedup();
            let more = all.len().saturating_sub(LINES_NAMED);
            all.truncate(LINES_NAMED);
            all.extend((more > 0).then(|| format!("{more} more")));
            (!all.is_empty()).then(|| format!("{name}:{}", all.join(", ")))
        };
        self.tasks.extend(places(&|level, _| level != Level::Note));
        self.doubts.extend(places(&|_, code| code == "name-only"));
    }

    pub fn add_failure(&mut self, error: &Error) {
        self.failed += 1;
        self.tasks.push(error.to_string());
    }

    pub fn status(&self, is_check: bool) -> Status {
        match self.failed {
            0 => Status::finding_if(
                self.refused > 0 || is_check && self.migrated + self.unfinished > 0,
            ),
            _ => Status::Error,
        }
    }

    pub fn text(&self, has_written: bool) -> String {
        let lists = [
            ("Left for a person:", &self.tasks),
            (
                "Patterns with only a name, taken to be new; for an old one, use --from on its file:",
                &self.doubts,
            ),
            ("Programs, manuals and comments that spell a name that changes:", &self.mentions),
        ];
        let list = |(title, lines): &(&str, &Vec<String>)| {
            format!("\n{}\n  {}\n", paint(STRONG, title), lines.join("\n  "))
        };
        let lists = String::from_iter(lists.iter().filter(|it| !it.1.is_empty()).map(list));
        let some = |number: usize, what: &str| {
            if number == 0 { String::new() } else { format!(", {number} {what}") }
        };
        let Summary {
            migrated,
            unchanged,
            refused,
            unfinished,
            failed,
            rewritten,
            left,
            unused,
            ..
        } = *self;
        let (changed, done) =
            if has_written { ("migrated", "rewritten") } else { ("would change", "to rewrite") };
        let mut lines = vec![format!(
            "{} {changed}, {unchanged} unchanged, {refused} refused{}{}: {} in all",
            count(migrated, "file"),
            some(unfinished, "to finish by hand"),
            some(failed, "with an error"),
            migrated + unchanged + refused + unfinished + failed
        )];
        lines.extend((rewritten + left > 0).then(|| {
            format!(
                "{}: {rewritten} {done}, {left} left for a person{}",
                count(rewritten + left + unused, "old spelling"),
                some(unused, "in metadata that no loop uses (see --unused)")
            )
        }));
        lines.extend((self.inferred > 0).then(|| format!(
            "an `.enable` with no operand is taken to be new in {}; `--from llvm23` would ask about each",
            count(self.inferred, "unchanged file")
        )));
        format!("{lists}{}{}", if lists.is_empty() { "" } else { "\n" }, lines.join("\n"))
    }
}
