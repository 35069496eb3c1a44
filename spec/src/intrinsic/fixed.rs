//! Fixed-point arithmetic. The last argument is the number of bits after the point.

use super::{Lanes, each_lane};
use crate::call::Site;
use crate::fault::Undefined;
use crate::instruction::integer::{extend, loses_bits};
use crate::run::Run;
use crate::undef::choose_for;
use crate::value::Lane;
use crate::world::Choice;
use irlaw_smt::{Bits, Bool};

/// A product or a quotient is rounded down or up. One that does not fit is the nearest bound with
/// `.sat`. Without, such a quotient is undefined behaviour. Such a product is poison, since LLVM
/// declares it `speculatable`.
pub fn fixed_point<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Lanes<B> {
    let (signed, divides) = (site.name.starts_with("llvm.s"), site.name[6..].starts_with("div"));
    let (width, scale) = (super::result_width(site), site.immediate(2).unwrap_or(0));
    if scale > u64::from(width) {
        return run.unsupported("a scale that is greater than the width");
    }
    Ok(each_lane(site, |x| {
        let [a, b] = [x[0], x[1]].map(|it| extend(&it.bits, signed, 2 * width + 2));
        let (down, is_inexact) = if divides {
            run.undefined_if(x[1].poison.or(&b.is_zero()), Undefined::DivisionByZero);
            // Poison may be the number that overflows first.
            let worst = if signed { B::signed_min(width) } else { B::ones(width) };
            let a = x[0].poison.select(&extend(&worst, signed, a.width()), &a).shl(&a.like(scale));
            let is_inexact = a.srem(&b).is_nonzero();
            let is_negative = a.is_negative().xor(&b.is_negative()).and(&is_inexact);
            (a.sdiv(&b).sub(&is_negative.bits().zext(a.width())), is_inexact)
        } else {
            let product = a.mul(&b);
            (
                product.ashr(&a.like(scale)),
                if scale == 0 { Bool::no() } else { product.extract(0, scale as u32).is_nonzero() },
            )
        };
        let is_up = is_inexact.and(
            &choose_for(run.world, Choice::Either, 1, &[x[0].bits.clone(), x[1].bits.clone()])
                .bit(0),
        );
        let exact = down.add(&is_up.bits().zext(down.width()));
        let overflows = loses_bits(&exact, signed, width);
        let greatest = if signed { B::signed_min(width).not() } else { B::ones(width) };
        let bound = exact.is_negative().select(&greatest.not(), &greatest);
        match site.name.contains(".sat") {
            true => Lane::from(&x[..2], overflows.select(&bound, &exact.zext(width))),
            false => {
                let result = Lane::from(&x[..2], exact.zext(width));
                if divides {
                    run.undefined_if(
                        overflows.clone(),
                        Undefined::BadOperand("the quotient does not fit"),
                    );
                }
                result.or_poison(&overflows)
            }
        }
    }))
}
