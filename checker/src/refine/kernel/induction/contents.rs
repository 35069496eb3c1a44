//! The memory at a cut: any bytes, and the same for both sides.

use super::Induction;
use crate::refine::world::Symbolic;
use irlaw_smt::{Bits, Bool, Symbol, Term};
use irlaw_spec::memory::{OBJECT_BITS, Objects, Pointer, initial, is_local, or_odd_constant};
use irlaw_spec::value::{Cell, PROVENANCE_BITS};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// The width of a draw that picks one of the values of something that may be undef.
pub(super) const DRAW_BITS: u32 = 32;

/// What memory may hold that it cannot hold on entry.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Breadth {
    /// Undef, outside the function's locals. In those it always may.
    pub undef: bool,
    /// Pointers to locals, and pointers that are based on parameters.
    pub own_pointers: bool,
}

impl Breadth {
    pub fn with(self, other: Breadth) -> Breadth {
        Breadth {
            undef: self.undef || other.undef,
            own_pointers: self.own_pointers || other.own_pointers,
        }
    }
}

/// Functions of an object and an address, for the bits, the poison and the provenance of a byte.
/// Those for a byte that may be undef also take a draw, and so stand for any set of values.
pub struct Contents {
    pub breadth: Breadth,
    /// Whether the bytes that cannot be undef have no poison either.
    is_clean: bool,
    firm: [Symbol; 3],
    loose: [Symbol; 3],
}

impl Induction<'_> {
    pub fn contents(&self, breadth: Breadth) -> Rc<Contents> {
        let [firm, loose] = [(); 2].map(|()| [(); 3].map(|()| self.world.helper()));
        Rc::new(Contents { breadth, is_clean: self.setup.variant.has_clean_memory, firm, loose })
    }
}

impl Contents {
    /// Whether `term` is a part of a byte, and if so, whether of one that cannot be undef.
    pub fn is_firm_part(&self, term: Term) -> Option<bool> {
        let symbol = term.symbol()?;
        (self.firm.contains(&symbol) || self.loose.contains(&symbol))
            .then(|| self.firm.contains(&symbol))
    }

    /// The same part of the same byte as `part` is of `other`, if it has the same width here.
    pub fn like(&self, other: &Contents, part: Term) -> Option<Term> {
        let at = other.firm.iter().position(|it| Some(*it) == part.symbol())?;
        let fits = at < 2 || self.breadth.own_pointers == other.breadth.own_pointers;
        fits.then(|| Term::function(self.firm[at], &part.args(), part.width()))
    }

    /// Whether the caller's bytes are taken to have no poison. Where they may be undef, none is firm.
    pub(super) fn assumes_no_poison(&self) -> bool {
        self.is_clean && !self.breadth.undef
    }

    pub(super) fn firm_poison(&self, at: &Pointer<Term>) -> Term {
        Term::function(self.firm[1], &[at.object, at.address], 8)
    }

    /// What stands in `cell` for the firm part `term`.
    pub(super) fn part(&self, term: Term, cell: &Cell<Term>) -> Term {
        match self.firm.iter().position(|it| Some(*it) == term.symbol()) {
            Some(0) => cell.bits,
            Some(1) => cell.poison,
            _ => cell.provenance().extract(0, term.width()),
        }
    }
}

/// [`Contents`] as one side finds them.
pub(super) struct Found {
    contents: Rc<Contents>,
    draw: Term,
    /// The parts whose values the relation gives.
    pins: FxHashMap<Term, Term>,
    /// Stands for whether a byte was written.
    written: Symbol,
    questions: std::cell::Cell<u64>,
}

impl Found {
    pub fn new(
        world: &Symbolic,
        contents: Rc<Contents>,
        draw: Term,
        pins: &[(Term, Term)],
    ) -> Found {
        Found {
            contents,
            draw,
            pins: pins.iter().copied().collect(),
            written: world.helper(),
            questions: Default::default(),
        }
    }

    fn cell(&self, symbols: [Symbol; 3], operands: &[Term], with_provenance: bool) -> Cell<Term> {
        let part = |at: usize, width| {
            let part = Term::function(symbols[at], operands, width);
            self.pins.get(&part).copied().unwrap_or(part)
        };
        let width =
            if self.contents.breadth.own_pointers { PROVENANCE_BITS } else { OBJECT_BITS - 1 };
        // To read one of the function's own pointers as a number captures it.
        let provenance = (with_provenance || self.contents.breadth.own_pointers)
            .then(|| part(2, width).zext(PROVENANCE_BITS));
        Cell { bits: part(0, 8), poison: part(1, 8), undef: None, provenance }
    }
}

impl irlaw_symbolic::Contents<Term> for Found {
    fn byte(
        &self,
        objects: &Objects<Term>,
        at: &Pointer<Term>,
        with_provenance: bool,
    ) -> Cell<Term> {
        if at.object.is_constant() && objects.is_read_only(&at.object).is_surely(true) {
            return initial(objects, at, with_provenance);
        }
        let contents = &self.contents;
        let is_loose = is_local(&at.object).or(&Bool::constant(contents.breadth.undef));
        let loose =
            || self.cell(contents.loose, &[at.object, at.address, self.draw], with_provenance);
        if is_loose.is_surely(true) {
            return loose();
        }
        let mut firm = self.cell(contents.firm, &[at.object, at.address], with_provenance);
        if contents.is_clean {
            firm.poison = Term::zero(8);
        }
        let firm = or_odd_constant(objects, at, firm);
        if is_loose.is_surely(false) { firm } else { Cell::select(&is_loose, &loose(), &firm) }
    }

    fn may_be_written(&self) -> Bool<Term> {
        let number = self.questions.replace(self.questions.get() + 1);
        Term::function(self.written, &[Term::int(64, number)], 1).bit(0)
    }
}
