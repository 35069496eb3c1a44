//! Which variables a state must keep. A mistake here costs a proof, and cannot give one.

use super::code::{Code, Use, Variable};
use super::role::Role;
use super::slots::SlotUse;
use irlaw_ir::BlockId;
use rustc_hash::FxHashSet;

/// A use of a pure value keeps so many of those that it is computed from, so that it can be computed
/// again where paths join.
const INGREDIENTS: usize = 8;

/// The variables that are live at the start of each block.
#[derive(Default)]
pub struct Liveness(FxHashSet<(BlockId, Variable)>);

impl Liveness {
    pub fn of(code: &Code) -> Liveness {
        let (mut live, mut set) = (FxHashSet::default(), FxHashSet::default());
        let mut open: Vec<(BlockId, Variable)> = Vec::new();
        let mut note = |block: BlockId, used: Use| {
            let (mut uses, mut done) = (vec![used], 0);
            while let Some(&next) = uses.get(done).filter(|_| done <= INGREDIENTS) {
                done += 1;
                let Use::Variable(variable) = next else { continue };
                let line = code.definition(variable).map(|it| &code.lines[it]);
                open.extend(line.is_none_or(|it| it.block != block).then_some((block, variable)));
                let pure = line.filter(|it| it.role == Role::Pure);
                uses.extend(
                    pure.into_iter()
                        .flat_map(|it| &it.operands)
                        .filter(|it| matches!(it, Use::Variable(_))),
                );
            }
        };
        for (at, line) in code.lines.iter().enumerate() {
            line.operands.iter().for_each(|it| note(line.block, *it));
            match &line.role {
                Role::Slot(SlotUse::Load(slot)) if !set.contains(&(line.block, *slot)) => {
                    note(line.block, Use::Variable(*slot));
                }
                Role::Slot(SlotUse::Store(slot)) => _ = set.insert((line.block, *slot)),
                Role::Slot(SlotUse::Clear(slots)) => {
                    set.extend(slots.iter().map(|it| (line.block, it.0)))
                }
                _ => {}
            }
            set.insert((line.block, code.result(at)));
        }
        for ([from, _], moves) in &code.moves {
            moves.iter().for_each(|it| note(*from, it.1));
        }
        while let Some((block, variable)) = open.pop() {
            if live.insert((block, variable)) {
                let before = code.cfg.predecessors(block).iter().map(|it| (*it, variable));
                open.extend(before.filter(|it| !set.contains(it)));
            }
        }
        Liveness(live)
    }

    pub fn has(&self, block: BlockId, variable: Variable) -> bool {
        self.0.contains(&(block, variable))
    }
}
