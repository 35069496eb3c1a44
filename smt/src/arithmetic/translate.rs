//! What bit-vector terms mean as integers. An operation that has no linear meaning is an unknown of
//! which only the range is known.

use super::integers::Integers;
use super::linear::{Formula, Linear, power, unsigned};
use super::polynomial::{Factor, Monomial, Polynomial};
use crate::{Bits, Op, Term};
use dashu_int::IBig;
use dashu_int::ops::{DivRemEuclid, RemEuclid};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A choice with more terms is about data, and its cases are too many.
const LARGEST_CHOICE: usize = 64;

#[derive(Clone, Default)]
pub struct Translator {
    pub integers: Integers,
    /// The unknown that stands for a term's unsigned value, or for a product.
    opaque: FxHashMap<Monomial, Linear>,
    polynomials: FxHashMap<(Term, u32), Rc<Polynomial>>,
    values: FxHashMap<Factor, Linear>,
    formulas: FxHashMap<(Term, bool), Formula>,
    /// Whether a shift to the left is a product with a power of two.
    multiplies_shifts: bool,
}

fn window(width: u32, signed: bool) -> [IBig; 2] {
    let least = if signed { -power(width - 1) } else { IBig::ZERO };
    [least.clone(), least + power(width) - 1]
}

/// A concatenation that has one part which is not constant: that part, its position, and the rest.
fn as_field(term: Term) -> Option<(Term, u32, IBig)> {
    let (mut field, mut at, mut rest) = (None, 0, IBig::ZERO);
    for part in term.args_of(Op::Concat)? {
        match part.known() {
            Some(value) => rest += unsigned(&value) << at as usize,
            None if field.is_none() => field = Some((part, at)),
            None => return None,
        }
        at += part.width();
    }
    field.map(|(part, at)| (part, at, rest))
}

impl Translator {
    /// One that is only asked for polynomials.
    pub fn of_rings() -> Translator {
        Translator { multiplies_shifts: true, ..Translator::default() }
    }

    /// Forgets what more assumptions might make simpler.
    pub fn refresh(&mut self) {
        (self.polynomials, self.values, self.formulas) = Default::default();
    }

    /// A polynomial that has the low `bits` of `term`, which is at least that wide.
    pub fn polynomial(&mut self, term: Term, bits: u32) -> Rc<Polynomial> {
        if let Some(known) = self.polynomials.get(&(term, bits)) {
            return known.clone();
        }
        let expanded = self.expand(term, bits).unwrap_or_else(|| Polynomial::of(term, false));
        let expanded = Rc::new(expanded.modulo(bits));
        self.polynomials.insert((term, bits), expanded.clone());
        expanded
    }

    fn expand(&mut self, term: Term, bits: u32) -> Option<Polynomial> {
        if let Some(value) = term.known() {
            return Some(Polynomial::number(unsigned(&value)));
        } else if let Some((part, at, rest)) = as_field(term) {
            let field =
                if at < bits { self.resized(part, bits - at, false) } else { Default::default() };
            return Some(Polynomial::number(rest).plus_times(&power(at), &field));
        }
        let mut operands = term.args().into_iter();
        match term.op().filter(|_| term.width() > 1)? {
            Op::Add => Some(operands.fold(Polynomial::default(), |sum, it| {
                sum.plus_times(&IBig::ONE, &self.polynomial(it, bits))
            })),
            Op::Mul => operands.try_fold(Polynomial::number(IBig::ONE), |product, it| {
                product.times(&self.polynomial(it, bits))
            }),
            Op::Shl if self.multiplies_shifts => {
                let power = Polynomial::of(term.like(1).shl(&term.arg(1)), false);
                self.polynomial(term.arg(0), bits).times(&power)
            }
            Op::Not => {
                let inner = self.polynomial(term.arg(0), bits);
                Some(Polynomial::number(IBig::NEG_ONE).plus_times(&IBig::NEG_ONE, &inner))
            }
            Op::Extract { low: 0, .. } => Some(self.resized(term.arg(0), bits, false)),
            Op::SignExtend(_) => Some(self.resized(term.arg(0), bits, true)),
            Op::Extract { low, width } => {
                Some(self.divided(term.arg(0), low + width, &power(low))?.0)
            }
            op @ (Op::UDiv | Op::URem) => {
                let divisor = Some(unsigned(&term.arg(1).known()?)).filter(|it| !it.is_zero())?;
                let (quotient, remainder) =
                    self.divided(term.arg(0), term.width() + 1, &divisor)?;
                Some(if op == Op::UDiv { quotient } else { Polynomial::number(remainder) })
            }
            _ => None,
        }
    }

