//! Where a vector with padding is stored, each position of the padding is checked apart. With that a
//! constant, the simplifier can follow each bit, and no lane needs the solver.

use crate::refine::bounds::has_loop;
use crate::refine::{Options, Pair};
use irlaw_ir::{Instruction, Operation, Type};
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::layout::{POSITION_BITS, Padding, PaddingAt, padding_bits};
use irlaw_spec::world::Input;

/// In a longer pair, the other instructions would cost more than the split saves.
const SHORT: usize = 64;

/// The positions for the first such vector, or else none.
pub fn split(pair: Pair, options: &Options) -> Vec<(Input, BitVec)> {
    let all = || [pair.src, pair.tgt].into_iter().flat_map(|it| it.function.instructions());
    let is_open = options.padding != Padding::Zero && options.padding_at == PaddingAt::Any;
    let bits = all().filter_map(stored_bits).find(|bits| is_open && padding_bits(*bits) > 0);
    let is_worth_it =
        |_: &u64| all().count() <= SHORT && !has_loop(pair.src) && !has_loop(pair.tgt);
    let positions = |bits| {
        let position = move |below: u32| {
            (Input::PaddingPosition(bits), BitVec::int(POSITION_BITS, below.into()))
        };
        (0..=padding_bits(bits)).map(position)
    };
    bits.filter(is_worth_it).into_iter().flat_map(positions).collect()
}

fn stored_bits(instruction: &Instruction) -> Option<u64> {
    let Operation::Store { value, .. } = &instruction.operation else { return None };
    let Type::Vector { lanes, scalable: false, element } = &value.ty else { return None };
    let Type::Int(width) = **element else { return None };
    Some(u64::from(*lanes) * u64::from(width))
}
