//! One step from a state in which neither side can go on alone.

use super::super::graph::{Id, Ids, Leaf, Node, Origin};
use super::super::likeness::{implies, of_result};
use super::super::recall::{Bytes, Entry};
use super::super::role::{Role, is_plain, plain_load};
use super::{Next, SRC, State, TGT, Walk};
use irlaw_ir::{Attribute, Instruction, Operation, Type};
use irlaw_spec::attribute::{attached, is_remark};
use irlaw_spec::promise::Typed;

fn may_move(role: &Role) -> bool {
    matches!(role, Role::Choice | Role::Risky | Role::Exposing)
}

impl<'a> Walk<'_, 'a> {
    pub(super) fn step(&mut self, state: &mut State) -> Option<Next> {
        let [old, new] = [SRC, TGT].map(|side| self.role(state, side));
        let has_stepped = self.take_known_branch(state, SRC)?
            || self.take_known_branch(state, TGT)?
            || may_move(new)
                && (old == new && self.move_together(state)? || self.catch_up(state)?)
            || may_move(old) && self.run_ahead(state)?
            || (*new == Role::Choice || *new == Role::Risky && self.is_safe_load(state)?)
                && self.choose_ahead(state)?;
        match (old, new) {
            _ if has_stepped => Some(Next::Same),
            (Role::Effect, Role::Effect) if state.exposures == 0 => self.act_together(state),
            _ => self.branch(state),
        }
    }

    fn instruction(&self, side: usize, at: usize) -> &'a Instruction {
        &self.sides[side].body.instructions[at]
    }

    /// Whether the target's instruction stands for the source's at `line`, which has these operands.
    fn stands_for(&mut self, state: &State, line: usize, operands: &Ids) -> Option<bool> {
        let Some(demands) = self.likeness.demands(self.sides, [line, state.at[TGT]]) else {
            return Some(false);
        };
        let mut pairs = operands.iter().zip(self.operands(state, TGT)?).zip(&demands);
        let refines =
            pairs.all(|((old, new), demands)| self.lemmas.meets([*old, new], demands, state.facts));
        if refines {
            self.likeness
                .pair_metadata(self.instruction(SRC, line), self.instruction(TGT, state.at[TGT]));
        }
        Some(refines)
    }

    /// A new leaf for the result of a side's instruction. The target's metadata may be less than the
    /// source's, so of that only what cannot make poison is known.
    fn result(&mut self, state: &State, side: usize) -> Id {
        let (code, instruction) = (&self.sides[side], self.instruction(side, state.at[side]));
        let (mut attributes, may_poison) = of_result(code.program.module, instruction);
        attributes.retain(|_| side == TGT || !may_poison);
        let is_local = matches!(instruction.operation, Operation::Alloca { .. })
            && may_move(self.role(state, side));
        let origin = if is_local { Origin::Stack } else { Origin::Other };
        self.lemmas.graph.leaf(&instruction.ty, Leaf { attributes, origin })
    }

    /// The result of an instruction that may move. A cast that exposes is still a function of its operand.
    fn moved_result(&mut self, state: &State, side: usize) -> Option<Id> {
        let line = &self.sides[side].lines[state.at[side]];
        match self.instruction(side, state.at[side]).operation {
            Operation::Cast { .. } if line.role == Role::Exposing => {
                Some(self.lemmas.graph.apply(line.form?, self.operands(state, side)?))
            }
            _ => Some(self.result(state, side)),
        }
    }

    /// The bytes that a side's instruction loads or stores as `ty`.
    fn bytes(&self, state: &State, side: usize, pointer: Id, ty: &Type) -> Option<Bytes> {
        let module = self.sides[side].program.module;
        let tag = attached(self.instruction(side, state.at[side]), "tbaa")
            .and_then(|it| Typed::read(module, it));
        Some(Bytes { pointer, size: module.layout.store_size(ty, 1)?, tag })
    }

    /// That a side's instruction, which may move, gives `value`.
    fn entry_for(&self, state: &State, side: usize, value: Id) -> Option<Entry> {
        let (code, operands) = (&self.sides[side], self.operands(state, side)?);
        let instruction = self.instruction(side, state.at[side]);
        let bytes = match instruction.operation {
            Operation::Load { .. } => {
                Some(self.bytes(state, side, operands[0], &instruction.ty)?)
            }
            _ => None,
        };
        let repeats = !matches!(instruction.operation, Operation::Alloca { .. })
            && !of_result(code.program.module, instruction).1;
        let form = code.lines[state.at[side]].form?;
        let exposes = code.lines[state.at[side]].role == Role::Exposing;
        Some(Entry {
            form,
            operands,
            value,
            exposes,
            bytes,
            rests_on_tag: false,
            owed: None,
            repeats,
        })
    }

    fn move_together(&mut self, state: &mut State) -> Option<bool> {
        if !self.stands_for(state, state.at[SRC], &self.operands(state, SRC)?)? {
            return Some(false);
        }
        let value = self.moved_result(state, TGT)?;
        state.recall.add(self.entry_for(state, SRC, value)?);
        [SRC, TGT].into_iter().for_each(|side| self.finish(state, side, Some(value)));
        Some(true)
    }

    /// The target runs what the source has run before it.
    fn catch_up(&mut self, state: &mut State) -> Option<bool> {
        let form = self.sides[TGT].lines[state.at[TGT]].form?;
        for at in 0..state.recall.0.len() {
            let entry = &state.recall.0[at];
            if let Some(line) = entry.owed.filter(|_| entry.form == form)
                && self.stands_for(state, line, &entry.operands)?
            {
                let exposes = |role: &Role| *role == Role::Exposing;
                state.exposures -= usize::from(
                    exposes(&self.sides[SRC].lines[line].role) && exposes(self.role(state, TGT)),
                );
                state.recall.0[at].owed = None;
                self.finish(state, TGT, Some(state.recall.0[at].value));
                return Some(true);
            }
        }
        Some(false)
    }

    /// The source takes a value that it has had before, or else the one that the target may get later.
    fn run_ahead(&mut self, state: &mut State) -> Option<bool> {
        let new = self.moved_result(state, SRC)?;
        let entry = self.entry_for(state, SRC, new)?;
        let earlier = state.recall.repeated(&entry);
        if earlier.is_none() {
            state.exposures += usize::from(*self.role(state, SRC) == Role::Exposing);
            state.recall.add(Entry { owed: Some(state.at[SRC]), ..entry });
        }
        self.finish(state, SRC, earlier.or(Some(new)));
        Some(true)
    }

    /// Whether the target loads the start of a local, with no metadata, which is never undefined.
    fn is_safe_load(&self, state: &State) -> Option<bool> {
        let (load, layout) =
            (self.instruction(TGT, state.at[TGT]), &self.sides[TGT].program.module.layout);
        let Operation::Load { access, .. } = &load.operation else { return Some(false) };
        let Node::Leaf(leaf) = self.lemmas.graph.node(self.operands(state, TGT)?[0]) else {
            return Some(false);
        };
        let align = access.align.unwrap_or_else(|| layout.abi_align(&load.ty));
        let needs =
            [Attribute::Dereferenceable(layout.store_size(&load.ty, 1)?), Attribute::Align(align)];
        Some(
            leaf.origin == Origin::Stack
                && needs.iter().all(|it| implies(&leaf.attributes, it))
                && load.attachments.iter().all(|it| is_remark(&it.kind)),
        )
    }

    /// The target makes a choice or a load early, and the source may take its value.
    fn choose_ahead(&mut self, state: &mut State) -> Option<bool> {
        let value = self.result(state, TGT);
        state.recall.add(self.entry_for(state, TGT, value)?);
        self.finish(state, TGT, Some(value));
        Some(true)
    }

    fn act_together(&mut self, state: &mut State) -> Option<Next> {
        let operands = self.operands(state, SRC)?;
        self.stands_for(state, state.at[SRC], &operands)?.then_some(())?;
        let [old, new] = [SRC, TGT].map(|side| self.instruction(side, state.at[side]));
        match &old.operation {
            Operation::Store { value, pointer, access } if is_plain(access) => {
                let (bytes, stored) = (
                    self.bytes(state, SRC, operands[1], &value.ty)?,
                    self.operands(state, TGT)?[0],
                );
                state.recall.note_store(
                    &bytes,
                    &self.lemmas.graph,
                    &self.sides[SRC].program.module.layout,
                );
                let (form, operands) = (
                    self.lemmas.graph.form(&value.ty, plain_load(pointer.clone())),
                    Ids::from_slice(&operands[1..]),
                );
                state.recall.add(Entry {
                    form,
                    operands,
                    value: stored,
                    exposes: true,
                    bytes: Some(bytes),
                    rests_on_tag: false,
                    owed: None,
                    repeats: true,
                });
            }
            _ => state.recall.forget_memory(),
        }
        let value = (new.ty != Type::Void).then(|| self.result(state, TGT));
        let ends_block = |side: usize| {
            self.sides[side].body.blocks[self.block(state, side).index()].instructions.end
                == state.at[side] + 1
        };
        if !ends_block(SRC) {
            [SRC, TGT].into_iter().for_each(|side| self.finish(state, side, value));
            return Some(Next::Same);
        }
        // An `invoke` whose landing pad is never reached, or does nothing, may have become a call.
        let (is_call, mut states) = (!ends_block(TGT), Vec::new());
        let [ways, own_ways] = [old, new].map(|it| it.operation.successors());
        for (way, to) in ways.iter().enumerate().take(if is_call { 1 } else { 2 }) {
            let mut next = state.clone();
            for side in [SRC, TGT] {
                next.values[side]
                    .extend(value.map(|it| (self.sides[side].result(state.at[side]), it)));
            }
            self.go_to(&mut next, SRC, *to)?;
            match own_ways.get(way) {
                Some(to) => self.go_to(&mut next, TGT, *to)?,
                None => next.at[TGT] += 1,
            }
            states.push(next);
        }
        Some(Next::Fork(states))
    }
}
