//! Seeded test inputs. The first is plain; later ones bring corner values, poison, undef and
//! overlapping pointers. Most wrong rewrites fall to one of them.

use crate::refine::kernel::Question;
use crate::refine::replay::plain_value;
use crate::refine::world::{Meaning, Symbolic};
use irlaw_smt::{BitVec, Bits, Evaluator, Model, Symbol, Term};
use irlaw_spec::world::{Deed, Input, Part};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::hash::Hash;

/// The rounds that every goal gets. Later ones have only corner values.
pub const ROUNDS: u64 = 40;

/// From this round on, many values are one of a few NaNs.
const NAN_ROUNDS: u64 = 24;

/// In the rounds from this on, some words are NaNs with many payloads, and the rest are plain.
pub const PAYLOAD_ROUNDS: u64 = 1 << 32;

pub fn mix(value: impl Hash) -> u64 {
    let mixed = irlaw_smt::digest(value);
    let mixed = (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 8
}

/// A NaN of any format, with one of a few payloads and either sign.
fn nan(dice: u64, width: u32) -> BitVec {
    let sign = if dice >> 4 & 1 == 1 { BitVec::signed_min(width) } else { BitVec::zero(width) };
    BitVec::ones(width).xor(&BitVec::int(width, dice >> 5 & 1)).xor(&sign)
}

fn number(round: u64, dice: u64, width: u32) -> BitVec {
    let least = || BitVec::signed_min(width);
    match (if round < ROUNDS { round % 4 } else { 2 }, dice % 8) {
        (0 | 1, _) | (_, 0..3) if (NAN_ROUNDS..ROUNDS).contains(&round) && width >= 16 => {
            nan(dice, width)
        }
        (0, _) => BitVec::int(width, 1 + (dice >> 3) % 7),
        (1, _) | (3, 0..4) => BitVec::from_words(
            width,
            &(0..width.div_ceil(64))
                .map(|word| mix((dice, word)) ^ mix((word, dice)) << 32)
                .collect::<Vec<_>>(),
        ),
        (_, 0 | 4) => BitVec::zero(width),
        (_, 1 | 5) => BitVec::ones(width),
        (_, 2) => BitVec::int(width, 1),
        (_, 3 | 6) => least(),
        _ => least().not(),
    }
}

/// One test input.
pub struct Sampler<'q> {
    world: &'q Symbolic<'q>,
    pub round: u64,
    first_object: u64,
    pointers: FxHashSet<(u32, u32)>,
    /// A value for every argument of its width.
    pub bound: Option<BitVec>,
}

impl<'q> Sampler<'q> {
    pub fn new(question: &Question<'q>, round: u64) -> Self {
        let pointers = question.setup.pointer_arguments.iter().copied().collect();
        let first_object = question.setup.env.globals.len() as u64 + 1;
        Sampler { world: question.world, round, first_object, pointers, bound: None }
    }

    /// Evaluates under `model`, completed by this input. Gives the model with all that was looked up.
    pub fn evaluate<R>(
        &self,
        model: Model,
        work: impl FnOnce(&mut dyn FnMut(Term) -> BitVec) -> R,
    ) -> (R, Model) {
        let model = RefCell::new(model);
        let mut evaluator = self.completing(&model);
        let result = work(&mut |term| evaluator.value(term));
        drop(evaluator);
        (result, model.into_inner())
    }

    /// An evaluator that adds to `model` what it lacks.
    pub fn completing(
        &self,
        model: &RefCell<Model>,
    ) -> Evaluator<impl FnMut(Symbol, &[BitVec], u32) -> BitVec> {
        Evaluator::new(move |symbol, operands: &[BitVec], width| {
            let fill = || self.value(symbol, operands, width);
            model.borrow_mut().0.entry((symbol, operands.to_vec())).or_insert_with(fill).clone()
        })
    }

    /// The object of a pointer argument, and its offset. In some rounds all share one object.
    fn pointer(&self, index: u32, lane: u32) -> (u64, u64) {
        let (turn, steps) = (self.round / 2, [4, 4, 0, 16, 16, 1, 1, 8, 8, 2, 2]);
        let place = if turn.is_multiple_of(2) { index + lane } else { 3 - (index + lane) % 4 };
        match self.round % 2 == 1 {
            true => (self.first_object, u64::from(place) * steps[turn as usize % steps.len()]),
            false => (self.first_object + u64::from(index), 16 * u64::from(lane)),
        }
    }

