//! The Hints view: what `irlaw hints show`, `lint` and `migrate` say of one module.

use crate::{Emit, problem, source};
use irlaw_checker::hints::{Document, Goal, LoopMeaning, Meaning, migrate, show};
use irlaw_ir::{Error, Module, Source, printable};
use irlaw_report::hints::{in_dialect, lint_document, modes};
use irlaw_spec::hints::Dialect;
use serde_json::{Value, json};

#[derive(serde::Deserialize)]
pub struct Request {
    text: String,
    /// Empty for the dialect that the module shows.
    from: String,
    to: String,
}

/// Each of the three goes on if another fails, as it would by itself.
pub fn answer(request: &Request, emit: Emit) -> Result<(), Error> {
    let dialect = |name: &str| name.parse::<Dialect>().map_err(|it| Error::in_file("request", it));
    let from = (!request.from.is_empty()).then(|| dialect(&request.from)).transpose()?;
    let goal = Goal { from, to: dialect(&request.to)?, takes_unused: false };
    let source = &source(&request.text)?;
    let document = Document::new(source, true);
    let (findings, mut errors) = lint_document(&document, from);
    findings.iter().for_each(|finding| emit(problem::of_finding(source, finding)));
    for event in [loops(source, from), migration(&document, goal)] {
        event.map_or_else(|error| errors.push(error), &mut *emit);
    }
    errors.dedup_by_key(|error| error.to_string());
    errors.iter().for_each(|error| emit(problem::of_error(error)));
    Ok(())
}

fn loops(source: &Source, given: Option<Dialect>) -> Result<Value, Error> {
    let module = Module::parse(source.clone())?;
    let (dialects, loops) = in_dialect(&module, given, |dialect| show(&module, dialect))?;
    let one = |found: &LoopMeaning| {
        let followups = found.followups.iter().map(|(path, it)| meaning(path, it));
        json!({
            "place": problem::place(source, found.place.span),
            "own": meaning(&found.place.to_string(), &found.meaning),
            "followups": Vec::from_iter(followups),
        })
    };
    Ok(json!({
        "kind": "loops",
        "dialects": Vec::from_iter(dialects.iter().map(|it| it.name())),
        "loops": Vec::from_iter(loops.iter().map(one)),
    }))
}

fn meaning(title: &str, meaning: &Meaning) -> Value {
    let modes = modes(meaning).into_iter().map(|row| row.map(|it| printable(&it)));
    let rejected = Vec::from_iter(meaning.rejected.iter().map(|it| printable(it)));
    json!({"title": printable(title), "modes": Vec::from_iter(modes), "rejected": rejected})
}

fn migration(document: &Document, goal: Goal) -> Result<Value, Error> {
    let migrated = migrate(document, goal)?;
    let findings = migrated.findings.iter().map(|it| problem::of_finding(document.source, it));
    Ok(json!({
        "kind": "migration",
        "before": document.source.text(),
        "after": migrated.result.as_ref().map(Source::text),
        "edits": migrated.edits,
        "left": migrated.left,
        "unused": migrated.unused,
        "problems": Vec::from_iter(findings),
    }))
}
