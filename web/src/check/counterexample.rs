//! A counterexample for the page: its words, its drawings, and the values beside the lines of IR.

use super::values::{is_in_lanes, of_run};
use crate::{layout, problem};
use irlaw_checker::refine::{Counterexample, End, Execution, Pair, Shown, Side, Site};
use irlaw_ir::printable;
use irlaw_report::counterexample::{difference, inputs, origin, run};
use irlaw_report::execution::{Detail, notable_lanes};
use irlaw_report::layout::{bits_key, explain, legend};
use irlaw_spec::layout::Policy;
use serde_json::{Value, json};

pub fn json(pair: Pair, found: &Counterexample, policy: Policy) -> Value {
    let (detail, source) = (Detail::of(found), &pair.src.module.source);
    let lines = |lines: Vec<String>| Vec::from_iter(lines.iter().map(|line| printable(line)));
    let drawings = explain(pair, found, policy);
    let strips = || drawings.iter().map(|it| &it.strip);
    let drawn =
        drawings.iter().map(|it| json!({"caption": it.caption, "strip": layout::strip(&it.strip)}));
    let origin = origin(found).map(|(place, text)| {
        json!({"place": problem::place(source, place.span), "message": printable(&text)})
    });
    json!({
        "difference": difference(pair, found).map(|it| printable(&it)),
        "inputs": lines(inputs(pair, found, detail)),
        "source": lines(run(source, &found.src, detail)),
        "target": lines(run(source, &found.tgt, detail)),
        "lanes": lanes(found),
        "origin": origin,
        "drawings": Vec::from_iter(drawn),
        "legend": Vec::from_iter(bits_key(strips()).into_iter().chain(legend(strips()))),
        "values": ([Side::Src, Side::Tgt].map(|side| of_run(pair, found, side)).concat()),
    })
}

fn result(execution: &Execution) -> Option<&Shown> {
    if let End::Returned(shown) = &execution.end { shown.as_ref() } else { None }
}

/// The two results lane by lane, if a lane of a vector differs.
fn lanes(found: &Counterexample) -> Option<Value> {
    let Site::Result { lane: differing } = found.site else { return None };
    let (src, tgt) = (result(&found.src).filter(|it| is_in_lanes(it))?, result(&found.tgt)?);
    let column = |lane: usize| {
        let texts = match lane == differing {
            true => [Some(&found.expected), Some(&found.found)],
            false => [src, tgt].map(|it| it.lane_texts.get(lane)),
        };
        let [source, target] =
            texts.map(|it| printable(&Detail::of(found).text(it.map_or("", |it| it))));
        json!({"lane": lane, "source": source, "target": target, "differs": lane == differing})
    };
    Some(notable_lanes(&tgt.lane_texts, Some(differing)).into_iter().map(column).collect())
}
