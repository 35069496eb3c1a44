//! `irlaw hints diff`.

use super::json;
use crate::output::{self, BAD, UNSURE, paint};
use crate::{files, status::Status};
use irlaw_checker::hints::{Change, LoopDiff, diff, possible_dialects};
use irlaw_ir::{Error, Source, printable};
use irlaw_report::count;
use irlaw_report::hints::ambiguous;
use irlaw_spec::hints::Dialect;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 if a loop's meaning changed, other than as the RFC intends.\n\nExample:\n  irlaw hints diff old.ll new.ll --from llvm23 --to llvm24"
)]
pub struct Args {
    /// The module before the migration
    before: PathBuf,
    /// The module after it
    after: PathBuf,
    /// The dialect of BEFORE [default: what it shows]
    #[arg(long, value_name = "D")]
    from: Option<Dialect>,
    /// The dialect of AFTER [default: what it shows]
    #[arg(long, value_name = "D")]
    to: Option<Dialect>,
    /// Print one JSON object for each loop
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let (before, after) = (files::module(&args.before)?, files::module(&args.after)?);
    let sources = args.from.map_or_else(|| possible_dialects(&before), |dialect| vec![dialect]);
    let targets = args.to.map_or_else(|| possible_dialects(&after), |dialect| vec![dialect]);
    // A migration goes from one dialect to another, which settles a side that could be either.
    let other = |side: &[Dialect], opposite: &[Dialect]| match (side, opposite) {
        ([old, new], [settled]) => Some(if settled >= new { *old } else { *new }),
        _ => None,
    };
    let from = other(&sources, &targets).unwrap_or(sources[0]);
    let to = other(&targets, &sources).unwrap_or(targets[targets.len() - 1]);
    let loops = diff(&before, from, &after, to)?;
    if let ([old, new], [_, _]) = (&sources[..], &targets[..])
        && diff(&before, *new, &after, to)? != loops
    {
        return Err(ambiguous(&before, "--from", *old, *new));
    }
    let changed = loops.iter().filter(|found| found.is_finding()).count();
    if args.json {
        loops.iter().for_each(|found| output::json(&loop_json(&after.source, found)));
    } else {
        loops.iter().for_each(print);
        let unmatched =
            loops.iter().filter(|it| it.changes.iter().any(|it| it.1 == Change::Unmatched)).count();
        let verdict = if changed == unmatched {
            "none".to_owned()
        } else {
            (changed - unmatched).to_string()
        };
        let more =
            if unmatched == 0 { String::new() } else { format!("; {unmatched} more unmatched") };
        output::line(format!(
            "{} compared from {from} to {to}: {verdict} changed meaning{more}",
            count(loops.len() - unmatched, "loop")
        ));
    }
    Ok(Status::finding_if(changed > 0))
}

fn print(found: &LoopDiff) {
    for (path, change) in &found.changes {
        let label = match change {
            Change::Unmatched => paint(UNSURE, "unmatched"),
            _ if change.is_intended() => paint(UNSURE, "note"),
            _ => paint(BAD, "changed"),
        };
        let within = if path.is_empty() { String::new() } else { format!(" in {path}") };
        let why = if change.is_intended() && change.aspect().is_some() {
            ", as the RFC intends"
        } else {
            ""
        };
        output::line(format!(
            "{label}: {}",
            printable(&format!("{}{within}: {change}{why}", found.place))
        ));
    }
}

fn loop_json(source: &Source, found: &LoopDiff) -> serde_json::Value {
    let change = |(path, change): &(String, Change)| {
        json::extended(
            json::change(change),
            json!({"followup": Some(path).filter(|path| !path.is_empty())}),
        )
    };
    let verdict = if found.is_finding() { "changed" } else { "kept" };
    let more =
        json!({"verdict": verdict, "changes": Vec::from_iter(found.changes.iter().map(change))});
    json::extended(json::place(source, &found.place), more)
}
