//! Values as bytes, and bytes as values. [`crate::layout`] has the rule for one scalar or vector.

use crate::fault::Result;
use crate::instruction::cast::as_kind;
use crate::layout::{POSITION_BITS, Padding, PaddingAt, padding_bits};
use crate::run::Run;
use crate::shape::{Kind, Piece};
use crate::undef::instance_of_cells;
use crate::value::{Cell, Lane};
use crate::world::{Input, Instance};
use irlaw_ir::Type;
use irlaw_smt::Bits;

/// The target's choice of where the padding of a piece lies.
fn padding_position<B: Bits>(run: &mut Run<B>, piece: &Piece) -> B {
    let (policy, padded) = (run.env.target.policy, padding_bits(piece.bits()) > 0);
    run.events.used_padding |= padded;
    run.events.used_endian |= piece.width != 8;
    match padded && policy.padding != Padding::Zero && policy.padding_at == PaddingAt::Any {
        true => run.world.input(Input::PaddingPosition(piece.bits()), &[], POSITION_BITS),
        false => B::zero(POSITION_BITS),
    }
}

/// The bytes of a value. Those between the fields of an aggregate are undef.
pub fn encode<B: Bits>(run: &mut Run<B>, ty: &Type, mut lanes: &[Lane<B>]) -> Result<Vec<Cell<B>>> {
    let (shapes, mut bytes) = (run.env.shapes, Vec::new());
    for piece in run.known(shapes.pieces(ty))? {
        let (own, position) = (
            lanes.split_off(..piece.count as usize).unwrap_or_default(),
            padding_position(run, &piece),
        );
        bytes.resize(piece.offset as usize, Cell::undef(8));
        bytes.extend(run.env.target.policy.store(own, &position));
    }
    bytes.resize(run.known(shapes.store_size(ty))? as usize, Cell::undef(8));
    Ok(bytes)
}

/// The value that bytes stand for. A lane is poison if any of its bits is, and each undef bit
/// is drawn anew.
pub fn decode<B: Bits>(
    run: &mut Run<B>,
    ty: &Type,
    mut bytes: Vec<Cell<B>>,
) -> Result<Vec<Lane<B>>> {
    instance_of_cells(run.world, Instance::Fresh, &mut bytes);
    let mut lanes = Vec::new();
    for piece in run.known(run.env.shapes.pieces(ty))? {
        let position = padding_position(run, &piece);
        let cells =
            run.env.target.policy.load(&bytes[piece.bytes()], piece.count, piece.width, &position);
        lanes.extend(
            cells.iter().map(|cell| as_kind(draw_undef_bits(run, cell, piece.kind), piece.kind)),
        );
    }
    Ok(lanes)
}

fn draw_undef_bits<B: Bits>(run: &Run<B>, cell: &Cell<B>, kind: Kind) -> Lane<B> {
    let mut lane = cell.lane();
    if let Some(mask) = cell.undef.as_ref().filter(|mask| !mask.is_zero().is_surely(true)) {
        lane.bits = lane.bits.and(&mask.not()).or(&run.world.undef(&mask.like(0)).and(mask));
        if kind == Kind::Pointer {
            let own = cell.provenance();
            lane.provenance = Some(mask.is_zero().select(&own, &run.world.undef(&own.like(0))));
        }
    }
    lane
}
