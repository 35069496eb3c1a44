//! Whether a pass left a function as it was, up to the names of locals and the numbers of metadata.
//!
//! The two functions are compared by structure, and so is all that they refer to: globals with
//! their initializers, the headers of functions, and metadata. Three things may differ:
//!
//! - Debug information, which has no bearing on a run.
//! - The body of a callee, which is a pair of its own. A call is judged by the callee's header.
//! - The alignment of a global that the module defines, which the target may raise.

use super::{Pair, Program};
use irlaw_ir::{
    Attachment, Body, Call, Function, Global, Metadata, MetadataKind, Module, Name, Operand,
    Operation, OtherValue, Parts, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn is_unchanged(pair: Pair) -> bool {
    Comparison::of(pair, true).functions(pair)
}

/// Whether the function differs in more than the headers of other definitions. A change to one of
/// those is a rewrite of that function, and is judged with it.
pub fn is_rewritten(pair: Pair) -> bool {
    !Comparison::of(pair, false).functions(pair)
}

/// The globals and functions that a function refers to, also through initializers.
pub fn symbols_used(program: Program<'_>) -> FxHashSet<&str> {
    let pair = Pair { src: program, tgt: program };
    let mut comparison = Comparison::of(pair, true);
    comparison.functions(pair);
    comparison.symbols
}

pub(super) struct Comparison<'a> {
    modules: [&'a Module; 2],
    compares_defined_callees: bool,
    /// The numbered nodes that have been met, paired one to one.
    nodes: [FxHashMap<u32, u32>; 2],
    /// The globals and functions that have been met. They are paired by name.
    symbols: FxHashSet<&'a str>,
    /// What has been met, and is still to be compared.
    open: Vec<Reference<'a>>,
}

enum Reference<'a> {
    Node(u32, u32),
    Symbol(&'a str),
}

/// Whether two lists are as long, and `same` holds of the items at each index.
fn pairwise<T>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
    mut same: impl FnMut(T, T) -> bool,
) -> bool {
    let mut b = b.into_iter();
    a.into_iter().all(|a| b.next().is_some_and(|b| same(a, b))) && b.next().is_none()
}

impl<'a> Comparison<'a> {
    pub fn of(pair: Pair<'a>, compares_defined_callees: bool) -> Self {
        let (modules, (nodes, symbols, open)) =
            ([pair.src.module, pair.tgt.module], Default::default());
        Comparison { modules, compares_defined_callees, nodes, symbols, open }
    }

    fn functions(&mut self, pair: Pair<'a>) -> bool {
        let bodies = pair.src.function.body.as_ref().zip(pair.tgt.function.body.as_ref());
        self.headers(pair) && bodies.is_some_and(|(a, b)| self.body(a, b)) && self.references()
    }

    pub fn headers(&mut self, pair: Pair<'a>) -> bool {
        let [first, second] = self.modules;
        first.layout == second.layout
            && !first.is_for_another_target(second)
            && self.header(pair.src.function, pair.tgt.function)
    }

    pub fn references(&mut self) -> bool {
        let [first, second] = self.modules;
        while let Some(reference) = self.open.pop() {
            let same = match reference {
                Reference::Node(a, b) => {
                    pairwise(first.node(a), second.node(b), |a, b| self.metadata(a, b))
                }
                Reference::Symbol(name) => {
                    pairwise(first.global(name), second.global(name), |a, b| self.global(a, b))
                        && pairwise(first.function(name), second.function(name), |a, b| {
                            self.callee(a, b)
                        })
                }
            };
            if !same {
                return false;
            }
        }
        true
    }

