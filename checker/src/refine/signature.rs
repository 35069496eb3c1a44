//! The types and the values of vscale that the two functions share.

use super::{Bound, Pair, Place, Side, Verdict};
use irlaw_ir::Span;
use irlaw_spec::vscale::{architectural_limit, uses_vscale, vscale_range};

pub fn refuse(what: impl Into<String>, span: Span) -> Verdict {
    Verdict::Unsupported { what: what.into(), place: Place { side: Side::Tgt, span } }
}

pub fn same_types(pair: Pair) -> Result<(), Verdict> {
    let (src, tgt) = (pair.src.function, pair.tgt.function);
    let same = src
        .parameters
        .iter()
        .map(|parameter| &parameter.ty)
        .eq(tgt.parameters.iter().map(|parameter| &parameter.ty));
    if same && (&src.result, src.variadic) == (&tgt.result, tgt.variadic) {
        Ok(())
    } else {
        Err(refuse("functions of different types", tgt.span))
    }
}

/// The values of vscale to check, powers of two first, and the bound if they are not all there are.
/// `vscale_range` allows only powers of two.
pub fn vscales(pair: Pair, most: u32) -> (Vec<u32>, Option<Bound>) {
    let range = vscale_range(pair.src.function);
    let (least, greatest) = range.unwrap_or((1, None));
    if !uses_vscale(pair.src.module, pair.src.function)
        && !uses_vscale(pair.tgt.module, pair.tgt.function)
    {
        return (vec![least], None);
    }
    let greatest = greatest.or(architectural_limit(pair.src.function));
    let last = greatest.unwrap_or(u32::MAX).min(most).max(least);
    let mut vscales: Vec<u32> = (least..=last)
        .filter(|vscale| range.is_none() || vscale.is_power_of_two() || *vscale == least)
        .collect();
    vscales.sort_by_key(|vscale| !vscale.is_power_of_two());
    (vscales, greatest.is_none_or(|greatest| greatest > last).then_some(Bound::Vscale(last)))
}
