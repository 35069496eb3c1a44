//! A grid in a terminal. A column's number reads downwards.

use crate::output::{BAD, GOOD, UNSURE, paint};
use irlaw_checker::shapes::{Grid, Mark, Square};
use irlaw_report::Named;
use irlaw_report::shapes::symbol;
use std::ops::Range;

/// More columns go on below.
const BAND: usize = 64;
/// Two panels with so many columns each stand side by side.
const NARROW: usize = 40;
/// With more rows, equal neighbours are shown once.
const TALL: usize = 32;
/// Room for `little-endian`.
const TITLE: usize = 13;

type Panel = (irlaw_spec::layout::Endian, Vec<Vec<Square>>);

pub fn lines(grid: &Grid) -> Vec<String> {
    let (count, mut lines) = (grid.columns.values.len(), Vec::new());
    for panels in grid.panels.chunks(if count <= NARROW { 2 } else { 1 }) {
        for first in (0..count).step_by(BAND) {
            lines.extend(band(grid, panels, first..count.min(first + BAND)));
            lines.push(String::new());
        }
    }
    let key = grid.key().into_iter().map(|(it, meaning)| format!("{} {meaning}", painted(&[it])));
    lines.push(Vec::from_iter(key).join("   "));
    lines
}

fn band(grid: &Grid, panels: &[Panel], columns: Range<usize>) -> Vec<String> {
    let numbers = Vec::from_iter(grid.columns.values[columns.clone()].iter().map(i64::to_string));
    let digits = numbers.iter().map(String::len).max().unwrap_or(0);
    let gap = " ".repeat(3 + TITLE.saturating_sub(columns.len()));
    let across =
        |cell: &dyn Fn(&Panel) -> String| Vec::from_iter(panels.iter().map(cell)).join(&gap);
    let titles = panels.iter().map(|it| format!("{}-endian", it.0.name()));
    let titles = titles.map(|title| format!("{title:0$}", columns.len() + gap.len()));
    let mut lines = vec![(String::new(), String::from_iter(titles))];
    for place in 0..digits {
        let digit = |number: &String| format!("{number:>digits$}").remove(place);
        let label =
            if place + 1 == digits { format!("{} =", grid.columns.name) } else { "".into() };
        lines.push((label, across(&|_| numbers.iter().map(digit).collect())));
    }
    for (label, row) in rows(grid, panels) {
        lines.push((label, across(&|panel| painted(&panel.1[row][columns.clone()]))));
    }
    let width = lines.iter().map(|line| line.0.len()).max().unwrap_or(0);
    let line = |(label, rest): (String, String)| format!("{label:>width$} {rest}");
    lines.into_iter().map(|it| line(it).trim_end().to_owned()).collect()
}

/// The label and the index of each row that is shown.
fn rows(grid: &Grid, panels: &[Panel]) -> Vec<(String, usize)> {
    let Some(axis) = &grid.rows else { return vec![(String::new(), 0)] };
    let all = Vec::from_iter(0..axis.values.len());
    let is_repeated = |a: &usize, b: &usize| {
        all.len() > TALL && panels.iter().all(|panel| panel.1[*a] == panel.1[*b])
    };
    let row = |run: &[usize]| {
        let name = if run[0] == 0 { format!("{} = ", axis.name) } else { String::new() };
        let last = run[1..].last().map(|last| format!("..{}", axis.values[*last]));
        (format!("{name}{}{}", axis.values[run[0]], last.unwrap_or_default()), run[0])
    };
    all.chunk_by(is_repeated).map(row).collect()
}

fn painted(squares: &[Square]) -> String {
    let run = |run: &[Square]| {
        let style = match run[0] {
            Square::All(Mark::Proved) => GOOD,
            Square::All(Mark::Refuted) | Square::Mixed => BAD,
            Square::All(_) => UNSURE,
            Square::NoShape => Default::default(),
        };
        paint(style, symbol(run[0]).to_string().repeat(run.len()))
    };
    squares.chunk_by(|a, b| a == b).map(run).collect()
}
