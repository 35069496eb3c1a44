//! Which transformations may have made each heir of a loop. A mark alone is no sign of unrolling,
//! since a user's `unroll.disable` that has leaked looks the same.

use super::item::{Item, hints};
use super::shape::{Shape, names, unrolled_from};
use crate::hints::loops::Loop;
use crate::hints::matching::{is_numbered, suffixes};
use irlaw_spec::hints::Transformation::{self, *};
use irlaw_spec::hints::{Dialect, PRODUCTS, Product};

/// That one transformation may have made a loop.
#[derive(Clone)]
pub(super) struct Sign {
    /// What it may have made it as, the likeliest first.
    pub products: Vec<Product>,
    /// Whether the loop cannot be an untouched copy.
    pub is_sure: bool,
    pub has_lanes: bool,
}

/// A loop, as far as it matters here.
pub(super) struct Member<'a, 'm> {
    pub found: &'a Loop<'m>,
    pub items: &'a [Item],
    pub shape: Shape,
}

impl Member<'_, '_> {
    fn has(&self, name: &str) -> bool {
        self.items.iter().any(|it| it.name.strip_prefix("llvm.loop.") == Some(name))
    }
}

/// A loop and its heirs.
pub(super) struct Family<'a, 'm> {
    pub origin: Member<'a, 'm>,
    pub heirs: Vec<Member<'a, 'm>>,
    pub dialect: Dialect,
    /// What the one pass in between is for, if that is known.
    pub purpose: Option<Transformation>,
    pub is_one_pass: bool,
    /// Whether the loop around the origin has been unrolled and jammed.
    pub is_jammed: bool,
}

impl Family<'_, '_> {
    /// The signs for each heir, in the order of LLVM's pipeline.
    pub fn signs(&self) -> Vec<Vec<Sign>> {
        let any = |test: &dyn Fn(&Member) -> bool| self.heirs.iter().any(test);
        let is_distributed = any(&|it| self.is_partition(it)) || self.is_split();
        let (is_vectorized, is_unrolled) = (
            any(&|it| self.may_be_vector(it)),
            any(&|it| self.may_be_unrolled(it) || self.is_faster(it) && !self.is_vector(it)),
        );
        let has_vector_loop = any(&|it| self.is_vector(it));
        let of_heir = |heir: &Member| {
            let all = [
                self.versioning(heir),
                is_distributed.then(|| self.distribution(heir)),
                is_vectorized.then(|| self.vectorization(heir, has_vector_loop)),
                self.is_jammed.then(|| sign(UnrollAndJam, &["inner", "remainder_inner"], false)),
                self.unrolling(heir, is_unrolled),
                // A followup may ask for more.
                (is_unrolled
                    && !self.is_one_pass
                    && self.unroll_followups().next().is_some()
                    && !self.is_vector(heir))
                .then(|| sign(Unroll, &["unrolled"], false)),
            ];
            let fits = |it: &Sign| {
                self.purpose.is_none_or(|purpose| purpose == it.products[0].transformation)
            };
            all.into_iter().flatten().filter(fits).collect()
        };
        self.heirs.iter().map(of_heir).collect()
    }

    fn gains(&self, heir: &Member, name: &str) -> bool {
        heir.has(name) && !self.origin.has(name)
    }

    /// Whether the heir's header has this suffix more often than the origin's.
    fn is_called(&self, heir: &Member, suffix: &str) -> bool {
        let count = |it: &Member| suffixes(it.found.header).filter(|it| *it == suffix).count();
        count(heir) > count(&self.origin)
    }

    fn is_asked_for(&self, transformation: Transformation) -> bool {
        self.purpose == Some(transformation)
            || transformation.is_forced(self.dialect, &hints(self.origin.items)).is_surely(true)
    }

    fn versioning(&self, heir: &Member) -> Option<Sign> {
        let is_sure =
            self.purpose == Some(LicmVersioning) || self.gains(heir, "licm_versioning.disable");
        (is_sure && self.heirs.iter().any(|it| self.is_called(it, "lver")))
            .then(|| sign(LicmVersioning, &["version"], true))
    }

    fn is_partition(&self, heir: &Member) -> bool {
        self.is_called(heir, "ldist") || self.gains(heir, "isdistributed")
    }

