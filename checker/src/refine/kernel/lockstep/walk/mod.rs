//! The walk through both functions, from one junction to the next.

mod branch;
mod step;

use super::Obstacle;
use super::code::{Code, Use, Variable};
use super::graph::{Id, Ids, Leaf, Origin};
use super::join::{Advice, Junction};
use super::lemma::{Facts, Lemmas};
use super::likeness::{Likeness, is_lasting};
use super::progress::{Trail, both_move};
use super::recall::Recall;
use super::role::Role;
use super::slots::SlotUse;
use crate::refine::kernel::Step;
use irlaw_ir::{BlockId, Value};
use irlaw_spec::attribute::typed;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

const MOST_ROUNDS: usize = 24;
/// The walk gives up past so many junctions for each block.
const JUNCTIONS_PER_BLOCK: usize = 8;

const SRC: usize = 0;
const TGT: usize = 1;

/// Both sides at one time.
#[derive(Clone, Default)]
pub struct State {
    /// The index of the instruction that each runs next.
    pub at: [usize; 2],
    pub values: [FxHashMap<Variable, Id>; 2],
    pub facts: Facts,
    pub recall: Recall,
    /// How many exposures of the source the target has yet to make.
    pub exposures: usize,
    pub trail: Trail,
    /// Whether a side has come to a block with several predecessors since the last junction.
    pub has_joined: bool,
}

/// The place of a junction, in an order in which most trails lead forward.
type Place = [(u32, usize); 2];

pub struct Walk<'w, 'a> {
    sides: &'w [Code<'a>; 2],
    likeness: Likeness<'a>,
    lemmas: Lemmas<'w>,
    is_late: &'w dyn Fn() -> bool,
}

