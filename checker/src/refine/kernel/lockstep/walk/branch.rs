//! Branches. The sides take theirs together where they can. Else one takes the way that the facts
//! leave it, or takes each way while the other waits.

use super::super::graph::Id;
use super::super::likeness::word;
use super::super::role::Role;
use super::{Next, SRC, State, TGT, Walk};
use irlaw_ir::{BlockId, Operation};
use rustc_hash::FxHashMap;

/// Of a `switch` with more cases, nothing is known on the way to its default.
const MOST_CASES: usize = 12;

/// A `br` or a `switch`, as the value that it tests.
struct Fork {
    tested: Id,
    /// Constants, each with its block.
    cases: Vec<(Id, BlockId)>,
    default: BlockId,
    is_switch: bool,
}

/// A block, and conditions that hold on the way there. If there are any, they also say that it is taken.
type Way = (BlockId, Vec<Id>);

impl Walk<'_, '_> {
    fn fork(&mut self, state: &State, side: usize) -> Option<Fork> {
        let operands =
            self.operands(state, side).filter(|_| *self.role(state, side) == Role::Branch)?;
        match &self.sides[side].body.instructions[state.at[side]].operation {
            Operation::Branch { then, otherwise, .. } => {
                let cases = vec![(self.lemmas.graph.truth(true), *then)];
                Some(Fork { tested: operands[0], cases, default: *otherwise, is_switch: false })
            }
            Operation::Switch { default, cases, .. } => {
                let cases =
                    operands[1..].iter().copied().zip(cases.iter().map(|it| it.1)).collect();
                Some(Fork { tested: operands[0], cases, default: *default, is_switch: true })
            }
            _ => None,
        }
    }

    /// One for each case, and last the default.
    fn ways(&mut self, fork: &Fork) -> Vec<Way> {
        let graph = &mut self.lemmas.graph;
        let mut ways = Vec::from_iter(fork.cases.iter().map(|(constant, to)| {
            (
                *to,
                vec![if fork.is_switch {
                    graph.equation(fork.tested, *constant)
                } else {
                    fork.tested
                }],
            )
        }));
        let others = ways
            .iter()
            .filter(|_| fork.cases.len() <= MOST_CASES)
            .map(|it| graph.negation(it.1[0]));
        ways.push((fork.default, others.collect()));
        ways
    }

    /// Takes a branch on a constant, or on a condition that has been branched on.
    pub(super) fn take_known_branch(&mut self, state: &mut State, side: usize) -> Option<bool> {
        let Some(fork) = self.fork(state, side) else { return Some(false) };
        let known = if self.lemmas.graph.bits(fork.tested).is_some() {
            Some(fork.cases.iter().find(|it| it.0 == fork.tested).map_or(fork.default, |it| it.1))
        } else if fork.is_switch
            || self.fork(state, 1 - side).is_some_and(|it| it.tested == fork.tested)
        {
            // What an early round takes to be known of a loop must not hide the next one's back edge.
            None
        } else {
            self.ways(&fork)
                .into_iter()
                .find(|it| self.lemmas.is_fact(state.facts, it.1[0]))
                .map(|it| it.0)
        };
        known.map_or(Some(false), |to| self.go_to(state, side, to).map(|()| true))
    }

    pub(super) fn branch(&mut self, state: &mut State) -> Option<Next> {
        let [old, new] = [SRC, TGT].map(|side| self.fork(state, side));
        if let Some(states) = old
            .as_ref()
            .zip(new.as_ref())
            .and_then(|(old, new)| self.branch_together(state, old, new))
        {
            return Some(Next::Fork(states));
        }
        // The target's branch is defined only if all uses of its value see the same.
        let new = new.filter(|it| {
            let is_decided =
                |walk: &mut Self| !it.is_switch && walk.implied_way(state, it).is_some();
            is_decided(self)
                || self.lemmas.meets(
                    [it.tested; 2],
                    &[Vec::new(), vec![word("noundef")]],
                    state.facts,
                )
        });
        for (side, fork) in [(TGT, &new), (SRC, &old)] {
            if let Some(to) = fork.as_ref().and_then(|it| self.implied_way(state, it)) {
                return self.go_to(state, side, to).map(|()| Next::Same);
            }
        }
        let (side, fork) = old.map(|it| (SRC, it)).or(new.map(|it| (TGT, it)))?;
        // Which way this goes may rest on a choice that the target is still to make.
        state.recall.forgive_choices();
        let ways = self.ways(&fork).into_iter().map(|way| self.taken(state.clone(), side, &way));
        ways.collect::<Option<_>>().map(Next::Fork)
    }

    fn implied_way(&mut self, state: &State, fork: &Fork) -> Option<BlockId> {
        let mut ways = self.ways(fork);
        ways.retain(|it| !it.1.is_empty() && fork.cases.len() <= MOST_CASES);
        ways.into_iter()
            .find(|way| way.1.iter().all(|it| self.lemmas.follows(*it, state.facts)))
            .map(|it| it.0)
    }

    fn taken(&mut self, mut state: State, side: usize, (to, conditions): &Way) -> Option<State> {
        state.facts =
            conditions.iter().fold(state.facts, |facts, it| self.lemmas.assume(facts, *it));
        self.go_to(&mut state, side, *to).map(|()| state)
    }

    fn branch_together(&mut self, state: &State, old: &Fork, new: &Fork) -> Option<Vec<State>> {
        let defined = [vec![word("noundef")], Vec::new()];
        // The source's way for each of the target's.
        let order = if old.is_switch || new.is_switch {
            let index = FxHashMap::from_iter(old.cases.iter().map(|it| it.0).zip(0..));
            let order =
                new.cases.iter().map(|it| index.get(&it.0).copied()).chain([Some(old.cases.len())]);
            let order: Vec<usize> = order.collect::<Option<_>>()?;
            let is_alike = old.is_switch == new.is_switch && index.len() == new.cases.len();
            (is_alike && self.lemmas.meets([old.tested, new.tested], &defined, state.facts))
                .then_some(order)?
        } else {
            let negated = self.lemmas.graph.negation(old.tested);
            let tests = [(old.tested, [0, 1]), (negated, [1, 0])];
            let mut found =
                tests.iter().find(|it| self.lemmas.refines(it.0, new.tested, Default::default()));
            found = found.or_else(|| {
                tests.iter().find(|it| self.lemmas.meets([it.0, new.tested], &defined, state.facts))
            });
            found?.1.to_vec()
        };
        let ways = self.ways(old);
        let pairs = order.into_iter().zip(self.ways(new));
        pairs
            .map(|(at, way)| {
                self.taken(state.clone(), SRC, &ways[at]).and_then(|it| self.taken(it, TGT, &way))
            })
            .collect()
    }
}
