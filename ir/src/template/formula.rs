//! Integer arithmetic as C writes it. Numbers have no width, so nothing wraps.

use super::{Fault, Values};
use crate::{Name, Span, limits};
use num_bigint::{BigInt, Sign};
use std::sync::Arc;

/// Arithmetic in another notation, which its owner evaluates.
pub type Foreign = Arc<dyn Fn(&Values) -> Result<i64, String> + Send + Sync>;

#[derive(Clone)]
pub struct Formula {
    pub span: Span,
    pub(super) node: Node,
}

#[derive(Clone)]
pub(super) enum Node {
    Number(BigInt),
    Variable(Name),
    /// An operator or a function, and its operands.
    Apply(&'static str, Vec<Node>),
    Foreign(Foreign),
}

/// Each function, with its number of arguments.
pub(super) const FUNCTIONS: [(&str, usize); 5] =
    [("min", 2), ("max", 2), ("abs", 1), ("log2", 1), ("is_power_of_2", 1)];

/// Room for the widest constant, and for the product of two.
const MOST_BITS: u64 = 2 * limits::INTEGER_BITS as u64 + 1;

impl Formula {
    pub fn foreign(span: Span, evaluate: Foreign) -> Formula {
        Formula { span, node: Node::Foreign(evaluate) }
    }

    pub(super) fn constant(value: i64) -> Formula {
        Formula { span: Span::default(), node: Node::Number(value.into()) }
    }

    pub(super) fn value(&self, values: &Values) -> Result<BigInt, Fault> {
        self.node.value(values).map_err(|cause| self.fault(values, &cause))
    }

    pub(super) fn holds(&self, values: &Values) -> Result<bool, Fault> {
        self.value(values).map(|value| is_true(&value))
    }

    /// The value, as that of a variable.
    pub(super) fn small_value(&self, values: &Values) -> Result<i64, Fault> {
        let too_large = |_| self.fault(values, "a variable's value must fit in 64 bits");
        self.value(values)?.try_into().map_err(too_large)
    }

    pub(super) fn fault(&self, values: &Values, cause: &str) -> Fault {
        (self.span, super::with_values(values, cause))
    }
}

fn is_true(value: &BigInt) -> bool {
    value.sign() != Sign::NoSign
}

impl Node {
    fn value(&self, values: &Values) -> Result<BigInt, String> {
        let holds = |node: &Node| node.value(values).map(|value| is_true(&value));
        match self {
            Node::Number(number) => Ok(number.clone()),
            Node::Variable(name) => {
                let found = values.iter().rfind(|entry| entry.0 == name);
                found.map(|entry| entry.1.into()).ok_or_else(|| format!("`{name}` has no value"))
            }
            Node::Foreign(evaluate) => evaluate(values).map(BigInt::from),
            Node::Apply(operator, operands) => match (*operator, &operands[..]) {
                ("&&", [a, b]) => Ok((holds(a)? && holds(b)?).into()),
                ("||", [a, b]) => Ok((holds(a)? || holds(b)?).into()),
                ("?", [test, a, b]) => if holds(test)? { a } else { b }.value(values),
                (_, [a, b]) => binary(operator, a.value(values)?, b.value(values)?),
                _ => unary(operator, operands[0].value(values)?),
            },
        }
    }
}

fn unary(operator: &str, a: BigInt) -> Result<BigInt, String> {
    let is_positive = a.sign() == Sign::Plus;
    Ok(match operator {
        "-" => -a,
        "~" => !a,
        "!" => (!is_true(&a)).into(),
        "abs" => a.magnitude().clone().into(),
        "log2" if is_positive => (a.bits() - 1).into(),
        "log2" => return Err(format!("{a} has no logarithm")),
        "is_power_of_2" => (is_positive && a.magnitude().count_ones() == 1).into(),
        _ => a,
    })
}

fn binary(operator: &str, a: BigInt, b: BigInt) -> Result<BigInt, String> {
    let distance = || {
        let distance = u64::try_from(&b).ok().filter(|it| *it < MOST_BITS);
        distance.ok_or_else(|| format!("a shift by {b} is not from 0 to {}", MOST_BITS - 1))
    };
    let result = match operator {
        "/" | "%" if !is_true(&b) => return Err("this divides by zero".into()),
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "<<" => a << distance()?,
        ">>" => a >> distance()?,
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "min" => a.min(b),
        _ => a.max(b),
    };
    match result.bits() <= MOST_BITS {
        true => Ok(result),
        false => Err(format!("a number has more than {MOST_BITS} bits")),
    }
}
