//! `--json`. docs/json.md lists the keys.

use super::{reproduce, shapes, triage};
use crate::check::Args;
use crate::check::finding::{Finding, Unjudged};
use crate::check::plan::Job;
use crate::output::extended;
use irlaw_checker::refine::{Counterexample, Fault, Place, Side, Site, Verdict};
use irlaw_checker::shapes::Mark;
use irlaw_ir::Error;
use irlaw_report::Named;
use irlaw_report::execution;
use irlaw_report::verdict;
use serde_json::{Value, json};

/// It rises only if a key changes its meaning, so that `--known` can tell.
pub const VERSION: u64 = 1;

fn head(job: &Job, verdict: &str, reason: &str) -> Value {
    let after = job.unit.after.as_ref().filter(|after| after.path.is_some());
    json!({
        "file": job.unit.name,
        "function": job.names[0].as_str(),
        "verdict": verdict,
        "reason": reason,
        "target_file": after.map_or(job.unit.name.as_str(), |after| after.module.source.name()),
        "target_function": job.names[1].as_str(),
    })
}

pub fn bad_pair(job: &Job, cause: &str) -> Value {
    head(job, "error", cause)
}

/// Why a file, or one run of opt on it, was not checked.
pub fn error(error: &Error) -> Value {
    let reason = error.cause();
    json!({"file": error.file(), "function": null, "verdict": "error", "reason": reason, "line": error.line()})
}

/// A function that has no partner.
pub fn stray(file: &str, function: &str) -> Value {
    let reason = "a function with no partner";
    json!({"file": file, "function": function, "verdict": "unsupported", "reason": reason, "unjudged": "unpaired"})
}

/// The keys that say which pair this is, where it came from, and how it fails.
pub fn identity(finding: &Finding) -> Value {
    let mut object = head(finding.job, finding.verdict.name(), &finding.reason());
    object["endian"] = finding.endian.name().into();
    if let Some(made_by) = &finding.job.unit.made_by {
        object["opt_flags"] = made_by.invocation.words().into();
        made_by.run_line.inspect(|line| object["run_line"] = (*line).into());
        made_by.step.as_ref().inspect(|step| object["step"] = step.number.into());
        if finding.is_refuted() || finding.pass.is_some() {
            object["pass"] = finding.pass.clone().into();
        }
    }
    triage::json(finding).into_iter().for_each(|triage| object["triage"] = triage);
    shapes::json(finding).into_iter().for_each(|shapes| object["shapes"] = shapes);
    object
}

pub fn finding(args: &Args, finding: &Finding) -> Value {
    let mut object = identity(finding);
    let mut notes = [shapes::notes(finding), finding.notes.clone()].concat();
    object["padding"] = args.padding.padding.name().into();
    object["padding_at"] = args.padding.position().name().into();
    object["changed"] = finding.changed.into();
    if let Some(shape) =
        finding.job.unit.shape.as_ref().filter(|_| !Mark::of(&finding.verdict).is_proved())
    {
        object["shape"] = shapes::values(shape);
    }
    finding.instance().into_iter().for_each(|text| object["ir"] = text.into());
    if args.bidirectional {
        object["reverse"] = finding.direction.is_reverse().into();
    }
    match &finding.verdict {
        Verdict::Proved(proved) => {
            object["vacuous"] = proved.is_vacuous().into();
            notes.extend(verdict::extent(proved).map(str::to_owned));
        }
        Verdict::Refuted(found) => {
            object["known"] = finding.is_known.into();
            object["counterexample"] = counterexample(args, finding, found);
            notes.extend(triage::notes(finding));
        }
        Verdict::Unsupported { place: at, .. } => object["place"] = place(finding, *at),
        Verdict::Bounded(_) | Verdict::Unknown(_) => {}
    }
    let readings = Vec::from_iter(finding.readings.iter().map(|it| verdict::reading(*it).0));
    if !readings.is_empty() {
        object["readings"] = readings.into();
    }
    if let Some(culprit) = &finding.culprit {
        object["reduced"] = culprit.path.to_string_lossy().into();
        object["bug_report"] = culprit.report.as_ref().map(|it| it.to_string_lossy()).into();
    }
    if let Some(why) = finding.unjudged {
        object["unjudged"] = match why {
            Unjudged::Interprocedural => "interprocedural".into(),
            Unjudged::Unpaired => "unpaired".into(),
        };
    }
    object["warnings"] = finding.warnings.clone().into();
    object["notes"] = notes.into();
    object["version"] = VERSION.into();
    object
}

fn place(finding: &Finding, Place { side, span }: Place) -> Value {
    let source = finding.source(side);
    json!({
        "side": if side == Side::Src { "source" } else { "target" },
        "file": source.name(),
        "line": source.line(span),
        "column": source.column(span),
    })
}

fn counterexample(args: &Args, finding: &Finding, found: &Counterexample) -> Value {
    let parameters = finding.pair().src.function.parameters.iter().zip(&found.scenario.arguments);
    let inputs = parameters.enumerate().map(|(index, (parameter, value))| {
        let (name, ty) = (parameter.name.as_str(), parameter.ty.to_string());
        let irrelevant = found.irrelevant.get(index) == Some(&true);
        json!({"name": name, "type": ty, "value": value, "irrelevant": irrelevant})
    });
    let run = |side, execution| {
        let words = reproduce::command(args, finding, found, side);
        let texts = words.iter().flatten().map(|word| word.to_string_lossy());
        let more = json!({
            "command": words.as_deref().map(reproduce::shell_line),
            "argv": words.is_some().then(|| Vec::from_iter(texts)),
        });
        extended(execution::to_json(finding.source(side), execution, true), more)
    };
    let origin = |(at, how): &(Place, String)| extended(place(finding, *at), json!({"cause": how}));
    json!({
        "fault": fault(found.fault),
        "site": site(finding, &found.site),
        "expected": Some(&found.expected).filter(|text| !text.is_empty()),
        "found": Some(&found.found).filter(|text| !text.is_empty()),
        "origin": found.origin.as_ref().map(origin),
        "inputs": Vec::from_iter(inputs),
        "settings": found.scenario.settings,
        "source": run(Side::Src, &found.src),
        "target": run(Side::Tgt, &found.tgt),
    })
}

fn fault(fault: Fault) -> &'static str {
    match fault {
        Fault::Undefined => "undefined",
        Fault::Poison => "poison",
        Fault::Value => "value",
        Fault::MoreUndef => "undef",
        Fault::Effects => "effects",
    }
}

fn site(finding: &Finding, site: &Site) -> Value {
    match site {
        Site::Run => json!({"kind": "run"}),
        Site::Result { lane } => json!({"kind": "result", "lane": lane}),
        Site::Memory { location } => json!({"kind": "memory", "location": location}),
        Site::Call { span, part } => {
            json!({"kind": "call", "line": finding.source(Side::Tgt).line(*span), "part": part})
        }
    }
}
