//! Constants, and the contents of constant globals.

use super::Operands;
use crate::call::fingerprint;
use crate::fault::Result;
use crate::global::aliasee;
use crate::layout;
use crate::memory::{Memory, Pointer, encode, in_space, space_of};
use crate::run::Run;
use crate::shape::{Kind, contains};
use crate::undef::repeated;
use crate::value::{Cell, Lane, PROVENANCE_BITS};
use crate::world::Input;
use irlaw_ir::{Operand, Type, Value};
use irlaw_smt::{BitVec, Bits};

/// The contents of a larger constant are taken as unknown.
const LARGEST_TABLE: u64 = 1 << 16;

pub fn constant<B: Bits>(at: &mut Operands<B>, operand: &Operand) -> Result<Vec<Lane<B>>> {
    let (shapes, world) = (at.run.env.shapes, at.run.world);
    let each = |run: &Run<B>, lane: &dyn Fn(u32, Kind) -> Lane<B>| {
        Ok(run.known(shapes.lanes(&operand.ty))?.map(|(width, kind)| lane(width, kind)).collect())
    };
    match &operand.value {
        Value::Bits(words) => {
            let lane = |width| Lane::new(B::constant(BitVec::from_words(width, words)));
            match operand.ty {
                Type::Int(width) => Ok(vec![lane(width)]),
                Type::Byte(width) => Ok(layout::bitcast(at.run.endian(), &[lane(width)], 1)),
                _ => each(at.run, &|width, _| lane(width)),
            }
        }
        Value::Zero => each(at.run, &|width, kind| match kind {
            Kind::Pointer if contains(&operand.ty, &|ty| matches!(ty, Type::Ptr(1..))) => {
                let provenance = at.run.env.wild_pointers.then(Pointer::wildcard);
                Lane { provenance, ..Lane::new(B::zero(width)) }
            }
            Kind::Pointer => at.memory.objects.null(),
            _ => Lane::new(B::zero(width)),
        }),
        Value::Poison => each(at.run, &|width, _| Lane::poison(width)),
        Value::Undef => each(at.run, &|width, kind| Lane {
            provenance: (kind == Kind::Pointer).then(|| world.undef(&B::zero(PROVENANCE_BITS))),
            ..Lane::new(world.undef(&B::zero(width)))
        }),
        Value::String(bytes) => {
            let lanes = Vec::from_iter(bytes.iter().map(|it| Lane::new(B::int(8, (*it).into()))));
            let are_bits = shapes.lane_count(&operand.ty) as usize > lanes.len();
            Ok(if are_bits { layout::bitcast(at.run.endian(), &lanes, 1) } else { lanes })
        }
        Value::Aggregate(parts) => {
            let mut lanes = Vec::with_capacity(parts.len());
            for part in parts.iter() {
                lanes.append(&mut constant(at, part)?);
            }
            Ok(lanes)
        }
        Value::Splat(element) => {
            let piece = at.run.known(shapes.piece(&operand.ty))?;
            Ok(repeated(world, constant(at, element)?, piece.count as usize))
        }
        Value::Global(name) => {
            at.run.known(shapes.piece(&operand.ty))?;
            match (at.names.get(name), aliasee(at.run.module, name)) {
                (Some(object), _) => Ok(vec![address_of(at, *object, space_of(&operand.ty))]),
                (None, Some(target)) => constant(at, target),
                (None, None) => at.run.unsupported(format!("the address of @{name}")),
            }
        }
        Value::Expression(operation) => {
            let value = crate::instruction::compute(at, operation, &operand.ty)?;
            Ok(std::rc::Rc::unwrap_or_clone(value.lanes))
        }
        Value::Other(other) => {
            match (other.as_str(), &other.parts.operands[..], &other.parts.words[..]) {
                ("blockaddress", [Operand { value: Value::Global(function), .. }], [block]) => {
                    let width = at.run.known(shapes.piece(&operand.ty))?.width;
                    Ok(vec![Lane::new(block_address(at.run, (function, block), width))])
                }
                (keyword, ..) => at.run.unsupported(keyword),
            }
        }
        Value::Local(_) | Value::Metadata(_) => at.run.unsupported("metadata as a value"),
    }
}

fn address_of<B: Bits>(at: &mut Operands<B>, object: u32, space: u32) -> Lane<B> {
    let start = at.memory.objects.start_of(object);
    let address = in_space(at.run, space, start.lane());
    if !at.run.env.globals[object as usize - 1].may_be_missing {
        return address;
    }
    let is_missing = at.run.world.input(Input::Setting("missing"), &[start.object], 1).bit(0);
    Lane::select(&is_missing, &Lane::new(address.bits.like(0)), &address)
}

/// `blockaddress`. A block is known by its name, and its address has no provenance.
pub fn block_address<B: Bits>(run: &mut Run<B>, (function, block): (&str, &str), width: u32) -> B {
    run.approximate("a rewrite that may rest on the address of a block");
    let function = if function == run.function.name { "" } else { function };
    let start = run.world.input(Input::Setting("blocks"), &[], width);
    start.add(&B::int(width, fingerprint(&format!("{function} {block}"))))
}

pub fn load_constants<'a, B: Bits>(run: &mut Run<'a, B>, memory: &mut Memory<'a, B>) -> Result<()> {
    for ((global, names), object) in run.env.globals.iter().zip(&run.env.spellings).zip(1..) {
        match global.contents.zip(global.size) {
            Some((_, size)) if size > LARGEST_TABLE => {
                run.approximate(format!("a constant as large as @{}", global.name))
            }
            Some((contents, size)) => {
                let (mut bytes, locals) = (vec![Cell::undef(8); size as usize], &mut Vec::new());
                initialize(&mut Operands { run, memory, names, locals }, contents, &mut bytes)?;
                memory.objects.set_constant(object, bytes);
            }
            None => {}
        }
    }
    Ok(())
}

/// Writes a global's initializer into `bytes`, which start out as undef.
fn initialize<B: Bits>(
    at: &mut Operands<B>,
    operand: &Operand,
    bytes: &mut [Cell<B>],
) -> Result<()> {
    let shapes = at.run.env.shapes;
    match (&operand.value, &operand.ty) {
        (Value::Undef, _) => {}
        (Value::Zero, Type::Array { .. } | Type::Struct(_)) => {
            let size = at.run.known(shapes.store_size(&operand.ty))?;
            bytes[..size as usize].fill(Cell::new(B::zero(8)));
        }
        (Value::Aggregate(parts), Type::Array { .. } | Type::Struct(_)) => {
            let fields = at.run.known(shapes.fields(&operand.ty))?;
            for ((offset, _), part) in fields.into_iter().zip(parts.iter()) {
                initialize(at, part, &mut bytes[offset as usize..])?;
            }
        }
        _ => {
            let lanes = constant(at, operand)?;
            let encoded = encode(at.run, &operand.ty, &lanes)?;
            bytes[..encoded.len()].clone_from_slice(&encoded);
        }
    }
    Ok(())
}
