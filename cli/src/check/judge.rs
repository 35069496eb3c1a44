//! Puts the questions of one pair to the checker, within that pair's time.

use super::Args;
use super::finding::{Finding, status};
use super::guard::guarded;
use super::plan::Job;
use crate::policy::Named;
use crate::status::Status;
use irlaw_checker::refine::{Cache, Options, Outcome, Pair, Reason, Stats, Verdict, check};
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use std::time::{Duration, Instant};

/// A check that can only add a warning or a note gets the timeout divided by this.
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

pub fn directions(args: &Args) -> &'static [Direction] {
    &[Direction::Forward, Direction::Reverse][..1 + usize::from(args.bidirectional)]
}

pub struct Judge<'a> {
    args: &'a Args,
    cache: &'a Cache,
    pub stats: Stats,
    /// What is left of the pair's timeout.
    time: Duration,
}

impl<'a> Judge<'a> {
    pub fn new(args: &'a Args, cache: &'a Cache) -> Self {
        Judge { args, cache, stats: Stats::default(), time: args.timeout }
    }

    /// A finding for each byte order. An order gets an equal share of the time that is left.
    pub fn findings<'b>(&mut self, job: &'b Job<'b>, orders: &[Endian]) -> Vec<Finding<'b>> {
        let mut decided = Vec::new();
        for (done, endian) in orders.iter().enumerate() {
            let timeout = self.time / (orders.len() - done) as u32;
            let options = Options { timeout, ..self.args.options(*endian) };
            decided.push((*endian, self.decide(job.pair, &options)));
        }
        let finding = |(endian, (direction, outcome)): (Endian, (Direction, Outcome))| {
            let warnings = Vec::from_iter(self.endian_warning(job.pair, endian, &outcome));
            let notes = self.padding_notes(job.pair, endian, &outcome);
            Finding { direction, warnings, notes, ..Finding::new(job, endian, outcome.verdict) }
        };
        decided.into_iter().map(finding).collect()
    }

    /// One refinement, in the time that `options` gives.
    pub fn ask(&mut self, pair: Pair, options: &Options) -> Outcome {
        let start = Instant::now();
        let checked = guarded(|| check(pair, options, &mut { self.args.solver }, self.cache));
        let outcome = checked.unwrap_or_else(|cause| Outcome {
            verdict: Verdict::Unknown(Reason::Bug(cause)),
            depends_on_endian: false,
            depends_on_padding: false,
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
        if !self.args.bidirectional || holds(&forward.verdict) != Some(true) {
            return (Direction::Forward, forward);
        }
        let (pair, mut options) = Direction::Reverse.apply(pair, options);
        options.timeout = options.timeout.saturating_sub(start.elapsed());
        let reverse = self.ask(pair, &options);
        let depends_on_endian = forward.depends_on_endian || reverse.depends_on_endian;
        let depends_on_padding = forward.depends_on_padding || reverse.depends_on_padding;
        let (direction, outcome) = match status(&reverse.verdict) != Status::Success {
            true => (Direction::Reverse, reverse),
            false => (Direction::Forward, forward),
        };
        (direction, Outcome { depends_on_endian, depends_on_padding, ..outcome })
    }

    fn ask_aside(&mut self, pair: Pair, options: Options) -> Verdict {
        let timeout = self.time.min(self.args.timeout / SIDE_QUESTION_SHARE);
        self.decide(pair, &Options { timeout, ..options }).1.verdict
    }

    /// A pass knows the byte order, and may rightly use it.
    fn endian_warning(&mut self, pair: Pair, own: Endian, outcome: &Outcome) -> Option<String> {
        let is_open = self.args.endian.is_none() && self.args.passes.is_none();
        if !(is_open && outcome.depends_on_endian && holds(&outcome.verdict) == Some(true)) {
            return None;
        }
        let other = Endian::values().find(|endian| *endian != own)?;
        let (own, name) = (own.name(), other.name());
        (status(&self.ask_aside(pair, self.args.options(other))) == Status::Finding).then(|| {
            format!("this holds on {own}-endian targets only; `--endian {name}` refutes it")
        })
    }

    fn padding_notes(&mut self, pair: Pair, endian: Endian, outcome: &Outcome) -> Vec<String> {
        let Some(held) = holds(&outcome.verdict).filter(|_| outcome.depends_on_padding) else {
            return Vec::new();
        };
        let (mut flags, mut verdict) = (Vec::new(), "");
        for (flag, options) in other_policies(&self.args.options(endian)) {
            let other = self.ask_aside(pair, options);
            if holds(&other) == Some(!held) {
                flags.push(format!("`{flag}`"));
                verdict = if verdict == "bounded" { verdict } else { other.name() };
            }
        }
        let note = format!("the verdict depends on padding: {verdict} with {}", flags.join(" or "));
        Vec::from_iter((!flags.is_empty()).then_some(note))
    }
}

/// The policies that differ from that of `options` in one flag.
fn other_policies(options: &Options) -> Vec<(String, Options)> {
    let kinds = Padding::values()
        .filter(|padding| *padding != options.padding)
        .map(|padding| (format!("--padding {}", padding.name()), Options { padding, ..*options }));
    let can_move = |at: &PaddingAt| *at != options.padding_at && options.padding != Padding::Zero;
    let places = PaddingAt::values().filter(can_move).map(|padding_at| {
        (format!("--padding-at {}", padding_at.name()), Options { padding_at, ..*options })
    });
    kinds.chain(places).collect()
}

fn holds(verdict: &Verdict) -> Option<bool> {
    match verdict {
        Verdict::Proved { .. } | Verdict::Bounded(_) => Some(true),
        Verdict::Refuted(_) => Some(false),
        Verdict::Unknown(_) | Verdict::Unsupported { .. } => None,
    }
}
