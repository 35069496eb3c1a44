//! A picture as aligned ASCII, with styles.

use crate::output::{BAD, STRONG, paint};
use anstyle::{AnsiColor, Style};
use irlaw_report::Named;
use irlaw_report::layout::{Boxed, Drawing, Owner, Picture, Run, Strip, legend};

/// Boxes wrap where they would make a line longer than this.
const LINE_WIDTH: usize = 110;
const BETWEEN_PANELS: usize = 4;
const LANE_COLOURS: [AnsiColor; 5] =
    [AnsiColor::Blue, AnsiColor::Yellow, AnsiColor::Green, AnsiColor::Magenta, AnsiColor::Cyan];

/// Styled text that knows its width.
#[derive(Clone, Default)]
struct Line {
    text: String,
    width: usize,
}

impl Line {
    fn of(style: Style, text: &str) -> Line {
        let width = text.chars().count();
        Line { text: if width == 0 { String::new() } else { paint(style, text) }, width }
    }

    fn plain(text: &str) -> Line {
        Line::of(Style::new(), text)
    }

    fn padded(self, width: usize) -> Line {
        let missing = width.saturating_sub(self.width);
        self.then(&Line::plain(&" ".repeat(missing)))
    }

    fn then(self, more: &Line) -> Line {
        Line { text: self.text + &more.text, width: self.width + more.width }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Row {
    Head,
    Owner,
    Range,
    Digits,
    Foot,
}

/// The rows that say something in any of `strips`, with their labels.
fn rows(strips: &[&Strip]) -> Vec<(Row, &'static str)> {
    let strip = strips[0];
    let has_ranges = strips.iter().flat_map(|strip| strip.runs()).any(|run| run.range.is_some());
    let rows = [
        (true, Row::Head, strip.head),
        (!strip.is_register, Row::Owner, "lane"),
        (has_ranges, Row::Range, "its bits"),
        (true, Row::Digits, if strip.is_hex { "hex" } else { "binary" }),
        (strip.has_feet(), Row::Foot, strip.foot),
    ];
    rows.into_iter().filter(|row| row.0).map(|(_, row, label)| (row, label)).collect()
}

fn run_cell(run: &Option<Run>, row: Row) -> Line {
    let Some(run) = run else { return Line::plain("..") };
    let style = match run.owner {
        Owner::Lane(_) if row == Row::Digits && run.digits.contains('p') => BAD,
        Owner::Lane(lane) => LANE_COLOURS[lane as usize % LANE_COLOURS.len()].on_default(),
        Owner::Padding | Owner::Gap => Style::new().dimmed(),
    };
    let text = match row {
        Row::Owner => run.label(),
        Row::Range => run.range_text(),
        _ => run.digits.clone(),
    };
    Line::of(style, &text)
}

/// One line for each row, all of one width.
fn box_lines(boxed: &Option<Boxed>, rows: &[(Row, &str)]) -> Vec<Line> {
    let Some(boxed) = boxed else { return vec![Line::plain(".."); rows.len()] };
    let by_run = |row: Row| !matches!(row, Row::Head | Row::Foot);
    let run_width = |run| {
        let cells = rows.iter().filter(|(row, _)| by_run(*row)).map(|(row, _)| run_cell(run, *row));
        cells.map(|cell| cell.width).max().unwrap_or(0)
    };
    let line = |&(row, _): &(Row, &str)| match row {
        Row::Head => Line::plain(&boxed.head),
        Row::Foot if boxed.foot.contains('p') => Line::of(BAD, &boxed.foot),
        Row::Foot => Line::of(STRONG, &boxed.foot),
        _ => (boxed.runs.iter().map(|run| run_cell(run, row).padded(run_width(run))))
            .reduce(|line, cell| line.then(&Line::plain(" ")).then(&cell))
            .unwrap_or_default(),
    };
    let lines = Vec::from_iter(rows.iter().map(line));
    let width = lines.iter().map(|line| line.width).max().unwrap_or(0);
    lines.into_iter().map(|line| line.padded(width)).collect()
}

/// A strip with `across` boxes to a line, as paragraphs of one line for each row.
fn paragraphs(strip: &Strip, rows: &[(Row, &str)], across: usize, margin: &str) -> Vec<Vec<Line>> {
    let (wall, margin) = (Line::of(Style::new().dimmed(), "|"), Line::plain(margin));
    let paragraph = |boxes: &[Option<Boxed>]| {
        boxes.iter().fold(vec![wall.clone(); rows.len()], |lines, boxed| {
            let cells = lines.into_iter().zip(box_lines(boxed, rows));
            cells
                .map(|(line, cell)| line.then(&margin).then(&cell).then(&margin).then(&wall))
                .collect()
        })
    };
    strip.boxes.chunks(across).map(paragraph).collect()
}

/// The same strip of each panel, as lines of a table: title, label, and a cell for each panel.
fn section(strips: &[&Strip], room: usize) -> Vec<Vec<Line>> {
    let (rows, count) = (rows(strips), strips[0].boxes.len());
    let attempt = |(across, margin): (usize, &str)| {
        Vec::from_iter(strips.iter().map(|strip| paragraphs(strip, &rows, across, margin)))
    };
    let fits =
        |panels: &Vec<Vec<Vec<Line>>>| panels.iter().flatten().all(|lines| lines[0].width <= room);
    let shapes =
        (1..=count).flat_map(|lines| [" ", ""].map(|margin| (count.div_ceil(lines), margin)));
    let panels = shapes.map(attempt).find(fits).unwrap_or_else(|| attempt((1, " ")));
    let mut table = Vec::new();
    for paragraph in 0..panels[0].len() {
        table.push(vec![]);
        for (index, (_, label)) in rows.iter().enumerate() {
            let title = if (paragraph, index) == (0, 0) { &strips[0].title } else { "" };
            let cells = panels.iter().map(|panel| panel[paragraph][index].clone());
            table.push(
                [Line::of(STRONG, title), Line::plain(label)].into_iter().chain(cells).collect(),
            );
        }
    }
    if let Some((label, _)) = &strips[0].total {
        let values = strips.iter().flat_map(|strip| &strip.total).map(|it| Line::of(STRONG, &it.1));
        table.push([Line::default(), Line::plain(label)].into_iter().chain(values).collect());
    }
    table
}

fn align(table: &[Vec<Line>]) -> Vec<String> {
    let width = |column: usize| {
        let widest = table.iter().filter_map(|row| row.get(column)).map(|cell| cell.width).max();
        widest.unwrap_or(0) + if column < 2 { 2 } else { BETWEEN_PANELS }
    };
    let line = |row: &Vec<Line>| {
        let cells =
            row.iter().enumerate().map(|(column, cell)| cell.clone().padded(width(column)).text);
        String::from_iter(cells).trim_end().to_owned()
    };
    table.iter().map(line).collect()
}

/// Each drawing under its caption, and then one key for all.
pub fn drawing_lines(drawings: &[Drawing]) -> Vec<String> {
    let lines = |it: &Drawing| [it.caption.clone()].into_iter().chain(strip_lines(&it.strip));
    let key = legend(drawings.iter().map(|it| &it.strip)).join(", ");
    drawings.iter().flat_map(lines).chain((!key.is_empty()).then_some(key)).collect()
}

/// One strip alone, with no title.
fn strip_lines(strip: &Strip) -> Vec<String> {
    let mut table = section(&[strip], LINE_WIDTH - 30).split_off(1);
    table.iter_mut().flat_map(|row| row.first_mut()).for_each(|title| *title = Line::default());
    align(&table)
}

pub fn render(picture: &Picture) -> String {
    let panels = &picture.panels;
    let room = (LINE_WIDTH - 20 + BETWEEN_PANELS) / panels.len() - BETWEEN_PANELS;
    let names = panels.iter().map(|it| Line::of(STRONG, &format!("{}-endian", it.endian.name())));
    let mut table =
        vec![vec![], [Line::default(), Line::default()].into_iter().chain(names).collect()];
    for index in 0..panels[0].strips.len() {
        table.extend(section(&Vec::from_iter(panels.iter().map(|it| &it.strips[index])), room));
    }
    let mut lines = vec![paint(STRONG, &picture.title), picture.facts.clone()];
    lines.extend(align(&table));
    if !picture.notes.is_empty() {
        lines.push(String::new());
        lines.extend(picture.notes.iter().cloned());
    }
    lines.join("\n")
}
