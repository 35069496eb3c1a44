//! Turns a failed replay into a counterexample.

use super::Replay;
use super::execution::View;
use super::text::{Namer, number};
use crate::refine::encode::{CallPart, Encoding, Goal, Item, Spot, UNLIKE_LOAN};
use crate::refine::{Counterexample, Fault, Place, Reason, Side, Site, Verdict};
use irlaw_ir::Span;
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::fault::Undefined;
use irlaw_spec::memory::{FIRST_LOCAL, Pointer};
use irlaw_spec::shape::Kind;
use irlaw_spec::value::{Lane, PROVENANCE_BITS};
use irlaw_spec::world::{Input, Part};

use irlaw_spec::call::{callee_name, prints_its_arguments};

/// Whether a doubt is only that LLVM knows a function such as `printf`.
fn is_about_printing(doubt: &str) -> bool {
    let callee = doubt
        .strip_prefix("a rewrite that may rest on what @")
        .and_then(|it| it.strip_suffix(" does"));
    callee.is_some_and(prints_its_arguments)
}

impl Replay<'_> {
    pub(super) fn report<B: Bits>(
        &self,
        encoding: &Encoding<B>,
        namer: &Namer,
        value: &dyn Fn(&B) -> BitVec,
        is_undef: &dyn Fn(&B) -> bool,
        choices: [Option<String>; 2],
    ) -> Option<Verdict> {
        let [src, tgt] = [(self.pair.src, &encoding.src), (self.pair.tgt, &encoding.tgt)]
            .map(|(program, run)| View { program, run, namer, value, is_undef });
        let failed = Vec::from_iter(encoding.goals.iter().filter(|goal| tgt.holds(&goal.fails)));
        let stored = failed.iter().find(|goal| matches!(goal.spot, Spot::Stored(_)));
        let first =
            failed.iter().find(|goal| !is_null_byte(goal, [&src, &tgt])).or(failed.first())?;
        let goal = *stored.filter(|_| self.only_forgets_provenance(first, &tgt)).unwrap_or(first);
        // Whatever else differs may come from a loan that could not be followed.
        let goal =
            *failed.iter().find(|it| matches!(it.spot, Spot::Doubt(UNLIKE_LOAN))).unwrap_or(&goal);
        // Effects that differ may be excused where a value cannot.
        let is_effect = |it: &Goal<B>| matches!(it.spot, Spot::Call(..) | Spot::Ending);
        let may_be_excused = is_effect(goal) && !encoding.src.events.approximate_effects.is_empty();
        let goal = failed.iter().find(|it| may_be_excused && !is_effect(it)).unwrap_or(&goal);
        if src.hazard().is_some() || src.holds(&encoding.src.ending.cut) {
            return None;
        }
        let is_printed = self.differs_in_what_is_printed(&failed, &tgt);
        let loose = |view: &View<B>| {
            let events = &view.run.events;
            let values = events.approximate_values.iter().filter(|_| goal.fault != Fault::Poison);
            let effects = events.approximate_effects.iter().filter(|_| is_effect(goal));
            let all = events
                .approximate
                .iter()
                .filter(|it| !(is_printed && is_about_printing(&it.1.what)));
            all.chain(values)
                .chain(effects)
                .find(|entry| view.holds(&entry.0))
                .map(|entry| entry.1.clone())
        };
        if let Some((side, found)) =
            loose(&src).map(|found| (Side::Src, found)).or_else(|| Some((Side::Tgt, loose(&tgt)?)))
        {
            return Some(Verdict::Unsupported {
                what: found.what,
                place: Place { side, span: found.span },
            });
        } else if self.may_have_mixed_up_locals(goal, [&src, &tgt]) {
            return Some(Verdict::Unknown(Reason::Unpaired));
        }
        let doubt = match goal.spot {
            Spot::Doubt(what) => Some(what),
            _ if is_written_against_noalias(goal, &src) => {
                Some("a byte that a callee may write only by breaking a `noalias`")
            }
            _ if is_null_byte(goal, [&src, &tgt]) => {
                Some("a stored null pointer that loses its provenance")
            }
            _ => self
                .only_forgets_provenance(goal, &tgt)
                .then_some("an integer stored over equal bytes that may belong to a pointer"),
        };
        if let Some(what) = doubt {
            let place = Place { side: Side::Tgt, span: self.pair.tgt.function.span };
            return Some(Verdict::Unsupported { what: what.into(), place });
        }
        let mut scenario = self.counterexample_scenario(namer);
        let (site, kind) = self.site(&goal.spot, &tgt);
        let [expected, found] = [(&src, 0), (&tgt, 1)].map(|(view, side)| {
            match goal.items.as_ref().map(|items| &items[side]) {
                Some(Item::Lane(lane)) if goal.fault == Fault::MoreUndef && side == 1 => {
                    view.lane_text(lane, kind)
                }
                Some(Item::Lane(lane)) => view.drawn().lane_text(lane, kind),
                Some(Item::Cell(cell)) => namer.byte(&view.cell(cell)),
                None => String::new(),
            }
        });
        let [expected, found] = match &goal.items {
            Some([Item::Lane(a), Item::Lane(b)]) => {
                tell_apart(namer, [src.lane(a), tgt.lane(b)], [expected, found])
            }
            _ => [expected, found],
        };
        if let Some(pointer) = goal.spot.pointer().filter(|_| !namer.inputs.probes.is_empty()) {
            scenario.settings.push(format!("probe={}", tgt.location(pointer)));
        }
        let origin =
            self.origin(goal, &tgt).map(|(span, how)| (Place { side: Side::Tgt, span }, how));
        let [src_choices, tgt_choices] = choices;
        let sided = scenario.settings.iter().any(|setting| setting.contains(".tgt="));
        let tgt_choices = if sided {
            Some(tgt_choices.unwrap_or("choices=".into()).replacen('=', "=tgt,", 1))
        } else {
            tgt_choices
        };
        let (irrelevant, src, tgt) = (
            vec![false; scenario.arguments.len()],
            src.execution(src_choices),
            tgt.execution(tgt_choices),
        );
        Some(Verdict::Refuted(Box::new(Counterexample {
            fault: goal.fault,
            site,
            expected,
            found,
            at_later_use: goal.is_second_use || goal.is_renewed,
            origin,
            scenario,
            irrelevant,
            has_undef_input: namer.inputs.has(Part::Undef),
            has_poison_input: namer.inputs.has(Part::Poison),
            src,
            tgt,
        })))
    }

    /// Whether the runs differ only in numbers that they give to functions such as `printf`. Nothing
    /// that LLVM knows of those makes two numbers alike.
    fn differs_in_what_is_printed<B: Bits>(&self, failed: &[&Goal<B>], tgt: &View<B>) -> bool {
        failed.iter().all(|goal| {
            let (Spot::Call(index, Some(part)), Some([Item::Lane(a), Item::Lane(b)])) =
                (&goal.spot, &goal.items)
            else {
                return false;
            };
            let span = tgt.run.events.calls[*index].span;
            let mut calls = self
                .pair
                .tgt
                .function
                .instructions()
                .iter()
                .filter(|it| it.span == span)
                .filter_map(|it| it.operation.call());
            let takes_bytes = |name: &str| {
                name.contains("put") && tgt.lane(a).bits.zext(8) == tgt.lane(b).bits.zext(8)
            };
            matches!(**part, CallPart::Argument { .. })
                && a.provenance.is_none()
                && b.provenance.is_none()
                && !tgt.run.events.calls[*index].is_effect
                && calls.any(|it| {
                    prints_its_arguments(callee_name(it)) && !takes_bytes(callee_name(it))
                })
        })
    }

    /// Whether the source leaves the caller's bytes alone, and the target writes the same bits with no
    /// provenance. LLVM does so freely, and the Reference does not say what is lost.
    fn only_forgets_provenance<B: Bits>(&self, goal: &Goal<B>, view: &View<B>) -> bool {
        let (Some([Item::Cell(src), Item::Cell(tgt)]), Spot::Memory(at)) =
            (&goal.items, &goal.spot)
        else {
            return false;
        };
        let (src, tgt) = (view.cell(src), view.cell(tgt));
        let operands = [(view.value)(&at.object), (view.value)(&at.address)];
        let initial =
            view.namer.inputs.get(Input::Initial(Part::Object), &operands, PROVENANCE_BITS);
        let forgets =
            tgt.provenance().all_clear() && !initial.all_clear() && src.provenance() == initial;
        goal.fault == Fault::Value && src.bits == tgt.bits && tgt.undef.is_none() && forgets
    }

    /// Locals are paired by the order in which the text lets them escape, which branches can upset.
    /// And a local of the source may have become a part of a larger one.
    fn may_have_mixed_up_locals<B: Bits>(&self, goal: &Goal<B>, [src, tgt]: [&View<B>; 2]) -> bool {
        let object = |item: &Item<B>| {
            let provenance = match item {
                Item::Lane(lane) => lane.provenance(),
                Item::Cell(cell) => cell.provenance(),
            };
            number(&(tgt.value)(&Pointer::new(provenance.clone(), &provenance).object))
        };
        let size = |view: &View<B>, object: u32| {
            (view.value)(&view.run.memory.objects.local(object)?.size).to_u64()
        };
        let differ = goal.items.as_ref().is_some_and(|[a, b]| {
            let (a, b) = (object(a), object(b));
            a.min(b) >= FIRST_LOCAL && (a != b || size(src, a) < size(tgt, b))
        });
        (differ && goal.fault == Fault::Value) || matches!(goal.spot, Spot::Unpaired)
    }

    /// The site, and the kind of the lane there.
    fn site<B: Bits>(&self, spot: &Spot<B>, tgt: &View<B>) -> (Site, Kind) {
        let location = |spot: &Spot<B>| match spot {
            Spot::Memory(pointer) | Spot::Stored(pointer) => tgt.location(pointer),
            Spot::Object(object) => tgt.namer.object(number(&(tgt.value)(object))),
            _ => String::new(),
        };
        let site = match spot {
            Spot::Hazard | Spot::Ending | Spot::Unpaired | Spot::Doubt(_) => Site::Run,
            Spot::Result(lane) => {
                return (
                    Site::Result { lane: *lane },
                    tgt.kinds(&self.pair.tgt.function.result).nth(*lane).unwrap_or(Kind::Int),
                );
            }
            Spot::Memory(_) | Spot::Stored(_) | Spot::Object(_) => {
                Site::Memory { location: location(spot) }
            }
            Spot::Call(index, part) => {
                let span = tgt.run.events.calls[*index].span;
                match part.as_deref() {
                    None => Site::Call { span, part: "the call itself".into() },
                    Some(CallPart::Other(spot)) => {
                        Site::Call { span, part: format!("memory at {}", location(spot)) }
                    }
                    Some(CallPart::Argument { index, lane }) => {
                        let mut instructions =
                            self.pair.tgt.function.body.iter().flat_map(|body| &body.instructions);
                        let kind = instructions.find_map(|instruction| {
                            let call = instruction
                                .operation
                                .call()
                                .filter(|_| instruction.span == span)?;
                            tgt.kinds(&call.arguments.get(*index)?.0.ty).nth(*lane)
                        });
                        let is_access = self
                            .pair
                            .tgt
                            .function
                            .instructions()
                            .iter()
                            .any(|it| it.span == span && it.operation.call().is_none());
                        let part = if is_access {
                            "an operand".into()
                        } else {
                            format!("argument {}", index + 1)
                        };
                        return (Site::Call { span, part }, kind.unwrap_or(Kind::Int));
                    }
                }
            }
        };
        (site, Kind::Int)
    }

    fn origin<B: Bits>(&self, goal: &Goal<B>, tgt: &View<B>) -> Option<(Span, String)> {
        match (&goal.spot, goal.fault) {
            (_, Fault::Undefined) => {
                let hazard = tgt.hazard()?;
                let by_poison =
                    matches!(hazard.reason, Undefined::NotDefined(_) | Undefined::DivisionByZero);
                by_poison
                    .then(|| tgt.poison_origin(hazard.span, None))
                    .flatten()
                    .or(Some((hazard.span, hazard.reason.to_string())))
            }
            (Spot::Result(lane), Fault::Poison) => {
                let span = &tgt.run.events.exits.iter().find(|exit| tgt.holds(&exit.path))?.span;
                tgt.poison_origin(*span, Some(*lane))
                    .or(Some((*span, "the result breaks the function's attributes".into())))
            }
            (Spot::Call(index, Some(part)), Fault::Poison)
                if matches!(**part, CallPart::Argument { .. }) =>
            {
                tgt.poison_origin(tgt.run.events.calls[*index].span, None)
            }
            (_, Fault::Poison) => {
                let (steps, byte) = (tgt.steps(), tgt.stretch(goal.spot.pointer()?, 1));
                let span = tgt.span(steps[tgt.poisonous_store(&steps, &byte)?].local);
                tgt.poison_origin(span, None)
                    .or(Some((span, "the store writes poison in its padding".into())))
            }
            _ => None,
        }
    }
}

