//! A picture, before it becomes text, SVG or a part of the page: strips of boxes, each cut where its owner changes.

use super::subject::{Subject, is_aggregate, lane_text};
use super::trace::{self, Bit, Owner, State, Word};
use irlaw_ir::Type;
use irlaw_smt::BitVec;
use irlaw_spec::layout::{Endian, Policy, regroup};
use irlaw_spec::value::Cell;

/// More boxes than this in a strip, or more digits in a run, are shortened in the middle.
const MOST: usize = 16;
/// Of a roomy strip, the boxes that are kept at each end, and the runs at each end of a box.
const ROOMY: usize = 32;
/// The room for the runs of one box, in characters.
const BOX_WIDTH: usize = 44;

pub struct Strip {
    pub title: String,
    /// What the heads and the feet of the boxes give.
    pub head: &'static str,
    pub foot: &'static str,
    /// Whether the heads already say which lane is in each box.
    pub is_register: bool,
    pub is_hex: bool,
    /// `None` stands for those that are left out.
    pub boxes: Vec<Option<Boxed>>,
    /// A line under the whole strip, with its label.
    pub total: Option<(String, String)>,
}

pub struct Boxed {
    pub head: String,
    pub foot: String,
    /// Whether this is the lane or the byte in which a counterexample shows.
    pub differs: bool,
    pub runs: Vec<Option<Run>>,
}

/// Neighbouring bits of one owner.
pub struct Run {
    pub owner: Owner,
    pub straddles: bool,
    /// The highest and lowest of its lane's bits, unless it has them all.
    pub range: Option<(u32, u32)>,
    pub digits: String,
}

impl Run {
    pub fn label(&self) -> String {
        match self.owner {
            Owner::Lane(lane) => format!("{lane}{}", if self.straddles { "*" } else { "" }),
            Owner::Padding => "pad".to_owned(),
            Owner::Gap => "gap".to_owned(),
        }
    }

    /// With the bits, where there is room for one line only: `1[2:0]`.
    pub fn long_label(&self) -> String {
        let star = if self.straddles { "*" } else { "" };
        match (self.owner, self.range) {
            (Owner::Lane(lane), Some(_)) => format!("{lane}[{}]{star}", self.range_text()),
            (Owner::Lane(lane), None) if self.digits.len() >= 3 => format!("lane {lane}"),
            _ => self.label(),
        }
    }

    pub fn range_text(&self) -> String {
        self.range.map(|(high, low)| range_text(high, low)).unwrap_or_default()
    }

    /// In characters.
    pub fn width(&self) -> usize {
        self.label().len().max(self.range_text().len()).max(self.digits.len())
    }
}

fn range_text(high: u32, low: u32) -> String {
    if high == low { high.to_string() } else { format!("{high}:{low}") }
}

/// Makes the strips of one subject.
pub struct Painter<'a> {
    subject: &'a Subject,
    /// Bits to a digit: 4 where every boundary allows it, or else 1.
    digit_bits: usize,
    /// The box that shortening must keep.
    pub focus: Option<usize>,
    /// See [`super::Request::is_roomy`].
    pub is_roomy: bool,
}

impl<'a> Painter<'a> {
    /// `cast_width` is the width of the lanes that it will be cast to, if any.
    pub fn new(subject: &'a Subject, cast_width: Option<u32>) -> Self {
        let mut widths = subject.lanes.iter().map(Cell::width).chain(cast_width);
        let digit_bits = if widths.all(|width| width % 8 == 0) { 4 } else { 1 };
        Painter { subject, digit_bits, focus: None, is_roomy: false }
    }

    pub fn register(&self) -> Strip {
        let words = trace::register(self.subject);
        let text = |lane: usize| self.value(self.subject.element(lane), &self.subject.lanes[lane]);
        let boxes = self.boxes(&words, &[], |lane| (lane.to_string(), text(lane)));
        let title = if is_aggregate(&self.subject.ty) { "scalars" } else { "register" };
        Strip { is_register: true, ..self.strip(title, "lane", "value", boxes) }
    }

