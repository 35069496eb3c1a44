//! A hint apart from its module, so that it can be sought in another.

use crate::hints::entry::Entry;
use crate::hints::text::short;
use irlaw_ir::{MetadataKind, Module, Span};
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Hint, is_bookkeeping};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Followups are read to this depth, since they may refer to themselves.
const DEEPEST: usize = 16;

#[derive(Clone)]
pub(super) struct Item(Rc<Node>);

pub(super) struct Node {
    pub name: String,
    /// Such as `unroll.count, i32 4`. Nodes among the operands are left out.
    pub text: String,
    pub hint: Hint<BitVec>,
    /// The hints in a followup.
    pub operands: Vec<Item>,
    /// A hash of the text and the operands.
    identity: u64,
}

impl std::ops::Deref for Item {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        self.identity == other.identity && self.text == other.text
    }
}

impl Item {
    /// Whether it is `other`, or a followup that gives `other` to some loop.
    pub fn offers(&self, other: &Item) -> bool {
        self == other || self.operands.contains(other)
    }
}

pub(super) fn hints<'a>(items: impl IntoIterator<Item = &'a Item>) -> Vec<Hint<BitVec>> {
    items.into_iter().map(|it| it.hint.clone()).collect()
}

/// Reads the hints of one module, each node once for each depth.
pub(super) struct Items<'m> {
    module: &'m Module,
    known: FxHashMap<(Span, usize), Item>,
}

impl<'m> Items<'m> {
    pub fn new(module: &'m Module) -> Self {
        Items { module, known: FxHashMap::default() }
    }

    /// Leaves out source locations and what passes note for themselves.
    pub fn of(&mut self, entries: &[Entry<'m>]) -> Vec<Item> {
        self.list(entries, 0)
    }

    fn list(&mut self, entries: &[Entry<'m>], depth: usize) -> Vec<Item> {
        let named =
            entries.iter().filter_map(|it| Some((it, it.name.filter(|it| !is_bookkeeping(it))?)));
        named.map(|(entry, name)| self.item(entry, name, depth)).collect()
    }

    fn item(&mut self, entry: &Entry<'m>, name: &str, depth: usize) -> Item {
        if let Some(known) = self.known.get(&(entry.span(), depth)) {
            return known.clone();
        }
        let operands = match name.contains(".followup_") && depth < DEEPEST {
            true => self.list(&Entry::all(self.module, entry.operands), depth + 1),
            false => Vec::new(),
        };
        let rest = match entry.hint.known_integer() {
            Some(_) => crate::hints::text::operands(&entry.hint),
            None => {
                let plain = entry.operands.iter().filter(|it| {
                    matches!(it.kind, MetadataKind::String(_) | MetadataKind::Value(_))
                });
                plain.map(|it| format!(", {}", self.module.source.slice(it.span))).collect()
            }
        };
        let text = format!("{}{rest}", short(name));
        let identity =
            irlaw_smt::digest((&text, Vec::from_iter(operands.iter().map(|it| it.identity))));
        let item = Item(Rc::new(Node {
            name: name.to_owned(),
            text,
            hint: entry.hint.clone(),
            operands,
            identity,
        }));
        self.known.insert((entry.span(), depth), item.clone());
        item
    }
}
