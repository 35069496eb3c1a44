//! How the cost of an ordinary function grows with its size.

use super::page::{cell, figure, table};
use super::timing::{Ending, Timing, time};
use super::tools::{Tools, exit_status};
use super::{Args, Measured};
use crate::workload::{Shape, shapes};
use std::io;

/// Each is ten times the one before.
const SIZES: [u32; 3] = [30, 300, 3000];
const MOST_GROWTH: f64 = 15.0;

fn at_each_size(shape: &Shape, tools: &Tools, limit: u32) -> io::Result<Vec<Timing>> {
    let (folder, mut timings) = (tempfile::tempdir()?, Vec::<Timing>::new());
    for size in SIZES {
        let mut command = tools.check(limit);
        command.arg(shape.write(size, folder.path())?).arg("--endian=little");
        timings.push(match timings.last().is_some_and(Timing::timed_out) {
            true => Timing::skipped(limit),
            false => time(command, exit_status, !shape.wrong, limit)?,
        });
    }
    Ok(timings)
}

/// The steepest step in time and in memory, if each size was decided.
fn growth(timings: &[Timing]) -> Option<[f64; 2]> {
    let steepest = |cost: fn(&Timing) -> f64| {
        timings.windows(2).map(|step| cost(&step[1]) / cost(&step[0])).fold(0.0, f64::max)
    };
    let growth = [steepest(|it| it.seconds), steepest(|it| it.peak_bytes as f64)];
    timings.iter().all(Timing::is_right).then_some(growth)
}

pub fn measure(args: &Args, tools: &Tools) -> io::Result<Measured> {
    let shapes = shapes();
    let series = args.each(&shapes, |shape| at_each_size(shape, tools, args.irlaw_limit))?;
    let row = |(shape, timings): (&Shape, &Vec<Timing>)| {
        let peak = timings.iter().map(|it| it.peak_bytes).max().unwrap_or(0) as f64 / 1e6;
        let [time, memory] = growth(timings).map(|it| it.map(figure)).unwrap_or_default();
        let times = timings.iter().map(cell);
        [shape.name()].into_iter().chain(times).chain([time, figure(peak), memory]).collect()
    };
    let sizes = SIZES.map(|size| size.to_string());
    let head = ["Shape"].into_iter().chain(sizes.iter().map(String::as_str));
    let rows =
        table(head.chain(["Growth", "Peak MB", "Growth"]), shapes.iter().zip(&series).map(row));
    let decided = Vec::from_iter(series.iter().filter_map(|timings| growth(timings)));
    let linear = decided.iter().filter(|it| it.iter().all(|growth| *growth <= MOST_GROWTH)).count();
    let (count, decided) = (shapes.len(), decided.len());
    let found = format!("Of {count} forms, {decided} are decided, and {linear} grow no faster");
    let is_wrong = |timings: &[Timing]| timings.iter().any(|it| it.ending == Ending::Wrong);
    let wrong = shapes.iter().zip(&series).filter(|it| is_wrong(it.1)).map(|it| it.0.name());
    Ok(Measured {
        target: Some((found, linear == count)),
        text: format!("irlaw's limit is {} s.\n\n{rows}", args.irlaw_limit),
        plot: None,
        wrong: wrong.collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_is_the_steepest_step_of_a_decided_series() {
        let right = |seconds, peak_bytes| Timing { ending: Ending::Right, seconds, peak_bytes };
        assert_eq!(growth(&[right(1.0, 1), right(2.0, 8), right(40.0, 16)]), Some([20.0, 8.0]));
        assert_eq!(growth(&[right(1.0, 1), Timing::skipped(2)]), None);
    }
}
