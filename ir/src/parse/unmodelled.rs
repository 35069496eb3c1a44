//! The instructions that have no variant of their own: exceptions, atomics and the like. Each
//! reader fills in the [`Parts`], and gives the result's type or the successors.

use super::keywords::Unmodelled;
use super::operation::Typed;
use super::types::other;
use super::typing::Class;
use super::{Parser, Result};
use crate::lexer::Kind;
use crate::{BlockId, Flags, Operation, Parts, Span, StructType, Tail, Type};
use std::sync::Arc;

/// An operation that is no terminator.
pub(super) fn unmodelled(keyword: &str, parts: Parts) -> Operation {
    Operation::Other { opcode: keyword.into(), successors: Box::default(), parts: parts.into() }
}

impl Parser<'_> {
    pub fn unmodelled(&mut self, opcode: Unmodelled, span: Span) -> Result<Typed> {
        let mut parts = Box::<Parts>::default();
        let (ty, successors) = match opcode {
            Unmodelled::Invoke => {
                let ty = self.branching_call(&mut parts)?;
                (ty, vec![self.label_after("to")?, self.label_after("unwind")?])
            }
            Unmodelled::CallBr => {
                let ty = self.branching_call(&mut parts)?;
                (ty, [vec![self.label_after("to")?], self.labels()?].concat())
            }
            Unmodelled::IndirectBr => {
                parts.operands.push(self.operand_in(Class::POINTER)?);
                self.expect(b',')?;
                (Type::Void, self.labels()?)
            }
            Unmodelled::Resume => {
                parts.operands.push(self.operand()?);
                (Type::Void, Vec::new())
            }
            Unmodelled::CatchSwitch => {
                self.token_after("within", &mut parts)?;
                let mut successors = self.labels()?;
                successors.extend(self.unwind_target(&mut parts)?);
                (other("token"), successors)
            }
            Unmodelled::CatchRet => {
                self.token_after("from", &mut parts)?;
                (Type::Void, vec![self.label_after("to")?])
            }
            Unmodelled::CleanupRet => {
                self.token_after("from", &mut parts)?;
                (Type::Void, Vec::from_iter(self.unwind_target(&mut parts)?))
            }
            Unmodelled::LandingPad => (self.landing_pad(&mut parts)?, Vec::new()),
            Unmodelled::Pad => (self.pad(&mut parts)?, Vec::new()),
            Unmodelled::Fence => {
                parts.orderings.push(self.ordering()?);
                (Type::Void, Vec::new())
            }
            Unmodelled::CmpXchg => (self.compare_exchange(&mut parts)?, Vec::new()),
            Unmodelled::AtomicRmw => (self.read_modify_write(&mut parts)?, Vec::new()),
            Unmodelled::VaArg => {
                parts.operands.push(self.operand()?);
                self.expect(b',')?;
                (self.ty()?, Vec::new())
            }
        };
        let (opcode, successors) = (self.slice(span).into(), successors.into());
        Ok((ty, Operation::Other { opcode, successors, parts }))
    }

    /// Takes `word` if it stands here, and keeps it.
    fn keep_word(&mut self, word: &str, parts: &mut Parts) -> bool {
        let found = self.eat_word(word);
        parts.words.extend(found.then(|| word.into()));
        found
    }

    fn label_after(&mut self, word: &str) -> Result<BlockId> {
        self.expect_word(word)?;
        self.label()
    }

    fn token_after(&mut self, word: &str, parts: &mut Parts) -> Result<()> {
        self.expect_word(word)?;
        parts.operands.push(self.value(other("token"))?);
        Ok(())
    }

    fn labels(&mut self) -> Result<Vec<BlockId>> {
        self.expect(b'[')?;
        self.list(b']', Self::label)
    }

    /// `unwind label %name` or `unwind to caller`
    fn unwind_target(&mut self, parts: &mut Parts) -> Result<Option<BlockId>> {
        self.expect_word("unwind")?;
        if !self.eat_word("to") {
            return self.label().map(Some);
        }
        parts.words.push("caller".into());
        self.expect_word("caller").map(|()| None)
    }

    fn branching_call(&mut self, parts: &mut Parts) -> Result<Type> {
        let (ty, call) = self.call_site(Tail::None, Flags::NONE)?;
        parts.call = Some(call);
        Ok(ty)
    }

    fn landing_pad(&mut self, parts: &mut Parts) -> Result<Type> {
        let ty = self.ty()?;
        self.keep_word("cleanup", parts);
        while self.keep_word("catch", parts) || self.keep_word("filter", parts) {
            parts.operands.push(self.operand()?);
        }
        Ok(ty)
    }

    fn pad(&mut self, parts: &mut Parts) -> Result<Type> {
        self.token_after("within", parts)?;
        self.expect(b'[')?;
        parts.operands.extend(self.list(b']', |parser| Ok(parser.argument()?.0))?);
        Ok(other("token"))
    }

    fn compare_exchange(&mut self, parts: &mut Parts) -> Result<Type> {
        self.keep_word("weak", parts);
        self.keep_word("volatile", parts);
        let (pointer, old) = (self.operand_in(Class::POINTER)?, self.next_operand(Class::DATA)?);
        let ty = old.ty.clone();
        parts.operands = vec![pointer, old, self.next_operand_of(&ty)?];
        parts.orderings = vec![self.ordering()?, self.ordering()?];
        parts.align = self.trailing_alignment()?;
        Ok(Type::Struct(Arc::new(StructType { packed: false, fields: vec![ty, Type::Int(1)] })))
    }

    fn read_modify_write(&mut self, parts: &mut Parts) -> Result<Type> {
        self.keep_word("volatile", parts);
        self.keep_word("elementwise", parts);
        parts.words.push(self.word().into());
        self.expect_kind(Kind::Word, "an operation such as `add`")?;
        parts.operands = vec![self.operand_in(Class::POINTER)?, self.next_operand(Class::DATA)?];
        parts.orderings.push(self.ordering()?);
        parts.align = self.trailing_alignment()?;
        Ok(parts.operands[1].ty.clone())
    }
}
