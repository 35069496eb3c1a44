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

impl Shape {
    fn of<'t>(assertions: impl Iterator<Item = &'t Term>) -> Shape {
        let (mut shape, mut numbers) = (Shape::default(), FxHashMap::<Term, u32>::default());
        for root in assertions {
            let mut stack = vec![(*root, false)];
            while let Some((term, expanded)) = stack.pop() {
                if numbers.contains_key(&term) {
                    continue;
                }
                let operands = if term.op().is_some() { term.args() } else { Args::new() };
                if expanded || operands.is_empty() {
                    shape.nodes.push((term.symbol().is_none().then(|| term.head()), term.width()));
                    shape.operands.push(operands.len() as u32);
                    shape.operands.extend(operands.iter().map(|operand| numbers[operand]));
                    numbers.insert(term, numbers.len() as u32);
                } else {
                    stack.push((term, true));
                    stack.extend(operands.into_iter().rev().map(|operand| (operand, false)));
                }
            }
            shape.assertions.push(numbers[root]);
        }
        shape
    }

    /// The shape as terms, and whether an operation that `is_free` was made a leaf.
    pub fn build(
        &self,
        is_free: impl Fn(Op, &[Term]) -> bool,
        variable: impl Fn(u32) -> Term,
    ) -> (Vec<Term>, bool) {
        let (mut terms, mut is_rough) = (Vec::<Term>::new(), false);
        let mut operands = self.operands.iter().map(|at| *at as usize);
        for (head, width) in &self.nodes {
            let count = operands.next().unwrap_or(0);
            let args: Args = operands.by_ref().take(count).map(|at| terms[at]).collect();
            terms.push(match head {
                Some(Head::Constant(value)) => Term::constant(value.clone()),
                Some(Head::Op(op)) if !is_free(*op, &args) => Term::raw(*op, &args),
                _ => {
                    is_rough |= head.is_some();
                    variable(*width)
                }
            });
        }
        (self.assertions.iter().map(|at| terms[*at as usize]).collect(), is_rough)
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
    noted: FxHashMap<Term, ShapeId>,
}

impl Shapes {
    pub fn note(&mut self, condition: Term, premises: &[Term], cache: &Cache) -> ShapeId {
        let shape = Arc::new(Shape::of([&condition].into_iter().chain(premises)));
        let id = *self.ids.entry(shape).or_insert_with_key(|shape| {
            let verdict = cache.0.lock().ok().and_then(|known| known.get(shape).copied());
            self.list.push((shape.clone(), verdict));
            ShapeId(self.list.len() - 1)
        });
        self.noted.insert(condition, id);
        id
    }

    pub fn of(&self, condition: Term) -> Option<&Shape> {
        Some(&self.list[self.noted.get(&condition)?.0].0)
    }

    pub fn verdict(&self, condition: Term) -> Option<bool> {
        self.list[self.noted.get(&condition)?.0].1
    }

    pub fn decide(&mut self, condition: Term, is_impossible: bool, cache: &Cache) {
        let (shape, verdict) = &mut self.list[self.noted[&condition].0];
        *verdict = Some(is_impossible);
        if let Ok(mut known) = cache.0.lock()
            && shape.nodes.len() <= Cache::LARGEST
            && known.len() < Cache::MOST
        {
            known.insert(shape.clone(), is_impossible);
        }
    }
}
