//! The words of the operations that are generated and mutated.

use irlaw_ir::Type;

/// Each binary operation on integers, with its flags.
pub const BINARY: [(&str, &[&str]); 13] = [
    ("add", &["nuw", "nsw"]),
    ("sub", &["nuw", "nsw"]),
    ("mul", &["nuw", "nsw"]),
    ("shl", &["nuw", "nsw"]),
    ("and", &[]),
    ("or", &["disjoint"]),
    ("xor", &[]),
    ("lshr", &["exact"]),
    ("ashr", &["exact"]),
    ("udiv", &["exact"]),
    ("sdiv", &["exact"]),
    ("urem", &[]),
    ("srem", &[]),
];
pub const CASTS: [(&str, &[&str]); 3] =
    [("trunc", &["nuw", "nsw"]), ("zext", &["nneg"]), ("sext", &[])];
pub const PREDICATES: &[&str] =
    &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
pub const FLOAT_BINARY: &[&str] = &["fadd", "fsub", "fmul", "fdiv"];
pub const FLOAT_FLAGS: &[&str] = &["nnan", "ninf", "nsz"];
pub const FLOAT_PREDICATES: &[&str] =
    &["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "ule", "une", "uno"];

pub const UNARY_INTRINSICS: &[&str] = &["ctpop", "bitreverse"];
/// These take an `i1` that says whether their edge case is poison.
pub const STRICT_INTRINSICS: &[&str] = &["ctlz", "cttz", "abs"];
pub const BINARY_INTRINSICS: &[&str] = &[
    "smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat", "sshl.sat",
    "ushl.sat",
];
pub const FUNNELS: &[&str] = &["fshl", "fshr"];
pub const THREE_WAY: &[&str] = &["scmp", "ucmp"];
/// These go before `.with.overflow`.
pub const OVERFLOWS: &[&str] = &["sadd", "uadd", "ssub", "usub", "smul", "umul"];
pub const REDUCTIONS: &[&str] = &["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"];

pub const POINTER_ATTRIBUTES: &[&str] = &["noalias", "readonly", "align 2", "dereferenceable(4)"];

/// What a function can promise about a pointer parameter, or ask of it.
pub const POINTER_PROMISES: &[&str] = &[
    "noalias",
    "noalias",
    "readonly",
    "writeonly",
    "readnone",
    "nofree",
    "nonnull",
    "noundef",
    "align 2",
    "align 8",
    "dereferenceable(1)",
    "dereferenceable(8)",
    "dereferenceable_or_null(4)",
    "captures(none)",
    "captures(none)",
    "captures(address, read_provenance)",
];
pub const CAPTURES: &[&str] = &[
    "captures(none)",
    "captures(address)",
    "captures(address_is_null)",
    "captures(address, read_provenance)",
    "captures(ret: address, provenance)",
];
pub const CALL_PROMISES: &[&str] = &["nounwind", "willreturn", "nofree", "norecurse"];
pub const MEMORY_EFFECTS: &[&str] = &[
    "memory(none)",
    "memory(read)",
    "memory(write)",
    "memory(argmem: read)",
    "memory(argmem: readwrite)",
    "memory(read, argmem: readwrite)",
    "memory(readwrite, argmem: read)",
    "memory(readwrite, inaccessiblemem: none)",
    "memory(inaccessiblemem: readwrite)",
    "memory(argmem: readwrite, inaccessiblemem: readwrite)",
];

/// A scalar if `lanes` is 0.
pub fn shaped(lanes: u32, element: Type) -> Type {
    if lanes == 0 { element } else { Type::vector(lanes, element) }
}

pub fn lanes_of(ty: &Type) -> u32 {
    if let Type::Vector { lanes, .. } = ty { *lanes } else { 0 }
}

pub fn width_of(ty: &Type) -> u32 {
    if let Type::Int(width) = ty.scalar() { *width } else { 16 }
}

pub fn pair_of(first: &Type, second: &Type) -> Type {
    let fields = vec![first.clone(), second.clone()];
    Type::Struct(irlaw_ir::StructType { packed: false, fields }.into())
}

/// A type as it stands in the name of an intrinsic.
pub fn mangled(ty: &Type) -> String {
    match ty {
        Type::Vector { lanes, element, .. } => format!("v{lanes}{}", mangled(element)),
        Type::Float(_) => "f16".into(),
        _ => ty.to_string(),
    }
}
