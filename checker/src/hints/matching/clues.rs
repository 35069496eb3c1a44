//! The *clues* of a loop: small facts about it that passes tend to keep.

use super::Stage;
use crate::hints::entry::Entry;
use crate::hints::loops::{Loop, attachment, loop_id};
use irlaw_ir::{
    BinaryOp, Function, Instruction, LocalId, Metadata, Module, Operand, Operation, Type, Value,
};
use irlaw_spec::call::callee_name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// How many instructions are followed back from an operand.
const TRACED: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A hint in its ID, and the source location there.
    Hint,
    Start,
    /// The source location of an instruction.
    Location,
    /// The name of its header, of another of its own blocks, and of any block or value inside.
    Header,
    Block,
    Name,
    /// The name of a block that leads into it, or to which it leads.
    Neighbour,
    /// A vector loop leads into its origin, which does the turns that are left.
    Epilogue,
    /// The function that it is in, or is inlined from.
    Callee,
    /// A parameter, global or constant on which its exits depend.
    Bound,
    /// What it reads, writes or calls.
    Effect,
    /// An operation, with its scalar type, or an operand from outside.
    Operation,
    /// Its depth, and whether it is innermost.
    Nesting,
    /// Its place among the function's loops.
    Order,
}

impl Kind {
    pub const COUNT: usize = Kind::Order as usize + 1;

