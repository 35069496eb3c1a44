//! The ordinary operation that a predicated or a constrained intrinsic stands for.

use super::signature::{Types, same_count};
use super::{Lanes, Rule, named};
use crate::call::Site;
use crate::instruction::cast::cast_lane;
use crate::instruction::{float, integer};
use crate::machine::Operands;
use crate::value::Lane;
use irlaw_ir::{BinaryOp, Call, CastOp, Flags, MetadataKind, Type, Value};
use irlaw_smt::Bits;

/// The string in a metadata argument.
pub fn text<'s, B>(site: &Site<'s, B>, index: usize) -> Option<&'s str> {
    let Value::Metadata(metadata) = &site.call.arguments.get(index)?.0.value else { return None };
    if let MetadataKind::String(text) = &metadata.kind { Some(text) } else { None }
}

fn binary_op(name: &str) -> Option<BinaryOp> {
    use BinaryOp::*;
    let all = [
        Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor, FAdd, FSub, FMul,
        FDiv, FRem,
    ];
    all.into_iter().find(|op| format!("{op:?}").eq_ignore_ascii_case(name))
}

fn cast_op(name: &str, from: &Type, to: &Type) -> Option<CastOp> {
    use {CastOp::*, Type::*};
    let ops: &[CastOp] = match (from.scalar(), to.scalar()) {
        (Int(from), Int(to)) => {
            if from > to {
                &[Trunc]
            } else {
                &[ZExt, SExt]
            }
        }
        (Float(from), Float(to)) => {
            if from.bits() > to.bits() {
                &[FpTrunc]
            } else {
                &[FpExt]
            }
        }
        (Float(_), Int(_)) => &[FpToUi, FpToSi],
        (Int(_), Float(_)) => &[UiToFp, SiToFp],
        (Ptr(_), Int(_)) => &[PtrToInt],
        (Int(_), Ptr(_)) => &[IntToPtr],
        _ => &[],
    };
    ops.iter().copied().find(|op| format!("{op:?}").eq_ignore_ascii_case(name))
}

/// The instruction or the intrinsic `name` on `arguments`, which stand for the first of the call's.
pub fn apply<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    name: &str,
    arguments: Vec<Vec<Lane<B>>>,
) -> Lanes<B> {
    let (ty, types, flags) =
        (&site.instruction.ty, &site.types()[..arguments.len()], site.call.flags);
    let refusal = at.run.unsupported(format!("the intrinsic @{}", site.name));
    let pairs = || arguments[0].iter().zip(&arguments[1]);
    let (is_float, width) =
        (types.first().is_some_and(|it| matches!(it.scalar(), Type::Float(_))), || {
            at.run.known(at.run.env.shapes.piece(ty)).map(|it| it.width)
        });
    match (name, types) {
        ("icmp" | "fcmp" | "fcmps", [a, b, ..])
            if a == b && same_count(a, ty) && *ty.scalar() == Type::Int(1) =>
        {
            let predicate = text(site, 2).unwrap_or_default();
            match (irlaw_ir::int_predicate(predicate), irlaw_ir::float_predicate(predicate)) {
                (Some(predicate), _) if name == "icmp" && matches!(a.scalar(), Type::Int(_)) => {
                    Ok(pairs().map(|(a, b)| integer::compare(predicate, flags, a, b)).collect())
                }
                (_, Some(predicate)) if name != "icmp" => {
                    let format = float::format_of(at.run, a)?;
                    Ok(pairs()
                        .map(|(a, b)| float::compare(at.run, predicate, flags, format, a, b))
                        .collect())
                }
                _ => refusal,
            }
        }
        ("fneg", [a]) if *a == ty && is_float => arguments[0]
            .iter()
            .map(|it| float::on_sign(at.run, flags, ty, &[it], |x| float::negate(&x[0])))
            .collect(),
        _ => {
            let binary = binary_op(name).filter(|_| {
                types == [ty, ty]
                    && is_float == name.starts_with('f')
                    && !matches!(ty.scalar(), Type::Ptr(_) | Type::Byte(_))
            });
            let cast = types
                .first()
                .filter(|it| types.len() == 1 && same_count(it, ty))
                .and_then(|from| cast_op(name, from, ty));
            match (binary, cast) {
                (Some(op), _) if is_float => {
                    let format = float::format_of(at.run, ty)?;
                    Ok(pairs()
                        .map(|(a, b)| float::binary(at.run, op, flags, format, a, b))
                        .collect())
                }
                (Some(op), _) => Ok(pairs()
                    .map(|(a, b)| integer::binary(at.run, op, Flags::NONE, a, b))
                    .collect()),
                (_, Some(op)) => {
                    let width = width()?;
                    arguments[0]
                        .iter()
                        .map(|it| cast_lane(at, op, flags, it, types[0], ty, width))
                        .collect()
                }
                _ => by_row(at, site, name, arguments).unwrap_or(refusal),
            }
        }
    }
}

fn by_row<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    name: &str,
    arguments: Vec<Vec<Lane<B>>>,
) -> Option<Lanes<B>> {
    let call =
        Call { arguments: site.call.arguments[..arguments.len()].to_vec(), ..site.call.clone() };
    let site = Site { call: &call, arguments, ..*site };
    let types = Types::of(&site, at.run.env.shapes);
    let is_pure = |rule: &Rule<B>| !matches!(rule, Rule::Effect(_) | Rule::Unknown(_));
    named(name)
        .find(|row| is_pure(&row.rule) && (row.signature)(&types))
        .map(|row| row.apply(at, &site))
}
