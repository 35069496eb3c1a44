//! An *effect* is something other than a call that the world outside sees, such as a volatile access.
//! It keeps its place among the calls with effects, and is compared as one of them.

use super::callee::identify;
use super::{Conduct, Footprint};
use crate::event::{Argument, CallEvent};
use crate::fault::Undefined;
use crate::machine::abandon;
use crate::memory::{Change, Memory, Storage};
use crate::promise::{Label, Promises};
use crate::run::Run;
use crate::value::Lane;
use crate::world::{Deed, Input};
use irlaw_smt::{Bits, Bool};
use std::rc::Rc;

pub struct Effect<B> {
    /// Only effects with the same text are alike.
    pub signature: String,
    pub arguments: Vec<Argument<B>>,
    /// What other threads have written may be seen from here on.
    pub acquires: bool,
    /// Other threads may read memory from here on, and write it, which races with this one.
    pub releases: bool,
    /// A release also orders the stores to objects that escape later. That is taken to be any heap
    /// object, and with this any stack object.
    pub releases_stack: bool,
    /// The run may end here, as at a trap.
    pub may_stop: bool,
    /// It may be dropped or moved, and not added, as a call without effects.
    pub is_optional: bool,
}

impl<B: Bits> Effect<B> {
    pub fn new(signature: impl Into<String>, arguments: Vec<Argument<B>>) -> Self {
        let [acquires, releases, releases_stack, may_stop, is_optional] = [false; 5];
        Effect {
            signature: signature.into(),
            arguments,
            acquires,
            releases,
            releases_stack,
            may_stop,
            is_optional,
        }
    }

    pub fn perform(self, run: &mut Run<B>, memory: &mut Memory<B>) -> Rc<Conduct<B>> {
        let Effect {
            signature,
            arguments,
            acquires,
            releases,
            releases_stack,
            may_stop,
            is_optional,
        } = self;
        let callee = Lane::new(memory.objects.length(0));
        let identity = match is_optional {
            true => identify(run, memory, (&callee, &signature), &Promises::pure(), &arguments),
            false => run.state.effects.clone(),
        };
        let world = run.world;
        let does = |may: bool, deed: Deed| match may {
            true => world.input(Input::Does(deed), std::slice::from_ref(&identity), 1).bit(0),
            false => Bool::no(),
        };
        let (synchronizes, known) = (acquires || releases, memory.exposed());
        if synchronizes && run.promises.never_synchronizes {
            run.undefined_if(does(true, Deed::Synchronizes), Undefined::Broken("nosync"));
        }
        let footprint = |other| Footprint { arguments: Vec::new(), other, reach: known.clone() };
        let mut reads = footprint(does(releases, Deed::Other(false)));
        for (local, (_, is_read)) in memory.objects.locals.iter().zip(&mut reads.reach.locals) {
            if releases && (releases_stack || local.storage == Storage::Heap) {
                run.approximate_effects_if(
                    &is_read.not(),
                    "a rewrite that may rest on an object that no other thread gets to know",
                );
                *is_read = Bool::yes();
            }
        }
        let conduct = Rc::new(Conduct {
            reads,
            writes: footprint(does(synchronizes, Deed::Other(true))),
            hidden: Bool::no(),
            races: !acquires,
            identity: identity.clone(),
            known,
        });
        let (stops, frees) = (does(may_stop, Deed::Diverges), does(synchronizes, Deed::Frees));
        memory.keep();
        run.events.calls.push(CallEvent {
            functional: is_optional,
            is_effect: true,
            may_synchronize: synchronizes,
            leaves: stops.clone(),
            ..CallEvent::new(run, memory, (callee, signature), arguments, &conduct)
        });
        memory.objects.note_freeing_call(run.state.path.and(&frees), conduct.clone());
        if synchronizes {
            memory.change(&mut run.state, Change::Call(conduct.clone()));
        }
        run.state.effects = run.state.effects.add(&run.state.effects.like((!is_optional).into()));
        abandon(run, memory, [Bool::no(), stops], Vec::new());
        conduct
    }
}

impl<B: Bits> CallEvent<B> {
    /// An event with effects that happens now, and returns.
    pub(super) fn new(
        run: &Run<B>,
        memory: &Memory<B>,
        (callee, signature): (Lane<B>, String),
        arguments: Vec<Argument<B>>,
        conduct: &Rc<Conduct<B>>,
    ) -> Self {
        CallEvent {
            path: run.state.path.clone(),
            functional: false,
            speculatable: false,
            is_effect: false,
            may_synchronize: false,
            callee,
            signature,
            arguments,
            memory: run.state.memory,
            effects: run.state.effects.clone(),
            frees: memory.objects.frees(),
            dormant: memory.objects.dormant(),
            conduct: conduct.clone(),
            reads_inaccessible: Bool::no(),
            leaves: Bool::no(),
            label: Label::default(),
            span: run.span,
            time: run.time,
        }
    }
}
