//! What loop hints say, in a dialect that the user need not have named.

use irlaw_checker::hints::{
    Document, Finding, Kind, Meaning, aspect_names, lint, lint_nodes, lint_patterns,
    possible_dialects, value_name,
};
use irlaw_ir::{Error, Module};
use irlaw_spec::hints::{Aspect, Dialect, Value};

/// For a loop with no [`modes`].
pub const NO_MODE: &str = "every mode is Unspecified";

/// Each aspect that does not have its default: its name, its value, and the hint that decides it.
pub fn modes(meaning: &Meaning) -> Vec<[String; 3]> {
    let row = |aspect| {
        let value = meaning.value(aspect);
        let by = meaning
            .decided_by(aspect)
            .or((value == Value::Undefined).then_some("(see `irlaw hints lint`)"))?;
        Some([aspect_names(aspect).0.into(), value_name(value), by.into()])
    };
    Aspect::ALL.into_iter().filter_map(row).collect()
}

/// The answer in the `given` dialect, or else in those that the module could be in, if they agree.
pub fn in_dialect<T: PartialEq>(
    module: &Module,
    given: Option<Dialect>,
    answer: impl Fn(Dialect) -> Result<T, Error>,
) -> Result<(Vec<Dialect>, T), Error> {
    let dialects = given.map_or_else(|| possible_dialects(module), |dialect| vec![dialect]);
    let first = answer(dialects[0])?;
    match dialects[..] {
        [old, new] if answer(new)? != first => Err(ambiguous(module, "--dialect", old, new)),
        _ => Ok((dialects, first)),
    }
}

pub fn ambiguous(module: &Module, flag: &str, old: Dialect, new: Dialect) -> Error {
    let cause = format!(
        "the file could be {old} or {new}, which read its hints differently: pass `{flag} \
         {old}` or `{flag} {new}`"
    );
    Error::in_file(module.source.name(), cause)
}

/// The findings, and the error of each module that has hints and cannot be read.
pub fn lint_document(document: &Document, given: Option<Dialect>) -> (Vec<Finding>, Vec<Error>) {
    let (mut findings, mut failures, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    for (part, module) in document.modules(Module::parse) {
        let found = match module {
            Ok(module) => lint_module(&module, given),
            Err(error) if document.kind == Kind::Module => Err(error),
            Err(_) => lint_nodes(part.source.clone(), given).map(|found| (Vec::new(), found)),
        };
        match found {
            Ok((dialects, found)) => {
                shown.push(dialects);
                findings.extend(
                    found.into_iter().map(|it| Finding { span: part.in_document(it.span), ..it }),
                );
            }
            Err(error) if document.kind == Kind::Module || part.has_loop_id() => {
                failures.push(error)
            }
            Err(_) => {}
        }
    }
    shown.dedup();
    let shown = Some(shown.concat()).filter(|it| it.len() == 1).map(|it| it[0]);
    findings.extend(given.or(shown).into_iter().flat_map(|it| lint_patterns(document, it)));
    findings.sort_by_key(|it| it.span.start);
    (findings, failures)
}

/// With the dialects that it may be in.
fn lint_module(
    module: &Module,
    given: Option<Dialect>,
) -> Result<(Vec<Dialect>, Vec<Finding>), Error> {
    // A fix is in one dialect's spelling. Only what is found must be the same in both.
    let found = |dialect| {
        Ok(Vec::from_iter(lint(module, dialect)?.iter().map(|it| (it.code, it.level, it.span))))
    };
    let dialects =
        given.map_or_else(|| in_dialect(module, None, found).map(|it| it.0), |it| Ok(vec![it]))?;
    let findings = lint(module, dialects[0])?;
    Ok((dialects, findings))
}
