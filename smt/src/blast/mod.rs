//! The bit-blaster: terms become gates, and gates become clauses.

mod abstraction;
mod arithmetic;
mod choices;
mod clauses;
mod enumerate;
mod gates;
mod linear;
mod plain;
mod sum;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use abstraction::Refinement;
pub(crate) use clauses::Encoder;
pub(crate) use enumerate::SmallCone;
pub(crate) use gates::{Gates, Lit, Values};

use crate::solver::Stop;
use crate::{
    Bits, FloatOp, Format, Head, Mode, Op, Room, Symbol, Term, post_order, scope, softfloat,
};
use abstraction::{Applications, Function};
use arithmetic::{Summand, is_constant};
use rustc_hash::{FxHashMap, FxHashSet};
use std::time::Instant;
use words::{Word, extended, sign};

/// The most bits that the terms of one query may have together. Each takes four bytes.
const MAX_BITS: usize = 50_000_000;

/// How much the bit-blaster may reason by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// It rewrites gates and compares sums, and so may decide a query with no solver.
    #[default]
    Clever,
    /// Each operation is its textbook circuit, and equal gates are one. Even a constant is made of a
    /// variable, so that it is the solver that computes with it, and its proof that shows how.
    Plain,
}

type Words = FxHashMap<Term, Word>;

/// A query as gates. Functions and floating-point arithmetic start as free bits, so the circuit
/// has every model of the query, and others until it is refined.
pub(crate) struct Circuit {
    pub gates: Gates,
    /// What must be true. Refinement adds to it.
    pub required: Vec<Lit>,
    applications: Applications,
    equations: linear::Equations,
    /// Only a query about NaN payloads keeps these.
    choices: Option<choices::Choices>,
    /// Words that hold no NaN of this format but the one that operations give.
    canonical: FxHashSet<(Format, Word)>,
    /// In the plain style, the variable that constants are made of.
    pub truth: Option<Lit>,
}

impl Circuit {
    pub fn new(assertions: &[Term], style: Style, deadline: Instant) -> Result<Circuit, Stop> {
        let has_payload = |it: Term| matches!(it.op(), Some(Op::Float(FloatOp::WithNan, _)));
        let mut gates = Gates::new(deadline, style);
        let truth = (style == Style::Plain).then(|| gates.input());
        let keeps_choices = truth.is_none() && post_order(assertions).into_iter().any(has_payload);
        let mut circuit = Circuit {
            gates,
            required: Vec::from_iter(truth),
            applications: Applications::default(),
            equations: Default::default(),
            choices: keeps_choices.then(Default::default),
            canonical: FxHashSet::default(),
            truth,
        };
        let words = circuit.blast(assertions, Words::default())?;
        circuit.required.extend(assertions.iter().map(|assertion| words[assertion][0]));
        Ok(circuit)
    }

    /// Adds the bits of every term under `roots` to `words`.
    fn blast(&mut self, roots: &[Term], mut words: Words) -> Result<Words, Stop> {
        let mut bits = 0;
        for (index, term) in post_order(roots).into_iter().enumerate() {
            let size = term.width() as usize;
            bits += size;
            if bits > Room::share_of(MAX_BITS) {
                return Err(Stop::TooLarge);
            } else if size > 128 || index % 16 == 0 {
                self.gates.allow(size)?;
            }
            if !words.contains_key(&term) {
                let word = self.term(term, &words)?;
                words.insert(term, word);
            }
        }
        Ok(words)
    }

    fn term(&mut self, term: Term, words: &Words) -> Result<Word, Stop> {
        let operands = term.args();
        let args: Vec<&[Lit]> = operands.iter().map(|arg| &words[arg][..]).collect();
        if let Some(truth) = self.truth {
            return self.plainly(term, &args, truth);
        }
        match term.head() {
            Head::Constant(value) => Ok(words::constant(&value)),
            Head::Symbol(symbol) => Ok(self.symbol(symbol, &args, term.width())),
            Head::Op(Op::Add) => {
                self.add(&operands.iter().map(|arg| summand(*arg, words)).collect::<Vec<_>>())
            }
            Head::Op(Op::Float(op, format)) if softfloat::is_arithmetic(op) => {
                self.signed_float(op, format, &args, term.width())
            }
            Head::Op(Op::Eq) if self.choices.is_some() => {
                Ok(vec![self.equal_by_cases(args[0], args[1])])
            }
            Head::Op(Op::Float(FloatOp::WithNan, format)) if self.choices.is_some() => {
                let mut is_nan = |word| self.exact_float(FloatOp::IsNan, format, &[word]);
                let [own, other] = [is_nan(args[0])?[0], is_nan(args[1])?[0]];
                let both = self.gates.and(own, other);
                self.operation(Op::Ite, &[&[both], args[1], args[0]])
            }
            Head::Op(op) => self.operation(op, &args),
        }
    }

