//! The world of symbols that the specification runs in.

use super::Side;
use irlaw_smt::{
    Args, Arithmetic, BitVec, Bits, Bool, Rewriter, Room, Symbol, Term, post_order_where,
    term_count,
};
use irlaw_spec::memory::OBJECT_BITS;
use irlaw_spec::world::{Choice, Input, Instance, Part, World};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::time::Instant;

/// A check gives up past this many terms, which take up to 2.5 GB.
const MOST_TERMS: usize = 12_000_000;

/// What a symbol stands for.
#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// An input that both sides share.
    Input(Input),
    /// An input that each run has for itself.
    Private(Side, Input),
    Choice(Side, Choice),
    /// A draw of undef, with its resting value.
    Draw(Side, Term),
    /// A draw that stays as it is.
    Frozen(Side, Term),
    /// The object, or the address, of some byte at which two memories may differ.
    Probe {
        is_object: bool,
    },
    /// A free place for a local of the source, in one layout of its locals.
    Spare {
        local: u32,
        layout: u32,
    },
    /// Which of those layouts the source chooses.
    Layout,
    /// A variable that a step of a proof made.
    Helper,
}

impl Meaning {
    /// The function whose choice this is.
    pub fn chooser(self) -> Option<Side> {
        match self {
            Meaning::Choice(side, _) | Meaning::Draw(side, _) | Meaning::Frozen(side, _) => {
                Some(side)
            }
            Meaning::Private(side, Input::Placement(_)) => Some(side),
            Meaning::Layout => Some(Side::Src),
            _ => None,
        }
    }
}

/// Whether each run has this input for itself.
pub fn is_private(input: Input) -> bool {
    matches!(input, Input::Placement(_) | Input::State(_))
}

/// The operands under which [`Values`] lists an input. The last of a private one is its side.
pub fn listed_operands<B: Bits>(input: Input, operands: &[B], side: Side) -> Vec<B> {
    let owner = is_private(input).then(|| B::int(1, (side == Side::Tgt).into()));
    operands.iter().cloned().chain(owner).collect()
}

/// The side that a private input with these listed operands belongs to.
pub fn owner(operands: &[BitVec]) -> Side {
    if operands.last().is_some_and(BitVec::all_set) { Side::Tgt } else { Side::Src }
}

/// A world in which two runs can be compared.
pub trait Stage<B>: World<B> {
    /// Before either run: which arguments need not be tried as poison or undef, and whether equal
    /// calls may give different results. A world with given inputs has no use for either.
    fn prepare(&self, _settled: Vec<bool>, _tells_calls_apart: bool) {}
    /// Says whose choices those from now on are.
    fn act_as(&self, side: Side);
    /// Whether the source has made a choice that stays the same at each use of its result.
    fn source_has_fixed_choice(&self) -> bool;
    /// Objects and addresses, among which is a byte where two memories differ if there is any.
    fn probes(&self, address_bits: u32) -> Vec<(B, B)>;
}

/// Given values for inputs.
pub trait Values {
    fn value(&self, input: Input, operands: &[BitVec], width: u32) -> BitVec;
    /// The operands at which an input has a value of its own.
    fn listed(&self, input: Input) -> Vec<Vec<BitVec>>;
    fn probes(&self) -> Vec<(BitVec, BitVec)>;
}

/// Looks at the clock now and then.
pub struct Budget {
    deadline: Instant,
    ticks: Cell<u32>,
    spent: Cell<bool>,
}

impl Budget {
    pub fn until(deadline: Instant) -> Self {
        Budget { deadline, ticks: Cell::new(0), spent: Cell::new(false) }
    }

    pub fn is_spent(&self) -> bool {
        self.ticks.set(self.ticks.get().wrapping_add(1));
        if self.ticks.get().is_multiple_of(16) && Instant::now() >= self.deadline {
            self.spent.set(true);
        }
        self.spent.get()
    }
}

pub fn is_out_of_memory() -> bool {
    term_count() > Room::share_of(MOST_TERMS)
}

/// An input, the side that it is private to, and a hash of its widths.
type InputKey = (Input, Option<Side>, u64);

/// For each way in which a call has been written: a number, and how often each side has made it. No
/// two calls of one side get the same occurrence, and the nth of the same terms do on both.
type Occurrences = FxHashMap<Vec<Term>, (u64, [u64; 2])>;

/// Choices are variables. So are inputs, unless they are given.
pub struct Symbolic<'a> {
    meanings: RefCell<Vec<Meaning>>,
    inputs: RefCell<FxHashMap<InputKey, Symbol>>,
    /// Each side's choices, in the order in which they were made.
    choices: RefCell<Vec<Term>>,
    /// The choices that were made for some operands, with those.
    pub operands: RefCell<Vec<(Term, Args)>>,
    side: Cell<Side>,
    settled: RefCell<Vec<bool>>,
    occurrences: RefCell<Option<Occurrences>>,
    given: Option<&'a dyn Values>,
    /// One input that has a value, among those that are variables.
    pub fixed: Option<(Input, BitVec)>,
    pub budget: Budget,
    /// While a segment runs: what simplifies its values, and what decides its branches.
    pub(super) known: RefCell<Option<[Known; 2]>>,
    /// Addresses of the target's locals, by number, at which the source's lie too.
    pub(super) twins: RefCell<FxHashMap<u32, Term>>,
}

