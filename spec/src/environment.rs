//! What lies around a function when it runs: the target, the globals, and which kinds of pointers and
//! callees there are. Functions that are admitted to one environment see the same world.

use crate::call::Variants;
use crate::concurrency::Threads;
use crate::fault::Unsupported;
use crate::global::{GlobalObject, aliasee};
use crate::intrinsic;
use crate::layout::Policy;
use crate::promise::{Promises, is_about_aliasing};
use crate::shape::Shapes;
use irlaw_ir::{
    Attribute, Call, CastOp, Flags, Function, Instruction, Module, Name, Operand, Operation,
    Strength, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// How much of what is known of callees and of fast-math flags a run uses. Each level allows less
/// than the one before, and costs more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Most library functions are unknown callees, and a fast-math flag allows any result.
    #[default]
    Coarse,
    /// Library functions have their attributes, allocators make objects, and the flags have a normal form.
    Attributes,
    /// Library functions have their meaning, on strings up to a bound.
    Full,
}

/// The settings of a run.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub policy: Policy,
    pub vscale: u32,
    pub undef_input: bool,
    pub poison_input: bool,
    pub detail: Detail,
}

/// The object that each global name of a module stands for.
pub type Names = FxHashMap<Name, u32>;

/// Gives the name in the environment of what a module calls so, or says what is not modelled.
pub type Linker<'l> = &'l dyn Fn(&Name) -> Result<Name, String>;

pub struct Environment<'a> {
    pub target: Target,
    pub shapes: Shapes<'a>,
    /// A global's object has its index plus one as its number.
    pub globals: Vec<GlobalObject<'a>>,
    /// For each global, the names in which its contents are written.
    pub(crate) spellings: Vec<Rc<Names>>,
    objects: Names,
    /// Whether a pointer can be made from an integer.
    pub wild_pointers: bool,
    pub null_is_valid: bool,
    /// Whether any callee is not an intrinsic with a rule.
    pub unknown_calls: bool,
    /// Whether any call carries metadata about aliasing.
    pub scoped_calls: bool,
    /// Whether any callee may write memory that it may not read.
    pub(crate) blind_calls: bool,
    /// Whether any function has a landing pad.
    pub(crate) catches: bool,
    pub(crate) threads: Threads,
    /// Whether any function has `!invariant.load` or `llvm.invariant.start`.
    pub(crate) invariants: bool,
    /// The flags that all operations with `reassoc` have, in the first function that has any.
    pub(crate) shared_flags: Option<Flags>,
    /// The greatest constant that a length may be compared with. See [`crate::call::compared_length`].
    pub(crate) compared_length: u64,
    pub(crate) casts_spaces: bool,
    pub(crate) has_va_arg: bool,
    /// The families of allocators that are called.
    pub(crate) families: FxHashSet<String>,
    /// The vector functions that calls name for their callees.
    pub(crate) variants: Variants<'a>,
    /// See [`Promises::is_functional`]. The first function that calls a callee settles this.
    functional: FxHashMap<Name, bool>,
}

impl<'a> Environment<'a> {
    /// An environment with the data layout of `module`, and null as `function` has it.
    pub fn new(module: &'a Module, function: &Function, target: Target) -> Self {
        let null_is_valid = null_is_valid(function);
        Environment {
            target,
            shapes: Shapes { layout: &module.layout, vscale: target.vscale },
            globals: Vec::new(),
            spellings: Vec::new(),
            objects: Names::default(),
            wild_pointers: null_is_valid || intrinsic::targets::makes_pointers(function),
            null_is_valid,
            unknown_calls: false,
            scoped_calls: false,
            blind_calls: false,
            catches: false,
            threads: Threads::default(),
            invariants: false,
            shared_flags: None,
            compared_length: 0,
            casts_spaces: false,
            has_va_arg: false,
            families: FxHashSet::default(),
            variants: Variants::default(),
            functional: FxHashMap::default(),
        }
    }

