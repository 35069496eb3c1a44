//! The obligations that simplifying left open.

use super::premises::Notes;
use super::{
    OpenGoal, Skeletons, Witness, choices, payloads, share_of_time, solve, testing, until,
};
use crate::refine::kernel::{Proof, ShapeId, any};
use crate::refine::{Fault, Reason};
use irlaw_smt::solver::Stop;
use irlaw_smt::{Rewriter, Term, post_order};
use irlaw_spec::world::World;
use rustc_hash::FxHashSet;
use std::time::{Duration, Instant};

/// Floats that differ at most in which NaN they are get this share of the time, for testing and again
/// for solving. Such a question is settled at once or hardly ever.
const NAN_SHARE: u32 = 64;
/// But they get this long, if the time allows.
const NAN_TIME: Duration = Duration::from_millis(400);

/// Of more tasks, none is named if time runs out. Their number is then the cause.
const MOST_ADVISED: usize = 64;

const FEW: usize = 8;

/// Obligations that are looked at as one.
struct Task {
    members: Vec<usize>,
    /// That one of them fails under the guess.
    condition: Term,
    shape: ShapeId,
    is_only_nan: bool,
}

fn guessed(proof: &Proof, members: &[usize]) -> Vec<Term> {
    members.iter().map(|at| proof.obligations()[*at].guessed).collect()
}

/// Many obligations that are mostly made of the same terms are solved as one.
fn groups(proof: &Proof, open: Vec<usize>) -> Vec<Vec<usize>> {
    const MANY: usize = 16;
    let size = |members: &[usize]| post_order(&guessed(proof, members)).len();
    let typical = || size(&open[open.len() / 2..][..1]);
    if open.len() < MANY || typical() < 256 || typical() * open.len() < MANY / 2 * size(&open) {
        return open.into_iter().map(|at| vec![at]).collect();
    }
    vec![open]
}

/// Closes all obligations, or finds an input on which one fails.
pub fn discharge(proof: &mut Proof, skeletons: &mut Skeletons) -> Result<Option<Witness>, Reason> {
    let (question, all) = (proof.ledger().question, proof.obligations());
    let mut seen = FxHashSet::default();
    let is_open = |at: &usize| {
        !proof.ledger().is_closed(all[*at].guessed)
            && seen.insert((all[*at].open, all[*at].guessed))
    };
    let open = Vec::from_iter((0..all.len()).filter(is_open));
    question.tools.stats.borrow_mut().obligations += all.len() as u64;
    question.tools.stats.borrow_mut().closed_by_facts += (all.len() - open.len()) as u64;
    let notes = Notes::for_goals(all.iter().map(|it| it.guessed).collect());
    let mut numbers = Rewriter::default();
    let (nans, others): (Vec<usize>, Vec<usize>) = (open.iter()).partition(|at| {
        payloads::differs_only_in_nan(question, all[**at], skeletons, &mut numbers)
    });
    // In a replay, the numbers are known, and only choices are left.
    let doubtful = if question.world.has_given_inputs() { &open } else { &nans };
    if let Some(witness) = payloads::test(proof, &notes, doubtful) {
        question.tools.stats.borrow_mut().refuted_by_testing += 1;
        return Ok(Some(witness));
    }
    let mut tasks = Vec::new();
    for (list, is_only_nan) in [(others, false), (nans, true)] {
        for members in groups(proof, list) {
            if question.world.budget.is_spent() {
                return Err(Stop::Timeout.into());
            }
            let condition = match members[..] {
                [only] => proof.obligations()[only].guessed,
                _ => any(guessed(proof, &members)),
            };
            let shape = solve::note_shape(notes.on(proof.ledger()), condition)?;
            tasks.push(Task { members, condition, shape, is_only_nan });
        }
    }
    // A wrong value makes the plainest counterexample, so it is looked for first.
    let is_value = |task: &Task| {
        let goal = proof.obligations()[task.members[0]].goal.filter(|_| task.members.len() == 1);
        goal.is_some_and(|goal| question.encoding.goals[goal].fault == Fault::Value)
    };
    tasks.sort_by_key(|task| (task.is_only_nan, !is_value(task)));
    // A counterexample without undef is the plainer, whichever goal it is of.
    let mut tested = FxHashSet::default();
    let doubtful = tasks
        .iter()
        .filter(|it| it.condition.is_volatile() && tasks.len() > 1 && tested.insert(it.shape));
    let fails =
        |it: &&Task| testing::test_plainly(notes.on(proof.ledger()), it.condition).is_some();
    let first = doubtful.take(FEW).find(fails).map(|it| it.shape);
    tasks.sort_by_key(|task| Some(task.shape) != first);
    test_and_solve(proof, &notes, &tasks)
}

/// Tests one task of each shape, and then solves them all in order.
fn test_and_solve(
    proof: &mut Proof,
    notes: &Notes,
    tasks: &[Task],
) -> Result<Option<Witness>, Reason> {
    let (tools, mut stuck) = (proof.ledger().question.tools, None);
    for solving in [false, true] {
        let (mut tested, mut nan_deadline) = (FxHashSet::default(), None);
        for task in tasks {
            let is_proved = || proof.ledger().look_up_shape(task.condition) == Some(true);
            if task.members.iter().all(|at| proof.is_settled(*at))
                || (!solving && (!tested.insert(task.shape) || is_proved()))
            {
                continue;
            }
            let deadline = match task.is_only_nan {
                true => *nan_deadline.get_or_insert_with(|| {
                    share_of_time(tools, NAN_SHARE)
                        .max(tools.deadline.get().min(Instant::now() + NAN_TIME))
                }),
                false => tools.deadline.get(),
            };
            if stuck.is_none() && (solving || !task.is_only_nan) && tasks.len() <= MOST_ADVISED {
                tools.open_goal.set(Some(OpenGoal::of(
                    proof.ledger().question,
                    &proof.obligations()[task.members[0]],
                )));
            }
            match until(tools, deadline, || attempt(proof, notes, task, solving)) {
                Ok(None) => {}
                Ok(witness) => {
                    tools.stats.borrow_mut().refuted_by_testing += u64::from(!solving);
                    return Ok(witness);
                }
                Err(Reason::Stopped(Stop::Timeout)) if task.is_only_nan => {
                    stuck = Some(Reason::NanPayloads);
                }
                Err(timeout @ Reason::Stopped(Stop::Timeout)) => return Err(timeout),
                Err(reason) => stuck = stuck.or(Some(reason)),
            }
        }
    }
    if stuck.is_none() {
        tools.open_goal.take();
    }
    stuck.map_or(Ok(None), Err)
}

fn attempt(
    proof: &mut Proof,
    notes: &Notes,
    task: &Task,
    solving: bool,
) -> Result<Option<Witness>, Reason> {
    let premises = notes.on(proof.ledger());
    let model = match solving {
        true => solve::by_shape(premises, task.condition)?,
        false => testing::test(premises, task.condition),
    };
    if let Some(model) = model {
        return choices::confirm(proof, notes, &task.members, model);
    } else if solving && task.members.len() > 1 {
        proof.ledger().close_each(&guessed(proof, &task.members));
    }
    Ok(None)
}
