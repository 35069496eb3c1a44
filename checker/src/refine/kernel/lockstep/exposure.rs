//! Where it matters that a pointer is read as a number. That *exposes* it to `inttoptr`, in a callee
//! too. Only a *secret* pointer gains by it: one to a local or a new object, or one under a promise.

use super::admission::has_part;
use super::likeness::is_lasting;
use crate::refine::{Pair, Program};
use irlaw_ir::{Attribute, Body, CastOp, Function, Instruction, Operation, Type};
use irlaw_spec::call::{callee_name, details};
use irlaw_spec::environment::null_is_valid;
use irlaw_spec::shape::contains;

#[derive(Clone, Copy)]
pub struct Exposure {
    /// Whether either function makes pointers from numbers, so that even an unused number counts.
    makes_pointers: bool,
    by_casts: bool,
    by_loads: bool,
}

pub fn has_pointer(ty: &Type) -> bool {
    contains(ty, &|it| matches!(it, Type::Ptr(_)))
}

/// Whether the function promises anything of how it uses a pointer argument.
pub fn has_promises(function: &Function) -> bool {
    let mut pointers = function.parameters.iter().filter(|it| has_pointer(&it.ty)).peekable();
    let is_about_memory =
        |it: &Attribute| matches!(it, Attribute::Memory(_)) || it.keyword().ends_with("only");
    pointers.peek().is_some() && function.attributes.iter().any(is_about_memory)
        || pointers.any(|it| !it.attributes.iter().all(is_lasting))
}

fn makes_pointers(program: Program) -> bool {
    let casts = |it: &Operation| {
        matches!(it, Operation::Cast { op: CastOp::IntToPtr | CastOp::AddrSpaceCast, .. })
    };
    null_is_valid(program.function)
        || program.function.instructions().iter().any(|it| has_part(&it.operation, &casts))
}

/// Whether a call may give a new object.
fn allocates(Program { module, function }: Program) -> bool {
    let is_plain = |it: &Instruction| {
        it.operation.call().is_some_and(|it| irlaw_spec::call::allocates(callee_name(it)))
    };
    function.instructions().iter().any(is_plain) || !details(module, function).is_empty()
}

fn stores_pointers(program: Program) -> bool {
    program.function.instructions().iter().any(|it| match &it.operation {
        Operation::Store { value, .. } => has_pointer(&value.ty),
        Operation::Other { parts, .. } if parts.call.is_none() => {
            parts.operands.iter().skip(1).any(|it| has_pointer(&it.ty))
        }
        // A callee or a masked store may put one pointer where another leads.
        operation => operation.call().is_some_and(|call| {
            !callee_name(call).starts_with("llvm.mem")
                && call.arguments.iter().filter(|it| has_pointer(&it.0.ty)).count() > 1
        }),
    })
}

impl Exposure {
    pub fn of(pair: Pair, a_local_escapes: bool) -> Exposure {
        let either = |test: fn(Program) -> bool| test(pair.src) || test(pair.tgt);
        let makes_pointers = either(makes_pointers);
        let by_casts = makes_pointers
            || a_local_escapes
            || has_promises(pair.src.function)
            || either(allocates);
        Exposure {
            makes_pointers,
            by_casts,
            by_loads: makes_pointers || by_casts && either(stores_pointers),
        }
    }

    /// For each instruction, whether it may expose a secret pointer.
    pub fn by_line(self, program: Program, body: &Body) -> Vec<bool> {
        let first = program.function.parameters.len();
        let needed = irlaw_spec::dead::needed(first, body);
        let exposes = |(instruction, is_needed): (&Instruction, &bool)| {
            let may = match instruction.operation {
                Operation::Cast { op: CastOp::PtrToInt | CastOp::PtrToAddr, .. } => self.by_casts,
                Operation::Load { .. } => self.by_loads && !matches!(instruction.ty, Type::Ptr(_)),
                _ => false,
            };
            may && (*is_needed || self.makes_pointers)
        };
        body.instructions.iter().zip(&needed[first..]).map(exposes).collect()
    }
}
