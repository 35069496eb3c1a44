//! Refinement: whether one function may stand for another.

mod additions;
mod encode;
mod kernel;
mod options;
mod prove;
mod reason;
mod replay;
mod signature;
mod trips;
mod unchanged;
mod verdict;
mod world;

use encode::{DEFAULT_UNROLL, Encoding, encode};
use irlaw_smt::solver::{Query, Solver, Stop, smtlib};
use irlaw_smt::{BitVec, Bool, Mode, Term, scope, term_count};
use irlaw_spec::fault::{self, Unsupported};
use irlaw_spec::layout::{Endian, Policy};
use irlaw_spec::setup::{Setup, Target, has_second_numbering};
use irlaw_spec::world::{Input, Role};
use prove::{Finding, Prover, Tools, Witness};
use replay::{Inputs, Replay};
use std::time::Instant;
use world::Symbolic;

pub use kernel::{Bounded, Proved};
pub use options::{Options, Pair, Program, Side};
pub use prove::Cache;
pub use reason::{Bound, Reason, Turns};
pub use replay::{RunError, replay, run};
pub use unchanged::is_unchanged;
pub use verdict::*;

/// The stack that a thread needs to check a pair. Reading memory recurses over its history.
pub const STACK_BYTES: usize = 1 << 29;

fn target(program: Program, options: &Options, vscale: u32) -> Target {
    let own = if program.module.layout.big_endian { Endian::Big } else { Endian::Little };
    let policy = Policy {
        endian: options.endian.unwrap_or(own),
        padding: options.padding,
        padding_at: options.padding_at,
    };
    Target { policy, vscale, undef_input: options.undef_input, poison_input: options.poison_input }
}

fn unsupported(side: Side, found: Unsupported) -> Verdict {
    Verdict::Unsupported { what: found.what, place: Place { side, span: found.span } }
}

fn refusal((side, stop): (Side, fault::Stop)) -> Verdict {
    match stop {
        fault::Stop::Unsupported(found) => unsupported(side, found),
        fault::Stop::Exhausted => Verdict::Unknown(
            if world::is_out_of_memory() { Stop::TooLarge } else { Stop::Timeout }.into(),
        ),
    }
}

fn setup<'a>(pair: Pair<'a>, options: &Options, vscale: u32) -> Result<Setup<'a>, Verdict> {
    signature::same_types(pair)?;
    let programs = [pair.src, pair.tgt].map(|program| (program.module, program.function));
    Setup::new(&programs, target(pair.src, options, vscale)).map_err(|(role, found)| {
        unsupported(if role == Role::Src { Side::Src } else { Side::Tgt }, found)
    })
}

/// Checks whether the target refines the source, under one byte order and one padding policy.
pub fn check(pair: Pair, options: &Options, solver: &mut dyn Solver, cache: &Cache) -> Outcome {
    let tools = Tools {
        solver,
        cache,
        deadline: Instant::now() + options.timeout,
        stats: Stats::default(),
    };
    let mut check = Check {
        pair,
        options,
        tools,
        follows_source: false,
        depends_on_endian: false,
        depends_on_padding: false,
    };
    let (vscales, bound) = signature::vscales(pair, options.max_vscale);
    let (mut vacuous, mut bounds, mut undecided) = (true, Vec::from_iter(bound), None);
    for vscale in vscales {
        match check.under_either_numbering(vscale) {
            Verdict::Proved(here) => vacuous &= here.vacuous,
            Verdict::Bounded(bound) if bounds.contains(&bound.bounds[0]) => {}
            Verdict::Bounded(bound) => bounds.extend(bound.bounds),
            unknown @ Verdict::Unknown(_) => undecided = undecided.or(Some(unknown)),
            verdict => {
                undecided = Some(verdict);
                break;
            }
        }
    }
    let verdict =
        undecided.or_else(|| additions::unjustified(pair)).unwrap_or_else(|| {
            match bounds.is_empty() {
                true => Verdict::Proved(Proved { vacuous }),
                false => Verdict::Bounded(Bounded { bounds }),
            }
        });
    Outcome {
        verdict,
        depends_on_endian: check.depends_on_endian,
        depends_on_padding: check.depends_on_padding,
        stats: check.tools.stats,
    }
}

