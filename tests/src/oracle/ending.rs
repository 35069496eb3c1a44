//! How a run ends, and whether the caller can tell the target's ending from the source's.

use super::memory::{Bit, Byte, Kind, Memory, POINTER_BYTES, Pointer};
use super::promises::Promises;
use super::world::Hidden;
use super::{Lane, Lanes, Set};
use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Exit {
    Returned,
    ReturnedPointer,
    Unwound,
    Hung,
}

pub struct Ending {
    /// It is empty if the function did not return.
    pub result: Set,
    pub(super) exit: Exit,
    pub(super) memory: Memory,
    pub(super) promises: Promises,
    pub(super) hidden: Hidden,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// The target is undefined. This is the promise that it breaks, if any.
    Undefined(Option<&'static str>),
    Exit,
    Calls,
    Result,
    Memory,
    Freed,
    NewStore,
    LostProvenance,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Difference::Undefined(Some(promise)) => {
                return write!(f, "the target breaks {promise}");
            }
            Difference::Undefined(None) => "the target is undefined",
            Difference::Exit => "the runs end in different ways",
            Difference::Calls => "the callees see a difference",
            Difference::Result => "the result differs",
            Difference::Memory => "memory differs",
            Difference::Freed => "the target frees more",
            Difference::NewStore => "the target introduces a store",
            Difference::LostProvenance => "a pointer loses its provenance",
        })
    }
}

/// Whether the undef lanes of the target's result must come from one reading of the source's.
#[derive(Clone, Copy)]
pub(super) enum UndefLanes {
    Together,
    Apart,
}

type Same = Result<(), Difference>;

fn require(condition: bool, otherwise: Difference) -> Same {
    if condition { Ok(()) } else { Err(otherwise) }
}

fn allows_bits(src: &[Bit], tgt: &[Bit]) -> bool {
    src.len() == tgt.len() && src.iter().zip(tgt).all(|(src, tgt)| src.is_refined_by(*tgt))
}

fn covers(src: &Set, tgt: &Lanes, undef: UndefLanes) -> bool {
    let allows = |src: &Lanes, at: usize| src[at].is_none() || src[at] == tgt[at];
    match undef {
        UndefLanes::Together => src.iter().any(|src| (0..tgt.len()).all(|at| allows(src, at))),
        UndefLanes::Apart => (0..tgt.len()).all(|at| src.iter().any(|src| allows(src, at))),
    }
}

impl Ending {
    pub(super) fn difference(&self, tgt: &Ending, undef: UndefLanes) -> Option<Difference> {
        Caller { src: self, tgt, followed: BTreeSet::new() }.look(undef).err()
    }
}

/// Looks at all that it can reach after the call.
struct Caller<'a> {
    src: &'a Ending,
    tgt: &'a Ending,
    /// The starts of the source's new objects that were compared, each with its match.
    followed: BTreeSet<(u128, u128)>,
}

