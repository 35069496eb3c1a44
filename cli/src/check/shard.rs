//! `--shard K/N`: a share of the pairs that is the same on every machine and in every release.

use std::path::Path;
use std::str::FromStr;

#[derive(Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let numbers = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
        match numbers {
            Some((k, count)) if (1..=count).contains(&k) => Ok(Shard { index: k - 1, count }),
            _ => Err("give K/N with K from 1 to N, such as 2/8"),
        }
    }
}

impl Shard {
    /// The folders above `file` play no part, since they differ between checkouts.
    pub fn holds(self, file: &Path, function: &str) -> bool {
        let base = file.file_name().unwrap_or_default().as_encoded_bytes();
        stable_hash(&[base, b"\0", function.as_bytes()].concat()) % self.count == self.index
    }
}

/// The high half of FNV-1a, mixed once more: its low bits depend only on the low bits of each byte.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_never_changes() {
        let fnv_of_a = 0xaf63_dc4c_8601_ec8c_u64;
        assert_eq!(stable_hash(b"a"), fnv_of_a.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32);
    }

    #[test]
    fn shares_are_even() {
        for index in 0..8 {
            let holds =
                |n: &u32| Shard { index, count: 8 }.holds("a.ll".as_ref(), &format!("f{n}"));
            assert!((850..1150).contains(&(0..8000).filter(holds).count()));
        }
    }
}
