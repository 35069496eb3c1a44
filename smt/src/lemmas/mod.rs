//! What is true of products and quotients as whole words.
//!
//! A SAT solver can say little of a multiplier or a divider. So such *costly* operations are taken
//! as free values, and *lemmas* tie those together: equal operands give equal results, a product grows
//! with its factors, a dividend is its quotient times its divisor and the rest. Each lemma holds for
//! all values, so with any of them a query has the models that it had.

mod floats;
mod products;
mod quotients;
#[cfg(test)]
mod tests;

use crate::arithmetic::ring_identities;
use crate::{Bits, Bool, FloatOp, Op, Term, post_order};

/// With more costly operations, the lemmas about each two would be too many.
const MOST_OPERATIONS: usize = 24;
const MOST_SHIFTS: usize = 4;
const WIDEST: u32 = 256;

/// Whether an operation on integers needs a circuit that grows with the square of its width.
pub fn is_costly(op: Op, operands: &[Term]) -> bool {
    match op {
        Op::Mul => operands.iter().filter(|it| !it.is_constant()).count() > 1,
        _ => matches!(op, Op::UDiv | Op::URem | Op::SDiv | Op::SRem),
    }
}

/// Whether there may be lemmas about this term.
pub fn has_lemmas(term: Term) -> bool {
    term.op().is_some_and(|op| {
        is_costly(op, &term.args()) || matches!(op, Op::Float(FloatOp::FromInt { .. }, _))
    })
}

fn costly_parts(roots: &[Term]) -> Vec<Term> {
    let mut parts = post_order(roots);
    parts.retain(|it| it.width() <= WIDEST && it.op().is_some_and(|op| is_costly(op, &it.args())));
    parts
}

/// That sums and products which are one polynomial are equal. These cost a solver next to nothing.
pub fn identities(roots: &[Term]) -> Vec<Term> {
    let has_products = costly_parts(roots).iter().any(|it| it.op() == Some(Op::Mul));
    if has_products { ring_identities(roots) } else { Vec::new() }
}

/// All lemmas about the costly operations under `roots`.
pub fn lemmas(roots: &[Term]) -> Vec<Term> {
    let mut lemmas = Lemmas::default();
    floats::of_integers(&post_order(roots), &mut lemmas);
    let stated = Vec::from_iter(roots.iter().copied().chain(lemmas.facts.iter().map(Bool::bits)));
    let parts = costly_parts(&stated);
    if parts.len() <= MOST_OPERATIONS {
        for (at, &part) in parts.iter().enumerate() {
            if part.op() == Some(Op::Mul) {
                lemmas.of_product(part, &parts)
            } else {
                lemmas.of_division(part)
            }
            parts[..at].iter().for_each(|other| lemmas.of_likes([part, *other]));
        }
        let shifts = post_order(roots).into_iter().filter(|_| !lemmas.quotients.is_empty());
        let is_variable = |it: &Term| {
            matches!(it.op(), Some(Op::Shl | Op::LShr))
                && !it.arg(0).is_constant()
                && it.width() <= WIDEST
        };
        Vec::from_iter(shifts.filter(is_variable).take(MOST_SHIFTS))
            .into_iter()
            .for_each(|it| lemmas.of_shift(it));
        lemmas.of_common_factors();
        lemmas.between_quotients();
        lemmas.between_products();
    }
    let facts = lemmas.facts.iter().filter(|it| !it.is_surely(true)).map(Bool::bits);
    facts.chain(identities(roots)).collect()
}

#[derive(Default)]
struct Lemmas {
    facts: Vec<Bool<Term>>,
    products: Vec<products::Product>,
    /// Those of signed numbers that the query has.
    signed: Vec<products::Product>,
    quotients: Vec<quotients::Quotient>,
}

impl Lemmas {
    fn state(&mut self, condition: Bool<Term>, conclusion: Bool<Term>) {
        self.facts.push(condition.implies(&conclusion));
    }

    /// One operation gives equal results for equal operands, and a product takes out their signs.
    fn of_likes(&mut self, [first, second]: [Term; 2]) {
        let (&[a, b], &[c, d]) = (&first.args()[..], &second.args()[..]) else { return };
        if first.op() != second.op() || first.width() != second.width() {
            return;
        }
        self.state(a.equals(&c).and(&b.equals(&d)), first.equals(&second));
        if first.op() == Some(Op::Mul) {
            self.state(a.equals(&d).and(&b.equals(&c)), first.equals(&second));
            let signs = [[true, false], [false, true], [true, true]];
            for ([c, d], [flips_c, flips_d]) in
                [[c, d], [d, c]].into_iter().flat_map(|it| signs.map(|signs| (it, signs)))
            {
                let signed = |it: Term, flips: bool| if flips { it.neg() } else { it };
                let are_alike = a.equals(&signed(c, flips_c)).and(&b.equals(&signed(d, flips_d)));
                self.state(are_alike, first.equals(&signed(second, flips_c != flips_d)));
            }
        }
    }

    /// A shift is a product or a quotient with a power of two.
    fn of_shift(&mut self, shift: Term) {
        let (value, power) = (shift.arg(0), shift.like(1).shl(&shift.arg(1)));
        if shift.op() == Some(Op::LShr) {
            let whole = self.divided(value, power).whole;
            return self.state(power.is_nonzero(), shift.equals(&whole));
        }
        let exact = self.exact_product(value, power);
        self.facts.push(shift.equals(&exact.extract(0, shift.width())));
        let exact = self.exact_product(magnitude(value), power);
        self.facts
            .push(shift.equals(&negated_if(value.is_negative(), exact.extract(0, shift.width()))));
    }
}

/// The absolute value, as an unsigned number.
fn magnitude(term: Term) -> Term {
    negated_if(term.is_negative(), term)
}

fn negated_if(condition: Bool<Term>, term: Term) -> Term {
    condition.select(&term.neg(), &term)
}

/// Whether a term is a power of two, and its logarithm if so.
fn as_power(term: Term) -> (Bool<Term>, Term) {
    let width = term.width();
    let is_power = term.is_nonzero().and(&term.and(&term.sub(&term.like(1))).is_zero());
    let digit = |place: u32| {
        Bool::any((0..width).filter(|at| at >> place & 1 == 1).map(|at| term.bit(at))).bits()
    };
    let digits = Vec::from_iter((0..=width.ilog2()).map(digit));
    (is_power, Term::concat(&digits).zext(width))
}
