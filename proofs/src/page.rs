//! The results page: a table of laws against configurations.

use crate::config::Config;
use crate::decide::{Finding, Report};
use crate::support::Support;

const INTRODUCTION: &str = "\
# Results

`irlaw prove --page` writes this page. [proofs.md](proofs.md) says how to recheck it, and
[trust.md](trust.md) says what is left to trust. A refuted law has a counterexample, and is here to
mark where a true one stops. A verdict in bold is not the expected one.
";

const BEYOND: &str = "
Here a proof of raw formulas may stop at some size: `proved to 8` is for `N` and `M` up to 8. `irlaw prove`
decides the larger sizes of each scope too, but with the simplifier, and this page does not speak of those.
";

pub fn page(reports: &[Report]) -> String {
    let layouts =
        Vec::from_iter(Config::all().filter(|it| matches!(it, Config::Layout(_, Some(_)))));
    let dialects = Vec::from_iter(Config::all().filter(|it| it.dialect().is_ok()));
    let mut page = INTRODUCTION.to_owned();
    page.extend(
        reports.iter().flat_map(|it| &it.findings).find_map(|it| it.up_to.and(Some(BEYOND))),
    );
    page += &table("Vector layout", &layouts, reports);
    page += &table("Loop hints", &dialects, reports);
    for report @ Report { law, .. } in reports {
        page += &format!("\n### {}\n\n{}\n\n", law.name, law.statement);
        page += &format!("- Source: {}\n- Scope: `{}`.\n", law.source, law.scope);
        page.extend(Support::of(report).iter().map(|support| format!("- It is {support}.\n")));
    }
    page.replacen("\n### ", "\n## The laws\n\n### ", 1)
}

fn table(title: &str, columns: &[Config], reports: &[Report]) -> String {
    let row = |report: &Report| {
        let cells = Vec::from_iter(columns.iter().map(|column| cell(report, *column)));
        let is_relevant = cells.iter().any(|cell| !cell.is_empty());
        is_relevant.then(|| format!("| [{0}](#{0}) | {1} |\n", report.law.name, cells.join(" | ")))
    };
    let rows: String = reports.iter().filter_map(row).collect();
    let heads =
        Vec::from_iter(columns.iter().map(|it| it.to_string().replace('.', ", "))).join(" | ");
    match rows.is_empty() {
        true => rows,
        false => format!(
            "\n## {title}\n\n| Law | {heads} |\n|---|{}\n{rows}",
            "---|".repeat(columns.len())
        ),
    }
}

fn cell(report: &Report, column: Config) -> String {
    let text = |finding: &Finding| {
        let is_expected = finding.expected.is_none_or(|it| it == finding.verdict);
        let (bold, up_to) =
            (if is_expected { "" } else { "**" }, finding.up_to.map(|it| format!(" to {it}")));
        format!("{bold}{}{bold}{}", finding.verdict.name(), up_to.unwrap_or_default())
    };
    report.findings.iter().find(|it| it.config.covers(column)).map(text).unwrap_or_default()
}
