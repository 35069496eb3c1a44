//! Loads and stores. Each lane is an access of its own, and one that is off touches no memory.

use super::Args;
use crate::attribute::is_aligned;
use crate::fault::Undefined;
use crate::intrinsic::Lanes;
use crate::intrinsic::masked::{Place, read_lanes, write_lanes};
use crate::machine::Operands;
use crate::memory::{Pointer, encode, read_value, write_bytes};
use crate::promise::Label;
use crate::undef::require_defined;
use crate::value::Lane;
use irlaw_ir::Type;
use irlaw_smt::{Bits, Bool};

/// Where the lanes of an access lie.
pub struct Places<B>(Vec<Place<B>>);

impl<B: Bits> Places<B> {
    /// Side by side from `pointer`, one for each lane of `mask`.
    pub fn in_a_row(at: &mut Operands<B>, pointer: &Lane<B>, mask: &[Lane<B>], width: u32) -> Self {
        let offsets = (0..mask.len() as u64).map(|index| Lane::new(pointer.bits.like(index)));
        Self::indexed(at, pointer, mask, &Vec::from_iter(offsets), (width / 8).into())
    }

    /// At `base` plus `scale` times each signed index.
    pub fn indexed(
        at: &mut Operands<B>,
        base: &Lane<B>,
        mask: &[Lane<B>],
        indices: &[Lane<B>],
        scale: u64,
    ) -> Self {
        let place = |(on, index): (&Lane<B>, &Lane<B>)| {
            let on = require_defined(at.run, on, "the mask").is_true();
            let pointer = at.run.only_if(&on, |run| {
                let start = Pointer::of(&require_defined(run, base, "the pointer"));
                let index = require_defined(run, index, "the index").bits.sext(base.bits.width());
                Pointer { address: start.address.add(&index.mul(&index.like(scale))), ..start }
            });
            (on, pointer)
        };
        Places(mask.iter().zip(indices).map(place).collect())
    }

    /// A lane that is off keeps its value in `otherwise`.
    pub fn load(&self, at: &mut Operands<B>, x: &Args<B>, otherwise: &[Lane<B>]) -> Lanes<B> {
        let lanes = otherwise[..self.0.len()].to_vec();
        read_lanes(at, x.site, &self.0, x.result_element(), lanes)
    }

    /// `lanes` are elements of the operand `value`.
    pub fn store(
        &self,
        at: &mut Operands<B>,
        x: &Args<B>,
        value: usize,
        lanes: &[Lane<B>],
    ) -> Lanes<B> {
        write_lanes(at, x.site, &self.0, x.site.ty(value).scalar(), &lanes[..self.0.len()])
    }
}

/// A pointer operand that is promised to be a multiple of `align`.
pub fn aligned<B: Bits>(at: &mut Operands<B>, lane: &Lane<B>, align: i64) -> Pointer<B> {
    let pointer = Pointer::of(&require_defined(at.run, lane, "the pointer"));
    let is_aligned = is_aligned(&pointer.address, align.max(1) as u64);
    at.run.undefined_if(is_aligned.not(), Undefined::Misaligned);
    pointer
}

/// So many elements of the result's type, as one vector.
pub fn load<B: Bits>(
    at: &mut Operands<B>,
    x: &Args<B>,
    from: &Pointer<B>,
    count: usize,
) -> Lanes<B> {
    let ty = Type::vector(count as u32, x.result_element().clone());
    let label = Label::of(at.run, x.site.instruction)?;
    read_value(at.run, at.memory, from, &ty, 1, &label)
}

/// `lanes`, which are elements of the call's first vector operand, as one vector.
pub fn store<B: Bits>(
    at: &mut Operands<B>,
    x: &Args<B>,
    to: &Pointer<B>,
    lanes: &[Lane<B>],
) -> Lanes<B> {
    let vector = x.site.types().into_iter().find(|it| matches!(it, Type::Vector { .. }));
    let ty = Type::vector(lanes.len() as u32, vector.unwrap_or(&Type::Void).scalar().clone());
    let (bytes, label) = (encode(at.run, &ty, lanes)?, Label::of(at.run, x.site.instruction)?);
    write_bytes(at.run, at.memory, (to, bytes), &Bool::yes(), 1, &label);
    Ok(Vec::new())
}
