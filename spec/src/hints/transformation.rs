//! The transformations that hints can force or forbid.

use super::{Aspect, Dialect, Hint, Mode, Setting, read};
use irlaw_smt::{Bits, Bool};

/// In the order of LLVM's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Transformation {
    LicmVersioning,
    Distribute,
    /// With interleaving.
    Vectorize,
    UnrollAndJam,
    Unroll,
}

impl Transformation {
    pub const ALL: [Transformation; 5] = {
        use Transformation::*;
        [LicmVersioning, Distribute, Vectorize, UnrollAndJam, Unroll]
    };

    /// As the names of its hints spell it.
    pub fn name(self) -> &'static str {
        ["licm_versioning", "distribute", "vectorize", "unroll_and_jam", "unroll"][self as usize]
    }

    /// What the pass of this name in a pipeline is for.
    pub fn of_pass(pass: &str) -> Option<Transformation> {
        Some(match pass {
            "loop-versioning-licm" => Transformation::LicmVersioning,
            "loop-distribute" => Transformation::Distribute,
            "loop-vectorize" => Transformation::Vectorize,
            "loop-unroll-and-jam" => Transformation::UnrollAndJam,
            "loop-unroll" | "loop-unroll-full" => Transformation::Unroll,
            _ => return None,
        })
    }

    pub fn mode(self) -> Aspect {
        use Aspect::*;
        [LicmVersioningMode, DistributeMode, VectorizeMode, UnrollAndJamMode, UnrollMode]
            [self as usize]
    }

    pub fn is_forced<B: Bits>(self, dialect: Dialect, hints: &[Hint<B>]) -> Bool<B> {
        read(dialect, hints, self.mode()).is(Mode::ForcedByUser)
    }

    /// Whether the user suppresses it, or it is disabled by `disable_nonforced` or by the mark that
    /// it was done. Distribution also has a switch that the mode does not always show. If the
    /// result `has_lanes`, a fixed width of 1 forbids it too: that is how clang spells
    /// `vectorize(disable)`.
    pub fn is_forbidden<B: Bits>(
        self,
        dialect: Dialect,
        hints: &[Hint<B>],
        has_lanes: bool,
    ) -> Bool<B> {
        let is = |aspect, value| read(dialect, hints, aspect).value.is(value);
        let own = match self {
            Transformation::Distribute => is(Aspect::Distribution, Setting::Off as u64),
            Transformation::Vectorize if has_lanes => {
                is(Aspect::Width, 1).and(&is(Aspect::Scalable, Setting::Off as u64))
            }
            _ => Bool::no(),
        };
        let mode = read(dialect, hints, self.mode());
        mode.is(Mode::SuppressedByUser).or(&mode.is(Mode::Disable)).or(&own)
    }
}
