//! Instructions, by family.

pub(crate) mod cast;
pub(crate) mod fast_math;
pub(crate) mod float;
pub(crate) mod integer;
mod pointer;
mod vector;

use crate::fault::Result;
use crate::machine::{Operands, Value};
use crate::memory::Memory;
use crate::promise::capture;
use crate::run::Run;
use crate::undef::instance_of_lanes;
use crate::value::{Lane, PROVENANCE_BITS};
use crate::world::{Choice, Instance};
use irlaw_ir::{BinaryOp, Flags, IntPredicate, Operand, Operation, Type};
use irlaw_smt::{Bits, Bool};

/// Runs an operation that does not touch memory, as an instruction or a constant expression.
pub fn compute<B: Bits>(
    at: &mut Operands<B>,
    operation: &Operation,
    ty: &Type,
) -> Result<Value<B>> {
    use BinaryOp::*;
    let lanes = match operation {
        Operation::Binary { op: op @ (FAdd | FSub | FMul | FDiv | FRem), flags, left, right } => {
            let format = float::format_of(at.run, ty)?;
            each_pair(at, left, right, |run, _, a, b| {
                float::binary(run, *op, *flags, format, a, b)
            })?
        }
        Operation::Binary { op, flags, left, right } => {
            each_pair(at, left, right, |run, _, a, b| integer::binary(run, *op, *flags, a, b))?
        }
        Operation::FNeg { flags, operand } => {
            let lanes = at.lanes(operand)?;
            lanes
                .iter()
                .map(|lane| {
                    float::on_sign(at.run, *flags, ty, &[lane], |bits| float::negate(&bits[0]))
                })
                .collect::<Result<_>>()?
        }
        Operation::ICmp { predicate, flags, left, right } => {
            each_pair(at, left, right, |run, memory, a, b| {
                let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
                capture::note_comparison(run, memory, [a, b], is_equality);
                capture::note_comparison(run, memory, [b, a], is_equality);
                integer::compare(*predicate, *flags, a, b)
            })?
        }
        Operation::FCmp { predicate, flags, left, right } => {
            let format = float::format_of(at.run, &left.ty)?;
            each_pair(at, left, right, |run, _, a, b| {
                float::compare(run, *predicate, *flags, format, a, b)
            })?
        }
        Operation::Cast { op, flags, operand } => cast::cast(at, *op, *flags, operand, ty)?,
        Operation::Select { flags, operands } => {
            let selected = Value::of(at.run.world, select(at, operands)?);
            let conditions = if (*flags | at.run.modes.flags).has(Flags::NSZ) {
                at.lanes(&operands[0])?
            } else {
                Vec::new()
            };
            return fast_math::on_result(at.run, *flags, ty, selected, &conditions);
        }
        Operation::Freeze(operand) => freeze(at, operand)?,
        Operation::ExtractElement { vector, index } => vector::extract_element(at, vector, index)?,
        Operation::InsertElement(operands) => return vector::insert_element(at, operands),
        Operation::ShuffleVector { left, right, mask } => {
            vector::shuffle(at, left, right, mask, ty)?
        }
        Operation::ExtractValue { aggregate, indices } => {
            at.some_lanes(aggregate, at.run.env.shapes.member(&aggregate.ty, indices))?
        }
        Operation::InsertValue { aggregate, element, indices } => {
            let mut lanes = at.lanes(aggregate)?;
            lanes.splice(at.run.env.shapes.member(&aggregate.ty, indices), at.lanes(element)?);
            lanes
        }
        Operation::GetElementPtr { flags, source, base, indices } => {
            pointer::get_element_ptr(at, *flags, source, base, indices, ty)?
        }
        Operation::Other { opcode, .. } => return at.run.unsupported(opcode.as_str()),
        _ => return at.run.unsupported("this constant expression"),
    };
    Ok(Value::of(at.run.world, lanes))
}

/// A vector operation is the scalar one on each lane.
fn each_pair<B: Bits>(
    at: &mut Operands<B>,
    left: &Operand,
    right: &Operand,
    rule: impl Fn(&mut Run<B>, &Memory<B>, &Lane<B>, &Lane<B>) -> Lane<B>,
) -> Result<Vec<Lane<B>>> {
    let (left, right) = (at.value(left)?.lanes, at.value(right)?.lanes);
    let lanes = left
        .iter()
        .zip(right.iter())
        .map(|(a, b)| at.run.go_on().map(|()| rule(at.run, at.memory, a, b)));
    lanes.collect()
}

/// `select` is poison if its condition or the chosen value is. The other value does not matter.
fn select<B: Bits>(
    at: &mut Operands<B>,
    [condition, then, otherwise]: &[Operand; 3],
) -> Result<Vec<Lane<B>>> {
    let (conditions, then, otherwise) =
        (at.lanes(condition)?, at.lanes(then)?, at.lanes(otherwise)?);
    let stride = then.len() / conditions.len();
    let pick = |(index, (a, b))| {
        let condition: &Lane<B> = &conditions[index / stride];
        Lane::select(&condition.is_true(), a, b).or_poison(&condition.poison)
    };
    Ok(then.iter().zip(&otherwise).enumerate().map(pick).collect())
}

/// `freeze` picks one value for each lane that is poison or undef, and all uses see that one.
fn freeze<B: Bits>(at: &mut Operands<B>, operand: &Operand) -> Result<Vec<Lane<B>>> {
    let mut lanes = at.lanes(operand)?;
    instance_of_lanes(at.run.world, Instance::Frozen, &mut lanes);
    let kinds = at.run.known(at.run.env.shapes.lanes(&operand.ty))?;
    for (lane, (width, kind)) in
        lanes.iter_mut().zip(kinds).filter(|(lane, _)| !lane.poison.is_surely(false))
    {
        let pointer = kind == crate::shape::Kind::Pointer;
        let provenance = pointer.then(|| at.run.world.choose(Choice::Frozen, PROVENANCE_BITS));
        let any = Lane { provenance, ..Lane::new(at.run.world.choose(Choice::Frozen, width)) };
        *lane = Lane::select(&lane.poison, &any, &Lane { poison: Bool::no(), ..lane.clone() });
    }
    Ok(lanes)
}
