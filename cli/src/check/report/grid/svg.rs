//! Grids as one SVG picture, each below the last.

use crate::svg::{GREY, INK, document, escape, text_width};
use irlaw_checker::shapes::{Grid, Mark, Square};
use irlaw_report::Named;
use irlaw_report::shapes::symbol;

const MARGIN: usize = 12;
const SIDE: usize = 18;
const SMALL: usize = 10;
const BETWEEN_PANELS: usize = 28;

/// One grid, with the lines above it.
pub struct Figure {
    pub title: String,
    pub captions: Vec<String>,
    pub grid: Grid,
}

#[derive(Default)]
struct Sheet {
    body: String,
    kinds: Vec<(Square, usize)>,
    right: usize,
    bottom: usize,
}

pub fn render(figures: &[Figure]) -> String {
    let mut sheet = Sheet::default();
    figures.iter().for_each(|figure| sheet.figure(figure));
    let title = "The shapes for which a rewrite holds";
    document(title, sheet.right + MARGIN, sheet.bottom, &sheet.body)
}

fn fill(square: Square) -> &'static str {
    match square {
        Square::All(Mark::Proved) => "#a3e3b0",
        Square::All(Mark::Refuted) => "#ff9e9e",
        Square::All(_) => "#f0e68c",
        Square::Mixed => "#ffd08a",
        Square::NoShape => "#dfe3e8",
    }
}

impl Sheet {
    /// `anchor` says which part of the text lies at `x`.
    fn text(&mut self, (x, y): (usize, usize), size: usize, anchor: &str, text: &str) {
        self.right = self.right.max(x + if anchor == "start" { text_width(text, size) } else { 0 });
        self.body += &format!(
            "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" fill=\"{GREY}\" text-anchor=\"{anchor}\">{}</text>\n",
            escape(text)
        );
    }

    /// Each kind of square is drawn once for each width, and then used.
    fn square(&mut self, (x, y): (usize, usize), width: usize, square: Square) {
        let number = self.kinds.iter().position(|kind| *kind == (square, width));
        let number = number.unwrap_or_else(|| {
            self.body += &format!(
                "<defs><g id=\"s{}\"><rect width=\"{}\" height=\"{}\" fill=\"{}\"/>\
                 <text x=\"{}\" y=\"12\" font-size=\"{SMALL}\" fill=\"{INK}\" text-anchor=\"middle\">{}</text></g></defs>\n",
                self.kinds.len(),
                width - 1,
                SIDE - 1,
                fill(square),
                width / 2,
                symbol(square)
            );
            self.kinds.push((square, width));
            self.kinds.len() - 1
        });
        self.right = self.right.max(x + width);
        self.body += &format!("<use href=\"#s{number}\" x=\"{x}\" y=\"{y}\"/>");
    }

    fn figure(&mut self, Figure { title, captions, grid }: &Figure) {
        for (size, line) in [(17, title)].into_iter().chain(captions.iter().map(|it| (13, it))) {
            self.bottom += size + 8;
            self.text((MARGIN, self.bottom), size, "start", line);
        }
        let (top, mut left) = (self.bottom + 58, MARGIN);
        for (endian, squares) in &grid.panels {
            left = self.panel((left, top), grid, endian.name(), squares) + BETWEEN_PANELS;
            self.bottom = top + squares.len() * SIDE + 12;
        }
        let mut left = MARGIN;
        for (square, meaning) in grid.key() {
            self.square((left, self.bottom), SIDE, square);
            self.text((left + SIDE + 6, self.bottom + 13), 13, "start", &meaning);
            left += SIDE + text_width(&meaning, 13) + 24;
        }
        self.bottom += SIDE + MARGIN;
    }

    /// Gives its right edge.
    fn panel(
        &mut self,
        (left, top): (usize, usize),
        grid: &Grid,
        order: &str,
        squares: &[Vec<Square>],
    ) -> usize {
        let labelled = |axis: &irlaw_checker::shapes::Axis, at: usize| match at {
            0 => format!("{} = {}", axis.name, axis.values[0]),
            _ => axis.values[at].to_string(),
        };
        let labels =
            grid.rows.iter().flat_map(|it| (0..it.values.len()).map(|at| labelled(it, at)));
        let labels = Vec::from_iter(labels.chain([format!("{} =", grid.columns.name)]));
        let numbers = Vec::from_iter(grid.columns.values.iter().map(i64::to_string));
        let widest =
            |texts: &[String]| texts.iter().map(|it| text_width(it, SMALL)).max().unwrap_or(0);
        let (left, step) = (left + widest(&labels) + 6, SIDE.max(widest(&numbers) + 5));
        let title = format!("{order}-endian");
        self.text((left, top - 26), 15, "start", &title);
        for (row, label) in labels.iter().enumerate() {
            let y = if row + 1 == labels.len() { top - 6 } else { top + row * SIDE + 12 };
            self.text((left - 6, y), SMALL, "end", label);
        }
        for (column, number) in numbers.iter().enumerate() {
            self.text((left + column * step + step / 2, top - 6), SMALL, "middle", number);
        }
        for (row, squares) in squares.iter().enumerate() {
            for (column, square) in squares.iter().enumerate() {
                self.square((left + column * step, top + row * SIDE), step, *square);
            }
            self.body.push('\n');
        }
        left + text_width(&title, 15).max(numbers.len() * step)
    }
}