    pub fn integer(&self, endian: Endian) -> Strip {
        let total: u32 = self.subject.lanes.iter().map(Cell::width).sum();
        let whole = trace::cast(self.subject, endian, total).remove(0);
        let words = Vec::from_iter(whole.chunk_by(|a, b| a.owner == b.owner).map(<[Bit]>::to_vec));
        let width = words[0].len() as u32;
        let boxes = self.boxes(&words, &[], |index| {
            let high = total - 1 - index as u32 * width;
            (range_text(high, high + 1 - width), String::new())
        });
        let cell = &regroup(endian, &self.subject.lanes, total)[0];
        let value = match self.value(&Type::Int(total), cell) {
            text if text.bytes().all(|byte| byte.is_ascii_digit()) && !text.is_empty() => {
                format!("{:#x} = {text}", cell.bits)
            }
            text => text,
        };
        let total = (!value.is_empty()).then(|| (format!("i{total}"), value));
        Strip { total, ..self.strip("integer", "bit", "", boxes) }
    }

    /// The lanes of a `bitcast` to `ty`, which are `width` bits wide.
    pub fn cast(&self, endian: Endian, ty: &Type, width: u32) -> Strip {
        let cells = regroup(endian, &self.subject.lanes, width);
        let words = trace::cast(self.subject, endian, width);
        let label = |lane: usize| (lane.to_string(), self.value(ty.scalar(), &cells[lane]));
        self.strip("bitcast", "new lane", "value", self.boxes(&words, &[], label))
    }

    pub fn memory(&self, title: &str, policy: Policy, below: u32) -> Strip {
        let bytes = trace::memory(self.subject, policy, below);
        let shows_bytes = self.subject.has_value && self.digit_bits == 1;
        let boxes = self.boxes(&bytes, &trace::straddling(&bytes), |at| {
            (format!("+{at}"), if shows_bytes { byte_text(&bytes[at]) } else { String::new() })
        });
        self.strip(title, "address", "byte", boxes)
    }

    fn strip(
        &self,
        title: &str,
        head: &'static str,
        foot: &'static str,
        boxes: Vec<Option<Boxed>>,
    ) -> Strip {
        let (title, is_hex) = (title.to_owned(), self.digit_bits == 4);
        Strip { title, head, foot, is_register: false, is_hex, boxes, total: None }
    }

    fn value(&self, element: &Type, cell: &Cell<BitVec>) -> String {
        if self.subject.has_value {
            shorten_text(&lane_text(element, cell), 40)
        } else {
            String::new()
        }
    }

    fn boxes(
        &self,
        words: &[Word],
        straddling: &[u32],
        label: impl Fn(usize) -> (String, String),
    ) -> Vec<Option<Boxed>> {
        let boxed = |index: usize| {
            let (head, foot) = label(index);
            let differs = self.focus == Some(index);
            Boxed { head, foot, differs, runs: self.runs(&words[index], straddling) }
        };
        let lanes = Vec::from_iter(words.iter().map(|word| trace::lanes_in(word).len()));
        let is_crowded =
            lanes.iter().any(|lanes| *lanes > 2) && lanes.iter().sum::<usize>() > 2 * MOST;
        let kept = match self.focus {
            _ if self.is_roomy => ends(words.len(), ROOMY),
            Some(focus) if words.len() > MOST / 2 => around(words.len(), focus),
            _ if is_crowded => ends(words.len(), 2),
            _ if words.len() > MOST => ends(words.len(), 3),
            _ => ends(words.len(), MOST),
        };
        kept.into_iter().map(|index| index.map(boxed)).collect()
    }

    fn runs(&self, word: &[Bit], straddling: &[u32]) -> Vec<Option<Run>> {
        let runs = Vec::from_iter(word.chunk_by(|a, b| a.owner == b.owner));
        let keeping = |each_end: usize| {
            let kept = ends(runs.len(), each_end).into_iter();
            Vec::from_iter(kept.map(|index| Some(self.run(runs[index?], straddling))))
        };
        if self.is_roomy {
            return keeping(ROOMY);
        }
        let fits = |runs: &Vec<Option<Run>>| {
            runs.iter().flatten().map(|run| run.width() + 1).sum::<usize>() <= BOX_WIDTH
        };
        (2..=MOST / 2).rev().map(keeping).find(fits).unwrap_or_else(|| keeping(1))
    }

    fn run(&self, bits: &[Bit], straddling: &[u32]) -> Run {
        let (owner, ends) = (bits[0].owner, (bits[0].index, bits[bits.len() - 1].index));
        let (straddles, is_partial) = match owner {
            Owner::Lane(lane) => (
                straddling.binary_search(&lane).is_ok(),
                bits.len() < self.subject.lanes[lane as usize].width() as usize,
            ),
            _ => (false, false),
        };
        let digits = String::from_iter(bits.chunks(self.digit_bits).map(digit));
        Run {
            owner,
            straddles,
            range: is_partial.then_some(ends),
            digits: shorten_text(&digits, MOST),
        }
    }
}

