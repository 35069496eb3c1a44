//! Every name that LLVM gives to a loop hint, also those whose meaning irlaw does not specify.

use super::text::{nearest, specified_names};
use irlaw_spec::hints::Name;

/// What a hint takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    Nothing,
    Boolean,
    Number,
    /// Any number of nodes or strings.
    Nodes,
}

const UNSPECIFIED: [(&str, Takes); 14] = [
    ("llvm.loop.mustprogress", Takes::Nothing),
    ("llvm.loop.parallel_accesses", Takes::Nodes),
    ("llvm.loop.pipeline.disable", Takes::Boolean),
    ("llvm.loop.pipeline.initiationinterval", Takes::Number),
    ("llvm.loop.unswitch.partial.disable", Takes::Nothing),
    ("llvm.loop.unswitch.injection.disable", Takes::Nothing),
    ("llvm.loop.unswitch.nontrivial.disable", Takes::Nothing),
    ("llvm.loop.peeled.count", Takes::Number),
    ("llvm.loop.isdistributed", Takes::Number),
    ("llvm.loop.vectorize.body", Takes::Number),
    ("llvm.loop.vectorize.epilogue", Takes::Number),
    ("llvm.loop.isvectorized.tailfoldingstyle", Takes::Nodes),
    // Polly reads these two.
    ("llvm.loop.id", Takes::Nodes),
    ("llvm.loop.distribute.loc", Takes::Nodes),
];

fn followups() -> Vec<String> {
    let names =
        irlaw_spec::hints::FOLLOWUPS.iter().flat_map(|it| [(it.pass, it.role), (it.pass, "all")]);
    names.map(|(pass, role)| format!("llvm.loop.{pass}.followup_{role}")).collect()
}

/// What the hint called `name` takes, or `None` if LLVM has no such hint. For a switch, that
/// depends on the dialect, and the answer is that of `final`.
pub(super) fn takes(name: &str) -> Option<Takes> {
    match Name::of(name) {
        Name::Enable(_) | Name::Disable(_) | Name::UnrollFull | Name::DisableNonforced => {
            Some(Takes::Nothing)
        }
        known if !known.is_class() => Some(Takes::Number),
        _ if irlaw_spec::hints::FOLLOWUPS.iter().any(|followup| followup.reads(name)) => {
            Some(Takes::Nodes)
        }
        _ => UNSPECIFIED.iter().find(|entry| entry.0 == name).map(|entry| entry.1),
    }
}

/// The real name that `name` is most likely a misspelling of.
pub(super) fn suggestion(name: &str) -> Option<String> {
    let followups = followups();
    let others =
        UNSPECIFIED.iter().map(|entry| entry.0).chain(followups.iter().map(String::as_str));
    nearest(name, specified_names().chain(others)).map(str::to_owned)
}
