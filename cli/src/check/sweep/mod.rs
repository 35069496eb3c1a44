//! A *sweep* checks each pair of a template in each of its shapes, and reports one verdict for each
//! pair and byte order: that of the smallest shape among the worst.

mod family;

pub use family::Family;

use super::finding::Finding;
use super::plan::Job;
use super::report::Report;
use super::session::Session;
use super::{artifacts, parallel};
use crate::atomic::save_new;
use indicatif::{ProgressBar, ProgressStyle};
use irlaw_checker::modules::{Judge, Judgement};
use irlaw_checker::refine::Stats;
use irlaw_checker::shapes::{Mark, Patience, Tally, Worst};
use irlaw_ir::Error;
use irlaw_ir::template::Shape;
use irlaw_report::Named;
use irlaw_spec::layout::Endian;
use std::collections::HashMap;
use std::ops::ControlFlow;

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
struct Record {
    tally: Tally<Job>,
    /// The first shape of each order that has warnings, those, and how many shapes have any.
    warnings: HashMap<Endian, (Shape, Vec<String>, usize)>,
}

impl Record {
    fn add(&mut self, shape: &Shape, Checked { job, judgement, warnings, .. }: Checked) {
        if !warnings.is_empty() {
            self.warnings.entry(judgement.endian).or_insert((shape.clone(), warnings, 0)).2 += 1;
        }
        self.tally.add(shape, judgement, job);
    }
}

struct Sweep<'a> {
    session: &'a Session<'a>,
    family: &'a Family,
    /// The pairs, as they are in the smallest shape.
    jobs: &'a [Job],
    /// For each of them.
    patience: Vec<Patience>,
}

pub fn run(session: &Session, family: &Family, jobs: &[Job], report: &mut Report) {
    let patience = jobs.iter().map(|_| Patience::default()).collect();
    let sweep = Sweep { session, family, jobs, patience };
    match sweep.all_shapes(report) {
        Ok(records) => {
            jobs.iter().zip(records).for_each(|(job, record)| sweep.conclude(job, record, report))
        }
        Err(error) => report.error(error),
    }
}

impl<'a> Sweep<'a> {
    fn all_shapes(&self, report: &mut Report) -> Result<Vec<Record>, Error> {
        let (args, mut failure) = (self.session.args, None);
        let mut records = Vec::from_iter(self.jobs.iter().map(|_| Record::default()));
        // Each sweep takes all threads.
        let _turn = self.session.take_turn();
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} shapes {elapsed}");
        let bar = ProgressBar::new(self.family.shapes.points.len() as u64);
        bar.set_style(style.expect("the template is valid"));
        let work = |point: &'a (Shape, Endian)| (&point.0, self.one_shape(point));
        _ = parallel::in_order(
            self.family.shapes.points.iter(),
            args.jobs,
            work,
            |(shape, checked)| {
                let checked = match checked {
                    Ok(checked) => checked,
                    Err(error) => {
                        failure = Some(error);
                        return ControlFlow::Break(());
                    }
                };
                for (record, checked) in records.iter_mut().zip(checked) {
                    report.spent(&checked.stats);
                    record.add(shape, checked);
                }
                bar.inc(1);
                ControlFlow::Continue(())
            },
        )?;
        bar.finish_and_clear();
        failure.map_or(Ok(records), Err)
    }

    fn one_shape(
        &self,
        point @ &(ref shape, endian): &(Shape, Endian),
    ) -> Result<Vec<Checked>, Error> {
        let (args, unit) = (self.session.args, self.family.unit(point)?);
        let values = shape.0.iter().map(|(name, value)| format!(".{name}{value}"));
        let suffix = String::from_iter(values);
        let check = |(first, patience): (&Job, &Patience)| {
            let (names, label) = (first.names.clone(), first.label.clone() + &suffix);
            let job = Job { unit: unit.clone(), names, only_in: None, label };
            let mut solver = args.solver;
            let (mut judgement, stats) = patience.judge(
                &args.brief(),
                (&mut solver, &self.session.cache),
                job.pair(),
                endian,
            );
            let mut warnings = Vec::new();
            if self.family.asked.contains(&endian) && args.writes_artifacts() {
                let mut finding = Finding::new(&job, endian, judgement.verdict.clone());
                artifacts::certify(args, &mut finding, &self.session.certificate);
                artifacts::write(args, &mut finding)?;
                (judgement.verdict, warnings) =
                    (finding.verdict, [finding.warnings, finding.notes].concat());
            }
            Ok(Checked { job, judgement, stats, warnings })
        };
        self.jobs.iter().zip(&self.patience).map(check).collect()
    }

    fn conclude(&self, first: &Job, mut record: Record, report: &mut Report) {
        let args = self.session.args;
        let (extent, worst) = record.tally.finish(&self.family.shapes.range, &self.family.asked);
        let is_refuted = |endian: &Endian| !extent.chart.marked(*endian, Mark::Refuted).is_empty();
        for Worst { kept: job, mut judgement, readings } in worst {
            let (brief, mut solver, endian) = (args.brief(), args.solver, judgement.endian);
            let mut judge = Judge::new(&brief, &mut solver, &self.session.cache);
            let mut others = extent.chart.orders().into_iter().filter(is_refuted);
            match Mark::of(&judgement.verdict) {
                Mark::Refuted => judge.try_other_paddings(job.pair(), &mut judgement),
                Mark::Unknown | Mark::Unsupported => {}
                _ => judgement.refuted_in = others.find(|it| !self.family.asked.contains(it)),
            }
            let mut finding = Finding { extent: Some(&extent), ..Finding::of(&job, judgement) };
            finding.rest_on(readings);
            if let Some((shape, warnings, count)) = record.warnings.remove(&endian) {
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
