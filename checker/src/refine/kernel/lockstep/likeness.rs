//! When an instruction of the target may stand for one of the source, given that its operands refine.

use super::code::Code;
use super::role::is_plain;
use crate::refine::Pair;
use crate::refine::unchanged::Comparison;
use irlaw_ir::{
    Access, Attribute, Attributes, BlockId, Body, Call, DataLayout, Instruction, LocalId,
    MetadataKind, Module, Operation, Tail, Type, Value,
};
use irlaw_spec::attribute::{attached, is_hint, is_remark, metadata_number, metadata_words, typed};
use irlaw_spec::call::{callee_name, declared};
use irlaw_spec::promise::Promises;
use irlaw_spec::promise::parallel::Nests;

/// What the source and the target say of one operand: each a list of [`is_about_value`].
pub type Demands = [Vec<Attribute>; 2];

/// The intrinsics on whose arguments an attribute means what it means at any call.
const PLAIN: [&str; 5] = [
    "llvm.memcpy.p",
    "llvm.memmove.p",
    "llvm.memset.p",
    "llvm.lifetime.",
    "llvm.threadlocal.address",
];

pub fn word(name: &str) -> Attribute {
    Attribute::Word(name.into())
}

/// Whether an attribute speaks of the value alone, and not of memory at some time.
pub fn is_about_value(attribute: &Attribute) -> bool {
    matches!(attribute.keyword(), "noundef" | "nonnull" | "align" | "range" | "nofpclass")
        && !matches!(attribute, Attribute::String(..))
}

/// Whether a value with the attributes `known` has `wanted` too.
pub fn implies(known: &[Attribute], wanted: &Attribute) -> bool {
    known.iter().any(|it| match (it, wanted) {
        (Attribute::Align(a), Attribute::Align(b))
        | (Attribute::Dereferenceable(a), Attribute::Dereferenceable(b)) => a >= b,
        _ => it == wanted,
    })
}

/// What an instruction says of its result, where that holds for ever. The second value is whether
/// a result that breaks it is poison, and not undefined behaviour.
pub fn of_result(module: &Module, instruction: &Instruction) -> (Vec<Attribute>, bool) {
    let mut attributes = Vec::new();
    if let Some(call) = instruction.operation.call() {
        let declared = declared(module, call).filter(|it| !it.is_known_intrinsic());
        let lists =
            [&call.return_attributes].into_iter().chain(declared.map(|it| &it.return_attributes));
        attributes.extend(lists.flat_map(Attributes::iter).filter(|it| is_lasting(it)).cloned());
    } else if let Operation::Alloca { allocated, count: None, align } = &instruction.operation {
        let size = module.layout.alloc_size(allocated, 1).filter(|it| (1..1 << 14).contains(it));
        attributes.extend(size.map(Attribute::Dereferenceable));
        attributes.extend(align.map(Attribute::Align).into_iter().chain([word("noundef")]));
    } else if let Operation::Freeze(_) = instruction.operation {
        attributes.push(word("noundef"));
    }
    let mut may_poison = false;
    for attachment in &instruction.attachments {
        let operands = module.tuple(&attachment.node).unwrap_or_default();
        may_poison |= matches!(&*attachment.kind, "nonnull" | "align" | "range" | "nofpclass");
        attributes.extend(match (&*attachment.kind, operands, &instruction.ty) {
            (kind @ ("noundef" | "nonnull"), ..) => Some(word(kind)),
            ("align", [bytes], _) => metadata_number(bytes).map(Attribute::Align),
            ("range", [low, high], &Type::Int(bits)) => {
                let bounds =
                    metadata_words(low).zip(metadata_words(high)).filter(|it| it.0 != it.1);
                bounds.map(|(low, high)| Attribute::Range {
                    bits,
                    low: low.into(),
                    high: high.into(),
                })
            }
            _ => None,
        });
    }
    let may_poison = may_poison && !attributes.contains(&word("noundef"));
    (attributes, may_poison)
}

/// A pointer that was once dereferenceable stays within the bounds of its object.
pub fn is_lasting(attribute: &Attribute) -> bool {
    is_about_value(attribute) || matches!(attribute, Attribute::Dereferenceable(_))
}

/// Compares what the two functions refer to. Numbered metadata is paired one to one.
pub struct Likeness<'a> {
    pair: Pair<'a>,
    comparison: Comparison<'a>,
    /// A comparison that has failed has spoilt the pairing.
    is_sound: bool,
}

impl<'a> Likeness<'a> {
    pub fn of(pair: Pair<'a>) -> Option<Self> {
        let mut comparison = Comparison::of(pair, true);
        let is_sound = comparison.headers(pair);
        is_sound.then_some(Likeness { pair, comparison, is_sound })
    }

