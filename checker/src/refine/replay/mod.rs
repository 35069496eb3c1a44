//! Running on given inputs: `irlaw run`, and the replay that confirms each counterexample.
//!
//! A run is done with concrete bits. If it meets a choice, it is done again with terms in which only
//! the choices are open, and with no simplifier.

mod choices;
mod concrete;
mod execution;
mod inputs;
mod origin;
mod reader;
mod report;
mod scenario;
mod text;
mod trials;

use super::bounds::Bounds;
use super::encode::{encode, job};
use super::enter::{Entered, with_single_entries};
use super::kernel::{Question, Tools};
use super::search::{self, Finding};
use super::setup::{Setup, Variant};
use super::world::{Stage, Symbolic, Values, is_private, listed_operands};
use super::{
    Execution, Fault, Options, Pair, Place, Program, Reason, Scenario, Side, Verdict, target,
};
use execution::View;
use irlaw_ir::Span;
use irlaw_smt::{BitVec, Bits, Mode, Model, scope};
use irlaw_spec::call::{callee_name, lacks_row};
use irlaw_spec::environment::Detail;
use irlaw_spec::event::Events;
use irlaw_spec::fault::Stop;
use irlaw_spec::vscale::{uses_vscale, vscale_range};
use irlaw_spec::world::Input;
use reader::{Reader, read_number};
use std::time::Instant;
use text::Namer;

use choices::Choices;
use concrete::Concrete;
pub use inputs::{Inputs, plain_value};
pub use trials::LONGEST_TRIAL;

/// How many lanes, and how many steps at most, a trace keeps.
const TRACED_LANES: u64 = 1 << 16;
const TRACED_STEPS: u64 = 2000;

/// How often `irlaw run` takes a back edge if no bound is given.
const RUN_UNROLL: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub enum RunError {
    Input(String),
    Unsupported { what: String, span: Span },
}

fn trace_length(setup: &Setup, program: Program) -> usize {
    let instructions = program.function.body.iter().flat_map(|body| &body.instructions);
    let widest = instructions
        .map(|instruction| setup.env.shapes.lane_count(&instruction.ty))
        .max()
        .unwrap_or(1);
    (TRACED_LANES / widest.max(1)).clamp(16, TRACED_STEPS) as usize
}

/// The inputs that a scenario gives.
struct Given<'g> {
    inputs: &'g Inputs,
    others: &'g std::collections::BTreeMap<String, BitVec>,
    namer: &'g Namer<'g>,
    /// A function that runs alone takes the settings of either side.
    alone: Option<Side>,
}

impl Values for Given<'_> {
    fn value(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec {
        let own = self.alone.filter(|_| is_private(input));
        let own = own.map(|side| listed_operands(input, &operands[..operands.len() - 1], side));
        let operands = own.as_deref().unwrap_or(operands);
        let other = (!self.others.is_empty())
            .then(|| self.others.get(&self.namer.key(input, operands)))
            .flatten();
        other.map_or_else(|| self.inputs.get(input, operands, width), |value| value.zext(width))
    }

    fn listed(&self, input: Input) -> Vec<Vec<BitVec>> {
        self.inputs.listed(input)
    }

    fn probes(&self) -> Vec<(BitVec, BitVec)> {
        self.inputs.probes()
    }
}

fn setting<'s>(scenario: &'s Scenario, key: &str) -> Option<&'s str> {
    scenario.settings.iter().rev().find_map(|setting| setting.strip_prefix(key)?.strip_prefix('='))
}

fn vscale_of(scenario: &Scenario, program: Program) -> Result<u32, String> {
    let least = vscale_range(program.function).map_or(1, |range| range.0);
    let given = setting(scenario, "vscale").map_or(Some(least), |text| {
        text.parse().ok().filter(|vscale| (1..=1 << 16).contains(vscale))
    });
    given.ok_or_else(|| "vscale is a number from 1 to 65536".into())
}

/// The function with the calls entered that the scenario lists for `side`, if it lists any.
fn entered(program: Program, scenario: &Scenario, side: Side) -> Result<Option<Entered>, String> {
    let key = ["enter.src", "enter.tgt"][side.index()];
    let enter = |list: &str| {
        let sites: Option<Vec<usize>> = list.split(',').map(|it| it.parse().ok()).collect();
        let cause = "lists calls of exact definitions, each by the index of its instruction";
        sites.and_then(|it| Entered::at(program, &it)).ok_or_else(|| format!("`{key}` {cause}"))
    };
    setting(scenario, key).map(enter).transpose()
}

