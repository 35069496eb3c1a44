//! The local names of a function.
//!
//! A name can be used before it is defined. So while a body is read, each [`LocalId`] and
//! [`BlockId`] in it is the index of a [`Slot`], and [`super::ssa`] puts the real ones in afterwards.

use super::cursor::{is_literal, unquoted};
use super::typing::Shown;
use super::{Fault, Parser, Result, ensure};
use crate::diagnostic::head;
use crate::lexer::Kind;
use crate::{BlockId, Instruction, LocalId, Name, Operand, Parts, Span, Type, Value, quote};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// `%1` and `%"1"` are different names.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Number(u32),
    Text(Cow<'a, str>),
}

pub(super) struct Slot {
    /// `None` for a block.
    ty: Option<Type>,
    /// The real [`LocalId`] or [`BlockId`].
    pub definition: Option<u32>,
    pub first_mention: Span,
}

/// A use that the definition must dominate.
pub(super) struct Use {
    pub slot: u32,
    pub instruction: u32,
    /// In a `phi`, the slot of the block that the value comes from.
    pub edge: Option<u32>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    by_name: FxHashMap<Key<'a>, u32>,
    pub slots: Vec<Slot>,
    pub uses: Vec<Use>,
    pub instructions: Vec<Instruction>,
    next_number: u32,
    pub in_body: bool,
}

fn describe(ty: Option<&Type>) -> String {
    ty.map_or("a block".into(), |ty| Shown(ty).to_string())
}

impl Key<'_> {
    fn name(&self) -> Name {
        match self {
            Key::Number(number) => Name::new_inline(itoa::Buffer::new().format(*number)),
            Key::Text(text) => Name::new(text),
        }
    }

    fn shown(&self) -> String {
        format!("`%{}`", head(&quote(&self.name()), 40))
    }
}

impl<'a> Scope<'a> {
    /// Starts the next function, and keeps the allocations.
    pub fn clear(&mut self) {
        self.by_name.clear();
        self.slots.clear();
        self.uses.clear();
        self.next_number = 0;
    }

    fn slot(&mut self, key: &Key<'a>, ty: Option<&Type>, span: Span) -> u32 {
        *self.by_name.entry(key.clone()).or_insert_with(|| {
            self.slots.push(Slot { ty: ty.cloned(), definition: None, first_mention: span });
            self.slots.len() as u32 - 1
        })
    }

    fn mention(&mut self, key: &Key<'a>, ty: Option<&Type>, span: Span) -> Result<u32> {
        let index = self.slot(key, ty, span);
        let slot = &self.slots[index as usize];
        if slot.ty.as_ref() == ty {
            return Ok(index);
        }
        let verb = if slot.definition.is_some() { "is" } else { "was used before as" };
        let (known, here) = (describe(slot.ty.as_ref()), describe(ty));
        Err(Fault::new(span, format!("{} {verb} {known}, but is used here as {here}", key.shown())))
    }

    /// Defines a value of type `ty`, or a block. What has no name takes the next number.
    pub fn define(
        &mut self,
        key: Option<Key<'a>>,
        ty: Option<&Type>,
        id: usize,
        span: Span,
    ) -> Result<Name> {
        let next = self.next_number;
        let key = key.unwrap_or(Key::Number(next));
        if let Key::Number(number) = key {
            ensure!(
                number >= next,
                span,
                "`%{number}` is taken or out of order: the next free number is {next} \
                 (parameters and blocks without a name take one too)"
            );
            self.next_number = number.saturating_add(1);
        }
        let index = self.slot(&key, ty, span);
        let slot = &mut self.slots[index as usize];
        ensure!(slot.definition.is_none(), span, "{} is defined twice", key.shown());
        ensure!(
            slot.ty.as_ref() == ty,
            slot.first_mention,
            "{} is {}, but is used here as {}",
            key.shown(),
            describe(ty),
            describe(slot.ty.as_ref())
        );
        slot.definition = Some(id as u32);
        Ok(key.name())
    }

    pub fn last_use_is_on_edge_from(&mut self, block: BlockId) {
        if let Some(last) = self.uses.last_mut() {
            last.edge = Some(block.0);
        }
    }
}

impl<'a> Parser<'a> {
    /// Takes a local name or a label.
    pub fn key(&mut self) -> Key<'a> {
        let text = self.bare_spelling();
        let key = match text.as_bytes() {
            [b'0'..=b'9', ..] => text.parse().map_or(Key::Text(text.into()), Key::Number),
            [b'"', ..] if is_literal(text) => Key::Text(unquoted(text).into()),
            [b'"' | b'$', ..] => Key::Text(self.name().to_string().into()),
            _ => Key::Text(text.into()),
        };
        self.advance();
        key
    }

    pub fn local(&mut self, ty: &Type) -> Result<Value> {
        let span = self.span();
        ensure!(
            self.scope.in_body && !self.in_constant(),
            span,
            "a constant cannot use a local value"
        );
        if matches!(ty, Type::Other(name) if **name == "label") {
            let words = vec![self.name()];
            self.block_name()?;
            return Ok(Value::other("label", Parts { words, ..Parts::default() }));
        }
        let key = self.key();
        let slot = self.scope.mention(&key, Some(ty), span)?;
        let instruction = self.scope.instructions.len() as u32;
        self.scope.uses.push(Use { slot, instruction, edge: None, span });
        Ok(Value::Local(LocalId(slot)))
    }

    /// An operand inside metadata. Its definition need not dominate it.
    pub fn metadata_value(&mut self) -> Result<Operand> {
        let uses = self.scope.uses.len();
        let operand = self.operand()?;
        self.scope.uses.truncate(uses);
        Ok(operand)
    }

    pub fn block_name(&mut self) -> Result<BlockId> {
        if self.kind() != Kind::Local {
            return Err(self.expected("a block such as `%entry`"));
        }
        let span = self.span();
        let key = self.key();
        self.scope.mention(&key, None, span).map(BlockId)
    }
}
