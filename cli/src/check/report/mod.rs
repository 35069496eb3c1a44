//! Findings in words: for people, as JSON, or as `alive-tv` prints them.

mod alive;
mod counterexample;
mod human;
mod json;
mod printer;
mod reproduce;
mod stats;
mod tally;

pub use printer::Printer;

use super::args::{Args, Format};
use super::finding::{Finding, status};
use super::plan::Job;
use crate::status::Status;
use irlaw_checker::refine::Stats;
use irlaw_ir::Error;
use tally::Tally;

/// What one task has to say. A worker makes it, and the [`Printer`] prints it in its turn.
#[derive(Default)]
pub struct Report {
    pieces: Vec<Piece>,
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
        self.status = self.status.max(status(&finding.verdict));
        self.pieces.extend(match args.format() {
            Format::Human => human::finding(args, finding).map(Piece::Text),
            Format::Json => Some(Piece::Json(json::finding(args, finding))),
            Format::Alive => Some(Piece::Text(alive::finding(args, finding))),
        });
    }

    pub fn remark(&mut self, kind: &'static str, text: &str) {
        self.pieces.push(Piece::Remark(kind, text.to_owned()));
    }

    pub fn error(&mut self, error: Error) {
        self.pieces.push(Piece::Error(error));
        self.tally.errors += 1;
        self.status = Status::Error;
    }

    /// A pair that cannot be checked, through a fault of the input.
    pub fn bad_pair(&mut self, args: &Args, job: &Job, cause: &str) {
        let target = job.pair.tgt;
        self.error(Error::new(&target.module.source, target.function.span, cause));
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
