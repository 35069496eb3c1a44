//! Refinement as small conditions: one for each lane, each word of memory, and each source of
//! undefined behaviour. Like the specification, this serves concrete and symbolic runs alike.

mod calls;
mod compare;
mod memory;

use super::world::Stage;
use super::{Fault, Options, Pair, Program, Side};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::fault::Stop;
use irlaw_spec::memory::Pointer;
use irlaw_spec::run::{Behaviour, Job, run};
use irlaw_spec::setup::Setup;
use irlaw_spec::world::Role;

pub use compare::Item;

/// How often a back edge may be taken if no bound is given, and how often in a loop whose trip
/// count is a constant.
pub const DEFAULT_UNROLL: u32 = 8;
const CERTAIN_UNROLL: u32 = 1024;

/// Where two runs are compared.
#[derive(Clone)]
pub enum Spot<B> {
    /// Undefined behaviour in the target.
    Hazard,
    Ending,
    Result(usize),
    Memory(Pointer<B>),
    /// The size or the life of an object.
    Object(B),
    /// An object that only the source is known to hand out.
    Unpaired,
    /// A pointer that is based on another parameter in the target.
    Rebased,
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
    trivial: std::cell::Cell<u64>,
    compared: std::cell::RefCell<Vec<[Item<B>; 2]>>,
}

pub fn job<'a>(program: Program<'a>, side: Side, options: &Options, trace: usize) -> Job<'a> {
    let bound = if side == Side::Src { options.src_unroll } else { options.tgt_unroll };
    let (unroll, unroll_if_certain) =
        bound.map_or((DEFAULT_UNROLL, CERTAIN_UNROLL), |bound| (bound, bound));
    Job {
        module: program.module,
        function: program.function,
        role: if side == Side::Src { Role::Src } else { Role::Tgt },
        unroll,
        unroll_if_certain,
        trace,
    }
}

/// Runs both sides and compares them. `trace` steps are recorded; with any, it is for a report.
pub fn encode<'a, B: Bits>(
    world: &'a dyn Stage<B>,
    setup: &'a Setup<'a>,
    pair: Pair<'a>,
    options: &Options,
    trace: usize,
) -> Result<Encoding<'a, B>, (Side, Stop)> {
    let run_as = |program: Program<'a>, side: Side| {
        world.act_as(side);
        run(world, setup, job(program, side, options, trace)).map_err(|stop| (side, stop))
    };
    let (mut src, mut tgt) = (run_as(pair.src, Side::Src)?, run_as(pair.tgt, Side::Tgt)?);
    if setup.scoped_calls {
        calls::note_exclusive_calls(&mut src, &mut tgt);
    }
    let encoder = Encoder {
        world,
        setup,
        src: &src,
        tgt: &tgt,
        chooses_once: world.source_has_fixed_choice() || !src.memory.locals.is_empty(),
        bytewise: trace > 0,
        trivial: Default::default(),
        compared: Default::default(),
    };
    let hazards = tgt.hazards.iter();
    let mut goals: Vec<Goal<B>> = hazards
        .map(|hazard| Goal::new(hazard.condition.clone(), Fault::Undefined, Spot::Hazard))
        .collect();
    goals.extend(encoder.call_goals());
    goals.extend(encoder.ending_goals());
    goals.retain(|goal| !goal.fails.is_surely(false));
    goals.sort_by_key(|goal| matches!(goal.spot, Spot::Unpaired | Spot::Rebased));
    let (trivial, repeated) = (encoder.trivial.get(), encoder.repeated_calls());
    let (followed, doubts) = encoder.followed_calls();
    let given = repeated.into_iter().chain(followed).filter(|fact| !fact.is_surely(true)).collect();
    let compared = encoder.compared.take();
    src.approximate.extend(doubts);
    match world.is_exhausted() {
        true => Err((Side::Tgt, Stop::Exhausted)),
        false => Ok(Encoding { src, tgt, goals, given, compared, trivial }),
    }
}

impl<B: Bits> Goal<B> {
    fn new(fails: Bool<B>, fault: Fault, spot: Spot<B>) -> Self {
        Goal { fails, fault, spot, items: None }
    }
}

impl<B: Bits> Encoding<'_, B> {
    /// The conditions under which the source is defined.
    pub fn defined(&self) -> impl Iterator<Item = Bool<B>> {
        self.src.hazards.iter().map(|hazard| hazard.condition.not())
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
        goals.extend(self.final_memory(&tgt.returns.or(&tgt.unwinds)));
        goals
    }
}
