//! All that is known of one pair in one byte order. Each form of report is made from this.

use super::judge::Direction;
use super::passes::Culprit;
use super::plan::Job;
pub use crate::reason::reason;
use crate::status::Status;
use irlaw_checker::refine::{Pair, Side, Verdict};
use irlaw_ir::Source;
use irlaw_spec::layout::Endian;
use std::path::Path;

pub struct Finding<'a> {
    pub job: &'a Job<'a>,
    pub endian: Endian,
    pub verdict: Verdict,
    /// The direction that `verdict` speaks of. In reverse, its source is the job's target.
    pub direction: Direction,
    pub changed: bool,
    /// The verdict is of this pass alone, in the file that was written for it.
    pub culprit: Option<Culprit>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Finding<'a> {
    pub fn new(job: &'a Job<'a>, endian: Endian, verdict: Verdict) -> Self {
        let (direction, warnings, notes) = (Direction::Forward, Vec::new(), Vec::new());
        Finding { job, endian, verdict, direction, changed: true, culprit: None, warnings, notes }
    }

    /// The functions that the verdict's sides and places refer to.
    pub fn pair(&self) -> Pair<'_> {
        self.direction.orient(self.culprit.as_ref().map_or(self.job.pair, Culprit::pair))
    }

    pub fn source(&self, side: Side) -> &Source {
        &self.pair().side(side).module.source
    }

    /// The file that holds one side, if any does.
    pub fn path(&self, side: Side) -> Option<&Path> {
        match (&self.culprit, &self.job.unit.after) {
            (Some(culprit), _) => Some(&culprit.path),
            (_, Some(after)) if (side == Side::Tgt) != self.direction.is_reverse() => {
                after.path.as_deref()
            }
            _ => self.job.unit.before.path.as_deref(),
        }
    }

    pub fn reason(&self) -> String {
        if self.changed { reason(&self.verdict) } else { "unchanged".into() }
    }
}

pub fn status(verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Proved { .. } => Status::Success,
        Verdict::Refuted(_) => Status::Finding,
        _ => Status::Undecided,
    }
}
