//! Puts the questions of one pair to the checker, within that pair's time.

use super::guard::guarded;
use super::interprocedural::unjudged;
use super::pairing::signature_mismatch;
use super::triage::{Triage, triage};
use crate::refine::{
    Cache, Counterexample, Options, Outcome, Pair, Proved, Reason, Stats, Verdict, check,
};
use irlaw_smt::solver::{Solver, Stop};
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use std::time::{Duration, Instant};

/// A side question, which can only add a remark to a verdict, gets the timeout divided by this.
const SIDE_QUESTION_SHARE: u32 = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Reverse,
}

impl Direction {
    pub fn is_reverse(self) -> bool {
        self == Direction::Reverse
    }

    pub fn orient(self, pair: Pair) -> Pair {
        if self.is_reverse() { Pair { src: pair.tgt, tgt: pair.src } } else { pair }
    }

    /// Each function keeps its own bound on loops.
    pub fn apply<'a>(self, pair: Pair<'a>, options: &Options) -> (Pair<'a>, Options) {
        let mut options = options.clone();
        if self.is_reverse() {
            std::mem::swap(&mut options.src_unroll, &mut options.tgt_unroll);
        }
        (self.orient(pair), options)
    }
}

/// What is asked of each pair.
pub struct Brief {
    /// The byte order in these is replaced by each that is judged. The timeout is for the whole pair.
    pub options: Options,
    /// Whether the source must refine the target too.
    pub bidirectional: bool,
    /// Whether a pair that holds is also tried in the other byte order.
    pub tries_other_order: bool,
}

impl Brief {
    pub fn directions(&self) -> &'static [Direction] {
        &[Direction::Forward, Direction::Reverse][..1 + usize::from(self.bidirectional)]
    }

    pub fn options(&self, endian: Endian) -> Options {
        Options { endian: Some(endian), ..self.options.clone() }
    }

    /// The proof of a function that a pass left as it was, in each direction that is asked.
    pub fn unchanged(&self, pair: Pair) -> Option<Verdict> {
        let proof = |pair| guarded(|| Proved::unchanged(pair)).ok().flatten();
        let holds_in_reverse =
            || !self.bidirectional || proof(Direction::Reverse.orient(pair)).is_some();
        proof(pair).filter(|_| holds_in_reverse()).map(Verdict::Proved)
    }

    /// The verdict on a function whose signature a pass changed.
    pub fn new_signature(pair: Pair) -> Option<Verdict> {
        Some(unjudged(pair, format!("a new signature: {}", signature_mismatch(pair)?)))
    }
}

/// The verdict on one pair in one byte order, and the answers to the side questions.
pub struct Judgement {
    pub endian: Endian,
    pub verdict: Verdict,
    /// See [`Outcome::advice`].
    pub advice: Option<String>,
    /// The direction that `verdict` speaks of. In reverse, its source is the pair's target.
    pub direction: Direction,
    /// The other byte order, if the pair holds and that order refutes it.
    pub refuted_in: Option<Endian>,
    /// The padding policies that give the opposite answer, each with its verdict.
    pub opposed_by: Vec<(OtherPolicy, Verdict)>,
    depends_on_endian: bool,
    depends_on_padding: bool,
}

/// A padding policy that differs from the one asked for in one setting.
#[derive(Clone, Copy)]
pub enum OtherPolicy {
    Padding(Padding),
    PaddingAt(PaddingAt),
}

pub struct Judge<'a> {
    brief: &'a Brief,
    solver: &'a mut dyn Solver,
    cache: &'a Cache,
    pub stats: Stats,
    /// What is left of the pair's timeout.
    time: Duration,
}

impl<'a> Judge<'a> {
    pub fn new(brief: &'a Brief, solver: &'a mut dyn Solver, cache: &'a Cache) -> Self {
        Judge { brief, solver, cache, stats: Stats::default(), time: brief.options.timeout }
    }

    /// A judgement for each byte order. An order gets an equal share of the time that is left, and
    /// the side questions come last.
    pub fn judge(&mut self, pair: Pair, orders: &[Endian]) -> Vec<Judgement> {
        let share = |(done, endian): (usize, &Endian)| {
            self.within(self.time / (orders.len() - done) as u32, pair, *endian)
        };
        let mut judgements = Vec::from_iter(orders.iter().enumerate().map(share));
        for judgement in &mut judgements {
            judgement.refuted_in = self.refuting_order(pair, judgement);
            self.try_other_paddings(pair, judgement);
        }
        judgements
    }

    /// The judgement in one byte order, with no side question.
    pub fn plainly(&mut self, pair: Pair, endian: Endian) -> Judgement {
        self.within(self.time, pair, endian)
    }

    fn within(&mut self, timeout: Duration, pair: Pair, endian: Endian) -> Judgement {
        let options = Options { timeout, ..self.brief.options(endian) };
        let (direction, Outcome { verdict, advice, depends_on_endian, depends_on_padding, .. }) =
            self.decide(pair, &options);
        Judgement {
            endian,
            verdict,
            advice,
            direction,
            refuted_in: None,
            opposed_by: Vec::new(),
            depends_on_endian,
            depends_on_padding,
        }
    }

