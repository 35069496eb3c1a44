//! Joins the parts of a module, and checks the names that cross from one item to another.

use super::typing::Shown;
use super::verify::{self, Claim};
use super::{Context, Fault, Parser, Result, ensure};
use crate::diagnostic::head;
use crate::module::Symbol;
use crate::{
    Attributes, Call, Function, Global, Metadata, Module, Name, Parameter, Span, Type, Value, quote,
};
use rustc_hash::FxHashMap;

/// What a run of items defines and needs.
#[derive(Default)]
pub(super) struct Part {
    pub functions: Vec<Function>,
    /// For each function, the span of its name.
    pub function_names: Vec<Span>,
    pub globals: Vec<Global>,
    /// The number, the span of the whole definition, and the node.
    pub nodes: Vec<(u32, Span, Metadata)>,
    pub required_nodes: Vec<(u32, Span)>,
    pub claims: Vec<Claim>,
    /// The calls that are marked `speculatable`, each with its callee.
    pub speculated: Vec<(Value, Span)>,
    pub mentions: Vec<Mention>,
}

/// The first use of a global name in a part.
pub(super) struct Mention {
    pub name: Name,
    space: u32,
    span: Span,
    /// The declaration that its first call implies.
    implied: Option<Box<Function>>,
}

impl<'a> Parser<'a> {
    /// Takes a global name that is used as a pointer into `space`.
    pub fn mention_global(&mut self, space: u32) -> &Mention {
        let (key, fresh) = ((self.spelling(), space), self.part.mentions.len());
        let index = *self.shared.globals.entry(key).or_insert(fresh);
        if index == fresh {
            let mention = Mention { name: self.name(), space, span: self.span(), implied: None };
            self.part.mentions.push(mention);
        }
        self.advance();
        &self.part.mentions[index]
    }

    /// Notes a call of what is spelled `callee`, in case nothing declares it.
    pub fn note_call(&mut self, callee: &'a str, space: u32, result: &Type, call: &Call) {
        if let Some(index) = self.shared.globals.get(&(callee, space)) {
            let Mention { name, span, implied, .. } = &mut self.part.mentions[*index];
            implied.get_or_insert_with(|| declaration(name, *span, space, result, call).into());
        }
    }
}

fn declaration(name: &Name, span: Span, space: u32, result: &Type, call: &Call) -> Function {
    let fixed = &call.arguments[..call.fixed_arguments.unwrap_or(call.arguments.len())];
    let parameters = fixed.iter().enumerate().map(|(number, (argument, _))| Parameter {
        name: smol_str::format_smolstr!("{number}"),
        ty: argument.ty.clone(),
        attributes: Attributes::default(),
        span,
    });
    Function {
        name: name.clone(),
        linkage: Name::default(),
        convention: call.convention.clone(),
        result: result.clone(),
        return_attributes: Attributes::default(),
        parameters: parameters.collect(),
        variadic: call.fixed_arguments.is_some(),
        attributes: Attributes::default(),
        clauses: Box::default(),
        address_space: space,
        attachments: Box::default(),
        body: None,
        span,
    }
}

fn shown(name: &str) -> String {
    format!("`@{}`", head(&quote(name), 60))
}

struct Linker {
    module: Module,
}

pub(super) fn link(context: Context<'_>, mut parts: Vec<Part>) -> Result<Module> {
    let total = |count: fn(&Part) -> usize| parts.iter().map(count).sum::<usize>();
    let (functions, globals) = (total(|it| it.functions.len()), total(|it| it.globals.len()));
    let nodes = total(|it| it.nodes.len());
    let module = Module {
        source: context.source.clone(),
        layout: context.layout,
        layout_span: context.layout_span,
        triple: context.triple,
        functions: Vec::with_capacity(functions),
        globals: Vec::with_capacity(globals),
        symbols: FxHashMap::with_capacity_and_hasher(functions + globals, Default::default()),
        nodes: FxHashMap::with_capacity_and_hasher(nodes, Default::default()),
        node_spans: Vec::with_capacity(nodes),
    };
    let mut linker = Linker { module };
    parts.iter_mut().try_for_each(|part| linker.define(part))?;
    for mention in parts.iter_mut().flat_map(|part| &mut part.mentions) {
        if let Some(function) = mention.implied.take()
            && !linker.module.symbols.contains_key(&mention.name)
        {
            linker.add_function(*function, mention.span)?;
        }
    }
    parts.iter().try_for_each(|part| linker.check(part))?;
    verify::claims(&linker.module, parts.iter().flat_map(|part| &part.claims))?;
    linker.module.node_spans.sort_unstable_by_key(|(id, _)| *id);
    Ok(linker.module)
}

impl Linker {
    fn define(&mut self, part: &mut Part) -> Result<()> {
        for global in std::mem::take(&mut part.globals) {
            self.add_symbol(&global.name, Symbol::Global(self.module.globals.len()), global.span)?;
            self.module.globals.push(global);
        }
        let functions = std::mem::take(&mut part.functions);
        for (function, span) in functions.into_iter().zip(&part.function_names) {
            self.add_function(function, *span)?;
        }
        for (id, span, node) in std::mem::take(&mut part.nodes) {
            ensure!(self.module.nodes.insert(id, node).is_none(), span, "`!{id}` is defined twice");
            self.module.node_spans.push((id, span));
        }
        Ok(())
    }

    fn add_function(&mut self, function: Function, span: Span) -> Result<()> {
        self.add_symbol(&function.name, Symbol::Function(self.module.functions.len()), span)?;
        self.module.functions.push(function);
        Ok(())
    }

    fn add_symbol(&mut self, name: &Name, symbol: Symbol, span: Span) -> Result<()> {
        let fresh = self.module.symbols.insert(name.clone(), symbol).is_none();
        ensure!(fresh, span, "{} is defined twice", shown(name));
        Ok(())
    }

    fn check(&self, part: &Part) -> Result<()> {
        for Mention { name, space, span, .. } in &part.mentions {
            let defined = Type::Ptr(match self.module.symbols.get(name) {
                Some(Symbol::Function(index)) => self.module.functions[*index].address_space,
                Some(Symbol::Global(index)) => self.module.globals[*index].address_space,
                None => return Err(Fault::new(*span, format!("{} is not defined", shown(name)))),
            });
            let used = Type::Ptr(*space);
            let (is, here) = (Shown(&defined), Shown(&used));
            ensure!(defined == used, *span, "{} is {is}, but is used here as {here}", shown(name));
        }
        for (callee, span) in &part.speculated {
            let is_marked = |name: &Name| {
                let function = self.module.function(name);
                name.starts_with("llvm.")
                    || function.is_some_and(|it| it.attributes.has("speculatable"))
            };
            let valid = matches!(callee, Value::Global(name) if is_marked(name));
            ensure!(valid, *span, "a call can be `speculatable` only if the callee is");
        }
        for (id, span) in &part.required_nodes {
            ensure!(self.module.node(*id).is_some(), *span, "`!{id}` is not defined");
        }
        Ok(())
    }
}