/// Hypotheses about the inputs of a segment. Only the kernel hands them to a world.
pub type Known = Rc<RefCell<Arithmetic>>;

impl<'a> Symbolic<'a> {
    pub fn new(given: Option<&'a dyn Values>, deadline: Instant) -> Self {
        let (meanings, inputs, choices, operands) = Default::default();
        Symbolic {
            meanings,
            inputs,
            choices,
            operands,
            side: Cell::new(Side::Src),
            settled: RefCell::default(),
            occurrences: RefCell::default(),
            given,
            fixed: None,
            budget: Budget::until(deadline),
            known: RefCell::default(),
            twins: RefCell::default(),
        }
    }

    pub fn meaning(&self, symbol: Symbol) -> Meaning {
        self.meanings.borrow().get(symbol.0 as usize).copied().unwrap_or(Meaning::Helper)
    }

    pub fn meaning_of(&self, term: Term) -> Option<Meaning> {
        term.symbol().map(|symbol| self.meaning(symbol))
    }

    fn symbol(&self, meaning: Meaning) -> Symbol {
        let mut meanings = self.meanings.borrow_mut();
        meanings.push(meaning);
        Symbol(meanings.len() as u32 - 1)
    }

    /// The name of a function that a step of a proof makes.
    pub fn helper(&self) -> Symbol {
        self.symbol(Meaning::Helper)
    }

    pub fn fresh(&self, meaning: Meaning, width: u32) -> Term {
        let make = if matches!(meaning, Meaning::Draw(..)) {
            Term::volatile_variable
        } else {
            Term::variable
        };
        let variable = make(self.symbol(meaning), width);
        if meaning.chooser().is_some() {
            self.choices.borrow_mut().push(variable);
        }
        variable
    }

    /// What a symbol stands for, in words.
    pub fn describe(&self, symbol: Symbol, function: &irlaw_ir::Function) -> String {
        match self.meaning(symbol) {
            Meaning::Input(Input::Argument { index, lane, part }) => {
                format!("%{}, lane {lane}: {part:?}", function.parameters[index as usize].name)
            }
            Meaning::Input(input) => format!("{input:?}"),
            Meaning::Private(side, input) => format!("{input:?} of {side:?}"),
            Meaning::Choice(side, choice) => format!("choice of {side:?}: {choice:?}"),
            Meaning::Draw(side, _) | Meaning::Frozen(side, _) => {
                format!("choice of {side:?}: undef")
            }
            Meaning::Probe { is_object } => {
                format!("{} of a byte that differs", if is_object { "object" } else { "address" })
            }
            Meaning::Spare { local, layout } => {
                format!("free place for {local} in layout {layout}")
            }
            Meaning::Layout => "choice of Src: layout of its locals".into(),
            Meaning::Helper => "helper".into(),
        }
    }

    /// The choices of one side, in order.
    pub fn choices_of(&self, side: Side) -> Vec<Term> {
        let is_own =
            |choice: &Term| self.meaning_of(*choice).and_then(Meaning::chooser) == Some(side);
        self.choices.borrow().iter().copied().filter(is_own).collect()
    }

    /// A given input at operands that depend on choices.
    fn look_up(given: &dyn Values, input: Input, operands: &[Term], width: u32) -> Term {
        let known: Option<Vec<BitVec>> = operands.iter().map(Term::known).collect();
        let at = |values: &[BitVec]| Term::constant(given.value(input, values, width));
        known.map(|values| at(&values)).unwrap_or_else(|| {
            let fits = |values: &Vec<BitVec>| {
                values.iter().map(BitVec::width).eq(operands.iter().map(Term::width))
            };
            given.listed(input).into_iter().filter(fits).fold(Term::zero(width), |other, values| {
                let same = operands
                    .iter()
                    .zip(&values)
                    .map(|(term, value)| term.equals(&Term::constant(value.clone())));
                Bool::all(same).select(&at(&values), &other)
            })
        })
    }
}