    /// The verdict on another pair, if it is refuted in that order and direction. This gets a
    /// whole timeout of its own.
    pub fn refutation(
        &mut self,
        pair: Pair,
        endian: Endian,
        direction: Direction,
    ) -> Option<Verdict> {
        let (pair, options) = direction.apply(pair, &self.brief.options(endian));
        self.time = options.timeout;
        Some(self.ask(pair, &options).verdict).filter(|it| holds(it) == Some(false))
    }

    /// What a refutation rests on. Its questions share the time that the refutation has left.
    pub fn triage(
        &mut self,
        pair: Pair,
        (endian, direction): (Endian, Direction),
        found: &Counterexample,
    ) -> Triage {
        let (pair, options) = direction.apply(pair, &self.brief.options(endian));
        triage(pair, &options, found, |pair, options| {
            self.ask(pair, &Options { timeout: self.time / 2, ..*options }).verdict
        })
    }

    /// One refinement, in the time that `options` gives.
    fn ask(&mut self, pair: Pair, options: &Options) -> Outcome {
        let start = Instant::now();
        // Each check may overrun a little, so none starts when the time is gone.
        let checked = match self.time.is_zero() {
            true => Err(Stop::Timeout.into()),
            false => guarded(|| check(pair, options, self.solver, self.cache)).map_err(Reason::Bug),
        };
        let outcome = checked.unwrap_or_else(|reason| Outcome {
            verdict: Verdict::Unknown(reason),
            depends_on_endian: false,
            depends_on_padding: false,
            advice: None,
            stats: Stats::default(),
        });
        self.time = self.time.saturating_sub(start.elapsed());
        self.stats += &outcome.stats;
        outcome
    }

    /// The weaker outcome of the two directions. The reverse is asked only if the forward one holds.
    fn decide(&mut self, pair: Pair, options: &Options) -> (Direction, Outcome) {
        let start = Instant::now();
        let forward = self.ask(pair, options);
        if !self.brief.bidirectional || holds(&forward.verdict) != Some(true) {
            return (Direction::Forward, forward);
        }
        let (pair, mut options) = Direction::Reverse.apply(pair, options);
        options.timeout = options.timeout.saturating_sub(start.elapsed());
        let reverse = self.ask(pair, &options);
        let depends_on_endian = forward.depends_on_endian || reverse.depends_on_endian;
        let depends_on_padding = forward.depends_on_padding || reverse.depends_on_padding;
        let (direction, outcome) = match reverse.verdict {
            Verdict::Proved(_) => (Direction::Forward, forward),
            _ => (Direction::Reverse, reverse),
        };
        (direction, Outcome { depends_on_endian, depends_on_padding, ..outcome })
    }

    fn ask_aside(&mut self, pair: Pair, options: Options) -> Verdict {
        let timeout = self.time.min(self.brief.options.timeout / SIDE_QUESTION_SHARE);
        self.decide(pair, &Options { timeout, ..options }).1.verdict
    }

    fn refuting_order(&mut self, pair: Pair, own: &Judgement) -> Option<Endian> {
        let other = if own.endian == Endian::Big { Endian::Little } else { Endian::Big };
        let is_open = self.brief.tries_other_order && own.depends_on_endian;
        let is_refuted = is_open
            && holds(&own.verdict) == Some(true)
            && holds(&self.ask_aside(pair, self.brief.options(other))) == Some(false);
        is_refuted.then_some(other)
    }

    /// Fills in [`Judgement::opposed_by`].
    pub fn try_other_paddings(&mut self, pair: Pair, own: &mut Judgement) {
        let Some(held) = holds(&own.verdict).filter(|_| own.depends_on_padding) else { return };
        let policies = other_policies(&self.brief.options(own.endian)).into_iter();
        let answers = policies.map(|(policy, options)| (policy, self.ask_aside(pair, options)));
        own.opposed_by = answers.filter(|(_, verdict)| holds(verdict) == Some(!held)).collect();
    }
}

fn other_policies(options: &Options) -> Vec<(OtherPolicy, Options)> {
    let kinds = [Padding::Poison, Padding::Undef, Padding::Zero]
        .into_iter()
        .filter(|padding| *padding != options.padding)
        .map(|padding| (OtherPolicy::Padding(padding), Options { padding, ..*options }));
    let places = [PaddingAt::Any, PaddingAt::High, PaddingAt::Low]
        .into_iter()
        .filter(|at| *at != options.padding_at && options.padding != Padding::Zero)
        .map(|padding_at| (OtherPolicy::PaddingAt(padding_at), Options { padding_at, ..*options }));
    kinds.chain(places).collect()
}

pub(super) fn holds(verdict: &Verdict) -> Option<bool> {
    match verdict {
        Verdict::Proved { .. } | Verdict::Bounded(_) => Some(true),
        Verdict::Refuted(_) => Some(false),
        Verdict::Unknown(_) | Verdict::Unsupported { .. } => None,
    }
}
