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
    /// The counterexample has such an input, and the pair is undecided without.
    Undecided,
}

#[derive(Clone, Copy)]
pub struct Triage {
    pub needs: Needs,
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
    let needs = needs(found, |undef: bool, poison: bool| {
        let undef_input = options.undef_input && undef;
        let poison_input = options.poison_input && poison;
        holds(&ask(pair, &Options { undef_input, poison_input, ..*options }))
    });
    let is_only_cause = |fault: &&LlvmFault| {
        let repaired = guarded(|| fault.when_repaired(pair, found, |pair| ask(pair, options)));
        repaired.ok().flatten().is_some_and(|it| holds(&it) == Some(true) && !it.is_vacuous())
    };
    Triage { needs, fault: FAULTS.iter().find(is_only_cause) }
}

/// `holds_with(undef, poison)` tells whether the pair holds if only such inputs are allowed.
fn needs(found: &Counterexample, mut holds_with: impl FnMut(bool, bool) -> Option<bool>) -> Needs {
    if !found.has_undef_input && !found.has_poison_input {
        return Needs::Nothing;
    }
    // Ruling out what the counterexample does not have leaves it standing.
    let without_undef = if found.has_undef_input { holds_with(false, true) } else { Some(false) };
    let without_poison = if found.has_poison_input { holds_with(true, false) } else { Some(false) };
    match (without_undef, without_poison) {
        (Some(true), Some(true)) => Needs::UndefAndPoison,
        (Some(true), _) => Needs::Undef,
        (_, Some(true)) => Needs::Poison,
        _ => match holds_with(false, false) {
            Some(true) => Needs::UndefOrPoison,
            Some(false) => Needs::Nothing,
            None => Needs::Undecided,
        },
    }
}
