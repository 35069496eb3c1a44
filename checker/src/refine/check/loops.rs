//! A pair with loops: an induction first, then concrete runs, and unrolling last.

use super::{Attempt, Check};
use crate::refine::bounds::has_loop;
use crate::refine::kernel::induction::Obstacle;
use crate::refine::kernel::{Case, Cases, Holds};
use crate::refine::replay::{LONGEST_TRIAL, Replay};
use crate::refine::search::{Extent, induction, share_of_time, until};
use crate::refine::setup::Variant;
use crate::refine::{Verdict, setup, unsupported};

use irlaw_spec::layout::Endian;
use std::time::Instant;

impl Check<'_> {
    /// `has_inducted` says whether an induction has proved the latest vscale.
    pub(super) fn with_loops(
        &self,
        cases: &Cases,
        vscale: u32,
        has_inducted: &mut bool,
    ) -> Attempt {
        let unrolled = || self.under_either_numbering(cases, vscale);
        // Straight code mostly stands for a loop of a few turns, as a SIMD routine's block does.
        if !has_loop(self.pair.tgt) && !*has_inducted {
            match until(self.tools, share_of_time(self.tools, 3), unrolled) {
                Ok((holds, extent)) if !holds.may_be_cut() => return Ok((holds, extent)),
                Err(refuted @ Verdict::Refuted(_)) => return Err(refuted),
                _ => {}
            }
        }
        let induction = self.by_induction(cases, vscale, *has_inducted);
        *has_inducted = induction.is_ok();
        match induction {
            Ok(found) => Ok(found),
            // Unrolling may fold away the way to it, and then soon.
            Err(Obstacle::NotModelled(Some((side, found)))) => {
                match until(self.tools, share_of_time(self.tools, 8), unrolled) {
                    Err(Verdict::Unknown(_)) => Err(unsupported(side, found)),
                    attempt => attempt,
                }
            }
            Err(_) if self.is_second_look.get() => unrolled(),
            Err(_) => self.by_trials(vscale, usize::MAX).map_or_else(unrolled, Err),
        }
    }

    /// It gets two thirds of the time, or all if it `is_likely` to succeed.
    fn by_induction(
        &self,
        cases: &Cases,
        vscale: u32,
        is_likely: bool,
    ) -> Result<(Holds, Extent), Obstacle> {
        let attempt = |tells_calls_apart, has_clean_memory| {
            let variant = Variant {
                follows_source: true,
                tells_calls_apart,
                has_clean_memory,
                detail: self.detail.get(),
            };
            cases.induct(&Case { vscale, argument: None, variant }, self.tools, |it| {
                induction::prove(it, &|it| self.count(it))
            })
        };
        let (now, end) = (Instant::now(), self.tools.deadline.get());
        let deadline = if is_likely { end } else { end - end.saturating_duration_since(now) / 3 };
        let found = until(self.tools, deadline, || match attempt(false, false) {
            Err(Obstacle::NotModelled(None)) if self.repeats_calls.take() => attempt(true, false),
            // Without poison inputs, lanes of bytes may be loaded as wider ones.
            Err(first @ Obstacle::Beyond(_)) if !self.options.poison_input => {
                attempt(false, true).map_err(|_| first)
            }
            first => first,
        });
        let is_big = self
            .options
            .endian
            .map_or(self.pair.src.module.layout.big_endian, |it| it == Endian::Big);
        let order = if is_big { "big" } else { "little" };
        let name = format!("{} ({order}-endian)", irlaw_ir::quote(&self.pair.src.function.name));
        let remark = match &found {
            Ok(found) => format!(
                "@{name}: proved by induction\n  {}",
                found.relations.join("\n").replace('\n', "\n  ")
            ),
            Err(obstacle) => format!("@{name}: no induction: {obstacle}"),
        };
        self.tools
            .stats
            .borrow_mut()
            .inductions
            .extend((!is_likely || found.is_err()).then_some(remark));
        found.map(|it| (it.holds, if it.is_vacuous { Extent::Vacuous } else { Extent::Some }))
    }

    pub(super) fn by_trials(&self, vscale: u32, most: usize) -> Option<Verdict> {
        let (started, mut setup) = (
            Instant::now(),
            setup(
                self.pair,
                self.options,
                vscale,
                Variant { detail: self.detail.get(), ..Variant::default() },
            )
            .ok()?,
        );
        setup.bounds.if_certain = [LONGEST_TRIAL; 2];
        let replay = Replay { setup: &setup, pair: self.pair, options: self.options };
        let verdict = replay.trials(self.tools, most, share_of_time(self.tools, 3));
        self.tools.stats.borrow_mut().testing += started.elapsed();
        verdict
    }
}
