//! `irlaw hints lint`.

use super::sarif;
use super::tree::Tree;
use crate::output;
use crate::status::Status;
use irlaw_checker::hints::{Finding, Kind};
use irlaw_ir::{Error, Level, Source};
use irlaw_report::count;
use irlaw_report::hints::lint_document;
use irlaw_spec::hints::Dialect;
use serde_json::json;

#[derive(clap::Args)]
#[command(
    after_help = "Exits with 1 if there is an error. Warnings alone give 0.\n\nExample:\n  irlaw hints lint test/ --dialect llvm24"
)]
pub struct Args {
    #[command(flatten)]
    tree: Tree,
    /// How to read the hints [default: what each module shows]
    #[arg(long, value_name = "D")]
    dialect: Option<Dialect>,
    /// Print one JSON object for each finding
    #[arg(long)]
    json: bool,
    /// Print one SARIF 2.1.0 log
    #[arg(long, conflicts_with = "json")]
    sarif: bool,
}

pub fn run(args: &Args) -> Result<Status, Error> {
    let (mut checked, mut errors, mut warnings, mut results) = (0, 0, 0, Vec::new());
    let mut status = Status::Success;
    args.tree.visit(|file| {
        let document = match file {
            Ok((_, document)) if document.kind == Kind::Prose => return,
            Ok((_, document)) => document,
            Err(error) => return status = output::error(error),
        };
        let (findings, failures) = lint_document(document, args.dialect);
        checked += usize::from(failures.is_empty() || !findings.is_empty());
        failures.into_iter().for_each(|error| status = output::error(error));
        for finding in findings {
            *(if finding.level == Level::Error { &mut errors } else { &mut warnings }) += 1;
            match args {
                Args { sarif: true, .. } => results.push(sarif::result(document.source, &finding)),
                Args { json: true, .. } => output::json(&finding_json(document.source, &finding)),
                _ => output::line(document.source.snippet(&finding.as_message(), true) + "\n"),
            }
        }
    })?;
    if args.sarif {
        output::json(&sarif::log(results, status == Status::Success));
    } else if !args.json && checked > 0 {
        output::aside(match errors + warnings {
            0 => format!("nothing found in {}", count(checked, "file")),
            _ => format!(
                "{} and {} in {}",
                count(errors, "error"),
                count(warnings, "warning"),
                count(checked, "file")
            ),
        });
    }
    Ok(status.max(Status::finding_if(errors > 0)))
}

fn finding_json(source: &Source, finding: &Finding) -> serde_json::Value {
    json!({
        "file": source.name(),
        "line": source.line(finding.span),
        "column": source.column(finding.span),
        "severity": finding.level.name(),
        "code": finding.code,
        "message": finding.message,
        "fix": finding.fix,
    })
}