    /// The quotient and the remainder of the low `bits` of a term, where `divisor` divides all
    /// coefficients but the constant. They hold modulo two to the `bits`. So if `divisor` is no power
    /// of two, `bits` must exceed the term's width.
    fn divided(&mut self, term: Term, bits: u32, divisor: &IBig) -> Option<(Polynomial, IBig)> {
        let divides =
            |it: &Polynomial| it.0.iter().all(|it| it.0.is_empty() || (&it.1 % divisor).is_zero());
        divides(&self.polynomial(term, bits.min(term.width()))).then_some(())?;
        let (mut sum, constant) = Some(self.resized(term, bits, false)).filter(divides)?.split();
        sum.0.iter_mut().for_each(|it| it.1 /= divisor);
        let (whole, remainder) = constant.div_rem_euclid(divisor);
        Some((sum.plus_times(&IBig::ONE, &Polynomial::number(whole)), remainder.into()))
    }

    /// A polynomial that has the low `bits` of the extended term. An extension goes into a sum that
    /// does not wrap, or at least past its constant.
    fn resized(&mut self, term: Term, bits: u32, signed: bool) -> Polynomial {
        let width = term.width();
        let mut inner = Rc::unwrap_or_clone(self.polynomial(term, bits.min(width)));
        if bits <= width {
            return inner;
        }
        let (rest, constant) = inner.split();
        let peeled = Polynomial::number(constant)
            .plus_times(&IBig::ONE, &Polynomial::of(rest.term(width), false));
        let [least, most] = window(width, signed).map(Linear::number);
        for candidate in [inner.clone(), peeled] {
            inner = self.with_signs(candidate, width, signed);
            let fits =
                self.linear(&inner, None).map(|it| Formula::between(&least, &it, &most, true));
            if fits.is_some_and(|it| self.integers.implies(&it)) {
                return inner;
            }
        }
        Polynomial::of(term, signed)
    }

    /// The same modulo two to the `width`, with factors of that width taken as `signed` unless they
    /// are never negative.
    fn with_signs(&mut self, polynomial: Polynomial, width: u32, signed: bool) -> Polynomial {
        polynomial.0.into_iter().fold(Polynomial::default(), |sum, (mut monomial, coefficient)| {
            if let [factor] = &mut monomial[..]
                && factor.term.width() == width
            {
                let half = Linear::number(power(width - 1));
                let is_small = Formula::less(&self.value(factor.term, false), &half);
                factor.signed = signed && !self.integers.implies(&is_small);
            }
            sum.plus_times(&coefficient, &Polynomial(vec![(monomial, IBig::ONE)]))
        })
    }

    /// The value of a polynomial. It may have products only if no more than its low `bits` matter.
    fn linear(&mut self, polynomial: &Polynomial, bits: Option<u32>) -> Option<Linear> {
        polynomial.0.iter().try_fold(Linear::default(), |sum, (monomial, coefficient)| {
            let value = match monomial[..] {
                [] => Linear::number(IBig::ONE),
                [Factor { term, signed }] => self.value(term, signed),
                _ => self.product(monomial, bits?),
            };
            Some(sum.plus_times(coefficient, &value))
        })
    }

