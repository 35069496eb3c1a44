//! Lint findings as SARIF 2.1.0, which code review tools read.

use irlaw_checker::hints::{Finding, LINTS};
use irlaw_ir::{Source, Span};
use serde_json::{Value as Json, json};

/// `complete` says that every file could be read.
pub fn log(results: Vec<Json>, complete: bool) -> Json {
    let rules = LINTS.map(|(code, text)| json!({"id": code, "shortDescription": {"text": text}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "irlaw", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": complete}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

pub fn result(source: &Source, finding: &Finding) -> Json {
    let (start, end) = (finding.span, Span { start: finding.span.end, ..finding.span });
    json!({
        "ruleId": finding.code,
        "level": finding.level.name(),
        "message": {"text": format!("{}. Fix: {}", finding.message, finding.fix)},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": uri(source.name())},
            "region": {
                "startLine": source.line(start),
                "startColumn": source.column(start),
                "endLine": source.line(end),
                "endColumn": source.column(end),
            },
        }}],
    })
}

fn uri(path: &str) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let scheme = if path.starts_with('/') { "file://" } else { "" };
    scheme.to_owned() + &String::from_iter(path.bytes().map(escape))
}
