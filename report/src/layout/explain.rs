//! Draws the bitcasts, stores and loads that best explain a counterexample.

use super::strip::{Painter, Strip, shorten_text};
use super::subject::{Subject, Target};
use super::trace::Owner;
use crate::Named;
use irlaw_checker::refine::{Counterexample, Execution, Pair, Program, Shown, Side, Site, Step};
use irlaw_ir::{CastOp, Operand, Operation, Type, Value, printable};
use irlaw_spec::layout::Policy;
use irlaw_spec::value::Cell;
use std::cmp::Reverse;

/// An instruction that could be drawn.
struct Candidate<'a> {
    side: Side,
    text: &'a str,
    subject: Subject,
    /// The type and lane width after a bitcast; `None` for memory.
    cast: Option<(&'a Type, u32)>,
    /// The lane or byte that differs, if this instruction makes it.
    focus: Option<usize>,
}

impl Candidate<'_> {
    /// Whether it moves bits in a way that is easy to get wrong.
    fn is_subtle(&self) -> bool {
        self.cast.is_some() || !self.subject.lanes[0].width().is_multiple_of(8)
    }
}

/// What one instruction does to the bits of its operand.
pub struct Drawing {
    pub caption: String,
    pub strip: Strip,
}

/// At most two drawings.
pub fn explain(pair: Pair, found: &Counterexample, policy: Policy) -> Vec<Drawing> {
    let mut all = Vec::new();
    for (side, execution) in [(Side::Tgt, &found.tgt), (Side::Src, &found.src)] {
        let run = Run { program: pair.side(side), execution, side, found };
        all.extend((0..execution.steps.len()).rev().filter_map(|at| run.candidate(at)));
    }
    // What both sides do alike explains no difference.
    let is_shared = |it: &Candidate| {
        let is_twin =
            |other: &Candidate| other.text == it.text && other.subject.lanes == it.subject.lanes;
        all.iter().any(|other| other.side != it.side && is_twin(other))
    };
    let mut ranked = Vec::from_iter(&all);
    ranked.sort_by_cached_key(|it| Reverse((!is_shared(it), it.is_subtle(), it.focus.is_some())));
    let Some(&best) = ranked.first() else { return Vec::new() };
    let second = ranked.iter().find(|it| {
        let is_other =
            it.side != best.side || (it.is_subtle() && it.cast.is_some() != best.cast.is_some());
        is_other && !is_shared(it) && (it.is_subtle() || it.focus.is_some())
    });
    let mut chosen = Vec::from_iter([best].into_iter().chain(second.copied()));
    chosen.sort_by_key(|it| it.side == Side::Tgt);
    let drawing = |candidate: &Candidate| {
        let side = if candidate.side == Side::Src { "source" } else { "target" };
        let text = shorten_text(&Vec::from_iter(candidate.text.split_whitespace()).join(" "), 72);
        let caption = format!("{side}, {}-endian: {}", policy.endian.name(), printable(&text));
        Drawing { caption, strip: strip(candidate, found, policy) }
    };
    chosen.into_iter().map(drawing).collect()
}

fn strip(candidate: &Candidate, found: &Counterexample, policy: Policy) -> Strip {
    let mut painter = Painter::new(&candidate.subject, candidate.cast.map(|(_, width)| width));
    painter.focus = candidate.focus;
    if let Some((ty, width)) = candidate.cast {
        return painter.cast(policy.endian, ty, width);
    }
    let bits: u32 = candidate.subject.lanes.iter().map(Cell::width).sum();
    let mut strip =
        painter.memory("", policy, setting(found, &format!("padding.i{bits}")).unwrap_or(0));
    // The bytes that a real target would write are not those of this run.
    if strip.runs().any(|run| run.owner == Owner::Padding) {
        strip.boxes.iter_mut().flatten().for_each(|boxed| boxed.foot.clear());
    }
    strip
}

fn setting(found: &Counterexample, key: &str) -> Option<u32> {
    found
        .scenario
        .settings
        .iter()
        .find_map(|it| it.strip_prefix(key)?.strip_prefix('=')?.parse().ok())
}

