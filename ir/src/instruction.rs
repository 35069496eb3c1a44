//! Instructions.

use crate::{Attributes, Metadata, Name, Operand, Span, Type};

/// An index into [`crate::Body::blocks`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(pub u32);

#[derive(Clone, Debug)]
pub struct Instruction {
    /// The result's name or number without `%`; empty if there is no result.
    pub name: Name,
    /// The result's type.
    pub ty: Type,
    pub operation: Operation,
    pub attachments: Box<[Attachment]>,
    /// From the result's name to the end of the last attachment.
    pub span: Span,
}

/// `!kind node` on an instruction, function or global.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    /// Without the `!`.
    pub kind: Name,
    pub node: Metadata,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Binary {
        op: BinaryOp,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    FNeg {
        flags: Flags,
        operand: Operand,
    },
    ICmp {
        predicate: IntPredicate,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    FCmp {
        predicate: FloatPredicate,
        flags: Flags,
        left: Operand,
        right: Operand,
    },
    /// The type cast to is the result's.
    Cast {
        op: CastOp,
        flags: Flags,
        operand: Operand,
    },
    Select {
        flags: Flags,
        operands: Box<[Operand; 3]>,
    },
    Freeze(Operand),
    ExtractElement {
        vector: Operand,
        index: Operand,
    },
    /// The vector, the element and the index.
    InsertElement(Box<[Operand; 3]>),
    /// `None` in the mask is `poison` or `undef`. A scalable mask has its minimum length.
    ShuffleVector {
        left: Operand,
        right: Operand,
        mask: Box<[Option<u32>]>,
    },
    ExtractValue {
        aggregate: Operand,
        indices: Box<[u32]>,
    },
    InsertValue {
        aggregate: Operand,
        element: Operand,
        indices: Box<[u32]>,
    },
    /// `align` is in bytes, and `None` where the text has none.
    Alloca {
        allocated: Type,
        count: Option<Operand>,
        align: Option<u64>,
    },
    Load {
        pointer: Operand,
        access: Access,
    },
    Store {
        value: Operand,
        pointer: Operand,
        access: Access,
    },
    GetElementPtr {
        flags: Flags,
        source: Type,
        base: Operand,
        indices: Box<[Operand]>,
    },
    Phi {
        flags: Flags,
        incoming: Box<[(Operand, BlockId)]>,
    },
    Call(Box<Call>),
    Ret(Option<Operand>),
    Jump(BlockId),
    Branch {
        condition: Operand,
        then: BlockId,
        otherwise: BlockId,
    },
    Switch {
        value: Operand,
        default: BlockId,
        cases: Box<[(Operand, BlockId)]>,
    },
    Unreachable,
    /// Anything else, by its opcode or by the keyword that sets it apart: `invoke`, `atomicrmw`,
    /// `inalloca`.
    Other {
        opcode: Name,
        successors: Box<[BlockId]>,
        parts: Box<Parts>,
    },
}

/// All that an instruction or a constant with no variant of its own consists of. Each list is in
/// the order of the text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Parts {
    /// Of `invoke` and `callbr`.
    pub call: Option<Box<Call>>,
    pub operands: Vec<Operand>,
    /// What `alloca inalloca` allocates.
    pub allocated: Option<Type>,
    pub orderings: Vec<Ordering>,
    pub align: Option<u64>,
    /// The other keywords, strings and numbers: the `xchg` of `atomicrmw`, the `cleanup` of
    /// `landingpad`, the text of `asm`, the name of the block in `blockaddress`.
    pub words: Vec<Name>,
}

impl Parts {
    /// Visits each operand, in the order of the text.
    pub fn each_operand<'a>(&'a self, visit: impl FnMut(&'a Operand)) {
        self.call.iter().flat_map(|call| call.operands()).chain(&self.operands).for_each(visit);
    }
}

