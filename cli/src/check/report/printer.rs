//! Prints reports as they come, with a progress bar below them and a summary at the end.

use super::{Piece, Report, alive, human, stats};
use crate::check::args::{Args, Format};
use crate::output;
use crate::status::Status;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

/// Fewer tasks get no progress bar.
const MANY: u64 = 16;

pub struct Printer<'a> {
    args: &'a Args,
    total: Report,
    bar: Option<ProgressBar>,
    expected: u64,
    done: u64,
    start: Instant,
    reading: Duration,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a Args) -> Self {
        let (total, start) = (Report::default(), Instant::now());
        Printer { args, total, bar: None, expected: 0, done: 0, start, reading: Duration::ZERO }
    }

    /// Announces more tasks, whose files took `reading` to load.
    pub fn expect(&mut self, tasks: usize, reading: Duration) {
        self.expected += tasks as u64;
        self.reading += reading;
        if self.expected >= MANY && std::io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(|| bar().with_position(self.done));
            bar.set_length(self.expected);
        }
    }

    /// Breaks when there is no point in going on.
    pub fn print(&mut self, report: Report) -> ControlFlow<()> {
        let is_refuted = report.tally.refuted > 0;
        self.total.tally += &report.tally;
        self.total.stats += &report.stats;
        self.total.status = self.total.status.max(report.status);
        match &self.bar {
            Some(bar) if !report.pieces.is_empty() => bar.suspend(|| print(report.pieces)),
            _ => print(report.pieces),
        }
        self.bar.iter().for_each(|bar| bar.inc(1));
        self.done += 1;
        if output::is_closed() && self.done < self.expected {
            // The pairs that are left go unchecked.
            self.total.status = self.total.status.max(Status::Undecided);
        }
        match output::is_closed() || self.args.fail_fast && is_refuted {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }

    pub fn finish(self) -> Status {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let summary = match self.args.format() {
            Format::Human => human::summary(&self.total.tally),
            Format::Alive => alive::summary(&self.total.tally),
            Format::Json => None,
        };
        summary.into_iter().for_each(output::line);
        if self.args.stats {
            output::aside(stats::table(&self.total.stats, self.reading, self.start.elapsed()));
        }
        self.total.status
    }
}

fn print(pieces: Vec<Piece>) {
    for piece in pieces {
        match piece {
            Piece::Text(text) => output::line(text),
            Piece::Json(object) => output::json(&object),
            Piece::Remark(kind, text) => output::aside(human::remark(kind, &text)),
            Piece::Error(error) => _ = output::error(error),
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}
