//! The words for what holds across the shapes of a template.

use crate::{Named, count};
use irlaw_checker::shapes::{Chart, Extent, Mark, Square};
use irlaw_ir::template::Shape;
use irlaw_spec::layout::Endian;

/// How many shapes a note names. JSON has them all.
const NAMED: usize = 8;
pub const LISTED: [Mark; 5] =
    [Mark::Refuted, Mark::Unsupported, Mark::Unknown, Mark::Bounded, Mark::Vacuous];

/// "for all 512 shapes of N = 1..16, M = 1..32". The `worst` shape of this order has `mark`.
pub fn scope(extent: &Extent, endian: Endian, worst: &Shape, mark: Mark) -> String {
    let (all, range) = (extent.chart.count(endian), &extent.range);
    let own = if mark.is_proved() { all } else { extent.chart.marked(endian, mark).len() };
    match all {
        1 => format!("for {worst}"),
        _ if own == all => format!("for all {all} shapes of {range}"),
        _ => format!("for {own} of the {all} shapes of {range}"),
    }
}

/// Names the shapes that are neither refuted nor plainly proved.
pub fn notes(chart: &Chart, endian: Endian) -> Vec<String> {
    let note = |mark: &Mark| {
        let shapes = chart.marked(endian, *mark);
        let mut names = Vec::from_iter(shapes.iter().take(NAMED).map(|it| it.to_string()));
        names.extend((shapes.len() > NAMED).then(|| format!("and {} more", shapes.len() - NAMED)));
        let what = if *mark == Mark::Vacuous { "the proof is vacuous" } else { mark.name() };
        let is_news = !shapes.is_empty() && shapes.len() < chart.count(endian);
        is_news
            .then(|| format!("{what} for {}: {}", count(shapes.len(), "shape"), names.join(", ")))
    };
    LISTED[1..].iter().filter_map(note).collect()
}

/// In words, and as a `WHERE` line.
pub fn guard(extent: &Extent) -> Vec<String> {
    let order = match extent.chart.orders()[..] {
        [only] => format!(", on {}-endian targets", only.name()),
        _ => String::new(),
    };
    let lines = extent.guard.iter().flat_map(|guard| {
        let is_bounded = extent.chart.0.iter().any(|point| point.mark == Mark::Bounded);
        let bounds = if is_bounded { " and within its bounds" } else { "" };
        let words =
            format!("in this range{bounds}{order}, it holds exactly where: {}", guard.words);
        [words, format!("; WHERE {}", guard.formula)]
    });
    lines.collect()
}

/// Of a square in the grid. No two differ in colour alone.
pub fn symbol(square: Square) -> char {
    match square {
        Square::All(Mark::Proved) => '+',
        Square::All(Mark::Vacuous) => 'v',
        Square::All(Mark::Bounded) => 'b',
        Square::All(Mark::Unknown) => '?',
        Square::All(Mark::Unsupported) => 'u',
        Square::All(Mark::Refuted) => 'x',
        Square::Mixed => '/',
        Square::NoShape => '.',
    }
}
