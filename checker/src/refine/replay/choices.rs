//! The choices of the two runs that a counterexample shows.

use crate::refine::Side;
use crate::refine::encode::Goal;
use crate::refine::kernel::Question;
use crate::refine::world::{Meaning, Symbolic};
use irlaw_smt::solver::Answer;
use irlaw_smt::{BitVec, Bits, Evaluator, Model, Term, post_order};
use irlaw_spec::event::Hazard;
use irlaw_spec::fault::Undefined;
use irlaw_symbolic::Behaviour;
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// Values for the choices of a run. One that has none rests, or is zero.
pub struct Choices<'c> {
    pub world: &'c Symbolic<'c>,
    pub model: Model,
}

impl Choices<'_> {
    /// Calls `work` with what gives a term's value, and what tells whether a term is undef.
    pub fn with<R>(
        &self,
        work: impl FnOnce(&dyn Fn(&Term) -> BitVec, &dyn Fn(&Term) -> bool) -> R,
    ) -> R {
        let evaluator = RefCell::new(Evaluator::new(|symbol, _: &[BitVec], width| {
            self.model.get(symbol, &[]).cloned().unwrap_or_else(|| BitVec::zero(width))
        }));
        let is_draw = |term: &Term| matches!(self.world.meaning_of(*term), Some(Meaning::Draw(..)));
        work(&|term| evaluator.borrow_mut().value(*term), &is_draw)
    }

    /// `choices=` and the values that are not zero, each after the number of its choice.
    pub fn setting(&self, side: Side) -> Option<String> {
        let choices = self.world.choices_of(side);
        let value = |choice: &Term| {
            self.model.get(choice.symbol()?, &[]).filter(|value| !value.all_clear())
        };
        let listed: Vec<String> = choices
            .iter()
            .zip(1..)
            .filter_map(|(choice, at)| Some(format!("{at}:{}", value(choice)?)))
            .collect();
        (!choices.is_empty()).then(|| format!("choices={}", listed.join(",")))
    }

    /// A run that needs an undef to be settled is undefined. That shows once the draws leave rest.
    pub fn unsettle(&mut self, run: &Behaviour<Term>) {
        let draws = self.world.choices_of(Side::Src).into_iter();
        let moved: Vec<_> = self.with(|value, _| {
            let opposite = |draw: Term| match self.world.meaning_of(draw)? {
                Meaning::Draw(_, resting) => Some((draw.symbol()?, value(&resting).not())),
                _ => None,
            };
            draws.filter_map(opposite).collect()
        });
        let mut other = Choices { world: self.world, model: Model::default() };
        moved.into_iter().for_each(|(symbol, value)| other.model.set(symbol, &[], value));
        let first_hazard = |choices: &Choices| {
            let mut hazards = run.events.hazards.iter();
            choices.with(|value, _| hazards.find(|it| value(&it.condition.bits()).all_set()))
        };
        let is_unsettled =
            |hazard: &Hazard<Term>| matches!(hazard.reason, Undefined::NotDefined(_));
        if first_hazard(self).is_none() && first_hazard(&other).is_some_and(is_unsettled) {
            self.model = other.model;
        }
    }

    /// If the source can match the first use of all that the target gives, it does. What is left to
    /// show is then the second use.
    pub fn match_first_uses(&mut self, question: &Question) {
        let (src, goals) = (&question.encoding.src, &question.encoding.goals);
        if !goals.iter().any(|goal| goal.is_second_use) {
            return;
        }
        let fixed = self.world.choices_of(Side::Tgt).into_iter();
        let fixed: Vec<Term> = self.with(|value, _| {
            fixed.map(|it| it.equals(&Term::constant(value(&it))).bits()).collect()
        });
        let first = goals.iter().filter(|goal| !goal.is_second_use).map(|goal| &goal.fails);
        let avoided = first.chain(src.events.hazards.iter().map(|it| &it.condition));
        let avoided = avoided.chain([&src.ending.cut]).map(|condition| condition.not().bits());
        if let Answer::Sat(found) = question.tools.ask(&Vec::from_iter(avoided.chain(fixed)), &[]) {
            self.model.0.extend(found.0);
        }
    }

    /// The rewrite fails whatever the source chooses, but a poor choice adds differences that are
    /// beside the point. So each undef of the source takes what the target has there, and the goals
    /// that no choice of the source could meet come first.
    pub fn bring_closer(&mut self, goals: &mut [Goal<Term>]) {
        let is_source_choice = |term: &Term| {
            self.world.meaning_of(*term).and_then(Meaning::chooser) == Some(Side::Src)
        };
        let items = goals.iter().filter_map(|goal| goal.items.as_ref());
        let open = items.filter(|[src, tgt]| {
            is_source_choice(src.bits()) && src.bits().width() == tgt.bits().width()
        });
        let matched: Vec<_> = self.with(|value, _| {
            open.filter_map(|[src, tgt]| Some((src.bits().symbol()?, value(tgt.bits())))).collect()
        });
        matched.into_iter().rev().for_each(|(symbol, value)| self.model.set(symbol, &[], value));
        let roots = Vec::from_iter(goals.iter().map(|goal| goal.fails.bits()));
        let mut chosen = FxHashSet::default();
        for term in post_order(&roots) {
            if is_source_choice(&term) || term.args().iter().any(|it| chosen.contains(it)) {
                chosen.insert(term);
            }
        }
        // Differences between values mean nothing once the runs part ways.
        goals.sort_by_key(|goal| goal.items.is_some() && chosen.contains(&goal.fails.bits()));
    }
}
