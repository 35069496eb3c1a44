//! The dialect that each node comes from.

use crate::hints::entry::Entry;
use crate::hints::rules::Rules;
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Dialect, Form, Hint, Name, Switch, rejects};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Dialect(Dialect),
    /// Each node is `llvm23` or `llvm24`, as its own form shows. After a merge, a file has both.
    OwnForm,
}

/// Whether the hint is one of the four that LLVM 24 respells.
pub(super) fn is_respelt(hint: &Hint<BitVec>) -> bool {
    hint.known_name().switch().is_some_and(|it| it <= Switch::Scalable)
}

pub(super) fn is_old(hint: &Hint<BitVec>) -> bool {
    hint.known_name() == Name::Antique
        || is_respelt(hint) && rejects(Dialect::Phase4, hint).is_surely(true)
}

impl Origin {
    pub(super) fn of(self, hint: &Hint<BitVec>) -> Dialect {
        match self {
            Origin::Dialect(dialect) => dialect,
            Origin::OwnForm if is_old(hint) => Dialect::Llvm23,
            Origin::OwnForm => Dialect::Phase4,
        }
    }

    /// The hint in the dialect `to`. It is absent if it is to go.
    pub(in crate::hints) fn rewritten(self, hint: &Hint<BitVec>, to: Dialect) -> Hint<BitVec> {
        match hint.known_name().switch() {
            Some(_) => {
                Rules::careful(self.of(hint), to).apply(std::slice::from_ref(hint)).remove(0)
            }
            None => hint.clone(),
        }
    }

    /// A loop's hints in one dialect. A bare string has no documented form in either, so it is taken
    /// to be old if the module `has_old` nodes.
    pub(super) fn unify<'m>(
        self,
        mut list: Vec<Entry<'m>>,
        has_old: bool,
    ) -> (Dialect, Vec<Entry<'m>>) {
        let is_evidence =
            |it: &Entry| is_old(&it.hint) || has_old && it.is_bare() && is_respelt(&it.hint);
        match self {
            Origin::Dialect(dialect) => (dialect, list),
            Origin::OwnForm if !list.iter().any(is_evidence) => (Dialect::Phase4, list),
            Origin::OwnForm => {
                for entry in list.iter_mut().filter(|it| it.hint.known_form() == Form::Flag) {
                    entry.hint = self.rewritten(&entry.hint, Dialect::Llvm23);
                }
                (Dialect::Llvm23, list)
            }
        }
    }
}
