//! The edits to a module's metadata.

use super::Origin;
use crate::hints::entry::Entry;
use crate::hints::finding::Finding;
use crate::hints::text::operands;
use irlaw_ir::{Edit, Metadata, MetadataKind, Module, Span};
use irlaw_spec::hints::{Dialect, Form, Name, Switch};

/// Rewrites the `ids` that are written in place, and each numbered node that `is_taken`.
pub(super) fn edits(
    module: &Module,
    ids: &[Metadata],
    is_taken: impl Fn(u32) -> bool,
    (from, to): (Origin, Dialect),
    notes: &mut Vec<Finding>,
) -> Vec<Edit> {
    let mut editor = Editor { module, from, to, edits: Vec::new(), notes, deleted: Vec::new() };
    let taken = || module.nodes().filter(|it| is_taken(it.0));
    editor.deleted = taken().filter(|it| editor.is_deleted(it.1)).map(|it| it.0).collect();
    taken().map(|(_, node)| node).chain(ids).for_each(|node| editor.visit(node));
    editor.remove_definitions();
    editor.edits
}

struct Editor<'a> {
    module: &'a Module,
    from: Origin,
    to: Dialect,
    edits: Vec<Edit>,
    notes: &'a mut Vec<Finding>,
    /// The numbered nodes that go, in order.
    deleted: Vec<u32>,
}

impl<'a> Editor<'a> {
    /// `node` as a hint, if it is a tuple that starts with a string. Most are not.
    fn named<'n>(&self, node: &'n Metadata) -> Option<Entry<'n>>
    where
        'a: 'n,
    {
        let first = self.module.tuple(node)?.first()?;
        matches!(first.kind, MetadataKind::String(_)).then(|| Entry::new(self.module, node))
    }

    fn is_deleted(&self, node: &Metadata) -> bool {
        let Some(Entry { hint, .. }) = self.named(node) else { return false };
        self.from.rewritten(&hint, self.to).known_form() == Form::Absent
    }

    fn visit(&mut self, node: &Metadata) {
        let MetadataKind::Tuple { operands, .. } = &node.kind else { return };
        self.rewrite(node, operands);
        for (index, operand) in operands.iter().enumerate() {
            let goes = match operand.kind {
                MetadataKind::Reference(id) => self.deleted.binary_search(&id).is_ok(),
                MetadataKind::Tuple { .. } => self.is_deleted(operand),
                _ => false,
            };
            // A first operand is no hint. If it stays and matters, the check afterwards says so.
            if goes && index > 0 {
                self.remove(operands[index - 1].span, operand);
            } else {
                self.visit(operand);
            }
        }
    }

    fn rewrite(&mut self, node: &Metadata, parts: &[Metadata]) {
        let Some(entry) = self.named(node) else { return };
        let modern = entry.modern_name();
        if entry.known_name().switch().is_none() && modern.is_none() {
            return;
        }
        let old = entry.modern_hint();
        let new = self.from.rewritten(&old, self.to);
        let (name, last) = (parts[0].span, parts[parts.len() - 1].span);
        if new != old && new.known_form() != Form::Absent {
            let text = format!("!\"{}\"{}", new.known_name().text(), operands(&new));
            self.edits.push(Edit { span: Span { start: name.start, end: last.end }, text });
        } else if let Some(modern) = &modern {
            let text =
                self.module.source.slice(name).replacen(entry.name.unwrap_or_default(), modern, 1);
            self.edits.push(Edit { span: name, text });
        }
        if let Some(modern) = modern {
            let message =
                format!("renamed to `{modern}`, which passes read; they ignored the old name");
            self.notes.push(Finding::note("renamed", entry.span(), message));
        }
    }

    fn remove(&mut self, previous: Span, operand: &Metadata) {
        self.edits.push(Edit {
            span: Span { start: previous.end, end: operand.span.end },
            text: String::new(),
        });
        let entry = Entry::new(self.module, operand);
        let aside = match entry.known_name() {
            Name::Enable(Switch::Unroll | Switch::UnrollAndJam) => {
                "; the unroller did take it as permission to raise its size limit"
            }
            _ => "",
        };
        let message = format!(
            "`{}` is removed: it set no mode, but it would set one without its operand{aside}",
            entry.brief(self.module)
        );
        self.notes.push(Finding::note("removed", entry.span(), message));
    }

    /// Removes the definition of each deleted node, unless text that is not edited may refer to it.
    fn remove_definitions(&mut self) {
        if self.deleted.is_empty() {
            return;
        }
        let source = &self.module.source;
        let mut uses = vec![0; self.deleted.len()];
        let edited = source.apply(self.edits.iter().cloned());
        for after in edited.split('!').skip(1) {
            let digits = after.bytes().take_while(u8::is_ascii_digit).count();
            if let Some(index) =
                after[..digits].parse().ok().and_then(|id| self.deleted.binary_search(&id).ok())
            {
                uses[index] += 1;
            }
        }
        for (id, _) in self.deleted.iter().zip(uses).filter(|(_, uses)| *uses == 1) {
            let mut span = self.module.node_span(*id).expect("it is a numbered node");
            let rest = &source.text()[span.end as usize..];
            if source.line_span(span).start == span.start {
                span.end += ["\r\n", "\n"]
                    .iter()
                    .find(|end| rest.starts_with(**end))
                    .map_or(0, |end| end.len() as u32);
            }
            self.edits.push(Edit { span, text: String::new() });
        }
    }
}
