//! What the verdicts on the shapes of one template say together: one verdict for each byte order,
//! a grid, and the guard under which the rewrite holds.

mod atoms;
mod family;
mod grid;
mod guard;
mod tally;
#[cfg(test)]
mod tests;

pub use family::{Family, instance};
pub use grid::{Axis, Grid, Square};
pub use guard::Guard;
pub use tally::{Extent, Patience, Tally, Worst};

use crate::refine::Verdict;
use irlaw_ir::template::Shape;
use irlaw_spec::layout::Endian;

/// The verdict on one shape. The greatest is that of all shapes together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Proved, because the source is undefined or poison on every input.
    Vacuous,
    Proved,
    Bounded,
    Unknown,
    Unsupported,
    Refuted,
}

impl Mark {
    pub fn of(verdict: &Verdict) -> Mark {
        match verdict {
            Verdict::Proved(proof) if proof.is_vacuous() => Mark::Vacuous,
            Verdict::Proved(_) => Mark::Proved,
            Verdict::Bounded(_) => Mark::Bounded,
            Verdict::Unknown(_) => Mark::Unknown,
            Verdict::Unsupported { .. } => Mark::Unsupported,
            Verdict::Refuted(_) => Mark::Refuted,
        }
    }

    pub fn name(self) -> &'static str {
        ["vacuous", "proved", "bounded", "unknown", "unsupported", "refuted"][self as usize]
    }

    pub fn is_decided(self) -> bool {
        !matches!(self, Mark::Unknown | Mark::Unsupported)
    }

    pub fn is_proved(self) -> bool {
        self <= Mark::Proved
    }
}

#[derive(Clone, Debug)]
pub struct Point {
    pub shape: Shape,
    pub endian: Endian,
    pub mark: Mark,
}

/// The verdicts on one pair, with the smallest shape first.
#[derive(Clone, Debug, Default)]
pub struct Chart(pub Vec<Point>);

impl Chart {
    /// The byte orders that have a shape.
    pub fn orders(&self) -> Vec<Endian> {
        let has = |endian: &Endian| self.0.iter().any(|point| point.endian == *endian);
        [Endian::Little, Endian::Big].into_iter().filter(has).collect()
    }

    pub fn count(&self, endian: Endian) -> usize {
        self.0.iter().filter(|point| point.endian == endian).count()
    }

    pub fn marked(&self, endian: Endian, mark: Mark) -> Vec<&Shape> {
        let points = self.0.iter().filter(|point| (point.endian, point.mark) == (endian, mark));
        points.map(|point| &point.shape).collect()
    }

    pub fn is_uniform(&self) -> bool {
        self.0.windows(2).all(|pair| pair[0].mark == pair[1].mark)
    }

    /// A simple condition that is true where the rewrite holds, and false where it is refuted. There
    /// is none if a shape is undecided, or if it holds only vacuously.
    pub fn guard(&self) -> Option<Guard> {
        let has = |marks: &[Mark]| self.0.iter().any(|point| marks.contains(&point.mark));
        let is_decided = self.0.iter().all(|point| point.mark.is_decided());
        (is_decided && has(&[Mark::Proved, Mark::Bounded]) && has(&[Mark::Refuted]))
            .then(|| guard::fit(&self.0))?
    }
}
