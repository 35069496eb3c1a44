//! `alloca`, `load`, `store` and `getelementptr`.

use super::keywords;
use super::operation::Typed;
use super::typing::{self, Class, Shown};
use super::unmodelled::unmodelled;
use super::{Fault, Parser, Result, ensure};
use crate::{Access, Flags, Name, Operand, Operation, Ordering, Parts, Span, Type, Value};

impl Parser<'_> {
    /// The number after `align`, in bytes.
    pub fn alignment(&mut self) -> Result<u64> {
        let span = self.span();
        let bytes: u64 = self.number()?;
        let valid = bytes.is_power_of_two() && bytes <= 1 << 32;
        ensure!(valid, span, "an alignment must be a power of two, up to 2^32");
        Ok(bytes)
    }

    /// `, align 4`, if it is there.
    pub fn trailing_alignment(&mut self) -> Result<Option<u64>> {
        if !self.eat_operand_comma() {
            return Ok(None);
        }
        self.expect_word("align")?;
        self.alignment().map(Some)
    }

    pub fn alloca(&mut self) -> Result<Typed> {
        let mut words: Vec<Name> = Vec::new();
        while let word @ ("inalloca" | "swifterror") = self.word() {
            words.push(word.into());
            self.advance();
        }
        let allocated = self.sized_type()?;
        let (mut count, mut align, mut space) = (None, None, None);
        while space.is_none() && self.eat_operand_comma() {
            match self.word() {
                "addrspace" => space = self.address_space()?,
                _ if align.is_some() => return Err(self.expected("`addrspace` or an attachment")),
                word if word == "align" || count.is_some() => {
                    self.expect_word("align")?;
                    align = Some(self.alignment()?);
                }
                _ => count = Some(self.operand_in(Class::INTEGER)?),
            }
        }
        let operation = match words.pop() {
            None => Operation::Alloca { allocated, count, align },
            Some(keyword) => {
                let (allocated, operands) = (Some(allocated), Vec::from_iter(count));
                unmodelled(
                    &keyword,
                    Parts { allocated, operands, align, words, ..Parts::default() },
                )
            }
        };
        Ok((Type::Ptr(space.unwrap_or(0)), operation))
    }

    pub fn load(&mut self) -> Result<Typed> {
        let (ty, pointer, access) = self.access(Self::sized_type)?;
        Ok((ty, Operation::Load { pointer, access }))
    }

    pub fn store(&mut self) -> Result<Typed> {
        let (value, pointer, access) = self.access(|parser| {
            let ty = parser.sized_type()?;
            parser.value(ty)
        })?;
        Ok((Type::Void, Operation::Store { value, pointer, access }))
    }

    /// `[atomic] [volatile] first, ptr %p [ordering] [, align 4]`
    fn access<T>(&mut self, first: fn(&mut Self) -> Result<T>) -> Result<(T, Operand, Access)> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let elementwise = atomic && self.eat_word("elementwise");
        let first = first(self)?;
        let pointer = self.next_operand(Class::POINTER)?;
        let ordering = atomic.then(|| self.ordering().map(Box::new)).transpose()?;
        let align = self.trailing_alignment()?;
        Ok((first, pointer, Access { align, volatile, atomic, elementwise, ordering }))
    }

    /// `[syncscope("agent")] seq_cst`
    pub fn ordering(&mut self) -> Result<Ordering> {
        let scope = self.eat_word("syncscope").then(|| self.in_parentheses(Self::string));
        let scope = scope.transpose()?.unwrap_or_default();
        let strength = self.eat_with(keywords::strength);
        let strength = strength.ok_or_else(|| self.expected("an ordering such as `seq_cst`"))?;
        Ok(Ordering { scope, strength })
    }

    pub fn get_element_ptr(&mut self, flags: Flags) -> Result<Typed> {
        // The ends of `inrange(-8, 8)`, or in older text the number of the index that has the word.
        let mut range: Vec<Name> = Vec::new();
        if self.in_constant() && self.eat_word("inrange") {
            range.extend(self.parenthesized()?.split(',').map(|end| end.trim().into()));
        }
        self.open_operands()?;
        let source_span = self.span();
        let source = self.ty()?;
        let base = self.next_operand(Class::POINTERS)?;
        let (mut ty, mut reached, mut indices) = (base.ty.clone(), &source, Vec::new());
        while self.eat_operand_comma() {
            if self.in_constant() && self.eat_word("inrange") {
                range.push(indices.len().to_string().into());
            }
            let start = self.span();
            let index = self.operand_in(Class::INTEGERS)?;
            let span = self.since(start);
            match (typing::lanes(&ty), typing::lanes(&index.ty)) {
                (None, _) => ty = self.shaped_like(&index.ty, ty),
                (ours, its) => ensure!(its.is_none() || ours == its, span, "the lanes differ"),
            }
            match indices.is_empty() {
                true => {
                    ensure!(self.is_sized(&source), source_span, "{} has no size", Shown(&source))
                }
                false => reached = step_into(reached, &index, span)?,
            }
            indices.push(index);
        }
        let operation = Operation::GetElementPtr { flags, source, base, indices: indices.into() };
        if range.is_empty() {
            return Ok((ty, operation));
        }
        let operands = vec![Operand { ty: ty.clone(), value: Value::Expression(operation.into()) }];
        Ok((ty, unmodelled("inrange", Parts { operands, words: range, ..Parts::default() })))
    }
}

/// The type that an index of `getelementptr`, other than the first, leads to.
fn step_into<'t>(ty: &'t Type, index: &Operand, span: Span) -> Result<&'t Type> {
    let fault = |cause: &str| Fault::new(span, format!("{} {cause}", Shown(ty)));
    match ty {
        Type::Array { element, .. } | Type::Vector { element, .. } => Ok(element),
        Type::Struct(_) => {
            let field =
                typing::uniform_integer(index).filter(|_| *index.ty.scalar() == Type::Int(32));
            let field =
                field.ok_or_else(|| fault("is a struct, so its index is an `i32` constant"))?;
            typing::member(ty, field).ok_or_else(|| fault(&format!("has no field {field}")))
        }
        _ => Err(fault("has no members for this index to select")),
    }
}