impl<'w, 'a> Walk<'w, 'a> {
    pub fn new(
        sides: &'w [Code<'a>; 2],
        likeness: Likeness<'a>,
        lemmas: Lemmas<'w>,
        is_late: &'w dyn Fn() -> bool,
    ) -> Self {
        Walk { sides, likeness, lemmas, is_late }
    }

    /// The first round takes nothing to change in a loop, and each further one takes less for granted.
    pub fn all_rounds(mut self) -> Result<BTreeSet<Step>, Obstacle> {
        let (entry, mut advice) = (self.entry(), FxHashMap::default());
        for _ in 0..MOST_ROUNDS {
            let mut all_fit = true;
            match self.round(entry.clone(), &mut advice, &mut all_fit) {
                Ok(()) if all_fit => {
                    return if self.likeness.holds() {
                        Ok(self.lemmas.steps)
                    } else {
                        Err(Obstacle::Header)
                    };
                }
                Err(obstacle) if all_fit || obstacle == Obstacle::Effort => return Err(obstacle),
                _ => {}
            }
        }
        Err(Obstacle::Effort)
    }

    fn entry(&mut self) -> State {
        let mut state = State::default();
        for (parameter, variable) in self.sides[SRC].program.function.parameters.iter().zip(0..) {
            let is_copy = typed(&parameter.attributes, "byval").is_some();
            let attributes = parameter.attributes.iter().filter(|it| is_lasting(it) && !is_copy);
            let leaf = Leaf { attributes: attributes.cloned().collect(), origin: Origin::Argument };
            let leaf = self.lemmas.graph.leaf(&parameter.ty, leaf);
            state.values.iter_mut().for_each(|it| _ = it.insert(variable, leaf));
        }
        state
    }

    fn round(
        &mut self,
        entry: State,
        advice: &mut FxHashMap<Place, Advice>,
        all_fit: &mut bool,
    ) -> Result<(), Obstacle> {
        let (sides, mut trails) = (self.sides, Vec::new());
        let most = JUNCTIONS_PER_BLOCK * (sides[SRC].ranks.len() + sides[TGT].ranks.len());
        let mut waiting: BTreeMap<Place, Vec<State>> = BTreeMap::new();
        let mut passed: FxHashMap<Place, (usize, Junction)> = FxHashMap::default();
        let mut open = vec![entry];
        loop {
            while let Some(state) = open.pop() {
                let Some(state) = self.follow(state, &mut open)? else { continue };
                if state.trail.outlasts(&sides[TGT], self.block(&state, TGT)) {
                    return Err(Obstacle::Progress);
                }
                let place = [TGT, SRC].map(|side| {
                    (sides[side].ranks[self.block(&state, side).index()], state.at[side])
                });
                match passed.get(&place) {
                    Some((number, junction)) => {
                        *all_fit &= junction.admits(
                            &state,
                            advice.entry(place).or_default(),
                            sides,
                            &mut self.lemmas,
                        );
                        trails.push((state.trail, *number));
                    }
                    None => waiting.entry(place).or_default().push(state),
                }
            }
            let Some((place, arrivals)) = waiting.pop_first() else { break };
            if passed.len() > most {
                return Err(Obstacle::Effort);
            }
            let junction =
                Junction::of(&arrivals, advice.entry(place).or_default(), sides, &mut self.lemmas);
            trails.extend(arrivals.iter().map(|it| (it.trail, passed.len())));
            let trail = Trail::starting_at(passed.len(), self.block(&junction.state, TGT));
            open.push(State { trail, ..junction.state.clone() });
            passed.insert(place, (passed.len(), junction));
        }
        if both_move(&trails, passed.len()) { Ok(()) } else { Err(Obstacle::Progress) }
    }

    /// Goes on to the next junction, or to the end of the run, or until the trail forks into `open`.
    fn follow(
        &mut self,
        mut state: State,
        open: &mut Vec<State>,
    ) -> Result<Option<State>, Obstacle> {
        loop {
            if (self.is_late)() {
                return Err(Obstacle::Effort);
            }
            self.run_alone(&mut state, SRC).ok_or(Obstacle::Parting(state.at))?;
            self.run_alone(&mut state, TGT).ok_or(Obstacle::Parting(state.at))?;
            if self.role(&state, SRC) == &Role::Unreachable {
                return Ok(None);
            } else if state.has_joined {
                return if state.exposures == 0 {
                    Ok(Some(state))
                } else {
                    Err(Obstacle::Parting(state.at))
                };
            }
            match self.step(&mut state) {
                Some(Next::Same) => {}
                Some(Next::Fork(states)) => {
                    open.extend(states);
                    return Ok(None);
                }
                None => {
                    let never = self.lemmas.graph.truth(false);
                    let is_impossible = self.lemmas.follows(never, state.facts);
                    return if is_impossible { Ok(None) } else { Err(Obstacle::Parting(state.at)) };
                }
            }
        }
    }

    fn role(&self, state: &State, side: usize) -> &'w Role {
        &self.sides[side].lines[state.at[side]].role
    }

    fn block(&self, state: &State, side: usize) -> BlockId {
        self.sides[side].lines[state.at[side]].block
    }

    fn value(&self, state: &State, side: usize, operand: Use) -> Option<Id> {
        match operand {
            Use::Variable(variable) => state.values[side].get(&variable).copied(),
            Use::Constant(id) => Some(id),
        }
    }

    fn operands(&self, state: &State, side: usize) -> Option<Ids> {
        let operands = self.sides[side].lines[state.at[side]].operands.iter();
        operands.map(|it| self.value(state, side, *it)).collect()
    }

    /// Gives a side's instruction its value, and goes on to the next.
    fn finish(&self, state: &mut State, side: usize, value: Option<Id>) {
        state.values[side].extend(value.map(|it| (self.sides[side].result(state.at[side]), it)));
        state.at[side] += 1;
    }

    /// Runs one side for as long as the other has no part in it.
    fn run_alone(&mut self, state: &mut State, side: usize) -> Option<()> {
        let (code, mut jumps) = (&self.sides[side], 0);
        loop {
            let line = &code.lines[state.at[side]];
            let value = match &line.role {
                Role::Idle => None,
                Role::Pure => {
                    Some(self.lemmas.graph.apply(line.form?, self.operands(state, side)?))
                }
                Role::Slot(SlotUse::Load(slot)) => {
                    Some(self.value(state, side, Use::Variable(*slot))?)
                }
                Role::Slot(SlotUse::Store(slot)) => {
                    let stored = self.operands(state, side)?[0];
                    state.values[side].insert(*slot, stored);
                    None
                }
                Role::Slot(SlotUse::Clear(slots)) => {
                    let undef = slots
                        .iter()
                        .map(|it| (it.0, self.lemmas.graph.constant(&it.1, &Value::Undef)));
                    state.values[side].extend(undef);
                    None
                }
                Role::Assume if side == SRC => {
                    let condition = *self.operands(state, side)?.get(1)?;
                    state.facts = self.lemmas.assume(state.facts, condition);
                    None
                }
                Role::Assume => {
                    let condition = *self.operands(state, side)?.get(1)?;
                    if !self.lemmas.follows(condition, state.facts) {
                        return Some(());
                    }
                    None
                }
                Role::Jump if jumps < code.ranks.len() => {
                    jumps += 1;
                    self.go_to(state, side, code.cfg.successors(line.block)[0])?;
                    continue;
                }
                Role::Jump => return None,
                _ => return Some(()),
            };
            self.finish(state, side, value);
        }
    }

    fn go_to(&self, state: &mut State, side: usize, to: BlockId) -> Option<()> {
        let (code, from) = (&self.sides[side], self.block(state, side));
        let moves = code.moves.get(&[from, to]).into_iter().flatten();
        let moved = moves.map(|(phi, operand)| Some((*phi, self.value(state, side, *operand)?)));
        let moved: Vec<(Variable, Id)> = moved.collect::<Option<_>>()?;
        let live = state.values[side]
            .iter()
            .map(|it| (*it.0, *it.1))
            .filter(|it| code.liveness.has(to, it.0));
        state.values[side] = live.chain(moved).collect();
        state.at[side] = code.body.blocks[to.index()].instructions.start;
        state.has_joined |= code.cfg.predecessors(to).len() > 1;
        state.trail.has_moved[side] = true;
        if side == SRC {
            state.trail.note_turn(code, [from, to]);
        }
        Some(())
    }
}

/// What follows a step.
enum Next {
    Same,
    /// None if the run has ended.
    Fork(Vec<State>),
}
