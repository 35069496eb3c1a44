//! The rules that tie the attributes of one parameter to the rest of a function or a call.

use super::attributes::keywords;
use crate::parse::typing::Shown;
use crate::parse::{Result, ensure};
use crate::{Attribute, Attributes, Call, Function, Instruction, Span, Type, Value};

/// The attributes that at most one parameter has, numbered from 0.
fn unique_index(keyword: &str) -> Option<usize> {
    Some(match keyword {
        "returned" => 0,
        "sret" => 1,
        "nest" => 2,
        "swiftself" => 3,
        "swiftasync" => 4,
        "swifterror" => 5,
        _ => return None,
    })
}

/// A function or a call, as far as these rules look at it.
struct Signature<'a> {
    result: &'a Type,
    attributes: &'a Attributes,
    /// How many parameters come before any `...`.
    fixed: usize,
    /// Whether it is an intrinsic or inline assembly.
    is_built_in: bool,
    span: Span,
}

pub(super) fn of_function(function: &Function, span: Span) -> Result<()> {
    let Function { result, attributes, parameters, name, .. } = function;
    ensure!(!attributes.has("builtin"), span, "`builtin` applies only to a call");
    let has_sret =
        parameters.first().is_some_and(|it| keywords(&it.attributes).any(|it| it == "sret"));
    ensure!(!has_sret || *result == Type::Void, span, "a function with `sret` must return `void`");
    let is_built_in = name.starts_with("llvm.");
    let signature = Signature { result, attributes, fixed: parameters.len(), is_built_in, span };
    signature.check(parameters.iter().map(|it| (&it.ty, &it.attributes)))
}

pub(super) fn of_call(call: &Call, instruction: &Instruction) -> Result<()> {
    let is_built_in = match &call.callee.value {
        Value::Global(name) => name.starts_with("llvm."),
        callee => matches!(callee, Value::Other(_)),
    };
    let signature = Signature {
        result: &instruction.ty,
        attributes: &call.function_attributes,
        fixed: call.fixed_arguments.unwrap_or(call.arguments.len()),
        is_built_in,
        span: instruction.span,
    };
    signature.check(call.arguments.iter().map(|(argument, attributes)| (&argument.ty, attributes)))
}

impl Signature<'_> {
    fn check<'p>(
        &self,
        parameters: impl Iterator<Item = (&'p Type, &'p Attributes)> + Clone,
    ) -> Result<()> {
        self.check_allocation_size(parameters.clone().map(|parameter| parameter.0))?;
        let mut seen = 0u8;
        for (index, (ty, attributes)) in parameters.enumerate() {
            for attribute in attributes.iter() {
                let (Attribute::Word(keyword) | Attribute::Typed(keyword, _)) = attribute else {
                    continue;
                };
                if let Some(at) = unique_index(keyword) {
                    ensure!(
                        seen >> at & 1 == 0,
                        self.span,
                        "only one parameter can be `{keyword}`"
                    );
                    seen |= 1 << at;
                }
                self.check_one(keyword, index, ty)?;
            }
        }
        Ok(())
    }

    /// `allocsize(0, 1)` names the parameters whose product is the size.
    fn check_allocation_size<'p>(
        &self,
        types: impl Iterator<Item = &'p Type> + Clone,
    ) -> Result<()> {
        for attribute in self.attributes.iter() {
            if let Attribute::Other(keyword, indices) = attribute
                && keyword == "allocsize"
            {
                let named = |index: &str| types.clone().nth(index.trim().parse().ok()?);
                let valid = indices.split(',').all(|it| matches!(named(it), Some(Type::Int(_))));
                ensure!(
                    valid,
                    self.span,
                    "`allocsize` names an integer, but there is no such parameter"
                );
            }
        }
        Ok(())
    }

    fn check_one(&self, keyword: &str, index: usize, ty: &Type) -> Result<()> {
        let span = self.span;
        match keyword {
            "returned" => {
                let (from, to) = (Shown(ty), Shown(self.result));
                let fits = has_same_bits(ty, self.result);
                ensure!(fits, span, "a `returned` parameter is {from}, but the result is {to}");
            }
            "sret" => ensure!(
                index < self.fixed.min(2),
                span,
                "`sret` must be on the first or second parameter"
            ),
            "inalloca" => {
                ensure!(index + 1 >= self.fixed, span, "`inalloca` must be on the last parameter")
            }
            "immarg" | "elementtype" => {
                ensure!(self.is_built_in, span, "`{keyword}` applies only to an intrinsic");
            }
            "writable" => {
                let forbids =
                    |it: &Attribute| matches!(it, Attribute::Memory(it) if !it.argument.write);
                let valid = !self.attributes.iter().any(forbids);
                ensure!(valid, span, "`writable` needs a `memory` that allows `argmem: write`");
            }
            _ => {}
        }
        Ok(())
    }
}

/// Whether two types are one, or vectors of one size.
fn has_same_bits(a: &Type, b: &Type) -> bool {
    let size = |ty: &Type| {
        let Type::Vector { lanes, scalable, element } = ty else { return None };
        let bits = match **element {
            Type::Int(bits) | Type::Byte(bits) => bits,
            Type::Float(kind) => kind.bits(),
            _ => 0,
        };
        Some((u64::from(*lanes) * u64::from(bits), *scalable))
    };
    a == b || size(a).is_some_and(|it| Some(it) == size(b))
}
