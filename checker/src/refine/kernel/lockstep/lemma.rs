//! Whether one expression refines another, for any sets of values as their leaves.
//!
//! A lemma is a pair of functions whose parameters are leaves, or larger parts that are taken as
//! leaves. No parameter is undef. If the target uses a leaf `n` times, those uses pick at most `n`
//! values from its set, and the source may pick the same. So such a leaf is `n` parameters, of which
//! each use takes any: `select i1 undef, %first, %second`.

use super::Prover;
use super::graph::{Graph, Id, Ids, Node};
use super::likeness::{Demands, implies, word};
use crate::refine::kernel::{Cases, Step};
use crate::refine::{Blocks, Options, Pair, Program, Verdict};
use irlaw_ir::{
    Attribute, Attributes, Block, Body, Call, CastOp, Flags, Function, Instruction, LocalId,
    Operand, Operation, Parameter, Type, Value,
};
use irlaw_spec::shape::contains;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Write;

/// How many operations of each side a lemma looks into.
const MOST_OPERATIONS: usize = 40;
/// How often the target may use a leaf that may be undef.
const MOST_PICKS: usize = 6;
/// How many of the latest facts are looked at, and how deep into each.
const MOST_FACTS: usize = 24;
const FACT_DEPTH: u32 = 4;
/// Attempts look so many levels into what the two sides share.
const DEPTHS: [u32; 3] = [0, 2, 6];

/// Conditions that are true, and neither undef nor poison. They are the latest, and those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Facts(usize);

pub struct Lemmas<'a> {
    pub graph: Graph,
    program: Program<'a>,
    options: Options,
    prover: Prover<'a>,
    /// Each fact, with those before it.
    facts: Vec<(Id, Facts)>,
    answers: FxHashMap<(Id, Id, Facts), bool>,
    /// By the text of the lemma.
    verdicts: FxHashMap<String, bool>,
    pub steps: BTreeSet<Step>,
}

/// The expressions of one lemma.
struct Draft {
    roots: [Id; 2],
    facts: Vec<Id>,
    /// The operations that are looked into.
    opened: BTreeSet<Id>,
    /// What is taken as a leaf, and how many parameters it has.
    leaves: BTreeMap<Id, usize>,
}

impl<'a> Lemmas<'a> {
    pub fn new(program: Program<'a>, options: &Options, prover: Prover<'a>, graph: Graph) -> Self {
        let options = Options { undef_input: false, poison_input: true, ..options.clone() };
        let (facts, answers, verdicts, steps) = Default::default();
        Lemmas { graph, program, options, prover, facts, answers, verdicts, steps }
    }

    pub fn assume(&mut self, facts: Facts, condition: Id) -> Facts {
        if self.is_fact(facts, condition) {
            return facts;
        }
        self.facts.push((condition, facts));
        Facts(self.facts.len())
    }

    fn each_fact(&self, facts: Facts) -> impl Iterator<Item = &(Id, Facts)> {
        let latest = |facts: Facts| self.facts.get(facts.0.checked_sub(1)?);
        std::iter::successors(latest(facts), move |it| latest(it.1))
    }

    pub fn is_fact(&self, facts: Facts, condition: Id) -> bool {
        self.graph.bits(condition) == Some(&[1])
            || self.each_fact(facts).take(MOST_FACTS).any(|it| it.0 == condition)
    }

