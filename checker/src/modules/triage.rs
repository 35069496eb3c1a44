//! What a refutation rests on: an undef or poison input, or a fault of LLVM that is known.

use super::faults::{FAULTS, LlvmFault};
use super::guard::guarded;
use super::judge::holds;
use crate::refine::{Counterexample, Options, Pair, Verdict};

/// Which unusual inputs a pair needs in order to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Needs {
    Nothing,
    Undef,
    Poison,
    /// It fails with either, so both must be ruled out.
    UndefOrPoison,
    /// It fails only with both, so ruling out one is enough.
    UndefAndPoison,
}

#[derive(Clone, Copy)]
pub struct Triage {
    pub needs: Needs,
    /// If not, the pair is neither refuted nor shown to hold without what it `needs`.
    pub is_certain: bool,
    /// The known fault that is the only cause.
    pub fault: Option<&'static LlvmFault>,
}

/// `ask` gives the verdict on a pair.
pub(super) fn triage(
    pair: Pair,
    options: &Options,
    found: &Counterexample,
    mut ask: impl FnMut(Pair, &Options) -> Verdict,
) -> Triage {
    let (needs, is_certain) = needs(found, |undef: bool, poison: bool| {
        let undef_input = options.undef_input && undef;
        let poison_input = options.poison_input && poison;
        ask(pair, &Options { undef_input, poison_input, ..*options })
    });
    let is_only_cause = |fault: &&LlvmFault| {
        let repaired = guarded(|| fault.when_repaired(pair, found, |pair| ask(pair, options)));
        repaired.ok().flatten().is_some_and(|it| holds(&it) == Some(true) && !it.is_vacuous())
    };
    Triage { needs, is_certain, fault: FAULTS.iter().find(is_only_cause) }
}

/// `verdict_with(undef, poison)` is the verdict if only such inputs are allowed. With the answer
/// comes whether the pair holds without what it needs.
fn needs(
    found: &Counterexample,
    mut verdict_with: impl FnMut(bool, bool) -> Verdict,
) -> (Needs, bool) {
    let mut holds_with = |undef, poison| holds(&verdict_with(undef, poison));
    let (has_undef, has_poison) = (found.has_undef_input, found.has_poison_input);
    if !has_undef && !has_poison {
        return (Needs::Nothing, true);
    }
    // Ruling out what the counterexample does not have leaves it standing.
    let without_undef = if has_undef { holds_with(false, true) } else { Some(false) };
    let without_poison = if has_poison { holds_with(true, false) } else { Some(false) };
    match (without_undef, without_poison) {
        (Some(true), Some(true)) => (Needs::UndefAndPoison, true),
        (Some(true), _) => (Needs::Undef, true),
        (_, Some(true)) => (Needs::Poison, true),
        (None, Some(false)) => (Needs::Undef, false),
        (Some(false), None) => (Needs::Poison, false),
        _ => match holds_with(false, false) {
            Some(false) => (Needs::Nothing, true),
            without_both => (Needs::UndefOrPoison, without_both.is_some()),
        },
    }
}
