//! Allocators other than `malloc`: C++'s `new` and `delete`, callees with `allockind`, and `noalias` on
//! a result. In a coarse run each is an unknown callee.

use super::{Conduct, Footprint, Profile, Site, heap, library, ruled};
use crate::environment::Detail;
use crate::event::Pledge;
use crate::exception::Thrown;
use crate::fault::{Result, Undefined};
use crate::machine::Operands;
use crate::memory::{self, Change, Memory, Pointer, Storage, allocate_at};
use crate::promise::Promise;
use crate::run::Run;
use crate::undef::{require_defined, settle};
use crate::value::{Cell, Lane};
use crate::world::Input;
use irlaw_ir::{Attribute, Call, Module, Type};
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

/// So many low bits of a new object's address are its allocator's to decide.
const LOW_BITS: u32 = 12;

/// How the name of a `new` ends if its last argument is a hint on how often the object is used.
const HOT_OR_COLD: &str = "12__hot_cold_t";

/// The text of an attribute such as `allockind("alloc,zeroed")`, on a call or its declaration.
fn stated<'c>(module: &'c Module, call: &'c Call, keyword: &str) -> Option<&'c str> {
    let declared = super::declared(module, call).into_iter().flat_map(|it| it.attributes.iter());
    call.function_attributes.iter().chain(declared).find_map(|it| match it {
        Attribute::Other(word, text) | Attribute::String(word, text) if word == keyword => {
            Some(text.trim_matches('"'))
        }
        _ => None,
    })
}

/// What follows `new` or `delete` in a mangled name, and whether it is `new`.
fn operator(name: &str) -> Option<(&str, bool)> {
    let forms = [
        ("_Znwm", true),
        ("_Znwj", true),
        ("_Znam", true),
        ("_Znaj", true),
        ("_ZdlPv", false),
        ("_ZdaPv", false),
    ];
    let (rest, is_new) = forms.iter().find_map(|it| Some((name.strip_prefix(it.0)?, it.1)))?;
    let rest = rest.strip_suffix(HOT_OR_COLD).filter(|_| is_new).unwrap_or(rest);
    let sized = rest.strip_prefix(['m', 'j']).filter(|_| !is_new).unwrap_or(rest);
    let is_standard = matches!(sized.trim_start_matches("St11align_val_t"), "" | "RKSt9nothrow_t");
    is_standard.then_some((rest, is_new))
}

/// Whether a `new` or a `delete` has an argument for each part of its name, and a constant as its hint.
fn has_its_arguments<B>(site: &Site<B>, rest: &str) -> bool {
    let has_hint = site.name.ends_with(HOT_OR_COLD);
    let parts = [
        rest.starts_with(['m', 'j']),
        rest.contains("St11"),
        rest.ends_with("nothrow_t"),
        has_hint,
    ];
    let last = parts.into_iter().filter(|it| *it).count();
    site.arguments.len() == last + 1 && (!has_hint || site.immediate(last).is_some())
}

/// The family of an allocator or a deallocator. An object must be freed in the one that made it.
pub fn family(module: &Module, call: &Call) -> Option<String> {
    let name = super::callee_name(call);
    match operator(name) {
        Some((rest, _)) => {
            let array = if name.as_bytes()[3] == b'a' { "[]" } else { "" };
            Some(format!("{}new{array}", if rest.contains("St11") { "aligned " } else { "" }))
        }
        None if library::allocates(name) || matches!(name, "free" | "aligned_alloc") => {
            Some("malloc".into())
        }
        None => stated(module, call, "allockind")
            .map(|_| stated(module, call, "alloc-family").unwrap_or(name).into()),
    }
}

/// No run records the family of an object, so where there are several, each use of one is a pledge.
fn mixed_use<B: Bits>(run: &Run<B>, site: &Site<B>, matters: bool) -> Option<String> {
    let matters = run.env.target.detail > Detail::Coarse && (matters || run.env.families.len() > 1);
    family(run.module, site.call)
        .filter(|_| matters)
        .map(|it| format!("a use of the allocator `{it}`"))
}

pub fn pledge_free<B: Bits>(run: &mut Run<B>, site: &Site<B>, pointer: &Pointer<B>) {
    if let Some(what) = mixed_use(run, site, false) {
        run.only_if(&pointer.address.is_nonzero(), |run| {
            run.pledge(what, vec![pointer.object.clone()])
        });
    }
}

/// The same for the newest object, which also keeps the alignment that was asked for. Its number says
/// where it is made, so the path does not count.
pub fn pledge_new<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, site: &Site<B>, align: Option<B>) {
    let newest = memory.objects.locals.last().filter(|_| !run.result_is_dead());
    if let Some((what, newest)) = mixed_use(run, site, align.is_some()).zip(newest) {
        let values = [B::int(32, newest.number.into())].into_iter().chain(align).collect();
        run.events.pledges.push(Pledge { path: Bool::yes(), what, values, span: run.span });
    }
}

