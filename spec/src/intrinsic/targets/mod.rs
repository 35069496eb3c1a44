//! The intrinsics of x86, NEON, SVE, s390x and PowerPC. Each target has a folder of rows, which are
//! written from the definitions of its instructions with the shared rules of [`rule`].
//!
//! The Language Reference is silent on them, so one principle says how poison and undef spread:
//! **an intrinsic means what its instruction would mean if it were spelled out, lane by lane, in
//! plain IR without flags.** So:
//!
//! - A lane of the result is poison if a lane that it is computed from is poison.
//! - A lane that a mask or an index picks is as with `select`: it is poison if the picked lane is, or
//!   the mask or the index. The lanes that are not picked do not count.
//! - Each lane of the result is a use of its own, as with `shufflevector`: it may see another value
//!   of an undef than the other lanes do.
//! - A lane that the instruction leaves undefined is undef.
//! - Float arithmetic gives the NaNs that LLVM's own may give.
//! - Memory is accessed as by `load` and `store`, with the provenance of the pointer operand.

mod environment;
mod neon;
mod powerpc;
mod rule;
mod s390x;
mod signature;
mod sve;
mod table;
mod verify;
mod x86;

pub(crate) use environment::GREATEST_VSCALE;
pub use signature::{Form, Slot, width};
pub use table::{Intrinsic, Target, named};
pub use verify::verified;

use super::Lanes;
use crate::call::{Site, callee_name};
use crate::event::Reading;
use crate::fault::Result;
use crate::instruction::fast_math::{ON_VALUES, forbid, on_call, on_result_of_call};
use crate::instruction::float::format_of;
use crate::layout::Endian;
use crate::machine::Operands;
use crate::promise::AtCall;
use crate::run::Run;
use crate::undef::use_apart;
use crate::value::Lane;
use irlaw_ir::{Function, Type};
use irlaw_smt::{Bits, Bool};
use rule::{Args, Floats};
use signature::Fit;
use table::Rule;

/// A call that has a row.
pub(crate) struct Found<B> {
    intrinsic: &'static Intrinsic,
    rule: Rule<B>,
    /// The value of each operand that must be a constant, and zero for the others.
    constants: Vec<i64>,
}

/// Whether an intrinsic may make a pointer from an integer, as x86's gathers and scatters do.
pub(crate) fn reaches_any_object(name: &str) -> bool {
    name.starts_with("llvm.x86.") && (name.contains("gather") || name.contains("scatter"))
}

/// Whether a function calls one of those.
pub(crate) fn makes_pointers(function: &Function) -> bool {
    let mut calls = function.instructions().iter().filter_map(|it| it.operation.call());
    calls.any(|it| reaches_any_object(callee_name(it)))
}

/// The row of a call, or `None` if its name has none.
pub(crate) fn find<B: Bits>(run: &Run<B>, site: &Site<B>) -> Result<Option<Found<B>>> {
    let mut gap = None;
    for intrinsic in table::named(site.name) {
        match intrinsic.signature.fit(site.call, &site.instruction.ty) {
            Fit::Modelled(constants) => {
                return Ok(Some(Found { intrinsic, rule: intrinsic.rule(), constants }));
            }
            Fit::Unmodelled(what) => gap = Some(what),
            Fit::Wrong(_) => _ = gap.get_or_insert_with(|| "with these types".into()),
        }
    }
    gap.map_or(Ok(None), |gap| run.unsupported(format!("the intrinsic @{} {gap}", site.name)))
}

impl<B: Bits> Found<B> {
    /// The operand through which it accesses memory, and whether it writes.
    pub fn access(&self, site: &Site<B>) -> Option<(usize, bool)> {
        let pointer = site.types().iter().position(|it| matches!(it, Type::Ptr(_)))?;
        Some((pointer, site.instruction.ty == Type::Void))
    }

    pub fn apply(&self, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
        let (target, is_on_floats) =
            (self.intrinsic.target, matches!(self.rule, Rule::Floats(_) | Rule::Masks(_)));
        if let Some(what) = environment::conflict(target, is_on_floats, at.run) {
            return at.run.unsupported(format!("@{} together with {what}", site.name));
        }
        at.run.use_reading(Reading::TargetIntrinsic);
        let mut operands =
            if is_on_floats { with_flags(at.run, site)? } else { site.arguments.clone() };
        let is_mirrored = target == Target::PowerPc
            && !matches!(self.rule, Rule::Memory(_))
            && at.run.endian() == Endian::Little;
        if is_mirrored {
            operands.iter_mut().for_each(|lanes| lanes.reverse());
        }
        let args = Args::new(at.run, site, self.intrinsic, &operands, &self.constants);
        let mut result = match self.rule {
            Rule::Lanes(rule) => rule(&args),
            Rule::Floats(rule) | Rule::Masks(rule) => rule(&mut Floats::new(at.run, site)?, &args),
            Rule::Memory(rule) => rule(at, &args)?,
        };
        if is_mirrored {
            result.reverse();
        }
        use_apart(at.run, &mut result)?;
        self.flag_result(at.run, site, result)
    }

    /// A mask may have a float type, and is then a NaN where it is on. By the Reference's letter `nnan`
    /// forbids that, yet clang puts the flag there, so it is relied on.
    fn flag_result(&self, run: &mut Run<B>, site: &Site<B>, result: Vec<Lane<B>>) -> Lanes<B> {
        let flags = site.call.flags;
        match self.rule {
            Rule::Floats(_) => on_result_of_call(run, site, result),
            Rule::Masks(_) => {
                run.rely_on(
                    site.promise(AtCall::Flags(flags)),
                    &Bool::constant(flags.has(ON_VALUES)),
                );
                Ok(result)
            }
            _ => on_call(run, site, result),
        }
    }
}

/// The operands, with each lane poison that `nnan` or `ninf` on the call forbids.
fn with_flags<B: Bits>(run: &Run<B>, site: &Site<B>) -> Result<Vec<Vec<Lane<B>>>> {
    let (flags, mut operands) = (site.call.flags, site.arguments.clone());
    for (index, lanes) in operands.iter_mut().enumerate() {
        if flags.has(ON_VALUES) && matches!(site.ty(index).scalar(), Type::Float(_)) {
            let format = format_of(run, site.ty(index))?;
            lanes.iter_mut().for_each(|lane| *lane = forbid(flags, format, lane));
        }
    }
    Ok(operands)
}
