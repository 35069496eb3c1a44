//! Repairs for the faults in LLVM's handling of lanes.

use super::{Repair, after, fresh, loads, operand_texts, replace, result};
use crate::refine::{Counterexample, Fault, Pair, Program, Shown};
use irlaw_ir::{CastOp, Edit, Instruction, Operand, Operation, Type, Value};

fn fixed_lanes(ty: &Type) -> Option<u32> {
    match ty {
        Type::Vector { lanes, scalable: false, .. } => Some(*lanes),
        _ => None,
    }
}

fn constant_vector(element: &str, values: impl Iterator<Item = u32>) -> String {
    let lanes = Vec::from_iter(values.map(|value| format!("{element} {value}")));
    format!("<{} x {element}> <{}>", lanes.len(), lanes.join(", "))
}

/// The text of the operand of a cast, with its type.
fn cast_operand<'a>(side: Program<'a>, cast: &Instruction) -> Option<&'a str> {
    Some(operand_texts(side, cast, "bitcast")[0].rsplit_once(" to ")?.0)
}

/// The source computes what LLVM does: each new lane is made of as many whole old lanes as fit.
pub fn bitcast_of_uneven_lanes(Pair { src, .. }: Pair, _: &Counterexample) -> Repair {
    Repair::of_source(src.function.instructions().iter().filter_map(|cast| {
        let Operation::Cast { op: CastOp::Bitcast, operand, .. } = &cast.operation else {
            return None;
        };
        let (from, to) = (fixed_lanes(&operand.ty)?, fixed_lanes(&cast.ty)?);
        if from < to || from % to == 0 || matches!(operand.value, Value::Local(_)) {
            return None;
        }
        let (ratio, name, ty) = (from / to, fresh(cast), &operand.ty);
        let bits = src.module.layout.bits(ty.scalar(), 1)? * u64::from(ratio);
        let (kept, packed) = (constant_vector("i32", 0..ratio * to), format!("<{to} x i{bits}>"));
        let wide = format!("<{to} x i{}>", src.module.layout.bits(cast.ty.scalar(), 1)?);
        let lines = [
            format!("{name}.a = shufflevector {}, {ty} poison, {kept}", cast_operand(src, cast)?),
            format!("{name}.b = bitcast <{} x {}> {name}.a to {packed}", ratio * to, ty.scalar()),
            format!("{name}.c = zext {packed} {name}.b to {wide}"),
            format!("{} = bitcast {wide} {name}.c to {}", result(cast), cast.ty),
        ];
        Some(replace(cast.span, lines.join("\n  ")))
    }))
}

/// The source takes each lane's number in the type of the index, as LLVM does.
pub fn narrow_index(Pair { src, .. }: Pair, _: &Counterexample) -> Repair {
    let instructions = src.function.instructions().iter();
    Repair::of_source(instructions.filter_map(|it| match &it.operation {
        Operation::InsertElement(operands) => narrow_insertion(src, it, &operands[2]),
        Operation::ExtractElement { vector, index } => {
            narrow_extraction(src, it, &vector.ty, index)
        }
        _ => None,
    }))
}

/// How many lanes the vector has, and how many of them a variable index can reach, if not all.
fn reach(vector: &Type, index: &Operand) -> Option<(u32, u32)> {
    let (Type::Int(bits), Value::Local(_)) = (&index.ty, &index.value) else { return None };
    fixed_lanes(vector).zip(1u32.checked_shl(*bits)).filter(|(lanes, reach)| reach < lanes)
}

/// It writes each lane that has the index's number.
fn narrow_insertion(side: Program, insertion: &Instruction, index: &Operand) -> Option<Edit> {
    let (lanes, reach) = reach(&insertion.ty, index)?;
    let (texts, name) = (operand_texts(side, insertion, "insertelement"), fresh(insertion));
    let splat = |name: String, ty: String, value: &str| {
        let mask = format!("<{lanes} x i32> zeroinitializer");
        format!(
            "{name}.0 = insertelement {ty} poison, {value}, i32 0\n  \
             {name} = shufflevector {ty} {name}.0, {ty} poison, {mask}"
        )
    };
    let numbers = constant_vector(&index.ty.to_string(), (0..lanes).map(|lane| lane % reach));
    let (ty, result) = (&insertion.ty, result(insertion));
    let lines = [
        splat(format!("{name}.new"), ty.to_string(), texts.get(1)?),
        splat(format!("{name}.at"), format!("<{lanes} x {}>", index.ty), texts.get(2)?),
        format!("{name}.is = icmp eq {numbers}, {name}.at"),
        format!("{result} = select <{lanes} x i1> {name}.is, {ty} {name}.new, {}", texts[0]),
    ];
    Some(replace(insertion.span, lines.join("\n  ")))
}

