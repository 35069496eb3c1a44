//! Volatile and atomic accesses.
//!
//! One thread is followed. Its volatile accesses, its atomic ones from `monotonic` up and its fences
//! are [effects](Effect), so a target makes the same ones in the same order. What other threads and
//! devices do is an input: such a load may find any bytes, and where the thread synchronizes, they may
//! read and write all memory that has escaped. [`race`] has the rules for `unordered`.

mod fence;
mod race;
mod update;

pub use fence::fence;
pub use race::{
    Threads, is_atomic, may_race, race_on_range, race_on_read, race_on_write, strength,
};
pub use update::{compare_exchange, read_modify_write};

use crate::attribute::{is_aligned, metadata_text};
use crate::call::{Conduct, Effect};
use crate::event::Argument;
use crate::fault::{Result, Undefined};
use crate::memory::{self, Memory, Pointer, Request, is_local};
use crate::promise::{Label, Promise, capture, permission};
use crate::run::Run;
use crate::value::{Cell, Lane};
use crate::world::{Deed, Input, Part};
use irlaw_ir::{Access, Instruction, Operation, Ordering, Strength, Type};
use irlaw_smt::{Bits, Bool};
use std::collections::BTreeSet;

/// An access that is an effect.
pub struct Shared<B> {
    pointer: Pointer<B>,
    count: usize,
    align: u64,
    label: Label<B>,
    volatile: bool,
    orderings: Vec<Ordering>,
    /// All that must stay as it is, but for the pointer and the bytes.
    manner: String,
}

fn is_ordered(ordering: &Ordering) -> bool {
    ordering.strength != Strength::Unordered
}

/// Whether metadata of this kind tells a back end how much synchronization an operation needs.
pub fn is_about_atomics(kind: &str) -> bool {
    kind == "mmra" || kind.starts_with("amdgpu.no.") && kind.contains(".memory")
}

fn manner<B: Bits>(run: &Run<B>, instruction: &Instruction, orderings: &[Ordering]) -> String {
    let kept = instruction.attachments.iter().filter(|it| is_about_atomics(&it.kind));
    let kept =
        BTreeSet::from_iter(kept.map(|it| (&it.kind, metadata_text(run.module, &it.node, 2))));
    format!("{orderings:?} {kept:?}")
}

/// Whether no other thread can know the object yet.
pub fn is_private<B: Bits>(memory: &Memory<B>, object: &B) -> Bool<B> {
    if is_local(object).is_surely(false) { Bool::no() } else { memory.exposed().has(object).not() }
}

/// Makes `effect` synchronize as `orderings` say, for an operation that reads or writes.
fn synchronize<B: Bits>(
    run: &mut Run<B>,
    effect: &mut Effect<B>,
    orderings: &[Ordering],
    [reads, writes]: [bool; 2],
) {
    use Strength::*;
    let has = |own: Strength| {
        orderings
            .iter()
            .any(|it| [own, AcquireRelease, SequentiallyConsistent].contains(&it.strength))
    };
    (effect.acquires, effect.releases) = (reads && has(Acquire), writes && has(Release));
    effect.releases_stack = run.env.threads.publishes_unordered;
    run.rely_on(Promise::Memory, &Bool::constant(effect.acquires || effect.releases));
}

impl<B: Bits> Shared<B> {
    /// `None` for a `load` or a `store` that is no effect. An atomic one is none on a constant, or on
    /// an object that no other thread knows.
    pub fn of(
        run: &mut Run<B>,
        memory: &Memory<B>,
        instruction: &Instruction,
        place: (&Pointer<B>, u64),
        access: &Access,
        ty: &Type,
    ) -> Result<Option<Self>> {
        if access.elementwise {
            return run.unsupported("an `elementwise` atomic access");
        }
        let orderings = Vec::from_iter(access.ordering.as_deref().cloned());
        let is_constant = || {
            Bool::any(
                run.env
                    .globals
                    .iter()
                    .zip(1..)
                    .filter(|it| it.0.constant)
                    .map(|it| place.0.object.is(it.1)),
            )
        };
        let is_seen = orderings.iter().any(is_ordered)
            && !is_private(memory, &place.0.object).or(&is_constant()).is_surely(true);
        (access.volatile || is_seen)
            .then(|| Self::new(run, memory, instruction, place, (access.volatile, orderings), ty))
            .transpose()
    }

    fn new(
        run: &mut Run<B>,
        memory: &Memory<B>,
        instruction: &Instruction,
        (pointer, align): (&Pointer<B>, u64),
        (volatile, orderings): (bool, Vec<Ordering>),
        ty: &Type,
    ) -> Result<Self> {
        run.known(run.env.shapes.pieces(ty))?;
        let count = run.known(run.env.shapes.store_size(ty))? as usize;
        let mut spaces = Vec::new();
        instruction.operation.each_operand(|it| spaces.push(memory::space_of(&it.ty)));
        let space = if matches!(instruction.operation, Operation::Store { .. }) {
            spaces[1]
        } else {
            spaces[0]
        };
        let kind =
            if volatile { format!("volatile {ty} in {space}") } else { format!("{count} bytes") };
        let (manner, label) = (
            format!("{kind} {}", manner(run, instruction, &orderings)),
            Label::of(run, instruction)?,
        );
        Ok(Shared {
            pointer: memory.resolve(pointer),
            count,
            align,
            label,
            volatile,
            orderings,
            manner,
        })
    }

