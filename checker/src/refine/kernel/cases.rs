//! From the proofs of single encodings to that of a pair.

use super::induction::{Induction, Obstacle};
use super::{Question, Refusal, Step, Tools, lockstep, require};
use crate::refine::bounds::Bounds;
use crate::refine::encode::encode;
use crate::refine::setup::Variant;
use crate::refine::world::Symbolic;
use crate::refine::{
    Blocks, Bound, Options, Pair, Turns, Verdict, additions, is_unchanged, signature,
};
use irlaw_smt::{BitVec, Bits, Mode, scope, term_count};
use irlaw_spec::environment::Detail;
use irlaw_spec::event::Reading;
use irlaw_spec::layout::{POSITION_BITS, padding_bits};
use irlaw_spec::world::Input;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

/// What one encoding is of.
#[derive(Clone, PartialEq)]
pub struct Case {
    pub vscale: u32,
    /// A part of an argument, or a position of padding, if it is given a value.
    pub argument: Option<(Input, BitVec)>,
    /// A proof under any variant is a proof.
    pub variant: Variant,
}

/// That the statement holds of one question, within its loop bounds.
pub struct Holds {
    origin: Option<(u64, Case)>,
    steps: BTreeSet<Step>,
    may_be_cut: bool,
}

impl Holds {
    pub(super) fn new(question: &Question, mut steps: BTreeSet<Step>, may_be_cut: bool) -> Holds {
        for run in [&question.encoding.src, &question.encoding.tgt] {
            steps.extend(run.events.readings.iter().copied().map(Step::Reading));
            steps.extend(
                (may_be_cut && !run.events.cut.is_surely(false))
                    .then_some(Step::Strings(run.events.longest_string)),
            );
        }
        Holds { origin: question.origin.clone(), steps, may_be_cut }
    }

    /// That the statement holds of a case on all runs, however long.
    pub(super) fn by_induction(origin: (u64, Case), mut steps: BTreeSet<Step>) -> Holds {
        steps.insert(Step::Induction);
        Holds { origin: Some(origin), steps, may_be_cut: false }
    }

    /// From the proofs for each position of one padding, in order, to that for any. The specification
    /// takes a greater position for the first.
    pub fn for_any_position(parts: Vec<Holds>) -> Result<Holds, Refusal> {
        let (ledger, case) =
            parts.first().and_then(|it| it.origin.clone()).ok_or(Refusal::MissedCase)?;
        let Some((input @ Input::PaddingPosition(bits), _)) = case.argument else {
            return Err(Refusal::ForeignProof);
        };
        let origin = |argument| Some((ledger, Case { argument, ..case }));
        let wanted = (0..=padding_bits(bits))
            .map(|it| origin(Some((input, BitVec::int(POSITION_BITS, it.into())))));
        require(parts.iter().map(|it| it.origin.clone()).eq(wanted), Refusal::MissedCase)?;
        let may_be_cut = parts.iter().any(Holds::may_be_cut);
        let steps = parts.into_iter().flat_map(|it| it.steps).collect();
        Ok(Holds { origin: origin(None), steps, may_be_cut })
    }

    /// The steps, if this is of the question with that origin and has no bound.
    pub(super) fn steps_for(self, origin: &(u64, Case)) -> Option<BTreeSet<Step>> {
        (self.origin.as_ref() == Some(origin) && !self.may_be_cut).then_some(self.steps)
    }

    /// Whether some run may reach a loop's bound.
    pub fn may_be_cut(&self) -> bool {
        self.may_be_cut
    }

    /// The value of an argument, if this is `question` but for that.
    pub(super) fn argument_within(&self, question: &Question) -> Option<&(Input, BitVec)> {
        let ((ledger, case), outer) = (self.origin.as_ref()?, question.origin.as_ref()?);
        let is_within = *outer == (*ledger, Case { argument: None, ..case.clone() });
        case.argument.as_ref().filter(|it| is_within && matches!(it.0, Input::Argument { .. }))
    }
}

