//! When one memory refines another. Only bytes that either run wrote can differ.

use super::compare::{Item, Observation};
use super::races::introduced_stores;
use super::{Encoder, Goal, Spot};
use crate::refine::Fault;
use irlaw_smt::{Bits, Bool};
use irlaw_spec::layout::regroup;
use irlaw_spec::memory::{
    Local, OBJECT_BITS, Pointer, Reach, Request, Storage, Version, Writer, is_local,
};
use irlaw_spec::undef::instance_of_cells;
use irlaw_spec::value::Cell;
use irlaw_spec::world::{Instance, World};
use irlaw_symbolic::{Behaviour, Written};

/// One run's memory at one time.
pub type Snapshot<'s, 'a, B> = (&'s Behaviour<'a, B>, Version);

/// Bytes in a row.
pub type Place<B> = (Pointer<B>, usize);

/// Whether a byte can be seen; or with `false`, whether any of its object may be.
pub type IsSeen<'s, B> = &'s dyn Fn(&Pointer<B>, bool) -> Bool<B>;

/// The bytes that anyone finds at a place that the run may not have accessed. If `source` has written
/// them through a `noalias` parameter, no callee that lacks it has.
pub fn inspect<B: Bits>(
    run: &Behaviour<B>,
    version: Version,
    start: &Pointer<B>,
    count: usize,
    source: Option<Snapshot<B>>,
) -> Vec<Cell<B>> {
    let read = |pointer: &Pointer<B>, accessed| {
        run.memory.read(version, &Request { accessed, ..Request::access(pointer, count) })
    };
    let by_anyone = || read(&start.clone().based_on(0), false);
    if !run.memory.objects.parameters.any(|rules| rules.noalias) {
        return by_anyone();
    }
    let written = |(run, version): Snapshot<B>| {
        run.memory.written(version, start, count, Writer::Through(&start.tag))
    };
    let choose = |conditions: Vec<Bool<B>>, accessed, otherwise: &dyn Fn() -> Vec<Cell<B>>| {
        if conditions.iter().all(|byte| byte.is_surely(true)) {
            return read(start, accessed);
        }
        let both = read(start, accessed).into_iter().zip(otherwise());
        conditions.iter().zip(both).map(|(it, (a, b))| Cell::select(it, &a, &b)).collect()
    };
    let unwritten = || source.map_or_else(by_anyone, |it| choose(written(it), false, &by_anyone));
    choose(written((run, version)), true, &unwritten)
}

/// Each look at a byte is a use of its own, and a byte may be looked at twice.
pub fn renew<B: Bits>(world: &dyn World<B>, observations: &mut [Observation<B>]) {
    for side in 0..2 {
        let cells = observations.iter_mut().filter_map(|it| match &mut it.2[side] {
            Item::Cell(cell) => Some(cell),
            Item::Lane(_) => None,
        });
        let mut cells = Vec::from_iter(cells);
        let mut new = Vec::from_iter(cells.iter().map(|cell| (**cell).clone()));
        instance_of_cells(world, Instance::Fresh, &mut new);
        cells.iter_mut().zip(new).for_each(|(cell, new)| **cell = new);
    }
}

