//! `irlaw intrinsics`.

use crate::output::{self, UNSURE, paint};
use crate::status::Status;
use irlaw_ir::{Error, printable};
use irlaw_report::Named;
use irlaw_spec::targets::{Form, Intrinsic, Slot, Target, named};
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(after_help = "\
An intrinsic is `untested` if no processor or emulator of irlaw's tests has its instruction.
Exit status: 0 something is listed, 3 nothing matches.

Examples:
  irlaw intrinsics --target sve
  irlaw intrinsics pshuf tbl --json")]
pub struct Args {
    /// List only the names that contain one of these
    #[arg(value_name = "PART")]
    parts: Vec<String>,
    /// List only this target's; may be repeated
    #[arg(long, value_parser = crate::policy::parser::<Target>())]
    target: Vec<Target>,
    /// Print one JSON object for each intrinsic
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let targets = Target::values().filter(|it| args.target.is_empty() || args.target.contains(it));
    let all = targets.flat_map(|it| it.intrinsics().chunk_by(|a, b| a.name == b.name));
    let listed = Vec::from_iter(all.filter(|rows| is_wanted(args, &rows[0])));
    if listed.is_empty() {
        let parts = printable(&args.parts.join("` or `"));
        output::aside(format!(
            "{}: no known intrinsic has `{parts}` in its name; the names are those in LLVM IR, not in C",
            paint(UNSURE, "note")
        ));
        return Ok(Status::Undecided);
    }
    for rows in listed {
        let (first, forms) = (&rows[0], Vec::from_iter(rows.iter().flat_map(Intrinsic::forms)));
        match args.json {
            true => output::json(&object(first, &forms)),
            false => output::line(lines(first, &forms)),
        }
    }
    Ok(Status::Success)
}

/// Dots do not count, so that `pshufb` finds `pshuf.b`. A part may also be a whole name as a call has it, with its types.
fn is_wanted(args: &Args, intrinsic: &Intrinsic) -> bool {
    let name = format!("llvm.{}", intrinsic.name);
    let undotted = |text: &str| text.replace('.', "");
    let mut parts = args.parts.iter().map(|it| it.trim_start_matches('@'));
    args.parts.is_empty()
        || parts.any(|part| {
            undotted(&name).contains(&undotted(part))
                || named(part).iter().any(|it| it.name == intrinsic.name)
        })
}

fn lines(intrinsic: &Intrinsic, forms: &[&Form]) -> String {
    let mark = if intrinsic.is_tested { String::new() } else { paint(UNSURE, "  untested") };
    let line = |form: &&Form| {
        let operands = Vec::from_iter(form.operands.iter().map(operand)).join(", ");
        format!("{} @llvm.{}({operands}){mark}", form.result(), intrinsic.name)
    };
    Vec::from_iter(forms.iter().map(line)).join("\n")
}

/// Its type, and the constants that are modelled, such as `i32 4|8..11`.
fn operand(slot: &Slot) -> String {
    let Some(values) = &slot.constants else { return slot.ty.to_string() };
    let ranges = values.chunk_by(|a, b| a + 1 == *b).map(|range| match range {
        [first, .., last] => format!("{first}..{last}"),
        _ => range[0].to_string(),
    });
    format!("{} {}", slot.ty, Vec::from_iter(ranges).join("|"))
}

fn object(intrinsic: &Intrinsic, forms: &[&Form]) -> Value {
    let form = |it: &&Form| {
        let operands = it
            .operands
            .iter()
            .map(|it| json!({"type": it.ty.to_string(), "constants": it.constants}));
        json!({"result": it.result().to_string(), "operands": Vec::from_iter(operands)})
    };
    json!({
        "name": format!("llvm.{}", intrinsic.name),
        "target": intrinsic.target.name(),
        "overloaded": intrinsic.is_overloaded(),
        "tested": intrinsic.is_tested,
        "forms": Vec::from_iter(forms.iter().map(form)),
    })
}
