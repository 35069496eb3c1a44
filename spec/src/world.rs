//! What a run takes from outside: inputs, which its caller and its callees decide, and choices, which
//! it makes for itself.

use irlaw_smt::Bool;

/// One of the parts that make up a lane or a byte of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Bits,
    Poison,
    Undef,
    Object,
    /// The parameter that a pointer is based on.
    Tag,
}

/// Something that an unknown function may or may not do in one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deed {
    Unwinds,
    Diverges,
    Frees,
    /// What it frees is older than its caller's run.
    FreesOld,
    Synchronizes,
    Recurses,
    CallsBack,
    /// Reads, or with `true` writes, through the argument with this index.
    Argument(u32, bool),
    Captures(u32),
    /// It still has that pointer when its caller returns.
    Retains(u32),
    /// Reads, or with `true` writes, memory that it finds in another way.
    Other(bool),
    /// That memory is neither its caller's own nor reached through its caller's parameters.
    Foreign(bool),
    Inaccessible(bool),
    /// A volatile or atomic load finds other bytes than memory holds for this thread.
    FindsNews,
    /// A weak `cmpxchg` fails though the values are equal.
    FailsSpuriously,
    /// The clause of a landing pad with this fingerprint matches what it throws.
    IsCaught(u64),
}

/// An input is a function of the operands that its variant names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Argument {
        index: u32,
        lane: u32,
        part: Part,
    },
    /// How many padding bits lie below a stored value of this many bits.
    PaddingPosition(u64),
    /// Of an object that the function did not allocate: its address, its size and its state.
    Base,
    Size,
    Dead,
    ReadOnly,
    OnHeap,
    /// Whether allocations may fail.
    MemoryIsShort,
    /// Of an address: the object that lies there.
    ObjectAt,
    /// Of an object and an address: the byte there on entry.
    Initial(Part),
    /// The address of an object that the function allocates. That is the function's own choice.
    Placement(u32),
    /// Of a callee, its arguments and the state that it can read: which call this is.
    Identity,
    /// Stands for the memory that a call at this site finds.
    State(u64),
    /// Of a call's identity.
    Does(Deed),
    Result {
        lane: u32,
        part: Part,
    },
    /// Of a call's identity and an object: whether the call frees it.
    Freed,
    /// Of a call's identity, an object and an address: whether the call reads the byte there, or
    /// with `true` writes it, and what it writes.
    Touches(bool),
    Written(Part),
    /// An address that callees access by their own means, if they access its object so. Since it
    /// may be any, it stands for all that they could.
    Contested,
    /// Whether a callee that finds a pointer to that byte by itself finds a copy of the parameter.
    ContestedByCopy,
    /// Of a call's identity: the pointer to what it throws.
    Exception(Part),
    /// Of an object and an address: whether another thread writes the byte while the function runs.
    Contended,
    /// How far the addresses of this address space lie from those of the default one.
    Shift(u32),
    /// Of its operands: a setting of the target or the platform, whose plainest value is zero.
    Setting(&'static str),
    /// Of its operands: the result of an operation that is known only by its name.
    Opaque(&'static str, u16),
}

/// A value that a function picks freely, once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// What `freeze` makes of poison.
    Frozen,
    Nan,
    ZeroSign,
    /// Which of two allowed results an operation gives.
    Either,
    AllocationFails,
}

/// What becomes of the undef in a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instance {
    /// Each undef is drawn again: another use of the value.
    Fresh,
    /// Each undef is drawn once more, and then stays as it is.
    Frozen,
    /// Each undef takes its resting value.
    Resting,
    /// Each undef takes the complement of that.
    Opposite,
}

/// Undef is a draw that is made again at each use of a value that depends on it.
pub trait World<B> {
    fn input(&self, input: Input, operands: &[B], width: u32) -> B;
    fn choose(&self, choice: Choice, width: u32) -> B;
    /// Tells what a choice was made for, which helps a search for its worst values.
    fn note_operands(&self, _chosen: &B, _operands: &[B]) {}
    /// Draws an undef of the width of `resting`, which is one of its values.
    fn undef(&self, resting: &B) -> B;
    /// Whether `bits` may depend on a draw.
    fn varies(&self, bits: &B) -> bool;
    /// Replaces the draws in `values`, each in the same way wherever it occurs.
    fn instance(&self, instance: Instance, values: &mut [&mut B]);
    /// Tells apart calls with equal inputs, since a callee may be nondeterministic. In a world where
    /// none is, this is the same for all.
    fn occurrence(&self, _call: &[B]) -> Option<B> {
        None
    }
    /// Bits that equal these on all inputs that are of interest. Like the next two, this only saves
    /// work, and a world may leave it undone.
    fn simplified(&self, _bits: &B) -> Option<B> {
        None
    }
    /// Whether the condition is false on all of those.
    fn rules_out(&self, _condition: &dyn Fn() -> Bool<B>) -> bool {
        false
    }
    /// The same as `simplified`, for the condition of a branch.
    fn branch(&self, condition: Bool<B>) -> Bool<B> {
        condition
    }
    /// Whether the inputs have values, so that the run sees only some of the function's paths.
    fn has_given_inputs(&self) -> bool {
        false
    }
    /// Whether the run is to be given up.
    fn is_interrupted(&self) -> bool;
}
