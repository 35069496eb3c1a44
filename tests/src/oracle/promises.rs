//! Holds each access and each escape against the promises of the calls that are running.
//!
//! A pointer parameter is a *loan*, which lasts until its call ends. A pointer carries each loan
//! that it is based on, also through memory, and also after the loan has ended.

use super::attributes::{ALL, CallTerms, PointerTerms, allows, captured_by_both};
use super::memory::{Kind, Pointer};
use super::{Caution, Result, broken_if, give_up_if};
use irlaw_ir::{Captured, ModRef, Name};
use std::ops::Range;

pub struct Frame {
    pub name: Name,
    pub terms: CallTerms,
    pub is_tail: bool,
    /// Objects from this number on were made during the call.
    pub first_object: u16,
    pub loans: u64,
}

struct Loan {
    terms: PointerTerms,
    /// The object that it says is dereferenceable.
    holds: Option<u16>,
    /// How many accesses came before it.
    since: usize,
    has_ended: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Touch {
    Read,
    Write,
    /// What `free` and `writable` do. It is unclear whether other promises see that as a write.
    Claim,
}

/// An alias scope, with how often it had been declared.
pub type Scope = (u32, usize);

#[derive(Clone)]
pub struct Access {
    pub pointer: Pointer,
    pub length: u64,
    pub touch: Touch,
    /// Its `!alias.scope` and its `!noalias`, each of at most one scope.
    pub scopes: [Option<Scope>; 2],
}

impl Access {
    fn overlaps(&self, other: &Access) -> bool {
        let [a, b]: [Range<u64>; 2] = [self, other].map(|it| it.pointer.span(it.length));
        self.pointer.object == other.pointer.object && a.start < b.end && b.start < a.end
    }
}

#[derive(Default)]
pub struct Promises {
    caution: Caution,
    frames: Vec<Frame>,
    loans: Vec<Loan>,
    accesses: Vec<Access>,
}

impl Promises {
    pub fn new(caution: Caution) -> Promises {
        Promises { caution, ..Promises::default() }
    }

    pub fn depth(&self) -> usize {
        self.frames.len()
    }

    pub fn enter(&mut self, frame: Frame) -> Result<()> {
        self.caution.unclear_if(frame.terms.has_more)?;
        if let Some(first) = self.frames.iter().position(|outer| outer.name == frame.name) {
            broken_if(self.frames[first..].iter().any(|it| it.terms.norecurse), "norecurse")?;
        }
        self.frames.push(frame);
        Ok(())
    }

    /// The pointer as the call that was entered last has it.
    pub fn lend(&mut self, pointer: Pointer, terms: PointerTerms, holds: bool) -> Result<Pointer> {
        self.escape(pointer, terms.otherwise)?;
        give_up_if(self.loans.len() == Pointer::MOST_LOANS)?;
        let (bit, holds) = (1 << self.loans.len(), holds.then_some(pointer.object));
        self.loans.push(Loan { terms, holds, since: self.accesses.len(), has_ended: false });
        self.frames.last_mut().expect("a call was entered").loans |= bit;
        Ok(Pointer { loans: pointer.loans | bit, ..pointer })
    }

    /// The pointer as the caller has it, if the call that was entered last returns it.
    pub fn hand_back(&self, mut pointer: Pointer) -> Result<Pointer> {
        let own = pointer.loans & self.frames.last().map_or(0, |frame| frame.loans);
        for (bit, loan) in self.loans_in(own) {
            self.caution.unclear_if(loan.terms.by_return != ALL)?;
            if loan.terms.by_return.read_provenance {
                pointer.loans &= !bit;
            }
        }
        Ok(pointer)
    }

    pub fn leave(&mut self) {
        let ended = self.frames.pop().map_or(0, |frame| frame.loans);
        for (index, loan) in self.loans.iter_mut().enumerate() {
            loan.has_ended |= ended >> index & 1 == 1;
        }
    }

    fn loans_in(&self, mask: u64) -> impl Iterator<Item = (u64, &Loan)> {
        let numbered = self.loans.iter().enumerate().map(|(index, loan)| (1 << index, loan));
        numbered.filter(move |(bit, _)| mask & bit != 0)
    }

    /// It is unclear whether to let out more than `captures` allows is undefined at once. A later
    /// access surely is.
    pub fn escape(&self, pointer: Pointer, parts: Captured) -> Result<()> {
        let is_barred = |loan: &Loan| captured_by_both(loan.terms.otherwise, parts) != parts;
        self.caution.unclear_if(self.loans_in(pointer.loans).any(|(_, loan)| is_barred(loan)))
    }

    /// What may be done through the pointer once all its loans have ended.
    pub fn rights(&self, loans: u64) -> ModRef {
        let kept = self.loans_in(loans).map(|(_, loan)| loan.terms.otherwise);
        let kept = kept.fold(ALL, captured_by_both);
        ModRef { read: kept.read_provenance, write: kept.provenance }
    }

