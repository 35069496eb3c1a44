//! Rules for choices between two values.

use super::{is_zero, negated};
use crate::{Args, Bits, Op, Term};

fn ite(condition: Term, then: Term, otherwise: Term) -> Term {
    Term::apply(Op::Ite, &[condition, then, otherwise])
}

/// `c ? x : x` is `x`, and so is `y == x ? y : x`.
pub fn same_branches(_: Op, args: &[Term]) -> Option<Term> {
    let (a, b) = (args[1], args[2]);
    let tested =
        args[0].args_of(Op::Eq).is_some_and(|sides| sides[..] == [a, b] || sides[..] == [b, a]);
    (a == b || tested).then_some(b)
}

/// `!c ? x : y` is `c ? y : x`.
pub fn negated_condition(_: Op, args: &[Term]) -> Option<Term> {
    negated(args[0]).map(|condition| ite(condition, args[2], args[1]))
}

/// A branch that asks the same question again knows the answer.
pub fn repeated_condition(_: Op, args: &[Term]) -> Option<Term> {
    let decided = |branch: usize| {
        args[branch].args_of(Op::Ite).filter(|inner| inner[0] == args[0]).map(|inner| inner[branch])
    };
    let (then, otherwise) = (decided(1), decided(2));
    then.or(otherwise).map(|_| ite(args[0], then.unwrap_or(args[1]), otherwise.unwrap_or(args[2])))
}

/// A choice of booleans with a constant branch is a conjunction or a disjunction.
pub fn choice_as_logic(_: Op, args: &[Term]) -> Option<Term> {
    let &[condition, then, otherwise] = args else { return None };
    let value = |branch: Term, taken: bool| match branch.known() {
        Some(bit) => Some(bit.test(0)),
        None => (branch == condition).then_some(taken),
    };
    if then.width() != 1 {
        return None;
    }
    match (value(then, true), value(otherwise, false)) {
        (Some(true), _) => Some(condition.or(&otherwise)),
        (Some(false), _) => Some(condition.not().and(&otherwise)),
        (_, Some(true)) => Some(condition.not().or(&then)),
        (_, Some(false)) => Some(condition.and(&then)),
        _ => None,
    }
}

/// A choice between zero and one, or zero and all ones, is an extension of the condition.
pub fn choice_as_extension(_: Op, args: &[Term]) -> Option<Term> {
    let (value, flip) = match (args[1].known()?, args[2].known()?) {
        (value, _) if is_zero(args[2]) => (value, false),
        (_, value) if is_zero(args[1]) => (value, true),
        _ => return None,
    };
    let condition = || if flip { args[0].not() } else { args[0] };
    match value.to_u64() {
        Some(1) => Some(condition().zext(value.width())),
        _ => value.all_set().then(|| condition().sext(value.width())),
    }
}

/// A choice between values whose bits are all alike is a choice of one bit. Poison is kept so.
pub fn choice_of_masks(_: Op, args: &[Term]) -> Option<Term> {
    let bit = |mask: Term| match mask.known() {
        Some(value) => (value.all_clear() || value.all_set()).then(|| mask.extract(0, 1)),
        None => matches!(mask.op()?, Op::SignExtend(_)).then(|| mask.arg(0)),
    };
    let (then, otherwise) = (bit(args[1])?, bit(args[2])?);
    (args[1].width() > 1 && then.width() == 1 && otherwise.width() == 1)
        .then(|| ite(args[0], then, otherwise).sext(args[1].width()))
}

/// Where a bit of an index chooses between results of one operation, it chooses between their
/// operands. Picking a lane and then computing is so the same as computing all and then picking.
pub fn choice_of_operands(_: Op, args: &[Term]) -> Option<Term> {
    let common = |a: Term, b: Term| {
        use Op::*;
        let op = a.op().filter(|op| b.op() == Some(*op) && a.arity() == b.arity())?;
        let computes = matches!(op, Add | Mul | Not | And | Or | Xor | Shl | LShr | AShr)
            || matches!(op, UDiv | SDiv | URem | SRem);
        (computes && a.width() > 1 && a.arity() <= 2).then_some(op)
    };
    // A bit of one of the results is no index: that is how `abs` is written.
    let is_index_bit =
        matches!(args[0].op()?, Op::Extract { .. }) && !args[1..].contains(&args[0].arg(0));
    let op = common(args[1], args[2]).filter(|_| is_index_bit)?;
    let pairs = || args[1].args().into_iter().zip(args[2].args());
    // With two operands to follow, shared terms would be visited again and again.
    let deep = pairs().filter(|(a, b)| a != b && common(*a, *b).is_some()).count();
    (deep < 2).then(|| Term::apply(op, &pairs().map(|(a, b)| ite(args[0], a, b)).collect::<Args>()))
}

/// A slice of a choice between constants is a choice between their slices.
pub fn slice_of_choice(op: Op, args: &[Term]) -> Option<Term> {
    let choice = args[0]
        .args_of(Op::Ite)
        .filter(|choice| choice[1].is_constant() && choice[2].is_constant())?;
    Some(ite(choice[0], Term::apply(op, &choice[1..2]), Term::apply(op, &choice[2..])))
}

/// A comparison goes into a choice where that settles a branch at once, and into two choices on one
/// condition that share a branch.
pub fn equality_of_choice(_: Op, args: &[Term]) -> Option<Term> {
    let equal = |a: Term, b: Term| a.equals(&b).bits();
    if let (Some(a), Some(b)) = (args[0].args_of(Op::Ite), args[1].args_of(Op::Ite))
        && a[0] == b[0]
        && (a[1] == b[1] || a[2] == b[2])
    {
        return Some(ite(a[0], equal(a[1], b[1]), equal(a[2], b[2])));
    }
    [(args[0], args[1]), (args[1], args[0])].into_iter().find_map(|(choice, other)| {
        let choice = choice.args_of(Op::Ite)?;
        let settled =
            |branch: Term| branch == other || (branch.is_constant() && other.is_constant());
        let shallow = |branch: Term| branch.op() != Some(Op::Ite);
        let gains = (settled(choice[1]) && shallow(choice[2]))
            || (settled(choice[2]) && shallow(choice[1]));
        gains.then(|| ite(choice[0], equal(choice[1], other), equal(choice[2], other)))
    })
}
