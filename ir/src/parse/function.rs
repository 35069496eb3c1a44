//! Reads `define` and `declare`.

use super::verify::{self, Position};
use super::{Parser, Result, keywords};
use crate::lexer::Kind;
use crate::{Attribute, Attributes, Function, Name, Operand, Parameter, Span, Type, Value};
use std::sync::Arc;

type Clause = (Name, Operand);

impl<'a> Parser<'a> {
    pub fn function(&mut self) -> Result<()> {
        let (start, is_definition) = (self.span(), self.word() == "define");
        self.advance();
        self.scope.clear();
        let mut attachments = self.function_attachments()?;
        let (linkage, convention) = (without_default(self.linkage()), self.convention()?);
        let result_start = self.span();
        let (return_attributes, result) = (self.attributes(Position::Result)?, self.result_type()?);
        verify::attribute_types(&return_attributes, &result, self.since(result_start))?;
        let (name, name_span) = (self.name(), self.span());
        self.expect_kind(Kind::Global, "a function name such as `@f`")?;
        let (parameters, variadic) = self.variadic_list(Self::parameter)?;
        let (attributes, clauses, address_space) = self.function_clauses(start)?;
        attachments.append(&mut self.function_attachments()?);
        let body = is_definition.then(|| self.body(parameters.len(), &result)).transpose()?;
        self.part.function_names.push(name_span);
        let function = Function {
            name,
            linkage,
            convention,
            result,
            return_attributes,
            parameters,
            variadic,
            attributes,
            clauses: clauses.into(),
            address_space,
            attachments: attachments.into(),
            body,
            span: self.since(start),
        };
        verify::function(&function, &self.context.layout, name_span)?;
        self.part.functions.push(function);
        Ok(())
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let start = self.span();
        let (ty, attributes) = (self.ty()?, self.attributes(Position::Parameter)?);
        verify::attribute_types(&attributes, &ty, self.since(start))?;
        let key = (self.kind() == Kind::Local).then(|| self.key());
        let span = self.since(start);
        // So far, each slot is a parameter.
        let name = self.scope.define(key, Some(&ty), self.scope.slots.len(), span)?;
        Ok(Parameter { name, ty, attributes, span })
    }

    /// What follows the parameters: the attributes, the clauses and the function's address space.
    fn function_clauses(&mut self, start: Span) -> Result<(Attributes, Vec<Clause>, u32)> {
        let (mut space, mut clauses) = (self.context.layout.program_space(), Vec::new());
        let mut attributes = self.attributes(Position::Function)?;
        loop {
            let word = self.word();
            let marker = match word {
                "addrspace" => {
                    self.address_space().map(|it| space = it.unwrap_or(space)).map(|()| None)?
                }
                "gc" | "prefix" | "prologue" | "personality" | "section" => {
                    self.advance();
                    clauses.push((word.into(), self.clause_operand(word)?));
                    (word != "section").then(|| Attribute::Word(word.into()))
                }
                _ if self.placement()? => None,
                _ => return Ok((attributes, clauses, space)),
            };
            let more = self.attributes(Position::Function)?;
            if marker.is_some() || more.iter().len() > 0 {
                let all: Vec<_> =
                    attributes.iter().chain(&marker).chain(more.iter()).cloned().collect();
                self.spend(size_of_val(&all[..]), start)?;
                attributes = Attributes::new(all);
            }
        }
    }

    fn clause_operand(&mut self, word: &str) -> Result<Operand> {
        if !matches!(word, "gc" | "section") {
            return self.operand();
        }
        let bytes = self.bytes();
        self.expect_kind(Kind::String, "a string")?;
        let ty = Type::Array { len: bytes.len() as u64, element: Arc::new(Type::Int(8)) };
        Ok(Operand { ty, value: Value::String(bytes.into()) })
    }

    /// The linkage as written, or nothing. The words after it for the linker are dropped.
    pub fn linkage(&mut self) -> &'a str {
        let linkage = self.eat_with(|word| keywords::is_linkage(word).then_some(word));
        while keywords::is_visibility(self.word()) {
            self.advance();
        }
        linkage.unwrap_or_default()
    }

    /// Takes a clause that concerns only the linker, if one stands here.
    pub fn placement(&mut self) -> Result<bool> {
        if self.eat_word("partition") || self.eat_word("code_model") {
            self.string()?;
        } else if !self.eat_word("comdat") {
            return Ok(false);
        } else if self.at(b'(') {
            self.in_parentheses(|parser| {
                parser.expect_kind(Kind::Comdat, "a comdat such as `$f`")
            })?;
        }
        Ok(true)
    }
}

pub(super) fn without_default(linkage: &str) -> Name {
    Name::new(if linkage == "external" { "" } else { linkage })
}
