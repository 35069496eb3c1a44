//! A *sweep* checks each pair of a template in each of its shapes, and reports one verdict for each
//! pair and byte order: that of the smallest shape among the worst.

mod family;

pub use family::Family;

use super::finding::Finding;
use super::plan::Job;
use super::report::Report;
use super::session::Session;
use super::{Args, artifacts, parallel};
use crate::atomic::save_new;
use crate::policy::Named;
use indicatif::{ProgressBar, ProgressStyle};
use irlaw_checker::modules::{Brief, Judge, Judgement};
use irlaw_checker::refine::{Options, Reading, Reason, Stats, Verdict};
use irlaw_checker::shapes::{Chart, Guard, Mark, Point};
use irlaw_ir::Error;
use irlaw_ir::template::Shape;
use irlaw_smt::solver::Stop;
use irlaw_spec::layout::Endian;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each shape gets the whole timeout until so many have run out of it. The larger ones that follow
/// get it divided by `HURRY`, so that a hard rewrite is answered in minutes and not in hours.
const TIMEOUTS: usize = 4;
const HURRY: u32 = 100;

/// What is known of one pair in all shapes.
pub struct Extent {
    /// As the file states it.
    pub range: String,
    pub chart: Chart,
    pub guard: Option<Guard>,
}

/// One pair in one shape and byte order.
struct Checked {
    job: Job,
    judgement: Judgement,
    stats: Stats,
    /// About the files that were asked for.
    warnings: Vec<String>,
}

/// What is kept of one pair as its shapes go by.
#[derive(Default)]
struct Tally {
    chart: Chart,
    worst: HashMap<Endian, Checked>,
    readings: HashMap<Endian, BTreeSet<Reading>>,
    /// The first shape of each order that has warnings, those, and how many shapes have any.
    warnings: HashMap<Endian, (Shape, Vec<String>, usize)>,
}

impl Tally {
    fn add(&mut self, shape: &Shape, mut checked: Checked) {
        let (endian, mark) = (checked.judgement.endian, Mark::of(&checked.judgement.verdict));
        self.chart.0.push(Point { shape: shape.clone(), endian, mark });
        self.readings.entry(endian).or_default().extend(checked.judgement.verdict.readings());
        if !checked.warnings.is_empty() {
            let first = (shape.clone(), std::mem::take(&mut checked.warnings), 0);
            self.warnings.entry(endian).or_insert(first).2 += 1;
        }
        if self.worst.get(&endian).is_none_or(|old| Mark::of(&old.judgement.verdict) < mark) {
            self.worst.insert(endian, checked);
        }
    }
}

struct Sweep<'a> {
    session: &'a Session<'a>,
    family: &'a Family,
    /// The pairs, as they are in the smallest shape.
    jobs: &'a [Job],
    /// For each of them, how many shapes have run out of time.
    timeouts: Vec<AtomicUsize>,
}

pub fn run(session: &Session, family: &Family, jobs: &[Job], report: &mut Report) {
    let timeouts = jobs.iter().map(|_| AtomicUsize::new(0)).collect();
    let sweep = Sweep { session, family, jobs, timeouts };
    match sweep.all_shapes(report) {
        Ok(tallies) => {
            jobs.iter().zip(tallies).for_each(|(job, tally)| sweep.conclude(job, tally, report))
        }
        Err(error) => report.error(error),
    }
}