    /// Checks and records an access to an object of this `kind`. It is `false` for a read that a
    /// promise bars, which gives poison unless the bytes have been written before.
    pub fn access(&mut self, access: Access, kind: Kind) -> Result<bool> {
        let mut is_allowed = self.permits(&access, kind)?;
        for (index, earlier) in self.accesses.iter().enumerate() {
            if earlier.overlaps(&access) {
                self.keep_apart(index, earlier, &access)?;
                is_allowed |= earlier.touch == Touch::Write;
            }
        }
        self.accesses.push(access);
        Ok(is_allowed)
    }

    fn permits(&self, Access { pointer, touch, .. }: &Access, kind: Kind) -> Result<bool> {
        let write = *touch != Touch::Read;
        let mut is_allowed = true;
        let mut require = |condition: bool, promise| {
            broken_if(!condition && *touch == Touch::Write, promise)?;
            is_allowed &= condition;
            self.caution.unclear_if(!condition)
        };
        for (bit, loan) in self.loans_in(pointer.loans) {
            match loan.has_ended {
                true => broken_if(!allows(self.rights(bit), write), "captures")?,
                false if kind.is_constant() => {
                    self.caution.unclear_if(!loan.terms.access.read)?;
                }
                false => require(allows(loan.terms.access, write), "readonly")?,
            }
        }
        for (depth, frame) in self.frames.iter().enumerate() {
            let is_based = pointer.loans & frame.loans != 0;
            let effects = if is_based { frame.terms.argument } else { frame.terms.other };
            let is_within = allows(effects, write) && !(write && frame.terms.speculatable);
            if pointer.object >= frame.first_object {
                self.caution.unclear_if(kind == Kind::Heap && !is_within)?;
            } else if !kind.is_constant() {
                require(is_within, "memory")?;
                let is_callers = frame.is_tail
                    && kind == Kind::Stack
                    && pointer.object >= self.frames[depth - 1].first_object;
                broken_if(is_callers, "tail")?;
            }
        }
        Ok(is_allowed)
    }

    /// Two accesses overlap. The `earlier` one is at `index`.
    fn keep_apart(&self, index: usize, earlier: &Access, later: &Access) -> Result<()> {
        let touches = [earlier.touch, later.touch];
        let is_sure = touches.contains(&Touch::Write) && !touches.contains(&Touch::Claim);
        let mut apart = self.loans_in(earlier.pointer.loans ^ later.pointer.loans);
        if apart.any(|(_, loan)| loan.terms.noalias && !loan.has_ended && loan.since <= index) {
            broken_if(is_sure, "noalias")?;
            self.caution.unclear_if(touches != [Touch::Read; 2])?;
        }
        for (first, second) in [(0, 1), (1, 0)] {
            if let (Some(a), Some(b)) = (earlier.scopes[first], later.scopes[second]) {
                broken_if(is_sure && a == b, "an alias scope")?;
                self.caution.unclear_if(a.0 == b.0 && (a == b || a.1 == 0))?;
            }
        }
        Ok(())
    }

    /// An access to memory that the module cannot reach.
    pub fn inaccessible(&self, touch: Touch) -> Result<()> {
        let write = touch != Touch::Read;
        let is_barred = self.frames.iter().any(|Frame { terms, .. }| {
            !allows(terms.inaccessible, write) || (write && terms.speculatable)
        });
        broken_if(is_barred && touch == Touch::Write, "memory")?;
        self.caution.unclear_if(is_barred)
    }

    pub fn free(&self, pointer: Pointer) -> Result<()> {
        let bars = |frame: &Frame| frame.terms.nofree && pointer.object < frame.first_object;
        broken_if(self.frames.iter().any(bars), "nofree")?;
        self.caution.unclear_if(self.frames.iter().any(|frame| frame.terms.nofree))?;
        for (bit, loan) in self.loans_in(u64::MAX).filter(|(_, loan)| !loan.has_ended) {
            broken_if(loan.terms.nofree && pointer.loans & bit != 0, "nofree")?;
            self.caution.unclear_if(loan.holds == Some(pointer.object))?;
        }
        Ok(())
    }

    pub fn unwind(&self) -> Result<()> {
        broken_if(self.frames.iter().any(|frame| frame.terms.nounwind), "nounwind")?;
        self.caution.unclear_if(self.frames.iter().any(|frame| frame.terms.speculatable))
    }

    pub fn hang(&self) -> Result<()> {
        broken_if(self.frames.iter().any(|frame| frame.terms.willreturn), "willreturn")?;
        let must_progress = |it: &Frame| it.terms.mustprogress || it.terms.speculatable;
        self.caution.unclear_if(self.frames.iter().any(must_progress))
    }
}
