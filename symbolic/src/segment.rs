//! A *segment* is a run of a part of a function: from any state before one block, up to others.

use crate::branching::Shared;
use crate::control::{Edge, Flow, Guide};
use crate::history::History;
use crate::position::Position;
use crate::{Behaviour, Job, Outline, aliasing};
use irlaw_ir::{BlockId, LocalId};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::environment::Environment;
use irlaw_spec::event::{Access, CallEvent, Events};
use irlaw_spec::fault::Result;
use irlaw_spec::machine::{Machine, Next, Value};
use irlaw_spec::memory::{Change, Objects, Pointer, Version};
use irlaw_spec::run::{CALL_BITS, State};
use irlaw_spec::value::{Cell, Lane};
use irlaw_spec::world::World;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// A function that is about to run a block.
#[derive(Clone)]
pub struct Point<B> {
    pub block: BlockId,
    /// What the block's phis get, and the earlier instructions that may still be used.
    pub values: BTreeMap<LocalId, Value<B>>,
    /// See [`irlaw_spec::memory::Memory::flags`].
    pub flags: Vec<Bool<B>>,
}

/// The memory that a resumed run finds.
pub trait Contents<B> {
    fn byte(&self, objects: &Objects<B>, at: &Pointer<B>, with_provenance: bool) -> Cell<B>;
    /// Whether a byte was written before. Each answer may be anything.
    fn may_be_written(&self) -> Bool<B>;
}

pub struct Start<B> {
    pub point: Point<B>,
    /// `None` if nothing has been written since the function was called.
    pub contents: Option<Rc<dyn Contents<B>>>,
    /// Rows of bytes that the run begins by storing poison to.
    pub poisoned: Vec<(Pointer<B>, usize)>,
    /// The count of calls with effects goes on from this.
    pub effects: u32,
    pub has_freed: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    End,
    AnyHeader,
    /// The block that the segment starts at, before it has run.
    Now,
    /// A block, so many turns of its loop after the segment starts in that loop or enters it.
    Turn(BlockId, u32),
}

#[derive(Clone)]
pub struct Course<B> {
    pub until: Until,
    /// For so many turns past [`Until::Turn`], the run *looks ahead*: it goes on, and keeps only the
    /// undefined behaviour, the accesses and the calls without effects that no callee can prevent.
    pub look_ahead: u32,
    /// Values that instructions get in the place of their own.
    pub replaced: BTreeMap<LocalId, Value<B>>,
    /// Headers of loops whose back edges count as undefined behaviour.
    pub skipped: Vec<BlockId>,
}

/// All paths that stop at one place.
pub struct Stop<B> {
    pub path: Bool<B>,
    pub point: Point<B>,
    pub memory: Version,
    pub effects: B,
    /// See [`Objects::is_gone_after`].
    pub frees: usize,
    /// Whether a run that is resumed at `point` would lack something.
    pub is_incomplete: Bool<B>,
    pub may_hold_own_pointers: bool,
}

pub struct Segment<'a, B> {
    pub run: Behaviour<'a, B>,
    pub stops: Vec<Stop<B>>,
    /// How many locals the function has once it has made its stack frame.
    pub frame: usize,
    /// That locals of the frame which were alive at the same time lie apart.
    pub apart: Vec<Bool<B>>,
    /// The value that each instruction had first.
    pub values: BTreeMap<LocalId, Value<B>>,
    /// The time of the first call that the run looked ahead at and did not keep. What is undefined
    /// from then on may depend on what callees do.
    pub horizon: usize,
}

struct Walk<'w, B> {
    world: &'w dyn World<B>,
    outline: &'w Outline<'w>,
    end: Rc<RefCell<Option<Position>>>,
    course: &'w Course<B>,
    values: BTreeMap<LocalId, Value<B>>,
    salt: u64,
}

