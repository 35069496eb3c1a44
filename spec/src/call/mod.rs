//! Calls. An intrinsic or a library function has a rule of its own, and any other callee is unknown.

mod allocator;
mod arguments;
mod callee;
mod conduct;
mod duties;
mod effect;
mod familiar;
mod heap;
mod libc;
mod library;
mod looseness;
mod mangling;
mod ruled;
mod site;
mod unknown;
pub(crate) mod variadic;
mod variant;

use crate::attribute::{self, Position, check_attributes};
use crate::environment::Detail;
use crate::fault::{Result, Undefined};
use crate::intrinsic;
use crate::machine::Operands;
use crate::memory::{flatten, space_of};
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::{Attributes, Call, Function, Instruction, Module, Tail, Type, Value};
use irlaw_smt::{Bits, Bool};
use ruled::Profile;

pub use crate::intrinsic::{
    IDLE_LANES, greatest_length, has_general_row, is_lanewise, is_opaque, lacks_row,
};
pub(crate) use allocator::family;
pub(crate) use callee::fingerprint;
pub use conduct::{Conduct, Footprint};
pub(crate) use duties::check_tail_call;
pub(crate) use effect::Effect;
pub(crate) use familiar::is_known_to_llvm;
pub(crate) use libc::compared_length;
pub use libc::{is_math, prints_its_arguments};
pub use library::allocates;
pub use mangling::{is_library_variant, is_spelling_of};
pub(crate) use site::{Site, assembly, implied_attributes, listed_callees};
pub use site::{callee_name, declared};
pub(crate) use variant::Variants;

/// The levels of detail above the first at which some call of `function` means more.
pub fn details(module: &Module, function: &Function) -> Vec<Detail> {
    let calls = function.instructions().iter().filter_map(|it| Some((it, it.operation.call()?)));
    let levels = calls.flat_map(|(instruction, call)| {
        let site = Site::<()>::new(module, instruction, call);
        let is_known = libc::is_listed(site.name);
        let is_math = crate::float::library::is_inexact(site.name)
            || libc::is_math(site.name)
            || site.name.starts_with("llvm.sincos");
        let means_more = [
            (
                is_known || allocator::may_allocate(&site) || site.name.contains(".cttz.elts"),
                Detail::Attributes,
            ),
            (is_known || is_math, Detail::Full),
        ];
        means_more.into_iter().filter(|it| it.0).map(|it| it.1)
    });
    levels.collect()
}

pub(crate) fn call<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    call: &Call,
) -> Result<Vec<Lane<B>>> {
    let mut site = Site::new(at.run.module, instruction, call);
    if site.name.starts_with("llvm.dbg.") && instruction.ty == Type::Void {
        return Ok(Vec::new());
    }
    check_call(at.run, &site)?;
    // The operands of bundles are further arguments.
    let bundled = call.bundles.iter().filter(|_| site.name != "llvm.assume").flat_map(|it| &it.1);
    let bundled = Vec::from_iter(bundled.map(|it| (it.clone(), Attributes::default())));
    let whole = (!bundled.is_empty())
        .then(|| Call { arguments: [&call.arguments[..], &bundled].concat(), ..call.clone() });
    site.call = whole.as_ref().unwrap_or(call);
    site.library = libc::prototype(at.run, &site);
    for (index, (operand, _)) in site.call.arguments.iter().enumerate() {
        let is_metadata = matches!(operand.value, Value::Metadata(_));
        let mut lanes = if is_metadata { Vec::new() } else { at.lanes(operand)? };
        let attributes = site.attributes(index);
        check_attributes(&attributes, Position::Parameter, instruction.span)?;
        attribute::apply(at.run, at.memory, attributes.iter(), &operand.ty, &mut lanes)?;
        site.arguments.push(lanes);
    }
    let mut result = match variant::call(at, &site)? {
        Some(result) => result,
        None => variant::scalar_call(at, &mut site, |at| callee(at, instruction, call))?,
    };
    attribute::apply_metadata(at.run, at.memory, instruction, &mut result)?;
    attribute::apply(at.run, at.memory, site.return_attributes(), &instruction.ty, &mut result)?;
    Ok(result)
}

