//! What a run does. Each event has the condition under which it happens: with concrete bits that is
//! simply true, and with terms it says on which inputs the run gets there.

use crate::call::Conduct;
use crate::fault::{Undefined, Unsupported};
use crate::memory::{Pointer, Version};
use crate::promise::{Label, Promise};
use crate::value::{Cell, Lane};
use irlaw_ir::Span;
use irlaw_smt::{Bits, Bool};
use std::collections::BTreeSet;
use std::rc::Rc;

#[derive(Clone)]
pub struct Events<B> {
    pub hazards: Vec<Hazard<B>>,
    /// The accesses of which `noalias` or metadata may speak.
    pub accesses: Vec<Access<B>>,
    /// The uses of memory, if some are atomic or some memory is invariant.
    pub uses: Vec<(Use, Access<B>)>,
    pub calls: Vec<CallEvent<B>>,
    pub exits: Vec<Exit<B>>,
    pub reliances: Vec<Reliance<B>>,
    /// Where one of these holds, the run is not modelled.
    pub unmodelled: Vec<(Bool<B>, Unsupported)>,
    /// Where one of these holds, the model may allow more than LLVM does.
    pub approximate: Vec<(Bool<B>, Unsupported)>,
    /// Where one of these holds, it may allow other values than LLVM does, and has the same poison.
    pub approximate_values: Vec<(Bool<B>, Unsupported)>,
    /// Where one of these holds, it may demand more effects than LLVM does, and has the same values.
    pub approximate_effects: Vec<(Bool<B>, Unsupported)>,
    pub pledges: Vec<Pledge<B>>,
    pub readings: BTreeSet<Reading>,
    /// Whether a string is longer than is followed. The run ends there, as at a loop's bound.
    pub cut: Bool<B>,
    /// The least of the bounds on strings.
    pub longest_string: u64,
    /// Whether the address of a local becomes a number.
    pub shows_an_address: Bool<B>,
    pub used_endian: bool,
    pub used_padding: bool,
}

impl<B: Bits> Default for Events<B> {
    fn default() -> Self {
        Events {
            hazards: Vec::new(),
            accesses: Vec::new(),
            uses: Vec::new(),
            calls: Vec::new(),
            exits: Vec::new(),
            reliances: Vec::new(),
            unmodelled: Vec::new(),
            approximate: Vec::new(),
            approximate_values: Vec::new(),
            approximate_effects: Vec::new(),
            pledges: Vec::new(),
            readings: BTreeSet::new(),
            cut: Bool::no(),
            longest_string: u64::MAX,
            shows_an_address: Bool::no(),
            used_endian: false,
            used_padding: false,
        }
    }
}

/// Undefined behaviour.
#[derive(Clone)]
pub struct Hazard<B> {
    pub condition: Bool<B>,
    pub reason: Undefined,
    pub span: Span,
    /// How many steps came before it.
    pub time: usize,
}

/// A read or a write by the function itself.
#[derive(Clone)]
pub struct Access<B> {
    pub path: Bool<B>,
    pub pointer: Pointer<B>,
    pub length: B,
    pub write: bool,
    pub label: Label<B>,
    pub span: Span,
    pub time: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Plain,
    /// By an atomic access to bytes that another thread may know.
    Atomic,
    /// The bytes are promised not to change.
    Invariant,
}

/// A call to an unknown function, or another event that stays in order, such as a volatile access.
#[derive(Clone)]
pub struct CallEvent<B> {
    pub path: Bool<B>,
    /// See [`crate::promise::Promises::is_functional`].
    pub functional: bool,
    pub speculatable: bool,
    /// It is no call, and its arguments are not those of its instruction.
    pub is_effect: bool,
    pub may_synchronize: bool,
    pub callee: Lane<B>,
    /// The types, the convention and the attributes that decide how the call is made.
    pub signature: String,
    pub arguments: Vec<Argument<B>>,
    /// The memory that the callee finds, and how many calls with effects came before.
    pub memory: Version,
    pub effects: B,
    /// See [`crate::memory::Objects::is_gone_after`].
    pub frees: usize,
    /// See [`crate::memory::Objects::dormant`].
    pub dormant: Vec<(u32, Bool<B>)>,
    pub conduct: Rc<Conduct<B>>,
    pub reads_inaccessible: Bool<B>,
    /// Whether the call unwinds or never comes back.
    pub leaves: Bool<B>,
    pub label: Label<B>,
    pub span: Span,
    pub time: usize,
}

impl<B: Bits> CallEvent<B> {
    pub fn identity(&self) -> &B {
        &self.conduct.identity
    }
}

#[derive(Clone)]
pub enum Argument<B> {
    Value(Vec<Lane<B>>),
    /// A pointer with `captures(none)`, and its place among the pointers of a
    /// [`crate::call::Footprint`]. The callee learns nothing of it but the bytes behind it.
    Lent(Lane<B>, usize),
    /// The bytes that `byval` copies.
    Copy(Vec<Cell<B>>),
}

/// The function ends.
#[derive(Clone)]
pub struct Exit<B> {
    pub path: Bool<B>,
    pub way: Way<B>,
    /// The memory left to the caller, and how many calls with effects were made.
    pub memory: Version,
    pub effects: B,
    pub span: Span,
}

#[derive(Clone)]
pub enum Way<B> {
    Return(Vec<Lane<B>>),
    /// The function unwinds, or a callee never comes back. Each is a part of the path.
    Abandon {
        unwinds: Bool<B>,
        diverges: Bool<B>,
        /// What a landing pad of the caller gets. It is left out where no function has one.
        exception: Vec<Lane<B>>,
    },
}

/// The run may break a promise here, and no rule can tell whether it does. The promise is taken on
/// trust, so whoever adds it to a function needs another reason.
#[derive(Clone)]
pub struct Reliance<B> {
    pub condition: Bool<B>,
    pub promise: Promise,
    pub span: Span,
}

/// A *pledge* is a promise about particular values that reaches beyond the run, as that an address
/// holds the same bytes for ever. A target may make only those that its source makes.
#[derive(Clone)]
pub struct Pledge<B> {
    pub path: Bool<B>,
    /// The attribute or the metadata, in words.
    pub what: String,
    pub values: Vec<B>,
    pub span: Span,
}

/// A point on which the Language Reference is vague, and a rule takes one meaning. A verdict names
/// those that it used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    /// `reassoc`, `contract` and `arcp` allow any expression with the same normal form.
    FastMath,
    /// A sum or a product under `reassoc` that a loop carries depends only on which terms it has.
    FloatReduction,
    /// A function of the maths library gives the mathematical result, rounded.
    MathLibrary,
    /// A vector variant does to each lane what its scalar function does.
    VectorVariant,
    /// `cttz.elts` does not look past the lane that it finds.
    FirstLane,
    /// `addrspacecast` moves all addresses of an object by the same amount.
    AddressSpaceCast,
    /// A callee with an exact definition does what its body says.
    CalleeBody,
    /// A target's intrinsic is its instruction, spelled out in plain IR.
    TargetIntrinsic,
}