impl<B: Bits> Guide<B> for Walk<'_, B> {
    fn stops_at(&self, position: &Position) -> Option<&[LocalId]> {
        let stops = match self.course.until {
            Until::AnyHeader => self.outline.order.turn(position).is_some(),
            _ => self.end.borrow().as_ref() == Some(position),
        };
        stops.then(|| self.outline.live(self.outline.order.block(position)))
    }

    fn is_past(&self, position: &Position) -> bool {
        self.end.borrow().as_ref().is_some_and(|end| position > end)
    }

    fn value(&mut self, local: LocalId, value: Value<B>) -> Value<B> {
        let simple = |bits: &B| self.world.simplified(bits).unwrap_or_else(|| bits.clone());
        let lane = |it: &Lane<B>| Lane {
            bits: simple(&it.bits),
            poison: simple(&it.poison.bits()).bit(0),
            provenance: it.provenance.as_ref().map(simple),
        };
        let own = || Value::of(self.world, value.lanes.iter().map(lane).collect());
        let value = self.course.replaced.get(&local).cloned().unwrap_or_else(own);
        self.values.entry(local).or_insert_with(|| value.clone());
        value
    }

    fn forbids(&self, position: &Position) -> bool {
        let order = &self.outline.order;
        order.turn(position).is_some_and(|it| it.1 > 0)
            && self.course.skipped.contains(&order.block(position))
    }

    fn salt(&self) -> u64 {
        self.salt
    }
}

/// Runs from `start`, or from the function's entry if there is none.
pub fn run_segment<'a, B: Bits>(
    (world, env): (&'a dyn World<B>, &'a Environment<'a>),
    (outline, job): (&Outline<'a>, Job<'a>),
    start: Option<&Start<B>>,
    course: &Course<B>,
) -> Result<Segment<'a, B>> {
    let history = Rc::new(RefCell::new(History::default()));
    let (store, order): (Shared<B>, _) = (history.clone(), &outline.order);
    let mut machine = Machine::new(world, env, job.linked, store.clone())?;
    let copy = |block| order.follow(&Position::default(), block);
    let (goal, effects) = match (course.until, start.map_or(0, |it| it.effects)) {
        (Until::Turn(block, turns), effects) => (Some(copy(block).later(turns)), effects),
        (Until::Now, effects) => (start.map(|it| copy(it.point.block)), effects),
        (_, effects) => (None, effects),
    };
    let (end, salt) = (Rc::new(RefCell::new(goal.clone())), irlaw_smt::digest(effects));
    let values = BTreeMap::new();
    let mut walk = Walk { world, outline, end: end.clone(), course, values, salt };
    let mut flow = Flow::new(&mut machine, (outline.body, order), &store, job, Some(&mut walk))?;
    let frame = flow.machine.memory.objects.locals.len() + outline.frame.len();
    if let Some(start) = start {
        let mut state = make_frame(&mut flow, outline, start)?;
        state.memory =
            start.contents.clone().map_or(state.memory, |it| history.borrow_mut().resume(it));
        for (pointer, count) in &start.poisoned {
            let change = Change::Write(pointer.clone(), Bool::yes(), vec![Cell::poison(8); *count]);
            let (run, objects) = (&mut flow.machine.run, &flow.machine.memory.objects);
            state.memory = store.borrow_mut().apply(objects, state.memory, &Bool::yes(), change);
            let (path, pointer, length, span) =
                (Bool::yes(), pointer.clone(), objects.length(*count as u64), run.span);
            run.events.accesses.push(Access {
                path,
                pointer,
                length,
                write: true,
                label: Default::default(),
                span,
                time: run.time,
            });
        }
        let at = copy(start.point.block);
        if course.until == Until::Now {
            let (carried, phis) = (Rc::new(start.point.values.clone()), Vec::new());
            flow.stopped.insert(at, vec![Edge { state, carried, phis }]);
        } else {
            resume(&mut flow, outline, at, &start.point, state);
        }
    } else {
        flow.enter_function()?;
    }
    flow.follow()?;
    let (stops, states): (Vec<_>, Vec<_>) =
        take_stops(&mut flow, outline, frame).into_iter().unzip();
    let (objects, mut horizon) = (&flow.machine.memory.objects, usize::MAX);
    let rules = objects.locals.iter().take(frame).flat_map(|it| objects.placement(it, &[]));
    let apart = rules.filter(|it| it.0.is_some()).map(|it| it.1).collect();
    if let (Some(goal), Some((stop, state)), 1..) =
        (goal, stops.first().zip(states.first()), course.look_ahead)
    {
        let (cut, visits) = (flow.followed.cut.clone(), flow.followed.visits.len());
        let events = &flow.machine.run.events;
        let (calls, exits) = (events.calls.len(), events.exits.len());
        end.replace(Some(goal.clone().later(course.look_ahead)));
        (flow.job.unroll, flow.job.unroll_if_certain) = (job.unroll.max(course.look_ahead), 0);
        resume(&mut flow, outline, goal, &stop.point, state.clone());
        flow.follow()?;
        flow.followed.cut = cut;
        flow.followed.visits.truncate(visits);
        horizon = forget_effects(&mut flow.machine.run.events, calls, exits);
    }
    let followed = flow.followed;
    if !machine.run.events.cut.is_surely(false) {
        return Err(irlaw_spec::fault::Stop::Interrupted);
    }
    aliasing::check(&mut machine)?;
    let run = Behaviour::new(machine, store, followed);
    Ok(Segment { run, stops, frame, apart, values: walk.values, horizon })
}

