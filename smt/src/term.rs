//! Hash-consed terms. They live in an arena that belongs to the thread, so that a rule can write
//! `a.add(&b)` with no context in hand.

use crate::known::KnownBits;
use crate::{BitVec, Bits, Op, fold, limit};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;

/// A symbolic bit-vector. It belongs to the [`scope`] that made it: it cannot leave its thread, and
/// to read it in another scope panics. A term is greater than its operands.
///
/// Its low bits are its index, and the others are its arena's tag. False and true have no tag, and
/// are the same in every arena.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(u32, PhantomData<*const ()>);

const INDEX_BITS: u32 = 26;

/// Without the tag, so that no order depends on which scopes came before.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.index() as u32);
    }
}

/// The name of a variable or an uninterpreted function. Its owner gives it a meaning, and always
/// uses it with the same widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

/// What stands at the top of a term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Constant(BitVec),
    /// A variable if the term has no operands, and else an uninterpreted function of them.
    Symbol(Symbol),
    Op(Op),
}

pub type Args = SmallVec<[Term; 4]>;

/// How much work goes into each new term.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    /// Each term is as it is given, except for `not`, `and` and `or` of constant booleans.
    Verbatim,
    /// Operations on constants are computed, and so is what a constant boolean decides. To run a
    /// function takes that much.
    Raw,
    /// So is arithmetic on a NaN whose payload alone is open. No other rule of the simplifier runs.
    Fold,
    #[default]
    Simplify,
}

struct Node {
    head: Head,
    args: Args,
    width: u32,
    known: KnownBits,
    volatile: bool,
}

/// Its first two terms are false and true.
struct Arena {
    nodes: Vec<Node>,
    table: HashTable<(u32, u32)>,
    mode: Mode,
    /// In the place that it has in a term.
    tag: u32,
    /// A bit for its tag, and for that of each scope around it.
    live_tags: u64,
}

impl Arena {
    /// Scopes take the tags in turn, so a tag comes back only after all others that are free.
    fn inside(outer_tags: u64, mode: Mode) -> Arena {
        let mut turns = (1..=u64::BITS).map(|step| (LAST_TAG.get() + step) % u64::BITS);
        let tag = turns.find(|tag| outer_tags >> tag & 1 == 0).expect("scopes nest too deeply");
        LAST_TAG.set(tag);
        Arena { mode, tag: tag << INDEX_BITS, live_tags: outer_tags | 1 << tag, ..Arena::default() }
    }
}

/// With another tag, the index is out of bounds. So the check of the bounds is that of the tag.
fn node(nodes: &[Node], tag: u32, term: Term) -> &Node {
    let index = if term.0 < 2 { term.0 } else { term.0 ^ tag };
    nodes.get(index as usize).expect("a term was used outside its arena")
}

impl Default for Arena {
    fn default() -> Self {
        let truth = |value: u128| {
            let head = Head::Constant(BitVec::new(1, value));
            Node {
                known: KnownBits::of(&head, 1, std::iter::empty()),
                head,
                args: Args::new(),
                width: 1,
                volatile: false,
            }
        };
        let nodes = vec![truth(0), truth(1)];
        Arena { nodes, table: HashTable::new(), mode: Mode::default(), tag: 0, live_tags: 1 }
    }
}

thread_local! {
    static ARENA: RefCell<Arena> = RefCell::default();
    static LAST_TAG: Cell<u32> = const { Cell::new(0) };
}

/// Runs `work` with an arena of its own, and frees its terms after it. Scopes nest, and the terms
/// of an outer one cannot be used in an inner one.
pub fn scope<R>(mode: Mode, work: impl FnOnce() -> R) -> R {
    struct Restore(Arena);
    impl Drop for Restore {
        fn drop(&mut self) {
            ARENA.with_borrow_mut(|arena| std::mem::swap(arena, &mut self.0));
        }
    }
    let inner = Arena::inside(ARENA.with_borrow(|outer| outer.live_tags), mode);
    let _outer = Restore(ARENA.replace(inner));
    work()
}

/// How many terms the current scope holds.
pub fn term_count() -> usize {
    ARENA.with_borrow(|arena| arena.nodes.len())
}