struct Check<'a> {
    pair: Pair<'a>,
    options: &'a Options,
    tools: Tools<'a>,
    follows_source: bool,
    depends_on_endian: bool,
    depends_on_padding: bool,
}

impl Check<'_> {
    /// A counterexample may only show that the wrong locals of the two sides were paired. It stands
    /// if a second pairing fails too.
    fn under_either_numbering(&mut self, vscale: u32) -> Verdict {
        let Pair { src, tgt } = self.pair;
        let mut verdict = |follows_source| {
            self.follows_source = follows_source;
            scope(Mode::Simplify, || self.at(vscale, None))
        };
        let fails = |verdict: &Verdict| match verdict {
            Verdict::Unknown(cause) => *cause == Reason::Unpaired,
            verdict => matches!(verdict, Verdict::Refuted(_)),
        };
        match verdict(false) {
            first if fails(&first) && has_second_numbering(src.function, tgt.function) => {
                Some(verdict(true)).filter(|second| !fails(second)).unwrap_or(first)
            }
            first => first,
        }
    }

    /// Checks one vscale, and with `fixed` one value of an argument.
    fn at(&mut self, vscale: u32, fixed: Option<(Input, BitVec)>) -> Verdict {
        let (started, mut world) = (Instant::now(), Symbolic::new(None, self.tools.deadline));
        world.fixed = fixed;
        let verdict = setup(self.pair, self.options, vscale).and_then(|mut setup| {
            setup.follows_source = self.follows_source;
            let encoding = encode(&world, &setup, self.pair, self.options, 0).map_err(refusal)?;
            self.tools.stats.encoding += started.elapsed();
            self.tools.stats.obligations += encoding.trivial;
            self.tools.stats.closed_by_simplifier += encoding.trivial;
            self.depends_on_endian |= encoding.src.used_endian || encoding.tgt.used_endian;
            self.depends_on_padding |= encoding.src.used_padding || encoding.tgt.used_padding;
            Ok(self.decide(&world, &setup, &encoding))
        });
        self.tools.stats.terms += term_count() as u64;
        verdict.unwrap_or_else(|verdict| verdict)
    }

    fn decide<'w>(
        &mut self,
        world: &'w Symbolic<'w>,
        setup: &'w Setup<'w>,
        encoding: &'w Encoding<'w, Term>,
    ) -> Verdict {
        let trips = if world.fixed.is_none() { trips::trips(world, encoding) } else { None };
        for (input, value) in trips
            .iter()
            .flat_map(|trips| trips.values.iter().map(|value| (trips.input, value.clone())))
        {
            match scope(Mode::Simplify, || self.at(setup.target.vscale, Some((input, value)))) {
                Verdict::Proved { .. } => {}
                verdict => return verdict,
            }
        }
        let mut prover = Prover::new(world, setup, encoding, &mut self.tools);
        let finding = match &trips {
            Some(trips) => prover.refines_where(&trips.otherwise),
            None => prover.refines(),
        };
        let witness: Witness = match finding {
            // The check of all inputs says whether the bounds were reached.
            Finding::Holds if world.fixed.is_some() => {
                return Verdict::Proved(Proved { vacuous: false });
            }
            Finding::Stuck(stop) => return Verdict::Unknown(stop.into()),
            Finding::Unmodelled(side, found) => return unsupported(side, found),
            Finding::Holds => return Self::qualify(&mut prover, encoding, self.options),
            Finding::Fails(witness) => witness,
        };
        let started = Instant::now();
        let irrelevant =
            prover.irrelevant_arguments(&witness, self.pair.src.function.parameters.len());
        let mut models = vec![prover.shrink(&witness), witness.model];
        models.dedup();
        let models: Vec<_> =
            models.into_iter().map(|model| prover.with_guessed_choices(model)).collect();
        let replay = Replay { setup, pair: self.pair, options: self.options };
        let mut verdict = models
            .iter()
            .find_map(|model| replay.on_inputs(&Inputs::from_model(world, model), &mut self.tools));
        if let Some(Verdict::Refuted(found)) = &mut verdict {
            found.irrelevant = irrelevant;
            if let Some((Input::Argument { index, .. }, _)) = world.fixed {
                found.irrelevant[index as usize] = false;
            }
        }
        self.tools.stats.replaying += started.elapsed();
        verdict.unwrap_or_else(|| Verdict::Unknown(Reason::NotConfirmed))
    }

    /// Says whether a proof is bounded or vacuous.
    fn qualify(prover: &mut Prover, encoding: &Encoding<Term>, options: &Options) -> Verdict {
        let (src, finishes) = (&encoding.src.ending, encoding.tgt.ending.cut.not());
        let is_poison = Bool::all(src.result.iter().map(|lane| lane.poison))
            .and(&Bool::constant(!src.result.is_empty()));
        let tells =
            if encoding.src.memory.writes_outside(src.memory) || !encoding.src.calls.is_empty() {
                Bool::yes()
            } else {
                is_poison.not()
            };
        let (bounded, any_run) =
            (!src.cut.is_surely(false) || !finishes.is_surely(true), finishes.and(&tells));
        let vacuous = prover.is_possible(&any_run) == Ok(false);
        let some_finishes = !bounded || prover.is_possible(&finishes) == Ok(true);
        let [src_bound, tgt_bound] =
            [options.src_unroll, options.tgt_unroll].map(|bound| bound.unwrap_or(DEFAULT_UNROLL));
        let bound = Turns { src: src_bound, tgt: tgt_bound };
        match (bounded && prover.can_be_cut(), some_finishes) {
            (false, _) => Verdict::Proved(Proved { vacuous }),
            (true, true) => Verdict::Bounded(Bounded { bounds: vec![Bound::Loops(bound)] }),
            (true, false) => Verdict::Unknown(Reason::NoRunFinishes(bound)),
        }
    }
}

