//! Equations that hold in every ring, found by multiplying out.

use super::polynomial::Polynomial;
use super::translate::Translator;
use crate::{Bits, Op, Term, post_order};
use dashu_int::IBig;
use std::collections::BTreeMap;

/// Larger queries are left as they are.
const MOST_TERMS: usize = 2000;
/// A product is stated as a sum only if that has so few monomials.
const MOST_MONOMIALS: usize = 4;

/// True equations: of terms under `roots` that are the same polynomial, and of products and their sums.
pub fn ring_identities(roots: &[Term]) -> Vec<Term> {
    let (parts, mut translator) = (post_order(roots), Translator::of_rings());
    let (mut first_with, mut identities) = (BTreeMap::new(), Vec::new());
    for &term in parts.iter().filter(|_| parts.len() <= MOST_TERMS) {
        let width = term.width();
        match term.op() {
            Some(Op::Eq) => {
                let width = term.arg(0).width();
                let [a, b] = [0, 1].map(|side| translator.polynomial(term.arg(side), width));
                let (rest, constant) = a.plus_times(&IBig::NEG_ONE, &b).modulo(width).split();
                identities.extend(
                    rest.0.is_empty().then(|| if constant.is_zero() { term } else { term.not() }),
                );
            }
            Some(op @ (Op::Add | Op::Mul | Op::Shl | Op::Concat | Op::Extract { low: 0, .. }))
                if width > 1 =>
            {
                let polynomial = translator.polynomial(term, width);
                if polynomial.0.iter().any(|it| it.0.len() > 1) {
                    let first: Term =
                        *first_with.entry((width, polynomial.0.clone())).or_insert(term);
                    let is_short = op == Op::Mul && polynomial.0.len() <= MOST_MONOMIALS;
                    let same = if first == term && is_short {
                        Polynomial::term(&polynomial, width)
                    } else {
                        first
                    };
                    identities.push(Term::raw(Op::Eq, &[term, same]));
                }
            }
            _ => {}
        }
    }
    identities.retain(|it| it.args_of(Op::Eq).is_none_or(|sides| sides[0] != sides[1]));
    identities
}
