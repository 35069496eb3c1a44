//! What is kept of one pair as its shapes go by, and the time that each of them gets.

use super::{Chart, Guard, Mark, Point};
use crate::modules::{Brief, Judge, Judgement};
use crate::refine::{Cache, Options, Pair, Reading, Reason, Stats, Verdict};
use irlaw_ir::template::Shape;
use irlaw_smt::solver::{Solver, Stop};
use irlaw_spec::layout::Endian;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const TIMEOUTS: usize = 4;
const HURRY: u32 = 100;

/// Each shape of a pair gets the whole timeout until `TIMEOUTS` have run out of it. The larger ones
/// that follow get it divided by `HURRY`, so that a hard rewrite is answered in minutes, not hours.
#[derive(Default)]
pub struct Patience {
    timeouts: AtomicUsize,
}

impl Patience {
    pub fn judge(
        &self,
        brief: &Brief,
        (solver, cache): (&mut dyn Solver, &Cache),
        pair: Pair,
        endian: Endian,
    ) -> (Judgement, Stats) {
        let share = if self.timeouts.load(Relaxed) >= TIMEOUTS { HURRY } else { 1 };
        let options = Options { timeout: brief.options.timeout / share, ..brief.options };
        let brief = Brief { options, ..*brief };
        let mut judge = Judge::new(&brief, solver, cache);
        let judgement = judge.plainly(pair, endian);
        if let Verdict::Unknown(Reason::Stopped(Stop::Timeout)) = judgement.verdict {
            self.timeouts.fetch_add(1, Relaxed);
        }
        (judgement, judge.stats)
    }
}

/// What is known of one pair in all shapes.
pub struct Extent {
    /// As the file states it.
    pub range: String,
    pub chart: Chart,
    pub guard: Option<Guard>,
}

/// The smallest shape among the worst, which stands for all shapes in its byte order.
pub struct Worst<T> {
    /// What the caller keeps of the shape, such as its module.
    pub kept: T,
    pub judgement: Judgement,
    /// Those that the proof of any shape rests on.
    pub readings: BTreeSet<Reading>,
}

pub struct Tally<T> {
    chart: Chart,
    worst: FxHashMap<Endian, Worst<T>>,
}

impl<T> Default for Tally<T> {
    fn default() -> Self {
        Tally { chart: Chart::default(), worst: FxHashMap::default() }
    }
}

impl<T> Tally<T> {
    /// Smaller shapes must come first.
    pub fn add(&mut self, shape: &Shape, judgement: Judgement, kept: T) {
        let (endian, mark) = (judgement.endian, Mark::of(&judgement.verdict));
        self.chart.0.push(Point { shape: shape.clone(), endian, mark });
        let mut readings = BTreeSet::from_iter(judgement.verdict.readings());
        match self.worst.get_mut(&endian) {
            Some(old) if Mark::of(&old.judgement.verdict) >= mark => old.readings.extend(readings),
            old => {
                readings.extend(old.iter().flat_map(|old| &old.readings));
                self.worst.insert(endian, Worst { kept, judgement, readings });
            }
        }
    }

    /// With the worst shape of each of `orders` that has any.
    pub fn finish(mut self, range: &str, orders: &[Endian]) -> (Extent, Vec<Worst<T>>) {
        let worst = orders.iter().filter_map(|endian| self.worst.remove(endian)).collect();
        (Extent { range: range.to_owned(), guard: self.chart.guard(), chart: self.chart }, worst)
    }
}
