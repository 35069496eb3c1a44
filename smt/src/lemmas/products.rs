//! Each product is tied to the exact product of two unsigned numbers, of which the lemmas speak.

use super::{Lemmas, as_power, magnitude, negated_if};
use crate::{Args, Bits, Bool, Op, Term};

/// So many exact products are compared with each other.
const MOST: usize = 16;

#[derive(Clone, Copy)]
pub struct Product {
    pub factors: [Term; 2],
    /// Twice as wide as they are.
    pub exact: Term,
}

/// A term as the extension of one of half its width, with or without its sign.
fn halved(term: Term, signed: bool) -> Option<Term> {
    let (width, low) = (term.width(), term.extract(0, term.width().div_ceil(2)));
    let extended = if signed { low.sext(width) } else { low.zext(width) };
    (width.is_multiple_of(2) && extended == term).then_some(low)
}

/// A sum of two terms, or a difference, as those terms.
fn as_sum(term: Term) -> Option<[Term; 2]> {
    let (last, rest) = term.args_of(Op::Add).and_then(|mut it| Some((it.pop()?, it)))?;
    (!rest.is_empty()).then(|| [Term::apply(Op::Add, &rest), last])
}

impl Lemmas {
    /// The product of two unsigned numbers, at twice their width.
    pub(super) fn exact_product(&mut self, a: Term, b: Term) -> Term {
        let (factors, wide) = ([a.min(b), a.max(b)], 2 * a.width());
        if let Some(known) = self.products.iter().find(|it| it.factors == factors) {
            return known.exact;
        }
        let exact = a.zext(wide).mul(&b.zext(wide));
        self.products.push(Product { factors, exact });
        for [own, other] in
            [[a, b], [b, a]].into_iter().filter(|_| !a.is_constant() && !b.is_constant())
        {
            let ((is_power, logarithm), other) = (as_power(own), other.zext(wide));
            self.state(own.is_zero(), exact.is_zero());
            self.state(own.is_nonzero(), other.ule(&exact));
            self.state(is_power, exact.equals(&other.shl(&logarithm.zext(wide))));
            // Each factor is below the power of two above its top bit.
            let top = (0..own.width().ilog2() + 1)
                .fold(own, |all, step| all.or(&all.lshr(&own.like(1 << step))));
            let (is_power, digits) = as_power(top.zext(wide).add(&other.like(1)));
            self.state(is_power, exact.add(&other).ule(&other.shl(&digits)));
        }
        self.facts.push(exact.bit(0).iff(&a.bit(0).and(&b.bit(0))));
        exact
    }

    /// The product of two signed numbers, at twice their width.
    pub(super) fn signed_product(&mut self, a: Term, b: Term) -> Term {
        let exact = self.exact_product(magnitude(a), magnitude(b));
        negated_if(a.is_negative().xor(&b.is_negative()), exact)
    }

    fn wide_product(&mut self, a: Term, b: Term, signed: bool) -> Term {
        if signed { self.signed_product(a, b) } else { self.exact_product(a, b) }
    }

    /// A longer product is tied to each of `others` that has one factor less.
    pub(super) fn of_product(&mut self, product: Term, others: &[Term]) {
        let variables =
            |term: Term| Args::from_iter(term.args().into_iter().filter(|it| !it.is_constant()));
        let factors = variables(product);
        let product = Term::raw(Op::Mul, &factors);
        if let [a, b] = factors[..] {
            return self.of_two_factors(product, [a, b]);
        }
        for at in (0..factors.len()).filter(|at| *at == 0 || factors[at - 1] != factors[*at]) {
            let mut rest = factors.clone();
            let last = rest.remove(at);
            if others.iter().any(|it| it.op() == Some(Op::Mul) && variables(*it) == rest) {
                self.of_two_factors(product, [Term::raw(Op::Mul, &rest), last]);
            }
        }
    }

