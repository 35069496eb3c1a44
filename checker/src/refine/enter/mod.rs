//! Entering callees. One whose definition is exact may be replaced by its body.
//!
//! That loses what the call and the callee promise, but for attributes on values. The source only gets
//! more defined by it, so any call may be entered there. A callee is *plain* if it loses nothing. Only
//! those are entered in the target, and only with those is a counterexample believed.

mod headers;
mod inline;

use super::{Pair, Program};
pub use headers::with_single_entries;
use inline::{inline, is_about_value};
use irlaw_ir::{
    Attribute, Attributes, Call, Flags, Function, Instruction, MetadataKind, Module, Operation,
    Tail,
};
use irlaw_spec::attribute::{ABI, is_hint};
use irlaw_spec::call::{callee_name, is_lanewise};
use irlaw_spec::float::Modes;

/// Entering stops after so many calls, or at so many instructions.
const MOST_CALLS: usize = 64;
const MOST_INSTRUCTIONS: usize = 4000;

/// A function with some of its calls entered.
pub struct Entered {
    pub function: Function,
    /// The index of each, in the function as it was by then.
    pub sites: Vec<usize>,
    pub are_plain: bool,
}

fn abi(attributes: &Attributes) -> Vec<&'static str> {
    ABI.iter().copied().filter(|word| attributes.iter().any(|it| it.keyword() == *word)).collect()
}

/// Under the module flag `SemanticInterposition`, the dynamic linker may replace an external function.
fn may_be_interposed(module: &Module, callee: &Function) -> bool {
    let is_flag = |node| matches!(module.tuple(node), Some([_, name, _]) if matches!(&name.kind, MetadataKind::String(it) if it == "SemanticInterposition"));
    callee.linkage.is_empty() && module.nodes().any(|it| is_flag(it.1))
}

/// The callee of a `call`, if the linker cannot replace it and it means the same within `caller`.
fn exact_callee<'m>(
    module: &'m Module,
    caller: &Function,
    instruction: &Instruction,
) -> Option<&'m Function> {
    let Operation::Call(call) = &instruction.operation else { return None };
    let callee = module
        .function(callee_name(call))
        .filter(|it| it.body.is_some() && it.name != caller.name)?;
    let types = call.arguments.iter().map(|it| &it.0.ty);
    let fits = types.eq(callee.parameters.iter().map(|it| &it.ty))
        && (&callee.result, &callee.convention, callee.variadic)
            == (&instruction.ty, &call.convention, false)
        && call.bundles.is_empty()
        && call
            .arguments
            .iter()
            .zip(&callee.parameters)
            .all(|(own, other)| abi(&own.1) == abi(&other.attributes))
        && abi(&call.return_attributes) == abi(&callee.return_attributes)
        && !may_be_interposed(module, callee);
    let is_setting = |it: &&Attribute| {
        let word = it.keyword();
        word.starts_with("no-builtin")
            || word.starts_with("aarch64_pstate_sm")
            || matches!(
                word,
                "strictfp"
                    | "null_pointer_is_valid"
                    | "null-pointer-is-valid"
                    | "gc"
                    | "naked"
                    | "prologue"
                    | "returns_twice"
                    | "presplitcoroutine"
            )
            || word.starts_with("sanitize")
    };
    let settings =
        |it: &'_ Function| Vec::from_iter(it.attributes.iter().filter(is_setting).cloned());
    let mut values = call
        .arguments
        .iter()
        .map(|it| &it.1)
        .chain(callee.parameters.iter().map(|it| &it.attributes))
        .flat_map(Attributes::iter);
    let is_tied_to_frame = |it: &Instruction| match &it.operation {
        Operation::Other { opcode, .. } if opcode == "landingpad" => {
            callee.clauses.iter().any(|it| it.0 == "personality" && !caller.clauses.contains(it))
        }
        Operation::Other { opcode, .. } => matches!(&**opcode, "indirectbr" | "resume"),
        operation => {
            operation.call().is_some_and(|it| callee_name(it) == "llvm.experimental.deoptimize")
        }
    };
    (fits
        && matches!(
            &*callee.linkage,
            "" | "internal" | "private" | "linkonce_odr" | "weak_odr" | "available_externally"
        )
        && settings(callee) == settings(caller)
        && Modes::of(callee) == Modes::of(caller)
        && !values
            .any(|it| matches!(it.keyword(), "byval" | "inalloca" | "preallocated" | "swifterror"))
        && !callee.instructions().iter().any(is_tied_to_frame))
    .then_some(callee)
}

