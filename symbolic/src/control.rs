//! Follows all paths through a function. Where paths join, their states are merged.

use crate::branching::Shared;
use crate::position::{Order, Position};
use crate::slots::{Carried, Slots};
use crate::{Job, Step, Use};
use irlaw_ir::{BlockId, Body, LocalId, Operation};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::event::Hazard;
use irlaw_spec::fault::{Result, Undefined, unsupported};
use irlaw_spec::machine::{Machine, Next, Value};
use irlaw_spec::run::{CALL_BITS, State};
use irlaw_spec::value::Lane;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

pub struct Followed<B> {
    /// Where a loop ran past its bound.
    pub cut: Bool<B>,
    pub steps: VecDeque<Step<B>>,
    /// Each copy of a block that ran, with its path.
    pub visits: Vec<(BlockId, Bool<B>)>,
}

/// A path on its way into a block, with the values that it gives the block's phis.
pub struct Edge<B> {
    pub state: State<B>,
    pub carried: Carried<B>,
    pub phis: Vec<Value<B>>,
}

/// What a run of a part of a function adds to the following of paths.
pub trait Guide<B> {
    /// Whether paths stop before the copy at `position`. If so, the locals that they keep.
    fn stops_at(&self, position: &Position) -> Option<&[LocalId]>;
    /// Whether a path that gets to `position` has gone too far.
    fn is_past(&self, position: &Position) -> bool;
    /// Whether it counts as undefined behaviour to get there.
    fn forbids(&self, position: &Position) -> bool;
    /// The value that `local` gets, if `value` was computed for it.
    fn value(&mut self, local: LocalId, value: Value<B>) -> Value<B>;
    /// Tells the visits of this run from those of others.
    fn salt(&self) -> u64;
}

pub struct Flow<'f, 'a, B> {
    pub machine: &'f mut Machine<'a, B>,
    pub job: Job<'a>,
    pub guide: Option<&'f mut dyn Guide<B>>,
    body: &'a Body,
    order: &'f Order,
    store: &'f Shared<B>,
    pub slots: Slots<B>,
    pub waiting: BTreeMap<Position, Vec<Edge<B>>>,
    pub stopped: BTreeMap<Position, Vec<Edge<B>>>,
    /// The path condition with which each loop was last entered.
    entered: Vec<Bool<B>>,
    pub followed: Followed<B>,
}

impl<'f, 'a, B: Bits> Flow<'f, 'a, B> {
    /// No path is waiting yet, and the parameters have their values.
    pub fn new(
        machine: &'f mut Machine<'a, B>,
        (body, order): (&'a Body, &'f Order),
        store: &'f Shared<B>,
        job: Job<'a>,
        guide: Option<&'f mut dyn Guide<B>>,
    ) -> Result<Self> {
        let parameters = job.linked.function.parameters.len();
        let slots = Slots::new(parameters, body, &order.cfg);
        let entered = vec![Bool::yes(); order.cfg.loops().len()];
        let followed = Followed { cut: Bool::no(), steps: VecDeque::new(), visits: Vec::new() };
        let (waiting, stopped) = Default::default();
        let mut flow = Flow {
            machine,
            job,
            guide,
            body,
            order,
            store,
            slots,
            waiting,
            stopped,
            entered,
            followed,
        };
        for local in (0..parameters as u32).map(LocalId) {
            let value = flow.machine.argument(local)?;
            flow.define(local, value);
        }
        Ok(flow)
    }

    pub fn enter_function(&mut self) -> Result<()> {
        self.take_edge(&Position::default(), BlockId(0), BlockId(0), Bool::yes())
    }

    /// Follows the waiting paths until each has ended, stopped or been cut.
    pub fn follow(&mut self) -> Result<()> {
        while let Some((position, edges)) = self.waiting.pop_first() {
            let Some(edge) = self.joined(edges) else { continue };
            let (from, successors) =
                (self.order.block(&position), self.run_block(&position, edge)?);
            if successors.len() > 1 {
                self.store.borrow_mut().keep();
            }
            for (condition, to) in successors {
                self.take_edge(&position, from, to, condition)?;
            }
        }
        Ok(())
    }

