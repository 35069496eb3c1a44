//! Why a check gives less than a proof or a counterexample.

use irlaw_smt::solver::Stop;
use std::fmt::{self, Display, Formatter};

/// Why a pair is `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// Time or memory ran out, or a solver gave up.
    Stopped(Stop),
    NanPayloads,
    ChoicesUndecided,
    ChoiceMeetsUnknownLength,
    ChoiceSeenByCallee,
    ThirdUse,
    /// The raw formula has a solution, which may only show that the source's choices were guessed badly.
    NoGuessServes,
    /// The only difference is in the numbers of two locals.
    Unpaired,
    /// The interpreter finds that the rewrite holds on the solver's counterexample.
    NotConfirmed,
    ReplayOutOfTime,
    NoRunFinishes(Turns),
    /// No run within the bounds gets to these blocks of the target, some of which have changed.
    Unreached(Turns, Blocks),
    /// A fault in irlaw, such as a panic or a proposal that the kernel refuses.
    Bug(String),
}

impl From<Stop> for Reason {
    fn from(stop: Stop) -> Reason {
        Reason::Stopped(stop)
    }
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Reason::Stopped(stop) => return stop.fmt(f),
            Reason::NanPayloads => {
                "the numbers agree, but whether their NaN payloads do was not decided in time"
            }
            Reason::ChoicesUndecided => "the source's choices could not be decided",
            Reason::ChoiceMeetsUnknownLength => {
                "one choice of the source would have to match memory of unknown length"
            }
            Reason::ChoiceSeenByCallee => {
                "the rewrite holds only if a callee does the same whatever the source chooses"
            }
            Reason::ThirdUse => {
                "the source matches any two uses of the target's undef, but may not match three"
            }
            Reason::NoGuessServes => "no guess at the source's choices makes it hold",
            Reason::Unpaired => "the objects that the two functions allocate could not be paired",
            Reason::NotConfirmed => {
                "a counterexample was found, but the interpreter did not confirm it"
            }
            Reason::ReplayOutOfTime => "a counterexample was found, but its replay ran out of time",
            Reason::NoRunFinishes(turns) => {
                let advice = "raise --src-unroll and --tgt-unroll";
                return write!(f, "no run was found that finishes within {turns}; {advice}");
            }
            Reason::Unreached(turns, blocks) => {
                return write!(
                    f,
                    "no run within {turns} reaches {blocks} of the target, where code has changed"
                );
            }
            Reason::Bug(text) => text,
        })
    }
}

/// Names of blocks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blocks(pub Vec<String>);

impl Display for Blocks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const MOST: usize = 8;
        let names =
            Vec::from_iter(self.0.iter().take(MOST).map(|it| format!("%{}", irlaw_ir::quote(it))));
        f.write_str(&names.join(", "))?;
        match self.0.len().saturating_sub(MOST) {
            0 => Ok(()),
            more => write!(f, " and {more} more blocks"),
        }
    }
}

/// How often each side may take a loop's back edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turns {
    pub src: u32,
    pub tgt: u32,
}

impl Display for Turns {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} turns of each loop in the source and {} in the target", self.src, self.tgt)
    }
}

/// What a `bounded` proof stays within.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    Vscale(u32),
    Loops(Turns),
    Strings(u64),
}

impl Display for Bound {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Bound::Vscale(greatest) => write!(f, "vscale up to {greatest}"),
            Bound::Loops(turns) => turns.fmt(f),
            Bound::Strings(most) => write!(f, "strings of fewer than {most} characters"),
        }
    }
}