fn is_noalias<B>(site: &Site<B>) -> bool {
    site.return_attributes().any(|it| it.keyword() == "noalias")
}

pub fn may_allocate<B>(site: &Site<B>) -> bool {
    let declared = site.declaration.into_iter().flat_map(|it| it.attributes.iter());
    let has_kind =
        site.call.function_attributes.iter().chain(declared).any(|it| it.keyword() == "allockind");
    let is_plain = library::allocates(site.name)
        && site.types().iter().all(|it| matches!(it, Type::Int(64) | Type::Ptr(0)));
    !is_plain
        && (has_kind
            || is_noalias(site)
            || operator(site.name).is_some()
            || site.name == "aligned_alloc")
}

/// An argument as a number of bytes. One that does not fit is larger than any object.
fn bytes<B: Bits>(run: &mut Run<B>, site: &Site<B>, index: usize) -> Option<B> {
    let Type::Int(..=64) = site.call.arguments.get(index)?.0.ty else { return None };
    Some(require_defined(run, site.scalar(index), "the size").bits.zext(128))
}

/// The size that `allocsize` gives.
fn stated_size<B: Bits>(run: &mut Run<B>, site: &Site<B>) -> Option<B> {
    let indices =
        stated(run.module, site.call, "allocsize")?.split(',').map(|it| it.trim().parse().ok());
    let factors =
        indices.collect::<Option<Vec<usize>>>()?.into_iter().map(|it| bytes(run, site, it));
    factors.reduce(|a, b| Some(a?.mul(&b?)))?
}

fn fitted<B: Bits>(run: &Run<B>, size: &B) -> B {
    let width = run.env.shapes.pointer_bits();
    crate::instruction::integer::loses_bits(size, false, width)
        .select(&B::ones(width), &size.zext(width))
}

/// A new heap object. It is aligned to `align`, and for the rest of its low bits `key` decides.
fn new_object<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    size: &B,
    (align, key): (&B, &[B]),
    exists: &Bool<B>,
) -> Result<Pointer<B>> {
    let bits = LOW_BITS.min(size.width() / 2);
    let low = run.world.input(Input::Setting("low-bits"), key, bits).and(&align.zext(bits).neg());
    allocate_at(run, memory, Storage::Heap, size, (1 << bits, Some(low)), exists)
}

/// The rule of an allocator or a deallocator that LLVM may remove, if the callee is one.
pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let (run, memory) = (&mut *at.run, &mut *at.memory);
    if run.env.target.detail == Detail::Coarse || !site.call.bundles.is_empty() {
        return Ok(None);
    }
    let kinds =
        Vec::from_iter(stated(run.module, site.call, "allockind").unwrap_or_default().split(','));
    let is_builtin = library::is_builtin(run, site);
    let operator = operator(site.name).filter(|it| is_builtin && has_its_arguments(site, it.0));
    let freed = match operator {
        Some((_, false)) => Some(0),
        _ => (0..site.arguments.len())
            .find(|it| kinds == ["free"] && site.attributes(*it).has("allocptr")),
    };
    let (size, aligned) = match operator {
        Some((rest, true)) => (bytes(run, site, 0), rest.starts_with("St11").then_some(1)),
        _ if is_builtin && site.name == "aligned_alloc" => (bytes(run, site, 1), Some(0)),
        _ if kinds.contains(&"alloc")
            && (kinds.contains(&"uninitialized") || kinds.contains(&"zeroed")) =>
        {
            (
                stated_size(run, site),
                (0..site.arguments.len()).find(|it| site.attributes(*it).has("allocalign")),
            )
        }
        // An object that nobody gets needs no size.
        _ if kinds.contains(&"alloc") && run.result_is_dead() => (Some(B::zero(128)), None),
        _ => (None, None),
    };
    let rely = |run: &mut Run<B>| {
        run.rely_on(Promise::Memory, &Bool::constant(!run.promises.memory.inaccessible.write))
    };
    if let Some(index) =
        freed.filter(|it| *site.ty(*it) == Type::Ptr(0) && site.instruction.ty == Type::Void)
    {
        ruled::check(
            run,
            memory,
            site,
            &Profile { accesses: vec![(index, true)], frees: true, ..Profile::default() },
        )?;
        rely(run);
        let pointer = Pointer::of(&require_defined(run, site.scalar(index), "the pointer"));
        // The size and the alignment must be those of the object, which no rule checks.
        let others = site.arguments.iter().flatten().filter(|it| it.provenance.is_none());
        let others = Vec::from_iter(others.map(|it| settle(run.world, it).0.bits));
        if !others.is_empty() {
            run.pledge(
                format!("a call of @{}", site.name),
                [others, vec![pointer.object.clone()]].concat(),
            );
        }
        pledge_free(run, site, &pointer);
        memory::free(run, memory, &pointer, &Bool::yes());
        return Ok(Some(Vec::new()));
    }
    let Some(size) = size.filter(|_| site.instruction.ty == Type::Ptr(0)) else { return Ok(None) };
    ruled::check(run, memory, site, &Profile { allocates: true, ..Profile::default() })?;
    rely(run);
    let size = fitted(run, &size);
    let natural = size.like(if operator.is_some() { u64::from(size.width() / 4) } else { 1 });
    let align = aligned.and_then(|it| bytes(run, site, it)).map_or(natural, |it| fitted(run, &it));
    let is_power = align.and(&align.sub(&align.like(1))).is_zero().and(&align.is_nonzero());
    run.approximate_if(
        &Bool::constant(aligned.is_some()),
        "a rewrite that may rest on the alignment of an allocation",
    );
    run.approximate_if(
        &size.is_negative(),
        "an allocation that is too large to succeed, unless it is removed",
    );
    let succeeds = heap::succeeds(run, &size).and(&is_power);
    let key = [
        run.state.effects.clone(),
        size.clone(),
        B::int(
            32,
            memory.objects.locals.iter().filter(|it| it.storage == Storage::Heap).count() as u64,
        ),
    ];
    let pointer = new_object(run, memory, &size, (&align, &key), &succeeds)?;
    pledge_new(run, memory, site, aligned.map(|_| align));
    if kinds.contains(&"zeroed") {
        memory.change(&mut run.state, Change::Fill(pointer.clone(), size, Cell::new(B::zero(8))));
    }
    if operator.is_some_and(|it| !it.0.ends_with("nothrow_t")) {
        let is_promised = Bool::constant(site.promises(run.module).never_unwinds);
        run.undefined_if(succeeds.not().and(&is_promised), Undefined::Broken("nounwind"));
        throw_if(run, memory, &succeeds.not())?;
        return Ok(Some(vec![pointer.lane()]));
    }
    Ok(Some(vec![Lane::select(&succeeds, &pointer.lane(), &memory.objects.null())]))
}

