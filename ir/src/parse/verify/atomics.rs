//! The orderings and the types that an atomic instruction may have.

use crate::parse::typing::{Class, Shown};
use crate::parse::{Result, ensure};
use crate::{Access, Instruction, Operation, Ordering, Parts, Span, Strength, Type};
use Strength::{Acquire, AcquireRelease, Monotonic, Release, Unordered};

pub(super) fn instruction(instruction: &Instruction) -> Result<()> {
    let span = instruction.span;
    match &instruction.operation {
        Operation::Load { access, .. } => self::access(access, &instruction.ty, Release, span),
        Operation::Store { access, value, .. } => self::access(access, &value.ty, Acquire, span),
        Operation::Other { opcode, parts, .. } => match (opcode.as_str(), &parts.orderings[..]) {
            ("fence", [only]) => ordering(only, &[Unordered, Monotonic], span),
            ("cmpxchg", [success, failure]) => {
                ordering(success, &[Unordered], span)?;
                ordering(failure, &[Unordered, Release, AcquireRelease], span)?;
                Class::COMPARABLE.check(&parts.operands[1].ty, span)?;
                size(&parts.operands[1].ty, span)
            }
            ("atomicrmw", [only]) => {
                ordering(only, &[Unordered], span)?;
                read_modify_write(parts, span)
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// A load cannot release, and a store cannot acquire: that is the `forbidden` half.
fn access(access: &Access, ty: &Type, forbidden: Strength, span: Span) -> Result<()> {
    let Some(written) = &access.ordering else { return Ok(()) };
    ordering(written, &[forbidden, AcquireRelease], span)?;
    ensure!(access.align.is_some(), span, "an atomic load or store needs an `align`");
    size(ty, span)
}

fn ordering(ordering: &Ordering, forbidden: &[Strength], span: Span) -> Result<()> {
    let valid = !forbidden.contains(&ordering.strength);
    ensure!(valid, span, "this instruction cannot have this ordering");
    Ok(())
}

fn read_modify_write(parts: &Parts, span: Span) -> Result<()> {
    let ty = &parts.operands[1].ty;
    match parts.words.last().map_or("", |word| word.as_str()) {
        "xchg" => {}
        operation if operation.starts_with('f') => Class::FLOATS.check(ty, span)?,
        _ => Class::INTEGERS.check(ty, span)?,
    }
    size(ty, span)
}

fn size(ty: &Type, span: Span) -> Result<()> {
    let lanes = if let Type::Vector { lanes, .. } = ty { u64::from(*lanes) } else { 1 };
    let is_whole = |bits: u32| {
        let bits = u64::from(bits) * lanes;
        bits >= 8 && bits.is_power_of_two()
    };
    let valid = match ty.scalar() {
        Type::Int(bits) | Type::Byte(bits) => is_whole(*bits),
        Type::Float(kind) => is_whole(kind.bits()),
        scalar => matches!(scalar, Type::Ptr(_)),
    };
    let needs = "an atomic access needs a pointer, or a number whose bytes are a power of two";
    ensure!(valid, span, "{needs}, not {}", Shown(ty));
    Ok(())
}
