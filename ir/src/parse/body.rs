//! Reads the blocks of a function.

use super::keywords::{self, Opcode};
use super::verify::Claim;
use super::{Fault, Parser, Result, ensure, ssa};
use crate::lexer::Kind;
use crate::{Block, Body, Instruction, Type};

impl Parser<'_> {
    /// From `{` to `}`. The parameters are already in scope.
    pub fn body(&mut self, parameters: usize, result: &Type) -> Result<Body> {
        self.expect(b'{')?;
        self.scope.in_body = true;
        let mut blocks = Vec::with_capacity(1);
        while blocks.is_empty() || !(self.at(b'}') || self.word() == "uselistorder") {
            blocks.push(self.block(blocks.len(), parameters, result)?);
        }
        self.scope.in_body = false;
        while self.word() == "uselistorder" {
            self.use_list_order()?;
        }
        self.expect(b'}')?;
        // The body gets an allocation of its exact size, and the buffer is used again.
        let mut instructions = Vec::with_capacity(self.scope.instructions.len());
        instructions.append(&mut self.scope.instructions);
        let mut body = Body { blocks, instructions };
        ssa::finish(&mut body, parameters, &self.scope, self.context.source)?;
        Ok(body)
    }

    fn block(&mut self, id: usize, parameters: usize, result: &Type) -> Result<Block> {
        let span = self.span();
        let key = (self.kind() == Kind::Label).then(|| self.key());
        let name = self.scope.define(key, None, id, span)?;
        let start = self.scope.instructions.len();
        while !self.instruction(parameters, result)?.is_terminator() {}
        Ok(Block { name, instructions: start..self.scope.instructions.len() })
    }

    fn instruction(&mut self, parameters: usize, result: &Type) -> Result<Opcode> {
        while self.kind() == Kind::Record && self.spelling().starts_with("#dbg_") {
            self.advance();
            self.parenthesized()?;
        }
        let start = self.span();
        let key = (self.kind() == Kind::Local).then(|| self.key());
        if key.is_some() {
            self.expect(b'=')?;
        }
        let opcode = keywords::opcode(self.word()).ok_or_else(|| self.no_instruction())?;
        let (ty, operation) = self.operation(opcode, result)?;
        let mut attachments = Vec::new();
        while self.eat(b',') {
            attachments.reserve_exact(usize::from(attachments.is_empty()));
            attachments.push(self.attachment()?);
        }
        self.part
            .claims
            .extend(attachments.iter().filter_map(|it| Claim::new(it, &operation, &ty)));
        let name = if matches!(ty, Type::Void) {
            ensure!(key.is_none(), start, "this instruction has no result to name");
            Default::default()
        } else {
            self.scope.define(key, Some(&ty), parameters + self.scope.instructions.len(), start)?
        };
        let (attachments, span) = (attachments.into(), self.since(start));
        self.scope.instructions.push(Instruction { name, ty, operation, attachments, span });
        Ok(opcode)
    }

    fn no_instruction(&self) -> Fault {
        match (self.kind(), self.word()) {
            (Kind::Label | Kind::Mark(b'}'), _) => {
                self.expected("a terminator such as `ret` or `br` to end the block")
            }
            (Kind::End, _) | (_, "define" | "declare") => self.expected("an instruction or `}`"),
            _ => self.expected("an instruction"),
        }
    }
}
