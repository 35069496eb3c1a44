//! Tables of LLVM's keywords.

use super::types::starts_type;
use crate::{BinaryOp, CastOp, Flags, FloatPredicate, IntPredicate, Strength, Tail};

pub(super) const FAST_MATH: Flags = any(&[
    Flags::NNAN,
    Flags::NINF,
    Flags::NSZ,
    Flags::ARCP,
    Flags::CONTRACT,
    Flags::AFN,
    Flags::REASSOC,
]);
const NO_WRAP: Flags = any(&[Flags::NUW, Flags::NSW]);

const fn any(flags: &[Flags]) -> Flags {
    match flags {
        [] => Flags::NONE,
        [first, rest @ ..] => Flags(first.0 | any(rest).0),
    }
}

#[derive(Clone, Copy)]
pub(super) enum Opcode {
    Pure(Pure),
    Freeze,
    Phi,
    Alloca,
    Load,
    Store,
    /// `call` itself is [`Tail::None`]; the others are the word before it.
    Call(Tail),
    Ret,
    Br,
    Switch,
    Unreachable,
    Unmodelled(Unmodelled),
}

/// The opcodes that can also form a constant expression.
#[derive(Clone, Copy)]
pub(super) enum Pure {
    Binary(BinaryOp),
    Cast(CastOp),
    FNeg,
    ICmp,
    FCmp,
    Select,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    ExtractValue,
    InsertValue,
    GetElementPtr,
}

#[derive(Clone, Copy)]
pub(super) enum Unmodelled {
    Invoke,
    CallBr,
    IndirectBr,
    Resume,
    CatchSwitch,
    CatchRet,
    CleanupRet,
    LandingPad,
    Pad,
    Fence,
    CmpXchg,
    AtomicRmw,
    VaArg,
}

pub(super) fn opcode(word: &str) -> Option<Opcode> {
    Some(match word {
        "load" => Opcode::Load,
        "store" => Opcode::Store,
        "call" => Opcode::Call(Tail::None),
        "tail" => Opcode::Call(Tail::Tail),
        "musttail" => Opcode::Call(Tail::MustTail),
        "notail" => Opcode::Call(Tail::NoTail),
        "br" => Opcode::Br,
        "ret" => Opcode::Ret,
        "phi" => Opcode::Phi,
        "alloca" => Opcode::Alloca,
        "freeze" => Opcode::Freeze,
        "switch" => Opcode::Switch,
        "unreachable" => Opcode::Unreachable,
        _ => {
            return pure(word)
                .map(Opcode::Pure)
                .or_else(|| unmodelled(word).map(Opcode::Unmodelled));
        }
    })
}

fn pure(word: &str) -> Option<Pure> {
    use {BinaryOp::*, CastOp::*, Pure::*};
    Some(match word {
        "getelementptr" => GetElementPtr,
        "icmp" => ICmp,
        "fcmp" => FCmp,
        "fneg" => FNeg,
        "select" => Select,
        "extractelement" => ExtractElement,
        "insertelement" => InsertElement,
        "shufflevector" => ShuffleVector,
        "extractvalue" => ExtractValue,
        "insertvalue" => InsertValue,
        "add" => Binary(Add),
        "sub" => Binary(Sub),
        "mul" => Binary(Mul),
        "udiv" => Binary(UDiv),
        "sdiv" => Binary(SDiv),
        "urem" => Binary(URem),
        "srem" => Binary(SRem),
        "shl" => Binary(Shl),
        "lshr" => Binary(LShr),
        "ashr" => Binary(AShr),
        "and" => Binary(And),
        "or" => Binary(Or),
        "xor" => Binary(Xor),
        "fadd" => Binary(FAdd),
        "fsub" => Binary(FSub),
        "fmul" => Binary(FMul),
        "fdiv" => Binary(FDiv),
        "frem" => Binary(FRem),
        "trunc" => Cast(Trunc),
        "zext" => Cast(ZExt),
        "sext" => Cast(SExt),
        "fptrunc" => Cast(FpTrunc),
        "fpext" => Cast(FpExt),
        "fptoui" => Cast(FpToUi),
        "fptosi" => Cast(FpToSi),
        "uitofp" => Cast(UiToFp),
        "sitofp" => Cast(SiToFp),
        "ptrtoint" => Cast(PtrToInt),
        "ptrtoaddr" => Cast(PtrToAddr),
        "inttoptr" => Cast(IntToPtr),
        "bitcast" => Cast(Bitcast),
        "addrspacecast" => Cast(AddrSpaceCast),
        _ => return None,
    })
}

fn unmodelled(word: &str) -> Option<Unmodelled> {
    use Unmodelled::*;
    Some(match word {
        "invoke" => Invoke,
        "callbr" => CallBr,
        "indirectbr" => IndirectBr,
        "resume" => Resume,
        "catchswitch" => CatchSwitch,
        "catchret" => CatchRet,
        "cleanupret" => CleanupRet,
        "landingpad" => LandingPad,
        "catchpad" | "cleanuppad" => Pad,
        "fence" => Fence,
        "cmpxchg" => CmpXchg,
        "atomicrmw" => AtomicRmw,
        "va_arg" => VaArg,
        _ => return None,
    })
}

