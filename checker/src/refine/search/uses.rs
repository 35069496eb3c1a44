//! From two uses of an undef result to any number. The goals compare two, and each pair of uses may
//! have been matched by another fixed choice of the source. One choice must serve them all.

use super::premises::Notes;
use super::{Witness, choices, solve};
use crate::refine::Reason;
use crate::refine::kernel::{ClaimId, Proof, Uses};
use irlaw_smt::Model;
use rustc_hash::FxHashSet;

/// Up to this many instances, the fixed choices of each are tried with the draws of all.
const FEW: usize = 12;

/// The guesses for one use mostly serve all. Only if they do not are two uses looked at.
pub fn confirm(
    proof: &mut Proof,
    notes: &Notes,
    seeds: &[usize],
    twice: ClaimId,
    model: Model,
) -> Result<Option<Witness>, Reason> {
    let once = proof.open_claim(seeds, Uses::First);
    let fails_once = solve::find(notes.on(proof.ledger()), proof.claim(once).condition)?;
    for (id, model) in [(once, fails_once), (twice, Some(model))] {
        if let Some(model) = model
            && let Some(witness) = choices::guess_anew(proof, notes, id, model)?
        {
            return Ok(Some(witness));
        }
        let close =
            |proof: &Proof, condition| solve::find(notes.on(proof.ledger()), condition).map(drop);
        if proof.settle_for_all_uses(id, &trials(proof, id), close)? {
            return Ok(None);
        }
    }
    Err(Reason::ThirdUse)
}

/// Each instance whose fixed choices are new, with the instances whose draws to try with them.
fn trials(proof: &Proof, id: ClaimId) -> Vec<(usize, Vec<usize>)> {
    let (count, mut seen) = (proof.claim(id).instances.len(), FxHashSet::default());
    let distinct = (0..count).filter(|at| seen.insert(proof.fixed_values(id, *at)));
    let draws = |at: usize| if at == 0 || count <= FEW { 0..count } else { at..at + 1 };
    distinct.map(|at| (at, draws(at).collect())).collect()
}
