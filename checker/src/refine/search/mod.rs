//! Looks for a proof or a counterexample. It proposes, and the [`kernel`](super::kernel) checks, so
//! nothing here is trusted.
//!
//! The source's choices are guessed from the target's, the goals are simplified by what the source's
//! being defined says, and those that remain are tested and then solved. The search is deterministic,
//! since a certificate replays its queries.

mod advice;
mod aim;
mod changes;
mod choices;
mod coverage;
mod discharge;
mod draws;
mod generalize;
mod guess;
pub mod induction;
mod payloads;
mod plan;
pub mod positions;
mod premises;
mod sample;
mod shrink;
mod simplify;
mod skeleton;
mod solve;
mod splitting;
mod summands;
mod testing;
pub mod trips;
pub mod unsimplified;
mod uses;
mod witness;

use super::kernel::{Holds, Ledger, Plan, Problem, Proof, Question, Tools};
use super::world::is_out_of_memory;
use super::{Reason, Side};
use irlaw_smt::solver::Stop;
use irlaw_smt::{Bool, Term};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::world::{Input, World};
use premises::Notes;
use rustc_hash::FxHashMap;
use skeleton::Skeletons;
use std::time::Instant;

pub use advice::OpenGoal;
pub use coverage::Coverage;
pub use plan::widest;
pub use witness::Witness;

pub enum Finding {
    Holds(Holds, Extent),
    /// Inputs on which the rewrite seems to fail, in the order in which to replay them.
    Fails(Vec<Witness>),
    Unmodelled(Side, Unsupported),
    Stuck(Reason),
}

/// How much a proof says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Some,
    /// The source is undefined or poison on every input.
    Vacuous,
    /// No run was found that stays within the loop bounds.
    NoRunFinishes,
}

/// Whether the target refines the source on all runs that stay within the loop bounds. The inputs
/// that `done` has proofs for are left out.
pub fn decide(question: &Question, done: &[Holds]) -> Finding {
    decide_and_cover(question, done, None)
}

/// A first attempt at a proof, for a lemma. No counterexample is needed.
pub fn prove(question: &Question) -> Finding {
    attempt(question, &plan::narrowest(question), &[], None).0
}

/// The same as [`decide`], which also adds to `coverage` if the proof is bounded.
pub fn decide_and_cover(
    question: &Question,
    done: &[Holds],
    mut coverage: Option<&mut Coverage>,
) -> Finding {
    let (first, (can_move, can_unpin)) =
        attempt(question, &plan::narrowest(question), done, coverage.as_deref_mut());
    let Finding::Fails(mut witnesses) = first else { return first };
    if !can_move && !can_unpin {
        return Finding::Fails(witnesses);
    }
    // A replay tries all the source's choices, but for the addresses of its locals.
    witnesses.retain(|_| !can_move);
    match attempt(question, &plan::widest(question), done, coverage).0 {
        Finding::Fails(more) => Finding::Fails(witnesses.into_iter().chain(more).collect()),
        Finding::Stuck(_) if !witnesses.is_empty() => Finding::Fails(witnesses),
        finding => finding,
    }
}

/// Also gives [`Proof::could_be_freer`].
fn attempt(
    question: &Question,
    plan: &Plan,
    done: &[Holds],
    coverage: Option<&mut Coverage>,
) -> (Finding, (bool, bool)) {
    let mut freer = (false, false);
    let search = || {
        let (started, mut skeletons) = (Instant::now(), Skeletons::new(question));
        let problem = Problem::new(question, plan)?;
        let unmodelled = &question.encoding.src.events.unmodelled;
        let conditions = unmodelled.iter().map(|entry| entry.0.bits());
        if let Some(at) = first_possible(problem.bare_ledger(), conditions) {
            return Ok(Finding::Unmodelled(Side::Src, unmodelled[at].1.clone()));
        }
        let mut wishes = guess::by_structure(&problem, &mut skeletons);
        let mut proof = guessed(problem, done, &wishes)?;
        let open = proof.obligations().iter().filter(|it| !proof.ledger().is_closed(it.guessed));
        let open = Vec::from_iter(open.map(|it| it.open).filter(|it| it.is_volatile()));
        if !open.is_empty() && draws::pair_anew(proof.problem(), &open, &mut wishes) {
            proof = guessed(Problem::new(question, plan)?, done, &wishes)?;
        }
        freer = proof.could_be_freer();
        question.tools.stats.borrow_mut().simplifying += started.elapsed();
        conclude(&mut proof, &mut skeletons, coverage)
    };
    (search().unwrap_or_else(Finding::Stuck), freer)
}

