//! When the calls of the target refine those of the source.

use super::compare::Item;
use super::memory::{early_end, renew};
use super::races::introduced_stores;
use super::{CallPart, Encoder, Goal, Spot, loan};
use crate::refine::Fault;
use irlaw_smt::{Bits, Bool};
use irlaw_spec::event::{Argument, CallEvent, Events};
use irlaw_spec::fault::Unsupported;
use irlaw_spec::memory::{OBJECT_BITS, Pointer, is_local};
use irlaw_spec::undef::settle;
use irlaw_symbolic::Behaviour;

/// A call, with the run that makes it.
pub type Made<'m, 'a, B> = (&'m Behaviour<'a, B>, &'m CallEvent<B>);

fn items<B: Bits>(argument: &Argument<B>) -> Vec<Item<B>> {
    match argument {
        Argument::Value(lanes) => lanes.iter().cloned().map(Item::Lane).collect(),
        Argument::Lent(lane, _) => vec![Item::Lane(lane.clone())],
        Argument::Copy(bytes) => bytes.iter().cloned().map(Item::Cell).collect(),
    }
}

/// Whether two calls have different callees or ways of calling.
pub fn are_unlike<B: Bits>(a: &CallEvent<B>, b: &CallEvent<B>) -> Bool<B> {
    let (x, y) = (Pointer::of(&a.callee), Pointer::of(&b.callee));
    let sizes =
        |call: &CallEvent<B>| Vec::from_iter(call.arguments.iter().map(|it| items(it).len()));
    match x.object.known().zip(y.object.known()) {
        Some((x, y)) if x != y => Bool::yes(),
        _ if a.signature != b.signature || sizes(a) != sizes(b) => Bool::yes(),
        _ => x.address.differs(&y.address),
    }
}

/// Whether two calls that are alike have different constants, or different locals, as an argument.
pub fn surely_differ<B: Bits>(a: &CallEvent<B>, b: &CallEvent<B>) -> bool {
    let [a, b] = [a, b].map(|call| call.arguments.iter().flat_map(items));
    let is_constant = |item: &Item<B>| matches!(item, Item::Lane(lane) if lane.poison.is_surely(false) && lane.bits.known().is_some());
    let object = |item: &Item<B>| match item {
        Item::Lane(lane) if lane.poison.is_surely(false) => {
            Pointer::of(lane).object.known().filter(|object| is_local(object).is_surely(true))
        }
        _ => None,
    };
    a.zip(b).any(|(a, b)| {
        (is_constant(&a) && is_constant(&b) && a.bits() != b.bits())
            || object(&a).zip(object(&b)).is_some_and(|(a, b)| a != b)
    })
}

/// Whether the callee finds the object freed, or outside its lifetime.
pub fn is_dead<B: Bits>((run, call): Made<B>, at: &Pointer<B>) -> Bool<B> {
    let dormant = call.dormant.iter().map(|it| it.1.and(&at.object.is(it.0.into())));
    Bool::any(dormant).or(&run.memory.objects.is_gone_after(call.frees, at))
}

/// Metadata that keeps two calls apart has no rule, so the target may only repeat the source's.
pub fn note_exclusive_calls<B: Bits>(src: &mut Events<B>, tgt: &mut Events<B>) {
    let pairs = |calls: &[CallEvent<B>]| {
        let all =
            calls.iter().enumerate().flat_map(|(at, b)| calls[..at].iter().map(move |a| (a, b)));
        let pair = |(a, b): (&CallEvent<B>, &CallEvent<B>)| {
            let what =
                Unsupported { what: "metadata that keeps two calls apart".into(), span: b.span };
            let both = Bool::all([a.label.excludes(&b.label)?.0, a.path.clone(), b.path.clone()]);
            Some(([a.identity().clone(), b.identity().clone()], (both, what)))
        };
        Vec::from_iter(all.filter_map(pair))
    };
    let (old, new) = (pairs(&src.calls), pairs(&tgt.calls));
    for (identities, (both, what)) in new {
        let before = old.iter().filter(|it| it.0 == identities).map(|it| it.1.0.clone());
        let is_new = both.and(&Bool::any(before).not());
        tgt.unmodelled.extend((!is_new.is_surely(false)).then_some((is_new, what)));
    }
    src.approximate.extend(old.into_iter().map(|it| it.1));
}

impl<'a, B: Bits> Encoder<'_, 'a, B> {
    /// The ways in which the second call is given something that does not refine what the first is:
    /// its arguments, the memory that the callee can read, and the objects that it can access.
    pub fn input_goals(
        &self,
        first: Made<'_, 'a, B>,
        second: Made<'_, 'a, B>,
        index: usize,
    ) -> Vec<Goal<B>> {
        let ((run, call), across) = (first, !std::ptr::eq(first.0, second.0));
        let spot = |part: CallPart<B>| Spot::Call(index, Some(Box::new(part)));
        let (mut goals, mut observations, mut bytes) = (Vec::new(), Vec::new(), Vec::new());
        // The footprints of the first call, without what the second borrows in another place.
        let (mut reads, mut writes) = (call.conduct.reads.clone(), call.conduct.writes.clone());
        for (argument, (a, b)) in call.arguments.iter().zip(&second.1.arguments).enumerate() {
            let (old, new) = (items(a), items(b));
            if let (Argument::Lent(own, place), [Item::Lane(other)], true) = (a, &new[..], across)
                && loan::is_replaced([own, other])
            {
                let is_unsettled = settle(self.world, own).1.or(&settle(self.world, other).1);
                let (goal, mut lent) = loan::compare(first, second, *place, is_unsettled);
                renew(self.world, &mut lent);
                goals.push(goal);
                bytes.append(&mut lent);
                (reads.arguments[*place].0, writes.arguments[*place].0) = (Bool::no(), Bool::no());
                reads.arguments[*place].1.object = B::zero(OBJECT_BITS);
                continue;
            }
            let pairs = old.into_iter().zip(new).enumerate().filter(|(_, (a, b))| a != b);
            observations.extend(pairs.map(|(lane, (a, b))| {
                (Bool::yes(), spot(CallPart::Argument { index: argument, lane }), [a, b])
            }));
        }
        let objects = &run.memory.objects;
        let is_seen = |pointer: &Pointer<B>, exactly: bool| {
            let readable = reads.covers(objects, pointer);
            let touches = || call.conduct.touches(objects, pointer, false);
            if exactly {
                Bool::all([readable, touches(), is_dead(first, pointer).not()])
            } else {
                readable
            }
        };
        if !reads.is_empty() {
            // Calls without effects do not pass the same calls on their way, so all bytes count.
            let snapshots = [(run, call.memory), (second.0, second.1.memory)];
            let places = self.places(snapshots, call.functional);
            bytes.extend(self.differences(snapshots, &places, &is_seen));
            if call.may_synchronize {
                goals.extend(introduced_stores(snapshots, &places, call.time, &is_seen));
            }
        }
        observations.extend(bytes.into_iter().map(|it| (it.0, spot(CallPart::Other(it.1)), it.2)));
        let is_used = |object: &B| {
            let is_alive = is_dead(first, &objects.pointer_to(object)).not();
            reads.covers_object(object).or(&writes.covers_object(object)).and(&is_alive)
        };
        // What the first callee may access is alive for the second too.
        let (others, dormant) = (&second.0.memory.objects, second.1.dormant.iter());
        let ended = others
            .freed_objects()
            .cloned()
            .chain(dormant.map(|it| B::int(OBJECT_BITS, it.0.into())));
        let ended = ended.map(|object| others.pointer_to(&object));
        let mut lives = Vec::from_iter(
            ended.map(|at| early_end(&at, is_used(&at.object).and(&is_dead(second, &at)))),
        );
        if across {
            lives.extend(
                self.twins(&|object| reads.is_given(object).or(&call.conduct.known.has(object))),
            );
            goals.extend(self.strangers(&|it| is_used(it).and(&second.1.conduct.knows(it).not())));
        }
        let lives = lives.into_iter().map(|it| Goal { spot: spot(CallPart::Other(it.spot)), ..it });
        self.compare(observations).into_iter().chain(goals).chain(lives).collect()
    }

    /// Each call of the target is one that the source makes too, unless it is speculatable. A call
    /// with effects has the same callee, and inputs that refine the source's.
    pub fn call_goals(&self) -> Vec<Goal<B>> {
        let (mut goals, calls) = (Vec::new(), self.tgt.events.calls.iter().enumerate());
        for (index, tgt) in calls.take_while(|_| !self.world.is_interrupted()) {
            let mut matches = Vec::new();
            for src in self.src.events.calls.iter().filter(|src| src.functional == tgt.functional) {
                let same = Bool::all([
                    src.path.clone(),
                    tgt.path.clone(),
                    src.identity().equals(tgt.identity()),
                ]);
                let unlike = if same.is_surely(false) { continue } else { are_unlike(src, tgt) };
                matches.push(same.and(&unlike.not()));
                if !tgt.functional && !unlike.is_surely(true) {
                    let inputs = self.input_goals((self.src, src), (self.tgt, tgt), index);
                    goals.extend(
                        inputs.into_iter().map(|it| Goal { fails: it.fails.and(&same), ..it }),
                    );
                }
            }
            if !(tgt.functional && tgt.speculatable) {
                let is_new = tgt.path.and(&Bool::any(matches).not());
                goals.push(Goal::new(is_new, Fault::Effects, Spot::Call(index, None)));
            }
        }
        goals.sort_by_key(|goal| goal.fault != Fault::Effects);
        goals
    }
}
