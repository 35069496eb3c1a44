//! The names of vector functions: how `vector-function-abi-variant` lists them, and how the vector
//! libraries spell them.

use super::libc::math_base;
use super::{callee_name, declared};
use crate::attribute::{VECTOR_VARIANT, string};
use irlaw_ir::{Call, FloatKind, Module, Type};

#[derive(Clone, Copy)]
pub enum Parameter {
    Vector,
    Uniform,
    /// It grows by this from lane to lane.
    Linear(i64),
}

pub struct Mangled<'t> {
    pub name: &'t str,
    pub is_masked: bool,
    /// A number, or `x` for a scalable vector.
    lanes: &'t str,
    pub parameters: Vec<Parameter>,
}

/// Reads `_ZGV<isa><mask><lanes><parameters>_<scalar>(<vector>)`.
pub fn demangle(text: &str) -> Option<Mangled<'_>> {
    let (mangled, name) =
        text.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((text, text));
    let rest = mangled.strip_prefix("_ZGV")?;
    let rest = rest.strip_prefix("_LLVM_").or(rest.get(1..))?;
    let (is_masked, rest) = (rest.starts_with('M'), rest.strip_prefix(['M', 'N'])?);
    let (lanes, rest) = rest.split_at(rest.find(|it: char| it != 'x' && !it.is_ascii_digit())?);
    let (mut rest, mut parameters) = (rest.split_once('_')?.0, Vec::new());
    while let Some((letter, tail)) = rest.split_at_checked(1) {
        rest = tail.trim_start_matches(|it: char| it == 'n' || it.is_ascii_digit());
        parameters.push(match (letter, &tail[..tail.len() - rest.len()]) {
            ("v", "") => Parameter::Vector,
            ("u", "") => Parameter::Uniform,
            ("l", "") => Parameter::Linear(1),
            ("l", step) => Parameter::Linear(step.replace('n', "-").parse().ok()?),
            _ => return None,
        });
    }
    Some(Mangled { name, is_masked, lanes, parameters })
}

pub fn listed<'a>(module: &'a Module, call: &'a Call) -> impl Iterator<Item = &'a str> {
    let on_declaration = || string(&declared(module, call)?.attributes, VECTOR_VARIANT);
    string(&call.function_attributes, VECTOR_VARIANT)
        .or_else(on_declaration)
        .into_iter()
        .flat_map(|it| it.split(','))
}

/// The name of the function on `double` that a vector library has variants of, for this callee.
fn library_base(scalar: &str) -> Option<&str> {
    let plain =
        scalar.strip_prefix("__").and_then(|it| it.strip_suffix("_finite")).unwrap_or(scalar);
    let own = plain.strip_prefix("llvm.").map_or(plain, |it| it.split('.').next().unwrap_or(it));
    let has_two_results = |it: &&str| own == *it || own.strip_suffix('f') == Some(it);
    math_base(plain).or(["modf", "sincos", "sincospi"].into_iter().find(has_two_results))
}

pub fn is_of_library(scalar: &str) -> bool {
    library_base(scalar).is_some()
}

/// Whether `vector` is how a vector library spells the callee of `call`, for so many lanes.
pub fn is_spelling_of(vector: &str, lanes: &str, call: &Call) -> bool {
    let scalar = callee_name(call);
    let (f, letter, size, bits) = match call.arguments.first().map(|it| &it.0.ty) {
        Some(Type::Float(FloatKind::Float)) => ("f", "f", "s", 32),
        Some(Type::Float(FloatKind::Double)) => ("", "d", "d", 64),
        _ => return false,
    };
    let Some(base) = library_base(scalar) else { return false };
    let standard = vector.strip_prefix("_ZGV").and_then(|it| Some(it.split_once('_')?.1));
    let spellings = [
        format!("v{base}{f}"),
        format!("__svml_{base}{f}{lanes}"),
        format!("__{base}{letter}{lanes}"),
        format!("_simd_{base}_{letter}{lanes}"),
        format!("amd_vr{size}{lanes}_{base}{f}"),
        format!("armpl_v{base}q_f{bits}"),
        format!("armpl_sv{base}_f{bits}_x"),
    ];
    let is_sleef = vector.strip_prefix(&format!("Sleef_{base}{letter}{lanes}_")).is_some();
    is_sleef
        || spellings.iter().any(|it| it == vector)
        || standard.is_some_and(|it| it == scalar || it == format!("{base}{f}"))
}

/// Whether each variant that a call lists is a vector library's, which a pass may add by itself.
pub fn is_library_variant(module: &Module, call: &Call) -> bool {
    listed(module, call)
        .all(|it| demangle(it).is_some_and(|it| is_spelling_of(it.name, it.lanes, call)))
}
