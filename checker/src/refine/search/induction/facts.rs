//! What may hold at a cut besides the forms: bounds on the counter, what let the loop go on, and
//! bytes that it leaves alone.

use super::Search;
use super::counting::{last_turn, turns_before_wrap};
use super::entry::Entry;
use super::forms::Forms;
use super::masks::last_of_source;
use super::probe::Probe;
use super::template::Guess;
use crate::refine::encode::is_among;
use crate::refine::kernel::induction::{Induction, Place, parts};
use crate::refine::kernel::substitution;
use irlaw_smt::{Bits, Term, post_order};
use irlaw_spec::memory::Pointer;
use irlaw_symbolic::Written;
use rustc_hash::FxHashSet;

pub struct Fact {
    pub term: Term,
    pub guess: Guess,
}

/// A condition of the turn before, in terms of the values that it gave the phis.
fn of_turn_before(
    kernel: &Induction,
    probe: &Probe,
    forms: &Forms,
    condition: Term,
) -> Option<Term> {
    let (counter, formed) = (forms.entry.counter, forms.in_forms(&[condition])[0]);
    if probe.leaves(kernel, &[formed]).iter().all(|it| *it == counter.variable) {
        return Some(
            substitution(&[counter.variable], &[counter.variable.sub(&counter.increment())])
                .rewrite(formed),
        );
    }
    Some(forms.in_forms(&[probe.a_turn_earlier(kernel, condition, None)?])[0])
}

pub fn guess(forms: &Forms, may_guess: &dyn Fn(Guess) -> bool) -> Vec<Fact> {
    let (Entry { kernel, probes, counter, .. }, mut all) = (forms.entry, vec![forms.mask_bound]);
    let variable = counter.variable.zext(64);
    if counter.length.is_some() {
        all.push(last_of_source(forms.entry).map(|it| counter.turn.ule(&it).bits()));
    }
    // What lets a full turn go on says nothing of a shorter one.
    let sides = if counter.ratio == 1 { 2 } else { usize::from(counter.length.is_none()) };
    for probe in probes.iter().rev().take(sides) {
        for &condition in &probe.continues {
            let last = last_turn(forms.in_forms(&[condition])[0], counter.variable);
            let last = last.map(|it| it.0).filter(|it| probe.leaves(kernel, &[*it]).is_empty());
            all.push(last.map(|it| variable.ule(&it).bits()));
            all.push(
                last.map(|it| {
                    it.sub(&variable).urem(&counter.increment().zext(64)).is_zero().bits()
                }),
            );
            all.push(of_turn_before(kernel, probe, forms, condition));
        }
    }
    for (local, steps) in probes[0]
        .steps
        .iter()
        .filter(|it| it.1.len() == 1 && probes[0].variables[it.0][0].provenance.is_none())
    {
        let sum = forms.in_forms(&[probes[0].variables[local][0].bits])[0];
        let start = irlaw_smt::Arithmetic::default()
            .as_sum(sum.sub(&steps[0].mul(&counter.turn.zext(sum.width()))));
        let bounds = turns_before_wrap(start, steps[0])
            .map(|it| it.map(|it| counter.turn.ule(&it).bits()))
            .filter(|_| probes[0].leaves(kernel, &[start]).is_empty());
        all.extend(
            bounds
                .filter(|_| probes[0].may_be_poisoned(*local))
                .map_or([None; 2], |it| it.map(Some)),
        );
    }
    let mut seen = FxHashSet::default();
    let numbered = all
        .into_iter()
        .enumerate()
        .filter_map(|(at, term)| Some(Fact { term: term?, guess: Guess::Fact(at) }));
    let is_apt = |it: &Fact| {
        !it.term.is_constant()
            && seen.insert(it.term)
            && may_guess(it.guess)
            && forms.is_closed(&[it.term])
            && forms.is_firm(it.term)
    };
    numbered.filter(is_apt).collect()
}

/// The parts of bytes at fixed places that the source reads in each turn and the target does not, and
/// those that the loops around keep. Each has the value that it has on entry.
pub fn pins(search: &Search, forms: &Forms) -> Vec<((Term, Term), Guess)> {
    let Entry { kernel, probes, contents: Some(contents), .. } = forms.entry else {
        return Vec::new();
    };
    let [old, new] = probes.each_ref().map(|probe| {
        let values = probe.segment.values.values().flat_map(|it| parts(&it.lanes));
        let mut read = post_order(&Vec::from_iter(values));
        read.retain(|it| contents.is_firm_part(*it) == Some(true));
        read
    });
    let (new, mut parts) = (FxHashSet::from_iter(new), Vec::new());
    let inherited = forms.entry.arrivals[0].from.iter().filter_map(|it| it.cut.relation());
    let kept = search.open.iter().filter_map(|it| it.cut.relation()).chain(inherited);
    parts.extend(kept.flat_map(|it| {
        it.pins.iter().filter_map(|pin| contents.like(it.contents.as_deref()?, pin.0))
    }));
    parts.extend(old.into_iter().filter(|it| !new.contains(it)));
    // Where a pinned byte is part of an address, the place is fixed once that is put in.
    let (mut pinned, mut pins) = (Vec::<(Term, Term)>::new(), Vec::new());
    for (at, part) in parts.into_iter().enumerate() {
        let (from, to): (Vec<_>, Vec<_>) = pinned.iter().copied().unzip();
        let mut known = substitution(&from, &to);
        let operands =
            Vec::from_iter(forms.in_forms(&part.args()).into_iter().map(|it| known.rewrite(it)));
        let fixed = part.with_args(&operands);
        let place = Pointer::to(operands[0], operands[1]);
        if is_among(&stored(&probes[0]), &place).is_surely(true) {
            continue;
        }
        if !probes[0].leaves(kernel, &operands).is_empty()
            || !kernel.are_firm(&operands)
            || pins.iter().any(|it: &((Term, Term), _)| it.0.0 == fixed)
        {
            continue;
        }
        let values = Vec::from_iter(
            forms.entry.arrivals.iter().filter_map(|it| Some(forms.entry.values(it, &[fixed])?[0])),
        );
        if values.len() == forms.entry.arrivals.len()
            && values.iter().all(|it| *it == values[0])
            && kernel.are_firm(&values)
            && values[0] != fixed
        {
            pinned.push((part, values[0]));
            pins.push(((fixed, values[0]), Guess::Pin(at)));
        }
    }
    pins
}

/// The rows of bytes that a turn may store to.
fn stored(probe: &Probe) -> Vec<Place> {
    let writes = probe.segment.stops.iter().flat_map(|it| probe.segment.run.writes(it.memory));
    let row = |it| if let Written::Range(start, count) = it { Some((start, count)) } else { None };
    writes.filter_map(row).collect()
}

/// The fixed places that the source stores to in each turn and the target does not, as when a store
/// has been moved out of the loop; and those of the loops around.
pub fn stale(search: &Search, probes: &[Probe; 2]) -> Vec<Place> {
    let [old, new] = probes.each_ref().map(stored);
    let is_fixed = |(start, _): &Place| {
        let terms = [start.address, start.provenance()];
        probes[0].leaves(search.kernel, &terms).is_empty() && search.kernel.are_firm(&terms)
    };
    let around =
        search.open.iter().filter_map(|it| it.cut.relation()).flat_map(|it| it.stale.clone());
    let mut stale = Vec::new();
    for place in old.into_iter().filter(|it| is_fixed(it) && !new.contains(it)).chain(around) {
        stale.extend((!stale.contains(&place)).then_some(place));
    }
    stale
}
