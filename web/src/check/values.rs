//! The values of a counterexample, for the ends of the lines of IR.

use irlaw_checker::refine::{Counterexample, End, Fault, Pair, Shown, Side, Site, Step};
use irlaw_ir::{Type, printable, quote};
use irlaw_report::execution::Detail;
use serde_json::{Value, json};

/// What to show beside a line. It is in three parts, of which the second is what differs.
fn beside(line: usize, parts: [&str; 3]) -> Value {
    json!({"line": line, "parts": parts.map(printable)})
}

/// In the order of the run.
pub fn of_run(pair: Pair, found: &Counterexample, side: Side) -> Vec<Value> {
    let (program, detail) = (pair.side(side), Detail::of(found));
    let (execution, own) = match side {
        Side::Src => (&found.src, &found.expected),
        Side::Tgt => (&found.tgt, &found.found),
    };
    let at = |span, parts: [&str; 3]| beside(program.module.source.line(span), parts);
    let step = |step: &Step| Some(at(step.span, [&text(step, detail)?, "", ""]));
    let mut values = Vec::from_iter(execution.steps.iter().filter_map(step));
    if let (Site::Call { span, part }, Side::Tgt) = (&found.site, side) {
        let what = if found.fault == Fault::Effects { "this" } else { part };
        values.push(at(*span, ["", &format!("{what} differs"), ""]));
    }
    match &execution.end {
        End::Undefined { span, reason } => {
            values.push(at(*span, ["", &format!("undefined behaviour: {reason}"), ""]));
        }
        End::Left { span } => values.push(at(*span, ["does not return", "", ""])),
        End::Cut => {}
        End::Returned(result) => {
            let Some(span) = execution.exit else { return values };
            values.extend(result.as_ref().map(|shown| {
                let [before, marked, after] = marked(shown, &found.site, detail);
                at(span, [&format!("returns {before}"), &marked, &after])
            }));
            if let Site::Memory { location } = &found.site
                && !own.is_empty()
            {
                values.push(at(span, [&format!("leaves {location} = "), &detail.text(own), ""]));
            }
        }
    }
    values
}

/// Whether [`Shown::lane_texts`] has one text for each element of a vector.
pub fn is_in_lanes(shown: &Shown) -> bool {
    matches!(&shown.ty, Type::Vector { element, .. } if !matches!(**element, Type::Byte(_)))
}

/// A result, cut around the lane that differs.
fn marked(shown: &Shown, site: &Site, detail: Detail) -> [String; 3] {
    match *site {
        Site::Result { lane } if is_in_lanes(shown) => {
            let mut holed = shown.clone();
            let own = std::mem::replace(&mut holed.lane_texts[lane], "\0".into());
            holed.text = format!("<{}>", holed.lane_texts.join(", "));
            match detail.value(&holed).split_once('\0') {
                Some((before, after)) => [before.into(), own, after.into()],
                None => [detail.value(shown) + &format!(", with lane {lane} = "), own, "".into()],
            }
        }
        Site::Result { .. } => ["".into(), detail.value(shown), "".into()],
        _ => [detail.value(shown), "".into(), "".into()],
    }
}

fn text(step: &Step, detail: Detail) -> Option<String> {
    let own = step.value.as_ref().map(|shown| match step.name.as_str() {
        "" => format!("stores {}", detail.value(shown)),
        name => format!("%{} = {}", quote(name), detail.value(shown)),
    });
    let call = step.call.as_ref().filter(|it| !it.1.is_empty()).map(|(_, arguments)| {
        format!("with {}", Vec::from_iter(arguments.iter().map(|it| detail.value(it))).join(", "))
    });
    let uses = call.or_else(|| detail.uses(step));
    match (own, uses) {
        (Some(own), Some(uses)) => Some(format!("{own} ({uses})")),
        (own, uses) => own.or(uses),
    }
}
