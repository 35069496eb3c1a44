//! What one run did, as plain data.

use super::text::{Namer, number};
use crate::refine::{End, Execution, Program, Shown, Step};
use irlaw_ir::{LocalId, Operation, Span, Type};
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::event::Hazard;
use irlaw_spec::memory::{FIRST_LOCAL, Pointer, Writer};
use irlaw_symbolic::{Behaviour, Written};
use crate::refine::encode::inspect;
use irlaw_spec::shape::Kind;
use irlaw_spec::value::{Cell, Lane};
use std::collections::BTreeMap;

/// The most bytes of one fill or copy that are shown.
const LONGEST_ROW: u64 = 4096;

/// A run, and values for whatever it left open.
pub struct View<'v, B> {
    pub program: Program<'v>,
    pub run: &'v Behaviour<'v, B>,
    pub namer: &'v Namer<'v>,
    pub value: &'v dyn Fn(&B) -> BitVec,
    /// Whether bits are undef: they could have been any other.
    pub is_undef: &'v dyn Fn(&B) -> bool,
}

impl<B: Bits> View<'_, B> {
    pub fn holds(&self, condition: &Bool<B>) -> bool {
        (self.value)(&condition.bits()).all_set()
    }

    pub fn lane(&self, lane: &Lane<B>) -> Lane<BitVec> {
        Lane {
            bits: (self.value)(&lane.bits),
            poison: Bool::constant(self.holds(&lane.poison)),
            provenance: lane.provenance.as_ref().map(self.value),
        }
    }

    pub fn cell(&self, cell: &Cell<B>) -> Cell<BitVec> {
        let value = self.value;
        Cell {
            bits: value(&cell.bits),
            poison: value(&cell.poison),
            undef: cell.undef.as_ref().map(value),
            provenance: cell.provenance.as_ref().map(value),
        }
    }

    fn local_base(&self, object: u32) -> Option<BitVec> {
        self.run.memory.objects.local(object).map(|local| (self.value)(&local.base))
    }

    pub fn location(&self, pointer: &Pointer<B>) -> String {
        self.namer.location(
            number(&(self.value)(&pointer.object)),
            &(self.value)(&pointer.address),
            &|object| self.local_base(object),
        )
    }

    pub fn lane_text(&self, lane: &Lane<B>, kind: Kind) -> String {
        match (self.is_undef)(&lane.bits) && !self.holds(&lane.poison) {
            true => "undef".into(),
            false => self.namer.lane(&self.lane(lane), kind, &|object| self.local_base(object)),
        }
    }

    pub fn kinds(&self, ty: &Type) -> impl Iterator<Item = Kind> + use<B> {
        self.namer.setup.env.shapes.lanes(ty).into_iter().flatten().map(|shape| shape.1)
    }

    fn shown(&self, ty: &Type, lanes: &[Lane<B>]) -> Option<Shown> {
        let lane_texts: Vec<String> = lanes
            .iter()
            .zip(self.kinds(ty))
            .map(|(lane, kind)| self.lane_text(lane, kind))
            .collect();
        let text = self.namer.value(ty, &mut lane_texts.iter().cloned());
        (*ty != Type::Void).then(|| Shown {
            ty: ty.clone(),
            lanes: lanes.iter().map(|lane| self.lane(lane)).collect(),
            lane_texts,
            text,
        })
    }

    /// The first undefined behaviour of the run.
    pub fn hazard(&self) -> Option<&Hazard<B>> {
        self.run.events.hazards
            .iter()
            .filter(|hazard| self.holds(&hazard.condition))
            .min_by_key(|hazard| hazard.time)
    }

    /// The steps on the path that the run took, up to any undefined behaviour.
    pub fn steps(&self) -> Vec<&irlaw_symbolic::Step<B>> {
        let end = self.hazard().map_or(usize::MAX, |hazard| hazard.time.max(1));
        self.run.steps.iter().filter(|step| step.time < end && self.holds(&step.path)).collect()
    }

    pub fn span(&self, local: LocalId) -> Span {
        let function = self.program.function;
        function.definition(local).map_or_else(
            || function.parameters[local.0 as usize].span,
            |instruction| instruction.span,
        )
    }

    fn step(&self, step: &irlaw_symbolic::Step<B>) -> Step {
        let (function, index) = (self.program.function, step.local.0 as usize);
        let (name, ty) = match function.definition(step.local) {
            Some(instruction) => (
                &instruction.name,
                if let Operation::Store { value, .. } = &instruction.operation {
                    &value.ty
                } else {
                    &instruction.ty
                },
            ),
            None => (&function.parameters[index].name, &function.parameters[index].ty),
        };
        Step {
            span: self.span(step.local),
            instruction: index.checked_sub(function.parameters.len()),
            name: name.to_string(),
            value: self.shown(ty, &step.lanes),
        }
    }

    fn end(&self) -> End {
        let left =
            self.run.events.calls.iter().find(|call| self.holds(&call.path) && self.holds(&call.leaves));
        match (self.hazard(), left) {
            (Some(hazard), _) => {
                End::Undefined { span: hazard.span, reason: hazard.reason.to_string() }
            }
            (_, Some(call)) => End::Left { span: call.span },
            _ if self.holds(&self.run.ending.returns) => {
                End::Returned(self.shown(&self.program.function.result, &self.run.ending.result))
            }
            _ => End::Cut,
        }
    }

    fn writes(&self) -> Vec<(String, Vec<Cell<BitVec>>)> {
        let (memory, layer, mut bytes) =
            (&self.run.memory, self.run.ending.memory, BTreeMap::new());
        for written in self.run.writes(layer) {
            let (start, count) = match written {
                Written::Range(start, count) => (start, count),
                Written::Unlisted(Some((start, length))) => {
                    (start, (self.value)(&length).to_u64().unwrap_or(0).min(LONGEST_ROW) as usize)
                }
                _ => continue,
            };
            let (object, address) =
                (number(&(self.value)(&start.object)), (self.value)(&start.address));
            if object < FIRST_LOCAL {
                let cells = inspect(self.run, layer, &start, count, None)
                    .into_iter()
                    .zip(memory.written(layer, &start, count, Writer::Anyone))
                    .zip(0..);
                bytes.extend(cells.filter(|entry| self.holds(&entry.0.1)).map(
                    |((cell, _), at)| ((object, address.add(&address.like(at))), self.cell(&cell)),
                ));
            }
        }
        let bytes: Vec<_> = bytes.into_iter().collect();
        let rows = bytes.chunk_by(|(a, _), (b, _)| a.0 == b.0 && a.1.add(&a.1.like(1)) == b.1);
        rows.map(|row| {
            (
                self.namer.location(row[0].0.0, &row[0].0.1, &|_| None),
                row.iter().map(|entry| entry.1.clone()).collect(),
            )
        })
        .collect()
    }

    pub fn execution(&self, choices: Option<String>) -> Execution {
        let (steps, end) =
            (self.steps().into_iter().map(|step| self.step(step)).collect(), self.end());
        let writes = if matches!(end, End::Undefined { .. }) { Vec::new() } else { self.writes() };
        Execution { steps, end, writes, choices }
    }
}
