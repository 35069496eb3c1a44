//! The Layout view, and the strips that a counterexample draws too.

use crate::{Emit, by_name, problem};
use irlaw_ir::{DataLayout, Error, parse_type};
use irlaw_report::Named;
use irlaw_report::layout::{self, Boxed, Owner, Run, Strip, Subject, Target, bits_key};
use irlaw_spec::layout::{Endian, Padding, PaddingAt, Policy};
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    r#type: String,
    /// These two may be blank.
    value: String,
    cast: String,
    #[serde(deserialize_with = "by_name")]
    padding: Padding,
    #[serde(deserialize_with = "by_name")]
    padding_at: PaddingAt,
}

pub fn answer(request: &Request, emit: Emit) -> Result<(), Error> {
    let Request { padding, padding_at, .. } = *request;
    let [value, cast] =
        [&request.value, &request.cast].map(|it| Some(it.trim()).filter(|it| !it.is_empty()));
    let target = Target { layout: &DataLayout::default(), vscale: 1 };
    let blank = parse_type(&request.r#type).and_then(|ty| Subject::new(&ty, None, target));
    let blank = blank.map_err(|error| of_field("Type", error))?;
    // The type is drawn without what does not suit it.
    let mut refuse = |label, error| emit(problem::of_error(&of_field(label, error)));
    let cast =
        cast.and_then(|it| blank.cast_type(it, target).map_err(|it| refuse("Bitcast to", it)).ok());
    let subject =
        Subject::new(&blank.ty, value, target).map_err(|it| refuse("Value", it)).unwrap_or(blank);
    let picture = layout::Request {
        cast,
        value: value.filter(|_| subject.has_value),
        is_roomy: true,
        policies: Endian::values().map(|endian| Policy { endian, padding, padding_at }).collect(),
        contrasts: Vec::new(),
        subject,
        target,
    }
    .picture();
    let panels = picture.panels.iter().map(|panel| {
        json!({"endian": panel.endian.name(), "strips": Vec::from_iter(panel.strips.iter().map(strip))})
    });
    let key = bits_key(picture.panels.iter().flat_map(|panel| &panel.strips));
    emit(json!({
        "kind": "picture",
        "title": picture.title,
        "facts": picture.facts,
        "panels": Vec::from_iter(panels),
        "notes": Vec::from_iter(key.iter().chain(&picture.notes)),
    }));
    Ok(())
}

fn of_field(label: &str, error: Error) -> Error {
    Error::in_file(label, format!("{label}: {}", error.cause()))
}

pub fn strip(strip: &Strip) -> Value {
    json!({
        "title": strip.title,
        "head": strip.head,
        "isRegister": strip.is_register,
        "isHex": strip.is_hex,
        "boxes": Vec::from_iter(strip.boxes.iter().map(|it| it.as_ref().map(boxed))),
        "total": strip.total.as_ref().map(|(ty, value)| format!("{ty} {value}")),
    })
}

fn boxed(boxed: &Boxed) -> Value {
    let runs = Vec::from_iter(boxed.runs.iter().map(|it| it.as_ref().map(run)));
    json!({"head": boxed.head, "foot": boxed.foot, "differs": boxed.differs, "runs": runs})
}

fn run(run: &Run) -> Value {
    let lane = if let Owner::Lane(lane) = run.owner { Some(lane) } else { None };
    json!({"lane": lane, "label": run.long_label(), "digits": run.digits})
}
