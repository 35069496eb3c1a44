//! Reads the rewritten metadata again, and compares what each loop ID means before and after.

use super::{Origin, refusal};
use crate::hints::compare::Change;
use crate::hints::diff::Comparison;
use crate::hints::entry::{Entry, resolve};
use crate::hints::finding::Finding;
use crate::hints::followups::walk;
use irlaw_ir::{Edit, Error, Metadata, MetadataKind, Module, Span};
use irlaw_spec::hints::Dialect;
use rustc_hash::FxHashSet;

/// One of each kind of ID. IDs with the same text, but for their own number, get the same edits and
/// mean the same, and a large module has few kinds.
pub(super) fn distinct(module: &Module, mut ids: Vec<Metadata>) -> Vec<Metadata> {
    let mut seen = FxHashSet::default();
    ids.retain(|id| {
        let Some(operands) = module.tuple(id) else { return false };
        let own = operands.first().filter(|first| first.kind == id.kind).map(|first| first.span);
        let node = resolve(module, id).span;
        let rest = Span { start: own.map_or(node.start, |own| own.end), ..node };
        // An ID that is written in place is edited on its own.
        id.span == node || seen.insert(module.source.slice(rest))
    });
    ids
}

/// The definitions of `nodes` and of their operands, parsed from the text that `edits` give them.
pub(super) fn reread(module: &Module, nodes: &[Entry], edits: &[Edit]) -> Result<Module, Error> {
    let operands = nodes.iter().flat_map(|entry| module.tuple(entry.node).unwrap_or_default());
    let definition = |metadata: &Metadata| match metadata.kind {
        MetadataKind::Reference(id) => module.node_span(id),
        _ => None,
    };
    let mut kept =
        Vec::from_iter(operands.chain(nodes.iter().map(|it| it.written)).filter_map(definition));
    kept.sort_unstable_by_key(|span| span.start);
    kept.dedup();

    let inside = edits.iter().filter_map(|edit| {
        let around = kept[..kept.partition_point(|span| span.start <= edit.span.start)].last()?;
        let span = Span { end: edit.span.end.min(around.end), ..edit.span };
        (span.start < around.end).then(|| Edit { span, text: edit.text.clone() })
    });
    let starts = std::iter::once(0).chain(kept.iter().map(|span| span.end));
    let ends = kept.iter().map(|span| span.start).chain([module.source.text().len() as u32]);
    let gaps = starts
        .zip(ends)
        .map(|(start, end)| Edit { span: Span { start, end }, text: ";\n".to_owned() });
    // A metadata operand may have a named type, which only the whole text defines.
    let parse = |text| Module::skim(module.source.with_text(text), "llvm.loop").map(|it| it.0);
    parse(module.source.apply(inside.chain(gaps)))
        .or_else(|_| parse(module.source.apply(edits.to_vec())))
}

/// `has_old` is as for [`Origin::unify`].
pub(super) fn compare(
    [before, after]: [&Module; 2],
    (origin, has_old): (Origin, bool),
    to: Dialect,
    ids: &[Metadata],
) -> Result<Vec<Finding>, Error> {
    let mut comparisons = Dialect::ALL.map(|from| Comparison::new([before, after], from, to));
    let mut findings = Vec::new();
    for id in ids {
        let roots = [before, after].map(|module| Entry::of_id(module, id).unwrap_or_default());
        for pair in walk([before, after], roots)? {
            let [old, new] = pair.lists.map(Option::unwrap_or_default);
            let (from, old) = origin.unify(old, has_old);
            let changes = comparisons[from as usize].of_list(&old, &new);
            if changes.iter().all(Change::is_intended) {
                findings.extend(refusal::intended(&old, &changes));
            } else {
                findings.push(refusal::changed(
                    before,
                    id.span,
                    &old,
                    &changes,
                    (origin, from),
                    to,
                ));
            }
        }
    }
    Ok(findings)
}
