//! What every back end must get right.

use super::*;
use crate::samples::{FORMATS, float_input, float_operations, operations};
use crate::solver::external::External;
use crate::solver::{Stop, choice};
use std::ffi::OsString;
use std::time::{Duration, Instant};

/// Each case's result can be right, and cannot be wrong. If `pinned`, its operands are variables
/// that assertions fix, and else they are constants.
fn gives_concrete_results(solver: &mut dyn Solver, cases: &[(Op, Vec<BitVec>)], pinned: bool) {
    let (mut pins, mut right) = (Vec::new(), Vec::new());
    for (op, input) in cases {
        let pin = |value: &BitVec| {
            let variable = Term::variable(Symbol(pins.len() as u32), value.width());
            pins.push(equal(variable, Term::constant(value.clone())));
            if pinned { variable } else { Term::constant(value.clone()) }
        };
        let result = Term::raw(*op, &input.iter().map(pin).collect::<Vec<_>>());
        right.push(equal(result, Term::constant(BitVec::apply(*op, input))));
    }
    let right = Term::raw(Op::And, &right);
    for (goal, expected) in [(right, true), (Term::raw(Op::Not, &[right]), false)] {
        let answer = is_sat(solver, Query::new(&[&pins[..], &[goal]].concat()));
        assert_eq!(answer, expected, "among the cases from {:?}", cases[0]);
    }
}

fn knows_bit_vectors(solver: &mut dyn Solver) {
    let (mut rng, mut cases) = (Rng::with_seed(6), Vec::new());
    for (op, widths) in (1..=2).flat_map(operations) {
        cases.extend(every_input(&widths).map(|input| (op, input)));
    }
    for (op, widths) in [7, 33, 66].into_iter().flat_map(operations) {
        let mut input = || widths.iter().map(|width| samples::value(&mut rng, *width)).collect();
        cases.extend((0..2).map(|_| (op, input())));
    }
    cases.chunks(200).for_each(|cases| gives_concrete_results(solver, cases, true));
}

/// The operations on `format` that give no format but one of `formats`.
fn operations_among(formats: &[Format], format: Format) -> Vec<(FloatOp, Vec<u32>)> {
    let mut all = float_operations(format);
    all.retain(|(op, _)| !matches!(op, FloatOp::Convert(to) if !formats.contains(to)));
    all
}

fn knows_floats(
    solver: &mut dyn Solver,
    operands: &[Format],
    formats: &[Format],
    count: usize,
    pinned: bool,
) {
    let mut rng = Rng::with_seed(7);
    for &format in operands {
        let mut cases = Vec::new();
        for (op, widths) in operations_among(formats, format) {
            let mut input = || float_input(&mut rng, op, format, &widths);
            cases.extend((0..count).map(|_| (Op::Float(op, format), input())));
        }
        cases.chunks(400).for_each(|cases| gives_concrete_results(solver, cases, pinned));
    }
}

/// Each operation on subnormal `half` operands, and on normal ones beside them. The operands are fixed
/// through their Gray codes, so that a solver's circuits decide, and not its constant folder.
fn knows_subnormals(solver: &mut dyn Solver, formats: &[Format], count: usize) {
    let (format, mut rng) = (Format::Half, Rng::with_seed(8));
    let gray = |x: Term| Term::raw(Op::Xor, &[x, Term::raw(Op::LShr, &[x, x.like(1)])]);
    let exponent = BitVec::ones(format.exponent()).zext(format.width());
    let exponent = exponent.shl(&exponent.like(format.fraction().into()));
    for (op, widths) in operations_among(formats, format) {
        let mut cases = Vec::from_iter((0..count).map(|round| {
            let mut input = Vec::from_iter(widths.iter().map(|it| BitVec::new(*it, rng.u128(..))));
            // The bits of the round say which operands lose their exponent.
            for (at, operand) in input.iter_mut().enumerate() {
                if operand.width() == format.width() && (round % 7 + 1) >> at & 1 == 1 {
                    *operand = operand.and(&exponent.not());
                }
            }
            input
        }));
        if op == FloatOp::Rem {
            cases.push(vec![BitVec::new(16, 0x7837), BitVec::new(16, 0x0387)]);
        }
        let (op, operands) = (Op::Float(op, format), variables(&widths));
        for input in cases {
            let pin =
                |(x, value): (&Term, &BitVec)| equal(gray(*x), gray(Term::constant(value.clone())));
            let mut query = Vec::from_iter(operands.iter().zip(&input).map(pin));
            query.push(differ(Term::raw(op, &operands), Term::constant(BitVec::apply(op, &input))));
            assert!(!is_sat(solver, Query::new(&query)), "{op:?} of {input:?}");
        }
    }
}

fn agrees_with_enumeration(solver: &mut dyn Solver, count: usize) {
    for (query, expected) in small_queries(count) {
        assert_eq!(is_sat(solver, Query::new(&query)), expected, "{query:?}");
    }
}

fn knows_quantifiers(solver: &mut dyn Solver) {
    let [x, y] = variables(&[16, 16])[..] else { unreachable!() };
    let mut holds = |body| is_sat(solver, Query { assertions: &[body], for_all: &[y] });
    assert!(holds(equal(Term::raw(Op::And, &[x, y]), y)));
    assert!(!holds(equal(Term::raw(Op::Add, &[x, y]), x)));
    assert!(!holds(differ(
        Term::function(Symbol(2), &[y], 16),
        Term::function(Symbol(2), &[x], 16)
    )));
}

