//! Random bodies for the functions that a module only declares.
//!
//! A body is a list of steps that keeps the promises of its declaration. It depends on the seed,
//! the name and, if it may keep a count, on how many calls came before. It never depends on the
//! side that calls it. A step that would make the source undefined is struck out for both sides,
//! so that what is left tests something.

use super::attributes::{ALL, CallTerms, PointerTerms, ValueTerms, allows};
use super::integer::Width;
use super::memory::{Bit, Kind, POINTER_BYTES, Pointer};
use super::promises::Touch;
use super::world::{ADDRESS, At, World};
use super::{Caution, Lane, Result, Set, Stop, give_up_if, to_bits, widths};
use fastrand::Rng;
use irlaw_ir::{Captured, Function, Module, Type};
use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

/// Where a body gets a pointer.
#[derive(Clone, Copy)]
enum Origin {
    Argument(usize),
    /// One that a call kept earlier. The number wraps around.
    Kept(usize),
    /// The start of a global variable or of an object of the caller's. The number wraps around.
    Known(usize),
    /// The last that this call loaded.
    Loaded,
}

#[derive(Clone, Copy)]
enum Step {
    /// Makes the result depend on an argument, or on its address.
    Weigh(usize),
    /// Makes the result depend on how many calls came before.
    Recall,
    /// Reads a byte at an offset. The result depends on it if `weighs`.
    Read {
        from: Origin,
        offset: u64,
        weighs: bool,
    },
    Write {
        to: Origin,
        offset: u64,
        noise: u8,
    },
    Load {
        from: Origin,
    },
    Store {
        pointer: Origin,
        to: Origin,
    },
    Keep(Origin),
    Free(Origin),
    /// Makes this the result, if that is a pointer.
    Offer(Origin),
    /// Makes the result poison.
    Spoil,
    Trap,
    Unwind,
    Hang,
}

/// What the declaration allows.
struct Limits {
    call: CallTerms,
    /// The index and the terms of each pointer parameter.
    pointers: Vec<(usize, PointerTerms)>,
}

impl Limits {
    fn of(function: &Function) -> Limits {
        let pointers = function.parameters.iter().enumerate();
        let pointers = pointers.filter(|(_, parameter)| parameter.ty == Type::Ptr(0));
        let pointers = pointers.map(|(at, it)| (at, ValueTerms::of(&[&it.attributes]).pointer));
        Limits { call: CallTerms::of(&[&function.attributes]), pointers: pointers.collect() }
    }

    fn terms(&self, origin: Origin) -> PointerTerms {
        let is_it = |it: &&(usize, _)| matches!(origin, Origin::Argument(at) if at == it.0);
        self.pointers.iter().find(is_it).map_or(PointerTerms::NONE, |it| it.1)
    }

    fn can_count(&self) -> bool {
        self.call.inaccessible.read && self.call.inaccessible.write && !self.call.speculatable
    }

    fn can_find(&self, origin: Origin) -> bool {
        !matches!(origin, Origin::Kept(_)) || self.call.inaccessible.read
    }

    fn can_access(&self, origin: Origin, write: bool) -> bool {
        let is_argument = matches!(origin, Origin::Argument(_));
        let effects = if is_argument { self.call.argument } else { self.call.other };
        self.can_find(origin) && allows(effects, write) && allows(self.terms(origin).access, write)
    }

    fn admit(&self, step: Step) -> bool {
        let captures = |origin| self.terms(origin).otherwise;
        match step {
            Step::Weigh(index) => captures(Origin::Argument(index)).address,
            Step::Spoil => true,
            _ if self.call.speculatable => false,
            Step::Recall => self.call.inaccessible.read,
            Step::Read { from, .. } | Step::Load { from } => self.can_access(from, false),
            Step::Write { to, .. } => self.can_access(to, true),
            Step::Store { pointer, to } => {
                self.can_find(pointer) && captures(pointer) == ALL && self.can_access(to, true)
            }
            Step::Keep(it) => captures(it).address && captures(it).read_provenance,
            Step::Free(it) => {
                self.can_access(it, true) && !self.call.nofree && !self.terms(it).nofree
            }
            Step::Offer(it) => self.can_find(it) && self.terms(it).by_return == ALL,
            Step::Trap => true,
            Step::Unwind => !self.call.nounwind,
            Step::Hang => !self.call.willreturn && !self.call.mustprogress,
        }
    }

    fn origin(&self, rng: &mut Rng) -> Origin {
        match (rng.choice(&self.pointers), rng.u8(..8)) {
            (Some((index, _)), 0..4) => Origin::Argument(*index),
            (_, 0 | 4) => Origin::Kept(rng.usize(..8)),
            (_, 5) => Origin::Loaded,
            _ => Origin::Known(rng.usize(..60)),
        }
    }

