//! One pair, case by case: the search proves each to the kernel, or finds an input to replay.

mod detail;
mod lockstep;
mod loops;

use super::bounds::{Bounds, has_loop};
use super::enter::with_single_entries;
use super::kernel::{Cache, Case, Cases, Holds, Question, Tools};
use super::numbering::has_second_numbering;
use super::replay::{Inputs, Replay};
use super::search::{self, Coverage, Extent, Finding, Witness, positions, trips};
use super::setup::Variant;
use super::{Blocks, Options, Outcome, Pair, Reason, Verdict, unsupported};
use irlaw_smt::limit;
use irlaw_smt::solver::{Query, Solver, Stop};
use irlaw_spec::environment::Detail;
use std::cell::{Cell, RefCell};
use std::time::Instant;

/// Checks whether the target refines the source, under one byte order and one padding policy.
pub fn check(pair: Pair, options: &Options, solver: &mut dyn Solver, cache: &Cache) -> Outcome {
    let solver = RefCell::new(solver);
    let solve = |query: Query, deadline| solver.borrow_mut().solve(query, deadline);
    let tools = Tools::new(&solve, cache, Instant::now() + options.timeout);
    let (used_endian, used_padding) = (Cell::new(false), Cell::new(false));
    let decide = |pair: Pair| {
        let (repeats_calls, coverage, detail, is_second_look) = Default::default();
        let (tools, used_endian, used_padding) = (&tools, &used_endian, &used_padding);
        let check = Check {
            pair,
            options,
            tools,
            used_endian,
            used_padding,
            repeats_calls,
            coverage,
            detail,
            is_second_look,
        };
        check.in_lockstep().unwrap_or_else(|| check.in_more_and_more_detail())
    };
    let verdict = limit::within(tools.deadline.get(), options.room, || {
        let [src, tgt] = [pair.src, pair.tgt].map(|it| with_single_entries(it.function));
        let pair = pair.with_functions([src.as_ref(), tgt.as_ref()]);
        detail::with_reductions(pair, &tools, |it| detail::with_callees(it, &tools, decide))
    });
    let verdict = verdict.unwrap_or_else(|stop| Verdict::Unknown(stop.into()));
    let is_stopped = matches!(verdict, Verdict::Unknown(Reason::Stopped(Stop::Timeout)));
    Outcome {
        verdict,
        advice: tools.open_goal.take().filter(|_| is_stopped).map(|it| it.to_string()),
        depends_on_endian: used_endian.get(),
        depends_on_padding: used_padding.get(),
        stats: tools.stats.take(),
    }
}

struct Check<'a> {
    pair: Pair<'a>,
    options: &'a Options,
    tools: &'a Tools<'a>,
    used_endian: &'a Cell<bool>,
    used_padding: &'a Cell<bool>,
    repeats_calls: Cell<bool>,
    coverage: RefCell<Coverage>,
    detail: Cell<Detail>,
    /// Whether the pair has been proved in lockstep already.
    is_second_look: Cell<bool>,
}

/// The proof of one case, or the verdict that stands in its way.
type Attempt = Result<(Holds, Extent), Verdict>;

