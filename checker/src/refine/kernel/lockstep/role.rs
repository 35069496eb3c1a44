//! The role of an instruction says how far it may move.

use super::slots::SlotUse;
use irlaw_ir::{
    Access, Attribute, BinaryOp, BlockId, Call, CastOp, DataLayout, Flags, Instruction, Operand,
    Operation, Tail, Type, Value,
};
use irlaw_spec::attribute::{is_hint, is_remark};
use irlaw_spec::call::{callee_name, is_lanewise};

#[derive(Clone, PartialEq)]
pub enum Role {
    /// It does nothing, or is a phi, which its edge has set.
    Idle,
    /// Its value is a function of its operands, and it has no effect.
    Pure,
    Slot(SlotUse),
    Assume,
    /// It has no effect and no undefined behaviour, but makes a choice: `freeze`, or float arithmetic.
    Choice,
    /// It has no effect, but may be undefined or make an object: a load, a division, an `alloca`.
    Risky,
    /// It may let a number stand for a pointer, so the target must run it too, before the next effect.
    Exposing,
    /// Both sides must run it, in the same order.
    Effect,
    Jump,
    Branch,
    Unreachable,
}

/// An operation without what has no bearing on its value.
pub fn essence(operation: &Operation, layout: &DataLayout) -> Operation {
    match operation.clone() {
        Operation::Load { pointer, .. } => plain_load(pointer),
        Operation::Alloca { allocated, count, .. } => {
            let bytes = layout
                .alloc_size(&allocated, 1)
                .map(|len| Type::Array { len, element: Type::Int(8).into() });
            Operation::Alloca { allocated: bytes.unwrap_or(allocated), count, align: None }
        }
        Operation::Call(call) => {
            let plain = Call { tail: Tail::None, function_attributes: Default::default(), ..*call };
            Operation::Call(Box::new(plain))
        }
        other => other,
    }
}

pub fn plain_load(pointer: Operand) -> Operation {
    let access =
        Access { align: None, volatile: false, atomic: false, elementwise: false, ordering: None };
    Operation::Load { pointer, access }
}

pub fn is_plain(access: &Access) -> bool {
    !access.volatile && !access.atomic
}

pub fn role_of(instruction: &Instruction, block: BlockId, may_expose: bool) -> Role {
    use {BinaryOp::*, CastOp::*, Operation::*};
    let pure_unless = |flags: &Flags| if *flags == Flags::NONE { Role::Pure } else { Role::Choice };
    let role = match &instruction.operation {
        Phi { .. } => Role::Idle,
        Binary { op: FAdd | FSub | FMul | FDiv | FRem, .. }
        | Cast { op: FpTrunc | FpExt, .. }
        | Freeze(_) => Role::Choice,
        Binary { op: UDiv | SDiv | URem | SRem, right, .. } => match &right.value {
            Value::Bits(words) if super::graph::signed(&right.ty, words) > Some(0) => Role::Pure,
            _ => Role::Risky,
        },
        FNeg { flags, .. }
        | FCmp { flags, .. }
        | Select { flags, .. }
        | Cast { op: FpToUi | FpToSi | UiToFp | SiToFp, flags, .. } => pure_unless(flags),
        Cast { op: PtrToInt | PtrToAddr, .. } if may_expose => Role::Exposing,
        Cast { op: AddrSpaceCast, .. } => Role::Effect,
        Binary { .. } | ICmp { .. } | Cast { .. } | GetElementPtr { .. } => Role::Pure,
        ExtractElement { .. } | InsertElement(_) | ShuffleVector { .. } => Role::Pure,
        ExtractValue { .. } | InsertValue { .. } => Role::Pure,
        Load { access, .. } if is_plain(access) && may_expose => Role::Exposing,
        Load { access, .. } if is_plain(access) => Role::Risky,
        Alloca { count: None, .. } if block == BlockId(0) => Role::Risky,
        Call(call) => role_of_call(call),
        Jump(_) => Role::Jump,
        Branch { .. } | Switch { .. } => Role::Branch,
        Unreachable => Role::Unreachable,
        Load { .. } | Store { .. } | Alloca { .. } | Ret(_) | Other { .. } => Role::Effect,
    };
    let has_metadata = instruction.attachments.iter().any(|it| !is_remark(&it.kind));
    let ignores_metadata = matches!(role, Role::Pure | Role::Choice | Role::Assume);
    if has_metadata && ignores_metadata { Role::Effect } else { role }
}

/// Whether a call of an intrinsic promises nothing of its own, but ranges.
pub fn is_bare(call: &Call) -> bool {
    let is_range = |it: &Attribute| matches!(it, Attribute::Range { .. });
    let is_harmless = |it: &Attribute| is_hint(it) || it.keyword() == "nounwind";
    call.bundles.is_empty()
        && call.flags == Flags::NONE
        && call.convention.is_empty()
        && call.function_attributes.iter().all(is_harmless)
        && call
            .arguments
            .iter()
            .all(|it| it.1.iter().all(|it| is_range(it) && callee_name(call) != "llvm.assume"))
        && call.return_attributes.iter().all(is_range)
}

fn role_of_call(call: &Call) -> Role {
    let (name, is_bare) = (callee_name(call), is_bare(call));
    let is_pure = is_lanewise(name)
        || name.starts_with("llvm.") && name.contains(".with.overflow.")
        || ["llvm.scmp.", "llvm.ucmp.", "llvm.expect."].iter().any(|it| name.starts_with(it));
    match name {
        _ if name.starts_with("llvm.dbg.") => Role::Idle,
        "llvm.assume" if is_bare => Role::Assume,
        _ if is_bare && is_pure => Role::Pure,
        _ => Role::Effect,
    }
}
