//! Which lemmas and contexts to simplify the obligations by.

use super::{share_of_time, summands, until};
use crate::refine::kernel::{Proof, Refusal};
use irlaw_smt::{Args, Op, Term};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// With more different contexts than this, the passes would cost more than they gain.
const MOST_CONTEXTS: usize = 4;

pub fn simplify(proof: &mut Proof) -> Result<(), Refusal> {
    let tools = proof.ledger().question.tools;
    until(tools, share_of_time(tools, 8), || identify_calls(proof))?;
    proof.simplify();
    until(tools, share_of_time(tools, 4), || summands::identify(proof))?;
    let mut contexts = contexts(proof).into_iter().take(MOST_CONTEXTS);
    contexts.try_for_each(|(context, members)| proof.simplify_within(&context, &members))
}

/// Where a call without effects is proved to be the source's, it gets the source's identity.
/// That is one proof, where each byte that the call writes would need its own.
fn identify_calls(proof: &mut Proof) -> Result<(), Refusal> {
    let encoding = proof.ledger().question.encoding;
    let [src, tgt] = [&encoding.src, &encoding.tgt].map(|run| {
        run.events
            .calls
            .iter()
            .enumerate()
            .filter(|it| it.1.functional && !encoding.given.is_empty())
    });
    for ((src, old), (tgt, new)) in src.zip(tgt) {
        let is_candidate = old.identity() != new.identity() && old.callee == new.callee;
        let Some(lemma) = is_candidate.then(|| proof.call_lemma(src, tgt)).flatten() else {
            continue;
        };
        let ledger = proof.ledger();
        if !ledger.is_closed(lemma) {
            ledger.solve(lemma, ledger.hypotheses())?;
        }
        if ledger.is_closed(lemma) {
            proof.identify_calls(src, tgt)?;
        }
    }
    Ok(())
}

/// Conditions that the goals of many lanes share, such as that an index is in range, each with the
/// indices of those obligations.
fn contexts(proof: &Proof) -> BTreeMap<Vec<Term>, Vec<usize>> {
    let compares = |goal: usize| proof.ledger().question.encoding.goals[goal].items.is_some();
    let goals: Vec<(usize, Args)> = (proof.obligations().iter().enumerate())
        .filter(|(_, it)| it.goal.is_some_and(compares))
        .filter_map(|(at, it)| Some((at, it.guessed.args_of(Op::And)?)))
        .collect();
    let mut users: FxHashMap<Term, usize> = FxHashMap::default();
    goals.iter().flat_map(|goal| &goal.1).for_each(|part| *users.entry(*part).or_default() += 1);
    let is_common = |part: &Term| users[part] >= (goals.len() / 2).max(2);
    let mut groups: BTreeMap<Vec<Term>, Vec<usize>> = BTreeMap::new();
    for (at, parts) in &goals {
        let context = Vec::from_iter(parts.iter().copied().filter(is_common));
        if !context.is_empty() {
            groups.entry(context).or_default().push(*at);
        }
    }
    groups
}