impl World<Term> for Symbolic<'_> {
    fn input(&self, input: Input, operands: &[Term], width: u32) -> Term {
        if let Some(given) = self.given {
            let operands = listed_operands(input, operands, self.side.get());
            return Self::look_up(given, input, &operands, width);
        }
        if let Some((_, value)) =
            self.fixed.as_ref().filter(|it| it.0 == input && it.1.width() == width)
        {
            return Term::constant(value.clone());
        }
        if let Input::Argument { index, part: Part::Poison | Part::Undef, .. } = input
            && self.settled.borrow().get(index as usize) == Some(&true)
        {
            return Term::zero(width);
        }
        if let Input::Placement(number) = input
            && let Some(address) =
                self.twins.borrow().get(&number).filter(|_| self.side.get() == Side::Src)
        {
            return *address;
        }
        let mut widths = std::hash::DefaultHasher::new();
        let signature = match input {
            Input::Identity | Input::Opaque(..) | Input::Setting(_) | Input::Shift(_) => {
                operands.iter().for_each(|operand| operand.width().hash(&mut widths));
                widths.finish() ^ u64::from(width)
            }
            _ => width.into(),
        };
        let owner = is_private(input).then_some(self.side.get());
        let meaning = owner.map_or(Meaning::Input(input), |side| Meaning::Private(side, input));
        let symbol = *self
            .inputs
            .borrow_mut()
            .entry((input, owner, signature))
            .or_insert_with(|| self.symbol(meaning));
        Term::function(symbol, operands, width)
    }

    fn choose(&self, choice: Choice, width: u32) -> Term {
        self.fresh(Meaning::Choice(self.side.get(), choice), width)
    }

    fn note_operands(&self, chosen: &Term, operands: &[Term]) {
        self.operands.borrow_mut().push((*chosen, Args::from_slice(operands)));
    }

    fn undef(&self, resting: &Term) -> Term {
        let mut resting = *resting;
        self.instance(Instance::Resting, &mut [&mut resting]);
        self.fresh(Meaning::Draw(self.side.get(), resting), resting.width())
    }

    fn varies(&self, bits: &Term) -> bool {
        bits.is_volatile()
    }

    fn instance(&self, instance: Instance, values: &mut [&mut Term]) {
        let roots: Vec<Term> =
            values.iter().map(|value| **value).filter(|value| value.is_volatile()).collect();
        if roots.is_empty() || self.is_interrupted() {
            return;
        }
        let mut draws = post_order_where(&roots, Term::is_volatile);
        draws.retain(|term| term.arity() == 0);
        draws.sort_unstable();
        let mut rewriter = Rewriter::of_volatile();
        for draw in draws {
            if let Some(Meaning::Draw(side, resting)) = self.meaning_of(draw) {
                rewriter.replace(
                    draw,
                    match instance {
                        Instance::Fresh => self.fresh(Meaning::Draw(side, resting), draw.width()),
                        Instance::Frozen => {
                            self.fresh(Meaning::Frozen(side, resting), draw.width())
                        }
                        Instance::Resting => resting,
                        Instance::Opposite => resting.not(),
                    },
                );
            }
        }
        values.iter_mut().for_each(|value| **value = rewriter.rewrite(**value));
    }

    fn occurrence(&self, call: &[Term]) -> Option<Term> {
        let mut occurrences = self.occurrences.borrow_mut();
        let kinds = occurrences.as_mut()?;
        let next = kinds.len() as u64;
        let (kind, counts) = kinds.entry(call.to_vec()).or_insert((next, [0; 2]));
        let count = &mut counts[usize::from(self.side.get() == Side::Tgt)];
        *count += 1;
        Some(Term::int(64, *kind << 32 | *count))
    }

    fn simplified(&self, bits: &Term) -> Option<Term> {
        Some(self.known.borrow().as_ref()?[0].borrow_mut().reduce(*bits))
    }

    fn rules_out(&self, condition: &dyn Fn() -> Bool<Term>) -> bool {
        let known = self.known.borrow();
        let known = known.as_ref().filter(|_| !self.budget.is_spent());
        known.is_some_and(|it| it[0].borrow_mut().rules_out(condition().bits()))
    }

    fn branch(&self, condition: Bool<Term>) -> Bool<Term> {
        let Some([_, known]) = &*self.known.borrow() else { return condition };
        let is_never = |it: Bool<Term>| known.borrow_mut().rules_out(it.bits());
        match is_never(condition) {
            true => Bool::no(),
            false => condition.or(&Bool::constant(is_never(condition.not()))),
        }
    }

    fn has_given_inputs(&self) -> bool {
        self.given.is_some()
    }

    fn is_interrupted(&self) -> bool {
        self.budget.is_spent() || is_out_of_memory()
    }
}

impl Stage<Term> for Symbolic<'_> {
    fn prepare(&self, settled: Vec<bool>, tells_calls_apart: bool) {
        self.settled.replace(settled);
        self.occurrences
            .replace((tells_calls_apart && self.given.is_none()).then(Occurrences::default));
    }

    fn act_as(&self, side: Side) {
        self.side.set(side);
    }

    fn source_has_fixed_choice(&self) -> bool {
        self.choices_of(Side::Src).iter().any(|choice| !choice.is_volatile())
    }

    fn probes(&self, address_bits: u32) -> Vec<(Term, Term)> {
        match self.given {
            Some(given) => given
                .probes()
                .into_iter()
                .map(|(object, address)| (Term::constant(object), Term::constant(address)))
                .collect(),
            None => vec![(
                self.fresh(Meaning::Probe { is_object: true }, OBJECT_BITS),
                self.fresh(Meaning::Probe { is_object: false }, address_bits),
            )],
        }
    }
}
