//! Refinement as small conditions: one for each lane, each word of memory, and each source of
//! undefined behaviour. Like the specification, this serves concrete and symbolic runs alike.

mod calls;
mod compare;
mod loan;
mod meeting;
mod memory;
mod promises;
mod pure;
mod races;
mod uses;

use super::setup::Setup;
use super::world::Stage;
use super::{Fault, Pair, Side};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::attribute::implies_noundef;
use irlaw_spec::event::Hazard;
use irlaw_spec::fault::{Stop, Undefined, Unsupported};
use irlaw_spec::memory::{OBJECT_BITS, Pointer, WILDCARD};
use irlaw_spec::world::{Input, Part};
use irlaw_symbolic::{Behaviour, Job, run};
use std::cell::{Cell, RefCell};

pub use compare::Item;
pub use loan::UNLIKE_LOAN;
pub use meeting::{Meeting, is_among};
pub use memory::inspect;

/// Where two runs are compared.
#[derive(Clone)]
pub enum Spot<B> {
    /// Undefined behaviour in the target.
    Hazard,
    Ending,
    Result(usize),
    Memory(Pointer<B>),
    /// A byte that only the target stores to.
    Stored(Pointer<B>),
    /// The size or the life of an object.
    Object(B),
    /// An object that only the source is known to hand out.
    Unpaired,
    /// A difference that may be the model's fault, in words.
    Doubt(&'static str),
    /// The target's call with this index, or a part of it.
    Call(usize, Option<Box<CallPart<B>>>),
}

#[derive(Clone)]
pub enum CallPart<B> {
    Argument { index: usize, lane: usize },
    Other(Spot<B>),
}

/// One way in which the rewrite can fail.
pub struct Goal<B> {
    pub fails: Bool<B>,
    pub fault: Fault,
    pub spot: Spot<B>,
    /// What the source and the target have there.
    pub items: Option<[Item<B>; 2]>,
    /// Whether the goal repeats another, at a second use of the same items.
    pub is_second_use: bool,
    /// Whether the items are bytes that have drawn their undef anew since they were written.
    pub is_renewed: bool,
}

pub struct Encoding<'a, B> {
    pub src: Behaviour<'a, B>,
    pub tgt: Behaviour<'a, B>,
    pub goals: Vec<Goal<B>>,
    /// What is true of any callees: equal calls give equal results.
    pub given: Vec<Bool<B>>,
    /// What those facts compare between a call of the source and one of the target.
    pub compared: Vec<[Item<B>; 2]>,
    /// How many goals were false as soon as they were built.
    pub trivial: u64,
    /// Whether the target is not modelled where it repeats a call. See [`super::setup::Variant`].
    pub repeats_calls: bool,
}

struct Encoder<'e, 'a, B> {
    world: &'e dyn Stage<B>,
    setup: &'e Setup<'a>,
    src: &'e Behaviour<'a, B>,
    tgt: &'e Behaviour<'a, B>,
    /// Whether the source picks something once, such as a frozen value, a NaN or an address. An
    /// undef of the target can then match it at one use, and still be more undefined.
    chooses_once: bool,
    /// Whether memory is compared byte by byte, and not in words.
    bytewise: bool,
    trivial: Cell<u64>,
    compared: RefCell<Vec<[Item<B>; 2]>>,
    /// Where one of these holds, a failure may be the model's fault.
    doubts: RefCell<Vec<(Bool<B>, Unsupported)>>,
}

pub fn job<'a>(setup: &'a Setup<'a>, side: Side, trace: usize) -> Job<'a> {
    let (unroll, unroll_each) = &setup.bounds.turns[side.index()];
    let unroll_if_certain = setup.bounds.if_certain[side.index()];
    Job { linked: setup.linked(side), unroll: *unroll, unroll_each, unroll_if_certain, trace }
}

