//! Why a module cannot be migrated, and what its author can choose to do.

use super::Origin;
use crate::hints::compare::{Change, Side, changes};
use crate::hints::entry::Entry;
use crate::hints::finding::Finding;
use crate::hints::rules::{Rules, written};
use crate::hints::text::brief;
use irlaw_ir::{Module, Span};
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Dialect, Hint, Name, Switch, is_documented, rejects};

/// The nodes that show that the module is not in the dialect `from` at all.
pub(super) fn invalid(module: &Module, nodes: &[Entry], from: Origin) -> Vec<Finding> {
    // What the oldest dialect rejects, all do.
    let from = if let Origin::Dialect(from) = from { from } else { Dialect::Llvm23 };
    let finding = |node: &Entry| {
        let message = format!("this is not {from}: its verifier rejects `{}`", node.brief(module));
        Finding::error(
            "rejected",
            node.span(),
            message,
            "mend the node, or leave out `--from`, so that each node is taken as its form shows",
        )
    };
    nodes.iter().filter(|node| rejects(from, &node.hint).is_surely(true)).map(finding).collect()
}

/// The nodes, in a list or not, that the dialect `to` would reject even when they are rewritten.
pub(super) fn unspellable(
    module: &Module,
    nodes: &[Entry],
    from: Origin,
    to: Dialect,
) -> Vec<Finding> {
    let is_rejected = |node: &&Entry| {
        let is_checked = node.known_name() != Name::Other;
        is_checked && rejects(to, &from.rewritten(&node.modern_hint(), to)).is_surely(true)
    };
    let finding = |node: &Entry| {
        let message = format!(
            "{to} rejects `{}`, and no spelling there is sure to mean what it does in {}",
            node.brief(module),
            from.of(&node.hint)
        );
        Finding::error(
            "no-spelling",
            node.span(),
            message,
            "delete the node, or give it its documented form",
        )
    };
    nodes.iter().filter(is_rejected).map(finding).collect()
}

/// The note on the change that the RFC makes on purpose.
pub(super) fn intended(list: &[Entry], changes: &[Change]) -> Option<Finding> {
    let change = changes.iter().find(|change| change.aspect().is_some())?;
    let node = list.iter().find(|entry| entry.known_name().switch() == Some(Switch::Distribute))?;
    Some(Finding::note("intended", node.span(), format!("{change}, as the RFC intends")))
}

/// The error for a list whose meaning would change. `id` is blamed if no switch is.
pub(super) fn changed(
    module: &Module,
    id: Span,
    list: &[Entry],
    changes: &[Change],
    (origin, from): (Origin, Dialect),
    to: Dialect,
) -> Finding {
    let family = |switch| {
        list.iter().filter(move |entry| entry.modern_hint().known_name().switch() == Some(switch))
    };
    let rules = Rules::careful(from, to);
    let is_cause = |switch: &Switch| {
        let old = Vec::from_iter(family(*switch).map(Entry::modern_hint));
        let is_odd =
            old.len() > 1 || old.iter().any(|hint| is_documented(from, hint).is_surely(false));
        is_odd && !unintended(from, &old, to, &rules.apply(&old)).is_empty()
    };
    let is_repeated = |switch: &Switch| family(*switch).count() > 1;
    let what = sentence(changes);
    let Some(switch) =
        Switch::ALL.into_iter().find(is_cause).or(Switch::ALL.into_iter().find(is_repeated))
    else {
        let node = list.iter().find(|entry| is_documented(from, &entry.hint).is_surely(false));
        let message = format!("no spelling in {to} keeps the meaning of this loop: {what}");
        return Finding::error(
            "no-spelling",
            node.map_or(id, Entry::span),
            message,
            "give each hint its documented form",
        );
    };
    let nodes =
        Vec::from_iter(family(switch).take(4).map(|entry| format!("`{}`", entry.brief(module))));
    let message = format!("{} cannot go to {to} as it is: {what}", nodes.join(" then "));
    let span = family(switch).next_back().map_or(id, Entry::span);
    Finding::error("no-spelling", span, message, choices(list, switch, (origin, from), to))
}

/// What each clear way to set `switch` would do to the loop.
fn choices(
    list: &[Entry],
    switch: Switch,
    (origin, from): (Origin, Dialect),
    to: Dialect,
) -> String {
    let old = Vec::from_iter(list.iter().map(Entry::modern_hint));
    let mut others = Rules::careful(from, to).apply(&old);
    others.retain(|hint| hint.known_name().switch() != Some(switch));
    let effect = |hint: Option<Hint<BitVec>>| {
        let left = unintended(from, &old, to, &Vec::from_iter(others.iter().cloned().chain(hint)));
        if left.is_empty() { "the meaning is kept".to_owned() } else { sentence(&left) }
    };
    let is_new = old.iter().all(|hint| {
        hint.known_name().switch() != Some(switch) || is_documented(to, hint).is_surely(true)
    });
    let migrated = (is_new && origin != Origin::OwnForm).then(|| {
        format!(
            "pass `--from {to}` if the file is already migrated, or no `--from` if a part of it is"
        )
    });
    let mut choices = Vec::from_iter(migrated);
    choices.push(format!("delete the hint ({})", effect(None)));
    for on in [true, false] {
        choices.extend(written(from, switch, on).map(|hint| {
            format!("write just `{}` ({})", brief(&hint), effect(written(to, switch, on)))
        }));
    }
    format!("choose one, and migrate again: {}", choices.join("; or "))
}

fn unintended(
    from: Dialect,
    old: &[Hint<BitVec>],
    to: Dialect,
    new: &[Hint<BitVec>],
) -> Vec<Change> {
    changes(&Side(from, old), &Side(to, new))
        .into_iter()
        .filter(|change| !change.is_intended())
        .collect()
}

fn sentence(changes: &[Change]) -> String {
    Vec::from_iter(changes.iter().filter(|change| !change.is_intended()).map(Change::to_string))
        .join(", and ")
}
