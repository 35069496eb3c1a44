//! Declarations of alias scopes that say nothing. A scope keeps two accesses apart only if one has it
//! in `!alias.scope`, and the other in `!noalias`.

use crate::refine::Program;
use irlaw_ir::{Metadata, MetadataKind, Module, Operation, Value};
use irlaw_spec::attribute::attached;
use irlaw_spec::call::callee_name;
use rustc_hash::FxHashSet;

pub struct Scopes<'a> {
    module: &'a Module,
    /// The scopes that each kind of metadata lists, unless a list is not plain.
    listed: [Option<FxHashSet<u32>>; 2],
}

/// The numbers of the scopes in a list. Scopes that are not `distinct` or their own first operand
/// may be one under two numbers.
fn numbers(module: &Module, list: &Metadata) -> Option<Vec<u32>> {
    let number = |scope: &Metadata| {
        let MetadataKind::Reference(id) = scope.kind else { return None };
        let MetadataKind::Tuple { distinct, operands } = &module.node(id)?.kind else {
            return None;
        };
        (*distinct || operands.first()?.kind == scope.kind).then_some(id)
    };
    module.tuple(list)?.iter().map(number).collect()
}

impl<'a> Scopes<'a> {
    pub fn of(Program { module, function }: Program<'a>) -> Self {
        let listed = ["alias.scope", "noalias"].map(|kind| {
            let mut lists = function.instructions().iter().filter_map(|it| attached(it, kind));
            lists.try_fold(FxHashSet::default(), |mut all, list| {
                all.extend(numbers(module, list)?);
                Some(all)
            })
        });
        Scopes { module, listed }
    }

    pub fn is_idle_declaration(&self, operation: &Operation) -> bool {
        let Operation::Call(call) = operation else { return false };
        let is_idle = |scope: &u32| self.listed.iter().flatten().any(|it| !it.contains(scope));
        match call.arguments.first().map(|it| &it.0.value) {
            Some(Value::Metadata(list))
                if callee_name(call) == "llvm.experimental.noalias.scope.decl" =>
            {
                super::role::is_bare(call)
                    && numbers(self.module, list).is_some_and(|it| it.iter().all(is_idle))
            }
            _ => false,
        }
    }
}