    /// Whether the source's module has each global that the target uses, and the same.
    pub fn has_the_globals_of(&mut self, body: &'a Body) -> bool {
        for instruction in &body.instructions {
            let callee =
                instruction.operation.call().filter(|it| callee_name(it).starts_with("llvm."));
            instruction.operation.each_operand(|it| {
                let is_intrinsic = callee.is_some_and(|call| std::ptr::eq(&call.callee, it));
                let is_exempt =
                    is_intrinsic || matches!(it.value, Value::Local(_) | Value::Metadata(_));
                self.is_sound &= is_exempt || self.comparison.operand(it, it);
            });
        }
        self.holds()
    }

    /// Whether all that has been taken to be the same is so.
    pub fn holds(&mut self) -> bool {
        self.is_sound = self.is_sound && self.comparison.references();
        self.is_sound
    }

    /// Takes each piece of the target's metadata to be the source's.
    pub fn pair_metadata(&mut self, old: &'a Instruction, new: &'a Instruction) {
        for attachment in new.attachments.iter().filter(|it| !is_remark(&it.kind)) {
            let own = attached(old, &attachment.kind);
            self.is_sound &= own.is_some_and(|it| self.comparison.metadata(it, &attachment.node));
        }
        let calls = old.operation.call().zip(new.operation.call());
        for (a, b) in calls.into_iter().flat_map(|(a, b)| a.operands().zip(b.operands())) {
            if let Value::Metadata(node) = &b.value {
                let is_node = !matches!(node.kind, MetadataKind::Value(_));
                self.is_sound &= is_node && self.comparison.operand(a, b);
            }
        }
    }

    /// The demands on each operand, if the instructions with these indices are alike.
    pub fn demands(&self, [src, tgt]: &[Code; 2], at: [usize; 2]) -> Option<Vec<Demands>> {
        let (old, new) = (&src.body.instructions[at[0]], &tgt.body.instructions[at[1]]);
        let (lines, layout) =
            ([&src.lines[at[0]], &tgt.lines[at[1]]], &self.pair.src.module.layout);
        let count = lines[0].operands.len();
        let parallel_in = |code: &Code, line| {
            Nests { module: code.program.module, body: code.body, cfg: &code.cfg }.promises(line)
        };
        let mut metadata = new.attachments.iter().filter(|it| !is_remark(&it.kind));
        if old.ty != new.ty
            || count != lines[1].operands.len()
            || lines[0].form != lines[1].form
            || !metadata.all(|it| attached(old, &it.kind).is_some())
            || !parallel_in(tgt, at[1]).iter().all(|it| parallel_in(src, at[0]).contains(it))
        {
            return None;
        }
        let starts_dead = |code: &Code, line| code.stack.starting_dead.contains(&code.result(line));
        (starts_dead(src, at[0]) || !starts_dead(tgt, at[1])).then_some(())?;
        let none = || vec![Demands::default(); count];
        match (&old.operation, &new.operation) {
            (Operation::Load { access: a, .. }, Operation::Load { access: b, .. }) => {
                Some(vec![of_address(layout, &old.ty, [a, b])?])
            }
            (Operation::Store { access: a, value, .. }, Operation::Store { access: b, .. }) => {
                Some(vec![Demands::default(), of_address(layout, &value.ty, [a, b])?])
            }
            (
                Operation::Alloca { allocated: a, align: Some(least), .. },
                Operation::Alloca { allocated: b, align: Some(align), .. },
            ) => ((a == b || lines[0].form.is_some()) && least <= align).then(none),
            (a, b) if a.call().is_some() && b.call().is_some() => {
                let is_invoke = |it: &Operation| !matches!(it, Operation::Call(_));
                let never_unwinds =
                    Promises::of_call(self.pair.src.module, a.call()?).never_unwinds;
                let is_undefined =
                    !is_invoke(a) && self.pair.src.function.attributes.has("nounwind");
                let gains_nounwind =
                    b.call()?.function_attributes.has("nounwind") && !never_unwinds;
                (is_undefined || !gains_nounwind).then_some(())?;
                let never_unwinds =
                    never_unwinds || is_invoke(a) && only_resumes(src, a.successors()[1]);
                let is_hidden = tgt.stack.is_hidden_from(lines[1].block, at[1]);
                let may_be_tail = is_hidden && !self.pair.tgt.function.variadic;
                let mut demands = (is_invoke(a) == is_invoke(b) || is_invoke(a) && never_unwinds)
                    .then(|| self.of_call(a.call()?, b.call()?, may_be_tail))??;
                demands.resize(count, Demands::default());
                Some(demands)
            }
            (a, b) => (outline(a) == outline(b)).then(none),
        }
    }

