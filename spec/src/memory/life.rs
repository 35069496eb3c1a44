//! How objects come and go: `alloca`, lifetime markers and `free`.

use super::access::log_access;
use super::object::{Local, Storage};
use super::{
    Change, FIRST_LOCAL, Memory, OBJECT_BITS, Pointer, align_down, in_space, is_local,
    known_number, space_of,
};
use crate::fault::{Result, Undefined};
use crate::instruction::integer::loses_bits;
use crate::promise::{Label, permission};
use crate::run::Run;
use crate::value::Lane;
use crate::world::Input;
use irlaw_ir::{CastOp, Function, LocalId, Operand, Operation, Type, Value};
use irlaw_smt::{Bits, Bool};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;

/// How many instructions may allocate. The rest of an object's number counts the turns of a loop.
const SITES: u32 = 1 << 12;

/// The instructions that allocate. No two objects get the same number.
#[derive(Clone)]
pub(super) struct Sites {
    /// For each site, its rank and how many objects it has made.
    made: FxHashMap<LocalId, (u32, u32)>,
    ranks: u32,
    with_start: OnceCell<FxHashSet<LocalId>>,
}

impl Sites {
    pub fn new(order: &[Option<LocalId>]) -> Self {
        let made = order.iter().zip(0..).filter_map(|(site, rank)| Some(((*site)?, (rank, 0))));
        Sites { made: made.collect(), ranks: order.len() as u32, with_start: OnceCell::new() }
    }

    /// The number of the next object that `site` makes, if there is one left.
    fn next(&mut self, site: LocalId) -> Option<u32> {
        let (rank, made) = self.made.entry(site).or_insert_with(|| {
            self.ranks += 1;
            (self.ranks - 1, 0)
        });
        *made += 1;
        (*rank < SITES && *made <= FIRST_LOCAL / SITES)
            .then(|| FIRST_LOCAL + (*made - 1) * SITES + *rank)
    }
}

/// The sites that an `llvm.lifetime.start` names, directly or through casts and offsets.
fn sites_with_start(function: &Function) -> FxHashSet<LocalId> {
    let local = |it: &Operand| if let Value::Local(local) = it.value { Some(local) } else { None };
    let base = |derived: &LocalId| match &function.definition(*derived)?.operation {
        Operation::GetElementPtr { base, .. } => local(base),
        Operation::Cast { op: CastOp::Bitcast, operand, .. } => local(operand),
        _ => None,
    };
    let instructions = function.body.as_ref().map_or(&[][..], |body| &body.instructions);
    let marked = instructions.iter().filter_map(|instruction| match &instruction.operation {
        Operation::Call(call)
            if crate::call::callee_name(call).starts_with("llvm.lifetime.start") =>
        {
            // In a block that cannot run, a pointer may be derived from itself.
            std::iter::successors(local(&call.arguments.last()?.0), base)
                .take(instructions.len())
                .last()
        }
        _ => None,
    });
    marked.collect()
}

/// Makes an object where `succeeds` holds. Its bytes are undef, and its address is any that is
/// aligned and free. One that has an `llvm.lifetime.start` is not alive before it.
pub fn allocate<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    storage: Storage,
    size: &B,
    align: u64,
    succeeds: &Bool<B>,
) -> Result<Pointer<B>> {
    allocate_at(run, memory, storage, size, (align, None), succeeds)
}

/// The same, with the `low` bits of the address given, which lie below the alignment.
pub fn allocate_at<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    storage: Storage,
    size: &B,
    (align, low): (u64, Option<B>),
    succeeds: &Bool<B>,
) -> Result<Pointer<B>> {
    let Some(number) = memory.sites.next(run.here) else {
        return run.unsupported("so many allocations");
    };
    let with_start = memory.sites.with_start.get_or_init(|| sites_with_start(run.function));
    let (width, in_lifetime) = (size.width(), Bool::constant(!with_start.contains(&run.here)));
    let base = align_down(&run.world.input(Input::Placement(number), &[], width), align);
    let base = low.map_or(base.clone(), |low| {
        let high = base.extract(low.width(), width - low.width());
        B::concat(&[low, high])
    });
    memory.objects.add(Local {
        number,
        storage,
        base: base.clone(),
        size: size.extract(0, width - 1).zext(width),
        align,
        exists: run.state.path.and(succeeds),
        in_lifetime,
        neighbours: Vec::new(),
    });
    Ok(Pointer::to(B::int(OBJECT_BITS, number.into()), base))
}

