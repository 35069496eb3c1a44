//! A call as it is written, with what its callee's declaration adds.

use super::libc::Prototype;
use crate::attribute::{ABI, attached, stack_slot};
use crate::promise::{AtCall, Promise, Promises};
use crate::value::Lane;
use irlaw_ir::{
    Attribute, Attributes, Call, Function, Instruction, MetadataKind, Module, Name, Operand, Tail,
    Type, Value,
};

/// Empty for an indirect call.
pub fn callee_name(call: &Call) -> &str {
    if let Value::Global(name) = &call.callee.value { name } else { "" }
}

/// The declaration whose attributes apply to a call. An intrinsic has none: LLVM throws away what
/// its declaration says, and gives it attributes of its own.
pub fn declared<'m>(module: &'m Module, call: &Call) -> Option<&'m Function> {
    module.function(callee_name(call)).filter(|callee| !callee.name.starts_with("llvm."))
}

/// A call with its arguments evaluated.
pub struct Site<'s, B> {
    pub instruction: &'s Instruction,
    pub call: &'s Call,
    /// See [`callee_name`] and [`declared`]. A call of another type has no declaration.
    pub name: &'s str,
    pub declaration: Option<&'s Function>,
    pub arguments: Vec<Vec<Lane<B>>>,
    /// The library function whose attributes the callee has.
    pub library: Option<Prototype>,
}

/// The keywords, the text and the constraints of inline assembly.
pub fn assembly(call: &Call) -> Option<&[Name]> {
    match &call.callee.value {
        Value::Other(other) if other.as_str() == "asm" => Some(&other.parts.words),
        _ => None,
    }
}

/// The attributes that LLVM gives a callee with no declaration to say so.
pub fn implied_attributes(call: &Call) -> Vec<Attribute> {
    let words = match assembly(call) {
        Some(words) if words.iter().any(|it| it == "unwind") => &[],
        Some(_) => &["nounwind"][..],
        None => crate::intrinsic::attributes(call),
    };
    words.iter().map(|word| Attribute::Word((*word).into())).collect()
}

/// The functions that `!callees` names.
pub fn listed_callees<'m>(
    module: &'m Module,
    instruction: &'m Instruction,
) -> impl Iterator<Item = &'m Operand> {
    let listed = attached(instruction, "callees").and_then(|it| module.tuple(it));
    listed.into_iter().flatten().filter_map(|it| match &it.kind {
        MetadataKind::Value(operand) => Some(&**operand),
        _ => None,
    })
}

impl<'s, B> Site<'s, B> {
    pub fn new(module: &'s Module, instruction: &'s Instruction, call: &'s Call) -> Self {
        let name = callee_name(call);
        let site = Site {
            instruction,
            call,
            name,
            declaration: None,
            arguments: Vec::new(),
            library: None,
        };
        Site { declaration: declared(module, call).filter(|it| site.matches(it)), ..site }
    }

    pub fn promises(&self, module: &Module) -> Promises {
        let known = self.library.map(Prototype::function_attributes).unwrap_or_default();
        let mut promises = Promises::of_call_with(module, self.call, &known);
        let has_effects =
            assembly(self.call).is_some_and(|words| words.iter().any(|it| it == "sideeffect"));
        promises.memory.inaccessible.write |= has_effects;
        promises
    }

    /// The attributes of an argument: those of the call, and those of the declaration.
    pub fn attributes(&self, index: usize) -> Attributes {
        let own = &self.call.arguments[index].1;
        let parameter = self.declaration.and_then(|callee| callee.parameters.get(index));
        let known = self.library.map(|it| it.parameter_attributes(self, index)).unwrap_or_default();
        let mut more = known
            .iter()
            .chain(parameter.into_iter().flat_map(|it| it.attributes.iter()))
            .peekable();
        match more.peek() {
            Some(_) => Attributes::new(own.iter().chain(more).cloned().collect()),
            None => own.clone(),
        }
    }

    pub fn ty(&self, index: usize) -> &'s Type {
        &self.call.arguments[index].0.ty
    }

    pub fn types(&self) -> Vec<&'s Type> {
        self.call.arguments.iter().map(|argument| &argument.0.ty).collect()
    }

    /// An argument of one lane.
    pub fn scalar(&self, index: usize) -> &Lane<B> {
        &self.arguments[index][0]
    }

    /// An argument that must be an integer constant.
    pub fn immediate(&self, index: usize) -> Option<u64> {
        let operand = &self.call.arguments.get(index)?.0;
        match (&operand.ty, &operand.value) {
            (Type::Int(..=64), Value::Bits(words)) => Some(words.first().copied().unwrap_or(0)),
            (Type::Int(_), Value::Zero) => Some(0),
            _ => None,
        }
    }

    pub fn return_attributes(&self) -> impl Iterator<Item = &'s Attribute> + Clone + use<'s, B> {
        let declared = self.declaration.into_iter().flat_map(|it| it.return_attributes.iter());
        self.call.return_attributes.iter().chain(declared)
    }

    pub fn is_tail(&self) -> bool {
        matches!(self.call.tail, Tail::Tail | Tail::MustTail)
    }

    pub fn promise(&self, promise: AtCall) -> Promise {
        Promise::Call(self.name.into(), promise)
    }

    pub fn matches(&self, callee: &Function) -> bool {
        let (call, fixed) = (self.call, self.call.fixed_arguments);
        let types = call.arguments.iter().take(fixed.unwrap_or(usize::MAX)).map(|it| &it.0.ty);
        types.eq(callee.parameters.iter().map(|parameter| &parameter.ty))
            && (&callee.result, callee.variadic) == (&self.instruction.ty, fixed.is_some())
            && (callee.convention == call.convention || self.passes_as_in_c(callee))
    }

    /// Arm's conventions pass integers and pointers alike, so any of them reaches the C library.
    fn passes_as_in_c(&self, callee: &Function) -> bool {
        let is_of_arm =
            |it: &str| matches!(it, "" | "ccc" | "arm_apcscc" | "arm_aapcscc" | "arm_aapcs_vfpcc");
        let is_word = |ty: &Type| matches!(ty, Type::Void | Type::Int(..=32) | Type::Ptr(0));
        callee.body.is_none()
            && super::libc::is_listed(self.name)
            && is_of_arm(&callee.convention)
            && is_of_arm(&self.call.convention)
            && self.types().into_iter().chain([&self.instruction.ty]).all(is_word)
    }

    /// The types, the convention and the attributes that decide how the call is made.
    pub fn signature(&self) -> String {
        let abi = |attributes: &mut dyn Iterator<Item = &Attribute>| {
            let words = attributes.filter_map(|attribute| match attribute {
                Attribute::Word(word) | Attribute::Typed(word, _) => {
                    ABI.iter().position(|it| it == word)
                }
                _ => None,
            });
            words.fold(0u32, |set, word| set | 1 << word)
        };
        let arguments = Vec::from_iter((0..self.arguments.len()).map(|index| {
            let attributes = self.attributes(index);
            format!(
                "{} {} {:?}",
                self.ty(index),
                abi(&mut attributes.iter()),
                stack_slot(&attributes)
            )
        }));
        let (call, ty, result) =
            (self.call, &self.instruction.ty, abi(&mut self.return_attributes()));
        let plain =
            format!("{} {ty} {result} {:?} {arguments:?}", call.convention, call.fixed_arguments);
        let bundles =
            call.bundles.iter().map(|(name, operands)| format!(" {name}({})", operands.len()));
        let code = assembly(call).map(|words| format!(" {words:?}"));
        bundles.chain(code).fold(plain, |all, part| all + &part)
    }
}