fn intern(head: Head, args: &[Term], width: u32, volatile: bool) -> Term {
    limit::spend(1 + width as usize / 512);
    let short = (FxBuildHasher.hash_one((&head, args, width)) >> (usize::BITS / 2 - 16)) as u32;
    let spread = |short: u32| u64::from(short).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ARENA.with_borrow_mut(|Arena { nodes, table, tag, .. }| {
        let same = |&(index, hash): &(u32, u32)| {
            hash == short && {
                let node = &nodes[index as usize];
                node.head == head && node.args[..] == *args && node.width == width
            }
        };
        if let Some(&(index, _)) = table.find(spread(short), same) {
            return Term(index | *tag, PhantomData);
        }
        let operands = args.iter().map(|arg| node(nodes, *tag, *arg));
        let volatile = volatile || operands.clone().any(|node| node.volatile);
        let known = KnownBits::of(&head, width, operands.map(|node| (node.known, node.width)));
        let index = nodes.len() as u32;
        assert!(index >> INDEX_BITS == 0, "too many terms");
        nodes.push(Node { head, args: Args::from_slice(args), width, known, volatile });
        table.insert_unique(spread(short), (index, short), |entry| spread(entry.1));
        Term(index | *tag, PhantomData)
    })
}

impl Term {
    pub fn variable(symbol: Symbol, width: u32) -> Term {
        Term::function(symbol, &[], width)
    }

    /// An uninterpreted function applied to `args`.
    pub fn function(symbol: Symbol, args: &[Term], width: u32) -> Term {
        intern(Head::Symbol(symbol), args, width, false)
    }

    /// A variable that marks every term over it as [`Term::is_volatile`], so that such variables
    /// can be found and replaced without a walk over the rest.
    pub fn volatile_variable(symbol: Symbol, width: u32) -> Term {
        intern(Head::Symbol(symbol), &[], width, true)
    }

    /// The operation as it is given, with no simplification.
    pub fn raw(op: Op, args: &[Term]) -> Term {
        intern(Head::Op(op), args, op.width(args.iter().map(Term::width)), false)
    }

    fn with<R>(self, read: impl FnOnce(&Node) -> R) -> R {
        limit::tick();
        ARENA.with_borrow(|arena| read(node(&arena.nodes, arena.tag, self)))
    }

    /// The terms of this scope from the given [`Term::index`] on, operands before their users.
    pub fn all_from(index: usize) -> impl Iterator<Item = Term> {
        let tag = ARENA.with_borrow(|arena| arena.tag);
        let term = move |index: u32| Term(if index < 2 { index } else { index | tag }, PhantomData);
        (index as u32..term_count() as u32).map(term)
    }

    /// A dense number, below [`term_count`].
    pub fn index(self) -> usize {
        (self.0 & ((1 << INDEX_BITS) - 1)) as usize
    }

    pub fn head(self) -> Head {
        self.with(|node| node.head.clone())
    }

    pub fn op(self) -> Option<Op> {
        self.with(|node| if let Head::Op(op) = node.head { Some(op) } else { None })
    }

    pub fn symbol(self) -> Option<Symbol> {
        self.with(|node| if let Head::Symbol(symbol) = node.head { Some(symbol) } else { None })
    }

    /// The value of a constant of one bit.
    pub(crate) fn truth(self) -> Option<bool> {
        (self.0 < 2).then_some(self.0 == 1)
    }

    pub fn is_constant(self) -> bool {
        self.0 < 2 || self.with(|node| matches!(node.head, Head::Constant(_)))
    }

    pub fn args(self) -> Args {
        self.with(|node| Args::from_slice(&node.args))
    }

    pub fn arg(self, index: usize) -> Term {
        self.with(|node| node.args[index])
    }

    pub fn arity(self) -> usize {
        self.with(|node| node.args.len())
    }

    /// The operands, if `op` stands at the top.
    pub fn args_of(self, op: Op) -> Option<Args> {
        self.with(|node| (node.head == Head::Op(op)).then(|| Args::from_slice(&node.args)))
    }

    /// Whether it is made of at most so many different terms.
    pub fn is_within(self, most: usize) -> bool {
        let mut seen = rustc_hash::FxHashSet::default();
        post_order_where(&[self], |term| seen.len() <= most && seen.insert(term));
        seen.len() <= most
    }

    pub fn is_volatile(self) -> bool {
        self.with(|node| node.volatile)
    }

    pub(crate) fn known_bits(self) -> KnownBits {
        self.with(|node| node.known)
    }

    /// The same head over other operands.
    pub fn with_args(self, args: &[Term]) -> Term {
        match self.head() {
            Head::Op(op) => Term::apply(op, args),
            Head::Symbol(symbol) if !args.is_empty() => Term::function(symbol, args, self.width()),
            _ => self,
        }
    }
}

