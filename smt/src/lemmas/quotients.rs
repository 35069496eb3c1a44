//! Each division is tied to one of unsigned numbers, and that to a product.

use super::products::{fits, with_common_factor};
use super::{Lemmas, as_power, magnitude, negated_if};
use crate::{Bits, Op, Term};

/// So many ways to cancel are stated for each division.
const MOST_CANCELLED: usize = 8;

#[derive(Clone, Copy)]
pub struct Quotient {
    operands: [Term; 2],
    pub whole: Term,
    rest: Term,
}

impl Lemmas {
    pub(super) fn divided(&mut self, a: Term, b: Term) -> Quotient {
        if let Some(known) = self.quotients.iter().find(|it| it.operands == [a, b]) {
            return *known;
        }
        let (whole, rest, (is_power, logarithm)) = (a.udiv(&b), a.urem(&b), as_power(b));
        let covered = self.exact_product(whole, b);
        self.state(b.is_zero(), whole.not().is_zero().and(&rest.equals(&a)));
        self.state(
            b.is_nonzero(),
            rest.ult(&b).and(&whole.ule(&a)).and(&whole.is_zero().iff(&a.ult(&b))),
        );
        self.facts.push(fits(covered).and(&rest.ule(&a)));
        self.facts.push(covered.extract(0, a.width()).equals(&a.sub(&rest)));
        let by_shift =
            whole.equals(&a.lshr(&logarithm)).and(&rest.equals(&a.and(&b.sub(&b.like(1)))));
        self.state(is_power, by_shift);
        self.quotients.push(Quotient { operands: [a, b], whole, rest });
        Quotient { operands: [a, b], whole, rest }
    }

    pub(super) fn of_division(&mut self, division: Term) {
        let (a, b) = (division.arg(0), division.arg(1));
        let Some(op @ (Op::SDiv | Op::SRem)) = division.op() else {
            self.divided(a, b);
            return;
        };
        let Quotient { whole, rest, .. } = self.divided(magnitude(a), magnitude(b));
        self.facts.push(division.equals(&match op {
            Op::SDiv => negated_if(a.is_negative().xor(&b.is_negative()), whole),
            _ => negated_if(a.is_negative(), rest),
        }));
    }

    /// A factor of both operands cancels, and the divisor as a factor leaves no rest.
    pub(super) fn of_common_factors(&mut self) {
        let products = self.products.clone();
        for Quotient { operands: [a, b], whole, rest } in self.quotients.clone() {
            // The products that this or another division has brought in are not meant.
            let is_own = |it: &Term| {
                it.width() == a.width() && self.quotients.iter().all(|other| other.whole != *it)
            };
            let products =
                Vec::from_iter(products.iter().copied().filter(|it| it.factors.iter().all(is_own)));
            let is = |narrow: Term, exact: Term| narrow.zext(exact.width()).equals(&exact);
            for (product, at) in products.iter().flat_map(|it| [(it, 0), (it, 1)]) {
                let is_multiple =
                    is(a, product.exact).and(&b.equals(&product.factors[at])).and(&b.is_nonzero());
                self.state(
                    is_multiple,
                    rest.is_zero().and(&whole.equals(&product.factors[1 - at])),
                );
            }
            for ([above, below], _, [x, y]) in
                with_common_factor(&products).into_iter().take(MOST_CANCELLED)
            {
                let smaller = self.divided(x, y).whole;
                self.state(
                    is(a, above).and(&is(b, below)).and(&b.is_nonzero()),
                    whole.equals(&smaller),
                );
            }
        }
    }

    pub(super) fn between_quotients(&mut self) {
        let all = Vec::from_iter(self.quotients.iter().copied().take(super::MOST_OPERATIONS));
        let pairs = all.iter().flat_map(|first| all.iter().map(move |second| (first, second)));
        for (first, second) in
            pairs.filter(|(a, b)| a.whole != b.whole && a.whole.width() == b.whole.width())
        {
            let ([a, b], [c, d]) = (first.operands, second.operands);
            let agree = first.whole.equals(&second.whole).and(&first.rest.equals(&second.rest));
            self.state(a.equals(&c).and(&b.equals(&d)), agree);
            self.state(
                a.ule(&c).and(&d.ule(&b)).and(&d.is_nonzero()),
                first.whole.ule(&second.whole),
            );
            // To divide twice is to divide by the product.
            if crate::post_order(&[c]).contains(&first.whole) || is_signed_form(c, first) {
                let (product, is_chained) = (
                    self.exact_product(b, d),
                    c.equals(&first.whole).and(&b.is_nonzero()).and(&d.is_nonzero()),
                );
                self.state(is_chained.and(&fits(product).not()), second.whole.is_zero());
                for third in all.iter().filter(|it| it.whole.width() == a.width()) {
                    let is_direct = third.operands[0]
                        .equals(&a)
                        .and(&third.operands[1].zext(product.width()).equals(&product));
                    self.state(is_chained.and(&is_direct), second.whole.equals(&third.whole));
                }
            }
        }
    }
}

/// Whether `term` is made from the signed division whose magnitudes `quotient` divides.
fn is_signed_form(term: Term, quotient: &Quotient) -> bool {
    let parts = crate::post_order(&[term]).into_iter();
    parts
        .filter_map(|it| it.args_of(Op::SDiv))
        .any(|it| [it[0], it[1]].map(magnitude) == quotient.operands)
}