/// A check may take a target's intrinsic that has no row as any callee, but a run has no value for it.
fn refuse_unknown_intrinsics<B: Bits>(
    program: Program,
    events: &Events<B>,
) -> Result<(), RunError> {
    let instructions = program.function.instructions().iter();
    let calls = instructions.filter_map(|it| Some((it.span, callee_name(it.operation.call()?))));
    let is_made = |span| events.calls.iter().any(|it| it.span == span && !it.path.is_surely(false));
    match calls.filter(|it| lacks_row(it.1)).find(|it| is_made(it.0)) {
        Some((span, name)) => {
            Err(RunError::Unsupported { what: format!("the intrinsic @{name}"), span })
        }
        None => Ok(()),
    }
}

/// Runs one function.
pub fn run(
    program: Program,
    options: &Options,
    scenario: &Scenario,
) -> Result<Execution, RunError> {
    let reducible = with_single_entries(program.function);
    let program = Program { function: reducible.as_ref().unwrap_or(program.function), ..program };
    let side = if setting(scenario, "choices").is_some_and(|it| it.starts_with("tgt")) {
        Side::Tgt
    } else {
        Side::Src
    };
    let entered = entered(program, scenario, side).map_err(RunError::Input)?;
    let program =
        entered.as_ref().map_or(program, |it| Program { function: &it.function, ..program });
    let refusal = |stop: Stop| match stop {
        Stop::Unsupported(found) => RunError::Unsupported { what: found.what, span: found.span },
        Stop::Interrupted => RunError::Unsupported {
            what: "a run that takes this much time or memory".into(),
            span: program.function.span,
        },
    };
    let target = target(
        program,
        &Options { undef_input: true, poison_input: true, ..options.clone() },
        vscale_of(scenario, program).map_err(RunError::Input)?,
        Detail::Full,
    );
    let setup = Setup::alone(program, target, Bounds::fixed(options))
        .map_err(|found| refusal(Stop::Unsupported(found)))?;
    if let Some(parameter) = program
        .function
        .parameters
        .iter()
        .find(|parameter| setup.env.shapes.pieces(&parameter.ty).is_err())
    {
        return Err(RunError::Unsupported {
            what: format!("the type {}", parameter.ty),
            span: parameter.span,
        });
    }
    let reader = Reader::read(&setup, program.function, scenario).map_err(RunError::Input)?;
    let namer = reader.namer();

    let given =
        Given { inputs: &reader.inputs, others: &reader.others, namer: &namer, alone: Some(side) };
    let mut job = job(&setup, Side::Src, trace_length(&setup, program));
    job.unroll_if_certain = options.src_unroll.unwrap_or(RUN_UNROLL);
    let deadline = Instant::now() + options.timeout;
    let world = Concrete::new(&given, deadline);
    let run = irlaw_symbolic::run(&world, &setup.env, job).map_err(refusal)?;
    if !world.chose.get() {
        refuse_unknown_intrinsics(program, &run.events)?;
        return Ok(View {
            program,
            run: &run,
            namer: &namer,
            value: &BitVec::clone,
            is_undef: &|_| false,
        }
        .execution(None));
    }
    scope(Mode::Fold, || {
        let world = Symbolic::new(Some(&given), deadline);
        world.act_as(Side::Src);
        let run = irlaw_symbolic::run(&world, &setup.env, job).map_err(refusal)?;
        refuse_unknown_intrinsics(program, &run.events)?;
        let (mut choices, variables) =
            (Choices { world: &world, model: Model::default() }, world.choices_of(Side::Src));
        for entry in setting(scenario, "choices")
            .unwrap_or_default()
            .split(',')
            .filter(|entry| !matches!(*entry, "" | "tgt"))
        {
            let (at, value) = entry
                .split_once(':')
                .and_then(|(at, value)| Some((at.parse::<usize>().ok()?, value)))
                .ok_or_else(|| {
                    RunError::Input(format!("the choice `{entry}` is not NUMBER:VALUE"))
                })?;
            if let Some((choice, symbol)) = variables
                .get(at.wrapping_sub(1))
                .and_then(|choice| Some((choice, choice.symbol()?)))
            {
                choices.model.set(
                    symbol,
                    &[],
                    read_number(value, choice.width()).map_err(RunError::Input)?,
                );
            }
        }
        if setting(scenario, "choices").is_none() {
            choices.unsettle(&run);
        }
        Ok(choices.with(|value, is_undef| {
            View { program, run: &run, namer: &namer, value, is_undef }
                .execution(choices.setting(Side::Src))
        }))
    })
}

