//! Reads types.

use super::cursor::check_depth;
use super::named_types::{self, check_parts};
use super::typing::Shown;
use super::{Fault, Parser, Result, ensure};
use crate::lexer::Kind;
use crate::{FloatKind, Name, StructType, Type, limits};
use std::sync::Arc;

/// The parameters of a function type.
pub(super) struct Signature {
    pub parameters: Vec<Type>,
    pub variadic: bool,
}

/// A result type, and the parameters if they are written.
pub(super) type FunctionType = (Type, Option<Arc<Signature>>);

pub(super) fn other(spelling: &str) -> Type {
    Type::Other(Arc::new(Name::new(spelling)))
}

fn keyword_type(word: &str) -> Option<Type> {
    Some(match word {
        "ptr" => Type::Ptr(0),
        "void" => Type::Void,
        "half" => Type::Float(FloatKind::Half),
        "bfloat" => Type::Float(FloatKind::BFloat),
        "float" => Type::Float(FloatKind::Float),
        "double" => Type::Float(FloatKind::Double),
        "x86_fp80" => Type::Float(FloatKind::X86Fp80),
        "fp128" => Type::Float(FloatKind::Fp128),
        "ppc_fp128" => Type::Float(FloatKind::PpcFp128),
        "x86_mmx" => Type::vector(1, Type::Int(64)),
        "label" | "token" | "metadata" | "x86_amx" => other(word),
        _ => return None,
    })
}

/// The width in `i32` or `b8`.
fn width(word: &str) -> Option<u32> {
    let [b'i' | b'b', digits @ ..] = word.as_bytes() else { return None };
    let push = |width: u32, digit: &u8| {
        digit
            .is_ascii_digit()
            .then(|| width.saturating_mul(10).saturating_add((digit - b'0').into()))
    };
    digits.iter().try_fold(0, push).filter(|_| !digits.is_empty())
}

pub(super) fn starts_type(word: &str) -> bool {
    width(word).is_some() || word == "target" || keyword_type(word).is_some()
}