/// A number that no other ledger or question has.
pub(super) fn new_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// The ledger of a pair. It has an obligation for each vscale.
pub struct Cases<'a> {
    id: u64,
    pair: Pair<'a>,
    options: &'a Options,
    open: Vec<u32>,
    /// The greatest vscale that is looked at, if there are greater ones.
    vscale: Option<Bound>,
    turns: Option<Turns>,
    steps: BTreeSet<Step>,
}

impl<'a> Cases<'a> {
    pub fn new(pair: Pair<'a>, options: &'a Options) -> Self {
        let (open, vscale) = signature::vscales(pair, options.max_vscale);
        Cases { id: new_id(), pair, options, open, vscale, turns: None, steps: BTreeSet::new() }
    }

    pub fn open(&self) -> &[u32] {
        &self.open
    }

    /// Encodes a case in an arena of its own, and hands the question to `work`.
    pub fn enter<R>(
        &self,
        case: &Case,
        tools: &Tools,
        work: impl FnOnce(&Question) -> R,
    ) -> Result<R, Verdict> {
        scope(if self.options.unsimplified { Mode::Raw } else { Mode::Simplify }, || {
            let (started, mut world) = (Instant::now(), Symbolic::new(None, tools.deadline.get()));
            world.fixed = case.argument.clone();
            let setup = crate::refine::setup(self.pair, self.options, case.vscale, case.variant)?;
            let result = encode(&world, &setup, self.pair, 0).map(|encoding| {
                tools.stats.borrow_mut().encoding += started.elapsed();
                let mut question = Question::new(&world, &setup, &encoding, tools);
                question.origin = Some((self.id, case.clone()));
                work(&question)
            });
            tools.stats.borrow_mut().terms += term_count() as u64;
            result.map_err(crate::refine::refusal)
        })
    }

    /// Begins a proof by induction in an arena of its own, and hands it to `work`.
    pub fn induct<R>(
        &self,
        case: &Case,
        tools: &Tools,
        work: impl FnOnce(&Induction) -> Result<R, Obstacle>,
    ) -> Result<R, Obstacle> {
        scope(Mode::Simplify, || {
            let world = Symbolic::new(None, tools.deadline.get());
            let setup = crate::refine::setup(self.pair, self.options, case.vscale, case.variant);
            let setup = setup.map_err(|_| Obstacle::NotModelled(None))?;
            let origin = (self.id, Case { argument: None, ..*case });
            let result =
                Induction::new(&world, &setup, self.pair, tools, origin).and_then(|it| work(&it));
            tools.stats.borrow_mut().terms += term_count() as u64;
            result
        })
    }

    /// Closes all cases by a walk in lockstep, which ends once it `is_late`.
    pub fn in_lockstep(
        &mut self,
        prover: lockstep::Prover,
        is_late: &dyn Fn() -> bool,
    ) -> Result<(), lockstep::Obstacle> {
        self.steps.extend(lockstep::prove(self.pair, self.options, prover, is_late)?);
        self.open.clear();
        Ok(())
    }

    pub fn close(&mut self, holds: Holds) -> Result<(), Refusal> {
        let own =
            holds.origin.filter(|(ledger, case)| *ledger == self.id && case.argument.is_none());
        let (_, case) = own.ok_or(Refusal::ForeignProof)?;
        self.open.retain(|vscale| *vscale != case.vscale);
        self.steps.extend(holds.steps);
        self.steps
            .extend(Some(case.variant.detail).filter(|it| *it > Detail::Coarse).map(Step::Detail));
        // The least bound holds of each vscale.
        let turns =
            holds.may_be_cut.then(|| Bounds::of(self.pair, self.options, case.vscale).greatest());
        self.turns = self.turns.into_iter().chain(turns).min_by_key(|it| it.src);
        Ok(())
    }

