//! The faults of LLVM that `examples/llvm` has a file for.
//!
//! A fault is recognised by its *repair*: an edit of one side, after which that fault alone can no
//! longer make the two differ. It is the only cause of a refutation if the repaired pair holds. A
//! repair only ever puts a name to a refutation, and changes no verdict.

mod lanes;
mod memory;

use crate::refine::{Counterexample, Pair, Program};
use irlaw_ir::{Edit, Instruction, Module, Operand, Operation, Span, Type, Value};

pub struct LlvmFault {
    /// The stem of its file.
    pub name: &'static str,
    pub what: &'static str,
    repair: fn(Pair, &Counterexample) -> Repair,
}

pub(super) const FAULTS: [LlvmFault; 8] = [
    LlvmFault {
        name: "bitcast-of-uneven-lanes",
        what: "a constant bitcast between uneven lanes is folded to the wrong value",
        repair: lanes::bitcast_of_uneven_lanes,
    },
    LlvmFault {
        name: "scalarizer-narrow-index",
        what: "an index that is too narrow for its vector is taken for a second lane too",
        repair: lanes::narrow_index,
    },
    LlvmFault {
        name: "gvn-lane-through-integer",
        what: "a stored lane is forwarded through an integer that another lane's poison spoils",
        repair: lanes::lane_through_integer,
    },
    LlvmFault {
        name: "nan-computed-twice",
        what: "one float operation is done twice, and may give two NaNs",
        repair: lanes::nan_computed_twice,
    },
    LlvmFault {
        name: "masked-load-inbounds",
        what: "the lanes of a masked access are reached with `inbounds`",
        repair: memory::masked_inbounds,
    },
    LlvmFault {
        name: "memcpy-to-integer",
        what: "a short memcpy becomes an integer load and store",
        repair: memory::memcpy_to_integer,
    },
    LlvmFault {
        name: "undef-store-removed",
        what: "a write of undef is removed, which may leave poison",
        repair: memory::undef_store_removed,
    },
    LlvmFault {
        name: "widened-load-meets-noalias",
        what: "a load is widened into bytes that a `noalias` pointer writes",
        repair: memory::widened_load,
    },
];

/// Edits of each side's text. There are none where the pair shows no sign of the fault.
#[derive(Default)]
struct Repair {
    src: Vec<Edit>,
    tgt: Vec<Edit>,
}

impl Repair {
    fn of_source(edits: impl IntoIterator<Item = Edit>) -> Repair {
        Repair { src: edits.into_iter().collect(), tgt: Vec::new() }
    }

    fn of_target(edits: impl IntoIterator<Item = Edit>) -> Repair {
        Repair { src: Vec::new(), tgt: edits.into_iter().collect() }
    }
}

impl LlvmFault {
    /// What `ask` says of the repaired pair, if there is a repair.
    pub(super) fn when_repaired<R>(
        &self,
        pair: Pair,
        found: &Counterexample,
        ask: impl FnOnce(Pair) -> R,
    ) -> Option<R> {
        let Repair { src, tgt } = (self.repair)(pair, found);
        if src.is_empty() && tgt.is_empty() {
            return None;
        }
        let edited = |Program { module, .. }: Program, edits: Vec<Edit>| {
            Module::parse(module.source.with_text(module.source.apply(edits))).ok()
        };
        let modules = (edited(pair.src, src)?, edited(pair.tgt, tgt)?);
        let [src, tgt] = [pair.src, pair.tgt].map(|side| &side.function.name);
        super::pair_of(&modules.0, src, &modules.1, tgt).map(ask)
    }
}

fn replace(span: Span, text: impl Into<String>) -> Edit {
    Edit { span, text: text.into() }
}

/// Puts more instructions after `instruction`.
fn after(instruction: &Instruction, text: String) -> Edit {
    replace(Span { start: instruction.span.end, ..instruction.span }, format!("\n  {text}"))
}

fn result(instruction: &Instruction) -> String {
    super::names::local(&instruction.name)
}

/// The start of the names of what a repair adds for `instruction`.
fn fresh(instruction: &Instruction) -> String {
    format!("%repair.{}", instruction.span.start)
}

/// What follows `opcode` in the text of an instruction, cut at its commas.
fn operand_texts<'a>(side: Program<'a>, instruction: &Instruction, opcode: &str) -> Vec<&'a str> {
    let source = &side.module.source;
    let start = source.mentions(instruction.span, opcode).first().map(|span| span.end);
    source.between_commas(Span { start: start.unwrap_or(instruction.span.end), ..instruction.span })
}

/// The calls of the intrinsics whose names begin with `start`, each with its arguments.
fn calls_of<'a>(
    side: Program<'a>,
    start: &'a str,
) -> impl Iterator<Item = (&'a Instruction, Vec<&'a Operand>)> {
    side.function.instructions().iter().filter_map(move |instruction| {
        let Operation::Call(call) = &instruction.operation else { return None };
        matches!(&call.callee.value, Value::Global(name) if name.starts_with(start))
            .then(|| (instruction, call.arguments.iter().map(|it| &it.0).collect()))
    })
}

/// The type of each load.
fn loads<'a>(side: Program<'a>) -> impl Iterator<Item = &'a Type> {
    let is_load = |it: &&Instruction| matches!(it.operation, Operation::Load { .. });
    side.function.instructions().iter().filter(is_load).map(|it| &it.ty)
}

/// Whether the target has fewer calls of such intrinsics than the source.
fn drops_calls_of(pair: Pair, start: &str) -> bool {
    calls_of(pair.tgt, start).count() < calls_of(pair.src, start).count()
}
