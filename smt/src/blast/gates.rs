//! A graph of gates in which equal gates are one node.

use super::Style;
use crate::Room;
use crate::solver::Stop;
use rustc_hash::FxHashMap;
use std::time::Instant;

/// A node takes about 60 bytes, with its entry in the table.
const MAX_NODES: usize = 7_000_000;

/// A node or its negation. Node 0 is the constant false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Lit(u32);

impl Lit {
    pub const FALSE: Lit = Lit(0);
    pub const TRUE: Lit = Lit(1);

    pub fn of_node(node: usize) -> Lit {
        Lit(2 * node as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.node() == 0
    }

    pub fn negated_if(self, negate: bool) -> Lit {
        Lit(self.0 ^ u32::from(negate))
    }

    pub fn positive(self) -> Lit {
        Lit(self.0 & !1)
    }
}

impl std::ops::Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        self.negated_if(true)
    }
}

/// The operands of a gate are earlier nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gate {
    Input,
    And([Lit; 2]),
    Xor([Lit; 2]),
    Ite([Lit; 3]),
    /// True if two of the three are: the carry of a full adder.
    Majority([Lit; 3]),
}

impl Gate {
    pub fn operands(&self) -> &[Lit] {
        match self {
            Gate::Input => &[],
            Gate::And(operands) | Gate::Xor(operands) => operands,
            Gate::Ite(operands) | Gate::Majority(operands) => operands,
        }
    }

    /// The gate's value in 64 assignments at once. An input has none of its own.
    pub fn evaluate(self, value: impl Fn(Lit) -> u64) -> Option<u64> {
        Some(match self {
            Gate::Input => return None,
            Gate::And([a, b]) => value(a) & value(b),
            Gate::Xor([a, b]) => value(a) ^ value(b),
            Gate::Ite([c, a, b]) => value(c) & value(a) | !value(c) & value(b),
            Gate::Majority([a, b, c]) => value(a) & value(b) | value(c) & (value(a) | value(b)),
        })
    }
}

/// A value for every node.
pub(crate) struct Values(Vec<bool>);

impl Values {
    pub fn of(&self, lit: Lit) -> bool {
        self.0[lit.node()] != lit.is_negated()
    }

    pub fn word(&self, bits: &[Lit]) -> crate::BitVec {
        crate::BitVec::from_bits(&bits.iter().map(|bit| self.of(*bit)).collect::<Vec<_>>())
    }
}

pub(crate) struct Gates {
    nodes: Vec<Gate>,
    /// How many gates use each node, up to 255.
    uses: Vec<u8>,
    table: FxHashMap<Gate, Lit>,
    deadline: Instant,
    /// Whether only a constant operand saves a gate.
    is_plain: bool,
}

