//! The workload's families: against the peers, and at growing sizes.

use super::page::{cell, figure, table};
use super::ratios::{Duel, Ratios, TALLY_HEAD, tally};
use super::timing::{Ending, Timing};
use super::tools::{Tool, Tools};
use super::{Args, Measured, plot};
use crate::workload::{Case, cases};
use std::io;

const LEAST_MEAN: f64 = 100.0;
const LEAST_RATIO: f64 = 10.0;
const SCALE: u32 = 8;
const STEEPEST_SHOWN: usize = 5;
const MOST_GROWTH: f64 = 12.0;
/// Growth divides a long time by a short one, so both are the best of several rounds.
const GROWTH_ROUNDS: usize = 3;

/// One case, with a timing for each tool that ran.
pub struct Row {
    pub case: Case,
    pub timings: Vec<(Tool, Timing)>,
}

impl Row {
    pub fn of(&self, tool: Tool) -> Option<Timing> {
        self.timings.iter().find(|entry| entry.0 == tool).map(|entry| entry.1)
    }
}

/// The rows of each form of each family, at rising sizes.
fn measure(args: &Args, tools: &Tools, who: &[Tool], lanes: &[u32]) -> io::Result<Vec<Vec<Row>>> {
    let lanes = Vec::from_iter(std::collections::BTreeSet::from_iter(lanes.iter().copied()));
    let cases = cases(&lanes);
    let series = Vec::from_iter(cases.chunk_by(|a, b| (a.family, a.wrong) == (b.family, b.wrong)));
    args.each(&series, |series| {
        let mut rows = Vec::<Row>::new();
        for &case in *series {
            let folder = tempfile::tempdir()?;
            let file = case.write(folder.path())?;
            let time = |&tool: &Tool| {
                let is_peer = !matches!(tool, Tool::Irlaw { .. });
                let limit = if is_peer { args.limit } else { args.irlaw_limit };
                match rows.last().and_then(|row| row.of(tool)).is_some_and(|it| it.timed_out()) {
                    true => Ok((tool, Timing::skipped(limit))),
                    false => Ok((tool, tools.time(tool, &case, &file, limit)?)),
                }
            };
            rows.push(Row { case, timings: who.iter().map(time).collect::<io::Result<_>>()? });
        }
        Ok(rows)
    })
}

fn wrong_verdicts<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Vec<String> {
    let is_wrong = |(tool, timing): &(Tool, Timing)| {
        matches!(tool, Tool::Irlaw { .. }) && timing.ending == Ending::Wrong
    };
    let wrong = rows.into_iter().filter(|row| row.timings.iter().any(is_wrong));
    wrong.map(|row| row.case.name()).collect()
}

pub fn compare(args: &Args, tools: &Tools) -> io::Result<Measured> {
    let who = Vec::from_iter(Tool::ALL.into_iter().filter(|tool| tools.has(*tool)));
    let rows = Vec::from_iter(measure(args, tools, &who, &args.lanes)?.into_iter().flatten());
    let summary = |&tool: &Tool| {
        let timings = Vec::from_iter(rows.iter().filter_map(|row| row.of(tool)));
        let ratios = against(&rows, tool).map(|it| [it.mean(), it.least()].map(figure));
        [tally(tool.name(), &timings), ratios.unwrap_or_default().into()].concat()
    };
    let closest = who.iter().find_map(|&peer| Some(against(&rows, peer)?.worst(peer.name())));
    let text = format!(
        "{} cases, with {}. A peer's limit is {} s and irlaw's {} s. Cases run {} at a time.\n\n\
         ![CPU time against lanes, for each family and tool](benchmarks.svg)\n\n{}\n{}",
        rows.len(),
        tools.versions(),
        args.limit,
        args.irlaw_limit,
        args.jobs,
        table(TALLY_HEAD.into_iter().chain(["Mean ratio", "Least ratio"]), who.iter().map(summary)),
        closest.unwrap_or_default(),
    );
    // A peer that decides nothing is broken, and no measure.
    let alive = Tool::Alive { undef: false };
    let works = rows.iter().any(|row| row.of(alive).is_some_and(|timing| timing.is_right()));
    let target = against(&rows, alive).filter(|_| works).map(|ratios| {
        let (mean, least, all) = (ratios.mean(), ratios.least(), ratios.irlaw_decided_all());
        let found = format!(
            "Mean {} times, least {} times, with Alive2 cut at {} s{}",
            figure(mean),
            figure(least),
            args.limit,
            if all { "" } else { "; irlaw left some undecided" }
        );
        (found, all && mean >= LEAST_MEAN && least >= LEAST_RATIO)
    });
    Ok(Measured { target, text, plot: Some(plot::draw(&rows)), wrong: wrong_verdicts(&rows) })
}

