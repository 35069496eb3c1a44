//! The types and the constant operands of the intrinsics that irlaw knows.

use crate::parse::typing::{Class, Shown, lanes};
use crate::parse::{Result, ensure};
use crate::{Attribute, Call, DataLayout, Function, Instruction, Operand, Span, Type, Value};

/// What one operand must be.
#[derive(Clone, Copy)]
enum Slot {
    Any,
    /// Of the result's type.
    LikeResult,
    /// Of the type of the first operand.
    LikeFirst,
    In(Class),
    /// An integer constant of this many bits: LLVM's `immarg`.
    Immediate(u32),
}

/// The class of the result, and each list of operands that LLVM takes or upgrades. With no list,
/// the operands are not checked.
type Row = (Option<Class>, &'static [&'static [Slot]]);

fn row(family: &str) -> Option<Row> {
    use Slot::*;
    const FLAG: Slot = Immediate(1);
    const POINTER: Slot = In(Class::POINTER);
    const INTEGER: Slot = In(Class::INTEGER);
    const INTEGERS: Slot = In(Class::INTEGERS);
    const FLOATS: Slot = In(Class::FLOATS);
    const VECTOR: Slot = In(Class::VECTOR);
    const MASK: Slot = In(Class::BOOLEANS);
    let (integers, floats, vector) =
        (Some(Class::INTEGERS), Some(Class::FLOATS), Some(Class::VECTOR));
    Some(match family {
        "bitreverse" | "bswap" | "ctpop" => (integers, &[&[LikeResult]]),
        "abs" => (integers, &[&[LikeResult, FLAG]]),
        "ctlz" | "cttz" => (integers, &[&[LikeResult, FLAG], &[LikeResult]]),
        "smax" | "smin" | "umax" | "umin" | "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat"
        | "sshl.sat" | "ushl.sat" | "expect" => (integers, &[&[LikeResult; 2]]),
        "expect.with.probability" => (integers, &[&[LikeResult, LikeResult, FLOATS]]),
        "fshl" | "fshr" => (integers, &[&[LikeResult; 3]]),
        "scmp" | "ucmp" => (integers, &[&[INTEGERS, LikeFirst]]),
        "sadd.with.overflow" | "uadd.with.overflow" | "ssub.with.overflow"
        | "usub.with.overflow" | "smul.with.overflow" | "umul.with.overflow" => {
            (None, &[&[INTEGERS, LikeFirst]])
        }
        "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round"
        | "roundeven" | "canonicalize" | "sin" | "cos" | "tan" | "asin" | "acos" | "atan"
        | "sinh" | "cosh" | "tanh" | "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" => {
            (floats, &[&[LikeResult]])
        }
        "copysign" | "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum"
        | "pow" | "atan2" => (floats, &[&[LikeResult; 2]]),
        "fma" | "fmuladd" => (floats, &[&[LikeResult; 3]]),
        "fptosi.sat" | "fptoui.sat" => (integers, &[&[FLOATS]]),
        "is.fpclass" => (Some(Class::BOOLEANS), &[&[FLOATS, Immediate(32)]]),
        "ptrmask" => (Some(Class::POINTERS), &[&[LikeResult, INTEGERS]]),
        "assume" => (None, &[&[In(Class::BOOLEAN)]]),
        "ubsantrap" => (None, &[&[Immediate(8)]]),
        "trap" | "debugtrap" | "donothing" | "sideeffect" => (None, &[&[]]),
        "vscale" => (Some(Class::INTEGER), &[&[]]),
        "stepvector" => (vector, &[&[]]),
        "get.active.lane.mask" => (Some(Class::BOOLEANS), &[&[INTEGER, LikeFirst]]),
        "memcpy" | "memcpy.inline" | "memmove" => {
            (None, &[&[POINTER, POINTER, INTEGER, FLAG], &[POINTER, POINTER, INTEGER, Any, FLAG]])
        }
        "memset" | "memset.inline" => {
            (None, &[&[POINTER, Any, INTEGER, FLAG], &[POINTER, Any, INTEGER, Any, FLAG]])
        }
        "lifetime.start" | "lifetime.end" => (None, &[&[POINTER], &[Any, POINTER]]),
        "masked.load" | "masked.gather" => {
            (vector, &[&[Any, MASK, LikeResult], &[Any, Immediate(32), MASK, LikeResult]])
        }
        "masked.store" | "masked.scatter" => {
            (None, &[&[VECTOR, Any, MASK], &[VECTOR, Any, Immediate(32), MASK]])
        }
        "masked.expandload" => (vector, &[&[POINTER, MASK, LikeResult]]),
        "masked.compressstore" => (None, &[&[VECTOR, POINTER, MASK]]),
        "vector.reverse" => (vector, &[&[LikeResult]]),
        "vector.interleave2" => (vector, &[&[VECTOR, LikeFirst]]),
        "vector.extract" => (vector, &[&[VECTOR, Immediate(64)]]),
        "vector.insert" => (vector, &[&[LikeResult, VECTOR, Immediate(64)]]),
        "vector.splice" => (vector, &[&[LikeResult, LikeResult, Immediate(32)]]),
        "vector.splice.left" | "vector.splice.right" => {
            (vector, &[&[LikeResult, LikeResult, INTEGER]])
        }
        "vector.reduce.add" | "vector.reduce.mul" | "vector.reduce.and" | "vector.reduce.or"
        | "vector.reduce.xor" | "vector.reduce.smax" | "vector.reduce.smin"
        | "vector.reduce.umax" | "vector.reduce.umin" => (Some(Class::INTEGER), &[&[VECTOR]]),
        "vector.reduce.fmax"
        | "vector.reduce.fmin"
        | "vector.reduce.fmaximum"
        | "vector.reduce.fminimum" => (floats, &[&[VECTOR]]),
        "vector.reduce.fadd" | "vector.reduce.fmul" => (floats, &[&[LikeResult, VECTOR]]),
        "vector.deinterleave2"
        | "ssa.copy"
        | "dbg.value"
        | "dbg.declare"
        | "experimental.noalias.scope.decl" => (None, &[]),
        _ => return None,
    })
}