impl Check<'_> {
    fn all_cases(&self) -> Verdict {
        let mut cases = Cases::new(self.pair, self.options);
        let (mut vacuous, mut unknown, mut vscales) = (true, None, cases.open().to_vec());
        let simplifies = !self.options.unsimplified;
        let inducts = simplifies && self.options.finds_own_way() && has_loop(self.pair.src);
        if inducts {
            vscales.sort_unstable();
        }
        let (mut is_bounded, mut has_inducted) = (None, false);
        for (done, &vscale) in vscales.iter().enumerate() {
            let attempt = match inducts {
                true => self.with_loops(&cases, vscale, &mut has_inducted),
                false => self.under_either_numbering(&cases, vscale),
            };
            let turns = || Bounds::of(self.pair, self.options, vscale).greatest();
            let reason = match attempt {
                Ok((_, Extent::NoRunFinishes)) => Some(Reason::NoRunFinishes(turns())),
                Ok((holds, extent)) => {
                    vacuous &= extent == Extent::Vacuous;
                    is_bounded = is_bounded.or(holds.may_be_cut().then(turns));
                    cases.close(holds).err().map(Reason::from)
                }
                // Each vscale costs more than the one before, so those that are done stand as a bound.
                Err(Verdict::Unknown(Reason::Stopped(Stop::Timeout)))
                    if inducts && done > 1 && unknown.is_none() =>
                {
                    cases.limit_vscale(vscales[done - 1]);
                    break;
                }
                Err(Verdict::Unknown(reason)) => Some(reason),
                Err(verdict) => return verdict,
            };
            unknown = unknown.or(reason);
        }
        let unreached = is_bounded
            .filter(|_| simplifies)
            .map_or(Vec::new(), |_| self.coverage.borrow().unreached(self.pair));
        let (has_changed, blocks) = (
            unreached.iter().any(|it| it.1),
            Blocks(unreached.into_iter().map(|it| it.0).collect()),
        );
        let is_hollow = is_bounded
            .filter(|_| has_changed)
            .map(|turns| Reason::Unreached(turns, blocks.clone()));
        match unknown.map_or_else(|| cases.finish(vacuous, blocks).map_err(Reason::from), Err) {
            Ok(verdict @ Verdict::Bounded(_)) => is_hollow.map_or(verdict, Verdict::Unknown),
            verdict => verdict.unwrap_or_else(Verdict::Unknown),
        }
    }

    /// A counterexample may only show that the wrong locals of the two sides were paired. It stands
    /// if a second pairing fails too.
    fn under_either_numbering(&self, cases: &Cases, vscale: u32) -> Attempt {
        let attempt = |follows_source| self.with_any_callees(cases, vscale, follows_source);
        let fails = |attempt: &Attempt| {
            matches!(attempt, Err(Verdict::Refuted(_) | Verdict::Unknown(Reason::Unpaired)))
        };
        let has_second = || has_second_numbering(self.pair.src.function, self.pair.tgt.function);
        match attempt(false) {
            first if fails(&first) && has_second() => {
                Some(attempt(true)).filter(|second| !fails(second)).unwrap_or(first)
            }
            Err(first @ Verdict::Unsupported { .. }) if has_second() => {
                attempt(true).or(Err(first))
            }
            first => first,
        }
    }

    /// Deterministic callees make the plainest counterexamples. If they give none, and the target
    /// repeats a call, the proof must also hold for callees that are not.
    fn with_any_callees(&self, cases: &Cases, vscale: u32, follows_source: bool) -> Attempt {
        let attempt = |tells_calls_apart| {
            let variant = Variant {
                follows_source,
                tells_calls_apart,
                detail: self.detail.get(),
                ..Variant::default()
            };
            self.at_each_position(cases, &Case { vscale, argument: None, variant })
        };
        match attempt(false) {
            Err(first @ Verdict::Unsupported { .. }) if self.repeats_calls.take() => attempt(true)
                .map_err(|it| {
                    if matches!(it, Verdict::Unknown(Reason::Stopped(_))) { it } else { first }
                }),
            first => first,
        }
    }

    fn at_each_position(&self, cases: &Cases, case: &Case) -> Attempt {
        let positions = positions::split(self.pair, self.options);
        if positions.is_empty() || self.options.unsimplified {
            return self.one_case(cases, case);
        }
        let part = |position| self.one_case(cases, &Case { argument: Some(position), ..*case });
        let (parts, extents): (Vec<_>, Vec<_>) =
            positions.into_iter().map(part).collect::<Result<_, _>>()?;
        let holds = Holds::for_any_position(parts).map_err(|it| Verdict::Unknown(it.into()))?;
        Ok((holds, if extents.contains(&Extent::Some) { Extent::Some } else { extents[0] }))
    }

    fn one_case(&self, cases: &Cases, case: &Case) -> Attempt {
        cases.enter(case, self.tools, |question| {
            self.count(question);
            let finding = match self.options.unsimplified {
                true => search::unsimplified::decide(question),
                false => self.search(cases, case, question)?,
            };
            match finding {
                Finding::Holds(holds, extent) => Ok((holds, extent)),
                Finding::Fails(_) if case.variant.tells_calls_apart => {
                    Err(Verdict::Unknown(Reason::NotConfirmed))
                }
                Finding::Fails(witnesses) => Err(self.replay(question, &witnesses)),
                Finding::Unmodelled(side, found) => Err(unsupported(side, found)),
                Finding::Stuck(reason) => Err(Verdict::Unknown(reason)),
            }
        })?
    }

    /// The values of an argument that decides the loops come first, each as a case of its own.
    fn search(&self, cases: &Cases, case: &Case, question: &Question) -> Result<Finding, Verdict> {
        let arguments = if case.argument.is_none() { trips::split(question) } else { Vec::new() };
        let mut done = Vec::new();
        for argument in arguments {
            done.push(self.one_case(cases, &Case { argument: Some(argument), ..*case })?.0);
        }
        let mut coverage = self.coverage.borrow_mut();
        let coverage = (!self.options.only_unrolls).then_some(&mut *coverage);
        Ok(search::decide_and_cover(question, &done, coverage))
    }

    fn count(&self, question: &Question) {
        let (encoding, mut stats) = (question.encoding, self.tools.stats.borrow_mut());
        self.repeats_calls.set(self.repeats_calls.get() || encoding.repeats_calls);
        stats.obligations += encoding.trivial;
        stats.closed_by_simplifier += encoding.trivial;
        for run in [&encoding.src, &encoding.tgt] {
            self.used_endian.set(self.used_endian.get() || run.events.used_endian);
            self.used_padding.set(self.used_padding.get() || run.events.used_padding);
        }
    }

    fn replay(&self, question: &Question, witnesses: &[Witness]) -> Verdict {
        let started = Instant::now();
        let replay = Replay { setup: question.setup, pair: self.pair, options: self.options };
        let verdict = witnesses.iter().find_map(|witness| {
            let inputs = witness.models(question).into_iter();
            let mut inputs = inputs.map(|model| Inputs::from_model(question.world, &model));
            let mut verdict = inputs.find_map(|inputs| replay.on_inputs(&inputs, self.tools))?;
            if let Verdict::Refuted(found) = &mut verdict {
                found.irrelevant = witness.irrelevant_arguments(question, found.irrelevant.len());
            }
            Some(verdict)
        });
        self.tools.stats.borrow_mut().replaying += started.elapsed();
        let is_doubtful = witnesses.iter().all(|witness| witness.is_doubtful);
        let reason = match (self.options.unsimplified, is_doubtful) {
            (true, _) => Reason::NoGuessServes,
            (_, true) => Reason::ChoiceSeenByCallee,
            _ => Reason::NotConfirmed,
        };
        verdict.unwrap_or(Verdict::Unknown(reason))
    }
}