/// The encoding of a float that depends on the quantified variable. cvc5 gives up on these.
fn knows_quantified_floats(solver: &mut dyn Solver) {
    let [x, y] = variables(&[16, 16])[..] else { unreachable!() };
    let mut holds = |body| is_sat(solver, Query { assertions: &[body], for_all: &[y] });
    let magnitude = float(FloatOp::Abs, Format::Half, &[y]);
    assert!(holds(Term::raw(Op::Ult, &[magnitude, x])));
    assert!(!holds(Term::raw(Op::Ult, &[magnitude, Term::int(16, 0x7e00)])));
}

/// Only a constraint ties a float to its encoding, and it must leave just one.
fn knows_encodings(solver: &mut dyn Solver) {
    let x = variables(&[16])[0];
    let magnitude = float(FloatOp::Abs, Format::Half, &[x]);
    let mut exceeds = |limit| {
        is_sat(solver, Query::new(&[Term::raw(Op::Ult, &[Term::int(16, limit), magnitude])]))
    };
    assert!(exceeds(0x7dff) && !exceeds(0x7e00));
    let wide = Term::raw(Op::SignExtend(130), &[x]);
    assert!(is_sat(solver, Query::new(&[equal(wide, Term::ones(130))])));
}

/// Each mix of functions, floats and a quantifier must be in a logic that the solver takes.
fn knows_every_logic(solver: &mut dyn Solver) {
    let [x, y] = variables(&[16, 16])[..] else { unreachable!() };
    for word in [x, Term::function(Symbol(2), &[x], 16)] {
        for word in [word, float(FloatOp::Neg, Format::Half, &[word])] {
            let assertions =
                [equal(word, x.like(1)), equal(Term::raw(Op::And, &[x, y]), x.like(0))];
            assert!(is_sat(solver, Query::new(&assertions)));
            let assertions = [assertions[0], differ(word, y)];
            assert!(!is_sat(solver, Query { assertions: &assertions, for_all: &[y] }));
        }
    }
}

fn stops_at_the_deadline(solver: &mut dyn Solver) {
    let deadline = Instant::now() + Duration::from_millis(200);
    assert_eq!(solver.solve(Query::new(&hard_query()), deadline), Answer::Unknown(Stop::Timeout));
}

fn takes_deep_terms(solver: &mut dyn Solver, depth: usize) {
    let [x, y] = variables(&[2, 2])[..] else { unreachable!() };
    let step = |term, op| Term::raw(op, &[Term::raw(Op::Not, &[term]), y]);
    let deep = [Op::Xor, Op::And].into_iter().cycle().take(depth).fold(x, step);
    assert!(is_sat(solver, Query::new(&[differ(deep, x)])));
}

fn conforms(solver: &mut dyn Solver) {
    conforms_on(solver, &FORMATS);
}

fn conforms_on(solver: &mut dyn Solver, formats: &[Format]) {
    knows_bit_vectors(solver);
    // cvc5 would build each circuit before it saw that a variable is fixed.
    knows_floats(solver, formats, formats, 8, false);
    knows_subnormals(solver, formats, 4);
    agrees_with_enumeration(solver, 40);
    knows_quantifiers(solver);
    knows_encodings(solver);
    knows_every_logic(solver);
    stops_at_the_deadline(solver);
    takes_deep_terms(solver, 2000);
}

/// One program, from a PATH of its own.
struct OnPath(Backend, OsString);

impl Solver for OnPath {
    fn solve(&mut self, query: Query<'_>, deadline: Instant) -> Answer {
        choice::solve(self.0, &|| External::on_path(self.0, &self.1), query, deadline)
    }
}

fn on_path(backend: Backend) -> OnPath {
    OnPath(backend, std::env::var_os("PATH").unwrap())
}

/// What `scripts/install-solvers` has put under this name.
fn installed(backend: Backend, name: &str) -> OnPath {
    let folder = format!("{}/../target/solvers/{name}/bin", env!("CARGO_MANIFEST_DIR"));
    assert!(std::path::Path::new(&folder).is_dir(), "no {name}: run scripts/install-solvers");
    OnPath(backend, folder.into())
}

#[test]
fn embedded_solver() {
    let solver = &mut Backend::Sat;
    knows_bit_vectors(solver);
    knows_floats(solver, &FORMATS[..2], &FORMATS, 2, true);
    agrees_with_enumeration(solver, 2000);
    stops_at_the_deadline(solver);
    takes_deep_terms(solver, 200_000);
}

#[test]
#[cfg(feature = "z3")]
fn z3_in_process() {
    conforms(&mut Backend::Z3);
    knows_quantified_floats(&mut Backend::Z3);
}

#[test]
#[ignore = "needs z3"]
fn z3_on_path() {
    conforms(&mut on_path(Backend::Z3));
    knows_quantified_floats(&mut on_path(Backend::Z3));
}

#[test]
#[ignore = "needs cvc5"]
fn cvc5_on_path() {
    conforms(&mut on_path(Backend::Cvc5));
}

#[test]
#[ignore = "needs scripts/install-solvers"]
fn the_oldest_z3() {
    conforms(&mut installed(Backend::Z3, "z3-oldest"));
    knows_quantified_floats(&mut installed(Backend::Z3, "z3-oldest"));
}

#[test]
#[ignore = "needs scripts/install-solvers"]
fn the_newest_z3() {
    conforms(&mut installed(Backend::Z3, "z3-newest"));
    knows_quantified_floats(&mut installed(Backend::Z3, "z3-newest"));
}

#[test]
#[ignore = "needs scripts/install-solvers"]
fn bitwuzla() {
    let formats = Vec::from_iter(FORMATS.into_iter().filter(|it| *it != Format::BFloat));
    conforms_on(&mut installed(Backend::Bitwuzla, "bitwuzla"), &formats);
}