impl Caller<'_> {
    fn look(&mut self, undef: UndefLanes) -> Same {
        let (src, tgt) = (self.src, self.tgt);
        require(src.exit == tgt.exit, Difference::Exit)?;
        require(src.hidden.calls.len() == tgt.hidden.calls.len(), Difference::Calls)?;
        for (src, tgt) in src.hidden.calls.iter().zip(&tgt.hidden.calls) {
            require(src.0 == tgt.0 && allows_bits(&src.1, &tgt.1), Difference::Calls)?;
        }
        match src.exit {
            Exit::Hung => return Ok(()),
            Exit::ReturnedPointer => {
                self.pointer(src.result[0][0], tgt.result[0][0], Difference::Result)?;
            }
            _ => {
                let is_covered = tgt.result.iter().all(|lanes| covers(&src.result, lanes, undef));
                require(is_covered, Difference::Result)?;
            }
        }
        for (src, tgt) in src.hidden.kept.iter().zip(&tgt.hidden.kept) {
            self.pointer(*src, *tgt, Difference::Calls)?;
        }
        self.given_objects()
    }

    fn given_objects(&mut self) -> Same {
        let (src, tgt) = (&self.src.memory, &self.tgt.memory);
        let is_visible = |number: &u16| {
            src.objects.get(number).is_some_and(|it| it.is_alive && !it.kind.is_new())
        };
        let is_dead = |number: &u16| tgt.objects.get(number).is_some_and(|it| !it.is_alive);
        require(!src.objects.keys().any(|it| is_visible(it) && is_dead(it)), Difference::Freed)?;
        for place in src.stored.keys().chain(tgt.stored.keys()).filter(|it| is_visible(&it.0)) {
            let at = Pointer::new(place.0, place.1);
            self.byte(at, at)?;
        }
        let is_new = |place: &(u16, u64)| is_visible(&place.0) && !src.stored.contains_key(place);
        require(!tgt.stored.keys().any(is_new), Difference::NewStore)
    }

    fn byte(&mut self, src_at: Pointer, tgt_at: Pointer) -> Same {
        let (src, tgt) = (&self.src.memory, &self.tgt.memory);
        let whole = |memory: &Memory, at| memory.decode_pointer(&memory.bytes(at, POINTER_BYTES));
        let (ours, theirs) = (src.byte(src_at.place()), tgt.byte(tgt_at.place()));
        if let (Byte::Part(_, 0), Ok(src), Ok(tgt)) = (ours, whole(src, src_at), whole(tgt, tgt_at))
        {
            self.pointer(src, tgt, Difference::Memory)?;
        }
        // Nothing is known of the bits of an address that was never chosen.
        let bits = |memory: &Memory, byte| match byte {
            Byte::Bits(bits) => Some(bits),
            Byte::Part(pointer, _) if memory.object(pointer).kind.is_new() => None,
            Byte::Part(pointer, _) if memory.object(pointer).kind == Kind::UnnamedConstant => None,
            Byte::Part(pointer, offset) => Some(memory.address_byte(pointer.address, offset)),
        };
        let is_refined = bits(tgt, theirs)
            .is_none_or(|theirs| allows_bits(&bits(src, ours).unwrap_or([Bit::Undef; 8]), &theirs));
        require(is_refined, Difference::Memory)
    }

    fn pointer(&mut self, src: Lane, tgt: Lane, otherwise: Difference) -> Same {
        let Some(src) = src.map(Pointer::of) else { return Ok(()) };
        let tgt = Pointer::of(tgt.ok_or(otherwise)?);
        let (ours, theirs) = (self.src.memory.object(src), self.tgt.memory.object(tgt));
        match ours.kind {
            Kind::Stack | Kind::UnnamedConstant => return Ok(()),
            Kind::Heap if !ours.is_alive => return Ok(()),
            Kind::Heap => {
                require(theirs.kind == Kind::Heap, otherwise)?;
                require(theirs.is_alive, Difference::Freed)?;
                let back = ours.base.wrapping_sub(src.address);
                self.follow(src.plus(back), tgt.plus(back), ours.size, otherwise)?;
            }
            _ => {
                require(src.address == tgt.address, otherwise)?;
                require(!ours.is_alive || src.object == tgt.object, Difference::LostProvenance)?;
            }
        }
        let (had, has) = (self.src.promises.rights(src.loans), self.tgt.promises.rights(tgt.loans));
        let is_kept = had.read <= has.read && (had.write <= has.write || ours.kind.is_constant());
        require(is_kept || !ours.is_alive, Difference::LostProvenance)
    }

    fn follow(&mut self, src: Pointer, tgt: Pointer, size: u64, otherwise: Difference) -> Same {
        if !self.followed.insert((src.bits(), tgt.bits())) {
            return Ok(());
        }
        require(self.tgt.memory.contains(tgt, size), otherwise)?;
        (0..size).try_for_each(|offset| self.byte(src.plus(offset), tgt.plus(offset)))
    }
}