    /// An unknown that has the low `bits` of a product. The smaller its range, the fewer the ways
    /// in which a sum with it can wrap.
    fn product(&mut self, monomial: &Monomial, bits: u32) -> Linear {
        const WORD: u32 = 64;
        let whole: u32 = monomial.iter().map(|it| it.term.width()).sum();
        if bits <= WORD && whole > WORD {
            let term = Polynomial(vec![(monomial.clone(), IBig::ONE)]).term(WORD);
            self.unknown(Monomial::from_slice(&[Factor { term, signed: true }]), window(WORD, true))
        } else {
            self.unknown(monomial.clone(), [-power(whole), power(whole)])
        }
    }

    fn unknown(&mut self, key: Monomial, range: [IBig; 2]) -> Linear {
        let new = || self.integers.define(range, |_| Formula::constant(true));
        self.opaque.entry(key).or_insert_with(new).clone()
    }

    /// The integer that a term stands for.
    pub fn value(&mut self, term: Term, signed: bool) -> Linear {
        if let Some(known) = self.values.get(&Factor { term, signed }) {
            return known.clone();
        }
        let (width, (base, offset)) = (term.width(), term.split_sum());
        let polynomial = self.polynomial(term, width);
        let congruent = if !term.is_constant() && !offset.all_clear() {
            let offset = Polynomial::number(unsigned(&offset)).modulo(width).split().1;
            self.value(base, signed).plus(&offset)
        } else if *polynomial == Polynomial::of(term, false).modulo(width) {
            self.unsigned_factor(term)
        } else {
            let polynomial = self.with_signs(Rc::unwrap_or_clone(polynomial), width, signed);
            self.linear(&polynomial, Some(width)).expect("products may be opaque")
        };
        let value = self.wrapped(&congruent, width, signed);
        self.values.insert(Factor { term, signed }, value.clone());
        value
    }

    fn wrapped(&mut self, value: &Linear, width: u32, signed: bool) -> Linear {
        let from_least = value.plus(&-&window(width, signed)[0]);
        value.plus_times(&-power(width), &self.integers.quotient(&from_least, &power(width)))
    }

    /// An integer that has the bits of a term which is no polynomial.
    fn unsigned_factor(&mut self, term: Term) -> Linear {
        let (args, range) = (term.args(), window(term.width(), false));
        let divisor = || args[1].known().map(|it| unsigned(&it)).filter(|it| !it.is_zero());
        let key = Monomial::from_slice(&[Factor { term, signed: false }]);
        let cases = match term.op() {
            _ if self.opaque.contains_key(&key) => None,
            Some(Op::Extract { low, .. }) => {
                let whole = self.value(args[0], false);
                return self.integers.quotient(&whole, &power(low));
            }
            Some(op @ (Op::UDiv | Op::URem)) if divisor().is_some() => {
                let (whole, divisor) = (self.value(args[0], false), divisor().unwrap_or(IBig::ONE));
                let quotient = self.integers.quotient(&whole, &divisor);
                return if op == Op::UDiv {
                    quotient
                } else {
                    whole.plus_times(&-divisor, &quotient)
                };
            }
            Some(Op::Concat) => {
                return args.iter().rev().fold(Linear::default(), |above, part| {
                    self.value(*part, false).plus_times(&power(part.width()), &above)
                });
            }
            Some(Op::Ite) if term.is_within(LARGEST_CHOICE) => {
                Some((args[0], [args[1], args[2]].map(|it| self.value(it, false))))
            }
            Some(op) if is_logic(op) && term.width() == 1 => {
                Some((term, [IBig::ONE, IBig::ZERO].map(Linear::number)))
            }
            _ => None,
        };
        let Some((condition, values)) = cases else { return self.unknown(key, range) };
        let conditions = [true, false].map(|holds| self.formula(condition, holds));
        let unknown = self.integers.define(range, |own| {
            let case = |(condition, value): (Formula, &Linear)| {
                Formula::join(true, [condition, Formula::between(value, own, value, true)])
            };
            Formula::join(false, conditions.into_iter().zip(&values).map(case))
        });
        self.opaque.insert(key, unknown.clone());
        unknown
    }