/// It reads the last lane that has the index's number.
fn narrow_extraction(
    side: Program,
    extraction: &Instruction,
    ty: &Type,
    index: &Operand,
) -> Option<Edit> {
    let (lanes, reach) = reach(ty, index)?;
    let (texts, name) = (operand_texts(side, extraction, "extractelement"), fresh(extraction));
    let last = constant_vector("i32", (0..reach).map(|at| at + (lanes - 1 - at) / reach * reach));
    let (result, element) = (result(extraction), &extraction.ty);
    let lines = [
        format!("{name} = shufflevector {}, {ty} poison, {last}", texts[0]),
        format!("{result} = extractelement <{reach} x {element}> {name}, {}", texts.get(1)?),
    ];
    Some(replace(extraction.span, lines.join("\n  ")))
}

/// The target freezes each vector that it packs into an integer, where the source had it in memory.
pub fn lane_through_integer(Pair { src, tgt }: Pair, found: &Counterexample) -> Repair {
    let packs = |instruction: &Instruction| match (&instruction.operation, &instruction.ty) {
        (Operation::Cast { op: CastOp::Bitcast, operand, .. }, Type::Int(_)) => {
            fixed_lanes(&operand.ty).map(|_| operand.ty.clone())
        }
        _ => None,
    };
    // Pointers are packed as integers of their width.
    let shape = |ty: &Type| (fixed_lanes(ty), src.module.layout.bits(ty, 1));
    let in_memory = |ty: &Type| {
        src.function.instructions().iter().any(|instruction| match &instruction.operation {
            Operation::Store { value, .. } => shape(&value.ty) == shape(ty),
            Operation::Load { .. } => shape(&instruction.ty) == shape(ty),
            _ => false,
        })
    };
    let count = |side: Program| side.function.instructions().iter().filter_map(packs).count();
    let forwards = count(tgt) > count(src) && loads(tgt).count() < loads(src).count();
    if !matches!(found.fault, Fault::Poison | Fault::Undefined) || !forwards {
        return Repair::default();
    }
    Repair::of_target(tgt.function.instructions().iter().filter_map(|cast| {
        let (ty, name) = (packs(cast).filter(in_memory)?, fresh(cast));
        let frozen = format!("{name} = freeze {}", cast_operand(tgt, cast)?);
        let packed = format!("{} = bitcast {ty} {name} to {}", result(cast), cast.ty);
        Some(replace(cast.span, format!("{frozen}\n  {packed}")))
    }))
}

/// The source does a float operation once for each use of its result.
pub fn nan_computed_twice(Pair { src, .. }: Pair, found: &Counterexample) -> Repair {
    let is_nan = |shown: &Shown| {
        shown.lane_texts.iter().any(|text| text.contains("nan") || text.starts_with("f0x"))
    };
    let instructions = src.function.instructions();
    let gives_nan = |at: usize| {
        let mut steps = found.src.steps.iter().filter(|step| step.instruction == Some(at));
        steps.any(|step| step.value.as_ref().is_some_and(is_nan))
    };
    let picks_nan = |instruction: &Instruction| {
        matches!(instruction.ty.scalar(), Type::Float(_))
            && match &instruction.operation {
                Operation::Binary { .. } => true,
                Operation::Cast { op, .. } => matches!(op, CastOp::FpTrunc | CastOp::FpExt),
                Operation::Call(call) => {
                    matches!(&call.callee.value, Value::Global(name) if name.starts_with("llvm."))
                }
                _ => false,
            }
    };
    if !(0..instructions.len()).any(|at| picks_nan(&instructions[at]) && gives_nan(at)) {
        return Repair::default();
    }
    let operations = instructions.iter().filter(|it| picks_nan(it));
    Repair::of_source(operations.flat_map(|operation| once_for_each_use(src, operation)))
}

fn once_for_each_use(side: Program, operation: &Instruction) -> Vec<Edit> {
    let (source, name) = (&side.module.source, result(operation));
    let Some(work) = source.slice(operation.span).strip_prefix(&name) else { return Vec::new() };
    let users = side.function.instructions().iter().filter(|it| it.span != operation.span);
    let uses = users.flat_map(|user| source.mentions(user.span, &name));
    let copies = uses.enumerate().skip(1).flat_map(|(number, span)| {
        let copy = format!("{}.{number}", fresh(operation));
        [after(operation, format!("{copy}{work}")), replace(span, copy)]
    });
    copies.collect()
}