/// The pair and its settings, for a replay.
pub struct Replay<'r> {
    pub setup: &'r Setup<'r>,
    pub pair: Pair<'r>,
    pub options: &'r Options,
}

impl Replay<'_> {
    /// Runs both sides on `inputs`. Gives the verdict if the rewrite fails there whatever the source
    /// chooses. Without `tools`, it gives none where there are choices.
    pub fn verdict(
        &self,
        given: &dyn Values,
        namer: &Namer,
        tools: Option<&Tools>,
    ) -> Option<Verdict> {
        let (setup, pair, trace) = (
            self.setup,
            self.pair,
            trace_length(self.setup, self.pair.src).min(trace_length(self.setup, self.pair.tgt)),
        );
        // A replay gets all the time there is, since a counterexample is worth more than `unknown`.
        let deadline = irlaw_smt::limit::at_the_latest(Instant::now() + self.options.timeout);
        let world = Concrete::new(given, deadline);
        let out_of_time =
            || (Instant::now() >= deadline).then_some(Verdict::Unknown(Reason::ReplayOutOfTime));
        let Ok(encoding) = encode(&world, setup, pair, trace) else {
            return out_of_time();
        };
        if !world.chose.get() {
            return self.report(&encoding, namer, &BitVec::clone, &|_| false, [None, None]);
        }
        let tools = tools?;
        scope(Mode::Fold, || {
            let world = Symbolic::new(Some(given), deadline);
            let Ok(mut encoding) = encode(&world, setup, pair, trace) else {
                return out_of_time();
            };
            let tools = tools.until(deadline);
            let question = Question::new(&world, setup, &encoding, &tools);
            let witnesses = match search::decide(&question, &[]) {
                Finding::Fails(witnesses) => witnesses,
                Finding::Stuck(Reason::NanPayloads) => {
                    return Some(Verdict::Unknown(Reason::ReplayOutOfTime));
                }
                Finding::Stuck(_) => return out_of_time(),
                Finding::Unmodelled(side, found) => return Some(super::unsupported(side, found)),
                Finding::Holds(..) => return None,
            };
            if search::guesses_at_calls(&question) {
                let what =
                    "a call without effects whose inputs depend on undef or another choice".into();
                let place = Place { side: Side::Src, span: pair.src.function.span };
                return Some(Verdict::Unsupported { what, place });
            }
            let mut choices = Choices { world: &world, model: witnesses[0].model() };
            choices.match_first_uses(&question);
            drop(question);
            choices.bring_closer(&mut encoding.goals);
            choices.with(|value, is_undef| {
                self.report(
                    &encoding,
                    namer,
                    value,
                    is_undef,
                    [Side::Src, Side::Tgt].map(|side| choices.setting(side)),
                )
            })
        })
    }

    fn counterexample_scenario(&self, namer: &Namer) -> Scenario {
        let scalable = uses_vscale(self.pair.src.module, self.pair.src.function)
            || uses_vscale(self.pair.tgt.module, self.pair.tgt.function);
        namer.scenario(self.pair.src.function, scalable.then_some(self.setup.env.target.vscale))
    }

    pub fn on_inputs(&self, inputs: &Inputs, tools: &Tools) -> Option<Verdict> {
        self.verdict(inputs, &Namer::new(self.setup, inputs), Some(tools))
    }
}

/// How the rewrite fails on `scenario`, if it does with no choice arising. No solver runs.
pub fn replay(pair: Pair, options: &Options, scenario: &Scenario) -> Option<Fault> {
    let [src, tgt] =
        [Side::Src, Side::Tgt].map(|side| entered(pair.side(side), scenario, side).ok());
    let (src, tgt) = (src?, tgt?);
    let pair = Pair {
        src: src.as_ref().map_or(pair.src, |it| Program { function: &it.function, ..pair.src }),
        tgt: tgt.as_ref().map_or(pair.tgt, |it| Program { function: &it.function, ..pair.tgt }),
    };
    let setup = super::setup(
        pair,
        options,
        vscale_of(scenario, pair.src).ok()?,
        Variant { detail: Detail::Full, ..Variant::default() },
    )
    .ok()?;
    let reader = Reader::read(&setup, pair.src.function, scenario).ok()?;
    let namer = reader.namer();
    let given =
        Given { inputs: &reader.inputs, others: &reader.others, namer: &namer, alone: None };
    match (Replay { setup: &setup, pair, options }).verdict(&given, &namer, None)? {
        Verdict::Refuted(found) => Some(found.fault),
        _ => None,
    }
}
