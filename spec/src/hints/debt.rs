//! What a pass owes the loops that it makes, after LLVM's page "Code Transformation Metadata".
//!
//! A loop that is only moved, rotated, cloned or inlined is owed every hint that it had. A
//! transformation *consumes* the hints that were addressed to it, hands the others down, and leaves
//! a *mark*, which is a hint that keeps it from doing the same again. `disable_nonforced` is handed
//! down like any other hint. If the loop has a followup for the new loop, that replaces all of this.

use super::Transformation::{self, *};
use super::{FOLLOWUPS, Followup};

/// One kind of loop that a transformation makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Product {
    pub transformation: Transformation,
    /// As in the name of its followup, if it has one.
    pub role: &'static str,
    /// How the names begin that it need not inherit.
    consumes: &'static [&'static str],
    mark: Mark,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    None,
    Always(&'static str),
    /// Where it was not forced, the pass may instead leave the hints just as they are.
    IfForced(&'static str),
    /// The pass may always do so.
    IfConsuming(&'static str),
    Allowed(&'static str),
}

const UNROLLED: &str = "llvm.loop.unroll.disable";
const VECTORIZED: &str = "llvm.loop.isvectorized";
const EVERY_HINT: &[&str] = &[""];
const OF_UNROLL: &[&str] = &["llvm.loop.unroll."];
const OF_JAM: &[&str] = &["llvm.loop.unroll.", "llvm.loop.unroll_and_jam."];
const OF_VECTORIZE: &[&str] = &["llvm.loop.vectorize.", "llvm.loop.interleave.", VECTORIZED];
const OF_DISTRIBUTE: &[&str] = &["llvm.loop.distribute."];

const fn product(
    transformation: Transformation,
    role: &'static str,
    consumes: &'static [&'static str],
    mark: Mark,
) -> Product {
    Product { transformation, role, consumes, mark }
}

pub const PRODUCTS: [Product; 13] = [
    product(LicmVersioning, "version", &[], Mark::Always("llvm.loop.licm_versioning.disable")),
    // LLVM 22 marks these with `isdistributed`, and older versions do not.
    product(Distribute, "coincident", OF_DISTRIBUTE, Mark::None),
    product(Distribute, "sequential", OF_DISTRIBUTE, Mark::None),
    product(Distribute, "fallback", OF_DISTRIBUTE, Mark::None),
    product(Vectorize, "vectorized", OF_VECTORIZE, Mark::Always(VECTORIZED)),
    product(Vectorize, "epilogue", OF_VECTORIZE, Mark::Always(VECTORIZED)),
    product(UnrollAndJam, "outer", OF_JAM, Mark::IfForced(UNROLLED)),
    product(UnrollAndJam, "inner", &[], Mark::None),
    product(UnrollAndJam, "remainder_outer", EVERY_HINT, Mark::Allowed(UNROLLED)),
    product(UnrollAndJam, "remainder_inner", &[], Mark::None),
    product(Unroll, "unrolled", OF_UNROLL, Mark::IfForced(UNROLLED)),
    product(Unroll, "remainder", EVERY_HINT, Mark::Allowed(UNROLLED)),
    product(Unroll, "peeled", OF_UNROLL, Mark::IfConsuming(UNROLLED)),
];

impl Product {
    /// The first that the transformation makes.
    pub fn main(transformation: Transformation) -> Product {
        PRODUCTS
            .into_iter()
            .find(|it| it.transformation == transformation)
            .expect("each has a product")
    }

    pub fn consumes(self, name: &str) -> bool {
        self.consumes.iter().any(|it| name.starts_with(it))
    }

    pub fn followup(self) -> Option<Followup> {
        let name = self.transformation.name();
        FOLLOWUPS.into_iter().find(|it| it.pass == name && it.role == self.role)
    }

    /// Whether its followup stands among the hints of the loop around the one that it comes from.
    pub fn is_inner(self) -> bool {
        self.role.ends_with("inner")
    }
}

impl std::fmt::Display for Product {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{}", self.transformation.name(), self.role)
    }
}

/// Whether it is an estimate or a count that passes keep for themselves, and change at will.
pub fn is_bookkeeping(name: &str) -> bool {
    matches!(name, "llvm.loop.estimated_trip_count" | "llvm.loop.peeled.count")
}

/// Whether it is a mark that only passes write, and may add to any loop.
pub fn is_own_mark(name: &str) -> bool {
    let marks =
        ["unswitch.", "isdistributed", "isvectorized.", "vectorize.body", "vectorize.epilogue"];
    name.strip_prefix("llvm.loop.").is_some_and(|rest| marks.iter().any(|it| rest.starts_with(it)))
}

/// What a loop is owed, in hints of type `T`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Debt<T> {
    /// It must have these, and hints with the names of the marks.
    pub hints: Vec<T>,
    pub marks: Vec<&'static str>,
    /// It may have these, and hints with the names that are allowed.
    pub consumed: Vec<T>,
    pub allowed: Vec<&'static str>,
    /// A followup has replaced these, so it must not have them.
    pub replaced: Vec<T>,
}

impl<T: Clone> Debt<T> {
    /// For a loop that had `hints`, and that no transformation has touched.
    pub fn of(hints: Vec<T>) -> Self {
        let (marks, allowed) = Default::default();
        Debt { hints, marks, consumed: Vec::new(), allowed, replaced: Vec::new() }
    }

    /// Each debt with which the loop may become `product`. `followup` is the list that its
    /// [`Followup`] gives, if any.
    pub fn after<'a>(
        &self,
        product: Product,
        followup: Option<Vec<T>>,
        is_forced: bool,
        name: impl Fn(&T) -> &'a str,
    ) -> Vec<Self> {
        let mut debt = self.clone();
        // The vectorizer adds this one even to a followup.
        debt.allowed.extend(
            (product.transformation == Vectorize).then_some("llvm.loop.unroll.runtime.disable"),
        );
        if let Some(hints) = followup {
            debt.replaced.extend(std::mem::replace(&mut debt.hints, hints));
            debt.marks.clear();
            return vec![debt];
        }
        debt.consumed.extend(debt.hints.extract_if(.., |hint| product.consumes(name(hint))));
        debt.allowed.extend(debt.marks.extract_if(.., |mark| product.consumes(mark)));
        match product.mark {
            Mark::None => {}
            Mark::Allowed(mark) => debt.allowed.push(mark),
            Mark::Always(mark) | Mark::IfForced(mark) | Mark::IfConsuming(mark) => {
                debt.marks.push(mark)
            }
        }
        match product.mark {
            Mark::IfForced(_) if !is_forced => vec![self.clone(), debt],
            Mark::IfConsuming(_) => vec![self.clone(), debt],
            _ => vec![debt],
        }
    }
}
