//! Reads calls.

use super::keywords::{self, FAST_MATH};
use super::operation::{Typed, check_fast_math};
use super::types::Signature;
use super::typing::Shown;
use super::verify::{self, Position};
use super::{Parser, Result, ensure};
use crate::{Attributes, Call, Flags, Name, Operand, Operation, Parts, Span, Tail, Type, Value};
use std::sync::Arc;

impl Parser<'_> {
    /// What follows `call`, or the word before it such as `tail`.
    pub fn call(&mut self, tail: Tail, mut opcode: Span) -> Result<Typed> {
        if tail != Tail::None {
            opcode = self.span();
            self.expect_word("call")?;
        }
        let flags = self.flags(FAST_MATH, opcode)?;
        let (ty, call) = self.call_site(tail, flags)?;
        check_fast_math(flags, &ty, opcode)?;
        Ok((ty, Operation::Call(call)))
    }

    /// The part that `call`, `invoke` and `callbr` share.
    pub fn call_site(&mut self, tail: Tail, flags: Flags) -> Result<(Type, Box<Call>)> {
        let convention = self.convention()?;
        let start = self.span();
        let return_attributes = self.attributes(Position::Result)?;
        let space = self.address_space()?.unwrap_or(self.context.layout.program_space());
        let (ty, signature) = self.callee_type()?;
        verify::attribute_types(&return_attributes, &ty, self.since(start))?;
        let (spelling, start) = (self.spelling(), self.span());
        let callee = self.callee(space)?;
        let (arguments, forwards) = self.variadic_list(Self::argument)?;
        let span = self.since(start);
        ensure!(
            !forwards || tail == Tail::MustTail,
            span,
            "only a `musttail` call passes on `...`"
        );
        let fixed_arguments = match &signature {
            Some(signature) => check_arguments(signature, &arguments, span)?,
            None => None,
        };
        let call = Box::new(Call {
            callee,
            arguments,
            fixed_arguments,
            flags,
            tail,
            convention,
            return_attributes,
            function_attributes: self.attributes(Position::Function)?,
            bundles: if self.eat(b'[') { self.list(b']', Self::bundle)? } else { Vec::new() },
        });
        if call.function_attributes.has("speculatable") {
            self.part.speculated.push((call.callee.value.clone(), span));
        }
        self.note_call(spelling, space, &ty, &call);
        Ok((ty, call))
    }

    /// Empty for the default, `ccc`.
    pub fn convention(&mut self) -> Result<Name> {
        let Some(word) = self.eat_with(|word| keywords::is_convention(word).then_some(word)) else {
            return Ok(Name::default());
        };
        let name = match word {
            "cc" => format!("cc{}", self.number::<u32>()?).into(),
            _ if self.at(b'(') => format!("{word}({})", self.parenthesized()?).into(),
            _ => Name::new(word),
        };
        Ok(if name == "ccc" || name == "cc0" { Name::default() } else { name })
    }

    fn callee(&mut self, space: u32) -> Result<Operand> {
        if !self.eat_word("asm") {
            return self.value(Type::Ptr(space));
        }
        let mut words = Vec::new();
        while let Some(word) = self.eat_with(|word| (!word.is_empty()).then_some(word)) {
            words.push(word.into());
        }
        words.push(self.string()?);
        self.expect(b',')?;
        words.push(self.string()?);
        let value = Value::other("asm", Parts { words, ..Parts::default() });
        Ok(Operand { ty: Type::Ptr(space), value })
    }

    pub fn argument(&mut self) -> Result<(Operand, Attributes)> {
        let start = self.span();
        let ty = self.ty()?;
        if matches!(&ty, Type::Other(name) if **name == "metadata") {
            let value = Value::Metadata(Arc::new(self.metadata()?));
            return Ok((Operand { ty, value }, Attributes::default()));
        }
        let attributes = self.attributes(Position::Parameter)?;
        verify::attribute_types(&attributes, &ty, self.since(start))?;
        Ok((self.value(ty)?, attributes))
    }

    /// `"align"(ptr %p, i64 16)`
    fn bundle(&mut self) -> Result<(Name, Vec<Operand>)> {
        let tag = self.string()?;
        self.expect(b'(')?;
        Ok((tag, self.list(b')', |parser| Ok(parser.argument()?.0))?))
    }
}

/// Checks a call against the function type written in it, and gives [`Call::fixed_arguments`].
fn check_arguments(
    signature: &Signature,
    arguments: &[(Operand, Attributes)],
    span: Span,
) -> Result<Option<usize>> {
    let (fixed, found) = (signature.parameters.len(), arguments.len());
    let fits = found == fixed || (signature.variadic && found > fixed);
    ensure!(fits, span, "the call's type takes {fixed} arguments, but it passes {found}");
    for (number, (ty, (argument, _))) in (1..).zip(signature.parameters.iter().zip(arguments)) {
        let (expected, found) = (Shown(ty), Shown(&argument.ty));
        ensure!(*ty == argument.ty, span, "argument {number} should be {expected}, but is {found}");
    }
    Ok(signature.variadic.then_some(fixed))
}
