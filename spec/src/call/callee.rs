//! An unknown callee in one call. What it does is an input, which depends on the call's *identity*.
//! A call with effects is identified by its place in the order of such calls, and any other by what
//! it is given.

use super::Site;
use crate::event::Argument;
use crate::fault::Undefined;
use crate::memory::{Memory, OBJECT_BITS, Version, parts};
use crate::promise::{AtCall, Promises};
use crate::run::{CALL_BITS, Run};
use crate::undef::instance_of_cells;
use crate::value::{Cell, Lane};
use crate::world::{Deed, Input, Instance};
use irlaw_ir::{Attributes, ModRef};
use irlaw_smt::{Bits, Bool};

pub struct Callee<B> {
    pub identity: B,
    pub promises: Promises,
    /// It is `speculatable`, so it has no undefined behaviour, and cannot break a promise.
    pub is_harmless: bool,
}

impl<B: Bits> Callee<B> {
    pub fn new(run: &mut Run<B>, site: &Site<B>, promises: Promises, identity: B) -> Self {
        let hides = |it: &(_, Attributes)| it.1.has("readnone") || it.1.has("writeonly");
        let declared = site.declaration.map(Promises::of_callee);
        let is_harmless = declared
            .is_some_and(|it| it.speculatable && it.memory == promises.memory)
            && !promises.never_returns
            && !site.call.arguments.iter().any(hides);
        run.rely_on(site.promise(AtCall::Harmless), &Bool::constant(is_harmless));
        Callee { identity, promises, is_harmless }
    }

    pub fn tries(&self, run: &Run<B>, deed: Deed) -> Bool<B> {
        run.world.input(Input::Does(deed), std::slice::from_ref(&self.identity), 1).bit(0)
    }

    /// Whether it does something. Where a promise forbids it, that is undefined behaviour.
    pub fn does(
        &self,
        run: &mut Run<B>,
        deed: Deed,
        forbidden: bool,
        promise: &'static str,
    ) -> Bool<B> {
        let tries = self.tries(run, deed);
        if !forbidden {
            return tries;
        }
        run.undefined_if(tries.and(&Bool::constant(!self.is_harmless)), Undefined::Broken(promise));
        Bool::no()
    }

    /// Whether it reads, and whether it writes.
    pub fn accesses(
        &self,
        run: &mut Run<B>,
        deed: impl Fn(bool) -> Deed,
        allowed: ModRef,
    ) -> [Bool<B>; 2] {
        let ways = [(false, allowed.read), (true, allowed.write)];
        ways.map(|(write, allowed)| self.does(run, deed(write), !allowed, "memory(...)"))
    }

    /// Whether it unwinds, and whether it never comes back. `noreturn` leaves no third way.
    pub fn ways_out(&self, run: &mut Run<B>) -> [Bool<B>; 2] {
        let unwinds = self.does(run, Deed::Unwinds, self.promises.never_unwinds, "nounwind");
        let diverges = self.does(run, Deed::Diverges, self.promises.always_ends, "willreturn");
        if !self.promises.never_returns {
            return [unwinds.clone(), diverges.and(&unwinds.not())];
        }
        run.undefined_if(unwinds.or(&diverges).not(), Undefined::Broken("noreturn"));
        [unwinds.clone(), unwinds.not()]
    }
}

/// The 64-bit FNV-1a hash, which stays the same from one build to the next.
pub fn fingerprint(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// The identity of a call without effects. It depends on the callee, the signature, the arguments,
/// and the state that the callee can read. States are told apart by where they arise.
pub fn identify<B: Bits>(
    run: &Run<B>,
    memory: &Memory<B>,
    (address, signature): (&Lane<B>, &str),
    promises: &Promises,
    arguments: &[Argument<B>],
) -> B {
    let mut cells: Vec<Cell<B>> = Vec::new();
    for argument in arguments {
        match argument {
            Argument::Value(lanes) => cells.extend(lanes.iter().map(Cell::of)),
            Argument::Lent(lane, _) => cells.push(Cell::of(lane)),
            Argument::Copy(bytes) => cells.extend_from_slice(bytes),
        }
    }
    instance_of_cells(run.world, Instance::Frozen, &mut cells);
    let (effects, has_pointers) = (promises.memory, cells.iter().any(|it| it.provenance.is_some()));
    let reads = effects.other.read || (effects.argument.read && has_pointers);
    let writes = effects.other.write || (effects.argument.write && has_pointers);
    // A state that is not given is zero, so on given inputs it may always be asked for.
    let is_changed = run.state.memory != Version::INITIAL || run.world.has_given_inputs();
    let state = match (reads && is_changed) || ((reads || writes) && may_find_dead(memory, &cells))
    {
        true => run.world.input(Input::State(run.visit ^ u64::from(run.here.0)), &[], CALL_BITS),
        false => B::zero(CALL_BITS),
    };
    let hidden = if effects.inaccessible.read { run.state.effects.clone() } else { state.like(0) };
    let mut operands =
        vec![parts(&address.provenance()).0, state, hidden, B::int(64, fingerprint(signature))];
    for cell in &cells {
        let (provenance, bits) = (cell.provenance(), cell.bits.or(&cell.poison));
        let tag = memory.objects.parameters.binding_tag(&provenance).zext(OBJECT_BITS);
        operands.extend([bits, cell.poison.clone(), cell.undef_mask(), parts(&provenance).0, tag]);
    }
    operands.extend(run.world.occurrence(&operands));
    B::concat(&[run.world.input(Input::Identity, &operands, CALL_BITS - 1), B::ones(1)])
}

/// Whether a callee that is given `cells` may find an object whose life this run has ended.
fn may_find_dead<B: Bits>(memory: &Memory<B>, cells: &[Cell<B>]) -> bool {
    let (objects, dormant) = (&memory.objects, memory.objects.dormant());
    let finds_dormant = || {
        let given = cells.iter().filter_map(|cell| Some((Bool::yes(), cell.provenance.clone()?)));
        let reach = memory.escapes.reach(objects, &Vec::from_iter(given), &[]);
        dormant.iter().any(|it| !reach.has(&B::int(OBJECT_BITS, it.0.into())).is_surely(false))
    };
    objects.freed_objects().next().is_some() || (!dormant.is_empty() && finds_dormant())
}
