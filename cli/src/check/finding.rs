//! All that is known of one pair in one byte order. Each form of report is made from this.

use super::passes::Culprit;
use super::plan::Job;
use crate::policy::Named;
pub use crate::reason::reason;
use crate::status::Status;
use irlaw_checker::modules::{Direction, Judgement, OtherPolicy};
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

    pub fn of(job: &'a Job<'a>, judgement: Judgement) -> Self {
        let Judgement { endian, verdict, direction, refuted_in, opposed_by } = judgement;
        let warnings = Vec::from_iter(refuted_in.map(|other| {
            let (own, other) = (endian.name(), other.name());
            format!("this holds on {own}-endian targets only; `--endian {other}` refutes it")
        }));
        let notes = Vec::from_iter(padding_note(&opposed_by));
        Finding { direction, warnings, notes, ..Finding::new(job, endian, verdict) }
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

fn padding_note(opposed_by: &[(OtherPolicy, Verdict)]) -> Option<String> {
    let verdicts = opposed_by.iter().map(|other| &other.1);
    let weakest = verdicts.max_by_key(|verdict| matches!(verdict, Verdict::Bounded(_)))?.name();
    let flags = Vec::from_iter(opposed_by.iter().map(|other| match other.0 {
        OtherPolicy::Padding(padding) => format!("`--padding {}`", padding.name()),
        OtherPolicy::PaddingAt(end) => format!("`--padding-at {}`", end.name()),
    }));
    Some(format!("the verdict depends on padding: {weakest} with {}", flags.join(" or ")))
}

pub fn status(verdict: &Verdict) -> Status {
    match verdict {
        Verdict::Proved { .. } => Status::Success,
        Verdict::Refuted(_) => Status::Finding,
        _ => Status::Undecided,
    }
}