    pub fn joined(&self, edges: Vec<Edge<B>>) -> Option<Edge<B>> {
        edges.into_iter().reduce(|a, b| join(self.store, a, b))
    }

    fn record(&mut self, local: LocalId, lanes: &Rc<Vec<Lane<B>>>) {
        let (run, steps) = (&self.machine.run, &mut self.followed.steps);
        let parameters = self.job.linked.function.parameters.len();
        if steps.len() == self.job.trace + parameters {
            steps.remove(parameters);
        }
        let (path, uses) = (run.state.path.clone(), self.slots.uses.take().unwrap_or_default());
        steps.push_back(Step { local, path, lanes: lanes.clone(), uses, time: run.time });
    }

    pub fn define(&mut self, local: LocalId, mut value: Value<B>) {
        if let Some(guide) = &mut self.guide {
            value = guide.value(local, value);
        }
        if self.job.trace > 0 {
            self.record(local, &value.lanes);
        }
        let instruction = self.job.linked.function.definition(local);
        if !instruction.is_some_and(|it| matches!(it.operation, Operation::Store { .. })) {
            self.slots.define(local, value);
        }
    }

    /// Runs a block, and gives its successors with their conditions.
    fn run_block(&mut self, position: &Position, edge: Edge<B>) -> Result<Vec<(Bool<B>, BlockId)>> {
        if let Some((index, 0)) = self.order.turn(position) {
            self.entered[index] = edge.state.path.clone();
        }
        self.followed.visits.push((self.order.block(position), edge.state.path.clone()));
        let visit = position.visit() ^ self.guide.as_ref().map_or(0, |it| it.salt());
        (self.machine.run.state, self.machine.run.visit) = (edge.state, visit);
        self.slots.carried = edge.carried;
        let (parameters, mut phis) =
            (self.job.linked.function.parameters.len(), edge.phis.into_iter());
        for index in self.body.blocks[self.order.block(position).index()].instructions.clone() {
            if self.machine.run.state.path.is_surely(false) {
                break;
            }
            let local = LocalId((parameters + index) as u32);
            self.slots.uses = (self.job.trace > 0).then(Vec::new);
            let next = match phis.next() {
                Some(incoming) => {
                    if let Some(uses) = &mut self.slots.uses {
                        let ty = self.body.instructions[index].ty.clone();
                        uses.push(Use { local: None, ty, value: incoming.clone() });
                    }
                    Next::Value(self.machine.phi(local, incoming)?)
                }
                None => self.machine.step(&mut self.slots, local)?,
            };
            match next {
                Next::Value(value) => self.define(local, value),
                Next::Both(value, successors) => {
                    self.define(local, value);
                    return Ok(successors);
                }
                Next::Blocks(successors) => {
                    if self.slots.uses.iter().flatten().any(|used| used.value.varies) {
                        self.record(local, &Rc::default());
                    }
                    return Ok(successors);
                }
            }
        }
        Ok(Vec::new())
    }

