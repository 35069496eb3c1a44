//! `vector-function-abi-variant`: a call names vector functions that do the same to each lane. A call
//! of one of those is one call of the scalar function for each lane that is on, in order.

use super::{Site, callee_name, declared, dispatch};
use crate::attribute::{self, VECTOR_VARIANT, string};
use crate::event::Reading;
use crate::fault::Result;
use crate::machine::Operands;
use crate::undef::{repeated, require_defined};
use crate::value::Lane;
use irlaw_ir::{Call, Function, Instruction, Module, Type};
use irlaw_smt::{BitVec, Bits};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
enum Parameter {
    Vector,
    Uniform,
    /// It grows by this from lane to lane.
    Linear(i64),
}

/// A call of the scalar function, in its module.
type Model<'a> = (&'a Module, &'a Instruction, &'a Call);

struct Variant<'a> {
    model: Model<'a>,
    is_masked: bool,
    parameters: Vec<Parameter>,
}

#[derive(Default)]
pub struct Variants<'a> {
    by_name: FxHashMap<&'a str, Variant<'a>>,
    /// The calls of the maths library so far.
    of_library: Vec<Model<'a>>,
}

/// Reads `_ZGV<isa><mask><lanes><parameters>_<scalar>(<vector>)`.
fn demangle(text: &str) -> Option<(&str, bool, Vec<Parameter>)> {
    let (mangled, vector) =
        text.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((text, text));
    let rest = mangled.strip_prefix("_ZGV")?;
    let rest = rest.strip_prefix("_LLVM_").or(rest.get(1..))?;
    let (is_masked, rest) = (rest.starts_with('M'), rest.strip_prefix(['M', 'N'])?);
    let mut rest =
        rest.trim_start_matches(|it: char| it == 'x' || it.is_ascii_digit()).split_once('_')?.0;
    let mut parameters = Vec::new();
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
    Some((vector, is_masked, parameters))
}

fn listed<'a>(module: &'a Module, call: &'a Call) -> impl Iterator<Item = &'a str> {
    let on_declaration = || string(&declared(module, call)?.attributes, VECTOR_VARIANT);
    string(&call.function_attributes, VECTOR_VARIANT)
        .or_else(on_declaration)
        .into_iter()
        .flat_map(|it| it.split(','))
}

/// Whether `vector` is how a vector library spells the function of the maths library `scalar`.
fn is_spelling_of(vector: &str, scalar: &str) -> bool {
    let Some(base) = super::libc::math_base(scalar) else { return false };
    let standard = vector.strip_prefix("_ZGV").and_then(|it| Some(it.split_once('_')?.1));
    let prefixes = [
        "__svml_",
        "armpl_sv",
        "armpl_v",
        "_simd_",
        "Sleef_",
        "amd_vrs4_",
        "amd_vrs8_",
        "amd_vrs16_",
        "amd_vrd2_",
        "amd_vrd4_",
        "amd_vrd8_",
        "__",
        "v",
    ];
    let rests = prefixes.iter().filter_map(|it| vector.strip_prefix(it)).chain(standard);
    let is_suffix = |rest: &str| {
        let rest = rest.trim_start_matches(['q', 'f', 'd', '_']);
        let is_wider = matches!(base, "exp" | "log" | "atan")
            && ["2f", "10", "2_", "2q", "1p", "22", "24", "28", "2d"]
                .iter()
                .any(|it| vector.contains(&format!("{base}{it}")));
        !is_wider && rest.chars().next().is_none_or(|it| it.is_ascii_digit() || it == 'x')
    };
    rests.filter_map(|it| it.strip_prefix(base)).any(is_suffix)
}

/// Whether each variant that a call lists is a vector library's, which a pass may add by itself.
pub fn is_library_variant(module: &Module, call: &Call) -> bool {
    listed(module, call)
        .all(|it| demangle(it).is_some_and(|it| is_spelling_of(it.0, callee_name(call))))
}

impl<'a> Variants<'a> {
    /// A pass lists a vector library's functions by itself, and the list goes with the scalar calls.
    /// So a declared function that is spelled as one stands for an earlier call of that function.
    fn add_by_spelling(&mut self, module: &'a Module, instruction: &'a Instruction, call: &'a Call) {
        let name = callee_name(call);
        if super::libc::math_base(name).is_some() && matches!(instruction.ty, Type::Float(_)) {
            self.of_library.push((module, instruction, call));
        }
        let is_spelled = |it: &&Model| {
            instruction.ty.scalar() == &it.1.ty
                && it.2.arguments.len() == call.arguments.len()
                && !std::ptr::eq(it.0, module)
                && it.0.function(name).is_none()
                && is_spelling_of(name, callee_name(it.2))
        };
        let is_declared = declared(module, call).is_some_and(|it| it.body.is_none());
        if let Some(&model) = self.of_library.iter().filter(|_| is_declared).find(is_spelled) {
            let parameters = vec![Parameter::Vector; call.arguments.len()];
            self.by_name.entry(name).or_insert(Variant { model, is_masked: false, parameters });
        }
    }

    /// Takes the variants that all calls of a callee in `function` list. The first function to list
    /// one decides what it means.
    pub fn add(&mut self, module: &'a Module, function: &'a Function) {
        let calls =
            || function.instructions().iter().filter_map(|it| Some((it, it.operation.call()?)));
        for (instruction, call) in calls().filter(|it| !callee_name(it.1).is_empty()) {
            self.add_by_spelling(module, instruction, call);
            let is_shared = |text: &&str| {
                calls()
                    .filter(|it| it.1.callee == call.callee)
                    .all(|it| listed(module, it.1).any(|own| own == *text))
            };
            for (name, is_masked, parameters) in
                listed(module, call).filter(is_shared).filter_map(demangle)
            {
                self.by_name.entry(name).or_insert(Variant {
                    model: (module, instruction, call),
                    is_masked,
                    parameters,
                });
            }
        }
    }
}

