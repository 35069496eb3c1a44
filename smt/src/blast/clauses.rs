//! Tseitin's encoding, of only the gates that a requirement depends on.

use super::gates::{Gate, Gates, Lit};
use crate::Room;
use crate::solver::Stop;
use smallvec::{SmallVec, smallvec};

/// CaDiCaL takes about 200 bytes for a clause, with its share of a variable and of the search.
const MAX_CLAUSES: usize = 5_000_000;

type Lits = SmallVec<[Lit; 8]>;

#[derive(Default)]
pub(crate) struct Encoder {
    /// The DIMACS variable of each node, or 0.
    variables: Vec<i32>,
    /// The nodes that have been required, as positive and as negative literals.
    required: rustc_hash::FxHashSet<Lit>,
    /// Nodes that have a variable and no clauses yet.
    undefined: Vec<Lit>,
    pub variable_count: i32,
    pub clause_count: usize,
}

impl Encoder {
    /// The variable of a node that the clauses mention.
    pub fn variable(&self, lit: Lit) -> Option<i32> {
        self.variables.get(lit.node()).copied().filter(|variable| *variable != 0)
    }

    /// Gives `sink` the clauses, beyond those given before, that make each of `roots` true.
    pub fn require(
        &mut self,
        gates: &Gates,
        roots: &[Lit],
        sink: &mut impl FnMut(&[i32]),
    ) -> Result<(), Stop> {
        if roots.contains(&Lit::FALSE) {
            self.clause(&[], sink);
            return Ok(());
        }
        self.variables.resize(gates.len(), 0);
        let mut roots = roots.to_vec();
        while let Some(root) = roots.pop() {
            match gates.gate(root) {
                _ if root == Lit::TRUE || !self.required.insert(root) => {}
                Gate::And(operands) if !root.is_negated() => roots.extend(operands),
                Gate::And(_) => {
                    let clause: Lits = self.conjuncts(gates, root).iter().map(|c| !*c).collect();
                    self.clause(&clause, sink);
                }
                _ => self.clause(&[root], sink),
            }
            while let Some(node) = self.undefined.pop() {
                self.define(gates, node, sink);
                if self.clause_count > Room::share_of(MAX_CLAUSES) {
                    return Err(Stop::TooLarge);
                } else if node.node().is_multiple_of(256) {
                    gates.allow(0)?;
                }
            }
        }
        Ok(())
    }

    /// The operands of an `And`, and in their place those of any that nothing else uses.
    fn conjuncts(&self, gates: &Gates, and: Lit) -> Lits {
        let (mut open, mut leaves) = (Lits::from_slice(gates.gate(and).operands()), Lits::new());
        while let Some(lit) = open.pop() {
            let private = !gates.is_shared(lit) && self.variable(lit).is_none();
            match gates.gate(lit) {
                Gate::And(operands) if private && !lit.is_negated() => open.extend(operands),
                _ => leaves.push(lit),
            }
        }
        leaves
    }

    fn define(&mut self, gates: &Gates, out: Lit, sink: &mut impl FnMut(&[i32])) {
        let clauses: &[[Lit; 3]] = match gates.gate(out) {
            Gate::Input => &[],
            Gate::And(_) => {
                let mut all: Lits = smallvec![out];
                for conjunct in self.conjuncts(gates, out) {
                    self.clause(&[!out, conjunct], sink);
                    all.push(!conjunct);
                }
                return self.clause(&all, sink);
            }
            Gate::Xor([a, b]) => &[[!out, a, b], [!out, !a, !b], [out, !a, b], [out, a, !b]],
            Gate::Ite([c, a, b]) => &[[!out, !c, a], [!out, c, b], [out, !c, !a], [out, c, !b]],
            Gate::Majority([a, b, c]) => &[
                [!out, a, b],
                [!out, a, c],
                [!out, b, c],
                [out, !a, !b],
                [out, !a, !c],
                [out, !b, !c],
            ],
        };
        clauses.iter().for_each(|clause| self.clause(clause, sink));
    }

    fn clause(&mut self, lits: &[Lit], sink: &mut impl FnMut(&[i32])) {
        crate::limit::tick();
        self.clause_count += 1;
        sink(&lits.iter().map(|lit| self.literal(*lit)).collect::<SmallVec<[i32; 8]>>());
    }

    fn literal(&mut self, lit: Lit) -> i32 {
        debug_assert!(!lit.is_constant(), "no gate has a constant operand");
        let variable = &mut self.variables[lit.node()];
        if *variable == 0 {
            self.variable_count += 1;
            *variable = self.variable_count;
            self.undefined.push(lit.positive());
        }
        if lit.is_negated() { -*variable } else { *variable }
    }
}
