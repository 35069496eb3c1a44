//! Computes operations on constants. This knows no rule of the simplifier.

use crate::{BitVec, Bits, Op, Term};
use smallvec::SmallVec;

/// Computes an operation on constants, or one that a constant boolean decides.
pub(crate) fn fold(op: Op, args: &[Term]) -> Option<Term> {
    if let (Op::Not, Some(value)) = (op, args[0].truth()) {
        return Some(Term::int(1, (!value).into()));
    } else if args.iter().all(|arg| arg.is_constant()) {
        let values: SmallVec<[BitVec; 3]> = args.iter().filter_map(Term::known).collect();
        return Some(Term::constant(BitVec::apply(op, &values)));
    }
    match op {
        Op::Ite => args[0].known().map(|value| args[if value.all_clear() { 2 } else { 1 }]),
        Op::And | Op::Or if args[0].width() == 1 => {
            let decides = |arg: &Term| arg.known().is_some_and(|bit| bit.test(0) == (op == Op::Or));
            args.iter().copied().find(decides)
        }
        _ => None,
    }
}

/// Computes `not`, `and` and `or` of constant booleans.
pub(crate) fn fold_logic(op: Op, args: &[Term]) -> Option<Term> {
    let is_logic = matches!(op, Op::Not | Op::And | Op::Or);
    (is_logic && args.iter().all(|arg| arg.truth().is_some())).then(|| fold(op, args))?
}
