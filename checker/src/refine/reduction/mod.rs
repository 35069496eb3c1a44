//! Float sums and products that a loop carries under `reassoc`, rewritten as sums of integers. See
//! [`irlaw_spec::float::reduction`]. A proof under that reading trusts this.

mod rewrite;
mod web;

use super::Pair;
use irlaw_ir::{Flags, Function};
use irlaw_smt::Format;
use irlaw_spec::float::Modes;
use web::Web;

const ON_VALUES: Flags = Flags(Flags::NNAN.0 | Flags::NINF.0 | Flags::NSZ.0);

/// The flags under which both webs are read, if the target has regrouped its reduction.
///
/// The flags are held against the total alone. So the target may have only those that the source has
/// throughout, and each value that leaves must have passed a step. Two groupings count as equal, so the
/// target may use and compare no more totals than the source.
fn flags([old, new]: &[Web; 2]) -> Option<Flags> {
    let shared = old.shared_flags();
    let is_regrouped = old.has_phi() && new.has_phi() && old.size() != new.size();
    let passes_on = Flags(shared).has(ON_VALUES) && (old.may_pass_on() || new.may_pass_on());
    let is_plain = [Format::Single, Format::Double]
        .iter()
        .all(|it| Modes::of(old.function).keeps_denormals(*it));
    let may_fuse_more = Flags(shared).has(Flags::CONTRACT)
        && new.contractible().any(|it| it)
        && !old.contractible().all(|it| it);
    (is_regrouped
        && !may_fuse_more
        && new.totals() <= old.totals()
        && is_plain
        && !passes_on
        && new.any_flags() & !shared == 0
        && new.inspections() <= old.inspections()
        && !old.may_wrap()
        && !new.may_wrap())
    .then_some(Flags(shared & ON_VALUES.0))
}

/// Both functions with their reductions in integers. `None` if there is no such reduction.
pub fn in_integers(pair: Pair) -> Option<[Function; 2]> {
    [false, true].into_iter().fold(None, |done: Option<[Function; 2]>, is_product| {
        let functions =
            done.as_ref().map_or([pair.src.function, pair.tgt.function], <[_; 2]>::each_ref);
        let webs = functions.map(|it| Web::of(it, is_product));
        let both = flags(&webs).and_then(|flags| {
            Some([rewrite::apply(&webs[0], flags)?, rewrite::apply(&webs[1], flags)?])
        });
        both.or(done)
    })
}
