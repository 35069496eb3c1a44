//! Equalities between words that are chosen from others.
//!
//! A NaN's payload is handed on through many choices, and compared at each. A SAT solver learns each
//! such equality bit by bit. With the choices taken out of it, an equality is a formula over those
//! of the words that are chosen from, and these are few and shared.

use super::Circuit;
use super::gates::Lit;
use super::words::Word;
use rustc_hash::FxHashMap;

/// An equality with more cases is left as it is.
const MOST_CASES: usize = 96;
const NARROWEST: usize = 8;

#[derive(Default)]
pub(super) struct Choices {
    /// For each bit that a choice has made: the number of that, its condition and the two bits.
    origins: FxHashMap<Lit, (usize, Lit, [Lit; 2])>,
    count: usize,
    equalities: FxHashMap<[Word; 2], Lit>,
}

impl Choices {
    /// Nodes from `first_new` on were made for this choice.
    pub fn record(
        &mut self,
        condition: Lit,
        [then, otherwise]: [&[Lit]; 2],
        chosen: &[Lit],
        first_new: usize,
    ) {
        self.count += 1;
        for (at, bit) in chosen
            .iter()
            .enumerate()
            .filter(|it| chosen.len() >= NARROWEST && it.1.node() >= first_new)
        {
            let branches = [then[at], otherwise[at]].map(|it| it.negated_if(bit.is_negated()));
            self.origins.entry(bit.positive()).or_insert((self.count, condition, branches));
        }
    }

    /// The word where `condition` is true, or with `1` false, as far as one choice goes.
    fn branch(&self, word: &[Lit], condition: Lit, branch: usize) -> Word {
        let taken = |bit: &Lit| match self.origins.get(&bit.positive()) {
            Some((_, own, branches)) if *own == condition => {
                branches[branch].negated_if(bit.is_negated())
            }
            _ if bit.positive() == condition.positive() => {
                Lit::FALSE.negated_if((*bit == condition) == (branch == 0))
            }
            _ => *bit,
        };
        word.iter().map(taken).collect()
    }
}

impl Circuit {
    pub(super) fn equal_by_cases(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let mut cases = MOST_CASES;
        self.by_cases([a.to_vec(), b.to_vec()], &mut cases).unwrap_or_else(|| self.equal(a, b))
    }

    fn by_cases(&mut self, mut words: [Word; 2], cases: &mut usize) -> Option<Lit> {
        words.sort();
        let choices = self.choices.as_ref()?;
        let differing = words[0].iter().zip(&words[1]).filter(|(a, b)| a != b);
        let origins = differing
            .flat_map(|(a, b)| [a, b])
            .filter_map(|it| choices.origins.get(&it.positive()));
        let latest = origins.max_by_key(|it| it.0).map(|it| it.1);
        let Some(condition) =
            latest.filter(|_| !words[0].iter().zip(&words[1]).any(|(a, b)| *a == !*b))
        else {
            return Some(self.gates.equal(&words[0], &words[1]));
        };
        if let Some(known) = choices.equalities.get(&words) {
            return Some(*known);
        }
        *cases = cases.checked_sub(1)?;
        let [then, otherwise] =
            [0, 1].map(|branch| words.each_ref().map(|it| choices.branch(it, condition, branch)));
        let (then, otherwise) = (self.by_cases(then, cases)?, self.by_cases(otherwise, cases)?);
        let equal = self.gates.ite(condition, then, otherwise);
        self.choices.as_mut()?.equalities.insert(words, equal);
        Some(equal)
    }
}
