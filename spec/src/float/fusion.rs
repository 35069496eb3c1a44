//! The rewrites that `contract` and `arcp` allow ([`Reading::FastMath`]).
//!
//! - Under `contract`, a product and the sum that uses it may be rounded once.
//! - Under `arcp`, a quotient may be a product with the reciprocal.
//!
//! Each rule takes the operation's other flags.

use super::algebra::{instance, name, negative};
use super::literal;
use crate::event::Reading;
use crate::instruction::float::{arithmetic, binary, ieee};
use crate::run::Run;
use crate::value::Lane;
use crate::world::{Choice, Instance};
use irlaw_ir::{BinaryOp, Flags, LocalId, Operand, Operation, Value};
use irlaw_smt::{Bits, Bool, FloatOp, Format};

/// For each operand of the running sum, the product with `contract` that it is, or is the negation of.
fn contractible<B: Bits>(run: &Run<B>) -> [Option<LocalId>; 2] {
    let made_by = |operand: &Operand| match operand.value {
        Value::Local(local) => run.function.definition(local).map(|it| (local, &it.operation)),
        _ => None,
    };
    let product = |operand: &Operand| {
        let (local, inner) = match made_by(operand)? {
            (_, Operation::FNeg { operand, .. }) => made_by(operand)?,
            other => other,
        };
        matches!(inner, Operation::Binary { op: BinaryOp::FMul, flags, .. } if flags.has(Flags::CONTRACT))
            .then_some(local)
    };
    match run.function.definition(run.here).map(|it| &it.operation) {
        Some(Operation::Binary { left, right, .. }) => [left, right].map(product),
        _ => [None; 2],
    }
}

/// A sum and a product with `contract` may fuse if only one has `reassoc` too. The normal form does not
/// show that, so to have such a pair is a pledge.
pub fn pledge_mixed<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    operands: [&Lane<B>; 2],
) {
    for (at, product) in contractible(run).into_iter().enumerate() {
        let is_mixed = product.and_then(|it| run.function.definition(it)).is_some_and(|it| {
            matches!(it.operation, Operation::Binary { flags: own, .. } if own.has(Flags::REASSOC) != flags.has(Flags::REASSOC))
        });
        if is_mixed {
            let sizes = [at, 1 - at].map(|it| name(run, format, FloatOp::Abs, operands[it]));
            run.pledge("`contract` on a product and its sum", sizes.concat());
        }
    }
}

/// `fmul contract`, whose factors are kept for a sum that may fuse with it.
pub fn product<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    [a, b]: [&Lane<B>; 2],
) -> Lane<B> {
    let lane = binary(run, BinaryOp::FMul, flags, format, a, b);
    // A lane is found again by its value, so lanes of one size must have the same factors.
    let sizes = |factors: [&Lane<B>; 2]| factors.map(|it| name(run, format, FloatOp::Abs, it));
    let keys = [FloatOp::Identity, FloatOp::Neg].map(|it| (run.here, name(run, format, it, &lane)));
    let mut earlier = keys.iter().filter_map(|it| run.algebra.products.get(it));
    let is_confused = earlier.any(|[x, y]| ![[x, y], [y, x]].map(sizes).contains(&sizes([a, b])));
    run.unmodelled_if(Bool::constant(is_confused), "`contract` on two products with one value");
    let [own, _] = keys;
    run.algebra.products.insert(own, [a.clone(), b.clone()]);
    lane
}

/// `fadd contract`.
pub fn sum<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    operands: [&Lane<B>; 2],
) -> Lane<B> {
    let products = contractible(run);
    let factors = [0, 1].map(|at| {
        let (lane, product) = (operands[at], products[at]?);
        let find = |op| run.algebra.products.get(&(product, name(run, format, op, lane))).cloned();
        let found =
            find(FloatOp::Identity).or_else(|| find(FloatOp::Neg).map(|[a, b]| [negative(&a), b]));
        found.map(|it| it.map(|it| instance(run, Instance::Fresh, &it).bits))
    });
    arithmetic(run, flags, [format; 2], &operands, |run, x| {
        let fusions = factors
            .iter()
            .zip(x.iter().rev())
            .filter_map(|(it, addend)| Some((it.clone()?, addend.clone())));
        fusions.fold(ieee(FloatOp::Add, format, x), |apart, ([a, b], addend)| {
            run.use_reading(Reading::FastMath);
            run.world
                .choose(Choice::Either, 1)
                .bit(0)
                .select(&ieee(FloatOp::Fma, format, &[a, b, addend]), &apart)
        })
    })
}

/// `fdiv arcp`.
pub fn quotient<B: Bits>(
    run: &mut Run<B>,
    flags: Flags,
    format: Format,
    operands: [&Lane<B>; 2],
) -> Lane<B> {
    arithmetic(run, flags, [format; 2], &operands, |run, x| {
        run.use_reading(Reading::FastMath);
        let reciprocal = ieee(FloatOp::Div, format, &[literal(format, 1.0), x[1].clone()]);
        let product = ieee(FloatOp::Mul, format, &[x[0].clone(), reciprocal]);
        run.world.choose(Choice::Either, 1).bit(0).select(&ieee(FloatOp::Div, format, x), &product)
    })
}
