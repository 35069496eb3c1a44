//! Seeded test inputs. The first is plain; later ones bring corner values, poison, undef and
//! overlapping pointers. Most wrong rewrites fall to one of them.

use super::Prover;
use crate::refine::replay::plain_value;
use crate::refine::world::Meaning;
use irlaw_smt::{BitVec, Bits, Evaluator, Model, Op, Program, Symbol, Term, post_order};
use irlaw_spec::world::{Deed, Input, Part};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};
use std::time::Instant;

/// The rounds that every goal gets. Then come those with the goal's own bounds.
const ROUNDS: u64 = 40;
const MOST_BOUNDS: usize = 12;

/// A goal that is hard for a solver gets more rounds of corner values, up to about this many terms
/// evaluated.
const CORNER_EFFORT: usize = 20_000;

/// From this round on, many values are one of a few NaNs.
const NAN_ROUNDS: u64 = 24;

/// In the rounds from this on, some words are NaNs with many payloads, and the rest are plain.
pub const PAYLOAD_ROUNDS: u64 = 1 << 32;

pub fn mix(value: impl Hash) -> u64 {
    let mixed = FxBuildHasher.hash_one(value);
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
pub struct Sampler {
    round: u64,
    first_object: u64,
    pointers: FxHashSet<(u32, u32)>,
    /// A value for every argument of its width.
    bound: Option<BitVec>,
}

/// The constants that `condition` orders something against, and the values just below them.
fn bounds_in(condition: Term) -> Vec<BitVec> {
    let orders = post_order(&[condition]).into_iter();
    let orders = orders.filter(|term| matches!(term.op(), Some(Op::Ult | Op::Slt)));
    let bounds: BTreeSet<BitVec> = orders.filter_map(|order| order.arg(1).known()).collect();
    let near = bounds.into_iter().flat_map(|bound| [bound.sub(&bound.like(1)), bound]);
    near.take(MOST_BOUNDS).collect()
}

impl Sampler {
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

    pub fn value(
        &self,
        meaning: Meaning,
        symbol: Symbol,
        operands: &[BitVec],
        width: u32,
    ) -> BitVec {
        let (round, dice) = (self.round, mix((self.round, symbol, operands)));
        let sometimes = |from: u64| {
            BitVec::from_signed(
                width,
                -i128::from(
                    (from..NAN_ROUNDS).contains(&round) && round.is_multiple_of(2) && dice % 4 == 0,
                ),
            )
        };
        let (Meaning::Input(input) | Meaning::Private(_, input)) = meaning else {
            return match meaning {
                Meaning::Probe { is_object: true } => BitVec::int(width, self.first_object),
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

impl Prover<'_, '_> {
    pub(super) fn sampler(&self, round: u64) -> Sampler {
        let first_object = self.setup.globals.len() as u64 + 1;
        Sampler {
            round,
            first_object,
            pointers: self.encoding.src.pointer_arguments.iter().copied().collect(),
            bound: None,
        }
    }

    /// Evaluates under `model`, completed by `sampler`. Gives the model with all that was looked up.
    pub(super) fn evaluate<R>(
        &self,
        model: Model,
        sampler: &Sampler,
        work: impl FnOnce(&mut dyn FnMut(Term) -> BitVec) -> R,
    ) -> (R, Model) {
        let model = RefCell::new(model);
        let mut evaluator = Evaluator::new(|symbol, operands: &[BitVec], width| {
            let fill = || sampler.value(self.world.meaning(symbol), symbol, operands, width);
            model.borrow_mut().0.entry((symbol, operands.to_vec())).or_insert_with(fill).clone()
        });
        let result = work(&mut |term| evaluator.value(term));
        drop(evaluator);
        (result, model.into_inner())
    }

    /// `model` and `sampler` as one model, if `condition`, the hypotheses and the axioms hold on it.
    pub(super) fn completed(
        &mut self,
        model: Model,
        sampler: &Sampler,
        condition: Term,
    ) -> Option<Model> {
        let axioms = self.axioms_with(condition);
        let mut all = self.hypotheses.iter().chain(&axioms).chain([&condition]);
        let (holds, model) =
            self.evaluate(model, sampler, |value| all.all(|it| value(*it).all_set()));
        holds.then_some(model)
    }

    /// Looks for a test input on which `condition` and the hypotheses hold.
    pub(super) fn test(&mut self, condition: Term) -> Option<Model> {
        let bounds =
            std::iter::once_with(|| bounds_in(condition)).flatten().map(|it| (0, Some(it)));
        let rounds = (0..ROUNDS).map(|round| (round, None)).chain(bounds);
        self.test_on(condition, Program::new(&[condition]), rounds)
    }

    /// The same with many more inputs, all of corner values.
    pub(super) fn test_corners(&mut self, condition: Term) -> Option<Model> {
        let program = Program::new(&[condition]);
        let rounds = (ROUNDS..).take(CORNER_EFFORT / program.size());
        self.test_on(condition, program, rounds.map(|round| (round, None)))
    }

    fn test_on(
        &mut self,
        condition: Term,
        mut program: Program,
        rounds: impl Iterator<Item = (u64, Option<BitVec>)>,
    ) -> Option<Model> {
        let (started, mut sampler, world) = (Instant::now(), self.sampler(0), self.world);
        let (mut found, mut hypotheses) = (None, None);
        for input in rounds.take_while(|_| !world.budget.is_spent()) {
            (sampler.round, sampler.bound) = input;
            let lookup = |symbol, operands: &[BitVec], width| {
                sampler.value(world.meaning(symbol), symbol, operands, width)
            };
            if !program.holds(lookup)
                || !hypotheses.get_or_insert_with(|| Program::new(&self.hypotheses)).holds(lookup)
            {
                continue;
            }
            found = self.completed(Model::default(), &sampler, condition);
            if found.is_some() {
                break;
            }
        }
        self.tools.stats.testing += started.elapsed();
        found
    }

    /// Whether `condition` and the hypotheses hold on one of the first test inputs.
    pub(super) fn is_plainly_possible(&self, condition: Term) -> bool {
        (0..4).any(|round| {
            let sampler = self.sampler(round);
            let mut quick = Evaluator::new(|symbol, operands: &[BitVec], width| {
                sampler.value(self.world.meaning(symbol), symbol, operands, width)
            });
            quick.holds(condition) && self.hypotheses.iter().all(|term| quick.holds(*term))
        })
    }
}