impl Bits for Term {
    fn constant(value: BitVec) -> Term {
        let width = value.width();
        match width {
            1 => Term(value.test(0).into(), PhantomData),
            _ => intern(Head::Constant(value), &[], width, false),
        }
    }

    fn width(&self) -> u32 {
        self.with(|node| node.width)
    }

    fn known(&self) -> Option<BitVec> {
        self.with(|node| match &node.head {
            Head::Constant(value) => Some(value.clone()),
            _ => None,
        })
    }

    fn apply(op: Op, args: &[Term]) -> Term {
        limit::tick();
        match ARENA.with_borrow(|arena| arena.mode) {
            Mode::Verbatim => fold::fold_logic(op, args).unwrap_or_else(|| Term::raw(op, args)),
            Mode::Raw => fold::fold(op, args).unwrap_or_else(|| Term::raw(op, args)),
            Mode::Fold => crate::simplify::only_fold(op, args),
            Mode::Simplify => crate::simplify::simplify(op, args),
        }
    }

    fn known_truth(&self) -> Option<bool> {
        self.truth()
    }

    fn whole(&self) -> Term {
        if matches!(self.op(), Some(Op::Extract { .. })) { self.arg(0) } else { *self }
    }

    fn in_context(&self, context: &Term) -> Term {
        let Some(mut parts) = self.args_of(Op::And) else { return *self };
        let settled = context.args_of(Op::And).unwrap_or_default();
        parts.retain(|part| part != context && !settled.contains(part));
        if parts.is_empty() { Term::int(1, 1) } else { Term::apply(Op::And, &parts) }
    }

    fn split_sum(&self) -> (Term, BitVec) {
        crate::simplify::split_sum(*self)
    }
}

impl std::fmt::Debug for Term {
    /// Shows as many levels as the precision asks for, or six.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (depth, args) = (f.precision().unwrap_or(6), self.args());
        match self.head() {
            Head::Constant(value) => return write!(f, "{value:?}"),
            Head::Symbol(symbol) => write!(f, "s{}", symbol.0)?,
            Head::Op(_) if depth == 0 => return write!(f, "t{}", self.index()),
            Head::Op(Op::Extract { low, width }) => write!(f, "[{low}+{width}]")?,
            Head::Op(op) => write!(f, "{op:?}")?,
        }
        for (index, arg) in args.iter().enumerate() {
            let before = if index == 0 { "(" } else { ", " };
            write!(f, "{before}{arg:.*?}", depth.saturating_sub(1))?;
        }
        f.write_str(if args.is_empty() { "" } else { ")" })
    }
}

/// The terms under `roots`, each once, with operands before their users. The order depends on the
/// shape of the terms alone.
pub fn post_order(roots: &[Term]) -> Vec<Term> {
    post_order_where(roots, |_| true)
}

/// [`post_order`], leaving out each term that `enter` refuses and what lies only under it.
pub fn post_order_where(roots: &[Term], mut enter: impl FnMut(Term) -> bool) -> Vec<Term> {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut stack: Vec<(Term, bool)> = roots.iter().rev().map(|root| (*root, false)).collect();
    let mut order = Vec::new();
    while let Some((term, expanded)) = stack.pop() {
        if expanded {
            order.push(term);
        } else if enter(term) && seen.insert(term) {
            stack.push((term, true));
            term.with(|node| stack.extend(node.args.iter().rev().map(|arg| (*arg, false))));
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use super::*;

    fn variable() -> Term {
        Term::variable(Symbol(0), 8)
    }

    #[test]
    #[should_panic = "outside its arena"]
    fn a_term_does_not_outlive_its_scope() {
        let stale = scope(Mode::Simplify, variable);
        scope(Mode::Simplify, || variable().add(&stale));
    }

    #[test]
    #[should_panic = "outside its arena"]
    fn a_term_does_not_enter_an_inner_scope() {
        scope(Mode::Fold, || {
            let outer = variable();
            // So many that the tags come round.
            (0..63).for_each(|_| scope(Mode::Fold, || assert_ne!(variable(), outer)));
            scope(Mode::Fold, || Term::raw(Op::Not, &[outer]))
        });
    }

    #[test]
    fn a_term_is_whole_after_an_inner_scope_and_hashes_alike_in_each() {
        scope(Mode::Simplify, || {
            let (outer, hash) = (variable(), |term: Term| FxBuildHasher.hash_one(term));
            assert_eq!(scope(Mode::Fold, || hash(variable())), hash(outer));
            assert_eq!((outer.width(), Term::all_from(0).last()), (8, Some(outer)));
        });
    }
}