    /// Adds all that `function` needs in order to run here, and gives the objects of its names.
    pub fn admit(
        &mut self,
        module: &'a Module,
        function: &'a Function,
        linker: Linker,
    ) -> Result<Rc<Names>, Unsupported> {
        if module.layout != *self.shapes.layout {
            let span = module.layout_span.unwrap_or(function.span);
            return Err(Unsupported { what: "two different data layouts".into(), span });
        } else if null_is_valid(function) != self.null_is_valid {
            let what = "null_pointer_is_valid on one side only".into();
            return Err(Unsupported { what, span: function.span });
        }
        let (mut names, mut functional) = (Names::default(), FxHashMap::default());
        let mut aliases = FxHashSet::default();
        self.variants.add(module, function);
        self.shared_flags =
            self.shared_flags.or_else(|| crate::float::algebra::shared_flags(function));
        self.compared_length =
            self.compared_length.max(crate::call::compared_length(module, function));
        for instruction in function.body.iter().flat_map(|body| &body.instructions) {
            irlaw_smt::limit::tick();
            if let Some(call) = instruction.operation.call() {
                self.note_call(module, instruction, call, &mut functional);
            }
            self.note_ordering(&instruction.operation);
            self.has_va_arg |= crate::call::variadic::is_va_arg(&instruction.operation);
            self.threads.note(&instruction.operation);
            self.invariants |= crate::attribute::attached(instruction, "invariant.load").is_some();
            let mut open = Vec::new();
            crate::call::listed_callees(module, instruction)
                .for_each(|it| self.scan_operand(it, &mut open));
            self.scan(&instruction.operation, &mut open);
            while let Some(name) = open.pop() {
                if let Some(target) = aliasee(module, name) {
                    if aliases.insert(name) {
                        self.scan_operand(target, &mut open);
                    }
                } else if !names.contains_key(name) {
                    irlaw_smt::limit::spend(module.globals.len());
                    let object = self.add_global(module, name, linker, &mut open);
                    let object =
                        object.and_then(|object| match names.values().any(|it| *it == object) {
                            true => Err(format!("a second name for one global, @{name}")),
                            false => Ok(object),
                        });
                    let object =
                        object.map_err(|what| Unsupported { what, span: instruction.span });
                    names.insert(name.clone(), object?);
                }
            }
        }
        functional.extend(std::mem::take(&mut self.functional));
        self.functional = functional;
        let names = Rc::new(names);
        self.spellings.resize(self.globals.len(), names.clone());
        Ok(names)
    }

    /// The object of a global that some function has brought in.
    pub(crate) fn object(&self, name: &str) -> Option<u32> {
        self.objects.get(name).copied()
    }

    pub(crate) fn is_functional(&self, callee: &str) -> bool {
        self.functional.get(callee) == Some(&true)
    }

    fn note_call(
        &mut self,
        module: &Module,
        instruction: &Instruction,
        call: &Call,
        functional: &mut FxHashMap<Name, bool>,
    ) {
        let name = crate::call::callee_name(call);
        self.wild_pointers |=
            name.starts_with("llvm.load.relative") || name.starts_with("llvm.vp.inttoptr");
        self.families.extend(crate::call::family(module, call));
        self.invariants |= name.starts_with("llvm.invariant.start");
        self.unknown_calls |=
            name.starts_with("llvm.invariant.") || intrinsic::is_constrained(name);
        if has_rule(call) {
            return;
        }
        self.unknown_calls = true;
        let (promises, declared) =
            (Promises::of_call(module, call), crate::call::declared(module, call));
        if let Value::Global(name) = &call.callee.value {
            *functional.entry(name.clone()).or_insert(true) &= promises.is_functional();
        }
        let parameters = declared.iter().flat_map(|it| &it.parameters).map(|it| &it.attributes);
        let mut attributes = call.arguments.iter().map(|argument| &argument.1).chain(parameters);
        let effects = [promises.memory.argument, promises.memory.other];
        self.blind_calls |= attributes.any(|it| it.has("writeonly"))
            || effects.iter().any(|it| it.write & !it.read);
        self.scoped_calls |= instruction.attachments.iter().any(|it| is_about_aliasing(&it.kind));
    }

