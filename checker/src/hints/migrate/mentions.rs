//! Decides what to do about each mention of a hint outside the metadata.

use super::module::Outcome;
use super::{Goal, Migrated, Origin};
use crate::hints::finding::Finding;
use crate::hints::patterns::{Mention, Rewrite, Setting, Subject, Tail, Word, rewrite};
use irlaw_ir::{Edit, Source};
use irlaw_spec::hints::{Dialect, Switch};

/// The edits. What is left for a person, and the counts, are added to `migrated`.
pub(super) fn migrate(
    source: &Source,
    mentions: &[Mention],
    modules: &[Outcome],
    goal: Goal,
    migrated: &mut Migrated,
) -> Vec<Edit> {
    let is_fused = modules.iter().any(|it| it.is_fused);
    let from =
        goal.from.or(is_fused.then_some(Dialect::Fused)).map_or(Origin::OwnForm, Origin::Dialect);
    let telling = || mentions.iter().filter(|it| it.setting != Setting::Prose && shows_dialect(it));
    let has_old = migrated.edits > 0 || telling().any(|it| it.is_outdated(source, goal.to));
    let has_new =
        modules.iter().any(|it| it.has_new) || telling().any(|it| !it.is_outdated(source, goal.to));
    let mut edits = Vec::<Edit>::new();
    for mention in mentions {
        let rewrite = rewrite(source, mention, from, goal.to);
        let is_guess = mention.is_open() && from == Origin::OwnForm;
        let names = |name: &String| mention.can_name(source, name);
        let is_of_unused = modules.iter().any(|it| it.unused.iter().any(names))
            && !modules.iter().any(|it| it.used.iter().any(names));
        let why = match (rewrite, mention.setting) {
            (Rewrite::None, _) => continue,
            _ if is_of_unused && modules.iter().all(|it| !it.has_loops) => continue,
            (_, Setting::Prose) => {
                migrated.mention.get_or_insert(mention.span);
                continue;
            }
            _ if is_guess && !has_old => {
                migrated.findings.extend((!has_new).then(|| doubt(mention, goal.to)));
                continue;
            }
            _ if is_guess && has_new => "the file has both spellings, and this has only the name",
            (_, Setting::Run) => "it is part of a command",
            (_, Setting::Code) => "it is in no module that can be read",
            _ if is_of_unused => "it may be meant for a node that no loop uses",
            (Rewrite::Edits(more), _)
                if edits.last().is_none_or(|it| it.span.end <= more[0].span.start) =>
            {
                migrated.edits +=
                    usize::from(edits.last().is_none_or(|it| it.span.end < more[0].span.start));
                edits.extend(more);
                continue;
            }
            _ => "the pattern has no one right spelling there",
        };
        migrated.left += 1;
        migrated.findings.push(left(mention, goal.to, why));
    }
    edits
}

/// Whether it is a whole node of one of the hints that LLVM 24 respells.
fn shows_dialect(mention: &Mention) -> bool {
    match &mention.subject {
        Subject::Antique(_) => true,
        Subject::Switch(it) => {
            (it.tail != Tail::Open || it.word == Word::Disable)
                && it.switches.iter().any(|it| *it <= Switch::Scalable)
        }
    }
}

fn left(mention: &Mention, to: Dialect, why: &str) -> Finding {
    let (code, subject) = match mention.setting {
        Setting::Run => ("run-line", "this `RUN` line"),
        Setting::Code => ("embedded", "this node"),
        _ => ("check-line", "this FileCheck line"),
    };
    let message = format!("{subject} is not rewritten for {to}: {why}");
    Finding::error(code, mention.span, message, "update it by hand").as_warning()
}

fn doubt(mention: &Mention, to: Dialect) -> Finding {
    let message = format!("this has only the name, which is taken to be written for {to}");
    let fix = "if it is not, migrate this file with `--from`".to_owned();
    Finding { fix, ..Finding::note("name-only", mention.span, message) }
}
