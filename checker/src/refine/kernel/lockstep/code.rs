//! A function as the walk sees it: each instruction has a role, which says how far it may move.

use super::Obstacle;
use super::graph::{Form, Graph, Id};
use super::likeness::Likeness;
use super::liveness::Liveness;
use super::scopes::Scopes;
use super::slots::{self, SlotUse};
use super::stack::Stack;
use crate::refine::{Pair, Program, Side};
use irlaw_ir::{
    Access, Attribute, Attributes, BinaryOp, BlockId, Body, Call, CastOp, Cfg, DataLayout, Flags,
    FloatKind, Function, Instruction, Operand, Operation, Tail, Type, Value,
};
use irlaw_spec::attribute::{
    Position, check_attachments, check_attributes, check_function_attachments, is_hint, is_remark,
};
use irlaw_spec::call::{callee_name, declared, has_general_row, is_lanewise};
use irlaw_spec::float::Modes;
use irlaw_spec::shape::contains;
use irlaw_spec::vscale::uses_vscale;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A local or a slot of one side.
pub type Variable = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Variable(Variable),
    Constant(Id),
}

#[derive(Clone, PartialEq)]
pub enum Role {
    /// It does nothing, or is a phi, which its edge has set.
    Idle,
    /// Its value is a function of its operands, and it has no effect.
    Pure,
    Slot(SlotUse),
    Assume,
    /// It has no effect and no undefined behaviour, but makes a choice: `freeze`, or float arithmetic.
    Choice,
    /// It has no effect, but may be undefined or make an object: a load, a division, an `alloca`.
    Risky,
    /// It may let a number stand for a pointer, so the target must do that too.
    Exposing,
    /// Both sides must run it, in the same order.
    Effect,
    Jump,
    Branch,
    Unreachable,
}

pub struct Line {
    pub role: Role,
    /// For an instruction that is pure, or that may move.
    pub form: Option<Form>,
    pub operands: SmallVec<[Use; 3]>,
    pub block: BlockId,
}

pub struct Code<'a> {
    pub program: Program<'a>,
    pub body: &'a Body,
    pub cfg: Cfg,
    pub lines: Vec<Line>,
    /// For each edge, what its phis take.
    pub moves: FxHashMap<[BlockId; 2], Vec<(Variable, Use)>>,
    /// The place of each block in reverse post order.
    pub ranks: Vec<u32>,
    pub liveness: Liveness,
    pub stack: Stack,
}

impl Code<'_> {
    pub fn result(&self, line: usize) -> Variable {
        (self.program.function.parameters.len() + line) as Variable
    }

    /// The line that defines a local.
    pub fn definition(&self, variable: Variable) -> Option<usize> {
        let line = (variable as usize).checked_sub(self.program.function.parameters.len())?;
        (line < self.lines.len()).then_some(line)
    }

    pub fn is_pure(&self, variable: Variable) -> bool {
        self.definition(variable).is_some_and(|line| self.lines[line].role == Role::Pure)
    }
}