impl<'a, B: Bits> Encoder<'_, 'a, B> {
    /// The rows of bytes that may differ. Calls with effects are matched one to one, and write the
    /// same on both sides. Any other write that cannot be listed calls for a probe.
    pub fn places(&self, snapshots: [Snapshot<'_, 'a, B>; 2], always_probe: bool) -> Vec<Place<B>> {
        let (mut places, mut probe) = (Vec::new(), always_probe);
        let mut seen = rustc_hash::FxHashSet::default();
        for (run, version) in snapshots {
            for written in run.writes(version) {
                match written {
                    Written::Range(pointer, count) if seen.insert((pointer.clone(), count)) => {
                        places.push((pointer, count))
                    }
                    Written::Range(..) => {}
                    Written::Unlisted(_) => probe = true,
                    Written::Call(identity) => probe |= !identity.is_negative().is_surely(false),
                }
            }
        }
        for (object, address) in
            if probe { self.world.probes(self.setup.env.shapes.pointer_bits()) } else { Vec::new() }
        {
            places.push((as_written(snapshots[0], Pointer::to(object, address)), 1));
        }
        places
    }

    /// The bytes of both snapshots wherever they may differ and `is_seen`.
    pub fn differences(
        &self,
        snapshots: [Snapshot<'_, 'a, B>; 2],
        places: &[Place<B>],
        is_seen: IsSeen<B>,
    ) -> Vec<Observation<B>> {
        let mut observations = Vec::new();
        for &(ref start, count) in places {
            if is_seen(start, false).is_surely(false) {
                continue;
            }
            let [src, tgt] = [None, Some(snapshots[0])].map(|source| {
                let (run, version) = snapshots[usize::from(source.is_some())];
                let mut cells = inspect(run, version, start, count, source);
                // Each look at a byte is a use of its own, and a byte may be looked at twice.
                instance_of_cells(self.world, Instance::Fresh, &mut cells);
                cells
            });
            let mut at = 0;
            while at < count {
                let length = self.word_length(&src[at..], &tgt[at..]);
                if self.is_open(src[at..at + length] != tgt[at..at + length]) {
                    let word = |bytes: &[Cell<B>]| {
                        Item::Cell(
                            regroup(
                                self.setup.env.target.policy.endian,
                                &bytes[at..at + length],
                                8 * length as u32,
                            )
                            .remove(0),
                        )
                    };
                    let pointer = start.plus(at as i64);
                    let exists =
                        snapshots[0].0.memory.objects.holds(&pointer, &pointer.address.like(1));
                    let wanted = if count == 1 {
                        exists.and(&is_seen(&pointer, true))
                    } else {
                        is_seen(&pointer, true)
                    };
                    observations.push((wanted, Spot::Memory(pointer), [word(&src), word(&tgt)]));
                }
                at += length;
            }
        }
        observations
    }

    /// How many bytes from the first on were one value on either side, and are best compared as one.
    fn word_length(&self, src: &[Cell<B>], tgt: &[Cell<B>]) -> usize {
        let together = |side: &[Cell<B>], at: usize| {
            side[at].bits.known().is_none()
                && side[at].bits.whole() == side[at - 1].bits.whole()
                && side[at].bits != side[at - 1].bits
        };
        let same_provenance = |at: usize| {
            src[at].provenance == src[0].provenance && tgt[at].provenance == tgt[0].provenance
        };
        let most = if self.bytewise || self.setup.env.scoped_calls { 1 } else { src.len().min(16) };
        (1..most)
            .find(|at| !(same_provenance(*at) && (together(src, *at) || together(tgt, *at))))
            .unwrap_or(most)
    }

    /// The target's twin of a local that `is_seen` is as large and of the same kind. With no twin, the
    /// target cannot hand out the same pointer, which other goals show, and [`Self::strangers`].
    pub fn twins(&self, is_seen: &dyn Fn(&B) -> Bool<B>) -> Vec<Goal<B>> {
        let goals = self.src.memory.objects.locals.iter().map(|local| {
            let object = B::int(OBJECT_BITS, local.number.into());
            let unlike = |twin: &Local<B>| {
                twin.size.ult(&local.size).or(&Bool::constant(twin.storage != local.storage))
            };
            let differs = self.tgt.memory.objects.local(local.number).map_or(Bool::no(), unlike);
            let fails = if differs.is_surely(false) {
                differs
            } else {
                Bool::all([differs, local.exists.clone(), is_seen(&object)])
            };
            Goal::new(fails, Fault::Value, Spot::Object(object))
        });
        goals.collect()
    }

    /// A number, or a pointer made from one, has no provenance to compare. So where the target may
    /// hand out a local that way, it must hand out the twin of each that the source does.
    pub fn strangers(&self, only_in_source: &dyn Fn(&B) -> Bool<B>) -> Vec<Goal<B>> {
        let matters =
            self.tgt.events.shows_an_address.or(&Bool::constant(self.setup.env.wild_pointers));
        let goals =
            self.src.memory.objects.locals.iter().filter(|_| !matters.is_surely(false)).map(
                |local| {
                    let fails =
                        only_in_source(&B::int(OBJECT_BITS, local.number.into())).and(&matters);
                    Goal::new(fails.and(&local.exists), Fault::Value, Spot::Unpaired)
                },
            );
        goals.collect()
    }

    /// The caller sees its own objects, and the heap objects that have escaped or are returned,
    /// unless the source frees them. The target frees no others.
    pub fn final_memory(&self, ends: &Bool<B>) -> Vec<Goal<B>> {
        let (src, tgt) = (&self.src.memory.objects, &self.tgt.memory.objects);
        let on_heap = src.locals.iter().any(|local| local.storage == Storage::Heap);
        let reach = on_heap.then(|| reach_at_end(self.src));
        let is_handed_over = |object: &B| {
            let reached = |reach: &Reach<B>| src.is_on_heap(object).and(&reach.has(object));
            reach.as_ref().map_or(Bool::no(), reached)
        };
        let is_seen = |pointer: &Pointer<B>, exactly: bool| {
            let (object, handed_over) = (&pointer.object, is_handed_over(&pointer.object));
            // A twin that is not on the heap has no bytes to compare, and fails as a twin.
            let in_both = match handed_over.is_surely(false) {
                true => handed_over,
                false => handed_over.and(&tgt.is_on_heap(object)),
            };
            let kept = ends.and(&is_local(object).not().or(&in_both));
            if exactly { kept.and(&src.is_gone(pointer).not()) } else { kept }
        };
        let snapshots = [self.src, self.tgt].map(|run| (run, run.ending.memory));
        let places = self.places(snapshots, false);
        let mut goals = self.compare(self.differences(snapshots, &places, &is_seen));
        let is_there = |at: &Pointer<B>, exactly: bool| {
            // Another thread runs on, even if this one never comes back.
            let stops = ends.or(&self.tgt.ending.diverges);
            if exactly { stops.and(&src.is_gone(at).not()) } else { stops }
        };
        goals.extend(introduced_stores(snapshots, &places, usize::MAX, &is_there));
        let outlives = |object: &B| {
            let is_alive = src.is_gone(&src.pointer_to(object)).not();
            Bool::all([ends.clone(), is_handed_over(object), is_alive])
        };
        goals.extend(self.twins(&outlives));
        if on_heap {
            let reach = reach_at_end(self.tgt);
            goals.extend(self.strangers(&|it| outlives(it).and(&reach.has(it).not())));
        }
        let freed = tgt.freed_objects().map(|object| tgt.pointer_to(object));
        goals.extend(freed.map(|at| early_end(&at, is_seen(&at, true).and(&tgt.is_gone(&at)))));
        goals
    }
}