impl Opcode {
    pub fn is_terminator(self) -> bool {
        use Unmodelled::*;
        match self {
            Self::Ret | Self::Br | Self::Switch | Self::Unreachable => true,
            Self::Unmodelled(opcode) => {
                !matches!(opcode, LandingPad | Pad | Fence | CmpXchg | AtomicRmw | VaArg)
            }
            _ => false,
        }
    }
}

impl Pure {
    pub fn allowed_flags(self) -> Flags {
        use {BinaryOp::*, CastOp::*, Pure::*};
        match self {
            Binary(Add | Sub | Mul | Shl) | Cast(Trunc) => NO_WRAP,
            Binary(UDiv | SDiv | LShr | AShr) => Flags::EXACT,
            Binary(Or) => Flags::DISJOINT,
            Binary(FAdd | FSub | FMul | FDiv | FRem) | FNeg | FCmp | Select => FAST_MATH,
            Cast(FpTrunc | FpExt | SiToFp) => FAST_MATH,
            Cast(UiToFp) => FAST_MATH | Flags::NNEG,
            Cast(ZExt) => Flags::NNEG,
            ICmp => Flags::SAMESIGN,
            GetElementPtr => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
            _ => Flags::NONE,
        }
    }
}

pub(super) fn flag(word: &str) -> Option<Flags> {
    Some(match word {
        "nuw" => Flags::NUW,
        "nsw" => Flags::NSW,
        "exact" => Flags::EXACT,
        "disjoint" => Flags::DISJOINT,
        "nneg" => Flags::NNEG,
        "samesign" => Flags::SAMESIGN,
        "inbounds" => Flags::INBOUNDS,
        "nusw" => Flags::NUSW,
        "nnan" => Flags::NNAN,
        "ninf" => Flags::NINF,
        "nsz" => Flags::NSZ,
        "arcp" => Flags::ARCP,
        "contract" => Flags::CONTRACT,
        "afn" => Flags::AFN,
        "reassoc" => Flags::REASSOC,
        "fast" => FAST_MATH,
        _ => return None,
    })
}

pub fn int_predicate(word: &str) -> Option<IntPredicate> {
    use IntPredicate::*;
    const WORDS: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    Some(
        [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
            [WORDS.iter().position(|it| *it == word)?],
    )
}

pub fn float_predicate(word: &str) -> Option<FloatPredicate> {
    // The bits of an index are the outcomes.
    const WORDS: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
        "ult", "ule", "une", "true",
    ];
    let index = WORDS.iter().position(|it| *it == word)?;
    let [equal, greater, less, unordered] = [1, 2, 4, 8].map(|bit| index & bit != 0);
    Some(FloatPredicate { less, equal, greater, unordered })
}

pub(super) fn is_linkage(word: &str) -> bool {
    matches!(word, "private" | "internal" | "external" | "extern_weak" | "available_externally")
        || matches!(
            word,
            "linkonce" | "linkonce_odr" | "weak" | "weak_odr" | "common" | "appending"
        )
}

/// Preemption, visibility and DLL storage, which concern only the linker.
pub(super) fn is_visibility(word: &str) -> bool {
    matches!(word, "dso_local" | "dso_preemptable" | "default" | "hidden" | "protected")
        || matches!(word, "dllimport" | "dllexport")
}

pub(super) fn is_convention(word: &str) -> bool {
    word.ends_with("cc")
        || ["cc", "amdgpu_", "aarch64_", "ptx_", "spir_"].iter().any(|it| word.starts_with(it))
}

pub(super) fn strength(word: &str) -> Option<Strength> {
    Some(match word {
        "unordered" => Strength::Unordered,
        "monotonic" => Strength::Monotonic,
        "acquire" => Strength::Acquire,
        "release" => Strength::Release,
        "acq_rel" => Strength::AcquireRelease,
        "seq_cst" => Strength::SequentiallyConsistent,
        _ => return None,
    })
}

pub(super) fn is_special_pointer(word: &str) -> bool {
    matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi" | "ptrauth")
}

pub(super) fn is_hexadecimal(word: &str) -> bool {
    matches!(word.as_bytes(), [b'u' | b's' | b'f', b'0', b'x', ..])
}

/// LLVM gains attributes with each release, so any word that means nothing else is one.
pub(super) fn is_attribute(word: &str) -> bool {
    let is_value =
        matches!(word, "poison" | "undef" | "zeroinitializer" | "null" | "true" | "false")
            || matches!(word, "none" | "c" | "splat" | "asm")
            || is_special_pointer(word)
            || is_hexadecimal(word);
    let is_clause = matches!(word, "" | "..." | "to" | "addrspace" | "section" | "partition")
        || matches!(word, "comdat" | "gc" | "prefix" | "prologue" | "personality");
    let is_mistake =
        word.len() == 1 || matches!(word, "int" | "char" | "long" | "bool" | "unsigned");
    !(is_value || is_clause || is_mistake || starts_type(word) || opcode(word).is_some())
}