    fn of_two_factors(&mut self, product: Term, [a, b]: [Term; 2]) {
        for signed in [false, true] {
            if let Some((a, b)) = halved(a, signed).zip(halved(b, signed)) {
                let exact = self.wide_product(a, b, signed);
                self.facts.push(product.equals(&exact));
                self.facts.push(product.extract(0, a.width()).equals(&a.mul(&b)));
                self.signed.extend(signed.then_some(Product { factors: [a, b], exact: product }));
                return self.spread_over_sums([a, b], product, signed);
            }
        }
        for (own, other) in [(a, b), (b, a)] {
            self.state(own.is_zero(), product.is_zero());
            self.state(own.is(1), product.equals(&other));
            self.state(own.not().is_zero(), product.equals(&other.neg()));
        }
        for signed in [false, true] {
            let exact = self.wide_product(a, b, signed);
            self.facts.push(product.equals(&exact.extract(0, a.width())));
        }
    }

    /// A product distributes over a sum that does not wrap.
    fn spread_over_sums(&mut self, [a, b]: [Term; 2], exact: Term, signed: bool) {
        let extended =
            |it: Term| if signed { it.sext(it.width() + 1) } else { it.zext(it.width() + 1) };
        for (sum, other) in [(a, b), (b, a)] {
            let Some([x, y]) = as_sum(sum) else { continue };
            // A difference is kept as the sum with a negation.
            let is_negation = |it: Term| {
                it.args_of(Op::Mul)
                    .is_some_and(|it| it.last().is_some_and(|it| *it == Term::ones(it.width())))
            };
            let (whole, [x, y]) = match [x, y].map(is_negation) {
                [_, true] => (x, [sum, y.neg()]),
                [true, _] => (y, [sum, x.neg()]),
                _ => (sum, [x, y]),
            };
            let mut times = |it: Term| match self.wide_product(it, other, signed) {
                _ if it == sum => exact,
                tied if signed => {
                    let own = it.sext(exact.width()).mul(&other.sext(exact.width()));
                    self.facts.push(own.equals(&tied));
                    own
                }
                own => own,
            };
            let spreads = times(whole).equals(&times(x).add(&times(y)));
            self.state(extended(x).add(&extended(y)).equals(&extended(whole)), spreads);
        }
    }

    /// A product grows with each factor, and by the other at least.
    pub(super) fn between_products(&mut self) {
        for ([first, second], shared, [x, y]) in with_common_factor(&self.signed) {
            let is_less = shared.is_negative().choose(&y.slt(&x), &x.slt(&y));
            self.facts.push(first.slt(&second).iff(&is_less.and(&shared.is_nonzero())));
            self.facts.push(first.equals(&second).iff(&x.equals(&y).or(&shared.is_zero())));
        }
        let products = Vec::from_iter(self.products.iter().copied().take(MOST));
        for (at, first) in products.iter().enumerate() {
            for second in products[..at].iter().filter(|it| it.exact.width() == first.exact.width())
            {
                let ([a, b], [c, d]) = (first.factors, second.factors);
                for [c, d] in [[c, d], [d, c]] {
                    self.state(a.equals(&c).and(&b.equals(&d)), first.exact.equals(&second.exact));
                    self.state(a.ule(&c).and(&b.ule(&d)), first.exact.ule(&second.exact));
                    self.state(c.ule(&a).and(&d.ule(&b)), second.exact.ule(&first.exact));
                    for ([x, y], [own, other]) in [([a, c], [b, d]), ([b, d], [a, c])] {
                        let (is_shared, step) = (own.equals(&other), own.zext(first.exact.width()));
                        self.state(
                            is_shared.and(&x.ult(&y)),
                            first.exact.add(&step).ule(&second.exact),
                        );
                        self.state(
                            is_shared.and(&y.ult(&x)),
                            second.exact.add(&step).ule(&first.exact),
                        );
                    }
                }
            }
        }
    }
}

/// Whether an exact product fits the width of its factors.
pub(super) fn fits(exact: Term) -> Bool<Term> {
    exact.extract(exact.width() / 2, exact.width() / 2).is_zero()
}

/// Each two products that have a factor in common, with that and with their other factors.
pub(super) fn with_common_factor(products: &[Product]) -> Vec<([Term; 2], Term, [Term; 2])> {
    let each = products
        .iter()
        .take(MOST)
        .flat_map(|it| [0, 1].map(|at| (it.exact, it.factors[at], it.factors[1 - at])));
    let pairs = each.clone().flat_map(|a| each.clone().map(move |b| (a, b)));
    pairs
        .filter(|(a, b)| a.0 != b.0 && a.1 == b.1)
        .map(|(a, b)| ([a.0, b.0], a.1, [a.2, b.2]))
        .collect()
}
