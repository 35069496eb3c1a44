//! The choices of the two runs that a counterexample shows.

use crate::refine::Side;
use crate::refine::encode::Goal;
use crate::refine::world::{Meaning, Symbolic};
use irlaw_smt::{BitVec, Bits, Evaluator, Model, Term, post_order};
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
