//! A hard condition, taken apart by which of its arguments are undef. Each case then simplifies by
//! itself: with none, the draws are gone, and with one, the instance for that one may serve outright.

use super::premises::Premises;
use super::solve;
use crate::refine::Reason;
use crate::refine::kernel::{Question, cases_of};
use crate::refine::world::Meaning;
use irlaw_smt::lemmas::has_lemmas;
use irlaw_smt::{Model, Op, Term, post_order};
use irlaw_spec::world::{Input, Part};

const MOST_FLAGS: usize = 6;

/// The conditions under which the arguments in `terms` are undef.
pub fn undef_flags(question: &Question, terms: &[Term]) -> Vec<Term> {
    let is_flag = |it: &&Term| {
        matches!(
            question.world.meaning_of(**it),
            Some(Meaning::Input(Input::Argument { part: Part::Undef, .. }))
        )
    };
    terms.iter().filter(is_flag).copied().collect()
}

/// As [`solve::find`]. Undef inputs give the source many more ways to match, so a fault shows sooner
/// without them. If it `is_early`, that case comes first even for an easy condition.
pub fn find(premises: Premises, condition: Term, is_early: bool) -> Result<Option<Model>, Reason> {
    let parts = post_order(&[condition]);
    let flags = undef_flags(premises.question, &parts);
    let is_hard =
        parts.iter().any(|it| has_lemmas(*it) || it.op().is_some_and(Op::is_float_arithmetic));
    let splits = is_hard && flags.len() <= MOST_FLAGS;
    let count = if flags.is_empty() {
        0
    } else if splits {
        usize::MAX
    } else {
        is_early.into()
    };
    for case in cases_of(condition, &flags).take(count) {
        if let Some(model) = solve::find(premises, case)? {
            return Ok(Some(model));
        }
    }
    if splits {
        premises.ledger.close_by_cases(condition, &flags);
    }
    solve::find(premises, condition)
}
