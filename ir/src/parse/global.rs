//! Reads global variables, aliases and ifuncs.

use super::function::without_default;
use super::typing::Class;
use super::verify::{self, Position};
use super::{Fault, Parser, Result};
use crate::lexer::Kind;
use crate::{Attribute, Attributes, Global, GlobalKind, Name, Operand, Type};

fn global_kind(word: &str) -> Option<GlobalKind> {
    match word {
        "global" => Some(GlobalKind::Variable),
        "constant" => Some(GlobalKind::Constant),
        "alias" => Some(GlobalKind::Alias),
        "ifunc" => Some(GlobalKind::IFunc),
        _ => None,
    }
}

impl Parser<'_> {
    pub fn global(&mut self) -> Result<()> {
        let (name, start) = (self.name(), self.span());
        self.advance();
        self.expect(b'=')?;
        let linkage = self.linkage();
        let mut attributes = self.global_words()?;
        let mut address_space = self.address_space()?.unwrap_or(0);
        attributes.append(&mut self.global_words()?);
        let kind =
            self.eat_with(global_kind).ok_or_else(|| self.expected("`global` or `constant`"))?;
        let (ty, initializer) = match kind {
            GlobalKind::Alias | GlobalKind::IFunc => {
                let (ty, (target, space)) = (self.any_type()?, self.aliasee()?);
                address_space = space;
                (ty, Some(target))
            }
            _ if matches!(linkage, "external" | "extern_weak") => (self.ty()?, None),
            _ => {
                let ty = self.sized_type()?;
                (ty.clone(), Some(self.value(ty)?))
            }
        };
        let (mut align, mut section, mut attachments) = (None, Name::default(), Vec::new());
        while self.eat(b',') {
            if self.kind() == Kind::MetadataName {
                attachments.push(self.attachment()?);
            } else if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.eat_word("section") {
                section = self.string()?;
            } else if !self.placement()? {
                attributes.push(Attribute::Word(self.word().into()));
                self.expect_kind(Kind::Word, "a clause such as `align 4`")?;
            }
        }
        attributes.extend(self.attributes(Position::Anywhere)?.iter().cloned());
        self.spend(size_of_val(&attributes[..]), start)?;
        let global = Global {
            name,
            kind,
            linkage: without_default(linkage),
            ty,
            address_space,
            initializer,
            align,
            section,
            attributes: Attributes::new(attributes),
            attachments: attachments.into(),
            span: self.since(start),
        };
        verify::global(&global)?;
        self.part.globals.push(global);
        Ok(())
    }

    fn global_words(&mut self) -> Result<Vec<Attribute>> {
        let mut words = Vec::new();
        while let word @ ("thread_local"
        | "unnamed_addr"
        | "local_unnamed_addr"
        | "externally_initialized") = self.word()
        {
            words.push(Attribute::Word(word.into()));
            self.advance();
            if word == "thread_local" && self.at(b'(') {
                self.parenthesized()?;
            }
        }
        Ok(words)
    }

    /// What an alias stands for, and its address space. An expression has no type before it.
    fn aliasee(&mut self) -> Result<(Operand, u32)> {
        self.expect(b',')?;
        let start = self.span();
        let target = match self.expression()? {
            Some(expression) => expression,
            None => self.operand_in(Class::POINTER)?,
        };
        match target.ty {
            Type::Ptr(space) => Ok((target, space)),
            _ => Err(Fault::new(self.since(start), "an alias must stand for a pointer")),
        }
    }
}
