//! Modules, functions and globals.

use crate::{
    Attachment, Attributes, BlockId, DataLayout, Instruction, LocalId, Metadata, MetadataKind,
    Name, Operand, Source, Span, Type,
};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A module whose types and SSA form have been checked.
#[derive(Debug)]
pub struct Module {
    pub source: Source,
    pub layout: DataLayout,
    /// The string of `target datalayout`, without its quotes.
    pub layout_span: Option<Span>,
    pub triple: Name,
    /// Definitions and declarations, in the order of the text. A function that is called but not
    /// declared gets a declaration from its first call.
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    pub(crate) symbols: FxHashMap<Name, Symbol>,
    pub(crate) nodes: FxHashMap<u32, Metadata>,
    /// Sorted by number.
    pub(crate) node_spans: Vec<(u32, Span)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Symbol {
    Function(usize),
    Global(usize),
}

impl Module {
    pub fn function(&self, name: &str) -> Option<&Function> {
        match self.symbols.get(name)? {
            Symbol::Function(index) => Some(&self.functions[*index]),
            Symbol::Global(_) => None,
        }
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        match self.symbols.get(name)? {
            Symbol::Global(index) => Some(&self.globals[*index]),
            Symbol::Function(_) => None,
        }
    }

    /// Whether both modules name a target, and not the same one.
    pub fn is_for_another_target(&self, other: &Module) -> bool {
        !self.triple.is_empty() && !other.triple.is_empty() && self.triple != other.triple
    }

    /// The definition of `!id`.
    pub fn node(&self, id: u32) -> Option<&Metadata> {
        self.nodes.get(&id)
    }

    /// The numbered nodes, in the order of their numbers.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = (u32, &Metadata)> {
        self.node_spans.iter().map(|(id, _)| (*id, &self.nodes[id]))
    }

    /// The whole of `!id = ...`, without a comment or line end after it.
    pub fn node_span(&self, id: u32) -> Option<Span> {
        let index = self.node_spans.binary_search_by_key(&id, |(id, _)| *id).ok()?;
        Some(self.node_spans[index].1)
    }

    /// The text of a field of a specialized node, written in place or behind a reference.
    /// A string keeps its quotes, and a reference its `!`.
    pub fn field(&self, metadata: &Metadata, name: &str) -> Option<&str> {
        let node = match &metadata.kind {
            MetadataKind::Reference(id) => self.node(*id)?,
            _ => metadata,
        };
        let MetadataKind::Specialized(_) = node.kind else { return None };
        crate::fields::find(self.source.text(), node.span, name)
    }

    /// The operands of a tuple, written in place or behind a reference.
    pub fn tuple<'a>(&'a self, metadata: &'a Metadata) -> Option<&'a [Metadata]> {
        let node = match &metadata.kind {
            MetadataKind::Reference(id) => self.node(*id)?,
            _ => metadata,
        };
        match &node.kind {
            MetadataKind::Tuple { operands, .. } => Some(operands),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    /// Without `@` or quotes.
    pub name: Name,
    /// Empty for the default, `external`.
    pub linkage: Name,
    /// Empty for the default, `ccc`.
    pub convention: Name,
    pub result: Type,
    pub return_attributes: Attributes,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
    /// With attribute groups resolved. `unnamed_addr`, `local_unnamed_addr`, `gc`, `prefix`,
    /// `prologue` and `personality` stand here as words, and `align` as itself.
    pub attributes: Attributes,
    /// `gc`, `prefix`, `prologue`, `personality` and `section`, each with what follows it. A string
    /// is an array of bytes.
    pub clauses: Box<[(Name, Operand)]>,
    pub address_space: u32,
    pub attachments: Box<[Attachment]>,
    pub body: Option<Body>,
    /// From `define` or `declare` to the end.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    /// The name or number without `%`.
    pub name: Name,
    pub ty: Type,
    pub attributes: Attributes,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Body {
    /// The entry block is first.
    pub blocks: Vec<Block>,
    /// In the order of the text. Debug records are not instructions.
    pub instructions: Vec<Instruction>,
}

#[derive(Clone, Debug)]
pub struct Block {
    /// The label's name or number.
    pub name: Name,
    /// Its part of [`Body::instructions`], which ends with a terminator.
    pub instructions: Range<usize>,
}

impl Body {
    pub fn block(&self, id: BlockId) -> &[Instruction] {
        &self.instructions[self.blocks[id.0 as usize].instructions.clone()]
    }

    pub fn terminator(&self, id: BlockId) -> &Instruction {
        &self.instructions[self.blocks[id.0 as usize].instructions.end - 1]
    }
}

impl Function {
    /// Whether it is an intrinsic that the reader knows. LLVM gives such a function attributes of
    /// its own, whatever the declaration says.
    pub fn is_known_intrinsic(&self) -> bool {
        crate::parse::is_known_intrinsic(&self.name)
    }

    /// The instructions in the order of the text. A declaration has none.
    pub fn instructions(&self) -> &[Instruction] {
        self.body.as_ref().map_or(&[], |body| &body.instructions)
    }

    /// The instruction that defines `local`; `None` for a parameter.
    pub fn definition(&self, local: LocalId) -> Option<&Instruction> {
        let index = (local.0 as usize).checked_sub(self.parameters.len())?;
        self.body.as_ref()?.instructions.get(index)
    }
}

/// A global variable, alias or ifunc.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub kind: GlobalKind,
    /// Empty for the default, `external`.
    pub linkage: Name,
    pub ty: Type,
    pub address_space: u32,
    /// The initializer, or what an alias stands for.
    pub initializer: Option<Operand>,
    pub align: Option<u64>,
    /// Empty if it names none.
    pub section: Name,
    /// `unnamed_addr`, `local_unnamed_addr`, `thread_local` and `externally_initialized`, as words.
    pub attributes: Attributes,
    pub attachments: Box<[Attachment]>,
    pub span: Span,
}

impl Global {
    /// Whether it is a definition that the linker cannot replace.
    pub fn is_final(&self) -> bool {
        self.initializer.is_some() && matches!(&*self.linkage, "" | "internal" | "private")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Variable,
    Constant,
    Alias,
    IFunc,
}