/// A `new` that fails throws, and always the same.
fn throw_if<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, fails: &Bool<B>) -> Result<()> {
    let known = memory.exposed();
    let nothing = || Footprint { arguments: Vec::new(), other: Bool::no(), reach: known.clone() };
    let (identity, reads, writes) = (B::ones(crate::run::CALL_BITS), nothing(), nothing());
    let conduct = Conduct { identity, known, reads, writes, hidden: Bool::no(), races: false };
    Thrown::by(run, memory, &conduct, fails.clone()).map(|it| it.raise(run, memory, Bool::no()))
}

/// `noalias` on the result of an unknown callee: it is null, or the start of an object that nothing
/// else points to. The callee has written its bytes.
pub fn fresh_result<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    site: &Site<B>,
    conduct: &Conduct<B>,
    result: Vec<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    if !is_noalias(site) {
        return Ok(result);
    }
    let identity = std::slice::from_ref(&conduct.identity);
    run.pledge("`noalias` on a result", identity.into());
    run.approximate("a rewrite that may rest on `noalias` on a result");
    let is_returned = (0..site.arguments.len()).any(|it| site.attributes(it).has("returned"));
    if run.env.target.detail == Detail::Coarse
        || site.instruction.ty != Type::Ptr(0)
        || is_returned
        || run.env.is_functional(site.name)
    {
        return Ok(result);
    }
    let (given, width) = (settle(run.world, &result[0]).0, run.env.shapes.pointer_bits());
    let any_size = run.world.input(Input::Setting("new-size"), identity, width - 1).zext(width);
    let size = stated_size(run, site).map_or(any_size.clone(), |it| {
        let least = fitted(run, &it);
        any_size.ult(&least).select(&least, &any_size)
    });
    let is_undef = run
        .world
        .input(Input::Result { lane: 0, part: crate::world::Part::Undef }, identity, 1)
        .bit(0);
    let is_new = Bool::all([given.bits.is_nonzero(), size.is_negative().not(), is_undef.not()]);
    let pointer = new_object(run, memory, &size, (&size.like(1), identity), &is_new)?;
    let writes = Footprint {
        arguments: vec![(is_new.clone(), pointer.clone())],
        other: Bool::no(),
        reach: conduct.known.clone(),
    };
    let (identity, known, reads) =
        (conduct.identity.clone(), conduct.known.clone(), conduct.reads.clone());
    let filling = Conduct { identity, known, reads, writes, hidden: Bool::no(), races: false };
    memory.change(&mut run.state, Change::Call(Rc::new(filling)));
    let new = Lane { poison: result[0].poison.clone(), ..pointer.lane() };
    Ok(vec![Lane::select(&is_new, &new, &result[0])])
}
