//! A run that never ends. Each turn runs a block of the source, so where the target goes on for ever,
//! the source does too, with the same calls. That is a refinement, unless the target promises to
//! make progress and the source does not.

use super::{Closed, Cut, Induction, Obstacle, Route, beyond};
use crate::refine::Side;
use crate::refine::kernel::{Refusal, require};
use irlaw_ir::{BlockId, CastOp, Instruction, MetadataKind, Module, Operation, Type};
use irlaw_spec::call::{callee_name, is_opaque};
use irlaw_spec::promise::Promises;
use irlaw_spec::shape::contains;
use irlaw_symbolic::Until;

/// Whether a latch's branch has `llvm.loop.mustprogress`.
pub fn promises_progress(module: &Module, branch: &Instruction) -> bool {
    let ids = branch.attachments.iter().filter(|it| it.kind == "llvm.loop");
    let hints = ids.filter_map(|it| module.tuple(&it.node)).flatten();
    let mut names = hints.filter_map(|it| module.tuple(it)?.first());
    names.any(
        |it| matches!(&it.kind, MetadataKind::String(name) if name == "llvm.loop.mustprogress"),
    )
}

impl Induction<'_> {
    /// For each latch of a loop, whether it has `llvm.loop.mustprogress`.
    fn latches_promise(&self, side: Side, index: usize) -> impl Iterator<Item = bool> {
        let (module, outline) = (self.pair.side(side).module, self.outline(side));
        let latches = outline.cfg().loops()[index].latches.iter();
        latches.map(move |latch| promises_progress(module, outline.body.terminator(*latch)))
    }

    /// Whether a loop of the source must end and leaves no trace but its values. It is in no other
    /// loop, so that a leg runs it once at most.
    pub fn is_idle(&self, header: BlockId) -> bool {
        let (outline, function) = (self.outline(Side::Src), self.pair.src.function);
        let cfg = outline.cfg();
        let Some(index) = cfg.loop_of(header).filter(|it| cfg.loops()[*it].header == header) else {
            return false;
        };
        // What makes a number of a pointer exposes it, to callees and to `inttoptr`.
        let may_expose = self.setup.env.unknown_calls || self.setup.env.wild_pointers;
        let is_idle = |it: &Instruction| match &it.operation {
            Operation::Store { .. } | Operation::Alloca { .. } | Operation::Other { .. } => false,
            Operation::Load { access, .. } => !may_expose && !access.volatile && !access.atomic,
            Operation::Cast { op: CastOp::PtrToInt | CastOp::Bitcast, .. } => !may_expose,
            Operation::Call(call) => {
                let (name, promises) =
                    (callee_name(call), Promises::of_call(self.pair.src.module, call));
                let takes_pointer = call
                    .arguments
                    .iter()
                    .any(|it| contains(&it.0.ty, &|ty| matches!(ty, Type::Ptr(_))));
                let leaves_a_trace = promises.writes() || may_expose && takes_pointer;
                name.starts_with("llvm.") && !is_opaque(name) && !leaves_a_trace
            }
            _ => true,
        };
        let blocks = cfg.reverse_post_order().iter().filter(|it| cfg.loop_contains(index, **it));
        let must_end = function.attributes.has("mustprogress")
            || function.attributes.has("willreturn")
            || self.latches_promise(Side::Src, index).all(|it| it);
        must_end
            && cfg.loops()[index].parent.is_none()
            && blocks.flat_map(|it| outline.body.block(*it)).all(is_idle)
    }

    /// Has the source run only the last turn of each loop that `route` skips, with any values for its
    /// phis. Such a loop is undefined if it has no last turn.
    pub(super) fn skipping(&self, route: &Route) -> Result<Route, Obstacle> {
        let (mut route, outline) = (route.clone(), self.outline(Side::Src));
        for &header in &route.course.skipped {
            let index = outline.cfg().loop_of(header);
            let stops_inside = matches!(route.course.until, Until::Turn(block, _) if outline.nest(block).any(|it| Some(it) == index));
            require(self.is_idle(header) && !stops_inside, Refusal::MisfitRelation)?;
            route.course.replaced.extend(outline.phis(header).map(|it| (it, self.any_value(it))));
        }
        Ok(route)
    }

    pub(super) fn check_progress(&self, legs: &[Closed]) -> Result<(), Obstacle> {
        let functions = [self.pair.src.function, self.pair.tgt.function];
        let [old_ends, new_ends] = functions.map(|it| Promises::of_function(it).always_ends);
        let [old_must, new_must] = functions.map(|it| it.attributes.has("mustprogress"));
        let (src, tgt) = (self.outline(Side::Src).cfg(), self.outline(Side::Tgt).cfg());
        for index in 0..tgt.loops().len() {
            let is_inside = |cut: &Cut| {
                cut.relation().is_some_and(|it| tgt.loop_contains(index, it.points[1].block))
            };
            let own = legs
                .iter()
                .filter(|it| is_inside(&it.from) && it.to.as_deref().is_some_and(is_inside));
            let blocks = Vec::<BlockId>::from_iter(own.flat_map(|it| it.blocks.iter().copied()));
            // Between two cuts in a loop of the source, a run cannot be outside that loop and get back
            // without a turn of a loop around it.
            let stays_in = |outer: usize| {
                let mut cuts = legs
                    .iter()
                    .filter(|it| is_inside(&it.from))
                    .filter_map(|it| it.from.relation());
                let mut around = self.outline(Side::Src).nest(src.loops()[outer].header).skip(1);
                cuts.all(|it| src.loop_contains(outer, it.points[0].block))
                    && around.all(|it| !blocks.contains(&src.loops()[it].header))
            };
            let is_kept = || {
                old_must
                    || (0..src.loops().len())
                        .any(|it| self.latches_promise(Side::Src, it).all(|it| it) && stays_in(it))
            };
            let promises = new_must || self.latches_promise(Side::Tgt, index).any(|it| it);
            if !blocks.is_empty() && !old_ends && (new_ends || promises && !is_kept()) {
                return beyond("a promise of progress that the target adds");
            }
        }
        Ok(())
    }
}