impl Gates {
    pub fn new(deadline: Instant, style: Style) -> Gates {
        let (table, is_plain) = (FxHashMap::default(), style == Style::Plain);
        Gates { nodes: vec![Gate::Input], uses: vec![0], table, deadline, is_plain }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn gate(&self, lit: Lit) -> Gate {
        self.nodes[lit.node()]
    }

    pub fn is_shared(&self, lit: Lit) -> bool {
        self.uses[lit.node()] > 1
    }

    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    pub fn deadline(&self) -> Instant {
        self.deadline
    }

    /// Fails if time is up, or if `more` nodes would not fit.
    pub fn allow(&self, more: usize) -> Result<(), Stop> {
        match self.len().saturating_add(more) > Room::share_of(MAX_NODES) {
            true => Err(Stop::TooLarge),
            false if Instant::now() >= self.deadline => Err(Stop::Timeout),
            false => Ok(()),
        }
    }

    /// Computes every node from the inputs.
    pub fn evaluate(&self, mut input: impl FnMut(Lit) -> bool) -> Values {
        let mut values = Values(vec![false; self.len()]);
        for (node, gate) in self.nodes.iter().enumerate().skip(1) {
            let value = gate.evaluate(|lit| values.of(lit).into());
            values.0[node] = value.map_or_else(|| input(Lit::of_node(node)), |v| v & 1 == 1);
        }
        values
    }

    pub fn input(&mut self) -> Lit {
        self.nodes.push(Gate::Input);
        self.uses.push(0);
        Lit::of_node(self.len() - 1)
    }

    fn intern(&mut self, gate: Gate) -> Lit {
        crate::limit::tick();
        *self.table.entry(gate).or_insert_with(|| {
            for operand in gate.operands() {
                self.uses[operand.node()] = self.uses[operand.node()].saturating_add(1);
            }
            self.nodes.push(gate);
            self.uses.push(0);
            Lit::of_node(self.nodes.len() - 1)
        })
    }

    /// The gate as it is, where the style asks for that.
    fn plain(&mut self, gate: Gate) -> Option<Lit> {
        let stays = self.is_plain && !gate.operands().iter().any(|lit| lit.is_constant());
        stays.then(|| self.intern(gate))
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        if let Some(gate) = self.plain(Gate::And([a, b])) {
            return gate;
        }
        let (mut a, mut b) = (a, b);
        loop {
            (a, b) = (a.min(b), a.max(b));
            if a == Lit::FALSE || a == !b {
                return Lit::FALSE;
            } else if a == Lit::TRUE || a == b {
                return b;
            }
            // Only the later node can have the other as an operand.
            b = match self.gate(b) {
                Gate::And(inner) if inner.contains(&!a) => Lit::FALSE.negated_if(b.is_negated()),
                Gate::And(inner) if inner.contains(&a) && !b.is_negated() => return b,
                Gate::And([x, y]) if x == a || y == a => !(if x == a { y } else { x }),
                _ => return self.intern(Gate::And([a, b])),
            };
        }
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        if let Some(gate) = self.plain(Gate::Xor([a, b])) {
            return gate;
        }
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (a.min(b).positive(), a.max(b).positive());
        let result = match self.gate(b) {
            _ if a == b => Lit::FALSE,
            _ if a == Lit::FALSE => b,
            Gate::Xor([x, y]) if x == a => y,
            Gate::Xor([x, y]) if y == a => x,
            _ => self.intern(Gate::Xor([a, b])),
        };
        result.negated_if(negate)
    }

    pub fn ite(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if let Some(gate) = self.plain(Gate::Ite([condition, then, otherwise])) {
            return gate;
        } else if condition.is_negated() {
            return self.ite(!condition, otherwise, then);
        } else if condition == Lit::FALSE {
            return otherwise;
        }
        match (self.given(condition, then), self.given(!condition, otherwise)) {
            (a, b) if a == b => a,
            (a, b) if a == !b => self.xor(condition, b),
            (Lit::TRUE, b) => self.or(condition, b),
            (Lit::FALSE, b) => self.and(!condition, b),
            (a, Lit::TRUE) => self.or(!condition, a),
            (a, Lit::FALSE) => self.and(condition, a),
            (a, b) if a.is_negated() => !self.intern(Gate::Ite([condition, !a, !b])),
            (a, b) => self.intern(Gate::Ite([condition, a, b])),
        }
    }

    /// Something no more complex that equals `lit` wherever `fact` holds.
    fn given(&self, fact: Lit, lit: Lit) -> Lit {
        let result = match self.gate(lit) {
            _ if self.is_plain => return lit,
            _ if lit.node() == fact.node() => Lit::TRUE.negated_if(fact.is_negated()),
            Gate::Ite([condition, then, _]) if condition == fact => then,
            Gate::Ite([condition, _, otherwise]) if condition == !fact => otherwise,
            Gate::And(inner) if inner.contains(&!fact) => Lit::FALSE,
            Gate::And([x, y]) if x == fact => y,
            Gate::And([x, y]) if y == fact => x,
            _ => return lit,
        };
        result.negated_if(lit.is_negated())
    }

    pub fn majority(&mut self, a: Lit, b: Lit, c: Lit) -> Lit {
        let mut operands = [a, b, c];
        if let Some(gate) = self.plain(Gate::Majority(operands)) {
            return gate;
        }
        operands.sort_unstable();
        match operands {
            [a, b, c] if a == b || b == !c => a,
            [a, b, c] if b == c || a == !b => c,
            [Lit::FALSE, b, c] => self.and(b, c),
            [Lit::TRUE, b, c] => self.or(b, c),
            [a, b, c] if a.is_negated() => !self.intern(Gate::Majority([!a, !b, !c])),
            _ => self.intern(Gate::Majority(operands)),
        }
    }

    /// The sum and the carry.
    pub fn full_adder(&mut self, a: Lit, b: Lit, c: Lit) -> (Lit, Lit) {
        let half = self.xor(a, b);
        (self.xor(half, c), self.majority(a, b, c))
    }

    /// The same gates for any order of `lits`.
    pub fn all(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.sort_unstable();
        if !self.is_plain {
            lits.dedup();
            if lits.windows(2).any(|pair| pair[0] == !pair[1]) {
                return Lit::FALSE;
            }
        }
        lits.into_iter().fold(Lit::TRUE, |all, lit| self.and(all, lit))
    }

    pub fn any(&mut self, lits: &[Lit]) -> Lit {
        !self.all(lits.iter().map(|lit| !*lit).collect())
    }

    /// The same gates for any order of `lits`.
    pub fn parity(&mut self, mut lits: Vec<Lit>) -> Lit {
        lits.sort_unstable();
        lits.into_iter().fold(Lit::FALSE, |parity, lit| self.xor(parity, lit))
    }
}
