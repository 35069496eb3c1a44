//! Each lemma is evaluated on every input of a small width.

use super::{identities, lemmas};
use crate::samples::{self, every_input, variables};
use crate::{Bits, Evaluator, FloatOp, Format, Mode, Op, Symbol, Term, scope};
use fastrand::Rng;

/// Gives how many lemmas there were.
fn check(roots: &[Term], widths: &[u32], every: usize) -> usize {
    let lemmas = lemmas(roots);
    for input in every_input(widths).step_by(every) {
        let mut evaluator =
            Evaluator::new(|symbol: Symbol, _: &[_], _| input[symbol.0 as usize].clone());
        for lemma in &lemmas {
            assert!(evaluator.holds(*lemma), "{lemma:?} of {roots:?} fails on {input:?}");
        }
    }
    lemmas.len()
}

#[test]
fn the_lemmas_of_each_kind_of_operation_hold() {
    for width in [2, 3, 4] {
        scope(Mode::Simplify, || {
            let [x, y, z] = variables(&[width; 3])[..] else { unreachable!() };
            let (signed, unsigned) = (|it: Term| it.sext(2 * width), |it: Term| it.zext(2 * width));
            let sets = [
                vec![x.mul(&y), x.mul(&z), x.mul(&y).mul(&x.like(3)), x.mul(&y.shl(&z))],
                vec![signed(x.add(&y)).mul(&signed(z)), signed(x.sub(&z)).mul(&signed(y))],
                vec![unsigned(x.add(&y)).mul(&unsigned(z)), unsigned(y.sub(&x)).mul(&unsigned(z))],
                vec![x.mul(&y).udiv(&x.shl(&z)), x.mul(&z).sdiv(&x.mul(&y)), y.lshr(&z)],
                vec![signed(x).mul(&signed(z)), signed(y).mul(&signed(z))],
                vec![x.udiv(&y).udiv(&z), x.udiv(&y.mul(&z)), x.urem(&x.like(3))],
                vec![x.sdiv(&y).sdiv(&z), x.sdiv(&y.mul(&z)), x.srem(&z)],
            ];
            for roots in sets {
                assert!(check(&roots, &[width; 3], if width == 4 { 7 } else { 1 }) > 10);
            }
        });
    }
}

#[test]
fn the_lemmas_of_seeded_terms_hold() {
    let (mut rng, mut count) = (Rng::with_seed(5), 0);
    for width in [1, 2, 3, 3, 5].repeat(24) {
        scope(Mode::Simplify, || {
            let roots = samples::terms(&mut rng, &variables(&[width; 2]), 10);
            count += check(&roots, &[width; 2], if width == 5 { 13 } else { 1 });
        });
    }
    assert!(count > 1000, "only {count} lemmas");
}

#[test]
fn the_lemmas_of_converted_integers_hold() {
    for (format, width, every) in
        [(Format::BFloat, 10, 211), (Format::Half, 13, 13_001), (Format::Half, 4, 1)]
    {
        scope(Mode::Simplify, || {
            let float = |op, args: &[Term]| Term::apply(Op::Float(op, format), args);
            let [x, y] = variables(&[width; 2])[..] else { unreachable!() };
            let [a, b] = [(x, true), (y, false)]
                .map(|(it, signed)| float(FloatOp::FromInt { signed }, &[it]));
            let three = float(FloatOp::FromInt { signed: true }, &[Term::int(4, 3)]);
            let pairs = [[a, b], [a, float(FloatOp::Neg, &[b])], [a, three]];
            let roots = pairs.map(|it| float(FloatOp::Add, &it));
            assert!(
                check(&[&roots[..], &[float(FloatOp::Mul, &[a, b])]].concat(), &[width; 2], every)
                    > 8
            );
        });
    }
}

#[test]
fn one_polynomial_in_two_forms_is_an_identity() {
    scope(Mode::Simplify, || {
        let [x, y, z] = variables(&[64; 3])[..] else { unreachable!() };
        let square = x.add(&y).mul(&x.add(&y));
        let laws = [
            (square, x.mul(&x).add(&y.mul(&x.mul(&x.like(2)).add(&y)))),
            (x.mul(&y).shl(&z), x.mul(&y.shl(&z))),
            (x.not().mul(&y), x.mul(&y).add(&y).neg()),
        ];
        for (a, b) in laws {
            let equation = a.equals(&b).bits();
            assert!(identities(&[equation]).contains(&equation), "{b:?}");
        }
        let wrong = square.equals(&x.mul(&x).add(&y.mul(&y))).bits();
        assert!(!identities(&[wrong]).contains(&wrong));
    });
}
