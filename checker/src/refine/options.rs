//! What a check is asked.

use irlaw_ir::{Function, Module};
use irlaw_smt::Room;
use irlaw_spec::layout::{Endian, Padding, PaddingAt};
use std::time::Duration;

/// A function with a body, in its module.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// A rewrite: does `tgt` refine `src`?
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub src: Program<'a>,
    pub tgt: Program<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Src,
    Tgt,
}

impl Side {
    /// Its place where both sides are listed.
    pub(super) fn index(self) -> usize {
        usize::from(self == Side::Tgt)
    }
}

impl<'a> Pair<'a> {
    pub fn side(&self, side: Side) -> Program<'a> {
        if side == Side::Src { self.src } else { self.tgt }
    }
}

#[derive(Clone, Debug)]
pub struct Options {
    /// `None` is the byte order of the source's module.
    pub endian: Option<Endian>,
    pub padding: Padding,
    pub padding_at: PaddingAt,
    pub undef_input: bool,
    pub poison_input: bool,
    /// How often a run may take each loop's back edge. With either, no induction is tried.
    pub src_unroll: Option<u32>,
    pub tgt_unroll: Option<u32>,
    /// Loops get 8 turns where no bound is given, and no block is asked to be reached. A certificate
    /// from before loops were proved is rechecked so.
    pub only_unrolls: bool,
    /// Each case is one *raw formula*, which no rule of the simplifier has touched. Loops are unrolled.
    pub unsimplified: bool,
    pub max_vscale: u32,
    pub timeout: Duration,
    pub room: Room,
}

impl Options {
    /// Whether loops are left to the checker, which then tries induction, and derives its bounds.
    pub(super) fn finds_own_way(&self) -> bool {
        !self.only_unrolls && self.src_unroll.is_none() && self.tgt_unroll.is_none()
    }
}

impl Default for Options {
    fn default() -> Self {
        Options {
            endian: None,
            padding: Padding::default(),
            padding_at: PaddingAt::default(),
            undef_input: true,
            poison_input: true,
            src_unroll: None,
            tgt_unroll: None,
            only_unrolls: false,
            unsimplified: false,
            max_vscale: 16,
            timeout: Duration::from_secs(10),
            room: Room::WHOLE,
        }
    }
}
