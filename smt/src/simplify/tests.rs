//! Builds seeded random terms, notes each time that a rule fires, and has the solver prove that
//! step on the terms as they are.

use crate::solver::{Answer, Backend, Query};
use crate::{
    Args, BitVec, Bits, Facts, FloatOp, Format, Mode, Op, Rewriter, Symbol, Term, conjuncts, scope,
};
use fastrand::Rng;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

thread_local! {
    static FIRED: RefCell<Vec<(&'static str, Op, Args, Term)>> = RefCell::default();
}

pub(super) fn fired(rule: &'static str, op: Op, args: &[Term], result: Term) {
    FIRED.with_borrow_mut(|log| log.push((rule, op, Args::from_slice(args), result)));
}

fn is_impossible(assertions: &[Term]) -> bool {
    let never = Instant::now() + Duration::from_secs(86_400);
    Backend::Sat.solver().solve(Query::new(assertions), never) == Answer::Unsat
}

fn differ(a: Term, b: Term) -> Term {
    Term::raw(Op::Not, &[Term::raw(Op::Eq, &[a, b])])
}

/// Draws terms over few variables and reuses them, so that the patterns of the rules turn up.
struct Generator {
    rng: Rng,
    made: Vec<Term>,
}

impl Generator {
    fn leaf(&mut self, width: u32) -> Term {
        match self.rng.u32(..10) {
            0 => Term::zero(width),
            1 => Term::ones(width),
            2 => Term::constant(
                BitVec::int(width, 1).shl(&BitVec::int(width, self.rng.u64(..u64::from(width)))),
            ),
            3 => Term::int(width, self.rng.u64(..)),
            _ => Term::variable(Symbol(width * 4 + self.rng.u32(..3)), width),
        }
    }

    fn several(&mut self, count: usize, width: u32, depth: u32) -> Args {
        (0..count).map(|_| self.term(width, depth)).collect()
    }

    fn term(&mut self, width: u32, depth: u32) -> Term {
        let old: Vec<Term> =
            self.made.iter().copied().filter(|term| term.width() == width).collect();
        let term = match self.rng.u32(..8) {
            0 | 1 if !old.is_empty() => return old[self.rng.usize(..old.len())],
            2 => self.leaf(width),
            _ if depth == 0 => self.leaf(width),
            _ => self.operation(width, depth - 1),
        };
        self.made.push(term);
        term
    }

    fn operation(&mut self, width: u32, depth: u32) -> Term {
        use Op::*;
        let (other, part) = (self.rng.u32(1..=6), self.rng.u32(1..=width));
        let pick = |rng: &mut Rng, ops: &[Op]| ops[rng.usize(..ops.len())];
        match self.rng.u32(..if width == 1 { 18 } else { 12 }) {
            0 => self.term(width, depth).not(),
            1..=4 => {
                let (op, count) = (
                    pick(&mut self.rng, &[And, And, Or, Xor, Add, Add, Mul]),
                    self.rng.usize(2..4),
                );
                Term::apply(op, &self.several(count, width, depth))
            }
            5 => self.term(width, depth).sub(&self.term(width, depth)),
            6 => Term::apply(
                pick(&mut self.rng, &[UDiv, URem, SDiv, SRem, Shl, Shl, LShr, AShr]),
                &self.several(2, width, depth),
            ),
            7 => self.term(width + other, depth).extract(self.rng.u32(..=other) / 2, width),
            8 => self.term(part, depth).sext(width),
            9 if part < width => {
                Term::concat(&[self.term(part, depth), self.term(width - part, depth)])
            }
            9 | 10 => self.term(part, depth).zext(width),
            11 => Term::apply(
                Ite,
                &[self.term(1, depth), self.term(width, depth), self.term(width, depth)],
            ),
            12 => {
                let size = self.term(other, depth).zext(other + 1);
                self.term(other + 1, depth).within(&self.leaf(other + 1), &size).bits()
            }
            _ => Term::apply(
                pick(&mut self.rng, &[Eq, Eq, Ult, Slt]),
                &self.several(2, other, depth),
            ),
        }
    }

    /// Shapes that chance seldom gives: choices of masks, choices in halves, and very many parts.
    fn rare(&mut self) -> Term {
        let (condition, [a, b]) = (self.term(1, 1).bit(0), [0, 1].map(|_| self.term(6, 1)));
        let half = |low: u32| condition.select(&a.extract(low, 3), &b.extract(low, 3));
        match self.rng.u32(..12) {
            8 | 9 => {
                let op = [Op::Add, Op::Mul, Op::Xor, Op::LShr, Op::SRem][self.rng.usize(..5)];
                let [x, y] = [a, b].map(|it| it.binary(op, &self.term(6, 0)));
                self.term(6, 0).bit(2).select(&x, &y)
            }
            10 | 11 => {
                let (op, greatest) = ([Op::Ult, Op::Slt][self.rng.usize(..2)], self.rng.bool());
                let extreme = |x: Term, y: Term| {
                    let (then, otherwise) = if greatest { (y, x) } else { (x, y) };
                    x.binary(op, &y).bit(0).select(&then, &otherwise)
                };
                extreme(extreme(a, b), self.term(6, 1)).binary(op, &a.like(self.rng.u64(..64)))
            }
            0 => Term::concat(&self.several(300, 1, 0)).extract(self.rng.u32(..200), 70),
            1 => a.and(&a.or(&b).not()).xor(&b.or(&a.and(&b).not())),
            2..4 => condition.select(&self.term(1, 1).sext(4), &self.term(1, 1).sext(4)),
            _ => Term::concat(&[half(0), half(3)]),
        }
    }

    /// Operations that are too large for a solver with two variables, so they get one: those on
    /// widened floats, and fused ones.
    fn of_one_float(&mut self) -> Term {
        use {FloatOp::*, Format::*};
        let float = |op: FloatOp, format, args: &[Term]| Term::apply(Op::Float(op, format), args);
        let mut constant = || {
            Term::int(16, [0x3c00, 0, 0x8000, 0xbc00, 0x4248, 0x0003, 0x7bff][self.rng.usize(..7)])
        };
        let (x, [c, d]) = (Term::variable(Symbol(1000), 16), [constant(), constant()]);
        let negated = float(Neg, Half, &[x]);
        let [wide, other] = [if self.rng.bool() { x } else { negated }, c]
            .map(|it| float(Convert(Single), Half, &[it]));
        let narrowed = |it: Term| float(Convert(Half), Single, &[it]);
        match self.rng.usize(..10) {
            0 => float(Fma, Half, &[negated, c, d]),
            1 => float(Fma, Half, &[c, x, d]),
            2 => float(Convert(Double), Single, &[wide]),
            3 => narrowed(float(Abs, Single, &[wide])),
            4 => float([Less, Equal][self.rng.usize(..2)], Single, &[wide, other]),
            5 => float(Round(crate::Rounding::NearestAway), Single, &[wide]),
            6 => float(ToInt { signed: true, width: 9 }, Single, &[wide]),
            index => narrowed(float([Add, Mul, Div][index - 7], Single, &[wide, other])),
        }
    }

    fn float(&mut self, depth: u32) -> Term {
        use FloatOp::*;
        let half = |op: FloatOp, args: &[Term]| Term::apply(Op::Float(op, Format::Half), args);
        if depth == 0 {
            return match self.rng.usize(..8) {
                index @ ..4 => Term::int(16, [0x3c00, 0x4000, 0x8000, 0xbc00][index]),
                index => Term::variable(Symbol(1000 + index as u32 % 2), 16),
            };
        }
        let (a, b) = (self.float(depth - 1), self.float(0));
        match self.rng.usize(..13) {
            12 => half(Round(crate::Rounding::Down), &[a]),
            0 => a.xor(&Term::signed_min(16)),
            1 => a.and(&Term::signed_min(16).not()),
            2 => half(FromInt { signed: true }, &[a.extract(0, 4)]),
            3 => Term::apply(Op::Ite, &[half(IsNan, &[a]), a, b]),
            index @ ..8 => half([Add, Mul, Div, WithNan][index - 4], &[a, b]),
            index => half([Identity, Neg, Neg, Abs][index - 8], &[a]),
        }
    }
}

#[test]
fn the_solver_proves_every_rule() {
    let mut proved: BTreeMap<&str, u32> = BTreeMap::new();
    for seed in 0..6000 {
        scope(Mode::Simplify, || {
            FIRED.take();
            let mut generator = Generator { rng: Rng::with_seed(seed), made: Vec::new() };
            match seed % 40 {
                0 => generator.float(2),
                1 => generator.rare(),
                2 if seed < 2400 => generator.of_one_float(),
                _ => generator.term([1, 1, 4, 6][seed as usize % 4], 4),
            };
            for (rule, op, args, result) in FIRED.take() {
                let count = proved.entry(rule).or_default();
                // The most common rules are sampled.
                if *count < 500 || generator.rng.u32(..20) == 0 {
                    let before = Term::raw(op, &args);
                    assert!(
                        is_impossible(&[differ(before, result)]),
                        "{rule} made {result:?} of {before:?}"
                    );
                    *count += 1;
                }
            }
        });
    }
    let plain = [
        Op::Not,
        Op::And,
        Op::Or,
        Op::Add,
        Op::Mul,
        Op::UDiv,
        Op::Shl,
        Op::Concat,
        Op::Eq,
        Op::Ult,
        Op::Within,
        Op::Ite,
    ];
    let other = [
        Op::Extract { low: 0, width: 1 },
        Op::SignExtend(2),
        Op::Float(FloatOp::Add, Format::Half),
    ];
    let rules = plain
        .into_iter()
        .chain(other)
        .flat_map(|op| [super::rules(op, true), super::rules(op, false)]);
    for name in rules.flatten().map(|rule| rule.name).chain(["all_bits_known", "plain_logic"]) {
        assert!(
            proved.get(name).is_some_and(|count| *count >= 3),
            "{name} was hardly tried: {proved:?}"
        );
    }
}

#[test]
fn facts_change_nothing_where_they_hold() {
    let mut changed = 0;
    for seed in 0..1500 {
        scope(Mode::Simplify, || {
            let mut generator = Generator { rng: Rng::with_seed(seed), made: Vec::new() };
            let mut literals = conjuncts(&generator.several(3, 1, 2));
            let (facts, goal) = (Facts::new(&literals), generator.term(1, 3));
            let mut rewriter = Rewriter::merging_chains(&[goal]);
            let reduced = rewriter.rewrite_with(goal, |term| facts.reduce(term));
            let own = facts.simplify_own(&literals, &mut rewriter);
            changed += u32::from(reduced != goal);
            let lost = own.iter().map(|literal| Term::raw(Op::Not, &[*literal]));
            let wrong: Args = lost.chain([differ(goal, reduced)]).collect();
            literals.push(Term::raw(Op::Or, &wrong));
            assert!(is_impossible(&literals), "seed {seed}: {literals:?}");
        });
    }
    assert!(changed > 100, "only {changed} goals met a fact");
}

#[test]
fn a_bound_changes_no_clamp_and_no_equation() {
    let mut changed = 0;
    for (op, limit, other) in
        (0..512).map(|at| ([Op::Ult, Op::Slt][at / 256], at / 16 % 16, at % 16))
    {
        scope(Mode::Simplify, || {
            let x = Term::variable(Symbol(0), 4);
            let [limit, other] = [limit, other].map(|value| Term::int(4, value as u64));
            let known = Term::apply(op, &[x, limit]);
            let clamp = |op| Term::apply(Op::Ite, &[Term::apply(op, &[x, other]), x, other]);
            for term in [clamp(Op::Ult), clamp(Op::Slt), x.equals(&other).bits()] {
                let reduced = Facts::new(&[known]).reduce(term);
                changed += u32::from(reduced != term);
                assert!(is_impossible(&[known, differ(term, reduced)]), "{known:?}: {term:?}");
            }
        });
    }
    assert!(changed > 200, "only {changed} terms met a bound");
}

/// No solver proves these rules for two variables of a real format, so they meet seeded values.
#[test]
fn the_rules_for_widened_floats_keep_each_value() {
    use {FloatOp::*, Format::*};
    let (mut rng, mut changed) = (Rng::with_seed(2), 0);
    let formats = crate::samples::FORMATS;
    for (narrow, wide) in
        formats.into_iter().flat_map(|it| [Single, Double, Quad].map(|wide| (it, wide)))
    {
        for op in [Add, Mul, Div, Rem] {
            scope(Mode::Simplify, || {
                let build = |make: fn(Op, &[Term]) -> Term| {
                    let variables = crate::samples::variables(&[narrow.width(); 2]);
                    let widened = Args::from_iter(
                        variables.iter().map(|it| make(Op::Float(Convert(wide), narrow), &[*it])),
                    );
                    make(Op::Float(Convert(narrow), wide), &[make(Op::Float(op, wide), &widened)])
                };
                let (before, after) = (build(Term::raw), build(Term::apply));
                changed += u32::from(before != after);
                for _ in 0..400 {
                    let input =
                        crate::samples::float_input(&mut rng, op, narrow, &[narrow.width(); 2]);
                    let mut values = crate::Evaluator::new(|symbol: Symbol, _: &[_], _| {
                        input[symbol.0 as usize].clone()
                    });
                    assert_eq!(values.value(before), values.value(after), "{after:?} on {input:?}");
                }
            });
        }
    }
    assert!(changed >= 32, "only {changed} were rewritten");
}
