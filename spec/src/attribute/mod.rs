//! Attributes and metadata on values.

mod known;

pub use known::{ABI, VECTOR_VARIANT, is_hint, is_remark, without_rule};
pub use known::{Position, check_attachments, check_attributes, check_function_attachments};

use crate::fault::{Result, Undefined};
use crate::instruction::float;
use crate::memory::{Memory, Pointer, flatten, space_of};
use crate::run::Run;
use crate::shape::Kind;
use crate::undef::require_defined;
use crate::value::Lane;
use irlaw_ir::{
    Attribute, Attributes, Instruction, Metadata, MetadataKind, Module, Operand, Type, Value,
};
use irlaw_smt::{BitVec, Bits, Bool};

pub fn typed<'a>(attributes: &'a Attributes, name: &str) -> Option<&'a Type> {
    attributes.iter().find_map(|attribute| match attribute {
        Attribute::Typed(word, ty) if word == name => Some(ty),
        _ => None,
    })
}

pub fn alignment(attributes: &Attributes) -> Option<u64> {
    attributes.iter().find_map(|attribute| {
        if let Attribute::Align(bytes) = attribute { Some(*bytes) } else { None }
    })
}

/// What `byval` with `align`, and `alignstack`, say of the place in which an argument is passed.
pub fn stack_slot(attributes: &Attributes) -> (Option<u64>, Option<&Attribute>) {
    let is_stated =
        |it: &&Attribute| matches!(it, Attribute::Other(word, _) if word == "alignstack");
    (typed(attributes, "byval").and(alignment(attributes)), attributes.iter().find(is_stated))
}

pub fn implies_noundef(attributes: &Attributes) -> bool {
    attributes.iter().any(forbids_undef)
}

fn forbids_undef(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Word(word) => word == "noundef",
        Attribute::Typed(word, _) => matches!(&**word, "sret" | "byval" | "byref"),
        _ => {
            matches!(attribute, Attribute::Dereferenceable(_) | Attribute::DereferenceableOrNull(_))
        }
    }
}

/// Whether `bits` is from `low` up to but not including `high`. The range may wrap.
fn in_range<B: Bits>(bits: &B, low: &[u64], high: &[u64]) -> Bool<B> {
    let [low, high] = [low, high].map(|words| BitVec::from_words(bits.width(), words));
    bits.sub(&B::constant(low.clone())).ult(&B::constant(high.sub(&low)))
}

pub fn is_aligned<B: Bits>(address: &B, align: u64) -> Bool<B> {
    match align.max(1).trailing_zeros().min(address.width()) {
        0 => Bool::yes(),
        bits => address.extract(0, bits).is_zero(),
    }
}

/// The bits of an integer constant in metadata.
pub fn metadata_words(metadata: &Metadata) -> Option<&[u64]> {
    match &metadata.kind {
        MetadataKind::Value(operand) => match &**operand {
            Operand { value: Value::Bits(words), .. } => Some(words),
            Operand { value: Value::Zero, .. } => Some(&[]),
            _ => None,
        },
        _ => None,
    }
}

pub fn metadata_number(metadata: &Metadata) -> Option<u64> {
    metadata_words(metadata).map(|words| words.first().copied().unwrap_or(0))
}

/// How many bytes the attributes say are dereferenceable, if the pointer is not null.
pub(crate) fn dereferenceable_bytes<B: Bits>(run: &Run<B>, attributes: &Attributes) -> Result<u64> {
    attributes
        .iter()
        .try_fold(0, |most, attribute| Ok(promised_bytes(run, attribute)?.unwrap_or(0).max(most)))
}

fn promised_bytes<B: Bits>(run: &Run<B>, attribute: &Attribute) -> Result<Option<u64>> {
    Ok(match attribute {
        Attribute::Dereferenceable(bytes) | Attribute::DereferenceableOrNull(bytes) => Some(*bytes),
        Attribute::Typed(_, ty) if forbids_undef(attribute) => {
            Some(run.known(run.env.shapes.store_size(ty))?)
        }
        _ => None,
    })
}

