//! The values that vscale can take, and whether they matter.

use crate::call::callee_name;
use crate::intrinsic::greatest_length;
use crate::shape::contains;
use crate::targets::{GREATEST_VSCALE, Target, named};
use irlaw_ir::{Attribute, Attributes, BlockId, Function, Module, Operand, Operation, Type, Value};

/// The values of vscale that `vscale_range` allows: the least, and the greatest if there is one.
pub fn vscale_range(function: &Function) -> Option<(u32, Option<u32>)> {
    function.attributes.iter().find_map(|attribute| match attribute {
        Attribute::VScaleRange { min, max } => Some(((*min).max(1), *max)),
        _ => None,
    })
}

/// The greatest vscale with which the function can run at all. One that begins with an instruction of
/// SVE, in its first block, runs only on SVE.
pub fn architectural_limit(function: &Function) -> Option<u32> {
    let first = function.body.as_ref()?.block(BlockId(0)).iter();
    let mut rows = first.filter_map(|it| it.operation.call()).flat_map(|it| named(callee_name(it)));
    rows.any(|it| it.target == Target::Sve).then_some(GREATEST_VSCALE)
}

/// The attributes by which SME gives the function's body the vector length of its streaming mode.
pub fn streaming_mode(function: &Function) -> Vec<&str> {
    let keys = function.attributes.iter().map(Attribute::keyword);
    let mut keys = Vec::from_iter(keys.filter(|it| it.starts_with("aarch64_pstate_sm")));
    keys.sort_unstable();
    keys
}

/// Whether the function's meaning depends on vscale: whether it calls `llvm.vscale`, an intrinsic
/// of SVE or a scalable `get.vector.length`, or a scalable type stands anywhere in it, in an
/// attribute, or in the header of a callee.
pub fn uses_vscale(module: &Module, function: &Function) -> bool {
    let mut instructions = function.body.iter().flat_map(|body| &body.instructions);
    in_header(function)
        || instructions.any(|it| in_type(&it.ty) || in_operation(module, &it.operation))
}

fn in_type(ty: &Type) -> bool {
    contains(ty, &|ty| matches!(ty, Type::Vector { scalable: true, .. }))
}

fn in_attributes(attributes: &Attributes) -> bool {
    attributes.iter().any(|attribute| matches!(attribute, Attribute::Typed(_, ty) if in_type(ty)))
}

fn in_header(function: &Function) -> bool {
    in_type(&function.result)
        || function.parameters.iter().any(|it| in_type(&it.ty) || in_attributes(&it.attributes))
}

fn in_operand(module: &Module, operand: &Operand) -> bool {
    in_type(&operand.ty)
        || match &operand.value {
            Value::Global(name) => {
                let initializer = module.global(name).and_then(|it| it.initializer.as_ref());
                name.starts_with("llvm.vscale")
                    || name.starts_with("llvm.aarch64.sve.")
                    || module.function(name).is_some_and(in_header)
                    || initializer.is_some_and(in_initializer)
            }
            Value::Expression(operation) => in_operation(module, operation),
            Value::Aggregate(parts) => parts.iter().any(|part| in_operand(module, part)),
            Value::Splat(element) => in_operand(module, element),
            _ => false,
        }
}

/// A global has a fixed size, so only a `getelementptr` in its initializer can be scalable.
fn in_initializer(operand: &Operand) -> bool {
    match &operand.value {
        Value::Aggregate(parts) => parts.iter().any(in_initializer),
        Value::Expression(operation) => {
            let mut found =
                matches!(&**operation, Operation::GetElementPtr { source, .. } if in_type(source));
            operation.each_operand(|operand| found = found || in_initializer(operand));
            found
        }
        _ => false,
    }
}

fn in_operation(module: &Module, operation: &Operation) -> bool {
    let mut found = match operation {
        Operation::Alloca { allocated: ty, .. } | Operation::GetElementPtr { source: ty, .. } => {
            in_type(ty)
        }
        Operation::Call(call) => {
            greatest_length(call, 1) != greatest_length(call, 2)
                || call.arguments.iter().any(|argument| in_attributes(&argument.1))
        }
        _ => false,
    };
    operation.each_operand(|operand| found = found || in_operand(module, operand));
    found
}
