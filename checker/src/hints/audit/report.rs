//! What an audit says of one loop.

use crate::hints::loops::Place;
use crate::hints::matching::Evidence;
use irlaw_spec::hints::{Product, Transformation, Value};

/// What became of a hint. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// Its loop is no more.
    Gone,
    /// A transformation has used it up, or a followup has replaced it.
    Consumed,
    Kept,
    /// A loop of unknown origin may be owed it.
    Unmatched,
    /// It is on a loop for which it was not meant.
    Leaked,
    /// A loop that is owed it lacks it.
    Dropped,
}

impl Fate {
    pub const ALL: [Fate; 6] =
        [Fate::Kept, Fate::Consumed, Fate::Gone, Fate::Dropped, Fate::Leaked, Fate::Unmatched];

    pub fn name(self) -> &'static str {
        ["gone", "consumed", "kept", "unmatched", "leaked", "dropped"][self as usize]
    }

    pub fn is_fault(self) -> bool {
        self >= Fate::Leaked
    }
}

/// When and where something happened.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    /// Counts the calls of [`Audit::step`](super::Audit::step), from 0.
    pub step: usize,
    pub pass: Option<String>,
    /// The loop after that step, or before it if it is gone.
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HintAudit {
    /// Such as `unroll.count, i32 4`.
    pub hint: String,
    pub fate: Fate,
    /// `None` for a hint that is kept.
    pub scene: Option<Scene>,
    /// The loop that a leaked hint comes from.
    pub from: Option<Place>,
    /// Whether the loop began with it. If not, it is a mark, a followup's hint or a leak.
    pub is_original: bool,
}

/// The `TransformationMode`s, in the order of [`Transformation::ALL`].
pub type Modes = [Value; 5];

/// A loop of the last module.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heir {
    pub place: Place,
    pub modes: Modes,
    pub hints: Vec<String>,
    /// What it has been made as, in order.
    pub products: Vec<Product>,
    /// The weakest that a step's match rested on.
    pub evidence: Evidence,
    /// What its hints still force.
    pub missed: Vec<Transformation>,
}

/// How a loop came into the audit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Birth {
    /// It is in the first module.
    Original,
    /// A pass has made it from no loop.
    New,
    /// It may come from any of these.
    Unmatched(Vec<Place>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoopAudit {
    pub place: Place,
    pub birth: Birth,
    pub modes: Modes,
    pub hints: Vec<HintAudit>,
    pub heirs: Vec<Heir>,
    /// The transformations that happened though its hints forbade them.
    pub overridden: Vec<(Transformation, Scene)>,
    /// Whether every step could tell which loops come from it.
    pub is_matched: bool,
}

impl LoopAudit {
    /// Each hint that was dropped or leaked, and each transformation that should not have happened,
    /// with a word for it.
    pub fn faults(&self) -> impl Iterator<Item = (&'static str, &Scene)> {
        let hints = self.hints.iter().filter(|it| it.fate.is_fault());
        let hints = hints.filter_map(|it| Some((it.fate.name(), it.scene.as_ref()?)));
        hints.chain(self.overridden.iter().map(|it| ("overridden", &it.1)))
    }

    /// The worst that happened to it, in a word.
    pub fn verdict(&self) -> &'static str {
        match self.faults().next() {
            Some((word, _)) => word,
            None if !self.is_matched => "unmatched",
            None if self.heirs.is_empty() => "gone",
            None => "kept",
        }
    }
}