impl Strip {
    pub fn runs(&self) -> impl Iterator<Item = &Run> {
        self.boxes.iter().flatten().flat_map(|boxed| boxed.runs.iter().flatten())
    }

    /// Whether its boxes have feet.
    pub fn has_feet(&self) -> bool {
        self.boxes.iter().flatten().any(|boxed| !boxed.foot.is_empty())
    }
}

/// Up to four bits as one character.
fn digit(bits: &[Bit]) -> char {
    let has = |state| bits.iter().any(|bit| bit.state == state);
    let value =
        bits.iter().fold(0, |value, bit| value << 1 | u32::from(bit.state == State::Known(true)));
    match () {
        () if bits[0].owner == Owner::Gap => '-',
        () if has(State::Poison) => 'p',
        () if has(State::Undef) => 'u',
        () if has(State::Any) => 'x',
        () => char::from_digit(value, 16).expect("four bits make a digit"),
    }
}

/// A byte as a real target writes it, with zeros for padding.
fn byte_text(byte: &[Bit]) -> String {
    let written = |bit: &Bit| match bit.owner {
        Owner::Padding => Bit { state: State::Known(false), ..*bit },
        _ => *bit,
    };
    Vec::from_iter(byte.iter().map(written)).chunks(4).map(digit).collect()
}

/// The indices below `count`, with a `None` for all but `each_end` at each end.
fn ends(count: usize, each_end: usize) -> Vec<Option<usize>> {
    match count <= 2 * each_end {
        true => (0..count).map(Some).collect(),
        false => with_gaps((0..each_end).chain(count - each_end..count)),
    }
}

/// The first index, the last, and those next to `focus`.
fn around(count: usize, focus: usize) -> Vec<Option<usize>> {
    with_gaps((0..count).filter(|&at| at == 0 || at == count - 1 || at.abs_diff(focus) <= 1))
}

fn with_gaps(indices: impl Iterator<Item = usize>) -> Vec<Option<usize>> {
    let mut kept: Vec<Option<usize>> = Vec::new();
    for index in indices {
        if kept.last().is_some_and(|last| *last != Some(index - 1)) {
            kept.push(None);
        }
        kept.push(Some(index));
    }
    kept
}

pub fn shorten_text(text: &str, most: usize) -> String {
    let characters = Vec::from_iter(text.chars());
    match characters.len().checked_sub(most) {
        None | Some(0) => text.to_owned(),
        Some(_) => {
            let half = most / 2 - 1;
            let (start, end) = (&characters[..half], &characters[characters.len() - half..]);
            format!("{}..{}", String::from_iter(start), String::from_iter(end))
        }
    }
}

/// Strips side by side, for one or both byte orders.
pub struct Picture {
    pub title: String,
    pub facts: String,
    pub panels: Vec<Panel>,
    pub notes: Vec<String>,
}

pub struct Panel {
    pub endian: Endian,
    pub strips: Vec<Strip>,
}

/// What the marks in `strips` mean.
pub fn legend<'a>(strips: impl Iterator<Item = &'a Strip>) -> Vec<String> {
    let runs = Vec::from_iter(strips.flat_map(Strip::runs));
    let has_digit = |digit| runs.iter().any(|run| run.digits.contains(digit));
    let has_owner = |owner| runs.iter().any(|run| run.owner == owner);
    let entries = [
        (runs.iter().any(|run| run.straddles), "* straddles bytes"),
        (has_owner(Owner::Padding), "pad = padding"),
        (has_owner(Owner::Gap), "gap = left over by alignment"),
        (has_digit('p'), "p = poison"),
        (has_digit('u'), "u = undef"),
        (has_digit('x'), "x = any value"),
    ];
    entries.iter().filter(|(used, _)| *used).map(|(_, text)| text.to_string()).collect()
}

/// Explains the first [`Run::long_label`] that has a range.
pub fn bits_key<'a>(strips: impl Iterator<Item = &'a Strip>) -> Option<String> {
    strips.flat_map(Strip::runs).find_map(|run| match (run.owner, run.range) {
        (Owner::Lane(lane), Some((high, low))) if high > low => {
            Some(format!("{lane}[{high}:{low}] = bits {high} to {low} of lane {lane}"))
        }
        _ => None,
    })
}
