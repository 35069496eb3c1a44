//! `irlaw hints show`.

use super::json;
use crate::output::{self, BAD, STRONG, paint};
use crate::{files, status::Status};
use irlaw_checker::hints::{LoopMeaning, Meaning, aspect_names, show};
use irlaw_ir::{Source, printable};
use irlaw_report::count;
use irlaw_report::hints::{NO_MODE, in_dialect, modes};
use irlaw_spec::hints::{Aspect, Dialect};
use serde_json::{Map, Value as Json, json};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  clang -O2 -S -emit-llvm loop.c -o - | irlaw hints show -")]
pub struct Args {
    /// Modules, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<std::path::PathBuf>,
    /// How to read the hints [default: what the file shows]
    #[arg(long, value_name = "D")]
    dialect: Option<Dialect>,
    /// Print one JSON object for each loop
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Status {
    files::for_each(&args.files, |input| {
        let module = input.parse()?;
        let (dialects, loops) =
            in_dialect(&module, args.dialect, |dialect| show(&module, dialect))?;
        let source = &module.source;
        if args.json {
            let dialect = if let [only] = dialects[..] { Some(only.name()) } else { None };
            loops.iter().for_each(|found| output::json(&loop_json(source, dialect, found)));
        } else {
            let dialects =
                Vec::from_iter(dialects.iter().map(|dialect| dialect.name())).join(" or ");
            output::line(format!(
                "{}: {}, read as {dialects}",
                printable(source.name()),
                count(loops.len(), "loop")
            ));
            loops.iter().for_each(|found| output::line(loop_table(source, found)));
        }
        Ok(Status::Success)
    })
}

fn loop_table(source: &Source, found: &LoopMeaning) -> String {
    let place = &found.place;
    let origin = place.source_line.map(|line| format!(", source line {line}")).unwrap_or_default();
    let name = paint(STRONG, printable(&place.to_string()));
    let mut lines = vec![format!("\n{name} (IR line {}{origin})", source.line(place.span))];
    lines.extend(rows(&found.meaning, "  "));
    for (path, meaning) in &found.followups {
        lines.push(format!("  {}", paint(STRONG, path)));
        lines.extend(rows(meaning, "    "));
    }
    lines.join("\n")
}

fn rows(meaning: &Meaning, indent: &str) -> Vec<String> {
    let rejected = meaning
        .rejected
        .iter()
        .map(|hint| format!("{indent}{} {}", paint(BAD, "the verifier rejects"), printable(hint)));
    let row = |[aspect, value, hint]: [String; 3]| {
        format!("{indent}{aspect:<25}{value:<18}{}", printable(&hint))
    };
    let rows = Vec::from_iter(rejected.chain(modes(meaning).into_iter().map(row)));
    if rows.is_empty() { vec![format!("{indent}{NO_MODE}")] } else { rows }
}

fn loop_json(source: &Source, dialect: Option<&str>, found: &LoopMeaning) -> Json {
    let followup = |(path, meaning): &(String, Meaning)| {
        json::extended(json!({"path": path}), meaning_json(meaning))
    };
    let more = json!({
        "followups": Vec::from_iter(found.followups.iter().map(followup)),
        "dialect": dialect,
        "line": found.place.source_line,
        "ir_line": source.line(found.place.span),
    });
    json::extended(
        json::extended(json::place(source, &found.place), meaning_json(&found.meaning)),
        more,
    )
}

fn meaning_json(meaning: &Meaning) -> Json {
    let [mut modes, mut vectorizer, mut other, mut decided_by] = [(); 4].map(|()| Map::new());
    for aspect in Aspect::ALL {
        let (key, value) = (aspect_names(aspect).0, json::value(meaning.value(aspect)));
        decided_by.extend(meaning.decided_by(aspect).map(|hint| (key.to_owned(), json!(hint))));
        match key.strip_prefix("vectorizer.") {
            // With no target to ask, the vectorizer takes an open choice to be fixed.
            Some("scalable") if value.is_null() => {
                vectorizer.insert("scalable".to_owned(), json!(false))
            }
            Some(key) => vectorizer.insert(key.to_owned(), value),
            None if aspect.is_mode() => modes.insert(key.to_owned(), value),
            None => other.insert(key.to_owned(), value),
        };
    }
    json!({
        "modes": modes,
        "vectorizer": vectorizer,
        "other": other,
        "decided_by": decided_by,
        "rejected": meaning.rejected,
    })
}
