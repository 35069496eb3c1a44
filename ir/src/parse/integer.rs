//! Integer literals.

use super::{Parser, Result, ensure};
use crate::{Words, limits};
use num_bigint::BigUint;

struct Integer {
    negative: bool,
    magnitude: Words,
}

/// `words` without zero words at the top.
pub(super) fn trimmed(mut words: Words) -> Words {
    while words.last() == Some(&0) {
        words.pop();
    }
    words
}

fn unsigned(digits: &str, radix: u32) -> Option<Words> {
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return None;
    }
    Some(match u64::from_str_radix(digits, radix) {
        Ok(word) => trimmed(Words::from_slice(&[word])),
        Err(_) => BigUint::parse_bytes(digits.as_bytes(), radix)?.iter_u64_digits().collect(),
    })
}

fn length(words: &[u64]) -> u32 {
    words.last().map_or(0, |top| 64 * words.len() as u32 - top.leading_zeros())
}

/// `words`, or their negation, modulo 2 to the power of `bits`.
fn wrap(mut words: Words, negate: bool, bits: u32) -> Words {
    let count = bits.div_ceil(64) as usize;
    words.truncate(count);
    if negate {
        words.resize(count, 0);
        let mut carry = true;
        for word in &mut words {
            (*word, carry) = (!*word).overflowing_add(carry.into());
        }
    }
    if words.len() == count && !bits.is_multiple_of(64) {
        words[count - 1] &= (1 << (bits % 64)) - 1;
    }
    trimmed(words)
}

impl Integer {
    /// The command line also takes `0x1f` and `0b101`.
    fn parse(text: &str, loose: bool) -> Option<Integer> {
        let negative = text.starts_with('-');
        let magnitude = match &text.as_bytes()[usize::from(negative)..] {
            [b'u', b'0', b'x', ..] if !negative => unsigned(&text[3..], 16)?,
            // The highest bit that is set is the sign.
            [b's', b'0', b'x', ..] if !negative => {
                let words = unsigned(&text[3..], 16)?;
                let bits = length(&words);
                return Some(Integer { negative: true, magnitude: wrap(words, true, bits) });
            }
            [b'0', b'x', rest @ ..] if loose => unsigned(&text[text.len() - rest.len()..], 16)?,
            [b'0', b'b', rest @ ..] if loose => unsigned(&text[text.len() - rest.len()..], 2)?,
            _ => unsigned(&text[usize::from(negative)..], 10)?,
        };
        Some(Integer { negative, magnitude })
    }

    /// Whether it is in the signed or the unsigned range of `bits` bits.
    fn fits(&self, bits: u32) -> bool {
        let is_power = self.magnitude.iter().map(|word| word.count_ones()).sum::<u32>() == 1;
        length(&self.magnitude) + u32::from(self.negative && !is_power) <= bits
    }
}

impl Parser<'_> {
    /// In a module, a literal that is too wide is cut to `bits` bits, as LLVM cuts it.
    pub fn integer(&mut self, bits: u32) -> Result<Words> {
        self.integer_literal(bits, self.loose)
    }

    /// A literal that must be in the signed or the unsigned range of `bits` bits.
    pub fn fitting_integer(&mut self, bits: u32) -> Result<Words> {
        self.integer_literal(bits, true)
    }

    fn integer_literal(&mut self, bits: u32, must_fit: bool) -> Result<Words> {
        let (text, span) = (self.spelling(), self.span());
        self.check_number_length()?;
        let Some(integer) = Integer::parse(text, self.loose) else {
            return Err(self.expected("an integer"));
        };
        ensure!(!must_fit || integer.fits(bits), span, "this number does not fit in {bits} bits");
        self.advance();
        let words = wrap(integer.magnitude, integer.negative, bits);
        self.spend(size_of_val(&words[..]), span)?;
        Ok(words)
    }

    pub fn check_number_length(&self) -> Result<()> {
        let (span, limit) = (self.span(), limits::NUMBER_LENGTH);
        ensure!(
            span.range().len() <= limit,
            span,
            "this is longer than the limit of {limit} digits"
        );
        Ok(())
    }
}
