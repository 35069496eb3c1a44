//! The verdict on one pair in one byte order, with its notes.

use super::counterexample;
use crate::problem;
use irlaw_checker::modules::{Brief, Judge, Judgement};
use irlaw_checker::refine::{Options, Pair, Reading, Reason, Verdict};
use irlaw_ir::printable;
use irlaw_report::verdict::{extent, padding_note, reading, reason};
use irlaw_report::{Named, triage};
use irlaw_smt::solver::Stop;
use irlaw_spec::layout::{Endian, Policy};
use serde_json::{Value, json};

/// `notes` are the first of its notes.
pub fn json(
    judge: &mut Judge,
    Brief { options, .. }: &Brief,
    pair: Pair,
    judgement: &Judgement,
    readings: impl IntoIterator<Item = Reading>,
    mut notes: Vec<String>,
) -> Value {
    let Judgement { endian, direction, ref verdict, .. } = *judgement;
    let module = pair.src.module;
    let mut object = json!({
        "endian": endian.name(),
        "verdict": verdict.name(),
        "reason": printable(&(reason(verdict) + exception(verdict, options))),
        "overridesLayout": module.layout_span.is_some() && Endian::of(module) != endian,
    });
    notes.extend(judgement.advice.clone());
    notes.extend(padding_note(&judgement.opposed_by));
    notes.extend(readings.into_iter().map(|it| reading(it).1.to_owned()));
    match verdict {
        Verdict::Proved(proved) => notes.extend(extent(proved).map(str::to_owned)),
        Verdict::Refuted(found) => {
            let policy =
                Policy { endian, padding: options.padding, padding_at: options.padding_at };
            object["counterexample"] = counterexample::json(pair, found, policy);
            notes.extend(triage::notes(&judge.triage(pair, (endian, direction), found), found));
        }
        Verdict::Unsupported { place, .. } => {
            object["place"] = problem::place(&pair.side(place.side).module.source, place.span);
        }
        Verdict::Unknown(Reason::Stopped(Stop::Timeout)) => {
            notes.push("the page has one solver; only the command looks for others on PATH".into());
        }
        Verdict::Bounded(_) | Verdict::Unknown(_) => {}
    }
    object["notes"] = notes.iter().map(|note| printable(note)).collect();
    object
}

/// To follow "holds on every input". The reader of a link has not chosen its settings.
fn exception(verdict: &Verdict, options: &Options) -> &'static str {
    match (options.undef_input, options.poison_input) {
        _ if !matches!(verdict, Verdict::Proved(proved) if !proved.is_vacuous()) => "",
        (true, true) => "",
        (false, true) => " that is not undef",
        (true, false) => " that is not poison",
        (false, false) => " that is neither undef nor poison",
    }
}
