//! Assumptions, and the intrinsics on pointers and whole objects.

use super::Lanes;
use crate::attribute::is_aligned;
use crate::call::Site;
use crate::fault::{Result, Undefined};
use crate::machine::Operands;
use crate::memory::{Pointer, copy_memory, mark_lifetime, set_memory};
use crate::promise::declare_scopes;
use crate::run::Run;
use crate::undef::require_defined;
use crate::value::{Cell, Lane};
use irlaw_ir::{Operand, Type, Value};
use irlaw_smt::{Bits, Bool};

fn refuse_volatile<B: Bits>(run: &Run<B>, site: &Site<B>) -> Result<()> {
    if site.immediate(3) == Some(0) { Ok(()) } else { run.unsupported("a volatile access") }
}

/// Each byte of a `memset` of `undef` is an undef of its own.
pub fn memset<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    refuse_volatile(at.run, site)?;
    let mut byte = Cell::of(site.scalar(1));
    if site.call.arguments[1].0.value == Value::Undef {
        byte = Cell { poison: byte.poison, ..Cell::undef(8) };
    }
    set_memory(at.run, at.memory, site.instruction, (site.scalar(0), byte, site.scalar(2)))?;
    Ok(Vec::new())
}

pub fn copy<B: Bits>(may_overlap: bool, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    refuse_volatile(at.run, site)?;
    let operands = [0, 1, 2].map(|index| site.scalar(index));
    copy_memory(at.run, at.memory, site.instruction, operands, may_overlap).map(|()| Vec::new())
}

pub fn lifetime<B: Bits>(starts: bool, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    mark_lifetime(at.run, at.memory, site.scalar(site.arguments.len() - 1), starts)
        .map(|()| Vec::new())
}

/// `ptrmask` masks the address, and keeps the provenance.
pub fn mask_pointer<B: Bits>(x: &[&Lane<B>]) -> Lane<B> {
    Lane { provenance: x[0].provenance.clone(), ..Lane::from(x, x[0].bits.and(&x[1].bits)) }
}

pub fn declare_scope<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    match &site.call.arguments[0].0.value {
        Value::Metadata(list) => declare_scopes(run, list).map(|()| Vec::new()),
        _ => run.unsupported("this form of a scope list"),
    }
}

pub fn assume<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let condition = require_defined(at.run, site.scalar(0), "the assumption").is_true();
    at.run.undefined_if(condition.not(), Undefined::FalseAssumption);
    for (name, operands) in site.call.bundles.iter().filter(|it| it.0 != "ignore" && it.0 != "cold")
    {
        let holds = bundle_holds(at, name, operands)?;
        at.run.undefined_if(holds.not(), Undefined::FalseAssumption);
    }
    Ok(Vec::new())
}

/// An operand bundle on `llvm.assume` states what the attribute of its name does.
fn bundle_holds<B: Bits>(
    at: &mut Operands<B>,
    name: &str,
    operands: &[Operand],
) -> Result<Bool<B>> {
    let mut values = Vec::new();
    for operand in operands {
        let lanes = at.lanes(operand)?;
        values.extend(
            lanes.iter().map(|it| require_defined(at.run, it, "an operand of the assumption")),
        );
    }
    let types: Vec<&Type> = operands.iter().map(|operand| &operand.ty).collect();
    Ok(match (name, &types[..]) {
        ("noundef", _) => Bool::yes(),
        ("nonnull", [Type::Ptr(0)]) => values[0].bits.is_nonzero(),
        ("dereferenceable", [Type::Ptr(0), Type::Int(_)]) => {
            let Some(bytes) = values[1].bits.known().and_then(|bytes| bytes.to_u64()) else {
                return at
                    .run
                    .unsupported("an assumption of a variable number of dereferenceable bytes");
            };
            at.memory.is_dereferenceable(&Pointer::of(&values[0]), bytes)
        }
        // The pointer less an offset is aligned. Only null is aligned to what is no power of two.
        ("align", [Type::Ptr(0), Type::Int(_)] | [Type::Ptr(0), Type::Int(_), Type::Int(_)]) => {
            let (pointer, align) = (&values[0].bits, &values[1].bits);
            let offset = values.get(2).map_or(pointer.like(0), |it| it.bits.zext(pointer.width()));
            let address = pointer.sub(&offset);
            let powers = (0..align.width().min(64)).map(|power| 1 << power);
            Bool::any(powers.map(|it| align.is(it).and(&is_aligned(&address, it))))
                .or(&address.is_zero())
        }
        _ => return at.run.unsupported(format!("the operand bundle \"{name}\"")),
    })
}
