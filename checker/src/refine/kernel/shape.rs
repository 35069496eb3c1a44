//! Obligations that are equal up to the names of their variables are solved once.
//!
//! A *leaf* is a variable or a use of an input function. A *shape* is an obligation and some
//! hypotheses, with numbers for their leaves. If it is impossible with free leaves, so is each
//! obligation of that shape.

use irlaw_smt::{Args, Bits, Head, Op, Term};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex};

/// Terms, operands first, and which of them are asserted. A leaf has no head.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Shape {
    nodes: Vec<(Option<Head>, u32)>,
    /// For each node in turn, its number of operands and then those.
    operands: Vec<u32>,
    assertions: Vec<u32>,
}

/// A shape that is being made.
#[derive(Default)]
pub struct Draft {
    shape: Shape,
    numbers: FxHashMap<Term, u32>,
    leaves: Vec<Term>,
}

impl Draft {
    pub fn leaves(&self) -> &[Term] {
        &self.leaves
    }

    pub fn has(&self, term: Term) -> bool {
        self.numbers.contains_key(&term)
    }

    pub(super) fn assert(&mut self, root: Term) {
        let (Draft { shape, numbers, leaves }, mut stack) = (self, vec![(root, false)]);
        while let Some((term, expanded)) = stack.pop() {
            if numbers.contains_key(&term) {
                continue;
            }
            let operands = if term.op().is_some() { term.args() } else { Args::new() };
            if expanded || operands.is_empty() {
                let is_leaf = term.symbol().is_some();
                leaves.extend(is_leaf.then_some(term));
                shape.nodes.push(((!is_leaf).then(|| term.head()), term.width()));
                shape.operands.push(operands.len() as u32);
                shape.operands.extend(operands.iter().map(|operand| numbers[operand]));
                numbers.insert(term, numbers.len() as u32);
            } else {
                stack.push((term, true));
                stack.extend(operands.into_iter().rev().map(|operand| (operand, false)));
            }
        }
        shape.assertions.push(numbers[&root]);
    }
}

impl Shape {
    /// The shape as terms. A choice between two leaves that nothing else uses is any value, as an
    /// argument that may be undef is, and so a leaf itself.
    /// Those of `leaves` that are variables stand for themselves, so that a model says something of them.
    pub fn build(&self, leaves: &[Term], variable: impl Fn(u32) -> Term) -> Vec<Term> {
        let mut rest = &self.operands[..];
        let operands = Vec::from_iter(self.nodes.iter().map(|_| {
            let own;
            (own, rest) = rest[1..].split_at(rest[0] as usize);
            own
        }));
        let mut users = vec![0; self.nodes.len()];
        operands
            .iter()
            .copied()
            .flatten()
            .chain(&self.assertions)
            .for_each(|at| users[*at as usize] += 1);
        let is_free = |at: &u32| self.nodes[*at as usize].0.is_none() && users[*at as usize] == 1;
        let (mut terms, mut leaves) = (Vec::<Term>::new(), leaves.iter().copied());
        for ((head, width), operands) in self.nodes.iter().zip(&operands) {
            terms.push(match head {
                Some(Head::Constant(value)) => Term::constant(value.clone()),
                Some(Head::Op(op)) if *op != Op::Ite || !operands[1..].iter().all(is_free) => {
                    Term::raw(*op, &Args::from_iter(operands.iter().map(|at| terms[*at as usize])))
                }
                Some(_) => terms[operands[2] as usize],
                None => {
                    leaves.next().filter(|it| it.arity() == 0).unwrap_or_else(|| variable(*width))
                }
            });
        }
        self.assertions.iter().map(|at| terms[*at as usize]).collect()
    }
}

/// The shapes that have been decided, for all pairs and threads: whether each is impossible.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<Arc<Shape>, bool>>);

impl Cache {
    /// Larger shapes are not kept, since they seldom come again.
    const LARGEST: usize = 2000;
    const MOST: usize = 50_000;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ShapeId(usize);

/// The shapes of one ledger's conditions.
#[derive(Default)]
pub struct Shapes {
    ids: FxHashMap<Arc<Shape>, ShapeId>,
    list: Vec<(Arc<Shape>, Option<bool>)>,
    /// For each condition, its shape and its leaves.
    noted: FxHashMap<Term, (ShapeId, Vec<Term>)>,
}

impl Shapes {
    pub fn note(&mut self, condition: Term, draft: Draft, cache: &Cache) -> ShapeId {
        let shape = Arc::new(draft.shape);
        let id = *self.ids.entry(shape).or_insert_with_key(|shape| {
            let verdict = cache.0.lock().ok().and_then(|known| known.get(shape).copied());
            self.list.push((shape.clone(), verdict));
            ShapeId(self.list.len() - 1)
        });
        self.noted.insert(condition, (id, draft.leaves));
        id
    }

    pub fn of(&self, condition: Term) -> Option<(&Shape, &[Term])> {
        self.noted.get(&condition).map(|(id, leaves)| (&*self.list[id.0].0, &leaves[..]))
    }

    pub fn verdict(&self, condition: Term) -> Option<bool> {
        self.list[self.noted.get(&condition)?.0.0].1
    }

    pub fn decide(&mut self, condition: Term, is_impossible: bool, cache: &Cache) {
        let (shape, verdict) = &mut self.list[self.noted[&condition].0.0];
        *verdict = Some(is_impossible);
        if let Ok(mut known) = cache.0.lock()
            && shape.nodes.len() <= Cache::LARGEST
            && known.len() < Cache::MOST
        {
            known.insert(shape.clone(), is_impossible);
        }
    }
}
