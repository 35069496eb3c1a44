//! A loop whose step is an *explicit length*, which `get.vector.length` gives in each turn. Its forms
//! are guessed from a full turn. Each length is then a case of its own, with so many turns of the source.

use super::template::Template;
use crate::refine::Side;
use crate::refine::kernel::induction::{Departure, Induction};
use crate::refine::world::Meaning;
use irlaw_ir::{BlockId, LocalId, Value};
use irlaw_smt::{Bits, Term, post_order};
use irlaw_spec::call::{IDLE_LANES, greatest_length};
use irlaw_spec::world::Input;

/// A call of `get.vector.length` in a header of the target.
#[derive(Clone, Copy)]
pub struct Length {
    pub result: LocalId,
    /// How many elements are left.
    count: LocalId,
    pub most: u32,
}

/// Conditions, and the length under them if that is known.
pub type Case = (Vec<Term>, Option<u32>);

impl Length {
    pub fn at(kernel: &Induction, header: BlockId) -> Option<Length> {
        const MOST_LANES: u64 = 1024;
        let outline = kernel.outline(Side::Tgt);
        outline.locals(header).find_map(|result| {
            let call = outline.function.definition(result)?.operation.call()?;
            let most = greatest_length(call, kernel.setup.env.target.vscale)?;
            let Value::Local(count) = call.arguments[0].0.value else { return None };
            (most <= MOST_LANES).then_some(Length { result, count, most: most as u32 })
        })
    }
}

/// Splits `case` by the value of `term`, which is meant to lie in `values`. The last part is the rest.
fn by_value(
    mut case: Vec<Term>,
    term: Term,
    values: impl Iterator<Item = u64>,
    length: impl Fn(u64) -> u32,
) -> Vec<Case> {
    let mut cases = Vec::new();
    for value in values {
        // The bounds make it plain that nothing is left between two values.
        let (is_within, is_equal) = (term.is_below(value + 1).bits(), term.is(value).bits());
        cases.push(([&case[..], &[is_within, is_equal]].concat(), Some(length(value))));
        cases.push(([&case[..], &[is_within, is_equal.not()]].concat(), None));
        case.push(is_within.not());
    }
    cases.push((case, None));
    cases
}

/// The cases of a departure. Without an explicit length there is only one.
pub fn cases(kernel: &Induction, departure: &Departure, from: Option<&Template>) -> Vec<Case> {
    let split = |template: &Template| {
        let Length { result, count, most } = template.counter.length?;
        let (computed, at_cut) = (&departure.target().values, template.cut.relation()?);
        let value =
            |it| Some(computed.get(&it).or(at_cut.points[1].values.get(&it))?.lanes[0].bits);
        let (result, count) = (value(result)?, value(count)?);
        let is_idle = |it: &Term| {
            matches!(kernel.world.meaning_of(*it), Some(Meaning::Input(Input::Setting(IDLE_LANES))))
        };
        let fits = count.is_below(u64::from(most) + 1).bits();
        let mut cases = match post_order(&[result]).into_iter().rfind(is_idle) {
            Some(idle) => by_value(vec![fits.not()], idle, 0..1 << idle.width(), |it| {
                if it < most.div_ceil(2).into() { most - it as u32 } else { most }
            }),
            None => vec![(vec![fits.not()], Some(most))],
        };
        cases.extend(by_value(vec![fits], count, 1..u64::from(most) + 1, |it| it as u32));
        Some(cases)
    };
    from.and_then(split).unwrap_or_else(|| vec![(Vec::new(), None)])
}
