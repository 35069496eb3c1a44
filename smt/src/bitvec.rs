//! Concrete bit-vectors of any width.

use num_bigint::{BigInt, BigUint};
use std::fmt;
use std::sync::Arc;

/// A bit-vector of width 1 or more. Its operations are those of [`crate::Bits`].
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BitVec {
    width: u32,
    digits: Digits,
}

/// The value is `Small` exactly when it is below 2^128, whatever the width.
#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Digits {
    Small { high: u64, low: u64 },
    Large(Arc<BigUint>),
}

pub(crate) fn mask(width: u32) -> u128 {
    if width >= 128 { u128::MAX } else { (1 << width) - 1 }
}

impl BitVec {
    /// The low `width` bits of `value`.
    pub fn new(width: u32, value: u128) -> BitVec {
        debug_assert!(width > 0);
        let value = value & mask(width);
        BitVec { width, digits: Digits::Small { high: (value >> 64) as u64, low: value as u64 } }
    }

    /// The low `width` bits of `value`.
    pub fn from_big(width: u32, mut value: BigUint) -> BitVec {
        if value.bits() > u64::from(width) {
            value &= (BigUint::from(1u8) << width) - 1u8;
        }
        match u128::try_from(&value) {
            Ok(small) => BitVec::new(width, small),
            Err(_) => BitVec { width, digits: Digits::Large(Arc::new(value)) },
        }
    }

    /// `value` in two's complement.
    pub fn from_signed(width: u32, value: i128) -> BitVec {
        match width <= 128 || value >= 0 {
            true => BitVec::new(width, value as u128),
            false => BitVec::from_big(width, (BigUint::from(1u8) << width) - value.unsigned_abs()),
        }
    }

    /// From 64-bit words, the least significant first.
    pub fn from_words(width: u32, words: &[u64]) -> BitVec {
        match *words {
            [] => BitVec::new(width, 0),
            [low] => BitVec::new(width, low.into()),
            _ => {
                let halves = words.iter().flat_map(|word| [*word as u32, (*word >> 32) as u32]);
                BitVec::from_big(width, BigUint::new(halves.collect()))
            }
        }
    }

    /// From bits, the least significant first.
    pub fn from_bits(bits: &[bool]) -> BitVec {
        let word = |bits: &[bool]| bits.iter().rfold(0, |word, bit| word << 1 | u64::from(*bit));
        BitVec::from_words(bits.len() as u32, &bits.chunks(64).map(word).collect::<Vec<_>>())
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    /// The unsigned value, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        match self.digits {
            Digits::Small { high, low } => Some(u128::from(high) << 64 | u128::from(low)),
            Digits::Large(_) => None,
        }
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// Unlike a cast of `to_u64`, this loses no bits where pointers are narrow.
    pub fn to_index(&self) -> Option<usize> {
        self.to_u128()?.try_into().ok()
    }

    /// The signed value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        match 128u32.checked_sub(self.width) {
            Some(spare) => Some((self.to_u128()? << spare) as i128 >> spare),
            None => self.to_big_signed().try_into().ok(),
        }
    }

    pub fn to_big(&self) -> BigUint {
        match &self.digits {
            Digits::Large(value) => BigUint::clone(value),
            Digits::Small { high, low } => (u128::from(*high) << 64 | u128::from(*low)).into(),
        }
    }

    pub fn to_big_signed(&self) -> BigInt {
        let unsigned = BigInt::from(self.to_big());
        if self.test(self.width - 1) {
            unsigned - (BigInt::from(1) << self.width)
        } else {
            unsigned
        }
    }

    /// Whether bit `index` is set.
    pub fn test(&self, index: u32) -> bool {
        match &self.digits {
            Digits::Large(value) => value.bit(index.into()),
            Digits::Small { low, .. } if index < 64 => low >> index & 1 == 1,
            Digits::Small { high, .. } => index < 128 && high >> (index - 64) & 1 == 1,
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.digits {
            Digits::Large(value) => value.count_ones() as u32,
            Digits::Small { high, low } => high.count_ones() + low.count_ones(),
        }
    }

    /// The width if no bit is set.
    pub fn trailing_zeros(&self) -> u32 {
        match (&self.digits, self.to_u128()) {
            (Digits::Large(value), _) => value.trailing_zeros().unwrap_or(0) as u32,
            (_, Some(value @ 1..)) => value.trailing_zeros(),
            _ => self.width,
        }
    }

    pub fn all_clear(&self) -> bool {
        self.digits == Digits::Small { high: 0, low: 0 }
    }

    pub fn all_set(&self) -> bool {
        self.count_ones() == self.width
    }

    /// `width` bits from bit `low` up, in time that depends on `width` alone.
    pub(crate) fn slice(&self, low: u32, width: u32) -> BitVec {
        let Digits::Large(value) = &self.digits else {
            let value = self.to_u128().and_then(|value| value.checked_shr(low));
            return BitVec::new(width, value.unwrap_or(0));
        };
        let mut digits = value.iter_u64_digits().skip(low as usize / 64);
        let mut current = digits.next().unwrap_or(0);
        let words = (0..width.div_ceil(64)).map(|_| {
            let next = digits.next().unwrap_or(0);
            let pair = u128::from(next) << 64 | u128::from(std::mem::replace(&mut current, next));
            (pair >> (low % 64)) as u64
        });
        BitVec::from_words(width, &words.collect::<Vec<_>>())
    }

    /// The parts side by side, the least significant first.
    pub(crate) fn join(parts: &[BitVec]) -> BitVec {
        let width: u32 = parts.iter().map(BitVec::width).sum();
        if width <= 128 {
            let add = |above: u128, part: &BitVec| {
                above.checked_shl(part.width).unwrap_or(0) | part.to_u128().unwrap_or(0)
            };
            return BitVec::new(width, parts.iter().rfold(0, add));
        }
        let (mut words, mut at) = (vec![0u64; width as usize / 64 + 2], 0);
        for part in parts {
            for (index, digit) in part.to_big().iter_u64_digits().enumerate() {
                let moved = u128::from(digit) << (at % 64);
                words[at / 64 + index] |= moved as u64;
                words[at / 64 + index + 1] |= (moved >> 64) as u64;
            }
            at += part.width as usize;
        }
        BitVec::from_words(width, &words)
    }
}

/// The unsigned value in decimal.
impl fmt::Display for BitVec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_big().fmt(f)
    }
}

impl fmt::LowerHex for BitVec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(&self.to_big(), f)
    }
}

impl fmt::Debug for BitVec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self:#x}:{}", self.width)
    }
}