/// irlaw against `peer`, with the same setting for undef inputs.
fn against(rows: &[Row], peer: Tool) -> Option<Ratios> {
    let irlaw = match peer {
        Tool::Irlaw { .. } => return None,
        Tool::Alive { undef } => Tool::Irlaw { undef },
        Tool::Solver(_) => Tool::Irlaw { undef: false },
    };
    let duel = |row: &Row| {
        Some(Duel { case: row.case.name(), irlaw: row.of(irlaw)?, peer: row.of(peer)? })
    };
    Ratios::of(rows.iter().filter_map(duel))
}

pub fn growth(args: &Args, tools: &Tools) -> io::Result<Measured> {
    let irlaw = Tool::Irlaw { undef: true };
    let lanes = Vec::from_iter(args.large_lanes.iter().flat_map(|lanes| [lanes / SCALE, *lanes]));
    let mut series = measure(args, tools, &[irlaw], &lanes)?;
    for _ in 1..GROWTH_ROUNDS {
        let again = measure(args, tools, &[irlaw], &lanes)?;
        for (best, row) in series.iter_mut().flatten().zip(again.into_iter().flatten()) {
            let (old, new) = (best.timings[0].1, row.timings[0].1);
            if old.is_right() && (!new.is_right() || new.seconds < old.seconds) {
                *best = row;
            }
        }
    }
    let (mut lines, mut decided, mut steepest) = (Vec::new(), 0, [0.0_f64; 2]);
    for rows in &series {
        for row in rows.iter().filter(|row| args.large_lanes.contains(&row.case.lanes)) {
            let eighth = rows.iter().find(|it| it.case.lanes == row.case.lanes / SCALE);
            let Some((small, large)) = eighth.and_then(|it| it.of(irlaw)).zip(row.of(irlaw)) else {
                continue;
            };
            let (mut line, mut slope) =
                (vec![row.case.name(), cell(&small), cell(&large)], f64::INFINITY);
            if small.is_right() && large.is_right() {
                let [before, after] = [small, large].map(|it| it.peak_bytes as f64 / 1e6);
                let growth = [large.seconds / small.seconds, after / before];
                line.extend([growth[0], after, growth[1]].map(figure));
                steepest = [steepest[0].max(growth[0]), steepest[1].max(growth[1])];
                (decided, slope) = (decided + 1, growth[0]);
            }
            line.resize(6, String::new());
            lines.push((slope, line));
        }
    }
    let [time, memory] = steepest.map(figure);
    let found = format!(
        "{decided} of {} decided; at most {time} times the time and {memory} times the memory",
        lines.len()
    );
    let met = decided == lines.len() && steepest.iter().all(|growth| *growth <= MOST_GROWTH);
    let head = ["Case", "An eighth of the lanes", "All lanes", "Growth", "Peak MB", "Growth"];
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let shown = table(head, lines.into_iter().take(STEEPEST_SHOWN).map(|line| line.1));
    let text = format!(
        "irlaw's limit is {} s. The cases whose time grows most:\n\n{shown}",
        args.irlaw_limit
    );
    let wrong = wrong_verdicts(series.iter().flatten());
    Ok(Measured { target: Some((found, met)), text, plot: None, wrong })
}
