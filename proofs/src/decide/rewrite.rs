//! Laws that are rewrites of IR. Each size goes through the refinement checker.

use super::{Case, Decision};
use crate::config::NEEDS_PADDING;
use crate::expr::Expr;
use crate::integer::{Bindings, evaluate};
use crate::law::Verdict;
use crate::oracle::PATIENCE;
use crate::sizes::{describe, is_small};
use irlaw_checker::refine::{self, Cache, Counterexample, Options, Pair, Program};
use irlaw_ir::{Module, Source};
use irlaw_smt::Mode;
use irlaw_spec::layout::Endian;

pub(super) fn decide(case: &mut Case, template: &str) -> Decision {
    let ((endian, padding), sizes) = (case.config.layout()?, case.law.sizes.all()?);
    let (cache, mut decision) = (Cache::default(), (Verdict::Proved, String::new()));
    let options = Options {
        endian: Some(endian),
        padding: padding.unwrap_or_default(),
        undef_input: false,
        timeout: PATIENCE,
        ..Options::default()
    };
    // Other solvers get the size that fails, or else the last small shape. A law with fixed lanes
    // gives them one lane: they are slow on several wide ones under a quantifier.
    let mut exported = sizes.iter().rfind(|it| it.len() > 1 && is_small(it)).unwrap_or(&sizes[0]);
    for size in &sizes {
        let module = instance(template, size, endian)?;
        let outcome = refine::check(pair(&module)?, &options, &mut case.oracle, &cache);
        if outcome.depends_on_padding && padding.is_none() {
            return Err(NEEDS_PADDING.into());
        }
        let (verdict, detail) = match outcome.verdict {
            refine::Verdict::Proved(proved) if proved.is_vacuous() => {
                (Verdict::Unknown, "the proof is vacuous".into())
            }
            verdict => verdict_of(&verdict),
        };
        if verdict >= Verdict::Refuted {
            exported = size;
            decision = (verdict, format!("{}\n{detail}", describe(size)).trim().to_owned());
            break;
        }
        decision = decision.max((verdict, detail));
    }
    if case.oracle.keeps_files() && decision.0 != Verdict::Unknown {
        export(case, &instance(template, exported, endian)?, &options, exported, decision.0)?;
    }
    Ok(decision)
}

fn export(
    case: &mut Case,
    module: &Module,
    options: &Options,
    size: &Bindings,
    verdict: Verdict,
) -> Result<(), String> {
    let is_refuted = verdict == Verdict::Refuted;
    let options = Options { max_vscale: 2, ..options.clone() };
    let scripts = refine::export(pair(module)?, &options, Mode::Fold, Default::default())
        .map_err(|it| verdict_of(&it).1)?;
    if is_refuted && scripts.len() > 1 {
        return Err("a law with `vscale` that is refuted cannot be exported".into());
    }
    for (name, script) in scripts {
        case.export(&name, is_refuted, &format!("Can it fail? {}", describe(size)), &script);
    }
    case.oracle.files.insert(format!("{}.ll", case.stem()), module.source.text().to_owned());
    Ok(())
}

pub(crate) fn verdict_of(verdict: &refine::Verdict) -> (Verdict, String) {
    match verdict {
        refine::Verdict::Proved { .. } => (Verdict::Proved, String::new()),
        refine::Verdict::Bounded(bound) => (Verdict::Bounded, bound.to_string()),
        refine::Verdict::Refuted(found) => (Verdict::Refuted, counterexample(found)),
        refine::Verdict::Unknown(cause) => (Verdict::Unknown, cause.to_string()),
        refine::Verdict::Unsupported { what, .. } => {
            (Verdict::Unknown, format!("unsupported: {what}"))
        }
    }
}

/// The inputs in the words of `irlaw run`, and what goes wrong on them.
fn counterexample(found: &Counterexample) -> String {
    let arguments = found.scenario.arguments.iter().map(|it| format!("--arg '{it}'"));
    let settings = found.scenario.settings.iter().map(|it| format!("--set '{it}'"));
    let fault = match found.expected.is_empty() {
        true => format!("fault: {:?}", found.fault),
        false => format!("the source has {}, and the target {}", found.expected, found.found),
    };
    Vec::from_iter(arguments.chain(settings).chain([fault])).join("\n")
}

fn pair(module: &Module) -> Result<Pair<'_>, String> {
    let program = |name| {
        let function = module.function(name).filter(|function| function.body.is_some());
        function
            .map(|function| Program { module, function })
            .ok_or_else(|| format!("there is no @{name}"))
    };
    Ok(Pair { src: program("src")?, tgt: program("tgt")? })
}

fn instance(template: &str, size: &Bindings, endian: Endian) -> Result<Module, String> {
    let order = if endian == Endian::Big { 'E' } else { 'e' };
    let text = format!("target datalayout = \"{order}\"\n{}", fill(template, size)?);
    Module::parse(Source::new("rewrite", text)).map_err(|error| {
        format!(
            "with {}, line {}: {}",
            describe(size),
            error.line().unwrap_or(1) - 1,
            error.cause()
        )
    })
}

/// Puts its value in the place of each `${EXPRESSION}`.
fn fill(template: &str, size: &Bindings) -> Result<String, String> {
    let mut parts = template.split("${");
    let mut text = parts.next().unwrap_or("").to_owned();
    for part in parts {
        let (expr, rest) = part.split_once('}').ok_or("a `${` is not closed")?;
        text += &format!("{}{rest}", evaluate(&Expr::parse(expr)?, size)?);
    }
    Ok(text)
}
