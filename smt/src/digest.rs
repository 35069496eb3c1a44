//! A hash that stands for a value, and so has 64 bits on every target.

use std::hash::{BuildHasher, BuildHasherDefault, Hash};

/// It is the same in each run, and not on each target.
#[inline]
pub fn digest(value: impl Hash) -> u64 {
    // Fx has only as many bits as a pointer.
    #[cfg(target_pointer_width = "64")]
    type Hasher = rustc_hash::FxHasher;
    #[cfg(not(target_pointer_width = "64"))]
    type Hasher = std::hash::DefaultHasher;
    BuildHasherDefault::<Hasher>::new().hash_one(value)
}
