//! Concrete runs of many lengths. They find a fault that shows only after more turns than can be
//! unrolled.

use super::{Concrete, Inputs, Replay, plain_value};
use crate::refine::encode::encode;
use crate::refine::kernel::Tools;
use crate::refine::setup::Setup;
use crate::refine::world::Values;
use crate::refine::{Pair, Verdict, bounds};
use irlaw_ir::Type;
use irlaw_smt::{BitVec, Bits};
use irlaw_spec::memory::OBJECT_BITS;
use irlaw_spec::world::{Input, Part};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::time::Instant;

/// How often a trial may take a back edge.
pub const LONGEST_TRIAL: u32 = 1 << 16;
/// A length past the first thousand turns.
const LONG: u64 = 1100;
/// A trial that fails is not made shorter than this.
const SHORT: u64 = 16;
/// A trial that fails may only show an unlucky choice of the source. So many are replayed.
const MOST_REPLAYS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Pointers {
    /// Each at the start of an object of its own, or with `true` in its middle.
    Apart(bool),
    /// All in one object, each so many bytes after the one before.
    Spaced(i64),
}

#[derive(Clone, Copy, PartialEq)]
enum Data {
    Zero,
    /// Small numbers in each word of four bytes.
    Small,
    Random,
    /// All bits set, which makes narrow sums overflow soonest.
    Ones,
    /// Floats near 1, of four bytes or of eight.
    Floats,
    /// Floats with few digits, on which no operation rounds. The number tells one such set from another.
    Short(u64),
}

#[derive(Clone, Copy)]
struct Recipe {
    length: u64,
    /// The argument that has the length, if not all integers do. The others are 1.
    counter: Option<u32>,
    pointers: Pointers,
    data: Data,
    /// An argument that is poison.
    poisoned: Option<u32>,
    /// A float argument that is a NaN, or with `true` infinite.
    special: Option<(u32, bool)>,
}

const SHORT_NUMBERS: [f64; 8] = [2.0, 3.0, 1.5, -1.0, 5.0, 0.5, -2.0, 4.0];

fn short_number(ty: &Type, dice: impl std::hash::Hash, special: Option<bool>) -> Option<BitVec> {
    let Type::Float(kind) = ty.scalar() else { return None };
    let dice = irlaw_smt::digest(dice).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61;
    let value = special
        .map_or(SHORT_NUMBERS[dice as usize], |it| if it { f64::INFINITY } else { f64::NAN });
    Some(irlaw_spec::float::literal(irlaw_spec::float::format_of(*kind)?, value))
}

/// The input that a recipe gives.
struct Trial<'t> {
    setup: &'t Setup<'t>,
    pair: Pair<'t>,
    recipe: Recipe,
    /// What the runs have asked for, where that is not plain.
    asked: RefCell<Inputs>,
}

