//! Casts.

use super::float;
use super::integer::loses_bits;
use crate::fault::Result;
use crate::layout;
use crate::machine::Operands;
use crate::memory::{cast_space, space_of};
use crate::promise::capture;
use crate::shape::Kind;
use crate::value::Lane;
use irlaw_ir::{CastOp, Flags, Operand, Type};
use irlaw_smt::Bits;

pub fn cast<B: Bits>(
    at: &mut Operands<B>,
    op: CastOp,
    flags: Flags,
    operand: &Operand,
    ty: &Type,
) -> Result<Vec<Lane<B>>> {
    let (lanes, to) = (at.lanes(operand)?, at.run.known(at.run.env.shapes.piece(ty))?);
    if op == CastOp::Bitcast {
        let is_number = !matches!(to.kind, Kind::Pointer | Kind::Bit);
        for lane in lanes.iter().filter(|lane| is_number && lane.provenance.is_some()) {
            capture::note_address_read(at.run, at.memory, &lane.provenance());
            capture::note_number_made(at.run, at.memory, &lane.provenance(), true);
        }
        let same_width = lanes[0].bits.width() == to.width;
        let lanes =
            if same_width { lanes } else { layout::bitcast(at.run.endian(), &lanes, to.width) };
        return Ok(lanes.into_iter().map(|lane| as_kind(lane, to.kind)).collect());
    }
    lanes.iter().map(|lane| cast_lane(at, op, flags, lane, &operand.ty, ty, to.width)).collect()
}

pub fn cast_lane<B: Bits>(
    at: &mut Operands<B>,
    op: CastOp,
    flags: Flags,
    lane: &Lane<B>,
    from: &Type,
    to: &Type,
    width: u32,
) -> Result<Lane<B>> {
    let (bits, spaces) = (&lane.bits, [from, to].map(space_of));
    let is_stable = spaces.iter().all(|it| at.run.env.shapes.layout.is_integral(*it));
    Ok(match op {
        CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr if !is_stable => {
            return at.run.unsupported("a cast between an integer and a non-integral pointer");
        }
        // `nuw` and `nsw`: the value fits, as an unsigned or a signed number.
        CastOp::Trunc => lane
            .with(bits.zext(width))
            .poison_if(flags.has(Flags::NUW), || loses_bits(bits, false, width))
            .poison_if(flags.has(Flags::NSW), || loses_bits(bits, true, width)),
        // `nneg`: the value is not negative.
        CastOp::ZExt => {
            lane.with(bits.zext(width)).poison_if(flags.has(Flags::NNEG), || bits.is_negative())
        }
        CastOp::SExt => lane.with(bits.sext(width)),
        // Both give the address. `ptrtoint` also lets `inttoptr` and callees reach the object.
        CastOp::PtrToInt | CastOp::PtrToAddr => {
            capture::note_address_read(at.run, at.memory, &lane.provenance());
            capture::note_number_made(
                at.run,
                at.memory,
                &lane.provenance(),
                op == CastOp::PtrToInt,
            );
            lane.with(bits.zext(width))
        }
        CastOp::IntToPtr => Lane {
            provenance: Some(crate::memory::Pointer::wildcard()),
            ..lane.with(bits.zext(width))
        },
        CastOp::FpTrunc | CastOp::FpExt => {
            let (from, to) = (float::format_of(at.run, from)?, float::format_of(at.run, to)?);
            float::convert(
                at.run,
                crate::float::algebra::without_rewrites(at.run, flags),
                from,
                to,
                lane,
            )
        }
        CastOp::FpToUi | CastOp::FpToSi => {
            float::to_int(op == CastOp::FpToSi, float::format_of(at.run, from)?, width, lane)
        }
        CastOp::UiToFp | CastOp::SiToFp => float::from_int(
            at.run,
            op == CastOp::SiToFp,
            flags,
            float::format_of(at.run, to)?,
            lane,
        ),
        CastOp::AddrSpaceCast => cast_space(at.run, at.memory, spaces, lane),
        CastOp::Bitcast => lane.clone(),
    })
}

/// Only pointers and the byte type have a provenance. An integer made from them is the address.
pub fn as_kind<B>(lane: Lane<B>, kind: Kind) -> Lane<B> {
    Lane {
        provenance: lane.provenance.filter(|_| matches!(kind, Kind::Pointer | Kind::Bit)),
        ..lane
    }
}
