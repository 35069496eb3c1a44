//! Reasoning about counters and addresses as integers. A SAT solver takes seconds to show that two
//! ranges of 64-bit addresses lie apart, and linear arithmetic takes a few pivots.
//!
//! It is incomplete: what it does not decide within a fixed number of steps is left as it is.

mod integers;
mod linear;
mod polynomial;
mod regroup;
mod ring;
mod simplex;
mod split;
#[cfg(test)]
mod tests;
mod translate;

use crate::{Bits, Facts, Op, Rewriter, Term, conjuncts, post_order_where};
use integers::Topics;
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Instant;
use translate::Translator;

pub(crate) use ring::ring_identities;

/// A disjunction with more terms is a hypothesis only as a whole.
const LARGEST_CLAUSE: usize = 48;

/// Hypotheses, and what follows from them.
#[derive(Default)]
pub struct Arithmetic {
    hypotheses: Vec<Term>,
    facts: Facts,
    translator: Translator,
    /// The variables and the uses of functions that the hypotheses speak of.
    leaves: FxHashSet<Term>,
    /// The variables that are topics.
    topical: Vec<Term>,
    /// The topics so far, and those that each question has.
    topics: Vec<Term>,
    common_topics: Topics,
    /// For a term: whether it has no other leaves, and its topics.
    notes: FxHashMap<Term, (bool, Topics)>,
    rewriter: Rewriter,
}

impl Arithmetic {
    /// Each of these variables is a *topic*, and so is the first operand of each function. A question
    /// is first asked without the hypotheses that have other topics than its own.
    pub fn new(topical: Vec<Term>, deadline: Instant) -> Arithmetic {
        let mut arithmetic = Arithmetic { topical, ..Arithmetic::default() };
        arithmetic.translator.integers.deadline = Some(deadline);
        arithmetic
    }

    /// Each question will have the topics of `term`.
    pub fn keep_in_focus(&mut self, term: Term) {
        self.common_topics |= self.note(term).1;
    }

    pub fn hypotheses(&self) -> &[Term] {
        &self.hypotheses
    }

    /// The same with more hypotheses, each simplified by those that were there.
    pub fn with(&mut self, more: &[Term]) -> Arithmetic {
        let mut plain = Rewriter::default();
        let new = more.iter().map(|it| plain.rewrite_with(*it, |it| self.facts.reduce(it)));
        let mut new = conjuncts(&Vec::from_iter(new));
        new = Facts::new(&new).simplify_own(&new, &mut Rewriter::default());
        new.retain(|it| !self.hypotheses.contains(it));
        // Small ones mostly bound single terms, which spares the others their cases of wrapping.
        new.sort_by_cached_key(|it| [4, 8, 12, 24].map(|most| !it.is_within(most)));
        let mut translator = self.translator.clone();
        let is_clause = |it: Term| it.op() == Some(Op::Not) && it.arg(0).op() == Some(Op::And);
        for hypothesis in new.iter().filter(|it| !is_clause(**it) || it.is_within(LARGEST_CLAUSE)) {
            translator.integers.focus = self.note(*hypothesis).1 | self.common_topics;
            translator.integers.is_hasty = self.is_about_functions(*hypothesis);
            let formula = translator.formula(*hypothesis, true);
            translator.integers.assume(formula);
        }
        translator.refresh();
        let mut leaves = self.leaves.clone();
        post_order_where(&new, |term| {
            leaves.extend(term.symbol().map(|_| term));
            term.symbol().is_none()
        });
        let (hypotheses, mut rewriter) =
            ([&self.hypotheses[..], &new].concat(), Rewriter::default());
        for hypothesis in hypotheses.iter().filter(|it| !it.is_constant()) {
            rewriter.replace(*hypothesis, Term::ones(1));
            rewriter.replace(hypothesis.not(), Term::zero(1));
        }
        let (facts, notes) = (Facts::new(&hypotheses), FxHashMap::default());
        let (topical, topics) = (self.topical.clone(), self.topics.clone());
        Arithmetic {
            hypotheses,
            facts,
            translator,
            leaves,
            topical,
            topics,
            common_topics: self.common_topics,
            notes,
            rewriter,
        }
    }

    /// From now on, terms over `leaf` are worth a closer look.
    pub fn watch(&mut self, leaf: Term) {
        self.leaves.insert(leaf);
        self.notes.clear();
    }

    fn note_of_leaf(&mut self, leaf: Term) -> Option<(bool, Topics)> {
        leaf.symbol()?;
        let topic = if leaf.arity() > 0 {
            Some(leaf.arg(0))
        } else {
            self.topical.contains(&leaf).then_some(leaf)
        };
        let topic = topic.map(|topic| {
            let known = self.topics.iter().position(|it| *it == topic);
            self.topics.extend(known.is_none().then_some(topic));
            1 << (known.unwrap_or(self.topics.len() - 1) % Topics::BITS as usize)
        });
        Some((self.leaves.contains(&leaf), topic.unwrap_or(0)))
    }