impl Trial<'_> {
    /// Objects lie this many bits apart, and fill a quarter of that. Short runs do with plain ones.
    fn spacing(&self) -> Option<u32> {
        let is_large = |it: &irlaw_spec::global::GlobalObject| it.least_size > 1 << 16;
        let is_plain = self.recipe.length <= 512 && !self.setup.env.globals.iter().any(is_large);
        (!is_plain).then(|| self.setup.env.shapes.pointer_bits().saturating_sub(6).min(32))
    }

    fn own_value(&self, input: Input, operands: &[BitVec], width: u32) -> Option<BitVec> {
        let (number, address_bits) =
            (|at: usize| operands[at].to_u64(), self.setup.env.shapes.pointer_bits());
        let first_object = self.setup.env.globals.len() as u64 + 1;
        let value = match input {
            Input::Base => number(0)? << self.spacing()?,
            Input::Size => 1 << self.spacing()?.saturating_sub(2),
            Input::ObjectAt => number(0)? >> self.spacing()?,
            Input::Argument { index, part: Part::Poison, .. } => {
                (self.recipe.poisoned == Some(index)).into()
            }
            Input::Argument { index, lane, part }
                if self.setup.pointer_arguments.contains(&(index, lane)) =>
            {
                let place =
                    self.setup.pointer_arguments.iter().position(|it| *it == (index, lane))? as i64;
                let middle = self.spacing().map_or(1 << 15, |it| 1 << it.saturating_sub(3));
                let (object, offset) = match self.recipe.pointers {
                    Pointers::Apart(in_middle) => {
                        (first_object + place as u64, if in_middle { middle } else { 0 })
                    }
                    Pointers::Spaced(distance) => (first_object, middle + place * distance),
                };
                let base = self
                    .value(Input::Base, &[BitVec::int(OBJECT_BITS, object)], address_bits)
                    .to_u64()?;
                match part {
                    Part::Object => object,
                    Part::Bits => base.wrapping_add_signed(offset),
                    _ => return None,
                }
            }
            Input::Argument { index, lane, part: Part::Bits } => {
                let ty = &self.pair.src.function.parameters[index as usize].ty;
                if let (Data::Short(seed), Type::Float(_)) = (self.recipe.data, ty.scalar()) {
                    let special = self.recipe.special.filter(|it| it.0 == index).map(|it| it.1);
                    return short_number(ty, (seed, index, lane), special);
                }
                match self.pair.src.function.parameters[index as usize].ty.scalar() {
                    Type::Int(_)
                        if self.recipe.counter.is_none_or(|it| it == index) && width > 1 =>
                    {
                        self.recipe.length
                    }
                    Type::Int(_) => 1,
                    // That is 2 in any format of float.
                    _ => return Some(BitVec::signed_min(width).lshr(&BitVec::int(width, 1))),
                }
            }
            Input::Initial(Part::Bits) => {
                let dice = irlaw_smt::digest((number(0)?, number(1)?))
                    .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                    >> 48;
                let lowest =
                    if self.setup.env.target.policy.endian == irlaw_spec::layout::Endian::Big {
                        3
                    } else {
                        0
                    };
                match self.recipe.data {
                    Data::Small if number(1)? % 4 == lowest => 1 + dice % 100,
                    Data::Zero | Data::Small => 0,
                    Data::Floats if number(1)? % 4 == 3 - lowest => 0x3f,
                    Data::Floats => dice | 0x80,
                    Data::Random => dice,
                    Data::Ones => 0xff,
                    Data::Short(seed) => {
                        let mut types =
                            self.pair.src.function.instructions().iter().map(|it| it.ty.scalar());
                        let ty @ Type::Float(kind) =
                            types.find(|it| matches!(it, Type::Float(_)))?
                        else {
                            return None;
                        };
                        let (size, address) = (u64::from(kind.bits() / 8), number(1)?);
                        let at =
                            if lowest == 0 { address % size } else { size - 1 - address % size };
                        return Some(
                            short_number(ty, (seed, address / size), None)?
                                .extract(8 * at as u32, 8),
                        );
                    }
                }
            }
            _ => return None,
        };
        Some(BitVec::int(width, value))
    }

    /// Whether the source is defined and ends, the objects lie as objects can, and a goal fails.
    fn fails(&self, deadline: Instant) -> bool {
        let world = Concrete::new(self, deadline);
        let Ok(encoding) = encode(&world, self.setup, self.pair, 0) else { return false };
        let count = self.setup.env.globals.len() + self.setup.pointer_arguments.len();
        let objects = Vec::from_iter((1..=count as u64).map(|it| BitVec::int(OBJECT_BITS, it)));
        let is_placed = || {
            encoding
                .src
                .memory
                .objects
                .outside
                .axioms(&objects, true)
                .iter()
                .all(|it| it.is_surely(true))
        };
        let is_modelled =
            [&encoding.src, &encoding.tgt].iter().all(|it| it.events.unmodelled.is_empty());
        !encoding.goals.is_empty() && encoding.src.events.hazards.is_empty() && encoding.src.ending.cut.is_surely(false)
            // Where the source's locals lie is its own choice, which a trial does not vary.
            && encoding.src.memory.objects.locals.is_empty()
            && is_modelled && is_placed()
    }
}

impl Values for Trial<'_> {
    fn value(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec {
        let plain = plain_value(input, operands, width);
        let Some(own) = self.own_value(input, operands, width).filter(|it| *it != plain) else {
            return plain;
        };
        self.asked.borrow_mut().values.insert((input, operands.to_vec()), own.clone());
        own
    }

    fn listed(&self, _: Input) -> Vec<Vec<BitVec>> {
        Vec::new()
    }

    fn probes(&self) -> Vec<(BitVec, BitVec)> {
        Vec::new()
    }
}

/// Lengths around the steps of the target's loops and the constants that it compares with.
fn lengths(pair: Pair, vscale: u32) -> BTreeSet<u64> {
    let ratios = Vec::from_iter(bounds::ratios(pair, vscale).into_iter().map(u64::from));
    let widest = ratios.iter().copied().max().unwrap_or(1);
    let guards = bounds::guards(pair.tgt, vscale)
        .into_iter()
        .filter(|it| *it < u64::from(LONGEST_TRIAL) / 2);
    let near_guards = guards.flat_map(|it| [it, it + 2 * widest]);
    let near_steps = ratios.iter().flat_map(|it| [*it, 2 * it, 3 * it - 1, 2 * widest + it + 1]);
    near_guards.chain(near_steps).chain([1, 2, 3, 10, LONG]).filter(|it| *it > 0).collect()
}

