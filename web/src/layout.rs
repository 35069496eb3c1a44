//! The Layout view, and the strips that a counterexample draws too.

use crate::{Emit, by_name};
use irlaw_ir::{DataLayout, Error, parse_type};
use irlaw_report::Named;
use irlaw_report::layout::{self, Boxed, Owner, Run, Strip, Subject, Target};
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
    let of_type = |error| of_field("Type", error);
    let ty = parse_type(&request.r#type).map_err(of_type)?;
    Subject::new(&ty, None, target).map_err(of_type)?;
    let subject = Subject::new(&ty, value, target).map_err(|it| of_field("Value", it))?;
    let cast = cast.map(|text| subject.cast_type(text, target)).transpose();
    let picture = layout::Request {
        cast: cast.map_err(|it| of_field("Bitcast to", it))?,
        policies: Endian::values().map(|endian| Policy { endian, padding, padding_at }).collect(),
        contrasts: Vec::new(),
        subject,
        value,
        target,
    }
    .picture();
    let panels = picture.panels.iter().map(|panel| {
        json!({"endian": panel.endian.name(), "strips": Vec::from_iter(panel.strips.iter().map(strip))})
    });
    emit(json!({
        "kind": "picture",
        "title": picture.title,
        "facts": picture.facts,
        "panels": Vec::from_iter(panels),
        "notes": Vec::from_iter(picture.bits_key().iter().chain(&picture.notes)),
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
