//! Intrinsics. Each is a row of [`table`]: a name, a signature, its effects and a rule. Those
//! of a target have their own table, in [`targets`].

mod constrained;
mod fixed;
mod float;
mod general;
mod integer;
mod masked;
mod ordinary;
mod predicated;
mod reduce;
mod runtime;
mod selection;
mod signature;
mod table;
pub mod targets;
mod vector;

pub use predicated::{IDLE_LANES, greatest_length};

use crate::call::{Site, callee_name};
use crate::fault::Result;
use crate::float::algebra::without_rewrites;
use crate::instruction::fast_math;
use crate::instruction::float::{arithmetic, format_of};
use crate::machine::Operands;
use crate::run::Run;
use crate::value::Lane;
use irlaw_ir::{Call, Type, Value};
use irlaw_smt::{BitVec, Bits, Format};
use signature::Types;
use smallvec::SmallVec;

pub use constrained::is_constrained;
pub use float::{Extreme, heeds_signal};
pub use integer::{greatest, least, reverse, saturating, trailing_zeros};

/// The arguments through which a callee accesses memory, and whether it writes.
pub type Accesses = &'static [(usize, bool)];

type Lanes<B> = Result<Vec<Lane<B>>>;

pub struct Row<B> {
    /// Without `llvm.`, and without the types that are spelled at its end.
    name: &'static str,
    signature: fn(&Types) -> bool,
    pub accesses: Accesses,
    rule: Rule<B>,
}

enum Rule<B> {
    /// On the bits of each lane. The result is poison if an operand is.
    Bits(fn(&[&B]) -> B),
    /// On each lane.
    Lane(fn(&[&Lane<B>]) -> Lane<B>),
    /// On the number in each lane, with the NaNs and the flags of any float arithmetic.
    Float(fn(&mut Run<B>, Format, &[B]) -> B),
    /// On whole values.
    Value(fn(&mut Run<B>, &Site<B>) -> Lanes<B>),
    /// It only moves lanes, so fast-math flags apply to the result.
    Moves(fn(&Run<B>, &Site<B>) -> Vec<Lane<B>>),
    /// It needs memory, or further operands.
    Effect(fn(&mut Operands<B>, &Site<B>) -> Lanes<B>),
    /// It is called like an unknown function with these attributes.
    Unknown(&'static [&'static str]),
}

impl<B: Bits> Row<B> {
    pub fn apply(&self, at: &mut Operands<B>, site: &Site<B>) -> Lanes<B> {
        let run = &mut *at.run;
        match self.rule {
            Rule::Bits(rule) => Ok(each_lane(site, |lanes| {
                let bits: SmallVec<[&B; 3]> = lanes.iter().map(|lane| &lane.bits).collect();
                Lane::from(lanes, rule(&bits))
            })),
            Rule::Lane(rule) => Ok(each_lane(site, rule)),
            Rule::Float(rule) => each_number(run, site, rule),
            Rule::Value(rule) => rule(run, site),
            Rule::Moves(rule) => fast_math::on_call(run, site, rule(run, site)),
            Rule::Effect(rule) => rule(at, site),
            Rule::Unknown(_) => run.unsupported(format!("the intrinsic @{}", site.name)),
        }
    }
}

/// The rows with this name. There is more than one if LLVM has changed the signature.
pub fn named<B: Bits>(name: &str) -> impl Iterator<Item = &'static Row<B>> {
    Row::<B>::ALL.iter().filter(move |row| row.name == name)
}

pub fn row_for<B: Bits>(run: &Run<B>, site: &Site<B>) -> Result<&'static Row<B>> {
    run.known(run.env.shapes.pieces(&site.instruction.ty))?;
    let types = Types::of(site, run.env.shapes);
    let name = base_name(site.name);
    // The last rows stand for whole families.
    let family = ["vp.", "experimental.constrained."]
        .into_iter()
        .filter(|it| name.starts_with(it) && named::<B>(name).next().is_none());
    let row = named(name).chain(family.flat_map(named)).find(|row| (row.signature)(&types));
    row.map_or_else(|| run.unsupported(format!("the intrinsic @{}", site.name)), Ok)
}

/// The attributes of a row that is called like an unknown function.
fn unknown_row(name: &str) -> Option<&'static [&'static str]> {
    let row = named::<BitVec>(base_name(name)).next().filter(|_| name.starts_with("llvm."))?;
    if let Rule::Unknown(attributes) = row.rule { Some(attributes) } else { None }
}