    fn draw(&self, rng: &mut Rng, parameters: usize) -> Vec<Step> {
        let mut steps = Vec::from_iter((0..parameters).map(Step::Weigh).chain([Step::Recall]));
        for at in 0..rng.usize(4..16) {
            let (from, to) = (self.origin(rng), self.origin(rng));
            let offset = if rng.bool() { 0 } else { rng.u64(..8) & rng.u64(..) };
            // Reads come first, to see what the caller left.
            steps.push(match rng.u8(..if at < 4 { 6 } else { 20 }) {
                0..5 => Step::Read { from, offset, weighs: rng.bool() },
                5 => Step::Load { from },
                6..14 => Step::Write { to, offset, noise: rng.u8(..) },
                14 => Step::Store { pointer: from, to },
                15..19 => Step::Keep(from),
                _ => Step::Free(from),
            });
        }
        steps.extend([(); 2].map(|()| Step::Offer(self.origin(rng))));
        steps.extend([Step::Spoil, Step::Trap, Step::Unwind, Step::Hang].get(rng.usize(..20)));
        steps.retain(|step| self.admit(*step));
        steps
    }
}

/// A call that is under way.
struct Running<'a, 'w> {
    world: &'a mut World<'w>,
    arguments: &'a [(&'a Type, Set)],
    has_state: bool,
    seen: Vec<Bit>,
    /// A hash of what the result depends on. It is poison if any of that is not settled.
    digest: Option<u64>,
    loaded: Option<Lane>,
    offered: Lane,
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// A lane that varies is undef in every bit, or poison if it can be.
fn bits_of(ty: &Type, value: &Set) -> Result<Vec<Bit>> {
    let lane = |(at, width): (usize, u32)| match value.iter().map(|it| it[at]).min().flatten() {
        Some(least) if value.iter().any(|it| it[at] != Some(least)) => {
            vec![Bit::Undef; width as usize]
        }
        lane => to_bits(&[lane], width, false),
    };
    Ok(widths(ty)?.into_iter().enumerate().flat_map(lane).collect())
}

impl Running<'_, '_> {
    fn weigh(&mut self, bits: &[Bit]) -> Result<()> {
        let settled = |bit: &Bit| if let Bit::Is(bit) = bit { Some(*bit) } else { None };
        let bits = bits.iter().map(settled).collect::<Option<Vec<_>>>();
        self.world.caution.unclear_if(bits.is_none())?;
        self.digest = self.digest.zip(bits).map(hash);
        Ok(())
    }

    /// What a body can learn of an address, whatever place the source gives a new object: only
    /// that it is not that of a live, older one.
    fn address(&mut self, lane: Lane) -> Result<Vec<Bit>> {
        let Some(pointer) = lane.map(Pointer::of) else { return Ok(vec![Bit::Poison; 64]) };
        self.world.promises.escape(pointer, ADDRESS)?;
        let kind = self.world.memory.object(pointer).kind;
        give_up_if(pointer.bits() != 0 && !self.world.memory.is_inside(pointer))?;
        give_up_if(kind == Kind::UnnamedConstant)?;
        let address = if kind.is_new() { 1 } else { pointer.address };
        Ok(to_bits(&[Some(address.into())], 64, false))
    }

    /// There is none if nothing was kept or loaded yet.
    fn find(&mut self, origin: Origin) -> Result<Option<Lane>> {
        let any = |list: &[Lane], at: usize| list.get(at % list.len().max(1)).copied();
        Ok(match origin {
            Origin::Argument(index) => Some(self.arguments[index].1[0][0]),
            Origin::Kept(at) => {
                self.world.promises.inaccessible(Touch::Read)?;
                any(&self.world.hidden.kept, at)
            }
            Origin::Known(at) => {
                let objects = self.world.memory.objects.iter();
                let given = objects.filter(|it| matches!(it.1.kind, Kind::Given | Kind::GivenHeap));
                let starts = given.map(|(number, it)| Some(Pointer::new(*number, it.base).bits()));
                any(&Vec::from_iter(starts), at)
            }
            Origin::Loaded => self.loaded,
        })
    }

    fn take(&mut self, step: Step) -> Result<()> {
        match step {
            Step::Weigh(index) => {
                let bits = match &self.arguments[index] {
                    (Type::Ptr(_), value) => self.address(value[0][0])?,
                    (ty, value) => bits_of(ty, value)?,
                };
                self.weigh(&bits)?;
                self.seen.extend(bits);
            }
            Step::Recall => {
                self.world.promises.inaccessible(Touch::Read)?;
                self.digest = self.digest.map(|it| hash((it, self.world.hidden.calls.len())));
            }
            Step::Spoil => self.digest = None,
            Step::Trap => return Err(Stop::Undefined),
            Step::Unwind => return self.world.promises.unwind().and(Err(Stop::Unwound)),
            Step::Hang => return self.world.promises.hang().and(Err(Stop::Hung)),
            Step::Read { from: origin, .. }
            | Step::Write { to: origin, .. }
            | Step::Load { from: origin }
            | Step::Store { to: origin, .. }
            | Step::Keep(origin)
            | Step::Free(origin)
            | Step::Offer(origin) => {
                if let Some(lane) = self.find(origin)? {
                    self.take_on(step, lane)?;
                }
            }
        }
        Ok(())
    }