/// The question as SMT-LIB, in one script for each vscale. Each is unsatisfiable exactly if the
/// rewrite holds there, within the loop bounds.
pub fn export(
    pair: Pair,
    options: &Options,
    mode: Mode,
) -> Result<Vec<(String, String)>, Box<Verdict>> {
    let vscales = signature::vscales(pair, options.max_vscale).0;
    let script = |vscale: u32| {
        let deadline = Instant::now() + options.timeout;
        let (world, setup) = (Symbolic::new(None, deadline), setup(pair, options, vscale)?);
        let encoding = encode(&world, &setup, pair, options, 0).map_err(refusal)?;
        if let Some((_, found)) = encoding.src.unmodelled.first() {
            return Err(unsupported(Side::Src, found.clone()));
        }
        let (mut solver, cache) = (irlaw_smt::solver::Backend::Sat.solver(), Cache::default());
        let mut tools =
            Tools { solver: &mut *solver, cache: &cache, deadline, stats: Stats::default() };
        let (assertions, for_all) =
            Prover::new(&world, &setup, &encoding, &mut tools).whole_query();
        let policy = setup.target.policy;
        let comments = format!(
            "Does @{} refine @{}? It does if this is unsat.\nByte order: {:?}. Padding: {:?}, at {:?}. vscale: {vscale}.\n\
             The assertions say that the source is defined, and that the target is not or gives something else,\n\
             whatever the source chooses.",
            pair.tgt.function.name,
            pair.src.function.name,
            policy.endian,
            policy.padding,
            policy.padding_at
        );
        let name = if vscales.len() > 1 { format!("vscale{vscale}") } else { "refinement".into() };
        Ok((
            name,
            smtlib(Query { assertions: &assertions, for_all: &for_all }, &comments, &|symbol| {
                world.describe(symbol, pair.src.function)
            }),
        ))
    };
    vscales.iter().map(|vscale| scope(mode, || script(*vscale)).map_err(Box::new)).collect()
}