    fn take_edge(
        &mut self,
        at: &Position,
        from: BlockId,
        to: BlockId,
        condition: Bool<B>,
    ) -> Result<()> {
        let condition = self.machine.memory.objects.world.branch(condition);
        let path = self.machine.run.state.path.and(&condition);
        if path.is_surely(false) {
            return Ok(());
        }
        let position = self.order.follow(at, to);
        if self.guide.as_ref().is_some_and(|it| it.forbids(&position)) {
            let (run, reason) = (&mut self.machine.run, Undefined::Broken("mustprogress"));
            run.events.hazards.push(Hazard {
                condition: path,
                reason,
                span: run.span,
                time: run.time,
            });
            return Ok(());
        }
        let kept = self.guide.as_ref().and_then(|it| it.stops_at(&position)).map(<[_]>::to_vec);
        if kept.is_none() && self.is_too_far(&position, &path) {
            self.followed.cut = self.followed.cut.or(&path);
            return Ok(());
        }
        let before = std::mem::replace(&mut self.machine.run.state.path, path);
        let (phis, state) = (self.incoming(from, to)?, self.machine.run.state.clone());
        self.machine.run.state.path = before;
        let (edges, carried) = match kept {
            Some(locals) => {
                self.store.borrow_mut().keep();
                let values = locals.into_iter().filter_map(|it| Some((it, self.slots.peek(it)?)));
                (&mut self.stopped, Rc::new(values.collect()))
            }
            None => (&mut self.waiting, self.slots.carried.clone()),
        };
        edges.entry(position).or_default().push(Edge { state, carried, phis });
        Ok(())
    }

    fn is_too_far(&self, position: &Position, path: &Bool<B>) -> bool {
        self.guide.as_ref().is_some_and(|it| it.is_past(position))
            || self.order.turn(position).is_some_and(|(index, turn)| {
                let certain = *path == self.entered[index] && turn <= self.job.unroll_if_certain;
                turn > *self.job.unroll_each.get(index).unwrap_or(&self.job.unroll) && !certain
            })
    }

    fn incoming(&mut self, from: BlockId, to: BlockId) -> Result<Vec<Value<B>>> {
        let mut phis = Vec::new();
        for instruction in self.body.block(to) {
            let Operation::Phi { incoming, .. } = &instruction.operation else { break };
            self.machine.run.span = instruction.span;
            match incoming.iter().find(|entry| entry.1 == from) {
                Some((operand, _)) => phis.push(self.machine.operand(&mut self.slots, operand)?),
                None => {
                    return unsupported("a phi with no value for a predecessor", instruction.span);
                }
            }
        }
        Ok(phis)
    }
}

fn join<B: Bits>(store: &Shared<B>, first: Edge<B>, second: Edge<B>) -> Edge<B> {
    let (a, b) = (&first.state, &second.state);
    let path = a.path.or(&b.path);
    let taken = a.path.given(&path);
    let merge = |a: &Value<B>, b: &Value<B>| merge_values(&taken, a, b);
    let count =
        |state: &State<B>, scope| state.scopes.get(scope).cloned().unwrap_or(B::zero(CALL_BITS));
    let scopes = a.scopes.keys().chain(b.scopes.keys());
    let scopes = scopes.map(|scope| (*scope, taken.select(&count(a, scope), &count(b, scope))));
    let state = State {
        memory: store.borrow_mut().merge(&taken, a.memory, b.memory),
        effects: taken.select(&a.effects, &b.effects),
        scopes: if Rc::ptr_eq(&a.scopes, &b.scopes) {
            a.scopes.clone()
        } else {
            Rc::new(scopes.collect())
        },
        path,
    };
    let (a, b) = (&first.carried, &second.carried);
    let both = a.iter().filter_map(|(local, value)| Some((*local, merge(value, b.get(local)?))));
    Edge {
        state,
        carried: if Rc::ptr_eq(a, b) { a.clone() } else { Rc::new(both.collect()) },
        phis: first.phis.iter().zip(&second.phis).map(|(a, b)| merge(a, b)).collect(),
    }
}

fn merge_values<B: Bits>(first_taken: &Bool<B>, first: &Value<B>, second: &Value<B>) -> Value<B> {
    if Rc::ptr_eq(&first.lanes, &second.lanes) {
        return first.clone();
    }
    let merge = |(a, b): (&Lane<B>, &Lane<B>)| {
        if a == b { a.clone() } else { Lane::select(first_taken, a, b) }
    };
    let lanes = first.lanes.iter().zip(second.lanes.iter()).map(merge).collect();
    Value { lanes: Rc::new(lanes), varies: first.varies || second.varies }
}
