//! `irlaw hints lint`.

use super::tree::Tree;
use super::{in_dialect, sarif};
use crate::output::{self, count};
use crate::status::Status;
use irlaw_checker::hints::{Document, Finding, Kind, lint, lint_nodes, lint_patterns};
use irlaw_ir::{Error, Level, Module, Source};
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
        let (findings, failures) = of_document(document, args.dialect);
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

/// The findings, and the error of each module that has hints and cannot be read.
fn of_document(document: &Document, given: Option<Dialect>) -> (Vec<Finding>, Vec<Error>) {
    let (mut findings, mut failures, mut shown) = (Vec::new(), Vec::new(), Vec::new());
    for (part, module) in document.modules(Module::parse) {
        let found = match module {
            Ok(module) => of_module(&module, given),
            Err(error) if document.kind == Kind::Module => Err(error),
            Err(_) => lint_nodes(part.source.clone(), given).map(|found| (Vec::new(), found)),
        };
        match found {
            Ok((dialects, found)) => {
                shown.push(dialects);
                findings.extend(
                    found.into_iter().map(|it| Finding { span: part.in_document(it.span), ..it }),
                );
            }
            Err(error) if document.kind == Kind::Module || part.has_loop_id() => {
                failures.push(error)
            }
            Err(_) => {}
        }
    }
    shown.dedup();
    let shown = Some(shown.concat()).filter(|it| it.len() == 1).map(|it| it[0]);
    findings.extend(given.or(shown).into_iter().flat_map(|it| lint_patterns(document, it)));
    findings.sort_by_key(|it| it.span.start);
    (findings, failures)
}

/// With the dialects that it may be in.
fn of_module(
    module: &Module,
    given: Option<Dialect>,
) -> Result<(Vec<Dialect>, Vec<Finding>), Error> {
    // A fix is in one dialect's spelling. Only what is found must be the same in both.
    let found = |dialect| {
        Ok(Vec::from_iter(lint(module, dialect)?.iter().map(|it| (it.code, it.level, it.span))))
    };
    let dialects =
        given.map_or_else(|| in_dialect(module, None, found).map(|it| it.0), |it| Ok(vec![it]))?;
    let findings = lint(module, dialects[0])?;
    Ok((dialects, findings))
}

fn finding_json(source: &Source, finding: &Finding) -> serde_json::Value {
    json!({
        "file": source.name(),
        "line": source.line(finding.span),
        "column": source.column(finding.span),
        "severity": sarif::level(finding.level),
        "code": finding.code,
        "message": finding.message,
        "fix": finding.fix,
    })
}