    /// The facts that both have from before they parted.
    pub fn common(&self, mut a: Facts, mut b: Facts) -> Facts {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.facts[later.0 - 1].1;
        }
        a
    }

    /// Whether `new` refines `old` where the facts hold.
    pub fn refines(&mut self, old: Id, new: Id, facts: Facts) -> bool {
        if old == new || self.graph.ty(old) != self.graph.ty(new) {
            return old == new;
        } else if let Some(answer) = self.answers.get(&(old, new, facts)) {
            return *answer;
        }
        let answer = match facts == Facts::default() {
            true => self.by_parts(old, new, facts),
            false => self.refines(old, new, Facts::default()) || self.by_parts(old, new, facts),
        };
        *self.answers.entry((old, new, facts)).or_insert(answer)
    }

    /// The same for an operand, which each side makes poison or undefined as its demands say.
    pub fn meets(&mut self, [old, new]: [Id; 2], demands: &Demands, facts: Facts) -> bool {
        let is_implied = demands[1].iter().all(|it| implies(&demands[0], it));
        is_implied && self.refines(old, new, facts)
            || self.graph.ty(old) == self.graph.ty(new)
                && demands.iter().any(|it| !it.is_empty())
                && self.as_lemma([old, new], demands, facts, &DEPTHS)
    }

    /// Whether a condition is true where the facts hold, and neither undef nor poison.
    pub fn follows(&mut self, condition: Id, facts: Facts) -> bool {
        let truth = self.graph.truth(true);
        self.is_fact(facts, condition)
            || self.as_lemma([truth, condition], &Demands::default(), facts, &DEPTHS)
    }

    /// Puts operands of `new` in the place of those of `old` that they refine. A lemma does the rest.
    fn by_parts(&mut self, old: Id, new: Id, facts: Facts) -> bool {
        let none = Demands::default();
        let forms = [old, new].map(|it| self.graph.application(it).map(|it| (it.0, it.1.clone())));
        let [Some((form, mut operands)), Some((own_form, offered))] = forms else {
            return self.as_lemma([old, new], &none, facts, &DEPTHS);
        };
        if form != own_form && self.as_lemma([old, new], &none, facts, &DEPTHS[..1]) {
            return true;
        }
        for (operand, other) in operands.iter_mut().zip(&offered) {
            let is_computed =
                [*operand, *other].iter().any(|it| self.graph.application(*it).is_some());
            let is_constant = [*operand, *other]
                .iter()
                .any(|it| matches!(self.graph.node(*it), Node::Constant(_)));
            let is_worthwhile = form == own_form || is_computed && !is_constant;
            if is_worthwhile && !offered.contains(operand) && self.refines(*operand, *other, facts)
            {
                *operand = *other;
            }
        }
        let nearer = self.graph.apply(form, operands);
        nearer == new
            || self.as_lemma([nearer, new], &none, facts, &DEPTHS)
            || nearer != old && self.as_lemma([old, new], &none, facts, &DEPTHS)
    }

    fn as_lemma(
        &mut self,
        roots: [Id; 2],
        demands: &Demands,
        facts: Facts,
        depths: &[u32],
    ) -> bool {
        depths.iter().any(|depth| {
            let Some(draft) = self.draft(roots, demands, facts, *depth) else { return false };
            let text = self.text(&draft, demands);
            self.verdicts.get(&text).copied().unwrap_or_else(|| {
                let holds = self.prove(&draft, demands);
                *self.verdicts.entry(text).or_insert(holds)
            })
        })
    }

    /// The expressions nearest to `root`. Below one that `is_shared`, it goes `depth` levels at most.
    fn nearest(
        &self,
        root: Id,
        depth: u32,
        is_shared: impl Fn(Id) -> bool,
    ) -> (Vec<Id>, FxHashSet<Id>) {
        let (mut opened, mut seen) = (Vec::new(), FxHashSet::from_iter([root]));
        let mut queue = VecDeque::from([(root, u32::MAX)]);
        while let Some((id, levels)) = queue.pop_front() {
            let levels = if is_shared(id) { levels.min(depth) } else { levels };
            if levels > 0 && opened.len() < MOST_OPERATIONS && self.graph.application(id).is_some()
            {
                opened.push(id);
                let new = self.graph.operands(id).iter().filter(|it| seen.insert(**it));
                queue.extend(new.map(|it| (*it, levels - 1)));
            }
        }
        seen.retain(|it| !matches!(self.graph.node(*it), Node::Constant(_)));
        (opened, seen)
    }

    fn draft(&self, roots: [Id; 2], demands: &Demands, facts: Facts, depth: u32) -> Option<Draft> {
        let graph = &self.graph;
        let [old, new] = roots.map(|it| self.nearest(it, 0, |_| false).1);
        let (mut opened, mut seen) = (BTreeSet::new(), FxHashSet::default());
        for root in roots {
            let own = self.nearest(root, depth, |it| old.contains(&it) && new.contains(&it));
            opened.extend(own.0);
            seen.extend(own.1);
        }
        // Between two constants, only facts that contradict each other can help.
        let (mut kept, takes_all) = (Vec::new(), seen.is_empty());
        for &(fact, _) in self.each_fact(facts).take(if depth == 0 { 0 } else { MOST_FACTS }) {
            let own = self.nearest(fact, FACT_DEPTH.min(depth + 1), |_| true);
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
        self.keeps_provenance(&draft).then_some(draft)
    }

    /// A pair of functions may trade a pointer for one that it has found to have the same address. That
    /// is not so for all pointers of a larger function, where objects may be dead, or tagged `noalias`.
    fn keeps_provenance(&self, draft: &Draft) -> bool {
        let (graph, layout) = (&self.graph, &self.program.module.layout);
        let has_pointer = |ty: &Type| contains(ty, &|it| matches!(it, Type::Ptr(_)));
        let sees_address = |id: &Id| {
            graph.application(*id).is_some_and(|(form, operands)| match graph.operation(form) {
                Operation::ICmp { .. } => has_pointer(graph.ty(operands[0])),
                Operation::Cast { op, .. } => {
                    matches!(op, CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr)
                }
                _ => false,
            })
        };
        let [old, new] = draft.roots.map(|it| graph.root(it, layout).0);
        let are_unrelated = [old, new].iter().all(|it| matches!(graph.node(*it), Node::Leaf(_)));
        !has_pointer(graph.ty(old))
            || old == new
            || !are_unrelated && !draft.opened.iter().any(sees_address)
    }

    /// Lemmas with the same text are the same pair of functions.
    fn text(&self, draft: &Draft, demands: &Demands) -> String {
        let (graph, mut text) = (&self.graph, format!("{demands:?}"));
        let numbers = FxHashMap::from_iter(draft.leaves.keys().chain(&draft.opened).zip(0..));
        let names =
            |ids: &[Id]| Vec::from_iter(ids.iter().map(|it| numbers.get(it).ok_or(*it).copied()));
        for (id, picks) in &draft.leaves {
            _ = write!(text, "{picks} {} {:?};", graph.ty(*id), self.attributes(*id));
        }
        for (form, operands) in draft.opened.iter().filter_map(|it| graph.application(*it)) {
            _ = write!(text, "{form:?} {:?};", names(operands));
        }
        _ = write!(text, "{:?} {:?}", names(&draft.facts), names(&draft.roots));
        text
    }

    fn attributes(&self, id: Id) -> &[Attribute] {
        if let Node::Leaf(leaf) = self.graph.node(id) { &leaf.attributes } else { &[] }
    }

    fn prove(&mut self, draft: &Draft, demands: &Demands) -> bool {
        let [src, tgt] = [0, 1].map(|side| self.function(draft, side, &demands[side]));
        let pair = Pair {
            src: Program { function: &src, ..self.program },
            tgt: Program { function: &tgt, ..self.program },
        };
        let mut cases = Cases::new(pair, &self.options);
        let is_closed = (self.prover)(&cases).is_some_and(|holds| cases.close(holds).is_ok());
        match is_closed.then(|| cases.finish(false, Blocks::default())) {
            Some(Ok(Verdict::Proved(proof))) => {
                self.steps.extend(proof.into_steps());
                true
            }
            _ => false,
        }
    }

    /// The source or the target of a lemma. Only the source assumes the facts.
    fn function(&self, draft: &Draft, side: usize, demands: &[Attribute]) -> Function {
        let (graph, whole) = (&self.graph, self.program.function);
        let local = |ty: &Type, index: usize| Operand {
            ty: ty.clone(),
            value: Value::Local(LocalId(index as u32)),
        };
        let mut parameters = Vec::new();
        for (id, picks) in &draft.leaves {
            let (ty, attributes) =
                (graph.ty(*id).clone(), Attributes::new(self.attributes(*id).to_vec()));
            parameters.extend(vec![
                Parameter {
                    name: Default::default(),
                    ty,
                    attributes,
                    span: whole.span
                };
                *picks
            ]);
        }
        let (mut instructions, mut values) = (Vec::new(), FxHashMap::default());
        let mut add = |ty: &Type, operation: Operation| {
            let (name, attachments) = Default::default();
            instructions.push(Instruction {
                name,
                ty: ty.clone(),
                operation,
                attachments,
                span: whole.span,
            });
            local(ty, parameters.len() + instructions.len() - 1)
        };
        let mut next = 0..;
        for (id, picks) in &draft.leaves {
            let all = next.by_ref().take(*picks).map(|index| local(graph.ty(*id), index));
            let any = all.reduce(|first, second| {
                let operands =
                    Box::new([Operand { ty: Type::Int(1), value: Value::Undef }, first, second]);
                add(graph.ty(*id), Operation::Select { flags: Flags::NONE, operands })
            });
            values.extend(any.map(|it| (*id, it)));
        }
        let value = |values: &FxHashMap<Id, Operand>, id: Id| match graph.node(id) {
            Node::Constant(value) => Operand { ty: graph.ty(id).clone(), value: value.clone() },
            _ => values[&id].clone(),
        };
        let facts = if side == 0 { &draft.facts[..] } else { &[] };
        let mut needed = FxHashSet::from_iter(facts.iter().chain([&draft.roots[side]]));
        for id in draft.opened.iter().rev() {
            if needed.contains(id) {
                needed.extend(graph.operands(*id));
            }
        }
        for id in draft.opened.iter().filter(|it| needed.contains(it)) {
            let Some((form, operands)): Option<(_, &Ids)> = graph.application(*id) else {
                continue;
            };
            let (mut operation, mut operands) = (graph.operation(form).clone(), operands.iter());
            operation.each_operand_mut(|it| {
                *it = operands.next().map_or(it.clone(), |id| value(&values, *id))
            });
            values.insert(*id, add(graph.ty(*id), operation));
        }
        for fact in facts {
            add(
                &Type::Void,
                Operation::Call(Box::new(Call::plain("llvm.assume", [value(&values, *fact)]))),
            );
        }
        add(&Type::Void, Operation::Ret(Some(value(&values, draft.roots[side]))));
        let blocks = vec![Block { name: Default::default(), instructions: 0..instructions.len() }];
        let null =
            irlaw_spec::environment::null_is_valid(whole).then(|| word("null_pointer_is_valid"));
        Function {
            name: "lemma".into(),
            linkage: Default::default(),
            convention: Default::default(),
            result: graph.ty(draft.roots[side]).clone(),
            return_attributes: Attributes::new(demands.to_vec()),
            parameters,
            variadic: false,
            attributes: Attributes::new(Vec::from_iter(null)),
            clauses: Default::default(),
            address_space: whole.address_space,
            attachments: Default::default(),
            body: Some(Body { blocks, instructions }),
            span: whole.span,
        }
    }
}
