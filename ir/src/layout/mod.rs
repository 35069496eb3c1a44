//! The data layout: byte order, and the size and alignment of each type, by LLVM 22's rules.

mod parse;
mod size;

use std::collections::BTreeMap;

/// The parts of `target datalayout` that bear on types. Two layouts are equal if they give the same
/// answers, however they are spelled.
#[derive(Clone, Debug)]
pub struct DataLayout {
    pub big_endian: bool,
    /// By width in bits, like `floats` and `vectors`.
    integers: BTreeMap<u32, Alignment>,
    floats: BTreeMap<u32, Alignment>,
    vectors: BTreeMap<u32, Alignment>,
    /// Whether a vector with no entry is aligned like its element.
    element_aligned: bool,
    aggregate: Alignment,
    /// The alignment of a function's address, and whether its own `align` can raise that.
    functions: (u64, bool),
    /// By address space. Space 0 is always there, and stands in for those that are not.
    pointers: BTreeMap<u32, Pointer>,
    program_space: u32,
    alloca_space: u32,
    global_space: u32,
    space_names: BTreeMap<String, u32>,
}

/// In bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Alignment {
    abi: u64,
    preferred: u64,
}

impl Alignment {
    /// The first power of two that is at least `bytes`.
    fn natural(bytes: u64) -> Alignment {
        Alignment { abi: bytes.next_power_of_two(), preferred: bytes.next_power_of_two() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Pointer {
    bits: u32,
    index_bits: u32,
    alignment: Alignment,
    integral: bool,
    null_is_zero: bool,
}

impl Default for DataLayout {
    fn default() -> Self {
        let natural = |bits: u32| (bits, Alignment::natural(u64::from(bits / 8)));
        let long = (64, Alignment { abi: 4, preferred: 8 });
        let pointer = Pointer {
            bits: 64,
            index_bits: 64,
            alignment: Alignment::natural(8),
            integral: true,
            null_is_zero: true,
        };
        DataLayout {
            big_endian: false,
            integers: [natural(8), natural(16), natural(32), long].into(),
            floats: BTreeMap::new(),
            vectors: [natural(64), natural(128)].into(),
            element_aligned: false,
            aggregate: Alignment { abi: 1, preferred: 8 },
            functions: (1, false),
            pointers: [(0, pointer)].into(),
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
            space_names: BTreeMap::new(),
        }
    }
}

impl DataLayout {
    pub fn pointer_bits(&self, space: u32) -> u32 {
        self.pointer(space).bits
    }

    /// The width in which `getelementptr` computes offsets.
    pub fn index_bits(&self, space: u32) -> u32 {
        self.pointer(space).index_bits
    }

    /// Whether a pointer is a stable integer with no state elsewhere, and `null` is all zeros.
    pub fn is_integral(&self, space: u32) -> bool {
        self.pointer(space).integral
    }

    pub fn null_is_zero(&self, space: u32) -> bool {
        self.pointer(space).null_is_zero
    }

    /// The alignment of the address of a function with the given `align`.
    pub fn function_align(&self, own: Option<u64>) -> u64 {
        self.functions.0.max(own.filter(|_| self.functions.1).unwrap_or(1))
    }

    fn pointer(&self, space: u32) -> Pointer {
        *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&0])
    }

    pub(crate) fn program_space(&self) -> u32 {
        self.program_space
    }

    /// The number that `addrspace("name")` stands for.
    pub(crate) fn named_space(&self, name: &str) -> Option<u32> {
        match name {
            "P" => Some(self.program_space),
            "A" => Some(self.alloca_space),
            "G" => Some(self.global_space),
            _ => self.space_names.get(name).copied(),
        }
    }

    /// An integer with no entry is aligned like the next wider one, or else like the widest.
    fn integer_alignment(&self, bits: u32) -> Alignment {
        let entry = self.integers.range(bits..).next().or(self.integers.last_key_value());
        *entry.expect("the default entries are never removed").1
    }

    fn float_alignment(&self, bits: u32) -> Alignment {
        self.floats.get(&bits).copied().unwrap_or(Alignment::natural(u64::from(bits / 8)))
    }

    fn vector_alignment(&self, bits: u64, element: Alignment) -> Alignment {
        match u32::try_from(bits).ok().and_then(|bits| self.vectors.get(&bits)) {
            Some(entry) => *entry,
            None if self.element_aligned => element,
            None => Alignment::natural(bits.div_ceil(8)),
        }
    }

    /// Whether `other` gives the same answer for each entry of this layout.
    fn entries_hold_in(&self, other: &DataLayout) -> bool {
        let unlike_any = Alignment { abi: 0, preferred: 0 };
        let vector = |bits: &u32| other.vector_alignment((*bits).into(), unlike_any);
        self.integers.iter().all(|(bits, entry)| other.integer_alignment(*bits) == *entry)
            && self.floats.iter().all(|(bits, entry)| other.float_alignment(*bits) == *entry)
            && self.vectors.iter().all(|(bits, entry)| vector(bits) == *entry)
            && self.pointers.iter().all(|(space, entry)| other.pointer(*space) == *entry)
    }
}

impl PartialEq for DataLayout {
    fn eq(&self, other: &Self) -> bool {
        let plain = |layout: &Self| {
            let spaces = [layout.program_space, layout.alloca_space, layout.global_space];
            (layout.big_endian, layout.element_aligned, layout.aggregate, layout.functions, spaces)
        };
        plain(self) == plain(other) && self.entries_hold_in(other) && other.entries_hold_in(self)
    }
}

impl Eq for DataLayout {}
