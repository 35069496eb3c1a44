//! What an unknown function is given, and what it may do with its pointer arguments.

use super::callee::Callee;
use super::{Site, duties};
use crate::attribute::typed;
use crate::event::Argument;
use crate::fault::{Result, Undefined};
use crate::memory::{Memory, Pointer, Request, flatten, read_bytes, space_of};
use crate::promise::{Captures, Label, permission};
use crate::run::Run;
use crate::shape::{Kind, MOST_LANES, contains};
use crate::undef::settle;
use crate::value::Lane;
use crate::world::Deed;
use irlaw_ir::{Attributes, ModRef, Type};
use irlaw_smt::{Bits, Bool};

/// A lane of an argument that can hold a pointer.
pub struct Given<B> {
    /// Which argument it is in.
    pub index: usize,
    /// A flat pointer.
    pub lane: Lane<B>,
    pub attributes: Attributes,
}

/// What a callee does with one pointer.
pub struct Use<B> {
    pub pointer: Pointer<B>,
    /// With the object that an access finds.
    pub resolved: Pointer<B>,
    pub reads: Bool<B>,
    pub writes: Bool<B>,
    pub captures: Bool<B>,
    /// Whether it may give the pointer back as its result, though it may not keep it.
    pub returns: Bool<B>,
}

/// The arguments as the callee gets them, and the pointers among them.
type Passing<B> = (Vec<Argument<B>>, Vec<Given<B>>);

pub fn pass<B: Bits>(run: &mut Run<B>, memory: &Memory<B>, site: &Site<B>) -> Result<Passing<B>> {
    let (mut arguments, mut pointers) = (Vec::new(), Vec::new());
    for (index, lanes) in site.arguments.iter().enumerate() {
        let (attributes, ty) = (site.attributes(index), site.ty(index));
        if let Some(copied) = typed(&attributes, "byval") {
            let from = Pointer::of(&flatten(run, memory, space_of(ty), &lanes[0]));
            arguments.push(copy(run, memory, &from, copied)?);
            continue;
        }
        let is_spoilt = attributes.has("dead_on_return") || attributes.has("dead_on_unwind");
        let is_lent = *ty == Type::Ptr(0) && Captures::of(&attributes).is_none();
        arguments.push(match is_lent && !is_spoilt {
            true => Argument::Lent(lanes[0].clone(), pointers.len()),
            false => Argument::Value(lanes.clone()),
        });
        if !lanes.is_empty() {
            let kinds = lanes.iter().zip(run.known(run.env.shapes.lanes(ty))?);
            let is_nested =
                |ty: &Type| space_of(ty) == 0 && contains(ty, &|it| matches!(it, Type::Ptr(1..)));
            if is_nested(ty) {
                return run
                    .unsupported("an aggregate argument with a pointer of another address space");
            }
            for (lane, _) in kinds.filter(|(_, shape)| matches!(shape.1, Kind::Pointer | Kind::Bit))
            {
                let lane = match *ty.scalar() {
                    Type::Ptr(space) => flatten(run, memory, space, lane),
                    _ => lane.clone(),
                };
                pointers.push(Given { index, lane, attributes: attributes.clone() });
            }
        }
    }
    Ok((arguments, pointers))
}

fn copy<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    from: &Pointer<B>,
    ty: &Type,
) -> Result<Argument<B>> {
    match run.known(run.env.shapes.alloc_size(ty))? {
        size @ ..=MOST_LANES => {
            let request = Request::access(from, size as usize);
            Ok(Argument::Copy(read_bytes(run, memory, request, 1, &Label::default())))
        }
        _ => run.unsupported("so large a `byval` argument"),
    }
}

/// The provenances of the pointers that a callee finds in its `byval` arguments.
pub fn pointers_in_copies<B: Bits>(arguments: &[Argument<B>]) -> impl Iterator<Item = B> {
    let bytes = arguments.iter().flat_map(|argument| match argument {
        Argument::Copy(bytes) => &bytes[..],
        Argument::Value(_) | Argument::Lent(..) => &[],
    });
    let mut seen = rustc_hash::FxHashSet::default();
    bytes.filter_map(|byte| byte.provenance.clone()).filter(move |it| seen.insert(it.clone()))
}

/// What the callee does with the pointer that is the `number`th of those it is given.
pub fn use_pointer<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    (site, callee): (&Site<B>, &Callee<B>),
    given: &Given<B>,
    number: u32,
) -> Use<B> {
    let (pointer, invalid) = settle(run.world, &given.lane);
    let (pointer, usable, objects) = (Pointer::of(&pointer), invalid.not(), &memory.objects);
    let has = |word: &str| given.attributes.has(word) || given.attributes.has("readnone");
    let ModRef { read, write } = callee.promises.memory.argument;
    let allowed = ModRef { read: read && !has("writeonly"), write: write && !has("readonly") };
    let tries = callee.accesses(run, |write| Deed::Argument(number, write), allowed);
    let crashes = Bool::all([tries[0].or(&tries[1]), Bool::constant(!callee.is_harmless), invalid]);
    run.undefined_if(crashes, Undefined::NotDefined("a pointer that the callee accesses"));
    let (resolved, [reads, writes]) = (memory.resolve(&pointer), tries.map(|it| it.and(&usable)));
    let writes = writes.and(&objects.is_read_only(&resolved.object).not());
    for (does, write) in [(&reads, false), (&writes, true)] {
        run.only_if(does, |run| permission::check(run, objects, &resolved, write));
        duties::check_tail_call(run, objects, site, &resolved, does);
    }
    let promised = Captures::of(&given.attributes);
    let may_keep = promised.otherwise.read_provenance;
    let captures = callee.does(run, Deed::Captures(number), !may_keep, "captures").and(&usable);
    if may_keep && !promised.otherwise.provenance {
        let what = "a rewrite that may rest on `captures(read_provenance)`";
        run.only_if(&captures, |run| run.approximate(what));
    }
    // The caller's own `captures` lets a callee keep the pointer until the caller returns.
    let is_lent = objects.parameters.has(&pointer.tag, |it| !it.captures.otherwise.read_provenance);
    if !is_lent.and(&captures).is_surely(false) {
        let retains =
            Bool::all([is_lent, captures.clone(), callee.tries(run, Deed::Retains(number))]);
        run.undefined_if(retains, Undefined::Broken("captures"));
    }
    let returns = usable.and(&Bool::constant(promised.by_return.read_provenance && !may_keep));
    let used = Use { pointer, resolved, reads, writes, captures, returns };
    duties::rely_on_argument(run, memory, (site, callee), given, &used);
    used
}