    fn take_on(&mut self, step: Step, lane: Lane) -> Result<()> {
        let at = |offset| At::plain(lane.map(|it| Pointer::of(it).plus(offset).bits()));
        match step {
            Step::Read { offset, weighs, .. } => {
                let bits = self.world.read_bits(at(offset), 1)?;
                self.weigh(if weighs { &bits } else { &[] })?;
                self.seen.extend(bits);
            }
            Step::Write { offset, noise, .. } => {
                let byte = self.digest.map(|it| u128::from(it as u8 ^ noise));
                self.world.write(at(offset), &[self.world.memory.byte_of(byte)])?;
            }
            Step::Load { .. } => {
                let bytes = self.world.read(at(0), POINTER_BYTES)?;
                self.loaded = Some(self.world.memory.decode_pointer(&bytes)?);
            }
            Step::Store { pointer, .. } => {
                if let Some(stored) = self.find(pointer)? {
                    self.world.write(at(0), &self.world.memory.encode_pointer(stored))?;
                }
            }
            Step::Keep(_) if self.has_state => {
                let parts = Captured { provenance: false, ..ALL };
                lane.map_or(Ok(()), |it| self.world.promises.escape(Pointer::of(it), parts))?;
                self.world.hidden.kept.push(lane);
            }
            Step::Free(_) => self.world.free(lane)?,
            Step::Offer(_) => {
                lane.map(|it| self.world.promises.hand_back(Pointer::of(it))).transpose()?;
                self.offered = lane;
            }
            _ => {}
        }
        Ok(())
    }

    fn result(&self, ty: &Type) -> Result<Set> {
        if *ty == Type::Ptr(0) {
            return Ok(vec![vec![self.digest.and(self.offered)]]);
        }
        give_up_if(matches!(ty.scalar(), Type::Ptr(_) | Type::Struct(_)))?;
        // Half of all numbers are small, so that comparisons go both ways.
        let lane = |(at, width): (usize, u32)| {
            let number = hash((self.digest?, at));
            Some(Width(width).wrap((number >> if number & 1 == 1 { 62 } else { 1 }).into()))
        };
        Ok(vec![widths(ty)?.into_iter().enumerate().map(lane).collect()])
    }
}

pub struct Bodies<'m> {
    /// The source's module, whose declarations the bodies keep to.
    module: &'m Module,
    seed: u64,
    /// The hash of each step that is struck out, and of each callee that may not keep a count.
    struck: BTreeSet<u64>,
}

impl<'m> Bodies<'m> {
    pub fn new(module: &'m Module, seed: u64) -> Self {
        Bodies { module, seed, struck: BTreeSet::new() }
    }

    pub fn struck_out(&self) -> usize {
        self.struck.len()
    }

    /// Whether the step named `key` is done. If it fails in the source, it is struck out.
    fn attempt(
        &mut self,
        key: u64,
        caution: Caution,
        step: impl FnOnce() -> Result<()>,
    ) -> Result<bool> {
        match (!self.struck.contains(&key)).then(step) {
            None => Ok(false),
            Some(Err(Stop::Undefined | Stop::Broken(_) | Stop::GaveUp))
                if caution == Caution::Strict =>
            {
                self.struck.insert(key);
                Ok(false)
            }
            Some(result) => result.map(|()| true),
        }
    }

    pub fn call(
        &mut self,
        world: &mut World,
        callee: &Function,
        arguments: &[(&Type, Set)],
    ) -> Result<Set> {
        let declared = self.module.function(&callee.name).unwrap_or(callee);
        let types = declared.parameters.iter().map(|parameter| &parameter.ty);
        give_up_if(declared.body.is_some() || !types.eq(arguments.iter().map(|it| it.0)))?;
        let (limits, caution, name) = (Limits::of(declared), world.caution, &callee.name);
        let count = || {
            let promises = &world.promises;
            promises.inaccessible(Touch::Write).and(promises.inaccessible(Touch::Read))
        };
        let has_state = limits.can_count() && self.attempt(hash(name), caution, count)?;
        let key = hash((self.seed, name, has_state.then_some(world.hidden.calls.len())));
        let (seen, digest) = (Vec::new(), Some(key));
        let mut running =
            Running { world, arguments, has_state, seen, digest, loaded: None, offered: Some(0) };
        for (ty, value) in arguments.iter().filter(|it| *it.0 != Type::Ptr(0)) {
            running.seen.extend(bits_of(ty, value)?);
        }
        let steps = limits.draw(&mut Rng::with_seed(key), arguments.len());
        let end = steps.into_iter().zip(key / 2..).try_for_each(|(step, key)| {
            self.attempt(key, caution, || running.take(step)).map(drop)
        });
        if has_state {
            running.world.hidden.calls.push((name.clone(), std::mem::take(&mut running.seen)));
        }
        end?;
        match declared.parameters.iter().position(|it| it.attributes.has("returned")) {
            Some(index) => Ok(arguments[index].1.clone()),
            None => running.result(&callee.result),
        }
    }
}
