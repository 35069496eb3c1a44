//! Proposes numbers for the objects that a function allocates.
//!
//! Two functions hand out the same pointer if its object has the same number in both. So the
//! objects whose address goes anywhere are numbered first, in the order in which it does. Any
//! numbering is sound, and where a rewrite changes that order, the target can follow the source's.

use irlaw_ir::{CastOp, Function, LocalId, Operand, Operation, Value};
use irlaw_spec::attribute::typed;
use irlaw_spec::call::{allocates, callee_name};
use rustc_hash::FxHashSet;

fn callee(operation: &Operation) -> &str {
    operation.call().map_or("", callee_name)
}

/// The sites that allocate, in their order, and how many of them hand out their address.
fn ranked(function: &Function) -> (Vec<LocalId>, usize) {
    let instructions = function.body.as_ref().map_or(&[][..], |body| &body.instructions);
    let by_value = function.parameters.iter().map(|it| typed(&it.attributes, "byval").is_some());
    let allocating = instructions.iter().map(|it| {
        matches!(it.operation, Operation::Alloca { .. }) || allocates(callee(&it.operation))
    });
    let mut roots =
        Vec::from_iter(by_value.chain(allocating).zip(0..).map(|it| it.0.then_some(LocalId(it.1))));
    let (sites, mut order) = (Vec::from_iter(roots.iter().flatten().copied()), Vec::new());
    for (instruction, id) in
        instructions.iter().zip(function.parameters.len()..).filter(|_| !sites.is_empty())
    {
        let root = |operand: &Operand| {
            if let Value::Local(local) = operand.value { roots[local.0 as usize] } else { None }
        };
        let (mut used, name) = (Vec::new(), callee(&instruction.operation));
        instruction.operation.each_operand(|operand| used.extend(root(operand)));
        match &instruction.operation {
            Operation::GetElementPtr { .. } | Operation::Cast { op: CastOp::Bitcast, .. } => {
                roots[id] = used.first().copied()
            }
            Operation::Store { value, pointer, .. } if root(pointer).is_none() => {
                order.extend(root(value))
            }
            Operation::Load { .. } | Operation::ICmp { .. } => {}
            Operation::Store { .. } | Operation::Phi { .. } | Operation::Select { .. } => {}
            _ if name.starts_with("llvm.") || name == "free" => {}
            _ => order.extend(used),
        }
    }
    let mut seen = FxHashSet::default();
    order.retain(|site| seen.insert(*site));
    let handed_out = order.len();
    order.extend(sites.into_iter().filter(|site| !seen.contains(site)));
    (order, handed_out)
}

pub fn of(function: &Function) -> Vec<Option<LocalId>> {
    ranked(function).0.into_iter().map(Some).collect()
}

/// The sites in the order of the text, each with its rank and its two likenesses: the name that it
/// was given, and what it allocates.
fn described(function: &Function) -> Vec<(LocalId, usize, [Option<String>; 2])> {
    let mut sites =
        Vec::from_iter(ranked(function).0.into_iter().enumerate().map(|(rank, site)| {
            let Some(instruction) = function.definition(site) else {
                return (site, rank, [Some(site.0.to_string()), None]);
            };
            let kind = match &instruction.operation {
                Operation::Alloca { allocated, .. } => allocated.to_string(),
                call => format!("@{}", callee(call)),
            };
            let name = Some(instruction.name.to_string()).filter(|it| it.parse::<u32>().is_err());
            (site, rank, [name, Some(kind)])
        }));
    sites.sort();
    sites
}

/// Gives each site the rank of its like in `source`, and the rest ranks that the source does not use.
pub fn following(function: &Function, source: &Function) -> Vec<Option<LocalId>> {
    let (mut open, mut offered) = (described(function), described(source));
    let mut order = vec![None; offered.len()];
    for likeness in 0..2 {
        open.retain(|(site, _, keys)| {
            irlaw_smt::limit::spend(offered.len());
            let key = &keys[likeness];
            let like = offered.iter().position(|it| key.is_some() && it.2[likeness] == *key);
            like.inspect(|at| order[offered.remove(*at).1] = Some(*site)).is_none()
        });
    }
    order.extend(open.iter().map(|entry| Some(entry.0)));
    order
}

/// Whether [`following`] moves an object whose address goes anywhere.
pub fn has_second_numbering(source: &Function, target: &Function) -> bool {
    let (order, handed_out) = ranked(target);
    order[..handed_out].iter().zip(following(target, source)).any(|(site, it)| it != Some(*site))
}
