//! The search where nothing may be simplified: it guesses the source's choices, and the solver does
//! all the rest.

use super::{Extent, Finding, Skeletons, Witness, draws, guess, plan, source_tells};
use crate::refine::kernel::{Plan, Problem, Question, RawFormula, all};
use crate::refine::{Reason, Side};
use irlaw_smt::solver::Answer;

/// A replay does not try other places for the source's locals, and cannot tell all that a callee
/// may do. So a pair with either is never refuted here.
pub fn decide(question: &Question) -> Finding {
    let (src, tgt) = (&question.encoding.src, &question.encoding.tgt);
    let is_plain = src.memory.objects.locals.is_empty()
        && src.events.calls.is_empty()
        && tgt.events.calls.is_empty();
    let mut witnesses = Vec::new();
    for plan in [plan::narrowest, plan::widest].iter().take(if is_plain { 1 } else { 2 }) {
        match under(question, &plan(question), &mut witnesses) {
            Ok(None) => {}
            Ok(Some(finding)) => return finding,
            Err(reason) => return Finding::Stuck(reason),
        }
    }
    if is_plain { Finding::Fails(witnesses) } else { Finding::Stuck(Reason::NoGuessServes) }
}

/// The finding under one plan, unless each guess gives a witness.
fn under(
    question: &Question,
    plan: &Plan,
    witnesses: &mut Vec<Witness>,
) -> Result<Option<Finding>, Reason> {
    let problem = Problem::new(question, plan)?;
    let mut wishes = guess::by_structure(&problem, &mut Skeletons::new(question));
    let mut goals = Vec::from_iter(question.encoding.goals.iter().map(|goal| goal.fails.bits()));
    goals.retain(|goal| goal.is_volatile());
    for built in [Some(problem), None] {
        let is_second = built.is_none();
        let problem = built.map_or_else(|| Problem::new(question, plan), Ok)?;
        if is_second && (goals.is_empty() || !draws::pair_anew(&problem, &goals, &mut wishes)) {
            break;
        }
        let first = guess::first(&problem, &wishes);
        let opposite = guess::opposite(&problem, &first);
        let mut formula =
            RawFormula::new(problem, &Vec::from_iter([first].into_iter().chain(opposite)))?;
        match formula.solve() {
            Answer::Unsat => {
                let extent = extent(question, &mut formula)?;
                return Ok(Some(Finding::Holds(formula.finish()?, extent)));
            }
            Answer::Sat(model) => {
                if let Some(finding) = unmodelled(question, &formula)? {
                    return Ok(Some(finding));
                }
                witnesses.push(Witness::of_raw(&formula, model));
            }
            Answer::Unknown(stop) => return Err(stop.into()),
        }
    }
    Ok(None)
}

/// What the source may do that is not modelled, or else what the target may where the source is defined.
fn unmodelled(question: &Question, formula: &RawFormula) -> Result<Option<Finding>, Reason> {
    let (src, tgt) = (&question.encoding.src, &question.encoding.tgt);
    for (side, run, given) in [(Side::Src, src, None), (Side::Tgt, tgt, Some(formula.hypotheses))] {
        for (condition, found) in &run.events.unmodelled {
            match formula.ask(all(given.into_iter().chain([condition.bits()]))) {
                Answer::Unsat => {}
                Answer::Sat(_) => return Ok(Some(Finding::Unmodelled(side, found.clone()))),
                Answer::Unknown(stop) => return Err(stop.into()),
            }
        }
    }
    Ok(None)
}

fn extent(question: &Question, formula: &mut RawFormula) -> Result<Extent, Reason> {
    let finishes = question.encoding.tgt.ending.cut.not().bits();
    let tells = source_tells(question).bits();
    let answer = formula.ask(all([formula.hypotheses, formula.within_bound, finishes, tells]));
    match (answer, formula.rule_out_cuts()) {
        (Answer::Sat(_), _) => Ok(Extent::Some),
        (Answer::Unsat, true) => Ok(Extent::Vacuous),
        (Answer::Unsat, false) => Ok(Extent::NoRunFinishes),
        (Answer::Unknown(stop), _) => Err(stop.into()),
    }
}
