//! `--json`. docs/json.md lists the keys.

use super::{human, reproduce};
use crate::check::Args;
use crate::check::finding::Finding;
use crate::check::plan::Job;
use crate::execution;
use crate::output::extended;
use crate::policy::Named;
use irlaw_checker::refine::{Counterexample, Fault, Place, Side, Site, Verdict};
use serde_json::{Value, json};

fn head(job: &Job, verdict: &str, reason: &str) -> Value {
    let after = job.unit.after.as_ref().filter(|after| after.path.is_some());
    json!({
        "file": job.unit.name,
        "function": job.pair.src.function.name.as_str(),
        "verdict": verdict,
        "reason": reason,
        "target_file": after.map_or(job.unit.name.as_str(), |after| after.module.source.name()),
        "target_function": job.pair.tgt.function.name.as_str(),
    })
}

pub fn bad_pair(job: &Job, cause: &str) -> Value {
    head(job, "error", cause)
}

pub fn finding(args: &Args, finding: &Finding) -> Value {
    let mut object = head(finding.job, finding.verdict.name(), &finding.reason());
    let mut notes = finding.notes.clone();
    object["endian"] = finding.endian.name().into();
    object["padding"] = args.padding.padding.name().into();
    object["padding_at"] = args.padding.position().name().into();
    object["changed"] = finding.changed.into();
    if args.bidirectional {
        object["reverse"] = finding.direction.is_reverse().into();
    }
    match &finding.verdict {
        Verdict::Proved(proved) => {
            object["vacuous"] = proved.is_vacuous().into();
            notes.extend(proved.is_vacuous().then(|| human::VACUOUS.to_owned()));
        }
        Verdict::Refuted(found) => object["counterexample"] = counterexample(args, finding, found),
        Verdict::Unsupported { place: at, .. } => object["place"] = place(finding, *at),
        Verdict::Bounded(_) | Verdict::Unknown(_) => {}
    }
    if let Some(culprit) = &finding.culprit {
        object["pass"] = culprit.pass.clone().into();
        object["reduced"] = culprit.path.to_string_lossy().into();
    }
    object["warnings"] = finding.warnings.clone().into();
    object["notes"] = notes.into();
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