    fn symbol(&mut self, symbol: Symbol, args: &[&[Lit]], width: u32) -> Word {
        self.apply(Function::Symbol(symbol), args, width)
    }

    fn operation(&mut self, op: Op, args: &[&[Lit]]) -> Result<Word, Stop> {
        let (gates, a) = (&mut self.gates, args[0]);
        let columns = (0..a.len()).map(|bit| args.iter().map(|arg| arg[bit]).collect::<Word>());
        if args.len() > 3 {
            gates.allow(if op == Op::Concat { 0 } else { a.len() * args.len() })?;
        }
        Ok(match op {
            Op::Not => a.iter().map(|bit| !*bit).collect(),
            Op::And => columns.map(|column| gates.all(column)).collect(),
            Op::Or => columns.map(|column| gates.any(&column)).collect(),
            Op::Xor => columns.map(|column| gates.parity(column)).collect(),
            Op::Add => self.add(&args.iter().map(|arg| (*arg, None)).collect::<Vec<_>>())?,
            Op::Mul => self.multiply(args)?,
            Op::UDiv | Op::SDiv => self.divide(op == Op::SDiv, a, args[1])?.0,
            Op::URem | Op::SRem => self.divide(op == Op::SRem, a, args[1])?.1,
            Op::Shl => gates.shift_left(a, args[1])?,
            Op::LShr => gates.shift_right(a, args[1], Lit::FALSE)?,
            Op::AShr => gates.shift_right(a, args[1], sign(a))?,
            Op::Concat => args.concat(),
            Op::Extract { low, width } => a[low as usize..][..width as usize].to_vec(),
            Op::SignExtend(width) => extended(a, width as usize, sign(a)),
            Op::Eq => vec![self.equal(a, args[1])],
            Op::Ult => vec![gates.less(a, args[1])],
            Op::Slt => vec![gates.signed_less(a, args[1])],
            Op::Ite => {
                let (first_new, chosen) = (gates.len(), gates.select(a[0], args[1], args[2]));
                self.choices
                    .iter_mut()
                    .for_each(|it| it.record(a[0], [args[1], args[2]], &chosen, first_new));
                chosen
            }
            Op::Within => {
                let wide = |index: usize| extended(args[index], a.len() + 1, Lit::FALSE);
                let end = self.operation(Op::Add, &[&wide(0), &wide(1)])?;
                vec![!self.gates.less(&wide(2), &end)]
            }
            Op::Float(FloatOp::Identity, format) => self.one_nan(format, a)?,
            Op::Float(op, format) => self.exact_float(op, format, args)?,
        })
    }

    fn exact_float(&mut self, op: FloatOp, format: Format, args: &[&[Lit]]) -> Result<Word, Stop> {
        self.by_rule(args, |variables| softfloat::apply(op, format, variables))
    }

    /// Runs a rule on variables in a scope of its own, and blasts what it gives.
    fn by_rule(
        &mut self,
        args: &[&[Lit]],
        rule: impl FnOnce(&[Term]) -> Term,
    ) -> Result<Word, Stop> {
        let choices = self.choices.take();
        let word = scope(if self.truth.is_some() { Mode::Raw } else { Mode::Fold }, || {
            let variable = |(arg, id): (&&[Lit], u32)| Term::variable(Symbol(id), arg.len() as u32);
            let variables: Vec<Term> = args.iter().zip(0..).map(variable).collect();
            let result = rule(&variables);
            let bound = variables.into_iter().zip(args.iter().map(|arg| arg.to_vec()));
            Ok(self.blast(&[result], bound.collect())?[&result].clone())
        });
        self.choices = choices;
        word
    }
}

/// Looks through a multiplication by a constant, so that `a + b * -1` is one subtraction.
fn summand(term: Term, words: &Words) -> Summand<'_> {
    match term.args_of(Op::Mul).as_deref() {
        Some([a, b]) if is_constant(&words[b]) => (&words[a], Some(&words[b])),
        Some([a, b]) if is_constant(&words[a]) => (&words[b], Some(&words[a])),
        _ => (&words[&term], None),
    }
}
