//! What recent instructions gave, so that the source may repeat one and the target may run one later.

use super::graph::{Form, Graph, Id, Ids, Origin, are_apart};
use irlaw_ir::{DataLayout, Type};
use irlaw_spec::promise::Typed;

const MOST: usize = 48;

/// Bytes that an access of the source has touched.
#[derive(Clone, PartialEq)]
pub struct Bytes {
    pub pointer: Id,
    pub size: u64,
    pub tag: Option<Typed>,
}

#[derive(Clone, PartialEq)]
pub struct Entry {
    pub form: Form,
    pub operands: Ids,
    /// It refines what the source gets from this form and these operands.
    pub value: Id,
    /// Whether nothing is left to expose by running it again.
    pub exposes: bool,
    /// For a load: the bytes that hold the value.
    pub bytes: Option<Bytes>,
    /// Whether only its `!tbaa` tag has kept it past a store.
    pub rests_on_tag: bool,
    /// The source's line, if the source has run it and the target may still do so, once.
    pub owed: Option<usize>,
    /// Whether the source may take the value again.
    pub repeats: bool,
}

#[derive(Clone, Default)]
pub struct Recall(pub Vec<Entry>);

impl Recall {
    pub fn add(&mut self, entry: Entry) {
        self.0.retain(|it| it.repeats || it.owed.is_some());
        if self.0.len() == MOST {
            self.0.remove(0);
        }
        self.0.push(entry);
    }

    /// The value of an earlier entry that the source may take for `own`.
    pub fn repeated(&self, own: &Entry) -> Option<Id> {
        let fits = |it: &&Entry| {
            it.repeats
                && (it.form, &it.operands) == (own.form, &own.operands)
                && (it.exposes || !own.exposes)
                && (!it.rests_on_tag || it.bytes == own.bytes)
        };
        self.0.iter().rfind(fits).map(|it| it.value)
    }

    /// The target may no longer run what the source has, unless that is a load.
    pub fn forgive_choices(&mut self) {
        self.0.iter_mut().filter(|it| it.bytes.is_none()).for_each(|it| it.owed = None);
    }

    pub fn forget_memory(&mut self) {
        self.0.retain(|it| it.bytes.is_none());
        self.forgive_choices();
    }

    /// Keeps what a plain store to `written` cannot change.
    pub fn note_store(&mut self, written: &Bytes, graph: &Graph, layout: &DataLayout) {
        let (root, start) = graph.root(written.pointer, layout);
        self.0.retain_mut(|entry| {
            let Some(bytes) = &entry.bytes else { return true };
            let (own_root, own_start) = graph.root(bytes.pointer, layout);
            let is_apart = match (start.zip(own_start), graph.ty(root)) {
                (Some((a, b)), Type::Ptr(space)) if root == own_root => {
                    are_apart(layout, *space, (a, written.size), (b, bytes.size))
                }
                _ => {
                    let origins = [root, own_root].map(|it| graph.origin(it));
                    root != own_root
                        && origins.contains(&Origin::Stack)
                        && !origins.contains(&Origin::Other)
                }
            };
            let tags = written.tag.as_ref().zip(bytes.tag.as_ref());
            entry.rests_on_tag |= !is_apart;
            is_apart || root != own_root && tags.is_some_and(|(a, b)| !a.may_alias(b))
        });
    }
}
