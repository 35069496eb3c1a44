//! Holds irlaw's answers on one pair against the second evaluator, and against Z3.

use super::answer::{Answer, Checker};
use super::case::Case;
use crate::oracle::{self, Behaviour, Comparison, Input, Inputs, is_closed};
use fastrand::Rng;
use irlaw_checker::refine::{self, End, Options, Program};
use irlaw_smt::Mode;
use irlaw_smt::solver::{Backend, Outcome, run_script};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

const SAMPLES: usize = 48;
/// Giving up is slow, so a pair is left once so many more inputs have no answer than have one.
const MOST_GIVEN_UP: isize = 12;
const Z3_TIME: Duration = Duration::from_millis(500);
pub const BROKEN_TOOL: &str = "a tool failed";

/// A wrong answer: its kind, and the details.
pub type Fault = (String, String);

pub struct Judgement {
    pub verdict: String,
    /// What agrees with the verdict, or why there is none.
    pub evidence: String,
    /// Whether the evaluator ran both sides to their ends on some input.
    pub is_judged: bool,
    pub z3_agrees: bool,
}

pub fn judge(case: &Case, checker: &Checker, with_z3: bool) -> Result<Judgement, Fault> {
    let work = || {
        let answer = checker.answer(case).map_err(|it| (BROKEN_TOOL.into(), it.to_string()))?;
        let (evidence, is_judged) = evidence(case, &answer)?;
        let z3_agrees = with_z3 && z3_agrees(case, &answer.verdict)?;
        Ok(Judgement { evidence: evidence.into(), verdict: answer.verdict, is_judged, z3_agrees })
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
        Err(("panic".into(), text.or(panic.downcast_ref::<String>().cloned()).unwrap_or_default()))
    })
}

pub fn samples<'a>(inputs: &'a Inputs, count: usize) -> impl Iterator<Item = Input> + 'a {
    let mut rng = Rng::with_seed(1);
    (0..count).filter_map(move |_| inputs.sample(&mut rng))
}

/// What the evaluator makes of some inputs.
#[derive(Default)]
struct Trial {
    refined: usize,
    undefined: usize,
    given_up: usize,
    /// The first difference, as a wrong proof.
    difference: Option<Fault>,
}

fn trial(case: &Case, inputs: impl Iterator<Item = Input>) -> Trial {
    let (pair, mut trial) = (case.pair(), Trial::default());
    for input in inputs {
        match oracle::compare(pair, &input) {
            Some(Comparison::Refines) => trial.refined += 1,
            Some(Comparison::SourceIsUndefined) => trial.undefined += 1,
            Some(Comparison::Differs(difference)) => {
                let details = format!("{:?}, callees {}", input.scenario(pair.src), input.seed);
                trial.difference = Some((format!("wrong proof: {difference}"), details));
            }
            None => trial.given_up += 1,
        }
        let lead = trial.given_up as isize - trial.refined as isize;
        if trial.difference.is_some() || lead > MOST_GIVEN_UP {
            break;
        }
    }
    trial
}

/// What agrees with the answer, and whether the evaluator could judge it.
fn evidence<'a>(case: &Case, answer: &'a Answer) -> Result<(&'a str, bool), Fault> {
    let (pair, options) = (case.pair(), &case.options);
    let inputs = Inputs { program: pair.src, options };
    let is_closed = is_closed(pair.src.function) && is_closed(pair.tgt.function);
    for input in samples(&inputs, if is_closed { 3 } else { 0 }) {
        interpreters_agree(pair.tgt, options, &input)?;
    }
    if let Some(kind) = answer.fault {
        return Err((kind.into(), answer.reason.clone()));
    }
    let beyond = ("beyond the evaluator", false);
    Ok(match (&*answer.verdict, &answer.counterexample) {
        ("refuted", Some(scenario)) if is_closed => {
            let Some(input) = inputs.read(scenario) else { return Ok(beyond) };
            match oracle::compare(pair, &input).map(Comparison::difference) {
                Some(None) if oracle::behaviour(pair.tgt, &input).is_some() => {
                    return Err(("wrong refutation".into(), format!("{scenario:?}")));
                }
                Some(Some(_)) => ("the counterexample holds", true),
                _ => beyond,
            }
        }
        ("refuted", _) => match trial(case, samples(&inputs, SAMPLES)) {
            Trial { difference: Some(_), .. } => ("a sampled input differs too", true),
            Trial { refined: 1.., .. } => ("no sampled input differs", true),
            _ => beyond,
        },
        ("proved" | "bounded", _) => {
            let all = inputs.all();
            let is_all = all.is_some();
            let trial = match all {
                Some(all) => trial(case, all.into_iter()),
                None => trial(case, samples(&inputs, SAMPLES)),
            };
            match trial {
                Trial { difference: Some(fault), .. } => return Err(fault),
                _ if answer.reason == "vacuous" => ("vacuous", trial.refined > 0),
                Trial { given_up: 0, .. } if is_all => ("all inputs and choices agree", true),
                Trial { refined: 1.., .. } => ("a sample of inputs agrees", true),
                Trial { given_up: 0, .. } => ("the source is undefined on each sample", false),
                _ => beyond,
            }
        }
        _ => (&answer.reason, false),
    })
}

/// Whether `irlaw run` gives a result that the evaluator allows.
pub fn interpreters_agree(program: Program, options: &Options, input: &Input) -> Result<(), Fault> {
    let (Some(expected), scenario) = (oracle::behaviour(program, input), input.scenario(program))
    else {
        return Ok(());
    };
    let found = match refine::run(program, options, &scenario) {
        Ok(found) => found,
        Err(refine::RunError::Unsupported { .. }) => return Ok(()),
        Err(error) => return Err(("refused input".into(), format!("{error:?}"))),
    };
    let agree = match (&expected, &found.end) {
        (Behaviour::Undefined(_), End::Undefined { .. }) => true,
        (Behaviour::Undefined(_), _) => found.choices.is_some(),
        (Behaviour::Ends(endings), End::Returned(shown)) => {
            let lanes = shown.iter().flat_map(|shown| &shown.lanes);
            let lanes = lanes.map(|it| it.bits.to_u128().filter(|_| it.poison.is_surely(false)));
            let lanes = Vec::from_iter(lanes);
            endings.iter().any(|ending| ending.result.contains(&lanes))
        }
        _ => false,
    };
    let end = match &found.end {
        End::Returned(Some(shown)) => shown.text.clone(),
        end => format!("{end:?}"),
    };
    let details = || format!("@{} gives {end} on {scenario:?}", program.function.name);
    if agree { Ok(()) } else { Err(("wrong run".into(), details())) }
}

/// Z3 gets the formula as it is before the simplifier, in one piece.
fn z3_agrees(case: &Case, verdict: &str) -> Result<bool, Fault> {
    let expected = match verdict {
        "refuted" => Outcome::Sat,
        "proved" | "bounded" => Outcome::Unsat,
        _ => return Ok(false),
    };
    let basis = case.verdict(&Default::default()).basis();
    let Ok(scripts) = refine::export(case.pair(), &case.options, Mode::Fold, basis) else {
        return Ok(false);
    };
    match run_script(Backend::Z3, &scripts[0].1, Instant::now() + Z3_TIME) {
        Outcome::Unknown(irlaw_smt::solver::Stop::Missing(why)) => Err((BROKEN_TOOL.into(), why)),
        Outcome::Unknown(_) => Ok(false),
        found if found == expected => Ok(true),
        found => Err(("Z3 disagrees".into(), format!("{verdict} against {found:?}"))),
    }
}
