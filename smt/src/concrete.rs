//! What each operation gives on concrete bits. This is the meaning of [`Op`].

use crate::{BitVec, Bits, Op};
use num_bigint::BigUint;

impl Bits for BitVec {
    fn constant(value: BitVec) -> Self {
        value
    }

    fn width(&self) -> u32 {
        BitVec::width(self)
    }

    fn known(&self) -> Option<BitVec> {
        Some(self.clone())
    }

    fn apply(op: Op, args: &[Self]) -> Self {
        let truth = |holds: bool| BitVec::new(1, holds.into());
        let (a, width) = (&args[0], args[0].width());
        crate::limit::spend(args.len() + width as usize / 64);
        match op {
            Op::Not => binary(Op::Xor, a, &BitVec::ones(width)),
            Op::Concat => BitVec::join(args),
            Op::Extract { low, width } => a.slice(low, width),
            Op::SignExtend(to) if to == width => a.clone(),
            Op::SignExtend(to) => {
                let fill = BitVec::from_signed(to - width, -i128::from(negative(a)));
                BitVec::join(&[a.clone(), fill])
            }
            Op::Eq => truth(*a == args[1]),
            Op::Ult => truth(*a < args[1]),
            Op::Slt if negative(a) != negative(&args[1]) => truth(negative(a)),
            Op::Slt => truth(*a < args[1]),
            Op::Ite => args[if a.all_clear() { 2 } else { 1 }].clone(),
            Op::Within => truth(*a <= args[2] && args[1] <= args[2].sub(a)),
            Op::SDiv => {
                let quotient = magnitude(a).udiv(&magnitude(&args[1]));
                if negative(a) != negative(&args[1]) { quotient.neg() } else { quotient }
            }
            Op::SRem => {
                let remainder = magnitude(a).urem(&magnitude(&args[1]));
                if negative(a) { remainder.neg() } else { remainder }
            }
            Op::AShr if negative(a) => a.not().lshr(&args[1]).not(),
            Op::AShr => a.lshr(&args[1]),
            Op::Float(op, format) => crate::float::evaluate(op, format, args),
            _ => args[1..].iter().fold(a.clone(), |left, right| binary(op, &left, right)),
        }
    }
}

fn negative(value: &BitVec) -> bool {
    value.test(value.width() - 1)
}

fn magnitude(value: &BitVec) -> BitVec {
    if negative(value) { value.neg() } else { value.clone() }
}

fn binary(op: Op, a: &BitVec, b: &BitVec) -> BitVec {
    let width = a.width();
    debug_assert_eq!(width, b.width());
    let shift = b.to_u64().filter(|by| *by < width.into()).map(|by| by as u32);
    macro_rules! compute {
        ($x:expr, $y:expr, $add:expr, $mul:expr) => {
            match (op, shift) {
                (Op::And, _) => $x & $y,
                (Op::Or, _) => $x | $y,
                (Op::Xor, _) => $x ^ $y,
                (Op::Add, _) => $add($x, $y),
                (Op::Mul, _) => $mul($x, $y),
                (Op::UDiv, _) if b.all_clear() => return BitVec::ones(width),
                (Op::URem, _) if b.all_clear() => return a.clone(),
                (Op::UDiv, _) => $x / $y,
                (Op::URem, _) => $x % $y,
                (Op::Shl, Some(by)) => $x << by,
                (Op::LShr, Some(by)) => $x >> by,
                (Op::Shl | Op::LShr, None) => return BitVec::zero(width),
                _ => unreachable!("{op:?} is not an unsigned binary operation"),
            }
        };
    }
    match (a.to_u128(), b.to_u128()) {
        (Some(x), Some(y)) if width <= 128 => {
            BitVec::new(width, compute!(x, y, u128::wrapping_add, u128::wrapping_mul))
        }
        _ => {
            let (add, mul) = (<BigUint as std::ops::Add>::add, <BigUint as std::ops::Mul>::mul);
            BitVec::from_big(width, compute!(a.to_big(), b.to_big(), add, mul))
        }
    }
}
