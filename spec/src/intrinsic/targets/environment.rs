//! The state of the processor that rows take to be the usual one.

use super::Target;
use crate::call::callee_name;
use crate::run::Run;
use irlaw_smt::Format;

/// SVE's registers have at most 2,048 bits.
pub const GREATEST_VSCALE: u32 = 16;

/// The intrinsics that set the float environment begin with one of these.
const SETTERS: [&str; 6] = [
    "llvm.set.",
    "llvm.x86.sse.ldmxcsr",
    "llvm.x86.fxrstor",
    "llvm.x86.xrstor",
    "llvm.aarch64.set.fpcr",
    "llvm.arm.set.fpscr",
];

/// What in this run goes against that: a vector that is too long, another float environment than the
/// default one, or a look at the flag that PowerPC sets when a result saturates.
pub fn conflict<B>(target: Target, is_on_floats: bool, run: &Run<B>) -> Option<String> {
    let formats = [Format::Single, Format::Double];
    if target == Target::Sve && run.env.target.vscale > GREATEST_VSCALE {
        return Some(format!("a vscale over {GREATEST_VSCALE}"));
    } else if is_on_floats && run.function.attributes.has("strictfp") {
        return Some("`strictfp`".into());
    } else if is_on_floats && !formats.iter().all(|it| run.modes.keeps_denormals(*it)) {
        return Some("a mode that flushes subnormal numbers".into());
    }
    let starts: &[&str] = match target {
        Target::PowerPc => &["llvm.ppc.altivec.mfvscr"],
        _ if is_on_floats => &SETTERS,
        _ => return None,
    };
    let mut callees =
        run.function.instructions().iter().filter_map(|it| it.operation.call()).map(callee_name);
    callees.find(|name| starts.iter().any(|it| name.starts_with(it))).map(|name| format!("@{name}"))
}