/// Whether the source accesses the byte through a `noalias` parameter, while a callee writes around
/// that parameter. The run is then undefined if the callee's write is what makes the byte differ.
fn is_written_against_noalias<B: Bits>(goal: &Goal<B>, source: &View<B>) -> bool {
    let (events, parameters) = (&source.run.events, &source.run.memory.objects.parameters);
    let Some(byte) = goal.spot.pointer().filter(|_| goal.items.is_some()) else { return false };
    events.accesses.iter().any(|access| {
        let (own, calls) = (&access.pointer, events.calls.iter());
        let writes =
            calls.map(|it| it.path.and(&it.conduct.writes.covers_without_tag(own, &Bool::no())));
        let is_exclusive = parameters.has(&own.tag, |rules| rules.noalias);
        let is_there = access.path.and(&own.covers(&access.length, byte));
        source.holds(&Bool::all([is_exclusive, is_there, Bool::any(writes)]))
    })
}

/// Two lanes that read alike differ in their provenance, or in where their object lies.
fn tell_apart(namer: &Namer, lanes: [Lane<BitVec>; 2], texts: [String; 2]) -> [String; 2] {
    let has_one_address = lanes[0].bits == lanes[1].bits;
    match texts[0] == texts[1] {
        true => lanes.map(|lane| match has_one_address {
            true => {
                let object = namer.object(number(&Pointer::of(&lane).object));
                format!("{} with the provenance of {object}", texts[0])
            }
            false => format!("{} at {:#x}", texts[0], lane.bits),
        }),
        false => texts,
    }
}

