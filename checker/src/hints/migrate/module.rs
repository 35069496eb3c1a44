//! Migrates the metadata of one module.

use super::origin::{Origin, is_old, is_respelt};
use super::{Goal, nodes, recheck, refusal};
use crate::hints::entry::Entry;
use crate::hints::finding::Finding;
use irlaw_ir::{Edit, Error, Metadata, MetadataKind, Module};
use irlaw_spec::hints::{Dialect, Form, Name, is_documented};
use rustc_hash::FxHashSet;

/// Places are in the module's own text.
#[derive(Default)]
pub(super) struct Outcome {
    pub edits: Vec<Edit>,
    pub findings: Vec<Finding>,
    /// The dialect of each node that must change.
    pub outdated: Vec<Dialect>,
    /// Whether a node has the new spelling of a hint that the dialects spell differently.
    pub has_new: bool,
    pub has_loops: bool,
    /// Whether it is in the fused form, which no single node shows.
    pub is_fused: bool,
    /// The names of the nodes that loops use, and of the outdated nodes that are left alone.
    pub used: FxHashSet<String>,
    pub unused: Vec<String>,
}

/// `attached` has the node of each `!llvm.loop`. The new metadata is read again, and each loop ID's
/// meaning is compared with the old.
pub(super) fn migrate(
    module: &Module,
    mut attached: Vec<Metadata>,
    goal: Goal,
) -> Result<Outcome, Error> {
    let number =
        |node: &Metadata| if let MetadataKind::Reference(id) = node.kind { Some(id) } else { None };
    // A file with loop IDs and no function is a fragment, which a test joins to its loops.
    if attached.is_empty()
        && !module.source.text().lines().any(|it| it.trim_start().starts_with("define "))
    {
        let own = module.nodes().filter_map(|(id, node)| {
            module.tuple(node)?.first().filter(|it| number(it) == Some(id))
        });
        attached.extend(own.cloned());
    }
    let mut used = FxHashSet::from_iter(attached.iter().filter_map(number));
    let (has_loops, ids) = (!attached.is_empty(), recheck::distinct(module, attached));
    let nodes = Entry::reachable(module, &ids);
    used.extend(nodes.iter().filter_map(|it| number(it.written)));
    let (from, to) = (origin(&nodes, goal), goal.to);
    let is_outdated = |node: &Entry| {
        from != Origin::Dialect(to)
            && (node.modern_name().is_some() || from.rewritten(&node.hint, to) != node.hint)
    };
    let others =
        module.nodes().filter(|it| !used.contains(&it.0)).map(|it| Entry::new(module, it.1));
    let mut others = Vec::from_iter(others.filter(is_outdated));
    let mut outcome = Outcome {
        has_new: nodes.iter().any(|it| is_respelt(&it.hint) && !is_outdated(it)),
        has_loops,
        is_fused: from == Origin::Dialect(Dialect::Fused),
        used: nodes.iter().filter_map(|it| it.name.map(str::to_owned)).collect(),
        findings: refusal::invalid(module, &nodes, from),
        ..Outcome::default()
    };
    if !goal.takes_unused {
        outcome.unused = others.drain(..).filter_map(|it| it.name.map(str::to_owned)).collect();
    }
    let changed = nodes.iter().filter(|it| is_outdated(it)).chain(&others);
    outcome.outdated = changed.map(|it| from.of(&it.hint)).collect();
    if !outcome.findings.is_empty() || from == Origin::Dialect(to) {
        return Ok(outcome);
    }
    let Outcome { edits, findings, .. } = &mut outcome;
    let is_taken = |id: u32| goal.takes_unused || used.contains(&id);
    *edits = nodes::edits(module, &ids, is_taken, (from, to), findings);
    let after = recheck::reread(module, &nodes, edits)?;
    let has_old = nodes.iter().any(|it| is_old(&it.hint));
    findings.extend(recheck::compare([module, &after], (from, has_old), to, &ids)?);
    findings.extend(refusal::unspellable(module, &nodes, from, to));
    findings.extend(inferred(&nodes).filter(|_| from == Origin::OwnForm));
    Ok(outcome)
}

fn origin(nodes: &[Entry], goal: Goal) -> Origin {
    let switches = || nodes.iter().filter(|node| node.known_name().switch().is_some());
    let is_fused = goal.to == Dialect::Fused
        && nodes.iter().all(|node| node.modern_name().is_none())
        && switches().next().is_some()
        && switches().all(|node| is_documented(goal.to, &node.hint).is_surely(true));
    goal.from.or(is_fused.then_some(goal.to)).map_or(Origin::OwnForm, Origin::Dialect)
}

fn inferred(nodes: &[Entry]) -> Option<Finding> {
    let is_flag = |it: &&Entry| {
        matches!(it.known_name(), Name::Enable(_)) && it.hint.known_form() == Form::Flag
    };
    let node = nodes.iter().filter(is_flag).find(|it| is_respelt(&it.hint))?;
    let message =
        "taken to be llvm24, though llvm23 also accepts this node and reads it differently";
    let fix = "if it was written for llvm23, pass `--from llvm23`".to_owned();
    Some(Finding { fix, ..Finding::note("inferred", node.span(), message.to_owned()) })
}
