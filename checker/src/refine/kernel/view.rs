//! Forms of a query that are cheaper to solve. Each has all the models of the query, so `unsat` counts.

use super::Tools;
use irlaw_smt::lemmas::{identities, is_costly, lemmas};
use irlaw_smt::solver::Answer;
use irlaw_smt::{Args, Bits, Op, Term, post_order};
use rustc_hash::FxHashMap;

/// A narrower product or quotient is always left as it is.
const NARROWEST: u32 = 8;
const LEMMAS_AT_ONCE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Products, quotients and float arithmetic are free values, but equal polynomials are equal.
    Rough,
    /// Products and quotients are free values, with all lemmas about them.
    Words,
    Exact,
}

impl View {
    /// The answer in this view, unless it would be the exact one and is not meant to be.
    pub(super) fn solve(
        self,
        query: Vec<Term>,
        tools: &Tools,
        variable: impl Fn(u32) -> Term,
    ) -> Option<Answer> {
        let more = match self {
            View::Rough => identities(&query),
            View::Words => Some(lemmas(&query)).filter(|it| !it.is_empty())?,
            View::Exact => return Some(tools.ask(&query, &[])),
        };
        let (mut assertions, has_freed) = self.freed(&[&query[..], &more].concat(), variable);
        if self == View::Rough {
            return has_freed.then(|| tools.ask(&assertions, &[]));
        }
        // A lemma joins only when a model breaks it, and the small ones first.
        let mut waiting = assertions.split_off(query.len());
        waiting.sort_by_cached_key(|it| post_order(&[*it]).len());
        // To find a model with floats, the solver would build the circuits that their lemmas spare it.
        let has_floats = |it: &mut Term| {
            post_order(&[*it]).iter().any(|it| it.op().is_some_and(Op::is_float_arithmetic))
        };
        assertions.extend(waiting.extract_if(.., has_floats));
        loop {
            let answer = tools.ask(&assertions, &[]);
            let Answer::Sat(model) = &answer else { return Some(answer) };
            let (mut values, before) = (model.evaluator(), assertions.len());
            assertions.extend(waiting.extract_if(.., |it| !values.holds(*it)).take(LEMMAS_AT_ONCE));
            if assertions.len() == before {
                drop(values);
                return Some(answer);
            }
        }
    }

    /// The roots with a variable for each operation that is free in this view, and whether there is any.
    fn freed(self, roots: &[Term], variable: impl Fn(u32) -> Term) -> (Vec<Term>, bool) {
        let (mut terms, mut variables) = (FxHashMap::default(), FxHashMap::default());
        for term in post_order(roots) {
            let mut operands = Args::from_iter(term.args().iter().map(|it| terms[it]));
            let mut free = |op, operands| {
                *variables.entry((op, operands)).or_insert_with(|| variable(term.width()))
            };
            let new = match term.op() {
                // A product and its multiples share one variable.
                Some(op) if is_costly(op, &operands) && term.width() >= NARROWEST => {
                    let scale = Args::from_iter(
                        operands.iter().copied().filter(|it| op == Op::Mul && it.is_constant()),
                    );
                    operands.retain(|it| !scale.contains(it));
                    scale
                        .into_iter()
                        .fold(free(op, operands), |all, it| Term::raw(Op::Mul, &[all, it]))
                }
                Some(op) if self == View::Rough && op.is_float_arithmetic() => free(op, operands),
                Some(op) => Term::raw(op, &operands),
                None => term,
            };
            terms.insert(term, new);
        }
        (roots.iter().map(|it| terms[it]).collect(), !variables.is_empty())
    }
}
