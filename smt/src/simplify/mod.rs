//! The simplifier. It runs as each term is built: the first rule that applies gives the term.
//! Each rule has a name, and the tests have a solver prove what it did without the simplifier.

mod boolean;
mod compare;
mod float;
mod formats;
mod ite;
#[cfg(feature = "planted-rule")]
pub mod planted;
mod slice;
mod sum;
#[cfg(test)]
mod tests;

use crate::fold::fold;
use crate::known::{KnownBits, low_mask};
use crate::{Args, BitVec, Bits, Head, Op, Term};
use std::cell::Cell;

pub(crate) use sum::split_sum;

/// An operand with more operands than this is not merged into its user, so that a long chain is
/// built in linear time. [`crate::Rewriter`] merges such chains in one pass.
const WIDEST_MERGE: usize = 16;

/// Rules build terms with rules. Past this depth a term is left as it is.
const DEEPEST: u32 = 48;

struct Rule {
    name: &'static str,
    apply: fn(Op, &[Term]) -> Option<Term>,
}

macro_rules! rules {
    ($($module:ident::$rule:ident),* $(,)?) => {
        &[$(Rule { name: stringify!($rule), apply: $module::$rule }),*]
    };
}

fn rules(op: Op, boolean: bool) -> &'static [Rule] {
    match op {
        Op::Not => rules![boolean::double_negation, slice::not_of_concat],
        Op::And if boolean => rules![boolean::conjunction],
        Op::Or if boolean => rules![boolean::or_as_and],
        Op::Add | Op::Mul if boolean => rules![boolean::one_bit_arithmetic],
        Op::And | Op::Or | Op::Xor => rules![boolean::sorted_bitwise, slice::bitwise_by_slices],
        Op::Add => rules![sum::sorted_sum, slice::sum_without_carries],
        Op::Mul => rules![sum::sorted_product, sum::scale_sum, sum::product_as_shift],
        Op::UDiv | Op::URem | Op::SDiv | Op::SRem => rules![sum::division_by_power_of_two],
        Op::Shl | Op::LShr | Op::AShr => rules![slice::constant_shift],
        Op::Concat => rules![slice::join_neighbours],
        Op::Extract { .. } => {
            rules![slice::extract_of_slices, sum::low_bits_of_sum, ite::slice_of_choice]
        }
        Op::SignExtend(_) => rules![slice::extension_of_extension, slice::extension_of_positive],
        Op::Eq => rules![
            compare::trivial_equality,
            compare::ordered_equality,
            compare::equality_with_constant,
            sum::equality_of_sums,
            compare::equality_by_slices,
            ite::equality_of_choice,
        ],
        Op::Ult | Op::Slt => rules![
            compare::trivial_order,
            compare::constant_on_the_right,
            compare::sign_test,
            compare::order_of_extensions,
            compare::bound_on_extreme,
        ],
        Op::Within => rules![compare::within_as_bounds],
        Op::Ite => rules![
            ite::same_branches,
            ite::negated_condition,
            ite::repeated_condition,
            ite::choice_as_logic,
            ite::choice_as_extension,
            ite::choice_of_masks,
            ite::choice_of_operands,
        ],
        Op::Float(..) => rules![
            float::ignore_nan_bits,
            float::sign_operations,
            float::hoist_negation,
            float::negated_factor,
            float::unfused,
            formats::conversion_of_widened,
            formats::exact_on_widened,
            formats::rounded_twice,
            float::neutral_operand,
            float::commute,
        ],
    }
}

/// See [`crate::Mode::Fold`].
pub(crate) fn only_fold(op: Op, args: &[Term]) -> Term {
    let on_nans = || float::ignore_nan_bits(op, args).filter(|term| term.is_constant());
    fold(op, args).or_else(on_nans).unwrap_or_else(|| Term::raw(op, args))
}

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// Forgets the rules that were under way when a limit unwound them.
pub(crate) fn abandon() {
    DEPTH.set(0);
}

/// `&` and `|` of two booleans, where one is constant or both are the same. Most conditions that a
/// specification builds are such, so this comes before all else.
fn plain_logic(op: Op, args: &[Term]) -> Option<Term> {
    let (Op::And | Op::Or, &[a, b]) = (op, args) else { return None };
    match (a.truth(), b.truth()) {
        (Some(value), _) => Some(if value == (op == Op::Or) { a } else { b }),
        (_, Some(value)) => Some(if value == (op == Op::Or) { b } else { a }),
        _ => (a == b).then_some(a),
    }
}

pub(crate) fn simplify(op: Op, args: &[Term]) -> Term {
    #[cfg(feature = "planted-rule")]
    if let Some(term) = planted::rule(op) {
        return term;
    }
    if let Some(term) = plain_logic(op, args) {
        fired("plain_logic", op, args, term);
        return term;
    }
    if let Some(term) = fold(op, args) {
        return term;
    }
    let depth = DEPTH.get();
    if depth >= DEEPEST {
        return Term::raw(op, args);
    }
    DEPTH.set(depth + 1);
    let rewritten = rules(op, args[0].width() == 1).iter().find_map(|rule| {
        let term = (rule.apply)(op, args)?;
        fired(rule.name, op, args, term);
        Some(term)
    });
    DEPTH.set(depth);
    rewritten.unwrap_or_else(|| {
        let term = Term::raw(op, args);
        all_bits_known(term)
            .inspect(|known| fired("all_bits_known", op, args, *known))
            .unwrap_or(term)
    })
}

#[cfg(test)]
use tests::fired;

#[cfg(not(test))]
fn fired(_rule: &'static str, _op: Op, _args: &[Term], _result: Term) {}

/// A term whose every bit is known is a constant.
fn all_bits_known(term: Term) -> Option<Term> {
    let (KnownBits { zeros, ones }, width) = (term.known_bits(), term.width());
    (width <= 64 && zeros | ones == low_mask(width)).then(|| Term::int(width, ones))
}

/// The operands, with those that are `op` themselves opened up.
fn flatten(op: Op, args: &[Term]) -> Args {
    let mut flat = Args::new();
    for arg in args {
        match arg.op() == Some(op) && arg.arity() <= WIDEST_MERGE {
            true => flat.extend(arg.args()),
            false => flat.push(*arg),
        }
    }
    flat
}

/// The operands that are not constant, and `op` of those that are.
fn split_constants(op: Op, args: Args, neutral: BitVec) -> (Args, BitVec) {
    let constant = args.iter().filter_map(Term::known).fold(neutral, |a, b| a.binary(op, &b));
    (args.into_iter().filter(|arg| !arg.is_constant()).collect(), constant)
}

/// `op` of `operands`, unless they are the `old` ones and there is nothing to gain.
fn regrouped(op: Op, old: &[Term], operands: &[Term], neutral: impl Fn() -> Term) -> Option<Term> {
    match operands {
        [] => Some(neutral()),
        [only] => Some(*only),
        _ => (operands != old).then(|| Term::apply(op, operands)),
    }
}

/// The operand of a `Not`.
fn negated(term: Term) -> Option<Term> {
    (term.op() == Some(Op::Not)).then(|| term.arg(0))
}

/// A term as bits of another, from the given bit up. Any term is a slice of itself.
fn as_slice(term: Term) -> (Term, u32) {
    match term.head() {
        Head::Op(Op::Extract { low, .. }) => (term.arg(0), low),
        _ => (term, 0),
    }
}

fn is_zero(term: Term) -> bool {
    term.known().is_some_and(|value| value.all_clear())
}

fn truth(value: bool) -> Term {
    Term::int(1, value.into())
}
