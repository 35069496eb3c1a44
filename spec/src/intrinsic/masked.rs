//! Masked accesses. Each is a row of scalar accesses, and a lane that is off touches no memory.

use super::Lanes;
use super::predicated::enabled;
use crate::attribute::{alignment, is_aligned};
use crate::call::Site;
use crate::fault::{Result, Undefined};
use crate::instruction::fast_math;
use crate::machine::Operands;
use crate::memory::{Pointer, encode, read_value, write_bytes};
use crate::promise::Label;
use crate::run::Run;
use crate::undef::{another_use, require_defined, settle};
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

/// Where each lane lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Addressing {
    /// At its place in a vector: `load` and `store`.
    Vector,
    /// At a pointer of its own: `gather` and `scatter`.
    Scattered,
    /// After the lanes before it that are on: `expandload` and `compressstore`.
    Packed,
}

/// The operands of a masked access.
struct Plan<'p, B> {
    addressing: Addressing,
    pointers: &'p [Lane<B>],
    mask: Vec<Lane<B>>,
    align: u64,
    /// The bytes from one lane to the next, if the call says. Each lane is then aligned.
    stride: Option<&'p Lane<B>>,
}

/// The pointer is argument `first`. Without `align`, a predicated access has the alignment of its type.
fn plan<'p, B: Bits>(
    run: &mut Run<B>,
    site: &'p Site<B>,
    addressing: Addressing,
    first: usize,
    ty: &Type,
) -> Plan<'p, B> {
    let (layout, stated) = (run.env.shapes.layout, alignment(&site.attributes(first)));
    let (pointers, count) = (&site.arguments[first][..], site.arguments.len());
    if site.name.contains(".vp.") {
        let stride = (count == first + 4).then(|| site.scalar(first + 1));
        let whole =
            if addressing == Addressing::Vector && stride.is_none() { ty } else { ty.scalar() };
        let align = stated.unwrap_or_else(|| layout.abi_align(whole));
        return Plan { addressing, pointers, mask: enabled(run, site, count - 2), align, stride };
    }
    let align = match if count == 4 { site.immediate(first + 1) } else { stated } {
        Some(0) => layout.abi_align(ty.scalar()),
        align => align.unwrap_or(1),
    };
    Plan {
        addressing,
        pointers,
        mask: site.arguments[first + count - 2].clone(),
        align,
        stride: None,
    }
}

/// Whether an element is on, and where it lies.
pub type Place<B> = (Bool<B>, Pointer<B>);

fn places<B: Bits>(run: &mut Run<B>, plan: &Plan<B>, element: &Type) -> Result<Vec<Place<B>>> {
    let shapes = run.env.shapes;
    let size = run.known(shapes.store_size(element))?;
    if plan.addressing != Addressing::Scattered && shapes.layout.bits(element, 1) != Some(8 * size)
    {
        return run.unsupported("a masked access to lanes that are not whole bytes");
    }
    let (mut offset, mut places) = (B::zero(shapes.pointer_bits()), Vec::new());
    let stride = plan.stride.map(|it| settle(run.world, it));
    for (on, pointer) in plan.mask.iter().zip(plan.pointers.iter().cycle()) {
        run.go_on()?;
        let on = require_defined(run, on, "the mask").is_true();
        let start =
            Pointer::of(&run.only_if(&on, |run| require_defined(run, pointer, "the pointer")));
        let pointer = Pointer { address: start.address.add(&offset), ..start.clone() };
        let aligned = if stride.is_some() { &pointer } else { &start };
        run.undefined_if(
            on.and(&is_aligned(&aligned.address, plan.align).not()),
            Undefined::Misaligned,
        );
        offset = offset.add(&match (plan.addressing, &stride) {
            (_, Some((stride, is_unsettled))) => {
                run.undefined_if(on.and(is_unsettled), Undefined::NotDefined("the stride"));
                stride.bits.sext(offset.width())
            }
            (Addressing::Vector, _) => offset.like(size),
            (Addressing::Scattered, _) => offset.like(0),
            (Addressing::Packed, _) => on.select(&offset.like(size), &offset.like(0)),
        });
        places.push((on, pointer));
    }
    Ok(places)
}

