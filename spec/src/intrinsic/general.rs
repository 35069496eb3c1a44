//! Assumptions, and the intrinsics on pointers and whole objects.

use super::Lanes;
use crate::attribute::is_aligned;
use crate::call::Site;
use crate::fault::{Result, Undefined};
use crate::instruction::integer::loses_bits;
use crate::machine::Operands;
use crate::memory::{
    Pointer, copy_memory, encode, flatten, mark_lifetime, set_memory, space_of, write_bytes,
};
use crate::promise::{Label, declare_scopes, invariant};
use crate::run::Run;
use crate::undef::{another_use, require_defined};
use crate::value::{Cell, Lane};
use irlaw_ir::{Operand, Type, Value};
use irlaw_smt::{Bits, Bool};

/// The length of an element-wise atomic copy or fill is a multiple of its elements' size.
fn check_elements<B: Bits>(run: &mut Run<B>, site: &Site<B>) {
    if let (4, Type::Int(32), Some(size)) = (site.arguments.len(), site.ty(3), site.immediate(3)) {
        let is_whole = is_aligned(&require_defined(run, site.scalar(2), "the length").bits, size);
        run.undefined_if(
            is_whole.not(),
            Undefined::BadOperand("the length is no multiple of the element size"),
        );
    }
}

/// Each byte of a `memset` of `undef` is an undef of its own.
pub fn memset<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    check_elements(at.run, site);
    let mut byte = Cell::of(site.scalar(1));
    if site.call.arguments[1].0.value == Value::Undef {
        byte = Cell { poison: byte.poison, ..Cell::undef(8) };
    }
    set_memory(at.run, at.memory, site.instruction, (site.scalar(0), byte, site.scalar(2)))?;
    Ok(Vec::new())
}

pub fn copy<B: Bits>(may_overlap: bool, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    check_elements(at.run, site);
    let operands = [0, 1, 2].map(|index| site.scalar(index));
    // Up to LLVM 6, the alignment of both pointers was an argument.
    if site.arguments.len() == 5 {
        let Some(align) = site.immediate(3).map(|it| it.max(1)).filter(|it| it.is_power_of_two())
        else {
            return at.run.unsupported(format!("this alignment of @{}", site.name));
        };
        let is_aligned =
            Bool::all(operands[..2].iter().map(|it| crate::attribute::is_aligned(&it.bits, align)));
        at.run.undefined_if(
            is_aligned.not().and(&operands[2].bits.is_nonzero()),
            Undefined::Misaligned,
        );
    }
    copy_memory(at.run, at.memory, site.instruction, operands, may_overlap).map(|()| Vec::new())
}

/// `memset.pattern`, of a constant count.
pub fn fill_with_pattern<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let (ty, shapes) = (site.ty(1), at.run.env.shapes);
    let stride = at.run.known(shapes.alloc_size(ty))?;
    let Some(count) = site.immediate(2).filter(|it| it.saturating_mul(stride.max(1)) <= 1 << 14)
    else {
        return at.run.unsupported(
            "llvm.experimental.memset.pattern of a count that is large or not constant",
        );
    };
    let label = Label::of(at.run, site.instruction)?;
    for index in 0..count {
        let to = Pointer::of(&require_defined(at.run, site.scalar(0), "the pointer"))
            .plus((index * stride) as i64);
        let lanes =
            Vec::from_iter(site.arguments[1].iter().map(|it| another_use(at.run.world, it)));
        let bytes = encode(at.run, ty, &lanes)?;
        write_bytes(at.run, at.memory, (&to, bytes), &Bool::yes(), 1, &label);
    }
    Ok(Vec::new())
}

/// `invariant.start` gives a token, which means nothing here.
pub fn mark_invariant<B: Bits>(starts: bool, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    invariant::mark(at.run, at.memory, site, starts);
    Ok(Vec::from_iter(starts.then(|| Lane::new(at.memory.objects.length(0)))))
}

pub fn lifetime<B: Bits>(starts: bool, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
    let last = site.arguments.len() - 1;
    mark_lifetime(at.run, at.memory, (site.scalar(last), space_of(site.ty(last))), starts)
        .map(|()| Vec::new())
}

/// `ptrmask` masks the address up to the index width, and keeps the provenance.
pub fn mask_pointer<B: Bits>(x: &[&Lane<B>]) -> Lane<B> {
    let mask = x[1].bits.not().zext(x[0].bits.width()).not();
    Lane { provenance: x[0].provenance.clone(), ..Lane::from(x, x[0].bits.and(&mask)) }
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
        ("nonnull", [Type::Ptr(_)]) => values[0].bits.is_nonzero(),
        ("dereferenceable", [Type::Ptr(space), Type::Int(_)]) => {
            let (pointer, bytes) =
                (flatten(at.run, at.memory, *space, &values[0]), &values[1].bits);
            let width = pointer.bits.width();
            let bytes = loses_bits(bytes, false, width).select(&B::ones(width), &bytes.zext(width));
            at.memory.is_dereferenceable(&Pointer::of(&pointer), &bytes)
        }
        ("separate_storage", [Type::Ptr(0), Type::Ptr(0)]) => {
            let [a, b] = [0, 1].map(|it| at.memory.resolve(&Pointer::of(&values[it])).object);
            a.differs(&b).or(&a.is_zero())
        }
        // The pointer less an offset is aligned. Only null is aligned to what is no power of two.
        ("align", [Type::Ptr(_), Type::Int(_)] | [Type::Ptr(_), Type::Int(_), Type::Int(_)]) => {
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
