//! The verdicts as a table of lanes against widths, for each byte order.

use super::{Chart, Mark};
use irlaw_ir::Name;
use irlaw_spec::layout::Endian;
use std::collections::BTreeSet;

/// What the shapes with two given values have. With more variables, there may be many such shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Square {
    /// The greatest of their marks.
    All(Mark),
    /// Some are refuted, and some are not.
    Mixed,
    NoShape,
}

pub struct Axis {
    pub name: Name,
    pub values: Vec<i64>,
}

pub struct Grid {
    /// With one variable there is one row, and no axis for it.
    pub rows: Option<Axis>,
    pub columns: Axis,
    /// The variables that have no axis.
    pub others: Vec<Name>,
    pub panels: Vec<(Endian, Vec<Vec<Square>>)>,
}

/// Sparse shapes can have more squares than anyone can read.
const MOST_SQUARES: usize = 1 << 16;

impl Chart {
    /// The axes are `N` and `M` if there are both, and else the first two variables.
    pub fn grid(&self) -> Option<Grid> {
        let names = Vec::from_iter(self.0.first()?.shape.0.iter().map(|entry| &entry.0));
        let (row, column) = match ["N", "M"].map(|name| names.iter().position(|it| *it == name)) {
            [Some(lanes), Some(width)] => (Some(lanes), width),
            _ if names.len() > 1 => (Some(0), 1),
            _ => (None, 0),
        };
        let axis = |at: usize| {
            let values = BTreeSet::from_iter(self.0.iter().map(|point| point.shape.0[at].1));
            Axis { name: names[at].clone(), values: values.into_iter().collect() }
        };
        let (rows, columns) = (row.map(axis), axis(column));
        let height = rows.as_ref().map_or(1, |rows| rows.values.len());
        if height * columns.values.len() > MOST_SQUARES {
            return None;
        }
        let panel = |endian| {
            let mut squares = vec![vec![Square::NoShape; columns.values.len()]; height];
            for point in self.0.iter().filter(|point| point.endian == endian) {
                let place = |axis: &Axis, at: usize| {
                    axis.values.partition_point(|value| *value < point.shape.0[at].1)
                };
                let line = rows.as_ref().zip(row).map_or(0, |(rows, at)| place(rows, at));
                squares[line][place(&columns, column)].add(point.mark);
            }
            (endian, squares)
        };
        let panels = self.orders().into_iter().map(panel).collect();
        let others = names.iter().enumerate().filter(|it| it.0 != column && Some(it.0) != row);
        Some(Grid { others: others.map(|it| (*it.1).clone()).collect(), rows, columns, panels })
    }
}

impl Square {
    fn add(&mut self, mark: Mark) {
        *self = match *self {
            Square::NoShape => Square::All(mark),
            Square::All(old) if (old == Mark::Refuted) == (mark == Mark::Refuted) => {
                Square::All(old.max(mark))
            }
            _ => Square::Mixed,
        }
    }
}

impl Grid {
    /// The kinds of square that occur, each with what it means.
    pub fn key(&self) -> Vec<(Square, String)> {
        let squares = self.panels.iter().flat_map(|panel| panel.1.iter().flatten().copied());
        let meaning = |square| match square {
            Square::All(mark) => (square, mark.name().to_owned()),
            Square::Mixed => (square, format!("refuted for some {}", self.others.join(", "))),
            Square::NoShape => (square, "not in the range".to_owned()),
        };
        BTreeSet::from_iter(squares).into_iter().map(meaning).collect()
    }
}