    /// Leaves out each vscale above `greatest`, which the verdict will say.
    pub fn limit_vscale(&mut self, greatest: u32) {
        if self.open.extract_if(.., |it| *it > greatest).count() > 0 {
            self.vscale = Some(Bound::Vscale(greatest));
        }
    }

    /// The verdict of a pair with no case open. That a proof is `vacuous` is only a remark on it, and
    /// so are the blocks that are `unreached` within its bounds.
    pub fn finish(self, vacuous: bool, unreached: Blocks) -> Result<Verdict, Refusal> {
        require(self.open.is_empty(), Refusal::MissedCase)?;
        let proof = Proved { steps: self.steps, vacuous };
        let strings = proof.steps.iter().find_map(|it| {
            if let Step::Strings(most) = it { Some(Bound::Strings(*most)) } else { None }
        });
        let has_loops =
            || [self.pair.src, self.pair.tgt].into_iter().any(crate::refine::bounds::has_loop);
        let turns = self.turns.filter(|_| strings.is_none() || has_loops()).map(Bound::Loops);
        let bounds = Vec::from_iter(self.vscale.into_iter().chain(turns).chain(strings));
        Ok(match additions::unjustified(self.pair, proof.detail() > Detail::Coarse) {
            Some(unsupported) => unsupported,
            None if bounds.is_empty() => Verdict::Proved(proof),
            None => Verdict::Bounded(Bounded { proof, bounds, unreached }),
        })
    }
}

/// That the target refines the source. Nothing outside this file can make one.
#[derive(Clone, Debug)]
pub struct Proved {
    steps: BTreeSet<Step>,
    vacuous: bool,
}

impl Proved {
    /// The proof of a pair whose target is its source.
    pub fn unchanged(pair: Pair) -> Option<Proved> {
        is_unchanged(pair).then(|| Proved { steps: [Step::Unchanged].into(), vacuous: false })
    }

    pub(super) fn into_steps(self) -> BTreeSet<Step> {
        self.steps
    }

    /// Whether the source is undefined or poison on every input.
    pub fn is_vacuous(&self) -> bool {
        self.vacuous
    }

    pub(crate) fn detail(&self) -> Detail {
        let levels = self
            .steps
            .iter()
            .filter_map(|it| if let Step::Detail(detail) = it { Some(*detail) } else { None });
        levels.max().unwrap_or_default()
    }

    /// The readings of the Language Reference that the proof rests on.
    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.steps
            .iter()
            .filter_map(|it| if let Step::Reading(reading) = it { Some(*reading) } else { None })
    }

    /// Whether a step of this kind closed one of the last obligations.
    pub fn took(&self, step: Step) -> bool {
        self.steps.contains(&step)
    }
}

/// That the target refines the source on the runs that stay within some bounds.
#[derive(Clone, Debug)]
pub struct Bounded {
    proof: Proved,
    bounds: Vec<Bound>,
    unreached: Blocks,
}

impl Bounded {
    pub(crate) fn proof(&self) -> &Proved {
        &self.proof
    }

    /// As [`Proved::took`].
    pub fn took(&self, step: Step) -> bool {
        self.proof.took(step)
    }
}

impl Verdict {
    /// The same verdict, of which a proof names one more reading.
    pub(in crate::refine) fn resting_on(mut self, reading: Reading) -> Verdict {
        if let Verdict::Proved(proof) | Verdict::Bounded(Bounded { proof, .. }) = &mut self {
            proof.steps.insert(Step::Reading(reading));
        }
        self
    }
}

impl fmt::Display for Bounded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.bounds.iter().map(Bound::to_string)).join(", and "))?;
        if !self.unreached.0.is_empty() {
            write!(f, "; no such run reaches {} of the target", self.unreached)?;
        } else if self.took(Step::Induction)
            && !self.bounds.iter().any(|it| matches!(it, Bound::Loops(_)))
        {
            f.write_str(", for every trip count")?;
        }
        Ok(())
    }
}
