//! Makes a counterexample plain: no needless poison or undef, and small numbers.

use crate::refine::kernel::Question;
use crate::refine::world::Meaning;
use irlaw_smt::{BitVec, Bits, Model, Program, Symbol, Term};
use irlaw_spec::world::{Input, Part};

type Key = (Symbol, Vec<BitVec>);

/// About how many terms may be evaluated in all.
const EFFORT: usize = 150_000;

struct Shrinker<'s> {
    model: Model,
    conditions: Program,
    /// An object's address or size that the model lacks is not zero in a replay.
    is_object_property: &'s dyn Fn(Symbol) -> bool,
    tries: usize,
}

impl Shrinker<'_> {
    /// Sets all `keys` by `change`, and keeps that if the failure stays.
    fn attempt(&mut self, keys: &[Key], change: impl Fn(&BitVec) -> BitVec) -> bool {
        let Some(tries) = self.tries.checked_sub(1) else { return false };
        self.tries = tries;
        let old: Vec<Option<BitVec>> = keys
            .iter()
            .map(|key| {
                self.model.0.get_mut(key).map(|value| std::mem::replace(value, change(value)))
            })
            .collect();
        let mut complete = true;
        let stays = self.conditions.holds(|symbol, operands: &[BitVec], width| {
            let value = self.model.get(symbol, operands).cloned();
            complete &= value.is_some() || !(self.is_object_property)(symbol);
            value.unwrap_or_else(|| BitVec::zero(width))
        });
        let stays = stays && complete;
        if !stays {
            self.model.0.extend(
                keys.iter().cloned().zip(old).filter_map(|(key, value)| Some((key, value?))),
            );
        }
        stays
    }

    /// Clears as many of `keys` as it can, by halves.
    fn clear(&mut self, keys: &[Key]) {
        if !keys.is_empty()
            && self.tries > 0
            && !self.attempt(keys, |value| value.like(0))
            && keys.len() > 1
        {
            let (first, second) = keys.split_at(keys.len() / 2);
            self.clear(first);
            self.clear(second);
        }
    }

    /// Tries 1 and -1, and then to clear each bit from the top.
    fn lessen(&mut self, key: &Key, is_size: bool) {
        let (keys, width) = (std::slice::from_ref(key), self.model.0[key].width());
        if self.model.0[key].to_u64().is_some_and(|value| value < 2)
            || self.attempt(keys, |value| value.like(1))
        {
            return;
        }
        if is_size {
            (1..width.min(17)).any(|power| {
                self.attempt(keys, |value| value.like(1 << power).min(value.clone()))
                    && self.model.0[key].to_u64() <= Some(1 << power)
            });
        } else if !self.attempt(keys, |value| value.like(2))
            && !self.attempt(keys, |_| BitVec::ones(width))
        {
            for bit in (0..width.min(128)).rev() {
                if self.model.0[key].test(bit) {
                    self.attempt(keys, |value| {
                        value.xor(&value.like(1).shl(&value.like(bit.into())))
                    });
                }
            }
        }
    }
}

/// A plainer model than `model` on which `conditions` still hold. With none, it stays as it is.
pub fn shrink(question: &Question, model: &Model, conditions: &[Term]) -> Model {
    let conditions = Program::new(&Vec::from_iter(conditions.iter().rev().copied()));
    let tries = EFFORT.checked_div(conditions.size()).map_or(0, |tries| tries.clamp(8, 400));
    let is_object_property = &|symbol| {
        matches!(
            question.world.meaning(symbol),
            Meaning::Input(Input::Base | Input::Size | Input::ObjectAt)
        )
    };
    let mut shrinker = Shrinker { model: model.clone(), conditions, is_object_property, tries };
    let keys = |model: &Model, wanted: &dyn Fn(Input) -> bool| -> Vec<Key> {
        let is_wanted = |symbol: Symbol| matches!(question.world.meaning(symbol), Meaning::Input(input) if wanted(input));
        model
            .0
            .iter()
            .filter(|(key, value)| !value.all_clear() && is_wanted(key.0))
            .map(|entry| entry.0.clone())
            .collect()
    };
    let part = |input: Input| match input {
        Input::Argument { index, lane, part: Part::Bits | Part::Object }
            if question.setup.pointer_arguments.contains(&(index, lane)) =>
        {
            None
        }
        Input::Argument { part, .. }
        | Input::Initial(part)
        | Input::Result { part, .. }
        | Input::Written(part) => Some(part),
        Input::Does(_)
        | Input::Dead
        | Input::ReadOnly
        | Input::OnHeap
        | Input::Freed
        | Input::PaddingPosition(_) => Some(Part::Poison),
        _ => None,
    };
    shrinker
        .clear(&keys(&shrinker.model, &|input| part(input).is_some_and(|part| part != Part::Bits)));
    shrinker.clear(&keys(&shrinker.model, &|input| part(input) == Some(Part::Bits)));
    // A null pointer needs no object, as a rule.
    let has_address = keys(&shrinker.model, &|_| true);
    let has_address = |index, lane| {
        let address = Input::Argument { index, lane, part: Part::Bits };
        let is_it = |key: &Key| matches!(question.world.meaning(key.0), Meaning::Input(it) if it == address);
        has_address.iter().any(is_it)
    };
    shrinker.clear(&keys(&shrinker.model, &|input| {
        matches!(input, Input::Argument { index, lane, part: Part::Object } if !has_address(index, lane))
    }));
    for (is_size, wanted) in [
        (true, &(|input| input == Input::Size) as &dyn Fn(Input) -> bool),
        (false, &|input| part(input) == Some(Part::Bits)),
    ] {
        keys(&shrinker.model, wanted).iter().for_each(|key| shrinker.lessen(key, is_size));
    }
    shrinker.model
}
