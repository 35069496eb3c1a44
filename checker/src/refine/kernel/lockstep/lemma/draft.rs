//! Which expressions a lemma looks into, and which it takes as leaves.

use super::super::exposure::has_pointer;
use super::super::graph::{Graph, Id, Node};
use super::super::likeness::{Demands, word};
use irlaw_ir::{CastOp, DataLayout, Operation};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Write;

/// How many operations of each side a lemma looks into.
const MOST_OPERATIONS: usize = 40;
/// How often the target may use a leaf that may be undef.
const MOST_PICKS: usize = 6;
/// How deep a lemma looks into a fact.
const FACT_DEPTH: u32 = 4;

/// The expressions of one lemma.
pub struct Draft {
    pub roots: [Id; 2],
    pub facts: Vec<Id>,
    /// The operations that are looked into.
    pub opened: BTreeSet<Id>,
    /// What is taken as a leaf, and how many parameters it has.
    pub leaves: BTreeMap<Id, usize>,
}

impl Draft {
    /// The expressions nearest to `root`. Below one that `is_shared`, it goes `depth` levels at most.
    fn nearest(
        graph: &Graph,
        root: Id,
        depth: u32,
        is_shared: impl Fn(Id) -> bool,
    ) -> (Vec<Id>, FxHashSet<Id>) {
        let (mut opened, mut seen) = (Vec::new(), FxHashSet::from_iter([root]));
        let mut queue = VecDeque::from([(root, u32::MAX)]);
        while let Some((id, levels)) = queue.pop_front() {
            let levels = if is_shared(id) { levels.min(depth) } else { levels };
            if levels > 0 && opened.len() < MOST_OPERATIONS && graph.application(id).is_some() {
                opened.push(id);
                let new = graph.operands(id).iter().filter(|it| seen.insert(**it));
                queue.extend(new.map(|it| (*it, levels - 1)));
            }
        }
        seen.retain(|it| !matches!(graph.node(*it), Node::Constant(_)));
        (opened, seen)
    }

    pub fn new(
        graph: &Graph,
        layout: &DataLayout,
        roots: [Id; 2],
        demands: &Demands,
        facts: &[Id],
        depth: u32,
    ) -> Option<Draft> {
        let [old, new] = roots.map(|it| Self::nearest(graph, it, 0, |_| false).1);
        let (mut opened, mut seen) = (BTreeSet::new(), FxHashSet::default());
        for root in roots {
            let own =
                Self::nearest(graph, root, depth, |it| old.contains(&it) && new.contains(&it));
            opened.extend(own.0);
            seen.extend(own.1);
        }
        // Between two constants, only facts that contradict each other can help.
        let (mut kept, takes_all) = (Vec::new(), seen.is_empty());
        for &fact in facts.iter().filter(|_| depth > 0) {
            let own = Self::nearest(graph, fact, FACT_DEPTH.min(depth + 1), |_| true);
            if takes_all && kept.is_empty()
                || own.1.iter().any(|it| seen.contains(it)) && kept.len() < 8
            {
                kept.push(fact);
                opened.extend(own.0);
                seen.extend(own.1);
            }
        }
        // One evaluation of the target shows a value that the source lacks, and two show an undef.
        let compares_uses =
            demands[1].contains(&word("noundef")) && !demands[0].contains(&word("noundef"));
        let mut uses = BTreeMap::from_iter(kept.iter().chain(&roots).map(|it| (*it, 0usize)));
        uses.insert(roots[1], 1 + usize::from(compares_uses));
        for id in opened.iter().rev() {
            let Some(&own) = uses.get(id) else { continue };
            for operand in graph.operands(*id) {
                let count = uses.entry(*operand).or_default();
                *count = count.saturating_add(own.saturating_mul(graph.uses_of(*operand, *id)));
            }
        }
        opened.retain(|it| uses.contains_key(it));
        let mut leaves = BTreeMap::new();
        for (id, count) in uses.into_iter().filter(|it| !opened.contains(&it.0)) {
            match graph.node(id) {
                Node::Constant(_) => {}
                Node::Leaf(leaf) if leaf.attributes.contains(&word("noundef")) => {
                    _ = leaves.insert(id, 1)
                }
                _ if count > MOST_PICKS => return None,
                _ => _ = leaves.insert(id, count.max(1)),
            }
        }
        let draft = Draft { roots, facts: kept, opened, leaves };
        draft.keeps_provenance(graph, layout).then_some(draft)
    }

    /// A pair of functions may trade a pointer for one that it has found to have the same address. That
    /// is not so for all pointers of a larger function, where objects may be dead, or tagged `noalias`.
    fn keeps_provenance(&self, graph: &Graph, layout: &DataLayout) -> bool {
        let sees_address = |id: &Id| {
            graph.application(*id).is_some_and(|(form, operands)| match graph.operation(form) {
                Operation::ICmp { .. } => has_pointer(graph.ty(operands[0])),
                Operation::Cast { op, .. } => {
                    matches!(op, CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr)
                }
                _ => false,
            })
        };
        let [old, new] = self.roots.map(|it| graph.root(it, layout).0);
        let are_unrelated = [old, new].iter().all(|it| matches!(graph.node(*it), Node::Leaf(_)));
        !has_pointer(graph.ty(old))
            || old == new
            || !are_unrelated && !self.opened.iter().any(sees_address)
    }

    /// Lemmas with the same text are the same pair of functions.
    pub fn text(&self, graph: &Graph, demands: &Demands) -> String {
        let mut text = format!("{demands:?}");
        let numbers = FxHashMap::from_iter(self.leaves.keys().chain(&self.opened).zip(0..));
        let names =
            |ids: &[Id]| Vec::from_iter(ids.iter().map(|it| numbers.get(it).ok_or(*it).copied()));
        for (id, picks) in &self.leaves {
            _ = write!(text, "{picks} {} {:?};", graph.ty(*id), graph.attributes(*id));
        }
        for (form, operands) in self.opened.iter().filter_map(|it| graph.application(*it)) {
            _ = write!(text, "{form:?} {:?};", names(operands));
        }
        _ = write!(text, "{:?} {:?}", names(&self.facts), names(&self.roots));
        text
    }
}