impl Variant<'_> {
    /// The number of lanes, if `site` has the types of this variant.
    fn lanes<B: Bits>(&self, at: &Operands<B>, site: &Site<B>) -> Option<usize> {
        let ((_, instruction, call), types, shapes) = (self.model, site.types(), at.run.env.shapes);
        let first = types
            .iter()
            .copied()
            .chain([&site.instruction.ty])
            .find(|it| matches!(it, Type::Vector { .. }))?;
        let widens = |vector: &Type, scalar: &Type| {
            matches!(scalar, Type::Int(_) | Type::Float(_) | Type::Ptr(0))
                && vector.scalar() == scalar
                && shapes.elements(vector) == shapes.elements(first)
        };
        let fits = |((kind, scalar), ty): ((&Parameter, &Type), &&Type)| match kind {
            Parameter::Vector => widens(ty, scalar),
            _ => *ty == scalar && matches!(scalar, Type::Int(_) | Type::Ptr(0) | Type::Float(_)),
        };
        let results_fit = match (&site.instruction.ty, &instruction.ty) {
            (Type::Struct(a), Type::Struct(b)) => {
                a.fields.len() == b.fields.len()
                    && a.fields.iter().zip(&b.fields).all(|(a, b)| widens(a, b))
            }
            (a, b) => widens(a, b) || (a, b) == (&Type::Void, &Type::Void),
        };
        let count = call.arguments.len();
        let fits = (self.parameters.len(), types.len())
            == (count, count + usize::from(self.is_masked))
            && self
                .parameters
                .iter()
                .zip(call.arguments.iter().map(|it| &it.0.ty))
                .zip(&types)
                .all(fits)
            && types[count..].iter().all(|it| widens(it, &Type::Int(1)));
        (fits && results_fit && site.call.bundles.is_empty()).then(|| shapes.elements(first))
    }
}

/// The result of a call of a vector variant, if the callee is one. A lane that is off is poison.
pub fn call<B: Bits>(at: &mut Operands<B>, site: &Site<B>) -> Result<Option<Vec<Lane<B>>>> {
    let env = at.run.env;
    let Some((variant, count)) =
        env.variants.by_name.get(site.name).and_then(|it| Some((it, it.lanes(at, site)?)))
    else {
        return Ok(None);
    };
    at.run.use_reading(Reading::VectorVariant);
    let (module, instruction, model) = variant.model;
    let call = &Call { flags: site.call.flags, tail: irlaw_ir::Tail::None, ..model.clone() };
    // All that the vector call promises, the scalar one must.
    let [own, scalar] = [(at.run.module, site.call), (module, model)]
        .map(|it| crate::promise::Promises::of_call(it.0, it.1));
    let is_math = super::libc::math_base(callee_name(model)).is_some();
    let has_pointer_promise = (0..site.arguments.len()).any(|it| {
        matches!(site.ty(it).scalar(), Type::Ptr(_)) && site.attributes(it).iter().len() > 0
    });
    if has_pointer_promise || own.never_returns || (!is_math && own.is_stronger_than(&scalar)) {
        return at.run.unsupported("a vector variant that promises more than its scalar function");
    }
    let columns =
        Vec::from_iter(site.arguments.iter().map(|it| repeated(at.run.world, it.clone(), count)));
    let mut results = Vec::new();
    for lane in 0..count {
        at.run.go_on()?;
        let mut scalar = Site::new(module, instruction, call);
        for (kind, column) in variant.parameters.iter().zip(&columns) {
            let step = if let Parameter::Linear(step) = kind {
                i128::from(*step) * lane as i128
            } else {
                0
            };
            let bits = &column[lane].bits;
            scalar.arguments.push(vec![Lane {
                bits: bits.add(&B::constant(BitVec::from_signed(bits.width(), step))),
                ..column[lane].clone()
            }]);
        }
        let mask = variant.is_masked.then(|| {
            require_defined(at.run, &columns[columns.len() - 1][lane], "the mask").is_true()
        });
        let is_on = mask.unwrap_or_else(irlaw_smt::Bool::yes);
        results.push(one_lane(at, &mut scalar, &is_on)?);
    }
    let fields = results[0].len();
    Ok(Some(
        (0..fields).flat_map(|field| results.iter().map(move |it| it[field].clone())).collect(),
    ))
}

fn one_lane<B: Bits>(
    at: &mut Operands<B>,
    site: &mut Site<B>,
    is_on: &irlaw_smt::Bool<B>,
) -> Result<Vec<Lane<B>>> {
    let before = at.run.state.clone();
    at.memory.keep();
    at.run.state.path = before.path.and(is_on);
    for index in 0..site.arguments.len() {
        let (attributes, ty) = (site.attributes(index), site.ty(index));
        attribute::apply(at.run, at.memory, attributes.iter(), ty, &mut site.arguments[index])?;
    }
    let (name, ty) = (site.name, &site.instruction.ty);
    let mut result = dispatch(at, site, |at| match at.run.env.object(name) {
        Some(object) => Ok(at.memory.objects.start_of(object).lane()),
        None => at.run.unsupported(format!("the address of @{name}")),
    })?;
    attribute::apply(at.run, at.memory, site.return_attributes(), ty, &mut result)?;
    let state = &mut at.run.state;
    if state.memory != before.memory && !is_on.is_surely(true) {
        state.memory = at.memory.merge(is_on, state.memory, before.memory);
    }
    state.effects = is_on.select(&state.effects, &before.effects);
    state.path = state.path.or(&before.path.and(&is_on.not()));
    Ok(result.into_iter().map(|it| it.or_poison(&is_on.not())).collect())
}
