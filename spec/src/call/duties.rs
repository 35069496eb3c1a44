//! A function's own attributes bind its callees too.

use super::arguments::{Given, Use};
use super::callee::Callee;
use super::{Conduct, Site};
use crate::fault::Undefined;
use crate::memory::{Memory, Objects, Pointer, Storage, is_local};
use crate::promise::{AtCall, Captures, ParameterRules, Promise, Restriction, capture, permission};
use crate::run::Run;
use crate::world::Deed;
use irlaw_ir::Attribute;
use irlaw_smt::{Bits, Bool};

/// `tail` promises that the callee does not access the caller's stack objects.
pub fn check_tail_call<B: Bits>(
    run: &mut Run<B>,
    objects: &Objects<B>,
    site: &Site<B>,
    pointer: &Pointer<B>,
    accessed: &Bool<B>,
) {
    if site.is_tail() && !is_local(&pointer.object).is_surely(false) {
        let on_stack = is_local(&pointer.object).and(&objects.is_on_heap(&pointer.object).not());
        run.undefined_if(on_stack.and(accessed), Undefined::Broken("tail"));
    }
}

/// The promises about a pointer argument that no rule reads, and those of the parameter that it is
/// based on.
pub fn rely_on_argument<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (site, callee): (&Site<B>, &Callee<B>),
    given: &Given<B>,
    used: &Use<B>,
) {
    for attribute in given.attributes.iter() {
        let word = if let Attribute::Word(word) = attribute { word.as_str() } else { "" };
        let moves_stores =
            word.starts_with("dead_on") || matches!(attribute, Attribute::Initializes(_));
        if moves_stores {
            run.approximate(
                "a rewrite that may rest on `initializes` or `dead_on_return` at a call",
            );
        }
        let is_known = site.library.is_some_and(|it| it.implies(site, given.index, attribute));
        if is_known {
            continue;
        }
        if moves_stores
            || matches!(word, "noalias" | "writable" | "nofree" | "nocapture")
            || matches!(attribute, Attribute::Captures { .. })
        {
            let is_null =
                used.pointer.object.is_zero().and(&used.pointer.address.is_zero()).is_surely(true);
            run.rely_on(
                site.promise(AtCall::Argument(given.index, attribute.clone())),
                &Bool::constant(!is_null || run.env.null_is_valid),
            );
        }
    }
    let (tag, promised) = (&used.pointer.tag, Captures::of(&given.attributes));
    capture::rely(run, memory, tag, |it| Bool::constant(promised.allows_more_than(it.captures)));
    let hidden = used.reads.and(&permission::may_hide(run, &memory.objects, &used.pointer));
    run.rely_on(Promise::Memory, &hidden);
    let may_free = !given.attributes.has("nofree") && !callee.promises.never_frees;
    for (own, rules) in memory.objects.parameters.iter() {
        let is_based = tag.equals(&own);
        let mut rely = |restriction, applies: bool, does: &Bool<B>| {
            if applies {
                run.rely_on(Promise::Parameter(rules.index, restriction), &is_based.and(does));
            }
        };
        rely(Restriction::WriteFirst, true, &hidden);
        rely(Restriction::NoFree, rules.nofree && may_free, &used.writes);
        rely(Restriction::Dead, rules.dead_on_unwind, &used.writes);
    }
}

/// All that a parameter promises binds a callee that finds the pointer by itself.
fn rely_on_found<B: Bits>(
    run: &mut Run<B>,
    rules: &ParameterRules<B>,
    found: &Bool<B>,
    conduct: &Conduct<B>,
) {
    let [reads, writes] = [&conduct.reads, &conduct.writes].map(|it| it.other.and(found));
    let (own, of) = (run.promises.memory.argument, |it| Promise::Parameter(rules.index, it));
    let promises = [
        (of(Restriction::Captures), rules.captures.is_limited(), found),
        (of(Restriction::WriteFirst), !rules.may_read || !rules.initializes.is_empty(), &reads),
        (of(Restriction::NoWrites), !rules.may_write, &writes),
        (of(Restriction::NoFree), rules.nofree, &writes),
        (of(Restriction::Dead), rules.dead_on_unwind, &writes),
        (Promise::ArgumentMemory(false), !own.read, &reads),
        (Promise::ArgumentMemory(true), !own.write, &writes),
    ];
    promises
        .into_iter()
        .filter(|it| it.1)
        .for_each(|(promise, _, when)| run.rely_on(promise, when));
}

