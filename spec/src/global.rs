//! What a module says of the object behind a global's name.

use crate::attribute::alignment;
use crate::shape::Shapes;
use irlaw_ir::{Function, Global, GlobalKind, Module, Name, Operand, Operation, Value};

/// A global variable or a function. Its object's number is its index plus one.
#[derive(Clone, PartialEq)]
pub struct GlobalObject<'a> {
    pub name: Name,
    /// `None` where the linker may find a larger definition.
    pub size: Option<u64>,
    pub least_size: u64,
    pub align: u64,
    pub constant: bool,
    /// What a constant surely holds.
    pub contents: Option<&'a Operand>,
    /// What it holds when the program starts. No function may count on that, but its callers do.
    pub(crate) initializer: Option<&'a Operand>,
    /// This module's definition is the one that is used.
    pub(crate) is_final: bool,
    pub is_private: bool,
    pub(crate) is_function: bool,
    /// `unnamed_addr`: it may share its address with an equal constant or function.
    pub may_merge: bool,
    /// The linker may put another symbol in its place.
    pub(crate) is_replaceable: bool,
    /// `extern_weak`: its address is null if nothing defines it.
    pub(crate) may_be_missing: bool,
    /// Each thread has a copy, and the object is that of the thread that runs the function.
    pub(crate) is_thread_local: bool,
}

impl<'a> GlobalObject<'a> {
    /// An error names what is not modelled.
    pub fn new(module: &'a Module, name: &Name, shapes: Shapes) -> Result<Self, String> {
        let function = module.function(name);
        match module.global(name) {
            Some(global) => Self::of_variable(global, shapes),
            None => Self::of_function(name, function, shapes),
        }
    }

    fn of_function(
        name: &Name,
        function: Option<&Function>,
        shapes: Shapes,
    ) -> Result<Self, String> {
        if function.is_some_and(|function| function.attributes.has("prefix")) {
            return Err(format!("the prefix data of @{name}"));
        }
        Ok(GlobalObject {
            name: name.clone(),
            size: Some(1),
            least_size: 1,
            align: shapes.layout.function_align(function.and_then(|it| alignment(&it.attributes))),
            constant: true,
            contents: None,
            initializer: None,
            is_final: false,
            is_private: false,
            is_function: true,
            may_merge: function.is_some_and(|it| it.attributes.has("unnamed_addr")),
            is_replaceable: function.is_some_and(|it| is_replaceable(&it.linkage)),
            may_be_missing: function.is_some_and(|it| it.linkage == "extern_weak"),
            is_thread_local: false,
        })
    }

    fn of_variable(global: &'a Global, shapes: Shapes) -> Result<Self, String> {
        let name = global.name.clone();
        if let Some(obstacle) = obstacle(global) {
            return Err(format!("{obstacle} @{name}"));
        }
        let size = shapes.alloc_size(&global.ty).ok();
        if size.is_some_and(|size| size >> (shapes.pointer_bits().clamp(1, 64) - 1) != 0) {
            return Err(format!("a global as large as @{name}"));
        }
        let replaceable = is_replaceable(&global.linkage);
        let constant = global.kind == GlobalKind::Constant;
        let settled = constant && !replaceable && !global.attributes.has("externally_initialized");
        // With no `align`, a definition gets the preferred one, and 16 if it is larger than that.
        let plain_align = || match global.is_final() {
            true => {
                shapes.layout.preferred_align(&global.ty).max(if size > Some(16) { 16 } else { 1 })
            }
            false => shapes.layout.abi_align(&global.ty),
        };
        Ok(GlobalObject {
            name,
            size: size.filter(|_| global.initializer.is_some() && !replaceable),
            least_size: size.unwrap_or(0),
            align: global.align.unwrap_or_else(plain_align).max(1),
            constant,
            contents: global.initializer.as_ref().filter(|_| settled),
            initializer: global.initializer.as_ref(),
            is_final: global.is_final(),
            is_private: matches!(&*global.linkage, "internal" | "private"),
            is_function: false,
            may_merge: global.attributes.has("unnamed_addr"),
            is_replaceable: replaceable,
            may_be_missing: global.linkage == "extern_weak",
            is_thread_local: global.attributes.has("thread_local"),
        })
    }

    /// Whether the two are equal constants, and either is `unnamed_addr`.
    pub fn may_be_folded_with(&self, other: &Self) -> bool {
        (self.may_merge || other.may_merge)
            && self.contents.is_some()
            && self.contents == other.contents
    }

    /// Whether the two may lie at one address: if they may be folded, for all that is known of
    /// them, or if the linker may replace either by an alias of the other.
    pub(crate) fn may_coincide_with(&self, other: &Self) -> bool {
        let may_be_equal =
            self.constant && other.constant && self.contents.zip(other.contents).is_none();
        self.is_function == other.is_function
            && (self.may_be_folded_with(other)
                || ((self.may_merge || other.may_merge) && may_be_equal)
                || self.is_replaceable
                || other.is_replaceable)
    }

    /// What is known of an object of which both descriptions are true, if they agree. A pass may
    /// raise the alignment of a final definition, which may have had that address anyway. It may
    /// drop an `unnamed_addr`, and not add one.
    pub fn with(&self, other: &Self) -> Option<Self> {
        let align = if self.is_final { self.align.max(other.align) } else { self.align };
        let own = GlobalObject { align, ..self.clone() };
        let may_merge = self.may_merge || other.may_merge;
        let other = GlobalObject { name: own.name.clone(), may_merge, ..other.clone() };
        (own == other).then_some(own)
    }
}

fn is_replaceable(linkage: &str) -> bool {
    matches!(linkage, "weak" | "linkonce" | "common" | "appending" | "extern_weak")
}

fn obstacle(global: &Global) -> Option<&'static str> {
    match global.kind {
        GlobalKind::Alias => Some("the replaceable alias"),
        GlobalKind::IFunc => Some("the ifunc"),

        _ if global.attachments.iter().any(|it| it.kind == "absolute_symbol") => {
            Some("!absolute_symbol on")
        }
        _ => None,
    }
}

/// What an alias stands for, if the linker cannot replace it and it leads to a variable or a function.
pub(crate) fn aliasee<'m>(module: &'m Module, name: &str) -> Option<&'m Operand> {
    let step = |name: &str| {
        let alias = module.global(name).filter(|it| it.kind == GlobalKind::Alias)?;
        alias.initializer.as_ref().filter(|_| !is_replaceable(&alias.linkage))
    };
    let inner = |operand: &&'m Operand| match &operand.value {
        Value::Global(name) => step(name),
        Value::Expression(operation) => match &**operation {
            Operation::GetElementPtr { base, indices, .. } => indices
                .iter()
                .all(|it| matches!(it.value, Value::Bits(_) | Value::Zero))
                .then_some(base),
            Operation::Cast { operand, .. } => Some(operand),
            _ => None,
        },
        _ => None,
    };
    let chain = Vec::from_iter(std::iter::successors(Some(step(name)?), inner).take(256));
    let ends = matches!(&chain.last()?.value, Value::Global(name) if step(name).is_none());
    ends.then_some(chain[0])
}