    fn global(&mut self, a: &'a Global, b: &'a Global) -> bool {
        let plain = |it: &'a Global| {
            (it.kind, &it.linkage, &it.ty, it.address_space, &it.section, &it.attributes)
        };
        plain(a) == plain(b)
            && (a.align == b.align || (a.is_final() && a.align.is_some() && a.align < b.align))
            && self.operands(&a.initializer, &b.initializer)
            && self.attachments(&a.attachments, &b.attachments)
    }

    /// A function that is called, or whose address is taken.
    fn callee(&mut self, a: &'a Function, b: &'a Function) -> bool {
        if a.is_known_intrinsic() {
            return a.linkage == b.linkage;
        }
        // A number names another function once an earlier one is removed, so only the body tells.
        let is_numbered = a.name.bytes().all(|byte| byte.is_ascii_digit());
        if !self.compares_defined_callees && !is_numbered && a.body.is_some() && b.body.is_some() {
            return true;
        }
        self.header(a, b) && pairwise(&a.body, &b.body, |a, b| !is_numbered || self.body(a, b))
    }

    fn header(&mut self, a: &'a Function, b: &'a Function) -> bool {
        let plain = |it: &'a Function| {
            let result = (&it.result, &it.return_attributes);
            (&it.linkage, &it.convention, result, it.variadic, &it.attributes, it.address_space)
        };
        plain(a) == plain(b)
            && pairwise(&a.parameters, &b.parameters, |a, b| {
                a.ty == b.ty && a.attributes == b.attributes
            })
            && pairwise(&a.clauses, &b.clauses, |a, b| a.0 == b.0 && self.operand(&a.1, &b.1))
            && self.attachments(&a.attachments, &b.attachments)
    }

    /// Locals and blocks are indices, so with equal blocks their names play no part.
    fn body(&mut self, a: &'a Body, b: &'a Body) -> bool {
        pairwise(&a.blocks, &b.blocks, |a, b| a.instructions == b.instructions)
            && pairwise(&a.instructions, &b.instructions, |a, b| {
                a.ty == b.ty
                    && self.operation(&a.operation, &b.operation)
                    && self.attachments(&a.attachments, &b.attachments)
            })
    }

    fn operation(&mut self, a: &'a Operation, b: &'a Operation) -> bool {
        match (a, b) {
            (Operation::Call(a), Operation::Call(b)) => self.call(a, b),
            (
                Operation::Other { opcode, successors, parts },
                Operation::Other {
                    opcode: its_opcode,
                    successors: its_successors,
                    parts: its_parts,
                },
            ) => {
                (opcode, successors) == (its_opcode, its_successors) && self.parts(parts, its_parts)
            }
            _ if a != b => false,
            // Equal operands may still refer to things that differ.
            _ => {
                let mut same = true;
                a.each_operand(|operand| same &= self.operand(operand, operand));
                same
            }
        }
    }

    fn call(&mut self, a: &'a Call, b: &'a Call) -> bool {
        let plain = |it: &'a Call| {
            let attributes = (&it.return_attributes, &it.function_attributes);
            (it.fixed_arguments, it.flags, it.tail, &it.convention, attributes)
        };
        plain(a) == plain(b)
            && pairwise(&a.arguments, &b.arguments, |a, b| a.1 == b.1)
            && pairwise(&a.bundles, &b.bundles, |a, b| a.0 == b.0 && a.1.len() == b.1.len())
            && pairwise(a.operands(), b.operands(), |a, b| self.operand(a, b))
    }

    fn parts(&mut self, a: &'a Parts, b: &'a Parts) -> bool {
        let plain = |it: &'a Parts| (&it.allocated, &it.orderings, it.align, &it.words);
        plain(a) == plain(b)
            && pairwise(&a.call, &b.call, |a, b| self.call(a, b))
            && self.operands(&a.operands, &b.operands)
    }

    fn operands<I: IntoIterator<Item = &'a Operand>>(&mut self, a: I, b: I) -> bool {
        pairwise(a, b, |a, b| self.operand(a, b))
    }

    pub fn operand(&mut self, a: &'a Operand, b: &'a Operand) -> bool {
        a.ty == b.ty
            && match (&a.value, &b.value) {
                (Value::Global(a), Value::Global(b)) => {
                    self.open.extend(self.symbols.insert(a).then_some(Reference::Symbol(a)));
                    a == b
                }
                (Value::Aggregate(a), Value::Aggregate(b)) => self.operands(a.iter(), b.iter()),
                (Value::Splat(a), Value::Splat(b)) => self.operand(a, b),
                (Value::Expression(a), Value::Expression(b)) => self.operation(a, b),
                (Value::Metadata(a), Value::Metadata(b)) => self.metadata(a, b),
                (Value::Other(a), Value::Other(b)) => self.other_value(a, b),
                (a, b) => a == b,
            }
    }

    fn other_value(&mut self, a: &'a OtherValue, b: &'a OtherValue) -> bool {
        match a.as_str() {
            keyword if keyword != b.as_str() => false,
            // The reader keeps only the name of a block that is passed as a value.
            "label" => false,
            "blockaddress" => {
                let block = addressed_block(self.modules[0], &a.parts);
                block.is_some()
                    && block == addressed_block(self.modules[1], &b.parts)
                    && self.operands(&a.parts.operands, &b.parts.operands)
            }
            _ => self.parts(&a.parts, &b.parts),
        }
    }

    fn attachments(&mut self, a: &'a [Attachment], b: &'a [Attachment]) -> bool {
        let meaningful = |list: &'a [Attachment]| list.iter().filter(|it| it.kind != "dbg");
        pairwise(meaningful(a), meaningful(b), |a, b| {
            a.kind == b.kind && self.metadata(&a.node, &b.node)
        })
    }

    pub fn metadata(&mut self, a: &'a Metadata, b: &'a Metadata) -> bool {
        use MetadataKind::{Tuple, Value};
        match (&a.kind, &b.kind) {
            (&MetadataKind::Reference(a), &MetadataKind::Reference(b)) => {
                let before = (self.nodes[0].insert(a, b), self.nodes[1].insert(b, a));
                self.open.extend(before.0.is_none().then_some(Reference::Node(a, b)));
                before == (None, None) || before == (Some(b), Some(a))
            }
            // Two equal tuples are one node, unless they are `distinct`.
            (Tuple { distinct, operands: a }, Tuple { distinct: is_too, operands: b }) => {
                distinct == is_too && pairwise(a, b, |a, b| self.metadata(a, b))
            }
            (Value(a), Value(b)) => self.operand(a, b),
            // Every specialized node is debug information, so its fields are not compared.
            (a, b) => a == b,
        }
    }
}

/// The index of the one block that `blockaddress(@f, %name)` can mean.
fn addressed_block(module: &Module, parts: &Parts) -> Option<usize> {
    let (Value::Global(function), name): (_, &Name) =
        (&parts.operands.first()?.value, parts.words.first()?)
    else {
        return None;
    };
    let blocks = &module.function(function)?.body.as_ref()?.blocks;
    let mut named = (0..blocks.len()).filter(|index| blocks[*index].name == *name);
    named.next().filter(|_| named.next().is_none())
}
