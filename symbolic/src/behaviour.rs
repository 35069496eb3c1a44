//! All that a function does, on all its paths.

use crate::branching::{Shared, Written};
use crate::control::Followed;
use irlaw_ir::{BlockId, LocalId, Type};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::event::{Events, Exit, Way};
use irlaw_spec::machine::{Machine, Value};
use irlaw_spec::memory::{Memory, Version, is_local};
use irlaw_spec::run::CALL_BITS;
use irlaw_spec::value::Lane;
use std::collections::VecDeque;
use std::rc::Rc;

#[derive(Clone)]
pub struct Behaviour<'a, B> {
    pub events: Events<B>,
    pub ending: Ending<B>,
    pub memory: Memory<'a, B>,
    /// The parameters, and then the last instructions.
    pub steps: VecDeque<Step<B>>,
    /// Each copy of a block that ran, with its path.
    pub visits: Vec<(BlockId, Bool<B>)>,
    store: Shared<B>,
}

/// A parameter or an instruction that ran under `path`, with its result or the value that it stored.
#[derive(Clone)]
pub struct Step<B> {
    pub local: LocalId,
    pub path: Bool<B>,
    pub lanes: Rc<Vec<Lane<B>>>,
    pub uses: Vec<Use<B>>,
    pub time: usize,
}

/// What one use of an operand took. Under undef, that need not be what its definition gave.
#[derive(Clone)]
pub struct Use<B> {
    /// `None` for a constant, and for the value that an edge brings to a phi.
    pub local: Option<LocalId>,
    pub ty: Type,
    pub value: Value<B>,
}

/// All exits as one. With no undefined behaviour, exactly one of the four conditions holds.
#[derive(Clone)]
pub struct Ending<B> {
    pub returns: Bool<B>,
    pub unwinds: Bool<B>,
    pub diverges: Bool<B>,
    /// A loop or a string ran past its bound.
    pub cut: Bool<B>,
    pub result: Vec<Lane<B>>,
    /// See [`Way::Abandon`].
    pub exception: Vec<Lane<B>>,
    /// The memory left to the caller, and how many calls with effects were made.
    pub memory: Version,
    pub effects: B,
}

/// The `new` lanes on `path`, and elsewhere the `old` ones if there are any.
fn merged<B: Bits>(path: &Bool<B>, new: &[Lane<B>], old: &[Lane<B>]) -> Vec<Lane<B>> {
    match old.is_empty() {
        true => new.to_vec(),
        false => new.iter().zip(old).map(|(new, old)| Lane::select(path, new, old)).collect(),
    }
}

impl<B: Bits> Ending<B> {
    fn of(exits: &[Exit<B>], cut: Bool<B>, store: &Shared<B>) -> Self {
        let first = exits.first().map(|exit| (exit.memory, exit.effects.clone()));
        let (memory, effects) = first.unwrap_or((Version::INITIAL, B::zero(CALL_BITS)));
        let [returns, unwinds, diverges] = std::array::from_fn(|_| Bool::no());
        let mut all = Ending {
            returns,
            unwinds,
            diverges,
            cut,
            result: Vec::new(),
            exception: Vec::new(),
            memory,
            effects,
        };
        for Exit { path, way, memory, effects, .. } in exits {
            all.memory = store.borrow_mut().merge(path, *memory, all.memory);
            all.effects = path.select(effects, &all.effects);
            match way {
                Way::Return(result) => {
                    all.result = merged(path, result, &all.result);
                    all.returns = all.returns.or(path);
                }
                Way::Abandon { unwinds, diverges, exception } => {
                    if !exception.is_empty() {
                        all.exception = merged(unwinds, exception, &all.exception);
                    }
                    all.unwinds = all.unwinds.or(unwinds);
                    all.diverges = all.diverges.or(diverges);
                }
            }
        }
        all
    }
}

impl<'a, B: Bits> Behaviour<'a, B> {
    pub(crate) fn new(machine: Machine<'a, B>, store: Shared<B>, followed: Followed<B>) -> Self {
        let cut = followed.cut.or(&machine.run.events.cut);
        let ending = Ending::of(&machine.run.events.exits, cut, &store);
        let (events, memory) = (machine.run.events, machine.memory);
        Behaviour { events, ending, memory, steps: followed.steps, visits: followed.visits, store }
    }

    /// Everything that may have been written on the way to `version`.
    pub fn writes(&self, version: Version) -> Vec<Written<B>> {
        self.store.borrow().writes(version)
    }

    /// Whether the run may write anything but its own stack objects.
    pub fn writes_outside(&self) -> bool {
        self.writes(self.ending.memory).iter().any(|written| match written {
            Written::Range(to, _) | Written::Unlisted(Some((to, _))) => {
                !is_local(&to.object).is_surely(true)
                    || !self.memory.objects.is_on_heap(&to.object).is_surely(false)
            }
            Written::Unlisted(None) => false,
            Written::Call(_) => true,
        })
    }
}
