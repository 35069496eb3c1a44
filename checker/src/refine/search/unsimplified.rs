//! The search where nothing may be simplified: it guesses the source's choices, and the solver does
//! all the rest.

use super::{Extent, Finding, Skeletons, Witness, draws, guess, plan, source_tells};
use crate::refine::Reason;
use crate::refine::kernel::{Plan, Problem, Question, RawFormula, all};
use irlaw_smt::solver::Answer;

/// With [`Finding::Fails`], each witness may only show that a guess was bad.
pub fn decide(question: &Question) -> Finding {
    let mut witnesses = Vec::new();
    let plans = [plan::narrowest(question), plan::widest(question)];
    let has_locals = !question.encoding.src.memory.objects.locals.is_empty();
    let has_calls = !question.encoding.src.events.calls.is_empty();
    for plan in &plans[..1 + usize::from(has_locals || has_calls)] {
        match under(question, plan, &mut witnesses) {
            Ok(None) => {}
            Ok(Some(finding)) => return finding,
            Err(reason) if witnesses.is_empty() => return Finding::Stuck(reason),
            Err(_) => break,
        }
    }
    Finding::Fails(witnesses)
}

/// The proof under one plan, if a guess gives one.
fn under(
    question: &Question,
    plan: &Plan,
    witnesses: &mut Vec<Witness>,
) -> Result<Option<Finding>, Reason> {
    let problem = Problem::new(question, plan)?;
    let mut wishes = guess::by_structure(&problem, &mut Skeletons::new(question));
    let mut goals = Vec::from_iter(question.encoding.goals.iter().map(|goal| goal.fails.bits()));
    goals.retain(|goal| goal.is_volatile());
    for is_second in [false, true] {
        let problem = Problem::new(question, plan)?;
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
            Answer::Sat(model) => witnesses.push(Witness::of_raw(&formula, model)),
            Answer::Unknown(stop) => return Err(stop.into()),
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