    /// Whether two heirs run one after the other, each with a part of the work.
    fn is_split(&self) -> bool {
        let parts = || {
            self.heirs.iter().filter(|it| it.shape.work < self.origin.shape.work).map(|it| it.found)
        };
        let leads = |a: &Loop, b: &Loop| {
            std::ptr::eq(a.function, b.function)
                && !a.contains(b.header_block())
                && a.cfg.dominates(a.header_block(), b.header_block())
        };
        self.is_asked_for(Distribute) && parts().any(|a| parts().any(|b| leads(a, b)))
    }

    fn distribution(&self, heir: &Member) -> Sign {
        let roles: &[&str] = match self.is_called(heir, "lver") {
            true => &["fallback"],
            false => &["coincident", "sequential", "fallback"],
        };
        sign(Distribute, roles, self.is_partition(heir) || self.purpose == Some(Distribute))
    }

    fn is_faster(&self, heir: &Member) -> bool {
        heir.shape.is_faster_than(&self.origin.shape)
    }

    fn is_wider(&self, heir: &Member) -> bool {
        heir.shape.lanes > self.origin.shape.lanes
    }

    fn is_vector(&self, heir: &Member) -> bool {
        let is_body = |it: &Member| it.found.header.contains("vector.body");
        let is_named = is_body(heir)
            && (!is_body(&self.origin)
                || self.purpose == Some(Vectorize)
                    && heir.found.header != self.origin.found.header);
        is_named || self.is_wider(heir) && self.gains(heir, "isvectorized")
    }

    /// Whether the function has gained lanes or the vectorizer's blocks. Its loop may be folded away.
    fn has_vector_code(&self, heir: &Member) -> bool {
        let count = |it: &Member| {
            let blocks =
                it.found.body.blocks.iter().filter(|it| {
                    it.name.starts_with("vector.") || it.name.starts_with("middle.block")
                });
            blocks.count()
                + it.found.body.instructions.iter().filter(|it| it.ty.scalar() != &it.ty).count()
        };
        count(heir) > count(&self.origin)
    }

    /// Lanes alone are no sign: the SLP vectorizer makes them too.
    fn may_be_vector(&self, heir: &Member) -> bool {
        self.is_vector(heir)
            || self.gains(heir, "isvectorized")
                && (self.is_faster(heir) || self.has_vector_code(heir))
            || self.is_wider(heir) && self.is_faster(heir)
    }

    fn vectorization(&self, heir: &Member, has_vector_loop: bool) -> Sign {
        let found = match self.is_vector(heir) {
            // An epilogue may have lanes too.
            true if heir.found.header.starts_with("vec.epilog") => {
                sign(Vectorize, &["epilogue", "vectorized"], true)
            }
            true => sign(Vectorize, &["vectorized"], true),
            false if self.is_faster(heir) && !has_vector_loop => {
                sign(Vectorize, &["vectorized", "epilogue"], false)
            }
            false => {
                sign(Vectorize, &["epilogue"], has_vector_loop && self.purpose == Some(Vectorize))
            }
        };
        // The SLP vectorizer may give lanes to a loop that is only interleaved.
        let is_widened = |name: &&str| name.starts_with("wide.") || name.starts_with("vec.ind");
        let is_its_work = self.purpose.is_some() || names(heir.found).iter().any(is_widened);
        Sign { has_lanes: self.is_wider(heir) && is_its_work, ..found }
    }

    /// For each of the heir's names that the unroller gives to a copy, whether the heir has the
    /// original too. An inner loop of an unrolled one has such names, but only those of one turn.
    fn copies(&self, heir: &Member) -> Vec<bool> {
        let (old, new) = (names(self.origin.found), names(heir.found));
        let stems = new.iter().filter(|it| !old.contains(*it)).filter_map(|it| unrolled_from(it));
        stems.filter(|it| old.contains(it)).map(|it| new.contains(it)).collect()
    }

    fn is_unrolled(&self, heir: &Member) -> bool {
        let (earlier, later) = (&self.origin.shape, &heir.shape);
        // Other passes number names too.
        let has_copies = later.size > earlier.size
            && self.copies(heir).contains(&true)
            && (self.purpose.is_some()
                || later.is_faster_than(earlier)
                || self.copies(heir).len() > 2);
        let does_more =
            earlier.work > 0 && later.work >= 2 * earlier.work && later.is_faster_than(earlier);
        // Runtime unrolling names its counter, even where nothing else has a name.
        let counters =
            |it: &Member| names(it.found).iter().filter(|it| it.starts_with("niter")).count();
        let has_counter =
            counters(&self.origin) == 0 && counters(heir) > 0 && !self.is_vector(heir);
        !self.is_jammed && has_copies || has_counter || does_more && !self.may_be_vector(heir)
    }

