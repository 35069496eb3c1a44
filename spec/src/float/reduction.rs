//! A sum or a product under `reassoc` is a fixed function of its terms, in any order
//! ([`Reading::FloatReduction`]). Two intrinsics of irlaw's own say that with integers, whose sums an
//! induction can follow. `llvm.irlaw.term` gives each float some 64-bit number, those are added, and
//! `llvm.irlaw.total` gives some float for their sum.

use super::literal;
use crate::call::Site;
use crate::event::Reading;
use crate::fault::Result;
use crate::instruction::float::format_of;
use crate::intrinsic::each_lane;
use crate::run::Run;
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::Flags;
use irlaw_smt::{Bits, Bool};

pub const TERM: &str = "llvm.irlaw.term";
pub const TOTAL: &str = "llvm.irlaw.total";
pub const TERM_BITS: u32 = 64;

/// The second argument of each says whether this is a product.
fn is_product<B>(site: &Site<B>) -> bool {
    site.immediate(1) == Some(1)
}

/// The neutral element has the number zero. With `nsz`, so has each zero of a sum.
pub(crate) fn term<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Result<Vec<Lane<B>>> {
    let (format, is_product) = (format_of(run, site.ty(0))?, is_product(site));
    let neutral: &[f64] = if is_product {
        &[1.0]
    } else if site.call.flags.has(Flags::NSZ) {
        &[-0.0, 0.0]
    } else {
        &[-0.0]
    };
    let name = Input::Opaque(if is_product { "factor" } else { "summand" }, format as u16);
    Ok(each_lane(site, |x| {
        let is_neutral =
            Bool::any(neutral.iter().map(|it| x[0].bits.equals(&literal(format, *it))));
        let number = run.world.input(name, std::slice::from_ref(&x[0].bits), TERM_BITS);
        x[0].with(is_neutral.select(&number.like(0), &number))
    }))
}

/// With `nnan` or `ninf`, it may be poison.
pub(crate) fn total<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Result<Vec<Lane<B>>> {
    let format = format_of(run, &site.instruction.ty)?;
    run.use_reading(Reading::FloatReduction);
    run.approximate("a rewrite that may rest on the fast-math flag reassoc");
    let name = Input::Opaque(if is_product(site) { "product" } else { "sum" }, format as u16);
    Ok(each_lane(site, |x| {
        let any = run.world.input(name, std::slice::from_ref(&x[0].bits), format.width() + 1);
        let may_be_poison = site.call.flags.has(Flags::NNAN | Flags::NINF);
        x[0].with(any.extract(1, format.width())).poison_if(may_be_poison, || any.bit(0))
    }))
}
