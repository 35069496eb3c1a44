//! Calls of a target's intrinsics that LLVM's verifier rejects.

use super::signature::Fit;
use super::table::named;
use crate::call::callee_name;
use irlaw_ir::{Error, Instruction, Module, Operation};

/// The module, or else the first call whose types or constants its intrinsic cannot have.
pub fn verified(module: Module) -> Result<Module, Error> {
    let first = module
        .functions
        .iter()
        .flat_map(|it| it.instructions())
        .find_map(|it| Some((it.span, fault(it)?)));
    match first {
        Some((span, cause)) => Err(Error::new(&module.source, span, cause)),
        None => Ok(module),
    }
}

fn fault(instruction: &Instruction) -> Option<String> {
    let call = instruction.operation.call()?;
    let causes = named(callee_name(call)).iter().map(|it| {
        let cause = match it.signature.fit(call, &instruction.ty) {
            Fit::Wrong(cause) => cause,
            _ if matches!(instruction.operation, Operation::Call(_)) => return None,
            _ => "can only be called with `call`".into(),
        };
        Some(format!("`llvm.{}` {cause}", it.name))
    });
    causes.collect::<Option<Vec<_>>>()?.into_iter().next()
}
