//! What the reader refuses, so that time and memory stay linear in the size of the file.

/// The size of a file, in bytes.
pub const FILE_BYTES: usize = 512 << 20;

/// How deep types, constants and metadata nest. Named structs count as written out.
pub const NESTING: u32 = 256;

/// The lanes of a vector; for a scalable one, at `vscale` 1.
pub const LANES: u32 = 65_536;

/// The width of an integer or byte type, in bits.
pub const INTEGER_BITS: u32 = 65_536;

/// The parts of one type with its named structs written out. An array's element counts once.
pub const TYPE_PARTS: u64 = 1 << 20;

/// The characters of one number. The widest integer needs 19,729 digits.
pub const NUMBER_LENGTH: usize = 20_000;

/// The bytes that short text may stand for, beyond [`EXPANSION_FACTOR`] times its own size: a wide
/// `-1`, a long shuffle mask written as `zeroinitializer`, a copy of an attribute group.
pub const EXPANSION_BYTES: usize = 256 << 20;

/// See [`EXPANSION_BYTES`].
pub const EXPANSION_FACTOR: usize = 16;

/// The variables of a template.
pub const VARIABLES: usize = 16;

/// The values that a template's variables take in all, before `WHERE` leaves any out.
pub const COMBINATIONS: usize = 1_200_000;

/// The shapes of a template, in one byte order.
pub const SHAPES: usize = 16_384;

/// The text of one shape.
pub const INSTANCE_BYTES: usize = 4 << 20;
