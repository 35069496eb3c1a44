//! Instructions that move lanes. An index is unsigned, and one that is out of range gives poison.

use crate::fault::Result;
use crate::machine::{Operands, Value};
use crate::undef::{instance_of_lanes, varies};
use crate::value::{Lane, pick};
use crate::world::Instance;
use irlaw_ir::{Operand, Type};
use irlaw_smt::Bits;
use std::rc::Rc;

/// The index, if it is plainly one of `count` elements.
fn known_index<B: Bits>(index: &Lane<B>, count: usize) -> Option<usize> {
    let value = index.bits.known()?.to_u64().filter(|value| *value < count as u64)?;
    index.poison.is_surely(false).then_some(value as usize)
}

/// The number of elements of a vector, and of lanes in each: more than one for the byte type.
fn elements_and_stride<B: Bits>(at: &Operands<B>, ty: &Type) -> Result<(usize, usize)> {
    let (elements, piece) = (at.run.env.shapes.elements(ty), at.run.env.shapes.piece(ty));
    Ok((elements, at.run.known(piece)?.count as usize / elements))
}

pub fn extract_element<B: Bits>(
    at: &mut Operands<B>,
    vector: &Operand,
    index: &Operand,
) -> Result<Vec<Lane<B>>> {
    let ((count, stride), index) = (elements_and_stride(at, &vector.ty)?, at.scalar(index)?);
    if let Some(place) = known_index(&index, count) {
        return at.some_lanes(vector, place * stride..(place + 1) * stride);
    }
    let lanes = at.lanes(vector)?;
    let invalid = index.poison.or(&index.bits.is_below(count as u64).not());
    let lane = |part: usize| {
        let candidates = lanes[part..].iter().step_by(stride).cloned().collect();
        pick(&index.bits, candidates, Lane::select).or_poison(&invalid)
    };
    Ok((0..stride).map(lane).collect())
}

pub fn insert_element<B: Bits>(
    at: &mut Operands<B>,
    [vector, element, index]: &[Operand; 3],
) -> Result<Value<B>> {
    let (count, stride) = elements_and_stride(at, &vector.ty)?;
    let (mut value, element, index) = (at.value(vector)?, at.value(element)?, at.scalar(index)?);
    value.varies |= element.varies || varies(at.run.world, &index);
    let lanes = Rc::make_mut(&mut value.lanes);
    if let Some(place) = known_index(&index, count) {
        lanes[place * stride..][..stride].clone_from_slice(&element.lanes);
        return Ok(value);
    }
    let invalid = index.poison.or(&index.bits.is_below(count as u64).not());
    for (at, lane) in lanes.iter_mut().enumerate() {
        *lane =
            Lane::select(&index.bits.is((at / stride) as u64), &element.lanes[at % stride], lane)
                .or_poison(&invalid);
    }
    Ok(value)
}

/// `shufflevector` numbers the elements of both operands in a row. Poison in the mask gives
/// poison. A scalable mask is the same in every element. Each repeat of an element is another
/// use of it.
pub fn shuffle<B: Bits>(
    at: &mut Operands<B>,
    left: &Operand,
    right: &Operand,
    mask: &[Option<u32>],
    ty: &Type,
) -> Result<Vec<Lane<B>>> {
    let ((count, stride), piece) =
        (elements_and_stride(at, &left.ty)?, at.run.known(at.run.env.shapes.piece(ty))?);
    let mask = || {
        mask.iter()
            .cycle()
            .take(piece.count as usize / stride)
            .map(|entry| entry.map(|at| at as usize))
    };
    let mut taken = Vec::new();
    for (operand, range) in [(left, 0..count), (right, count..2 * count)] {
        let wanted = mask().flatten().filter(|at| range.contains(at));
        let mut indices =
            wanted.flat_map(|at| at % count * stride..(at % count + 1) * stride).peekable();
        // An unused operand may still be a constant that is not modelled.
        let lanes = match (indices.peek(), &operand.value) {
            (None, irlaw_ir::Value::Poison | irlaw_ir::Value::Undef) => Vec::new(),
            _ => at.some_lanes(operand, indices)?,
        };
        taken.push(lanes.into_iter());
    }
    let mut seen = vec![false; 2 * count];
    let repeats: Vec<bool> = mask()
        .map(|entry| {
            entry.is_some_and(|at| {
                seen.get_mut(at).is_some_and(|seen| std::mem::replace(seen, true))
            })
        })
        .collect();
    let entries = mask().flat_map(|entry| std::iter::repeat_n(entry, stride));
    let lane = |entry: Option<usize>| {
        entry
            .and_then(|at| taken.get_mut(at / count)?.next())
            .unwrap_or_else(|| Lane::poison(piece.width))
    };
    let mut lanes: Vec<Lane<B>> = entries.map(lane).collect();
    for (element, _) in lanes.chunks_mut(stride).zip(repeats).filter(|entry| entry.1) {
        instance_of_lanes(at.run.world, Instance::Fresh, element);
    }
    Ok(lanes)
}