    fn of_call(&self, old: &Call, new: &Call, may_be_tail: bool) -> Option<Vec<Demands>> {
        let manner = |it: &Call| {
            let bundles = Vec::from_iter(it.bundles.iter().map(|it| (it.0.clone(), it.1.len())));
            (it.fixed_arguments, it.flags, it.convention.clone(), it.arguments.len(), bundles)
        };
        let meaningful = |it: &Call| {
            let is_void = |it: &Attribute| matches!(it, Attribute::Word(word) if word == "nounwind" || is_hint(it));
            Vec::from_iter(it.function_attributes.iter().filter(|it| !is_void(it)).cloned())
        };
        let [old_result, new_result] = [old, new].map(|it| split(&it.return_attributes));
        let is_alike = manner(old) == manner(new)
            && (old.tail == new.tail
                || new.tail == Tail::None
                || new.tail == Tail::Tail && may_be_tail)
            && are_same(&meaningful(old), &meaningful(new))
            && are_same(&old_result.1, &new_result.1)
            && new_result.0.iter().all(|it| implies(&old_result.0, it));
        let mut demands = vec![[vec![word("noundef")], Vec::new()]];
        for (at, (a, b)) in old.arguments.iter().zip(&new.arguments).enumerate() {
            let ((mut known, others), (mut wanted, own_others)) = (split(&a.1), split(&b.1));
            known.extend(self.of_transfer(old, at));
            wanted.retain(|it| is_about_value(it) || !implies(&known, it));
            known.retain(is_about_value);
            if !is_alike || !are_same(&others, &own_others) || !wanted.iter().all(is_about_value) {
                return None;
            }
            // A declaration or an intrinsic may give `align` another meaning.
            let parameter =
                declared(self.pair.src.module, old).and_then(|it| it.parameters.get(at));
            let is_special = callee_name(old).starts_with("llvm.")
                && !PLAIN.iter().any(|it| callee_name(old).starts_with(it));
            if is_special || parameter.is_some_and(|it| typed(&it.attributes, "byval").is_some()) {
                (a.1 == b.1).then_some(())?;
                (known, wanted) = Default::default();
            }
            demands.push([known, wanted]);
        }
        is_alike.then_some(demands)
    }

    /// A `memcpy`, `memmove` or `memset` of some bytes is undefined unless its pointers lead to those.
    fn of_transfer(&self, call: &Call, argument: usize) -> Vec<Attribute> {
        let (name, value) =
            (callee_name(call), |at: usize| call.arguments.get(at).map(|it| &it.0.value));
        let is_transfer = ["llvm.memcpy.p", "llvm.memmove.p", "llvm.memset.p"]
            .iter()
            .any(|it| name.starts_with(it));
        let is_plain_pointer = call.arguments[argument].0.ty == Type::Ptr(0)
            && !irlaw_spec::environment::null_is_valid(self.pair.src.function);
        match (value(2), value(3)) {
            (Some(Value::Bits(length)), Some(Value::Bits(volatile)))
                if is_transfer && is_plain_pointer && length.len() == 1 && volatile.is_empty() =>
            {
                vec![word("noundef"), word("nonnull"), Attribute::Dereferenceable(length[0])]
            }
            _ => Vec::new(),
        }
    }
}

/// Whether a landing pad only cleans up nothing, and unwinds further.
fn only_resumes(code: &Code, block: BlockId) -> bool {
    let pad =
        Value::Local(LocalId(code.result(code.body.blocks[block.index()].instructions.start)));
    let is_end = |it: &Instruction| {
        it.operation.call().is_some_and(|it| callee_name(it).starts_with("llvm.lifetime.end"))
    };
    let operands = |it: &Instruction, name: &str| match &it.operation {
        Operation::Other { opcode, parts, .. } if opcode == name => {
            Some(Vec::from_iter(parts.operands.iter().map(|it| it.value.clone())))
        }
        _ => None,
    };
    let [first, between @ .., last] = code.body.block(block) else { return false };
    operands(first, "landingpad") == Some(Vec::new())
        && between.iter().all(is_end)
        && operands(last, "resume") == Some(vec![pad])
}

fn are_same(a: &[Attribute], b: &[Attribute]) -> bool {
    a.iter().all(|it| b.contains(it)) && b.iter().all(|it| a.contains(it))
}

/// The attributes that are lasting, and the others. With `byval`, `align` is of the copy.
fn split(attributes: &Attributes) -> (Vec<Attribute>, Vec<Attribute>) {
    let is_copied = typed(attributes, "byval").is_some();
    attributes.iter().cloned().partition(|it| is_lasting(it) && !is_copied)
}

fn of_address(layout: &DataLayout, ty: &Type, accesses: [&Access; 2]) -> Option<Demands> {
    let align = |it: &Access| Attribute::Align(it.align.unwrap_or_else(|| layout.abi_align(ty)));
    let is_alike = accesses[0] == accesses[1] || accesses.into_iter().all(is_plain);
    is_alike.then(|| accesses.map(|it| vec![word("noundef"), align(it)]))
}

/// An operation without its operands and its successors.
fn outline(operation: &Operation) -> Operation {
    let mut outline = operation.clone();
    outline.each_operand_mut(|it| it.value = Value::Poison);
    irlaw_ir::renumber(&mut outline, |it| it, |_| 0);
    outline
}