/// Runs the callee's rule. If it has none, `address` gives its pointer.
fn dispatch<B: Bits>(
    at: &mut Operands<B>,
    site: &mut Site<B>,
    address: impl FnOnce(&mut Operands<B>) -> Result<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    if variadic::call(at, site)? {
        return Ok(Vec::new());
    } else if site.name.starts_with("llvm.") && !intrinsic::is_called_blindly(site.call) {
        if let Some(row) = intrinsic::targets::find(at.run, site)? {
            prepare(at, site, row.access(site).as_slice())?;
            return row.apply(at, site);
        }
        let row = intrinsic::row_for(at.run, site)?;
        prepare(at, site, row.accesses)?;
        return row.apply(at, site);
    } else if library::has_rule(at.run, site) {
        site.library = None;
        ruled::check(at.run, at.memory, site, &library::profile(site.name))?;
        return library::call(at, site);
    }
    if let Some(result) = libc::vectorized(at, site)? {
        return Ok(result);
    }
    let ruled = match allocator::call(at, site)? {
        None if at.run.env.target.detail == Detail::Full => libc::call(at, site)?,
        ruled => ruled,
    };
    match ruled {
        Some(result) => Ok(result),
        None if site.name == "llvm.experimental.guard" => guard(at, site, address),
        None => {
            let address = address(at)?;
            unknown::call(at.run, at.memory, site, address)
        }
    }
}

/// Makes ready for an intrinsic that accesses memory through these arguments.
fn prepare<B: Bits>(
    at: &mut Operands<B>,
    site: &mut Site<B>,
    accesses: &[(usize, bool)],
) -> Result<()> {
    for &(index, _) in accesses {
        let space = space_of(site.ty(index));
        site.arguments[index].iter_mut().for_each(|it| *it = flatten(at.run, at.memory, space, it));
    }
    ruled::check(at.run, at.memory, site, &Profile::of_intrinsic(site, accesses))
}

/// A callee that `!callees` does not list is undefined behaviour. Inline assembly has no address.
fn callee<B: Bits>(
    at: &mut Operands<B>,
    instruction: &Instruction,
    call: &Call,
) -> Result<Lane<B>> {
    if assembly(call).is_some() {
        return Ok(Lane::new(at.memory.objects.length(0)));
    }
    let address = at.defined(&call.callee, "the callee")?;
    if attribute::attached(instruction, "callees").is_some() {
        let listed =
            listed_callees(at.run.module, instruction).filter(|it| it.ty == call.callee.ty);
        let listed = listed.map(|it| Ok(at.scalar(it)?.bits.equals(&address.bits)));
        let is_listed = Bool::any(listed.collect::<Result<Vec<_>>>()?);
        at.run.undefined_if(is_listed.not(), Undefined::Broken("!callees"));
    }
    Ok(flatten(at.run, at.memory, space_of(&call.callee.ty), &address))
}

/// `llvm.experimental.guard` does nothing if its condition holds, and otherwise never comes back.
fn guard<B: Bits>(
    at: &mut Operands<B>,
    site: &Site<B>,
    address: impl FnOnce(&mut Operands<B>) -> Result<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    if site.types().first() != Some(&&Type::Int(1)) || site.instruction.ty != Type::Void {
        return at.run.unsupported(format!("the intrinsic @{}", site.name));
    }
    let holds =
        crate::undef::require_defined(at.run, site.scalar(0), "the guard's condition").is_true();
    let (address, before) = (address(at)?, at.run.state.clone());
    at.run.state.path = before.path.and(&holds.not());
    unknown::call(at.run, at.memory, site, address)?;
    at.run.state = crate::run::State { path: before.path.and(&holds), ..before };
    Ok(Vec::new())
}

fn check_call<B: Bits>(run: &Run<B>, site: &Site<B>) -> Result<()> {
    let (call, span) = (site.call, site.instruction.span);
    let declared = declared(run.module, call).map(|callee| &callee.attributes);
    let mut lists = std::iter::once(&call.function_attributes).chain(declared);
    lists.try_for_each(|list| check_attributes(list, Position::Function, span))?;
    check_attributes(
        &Attributes::new(site.return_attributes().cloned().collect()),
        Position::Result,
        span,
    )?;
    let has_rule = site.name.starts_with("llvm.") && !intrinsic::is_called_blindly(call);
    let is_foreign = |name: &str| {
        has_rule
            || matches!(
                name,
                "funclet" | "convergencectrl" | "preallocated" | "clang.arc.attachedcall"
            )
    };
    let misfits = run.module.function(site.name).is_some_and(|callee| !site.matches(callee));
    match call.bundles.iter().find(|it| is_foreign(&it.0)) {
        Some((name, _)) if site.name != "llvm.assume" => {
            run.unsupported(format!("the operand bundle \"{name}\""))
        }
        _ if misfits && site.name.starts_with("llvm.") => {
            run.unsupported(format!("a call that does not match the declaration of @{}", site.name))
        }
        _ if call.tail == Tail::MustTail && run.function.variadic => {
            run.unsupported("a `musttail` call that passes on `...`")
        }
        _ => Ok(()),
    }
}
