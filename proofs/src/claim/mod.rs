//! The language of claims. Like the specification, it runs on terms and on concrete bits.

mod compare;
mod hints;
mod layout;
mod models;

use crate::config::{Config, ENDIANS, PADDINGS, PLACES, named};
use crate::expr::Expr;
use crate::integer::{self, Bindings};
use irlaw_smt::{Bits, Bool};
use irlaw_spec::hints::Hint;
use irlaw_spec::layout::{Endian, PaddingAt};
use irlaw_spec::value::{Cell, Lane};

/// The most lanes or bytes in a value, and the most bits in a lane.
const MAX_COUNT: i64 = 4096;

/// The name of the input that says where the padding of a type lies, before the type's width.
pub const POSITION: &str = "padding.i";

type Result<T> = std::result::Result<T, String>;

#[derive(Clone)]
enum Value<B> {
    Integer(i64),
    Truth(Bool<B>),
    Lanes(Vec<Lane<B>>),
    Cells(Vec<Cell<B>>),
    Hints(Vec<Hint<B>>),
}

struct Evaluation<'a, B> {
    config: Config,
    padding_at: PaddingAt,
    bindings: Bindings<'a>,
    /// What `let` has named.
    values: Vec<(&'a str, Value<B>)>,
    /// Gives the input with this name and width.
    input: &'a mut dyn FnMut(&str, u32) -> B,
    /// What makes the inputs well formed.
    assumptions: Vec<Bool<B>>,
    /// How many undef lanes have been read.
    choices: usize,
}

/// Whether `claim` fails on these inputs.
pub fn fails<'a, B: Bits>(
    claim: &'a Expr,
    config: Config,
    size: &Bindings<'a>,
    input: &'a mut dyn FnMut(&str, u32) -> B,
) -> Result<Bool<B>> {
    let (bindings, padding_at) = (size.clone(), PaddingAt::Any);
    let (values, assumptions) = Default::default();
    let mut run =
        Evaluation { config, padding_at, bindings, values, input, assumptions, choices: 0 };
    let holds = run.truth(claim)?;
    Ok(Bool::all(run.assumptions).and(&holds.not()))
}

impl<'a, B: Bits> Evaluation<'a, B> {
    fn value(&mut self, expr: &'a Expr) -> Result<Value<B>> {
        if let Expr::Atom(name) = expr {
            if let Some((_, value)) = self.values.iter().rfind(|entry| entry.0 == name) {
                return Ok(value.clone());
            }
            return match name.as_str() {
                "x" => {
                    let [count, width] = ["N", "M"].map(|it| self.count(&Expr::Atom(it.into())));
                    let about = |cause| format!("`x` is any `<N x iM>`, and {cause}");
                    Ok(Value::Lanes(self.vector(
                        name,
                        count.map_err(about)?,
                        width.map_err(about)?,
                    )))
                }
                _ => self.integer(expr).map(Value::Integer),
            };
        }
        let (function, args) = expr.call()?;
        for family in [Self::logic, Self::layout, Self::model, Self::hint] {
            if let Some(value) = family(self, function, args)? {
                return Ok(value);
            }
        }
        let args = args.iter().map(|arg| self.value(arg)).collect::<Result<Vec<_>>>()?;
        let integer = |arg: &Value<B>| if let Value::Integer(it) = arg { Some(*it) } else { None };
        let integers: Option<Vec<_>> = args.iter().map(integer).collect();
        let integers = integers.ok_or_else(|| {
            format!("no `{function}` takes these arguments; docs/laws.md lists the functions")
        })?;
        integer::call(function, &integers).map(Value::Integer)
    }

    fn logic(&mut self, function: &str, args: &'a [Expr]) -> Result<Option<Value<B>>> {
        let truth = match (function, args) {
            ("with", [setting, body]) => return self.with(setting.atom()?, body).map(Some),
            ("let", [name, value, body]) => {
                let named = (name.atom()?, self.value(value)?);
                self.values.push(named);
                return self.value(body).map(|value| self.values.pop().and(Some(value)));
            }
            ("and", _) => Bool::all(self.until(false, args)?),
            ("or", _) => Bool::any(self.until(true, args)?),
            ("distinct", [a, b]) => compare::same(&self.value(a)?, &self.value(b)?)?.not(),
            ("not", [only]) => self.truth(only)?.not(),
            ("=>", [premise, conclusion]) => self.truth(premise)?.implies(&self.truth(conclusion)?),
            ("=", [a, b]) => compare::same(&self.value(a)?, &self.value(b)?)?,
            ("refines", [a, b]) => compare::refines(&self.value(a)?, &self.value(b)?)?,
            ("all", [name, count, body]) => Bool::all(self.each(name, count, body)?),
            ("any", [name, count, body]) => Bool::any(self.each(name, count, body)?),
            _ => return Ok(None),
        };
        Ok(Some(Value::Truth(truth)))
    }

    /// The parts, or else the first that is plainly `decisive`. Those after it are not looked at.
    fn until(&mut self, decisive: bool, parts: &'a [Expr]) -> Result<Vec<Bool<B>>> {
        let mut truths = Vec::new();
        for part in parts {
            match self.truth(part)? {
                truth if truth.is_surely(decisive) => return Ok(vec![truth]),
                truth => truths.push(truth),
            }
        }
        Ok(truths)
    }

    fn each(&mut self, name: &'a Expr, count: &Expr, body: &'a Expr) -> Result<Vec<Bool<B>>> {
        let mut truths = Vec::new();
        for index in 0..self.count(count)? {
            self.bindings.push((name.atom()?, index.into()));
            truths.push(self.truth(body)?);
            self.bindings.pop();
        }
        Ok(truths)
    }

    /// Evaluates `body` in another byte order, padding policy or padding position.
    fn with(&mut self, setting: &str, body: &'a Expr) -> Result<Value<B>> {
        let (outer, (endian, padding)) = ((self.config, self.padding_at), self.config.layout()?);
        match (named(&ENDIANS, setting), named(&PADDINGS, setting), named(&PLACES, setting)) {
            (Some(endian), ..) => self.config = Config::Layout(endian, padding),
            (_, padding @ Some(_), _) => self.config = Config::Layout(endian, padding),
            (.., Some(place)) => self.padding_at = place,
            _ if setting == "other-order" => {
                let other = if endian == Endian::Big { Endian::Little } else { Endian::Big };
                self.config = Config::Layout(other, padding);
            }
            _ => return Err(format!("`{setting}` is no byte order, padding or position")),
        }
        let value = self.value(body);
        (self.config, self.padding_at) = outer;
        value
    }

    fn integer(&self, expr: &Expr) -> Result<i64> {
        integer::evaluate(expr, &self.bindings)
    }

    fn count(&self, expr: &Expr) -> Result<u32> {
        match self.integer(expr)? {
            count @ 1..=MAX_COUNT => Ok(count as u32),
            count => Err(format!("`{expr}` is {count}, and must be from 1 to {MAX_COUNT}")),
        }
    }

    fn truth(&mut self, expr: &'a Expr) -> Result<Bool<B>> {
        match self.value(expr)? {
            Value::Truth(truth) => Ok(truth),
            Value::Integer(value @ (0 | 1)) => Ok(Bool::constant(value == 1)),
            _ => Err(format!("`{expr}` is no truth value")),
        }
    }

    fn lanes(&mut self, expr: &'a Expr) -> Result<Vec<Lane<B>>> {
        let Value::Lanes(lanes) = self.value(expr)? else {
            return Err(format!("`{expr}` is no vector"));
        };
        Ok(lanes)
    }
}