/// The likeliest to show a fault come first, and among those the shortest.
fn recipes(setup: &Setup, pair: Pair) -> Vec<Recipe> {
    let (function, vscale, pointers) =
        (pair.src.function, setup.env.target.vscale, setup.pointer_arguments.len());
    let integers =
        function.parameters.iter().zip(0..).filter(|it| matches!(it.0.ty, Type::Int(2..)));
    let integers = Vec::from_iter(integers.map(|it| Some(it.1)).take(4));
    let counters = [&[None][..], if integers.len() > 1 { &integers[..] } else { &[] }].concat();
    let widest = u64::from(bounds::ratios(pair, vscale).into_iter().max().unwrap_or(1));
    let has_floats =
        function.instructions().iter().any(|it| matches!(it.ty.scalar(), Type::Float(_)));
    let has_length = !integers.is_empty() || pointers > 1;
    let mut ranked = Vec::new();
    for length in if has_length { lengths(pair, vscale) } else { [2 * widest].into() } {
        let is_short = length <= 4 * widest.max(8);
        let mut add = |rank: u8, pointers: Pointers, data: Data, poisoned: Option<u32>| {
            let own = counters.iter().map(|&counter| Recipe {
                length,
                counter,
                pointers,
                data,
                poisoned,
                special: None,
            });
            ranked.extend(own.map(|it| (rank + 3 * u8::from(!is_short), it)));
        };
        let usual = if has_floats { Data::Floats } else { Data::Small };
        for data in [Data::Zero, usual, Data::Random].into_iter().skip(usize::from(!is_short)) {
            add(0, Pointers::Apart(false), data, None);
        }
        add(1, Pointers::Apart(false), Data::Ones, None);
        if is_short {
            add(1, Pointers::Apart(true), usual, None);
        }
        if length == 2 * widest && setup.env.target.poison_input {
            for (index, data) in
                (0..function.parameters.len() as u32).flat_map(|it| [(it, Data::Zero), (it, usual)])
            {
                add(1, Pointers::Apart(false), data, Some(index));
            }
        }
        // A pointer may be the end of another's array, or overlap it by one element.
        let counts =
            [length, length - 1, widest - 1, 1].into_iter().take(if is_short { 4 } else { 1 });
        let distances = BTreeSet::from_iter(
            counts.flat_map(|count| [1, 2, 4, 8].map(|size| (count * size) as i64)),
        );
        for distance in
            distances.into_iter().filter(|it| *it > 0 && pointers > 1).flat_map(|it| [it, -it])
        {
            add(2, Pointers::Spaced(distance), Data::Random, None);
        }
    }
    ranked.sort_by_key(|it| it.0);
    ranked.into_iter().map(|it| it.1).collect()
}

impl Replay<'_> {
    /// A refutation on inputs where no fast-math flag makes a difference, if a few trials find one.
    pub fn trials_on_short_numbers(&self, tools: &Tools, deadline: Instant) -> Option<Verdict> {
        let (setup, pair) = (self.setup, self.pair);
        let floats = pair
            .src
            .function
            .parameters
            .iter()
            .zip(0..)
            .filter(|it| matches!(it.0.ty.scalar(), Type::Float(_)));
        let specials = floats
            .take(8)
            .flat_map(|it| [false, true].map(|is_infinite| Some((it.1, is_infinite))));
        let lengths = Vec::from_iter(
            lengths(pair, setup.env.target.vscale).into_iter().filter(|it| *it <= 64),
        );
        let recipes =
            [None; 12].into_iter().chain(specials).zip(0..).map(|(special, seed)| Recipe {
                length: lengths[seed as usize % lengths.len()],
                counter: None,
                pointers: Pointers::Apart(false),
                data: Data::Short(seed),
                poisoned: None,
                special,
            });
        let trials = recipes.take_while(|_| Instant::now() < deadline).map(|recipe| Trial {
            setup,
            pair,
            recipe,
            asked: RefCell::default(),
        });
        let mut verdicts = trials
            .filter(|it| it.fails(deadline))
            .filter_map(|it| self.on_inputs(&it.asked.take(), tools));
        verdicts.find(|it| matches!(it, Verdict::Refuted(_)))
    }

    /// The verdict on the first trial that fails, among the `most` that there is time for.
    pub fn trials(&self, tools: &Tools, most: usize, deadline: Instant) -> Option<Verdict> {
        let (setup, pair) = (self.setup, self.pair);
        let recipes =
            recipes(setup, pair).into_iter().take(most).take_while(|_| Instant::now() < deadline);
        let failing = |recipe| {
            let trial = Trial { setup, pair, recipe, asked: RefCell::default() };
            trial.fails(deadline).then_some(trial)
        };
        let shortest = |mut trial| {
            let mut passes = 0;
            while let Trial { recipe, .. } = trial
                && recipe.length > (passes + 1).max(SHORT)
            {
                let length = recipe.length.midpoint(passes);
                match failing(Recipe { length, ..recipe }) {
                    Some(shorter) => trial = shorter,
                    None => passes = length,
                }
            }
            trial
        };
        let failing = recipes.filter_map(failing).take(MOST_REPLAYS).map(shortest);
        let mut verdicts = failing.filter_map(|it| self.on_inputs(&it.asked.take(), tools));
        verdicts.find(|it| matches!(it, Verdict::Refuted(_) | Verdict::Unsupported { .. }))
    }
}