/// A lane that is off is that of the last argument, and in a predicated load poison.
pub fn load<B: Bits>(addressing: Addressing, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (ty, element) = (&site.instruction.ty, site.instruction.ty.scalar());
    let result = match site.name.contains(".vp.") {
        true => at.run.known(at.run.env.shapes.lanes(ty))?.map(|it| Lane::poison(it.0)).collect(),
        false => site.arguments[site.arguments.len() - 1].clone(),
    };
    let plan = plan(at.run, site, addressing, 0, ty);
    let places = places(at.run, &plan, element)?;
    let result = read_lanes(at, site, &places, element, result)?;
    fast_math::on_call(at.run, site, result)
}

/// `result`, with the element at each place that is on.
pub fn read_lanes<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    places: &[Place<B>],
    element: &Type,
    mut result: Vec<Lane<B>>,
) -> Lanes<B> {
    let (stride, label) = (result.len() / places.len(), Label::of(at.run, site.instruction)?);
    for ((on, pointer), lanes) in
        places.iter().zip(result.chunks_mut(stride)).filter(|it| !it.0.0.is_surely(false))
    {
        at.run.go_on()?;
        let loaded =
            at.run.only_if(on, |run| read_value(run, at.memory, pointer, element, 1, &label))?;
        lanes
            .iter_mut()
            .zip(loaded)
            .for_each(|(lane, loaded)| *lane = Lane::select(on, &loaded, lane));
    }
    Ok(result)
}

pub fn store<B: Bits>(addressing: Addressing, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (element, values) = (site.ty(0).scalar(), &site.arguments[0]);
    let plan = plan(at.run, site, addressing, 1, site.ty(0));
    let places = places(at.run, &plan, element)?;
    write_lanes(at, site, &places, element, values)
}

/// Writes the elements whose places are on, the first one first.
pub fn write_lanes<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    places: &[Place<B>],
    element: &Type,
    values: &[Lane<B>],
) -> Lanes<B> {
    let (stride, label) = (values.len() / places.len(), Label::of(at.run, site.instruction)?);
    for ((on, pointer), lanes) in
        places.iter().zip(values.chunks(stride)).filter(|it| !it.0.0.is_surely(false))
    {
        at.run.go_on()?;
        let bytes = encode(at.run, element, lanes)?;
        write_bytes(at.run, at.memory, (pointer, bytes), on, 1, &label);
    }
    Ok(Vec::new())
}

/// `vector.histogram.*` updates the number behind each pointer that is on, one after the other.
pub fn histogram<B: Bits>(
    update: fn(&B, &B) -> B,
    at: &mut Operands<B>,
    site: &Site<B>,
) -> Lanes<B> {
    let (element, mask) = (site.ty(1), site.arguments[2].clone());
    let plan = Plan {
        addressing: Addressing::Scattered,
        pointers: &site.arguments[0],
        mask,
        align: 1,
        stride: None,
    };
    let (places, label) = (places(at.run, &plan, element)?, Label::of(at.run, site.instruction)?);
    for (on, pointer) in places.iter().filter(|it| !it.0.is_surely(false)) {
        at.run.go_on()?;
        let old = at
            .run
            .only_if(on, |run| read_value(run, at.memory, pointer, element, 1, &label))?
            .remove(0);
        let value = another_use(at.run.world, site.scalar(1));
        let bytes = encode(
            at.run,
            element,
            &[Lane::from(&[&old, &value], update(&old.bits, &value.bits))],
        )?;
        write_bytes(at.run, at.memory, (pointer, bytes), on, 1, &label);
    }
    Ok(Vec::new())
}
