//! The functions of the C library that have a rule at every level of detail. [`super::libc`] has more.

use super::allocator::{pledge_free, pledge_new};
use super::{Profile, Site, heap};
use crate::fault::Result;
use crate::intrinsic;
use crate::machine::Operands;
use crate::memory::{self, Memory, Pointer};
use crate::promise::{Label, Promise};
use crate::run::Run;
use crate::undef::{require_defined, settle};
use crate::value::{Cell, Lane};
use crate::world::Choice;
use irlaw_ir::{Attribute, FloatKind, Function, Type};
use irlaw_smt::{Bits, Bool};

/// The longest `memcmp` that is taken byte by byte.
const LONGEST_COMPARISON: u64 = 256;

pub fn allocates(name: &str) -> bool {
    matches!(name, "malloc" | "calloc" | "realloc")
}

pub fn profile(name: &str) -> Profile {
    let accesses = match name {
        "free" | "realloc" | "memset" => vec![(0, true)],
        "memcpy" | "memmove" => vec![(0, true), (1, false)],
        "memcmp" | "bcmp" => vec![(0, false), (1, false)],
        _ => Vec::new(),
    };
    Profile {
        accesses,
        keeps_apart: name == "memcpy",
        returns_first: matches!(name, "memcpy" | "memmove" | "memset"),
        allocates: allocates(name),
        frees: matches!(name, "free" | "realloc"),
        ..Profile::default()
    }
}

/// The intrinsic that a function of the maths library is, where it never sets `errno`.
fn as_intrinsic(name: &str) -> Option<(&str, usize)> {
    let plain = |name: &str| {
        matches!(
            name,
            "fabs"
                | "floor"
                | "ceil"
                | "trunc"
                | "round"
                | "roundeven"
                | "rint"
                | "nearbyint"
                | "copysign"
        )
    };
    let name = Some(name)
        .filter(|name| plain(name))
        .or_else(|| name.strip_suffix(['f', 'l']).filter(|name| plain(name)))?;
    Some((name, if name == "copysign" { 2 } else { 1 }))
}

/// Whether the call or its caller says that the callee's name means nothing.
pub fn is_opted_out<B: Bits>(run: &Run<B>, site: &Site<B>) -> bool {
    let is_key =
        |key: &str| key == "no-builtins" || key.strip_prefix("no-builtin-") == Some(site.name);
    let mut attributes = site.call.function_attributes.iter().chain(run.function.attributes.iter());
    attributes.any(|it| matches!(it, Attribute::String(key, _) if is_key(key)))
}

/// Whether the callee may be taken for the library function of its name.
pub fn is_builtin<B: Bits>(run: &Run<B>, site: &Site<B>) -> bool {
    let own = &site.call.function_attributes;
    let is_declared = |callee: &Function| {
        callee.body.is_none() && (!callee.attributes.has("nobuiltin") || own.has("builtin"))
    };
    site.declaration.is_some_and(is_declared)
        && site.call.bundles.is_empty()
        && !own.has("nobuiltin")
        && !is_opted_out(run, site)
}

/// Whether the call has the name and the type of a function with a rule, and may be taken for it.
pub fn has_rule<B: Bits>(run: &Run<B>, site: &Site<B>) -> bool {
    if !is_builtin(run, site) || site.call.fixed_arguments.is_some() {
        return false;
    }
    let types: Vec<&Type> = site.types();
    let (result, size) = (&site.instruction.ty, Type::Int(run.env.shapes.pointer_bits()));
    let short = || matches!(&site.call.arguments[2].0.value, irlaw_ir::Value::Bits(words) if words.iter().all(|word| *word <= LONGEST_COMPARISON));
    match (site.name, &types[..], result) {
        ("malloc", [n], Type::Ptr(0)) | ("realloc", [Type::Ptr(0), n], Type::Ptr(0)) => **n == size,
        ("calloc", [n, m], Type::Ptr(0)) => **n == size && **m == size,
        ("free", [Type::Ptr(0)], Type::Void) => true,
        ("memcpy" | "memmove", [Type::Ptr(0), Type::Ptr(0), n], Type::Ptr(0))
        | ("memset", [Type::Ptr(0), Type::Int(8..), n], Type::Ptr(0)) => **n == size,
        ("memcmp" | "bcmp", [Type::Ptr(0), Type::Ptr(0), n], Type::Int(16..)) => {
            **n == size && short()
        }
        ("ffs" | "ffsl" | "ffsll", [Type::Int(_)], Type::Int(16..)) => true,
        (name, types, Type::Float(kind)) => as_intrinsic(name).is_some_and(|(plain, count)| {
            let suits = match &name[plain.len()..] {
                "" => *kind == FloatKind::Double,
                "f" => *kind == FloatKind::Float,
                _ => !matches!(kind, FloatKind::Half | FloatKind::BFloat | FloatKind::Float),
            };
            suits
                && !run.function.attributes.has("strictfp")
                && types.len() == count
                && types.iter().all(|ty| *ty == result)
        }),
        _ => false,
    }
}

pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Vec<Lane<B>>> {
    if let Some(row) = as_intrinsic(site.name).and_then(|(name, _)| intrinsic::named(name).next()) {
        return row.apply(at, site);
    }
    let (run, memory, instruction) = (&mut *at.run, &mut *at.memory, site.instruction);
    let arguments: Vec<&Lane<B>> = site.arguments.iter().map(|lanes| &lanes[0]).collect();
    let width = if let Type::Int(width) = instruction.ty { width } else { 0 };
    // The allocator's state is memory that the caller cannot access.
    if (allocates(site.name) || site.name == "free") && !run.promises.memory.inaccessible.write {
        run.rely_on(Promise::Memory, &Bool::yes());
    }
    Ok(vec![match (site.name, &arguments[..]) {
        ("free", [pointer]) => {
            let pointer = Pointer::of(&require_defined(run, pointer, "the pointer"));
            pledge_free(run, site, &pointer);
            memory::free(run, memory, &pointer, &Bool::yes());
            return Ok(Vec::new());
        }
        ("realloc", [old, size]) => {
            let new = heap::realloc(run, memory, old, size)?;
            pledge_free(run, site, &Pointer::of(&settle(run.world, old).0));
            pledge_new(run, memory, site, None);
            new
        }
        ("malloc" | "calloc", sizes) => {
            let new = heap::malloc(run, memory, sizes)?;
            pledge_new(run, memory, site, None);
            new
        }
        ("memset", &[to, byte, length]) => {
            let byte = Cell::of(&byte.with(byte.bits.zext(8)));
            memory::set_memory(run, memory, instruction, (to, byte, length))?;
            to.clone()
        }
        ("memcpy" | "memmove", &[to, from, length]) => {
            memory::copy_memory(
                run,
                memory,
                instruction,
                [to, from, length],
                site.name == "memmove",
            )?;
            to.clone()
        }
        ("memcmp" | "bcmp", _) => compare_memory(run, memory, site, width)?,
        // `ffs`: one more than the index of the lowest bit that is set, or zero.
        (_, lanes) => {
            let index = intrinsic::trailing_zeros(&lanes[0].bits).zext(width);
            lanes[0]
                .with(lanes[0].bits.is_zero().select(&index.like(0), &index.add(&index.like(1))))
        }
    }])
}

/// `memcmp` gives any number with the sign of the first difference, and `bcmp` any but zero. It is
/// poison if a byte up to there is.
fn compare_memory<B: Bits>(
    run: &mut Run<B>,
    memory: &mut Memory<B>,
    site: &Site<B>,
    width: u32,
) -> Result<Lane<B>> {
    let (mut result, label) = (Lane::new(B::zero(width)), Label::of(run, site.instruction)?);
    let Some(len @ 1..) = site.immediate(2) else { return Ok(result) };
    let mut bytes = |index| {
        let pointer = Pointer::of(&require_defined(run, site.scalar(index), "the pointer"));
        let ty = Type::Array { len, element: Type::Int(8).into() };
        memory::read_value(run, memory, &pointer, &ty, 1, &label)
    };
    let (a, b) = (bytes(0)?, bytes(1)?);
    let ordering = Ordering::new(run, width, site.name == "memcmp");
    for (a, b) in a.iter().zip(&b).rev() {
        let unequal = ordering.of_unequal(&a.bits, &b.bits);
        result = Lane::select(&a.bits.equals(&b.bits), &result, &Lane::new(unequal))
            .or_poison(&a.poison.or(&b.poison));
    }
    Ok(result)
}

/// The numbers by which a comparison says that one byte is below another, and above.
pub struct Ordering<B>([B; 2]);

impl<B: Bits> Ordering<B> {
    /// Unless it `is_signed`, either is any number but zero.
    pub fn new(run: &Run<B>, width: u32, is_signed: bool) -> Self {
        let wish = run.world.choose(Choice::Either, width);
        let or_else = |fits: Bool<B>, other: B| fits.select(&wish, &other);
        Ordering(match is_signed {
            true => [
                or_else(wish.is_negative(), B::ones(width)),
                or_else(wish.like(0).slt(&wish), wish.like(1)),
            ],
            false => [(); 2].map(|()| or_else(wish.is_nonzero(), wish.like(1))),
        })
    }

    pub fn of_unequal(&self, a: &B, b: &B) -> B {
        a.ult(b).select(&self.0[0], &self.0[1])
    }
}
