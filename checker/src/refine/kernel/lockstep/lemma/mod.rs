//! Whether one expression refines another, for any sets of values as their leaves.
//!
//! A lemma is a pair of functions whose parameters are leaves, or larger parts that are taken as
//! leaves. No parameter is undef. If the target uses a leaf `n` times, those uses pick at most `n`
//! values from its set, and the source may pick the same. So such a leaf is `n` parameters, of which
//! each use takes any: `select i1 undef, %first, %second`.

mod draft;
mod function;

use super::Prover;
use super::exposure::{has_pointer, has_promises};
use super::graph::{Graph, Id, Node};
use super::likeness::{Demands, implies, word};
use crate::refine::kernel::{Cases, Step};
use crate::refine::{Blocks, Options, Pair, Program, Verdict};
use draft::Draft;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How many of the latest facts are looked at.
const MOST_FACTS: usize = 24;
/// Attempts look so many levels into what the two sides share.
const DEPTHS: [u32; 3] = [0, 2, 6];

/// Conditions that are true, and neither undef nor poison. They are the latest, and those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Facts(usize);

pub struct Lemmas<'a> {
    pub graph: Graph,
    program: Program<'a>,
    has_promises: bool,
    options: Options,
    prover: Prover<'a>,
    /// Each fact, with those before it.
    facts: Vec<(Id, Facts)>,
    answers: FxHashMap<(Id, Id, Facts), bool>,
    /// By the text of the lemma.
    verdicts: FxHashMap<String, bool>,
    pub steps: BTreeSet<Step>,
}

impl<'a> Lemmas<'a> {
    pub fn new(program: Program<'a>, options: &Options, prover: Prover<'a>, graph: Graph) -> Self {
        let options = Options { undef_input: false, poison_input: true, ..options.clone() };
        let (facts, answers, verdicts, steps) = Default::default();
        let has_promises = has_promises(program.function);
        Lemmas { graph, program, has_promises, options, prover, facts, answers, verdicts, steps }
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

    /// To hand on poison breaks no promise about a pointer, and to hand on the pointer may. So under
    /// such promises, the target's pointer must be poison wherever the source's is.
    fn needs_both_ways(&self, value: Id) -> bool {
        self.has_promises && has_pointer(self.graph.ty(value))
    }

    /// Whether `new` may stand for `old` where the facts hold.
    pub fn refines(&mut self, old: Id, new: Id, facts: Facts) -> bool {
        self.one_way(old, new, facts)
            && (!self.needs_both_ways(old) || self.one_way(new, old, facts))
    }

    fn one_way(&mut self, old: Id, new: Id, facts: Facts) -> bool {
        if old == new || self.graph.ty(old) != self.graph.ty(new) {
            return old == new;
        } else if let Some(answer) = self.answers.get(&(old, new, facts)) {
            return *answer;
        }
        let answer = match facts == Facts::default() {
            true => self.by_parts(old, new, facts),
            false => self.one_way(old, new, Facts::default()) || self.by_parts(old, new, facts),
        };
        *self.answers.entry((old, new, facts)).or_insert(answer)
    }

    /// The same for an operand, which each side makes poison or undefined as its demands say.
    pub fn meets(&mut self, [old, new]: [Id; 2], demands: &Demands, facts: Facts) -> bool {
        let is_one_way = !self.needs_both_ways(old) || demands[0].contains(&word("noundef"));
        self.meets_one_way([old, new], demands, facts)
            && (is_one_way
                || self.meets_one_way([new, old], &[demands[1].clone(), demands[0].clone()], facts))
    }

    fn meets_one_way(&mut self, [old, new]: [Id; 2], demands: &Demands, facts: Facts) -> bool {
        let is_implied = demands[1].iter().all(|it| implies(&demands[0], it));
        is_implied && self.one_way(old, new, facts)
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
            if is_worthwhile && !offered.contains(operand) && self.one_way(*operand, *other, facts)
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
        let known = Vec::from_iter(self.each_fact(facts).take(MOST_FACTS).map(|it| it.0));
        depths.iter().any(|depth| {
            let Some(draft) = Draft::new(
                &self.graph,
                &self.program.module.layout,
                roots,
                demands,
                &known,
                *depth,
            ) else {
                return false;
            };
            let text = draft.text(&self.graph, demands);
            self.verdicts.get(&text).copied().unwrap_or_else(|| {
                let holds = self.prove(&draft, demands);
                *self.verdicts.entry(text).or_insert(holds)
            })
        })
    }

    fn prove(&mut self, draft: &Draft, demands: &Demands) -> bool {
        let [src, tgt] = [0, 1]
            .map(|side| draft.function(&self.graph, self.program.function, side, &demands[side]));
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
}
