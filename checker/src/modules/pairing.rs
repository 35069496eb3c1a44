//! Which function is checked against which.

use super::guard::guarded;
use super::names::{answers_to, find_definition, global};
use crate::refine::{Pair, Program, Proved};
use irlaw_ir::{Error, Function, Global, GlobalKind, Module, Name, Value};
use rustc_hash::FxHashSet;

/// A pair, and the names by which it was found. Either may be an alias of its function.
#[derive(Clone, Copy)]
pub struct NamedPair<'a> {
    pub names: [&'a Name; 2],
    pub pair: Pair<'a>,
}

pub struct Pairing<'a> {
    pub pairs: Vec<NamedPair<'a>>,
    /// Functions with no partner, and the name of the module that has them.
    pub strays: Vec<(&'a str, Vec<&'a Function>)>,
}

/// Why there is nothing to check.
pub enum NoPair<'a> {
    /// No function is named after either stem, or no two of them match.
    NoStem,
    /// The `half` of a pair is there, and the function named `missing` is not.
    Half {
        half: &'a Function,
        missing: String,
    },
    NoCommonName,
    LayoutsDiffer,
}

impl NoPair<'_> {
    /// The error for a module that has half of a pair.
    pub fn of_half(&self, module: &Module) -> Option<Error> {
        let NoPair::Half { half, missing } = self else { return None };
        let missing = global(missing);
        let cause = format!("there is no pair to check: {missing} is not defined in this file");
        Some(Error::new(&module.source, half.span, cause))
    }
}

/// What the names of a source and its target begin with: `@src_x` goes with `@tgt_x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stems<'a> {
    pub src: &'a str,
    pub tgt: &'a str,
}

impl Stems<'_> {
    pub const USUAL: Stems<'static> = Stems { src: "src", tgt: "tgt" };

    pub fn has_pair(self, module: &Module) -> bool {
        self.pairs(module, module).next().is_some()
    }

    /// The pairs of one module.
    pub fn within(self, module: &Module) -> Result<Pairing<'_>, NoPair<'_>> {
        let pairs = Vec::from_iter(self.pairs(module, module));
        let paired: FxHashSet<_> = pairs.iter().flat_map(|pair| pair.names).collect();
        let unpaired =
            definitions(module).map(|it| it.function).filter(|it| !paired.contains(&it.name));
        let mut halves = unpaired.filter_map(|half| Some((half, self.partner_name(&half.name)?)));
        if pairs.is_empty() {
            return Err(halves
                .next()
                .map_or(NoPair::NoStem, |(half, missing)| NoPair::Half { half, missing }));
        }
        let strays = vec![(module.source.name(), halves.map(|half| half.0).collect())];
        Ok(Pairing { pairs, strays })
    }

    /// The pairs of two modules: the functions of one name, unless there are none or the stems are
    /// the user's own.
    pub fn across<'m>(
        self,
        before: &'m Module,
        after: &'m Module,
    ) -> Result<Pairing<'m>, NoPair<'m>> {
        if before.layout != after.layout {
            return Err(NoPair::LayoutsDiffer);
        }
        let is_usual = self == Stems::USUAL;
        let by_name = is_usual.then(|| Pairing::by_name(before, after));
        if let Some(pairing) = by_name.filter(|it| !it.pairs.is_empty()) {
            return Ok(pairing);
        }
        match Vec::from_iter(self.pairs(before, after)) {
            pairs if !pairs.is_empty() => Ok(Pairing { pairs, strays: Vec::new() }),
            _ if is_usual => Err(NoPair::NoCommonName),
            _ => Err(NoPair::NoStem),
        }
    }

    fn pairs<'m>(
        self,
        sources: &'m Module,
        targets: &'m Module,
    ) -> impl Iterator<Item = NamedPair<'m>> {
        let functions = sources.functions.iter().map(|it| &it.name);
        functions.chain(sources.globals.iter().map(|it| &it.name)).filter_map(move |name| {
            let partner = format!("{}{}", self.tgt, suffix(name, self.src)?);
            let spelled = find_definition(targets, &partner).map(|it| it.name.as_str());
            NamedPair::new(
                sources,
                name,
                targets,
                spelled.unwrap_or(partner.trim_start_matches('@')),
            )
        })
    }

    fn partner_name(self, half: &str) -> Option<String> {
        let named = |own, other: &str| {
            Some(format!("{}{}", other.trim_start_matches('@'), suffix(half, own)?))
        };
        named(self.src, self.tgt).or_else(|| named(self.tgt, self.src))
    }
}