/// A volatile `memcpy`, `memmove` or `memset`. The Reference does not say how it accesses its bytes.
fn is_volatile_transfer(call: &Call) -> bool {
    let is_transfer = ["llvm.memcpy", "llvm.memmove", "llvm.memset", "llvm.experimental.memset"]
        .iter()
        .any(|it| callee_name(call).starts_with(it));
    let is_set = |it: &irlaw_ir::Operand| {
        it.ty == Type::Int(1) && matches!(&it.value, Value::Bits(words) if !words.is_empty())
    };
    is_transfer && call.arguments.last().is_some_and(|it| is_set(&it.0))
}

/// The attributes that LLVM gives an intrinsic with no rule. Those of a target's are not known.
pub fn attributes(call: &Call) -> &'static [&'static str] {
    match is_volatile_transfer(call) {
        true => &["inaccessiblemem_or_argmemonly", "nounwind", "nofree", "nocallback"],
        false => unknown_row(callee_name(call)).unwrap_or_default(),
    }
}

/// Whether this call of an intrinsic is taken as one of an unknown function.
pub fn is_called_blindly(call: &Call) -> bool {
    is_opaque(callee_name(call)) || is_volatile_transfer(call)
}

/// Whether an intrinsic is called like an unknown function.
pub fn is_opaque(name: &str) -> bool {
    lacks_row(name) || unknown_row(name).is_some()
}

/// Whether an intrinsic has a row of its own in the table that all targets share.
pub fn has_general_row(name: &str) -> bool {
    name.starts_with("llvm.") && named::<BitVec>(base_name(name)).next().is_some()
}

/// Whether it is an intrinsic of a processor, and has no row.
pub fn lacks_row(name: &str) -> bool {
    let targets = ["x86.", "aarch64.", "arm.", "s390.", "ppc.", "riscv.", "wasm."];
    let own = name.strip_prefix("llvm.").unwrap_or_default();
    targets.iter().any(|target| own.starts_with(target)) && targets::named(name).is_empty()
}

/// Whether an intrinsic only computes each lane of its result from those of its arguments.
pub fn is_lanewise(name: &str) -> bool {
    let mut rows = named::<BitVec>(base_name(name));
    name.starts_with("llvm.") && rows.any(|row| matches!(row.rule, Rule::Bits(_) | Rule::Lane(_)))
}

fn base_name(name: &str) -> &str {
    let is_type = |part: &str| {
        let prefixes = ["nxv", "v", "i", "f", "bf", "p", "b", "ppcf"].iter();
        let mut rests = prefixes.filter_map(|prefix| part.strip_prefix(prefix));
        part == "isVoid" || rests.any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let name = name.strip_prefix("llvm.").unwrap_or(name);
    let end = name.match_indices('.').map(|dot| dot.0).find(|dot| is_type(&name[dot + 1..]));
    let name = &name[..end.unwrap_or(name.len())];
    let promoted = name.strip_prefix("experimental.");
    promoted.filter(|rest| rest.starts_with("vector.") || *rest == "stepvector").unwrap_or(name)
}

/// The rule on each lane of the arguments. A scalar among vectors goes with every lane.
pub fn each_lane<B, T>(site: &Site<B>, mut rule: impl FnMut(&[&Lane<B>]) -> T) -> Vec<T> {
    let lanes = |at: usize| site.arguments.iter().map(move |lanes| &lanes[at % lanes.len()]);
    let count = site.arguments.iter().map(Vec::len).max().unwrap_or(0);
    (0..count).map(|at| rule(&SmallVec::<[_; 3]>::from_iter(lanes(at)))).collect()
}

/// See [`Rule::Float`].
fn each_number<B: Bits>(
    run: &mut Run<B>,
    site: &Site<B>,
    rule: impl Fn(&mut Run<B>, Format, &[B]) -> B,
) -> Lanes<B> {
    let (flags, format) =
        (without_rewrites(run, site.call.flags), format_of(run, &site.instruction.ty)?);
    Ok(each_lane(site, |lanes| {
        arithmetic(run, flags, [format; 2], lanes, |run, x| rule(run, format, x))
    }))
}

/// The width of a result that its signature says is made of integers.
fn result_width<B>(site: &Site<B>) -> u32 {
    if let Type::Int(width) = site.instruction.ty.scalar() { *width } else { 0 }
}