/// Holds the call against all that its caller promises, but for `nofree`. `inaccessible` is whether
/// the callee reads memory that its caller cannot, and whether it writes it.
pub fn keep_promises<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (site, callee): (&Site<B>, &Callee<B>),
    conduct: &Conduct<B>,
    inaccessible: &[Bool<B>; 2],
) {
    let (objects, known) = (&memory.objects, &conduct.known);
    if site.is_tail() {
        let stack =
            objects.locals.iter().zip(&known.locals).filter(|it| it.0.storage == Storage::Stack);
        let leaked = Bool::any(stack.map(|(_, known)| known.1.clone()));
        let found = leaked.and(&conduct.reads.other.or(&conduct.writes.other));
        run.rely_on(site.promise(AtCall::Tail), &found);
        run.only_if(&found, |run| {
            run.approximate("a `tail` call after a stack object has escaped")
        });
    }
    let accesses = Bool::constant(!conduct.reads.is_empty() || !conduct.writes.is_empty());
    for ((_, rules), found) in objects.parameters.iter().zip(&known.tags) {
        rely_on_found(run, rules, found, conduct);
        if rules.noalias {
            run.rely_on(Promise::Parameter(rules.index, Restriction::NoAlias), &accesses);
        }
    }
    check_memory(run, callee, conduct, inaccessible);
    check_nosync(run, memory, callee, conduct);
    check_norecurse(run, site, callee);
}

/// What a callee finds by itself may be the caller's own object or its argument's, if it knows one.
/// Where the caller may only write, the callee may read what was written.
fn check_memory<B: Bits>(
    run: &mut Run<B>,
    callee: &Callee<B>,
    conduct: &Conduct<B>,
    inaccessible: &[Bool<B>; 2],
) {
    let (own, known) = (run.promises.memory, &conduct.known);
    let knows_any = Bool::any(known.locals.iter().map(|it| &it.1).chain(&known.tags).cloned());
    let other = [conduct.reads.other.clone(), conduct.writes.other.clone()];
    let kinds = [(&other, own.other, knows_any), (inaccessible, own.inaccessible, Bool::no())];
    for (does, allowed, has_excuse) in kinds {
        for (does, write) in does.iter().zip([false, true]) {
            if !if write { allowed.write } else { allowed.read } {
                let has_excuse = has_excuse.or(&Bool::constant(allowed.write));
                let breaks = has_excuse.implies(&callee.tries(run, Deed::Foreign(write)));
                run.undefined_if(does.and(&breaks), Undefined::Broken("memory(...)"));
            }
        }
    }
}

/// Threads synchronize through memory, and no other thread knows a local that has not escaped.
fn check_nosync<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    callee: &Callee<B>,
    conduct: &Conduct<B>,
) {
    if run.promises.never_synchronizes || callee.promises.never_synchronizes {
        let known = memory.exposed();
        let arguments = conduct.reads.arguments.iter().chain(&conduct.writes.arguments);
        let shares = Bool::any(arguments.map(|(does, to)| does.and(&known.has(&to.object))))
            .or(&Bool::constant(!callee.promises.allows_only_arguments()));
        run.only_if(&shares, |run| callee.does(run, Deed::Synchronizes, true, "nosync"));
    }
}

/// A callee that calls its caller again breaks the `norecurse` of either. A function that calls
/// itself surely does.
fn check_norecurse<B: Bits>(run: &mut Run<B>, site: &Site<B>, callee: &Callee<B>) {
    let (own, its) = (run.promises, callee.promises);
    let forbidden = own.never_calls_back || its.never_calls_back;
    let calls_back = callee.does(run, Deed::CallsBack, forbidden, "nocallback");
    if own.never_recurses || its.never_recurses {
        let is_itself = Bool::constant(site.name == run.function.name);
        let may = calls_back.and(&Bool::constant(!callee.is_harmless));
        let recurses = is_itself.or(&may.and(&callee.tries(run, Deed::Recurses)));
        run.undefined_if(recurses, Undefined::Broken("norecurse"));
    }
}

/// Whether the callee frees. `nofree` on its caller forbids that, unless the object is newer than
/// the caller's run.
pub fn frees<B: Bits>(run: &mut Run<B>, objects: &Objects<B>, callee: &Callee<B>) -> Bool<B> {
    // Where the caller may write nothing, a callee that frees has already broken that.
    let is_promised = run.promises.never_frees && run.promises.writes();
    let may_be_new =
        !run.events.calls.is_empty() || objects.locals.iter().any(|it| it.storage == Storage::Heap);
    let forbidden = callee.promises.never_frees || (is_promised && !may_be_new);
    let frees = callee.does(run, Deed::Frees, forbidden, "nofree");
    if is_promised && !forbidden {
        run.undefined_if(
            frees.and(&callee.tries(run, Deed::FreesOld)),
            Undefined::Broken("nofree"),
        );
        let unseen = frees.and(&callee.tries(run, Deed::FreesOld).not());
        run.only_if(&unseen, |run| {
            run.approximate("a rewrite that may rest on what a callee frees under `nofree`")
        });
    }
    frees
}
