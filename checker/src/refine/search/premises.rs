//! Which hypotheses and axioms bear on a condition.

use crate::refine::kernel::{Ledger, Question};
use crate::refine::world::Budget;
use irlaw_smt::{Term, post_order_where};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Hypotheses with more leaves than this are not looked for.
const MOST_LEAVES: usize = 48;

/// Hypotheses with their leaves, each under one of those.
type Index = FxHashMap<Term, Vec<(Term, Vec<Term>)>>;

/// What has been worked out about one ledger's hypotheses, for as long as it gets no more.
#[derive(Default)]
pub struct Notes {
    /// The conditions that will be asked about. One list of axioms serves them all.
    goals: Vec<Term>,
    hypotheses: Cell<usize>,
    index: RefCell<Option<Index>>,
    axioms: RefCell<Option<Rc<[Term]>>>,
}

/// A ledger, with the notes on it.
#[derive(Clone, Copy)]
pub struct Premises<'p> {
    pub ledger: &'p Ledger<'p>,
    pub question: &'p Question<'p>,
    notes: &'p Notes,
}

impl Notes {
    pub fn for_goals(goals: Vec<Term>) -> Notes {
        Notes { goals, ..Notes::default() }
    }

    pub fn on<'p>(&'p self, ledger: &'p Ledger<'p>) -> Premises<'p> {
        if self.hypotheses.replace(ledger.hypotheses().len()) != ledger.hypotheses().len() {
            self.index.take();
            self.axioms.take();
        }
        Premises { ledger, question: ledger.question, notes: self }
    }
}

/// The variables and the uses of input functions in `root`, not going below those. The walk ends
/// once it has more than `most`.
fn leaves(root: Term, most: usize) -> Vec<Term> {
    let (mut leaves, mut seen) = (Vec::new(), FxHashSet::default());
    post_order_where(&[root], |term| {
        let is_leaf = term.symbol().is_some();
        leaves.extend((is_leaf && seen.insert(term)).then_some(term));
        !is_leaf && leaves.len() <= most
    });
    leaves
}

fn index(hypotheses: &[Term], budget: &Budget) -> Index {
    let mut index = Index::default();
    for &hypothesis in hypotheses.iter().take_while(|_| !budget.is_spent()) {
        let leaves = leaves(hypothesis, MOST_LEAVES);
        if let Some(last) = leaves.iter().max().filter(|_| leaves.len() <= MOST_LEAVES) {
            index.entry(*last).or_default().push((hypothesis, leaves));
        }
    }
    index
}

impl<'p> Premises<'p> {
    pub fn hypotheses(self) -> &'p [Term] {
        self.ledger.hypotheses()
    }

    /// The hypotheses that speak only of what `condition` does.
    pub fn close_to(self, condition: Term) -> Vec<Term> {
        let own = leaves(condition, usize::MAX);
        let set = FxHashSet::from_iter(own.iter().copied());
        self.within(&own, |leaf| set.contains(&leaf))
    }

    /// The hypotheses all of whose leaves are among `own`.
    pub fn within(self, own: &[Term], is_own: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut known = self.notes.index.borrow_mut();
        let index =
            known.get_or_insert_with(|| index(self.hypotheses(), &self.question.world.budget));
        let candidates = own.iter().filter_map(|leaf| index.get(leaf)).flatten();
        candidates.filter(|it| it.1.iter().copied().all(&is_own)).map(|it| it.0).collect()
    }

    /// The axioms for the hypotheses and the goals, and for `condition` if it speaks of more.
    pub fn axioms(self, condition: Term) -> Rc<[Term]> {
        let (goals, mut known) = (&self.notes.goals, self.notes.axioms.borrow_mut());
        known.take_if(|_| !goals.contains(&condition));
        let axioms = || self.ledger.axioms(&[goals, self.hypotheses(), &[condition]].concat());
        known.get_or_insert_with(|| axioms().into()).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use irlaw_smt::{Bits, Mode, Symbol, scope};
    use std::time::{Duration, Instant};

    #[test]
    fn a_hypothesis_with_too_many_leaves_is_neither_walked_whole_nor_indexed() {
        scope(Mode::Fold, || {
            let variable = |name: usize| Term::variable(Symbol(name as u32), 8);
            let sum = |count| (1..count).fold(variable(0), |sum, name| variable(name).add(&sum));
            let [fits, over, huge] = [MOST_LEAVES, MOST_LEAVES + 1, 1000].map(sum);
            assert_eq!(leaves(huge, usize::MAX).len(), 1000);
            assert!(leaves(huge, MOST_LEAVES).len() < 2 * MOST_LEAVES);
            let budget = Budget::until(Instant::now() + Duration::from_secs(3600));
            let indexed = index(&[fits, over, huge], &budget).into_values().flatten();
            assert_eq!(Vec::from_iter(indexed.map(|it| (it.0, it.1.len()))), [(fits, MOST_LEAVES)]);
        });
    }
}
