//! Rules for logic. A boolean `Or` is a negated `And`, so one rule sees all clauses.

use super::{flatten, negated, regrouped, split_constants, truth};
use crate::{Args, BitVec, Bits, Op, Term};

/// `!!x` is `x`.
pub fn double_negation(_: Op, args: &[Term]) -> Option<Term> {
    negated(args[0])
}

/// `a | b` is `!(!a & !b)`.
pub fn or_as_and(_: Op, args: &[Term]) -> Option<Term> {
    let relevant: Args = args.iter().copied().filter(|arg| !super::is_zero(*arg)).collect();
    match relevant[..] {
        [only] => Some(only),
        _ => Some(Term::apply(Op::And, &relevant.iter().map(Term::not).collect::<Args>()).not()),
    }
}

/// On one bit, `+` is `^` and `*` is `&`.
pub fn one_bit_arithmetic(op: Op, args: &[Term]) -> Option<Term> {
    Some(Term::apply(if op == Op::Add { Op::Xor } else { Op::And }, args))
}

/// A conjunction is a sorted set. It is false if it holds `x` and `!x`, and each of its clauses is
/// read in the light of the other operands.
pub fn conjunction(op: Op, args: &[Term]) -> Option<Term> {
    let mut set = flatten(op, args);
    if set.contains(&truth(false)) {
        return Some(truth(false));
    }
    set.retain(|term| !term.is_constant());
    set.sort_unstable();
    set.dedup();
    let holds = |term: &Term| set.binary_search(term).is_ok();
    let mut denied: Args = set.iter().copied().filter_map(negated).collect();
    if denied.iter().any(holds) {
        return Some(truth(false));
    }
    denied.sort_unstable();
    let fails = |term: &Term| {
        denied.binary_search(term).is_ok() || negated(*term).is_some_and(|inner| holds(&inner))
    };
    let (mut operands, mut clauses) = (Args::new(), Args::new());
    for &term in &set {
        match clause(term) {
            Some(parts) if parts.iter().any(fails) => {}
            Some(parts) if parts.iter().any(holds) => {
                let open: Args = parts.into_iter().filter(|part| !holds(part)).collect();
                operands.push(forbid(&open));
            }
            Some(_) => {
                clauses.push(term);
                operands.push(term);
            }
            None => operands.push(term),
        }
    }
    if let Some((first, second, merged)) = resolve(&clauses) {
        operands.retain(|term| *term != first && *term != second);
        operands.push(merged);
    }
    regrouped(op, args, &operands, || truth(true))
}

/// The conditions that `term` forbids to hold together.
fn clause(term: Term) -> Option<Args> {
    negated(term)?.args_of(Op::And)
}

fn forbid(parts: &[Term]) -> Term {
    if parts.is_empty() { truth(false) } else { Term::apply(Op::And, parts).not() }
}

/// Finds `!(p & c)` and `!(p & !c)`, which together are `!p`. Paths that join again look so.
fn resolve(clauses: &[Term]) -> Option<(Term, Term, Term)> {
    const MOST: usize = 6;
    let clauses = clauses.get(..clauses.len().min(MOST))?;
    let pairs = clauses.iter().enumerate().flat_map(|(i, a)| clauses[..i].iter().map(|b| (*a, *b)));
    pairs.into_iter().find_map(|(first, second)| {
        let (a, b) = (clause(first)?, clause(second)?);
        if a.len() != b.len() || a.len() > 2 * super::WIDEST_MERGE {
            return None;
        }
        let common: Args = a.iter().copied().filter(|part| b.contains(part)).collect();
        let odd = |parts: &Args| parts.iter().copied().find(|part| !common.contains(part));
        let (x, y) = (odd(&a)?, odd(&b)?);
        let opposite = negated(x) == Some(y) || negated(y) == Some(x);
        (opposite && common.len() + 1 == a.len()).then(|| (first, second, forbid(&common)))
    })
}

/// The operands of `&`, `|` and `^` are sorted, with one constant last. Repeats and complements
/// cancel, as do `x` and `!(x | y)` in `&`. `^` gives up its negations.
pub fn sorted_bitwise(op: Op, args: &[Term]) -> Option<Term> {
    let width = args[0].width();
    let neutral = if op == Op::And { BitVec::ones(width) } else { BitVec::zero(width) };
    let (mut set, mut constant) = split_constants(op, flatten(op, args), neutral.clone());
    if op == Op::Xor {
        for term in &mut set {
            if let Some(inner) = negated(*term) {
                (*term, constant) = (inner, constant.not());
            }
        }
    }
    set.sort_unstable();
    if op == Op::Xor {
        set = set
            .chunk_by(|a, b| a == b)
            .filter(|run| run.len() % 2 == 1)
            .map(|run| run[0])
            .collect();
        if constant.all_set() && !set.is_empty() {
            return Some(Term::apply(op, &set).not());
        }
    } else {
        set.dedup();
        let has = |term: &Term| set.binary_search(term).is_ok();
        let dual = if op == Op::And { Op::Or } else { Op::And };
        let covers = |x: Term| has(&x) || x.args_of(dual).is_some_and(|it| it.iter().any(has));
        let opposed = |term: &Term| negated(*term).is_some_and(covers);
        if constant == neutral.not() || set.iter().any(opposed) {
            return Some(Term::constant(neutral.not()));
        }
    }
    if constant != neutral {
        set.push(Term::constant(constant));
    }
    regrouped(op, args, &set, || Term::constant(neutral.clone()))
}
