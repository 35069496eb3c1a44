//! Resolves the local names of a body, and checks that it is in SSA form.

use super::scope::{Scope, Use};
use super::{Fault, Result, ensure};
use crate::diagnostic::head;
use crate::renumber;
use crate::{BlockId, Body, Cfg, Instruction, Operand, Operation, Source, quote};

pub(super) fn finish(
    body: &mut Body,
    parameters: usize,
    scope: &Scope<'_>,
    source: &Source,
) -> Result<()> {
    let name = |span| head(source.slice(span), 40);
    if let Some(slot) = scope.slots.iter().find(|slot| slot.definition.is_none()) {
        let span = slot.first_mention;
        return Err(Fault::new(span, format!("`{}` is not defined in this function", name(span))));
    }
    let real = |slot: u32| scope.slots[slot as usize].definition.unwrap_or(slot);
    for instruction in &mut body.instructions {
        renumber(&mut instruction.operation, real, real);
    }
    // Most functions are one block that goes nowhere, and need no graph.
    let branches =
        body.blocks.len() > 1 || !body.terminator(BlockId(0)).operation.successors().is_empty();
    let cfg = branches.then(|| Cfg::new(body));
    check_blocks(body, cfg.as_ref())?;
    for Use { slot, instruction, edge, span } in &scope.uses {
        let Some(definition) = (real(*slot) as usize).checked_sub(parameters) else { continue };
        // A `phi` uses its value at the end of the block that it comes from.
        let (at, block) = match edge.map(real).map(BlockId) {
            Some(from) => (body.blocks[from.index()].instructions.end, from),
            None => (*instruction as usize, block_of(body, *instruction as usize)),
        };
        let dominates = match (&cfg, block_of(body, definition)) {
            (Some(cfg), home) if home != block || !cfg.is_reachable(block) => {
                cfg.dominates(home, block)
            }
            _ => definition < at,
        };
        ensure!(dominates, *span, "`{}` is not defined on every path to this use", name(*span));
    }
    Ok(())
}

fn block_of(body: &Body, instruction: usize) -> BlockId {
    BlockId(body.blocks.partition_point(|block| block.instructions.end <= instruction) as u32)
}

fn check_blocks(body: &Body, cfg: Option<&Cfg>) -> Result<()> {
    let predecessors = |block| cfg.map_or(&[][..], |cfg| cfg.predecessors(block));
    if let Some(from) = predecessors(BlockId(0)).first() {
        return Err(Fault::new(
            body.terminator(*from).span,
            "nothing can branch to the entry block",
        ));
    }
    for block in (0..body.blocks.len() as u32).map(BlockId) {
        let mut at_top = true;
        for instruction in body.block(block) {
            let Operation::Phi { incoming, .. } = &instruction.operation else {
                at_top = false;
                continue;
            };
            ensure!(at_top, instruction.span, "a `phi` must come before the rest of its block");
            ensure!(block.0 > 0, instruction.span, "the entry block cannot have a `phi`");
            check_phi(body, instruction, incoming, predecessors(block))?;
        }
    }
    Ok(())
}

/// A `phi` has one entry for each edge into its block. `predecessors` is sorted.
fn check_phi(
    body: &Body,
    phi: &Instruction,
    incoming: &[(Operand, BlockId)],
    predecessors: &[BlockId],
) -> Result<()> {
    let fault = |cause: &str, block: &BlockId| {
        let name = head(&quote(&body.blocks[block.index()].name), 40);
        Err(Fault::new(phi.span, format!("this `phi` {cause} `%{name}`")))
    };
    let mut entries: Vec<&(Operand, BlockId)> = incoming.iter().collect();
    entries.sort_by_key(|entry| entry.1);
    let mut edges = predecessors.iter().peekable();
    for (_, from) in &entries {
        match edges.peek() {
            Some(edge) if *edge == from => _ = edges.next(),
            Some(edge) if *edge < from => break,
            _ => return fault("has an entry with no edge from", from),
        }
    }
    if let Some(edge) = edges.next() {
        return fault("has no entry for an edge from", edge);
    }
    match entries.windows(2).find(|pair| pair[0].1 == pair[1].1 && pair[0].0 != pair[1].0) {
        Some(pair) => fault("has two different values for", &pair[0].1),
        None => Ok(()),
    }
}
