//! The loops of a module, and the IDs on their latches.

use super::entry::Entry;
use irlaw_ir::{BlockId, Body, Cfg, Function, Instruction, Metadata, Module, Span};
use std::rc::Rc;

pub(super) struct Loop<'m> {
    pub function: &'m Function,
    pub header: &'m str,
    /// The header's first instruction.
    pub span: Span,
    /// The terminator of each latch.
    pub latches: Vec<&'m Instruction>,
    pub body: &'m Body,
    pub cfg: Rc<Cfg>,
    /// Into [`Cfg::loops`].
    pub index: usize,
    /// Its blocks that are in no inner loop.
    pub own: Vec<BlockId>,
    /// The loops just around it and just inside it, as indices into the module's [`loops`].
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

/// Where a loop is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub function: String,
    pub header: String,
    /// In the module's text.
    pub span: Span,
    /// In the program that the module was compiled from, if it has debug information.
    pub source_line: Option<u32>,
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "@{} %{}", irlaw_ir::quote(&self.function), irlaw_ir::quote(&self.header))
    }
}

/// The natural loops, in the order of their headers in the text.
pub(super) fn loops(module: &Module) -> Vec<Loop<'_>> {
    let mut all = Vec::new();
    for function in &module.functions {
        let Some(body) = function.body.as_ref().filter(|body| body.blocks.len() > 1) else {
            continue;
        };
        let (cfg, first) = (Rc::new(Cfg::new(body)), all.len());
        let mut order = Vec::from_iter(0..cfg.loops().len());
        order.sort_by_key(|index| cfg.loops()[*index].header);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(at, index)| places[*index] = first + at);
        all.extend(order.iter().map(|&index| {
            let found = &cfg.loops()[index];
            Loop {
                function,
                header: &body.blocks[found.header.index()].name,
                span: body.block(found.header)[0].span,
                latches: found.latches.iter().map(|latch| body.terminator(*latch)).collect(),
                body,
                cfg: cfg.clone(),
                index,
                own: Vec::new(),
                parent: found.parent.map(|parent| places[parent]),
                children: Vec::new(),
            }
        }));
        for &block in cfg.reverse_post_order() {
            cfg.loop_of(block).inspect(|index| all[places[*index]].own.push(block));
        }
        for at in first..all.len() {
            all[at].parent.inspect(|parent| all[*parent].children.push(at));
        }
    }
    all
}

/// The index of a loop, and of all that are inside it.
pub(super) fn nest(all: &[Loop], index: usize) -> Vec<usize> {
    let mut found = vec![index];
    for at in 0.. {
        let Some(&next) = found.get(at) else { break };
        found.extend(&all[next].children);
    }
    found
}

/// The indices of the loops around one, from the innermost.
pub(super) fn around(all: &[Loop], index: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(all[index].parent, |it| all[*it].parent)
}

pub(super) fn attachment<'m>(instruction: &'m Instruction, kind: &str) -> Option<&'m Metadata> {
    instruction.attachments.iter().rfind(|it| it.kind == kind).map(|it| &it.node)
}

pub(super) fn loop_id(instruction: &Instruction) -> Option<&Metadata> {
    attachment(instruction, "llvm.loop")
}

/// Each instruction that has `!llvm.loop`, be it a latch or not, and its node.
pub(super) fn attached(module: &Module) -> impl Iterator<Item = (&Instruction, &Metadata)> {
    let bodies = module.functions.iter().filter_map(|function| function.body.as_ref());
    bodies.flat_map(|body| &body.instructions).filter_map(|it| Some((it, loop_id(it)?)))
}

impl<'m> Loop<'m> {
    /// Whether all latches carry the same node, or all carry none.
    pub fn latches_agree(&self) -> bool {
        let kind = |latch: &&'m Instruction| loop_id(latch).map(|id| &id.kind);
        self.latches.iter().all(|latch| kind(latch) == kind(&self.latches[0]))
    }

    /// The ID that LLVM sees.
    pub fn id(&self) -> Option<&'m Metadata> {
        loop_id(self.latches[0]).filter(|_| self.latches_agree())
    }

    /// The hints that LLVM sees.
    pub fn entries(&self, module: &'m Module) -> Vec<Entry<'m>> {
        self.id().and_then(|id| Entry::of_id(module, id)).unwrap_or_default()
    }

    pub fn header_block(&self) -> BlockId {
        self.cfg.loops()[self.index].header
    }

    /// Of any block of its function.
    pub fn block_name(&self, block: BlockId) -> &'m str {
        &self.body.blocks[block.index()].name
    }

    pub fn contains(&self, block: BlockId) -> bool {
        self.cfg.loop_contains(self.index, block)
    }

    /// Those of its [own](Loop::own) blocks.
    pub fn instructions(&self) -> impl Iterator<Item = &'m Instruction> {
        self.own.iter().flat_map(|block| self.body.block(*block))
    }

    pub fn place(&self, module: &'m Module) -> Place {
        // A front end puts the loop's location in its ID. Without that, a latch is the best guess.
        let in_id = loop_id(self.latches[0]).and_then(|id| module.tuple(id)).unwrap_or_default();
        let locations =
            in_id.iter().chain(self.latches.iter().filter_map(|it| attachment(it, "dbg")));
        let mut lines = locations.filter_map(|node| module.field(node, "line")?.parse().ok());
        Place {
            function: self.function.name.to_string(),
            header: self.header.to_owned(),
            span: self.span,
            source_line: lines.find(|line| *line != 0),
        }
    }
}
