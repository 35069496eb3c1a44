//! Concrete values for the inputs of a run.

use crate::refine::world::{Meaning, Symbolic, Values, listed_operands};
use irlaw_smt::{BitVec, Bits, Model};
use irlaw_spec::memory::FIRST_LOCAL;
use irlaw_spec::world::{Input, Part};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// What an input is if nobody says: objects of 64 KiB that lie apart, and zero for the rest.
pub fn plain_value(input: Input, operands: &[BitVec], width: u32) -> BitVec {
    let step = 1u64 << (width / 2).min(16);
    let value = match input {
        Input::Base => operands[0].to_u64().unwrap_or(0).wrapping_mul(2 * step),
        Input::Size => 1 << width.div_ceil(2).min(16),
        Input::Placement(number) => {
            (1 << (width.min(40) - 1)) + u64::from(number - FIRST_LOCAL) * step
        }
        Input::ObjectAt => {
            operands[0].to_u64().unwrap_or(0) >> ((operands[0].width() / 2).min(16) + 1)
        }
        _ => 0,
    };
    BitVec::int(width, value)
}

pub type Key = (Input, Vec<BitVec>);

/// Values for some inputs. It notes those that a run asks for, in order.
#[derive(Default)]
pub struct Inputs {
    pub values: FxHashMap<Key, BitVec>,
    pub probes: Vec<(BitVec, BitVec)>,
    pub asked: RefCell<Vec<(Key, BitVec)>>,
}

impl Inputs {
    pub fn from_model(world: &Symbolic, model: &Model) -> Inputs {
        let mut inputs = Inputs::default();
        inputs
            .values
            .extend(world.fixed.clone().map(|(input, value)| ((input, Vec::new()), value)));
        for ((symbol, operands), value) in &model.0 {
            match world.meaning(*symbol) {
                // Where the nth calls differ in their types, the source's result is the first.
                Meaning::Input(input) => {
                    inputs.values.entry((input, operands.clone())).or_insert(value.clone());
                }
                Meaning::Private(side, input) => {
                    let key = (input, listed_operands(input, operands, side));
                    inputs.values.insert(key, value.clone());
                }
                Meaning::Probe { is_object: true } => {
                    let address = model.get(irlaw_smt::Symbol(symbol.0 + 1), &[]);
                    inputs.probes.extend(address.map(|address| (value.clone(), address.clone())));
                }
                _ => {}
            }
        }
        // `--arg undef` rests at zero.
        let undef =
            Vec::from_iter(inputs.values.iter().filter_map(|((input, _), flag)| match *input {
                Input::Argument { index, lane, part: Part::Undef } if flag.all_set() => {
                    Some((index, lane))
                }
                _ => None,
            }));
        for (index, lane) in undef {
            for part in [Part::Bits, Part::Object] {
                inputs.values.remove(&(Input::Argument { index, lane, part }, Vec::new()));
            }
        }
        inputs
    }

    /// Whether this part is set in any argument, byte of memory or result of a call.
    pub fn has(&self, wanted: Part) -> bool {
        self.values.iter().any(|((input, _), value)| match *input {
            Input::Argument { part, .. } | Input::Result { part, .. } | Input::Initial(part) => {
                part == wanted && !value.all_clear()
            }
            _ => false,
        })
    }

    pub fn get(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec {
        let listed = self.values.get(&(input, operands.to_vec()));
        listed.map_or_else(|| plain_value(input, operands, width), |value| value.zext(width))
    }
}

impl Values for Inputs {
    fn value(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec {
        let value = self.get(input, operands, width);
        if !matches!(input, Input::Argument { .. }) {
            self.asked.borrow_mut().push(((input, operands.to_vec()), value.clone()));
        }
        value
    }

    fn listed(&self, input: Input) -> Vec<Vec<BitVec>> {
        let mut listed: Vec<Vec<BitVec>> =
            self.values.keys().filter(|key| key.0 == input).map(|key| key.1.clone()).collect();
        listed.sort();
        listed
    }

    fn probes(&self) -> Vec<(BitVec, BitVec)> {
        self.probes.clone()
    }
}
