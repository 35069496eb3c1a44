//! Laws that are rewrites of IR. Each size goes through the refinement checker.

use super::{Case, Decision, Fault};
use crate::config::NEEDS_PADDING;
use crate::law::Verdict;
use crate::oracle::PATIENCE;
use crate::rewrite::Rewrite;
use crate::sizes::is_small;
use irlaw_checker::refine::{self, Cache, Counterexample, Options, Pair, Program};
use irlaw_ir::Module;
use irlaw_ir::template::Shape;
use irlaw_smt::Mode;

pub(super) fn decide(
    case: &mut Case,
    rewrite: &Rewrite,
    sizes: &[Shape],
) -> Result<Decision, Fault> {
    let ((endian, padding), mut sizes) = (case.config.layout()?, sizes.to_vec());
    let (cache, mut decision) = (Cache::default(), Decision::new(Verdict::Proved, ""));
    let options = Options {
        endian: Some(endian),
        padding: padding.unwrap_or_default(),
        undef_input: false,
        unsimplified: case.is_raw(),
        timeout: PATIENCE,
        ..Options::default()
    };
    sizes.sort_by_key(Shape::size);
    // Other solvers get the size that fails, or else the last small shape. A law with fixed lanes
    // gives them one lane: they are slow on several wide ones under a quantifier.
    let mut exported = sizes.iter().rfind(|it| it.0.len() > 1 && is_small(it)).unwrap_or(&sizes[0]);
    for size in &sizes {
        let module = rewrite.instance(size, endian)?;
        let outcome = refine::check(pair(&module)?, &options, &mut case.oracle, &cache);
        if outcome.depends_on_padding && padding.is_none() {
            return Err(NEEDS_PADDING.to_owned().into());
        }
        let (verdict, detail) = match outcome.verdict.is_vacuous() {
            true => (Verdict::Unknown, "the proof is vacuous".into()),
            false => verdict_of(&outcome.verdict),
        };
        if verdict >= Verdict::Refuted {
            exported = size;
            decision = Decision::new(verdict, format!("{size}\n{detail}").trim());
            decision.witness = (verdict == Verdict::Refuted).then(|| size.clone());
            break;
        } else if verdict > decision.verdict {
            decision = Decision::new(verdict, detail);
        }
    }
    if case.exports() && decision.verdict != Verdict::Unknown {
        export(case, &rewrite.instance(exported, endian)?, &options, exported, decision.verdict)?;
    }
    Ok(decision)
}

fn export(
    case: &mut Case,
    module: &Module,
    options: &Options,
    size: &Shape,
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
        case.export(&name, is_refuted, &format!("Can it fail? {size}"), &script);
    }
    case.oracle.files.insert(format!("{}.ll", case.stem()), module.source.text().into());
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
