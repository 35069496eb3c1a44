//! Forms of a query that are cheaper to solve. Each has all the models of the query, so `unsat` counts.

use irlaw_smt::lemmas::{identities, is_costly, lemmas};
use irlaw_smt::{Args, Bits, Op, Term, post_order};
use rustc_hash::FxHashMap;

/// A narrower product or quotient is always left as it is.
const NARROWEST: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    /// Products, quotients and float arithmetic are free values, but equal polynomials are equal.
    Rough,
    /// Products and quotients are free values, with all lemmas about them.
    Words,
    Exact,
}

impl View {
    /// The assertions in this view, unless it would be the exact one and is not meant to be.
    pub(super) fn of(self, assertions: Vec<Term>, variable: impl Fn(u32) -> Term) -> Option<Vec<Term>> {
        let more = match self {
            View::Rough => identities(&assertions),
            View::Words => Some(lemmas(&assertions)).filter(|it| !it.is_empty())?,
            View::Exact => return Some(assertions),
        };
        let is_free = |op: Op, term: Term| {
            is_costly(op, &term.args()) && term.width() >= NARROWEST || self == View::Rough && op.is_float_arithmetic()
        };
        let (roots, mut terms, mut has_freed) = ([assertions, more].concat(), FxHashMap::default(), false);
        for term in post_order(&roots) {
            let new = match term.op() {
                Some(op) if is_free(op, term) => {
                    has_freed = true;
                    variable(term.width())
                }
                Some(op) => Term::raw(op, &Args::from_iter(term.args().iter().map(|it| terms[it]))),
                None => term,
            };
            terms.insert(term, new);
        }
        (has_freed || self == View::Words).then(|| roots.iter().map(|it| terms[it]).collect())
    }
}