    /// An argument or a byte. The third of four bytes has bits of the payload in either byte order.
    fn payload(&self, symbol: Symbol, operands: &[BitVec], width: u32) -> BitVec {
        let (turn, dice) = (self.round / 2, mix((self.round, symbol, operands)));
        let address = operands.last().and_then(BitVec::to_u64);
        let word = address.map(|address| address >> (2 + turn % 2));
        let is_nan =
            mix((turn, symbol, operands.first(), word)).is_multiple_of(2 << (turn / 2 % 3));
        match (is_nan, address) {
            (true, Some(address)) if address % 4 != 2 => BitVec::ones(width),
            (true, _) => BitVec::ones(width).xor(&BitVec::int(width, dice % 8)),
            (false, _) => BitVec::signed_min(width).lshr(&BitVec::int(width, 1)),
        }
    }

    pub fn value(&self, symbol: Symbol, operands: &[BitVec], width: u32) -> BitVec {
        let (round, dice) = (self.round, mix((self.round, symbol, operands)));
        let sometimes = |from: u64| {
            BitVec::from_signed(
                width,
                -i128::from(
                    (from..NAN_ROUNDS).contains(&round) && round.is_multiple_of(2) && dice % 4 == 0,
                ),
            )
        };
        let meaning = self.world.meaning(symbol);
        let (Meaning::Input(input) | Meaning::Private(_, input)) = meaning else {
            return match meaning {
                Meaning::Probe { is_object: true } => BitVec::int(width, self.first_object),
                Meaning::Spare { local, layout } if round.is_multiple_of(2) => {
                    plain_value(Input::Placement(local), &[], width).add(&BitVec::int(
                        width,
                        (u64::from(layout) << 8) * (1 + u64::from(local % 16)),
                    ))
                }
                _ => number(round + 1, dice, width),
            };
        };
        match input {
            Input::Argument { index, lane, part: Part::Object } => {
                BitVec::int(width, self.pointer(index, lane).0)
            }
            Input::Argument { index, lane, part: Part::Bits }
                if self.pointers.contains(&(index, lane)) =>
            {
                let (object, offset) = self.pointer(index, lane);
                plain_value(Input::Base, &[BitVec::int(32, object)], width)
                    .add(&BitVec::int(width, offset))
            }
            Input::Initial(Part::Bits) | Input::Argument { part: Part::Bits, .. }
                if round >= PAYLOAD_ROUNDS =>
            {
                self.payload(symbol, operands, width)
            }
            // Words of all ones but for their lowest bit are NaNs, in either byte order.
            Input::Initial(Part::Bits) if (NAN_ROUNDS..ROUNDS).contains(&round) => {
                let address = operands[1].to_u64().unwrap_or(0);
                let is_nan =
                    round % 4 == 0 || mix((round, &operands[0], address / 8)).is_multiple_of(3);
                BitVec::int(
                    width,
                    if is_nan { 0xff ^ u64::from(address.is_multiple_of(4)) & dice } else { dice },
                )
            }
            Input::Argument { part, .. }
            | Input::Initial(part)
            | Input::Result { part, .. }
            | Input::Written(part) => match part {
                Part::Bits => match &self.bound {
                    Some(bound) if bound.width() == width => bound.clone(),
                    _ => number(round, dice, width),
                },
                Part::Poison => sometimes(12),
                Part::Undef => sometimes(18),
                Part::Object | Part::Tag => BitVec::zero(width),
            },
            Input::Does(Deed::Unwinds) => BitVec::int(width, (round % 4 == 3).into()),
            Input::Does(Deed::Argument(_, true)) | Input::Touches(true) => {
                BitVec::int(width, (round % 4 == 2).into())
            }
            Input::PaddingPosition(_) => BitVec::int(width, round),
            Input::Identity | Input::State(..) | Input::Opaque(..) => number(1, dice, width),
            _ => plain_value(input, operands, width),
        }
    }
}
