//! What a store must offer to a run on many paths.

use irlaw_smt::Bits;
use irlaw_spec::memory::{Change, Plain, Pointer, Store, Version, spelled_out};
use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::rc::Rc;

pub trait Branching<B>: Store<B> {
    /// Everything that may have been written on the way to `version`.
    fn writes(&self, version: Version) -> Vec<Written<B>>;
}

pub type Shared<B> = Rc<RefCell<dyn Branching<B>>>;

/// Where a run wrote.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Written<B> {
    /// Bytes in a row.
    Range(Pointer<B>, usize),
    /// Bytes that cannot be listed, with their start and length if they lie in a row.
    Unlisted(Option<(Pointer<B>, B)>),
    /// What the call with this identity wrote.
    Call(B),
}

impl<B: Bits> Written<B> {
    /// A [`Change::Discard`] sets only bytes that were written before.
    pub(crate) fn by(change: &Change<B>) -> Option<Self> {
        Some(match change {
            Change::Write(to, _, bytes) => Written::Range(to.clone(), bytes.len()),
            Change::Fill(to, length, _) | Change::Copy(to, length, _) => {
                Written::Unlisted(Some((to.clone(), length.clone())))
            }
            Change::Reset(_) => Written::Unlisted(None),
            Change::Call(call) => Written::Call(call.identity.clone()),
            Change::Discard(_) => return None,
        })
    }
}

impl<B: Bits> Branching<B> for Plain<B> {
    fn writes(&self, version: Version) -> Vec<Written<B>> {
        let listed = |written| match written {
            Written::Unlisted(Some((to, length))) => match spelled_out(&length) {
                Some(count) => Written::Range(to, count),
                None => Written::Unlisted(Some((to, length))),
            },
            written => written,
        };
        let mut seen = FxHashSet::default();
        let all = self.changes(version).iter().filter_map(|(_, change)| Written::by(change));
        all.map(listed).filter(|written| seen.insert(written.clone())).collect()
    }
}