/// The name of an intrinsic without `llvm.`, and without the types at its end.
fn family(name: &str) -> Option<&str> {
    let is_type = |part: &str| {
        let mut rests = ["nxv", "v", "i", "f", "bf", "ppcf", "p", "b"]
            .iter()
            .filter_map(|it| part.strip_prefix(it));
        rests.any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    let name = name.strip_prefix("llvm.")?;
    let end = name.match_indices('.').map(|dot| dot.0).find(|dot| is_type(&name[dot + 1..]));
    let name = &name[..end.unwrap_or(name.len())];
    let is_renamed = |rest: &&str| rest.starts_with("vector.") || *rest == "stepvector";
    Some(name.strip_prefix("experimental.").filter(is_renamed).unwrap_or(name))
}

pub(crate) fn is_known_intrinsic(name: &str) -> bool {
    family(name).and_then(row).is_some()
}

/// Checks a call, if it is of a known intrinsic.
pub(super) fn call(
    call: &Call,
    instruction: &Instruction,
    caller: &Function,
    layout: &DataLayout,
) -> Result<()> {
    let Value::Global(name) = &call.callee.value else { return Ok(()) };
    let Some((family, (class, forms))) = family(name).and_then(|it| Some((it, row(it)?))) else {
        return Ok(());
    };
    let site = Site { family, call, result: &instruction.ty, span: instruction.span };
    if let Some(Class { name, holds }) = class {
        let found = Shown(site.result);
        ensure!(holds(site.result), site.span, "`llvm.{family}` gives {name}, not {found}");
    }
    let Some(usual) = forms.first() else { return Ok(()) };
    let (expected, found) = (usual.len(), call.arguments.len());
    let form = forms.iter().find(|form| form.len() == found);
    ensure!(form.is_some(), site.span, "`llvm.{family}` takes {expected} arguments, not {found}");
    for (index, slot) in form.into_iter().copied().flatten().enumerate() {
        site.check_slot(index, *slot)?;
    }
    site.check_values(caller, layout)
}

/// Whether a bundle of `llvm.assume` has the operands that its tag needs.
fn is_assumption(tag: &str, operands: &[Operand]) -> bool {
    use Type::{Int, Ptr};
    let types = Vec::from_iter(operands.iter().map(|operand| &operand.ty));
    match tag {
        "align" => matches!(types[..], [Ptr(_), Int(_)] | [Ptr(_), Int(_), Int(_)]),
        "dereferenceable" => matches!(types[..], [Ptr(_), Int(_)]),
        "separate_storage" => matches!(types[..], [Ptr(_), Ptr(_)]),
        "nonnull" | "noundef" => types.len() == 1,
        "cold" => types.is_empty(),
        _ => true,
    }
}

struct Site<'a> {
    family: &'a str,
    call: &'a Call,
    result: &'a Type,
    span: Span,
}

