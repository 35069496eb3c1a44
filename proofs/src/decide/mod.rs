//! Gives each law its verdicts.

mod case;
mod claim;
pub(crate) mod migration;
mod positions;
mod rewrite;
mod tie;
mod unsimplified;

pub(crate) use case::Decision;
pub(crate) use rewrite::verdict_of;
pub(crate) use unsimplified::Levels;

use crate::config::Config;
use crate::expectation::Question;
use crate::ground::Ground;
use crate::law::{Law, Verdict};
use crate::oracle::Origin;
use crate::{Files, on_deep_stacks};
use case::{Case, Fault};
use irlaw_ir::Error;
use irlaw_smt::solver::evidence::Style;
use rayon::prelude::*;

/// One law in one configuration.
pub struct Finding {
    pub config: Config,
    pub expected: Option<Verdict>,
    /// The verdict on the sizes that the evidence covers. See [`Finding::overall`].
    pub verdict: Verdict,
    /// The counterexample, the bound, or why there is no verdict.
    pub detail: String,
    /// It is known only where evidence is kept.
    pub ground: Option<Ground>,
    /// The greatest level that the evidence covers, if the law has greater ones.
    pub up_to: Option<i64>,
    /// Why the law has no verdict on those.
    pub open_beyond: Option<String>,
    /// The levels whose raw formulas were decided.
    pub(crate) levels: Option<Levels>,
    pub(crate) files: Files,
}

impl Finding {
    pub(crate) fn new(question: Question, Decision { verdict, detail, .. }: Decision) -> Finding {
        let (ground, up_to, open_beyond, levels, files) = Default::default();
        let Question { config, expected, .. } = question;
        Finding { config, expected, verdict, detail, ground, up_to, open_beyond, levels, files }
    }

    /// The verdict on the law's whole scope.
    pub fn overall(&self) -> Verdict {
        if self.open_beyond.is_some() { Verdict::Unknown } else { self.verdict }
    }
}

pub struct Report<'a> {
    pub law: &'a Law,
    pub findings: Vec<Finding>,
}

impl Report<'_> {
    /// `proved` if it is so in every configuration.
    pub fn verdict(&self) -> Verdict {
        self.findings.iter().map(Finding::overall).max().unwrap_or(Verdict::Unknown)
    }

    /// Nothing if the law expects no verdict.
    pub fn is_as_expected(&self) -> Option<bool> {
        self.findings.iter().try_fold(true, |all, it| Some(all & (it.expected? == it.overall())))
    }
}

/// What is kept of the way to a verdict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    None,
    /// Proofs of what the simplifier leaves.
    Simplified,
    /// Proofs of the raw formulas, with up to so many clauses for one law in one configuration.
    Unsimplified {
        budget: usize,
    },
}

/// Decides each law in each of its configurations, and calls `tick` after each.
pub fn prove<'a>(
    laws: &'a [Law],
    evidence: Evidence,
    tick: &(dyn Fn(&Law) + Sync),
) -> Result<Vec<Report<'a>>, Error> {
    let finding = |law: &Law, question: Question| match evidence {
        Evidence::None => decide(law, question, Origin::Solve),
        Evidence::Unsimplified { budget } if !law.rests_on_z3() => within(law, question, budget),
        _ => decide(law, question, Origin::Record),
    };
    let report = |law: &'a Law| {
        let questions = law.questions.par_iter().with_max_len(1);
        let findings = questions.map(|question| finding(law, *question).inspect(|_| tick(law)));
        let findings = Vec::from_par_iter(findings).into_iter().collect::<Result<_, _>>()?;
        Ok(Report { law, findings })
    };
    on_deep_stacks(|| laws.par_iter().with_max_len(1).map(report).collect())?
}

pub(crate) fn decide(law: &Law, question: Question, origin: Origin) -> Result<Finding, Error> {
    let mut case = Case::new(law, question, origin, Style::Clever);
    let decision = case.sizes().and_then(|sizes| case.decide(&sizes));
    case.finish(decision)
}

/// Proves the raw formulas that fit the budget. The simplifier is asked about all sizes first, so that
/// a law which fails only at a large one gets no proof.
fn within(law: &Law, question: Question, budget: usize) -> Result<Finding, Error> {
    let mut case = Case::new(law, question, Origin::Solve, Style::Clever);
    let usual = case.sizes().and_then(|sizes| case.decide(&sizes)).map_err(|it| case.error(it))?;
    let levels = usual.witness.as_ref().map_or([i64::MIN, i64::MAX], |it| [law.sizes.level(it); 2]);
    let finding = decide_raw(law, question, Origin::Record, levels, budget)?;
    if usual.verdict == Verdict::Refuted && finding.verdict != Verdict::Refuted {
        return decide(law, question, Origin::Record);
    }
    let is_open = finding.up_to.is_some() && usual.verdict > finding.verdict;
    Ok(Finding { open_beyond: is_open.then_some(usual.detail), ..finding })
}

pub(crate) fn decide_raw(
    law: &Law,
    question: Question,
    origin: Origin,
    levels: Levels,
    budget: usize,
) -> Result<Finding, Error> {
    let mut case = Case::new(law, question, origin, Style::Plain);
    let sizes = case.sizes().map_err(|fault| case.error(fault))?;
    let all = || sizes.iter().map(|size| law.sizes.level(size));
    let (least, most) = (all().min().unwrap_or(0), all().max().unwrap_or(0));
    let climbed = unsimplified::climb(&mut case, &sizes, [levels[0].max(least), levels[1]], budget);
    let (mut decision, levels) = climbed.map_err(|fault| case.error(fault))?;
    if decision.verdict < Verdict::Refuted && levels[0] > least {
        decision = Decision::new(Verdict::Unknown, "its smallest sizes have no proof");
    }
    let up_to = (decision.verdict < Verdict::Refuted && levels[1] < most).then_some(levels[1]);
    let levels = (decision.verdict != Verdict::Unknown).then_some(levels);
    Ok(Finding { up_to, levels, ..case.finish(Ok(decision))? })
}
