//! Repairs for the faults in LLVM's handling of memory.

use super::{
    Repair, after, calls_of, drops_calls_of, fresh, loads, operand_texts, replace, result,
};
use crate::modules::names::name_of;
use crate::refine::{Counterexample, Fault, Pair, Program, Site};
use irlaw_ir::{Edit, Instruction, Operation, Type, Value};
use rustc_hash::FxHashSet;

/// The longest copy that LLVM does as one integer.
const LONGEST_INTEGER_COPY: u64 = 8;

/// The target reaches the lanes of the source's masked accesses without `inbounds`.
pub fn masked_inbounds(pair: Pair, _: &Counterexample) -> Repair {
    let Pair { src, tgt } = pair;
    let pointers = calls_of(src, "llvm.masked.").flat_map(|call| call.1);
    let bases = Vec::from_iter(pointers.filter_map(|pointer| name_of(src.function, pointer)));
    // A pass gives the locals that have no names new numbers.
    let is_numbered = |name: &String| name[1..].bytes().all(|byte| byte.is_ascii_digit());
    let is_base =
        |name: String| bases.contains(&name) || is_numbered(&name) && bases.iter().any(is_numbered);
    let addresses = tgt.function.instructions().iter().filter_map(|access| {
        let (Operation::Load { pointer, .. } | Operation::Store { pointer, .. }) =
            &access.operation
        else {
            return None;
        };
        let Value::Local(id) = pointer.value else { return None };
        let address = tgt.function.definition(id)?;
        let Operation::GetElementPtr { base, .. } = &address.operation else { return None };
        name_of(tgt.function, base).is_some_and(is_base).then_some(address.span)
    });
    let addresses = FxHashSet::from_iter(addresses).into_iter();
    let flags = addresses.flat_map(|address| tgt.module.source.mentions(address, "inbounds"));
    match drops_calls_of(pair, "llvm.masked.") {
        true => Repair::of_target(flags.map(|span| replace(span, ""))),
        false => Repair::default(),
    }
}

/// The source does each short copy as one integer, if the target has an integer load of that width.
pub fn memcpy_to_integer(pair: Pair, _: &Counterexample) -> Repair {
    let Pair { src, tgt } = pair;
    let is_loaded = |ty: &Type| loads(tgt).any(|loaded| loaded == ty);
    let kinds = ["llvm.memcpy.", "llvm.memmove."].into_iter();
    let copies = kinds.filter(|it| drops_calls_of(pair, it)).flat_map(|it| calls_of(src, it));
    Repair::of_source(copies.filter_map(|(copy, arguments)| {
        let Value::Bits(length) = &arguments.get(2)?.value else { return None };
        let bytes = length.first().filter(|bytes| **bytes <= LONGEST_INTEGER_COPY)?;
        let ty = Some(Type::Int(*bytes as u32 * 8)).filter(is_loaded)?;
        let (to, from) = (pointer_text(src, copy, 0)?, pointer_text(src, copy, 1)?);
        let (name, original) = (fresh(copy), src.module.source.slice(copy.span));
        // The call stays, for what it promises of its pointers.
        let load = format!("{name} = load {ty}, ptr {from}, align 1");
        let store = format!("store {ty} {name}, ptr {to}, align 1");
        Some(replace(copy.span, [&load, original, &store].join("\n  ")))
    }))
}

/// The text of an argument that is a pointer, without its type and attributes.
fn pointer_text(side: Program, call: &Instruction, index: usize) -> Option<String> {
    let (source, operand) = (&side.module.source, &call.operation.call()?.arguments.get(index)?.0);
    name_of(side.function, operand).or_else(|| {
        let text = *source.between_commas(source.list_after_name(call.span)?).get(index)?;
        Some(text[text.find("getelementptr")?..].to_owned())
    })
}

/// The source has poison wherever it writes undef, and in the bytes that it has not written yet.
pub fn undef_store_removed(Pair { src, .. }: Pair, found: &Counterexample) -> Repair {
    // A byte with undef bits has a `u` for each.
    let may_keep_old_byte = found.has_poison_input || matches!(found.site, Site::Call { .. });
    if found.fault != Fault::Poison || !found.expected.contains('u') || !may_keep_old_byte {
        return Repair::default();
    }
    let is_write = |instruction: &Instruction| {
        instruction.operation.call().is_none_or(|call| {
            matches!(&call.callee.value, Value::Global(name) if name.starts_with("llvm.memset."))
        })
    };
    let edits = src.function.instructions().iter().flat_map(|it| match &it.operation {
        Operation::Store { .. } | Operation::Call(_) if is_write(it) => {
            let undefs = src.module.source.mentions(it.span, "undef");
            undefs.into_iter().map(|span| replace(span, "poison")).collect()
        }
        Operation::Alloca { .. } => Vec::from_iter(poison_after(src, it, it)),
        _ => Vec::new(),
    });
    let renewals = calls_of(src, "llvm.lifetime.start").filter_map(|(start, arguments)| {
        let Value::Local(id) = arguments.last()?.value else { return None };
        poison_after(src, start, src.function.definition(id)?)
    });
    Repair::of_source(edits.chain(renewals))
}

fn poison_after(side: Program, place: &Instruction, local: &Instruction) -> Option<Edit> {
    let Operation::Alloca { allocated, count: None, .. } = &local.operation else { return None };
    let size = side.module.layout.alloc_size(allocated, 1)?;
    let arguments = format!("ptr {}, i8 poison, i64 {size}, i1 false", result(local));
    let is_plain = !operand_texts(side, local, "alloca").iter().any(|it| it.contains("addrspace"));
    is_plain.then(|| after(place, format!("call void @llvm.memset.p0.i64({arguments})")))
}

/// Both sides do without `noalias`, if the target has put a wider vector in the place of a load.
pub fn widened_load(Pair { src, tgt }: Pair, found: &Counterexample) -> Repair {
    let bits = |ty: &Type| src.module.layout.bits(ty, 1);
    let is_wider = |new: &Type| {
        matches!(new, Type::Vector { .. })
            && loads(src).all(|old| old != new)
            && loads(src).any(|old| bits(old) < bits(new))
    };
    let adds_loads = loads(tgt).count() > loads(src).count();
    if found.fault != Fault::Undefined || adds_loads || !loads(tgt).any(is_wider) {
        return Repair::default();
    }
    let parameters = src.function.parameters.iter().zip(&tgt.function.parameters);
    let both = Vec::from_iter(parameters.filter(|it| it.0.attributes.has("noalias")));
    let without = |side: Program, span| {
        side.module.source.mentions(span, "noalias").into_iter().map(|span| replace(span, ""))
    };
    Repair {
        src: both.iter().flat_map(|it| without(src, it.0.span)).collect(),
        tgt: both.iter().flat_map(|it| without(tgt, it.1.span)).collect(),
    }
}
