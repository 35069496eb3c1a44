//! The gates, evaluated with no solver, against the meaning of the terms.

use super::{Circuit, Style, Words};
use crate::samples::{self, every_input, never, operations, variables};
use crate::{BitVec, Bits, Model, Op, Symbol, Term};
use fastrand::Rng;

/// `leaves` are the variables under `roots`.
fn compare(roots: &[Term], leaves: &[Term], inputs: impl Iterator<Item = Vec<BitVec>>) {
    let circuits = [Style::Clever, Style::Plain].map(|style| {
        let mut circuit = Circuit::new(&[], style, never()).unwrap();
        (circuit.blast(&[leaves, roots].concat(), Words::default()).unwrap(), circuit)
    });
    for input in inputs {
        let mut model = Model::default();
        input.iter().zip(0..).for_each(|(value, id)| model.set(Symbol(id), &[], value.clone()));
        let (all, mut evaluator) = (BitVec::concat(&input), model.evaluator());
        for (words, circuit) in &circuits {
            let first = words[&leaves[0]][0].node();
            let is_set =
                |lit: super::Lit| lit.node() < first || all.test((lit.node() - first) as u32);
            let values = circuit.gates.evaluate(is_set);
            assert!(circuit.required.iter().all(|fact| values.of(*fact)), "{roots:?} on {input:?}");
            for root in roots {
                assert_eq!(
                    values.word(&words[root]),
                    evaluator.value(*root),
                    "{root:?} on {input:?}"
                );
            }
        }
    }
}

fn seeded(rng: &mut Rng, widths: &[u32], count: usize) -> impl Iterator<Item = Vec<BitVec>> {
    (0..count).map(|_| widths.iter().map(|width| samples::value(rng, *width)).collect())
}

#[test]
fn every_operation_agrees_on_every_small_input() {
    for (op, widths) in (1..=5).flat_map(operations) {
        let leaves = variables(&widths);
        compare(&[Term::raw(op, &leaves)], &leaves, every_input(&widths));
    }
}

#[test]
fn constant_and_repeated_operands_agree() {
    for width in 1..=5 {
        let x = variables(&[width])[0];
        for (op, _) in operations(width).into_iter().filter(|(_, widths)| *widths == [width; 2]) {
            let others = every_input(&[width]).map(|c| Term::constant(c[0].clone())).collect();
            let others = [others, vec![x, Term::raw(Op::Not, &[x])]].concat();
            let both_ways = |c: &Term| [Term::raw(op, &[x, *c]), Term::raw(op, &[*c, x])];
            let roots: Vec<Term> = others.iter().flat_map(both_ways).collect();
            compare(&roots, &[x], every_input(&[width]));
        }
    }
}

#[test]
fn every_operation_agrees_on_seeded_wide_inputs() {
    let mut rng = Rng::with_seed(2);
    for (op, widths) in [8, 31, 64, 129].into_iter().flat_map(operations) {
        let leaves = variables(&widths);
        compare(&[Term::raw(op, &leaves)], &leaves, seeded(&mut rng, &widths, 50));
    }
}

#[test]
fn seeded_terms_agree() {
    let mut rng = Rng::with_seed(3);
    for width in [1, 2, 3, 4, 6, 9, 16].repeat(300) {
        let leaves = variables(&[width; 3]);
        let roots = samples::terms(&mut rng, &leaves, 14);
        compare(&roots, &leaves, seeded(&mut rng, &[width; 3], 24));
    }
}

/// Only a wrong fold can make an equality between seeded sums disagree, so these are narrow, and
/// are tried on every input.
#[test]
fn equalities_between_sums_agree() {
    let mut rng = Rng::with_seed(8);
    for width in [2, 3, 3].repeat(40) {
        let leaves = variables(&[width; 2]);
        let mut terms = samples::terms(&mut rng, &leaves, 4);
        for _ in 0..10 {
            let [a, b] = [(); 2].map(|()| terms[rng.usize(..terms.len())]);
            let (cut, place) = (rng.u32(1..width), rng.usize(..2));
            let low = |term| Term::raw(Op::Extract { low: 0, width: cut }, &[term]);
            let mut parts = [Term::zero(width - cut); 2];
            parts[place] = Term::raw(Op::Add, &[low(a), low(b)]);
            terms.extend([Term::raw(Op::Add, &[a, b]), Term::raw(Op::Concat, &parts)]);
        }
        let pairs =
            terms.iter().flat_map(|a| terms.iter().take_while(move |b| *b != a).map(|b| [*a, *b]));
        let roots: Vec<Term> = pairs.map(|pair| Term::raw(Op::Eq, &pair)).collect();
        compare(&roots, &leaves, every_input(&[width; 2]));
    }
}

#[test]
fn regrouped_arithmetic_needs_no_solver() {
    crate::scope(crate::Mode::Fold, || {
        let [x, y, z] = variables(&[64; 3])[..] else { unreachable!() };
        let (low, half) = (|t: Term| t.zext(32).zext(64), Term::int(64, 32));
        let high = |t: Term| t.lshr(&half);
        let (lows, cross) = (low(x).mul(&low(y)), low(x).mul(&high(y)).add(&high(x).mul(&low(y))));
        let narrow = x.zext(32).mul(&y.zext(32));
        let laws = [
            (x.mul(&y), lows.add(&cross.shl(&half))),
            (x.mul(&y), low(lows).or(&high(lows).add(&cross).shl(&half))),
            (narrow, lows.zext(32)),
            (x.mul(&y).add(&z).add(&x), x.add(&y.mul(&x).add(&z))),
            (x.mul(&x.like(10)), x.shl(&x.like(2)).add(&x).shl(&x.like(1))),
            (x.urem(&y), x.sub(&x.udiv(&y).mul(&y))),
            (x.srem(&y), x.sub(&x.sdiv(&y).mul(&y))),
            (x.urem(&x.like(10)), x.sub(&x.udiv(&x.like(10)).mul(&x.like(10)))),
        ];
        for (a, b) in laws {
            let circuit = Circuit::new(&[a.differs(&b).bits()], Style::Clever, never()).unwrap();
            assert_eq!(circuit.required, [super::Lit::FALSE], "{b:?}");
        }
    });
}

/// A narrow sum stands for its summands in a wider one only if it cannot wrap, up or down.
#[test]
fn a_widened_sum_may_have_wrapped() {
    crate::scope(crate::Mode::Fold, || {
        let leaves = variables(&[3; 2]);
        let mut roots = Vec::new();
        for (narrow, scale, offset) in
            (3..7).flat_map(|w| (-2..4).flat_map(move |s| (-1..3).map(move |o| (w, s, o))))
        {
            let sum = |width, more: &[Term]| {
                let [scale, offset] =
                    [scale, offset].map(|c| Term::constant(BitVec::from_signed(width, c)));
                let [x, y] = [leaves[0].zext(width), leaves[1].zext(width)];
                Term::raw(Op::Add, &[&[x, y.mul(&scale), offset], more].concat())
            };
            let more = leaves[0].zext(8).mul(&Term::int(8, 5));
            roots.push(sum(narrow, &[]).zext(8).add(&more).equals(&sum(8, &[more])).bits());
        }
        roots.iter().for_each(|root| compare(&[*root], &leaves, every_input(&[3; 2])));
    });
}
