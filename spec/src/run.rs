//! What every rule has at hand: where the run is, its world, and the events so far. With concrete
//! bits a run follows one path. With terms, each step is under the condition of its path.

use crate::environment::Environment;
use crate::event::{Events, Hazard, Pledge, Reading, Reliance};
use crate::exception::Landing;
use crate::fault::{self, Result, Undefined, Unsupported};
use crate::float::{Algebra, Modes};
use crate::layout::Endian;
use crate::memory::Version;
use crate::promise::{Invariant, Promise, Promises};
use crate::world::World;
use irlaw_ir::{Function, LocalId, Module, Span};
use irlaw_smt::{Bits, Bool};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// The width of a count of calls, and of a call's identity.
pub const CALL_BITS: u32 = 32;

/// What differs from one path to another, apart from the values of locals.
#[derive(Clone)]
pub struct State<B> {
    pub path: Bool<B>,
    pub memory: Version,
    /// How many calls with effects have been made.
    pub effects: B,
    /// For each alias scope, how often it has been declared, if at all.
    pub scopes: Rc<BTreeMap<u32, B>>,
}

pub struct Run<'a, B> {
    pub(crate) world: &'a dyn World<B>,
    pub(crate) env: &'a Environment<'a>,
    pub(crate) module: &'a Module,
    pub(crate) function: &'a Function,
    pub(crate) promises: Promises,
    pub state: State<B>,
    pub events: Events<B>,
    /// The instruction that is running, and how many have run before it.
    pub(crate) here: LocalId,
    pub span: Span,
    pub time: usize,
    /// Tells this run of the instruction from its others, in a loop.
    pub visit: u64,
    needed: OnceCell<Vec<bool>>,
    pub(crate) modes: Modes,
    pub(crate) algebra: Algebra<B>,
    /// The exceptions that are on their way to a landing pad.
    pub(crate) landings: Vec<Landing<B>>,
    pub(crate) invariants: Vec<Invariant<B>>,
    /// What each `llvm.stacksave` gave, and how many locals there were.
    pub(crate) saved_stacks: Vec<(B, usize)>,
}

impl<'a, B: Bits> Run<'a, B> {
    pub(crate) fn new(
        world: &'a dyn World<B>,
        env: &'a Environment<'a>,
        module: &'a Module,
        function: &'a Function,
    ) -> Self {
        let (path, effects) = (Bool::yes(), B::zero(CALL_BITS));
        Run {
            world,
            env,
            module,
            function,
            promises: Promises::of_function(function),
            state: State { path, memory: Version::INITIAL, effects, scopes: Rc::default() },
            events: Events::default(),
            here: LocalId(0),
            span: function.span,
            time: 0,
            visit: 0,
            needed: OnceCell::new(),
            modes: Modes::of(function),
            algebra: Algebra::default(),
            landings: Vec::new(),
            invariants: Vec::new(),
            saved_stacks: Vec::new(),
        }
    }

    /// That the run gets here with `condition` true, unless it surely does not.
    fn here_with(&self, condition: &Bool<B>) -> Option<Bool<B>> {
        Some(self.state.path.and(condition)).filter(|both| !both.is_surely(false))
    }

    /// Behaviour is undefined if the run gets here and `condition` holds.
    pub(crate) fn undefined_if(&mut self, condition: Bool<B>, reason: Undefined) {
        if let Some(condition) = self.here_with(&condition) {
            self.events.hazards.push(Hazard {
                condition,
                reason,
                span: self.span,
                time: self.time,
            });
        }
    }

    /// Nothing can be said of a run that gets here with `condition` true.
    pub(crate) fn unmodelled_if(&mut self, condition: Bool<B>, what: &str) {
        if let Some(condition) = self.here_with(&condition) {
            let what = Unsupported { what: what.into(), span: self.span };
            self.events.unmodelled.push((condition, what));
        }
    }

    /// From here on, the model may allow more than LLVM does.
    pub(crate) fn approximate(&mut self, what: impl Into<String>) {
        self.approximate_if(&Bool::yes(), what);
    }

    pub(crate) fn approximate_if(&mut self, condition: &Bool<B>, what: impl Into<String>) {
        if let Some(condition) = self.here_with(condition) {
            let what = Unsupported { what: what.into(), span: self.span };
            self.events.approximate.push((condition, what));
        }
    }

    /// See [`crate::event::Events::approximate_effects`].
    pub(crate) fn approximate_effects_if(&mut self, condition: &Bool<B>, what: &str) {
        if let Some(condition) = self.here_with(condition) {
            let what = Unsupported { what: what.into(), span: self.span };
            self.events.approximate_effects.push((condition, what));
        }
    }

    /// See [`Pledge`].
    pub(crate) fn pledge(&mut self, what: impl Into<String>, values: Vec<B>) {
        let (path, what, span) = (self.state.path.clone(), what.into(), self.span);
        self.events.pledges.push(Pledge { path, what, values, span });
    }

    pub(crate) fn use_reading(&mut self, reading: Reading) {
        self.events.readings.insert(reading);
    }

    /// Where `condition` holds, the run is followed no further.
    pub(crate) fn cut_if(&mut self, condition: &Bool<B>) {
        self.events.cut = self.events.cut.or(&self.state.path.and(condition));
        self.state.path = self.state.path.and(&condition.not());
    }

    /// Where `condition` holds, `promise` is taken on trust. See [`Reliance`].
    pub(crate) fn rely_on(&mut self, promise: Promise, condition: &Bool<B>) {
        if let Some(condition) = self.here_with(condition) {
            self.events.reliances.push(Reliance { condition, promise, span: self.span });
        }
    }

    pub fn unsupported<T>(&self, what: impl Into<String>) -> Result<T> {
        fault::unsupported(what, self.span)
    }

    /// Places an error of [`crate::shape::Shapes`] at this instruction.
    pub(crate) fn known<T>(&self, shape: std::result::Result<T, String>) -> Result<T> {
        shape.or_else(|what| self.unsupported(what))
    }

    pub fn go_on(&self) -> Result<()> {
        if self.world.is_interrupted() { Err(fault::Stop::Interrupted) } else { Ok(()) }
    }

    /// Runs `rule` as if on a path that is taken only where `guard` holds.
    pub fn only_if<T>(&mut self, guard: &Bool<B>, rule: impl FnOnce(&mut Self) -> T) -> T {
        let narrowed = self.state.path.and(guard);
        let path = std::mem::replace(&mut self.state.path, narrowed);
        let result = rule(self);
        self.state.path = path;
        result
    }

    pub(crate) fn endian(&mut self) -> Endian {
        self.events.used_endian = true;
        self.env.target.policy.endian
    }

    /// Whether nothing depends on the result of the instruction that is running.
    pub(crate) fn result_is_dead(&self) -> bool {
        let parameters = self.function.parameters.len();
        self.function.body.as_ref().is_some_and(|body| {
            !self.needed.get_or_init(|| crate::dead::needed(parameters, body))[self.here.0 as usize]
        })
    }
}