    /// A volatile access may go where no object is, and is a use of the address.
    fn check(&self, run: &mut Run<B>, memory: &Memory<B>, write: bool) {
        let (pointer, length) = (&self.pointer, memory.objects.length(self.count as u64));
        if !self.volatile {
            memory::access(run, memory, (pointer, &length), self.align, write, &self.label);
            return;
        }
        run.undefined_if(is_aligned(&pointer.address, self.align).not(), Undefined::Misaligned);
        permission::check(run, &memory.objects, pointer, write);
        memory::log_access(run, memory, pointer, &length, write, &self.label);
        capture::note_address_read(run, memory, &pointer.provenance());
        run.rely_on(Promise::Volatile, &is_local(&pointer.object).not());
    }

    fn held(&self, run: &Run<B>, memory: &Memory<B>) -> Vec<Cell<B>> {
        if self.count == 0 {
            Vec::new()
        } else {
            memory.read(run.state.memory, &Request::access(&self.pointer, self.count))
        }
    }

    /// The event. Nobody outside sees where a private object lies.
    fn announce(
        &self,
        run: &mut Run<B>,
        memory: &mut Memory<B>,
        name: &str,
        ways: [bool; 2],
        more: Vec<Argument<B>>,
    ) -> std::rc::Rc<Conduct<B>> {
        let nowhere = Lane::new(self.pointer.address.like(0));
        let place = Lane::select(
            &is_private(memory, &self.pointer.object),
            &nowhere,
            &self.pointer.clone().based_on(0).lane(),
        );
        // Of two atomic accesses in a row to one place, one may go.
        let last = run.events.calls.last().filter(|it| it.is_effect && !self.volatile);
        let is_repeated = last.is_some_and(|it| matches!(it.arguments.first(), Some(Argument::Value(lanes)) if lanes[..] == [place.clone()]));
        run.approximate_effects_if(
            &Bool::constant(is_repeated),
            "a rewrite that may rest on two atomic accesses in a row",
        );
        let arguments = [vec![Argument::Value(vec![place])], more].concat();
        let mut effect = Effect::new(format!("{name} {}", self.manner), arguments);
        effect.may_stop = self.volatile && ways == [false, true];
        synchronize(run, &mut effect, &self.orderings, ways);
        effect.perform(run, memory)
    }

    /// What a load finds in the event with this conduct.
    fn find(&self, run: &mut Run<B>, memory: &Memory<B>, conduct: &Conduct<B>) -> Vec<Cell<B>> {
        let identity = std::slice::from_ref(&conduct.identity);
        let may_change =
            Bool::constant(self.volatile).or(&is_private(memory, &self.pointer.object).not());
        let is_new =
            may_change.and(&run.world.input(Input::Does(Deed::FindsNews), identity, 1).bit(0));
        let is_plain = |it: &Instruction| match &it.operation {
            Operation::Load { access, .. } | Operation::Store { access, .. } => {
                !access.volatile && !access.ordering.as_deref().is_some_and(is_ordered)
            }
            _ => false,
        };
        let has_plain = Bool::constant(run.function.instructions().iter().any(is_plain));
        run.approximate_if(
            &is_new.and(&has_plain),
            "a rewrite that may rest on what memory holds after a volatile or atomic load",
        );
        let byte = |(held, lane): (Cell<B>, u32)| {
            let input =
                |part: Part, width| run.world.input(Input::Result { lane, part }, identity, width);
            let provenance = Some(conduct.known.any_provenance(&memory.objects, input));
            let poison = input(Part::Poison, 1).sext(8);
            Cell::select(
                &is_new,
                &Cell { poison, provenance, ..Cell::new(input(Part::Bits, 8)) },
                &held,
            )
        };
        self.held(run, memory).into_iter().zip(0..).map(byte).collect()
    }

    /// A device may look at the bytes that a volatile load reads.
    pub fn load(&self, run: &mut Run<B>, memory: &mut Memory<B>) -> Vec<Cell<B>> {
        self.check(run, memory, false);
        let held = Vec::from_iter(self.volatile.then(|| Argument::Copy(self.held(run, memory))));
        let conduct = self.announce(run, memory, "load", [true, false], held);
        self.find(run, memory, &conduct)
    }

    pub fn store(&self, run: &mut Run<B>, memory: &mut Memory<B>, bytes: Vec<Cell<B>>) {
        self.check(run, memory, true);
        self.publish(run, memory, &bytes);
        self.announce(run, memory, "store", [false, true], vec![Argument::Copy(bytes.clone())]);
        self.write(run, memory, bytes, &Bool::yes());
    }

    /// The pointers in `bytes` escape before the event, so that what they lead to is released too.
    fn publish(&self, run: &Run<B>, memory: &mut Memory<B>, bytes: &[Cell<B>]) {
        for provenance in bytes.iter().filter_map(|it| it.provenance.as_ref()) {
            memory.escapes.add(
                run.state.path.clone(),
                provenance,
                Some(self.pointer.object.clone()),
            );
        }
    }

    fn write(
        &self,
        run: &mut Run<B>,
        memory: &mut Memory<B>,
        bytes: Vec<Cell<B>>,
        guard: &Bool<B>,
    ) {
        let is_memory = || {
            memory.objects.is_read_only(&self.pointer.object).not().and(
                &memory.objects.holds(&self.pointer, &memory.objects.length(self.count as u64)),
            )
        };
        let guard = if self.volatile { guard.and(&is_memory()) } else { guard.clone() };
        if self.count > 0 {
            memory::write_unchecked(run, memory, (self.pointer.clone(), bytes), &guard);
        }
    }
}
