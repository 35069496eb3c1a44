//! Circuits that compare, shift and divide words. Bit 0 of a word is the least significant.

use super::gates::{Gates, Lit};
use crate::BitVec;
use crate::solver::Stop;

pub(crate) type Word = Vec<Lit>;

pub(super) fn constant(value: &BitVec) -> Word {
    (0..value.width()).map(|index| Lit::FALSE.negated_if(value.test(index))).collect()
}

pub(super) fn sign(word: &[Lit]) -> Lit {
    word[word.len() - 1]
}

pub(super) fn extended(word: &[Lit], width: usize, fill: Lit) -> Word {
    word.iter().copied().chain(std::iter::repeat(fill)).take(width).collect()
}

/// The word without the zeros at its top.
pub(super) fn significant(word: &[Lit]) -> &[Lit] {
    &word[..word.iter().rposition(|bit| *bit != Lit::FALSE).map_or(0, |top| top + 1)]
}

/// About the fewest gates that multiplying or dividing these words takes, to refuse them early.
pub(super) fn array_size(a: &[Lit], b: &[Lit]) -> usize {
    let unknown = |word: &[Lit]| word.iter().filter(|bit| !bit.is_constant()).count();
    unknown(a).saturating_mul(2 * unknown(b))
}

impl Gates {
    pub fn select(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Word {
        then.iter().zip(otherwise).map(|(a, b)| self.ite(condition, *a, *b)).collect()
    }

    pub fn equal(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        if !self.is_plain() && a.iter().zip(b).any(|(a, b)| *a == !*b) {
            return Lit::FALSE;
        }
        let same = a.iter().zip(b).map(|(a, b)| !self.xor(*a, *b)).collect();
        self.all(same)
    }

    /// The borrow of `a - b`.
    pub fn less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        a.iter().zip(b).fold(Lit::FALSE, |less, (a, b)| self.majority(!*a, *b, less))
    }

    pub fn signed_less(&mut self, a: &[Lit], b: &[Lit]) -> Lit {
        let below = self.less(&a[..a.len() - 1], b);
        self.majority(sign(a), !sign(b), below)
    }

    /// `a + b + carry`, and the carry out.
    pub fn ripple(
        &mut self,
        a: &[Lit],
        b: impl Iterator<Item = Lit>,
        mut carry: Lit,
    ) -> (Word, Lit) {
        let mut word = Word::with_capacity(a.len());
        for (a, b) in a.iter().zip(b) {
            let (sum, next) = self.full_adder(*a, b, carry);
            word.push(sum);
            carry = next;
        }
        (word, carry)
    }

    /// `a - b`, and whether `a >= b`.
    fn subtract(&mut self, a: &[Lit], b: &[Lit]) -> (Word, Lit) {
        self.ripple(a, b.iter().map(|bit| !*bit), Lit::TRUE)
    }

    /// Negation flips every bit above the lowest one that is set.
    pub fn negate_if(&mut self, condition: Lit, word: &[Lit]) -> Word {
        let mut below = Lit::FALSE;
        let negate = |bit: &Lit| {
            let flip = self.and(condition, below);
            below = self.or(below, *bit);
            self.xor(*bit, flip)
        };
        word.iter().map(negate).collect()
    }

    /// A barrel shifter toward bit 0, with `fill` coming in at the top.
    pub fn shift_right(&mut self, word: &[Lit], by: &[Lit], fill: Lit) -> Result<Word, Stop> {
        let (width, mut word) = (word.len(), word.to_vec());
        let (stages, beyond) = by.split_at(width.next_power_of_two().ilog2() as usize);
        for (stage, bit) in stages.iter().enumerate() {
            self.allow(width)?;
            word = self.select(*bit, &extended(&word[1 << stage..], width, fill), &word);
        }
        let too_far = self.any(beyond);
        Ok(self.select(too_far, &vec![fill; width], &word))
    }

    pub fn shift_left(&mut self, word: &[Lit], by: &[Lit]) -> Result<Word, Stop> {
        let reversed: Word = word.iter().rev().copied().collect();
        Ok(self.shift_right(&reversed, by, Lit::FALSE)?.into_iter().rev().collect())
    }

    /// The quotient and the remainder, by long division. A row is no wider than the digits
    /// brought down so far, nor than the divisor, so a small constant gives a narrow circuit.
    pub fn divide(&mut self, a: &[Lit], b: &[Lit]) -> Result<(Word, Word), Stop> {
        self.allow(array_size(a, b))?;
        let divisor = significant(b);
        let mut clear_from = vec![Lit::TRUE; divisor.len() + 2];
        for (index, bit) in divisor.iter().enumerate().rev() {
            clear_from[index] = self.and(clear_from[index + 1], !*bit);
        }
        let (mut quotient, mut rest) = (a.to_vec(), Word::new());
        for digit in quotient.iter_mut().rev() {
            self.allow(4 * rest.len())?;
            rest.insert(0, *digit);
            let (less, enough) = self.subtract(&rest, b);
            *digit = self.and(enough, clear_from[rest.len()]);
            rest = self.select(*digit, &less, &rest);
            rest.truncate(significant(&rest).len().min(divisor.len()));
        }
        let rest = extended(&rest, a.len(), Lit::FALSE);
        // The rows have dropped what a division by zero leaves above the divisor's width.
        let above = divisor.len()..a.len();
        let high = self.select(clear_from[0], &a[above.clone()], &rest[above]);
        Ok((quotient, [&rest[..divisor.len()], &high].concat()))
    }

    pub fn signed_divide(&mut self, a: &[Lit], b: &[Lit]) -> Result<(Word, Word), Stop> {
        let magnitudes = [a, b].map(|word| self.negate_if(sign(word), word));
        let (quotient, remainder) = self.divide(&magnitudes[0], &magnitudes[1])?;
        let signs_differ = self.xor(sign(a), sign(b));
        Ok((self.negate_if(signs_differ, &quotient), self.negate_if(sign(a), &remainder)))
    }
}
