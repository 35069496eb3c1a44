//! A loop with a folded tail may carry its mask in phis. Each lane of those says whether the source
//! makes the turn that the lane stands for.

use super::entry::Entry;
use super::foresight::Trip;
use super::free::Lanes;
use crate::refine::Side;
use irlaw_ir::LocalId;
use irlaw_smt::{Bits, Term};
use irlaw_spec::value::Lane;

pub struct Masks {
    pub forms: Vec<(LocalId, Lanes)>,
    /// That the source has not gone past its last turn.
    pub bound: Term,
}

/// The source's last turn, counted from the start of its loop.
pub fn last_of_source(entry: Entry) -> Option<Term> {
    let first = &entry.arrivals[0];
    Some(Trip::of(entry.kernel, &first.leg, &entry.probes[0])?.last.add(&first.turn))
}

/// The target's phis of `i1` that each turn computes anew, if they have a lane for each turn of the
/// source and agree on entry.
pub fn guess(entry: Entry) -> Option<Masks> {
    let Entry { kernel, counter, probes: [_, tgt], .. } = entry;
    let is_anew = |local: &LocalId, lanes: &Lanes| {
        let next = tgt.next.get(local).into_iter().flatten();
        let leaves = tgt.leaves(kernel, &Vec::from_iter(next.map(|it| it.bits)));
        !lanes.iter().any(|it| leaves.contains(&it.bits))
    };
    let bits = tgt.variables.iter().filter(|it| it.1.iter().all(|it| it.bits.width() == 1));
    let phis = Vec::from_iter(bits.filter(|it| is_anew(it.0, it.1)));
    let count: usize = phis.iter().map(|it| it.1.len()).sum();
    if counter.ratio == 1 || count != counter.ratio as usize {
        return None;
    }
    let last = last_of_source(entry)?;
    let mut lanes =
        (0..).map(|at| Lane::new(Term::int(64, at).ule(&last.sub(&counter.turn)).bits()));
    let form = |(local, own): (&LocalId, &Lanes)| {
        let form = Vec::from_iter(lanes.by_ref().take(own.len()));
        let bits = Vec::from_iter(form.iter().map(|it| it.bits));
        entry.agrees(&bits, &entry.actual(Side::Tgt, *local)).then_some((*local, form))
    };
    let forms = phis.into_iter().map(form).collect::<Option<_>>()?;
    Some(Masks { forms, bound: counter.turn.ule(&last).bits() })
}
