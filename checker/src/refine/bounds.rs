//! How far loops are unrolled where no induction succeeds.

use super::{Options, Pair, Program, Side, Turns};
use irlaw_ir::{BinaryOp, Cfg, Function, Operand, Operation, Type, Value};
use irlaw_spec::call::callee_name;
use std::collections::BTreeSet;

/// How often a back edge may be taken at least, and how often in a loop whose trip count is a constant.
const LEAST_TURNS: u32 = 8;
const CERTAIN_TURNS: u32 = 1024;
/// A greater step, or a greater constant in a comparison, is not taken for a number of turns.
const GREATEST_STEP: u64 = 1024;
const GREATEST_GUARD: u64 = 128;

#[derive(Clone, Default)]
pub struct Bounds {
    /// For each side: the bound of any loop, and those of single loops, if they differ.
    pub turns: [(u32, Vec<u32>); 2],
    /// For each side: the bound while no choice of path has been open in the loop.
    pub if_certain: [u32; 2],
}

/// The value of a constant, or of a multiple of vscale.
fn number(function: &Function, operand: &Operand, vscale: u32, depth: u32) -> Option<i64> {
    let part = |it: &Operand| number(function, it, vscale, depth.checked_sub(1)?);
    match (&operand.value, &operand.ty) {
        (Value::Zero, Type::Int(_)) => Some(0),
        (Value::Bits(words), &Type::Int(width @ 1..=64)) => {
            Some((*words.first()? as i64) << (64 - width) >> (64 - width))
        }
        (Value::Local(local), _) => match &function.definition(*local)?.operation {
            Operation::Call(call) if callee_name(call).starts_with("llvm.vscale") => {
                Some(vscale.into())
            }
            Operation::Binary { op: BinaryOp::Mul, left, right, .. } => {
                part(left)?.checked_mul(part(right)?)
            }
            Operation::Binary { op: BinaryOp::Shl, left, right, .. } => {
                part(left)?.checked_shl(part(right)?.try_into().ok()?)
            }
            Operation::Cast { operand, .. } => part(operand),
            _ => None,
        },
        _ => None,
    }
}

/// For each loop, the least constant by which one of its phis moves in a turn, or else 1.
pub fn steps(Program { function, .. }: Program, vscale: u32) -> Vec<u32> {
    let Some(body) = &function.body else { return Vec::new() };
    let step = |incoming: &Operand| {
        let Value::Local(next) = incoming.value else { return None };
        let operand = match &function.definition(next)?.operation {
            Operation::Binary { op: BinaryOp::Add | BinaryOp::Sub, right, .. } => right,
            Operation::GetElementPtr { indices, .. } => indices.last()?,
            _ => return None,
        };
        number(function, operand, vscale, 4)
            .map(i64::unsigned_abs)
            .filter(|it| (1..=GREATEST_STEP).contains(it))
    };
    irlaw_smt::limit::spend(body.instructions.len());
    let cfg = Cfg::new(body);
    let least = |it: &irlaw_ir::Loop| {
        let phis = body.block(it.header).iter().map_while(|it| {
            if let Operation::Phi { incoming, .. } = &it.operation { Some(incoming) } else { None }
        });
        let from_latches = phis.flat_map(|it| it.iter()).filter(|own| it.latches.contains(&own.1));
        from_latches.filter_map(|it| step(&it.0)).min().unwrap_or(1) as u32
    };
    cfg.loops().iter().map(least).collect()
}

/// The constants that a function compares something with.
pub fn guards(Program { function, .. }: Program, vscale: u32) -> BTreeSet<u64> {
    let mut guards = BTreeSet::new();
    for instruction in
        function.instructions().iter().filter(|it| matches!(it.operation, Operation::ICmp { .. }))
    {
        instruction.operation.each_operand(|it| {
            guards.extend(number(function, it, vscale, 4).map(i64::unsigned_abs))
        });
    }
    guards
}

/// How many turns of the source each loop of the target seems to stand for.
pub fn ratios(pair: Pair, vscale: u32) -> Vec<u32> {
    let old = steps(pair.src, vscale);
    let ratio = |step: u32| {
        if old.contains(&step) && old.len() > 1 || old == [step] && step == 1 { 1 } else { step }
    };
    let new = steps(pair.tgt, vscale);
    if new == old { vec![1; new.len()] } else { new.into_iter().map(ratio).collect() }
}

impl Bounds {
    /// The same bound for all loops of a side.
    pub fn fixed(options: &Options) -> Bounds {
        let given = [options.src_unroll, options.tgt_unroll];
        Bounds {
            turns: given.map(|it| (it.unwrap_or(LEAST_TURNS), Vec::new())),
            if_certain: given.map(|it| it.unwrap_or(CERTAIN_TURNS)),
        }
    }

    /// With no flag, the widest loop of the target can run twice, each other once, and one turn remains.
    /// A comparison that the target adds can go either way, and so can each of the source, if the
    /// target has no loop.
    pub fn of(pair: Pair, options: &Options, vscale: u32) -> Bounds {
        let mut bounds = Bounds::fixed(options);
        let Some(body) = pair
            .src
            .function
            .body
            .as_ref()
            .filter(|it| options.finds_own_way() && it.blocks.len() > 1)
        else {
            return bounds;
        };
        let (cfg, ratios) = (Cfg::new(body), ratios(pair, vscale));
        let wide = BTreeSet::from_iter(ratios.iter().copied().filter(|it| *it > 1));
        let (old, new) = (guards(pair.src, vscale), guards(pair.tgt, vscale));
        let changed = if has_loop(pair.tgt) { &new - &old } else { old };
        let guard =
            changed.into_iter().filter(|it| *it <= GREATEST_GUARD).max().unwrap_or(0) as u32;
        let turns = (wide.iter().sum::<u32>() + wide.last().unwrap_or(&0)).max(guard);
        if turns > LEAST_TURNS && !cfg.loops().is_empty() {
            let of_source = |at: usize| {
                if cfg.loops().iter().any(|it| it.parent == Some(at)) { LEAST_TURNS } else { turns }
            };
            let of_target = |ratio: &u32| (turns + 1).div_ceil(*ratio).min(turns);
            bounds.turns = [
                (turns, (0..cfg.loops().len()).map(of_source).collect()),
                (turns, ratios.iter().map(of_target).collect()),
            ];
        }
        bounds
    }

    pub fn greatest(&self) -> Turns {
        let [src, tgt] = [Side::Src, Side::Tgt].map(|it| self.turns[it.index()].0);
        Turns { src, tgt }
    }
}

pub fn has_loop(program: Program) -> bool {
    let body = program.function.body.as_ref();
    irlaw_smt::limit::spend(program.function.instructions().len());
    body.is_some_and(|it| it.blocks.len() > 1 && !Cfg::new(it).loops().is_empty())
}