    fn note(&mut self, root: Term) -> (bool, Topics) {
        let is_new = |it: Term| it.symbol().is_none() && !self.notes.contains_key(&it);
        for term in post_order_where(&[root], is_new) {
            let note = term.args().into_iter().fold((true, 0), |all, it| {
                let own = self.note_of_leaf(it).unwrap_or_else(|| self.notes[&it]);
                (all.0 && own.0, all.1 | own.1)
            });
            self.notes.insert(term, note);
        }
        self.note_of_leaf(root).unwrap_or_else(|| self.notes[&root])
    }

    /// Whether the hypotheses speak of all leaves of `root`.
    pub fn is_familiar(&mut self, root: Term) -> bool {
        self.note(root).0
    }

    /// Whether a term uses a function that not all questions are about. Little follows of such terms
    /// but what is said outright, so time is spent on them only in [`Arithmetic::refutes`].
    fn is_about_functions(&mut self, term: Term) -> bool {
        let own = self.note(term).1 & !self.common_topics;
        let mut topics = self.topics.iter().enumerate();
        own != 0
            && topics.any(|(at, it)| {
                own >> (at % Topics::BITS as usize) & 1 == 1 && !self.topical.contains(it)
            })
    }

    fn focus_on(&mut self, term: Term) -> &mut Translator {
        let (is_familiar, topics) = self.note(term);
        let is_hasty = !is_familiar || self.is_about_functions(term);
        (self.translator.integers.is_hasty, self.translator.integers.focus) =
            (is_hasty, topics | self.common_topics);
        &mut self.translator
    }

    /// Whether `condition` is impossible.
    pub fn refutes(&mut self, condition: Term) -> bool {
        let reduced = self.reduce(condition);
        let translator = self.focus_on(reduced);
        let [formula, opposite] = [true, false].map(|holds| translator.formula(reduced, holds));
        let integers = &mut translator.integers;
        integers.refutes(&formula)
            || integers.widen_focus() && (integers.implies(&opposite) || integers.refutes(&formula))
    }

    /// [`Arithmetic::refutes`], but at once `false` if the hypotheses do not speak of the condition.
    pub fn rules_out(&mut self, condition: Term) -> bool {
        let reduced = self.reduce(condition);
        reduced.truth().map_or_else(|| self.is_familiar(reduced) && self.refutes(reduced), |it| !it)
    }

    /// A term as a sum, whether or not the hypotheses speak of it.
    pub fn as_sum(&mut self, term: Term) -> Term {
        let reduced = self.reduce(term);
        self.focus_on(reduced).polynomial(reduced, term.width()).term(term.width())
    }

    /// A term that gives this one when multiplied by `divisor`, if that divides each coefficient.
    pub fn quotient(&mut self, term: Term, divisor: u32) -> Option<Term> {
        let sum = self.focus_on(term).polynomial(term, term.width());
        let mut sum = polynomial::Polynomial::clone(&sum);
        for (_, coefficient) in &mut sum.0 {
            *coefficient = (&*coefficient % divisor == 0).then(|| &*coefficient / divisor)?;
        }
        Some(sum.term(term.width()))
    }

    /// A term that equals `root` wherever the hypotheses hold. Comparisons that they decide are
    /// gone, and indices are sums, so that nearby addresses differ by a constant.
    pub fn reduce(&mut self, root: Term) -> Term {
        if root.is_constant() {
            return root;
        }
        let mut rewriter = std::mem::take(&mut self.rewriter);
        let reduced = rewriter.rewrite_with(root, |term| self.reduce_top(self.facts.reduce(term)));
        self.rewriter = rewriter;
        reduced
    }

    fn reduce_top(&mut self, term: Term) -> Term {
        let width = term.width();
        // A provenance has a constant at its top, which is no offset.
        let has_field = |parts: crate::Args| {
            let rest = parts.iter().skip_while(|it| it.is_constant()).skip(1);
            rest.into_iter().all(|it| it.known().is_some_and(|it| it.all_clear()))
        };
        match term.op() {
            Some(Op::Eq) if regroup::are_regrouped(term.arg(0), term.arg(1)) => Term::ones(1),
            Some(Op::Eq | Op::Ult | Op::Slt | Op::Within | Op::Extract { width: 1, .. }) | None
                if width == 1
                    && !term.is_constant()
                    && self.is_familiar(term)
                    && !self.is_about_functions(term) =>
            {
                let translator = self.focus_on(term);
                let decided = [false, true].into_iter().find(|holds| {
                    let formula = translator.formula(term, *holds);
                    translator.integers.implies(&formula)
                });
                decided.map_or(term, |holds| Term::int(1, holds.into()))
            }
            Some(
                Op::Mul | Op::Concat | Op::SignExtend(_) | Op::Extract { .. } | Op::UDiv | Op::URem,
            ) if (8..=64).contains(&width)
                && term.args_of(Op::Concat).is_none_or(has_field)
                && self.is_familiar(term) =>
            {
                self.focus_on(term).polynomial(term, width).term(width)
            }
            _ => term,
        }
    }
}
