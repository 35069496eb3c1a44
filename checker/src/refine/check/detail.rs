//! A pair is checked coarsely first. If that does not decide it, and its callees or its fast-math flags
//! mean more at another level of detail, it is checked again there. Last, its callees are entered.

use super::Check;
use crate::refine::enter::{self, Entered};
use crate::refine::replay::Replay;
use crate::refine::search::{share_of_time, until};
use crate::refine::setup::Variant;
use crate::refine::{Pair, Reading, Reason, Verdict, additions, reduction, setup, signature};
use irlaw_ir::Flags;
use irlaw_smt::solver::Stop;
use irlaw_spec::call::details;
use irlaw_spec::environment::Detail;
use std::collections::BTreeSet;
use std::time::Instant;

use crate::refine::kernel::Tools;

fn is_open(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Unknown(_) | Verdict::Unsupported { .. })
}

/// If `verdict` ran out of a share of the time, and nothing else has used the rest, `again` gets it.
fn with_time_left(verdict: Verdict, tools: &Tools, again: impl FnOnce() -> Verdict) -> Verdict {
    let is_cut_short = matches!(verdict, Verdict::Unknown(Reason::Stopped(Stop::Timeout)));
    if is_cut_short && Instant::now() < tools.deadline.get() { again() } else { verdict }
}

/// The verdict of `decide` on the pair with its float reductions in integers, if that is a proof for
/// every trip count. A fault that shows on real floats comes before a bounded one.
pub fn with_reductions(pair: Pair, tools: &Tools, decide: impl Fn(Pair) -> Verdict) -> Verdict {
    let Some(functions) = reduction::in_integers(pair) else { return decide(pair) };
    let rewritten = pair.with_functions(functions.each_ref().map(Some));
    match until(tools, share_of_time(tools, 2), || decide(rewritten)) {
        proof @ Verdict::Proved(_) => proof.resting_on(Reading::FloatReduction),
        proof @ Verdict::Bounded(_) => {
            let other = until(tools, share_of_time(tools, 4), || decide(pair));
            if matches!(other, Verdict::Refuted(_) | Verdict::Proved(_)) {
                other
            } else {
                proof.resting_on(Reading::FloatReduction)
            }
        }
        first => match decide(pair) {
            Verdict::Unsupported { .. }
                if matches!(first, Verdict::Unknown(Reason::Stopped(_))) =>
            {
                first
            }
            other => other,
        },
    }
}

/// The verdict of `decide` on the pair, or else on the pair with its callees entered.
pub fn with_callees(pair: Pair, tools: &Tools, decide: impl Fn(Pair) -> Verdict) -> Verdict {
    let Some(entered) = enter::both(pair) else { return decide(pair) };
    let is_inlined = entered[0].sites.len() > entered[1].sites.len();
    let first = until(tools, share_of_time(tools, if is_inlined { 3 } else { 1 }), || decide(pair));
    if !is_open(&first) {
        return first;
    }
    let first = || with_time_left(first, tools, || decide(pair));
    match decide(enter::in_pair(pair, &entered)) {
        Verdict::Refuted(_) if !entered[0].are_plain => first(),
        Verdict::Refuted(mut found) => {
            let sites = entered.iter().zip(["src", "tgt"]).filter(|it| !it.0.sites.is_empty());
            let setting = |(it, side): (&Entered, _)| {
                format!(
                    "enter.{side}={}",
                    Vec::from_iter(it.sites.iter().map(usize::to_string)).join(",")
                )
            };
            found.scenario.settings.extend(sites.map(setting));
            let choices = found.tgt.choices.take().unwrap_or("choices=".into());
            found.tgt.choices = Some(if choices.contains("=tgt") {
                choices
            } else {
                choices.replacen('=', "=tgt,", 1)
            });
            Verdict::Refuted(found)
        }
        verdict @ (Verdict::Proved(_) | Verdict::Bounded(_)) => {
            verdict.resting_on(Reading::CalleeBody)
        }
        timeout @ Verdict::Unknown(Reason::Stopped(_)) => timeout,
        _ => first(),
    }
}

impl Check<'_> {
    pub(super) fn in_more_and_more_detail(&self) -> Verdict {
        let sides = [self.pair.src, self.pair.tgt];
        let has_rewrites = additions::rewrite_flags(self.pair.src) != Flags::NONE;
        let mut levels =
            BTreeSet::from_iter(sides.iter().flat_map(|it| details(it.module, it.function)));
        levels.extend((has_rewrites && levels.is_empty()).then_some(Detail::Attributes));
        // Floats that were reordered keep a solver busy, and a coarse proof of them is quick or never.
        let share = if has_rewrites { 4 } else { 1 };
        let mut verdict = until(self.tools, share_of_time(self.tools, share), || self.all_cases());

        if has_rewrites && is_open(&verdict) {
            verdict = self.on_short_numbers().unwrap_or(verdict);
        }
        for level in levels {
            if is_open(&verdict) {
                self.detail.set(level);
                self.coverage.take();
                // A replay knows the values that a proof does not, and so may fail to confirm.
                verdict = match self.all_cases() {
                    Verdict::Unknown(Reason::NotConfirmed) => verdict,
                    next => next,
                };
            }
        }
        with_time_left(verdict, self.tools, || {
            self.detail.take();
            self.coverage.take();
            self.all_cases()
        })
    }

    /// A refutation that no fast-math flag can excuse.
    fn on_short_numbers(&self) -> Option<Verdict> {
        let vscale = *signature::vscales(self.pair, self.options.max_vscale).0.first()?;
        let setup = setup(self.pair, self.options, vscale, Variant::default()).ok()?;
        let replay = Replay { setup: &setup, pair: self.pair, options: self.options };
        replay.trials_on_short_numbers(self.tools, share_of_time(self.tools, 8))
    }
}
