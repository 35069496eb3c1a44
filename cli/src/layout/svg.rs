//! A picture as SVG.

use crate::svg::{GREY, INK, document, escape, text_width};
use irlaw_report::Named;
use irlaw_report::layout::{Boxed, Owner, Panel, Picture, Run, Strip, bits_key};

const FILLS: [&str; 6] = ["#9ecbff", "#ffd08a", "#a3e3b0", "#d9b8ff", "#8fe0e0", "#f0e68c"];
const POISON_FILL: &str = "#ff9e9e";
const HATCH: &str = r##"<defs><pattern id="hatch" width="8" height="8" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
<rect width="8" height="8" fill="#e8ebee"/><rect width="3" height="8" fill="#cdd3da"/>
</pattern></defs>
"##;

/// The advance of a digit, and of a character of small text.
const DIGIT: usize = 12;
const SMALL: usize = 8;
const MARGIN: usize = 12;
const TITLES: usize = 104;
const BETWEEN_BOXES: usize = 8;
const BETWEEN_PANELS: usize = 44;
const PANEL_WIDTH: usize = 620;
const BOX_HEIGHT: usize = 46;
/// A line of boxes, with their heads and feet.
const LINE_HEIGHT: usize = 108;

#[derive(Default)]
struct Canvas {
    body: String,
    right: usize,
}

#[derive(Clone, Copy)]
enum Font {
    Title,
    Heading,
    Note,
    /// These are centred.
    Head,
    Foot,
    Label,
    Digits,
}

impl Canvas {
    fn text(&mut self, x: usize, y: usize, font: Font, text: &str) {
        let (size, weight, fill, anchor) = match font {
            Font::Title => (18, "bold", GREY, "start"),
            Font::Heading => (15, "bold", GREY, "start"),
            Font::Note => (13, "normal", GREY, "start"),
            Font::Head => (13, "normal", GREY, "middle"),
            Font::Foot => (13, "bold", GREY, "middle"),
            Font::Label => (12, "normal", INK, "middle"),
            Font::Digits => (18, "bold", INK, "middle"),
        };
        if anchor == "start" {
            self.right = self.right.max(x + text_width(text, size));
        }
        if !text.is_empty() {
            self.body += &format!(
                "<text x=\"{x}\" y=\"{y}\" font-size=\"{size}\" font-weight=\"{weight}\" fill=\"{fill}\" \
                 text-anchor=\"{anchor}\">{}</text>\n",
                escape(text)
            );
        }
    }

    fn rectangle(&mut self, x: usize, y: usize, width: usize, paint: &str) {
        self.right = self.right.max(x + width);
        self.body += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{BOX_HEIGHT}\" {paint}/>\n"
        );
    }

    fn run(&mut self, x: usize, y: usize, width: usize, run: &Option<Run>) {
        let fill = match run.as_ref().map(|run| (run.owner, run.digits.contains('p'))) {
            Some((Owner::Lane(_), true)) => POISON_FILL,
            Some((Owner::Lane(lane), _)) => FILLS[lane as usize % FILLS.len()],
            Some((Owner::Padding, _)) => "url(#hatch)",
            Some((Owner::Gap, _)) | None => "#dfe3e8",
        };
        self.rectangle(
            x,
            y,
            width,
            &format!("fill=\"{fill}\" stroke=\"{GREY}\" stroke-width=\"0.5\""),
        );
        self.text(
            x + width / 2,
            y + 15,
            Font::Label,
            &run.as_ref().map(Run::long_label).unwrap_or_default(),
        );
        self.text(
            x + width / 2,
            y + 37,
            Font::Digits,
            run.as_ref().map_or("..", |run| &run.digits),
        );
    }

    fn boxed(&mut self, x: usize, y: usize, strip: &Strip, boxed: &Option<Boxed>) {
        let width = box_width(strip, boxed);
        let Some(boxed) = boxed else { return self.text(x + width / 2, y + 28, Font::Foot, "...") };
        let natural: usize = boxed.runs.iter().map(run_width).sum();
        let mut done = 0;
        for run in &boxed.runs {
            let (from, to) = (done * width / natural, (done + run_width(run)) * width / natural);
            self.run(x + from, y, to - from, run);
            done += run_width(run);
        }
        self.rectangle(
            x,
            y,
            width,
            &format!("fill=\"none\" stroke=\"{GREY}\" stroke-width=\"1.5\""),
        );
        self.text(x + width / 2, y - 7, Font::Head, &head(strip, boxed));
        self.text(x + width / 2, y + BOX_HEIGHT + 17, Font::Foot, &boxed.foot);
    }

    fn titles(&mut self, top: usize, strip: &Strip) {
        self.text(MARGIN, top - 7, Font::Note, if strip.is_register { "" } else { strip.head });
        self.text(MARGIN, top + 28, Font::Heading, &strip.title);
        self.text(
            MARGIN,
            top + BOX_HEIGHT + 17,
            Font::Note,
            if strip.has_feet() { strip.foot } else { "" },
        );
    }

    fn strip(&mut self, left: usize, top: usize, strip: &Strip, across: usize) {
        let mut y = top;
        for line in strip.boxes.chunks(across) {
            let mut x = left;
            for boxed in line {
                self.boxed(x, y, strip, boxed);
                x += box_width(strip, boxed) + spacing(strip);
            }
            y += LINE_HEIGHT;
        }
        if let Some((ty, value)) = &strip.total {
            self.text(
                left,
                y - LINE_HEIGHT + BOX_HEIGHT + 17,
                Font::Note,
                &format!("{ty} {value}"),
            );
        }
    }
}

