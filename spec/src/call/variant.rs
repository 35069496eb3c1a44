//! `vector-function-abi-variant`: a call names vector functions that do the same to each lane. A call
//! of one of those is one call of the scalar function for each lane that is on, in order.

use super::mangling::{
    Mangled, Parameter, demangle, is_library_variant, is_of_library, is_spelling_of, listed,
};
use super::{Site, callee_name, declared, dispatch};
use crate::attribute::{self, ABI};
use crate::event::Reading;
use crate::fault::{Result, Unsupported};
use crate::machine::Operands;
use crate::run::Run;
use crate::undef::{repeated, require_defined};
use crate::value::Lane;
use irlaw_ir::{Attribute, Attributes, Call, Function, Instruction, Module, Type};
use irlaw_smt::{BitVec, Bits, Bool};
use rustc_hash::{FxHashMap, FxHashSet};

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
    vectorized: FxHashSet<&'a str>,
}

impl<'a> Variants<'a> {
    /// A pass lists a vector library's functions by itself, and the list goes with the scalar calls.
    /// So a declared function that is spelled as one stands for an earlier call of that function.
    fn add_by_spelling(
        &mut self,
        module: &'a Module,
        instruction: &'a Instruction,
        call: &'a Call,
    ) {
        let name = callee_name(call);
        if is_of_library(name) && matches!(instruction.ty, Type::Float(_)) {
            self.of_library.push((module, instruction, call));
        }
        let Type::Vector { lanes: len, scalable: false, .. } = &instruction.ty else { return };
        let is_spelled = |it: &&Model| {
            instruction.ty.scalar() == &it.1.ty
                && it.2.arguments.len() == call.arguments.len()
                && !std::ptr::eq(it.0, module)
                && it.0.function(name).is_none()
                && is_spelling_of(name, &len.to_string(), it.2)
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
            // What one call promises says nothing of a vector call beside it.
            let has_promise =
                call.function_attributes.iter().any(|it| !matches!(it, Attribute::String(..)));
            let is_apart =
                |it: &Mangled| !has_promise || calls().all(|other| callee_name(other.1) != it.name);
            for Mangled { name, is_masked, parameters, .. } in
                listed(module, call).filter(is_shared).filter_map(demangle).filter(is_apart)
            {
                self.by_name.entry(name).or_insert(Variant {
                    model: (module, instruction, call),
                    is_masked,
                    parameters,
                });
            }
        }
        for (_, call) in calls() {
            let scalar = self.by_name.get(callee_name(call)).map(|it| it.model.2);
            let is_standard = |it: &&Call| {
                is_of_library(callee_name(it))
                    && is_library_variant(self.by_name[callee_name(call)].model.0, it)
            };
            self.vectorized.extend(scalar.filter(is_standard).map(callee_name));
        }
    }

    /// Whether some function calls a vector library's variant of this callee.
    pub fn is_vectorized(&self, callee: &str) -> bool {
        self.vectorized.contains(callee)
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
        (fits && results_fit && site.declaration.is_some() && site.call.bundles.is_empty())
            .then(|| shapes.elements(first))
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
    let bare = |list: &Attributes| {
        Attributes::new(list.iter().filter(|it| ABI.contains(&it.keyword())).cloned().collect())
    };
    let call = &Call {
        flags: site.call.flags,
        tail: irlaw_ir::Tail::None,
        arguments: model.arguments.iter().map(|it| (it.0.clone(), bare(&it.1))).collect(),
        return_attributes: bare(&model.return_attributes),
        ..model.clone()
    };
    // All that the vector call promises, the scalar one must.
    let [own, scalar] = [(at.run.module, site.call), (module, model)]
        .map(|it| crate::promise::Promises::of_call(it.0, it.1));
    let is_math = is_of_library(callee_name(model));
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
        let is_on = mask.unwrap_or_else(Bool::yes);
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
    is_on: &Bool<B>,
) -> Result<Vec<Lane<B>>> {
    let before = at.run.state.clone();
    at.memory.keep();
    at.run.state.path = before.path.and(is_on);
    for index in 0..site.arguments.len() {
        let (attributes, ty) = (site.attributes(index), site.ty(index));
        attribute::apply(at.run, at.memory, attributes.iter(), ty, &mut site.arguments[index])?;
    }
    let (name, ty, earlier) = (site.name, &site.instruction.ty, at.run.events.calls.len());
    let mut result = dispatch(at, site, |at| match at.run.env.object(name) {
        Some(object) => Ok(at.memory.objects.start_of(object).lane()),
        None => at.run.unsupported(format!("the address of @{name}")),
    })?;
    attribute::apply(at.run, at.memory, site.return_attributes(), ty, &mut result)?;
    doubt_effects(at.run, name, earlier);
    let state = &mut at.run.state;
    if state.memory != before.memory && !is_on.is_surely(true) {
        state.memory = at.memory.merge(is_on, state.memory, before.memory);
    }
    state.effects = is_on.select(&state.effects, &before.effects);
    state.path = state.path.or(&before.path.and(&is_on.not()));
    Ok(result.into_iter().map(|it| it.or_poison(&is_on.not())).collect())
}

/// Runs a call that is not of a variant, and may list some.
pub fn scalar_call<B: Bits>(
    at: &mut Operands<B>,
    site: &mut Site<B>,
    address: impl FnOnce(&mut Operands<B>) -> Result<Lane<B>>,
) -> Result<Vec<Lane<B>>> {
    let earlier = at.run.events.calls.len();
    let result = dispatch(at, site, address)?;
    if listed(at.run.module, site.call).next().is_some() {
        doubt_effects(at.run, site.name, earlier);
    }
    Ok(result)
}

/// The vectorizer takes a function with variants to leave memory alone and to return, even where it
/// keeps the scalar calls. So no refutation may rest on a call after the `earlier` ones that does more.
fn doubt_effects<B: Bits>(run: &mut Run<B>, name: &str, earlier: usize) {
    for call in run.events.calls.split_off(earlier) {
        let acts = Bool::any(
            [&call.conduct.reads.other, &call.conduct.writes.other, &call.leaves].map(Bool::clone),
        );
        let what = Unsupported {
            what: format!("a rewrite that may rest on what @{name} does"),
            span: call.span,
        };
        run.events.approximate.push((call.path.and(&acts), what));
        run.events.calls.push(call);
    }
}
