//! Reads operands and constants.

use super::keywords::{self, Opcode};
use super::typing::{self, Class, Shown};
use super::{Fault, Parser, Result, ensure};
use crate::lexer::Kind;
use crate::{Operand, Operation, Parts, Type, Value, Words};
use std::sync::Arc;

impl Parser<'_> {
    /// A type and a value.
    pub fn operand(&mut self) -> Result<Operand> {
        let ty = self.ty()?;
        self.value(ty)
    }

    /// A type in `class`, and a value.
    pub fn operand_in(&mut self, class: Class) -> Result<Operand> {
        let start = self.span();
        let ty = self.ty()?;
        class.check(&ty, self.since(start))?;
        self.value(ty)
    }

    /// The type `expected`, and a value.
    pub fn operand_of(&mut self, expected: &Type) -> Result<Operand> {
        let start = self.span();
        if !self.loose || self.at_leading_type() {
            typing::same(expected, &self.ty()?, self.since(start))?;
        }
        self.value(expected.clone())
    }

    /// A value whose type has been read.
    pub fn value(&mut self, ty: Type) -> Result<Operand> {
        let value = match self.kind() {
            Kind::Local => self.local(&ty)?,
            _ => self.constant(&ty)?,
        };
        Ok(Operand { ty, value })
    }

    pub fn constant(&mut self, ty: &Type) -> Result<Value> {
        match (self.kind(), ty) {
            (Kind::Global, Type::Ptr(space)) => {
                Ok(Value::Global(self.mention_global(*space).name.clone()))
            }
            (Kind::Word, _) => self.word_constant(ty),
            (Kind::Number, _) => self.literal(ty),
            _ => self.nested(|parser| parser.aggregate(ty)),
        }
    }

    fn not_a_value_of(&self, ty: &Type) -> Fault {
        self.expected(&format!("a value of type {}", Shown(ty)))
    }

    fn literal(&mut self, ty: &Type) -> Result<Value> {
        Ok(Value::Bits(match ty {
            Type::Int(bits) | Type::Byte(bits) => self.integer(*bits)?,
            Type::Float(kind) => self.float(*kind)?,
            _ => return Err(self.not_a_value_of(ty)),
        }))
    }

    fn word_constant(&mut self, ty: &Type) -> Result<Value> {
        let word = self.word();
        let value = match (word, ty) {
            ("poison", _) if (Class::DATA.holds)(ty) || is_token(ty) => Value::Poison,
            ("undef", _) if (Class::DATA.holds)(ty) || is_token(ty) => Value::Undef,
            ("zeroinitializer", _) if (Class::DATA.holds)(ty) || is_token(ty) => Value::Zero,
            ("null", Type::Ptr(_)) => Value::Zero,
            ("true", Type::Int(1) | Type::Byte(1)) => Value::Bits(Words::from_slice(&[1])),
            ("false", Type::Int(1) | Type::Byte(1)) => Value::Bits(Words::new()),
            ("none", _) if is_token(ty) => Value::other(word, Parts::default()),
            ("c", Type::Array { len, element }) => return self.byte_string(*len, element),
            ("splat", Type::Vector { element, .. }) => return self.splat(element),
            (_, Type::Ptr(_)) if keywords::is_special_pointer(word) => {
                return self.nested(|parser| parser.special_pointer(ty));
            }
            ("inf" | "nan" | "qnan" | "snan", _) => return self.literal(ty),
            _ if keywords::is_hexadecimal(word) => return self.literal(ty),
            _ => return self.expression_of(ty),
        };
        self.advance();
        Ok(value)
    }

    fn byte_string(&mut self, len: u64, element: &Type) -> Result<Value> {
        self.advance();
        let (bytes, span) = (self.bytes(), self.span());
        self.expect_kind(Kind::String, "a string")?;
        ensure!(
            matches!(element, Type::Int(8) | Type::Byte(8)),
            span,
            "a string is an array of `i8`"
        );
        let found = bytes.len();
        ensure!(found as u64 == len, span, "the type has {len} bytes, but the string has {found}");
        Ok(Value::String(bytes.into()))
    }

    fn splat(&mut self, element: &Type) -> Result<Value> {
        self.advance();
        let lane = self.nested(|parser| parser.in_parentheses(|it| it.operand_of(element)))?;
        Ok(Value::Splat(Arc::new(lane)))
    }

    /// `blockaddress(...)`, `ptrauth (...)`, `no_cfi @f` and the like.
    fn special_pointer(&mut self, ty: &Type) -> Result<Value> {
        let (keyword, mut parts) = (self.word(), Parts::default());
        self.advance();
        match keyword {
            "ptrauth" => {
                self.expect(b'(')?;
                parts.operands = self.list(b')', Self::operand)?;
            }
            "blockaddress" => self.in_parentheses(|parser| {
                parts.operands.push(parser.value(ty.clone())?);
                parser.expect(b',')?;
                parts.words.push(parser.name());
                parser.expect_kind(Kind::Local, "a block such as `%entry`")
            })?,
            _ => parts.operands.push(self.value(ty.clone())?),
        }
        Ok(Value::other(keyword, parts))
    }

    fn aggregate(&mut self, ty: &Type) -> Result<Value> {
        let start = self.span();
        let (marks, count): (&[u8], u64) = match ty {
            Type::Vector { lanes, scalable: false, .. } => (b"<>", (*lanes).into()),
            Type::Array { len, .. } => (b"[]", *len),
            Type::Struct(body) if body.packed => (b"<{}>", body.fields.len() as u64),
            Type::Struct(body) => (b"{}", body.fields.len() as u64),
            _ => return Err(self.not_a_value_of(ty)),
        };
        let (open, close) = marks.split_at(marks.len() / 2);
        if !open.iter().all(|mark| self.eat(*mark)) {
            return Err(self.not_a_value_of(ty));
        }
        let mut found = 0;
        let elements = self.list(close[0], |parser| {
            ensure!(found < count, parser.span(), "{} has no room for this element", Shown(ty));
            found += 1;
            parser.operand_of(typing::member(ty, found - 1).unwrap_or(ty.scalar()))
        })?;
        close[1..].iter().try_for_each(|mark| self.expect(*mark))?;
        let span = self.since(start);
        ensure!(found == count, span, "{} has {count} elements, but this has {found}", Shown(ty));
        Ok(Value::Aggregate(elements.into()))
    }

    fn expression_of(&mut self, ty: &Type) -> Result<Value> {
        let start = self.span();
        let Some(expression) = self.expression()? else { return Err(self.not_a_value_of(ty)) };
        typing::same(ty, &expression.ty, self.since(start))?;
        Ok(expression.value)
    }

    /// A constant expression, if one starts here. Those that LLVM has since removed are read too.
    pub fn expression(&mut self) -> Result<Option<Operand>> {
        let span = self.span();
        let Some(Opcode::Pure(opcode)) = keywords::opcode(self.word()) else { return Ok(None) };
        self.advance();
        let (ty, operation) = self.nested(|parser| parser.pure_operation(opcode, span))?;
        self.expect(b')')?;
        let value = match operation {
            Operation::Other { opcode, parts, .. } => Value::other(&opcode, *parts),
            _ => Value::Expression(Arc::new(operation)),
        };
        Ok(Some(Operand { ty, value }))
    }

    /// Whether the parser is inside a constant, where no local value can stand.
    pub fn in_constant(&self) -> bool {
        self.depth > 0
    }
}

fn is_token(ty: &Type) -> bool {
    matches!(ty, Type::Other(name) if **name == "token")
}