/// The problem under these wishes, simplified.
fn guessed<'q>(
    mut problem: Problem<'q>,
    done: &[Holds],
    wishes: &FxHashMap<Term, Term>,
) -> Result<Proof<'q>, Reason> {
    trips::exclude(&mut problem, done)?;
    let guess = guess::first(&problem, wishes);
    let opposite = guess::opposite(&problem, &guess);
    let mut proof = Proof::new(problem, guess, Vec::from_iter(opposite))?;
    simplify::simplify(&mut proof)?;
    Ok(proof)
}

fn conclude(
    proof: &mut Proof,
    skeletons: &mut Skeletons,
    coverage: Option<&mut Coverage>,
) -> Result<Finding, Reason> {
    let question = proof.ledger().question;
    if is_out_of_memory() {
        return Err(Stop::TooLarge.into());
    } else if let Some(witness) = discharge::discharge(proof, skeletons)? {
        return Ok(Finding::Fails(vec![witness]));
    } else if let Some(at) = first_possible(proof.ledger(), proof.unmodelled()) {
        return Ok(Finding::Unmodelled(
            Side::Tgt,
            question.encoding.tgt.events.unmodelled[at].1.clone(),
        ));
    }
    // Only the proof for all inputs says whether the bounds were reached.
    let is_of_argument = matches!(question.world.fixed, Some((Input::Argument { .. }, _)));
    let is_whole = !is_of_argument && !question.world.has_given_inputs() && !question.is_leg;
    let extent = if is_whole { extent(proof) } else { Extent::Some };
    let holds = proof.finish()?;
    if let Some(coverage) = coverage.filter(|_| !is_whole || holds.may_be_cut()) {
        coverage.note_reached(proof.ledger());
        if is_whole {
            coverage.note_near(proof.cut().0);
        }
    }
    Ok(Finding::Holds(holds, extent))
}

/// The index of the first of `conditions` that cannot be closed.
fn first_possible(ledger: &Ledger, mut conditions: impl Iterator<Item = Term>) -> Option<usize> {
    let notes = Notes::default();
    conditions.position(|condition| !matches!(solve::find(notes.on(ledger), condition), Ok(None)))
}

fn is_possible(ledger: &Ledger, condition: Term) -> Result<bool, Reason> {
    Ok(!ledger.is_closed(condition)
        && (testing::is_plainly_possible(ledger, condition)
            || solve::find(Notes::default().on(ledger), condition)?.is_some()))
}

/// That the source has an effect, or a result that is not all poison.
fn source_tells(question: &Question) -> Bool<Term> {
    let (src, result) = (&question.encoding.src, &question.encoding.src.ending.result);
    let is_poison =
        Bool::all(result.iter().map(|lane| lane.poison)).and(&Bool::constant(!result.is_empty()));
    let has_effects = src.writes_outside() || !src.events.calls.is_empty();
    Bool::constant(has_effects).or(&is_poison.not())
}

/// Finds out whether a proof says anything, and tries to show that no run reaches a loop's bound.
fn extent(proof: &mut Proof) -> Extent {
    let of_all_inputs = proof.ledger_of_all_inputs();
    let ledger = of_all_inputs.as_ref().unwrap_or(proof.ledger());
    let (src, tgt) = (&ledger.question.encoding.src, &ledger.question.encoding.tgt);
    let (tells, finishes) = (source_tells(ledger.question), tgt.ending.cut.not());
    let can_be = |condition: Bool<Term>| is_possible(ledger, ledger.reduce(condition.bits()));
    let is_vacuous = can_be(finishes.and(&tells)) == Ok(false);
    let has_loops = !src.ending.cut.is_surely(false) || !finishes.is_surely(true);
    let some_finishes = !has_loops || can_be(finishes) == Ok(true);
    let (ledger, cut) = proof.cut();
    match is_possible(ledger, cut) != Ok(false) {
        true if !some_finishes => Extent::NoRunFinishes,
        _ if is_vacuous => Extent::Vacuous,
        _ => Extent::Some,
    }
}

/// When one of so many parts of the time that is left will have passed.
pub fn share_of_time(tools: &Tools, parts: u32) -> Instant {
    Instant::now() + tools.deadline.get().saturating_duration_since(Instant::now()) / parts
}

pub fn until<R>(tools: &Tools, deadline: Instant, work: impl FnOnce() -> R) -> R {
    let outer = tools.deadline.replace(deadline);
    let result = work();
    tools.deadline.set(outer);
    result
}

/// Whether it rests on the guess alone which of the target's calls without effects the source makes.
pub fn guesses_at_calls(question: &Question) -> bool {
    let given = Vec::from_iter(question.encoding.given.iter().map(Bool::bits));
    !question.source_choices(&given).is_empty()
}