    fn unroll_followups(&self) -> impl Iterator<Item = &Item> {
        self.origin
            .items
            .iter()
            .filter(|it| it.name.starts_with("llvm.loop.unroll") && it.name.contains(".followup_"))
    }

    /// Whether the heir has a hint from one of those. A vector loop is faster with no unrolling.
    fn has_unroll_offer(&self, heir: &Member) -> bool {
        self.unroll_followups().any(|it| it.operands.iter().any(|hint| heir.items.contains(hint)))
    }

    fn may_be_unrolled(&self, heir: &Member) -> bool {
        let (earlier, later) = (&self.origin.shape, &heir.shape);
        let has_grown = later.is_faster_than(earlier) || 2 * later.size >= 3 * earlier.size;
        let has_followup = self.unroll_followups().next().is_some();
        let is_marked = self.gains(heir, "unroll.disable");
        let is_asked = self.is_asked_for(Unroll) || self.is_asked_for(UnrollAndJam);
        // Copies of a body that does nothing leave no trace.
        let has_changed =
            later.size > earlier.size || later.work == 0 || !self.copies(heir).is_empty();
        self.is_unrolled(heir)
            || has_grown && is_marked
            || has_followup
                && later.is_faster_than(earlier)
                && (!self.is_vector(heir) || self.has_unroll_offer(heir))
            || (is_marked || has_followup && self.purpose.is_some()) && is_asked && has_changed
    }

    /// Plain unrolling copies each inner loop, and jamming makes one of them again.
    pub fn is_jam(&self, heir: &Member) -> bool {
        let inner = [&self.origin, heir].map(|it| it.found.children.len());
        inner[0] > 0
            && inner[0] == inner[1]
            && self.may_be_unrolled(heir)
            && (self.is_asked_for(UnrollAndJam) || self.purpose.is_none() && self.is_unrolled(heir))
    }

    fn unrolling(&self, heir: &Member, is_unrolled: bool) -> Option<Sign> {
        let is_named = self.is_called(heir, "epil") || self.is_called(heir, "prol");
        let is_original =
            !is_numbered(heir.found.header) && heir.found.header == self.origin.found.header;
        let is_remainder = match is_unrolled {
            true => {
                is_named
                    || !is_original
                        && (self.gains(heir, "unroll.disable") || self.purpose.is_some())
            }
            false => is_named && self.heirs.len() == 1 && !self.is_jammed,
        };
        let (is_jam, is_main) =
            (self.heirs.iter().any(|it| self.is_jam(it)), self.may_be_unrolled(heir));
        let (transformation, roles): (_, &[&str]) =
            match (is_main, is_named && !self.is_unrolled(heir)) {
                (true, true) if is_jam => (UnrollAndJam, &["remainder_outer"]),
                (true, true) => (Unroll, &["remainder", "unrolled"]),
                (true, false) if self.is_jam(heir) => (UnrollAndJam, &["outer"]),
                (true, false) => (Unroll, &["unrolled"]),
                _ if is_remainder && is_jam => (UnrollAndJam, &["remainder_outer"]),
                _ if is_remainder => (Unroll, &["remainder"]),
                _ => return self.peeling(heir),
            };
        Some(sign(transformation, roles, self.is_unrolled(heir) || is_remainder && is_named))
    }

    /// Loop fusion peels too, and no hint speaks to it.
    fn peeling(&self, heir: &Member) -> Option<Sign> {
        let is_peeled = |it: &Member| {
            let entries = it.found.cfg.predecessors(it.found.header_block()).iter();
            entries.map(|block| it.found.block_name(*block)).any(|it| it.contains(".peel"))
        };
        let is_new = is_peeled(heir)
            && !is_peeled(&self.origin)
            && (self.purpose.is_some() || !self.is_one_pass);
        let is_forbidden =
            Unroll.is_forbidden(self.dialect, &hints(self.origin.items), false).is_surely(true);
        (is_new || self.purpose == Some(Unroll) && self.gains(heir, "unroll.disable"))
            .then(|| sign(Unroll, &["peeled"], is_new && is_forbidden))
    }
}

fn sign(transformation: Transformation, roles: &[&str], is_sure: bool) -> Sign {
    let product = |role: &&str| {
        PRODUCTS.into_iter().find(|it| it.transformation == transformation && it.role == *role)
    };
    Sign { products: roles.iter().filter_map(product).collect(), is_sure, has_lanes: false }
}
