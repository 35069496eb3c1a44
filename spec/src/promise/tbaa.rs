//! `!tbaa`: accesses of unrelated types do not alias.

use crate::attribute::metadata_number;
use irlaw_ir::{Metadata, MetadataKind, Module};
use std::hash::{Hash, Hasher};

/// A `!tbaa` tag.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Typed {
    /// The types that the access lies in, each with the offset into it, from the base type down to
    /// the root.
    path: Vec<(u64, u64)>,
}

impl Typed {
    /// Accesses under different roots may alias. Otherwise one must lie in the other's base type, at
    /// the same offset.
    pub fn may_alias(&self, other: &Typed) -> bool {
        let inside = |a: &Typed, b: &Typed| {
            a.path.iter().find(|step| step.0 == b.path[0].0).map(|step| step.1 == b.path[0].1)
        };
        let root = |typed: &Typed| typed.path.last().map(|step| step.0);
        root(self) != root(other)
            || inside(self, other).or_else(|| inside(other, self)).unwrap_or(false)
    }

    /// Reads a tag `!{base, access, offset}`. A type is `!{name, field, offset, ...}`, where a
    /// scalar's one field is its parent.
    pub fn read(module: &Module, tag: &Metadata) -> Option<Typed> {
        let [base, _, offset, rest @ ..] = module.tuple(tag)? else { return None };
        if rest.iter().any(|constant| metadata_number(constant) != Some(0)) {
            return None;
        }
        let (mut node, mut offset, mut path) = (base, metadata_number(offset)?, Vec::new());
        while path.len() < 1024 {
            path.push((identity(module, node)?, offset));
            let (name, fields) = module.tuple(node)?.split_first()?;
            let fields = fields
                .chunks(2)
                .map(|field| Some((&field[0], field.get(1).map_or(Some(0), metadata_number)?)));
            let fields: Vec<(&Metadata, u64)> = fields.collect::<Option<_>>()?;
            match fields.iter().rfind(|field| field.1 <= offset) {
                _ if !matches!(name.kind, MetadataKind::String(_)) => return None,
                Some(field) => (node, offset) = (field.0, offset - field.1),
                None => return fields.is_empty().then_some(Typed { path }),
            }
        }
        None
    }
}

/// LLVM makes one node of equal ones that are not `distinct`. So a type is known by its name, and
/// by the names and offsets of its fields.
fn identity(module: &Module, node: &Metadata) -> Option<u64> {
    let id = reference(node)?;
    let MetadataKind::Tuple { distinct, operands } = &module.node(id)?.kind else { return None };
    let part = |operand| {
        let named = module.tuple(operand).and_then(<[_]>::first).unwrap_or(operand);
        let name = if let MetadataKind::String(name) = &named.kind { Some(name) } else { None };
        (name, metadata_number(operand))
    };
    let mut hasher = std::hash::DefaultHasher::new();
    (distinct.then_some(id), Vec::from_iter(operands.iter().map(part))).hash(&mut hasher);
    Some(hasher.finish())
}

pub fn reference(metadata: &Metadata) -> Option<u32> {
    if let MetadataKind::Reference(id) = metadata.kind { Some(id) } else { None }
}