    /// That the condition `holds`, or does not.
    pub fn formula(&mut self, condition: Term, holds: bool) -> Formula {
        if let Some(known) = self.formulas.get(&(condition, holds)) {
            return known.clone();
        }
        let formula = self.translate(condition, holds);
        self.formulas.insert((condition, holds), formula.clone());
        formula
    }

    fn translate(&mut self, condition: Term, holds: bool) -> Formula {
        let order = |a: &Linear, b: &Linear| {
            if holds { Formula::less(a, b) } else { Formula::at_most(b, a) }
        };
        match (condition.op(), &condition.args()[..]) {
            (Some(Op::Not), [inner]) => self.formula(*inner, !holds),
            (Some(op @ (Op::And | Op::Or)), parts) => Formula::join(
                holds == (op == Op::And),
                parts.iter().map(|it| self.formula(*it, holds)),
            ),
            (Some(Op::Xor), [first, rest @ ..]) if !rest.is_empty() => {
                let rest = Term::apply(Op::Xor, rest);
                self.choice(*first, [(rest, !holds), (rest, holds)])
            }
            (Some(Op::Ite), [test, a, b]) => self.choice(*test, [(*a, holds), (*b, holds)]),
            (Some(Op::Eq), [a, b]) => self.is_below(a.sub(b), IBig::ONE, holds),
            (Some(Op::Ult), [a, b]) if b.is_constant() => {
                let count = self.value(*b, false).constant;
                self.is_below(*a, count, holds)
            }
            (Some(op @ (Op::Ult | Op::Slt)), [a, b]) => {
                let [a, b] = [a, b].map(|it| self.value(*it, op == Op::Slt));
                order(&a, &b)
            }
            (Some(Op::Within), [start, length, size]) => {
                let [start, length, size] = [start, length, size].map(|it| self.value(*it, false));
                order(&start.plus_times(&IBig::ONE, &length), &size.plus(&IBig::ONE))
            }
            (Some(Op::Extract { low, .. }), [whole]) if low + 1 == whole.width() => {
                order(&self.value(*whole, true), &Linear::default())
            }
            (Some(op), _) if is_logic(op) => {
                let key = Monomial::from_slice(&[Factor { term: condition, signed: true }]);
                order(&Linear::default(), &self.unknown(key, window(1, false)))
            }
            _ => order(&Linear::default(), &self.value(condition, false)),
        }
    }

    fn choice(&mut self, test: Term, branches: [(Term, bool); 2]) -> Formula {
        let case = |(taken, (branch, holds))| {
            Formula::join(true, [self.formula(test, taken), self.formula(branch, holds)])
        };
        Formula::join(false, [true, false].into_iter().zip(branches).map(case))
    }

    /// Unsigned `term < count`, as bounds on the term without its constant. Many conditions then
    /// speak of one sum.
    fn is_below(&mut self, term: Term, count: IBig, holds: bool) -> Formula {
        let (whole, (base, offset)) = (power(term.width()), term.split_sum());
        let (value, first) =
            (self.value(base, false), IBig::from((-unsigned(&offset)).rem_euclid(&whole)));
        let end = &first + count;
        let between = |least: IBig, end: IBig, holds: bool| {
            let [least, most] = [least, end - 1].map(Linear::number);
            let above = if holds {
                Formula::at_most(&least, &value)
            } else {
                Formula::less(&value, &least)
            };
            let below =
                if holds { Formula::at_most(&value, &most) } else { Formula::less(&most, &value) };
            let sides = [(above, least.constant.is_zero()), (below, most.constant + 1 == whole)];
            Formula::join(holds, sides.into_iter().filter(|it| !it.1).map(|it| it.0))
        };
        if end <= whole { between(first, end, holds) } else { between(end - &whole, first, !holds) }
    }
}

/// Whether an operation that gives one bit is translated as a formula.
fn is_logic(op: Op) -> bool {
    use Op::*;
    matches!(op, Not | And | Or | Xor | Ite | Eq | Ult | Slt | Within)
}