    /// Whether the loops around a loop have the clue too.
    pub fn is_inherited(self) -> bool {
        matches!(self, Kind::Location | Kind::Name | Kind::Effect | Kind::Operation)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Clue {
    pub kind: Kind,
    hash: u64,
}

pub(super) fn clue(kind: Kind, what: impl Hash) -> Clue {
    Clue { kind, hash: irlaw_smt::digest(what) }
}

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Leaf<'m> {
    Parameter(u32),
    Global(&'m str),
    Number(u64),
    /// A local object, by its type.
    Object(&'m Type),
}

/// Reads the clues that are not names from the loops of one function.
pub(super) struct Reader<'m> {
    module: &'m Module,
    function: &'m Function,
    /// If it is inlined, where the arguments of each parameter come from.
    arguments: Option<Vec<Vec<Leaf<'m>>>>,
    /// What is stored in each local variable. Unoptimized code keeps all of its values there.
    stored: FxHashMap<LocalId, Vec<&'m Operand>>,
}

impl<'m> Reader<'m> {
    pub fn new(module: &'m Module, function: &'m Function, caller: Option<&Reader<'m>>) -> Self {
        let mut stored = FxHashMap::<_, Vec<_>>::default();
        for instruction in function.instructions() {
            if let Operation::Store { value, pointer, .. } = &instruction.operation
                && let Some(local) = variable(function, pointer)
            {
                stored.entry(local).or_default().push(value);
            }
        }
        Reader { module, function, arguments: caller.map(|it| it.arguments_of(function)), stored }
    }

    fn arguments_of(&self, callee: &Function) -> Vec<Vec<Leaf<'m>>> {
        let mut all = vec![Vec::new(); callee.parameters.len()];
        let calls = self.function.instructions().iter().filter_map(|it| it.operation.call());
        for call in calls.filter(|it| callee_name(it) == callee.name).take(TRACED) {
            for (leaves, (argument, _)) in all.iter_mut().zip(&call.arguments) {
                leaves.extend(self.leaves(argument, |it| it.ty == argument.ty));
                leaves.truncate(TRACED);
            }
        }
        all
    }

    /// The leaf in the terms of the function into which this one is inlined.
    fn bound(&self, leaf: Option<Leaf<'m>>) -> Vec<Leaf<'m>> {
        match (leaf, &self.arguments) {
            (Some(Leaf::Parameter(at)), Some(arguments)) => arguments[at as usize].clone(),
            _ => Vec::from_iter(leaf),
        }
    }

    /// Those of the loop's own blocks.
    pub fn clues(&self, stage: &Stage, index: usize) -> Vec<Clue> {
        let (found, siblings) = (&stage.loops[index], stage.loops_of(self.function));
        let mut clues = vec![
            clue(Kind::Nesting, found.cfg.loops()[found.index].depth),
            clue(Kind::Nesting, (found.children.is_empty(), "innermost")),
            clue(Kind::Order, (self.arguments.is_some(), found.index, siblings.len())),
        ];
        self.of_id(found, &mut clues);
        found.instructions().for_each(|it| self.of_instruction(it, &mut clues));
        if !clues.iter().any(|it| it.kind.is_inherited()) {
            clues.push(clue(Kind::Bound, "no contents"));
        }
        for &block in &found.own {
            if found.cfg.successors(block).iter().any(|it| !found.contains(*it)) {
                found.body.terminator(block).operation.each_operand(|condition| {
                    let leaves = self.leaves(condition, |_| true).into_iter();
                    clues.extend(leaves.map(|leaf| clue(Kind::Bound, leaf)));
                });
            }
        }
        clues
    }

    fn of_id(&self, found: &Loop, clues: &mut Vec<Clue>) {
        for id in found.latches.iter().filter_map(|latch| loop_id(latch)) {
            let entries = Entry::of_id(self.module, id).unwrap_or_default();
            let start = entries.iter().find_map(|it| self.location(it.written));
            clues.extend(start.map(|it| clue(Kind::Start, it)));
            let named = entries.iter().filter_map(|it| Some((it.name?, it.hint.known_integer())));
            clues.extend(named.map(|it| clue(Kind::Hint, it)));
        }
    }

    fn location(&self, node: &Metadata) -> Option<(&'m str, Option<&'m str>)> {
        let line = self.module.field(node, "line").filter(|line| *line != "0")?;
        Some((line, self.module.field(node, "column")))
    }

    fn of_instruction(&self, instruction: &'m Instruction, clues: &mut Vec<Clue>) {
        let location = attachment(instruction, "dbg").and_then(|it| self.location(it));
        clues.extend(location.map(|it| clue(Kind::Location, it)));
        let scalar = instruction.ty.scalar();
        if let Some((is_write, ty, pointer)) = access(self.function, instruction) {
            clues.push(clue(Kind::Operation, (is_write, ty.scalar())));
            let bases = self.leaves(pointer, |it| matches!(it.ty.scalar(), Type::Ptr(_)));
            clues.extend(bases.into_iter().map(|base| clue(Kind::Effect, (is_write, base))));
        } else if let Some(call) = instruction.operation.call() {
            let name = callee_name(call);
            clues.push(match name.strip_prefix("llvm.") {
                Some(rest) => clue(Kind::Operation, rest.split('.').next()),
                None => clue(Kind::Effect, name),
            });
        }
        match &instruction.operation {
            // Nearly every loop adds.
            Operation::Binary { op: BinaryOp::Add, .. } => {}
            Operation::Binary { op, .. } => {
                clues.push(clue(Kind::Operation, (*op as u8, 'b', scalar)))
            }
            Operation::Cast { op, .. } => {
                clues.push(clue(Kind::Operation, (*op as u8, 'c', scalar)))
            }
            Operation::Phi { .. } => clues.push(clue(Kind::Operation, scalar)),
            _ => {}
        }
        instruction.operation.each_operand(|operand| {
            let leaf = self.leaf(operand).filter(|it| !matches!(it, Leaf::Global(_)));
            clues.extend(self.bound(leaf).into_iter().map(|it| clue(Kind::Operation, it)));
        });
    }

    fn leaf(&self, operand: &'m Operand) -> Option<Leaf<'m>> {
        match &operand.value {
            Value::Global(name) => Some(Leaf::Global(name)),
            Value::Bits(words) => words.first().filter(|it| **it > 1).map(|it| Leaf::Number(*it)),
            Value::Splat(lane) => self.leaf(lane),
            Value::Local(local) => match self.function.definition(*local).map(|it| &it.operation) {
                None => Some(Leaf::Parameter(local.0)),
                Some(Operation::Alloca { allocated, .. }) if is_object(allocated) => {
                    Some(Leaf::Object(allocated))
                }
                Some(_) => None,
            },
            _ => None,
        }
    }

    /// What `root` is computed from, through the operands that are `wanted`.
    fn leaves(&self, root: &'m Operand, wanted: impl Fn(&Operand) -> bool) -> Vec<Leaf<'m>> {
        let (mut work, mut seen, mut found) = (vec![root], FxHashSet::default(), Vec::new());
        for at in 0.. {
            let Some(&operand) = work.get(at).filter(|_| seen.len() < TRACED) else { break };
            found.extend(self.bound(self.leaf(operand)));
            let operation = match &operand.value {
                Value::Expression(operation) => Some(&**operation),
                Value::Local(local) if seen.insert(*local) => {
                    work.extend(
                        self.stored
                            .get(local)
                            .into_iter()
                            .flatten()
                            .take(TRACED)
                            .filter(|it| wanted(it)),
                    );
                    self.function.definition(*local).map(|it| &it.operation)
                }
                _ => None,
            };
            operation.inspect(|it| it.each_operand(|it| work.extend(wanted(it).then_some(it))));
        }
        found
    }
}

fn is_object(ty: &Type) -> bool {
    matches!(ty, Type::Array { .. } | Type::Struct(_))
}

/// The `alloca` of a scalar that `pointer` is.
fn variable(function: &Function, pointer: &Operand) -> Option<LocalId> {
    let Value::Local(local) = pointer.value else { return None };
    let operation = &function.definition(local)?.operation;
    matches!(operation, Operation::Alloca { allocated, .. } if !is_object(allocated))
        .then_some(local)
}

/// Whether it writes, the type and the address, for an access to anything but a local variable.
pub(in crate::hints) fn access<'m>(
    function: &Function,
    instruction: &'m Instruction,
) -> Option<(bool, &'m Type, &'m Operand)> {
    let found = match &instruction.operation {
        Operation::Load { pointer, .. } => (false, &instruction.ty, pointer),
        Operation::Store { value, pointer, .. } => (true, &value.ty, pointer),
        Operation::Call(call) => {
            let name = callee_name(call);
            let rest = name.strip_prefix("llvm.masked.").or(name.strip_prefix("llvm.vp."))?;
            let argument = |at: usize| call.arguments.get(at).map(|it| &it.0);
            match rest.split('.').next()? {
                "load" | "gather" => (false, &instruction.ty, argument(0)?),
                "store" | "scatter" => (true, &argument(0)?.ty, argument(1)?),
                _ => return None,
            }
        }
        _ => return None,
    };
    variable(function, found.2).is_none().then_some(found)
}