/// Whether a byte is zero on both sides, and has provenance in the source alone. If only such bytes
/// differ, they may be those of a null pointer, whose provenance does not count.
fn is_null_byte<B: Bits>(goal: &Goal<B>, [source, view]: [&View<B>; 2]) -> bool {
    let Some([Item::Cell(src), Item::Cell(tgt)]) = &goal.items else { return false };
    let (src, tgt) = (view.cell(src), view.cell(tgt));
    let is_plain_zero = [&tgt.bits, &tgt.poison, &tgt.undef_mask(), &tgt.provenance(), &src.bits];
    let is_null = |lane: Lane<BitVec>| lane.bits.all_clear() && !lane.provenance().all_clear();
    is_plain_zero.iter().all(|bits| bits.all_clear())
        && source
            .steps()
            .iter()
            .flat_map(|step| step.lanes.iter())
            .any(|it| is_null(source.lane(it)))
}

impl<B> Spot<B> {
    fn pointer(&self) -> Option<&Pointer<B>> {
        match self {
            Spot::Memory(pointer) | Spot::Stored(pointer) => Some(pointer),
            Spot::Call(_, Some(part)) => {
                if let CallPart::Other(spot) = &**part {
                    spot.pointer()
                } else {
                    None
                }
            }
            _ => None,
        }
    }
}
