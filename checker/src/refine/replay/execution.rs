//! What one run did, as plain data.

use super::text::{Namer, number};
use crate::refine::encode::inspect;
use crate::refine::{End, Execution, Program, Shown, Step, Write};
use irlaw_ir::{Instruction, LocalId, Operand, Operation, Span, Type};
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::event::{Argument, CallEvent, Hazard};
use irlaw_spec::memory::{FIRST_LOCAL, Pointer, Writer};
use irlaw_spec::shape::Kind;
use irlaw_spec::value::{Cell, Lane};
use irlaw_symbolic::{Behaviour, Step as Recorded, Use, Written};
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
        let is_draw = (self.is_undef)(&cell.bits.whole()) && value(&cell.poison).all_clear();
        let drawn = is_draw.then(|| BitVec::ones(cell.width()));
        Cell {
            bits: value(&cell.bits),
            poison: value(&cell.poison),
            undef: drawn.or_else(|| cell.undef.as_ref().map(value)),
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

    /// The same run, in which each undef shows what it took.
    pub fn drawn(&self) -> Self {
        View { is_undef: &|_| false, ..*self }
    }

    fn shown(&self, ty: &Type, lanes: &[Lane<B>]) -> Option<Shown> {
        let texts = |view: &Self| {
            let kinds = lanes.iter().zip(self.kinds(ty));
            Vec::from_iter(kinds.map(|(lane, kind)| view.lane_text(lane, kind)))
        };
        let whole = |texts: &[String]| self.namer.value(ty, &mut texts.iter().cloned());
        let lane_texts = texts(self);
        let has_undef = lane_texts.iter().any(|text| text == "undef");
        (*ty != Type::Void).then(|| Shown {
            ty: ty.clone(),
            lanes: lanes.iter().map(|lane| self.lane(lane)).collect(),
            text: whole(&lane_texts),
            taken: has_undef.then(|| whole(&texts(&self.drawn()))),
            lane_texts,
        })
    }

    /// The first undefined behaviour of the run.
    pub fn hazard(&self) -> Option<&Hazard<B>> {
        self.run
            .events
            .hazards
            .iter()
            .filter(|hazard| self.holds(&hazard.condition))
            .min_by_key(|hazard| hazard.time)
    }

    /// The steps on the path that the run took, up to any undefined behaviour.
    pub fn steps(&self) -> Vec<&Recorded<B>> {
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

    fn name(&self, local: LocalId) -> String {
        let function = self.program.function;
        let name = function.definition(local).map(|instruction| &instruction.name);
        name.unwrap_or_else(|| &function.parameters[local.0 as usize].name).to_string()
    }

    /// The call to an unknown function that a step made.
    fn call(&self, step: &Recorded<B>) -> Option<(String, Vec<Shown>)> {
        let call = self.program.function.definition(step.local)?.operation.call()?;
        let event = self
            .run
            .events
            .calls
            .iter()
            .find(|event| event.time == step.time && !event.is_effect)?;
        let show = |((operand, _), argument): (&(Operand, _), &Argument<B>)| match argument {
            Argument::Value(lanes) => self.shown(&operand.ty, lanes),
            Argument::Lent(lane, _) => self.shown(&operand.ty, std::slice::from_ref(lane)),
            Argument::Copy(cells) => {
                let bytes = Vec::from_iter(cells.iter().map(|it| self.namer.byte(&self.cell(it))));
                let (ty, text) = (operand.ty.clone(), format!("byval({})", bytes.join(" ")));
                Some(Shown { ty, lanes: Vec::new(), lane_texts: Vec::new(), text, taken: None })
            }
        };
        let is_assembly =
            matches!(&call.callee.value, irlaw_ir::Value::Other(it) if it.as_str() == "asm");
        let callee =
            if is_assembly { "asm".into() } else { self.lane_text(&event.callee, Kind::Pointer) };
        let arguments = call.arguments.iter().zip(&event.arguments).filter_map(show).collect();
        Some((callee.strip_suffix("+0").unwrap_or(&callee).into(), arguments))
    }

    /// `latest` has the text that the trace last showed for each local.
    fn step(&self, step: &Recorded<B>, latest: &BTreeMap<LocalId, String>) -> Step {
        let (function, index) = (self.program.function, step.local.0 as usize);
        let ty = match function.definition(step.local) {
            Some(Instruction { operation: Operation::Store { value, .. }, .. }) => &value.ty,
            Some(instruction) => &instruction.ty,
            None => &function.parameters[index].ty,
        };
        let value = self.shown(ty, &step.lanes);
        // An undef that is only passed on has taken nothing yet.
        let is_passed_on = |used: &Use<B>| {
            let is_return = matches!(function.definition(step.local), Some(it) if matches!(it.operation, Operation::Ret(_)));
            let has_undef = used.value.lanes.iter().any(|lane| (self.is_undef)(&lane.bits));
            has_undef && (is_return || value.as_ref().is_some_and(|it| it.taken.is_some()))
        };
        let uses = step.uses.iter().filter(|used| used.value.varies && !is_passed_on(used));
        let uses = uses.filter_map(|used| {
            // A `freeze` draws for itself.
            let is_frozen = matches!(function.definition(step.local), Some(it) if matches!(it.operation, Operation::Freeze(_)));
            let taken = self.drawn().shown(&used.ty, if is_frozen { &step.lanes } else { &used.value.lanes })?;
            let is_news = used.local.and_then(|local| latest.get(&local)) != Some(&taken.text);
            is_news.then(|| (used.local.map(|local| self.name(local)), taken))
        });
        Step {
            span: self.span(step.local),
            instruction: index.checked_sub(function.parameters.len()),
            name: self.name(step.local),
            call: self.call(step),
            uses: uses.collect(),
            value,
        }
    }

    fn trace(&self) -> Vec<Step> {
        let (mut trace, mut latest) = (Vec::new(), BTreeMap::new());
        let left = self.left().map_or(usize::MAX, |call| call.time);
        for recorded in self.steps() {
            let step = self.step(recorded, &latest);
            latest.extend(step.value.as_ref().map(|shown| (recorded.local, shown.text.clone())));
            trace.push(Step { value: step.value.filter(|_| recorded.time < left), ..step });
        }
        // The instruction that ends the run gives no value, but its operands tell why.
        let end = self.hazard().map_or(left, |hazard| hazard.time);
        let last = self.run.steps.iter().find(|step| step.time == end && end > 0);
        let is_shown = |last: &&Recorded<B>| self.steps().iter().any(|step| step.time == last.time);
        let last = last.filter(|last| !is_shown(last));
        let last = last.map(|last| Step { value: None, ..self.step(last, &latest) });
        trace.extend(last.filter(|last| last.call.is_some() || !last.uses.is_empty()));
        trace
    }

    /// The call that does not return.
    fn left(&self) -> Option<&CallEvent<B>> {
        self.run.events.calls.iter().find(|call| self.holds(&call.path) && self.holds(&call.leaves))
    }

    fn end(&self) -> End {
        match (self.hazard(), self.left()) {
            (Some(hazard), _) => {
                End::Undefined { span: hazard.span, reason: hazard.reason.to_string() }
            }
            (_, Some(call)) => End::Left { span: call.span },
            _ if self.holds(&self.run.ending.returns) => {
                End::Returned(self.shown(&self.program.function.result, &self.run.ending.result))
            }
            _ => self.exit().map_or(End::Cut, |span| End::Left { span }),
        }
    }

    fn exit(&self) -> Option<Span> {
        self.run.events.exits.iter().find(|exit| self.holds(&exit.path)).map(|exit| exit.span)
    }

    fn writes(&self) -> Vec<Write> {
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
        rows.map(|row| Write {
            location: self.namer.location(row[0].0.0, &row[0].0.1, &|_| None),
            cells: row.iter().map(|entry| entry.1.clone()).collect(),
            texts: row.iter().map(|entry| self.namer.byte(&entry.1)).collect(),
        })
        .collect()
    }

    pub fn execution(&self, choices: Option<String>) -> Execution {
        let (steps, end) = (self.trace(), self.end());
        let writes = if matches!(end, End::Undefined { .. }) { Vec::new() } else { self.writes() };
        Execution { steps, end, exit: self.exit(), writes, choices }
    }
}