/// `alloca`. The count is unsigned.
pub fn alloca<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    allocated: &Type,
    count: Option<Lane<B>>,
    align: Option<u64>,
    ty: &Type,
) -> Result<Lane<B>> {
    let (shapes, count) = (run.env.shapes, count.map_or(B::int(1, 1), |lane| lane.bits));
    run.known(shapes.piece(ty))?;
    let (width, each, space) =
        (shapes.pointer_bits(), run.known(shapes.alloc_size(allocated))?, space_of(ty));
    let wide = count.width() + 64;
    let size = count.zext(wide).mul(&B::int(wide, each));
    run.undefined_if(
        loses_bits(&size, false, shapes.layout.index_bits(space) - 1),
        Undefined::ObjectTooLarge,
    );
    let align = align.unwrap_or_else(|| shapes.layout.preferred_align(allocated));
    let start = allocate(run, memory, Storage::Stack, &size.zext(width), align, &Bool::yes())?;
    Ok(in_space(run, space, start.lane()))
}

/// `llvm.stackrestore` ends the life of each stack object that is newer than its `llvm.stacksave`.
pub fn restore_stack<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    saved: &Lane<B>,
) -> Result<()> {
    let Some(&(_, count)) = run.saved_stacks.iter().rfind(|it| it.0 == saved.bits) else {
        return run.unsupported("a `stackrestore` whose `stacksave` is not plain to see");
    };
    let newer = memory.objects.locals[count..].iter().filter(|it| it.storage == Storage::Stack);
    for number in Vec::from_iter(newer.map(|it| it.number)) {
        memory.objects.set_lifetime(number, &run.state.path, false);
    }
    Ok(())
}

/// `llvm.lifetime.start` and `end` on an `alloca`. A life begins with undef bytes. On poison they
/// do nothing.
pub fn mark_lifetime<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    (lane, space): (&Lane<B>, u32),
    starts: bool,
) -> Result<()> {
    if lane.poison.is_surely(true) {
        return Ok(());
    }
    let pointer = Pointer::of(lane);
    // LLVM takes no marker with an offset, which another address space would hide here.
    let is_start = |local: &Local<B>| {
        local.storage == Storage::Stack
            && (space != 0 || local.base == pointer.address)
            && lane.poison.is_surely(false)
    };
    let number =
        known_number(&pointer.object).filter(|it| memory.objects.local(*it).is_some_and(is_start));
    let Some(number) = number else {
        return run.unsupported("a lifetime marker on anything but an alloca");
    };
    memory.objects.set_lifetime(number, &run.state.path, starts);
    if starts {
        memory.change(&mut run.state, Change::Reset(pointer.object));
    }
    Ok(())
}

/// `free` ends the life of a heap object, given its start, where `when` holds. On null it does nothing.
pub fn free<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    pointer: &Pointer<B>,
    when: &Bool<B>,
) {
    let (pointer, objects) = (memory.resolve(pointer), &memory.objects);
    let (base, size) = objects.bounds(&pointer.object);
    let is_alive = objects.is_gone(&pointer).not();
    let valid =
        Bool::all([objects.is_on_heap(&pointer.object), base.equals(&pointer.address), is_alive]);
    run.undefined_if(pointer.address.is_nonzero().and(&valid.not()), Undefined::BadFree);
    let is_odd_null = pointer.address.is_zero().and(&pointer.object.is_nonzero());
    run.only_if(&is_odd_null, |run| {
        run.approximate("freeing a null pointer that has a provenance")
    });
    let is_old = is_local(&pointer.object).not().and(&Bool::constant(run.promises.never_frees));
    let forbidden = objects.parameters.has(&pointer.tag, |rules| rules.nofree).or(&is_old);
    let when = when.and(&pointer.address.is_nonzero());
    run.only_if(&when, |run| {
        run.undefined_if(forbidden, Undefined::Broken("nofree"));
        permission::check(run, objects, &pointer, true);
        log_access(run, memory, &pointer, &size, true, &Label::default());
    });
    memory.objects.note_freed(run.state.path.and(&when), pointer.object);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_object_has_a_local_number_of_its_own_in_any_order() {
        let mut sites = Sites::new(&[Some(LocalId(1)), None, Some(LocalId(1)), Some(LocalId(0))]);
        let turns = [0, 1, 2].into_iter().cycle();
        let numbers = Vec::from_iter(turns.map_while(|site| sites.next(LocalId(site))));
        assert!(numbers.iter().all(|number| (FIRST_LOCAL..1 << OBJECT_BITS).contains(number)));
        assert_eq!(std::collections::BTreeSet::from_iter(&numbers).len(), 3 * 2048);
    }
}