/// What the two runs leave to the pair: which inputs count, and what the target may not rely on.
fn relate<B: Bits>(
    world: &dyn Stage<B>,
    setup: &Setup,
    pair: Pair,
    [src, tgt]: [&mut Behaviour<B>; 2],
) {
    let (span, env) = (pair.src.function.span, &setup.env);
    promises::refuse_added(pair, env, &src.events, &mut tgt.events);
    promises::refuse_new_pledges(&src.events, &mut tgt.events);
    races::refuse_new_claims(src, tgt, pair.tgt.function.span);
    uses::refuse_new(&src.events, &mut tgt.events);
    promises::doubt_flags(&mut src.events);
    if env.scoped_calls {
        calls::note_exclusive_calls(&mut src.events, &mut tgt.events);
    }
    let [old, new] = [&*src, &*tgt].map(|run| run.memory.objects.parameters.iter());
    let drops_noalias = old.zip(new).any(|(old, new)| old.1.noalias && !new.1.noalias);
    let calls = src.events.calls.iter().filter(|it| drops_noalias && !it.conduct.writes.is_empty());
    let dropped = calls.map(|it| {
        (it.path.clone(), "a `noalias` that the target drops from a function with calls".into())
    });
    let doubts = Vec::from_iter(dropped.chain(setup.doubt.clone().map(|what| (Bool::yes(), what))));
    src.events
        .approximate
        .extend(doubts.into_iter().map(|(when, what)| (when, Unsupported { what, span })));
    if world.has_given_inputs() {
        return;
    }
    // As in a function with no `inttoptr`, a pointer from the caller is taken to have one object.
    for &(index, lane) in
        setup.pointer_arguments.iter().filter(|_| env.wild_pointers && !env.null_is_valid)
    {
        let object =
            world.input(Input::Argument { index, lane, part: Part::Object }, &[], OBJECT_BITS - 1);
        let (condition, reason) = (object.is(WILDCARD.into()), Undefined::OutOfBounds);
        src.events.hazards.push(Hazard { condition, reason, span, time: 0 });
    }
}

/// Runs both sides and compares them. `trace` steps are recorded; with any, it is for a report.
pub fn encode<'a, B: Bits>(
    world: &'a dyn Stage<B>,
    setup: &'a Setup<'a>,
    pair: Pair<'a>,
    trace: usize,
) -> Result<Encoding<'a, B>, (Side, Stop)> {
    prepare(world, setup, pair);
    let run_as = |side: Side| {
        world.act_as(side);
        run(world, &setup.env, job(setup, side, trace)).map_err(|stop| (side, stop))
    };
    let runs = [run_as(Side::Src)?, run_as(Side::Tgt)?];
    compare_runs(world, setup, pair, runs, (None, trace > 0))
}

/// What comes before any run.
pub fn prepare<B: Bits>(world: &dyn Stage<B>, setup: &Setup, pair: Pair) {
    // Inputs on which the source is undefined need not be tried.
    let settled = pair.src.function.parameters.iter().map(|it| implies_noundef(&it.attributes));
    world.prepare(settled.collect(), setup.variant.tells_calls_apart);
}

