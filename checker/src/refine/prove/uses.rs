//! From two uses of an undef result to any number. The goals compare two, and each pair of uses may
//! have been matched by another fixed choice of the source. One choice must serve them all.

use super::choices::Claim;
use super::{Obligation, Prover, Witness};
use crate::refine::Fault;
use crate::refine::Side;
use crate::refine::world::Meaning;
use irlaw_smt::solver::Stop;
use irlaw_smt::{Bits, Bool, Model, Rewriter, Term, post_order_where};
use irlaw_spec::world::{Instance, World};
use rustc_hash::{FxHashMap, FxHashSet};

/// Up to this many guesses, the fixed choices of each are tried with the draws of all.
const FEW: usize = 12;

impl Prover<'_, '_> {
    fn is_second_use(&self, member: &Obligation) -> bool {
        member.goal.is_some_and(|goal| self.encoding.goals[goal].fault == Fault::MoreUndef)
    }

    /// They do if a fixed choice leaves the source one value, or if it makes none.
    pub(super) fn two_uses_suffice(&mut self, claim: &Claim) -> bool {
        let second = claim.members.iter().filter(|member| self.is_second_use(member));
        let open = Vec::from_iter(second.map(|member| self.reduce(member.open)));
        let choices = self.source_choices(&open);
        choices.iter().all(|it| it.is_volatile()) || choices.iter().all(|it| !it.is_volatile())
    }

    /// The guesses for one use mostly serve all. Only if they do not are two uses looked at.
    pub(super) fn confirm_for_all_uses(
        &mut self,
        twice: &Claim,
        model: Model,
    ) -> Result<Option<Witness>, Stop> {
        let first_uses = twice.members.iter().filter(|member| !self.is_second_use(member));
        let once = self.claim_of(first_uses.copied().collect());
        for (claim, model) in [(&once, self.find(once.condition)?), (twice, Some(model))] {
            let first: FxHashMap<Term, Term> = self.first_guess.iter().copied().collect();
            let value =
                |choice: &Term| first.get(choice).copied().unwrap_or_else(|| choice.like(0));
            let mut guesses = vec![Vec::from_iter(claim.choices.iter().map(value))];
            if let Some(model) = model {
                match self.search(claim, model)? {
                    Ok(later) => guesses.extend(later),
                    Err(witness) => return Ok(Some(witness)),
                }
            }
            if self.serve_all_uses(claim, &guesses)? {
                return Ok(None);
            }
        }
        let cause =
            "the source matches any two uses of the target's undef, but may not match three";
        Err(Stop::Failed(cause.into()))
    }

    /// The fixed choices of each guess meet uses of their own. If they cannot all fail at once, then
    /// on each input those of some guess fail on no use.
    fn serve_all_uses(&mut self, claim: &Claim, guesses: &[Vec<Term>]) -> Result<bool, Stop> {
        let (mut failures, mut seen) = (Vec::new(), FxHashSet::default());
        for (at, guess) in guesses.iter().enumerate() {
            // A fixed choice cannot follow the target's draws, so it follows their resting values.
            let mut fixed = guess.clone();
            self.world.instance(Instance::Resting, &mut Vec::from_iter(&mut fixed));
            let own = claim.choices.iter().zip(&fixed).filter(|it| !it.0.is_volatile());
            if seen.insert(Vec::from_iter(own.map(|it| *it.1))) {
                let draws =
                    if at == 0 || guesses.len() <= FEW { guesses } else { &guesses[at..=at] };
                failures.extend(self.on_other_uses(claim, &fixed, draws));
            }
        }
        Ok(self.find(Bool::all(failures.iter().map(|term| term.bit(0))).bits())?.is_none())
    }

    /// That the claim fails on new draws of the target, with the source's fixed choices as in
    /// `fixed`, and with its draws as in each of `draws`.
    fn on_other_uses(&self, claim: &Claim, fixed: &[Term], draws: &[Vec<Term>]) -> Vec<Term> {
        let roots = [&claim.terms[..], &draws.concat()].concat();
        let is_drawn =
            |term: &Term| matches!(self.world.meaning_of(*term), Some(Meaning::Draw(Side::Tgt, _)));
        let drawn = post_order_where(&roots, Term::is_volatile).into_iter().filter(is_drawn);
        let new =
            Vec::from_iter(drawn.map(|it| (it, self.world.fresh(Meaning::Helper, it.width()))));
        let instance = |values: &Vec<Term>| {
            let mut rewriter = Rewriter::default();
            new.iter().for_each(|(old, new)| rewriter.replace(*old, *new));
            for ((choice, fixed), value) in claim.choices.iter().zip(fixed).zip(values) {
                let value = if choice.is_volatile() { rewriter.rewrite(*value) } else { *fixed };
                rewriter.replace(*choice, value);
            }
            Vec::from_iter(claim.terms.iter().map(|term| rewriter.rewrite(*term)))
        };
        draws.iter().flat_map(instance).collect()
    }
}