    /// Other threads act like unknown callees.
    fn note_ordering(&mut self, operation: &Operation) {
        let (is_event, strength) = match operation {
            Operation::Load { access, .. } | Operation::Store { access, .. } => {
                (access.volatile, access.ordering.as_ref().map(|it| it.strength))
            }
            Operation::Other { opcode, parts, .. } => {
                self.catches |= matches!(&**opcode, "landingpad" | "resume");
                (false, parts.orderings.first().map(|_| Strength::AcquireRelease))
            }
            _ => return,
        };
        let is_ordered = strength.is_some_and(|it| it != Strength::Unordered);

        self.unknown_calls |= is_event || is_ordered;
        self.blind_calls |= is_ordered;
    }

    fn scan(&mut self, operation: &'a Operation, names: &mut Vec<&'a Name>) {
        self.wild_pointers |= matches!(operation, Operation::Cast { op: CastOp::IntToPtr, .. });
        if let Operation::Cast { op: CastOp::AddrSpaceCast, operand, .. } = operation {
            self.casts_spaces = true;
            self.wild_pointers |= operand.value == Value::Zero;
        }
        let is_pad = matches!(operation, Operation::Other { opcode, .. } if opcode == "landingpad");
        let is_comparison = matches!(operation, Operation::ICmp { .. });
        operation.each_operand(|operand| {
            let call = operation.call().filter(|call| std::ptr::eq(&call.callee, operand));
            if !(call.is_some_and(has_rule)
                || is_pad
                || is_comparison && operand.value == Value::Zero)
            {
                self.scan_operand(operand, names);
            }
        });
    }

    fn scan_operand(&mut self, operand: &'a Operand, names: &mut Vec<&'a Name>) {
        match &operand.value {
            Value::Global(name) => names.push(name),
            Value::Aggregate(parts) => parts.iter().for_each(|part| self.scan_operand(part, names)),
            Value::Splat(element) => self.scan_operand(element, names),
            Value::Expression(operation) => self.scan(operation, names),

            // An object may lie at null in any address space but the default one.
            Value::Zero => {
                self.wild_pointers |=
                    crate::shape::contains(&operand.ty, &|ty| matches!(ty, Type::Ptr(1..)))
            }
            _ => {}
        }
    }

    /// Gives the number of the object. The names in its contents join `open`.
    fn add_global(
        &mut self,
        module: &'a Module,
        name: &Name,
        linker: Linker,
        open: &mut Vec<&'a Name>,
    ) -> Result<u32, String> {
        let global =
            GlobalObject { name: linker(name)?, ..GlobalObject::new(module, name, self.shapes)? };
        let known = open.len();
        global.contents.into_iter().for_each(|contents| self.scan_operand(contents, open));
        let Some(&object) = self.objects.get(&global.name) else {
            self.objects.insert(global.name.clone(), self.globals.len() as u32 + 1);
            self.globals.push(global);
            return Ok(self.globals.len() as u32);
        };
        let index = object as usize - 1;
        let means_the_same = |inner: &&Name| {
            let object = linker(inner).ok().and_then(|name| self.objects.get(&name));
            self.spellings.get(index).is_some_and(|names| names.get(*inner) == object)
        };
        let both =
            self.globals[index].with(&global).filter(|_| open[known..].iter().all(means_the_same));
        self.globals[index] =
            both.ok_or_else(|| format!("a global that differs between the modules, @{name}"))?;
        Ok(object)
    }
}

pub fn null_is_valid(function: &Function) -> bool {
    let old = |a: &Attribute| matches!(a, Attribute::String(key, value) if key == "null-pointer-is-valid" && value == "true");
    function.attributes.has("null_pointer_is_valid") || function.attributes.iter().any(old)
}

/// Other intrinsics are called like unknown functions, and so need an object.
fn has_rule(call: &Call) -> bool {
    crate::call::callee_name(call).starts_with("llvm.") && !intrinsic::is_called_blindly(call)
}
