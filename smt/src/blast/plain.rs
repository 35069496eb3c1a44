//! The circuits of [`Style::Plain`](super::Style::Plain) that are not those of the usual style.

use super::Circuit;
use super::gates::Lit;
use super::words::{self, Word, array_size, extended};
use crate::solver::Stop;
use crate::{Bits, Head, Op, Term};

impl Circuit {
    /// The bits of `term`, whose operands have the bits `args`. `truth` is a variable that must be true.
    pub(super) fn plainly(
        &mut self,
        term: Term,
        args: &[&[Lit]],
        truth: Lit,
    ) -> Result<Word, Stop> {
        let op = match term.head() {
            Head::Constant(value) => {
                return Ok((0..value.width())
                    .map(|at| truth.negated_if(!value.test(at)))
                    .collect());
            }
            Head::Symbol(symbol) => return Ok(self.symbol(symbol, args, term.width())),
            Head::Op(op) => op,
        };
        // A constant summand, factor or distance only says which gates and wires there are.
        let constant = term.args().get(1).and_then(Term::known).map(|it| words::constant(&it));
        let second = constant.as_deref().or(args.get(1).copied()).unwrap_or_default();
        match op {
            Op::Add if args.len() == 2 => self.ripple(args[0], second),
            Op::Add => args[1..].iter().try_fold(args[0].to_vec(), |a, b| self.ripple(&a, b)),
            Op::Mul if args.len() == 2 => self.shift_and_add(args[0], second),
            Op::Mul => {
                args[1..].iter().try_fold(args[0].to_vec(), |a, b| self.shift_and_add(&a, b))
            }
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem => {
                let (quotient, remainder) = match op {
                    Op::UDiv | Op::URem => self.gates.divide(args[0], second)?,
                    _ => self.gates.signed_divide(args[0], second)?,
                };
                Ok(if matches!(op, Op::UDiv | Op::SDiv) { quotient } else { remainder })
            }
            Op::Shl | Op::LShr | Op::AShr => self.operation(op, &[args[0], second]),
            Op::Within => {
                let wide = |index: usize| extended(args[index], args[0].len() + 1, Lit::FALSE);
                let end = self.ripple(&wide(0), &wide(1))?;
                Ok(vec![!self.gates.less(&wide(2), &end)])
            }
            Op::Float(op, format) => self.exact_float(op, format, args),
            _ => self.operation(op, args),
        }
    }

    fn ripple(&mut self, a: &[Lit], b: &[Lit]) -> Result<Word, Stop> {
        self.gates.allow(a.len())?;
        Ok(self.gates.ripple(a, b.iter().copied(), Lit::FALSE).0)
    }

    fn shift_and_add(&mut self, a: &[Lit], b: &[Lit]) -> Result<Word, Stop> {
        // Terms write a negation so.
        if b.iter().all(|bit| *bit == Lit::TRUE) {
            return Ok(self.gates.negate_if(Lit::TRUE, a));
        }
        self.gates.allow(array_size(a, b))?;
        let mut product = vec![Lit::FALSE; a.len()];
        for (shift, digit) in b.iter().enumerate().filter(|it| *it.1 != Lit::FALSE) {
            let row =
                Vec::from_iter(a[..a.len() - shift].iter().map(|it| self.gates.and(*it, *digit)));
            let high = self.ripple(&product[shift..], &row)?;
            product[shift..].copy_from_slice(&high);
        }
        Ok(product)
    }
}
