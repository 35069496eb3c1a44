//! Finds where each bit goes, by running the specification's rules on marked lanes.

use super::subject::Subject;
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::layout::{Endian, POSITION_BITS, Policy, regroup};
use irlaw_spec::value::{Cell, Lane};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Lane(u32),
    /// It fills up the last byte of a store.
    Padding,
    /// It lies between stores, for alignment.
    Gap,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Known(bool),
    Poison,
    Undef,
    /// No value was given, or nothing is stored here.
    Any,
}

#[derive(Clone, Copy)]
pub struct Bit {
    pub owner: Owner,
    /// Its place in its lane, from the least significant.
    pub index: u32,
    pub state: State,
}

/// A lane or a byte, with the most significant bit first.
pub type Word = Vec<Bit>;

fn state(cell: &Cell<BitVec>, index: u32) -> State {
    match &cell.undef {
        _ if cell.poison.test(index) => State::Poison,
        Some(undef) if undef.test(index) => State::Undef,
        _ => State::Known(cell.bits.test(index)),
    }
}

fn bits_of(subject: &Subject, lane: usize) -> impl DoubleEndedIterator<Item = Bit> {
    let cell = &subject.lanes[lane];
    (0..cell.width()).map(move |index| Bit {
        owner: Owner::Lane(lane as u32),
        index,
        state: if subject.has_value { state(cell, index) } else { State::Any },
    })
}

/// What `rule` makes of some lanes. Their bits are numbered from 1, and the rule runs once for each
/// binary digit of those numbers. A bit that comes out as number 0 is the rule's own padding.
fn trace(
    subject: &Subject,
    lanes: Range<usize>,
    rule: impl Fn(&[Lane<BitVec>]) -> Vec<Cell<BitVec>>,
) -> Vec<Word> {
    let sources = Vec::from_iter(lanes.clone().flat_map(|lane| bits_of(subject, lane)));
    let width = sources.len() / lanes.len();
    let marked = |digit: u32| {
        let marks = Vec::from_iter((1..=sources.len()).map(|number| number >> digit & 1 == 1));
        Vec::from_iter(marks.chunks(width).map(|marks| Lane::new(BitVec::from_bits(marks))))
    };
    let mut numbers: Vec<Vec<usize>> = Vec::new();
    let mut cells = Vec::new();
    for digit in 0..=sources.len().ilog2() {
        cells = rule(&marked(digit));
        numbers.resize(cells.len(), vec![0; cells[0].width() as usize]);
        for (numbers, cell) in numbers.iter_mut().zip(&cells) {
            for (number, index) in numbers.iter_mut().zip(0..) {
                *number |= usize::from(cell.bits.test(index)) << digit;
            }
        }
    }
    let word = |(numbers, cell): (&Vec<usize>, &Cell<BitVec>)| {
        let bit = |index: u32| match numbers[index as usize] {
            0 => Bit { owner: Owner::Padding, index: 0, state: state(cell, index) },
            number => sources[number - 1],
        };
        (0..cell.width()).rev().map(bit).collect()
    };
    numbers.iter().zip(&cells).map(word).collect()
}

pub fn register(subject: &Subject) -> Vec<Word> {
    (0..subject.lanes.len()).map(|lane| bits_of(subject, lane).rev().collect()).collect()
}

/// The lanes of a `bitcast` to lanes of `width` bits.
pub fn cast(subject: &Subject, endian: Endian, width: u32) -> Vec<Word> {
    trace(subject, 0..subject.lanes.len(), |lanes| {
        regroup(endian, &Vec::from_iter(lanes.iter().map(Cell::of)), width)
    })
}

/// The bytes that a store writes. Where the policy leaves it open, `below` padding bits lie below
/// the value.
pub fn memory(subject: &Subject, policy: Policy, below: u32) -> Vec<Word> {
    let gap = Bit { owner: Owner::Gap, index: 0, state: State::Any };
    let mut bytes = vec![vec![gap; 8]; subject.store_size as usize];
    let position = BitVec::int(POSITION_BITS, below.into());
    for part in &subject.parts {
        let stored = trace(subject, part.lanes.clone(), |lanes| policy.store(lanes, &position));
        bytes[part.offset as usize..][..stored.len()].clone_from_slice(&stored);
    }
    bytes
}

/// The bits of a byte that pass `test`, as two hexadecimal digits.
pub fn mask(byte: &[Bit], test: impl Fn(&Bit) -> bool) -> String {
    format!("{:02x}", byte.iter().fold(0u8, |mask, bit| mask << 1 | u8::from(test(bit))))
}

/// The lanes that have bits in `word`, in rising order.
pub fn lanes_in(word: &[Bit]) -> Vec<u32> {
    let lane = |bit: &Bit| if let Owner::Lane(lane) = bit.owner { Some(lane) } else { None };
    let mut lanes = Vec::from_iter(word.iter().filter_map(lane));
    lanes.dedup();
    lanes.sort_unstable();
    lanes
}

/// The lanes that lie in several bytes, and share one of them with another lane.
pub fn straddling(bytes: &[Word]) -> Vec<u32> {
    let lanes = Vec::from_iter(bytes.iter().map(|byte| lanes_in(byte)));
    let mut found = Vec::new();
    for pair in lanes.windows(2).filter(|pair| pair[0].len() > 1 || pair[1].len() > 1) {
        found.extend(pair[0].iter().filter(|lane| pair[1].contains(lane)));
    }
    found.dedup();
    found
}
