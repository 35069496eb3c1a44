//! The parts of JSON that several `hints` commands share.

pub use crate::output::extended;
use irlaw_checker::hints::{Change, Place, aspect_names, value_name};
use irlaw_ir::Source;
use irlaw_spec::hints::{Setting, Value};
use serde_json::{Value as Json, json};

pub fn value(value: Value) -> Json {
    match value {
        Value::Setting(Setting::Unset) => Json::Null,
        Value::Setting(setting) => json!(setting == Setting::On),
        Value::Number(number) => json!(number),
        Value::Mode(_) | Value::Undefined => json!(value_name(value)),
    }
}

pub fn place(source: &Source, place: &Place) -> Json {
    json!({"file": source.name(), "function": place.function, "header": place.header})
}

pub fn change(change: &Change) -> Json {
    let details = match change {
        Change::Aspect { aspect, before, after, .. } => {
            json!({
                "what": aspect_names(*aspect).0,
                "before": value(*before),
                "after": value(*after),
            })
        }
        Change::Rejected(_) => json!({"what": "rejected"}),
        Change::Lost(_) => json!({"what": "lost"}),
        Change::Gained(_) => json!({"what": "gained"}),
        Change::Unmatched => json!({"what": "unmatched"}),
        Change::Renamed => json!({"what": "renamed"}),
    };
    extended(details, json!({"intended": change.is_intended(), "message": change.to_string()}))
}
