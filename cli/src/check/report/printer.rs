//! Prints reports as they come, with a progress bar below them and a summary at the end.

use super::journal::Journal;
use super::table::Table;
use super::{Piece, Report, alive, grid, human, stats};
use crate::check::args::{Args, Format};
use crate::status::Status;
use crate::{atomic, output};
use indicatif::{ProgressBar, ProgressStyle};
use irlaw_ir::Error;
use std::io::IsTerminal;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

/// Fewer tasks get no progress bar.
const MANY: u64 = 16;

pub struct Printer<'a> {
    args: &'a Args,
    total: Report,
    table: Table,
    journal: Option<Journal>,
    bar: Option<ProgressBar>,
    expected: u64,
    done: u64,
    start: Instant,
    reading: Duration,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a Args) -> Result<Self, Error> {
        Ok(Printer {
            args,
            total: Report::default(),
            table: Table::default(),
            journal: args.report.as_deref().map(Journal::open).transpose()?,
            bar: None,
            expected: 0,
            done: 0,
            start: Instant::now(),
            reading: Duration::ZERO,
        })
    }

    /// Announces more tasks, whose files took `reading` to load.
    pub fn expect(&mut self, tasks: usize, reading: Duration) {
        self.expected += tasks as u64;
        self.reading += reading;
        if self.expected >= MANY && !self.args.stands_in && std::io::stderr().is_terminal() {
            let bar = self.bar.get_or_insert_with(|| bar().with_position(self.done));
            bar.set_length(self.expected);
        }
    }

    /// Breaks when there is no point in going on.
    pub fn print(&mut self, mut report: Report) -> ControlFlow<()> {
        let is_refuted = report.tally.refuted > report.tally.known;
        let is_silent = self.args.stands_in && !is_refuted;
        if is_silent {
            (report.pieces, report.status) = (Vec::new(), Status::Success);
        }
        if let Some(journal) = self.journal.as_mut().filter(|_| !report.objects.is_empty())
            && let Err(error) = journal.append(&report.objects)
        {
            self.journal = None;
            report.error(error);
        }
        report.entries.into_iter().for_each(|entry| self.table.add(entry));
        self.total.figures.append(&mut report.figures);
        self.total.tally += &report.tally;
        self.total.stats += &report.stats;
        self.total.status = self.total.status.max(report.status);
        match &self.bar {
            Some(bar) if !report.pieces.is_empty() => bar.suspend(|| self.show(report.pieces)),
            _ => self.show(report.pieces),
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
            _ if self.args.stands_in => None,
            Format::Human if self.args.each_pass => {
                Some(self.table.text() + &human::exceptions(&self.total.tally))
            }
            Format::Human => human::summary(&self.total.tally),
            Format::Alive => alive::summary(&self.total.tally),
            Format::Json => None,
        };
        summary.into_iter().for_each(output::line);
        if self.args.stats {
            output::aside(stats::table(&self.total.stats, self.reading, self.start.elapsed()));
        }
        let drawn = self.args.svg.as_deref().map_or(Ok(()), |path| self.draw(path));
        self.total.status.max(drawn.map_or_else(output::error, |()| Status::Success))
    }

    fn draw(&self, path: &Path) -> Result<(), Error> {
        match &self.total.figures[..] {
            [] if self.total.tally.errors > 0 => Ok(()),
            [] => Err(Error::in_file(
                "--svg",
                "there is no grid to draw: no code depends on a `FOR` line",
            )),
            _ if crate::files::is_ll(path) => {
                Err(Error::in_file("--svg", "this names a module, and not a picture to write"))
            }
            figures => atomic::write(path, grid::svg::render(figures).as_bytes())
                .map_err(|error| atomic::cannot_write(path, &error)),
        }
    }

    /// For `irlaw opt`, standard output is opt's alone.
    fn show(&self, pieces: Vec<Piece>) {
        for piece in pieces {
            match piece {
                Piece::Text(text) if self.args.stands_in => output::aside(text),
                Piece::Json(object) if self.args.stands_in => {
                    output::aside(output::json_line(&object).trim_end())
                }
                Piece::Text(text) => output::line(text),
                Piece::Json(object) => output::json(&object),
                Piece::Remark(kind, text) => output::aside(human::remark(kind, &text)),
                Piece::Error(error) => _ = output::error(error),
            }
        }
    }
}

fn bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is valid"));
    bar.enable_steady_tick(Duration::from_millis(250));
    bar
}