/// A lane that breaks `range`, `nonnull`, `align` or `nofpclass` becomes poison. Then `noundef`
/// makes poison and undef undefined behaviour, as `dereferenceable` does a pointer without room.
pub(crate) fn apply<'x, B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    attributes: impl Iterator<Item = &'x Attribute> + Clone,
    ty: &Type,
    lanes: &mut [Lane<B>],
) -> Result<()> {
    if attributes.clone().next().is_none() {
        return Ok(());
    }
    let defined = attributes.clone().any(forbids_undef);
    let space = space_of(ty);
    for (lane, (width, kind)) in lanes.iter_mut().zip(run.known(run.env.shapes.lanes(ty))?) {
        for attribute in attributes.clone() {
            let holds = match (attribute, kind) {
                (Attribute::Range { bits, low, high }, Kind::Int) if *bits == width => {
                    in_range(&lane.bits, low, high)
                }
                (Attribute::Word(word), Kind::Pointer) if word == "nonnull" => {
                    if space == 0 {
                        memory.objects.is_nonnull(&Pointer::of(lane))
                    } else {
                        lane.bits.is_nonzero()
                    }
                }
                (Attribute::Align(bytes), Kind::Pointer) => is_aligned(&lane.bits, *bytes),
                (Attribute::NoFpClass(mask), Kind::Float(kind)) => {
                    float::is_in_class(float::format(run, kind)?, &lane.bits, *mask).not()
                }
                (Attribute::Range { .. } | Attribute::Align(_) | Attribute::NoFpClass(_), _) => {
                    return run
                        .unsupported(format!("an attribute that does not fit the type {ty}"));
                }
                _ => continue,
            };
            lane.poison = lane.poison.or(&holds.not());
        }
        if defined {
            *lane = require_defined(run, lane, "a `noundef` value");
        }
        for attribute in attributes.clone().filter(|_| kind == Kind::Pointer) {
            if let Some(bytes) = promised_bytes(run, attribute)? {
                let may_be_null =
                    Bool::constant(matches!(attribute, Attribute::DereferenceableOrNull(_)));
                let pointer = Pointer::of(&flatten(run, memory, space, lane));
                let fine = memory
                    .is_dereferenceable(&pointer, &memory.objects.length(bytes))
                    .or(&may_be_null.and(&lane.bits.is_zero()));
                run.undefined_if(fine.not(), Undefined::Broken("dereferenceable"));
            }
        }
    }
    Ok(())
}

/// Metadata on a load or a call means what the attribute of the same name does. `!range` may
/// list several ranges.
pub(crate) fn apply_metadata<B: Bits>(
    run: &mut Run<B>,
    memory: &Memory<B>,
    instruction: &Instruction,
    lanes: &mut [Lane<B>],
) -> Result<()> {
    let mut attributes = Vec::new();
    for attachment in &instruction.attachments {
        let operands = run.module.tuple(&attachment.node).unwrap_or_default();
        let malformed =
            || run.unsupported(format!("!{} with a missing or malformed node", attachment.kind));
        let number = || operands.first().and_then(metadata_number).map_or_else(malformed, Ok);
        match &*attachment.kind {
            "nonnull" | "noundef" => attributes.push(Attribute::Word(attachment.kind.clone())),
            "align" => attributes.push(Attribute::Align(number()?)),
            "dereferenceable" => attributes.push(Attribute::Dereferenceable(number()?)),
            "dereferenceable_or_null" => {
                attributes.push(Attribute::DereferenceableOrNull(number()?))
            }
            "nofpclass" => attributes.push(Attribute::NoFpClass(number()? as u32)),
            "range" => {
                let bounds: Option<Vec<&[u64]>> = operands.iter().map(metadata_words).collect();
                let Some(bounds) =
                    bounds.filter(|bounds| !bounds.is_empty() && bounds.len() % 2 == 0)
                else {
                    return malformed().map(drop);
                };
                for lane in lanes.iter_mut() {
                    // Equal bounds in metadata are the full range.
                    let allows = |pair: &[&[u64]]| {
                        Bool::constant(pair[0] == pair[1])
                            .or(&in_range(&lane.bits, pair[0], pair[1]))
                    };
                    lane.poison = lane.poison.or(&Bool::any(bounds.chunks(2).map(allows)).not());
                }
            }
            _ => {}
        }
    }
    apply(run, memory, attributes.iter(), &instruction.ty, lanes)
}

/// The strings and numbers in a node, and in the nodes in it, as one text.
pub(crate) fn metadata_text(module: &Module, metadata: &Metadata, depth: u32) -> String {
    match (&metadata.kind, module.tuple(metadata).filter(|_| depth > 0)) {
        (_, Some(operands)) => {
            let parts = operands.iter().map(|it| metadata_text(module, it, depth - 1));
            format!("{{{}}}", Vec::from_iter(parts).join(", "))
        }
        (MetadataKind::String(text), _) => text.to_string(),
        _ => metadata_number(metadata).map_or(String::new(), |it| it.to_string()),
    }
}

/// The node of an instruction's metadata of this kind.
pub fn attached<'i>(instruction: &'i Instruction, kind: &str) -> Option<&'i Metadata> {
    instruction.attachments.iter().find(|it| it.kind == kind).map(|it| &it.node)
}

/// The value of a string attribute.
pub fn string<'a>(attributes: &'a Attributes, key: &str) -> Option<&'a str> {
    attributes.iter().find_map(|attribute| match attribute {
        Attribute::String(own, value) if own == key => Some(value.as_str()),
        _ => None,
    })
}
