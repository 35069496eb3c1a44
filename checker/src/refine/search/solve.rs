//! Closes one condition, or finds a model of it. Small queries come first: its shape without the
//! costly operations, then its shape, and then the condition with the hypotheses that models break.

use super::premises::Premises;
use super::sample::Sampler;
use super::{share_of_time, testing, until};
use crate::refine::Reason;
use crate::refine::kernel::{Ledger, ShapeId, View, all};
use crate::refine::world::Meaning;
use irlaw_smt::lemmas::has_lemmas;
use irlaw_smt::solver::{Answer, Stop};
use irlaw_smt::{Bits, Model, Op, Term, post_order};
use irlaw_spec::world::Input;

/// The exact circuit gets this share of the time before reasoning on whole words is tried.
const FIRST_TURN: u32 = 200;
const LARGEST_FOR_INTEGERS: usize = 400;

/// A model of `condition`, the hypotheses and the axioms. If there is none, the condition is closed.
pub fn find(premises: Premises, condition: Term) -> Result<Option<Model>, Reason> {
    if premises.ledger.is_closed(condition) {
        return Ok(None);
    } else if let Some(model) = testing::test(premises, condition) {
        return Ok(Some(model));
    }
    note_shape(premises, condition)?;
    by_shape(premises, condition)
}

pub fn note_shape(premises: Premises, condition: Term) -> Result<ShapeId, Reason> {
    // Of so many hypotheses, most speak of other paths than that of the condition, and fall away.
    const MANY: usize = 32;
    Ok(premises.ledger.shape(
        condition,
        |own| premises.within(own.leaves(), |leaf| own.has(leaf)),
        MANY,
    )?)
}

/// [`find`] for a condition that has been tested, and whose shape has been noted.
pub fn by_shape(premises: Premises, condition: Term) -> Result<Option<Model>, Reason> {
    let (ledger, stats) = (premises.ledger, &premises.question.tools.stats);
    let known = ledger.look_up_shape(condition);
    if known == Some(true) {
        stats.borrow_mut().closed_by_sharing += 1;
        return Ok(None);
    }
    if known.is_none()
        && let Some(model) = in_each_view(premises, condition)?
    {
        return Ok(Some(model));
    }
    let model = match ledger.is_closed(condition) {
        true => None,
        false => lazily(premises, condition, premises.close_to(condition))?,
    };
    stats.borrow_mut().closed_by_solver += u64::from(model.is_none());
    Ok(model)
}

/// Tries to close the shape of `condition`. It may come upon a model by testing.
fn in_each_view(premises: Premises, condition: Term) -> Result<Option<Model>, Reason> {
    let (ledger, tools) = (premises.ledger, premises.question.tools);
    let solve = |view, share| {
        until(tools, share_of_time(tools, share), || ledger.solve_shape(condition, view))
    };
    if let Some(rough) = solve(View::Rough, 2)?.filter(|_| !ledger.is_closed(condition)) {
        if let Some(model) = testing::test_corners(premises, condition) {
            return Ok(Some(model));
        } else if matches!(rough, Answer::Sat(_)) && !ledger.hypotheses().is_empty() {
            closes_whatever_floats_give(ledger, condition);
        }
    }
    let parts = post_order(&[condition]);
    let (has_words, has_addresses) =
        (parts.iter().any(|it| has_lemmas(*it)), is_about_addresses(&parts));
    let open = |view, share| {
        (!ledger.is_closed(condition)).then(|| solve(view, share)).transpose().map(Option::flatten)
    };
    let mut answer = open(View::Exact, if has_words || has_addresses { FIRST_TURN } else { 1 })?;
    if matches!(answer, Some(Answer::Unknown(_))) && (has_words || has_addresses) {
        if has_addresses {
            let close = premises.close_to(condition);
            until(tools, share_of_time(tools, 8), || ledger.solve_as_integers(condition, &close))?;
        }
        open(View::Words, 2)?;
        answer = open(View::Exact, 1)?;
    }
    match answer {
        Some(Answer::Unknown(Stop::Timeout)) => Err(Stop::Timeout.into()),
        Some(Answer::Sat(model)) => {
            Ok(testing::completed(premises, model, &Sampler::new(premises.question, 0), condition))
        }
        _ => Ok(None),
    }
}

/// Whether a condition is small, and has several wide sums.
fn is_about_addresses(parts: &[Term]) -> bool {
    let is_wide_sum = |it: &&Term| it.op() == Some(Op::Add) && it.width() >= 32;
    parts.len() <= LARGEST_FOR_INTEGERS && parts.iter().filter(is_wide_sum).count() > 1
}

/// Whether the hypotheses rule out `condition` with its float arithmetic left as free values.
/// A model through that arithmetic is costly, and wasted if a hypothesis then rejects it.
fn closes_whatever_floats_give(ledger: &Ledger, condition: Term) -> bool {
    let (tools, is_free) =
        (ledger.question.tools, |term: Term| term.op().is_some_and(Op::is_float_arithmetic));
    let solve = || ledger.solve_generalized(condition, is_free);
    post_order(&[condition]).into_iter().any(is_free)
        && until(tools, share_of_time(tools, 4), solve) == Answer::Unsat
}

/// Solves with the hypotheses `assumed`. Another, or an axiom, joins only when a model breaks it.
fn lazily(
    premises: Premises,
    condition: Term,
    mut assumed: Vec<Term>,
) -> Result<Option<Model>, Reason> {
    let (axioms, sampler) = (premises.axioms(condition), Sampler::new(premises.question, 0));
    for round in 0.. {
        let model = match premises.ledger.solve(condition, &assumed)? {
            Answer::Unsat => break,
            Answer::Unknown(stop) => return Err(stop.into()),
            Answer::Sat(model) => model,
        };
        let (broken, model) = sampler.evaluate(model, |value| {
            value(condition);
            let mut broken = |terms: &[Term]| {
                Vec::from_iter(terms.iter().copied().filter(|term| value(*term).all_clear()))
            };
            let hypotheses = broken(premises.hypotheses());
            if hypotheses.is_empty() { broken(&axioms) } else { hypotheses }
        });
        if broken.is_empty() {
            return Ok(Some(model));
        }
        assumed.extend(broken);
        // Past a few rounds, all of them cost less than finding them one by one.
        if round == 6 {
            assumed.extend(premises.hypotheses());
        }
    }
    Ok(None)
}

/// A model like `model` whose objects are small and lie at low addresses, if there is one.
pub fn with_small_objects(premises: Premises, condition: Term, model: Model) -> Model {
    let wish = |term: &Term| match premises.question.world.meaning_of(*term)? {
        Meaning::Input(Input::Base) if term.width() > 16 => {
            Some(term.extract(0, 12).is_zero().and(&term.is_below(1 << 24)).bits())
        }
        Meaning::Input(Input::Size) => Some(term.is_below(1 << 17).bits()),
        _ => None,
    };
    let parts = post_order(&[premises.hypotheses(), &[condition]].concat());
    let wishes = Vec::from_iter(parts.iter().filter_map(wish));
    if wishes.iter().all(|wish| model.evaluator().holds(*wish)) {
        return model;
    }
    let wished = all(wishes.into_iter().chain([condition]));
    lazily(premises, wished, premises.hypotheses().to_vec()).ok().flatten().unwrap_or(model)
}