/// The integer is one piece. Lanes and bytes stand apart.
fn spacing(strip: &Strip) -> usize {
    if strip.head == "bit" { 0 } else { BETWEEN_BOXES }
}

fn head(strip: &Strip, boxed: &Boxed) -> String {
    if strip.is_register { String::new() } else { boxed.head.clone() }
}

fn run_width(run: &Option<Run>) -> usize {
    let Some(run) = run else { return 3 * DIGIT };
    (run.digits.len() * DIGIT).max(run.long_label().len() * SMALL) + 10
}

fn box_width(strip: &Strip, boxed: &Option<Boxed>) -> usize {
    let Some(boxed) = boxed else { return 3 * DIGIT };
    let outside = head(strip, boxed).len().max(boxed.foot.len()) * SMALL + 6;
    outside.max(boxed.runs.iter().map(run_width).sum())
}

/// How many boxes to a line keep the strip at `index` within bounds in every panel.
fn across(panels: &[Panel], index: usize) -> usize {
    let fits = |across: &usize| {
        panels.iter().map(|panel| &panel.strips[index]).all(|strip| {
            let width = |boxed| box_width(strip, boxed) + spacing(strip);
            strip
                .boxes
                .chunks(*across)
                .all(|line| line.iter().map(width).sum::<usize>() <= PANEL_WIDTH)
        })
    };
    let count = panels[0].strips[index].boxes.len();
    (1..=count).map(|lines| count.div_ceil(lines)).find(fits).unwrap_or(1)
}

pub fn render(picture: &Picture) -> String {
    let mut canvas = Canvas::default();
    let (mut left, mut bottom) = (MARGIN + TITLES, 0);
    for (number, panel) in picture.panels.iter().enumerate() {
        canvas.text(left, 84, Font::Heading, &format!("{}-endian", panel.endian.name()));
        bottom = 100;
        for (index, strip) in panel.strips.iter().enumerate() {
            let across = across(&picture.panels, index);
            if number == 0 {
                canvas.titles(bottom, strip);
            }
            canvas.strip(left, bottom, strip, across);
            bottom += strip.boxes.len().div_ceil(across) * LINE_HEIGHT;
        }
        left = canvas.right + BETWEEN_PANELS;
    }
    canvas.text(MARGIN, 26, Font::Title, &picture.title);
    canvas.text(MARGIN, 48, Font::Note, &picture.facts);
    let key = bits_key(picture.panels.iter().flat_map(|panel| &panel.strips));
    for note in key.into_iter().chain(picture.notes.iter().cloned()) {
        canvas.text(MARGIN, bottom - 4, Font::Note, &note);
        bottom += 19;
    }
    let (width, height) = (canvas.right + MARGIN, bottom - MARGIN);
    let title = format!("The layout of {}", picture.title);
    document(&title, width, height, &format!("{HATCH}{}", canvas.body))
}
