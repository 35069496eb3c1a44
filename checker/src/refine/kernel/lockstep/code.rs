//! A function as the walk sees it: each instruction has a role, which says how far it may move.

use super::Obstacle;
use super::admission::is_admitted;
use super::exposure::Exposure;
use super::graph::{Form, Graph, Id};
use super::likeness::Likeness;
use super::liveness::Liveness;
use super::role::{Role, essence, role_of};
use super::scopes::Scopes;
use super::slots;
use super::stack::Stack;
use crate::refine::{Pair, Program, Side};
use irlaw_ir::{BlockId, Body, Cfg, Instruction, Operand, Operation, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A local or a slot of one side.
pub type Variable = u32;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Variable(Variable),
    Constant(Id),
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
    let exposure = Exposure::of(pair, stacks.iter().any(Stack::escapes));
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

type Moves = FxHashMap<[BlockId; 2], Vec<(Variable, Use)>>;

fn lines_of(
    program: Program,
    body: &Body,
    slots::Slots { first, mut uses }: slots::Slots,
    exposure: Exposure,
    graph: &mut Graph,
) -> (Vec<Line>, Moves) {
    let (mut lines, mut moves, scopes) = (Vec::new(), Moves::default(), Scopes::of(program));
    let exposing = exposure.by_line(program, body);
    for (block, id) in body.blocks.iter().zip((0..).map(BlockId)) {
        for at in block.instructions.clone() {
            let Instruction { ty, operation, .. } = &body.instructions[at];
            let role = match uses.remove(&at) {
                Some(slot) => Role::Slot(slot),
                None if scopes.is_idle_declaration(operation) => Role::Idle,
                None => role_of(&body.instructions[at], id, exposing[at]),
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