/// The goals of two runs that have ended, or that have stopped for a `meeting`.
pub fn compare_runs<'a, B: Bits>(
    world: &'a dyn Stage<B>,
    setup: &'a Setup<'a>,
    pair: Pair<'a>,
    [mut src, mut tgt]: [Behaviour<'a, B>; 2],
    (meeting, bytewise): (Option<Meeting<B>>, bool),
) -> Result<Encoding<'a, B>, (Side, Stop)> {
    relate(world, setup, pair, [&mut src, &mut tgt]);
    let is_deterministic = !setup.variant.tells_calls_apart && !world.has_given_inputs();
    let repeats = is_deterministic.then(|| pure::repeats(&tgt)).flatten();
    let repeats_calls = repeats.is_some();
    tgt.events.unmodelled.extend(repeats);
    let encoder = Encoder {
        world,
        setup,
        src: &src,
        tgt: &tgt,
        chooses_once: world.source_has_fixed_choice() || !src.memory.objects.locals.is_empty(),
        bytewise,
        trivial: Default::default(),
        compared: Default::default(),
        doubts: Default::default(),
    };
    let hazards =
        tgt.events.hazards.iter().filter(|it| !matches!(it.reason, Undefined::Excluded(_)));
    let mut goals: Vec<Goal<B>> = hazards
        .map(|hazard| Goal::new(hazard.condition.clone(), Fault::Undefined, Spot::Hazard))
        .collect();
    goals.extend(encoder.call_goals());
    goals.extend(meeting.map_or_else(|| encoder.ending_goals(), |it| encoder.meeting_goals(it)));
    goals.retain(|goal| !goal.fails.is_surely(false));
    goals.sort_by_key(|goal| match goal.spot {
        Spot::Unpaired | Spot::Doubt(_) => 2,
        Spot::Stored(_) => 1,
        _ => 0,
    });
    let trivial = encoder.trivial.get();
    let mut given =
        if setup.variant.tells_calls_apart { Vec::new() } else { encoder.repeated_calls() };
    given.extend(encoder.followed_calls());
    given.retain(|fact| !fact.is_surely(true));
    let (compared, doubts) = (encoder.compared.take(), encoder.doubts.take());
    src.events.approximate.extend(doubts);
    match world.is_interrupted() {
        true => Err((Side::Tgt, Stop::Interrupted)),
        false => Ok(Encoding { src, tgt, goals, given, compared, trivial, repeats_calls }),
    }
}

impl<B: Bits> Goal<B> {
    pub fn new(fails: Bool<B>, fault: Fault, spot: Spot<B>) -> Self {
        Goal { fails, fault, spot, items: None, is_second_use: false, is_renewed: false }
    }
}

impl<B: Bits> Encoding<'_, B> {
    /// The conditions under which the source is defined.
    pub fn defined(&self) -> impl Iterator<Item = Bool<B>> {
        self.src.events.hazards.iter().map(|hazard| hazard.condition.not())
    }
}

impl<B: Bits> Encoder<'_, '_, B> {
    /// Counts a comparison that is already settled.
    fn is_open(&self, open: bool) -> bool {
        self.trivial.set(self.trivial.get() + u64::from(!open));
        open
    }

    /// The target ends as the source does, after as many calls with effects, with a result and a
    /// memory that refine the source's.
    fn ending_goals(&self) -> Vec<Goal<B>> {
        let (src, tgt) = (&self.src.ending, &self.tgt.ending);
        let ways = [
            (&src.returns, &tgt.returns),
            (&src.unwinds, &tgt.unwinds),
            (&src.diverges, &tgt.diverges),
        ];
        let otherwise = ways.map(|(src, tgt)| tgt.and(&src.not()));
        let miscounted = tgt.cut.not().and(&src.effects.differs(&tgt.effects));
        let mut goals: Vec<Goal<B>> = otherwise
            .into_iter()
            .chain([miscounted])
            .map(|fails| Goal::new(fails, Fault::Effects, Spot::Ending))
            .collect();
        let lanes = src
            .result
            .iter()
            .zip(&tgt.result)
            .enumerate()
            .filter(|(_, (a, b))| self.is_open(a != b));
        let lanes = lanes.map(|(lane, (a, b))| {
            (
                tgt.returns.clone(),
                Spot::Result(lane),
                [Item::Lane(a.clone()), Item::Lane(b.clone())],
            )
        });
        goals.extend(self.compare(lanes.collect()));
        let thrown = src.exception.iter().zip(&tgt.exception).filter(|(a, b)| a != b);
        let thrown = thrown.map(|(a, b)| {
            (tgt.unwinds.clone(), Spot::Ending, [a, b].map(|it| Item::Lane(it.clone())))
        });
        goals.extend(self.compare(thrown.collect()));
        goals.extend(self.final_memory(&tgt.returns.or(&tgt.unwinds)));
        goals
    }
}
