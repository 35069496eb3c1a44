//! Tries every input of a small circuit, many at a time. That takes less than starting CaDiCaL.

use super::gates::{Gate, Gates, Lit, Values};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most evaluations of gates to spend: about what CaDiCaL takes for an easy query.
const BUDGET: usize = 100_000;

/// A circuit with this many gates for each input is a product or a quotient, which CaDiCaL finds
/// hard. It gets the larger budget.
const DENSE: usize = 16;
const DENSE_BUDGET: usize = 300_000_000;

/// The words that are evaluated together, which the compiler turns into vector instructions.
type Block = [u64; WORDS];
const WORDS: usize = 16;

/// The first six inputs take all their values within one word.
const PATTERNS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The part of a circuit that some literals depend on, if it is small.
pub(crate) struct SmallCone<'a> {
    gates: &'a Gates,
    required: &'a [Lit],
    forced: Vec<Lit>,
    /// Without those that are required outright, which have one value.
    inputs: Vec<Lit>,
    /// Operands come before their users.
    inner: Vec<Lit>,
}

impl<'a> SmallCone<'a> {
    pub fn of(gates: &'a Gates, required: &'a [Lit]) -> Option<SmallCone<'a>> {
        let (mut open, mut seen) = (required.to_vec(), vec![false; gates.len()]);
        let forced = forced_inputs(gates, required);
        forced.iter().for_each(|lit| seen[lit.node()] = true);
        let mut cone = SmallCone { gates, required, forced, inputs: Vec::new(), inner: Vec::new() };
        while let Some(lit) = open.pop() {
            if lit.is_constant() || std::mem::replace(&mut seen[lit.node()], true) {
                continue;
            }
            let gate = gates.gate(lit);
            if gate == Gate::Input { &mut cone.inputs } else { &mut cone.inner }
                .push(lit.positive());
            open.extend(gate.operands());
            if cone.work() > DENSE_BUDGET {
                return None;
            }
        }
        if cone.work() > BUDGET && cone.inner.len() < DENSE * cone.inputs.len() {
            return None;
        }
        cone.inputs.sort_unstable();
        cone.inner.sort_unstable();
        Some(cone)
    }

    fn work(&self) -> usize {
        self.rounds() * (self.inner.len() + self.inputs.len() + self.required.len())
    }

    fn rounds(&self) -> usize {
        1 << self.inputs.len().saturating_sub(PATTERNS.len())
    }

    /// Values that make all the literals true.
    pub fn solve(&self) -> Option<Values> {
        // A block for false, and one for each node of the cone.
        let nodes = self.inputs.iter().chain(&self.forced).chain(&self.inner);
        let places = FxHashMap::from_iter(nodes.map(|lit| lit.node()).zip(1..));
        let place = |lit: &Lit| {
            let at: usize = if lit.is_constant() { 0 } else { places[&lit.node()] };
            (
                at,
                u64::from(if lit.is_constant() { *lit == Lit::TRUE } else { lit.is_negated() })
                    .wrapping_neg(),
            )
        };
        let steps = Vec::from_iter(self.inner.iter().map(|lit| {
            let gate = self.gates.gate(*lit);
            (gate, [0, 1, 2].map(|at| gate.operands().get(at).map_or((0, 0), place)))
        }));
        let (required, first_gate) =
            (Vec::from_iter(self.required.iter().map(place)), places.len() + 1 - steps.len());
        let mut blocks = vec![Block::default(); places.len() + 1];
        self.forced.iter().map(place).for_each(|(at, flip)| blocks[at] = [!flip; WORDS]);
        for round in (0..self.rounds()).step_by(WORDS) {
            for (input, block) in blocks[1..].iter_mut().take(self.inputs.len()).enumerate() {
                let counted = |word: usize| {
                    ((round + word) as u64 >> (input - PATTERNS.len()) & 1).wrapping_neg()
                };
                *block = std::array::from_fn(|word| {
                    PATTERNS.get(input).copied().unwrap_or_else(|| counted(word))
                });
            }
            for (at, (gate, operands)) in steps.iter().enumerate() {
                let [a, b, c] = operands.map(|(at, flip)| (&blocks[at], flip));
                blocks[first_gate + at] = match gate {
                    Gate::And(_) => each_word([a, b, c], |a, b, _| a & b),
                    Gate::Xor(_) => each_word([a, b, c], |a, b, _| a ^ b),
                    Gate::Ite(_) => each_word([a, b, c], |c, a, b| c & a | !c & b),
                    Gate::Majority(_) | Gate::Input => {
                        each_word([a, b, c], |a, b, c| a & b | c & (a | b))
                    }
                };
            }
            let both = |hits: Block, (at, flip): &(usize, u64)| {
                std::array::from_fn(|word| hits[word] & (blocks[*at][word] ^ flip))
            };
            let hits = required.iter().fold([u64::MAX; WORDS], both);
            if let Some(word) = hits.iter().position(|it| *it != 0) {
                let value = |at: &usize| blocks[*at][word] >> hits[word].trailing_zeros() & 1 == 1;
                return Some(
                    self.gates.evaluate(|input| places.get(&input.node()).is_some_and(value)),
                );
            }
            crate::limit::spend(steps.len());
        }
        None
    }
}

/// `rule` on the words of three blocks, each of which is flipped by its mask.
fn each_word([a, b, c]: [(&Block, u64); 3], rule: impl Fn(u64, u64, u64) -> u64) -> Block {
    std::array::from_fn(|word| rule(a.0[word] ^ a.1, b.0[word] ^ b.1, c.0[word] ^ c.1))
}

/// The inputs, and negated inputs, that `required` is a conjunction of. Each node is there once.
fn forced_inputs(gates: &Gates, required: &[Lit]) -> Vec<Lit> {
    let (mut open, mut seen, mut forced) = (required.to_vec(), FxHashSet::default(), Vec::new());
    while let Some(lit) = open.pop() {
        match gates.gate(lit) {
            _ if lit.is_constant() || !seen.insert(lit.node()) => {}
            Gate::And(operands) if !lit.is_negated() => open.extend(operands),
            Gate::Input => forced.push(lit),
            _ => {}
        }
    }
    forced
}
