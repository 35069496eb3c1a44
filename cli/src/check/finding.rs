//! All that is known of one pair in one byte order. Each form of report is made from this.

use super::passes::Culprit;
use super::plan::Job;
use crate::policy::flipped_layout;
use crate::status::Status;
use irlaw_checker::modules::{
    Direction, Judge, Judgement, Triage, global, inlining, rests_on_callee, unjudged,
};
use irlaw_checker::refine::{Pair, Reading, Side, Verdict};
use irlaw_checker::shapes::Extent;
use irlaw_checker::shapes::Mark;
use irlaw_ir::{Edit, Name, Source, Span};
use irlaw_report::Named;
use irlaw_report::verdict::{padding_note, reading, reason};
use irlaw_spec::layout::Endian;
use std::path::Path;

#[derive(Clone, Copy)]
pub enum Unjudged {
    /// Inlining, a new signature, or a rewrite that may rest on the rest of the module.
    Interprocedural,
    /// The function is in only one of the two modules.
    Unpaired,
}

pub struct Finding<'a> {
    pub job: &'a Job,
    pub endian: Endian,
    pub verdict: Verdict,
    /// The direction that `verdict` speaks of. In reverse, its source is the job's target.
    pub direction: Direction,
    pub changed: bool,
    /// Why it is `unsupported`, if the change is not one function's alone.
    pub unjudged: Option<Unjudged>,
    /// The pass of this step, or the first guilty one.
    pub pass: Option<String>,
    /// The verdict is of that pass alone, in the file that was written for it.
    pub culprit: Option<Culprit>,
    /// Of a refutation, with the reason that it had before it was reduced.
    pub triage: Option<(Triage, String)>,
    /// Whether `--known` lists this refutation.
    pub is_known: bool,
    /// The verdicts on all shapes, if the job is one shape of a template and stands for them.
    pub extent: Option<&'a Extent>,
    /// The readings of the Language Reference that any proof behind the report rests on.
    pub readings: Vec<Reading>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl<'a> Finding<'a> {
    pub fn new(job: &'a Job, endian: Endian, verdict: Verdict) -> Self {
        let note = |(alias, function): (&Name, &Name)| {
            format!("{} is an alias of {}", global(alias), global(function))
        };
        Finding {
            job,
            endian,
            verdict,
            direction: Direction::Forward,
            changed: true,
            unjudged: None,
            pass: job.unit.step().map(|step| step.name.clone()),
            culprit: None,
            triage: None,
            is_known: false,
            extent: None,
            readings: Vec::new(),
            warnings: Vec::new(),
            notes: job.aliases().map(note).collect(),
        }
    }

    pub fn of(job: &'a Job, judgement: Judgement) -> Self {
        let Judgement { endian, verdict, advice, direction, refuted_in, opposed_by, .. } =
            judgement;
        let warnings = Vec::from_iter(refuted_in.map(|other| {
            let (own, other) = (endian.name(), other.name());
            format!("this holds on {own}-endian targets only; `--endian {other}` refutes it")
        }));
        let mut finding = Finding { direction, warnings, ..Finding::new(job, endian, verdict) };
        let is_wide = job.unit.step().is_some_and(|step| step.is_interprocedural);
        let is_open = matches!(finding.verdict, Verdict::Unsupported { .. } | Verdict::Unknown(_));
        let inlined = inlining(job.pair()).filter(|_| is_wide && is_open);
        let needs_callee =
            inlined.is_some() || is_wide && rests_on_callee(finding.pair(), &finding.verdict);
        if let Some(what) = inlined {
            finding.verdict = unjudged(job.pair(), what);
        }
        finding.unjudged = needs_callee.then_some(Unjudged::Interprocedural);
        finding.notes.extend(advice.filter(|_| !needs_callee));
        finding.notes.extend(padding_note(&opposed_by));
        finding.rest_on(finding.verdict.readings());
        finding
    }

    pub fn rest_on(&mut self, readings: impl IntoIterator<Item = Reading>) {
        let new = Vec::from_iter(readings.into_iter().filter(|it| !self.readings.contains(it)));
        self.notes.extend(new.iter().map(|it| reading(*it).1.to_owned()));
        self.readings.extend(new);
    }

    pub fn is_refuted(&self) -> bool {
        matches!(self.verdict, Verdict::Refuted(_))
    }

    pub fn triage(&mut self, judge: &mut Judge) {
        if let Verdict::Refuted(found) = &self.verdict {
            let triage = judge.triage(self.job.pair(), (self.endian, self.direction), found);
            self.triage = Some((triage, self.reason()));
        }
    }

    pub fn status(&self) -> Status {
        let has =
            |mark| self.extent.is_some_and(|it| !it.chart.marked(self.endian, mark).is_empty());
        let is_open = || [Mark::Bounded, Mark::Unknown, Mark::Unsupported].into_iter().any(has);
        match self.verdict {
            Verdict::Proved(_) => Status::Success,
            Verdict::Refuted(_) if self.is_known && is_open() => Status::Undecided,
            Verdict::Refuted(_) => Status::finding_if(!self.is_known),
            _ => Status::Undecided,
        }
    }

    /// The functions that the verdict's sides and places refer to.
    pub fn pair(&self) -> Pair<'_> {
        self.direction.orient(self.culprit.as_ref().map_or(self.job.pair(), Culprit::pair))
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

    /// The IR of a refuted shape, with a data layout that has the byte order which refutes it.
    pub fn instance(&self) -> Option<String> {
        let shape = self.job.unit.shape.as_ref().filter(|_| self.is_refuted())?;
        let module = &self.job.unit.before.module;
        let flip = (Endian::of(module) != self.endian).then(|| {
            match (module.layout_span, flipped_layout(module)) {
                (Some(span), text) => Edit { span, text },
                (None, layout) => Edit {
                    span: Span::default(),
                    text: format!("target datalayout = \"{layout}\"\n"),
                },
            }
        });
        let code = Vec::from_iter(module.source.apply(flip).trim().lines()).join("\n");
        Some(format!("; {shape}, {}-endian\n{code}\n", self.endian.name()))
    }

    pub fn reason(&self) -> String {
        if self.changed { reason(&self.verdict) } else { "unchanged".into() }
    }
}
