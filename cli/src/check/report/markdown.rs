//! A bug report for LLVM's tracker.

use super::{counterexample, reproduce, triage};
use crate::check::Args;
use crate::check::finding::Finding;
use crate::check::passes::Recipe;
use irlaw_checker::modules::global;
use irlaw_checker::refine::Verdict;
use irlaw_ir::printable;
use std::ffi::OsString;
use std::path::Path;

/// `pair` is the file with `@src` and `@tgt`, and its text.
pub fn bug_report(args: &Args, finding: &Finding, recipe: &Recipe, pair: (&Path, &str)) -> String {
    let (unit, function) = (&finding.job.unit, global(&finding.job.names[0]));
    let pass =
        finding.pass.as_deref().map_or("opt".into(), |pass| format!("`{}`", printable(pass)));
    let command = |words: &[String], file: &Path| {
        let words = words.iter().map(OsString::from).chain([reproduce::operand(file)]);
        fenced("sh", &reproduce::shell_line(&Vec::from_iter(words)))
    };
    let making = match recipe.is_alone {
        true => ("This turns `@src` below into `@tgt`:", pair.0),
        false => ("The rewrite needs more than `@src` below. It happens in this run:", &*unit.path),
    };
    let mut check = vec!["irlaw".to_owned(), "check".to_owned()];
    check.extend(args.meaning());
    let mut paragraphs = vec![
        format!("# {pass} miscompiles `{}`: {}", printable(&function), finding.reason()),
        format!(
            "Found in `{}` by irlaw {}. opt is {}.",
            printable(&unit.name),
            env!("CARGO_PKG_VERSION"),
            printable(&recipe.version)
        ),
        making.0.to_owned(),
        command(&recipe.words, making.1),
        fenced("llvm", pair.1),
        "## Counterexample".to_owned(),
    ];
    if let Verdict::Refuted(found) = &finding.verdict {
        let styled = counterexample::lines(args, finding, found).join("\n");
        paragraphs.push(fenced("text", &anstream::adapter::strip_str(&styled).to_string()));
    }
    let notes = triage::notes(finding).into_iter().chain(finding.notes.iter().cloned());
    paragraphs.push(
        Vec::from_iter(notes.map(|note| format!("- Note: {}.", printable(&note)))).join("\n"),
    );
    paragraphs.extend(match finding.culprit {
        Some(_) => vec!["To check the pair again:".to_owned(), command(&check, pair.0)],
        None => vec![
            "The two functions above share the source's declarations and globals, so look there for the change. Line numbers refer to opt's whole output."
                .to_owned(),
        ],
    });
    paragraphs.join("\n\n") + "\n"
}

/// The fence is longer than any row of backticks in the text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}
