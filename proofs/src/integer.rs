//! Evaluates SMT-LIB's integer arithmetic, with the functions of `positions.smt2`. True is 1.

use crate::expr::Expr;
use irlaw_ir::template::Foreign;
use std::sync::{Arc, LazyLock};

pub const POSITIONS: &str = include_str!("../positions.smt2");

static DEFINITIONS: LazyLock<Vec<Expr>> =
    LazyLock::new(|| Expr::parse_all(POSITIONS).expect("positions.smt2 is well formed"));

/// The values of variables. A later one hides an earlier one.
pub type Bindings<'a> = Vec<(&'a str, i64)>;

/// The expression, for a template to evaluate.
pub fn foreign(expr: Expr) -> Foreign {
    Arc::new(move |values| evaluate(&expr, values))
}

pub fn evaluate(expr: &Expr, bindings: &[(&str, i64)]) -> Result<i64, String> {
    if let Expr::Atom(word) = expr {
        let constants = [("false", 0), ("true", 1)];
        let bound = constants.iter().chain(bindings).rfind(|(name, _)| name == word);
        let value = bound.map(|(_, value)| *value).or_else(|| word.parse().ok());
        return value.ok_or_else(|| format!("`{word}` has no value"));
    }
    let (function, args) = expr.call()?;
    let args = args.iter().map(|arg| evaluate(arg, bindings)).collect::<Result<Vec<_>, _>>()?;
    call(function, &args)
}

pub fn call(function: &str, args: &[i64]) -> Result<i64, String> {
    let fold = |step: fn(i64, i64) -> Option<i64>| {
        let result = args[1..].iter().try_fold(args[0], |sum, next| step(sum, *next));
        result.ok_or_else(|| format!("`{function}` overflows or divides by zero"))
    };
    let chain = |test: fn(&i64, &i64) -> bool| Ok(args.is_sorted_by(test).into());
    match (function, args) {
        ("+", [_, _, ..]) => fold(i64::checked_add),
        ("-", [_, _, ..]) => fold(i64::checked_sub),
        ("*", [_, _, ..]) => fold(i64::checked_mul),
        ("div", [_, _]) => fold(i64::checked_div_euclid),
        ("mod", [_, _]) => fold(i64::checked_rem_euclid),
        ("=", [_, _, ..]) => chain(i64::eq),
        ("<", [_, _, ..]) => chain(i64::lt),
        ("<=", [_, _, ..]) => chain(i64::le),
        (">", [_, _, ..]) => chain(i64::gt),
        (">=", [_, _, ..]) => chain(i64::ge),
        ("distinct", [_, _, ..]) => {
            Ok((1..args.len()).all(|at| !args[..at].contains(&args[at])).into())
        }
        ("-", [only]) => call("-", &[0, *only]),
        ("=>", [premise, conclusion]) => Ok((*premise == 0 || *conclusion != 0).into()),
        ("and", _) => Ok((!args.contains(&0)).into()),
        ("or", _) => Ok(args.iter().any(|arg| *arg != 0).into()),
        ("not", [only]) => Ok((*only == 0).into()),
        ("ite", [test, then, otherwise]) => Ok(if *test != 0 { *then } else { *otherwise }),
        _ => defined(function, args),
    }
}

fn defined(function: &str, args: &[i64]) -> Result<i64, String> {
    for definition in DEFINITIONS.iter() {
        if let [_, name, parameters, _, body] = definition.items()
            && (name.atom()?, parameters.items().len()) == (function, args.len())
        {
            let bound = parameters.items().iter().zip(args);
            let bound = bound.map(|(parameter, value)| Ok((parameter.call()?.0, *value)));
            return evaluate(body, &bound.collect::<Result<Bindings, String>>()?);
        }
    }
    Err(format!("there is no `{function}` with {} arguments", args.len()))
}
