//! `captures` on a parameter: what of the pointer may be known once the function has ended.

use super::{Captures, ParameterRules, Promise, Restriction};
use crate::fault::Undefined;
use crate::memory::{Memory, Pointer, Request, is_local, parts};
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::Captured;
use irlaw_smt::{Bits, Bool};

/// Relies on the `captures` of the parameter with `tag`, where `is_doubtful` of it.
pub fn rely<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    tag: &B,
    is_doubtful: impl Fn(&ParameterRules<B>) -> Bool<B>,
) {
    for (own, rules) in memory.objects.parameters.iter().filter(|it| it.1.captures.is_limited()) {
        let is_based = tag.equals(&own);
        if !is_based.is_surely(false) {
            let promise = Promise::Parameter(rules.index, Restriction::Captures);
            run.rely_on(promise, &is_based.and(&is_doubtful(rules)));
        }
    }
}

fn is_whole(captured: Captured) -> bool {
    captured.address && captured.provenance
}

/// It is undefined behaviour to return a pointer with `captures(none)`, or to leave it where the
/// caller finds it: in the caller's memory, or on the heap within its reach. The finer forms are
/// relied on.
pub fn check_on_return<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, result: &[Lane<B>]) {
    if !memory.objects.parameters.any(|rules| rules.captures.is_limited()) {
        return;
    }
    let returned = result.iter().filter_map(|it| Some((it.poison.not(), it.provenance.clone()?)));
    let returned = Vec::from_iter(returned);
    for (when, provenance) in &returned {
        leave(run, memory, when, provenance, |it| it.by_return);
    }
    let reach = memory.escapes.reach(&memory.objects, &returned, &[]);
    for (when, at) in &memory.stored_parameters {
        let byte = memory.read(run.state.memory, &Request::access(at, 1)).remove(0);
        let is_found = reach.has(&at.object).and(&memory.objects.is_gone(at).not());
        let when = Bool::all([when.clone(), byte.poison.is_zero(), is_found]);
        leave(run, memory, &when, &byte.provenance(), |it| it.otherwise);
    }
}

fn leave<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    when: &Bool<B>,
    provenance: &B,
    way: fn(Captures) -> Captured,
) {
    let tag = parts(provenance).1;
    let is_forbidden = |rules: &ParameterRules<B>| way(rules.captures) == Captured::default();
    let forbidden = memory.objects.parameters.has(&tag, is_forbidden);
    run.undefined_if(when.and(&forbidden), Undefined::Broken("captures"));
    rely(run, memory, &tag, |it| {
        when.and(&Bool::constant(!is_whole(way(it.captures)) && !is_forbidden(it)))
    });
}

/// Where `when` holds, bytes that may hold any pointer go where no rule follows them.
pub fn note_untracked_copy<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, when: &Bool<B>) {
    for (tag, _) in memory.objects.parameters.iter() {
        rely(run, memory, &tag, |_| when.clone());
    }
}

/// `icmp`. Whether that captures the address depends on what the caller can learn from the result.
/// `address_is_null` allows only a test of the parameter itself for equality with null.
pub fn note_comparison<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    [own, other]: [&Lane<B>; 2],
    is_equality: bool,
) {
    let Some(provenance) = &own.provenance else { return };
    rely(run, memory, &parts(provenance).1, |rules| {
        let allowed = rules.captures.otherwise;
        match &rules.passed {
            _ if allowed.address => Bool::no(),
            Some(passed)
                if allowed.address_is_null
                    && is_equality
                    && passed.pointer.address.width() == own.bits.width() =>
            {
                let Pointer { address, .. } = &passed.pointer;
                let is_moved = own.bits.differs(address).and(&passed.is_unsettled.not());
                other.bits.is_nonzero().or(&is_moved.and(&own.poison.not()))
            }
            _ => Bool::yes(),
        }
    });
}

/// The address of a pointer with this provenance is read as a number.
pub fn note_address_read<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, provenance: &B) {
    if memory.objects.parameters.any(|rules| rules.captures.is_limited()) {
        rely(run, memory, &parts(provenance).1, |it| {
            Bool::constant(!is_whole(it.captures.otherwise))
        });
    }
}

/// The running instruction makes a number of a pointer with this provenance. Unless nothing can use
/// the number, that `exposes` the object to `inttoptr` and to callees.
pub fn note_number_made<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    provenance: &B,
    exposes: bool,
) {
    if run.env.wild_pointers || !run.result_is_dead() {
        let shows = run.state.path.and(&is_local(&parts(provenance).0));
        run.events.shows_an_address = run.events.shows_an_address.or(&shows);
        memory.escapes.add(run.state.path.and(&Bool::constant(exposes)), provenance, None);
    }
}
