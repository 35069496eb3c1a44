//! Decides what to do about each mention of a hint outside the metadata.

use super::module::Outcome;
use super::{Goal, Migrated, Origin};
use crate::hints::finding::Finding;
use crate::hints::patterns::{Mention, Rewrite, Setting, Subject, Tail, Word, rewrite};
use crate::hints::rules::written;
use crate::hints::text::brief;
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
        let is_guess = mention.is_open(goal.to) && from == Origin::OwnForm;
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
            (Rewrite::Edits(more), _) if !overlaps(&edits, &more) => {
                migrated.edits +=
                    usize::from(edits.last().is_none_or(|it| it.span.end != more[0].span.start));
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

/// Two patterns may go on in one `CHECK-SAME` line. Edits are made nearly in the order of the text.
fn overlaps(edits: &[Edit], more: &[Edit]) -> bool {
    let meet = |a: &Edit, b: &Edit| {
        a.span.start < b.span.end && b.span.start < a.span.end || a.span == b.span
    };
    edits.iter().rev().take(128).any(|it| more.iter().any(|other| meet(it, other)))
}

/// Whether it is a whole node of one of the hints that LLVM 24 respells.
fn shows_dialect(mention: &Mention) -> bool {
    match &mention.subject {
        Subject::Antique(_) => true,
        Subject::Opaque(_) => false,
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
    let switch =
        if let Subject::Switch(it) = &mention.subject { it.switches[0] } else { Switch::Vectorize };
    let spelt = |on| written(to, switch, on).map(|hint| format!("`{}`", brief(&hint)));
    let examples = Vec::from_iter([true, false].into_iter().filter_map(spelt)).join(" and ");
    let once = if mention.is_open(to) {
        "; do so now, since a later run will take the name alone to be new"
    } else {
        ""
    };
    let fix = format!("make it match what {to} writes, such as {examples}{once}");
    Finding::error(code, mention.span, message, fix).as_warning()
}

fn doubt(mention: &Mention, to: Dialect) -> Finding {
    let message = format!("this has only the name, which is taken to be written for {to}");
    let fix = "if it is not, migrate this file with `--from`".to_owned();
    Finding { fix, ..Finding::note("name-only", mention.span, message) }
}