impl<'a> Pairing<'a> {
    /// Each function of `before` with that of the same name in `after`.
    pub fn by_name(before: &'a Module, after: &'a Module) -> Pairing<'a> {
        let only_in = |module: &'a Module, other| {
            let functions = definitions(module).map(|program| program.function);
            (
                module.source.name(),
                functions.filter(|it| resolve(other, &it.name).is_none()).collect(),
            )
        };
        let own = definitions(before).map(|program| &program.function.name);
        let own = own.filter_map(|name| NamedPair::new(before, name, after, name));
        // An alias that keeps its function adds nothing to that function's own pair.
        let aliases = before
            .globals
            .iter()
            .filter_map(|it| NamedPair::new(before, &it.name, after, &it.name));
        let moved = aliases.filter(|it| it.pair.src.function.name != it.pair.tgt.function.name);
        Pairing {
            pairs: own.chain(moved).collect(),
            strays: vec![only_in(before, after), only_in(after, before)],
        }
    }
}

impl<'a> NamedPair<'a> {
    pub fn require_one_signature(&self) -> Result<(), Error> {
        let Program { module, function } = self.pair.tgt;
        let error = |how| {
            Error::new(&module.source, function.span, format!("the signatures differ: {how}"))
        };
        signature_mismatch(self.pair).map(error).map_or(Ok(()), Err)
    }

    pub fn new(before: &'a Module, src: &str, after: &'a Module, tgt: &str) -> Option<Self> {
        let (src, tgt) = (resolve(before, src)?, resolve(after, tgt)?);
        Some(NamedPair { names: [src.0, tgt.0], pair: Pair { src: src.1, tgt: tgt.1 } })
    }
}

fn definitions(module: &Module) -> impl Iterator<Item = Program<'_>> {
    let defined = module.functions.iter().filter(|function| function.body.is_some());
    defined.map(move |function| Program { module, function })
}

fn definition<'a>(module: &'a Module, name: &str) -> Option<Program<'a>> {
    let function = module.function(name).filter(|function| function.body.is_some())?;
    Some(Program { module, function })
}

/// The name as the module holds it, and the definition that it stands for: its own, or that which
/// it is an alias of. An alias that the linker may replace stands for none.
fn resolve<'a>(module: &'a Module, name: &str) -> Option<(&'a Name, Program<'a>)> {
    let Some(alias) = module.global(name) else {
        return definition(module, name).map(|program| (&program.function.name, program));
    };
    let aliasee = |alias: &&'a Global| match &alias.initializer.as_ref()?.value {
        Value::Global(name) if alias.kind == GlobalKind::Alias && alias.is_final() => Some(name),
        _ => None,
    };
    let chain = std::iter::successors(Some(alias), |it| module.global(aliasee(it)?));
    let last = chain.take(module.globals.len()).last()?;
    Some((&alias.name, definition(module, aliasee(&last)?)?))
}

/// What follows `stem` in the name: nothing, a number, or `_` and anything.
fn suffix<'a>(name: &'a str, stem: &str) -> Option<&'a str> {
    if answers_to(name, stem) {
        return Some("");
    }
    let rest = name.strip_prefix(stem.strip_prefix('@').unwrap_or(stem))?;
    (rest.starts_with('_') || rest.bytes().all(|byte| byte.is_ascii_digit())).then_some(rest)
}

/// The definitions that these names stand for, if they have one signature.
pub fn pair_of<'a>(
    before: &'a Module,
    src: &str,
    after: &'a Module,
    tgt: &str,
) -> Option<Pair<'a>> {
    let NamedPair { pair, .. } = NamedPair::new(before, src, after, tgt)?;
    signature_mismatch(pair).is_none().then_some(pair)
}

/// Whether each function that `read` defines is unchanged from that in `given`.
pub fn is_same_module(given: &Module, read: &Module) -> bool {
    given.layout == read.layout
        && definitions(read).all(|Program { function, .. }| {
            let pair = pair_of(given, &function.name, read, &function.name);
            pair.is_some_and(|pair| guarded(|| Proved::unchanged(pair).is_some()) == Ok(true))
        })
}

/// How the types of the two functions differ, if they do.
pub fn signature_mismatch(pair: Pair) -> Option<String> {
    let (src, tgt) = (pair.src.function, pair.tgt.function);
    let agree = (&src.result, src.variadic) == (&tgt.result, tgt.variadic)
        && src.parameters.iter().map(|it| &it.ty).eq(tgt.parameters.iter().map(|it| &it.ty));
    (!agree).then(|| format!("`{}` in the source, `{}` in the target", spell(src), spell(tgt)))
}

fn spell(function: &Function) -> String {
    let types = function.parameters.iter().map(|parameter| parameter.ty.to_string());
    let list = Vec::from_iter(types.chain(function.variadic.then(|| "...".to_owned())));
    format!("{} ({})", function.result, list.join(", "))
}
