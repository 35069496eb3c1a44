//! Gives each loop a single entry. A proof of a function with an irreducible loop trusts this.
//!
//! All edges into the entries of such a loop go to a new header, with the number of the entry that
//! they meant and the values for its phis. No block of the loop dominates an entry, so each
//! definition still dominates its uses.

use irlaw_ir::{
    Block, BlockId, Body, Cfg, Flags, Function, Instruction, LocalId, Operand, Operation, Type,
    Value, renumber,
};
use std::collections::BTreeSet;

type Blocks = BTreeSet<BlockId>;

const MOST_HEADERS: usize = 64;

/// The blocks of `within` that one or more steps lead to from `start`.
fn reached<'c>(start: BlockId, within: &Blocks, step: impl Fn(BlockId) -> &'c [BlockId]) -> Blocks {
    let (mut found, mut open) = (Blocks::new(), vec![start]);
    while let Some(block) = open.pop() {
        open.extend(step(block).iter().filter(|it| within.contains(it) && found.insert(**it)));
    }
    found
}

/// The entries of an outermost cycle that has several.
fn several_entries(cfg: &Cfg) -> Option<Vec<BlockId>> {
    let mut within = Blocks::from_iter(cfg.reverse_post_order().iter().copied());
    for &block in cfg.reverse_post_order() {
        let cycle = &reached(block, &within, |it| cfg.successors(it))
            & &reached(block, &within, |it| cfg.predecessors(it));
        let is_outside = |it: &BlockId| cfg.is_reachable(*it) && !cycle.contains(it);
        let entries = Vec::from_iter(
            cycle.iter().copied().filter(|it| cfg.predecessors(*it).iter().any(is_outside)),
        );
        if entries.len() > 1 {
            return Some(entries);
        }
        within.remove(&block);
    }
    None
}

fn number(index: usize) -> Operand {
    Operand {
        ty: Type::Int(32),
        value: if index == 0 {
            Value::Zero
        } else {
            Value::Bits([index as u64].into_iter().collect())
        },
    }
}

/// Only a plain branch can be redirected, and not one that speaks of a loop.
fn add_header(body: &mut Body, parameters: usize, cfg: &Cfg, entries: &[BlockId]) -> Option<()> {
    let into = |(at, to): (usize, &BlockId)| {
        let (from, to) = (Blocks::from_iter(cfg.predecessors(*to).iter().copied()), *to);
        from.into_iter().map(move |from| (from, at, to))
    };
    let edges = Vec::from_iter(entries.iter().enumerate().flat_map(into));
    let (first, span) = (body.blocks.len() as u32, body.terminator(entries[0]).span);
    let header = BlockId(first + edges.len() as u32);
    let plain = |ty, operation| Instruction {
        name: Default::default(),
        ty,
        operation,
        attachments: Box::default(),
        span,
    };
    let add = |body: &mut Body, instructions: Vec<Instruction>| {
        let (start, name) = (body.instructions.len(), body.blocks[entries[0].index()].name.clone());
        body.instructions.extend(instructions);
        body.blocks.push(Block { name, instructions: start..body.instructions.len() });
    };
    for (&(from, _, to), relay) in edges.iter().zip(first..) {
        let branch = &mut body.instructions[body.blocks[from.index()].instructions.end - 1];
        if matches!(branch.operation, Operation::Other { .. })
            || branch.attachments.iter().any(|it| it.kind == "llvm.loop")
        {
            return None;
        }
        renumber(&mut branch.operation, |it| it, |it| if it == to.0 { relay } else { it });
        add(body, vec![plain(Type::Void, Operation::Jump(header))]);
    }
    let phi = |ty: &Type, value: &dyn Fn(BlockId, usize) -> Operand| {
        let incoming = edges
            .iter()
            .zip(first..)
            .map(|(edge, relay)| (value(edge.0, edge.1), BlockId(relay)))
            .collect();
        plain(ty.clone(), Operation::Phi { flags: Flags::NONE, incoming })
    };
    let local = |ty: &Type, index: usize| Operand {
        ty: ty.clone(),
        value: Value::Local(LocalId((parameters + index) as u32)),
    };
    let (start, mut instructions) = (
        body.instructions.len(),
        vec![Instruction {
            name: "which.entry".into(),
            ..phi(&Type::Int(32), &|_, at| number(at))
        }],
    );
    for (own, entry) in entries.iter().enumerate() {
        for old in &mut body.instructions[body.blocks[entry.index()].instructions.clone()] {
            let (ty, Operation::Phi { incoming, .. }) = (&old.ty, &mut old.operation) else {
                break;
            };
            let value = |from, at| match incoming.iter().find(|it| at == own && it.1 == from) {
                Some(given) => given.0.clone(),
                None => Operand { ty: ty.clone(), value: Value::Poison },
            };
            instructions.push(Instruction { name: old.name.clone(), ..phi(ty, &value) });
            *incoming = [(local(ty, start + instructions.len() - 1), header)].into();
        }
    }
    let cases =
        entries.iter().enumerate().skip(1).map(|(at, entry)| (number(at), *entry)).collect();
    instructions.push(plain(
        Type::Void,
        Operation::Switch { value: local(&Type::Int(32), start), default: entries[0], cases },
    ));
    add(body, instructions);
    Some(())
}

/// The same function with reducible loops. `None` if it has those already, or cannot be given them.
pub fn with_single_entries(function: &Function) -> Option<Function> {
    let mut cfg = Some(Cfg::new(function.body.as_ref()?)).filter(Cfg::is_irreducible)?;
    let mut result = function.clone();
    let body = result.body.as_mut()?;
    for _ in 0..MOST_HEADERS {
        add_header(body, function.parameters.len(), &cfg, &several_entries(&cfg)?)?;
        cfg = Cfg::new(body);
        if !cfg.is_irreducible() {
            return Some(result);
        }
    }
    None
}