/// The pointer, based on the `noalias` parameter through which the run has written its byte, if any.
fn as_written<B: Bits>((run, version): Snapshot<B>, mut pointer: Pointer<B>) -> Pointer<B> {
    let plain = pointer.clone();
    for (tag, _) in run.memory.objects.parameters.iter().filter(|it| it.1.noalias) {
        let based = Pointer { tag: tag.clone(), ..plain.clone() };
        let written = run.memory.written(version, &based, 1, Writer::Through(&tag));
        pointer.tag = written[0].select(&tag, &pointer.tag);
    }
    pointer
}

fn reach_at_end<B: Bits>(run: &Behaviour<B>) -> Reach<B> {
    let result = run.ending.result.iter().filter(|lane| lane.provenance.is_some());
    let returned = result.map(|it| (it.poison.not().and(&run.ending.returns), it.provenance()));
    let thrown =
        run.ending.exception.iter().take(1).map(|it| (run.ending.unwinds.clone(), it.provenance()));
    run.memory.escapes.reach(&run.memory.objects, &Vec::from_iter(returned.chain(thrown)), &[])
}

/// The goal that the target has not ended the life of an object that is seen alive in the source.
pub fn early_end<B: Bits>(pointer: &Pointer<B>, fails: Bool<B>) -> Goal<B> {
    Goal::new(fails, Fault::Value, Spot::Object(pointer.object.clone()))
}
