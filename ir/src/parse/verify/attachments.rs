//! The attachments that claim something about an instruction: where they may stand, and what their
//! nodes must hold.

use crate::parse::typing::{Class, Shown, uniform_integer};
use crate::parse::{Result, ensure};
use crate::{Attachment, Metadata, MetadataKind, Module, Operand, Operation, Type, Value};
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashSet;

/// An attachment, and the type of the result that it is about.
pub(in crate::parse) struct Claim {
    attachment: Attachment,
    ty: Type,
    /// The instructions on which it may stand, if its own is not one of them.
    misplaced: Option<&'static str>,
    /// What the node must hold, and the test of that.
    rule: (&'static str, Rule),
}

type Rule = fn(&Module, &[Metadata], &Type) -> bool;

impl Claim {
    pub fn new(attachment: &Attachment, operation: &Operation, ty: &Type) -> Option<Claim> {
        use Operation::*;
        let is_load = matches!(operation, Load { .. });
        let unless = |fits: bool, places| (!fits).then_some(places);
        let (misplaced, rule): (_, (&str, Rule)) = match attachment.kind.as_str() {
            "range" => (
                unless(is_load || operation.call().is_some(), "a load or a call"),
                ("an integer result, and pairs of constants of its type", is_ranges),
            ),
            "nonnull" => (
                unless(is_load, "a load"),
                ("a pointer result, and an empty node", |_, node, ty| {
                    node.is_empty() && (Class::POINTER.holds)(ty)
                }),
            ),
            "align" => (
                unless(is_load, "a load"),
                ("a pointer result, and one `i64` that is a power of two", |_, node, ty| {
                    byte_count(node, ty).is_some_and(|it| it.is_power_of_two() && it <= 1 << 32)
                }),
            ),
            "dereferenceable" | "dereferenceable_or_null" => (
                unless(
                    is_load || matches!(operation, Cast { op: crate::CastOp::IntToPtr, .. }),
                    "a load or `inttoptr`",
                ),
                ("a pointer result, and one `i64`", |_, node, ty| byte_count(node, ty).is_some()),
            ),
            "fpmath" => (None, ("a floating-point result, and one positive `float`", is_accuracy)),
            "alias.scope" | "noalias" => {
                (None, ("a list of scopes, each with a domain", is_scopes))
            }
            // Most accesses have one, so nothing is kept of one that stands in its place.
            "tbaa" if !matches!(operation, Load { .. } | Store { .. } | Call(_) | Other { .. }) => {
                (Some("an access to memory"), ("a tag", |_, _, _| true))
            }
            _ => return None,
        };
        Some(Claim { attachment: attachment.clone(), ty: ty.clone(), misplaced, rule })
    }
}

fn constant<'a>(metadata: &'a Metadata, ty: &Type) -> Option<&'a Operand> {
    let MetadataKind::Value(operand) = &metadata.kind else { return None };
    let is_plain = matches!(operand.value, Value::Bits(_) | Value::Zero);
    (is_plain && operand.ty == *ty).then_some(operand)
}

fn is_ranges(_: &Module, node: &[Metadata], ty: &Type) -> bool {
    (Class::INTEGERS.holds)(ty)
        && !node.is_empty()
        && node.len().is_multiple_of(2)
        && node.iter().all(|end| constant(end, ty.scalar()).is_some())
}

/// Whether the ranges, whose types are right, are not empty, rise by their signed starts, and
/// neither overlap nor touch. The last may wrap around, but not as far as the first.
fn are_apart(node: &[Metadata], ty: &Type) -> bool {
    let Type::Int(bits) = *ty.scalar() else { return false };
    let modulus = BigInt::from(1) << bits;
    let signed = |end: &Metadata| {
        let Some(Operand { value: Value::Bits(words), .. }) = constant(end, ty.scalar()) else {
            return BigInt::ZERO;
        };
        let bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
        let value = BigInt::from(BigUint::from_bytes_le(&bytes));
        if value.bit((bits - 1).into()) { value - &modulus } else { value }
    };
    // On a number line that goes on past the greatest value, all the ends then rise.
    let mut ends = Vec::from_iter(node.iter().map(signed));
    for range in ends.chunks_mut(2).filter(|range| range[1] < range[0]) {
        range[1] += &modulus;
    }
    ends.push(&ends[0] + &modulus);
    ends.is_sorted_by(|a, b| a < b)
}

fn byte_count(node: &[Metadata], ty: &Type) -> Option<u64> {
    let ([count], Type::Ptr(_)) = (node, ty) else { return None };
    uniform_integer(constant(count, &Type::Int(64))?)
}

fn is_accuracy(_: &Module, node: &[Metadata], ty: &Type) -> bool {
    let [only] = node else { return false };
    let bits = constant(only, &Type::Float(crate::FloatKind::Float)).and_then(uniform_integer);
    let accuracy = f32::from_bits(bits.unwrap_or(0) as u32);
    (Class::OF_FLOATS.holds)(ty) && accuracy.is_finite() && accuracy > 0.0
}

/// A scope is `!{name, domain}` and a domain `!{name}`, either with a description after that. The
/// name is a string or the node itself.
fn is_scopes(module: &Module, list: &[Metadata], _: &Type) -> bool {
    let is_string = |metadata: &Metadata| matches!(metadata.kind, MetadataKind::String(_));
    let is_named = |node: &Metadata, length: usize| {
        module.tuple(node).is_some_and(|operands| {
            (length..=length + 1).contains(&operands.len())
                && (is_string(&operands[0]) || operands[0].kind == node.kind)
                && operands[length..].iter().all(is_string)
        })
    };
    list.iter().all(|scope| {
        is_named(scope, 2) && module.tuple(scope).is_some_and(|it| is_named(&it[1], 1))
    })
}

/// A node that the text leaves out is not checked.
pub(in crate::parse) fn claims<'a>(
    module: &Module,
    claims: impl Iterator<Item = &'a Claim>,
) -> Result<()> {
    let mut checked = FxHashSet::default();
    for Claim { attachment: Attachment { kind, node }, ty, misplaced, rule: (needs, holds) } in
        claims
    {
        ensure!(
            misplaced.is_none(),
            node.span,
            "`!{kind}` applies only to {}",
            misplaced.unwrap_or_default()
        );
        if let MetadataKind::Reference(id) = node.kind
            && (module.node(id).is_none() || !checked.insert((id, kind, ty)))
        {
            continue;
        }
        let operands = module.tuple(node).filter(|operands| holds(module, operands, ty));
        ensure!(
            operands.is_some(),
            node.span,
            "`!{kind}` needs {needs}; the result is {}",
            Shown(ty)
        );
        let valid = kind != "range" || operands.is_some_and(|operands| are_apart(operands, ty));
        ensure!(
            valid,
            node.span,
            "`!range` needs rising ranges that are not empty, and neither overlap nor touch"
        );
    }
    Ok(())
}