/// `obj1+4` as its object and its offset.
fn location(text: &str) -> Option<(&str, usize)> {
    text.rsplit_once('+')
        .map_or(Some((text, 0)), |(object, offset)| Some((object, offset.parse().ok()?)))
}

fn is_number(ty: &Type) -> bool {
    matches!(ty.scalar(), Type::Int(_) | Type::Float(_))
}

fn subject(shown: &Shown) -> Option<Subject> {
    let cell = |(lane, text): (_, &String)| match Cell::of(lane) {
        cell if text == "undef" => Cell::undef(cell.width()),
        cell => cell,
    };
    let lanes = shown.lanes.iter().zip(&shown.lane_texts).map(cell).collect();
    Subject::of_lanes(&shown.ty, lanes).filter(|_| is_number(&shown.ty))
}

struct Run<'a> {
    program: Program<'a>,
    execution: &'a Execution,
    side: Side,
    found: &'a Counterexample,
}

impl<'a> Run<'a> {
    fn candidate(&self, at: usize) -> Option<Candidate<'a>> {
        let step = &self.execution.steps[at];
        // A step may be of a callee that was entered, or of a header that a loop was given.
        let instruction = self.program.function.instructions().get(step.instruction?)?;
        let result = subject(step.value.as_ref()?)?;
        let (subject, cast, focus) = match &instruction.operation {
            Operation::Cast { op: CastOp::Bitcast, operand, .. } => {
                let before =
                    self.operand(operand, at).filter(|it| it.lanes.len() != result.lanes.len())?;
                let focus = match self.found.site {
                    Site::Result { lane } if instruction.ty == self.program.function.result => {
                        Some(lane)
                    }
                    _ => None,
                };
                (before, Some((&instruction.ty, result.lanes[0].width())), focus)
            }
            Operation::Store { pointer, .. } => {
                let focus =
                    self.differing_byte(pointer, at).filter(|at| (*at as u64) < result.store_size);
                (result, None, focus)
            }
            // Only then do the loaded lanes tell what the bytes were.
            Operation::Load { .. }
                if result.lanes.iter().all(|lane| lane.poison.all_clear())
                    && result.lanes.iter().map(Cell::width).sum::<u32>() % 8 == 0 =>
            {
                (result, None, None)
            }
            _ => return None,
        };
        let text = self.program.module.source.slice(step.span);
        let is_one_byte =
            cast.is_none() && subject.lanes.len() == 1 && subject.lanes[0].width() == 8;
        (!is_one_byte).then_some(Candidate { side: self.side, text, subject, cast, focus })
    }

    /// The value that a local operand had at step `at`.
    fn shown(&self, operand: &Operand, at: usize) -> Option<&'a Shown> {
        let (Value::Local(local), function) = (&operand.value, self.program.function) else {
            return None;
        };
        let span = match function.parameters.get(local.0 as usize) {
            Some(parameter) => parameter.span,
            None => function.definition(*local)?.span,
        };
        self.execution.steps[..at].iter().rfind(|step: &&Step| step.span == span)?.value.as_ref()
    }

    fn operand(&self, operand: &Operand, at: usize) -> Option<Subject> {
        let vscale = setting(self.found, "vscale").unwrap_or(1);
        let target = Target { layout: &self.program.module.layout, vscale };
        match &operand.value {
            Value::Local(_) => subject(self.shown(operand, at)?),
            value if is_number(&operand.ty) => {
                Subject::of_constant(&operand.ty, Some(value), target).ok()
            }
            _ => None,
        }
    }

    /// How far past `pointer` the byte that differs lies.
    fn differing_byte(&self, pointer: &Operand, at: usize) -> Option<usize> {
        let Site::Memory { location: site } = &self.found.site else { return None };
        let start = match &pointer.value {
            Value::Global(name) => format!("@{name}"),
            _ => self.shown(pointer, at)?.text.clone(),
        };
        let ((object, offset), (base, start)) = (location(site)?, location(&start)?);
        offset.checked_sub(start).filter(|_| object == base)
    }
}