impl Parser<'_> {
    /// Any type but `void`.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let start = self.span();
        let ty = self.result_type()?;
        ensure!(!matches!(ty, Type::Void), start, "only a function's result can be `void`");
        Ok(ty)
    }

    pub fn result_type(&mut self) -> Result<Type> {
        let start = self.span();
        let outer_parts = std::mem::replace(&mut self.type_parts, 1);
        let base = self.base_type();
        if base.is_err() || !(self.at(b'(') || self.at_pointer_suffix()) {
            self.type_parts += outer_parts;
            return base;
        }
        match self.with_suffixes(base?, outer_parts)? {
            (ty, None) => Ok(ty),
            _ => Err(Fault::new(self.since(start), "a function type cannot be used here")),
        }
    }

    /// A type, or the result and parameters of a function type. Typed pointers become `ptr`.
    pub fn callee_type(&mut self) -> Result<FunctionType> {
        if self.kind() == Kind::Local
            && self.next_kind() != Kind::Mark(b'*')
            && let Some(named) = self.context.function_types.get(&self.name())
        {
            self.advance();
            return Ok(named.clone());
        }
        let outer_parts = std::mem::replace(&mut self.type_parts, 1);
        let base = self.base_type()?;
        self.with_suffixes(base, outer_parts)
    }

    fn at_pointer_suffix(&self) -> bool {
        self.at(b'*') || self.word() == "addrspace"
    }

    fn with_suffixes(&mut self, mut ty: Type, outer_parts: u64) -> Result<FunctionType> {
        let mut signature = None;
        loop {
            if self.at(b'(') && signature.is_none() {
                signature = Some(Arc::new(self.nested(Self::signature)?));
            } else if self.at_pointer_suffix() {
                (ty, signature) = (Type::Ptr(self.address_space()?.unwrap_or(0)), None);
                self.expect(b'*')?;
                self.type_parts = 1;
            } else {
                self.type_parts += outer_parts;
                return Ok((ty, signature));
            }
        }
    }

    fn base_type(&mut self) -> Result<Type> {
        let (word, span) = (self.word(), self.span());
        if let Some(bits) = self.eat_with(width) {
            let limit = limits::INTEGER_BITS;
            ensure!(bits > 0, span, "a type needs at least one bit");
            ensure!(bits <= limit, span, "this type is wider than the limit of {limit} bits");
            return Ok(if word.starts_with('i') { Type::Int(bits) } else { Type::Byte(bits) });
        }
        match self.eat_with(keyword_type) {
            Some(Type::Ptr(_)) => Ok(Type::Ptr(self.address_space()?.unwrap_or(0))),
            Some(ty) => Ok(ty),
            None if self.kind() == Kind::Local => self.named_type(),
            None => {
                let ty = self.nested(Self::compound_type)?;
                check_parts(self.type_parts, self.since(span))?;
                Ok(ty)
            }
        }
    }

    fn compound_type(&mut self) -> Result<Type> {
        if self.eat(b'[') {
            let len = self.number()?;
            self.expect_word("x")?;
            let element = self.element_type()?;
            self.expect(b']')?;
            Ok(Type::Array { len, element: self.share(element) })
        } else if self.eat(b'{') {
            self.struct_type(false)
        } else if self.eat(b'<') {
            let ty = if self.eat(b'{') { self.struct_type(true)? } else { self.vector_type()? };
            self.expect(b'>')?;
            Ok(ty)
        } else if self.eat_word("target") {
            let parameters: Vec<&str> = self.parenthesized()?.split(',').map(str::trim).collect();
            Ok(other(&format!("target({})", parameters.join(", "))))
        } else {
            Err(self.expected("a type"))
        }
    }

    fn struct_type(&mut self, packed: bool) -> Result<Type> {
        let fields = self.list(b'}', Self::element_type)?;
        Ok(Type::Struct(Arc::new(StructType { packed, fields })))
    }

    fn vector_type(&mut self) -> Result<Type> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let (span, limit) = (self.span(), limits::LANES);
        let lanes: u128 = self.number()?;
        ensure!(lanes > 0, span, "a vector needs at least one lane");
        ensure!(
            lanes <= limit.into(),
            span,
            "this vector has more than the limit of {limit} lanes"
        );
        self.expect_word("x")?;
        let start = self.span();
        let element = self.ty()?;
        let valid = match &element {
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_) => true,
            Type::Other(name) => name.starts_with("target("),
            _ => false,
        };
        ensure!(valid, self.since(start), "a vector cannot hold {}", Shown(&element));
        Ok(Type::Vector { lanes: lanes as u32, scalable, element: self.share(element) })
    }

    /// The type of an array's element or a struct's field.
    pub fn element_type(&mut self) -> Result<Type> {
        let span = self.span();
        let ty = self.ty()?;
        let invalid = matches!(&ty, Type::Other(name) if matches!(&***name, "label" | "metadata"));
        ensure!(!invalid, span, "an array or struct cannot hold {}", Shown(&ty));
        Ok(ty)
    }

    fn signature(&mut self) -> Result<Signature> {
        let (parameters, variadic) = self.variadic_list(Self::ty)?;
        Ok(Signature { parameters, variadic })
    }

    /// A list in parentheses, and whether it ends with `...`.
    pub fn variadic_list<T>(
        &mut self,
        mut element: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<(Vec<T>, bool)> {
        let (mut elements, mut variadic) = (Vec::new(), false);
        self.expect(b'(')?;
        self.list(b')', |parser| {
            ensure!(!variadic, parser.span(), "nothing can follow `...`");
            variadic = parser.eat_word("...");
            if !variadic {
                elements.push(element(parser)?);
            }
            Ok(())
        })?;
        Ok((elements, variadic))
    }

    fn named_type(&mut self) -> Result<Type> {
        let (name, span) = (self.name(), self.span());
        self.advance();
        let Some(types) = &self.context.types else { return Ok(named_types::placeholder(&name)) };
        // What a typed pointer points to does not matter, so a snippet may leave it out.
        if self.at(b'*') || self.word() == "addrspace" {
            return Ok(Type::Void);
        }
        let is_function = self.context.function_types.contains_key(&name);
        ensure!(!is_function, span, "a function type cannot be used here");
        let named = types.get(&name, span)?;
        check_depth(self.depth + named.depth, span)?;
        self.type_parts = named.parts;
        Ok(named.ty.clone())
    }

    /// `addrspace(1)` or `addrspace("A")`, if it is there.
    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.in_parentheses(|parser| {
            let span = parser.span();
            let space = match parser.kind() {
                Kind::String => parser.context.layout.named_space(&parser.string()?),
                _ => Some(parser.number()?).filter(|space| *space < 1 << 24),
            };
            ensure!(space.is_some(), span, "there is no such address space");
            Ok(space)
        })
    }

    fn share(&mut self, element: Type) -> Arc<Type> {
        if matches!(element, Type::Array { .. } | Type::Struct(_)) {
            return Arc::new(element);
        }
        self.shared.elements.get(&element).cloned().unwrap_or_else(|| {
            let element = Arc::new(element);
            self.shared.elements.insert(element.clone());
            element
        })
    }

    /// `scalar`, or a vector of it with the lanes of `model`.
    pub fn shaped_like(&mut self, model: &Type, scalar: Type) -> Type {
        match *model {
            Type::Vector { lanes, scalable, .. } => {
                Type::Vector { lanes, scalable, element: self.share(scalar) }
            }
            _ => scalar,
        }
    }

    /// A type that has a size, as memory needs.
    pub fn sized_type(&mut self) -> Result<Type> {
        let start = self.span();
        let ty = self.ty()?;
        ensure!(self.is_sized(&ty), self.since(start), "{} has no size", Shown(&ty));
        Ok(ty)
    }

    pub fn is_sized(&self, ty: &Type) -> bool {
        self.context.types.as_ref().is_some_and(|types| types.is_sized(ty))
    }

    /// A type, or a function type, which is kept as its spelling.
    pub fn any_type(&mut self) -> Result<Type> {
        let start = self.span();
        match self.callee_type()? {
            (Type::Void, None) => Err(Fault::new(start, "only a function's result can be `void`")),
            (ty, None) => Ok(ty),
            _ => Ok(other(self.slice(self.since(start)))),
        }
    }
}