impl Site<'_> {
    fn operand(&self, index: usize) -> &Operand {
        &self.call.arguments[index].0
    }

    /// The low word of a constant operand.
    fn immediate(&self, index: usize) -> Option<u64> {
        match &self.operand(index).value {
            Value::Bits(words) => Some(words.first().copied().unwrap_or(0)),
            Value::Zero => Some(0),
            _ => None,
        }
    }

    fn check_slot(&self, index: usize, slot: Slot) -> Result<()> {
        let ty = &self.operand(index).ty;
        let unless_same = |wanted: &Type| (ty != wanted).then(|| Shown(wanted).to_string());
        let missed = match slot {
            Slot::Any => None,
            Slot::LikeResult => unless_same(self.result),
            Slot::LikeFirst => unless_same(&self.operand(0).ty),
            Slot::In(class) => (!(class.holds)(ty)).then(|| class.name.to_owned()),
            Slot::Immediate(bits) => (*ty != Type::Int(bits) || self.immediate(index).is_none())
                .then(|| format!("a constant of type `i{bits}`")),
        };
        let (number, family) = (index + 1, self.family);
        ensure!(
            missed.is_none(),
            self.span,
            "argument {number} of `llvm.{family}` must be {}",
            missed.unwrap_or_default()
        );
        Ok(())
    }

    fn require(&self, holds: bool, what: &str) -> Result<()> {
        ensure!(holds, self.span, "`llvm.{}` needs {what}", self.family);
        Ok(())
    }

    /// The rules that a [`Row`] cannot state. The slots have been checked.
    fn check_values(&self, caller: &Function, layout: &DataLayout) -> Result<()> {
        let constant = |index| self.immediate(index).unwrap_or(0);
        let has_lanes_of = |index, ty: &Type| {
            self.require(lanes(&self.operand(index).ty) == lanes(ty), "equal numbers of lanes")
        };
        let width = if let Type::Int(bits) = self.result.scalar() { *bits } else { 0 };
        let last = self.call.arguments.len().saturating_sub(1);
        match self.family {
            "assume" => self.call.bundles.iter().try_for_each(|(tag, operands)| {
                let valid = is_assumption(tag, operands);
                ensure!(valid, self.span, "the bundle `{tag}` cannot have these operands");
                Ok(())
            }),
            "memset" | "memset.inline" => self.require(
                matches!(self.operand(1).ty, Type::Int(8) | Type::Byte(8)),
                "an `i8` to store",
            ),
            "vector.interleave2" => {
                let doubled =
                    lanes(&self.operand(0).ty).map(|(count, scalable)| (2 * count, scalable));
                let fits = doubled == lanes(self.result)
                    && self.operand(0).ty.scalar() == self.result.scalar();
                self.require(fits, "a result with the lanes of both operands")
            }
            "bswap" => self.require(width.is_multiple_of(16), "an even number of bytes"),
            "scmp" | "ucmp" => {
                has_lanes_of(0, self.result)?;
                self.require(width >= 2, "a result of at least 2 bits")
            }
            "fptosi.sat" | "fptoui.sat" => has_lanes_of(0, self.result),
            "ptrmask" => {
                has_lanes_of(1, self.result)?;
                let types = (self.result.scalar(), self.operand(1).ty.scalar());
                let fits = matches!(types, (Type::Ptr(space), Type::Int(bits)) if layout.index_bits(*space) == *bits);
                self.require(fits, "a mask of the index width")
            }
            family if family.starts_with("vector.reduce.") => self.require(
                self.operand(last).ty.scalar() == self.result,
                "a result with the type of the lanes",
            ),
            family if family.ends_with(".with.overflow") => {
                let ty = &self.operand(0).ty;
                let fits = matches!(self.result, Type::Struct(body) if matches!(&body.fields[..],
                    [value, flag] if value == ty && (Class::BOOLEANS.holds)(flag) && lanes(flag) == lanes(ty)));
                self.require(fits, "a result that is a struct of the operands' type and a flag")
            }
            "stepvector" => self.require(width >= 8, "integers of at least 8 bits"),
            "is.fpclass" => {
                has_lanes_of(0, self.result)?;
                self.require(constant(1) <= 0x3FF, "a mask of at most 1023")
            }
            "expect.with.probability" => {
                let is_double = self.operand(2).ty == Type::Float(crate::FloatKind::Double);
                self.require(
                    is_double && self.immediate(2).is_some(),
                    "a constant `double` as its probability",
                )
            }
            "masked.load" | "masked.gather" | "masked.expandload" => {
                has_lanes_of(last - 1, self.result)?;
                self.check_address(0, self.result)
            }
            "masked.store" | "masked.scatter" | "masked.compressstore" => {
                has_lanes_of(last, &self.operand(0).ty)?;
                self.check_address(1, &self.operand(0).ty)
            }
            "vector.extract" => self.check_part(self.result, &self.operand(0).ty, constant(1)),
            "vector.insert" => self.check_part(&self.operand(1).ty, self.result, constant(2)),
            "vector.splice" | "vector.splice.left" | "vector.splice.right" => {
                self.check_splice(caller)
            }
            _ => Ok(()),
        }
    }

    /// The constant offset of a splice, which must lie within the fewest lanes that `caller` allows.
    fn check_splice(&self, caller: &Function) -> Result<()> {
        let Some(index) = self.immediate(2).map(|it| i64::from(it as u32 as i32)) else {
            return Ok(());
        };
        let (count, scalable) = lanes(self.result).unwrap_or_default();
        let least_vscale = caller.attributes.iter().find_map(|attribute| match attribute {
            Attribute::VScaleRange { min, .. } if scalable => Some(*min),
            _ => None,
        });
        let count = i64::from(count) * i64::from(least_vscale.unwrap_or(1));
        let (low, high) = match self.family {
            "vector.splice.left" => (0, count - 1),
            "vector.splice.right" => (0, count),
            _ => (-count, count - 1),
        };
        self.require((low..=high).contains(&index), &format!("an index from {low} to {high}"))
    }

    /// The address of a masked access to `data`, and the alignment that follows it in older text.
    fn check_address(&self, index: usize, data: &Type) -> Result<()> {
        let (ty, is_per_lane) =
            (&self.operand(index).ty, matches!(self.family, "masked.gather" | "masked.scatter"));
        let fits = (Class::POINTERS.holds)(ty) && lanes(ty) == lanes(data).filter(|_| is_per_lane);
        self.require(fits, if is_per_lane { "a pointer for each lane" } else { "one pointer" })?;
        // In a gather or a scatter, 0 stands for the alignment of the element.
        let bytes = self.immediate(index + 1).filter(|_| self.call.arguments.len() == 4);
        let valid =
            bytes.is_none_or(|bytes| bytes.is_power_of_two() || (is_per_lane && bytes == 0));
        self.require(valid, "an alignment that is a power of two")
    }

    /// Whether the vector `part` can lie in `whole` from lane `index` on.
    fn check_part(&self, part: &Type, whole: &Type, index: u64) -> Result<()> {
        let [(count, scalable), (room, scalable_room)] =
            [part, whole].map(|ty| lanes(ty).unwrap_or_default());
        self.require(part.scalar() == whole.scalar(), "vectors with one type of element")?;
        self.require(
            index.is_multiple_of(count.into()),
            &format!("an index that is a multiple of {count}"),
        )?;
        let fits = scalable != scalable_room || index.saturating_add(count.into()) <= room.into();
        self.require(fits, &format!("an index at which {count} lanes fit in {room}"))
    }
}
