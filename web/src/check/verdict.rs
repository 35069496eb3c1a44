//! The verdict on one pair in one byte order, with its notes.

use super::counterexample;
use crate::problem;
use irlaw_checker::modules::{Brief, Judge, Judgement};
use irlaw_checker::refine::{Pair, Reading, Verdict};
use irlaw_ir::printable;
use irlaw_report::verdict::{extent, padding_note, reading, reason};
use irlaw_report::{Named, triage};
use irlaw_spec::layout::Policy;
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
    let reason = printable(&reason(verdict));
    let mut object = json!({"endian": endian.name(), "verdict": verdict.name(), "reason": reason});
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
        Verdict::Bounded(_) | Verdict::Unknown(_) => {}
    }
    object["notes"] = notes.iter().map(|note| printable(note)).collect();
    object
}