pub fn prepare<'a>(
    pair: Pair<'a>,
    graph: &mut Graph,
) -> Result<([Code<'a>; 2], Likeness<'a>), Obstacle> {
    let mut likeness = Likeness::of(pair).ok_or(Obstacle::Header)?;
    let programs = [pair.src, pair.tgt];
    let [Some(old), Some(new)] = programs.map(|it| it.function.body.as_ref()) else {
        return Err(Obstacle::Header);
    };
    let cfgs = [old, new].map(Cfg::new);
    if !programs.into_iter().all(is_admitted) || cfgs.iter().any(Cfg::is_irreducible) {
        return Err(Obstacle::Construct);
    } else if !likeness.has_the_globals_of(new) {
        return Err(Obstacle::Header);
    }
    let stacks = [0, 1].map(|side| Stack::of(programs[side], &cfgs[side]));
    let makes_pointers = programs.into_iter().any(makes_pointers);
    let exposure = Exposure {
        by_casts: makes_pointers || stacks.iter().any(Stack::escapes),
        by_loads: makes_pointers,
    };
    let ([old_cfg, new_cfg], [old_stack, new_stack]) = (cfgs, stacks);
    let [old_slots, new_slots] = slots::of(pair);
    let sides = [
        (Side::Src, old, old_cfg, old_stack, old_slots),
        (Side::Tgt, new, new_cfg, new_stack, new_slots),
    ];
    let sides = sides.map(|(side, body, cfg, stack, slots)| {
        let program = pair.side(side);
        let (lines, moves) = lines_of(program, body, slots, exposure, graph);
        let mut ranks = vec![0; body.blocks.len()];
        cfg.reverse_post_order().iter().zip(0..).for_each(|(it, rank)| ranks[it.index()] = rank);
        let liveness = Liveness::default();
        let code = Code { program, body, cfg, lines, moves, ranks, liveness, stack };
        Code { liveness: Liveness::of(&code), ..code }
    });
    Ok((sides, likeness))
}

/// Where it can matter that a pointer has been read as a number.
#[derive(Clone, Copy)]
struct Exposure {
    by_casts: bool,
    by_loads: bool,
}

type Moves = FxHashMap<[BlockId; 2], Vec<(Variable, Use)>>;

fn lines_of(
    program: Program,
    body: &Body,
    slots::Slots { first, mut uses }: slots::Slots,
    exposure: Exposure,
    graph: &mut Graph,
) -> (Vec<Line>, Moves) {
    let (mut lines, mut moves, scopes) = (Vec::new(), Moves::default(), Scopes::of(program));
    for (block, id) in body.blocks.iter().zip((0..).map(BlockId)) {
        for at in block.instructions.clone() {
            let Instruction { ty, operation, .. } = &body.instructions[at];
            let role = match uses.remove(&at) {
                Some(slot) => Role::Slot(slot),
                None if scopes.is_idle_declaration(operation) => Role::Idle,
                None => role_of(&body.instructions[at], id, exposure),
            };
            let mut operands = SmallVec::new();
            let mut use_of = |operand: &Operand| match &operand.value {
                Value::Local(local) => Use::Variable(local.0),
                // Metadata is compared where its call is.
                Value::Metadata(_) => Use::Constant(graph.constant(&operand.ty, &Value::Zero)),
                constant => Use::Constant(graph.constant(&operand.ty, constant)),
            };
            match (operation, &role) {
                (Operation::Phi { incoming, .. }, _) => {
                    for (operand, from) in incoming {
                        let variable = first + at as Variable;
                        moves.entry([*from, id]).or_default().push((variable, use_of(operand)));
                    }
                }
                (Operation::Store { value, .. }, Role::Slot(_)) => operands.push(use_of(value)),
                (_, Role::Idle | Role::Slot(_)) => {}
                _ => operation.each_operand(|it| operands.push(use_of(it))),
            }
            let has_form = matches!(role, Role::Pure | Role::Choice | Role::Risky | Role::Exposing);
            let form = has_form.then(|| graph.form(ty, essence(operation, &program.module.layout)));
            lines.push(Line { role, form, operands, block: id });
        }
    }
    (lines, moves)
}

/// An operation without what has no bearing on its value.
fn essence(operation: &Operation, layout: &DataLayout) -> Operation {
    match operation.clone() {
        Operation::Load { pointer, .. } => plain_load(pointer),
        Operation::Alloca { allocated, count, .. } => {
            let bytes = layout
                .alloc_size(&allocated, 1)
                .map(|len| Type::Array { len, element: Type::Int(8).into() });
            Operation::Alloca { allocated: bytes.unwrap_or(allocated), count, align: None }
        }
        Operation::Call(call) => {
            let plain = Call { tail: Tail::None, function_attributes: Default::default(), ..*call };
            Operation::Call(Box::new(plain))
        }
        other => other,
    }
}

pub fn plain_load(pointer: Operand) -> Operation {
    let access =
        Access { align: None, volatile: false, atomic: false, elementwise: false, ordering: None };
    Operation::Load { pointer, access }
}

pub fn is_plain(access: &Access) -> bool {
    !access.volatile && !access.atomic
}

fn role_of(instruction: &Instruction, block: BlockId, exposure: Exposure) -> Role {
    use {BinaryOp::*, CastOp::*, Operation::*};
    let pure_unless = |flags: &Flags| if *flags == Flags::NONE { Role::Pure } else { Role::Choice };
    let role = match &instruction.operation {
        Phi { .. } => Role::Idle,
        Binary { op: FAdd | FSub | FMul | FDiv | FRem, .. }
        | Cast { op: FpTrunc | FpExt, .. }
        | Freeze(_) => Role::Choice,
        Binary { op: UDiv | SDiv | URem | SRem, right, .. } => match &right.value {
            Value::Bits(words) if super::graph::signed(&right.ty, words) > Some(0) => Role::Pure,
            _ => Role::Risky,
        },
        FNeg { flags, .. }
        | FCmp { flags, .. }
        | Select { flags, .. }
        | Cast { op: FpToUi | FpToSi | UiToFp | SiToFp, flags, .. } => pure_unless(flags),
        Cast { op: PtrToInt | PtrToAddr, .. } if exposure.by_casts => Role::Exposing,
        Cast { op: AddrSpaceCast, .. } => Role::Effect,
        Binary { .. } | ICmp { .. } | Cast { .. } | GetElementPtr { .. } => Role::Pure,
        ExtractElement { .. } | InsertElement(_) | ShuffleVector { .. } => Role::Pure,
        ExtractValue { .. } | InsertValue { .. } => Role::Pure,
        Load { access, .. } if is_plain(access) => {
            let may_expose = exposure.by_loads && !matches!(instruction.ty, Type::Ptr(_));
            if may_expose { Role::Exposing } else { Role::Risky }
        }
        Alloca { count: None, .. } if block == BlockId(0) => Role::Risky,
        Call(call) => role_of_call(call),
        Jump(_) => Role::Jump,
        Branch { .. } | Switch { .. } => Role::Branch,
        Unreachable => Role::Unreachable,
        Load { .. } | Store { .. } | Alloca { .. } | Ret(_) | Other { .. } => Role::Effect,
    };
    let has_metadata = instruction.attachments.iter().any(|it| !is_remark(&it.kind));
    let ignores_metadata = matches!(role, Role::Pure | Role::Choice | Role::Assume);
    if has_metadata && ignores_metadata { Role::Effect } else { role }
}

/// Whether a call of an intrinsic promises nothing of its own, but ranges.
pub fn is_bare(call: &Call) -> bool {
    let is_range = |it: &Attribute| matches!(it, Attribute::Range { .. });
    let is_harmless = |it: &Attribute| is_hint(it) || it.keyword() == "nounwind";
    call.bundles.is_empty()
        && call.flags == Flags::NONE
        && call.convention.is_empty()
        && call.function_attributes.iter().all(is_harmless)
        && call
            .arguments
            .iter()
            .all(|it| it.1.iter().all(|it| is_range(it) && callee_name(call) != "llvm.assume"))
        && call.return_attributes.iter().all(is_range)
}

fn role_of_call(call: &Call) -> Role {
    let (name, is_bare) = (callee_name(call), is_bare(call));
    let is_pure = is_lanewise(name)
        || name.starts_with("llvm.") && name.contains(".with.overflow.")
        || ["llvm.scmp.", "llvm.ucmp.", "llvm.expect."].iter().any(|it| name.starts_with(it));
    match name {
        _ if name.starts_with("llvm.dbg.") => Role::Idle,
        "llvm.assume" if is_bare => Role::Assume,
        _ if is_bare && is_pure => Role::Pure,
        _ => Role::Effect,
    }
}

/// Whether `test` holds of the operation, or of a constant expression in it.
fn has_part(operation: &Operation, test: &impl Fn(&Operation) -> bool) -> bool {
    fn in_operand(operand: &Operand, test: &impl Fn(&Operation) -> bool) -> bool {
        match &operand.value {
            Value::Aggregate(parts) => parts.iter().any(|it| in_operand(it, test)),
            Value::Splat(lane) => in_operand(lane, test),
            Value::Expression(inner) => has_part(inner, test),
            _ => false,
        }
    }
    let mut found = test(operation);
    operation.each_operand(|it| found = found || in_operand(it, test));
    found
}

fn makes_pointers(program: Program) -> bool {
    let casts = |it: &Operation| {
        matches!(it, Operation::Cast { op: CastOp::IntToPtr | CastOp::AddrSpaceCast, .. })
    };
    irlaw_spec::environment::null_is_valid(program.function)
        || program.function.instructions().iter().any(|it| has_part(&it.operation, &casts))
}

fn is_known_type(ty: &Type) -> bool {
    let is_odd =
        |it: &Type| matches!(it, Type::Other(_) | Type::Byte(_) | Type::Float(FloatKind::PpcFp128));
    !contains(ty, &is_odd)
}

fn has_the_type_of(call: &Call, result: &Type, callee: &Function) -> bool {
    let fixed = call.arguments.iter().take(call.fixed_arguments.unwrap_or(usize::MAX));
    (result, call.fixed_arguments.is_some()) == (&callee.result, callee.variadic)
        && fixed.map(|it| &it.0.ty).eq(callee.parameters.iter().map(|it| &it.ty))
}

/// The walk takes only what the specification has a rule for, and nothing whose meaning rests on
/// the text around it.
fn is_admitted(Program { module, function }: Program) -> bool {
    let fits =
        |list: &Attributes, position| check_attributes(list, position, function.span).is_ok();
    let has_known_header = |it: &Function| {
        fits(&it.attributes, Position::Function)
            && fits(&it.return_attributes, Position::Result)
            && it.parameters.iter().all(|it| fits(&it.attributes, Position::Parameter))
    };
    let is_known_call = |call: &Call, ty: &Type| {
        let (name, callee) = (callee_name(call), declared(module, call));
        let is_about_text = ["llvm.is.constant", "llvm.objectsize", "llvm.experimental.guard"];
        let has_rule =
            has_general_row(name) && !is_about_text.iter().any(|it| name.starts_with(it));
        (has_rule || !name.starts_with("llvm."))
            && (call.bundles.is_empty() || name == "llvm.assume")
            && call.tail != Tail::MustTail
            && callee.is_none_or(|it| has_known_header(it) && has_the_type_of(call, ty, it))
            && fits(&call.function_attributes, Position::Function)
            && fits(&call.return_attributes, Position::Result)
            && call.arguments.iter().all(|it| fits(&it.1, Position::Parameter))
    };
    let is_known_instruction = |instruction: &Instruction| {
        const OTHERS: [&str; 6] =
            ["invoke", "landingpad", "resume", "atomicrmw", "cmpxchg", "fence"];
        let operation = &instruction.operation;
        let callee = operation.call().map_or("", callee_name);
        let mut has_known_operands = true;
        operation.each_operand(|it| {
            has_known_operands &= match &it.value {
                Value::Metadata(_) => callee == "llvm.experimental.noalias.scope.decl",
                Value::Other(_) => false,
                _ => is_known_type(&it.ty),
            }
        });
        let is_odd = |it: &Operation| match it {
            Operation::Phi { flags, .. } => *flags != Flags::NONE,
            Operation::Other { opcode, .. } => !OTHERS.contains(&&**opcode),
            _ => false,
        };
        callee.starts_with("llvm.dbg.") && instruction.ty == Type::Void
            || has_known_operands
                && is_known_type(&instruction.ty)
                && !has_part(operation, &is_odd)
                && operation.call().is_none_or(|it| is_known_call(it, &instruction.ty))
                && check_attachments(instruction).is_ok()
                && instruction.attachments.iter().all(|it| it.kind != "invariant.group")
    };
    has_known_header(function)
        && !function.attributes.has("strictfp")
        && !function.attributes.has("gc")
        && Modes::of(function) == Modes::default()
        && check_function_attachments(function).is_ok()
        && !uses_vscale(module, function)
        && function.instructions().iter().all(is_known_instruction)
}
