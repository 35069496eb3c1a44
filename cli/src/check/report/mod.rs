//! Findings in words: for people, as JSON, or as `alive-tv` prints them.

mod alive;
mod counterexample;
mod grid;
mod human;
mod journal;
mod json;
pub mod markdown;
mod printer;
mod reproduce;
mod shapes;
mod stats;
mod table;
mod tally;
mod triage;

pub use json::{VERSION as JSON_VERSION, identity};
pub use printer::Printer;

use super::args::{Args, Format};
use super::finding::Finding;
use super::passes::EndOfSteps;
use super::plan::Job;
use crate::status::Status;
use irlaw_checker::refine::Stats;
use irlaw_checker::shapes::Extent;
use irlaw_ir::{Error, Name};
use tally::Tally;

/// What one task has to say. A worker makes it, and the [`Printer`] prints it in its turn.
#[derive(Default)]
pub struct Report {
    pieces: Vec<Piece>,
    /// For `--report`.
    objects: Vec<serde_json::Value>,
    entries: Vec<table::Entry>,
    /// For `--svg`.
    figures: Vec<grid::svg::Figure>,
    tally: Tally,
    stats: Stats,
    status: Status,
}

enum Piece {
    Text(String),
    Json(serde_json::Value),
    /// A note or a warning about a whole file.
    Remark(&'static str, String),
    Error(Error),
}

impl Report {
    pub fn add(&mut self, args: &Args, finding: &Finding) {
        self.tally.add(finding);
        self.status = self.status.max(finding.status());
        self.entries.extend(table::Entry::of(finding));
        self.objects.extend(args.report.is_some().then(|| json::finding(args, finding)));
        if args.stands_in && finding.status() != Status::Finding {
            return;
        }
        self.pieces.extend(match args.format() {
            Format::Human => human::finding(args, finding).map(Piece::Text),
            Format::Json => Some(Piece::Json(json::finding(args, finding))),
            Format::Alive => Some(Piece::Text(alive::finding(args, finding))),
        });
    }

    /// What follows the findings of one pair of a template.
    pub fn extent(&mut self, args: &Args, job: &Job, extent: &Extent) {
        self.figures.extend(args.svg.as_ref().and_then(|_| shapes::figure(job, extent)));
        if args.format() != Format::Json {
            let follows_gap =
                matches!(self.pieces.last(), Some(Piece::Text(it)) if it.ends_with('\n'));
            self.pieces.extend(shapes::text(extent, !args.quiet, follows_gap).map(Piece::Text));
        }
    }

    pub fn remark(&mut self, kind: &'static str, text: &str) {
        self.pieces.push(Piece::Remark(kind, text.to_owned()));
    }

    /// Functions that have no partner.
    pub fn strays(&mut self, file: &str, functions: &[Name], note: &str) {
        self.tally.strays += functions.len();
        self.objects.extend(functions.iter().map(|function| json::stray(file, function)));
        self.remark("note", note);
    }

    pub fn passed_over(&mut self, note: &str) {
        self.tally.passed_over += 1;
        self.remark("note", note);
    }

    pub fn end_of_steps(&mut self, end: EndOfSteps) {
        self.entries.push(table::Entry::End(end));
    }

    pub fn error(&mut self, error: Error) {
        self.objects.push(json::error(&error));
        self.pieces.push(Piece::Error(error));
        self.tally.errors += 1;
        self.status = Status::Error;
    }

    /// A pair that cannot be checked, through a fault of the input.
    pub fn bad_pair(&mut self, args: &Args, job: &Job, cause: &str) {
        let target = job.pair().tgt;
        self.error(Error::new(&target.module.source, target.function.span, cause));
        self.objects = vec![json::bad_pair(job, cause)];
        self.pieces.extend(match args.format() {
            Format::Human => None,
            Format::Json => Some(Piece::Json(json::bad_pair(job, cause))),
            Format::Alive => Some(Piece::Text(alive::BAD_PAIR.to_owned())),
        });
    }

    pub fn spent(&mut self, stats: &Stats) {
        self.stats += stats;
    }
}