impl<'a> Sweep<'a> {
    fn all_shapes(&self, report: &mut Report) -> Result<Vec<Tally>, Error> {
        let (args, mut failure) = (self.session.args, None);
        let mut tallies = Vec::from_iter(self.jobs.iter().map(|_| Tally::default()));
        // Each sweep takes all threads.
        let _turn = self.session.take_turn();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} shapes {elapsed}");
        let bar = ProgressBar::new(self.family.points.len() as u64);
        bar.set_style(style.expect("the template is valid"));
        let work = |(shape, endian): &'a (Shape, Endian)| (shape, self.one_shape(shape, *endian));
        _ = parallel::in_order(self.family.points.iter(), args.jobs, work, |(shape, checked)| {
            let checked = match checked {
                Ok(checked) => checked,
                Err(error) => {
                    failure = Some(error);
                    return ControlFlow::Break(());
                }
            };
            for (tally, checked) in tallies.iter_mut().zip(checked) {
                report.spent(&checked.stats);
                tally.add(shape, checked);
            }
            bar.inc(1);
            ControlFlow::Continue(())
        })?;
        bar.finish_and_clear();
        failure.map_or(Ok(tallies), Err)
    }

    fn one_shape(&self, shape: &Shape, endian: Endian) -> Result<Vec<Checked>, Error> {
        let (args, unit) = (self.session.args, self.family.unit(shape, endian)?);
        let values = shape.0.iter().map(|(name, value)| format!(".{name}{value}"));
        let suffix = String::from_iter(values);
        let check = |(first, timeouts): (&Job, &AtomicUsize)| {
            let (names, label) = (first.names.clone(), first.label.clone() + &suffix);
            let job = Job { unit: unit.clone(), names, only_in: None, label };
            let (brief, mut solver) = (brief(args, timeouts.load(Ordering::Relaxed)), args.solver);
            let mut judge = Judge::new(&brief, &mut solver, &self.session.cache);
            let mut judgement = judge.plainly(job.pair(), endian);
            if let Verdict::Unknown(Reason::Stopped(Stop::Timeout)) = judgement.verdict {
                timeouts.fetch_add(1, Ordering::Relaxed);
            }
            let mut warnings = Vec::new();
            if self.family.asked.contains(&endian) && args.writes_artifacts() {
                let mut finding = Finding::new(&job, endian, judgement.verdict.clone());
                artifacts::certify(args, &mut finding, &self.session.certificate);
                artifacts::write(args, &mut finding)?;
                (judgement.verdict, warnings) =
                    (finding.verdict, [finding.warnings, finding.notes].concat());
            }
            Ok(Checked { job, judgement, stats: judge.stats, warnings })
        };
        self.jobs.iter().zip(&self.timeouts).map(check).collect()
    }

    fn conclude(&self, first: &Job, mut tally: Tally, report: &mut Report) {
        let (args, guard) = (self.session.args, tally.chart.guard());
        let extent = Extent { range: self.family.range.clone(), chart: tally.chart, guard };
        let is_refuted = |endian: &Endian| !extent.chart.marked(*endian, Mark::Refuted).is_empty();
        let worst = self.family.asked.iter().filter_map(|endian| tally.worst.remove(endian));
        for Checked { job, mut judgement, .. } in worst {
            let (brief, mut solver, endian) = (args.brief(), args.solver, judgement.endian);
            let mut judge = Judge::new(&brief, &mut solver, &self.session.cache);
            let mut others = extent.chart.orders().into_iter().filter(is_refuted);
            match Mark::of(&judgement.verdict) {
                Mark::Refuted => judge.try_other_paddings(job.pair(), &mut judgement),
                Mark::Unknown | Mark::Unsupported => {}
                _ => judgement.refuted_in = others.find(|it| !self.family.asked.contains(it)),
            }
            let mut finding = Finding { extent: Some(&extent), ..Finding::of(&job, judgement) };
            finding.rest_on(tally.readings.remove(&endian).unwrap_or_default());
            if let Some((shape, warnings, count)) = tally.warnings.remove(&endian) {
                let more = if count > 1 { format!(" and {} more", count - 1) } else { "".into() };
                finding
                    .warnings
                    .extend(warnings.iter().map(|it| format!("with {shape}{more}: {it}")));
            }
            let followed = self.session.follow_up(&mut judge, &mut finding);
            let saved = self.save(&mut finding);
            report.add(args, &finding);
            [followed, saved].into_iter().filter_map(Result::err).for_each(|it| report.error(it));
        }
        report.extent(args, first, &extent);
    }

    /// Writes the refuted shape to the folder of `--failures`.
    fn save(&self, finding: &mut Finding) -> Result<(), Error> {
        if let Some((folder, text)) = self.session.args.failures.as_ref().zip(finding.instance()) {
            let stem = format!("{}.{}", finding.job.label, finding.endian.name());
            let path = save_new(folder, &stem, "ll", &text)?;
            finding.notes.push(format!("this shape is in {}", path.display()));
        }
        Ok(())
    }
}

/// For a pair that has had so many `timeouts`.
fn brief(args: &Args, timeouts: usize) -> Brief {
    let brief = args.brief();
    let timeout = brief.options.timeout / if timeouts >= TIMEOUTS { HURRY } else { 1 };
    Brief { options: Options { timeout, ..brief.options }, ..brief }
}