/// Makes the function's stack objects, and gives the state of a run from `start`.
fn make_frame<B: Bits>(
    flow: &mut Flow<B>,
    outline: &Outline,
    start: &Start<B>,
) -> Result<State<B>> {
    for &local in &outline.frame {
        if let Next::Value(value) = flow.machine.step(&mut flow.slots, local)? {
            flow.define(local, value);
        }
    }
    let (memory, effects) = (&mut flow.machine.memory, B::int(CALL_BITS, start.effects.into()));
    memory.set_flags(&start.point.flags);
    if start.has_freed {
        memory.objects.note_earlier_frees(effects.sub(&effects.like(1)));
    }
    Ok(State { effects, ..flow.machine.run.state.clone() })
}

fn resume<B: Bits>(
    flow: &mut Flow<B>,
    outline: &Outline,
    at: Position,
    point: &Point<B>,
    state: State<B>,
) {
    let world = flow.machine.memory.objects.world;
    let phis = outline.phis(point.block).map_while(|local| {
        let mut lanes = point.values.get(&local)?.lanes.to_vec();
        irlaw_spec::undef::instance_of_lanes(world, irlaw_spec::world::Instance::Fresh, &mut lanes);
        Some(Value::of(world, lanes))
    });
    let phis = phis.collect();
    for local in outline.live(point.block) {
        point.values.get(local).into_iter().for_each(|it| flow.slots.restore(*local, it.clone()));
    }
    flow.waiting.insert(at, vec![Edge { state, carried: flow.slots.carried.clone(), phis }]);
}

fn take_stops<B: Bits>(
    flow: &mut Flow<B>,
    outline: &Outline,
    frame: usize,
) -> Vec<(Stop<B>, State<B>)> {
    let stopped = std::mem::take(&mut flow.stopped);
    let stop = |(position, edges): (Position, Vec<Edge<B>>)| {
        let (Edge { state, carried, phis }, memory) = (flow.joined(edges)?, &flow.machine.memory);
        let (block, mut values) = (outline.order.block(&position), Rc::unwrap_or_clone(carried));
        values.extend(outline.phis(block).zip(phis));
        let stop = Stop {
            path: state.path.clone(),
            point: Point { block, values, flags: memory.flags(frame) },
            memory: state.memory,
            effects: state.effects.clone(),
            frees: memory.objects.frees(),
            is_incomplete: memory
                .is_beyond_flags(frame)
                .or(&Bool::constant(!state.scopes.is_empty())),
            may_hold_own_pointers: memory.may_hold_own_pointers(),
        };
        Some((stop, state))
    };
    stopped.into_iter().filter_map(stop).collect()
}

/// Drops what a look ahead has added to so many calls and exits, but for the harmless calls that
/// come first. Gives the time of the first call that it drops.
fn forget_effects<B: Bits>(events: &mut Events<B>, calls: usize, exits: usize) -> usize {
    let is_harmless = |it: &&CallEvent<B>| {
        it.functional && it.leaves.is_surely(false) && it.conduct.writes.is_empty()
    };
    let kept = calls + events.calls[calls..].iter().take_while(is_harmless).count();
    let horizon = events.calls.get(kept).map_or(usize::MAX, |it| it.time);
    events.calls.truncate(kept);
    events.exits.truncate(exits);
    events.accesses.retain(|it| it.time < horizon);
    events.uses.retain(|it| it.1.time < horizon);
    horizon
}
