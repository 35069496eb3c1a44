//! A call as it is written, with what its callee's declaration adds.

use crate::attribute::{ABI, stack_slot};
use crate::promise::{AtCall, Promise};
use crate::value::Lane;
use irlaw_ir::{Attribute, Attributes, Call, Function, Instruction, Module, Tail, Type, Value};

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
    /// See [`callee_name`] and [`declared`].
    pub name: &'s str,
    pub declaration: Option<&'s Function>,
    pub arguments: Vec<Vec<Lane<B>>>,
}

impl<'s, B> Site<'s, B> {
    pub fn new(module: &'s Module, instruction: &'s Instruction, call: &'s Call) -> Self {
        let (name, declaration) = (callee_name(call), declared(module, call));
        Site { instruction, call, name, declaration, arguments: Vec::new() }
    }

    /// The attributes of an argument: those of the call, and those of the declaration.
    pub fn attributes(&self, index: usize) -> Attributes {
        let own = &self.call.arguments[index].1;
        let parameter = self.declaration.and_then(|callee| callee.parameters.get(index));
        match parameter.map(|it| it.attributes.iter()).filter(|declared| declared.len() > 0) {
            Some(declared) => Attributes::new(own.iter().chain(declared).cloned().collect()),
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
            && (&callee.result, callee.variadic, &callee.convention)
                == (&self.instruction.ty, fixed.is_some(), &call.convention)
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
        format!("{} {ty} {result} {:?} {arguments:?}", call.convention, call.fixed_arguments)
    }
}
