//! Masked accesses. Each is a row of scalar accesses, and a lane that is off touches no memory.

use super::Lanes;
use crate::attribute::{alignment, is_aligned};
use crate::call::Site;
use crate::fault::{Result, Undefined};
use crate::instruction::fast_math;
use crate::machine::Operands;
use crate::memory::{Pointer, encode, read_value, write_bytes};
use crate::promise::Label;
use crate::run::Run;
use crate::undef::require_defined;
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

/// Whether each element is on, and where it lies. The pointer is argument `first`.
fn places<B: Bits>(
    run: &mut Run<B>,
    site: &Site<B>,
    addressing: Addressing,
    first: usize,
    element: &Type,
) -> Result<Vec<(Bool<B>, Pointer<B>)>> {
    let (shapes, states_alignment) = (run.env.shapes, site.arguments.len() == 4);
    let size = run.known(shapes.store_size(element))?;
    if addressing != Addressing::Scattered && shapes.layout.bits(element, 1) != Some(8 * size) {
        return run.unsupported("a masked access to lanes that are not whole bytes");
    }
    let align = match if states_alignment {
        site.immediate(first + 1)
    } else {
        alignment(&site.attributes(first))
    } {
        Some(0) => shapes.layout.abi_align(element),
        align => align.unwrap_or(1),
    };
    let (pointers, mask) =
        (&site.arguments[first], &site.arguments[first + 1 + usize::from(states_alignment)]);
    let (mut offset, mut places) = (B::zero(shapes.pointer_bits()), Vec::new());
    for (on, pointer) in mask.iter().zip(pointers.iter().cycle()) {
        run.go_on()?;
        let on = require_defined(run, on, "the mask").is_true();
        let start =
            Pointer::of(&run.only_if(&on, |run| require_defined(run, pointer, "the pointer")));
        run.undefined_if(on.and(&is_aligned(&start.address, align).not()), Undefined::Misaligned);
        let pointer = Pointer { address: start.address.add(&offset), ..start };
        offset = offset.add(&match addressing {
            Addressing::Vector => offset.like(size),
            Addressing::Scattered => offset.like(0),
            Addressing::Packed => on.select(&offset.like(size), &offset.like(0)),
        });
        places.push((on, pointer));
    }
    Ok(places)
}

/// A lane that is off is that of the last argument.
pub fn load<B: Bits>(addressing: Addressing, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (element, mut result) =
        (site.instruction.ty.scalar(), site.arguments[site.arguments.len() - 1].clone());
    let (places, label) =
        (places(at.run, site, addressing, 0, element)?, Label::of(at.run, site.instruction)?);
    let stride = result.len() / places.len();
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
    fast_math::on_call(at.run, site, result)
}

pub fn store<B: Bits>(addressing: Addressing, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (element, values) = (site.ty(0).scalar(), &site.arguments[0]);
    let (places, label) =
        (places(at.run, site, addressing, 1, element)?, Label::of(at.run, site.instruction)?);
    let stride = values.len() / places.len();
    for ((on, pointer), lanes) in
        places.iter().zip(values.chunks(stride)).filter(|it| !it.0.0.is_surely(false))
    {
        at.run.go_on()?;
        let bytes = encode(at.run, element, lanes)?;
        write_bytes(at.run, at.memory, (pointer, bytes), on, 1, &label);
    }
    Ok(Vec::new())
}