/// `syncscope("agent") acquire`
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ordering {
    /// Empty for the whole system.
    pub scope: Name,
    pub strength: Strength,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Strength {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Access {
    /// In bytes; `None` where the text has none.
    pub align: Option<u64>,
    pub volatile: bool,
    pub atomic: bool,
    /// Whether each lane is atomic by itself.
    pub elementwise: bool,
    /// An access has one if it is atomic.
    pub ordering: Option<Box<Ordering>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub callee: Operand,
    pub arguments: Vec<(Operand, Attributes)>,
    /// For a variadic call, how many of the arguments are fixed.
    pub fixed_arguments: Option<usize>,
    pub flags: Flags,
    pub tail: Tail,
    /// Empty for the default, `ccc`.
    pub convention: Name,
    pub return_attributes: Attributes,
    /// With attribute groups resolved.
    pub function_attributes: Attributes,
    pub bundles: Vec<(Name, Vec<Operand>)>,
}

impl Call {
    /// The callee, the arguments and the operands of the bundles.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let arguments = self.arguments.iter().map(|argument| &argument.0);
        let bundled = self.bundles.iter().flat_map(|bundle| &bundle.1);
        std::iter::once(&self.callee).chain(arguments).chain(bundled)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tail {
    None,
    Tail,
    MustTail,
    NoTail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FRem,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastOp {
    Trunc,
    ZExt,
    SExt,
    FpTrunc,
    FpExt,
    FpToUi,
    FpToSi,
    UiToFp,
    SiToFp,
    PtrToInt,
    PtrToAddr,
    IntToPtr,
    Bitcast,
    AddrSpaceCast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntPredicate {
    Eq,
    Ne,
    Ugt,
    Uge,
    Ult,
    Ule,
    Sgt,
    Sge,
    Slt,
    Sle,
}

/// A predicate of `fcmp`, as the outcomes for which it is true: `uge` is all but `less`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FloatPredicate {
    pub less: bool,
    pub equal: bool,
    pub greater: bool,
    pub unordered: bool,
}

/// The flags of an instruction, as written: `inbounds` does not set `NUSW`. `fast` sets all seven
/// fast-math flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags(pub u16);

impl Flags {
    pub const NONE: Flags = Flags(0);
    pub const NUW: Flags = Flags(1);
    pub const NSW: Flags = Flags(1 << 1);
    pub const EXACT: Flags = Flags(1 << 2);
    pub const DISJOINT: Flags = Flags(1 << 3);
    pub const NNEG: Flags = Flags(1 << 4);
    pub const SAMESIGN: Flags = Flags(1 << 5);
    pub const INBOUNDS: Flags = Flags(1 << 6);
    pub const NUSW: Flags = Flags(1 << 7);
    pub const NNAN: Flags = Flags(1 << 8);
    pub const NINF: Flags = Flags(1 << 9);
    pub const NSZ: Flags = Flags(1 << 10);
    pub const ARCP: Flags = Flags(1 << 11);
    pub const CONTRACT: Flags = Flags(1 << 12);
    pub const AFN: Flags = Flags(1 << 13);
    pub const REASSOC: Flags = Flags(1 << 14);

    /// Whether any of `flags` is set.
    pub fn has(self, flags: Flags) -> bool {
        self.0 & flags.0 != 0
    }
}

impl std::ops::BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl Operation {
    /// The blocks that a terminator can go to, with repeats.
    pub fn successors(&self) -> Vec<BlockId> {
        match self {
            Self::Jump(to) => vec![*to],
            Self::Branch { then, otherwise, .. } => vec![*then, *otherwise],
            Self::Switch { default, cases, .. } => {
                std::iter::once(*default).chain(cases.iter().map(|case| case.1)).collect()
            }
            Self::Other { successors, .. } => successors.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The call that a `call`, `invoke` or `callbr` makes.
    pub fn call(&self) -> Option<&Call> {
        match self {
            Self::Call(call) => Some(call),
            Self::Other { parts, .. } => parts.call.as_deref(),
            _ => None,
        }
    }

    /// Visits each operand, in the order of the text.
    pub fn each_operand<'a>(&'a self, mut visit: impl FnMut(&'a Operand)) {
        match self {
            Self::Binary { left: a, right: b, .. }
            | Self::ICmp { left: a, right: b, .. }
            | Self::FCmp { left: a, right: b, .. }
            | Self::ShuffleVector { left: a, right: b, .. }
            | Self::ExtractElement { vector: a, index: b }
            | Self::InsertValue { aggregate: a, element: b, .. }
            | Self::Store { value: a, pointer: b, .. } => [a, b].into_iter().for_each(visit),
            Self::FNeg { operand, .. }
            | Self::Cast { operand, .. }
            | Self::Freeze(operand)
            | Self::ExtractValue { aggregate: operand, .. }
            | Self::Load { pointer: operand, .. }
            | Self::Branch { condition: operand, .. } => visit(operand),
            Self::Select { operands, .. } | Self::InsertElement(operands) => {
                operands.iter().for_each(visit)
            }
            Self::Alloca { count: operand, .. } | Self::Ret(operand) => {
                operand.iter().for_each(visit)
            }
            Self::GetElementPtr { base, indices, .. } => {
                std::iter::once(base).chain(indices).for_each(visit)
            }
            Self::Phi { incoming, .. } => incoming.iter().for_each(|edge| visit(&edge.0)),
            Self::Switch { value, cases, .. } => {
                std::iter::once(value).chain(cases.iter().map(|case| &case.0)).for_each(visit)
            }
            Self::Call(call) => call.operands().for_each(visit),
            Self::Other { parts, .. } => parts.each_operand(visit),
            Self::Jump(_) | Self::Unreachable => {}
        }
    }
}

impl Call {
    /// A call of a global, with no attribute and no flag.
    pub fn plain(callee: &str, arguments: impl IntoIterator<Item = Operand>) -> Call {
        Call {
            callee: Operand { ty: Type::Ptr(0), value: crate::Value::Global(callee.into()) },
            arguments: arguments.into_iter().map(|it| (it, Attributes::default())).collect(),
            fixed_arguments: None,
            flags: Flags::NONE,
            tail: Tail::None,
            convention: Default::default(),
            return_attributes: Attributes::default(),
            function_attributes: Attributes::default(),
            bundles: Vec::new(),
        }
    }
}
