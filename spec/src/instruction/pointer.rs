//! `getelementptr`: an address plus offsets. The provenance stays as it is.

use super::integer::{loses_bits, overflows};
use crate::fault::Result;
use crate::machine::Operands;
use crate::memory::{Pointer, flatten, join_address, space_of, split_address};
use crate::undef::repeated;
use crate::value::Lane;
use irlaw_ir::{BinaryOp, Flags, Operand, Type};
use irlaw_smt::{Bits, Bool};

pub fn get_element_ptr<B: Bits>(
    at: &mut Operands<B>,
    flags: Flags,
    source: &Type,
    base: &Operand,
    indices: &[Operand],
    ty: &Type,
) -> Result<Vec<Lane<B>>> {
    let shapes = at.run.env.shapes;
    let (result, bases) = (at.run.known(shapes.piece(ty))?, at.lanes(base)?);
    let count = result.count as usize;
    let bases = repeated(at.run.world, bases, count);
    let (mut steps, mut current) = (Vec::new(), None::<&Type>);
    for index in indices {
        let lanes = at.lanes(index)?;
        match current {
            Some(whole @ Type::Struct(_)) => {
                let fields = at.run.known(shapes.fields(whole))?;
                let field = lanes[0].bits.known().and_then(|at| fields.get(at.to_index()?));
                let Some(&(offset, field)) = field else {
                    return at.run.unsupported("a field index that is not constant");
                };
                // A later field counts as an index that is not zero, even at offset zero.
                let is_later = lanes[0].bits.is_nonzero().bits().zext(result.width);
                steps.push((vec![Lane::new(is_later); count], offset));
                current = Some(field);
            }
            _ => {
                let element = match current {
                    Some(Type::Array { element, .. } | Type::Vector { element, .. }) => &**element,
                    _ => source,
                };
                let stride = at.run.known(shapes.alloc_size(element))?;
                if matches!(current, Some(Type::Vector { .. }))
                    && shapes.layout.bits(element, 1) != Some(8 * stride)
                {
                    return at.run.unsupported(
                        "getelementptr into a vector whose elements are not whole bytes",
                    );
                }
                steps.push((repeated(at.run.world, lanes, count), stride));
                current = Some(element);
            }
        }
    }
    let lane = |index: usize| {
        let steps = steps.iter().map(|(lanes, stride)| (&lanes[index], *stride));
        let (space, base) = (space_of(ty), &bases[index]);
        let (low, high) = split_address(at.run, space, &base.bits);
        let whole =
            |low: &B| Lane { bits: join_address(low.clone(), high.clone()), ..base.clone() };
        let spans = |addresses: &[B]| {
            let flat =
                addresses.iter().map(|it| flatten(at.run, at.memory, space, &whole(it)).bits);
            let flat = Vec::from_iter(flat);
            at.memory.spans(&Pointer::new(flat[0].clone(), &base.provenance()), &flat)
        };
        let moved = offset_pointer(flags, &Lane { bits: low, ..base.clone() }, steps, spans);
        Lane { poison: moved.poison, ..whole(&moved.bits) }
    };
    Ok((0..count).map(lane).collect())
}

/// Each index is signed, is fitted to the index width, and is scaled by its stride.
/// `nusw` and `nuw` forbid each truncation, product and partial sum to wrap. `inbounds` implies
/// `nusw`, and unless all indices are zero, the base and each partial result lie in the object
/// or at its end.
fn offset_pointer<'l, B: Bits>(
    flags: Flags,
    base: &Lane<B>,
    steps: impl Iterator<Item = (&'l Lane<B>, u64)>,
    spans: impl FnOnce(&[B]) -> Bool<B>,
) -> Lane<B> {
    let (width, inbounds) = (base.bits.width(), flags.has(Flags::INBOUNDS));
    let checks = [(true, inbounds || flags.has(Flags::NUSW)), (false, flags.has(Flags::NUW))];
    let (mut result, mut total) = (base.clone(), B::zero(width));
    let (mut moved, mut addresses, mut wraps) = (Vec::new(), vec![base.bits.clone()], Vec::new());
    for (index, stride) in steps {
        let (count, stride) = (index.bits.sext(width), B::int(width, stride));
        let offset = count.mul(&stride);
        for (signed, _) in checks.into_iter().filter(|check| check.1) {
            wraps.push(loses_bits(&index.bits, signed, width));
            wraps.push(overflows(BinaryOp::Mul, signed, &count, &stride));
            // An object is smaller than half the address space and does not wrap around it, so
            // within one, only a step backwards can wrap, and only as an unsigned sum.
            wraps.push(match (inbounds, signed) {
                (true, true) => Bool::no(),
                (true, false) => offset.is_negative(),
                _ => overflows(BinaryOp::Add, signed, &total, &offset).or(&address_wraps(
                    &result.bits,
                    &offset,
                    signed,
                )),
            });
        }
        (total, result.bits) = (total.add(&offset), result.bits.add(&offset));
        result.poison = result.poison.or(&index.poison);
        moved.push(index.bits.is_nonzero());
        addresses.push(result.bits.clone());
    }
    let moved = Bool::any(moved);
    result
        .or_poison(&Bool::any(wraps))
        .poison_if(inbounds && !moved.is_surely(false), || moved.and(&spans(&addresses).not()))
}

/// Whether an unsigned address plus an offset leaves the address space.
fn address_wraps<B: Bits>(address: &B, offset: &B, signed: bool) -> Bool<B> {
    let carries = overflows(BinaryOp::Add, false, address, offset);
    if signed { carries.xor(&offset.is_negative()) } else { carries }
}
