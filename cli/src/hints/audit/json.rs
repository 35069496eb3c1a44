//! An audit as JSON.

use super::Report;
use crate::hints::json::value;
use irlaw_checker::hints::{Birth, Heir, HintAudit, LoopAudit, Modes, Place, Scene};
use irlaw_spec::hints::Transformation;
use serde_json::{Value as Json, json};

pub fn of_loop(report: &Report, found: &LoopAudit) -> Json {
    let (origin, candidates) = match &found.birth {
        Birth::Original => ("original", &[][..]),
        Birth::New => ("new", &[][..]),
        Birth::Unmatched(candidates) => ("unmatched", &candidates[..]),
    };
    let overridden = |(what, scene): &(Transformation, Scene)| json!({"transformation": what.name(), "pass": scene.pass, "loop": place(&scene.place)});
    json!({
        "file": report.file,
        "function": found.place.function,
        "header": found.place.header,
        "line": found.place.source_line,
        "origin": origin,
        "candidates": Vec::from_iter(candidates.iter().map(place)),
        "matched": found.is_matched,
        "verdict": found.verdict(),
        "pass": found.faults().next().map(|it| &it.1.pass),
        "modes": modes(&found.modes),
        "hints": Vec::from_iter(found.hints.iter().map(hint)),
        "after": Vec::from_iter(found.heirs.iter().map(heir)),
        "overridden": Vec::from_iter(found.overridden.iter().map(overridden)),
        "reproducer": report.reproducer_of(found),
    })
}

fn place(place: &Place) -> Json {
    json!({"function": place.function, "header": place.header})
}

fn modes(modes: &Modes) -> Json {
    Transformation::ALL.iter().zip(modes).map(|(what, mode)| (what.name(), value(*mode))).collect()
}

fn hint(hint: &HintAudit) -> Json {
    json!({
        "hint": hint.hint,
        "fate": hint.fate.name(),
        "original": hint.is_original,
        "pass": hint.scene.as_ref().map(|it| &it.pass),
        "loop": hint.scene.as_ref().map(|it| place(&it.place)),
        "from": hint.from.as_ref().map(place),
    })
}

fn heir(heir: &Heir) -> Json {
    json!({
        "function": heir.place.function,
        "header": heir.place.header,
        "matched_by": heir.evidence.name(),
        "made_as": Vec::from_iter(heir.products.iter().map(ToString::to_string)),
        "modes": modes(&heir.modes),
        "hints": heir.hints,
        "missed": Vec::from_iter(heir.missed.iter().map(|it| it.name())),
    })
}
