//! Holds irlaw's answers on one pair against the second evaluator, and against Z3.

use super::case::Case;
use crate::oracle::{self, Behaviour, Input, Inputs};
use fastrand::Rng;
use irlaw_checker::refine::{self, Cache, End, Options, Program, Verdict};
use irlaw_smt::Mode;
use irlaw_smt::solver::{Backend, Outcome, run_script};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

const SAMPLES: usize = 48;
/// Giving up is slow, so a pair is left after so many inputs with no answer.
const MOST_GIVEN_UP: usize = 12;
const Z3_TIME: Duration = Duration::from_secs(2);

/// A wrong answer: its kind, and the details.
pub type Fault = (&'static str, String);

pub struct Judgement {
    pub verdict: &'static str,
    /// What agrees with the verdict, or why there is none.
    pub evidence: String,
    pub z3_agrees: bool,
}

pub fn judge(case: &Case, cache: &Cache, with_z3: bool) -> Result<Judgement, Fault> {
    let work = || {
        let verdict = case.verdict(cache);
        let evidence = evidence(case, &verdict)?;
        let z3_agrees = with_z3 && z3_agrees(case, &verdict)?;
        Ok(Judgement { verdict: verdict.name(), evidence, z3_agrees })
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<&str>().map(|text| text.to_string());
        Err(("panic", text.or(panic.downcast_ref::<String>().cloned()).unwrap_or_default()))
    })
}

pub fn samples(inputs: &Inputs, count: usize) -> Vec<Input> {
    let mut rng = Rng::with_seed(1);
    (0..count).filter_map(|_| inputs.sample(&mut rng)).collect()
}

fn evidence(case: &Case, verdict: &Verdict) -> Result<String, Fault> {
    let (pair, options) = (case.pair(), &case.options);
    let inputs = Inputs { program: pair.src, options };
    let is_understood = oracle::knows_all_attributes(pair.tgt.function);
    for input in samples(&inputs, if is_understood { 3 } else { 0 }) {
        interpreters_agree(pair.tgt, options, &input)?;
    }
    Ok(match verdict {
        Verdict::Refuted(found) => {
            match inputs.read(&found.scenario).and_then(|input| oracle::refines(pair, &input)) {
                Some(true) if is_understood => {
                    return Err(("wrong refutation", format!("{:?}", found.scenario)));
                }
                Some(false) => "the counterexample holds",
                _ => "beyond the evaluator",
            }
        }
        Verdict::Proved { .. } | Verdict::Bounded(_) => {
            let all = inputs.all();
            let (is_all, tried) = (all.is_some(), all.unwrap_or_else(|| samples(&inputs, SAMPLES)));
            let mut failures = 0;
            let answers = tried.iter().map(|input| oracle::refines(pair, input));
            let answers = Vec::from_iter(answers.take_while(|answer| {
                failures += usize::from(answer.is_none());
                failures <= MOST_GIVEN_UP
            }));
            if let Some(at) = answers.iter().position(|answer| *answer == Some(false)) {
                return Err(("wrong proof", format!("{:?}", tried[at].scenario(pair.src))));
            }
            match answers.iter().flatten().count() {
                _ if verdict.is_vacuous() => "vacuous",
                0 => "beyond the evaluator",
                count if is_all && count == tried.len() => "all inputs and choices agree",
                _ => "a sample of inputs agrees",
            }
        }
        Verdict::Unknown(why @ refine::Reason::NotConfirmed) => {
            return Err(("unconfirmed counterexample", why.to_string()));
        }
        Verdict::Unknown(why) => return Ok(why.to_string().as_str().into()),
        Verdict::Unsupported { what, .. } => what,
    }
    .into())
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
        Err(error) => return Err(("refused input", format!("{error:?}"))),
    };
    let agree = match (&expected, &found.end) {
        (Behaviour::Undefined, End::Undefined { .. }) => true,
        (Behaviour::Undefined, _) => found.choices.is_some(),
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
    if agree { Ok(()) } else { Err(("wrong run", details())) }
}

/// Z3 gets the formula as it is before the simplifier, in one piece.
fn z3_agrees(case: &Case, verdict: &Verdict) -> Result<bool, Fault> {
    let expected = match verdict {
        Verdict::Refuted(_) => Outcome::Sat,
        Verdict::Proved { .. } | Verdict::Bounded(_) => Outcome::Unsat,
        _ => return Ok(false),
    };
    let Ok(scripts) = refine::export(case.pair(), &case.options, Mode::Fold) else {
        return Ok(false);
    };
    match run_script(Backend::Z3, &scripts[0].1, Instant::now() + Z3_TIME) {
        Outcome::Unknown(irlaw_smt::solver::Stop::Missing(why)) => Err(("no Z3", why)),
        Outcome::Unknown(_) => Ok(false),
        found if found == expected => Ok(true),
        found => Err(("Z3 disagrees", format!("{} against {found:?}", verdict.name()))),
    }
}
