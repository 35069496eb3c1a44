//! A call to an unknown function. What the callee does is an input, which depends on the call's
//! identity. Calls with effects are identified by their place in the order of such calls, and others
//! by what they are given. It is undefined behaviour for a callee to do what attributes forbid.

use super::arguments::{Uses, pointers_in_copies, signature};
use super::{Argument, CallEvent, Promises, Site};
use crate::fault::{Result, Undefined};
use crate::memory::{Clobber, LayerId, OBJECT_BITS, Pointer};
use crate::run::{CALL_BITS, Run, instance_of_cells};
use crate::shape::Kind;
use crate::value::{Cell, Lane};
use crate::world::{Deed, Input, Instance, Part};
use irlaw_ir::{ModRef, Type};
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

/// The 64-bit FNV-1a hash, which stays the same from one build to the next.
fn fingerprint<B: Bits>(text: &str) -> B {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    B::int(64, text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

impl<B: Bits> Run<'_, B> {
    /// Whether the callee does something. Where a promise forbids it, that is undefined behaviour.
    pub(super) fn does(
        &mut self,
        identity: &B,
        deed: Deed,
        forbidden: bool,
        promise: &'static str,
    ) -> Bool<B> {
        let does = self.world.input(Input::Does(deed), std::slice::from_ref(identity), 1).bit(0);
        if !forbidden {
            return does;
        }
        self.undefined_if(
            does.and(&Bool::constant(!self.trusts_callee)),
            Undefined::Broken(promise),
        );
        Bool::no()
    }

    /// Whether it reads, and whether it writes.
    pub(super) fn accesses(
        &mut self,
        identity: &B,
        deed: impl Fn(bool) -> Deed,
        allowed: ModRef,
    ) -> [Bool<B>; 2] {
        [(false, allowed.read), (true, allowed.write)]
            .map(|(write, allowed)| self.does(identity, deed(write), !allowed, "memory(...)"))
    }

    pub(super) fn unknown_call(&mut self, site: &Site<B>) -> Result<Vec<Lane<B>>> {
        let promises = Promises::of_call(self.job.module, site.call);
        self.note_looseness(site, &promises);
        self.trusts_callee = self.is_harmless(site, &promises);
        let callee = self.defined_scalar(&site.call.callee, "the callee")?;
        self.undefined_if(
            callee
                .bits
                .is_zero()
                .and(&Bool::constant(site.name.is_empty() && !self.setup.null_is_valid)),
            Undefined::NullCallee,
        );
        let arguments: Vec<Argument<B>> =
            (0..site.arguments.len()).map(|index| self.pass(site, index)).collect::<Result<_>>()?;
        let functional = self.setup.is_functional(&site.call.callee);
        let signature = signature(site);
        let identity = if functional {
            self.identify(&signature, &promises, &callee, &arguments)
        } else {
            self.state.effects.clone()
        };
        let mut uses = self.use_arguments(site, &identity, promises.memory.argument)?;
        uses.captured.extend(pointers_in_copies(&arguments).map(|it| (Bool::yes(), it)));
        let [reads_other, writes_other] =
            self.accesses(&identity, Deed::Other, promises.memory.other);
        let inaccessible =
            self.accesses(&identity, Deed::Inaccessible, promises.memory.inaccessible);
        self.out.memory.seal();
        let reach = self.out.memory.reach(&uses.captured, &uses.read);
        self.keep_promises(
            site,
            &identity,
            &promises,
            &reach,
            [[reads_other.clone(), writes_other.clone()], inaccessible.clone()],
        );
        self.check_nosync(&identity, &promises, &uses);
        let result = self.unknown_result(site, &identity, &uses)?;
        let clobber = Rc::new(Clobber {
            identity: identity.clone(),
            other: writes_other,
            hidden: inaccessible[1].and(&Bool::constant(promises.may_free_unseen())),
            arguments: uses.written,
            reach,
        });
        let forbidden = promises.never_frees || self.must_not_free();
        let frees = self.does(&identity, Deed::Frees, forbidden, "nofree");
        let [unwinds, diverges] = self.ways_out(&identity, &promises);
        let (path, memory, effects) =
            (self.state.path.clone(), self.state.memory, self.state.effects.clone());
        self.out.calls.push(CallEvent {
            path: path.clone(),
            identity,
            functional,
            speculatable: promises.speculatable,
            callee,
            signature,
            arguments,
            memory,
            effects: effects.clone(),
            frees: self.out.memory.frees(),
            dormant: self.out.memory.dormant(),
            reads_inaccessible: inaccessible[0].clone(),
            leaves: unwinds.or(&diverges),
            span: self.span,
            time: self.time,
            label: self.label(site.instruction)?,
            reads_other,
            read_arguments: uses.read,
            clobber: clobber.clone(),
        });
        if !(promises.leaves_only_a_result() && self.result_is_dead()) {
            self.out.memory.keep_reach(&path, &clobber.reach);
        }
        self.out.memory.note_freeing_call(path.and(&frees), clobber.clone());
        self.state.memory = self.out.memory.clobber(memory, clobber);
        self.state.effects = effects.add(&effects.like((!functional).into()));
        self.abandon(&unwinds, &diverges);
        Ok(result)
    }

    /// Calls with no effects are the same if they have the same callee, signature and arguments, and
    /// find the same state. States are told apart by where they arise; whoever compares two runs
    /// may know that two of them are equal.
    fn identify(
        &mut self,
        signature: &str,
        promises: &Promises,
        callee: &Lane<B>,
        arguments: &[Argument<B>],
    ) -> B {
        let mut cells: Vec<Cell<B>> = Vec::new();
        for argument in arguments {
            match argument {
                Argument::Value(lanes) => cells.extend(lanes.iter().map(Cell::of)),
                Argument::Copy(bytes) => cells.extend_from_slice(bytes),
            }
        }
        instance_of_cells(self.world, Instance::Frozen, &mut cells);
        let parts = cells.iter().flat_map(|cell| {
            [
                cell.bits.or(&cell.poison),
                cell.poison.clone(),
                cell.undef_mask(),
                Pointer::new(callee.bits.clone(), &cell.provenance()).object,
                self.out.memory.binding_tag(&cell.provenance()).zext(OBJECT_BITS),
            ]
        });
        let effects = promises.memory;
        let has_pointers = cells.iter().any(|cell| cell.provenance.is_some());
        let reads = effects.other.read || (effects.argument.read && has_pointers);
        let writes = effects.other.write || (effects.argument.write && has_pointers);
        let is_changed = self.state.memory != LayerId::INITIAL;
        let state = match (reads && is_changed) || ((reads || writes) && self.may_find_dead(&cells))
        {
            true => {
                self.world.input(Input::State(self.turn ^ u64::from(self.here.0)), &[], CALL_BITS)
            }
            false => B::zero(CALL_BITS),
        };
        let hidden =
            if effects.inaccessible.read { self.state.effects.clone() } else { B::zero(CALL_BITS) };
        let operands: Vec<B> = [Pointer::of(callee).object, state, hidden, fingerprint(signature)]
            .into_iter()
            .chain(parts)
            .collect();
        B::concat(&[self.world.input(Input::Identity, &operands, CALL_BITS - 1), B::ones(1)])
    }

    /// Whether a callee that is given `cells` may find an object whose life this run has ended.
    fn may_find_dead(&self, cells: &[Cell<B>]) -> bool {
        let (memory, dormant) = (&self.out.memory, self.out.memory.dormant());
        let finds_dormant = || {
            let given =
                cells.iter().filter_map(|cell| Some((Bool::yes(), cell.provenance.clone()?)));
            let reach = memory.reach(&Vec::from_iter(given), &[]);
            let reaches = |number: u32| memory.reaches(&reach, &B::int(OBJECT_BITS, number.into()));
            dormant.iter().any(|(number, _)| !reaches(*number).is_surely(false))
        };
        memory.freed_objects().next().is_some() || (!dormant.is_empty() && finds_dormant())
    }

    /// Whether the callee unwinds, and whether it never comes back. `noreturn` leaves no third way.
    fn ways_out(&mut self, identity: &B, promises: &Promises) -> [Bool<B>; 2] {
        let unwinds = self.does(identity, Deed::Unwinds, promises.never_unwinds, "nounwind");
        let diverges = self
            .does(identity, Deed::Diverges, promises.always_ends, "willreturn")
            .and(&unwinds.not());
        if !promises.never_returns {
            return [unwinds, diverges];
        }
        self.undefined_if(unwinds.or(&diverges).not(), Undefined::Broken("noreturn"));
        [unwinds.clone(), unwinds.not()]
    }

    /// The result is an input like an argument. `returned` says that it is one of the arguments.
    fn unknown_result(
        &mut self,
        site: &Site<B>,
        identity: &B,
        uses: &Uses<B>,
    ) -> Result<Vec<Lane<B>>> {
        let ty = &site.instruction.ty;
        if *ty == Type::Void {
            return Ok(Vec::new());
        }
        let given: Vec<_> = uses.captured.iter().chain(&uses.returned).cloned().collect();
        let (reach, target) = (self.out.memory.reach(&given, &uses.read), self.setup.target);
        let lanes =
            self.known(self.setup.shapes.lanes(ty))?.zip(0..).map(|((width, kind), lane)| {
                let input = |part: Part, width: u32| {
                    self.world.input(
                        Input::Result { lane, part },
                        std::slice::from_ref(identity),
                        width,
                    )
                };
                let provenance = matches!(kind, Kind::Pointer | Kind::Bit)
                    .then(|| self.out.memory.provenance_from_callee(&reach, input));
                self.outside_lane(width, provenance, [true, target.undef_input], input)
            });
        let mut lanes: Vec<Lane<B>> = lanes.collect();
        if let Some(index) =
            (0..site.arguments.len()).find(|index| site.attributes(*index).has("returned"))
        {
            self.require_returned(&site.arguments[index], &lanes)?;
            lanes = site.arguments[index].clone();
        }
        self.with_call_flags(site, lanes)
    }
}
