//! Whether two lists of hints, each in its dialect, mean the same.

use super::text::{aspect_names, brief, value_name};
use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::hints::{
    Aspect, Dialect, Hint, Mode, Name, Reading, Setting, Style, Switch, Value, read, rejects,
};

/// A list of hints and the dialect that reads it.
pub(super) struct Side<'a, B>(pub Dialect, pub &'a [Hint<B>]);

impl<B: Bits> Side<'_, B> {
    pub fn read(&self, aspect: Aspect) -> Reading<B> {
        read(self.0, self.1, aspect)
    }

    pub fn is_rejected(&self) -> Bool<B> {
        Bool::any(self.1.iter().map(|hint| rejects(self.0, hint)))
    }
}

/// Whether the distribute mode changes as the RFC intends: the loop switches distribution off, and
/// only one of the two dialects has a mode that says so. Also gives the witnesses of that.
pub(super) fn is_intended<B: Bits>(one: &Side<B>, other: &Side<B>) -> (Bool<B>, Vec<Name>) {
    let is_old = |side: &Side<B>| side.0.style(Switch::Distribute) == Style::Boolean;
    let (old, new) = match (is_old(one), is_old(other)) {
        (true, false) => (one, other),
        (false, true) => (other, one),
        _ => return (Bool::no(), Vec::new()),
    };
    let switch = old.read(Aspect::Distribution);
    let off = switch.value.is(Setting::Off as u64).and(&switch.undefined.not());
    let mode = new.read(Aspect::DistributeMode);
    (
        off.and(&mode.is(Mode::SuppressedByUser)).and(&mode.undefined.not()),
        switch.witnesses.to_vec(),
    )
}

/// One way in which a loop's meaning differs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// The new dialect's verifier rejects this hint.
    Rejected(String),
    Aspect {
        aspect: Aspect,
        before: Value,
        after: Value,
        /// It is the change to `distribute` that the RFC makes on purpose.
        intended: bool,
    },
    /// A loop, a followup or a hint outside the specification is there only before.
    Lost(String),
    Gained(String),
    /// `llvm.vectorizer.*` hints have their modern names, and so an effect.
    Renamed,
    /// It cannot be told which loop of the other module this is.
    Unmatched,
}

impl Change {
    pub fn is_intended(&self) -> bool {
        matches!(self, Change::Aspect { intended: true, .. } | Change::Renamed)
    }

    pub fn aspect(&self) -> Option<Aspect> {
        match self {
            Change::Aspect { aspect, .. } => Some(*aspect),
            _ => None,
        }
    }
}

impl std::fmt::Display for Change {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Change::Rejected(hint) => write!(f, "the verifier rejects `{hint}`"),
            Change::Lost(what) => write!(f, "{what} is gone"),
            Change::Gained(what) => write!(f, "{what} is new"),
            Change::Unmatched => f.write_str("the loop cannot be matched, so it is not compared"),
            Change::Renamed => {
                f.write_str("`llvm.vectorizer.*` hints are renamed, and so take effect")
            }
            Change::Aspect { aspect, before, after, .. } => {
                let (before, after) = (value_name(*before), value_name(*after));
                write!(f, "{} changes from {before} to {after}", aspect_names(*aspect).1)
            }
        }
    }
}

/// What differs. A module that the verifier rejects has no other meaning to compare, and a reading
/// that was undefined may become anything.
pub(super) fn changes(before: &Side<BitVec>, after: &Side<BitVec>) -> Vec<Change> {
    if let Some(hint) = after.1.iter().find(|hint| rejects(after.0, hint).is_surely(true)) {
        return vec![Change::Rejected(brief(hint))];
    }
    let change = |aspect| {
        let (old, new) = (before.read(aspect), after.read(aspect));
        old.is_kept_by(&new).is_surely(false).then(|| Change::Aspect {
            aspect,
            before: old.known(aspect),
            after: new.known(aspect),
            intended: aspect == Aspect::DistributeMode
                && is_intended(before, after).0.is_surely(true),
        })
    };
    Aspect::ALL.into_iter().filter_map(change).collect()
}