/// Whether the callee has no loop and no call, and keeps all its promises by that alone. One of ODR
/// linkage is not plain: the linker may take a copy that has been refined in another way.
fn is_plain(module: &Module, callee: &Function, site: &Instruction, call: &Call) -> bool {
    let accesses = callee
        .instructions()
        .iter()
        .any(|it| matches!(it.operation, Operation::Load { .. } | Operation::Store { .. }));
    let is_kept = |it: &Attribute| {
        is_hint(it)
            || matches!(
                it.keyword(),
                "nounwind"
                    | "willreturn"
                    | "mustprogress"
                    | "norecurse"
                    | "nosync"
                    | "nofree"
                    | "nocallback"
            )
            || (!accesses && matches!(it.keyword(), "memory" | "readnone" | "readonly"))
    };
    let is_simple = |it: &Instruction| match &it.operation {
        Operation::Call(call) => is_lanewise(callee_name(call)),
        Operation::Load { access, .. } | Operation::Store { access, .. } => {
            !access.volatile && !access.atomic
        }
        Operation::Alloca { .. } | Operation::Other { .. } => false,
        _ => true,
    };
    let values = call
        .arguments
        .iter()
        .map(|it| &it.1)
        .chain(callee.parameters.iter().map(|it| &it.attributes));
    let mut values = values
        .chain([&call.return_attributes, &callee.return_attributes])
        .flat_map(Attributes::iter);
    let is_bare =
        |it: &Instruction| it.attachments.iter().all(|it| matches!(&*it.kind, "dbg" | "prof"));
    matches!(&*callee.linkage, "" | "internal" | "private")
        && callee.attributes.iter().chain(call.function_attributes.iter()).all(is_kept)
        && values.all(|it| {
            is_about_value(it)
                || (ABI.contains(&it.keyword()) && !matches!(it, Attribute::Typed(..)))
        })
        && callee.instructions().iter().all(|it| {
            is_simple(it)
                && !it.attachments.iter().any(|it| matches!(&*it.kind, "alias.scope" | "noalias"))
        })
        && is_bare(site)
        && !(accesses && matches!(call.tail, Tail::Tail | Tail::MustTail))
        && call.flags == Flags::NONE
        && !super::bounds::has_loop(Program { module, function: callee })
}

impl Entered {
    fn new(program: Program) -> Entered {
        Entered { function: program.function.clone(), sites: Vec::new(), are_plain: true }
    }

    /// Enters the call at `index`, if that can be done.
    fn enter(&mut self, module: &Module, index: usize) -> Option<()> {
        let site = self.function.instructions().get(index)?;
        let callee = exact_callee(module, &self.function, site)?;
        self.are_plain &= is_plain(module, callee, site, site.operation.call()?);
        self.function = inline(&self.function, index, callee)?;
        self.sites.push(index);
        Some(())
    }

    /// Enters calls as long as `pick` finds one among those that can be.
    fn enter_each(
        &mut self,
        module: &Module,
        pick: impl Fn(&Function, &[(usize, &Function)]) -> Option<usize>,
    ) {
        while self.sites.len() < MOST_CALLS
            && self.function.instructions().len() < MOST_INSTRUCTIONS
        {
            let calls = self.function.instructions().iter().enumerate();
            let calls = Vec::from_iter(
                calls.filter_map(|(at, it)| Some((at, exact_callee(module, &self.function, it)?))),
            );
            if pick(&self.function, &calls).and_then(|index| self.enter(module, index)).is_none() {
                break;
            }
        }
    }

    /// The function with the calls at `sites` entered, in that order.
    pub fn at(program: Program, sites: &[usize]) -> Option<Entered> {
        let mut entered = Entered::new(program);
        sites.iter().try_for_each(|index| entered.enter(program.module, *index)).map(|()| entered)
    }
}

fn calls_of<'f>(function: &'f Function, callee: &str) -> impl Iterator<Item = &'f Instruction> {
    function
        .instructions()
        .iter()
        .filter(move |it| it.operation.call().is_some_and(|it| callee_name(it) == callee))
}

/// Both sides with their plain callees entered, and the source also with those that it calls more often
/// than the target. `None` if there is nothing to enter.
pub fn both(pair: Pair) -> Option<[Entered; 2]> {
    let can_enter = |side: Program| {
        side.function
            .instructions()
            .iter()
            .any(|it| exact_callee(side.module, side.function, it).is_some())
    };
    if !can_enter(pair.src) && !can_enter(pair.tgt) {
        return None;
    }
    let plain = |module, function: &Function, calls: &[(usize, &Function)]| {
        let is_plain = |(at, callee): &&(usize, &Function)| {
            let site = &function.instructions()[*at];
            site.operation.call().is_some_and(|call| is_plain(module, callee, site, call))
        };
        calls.iter().find(is_plain).map(|it| it.0)
    };
    let [mut src, mut tgt] = [pair.src, pair.tgt].map(Entered::new);
    tgt.enter_each(pair.tgt.module, |function, calls| plain(pair.tgt.module, function, calls));
    src.enter_each(pair.src.module, |function, calls| {
        let is_surplus = |it: &&(usize, &Function)| {
            calls_of(function, &it.1.name).count() > calls_of(&tgt.function, &it.1.name).count()
        };
        // A call whose result has the same name in the target has likely stayed.
        let has_stayed = |it: &&(usize, &Function)| {
            calls_of(&tgt.function, &it.1.name)
                .any(|kept| kept.name == function.instructions()[it.0].name)
        };
        calls.iter().filter(is_surplus).min_by_key(has_stayed).map(|it| it.0)
    });
    (!src.sites.is_empty() || !tgt.sites.is_empty()).then_some([src, tgt])
}

impl<'a> Pair<'a> {
    /// The pair with each function that is given in the place of its own.
    pub(super) fn with_functions(self, [src, tgt]: [Option<&'a Function>; 2]) -> Pair<'a> {
        let side = |own: Program<'a>, other: Option<&'a Function>| Program {
            function: other.unwrap_or(own.function),
            ..own
        };
        Pair { src: side(self.src, src), tgt: side(self.tgt, tgt) }
    }
}

pub fn in_pair<'a>(pair: Pair<'a>, entered: &'a [Entered; 2]) -> Pair<'a> {
    pair.with_functions(entered.each_ref().map(|it| Some(&it.function)))
}
