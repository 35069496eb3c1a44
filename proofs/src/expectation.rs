//! The configurations in which a law is asked, and the verdicts that its file expects.

use crate::config::Config;
use crate::decide::migration;
use crate::law::{Body, Verdict, span};
use irlaw_ir::Span;
use irlaw_ir::template::Fault;
use serde::Deserialize;
use std::collections::BTreeMap;
use toml::Spanned;

#[derive(Clone, Copy)]
pub struct Question {
    pub config: Config,
    pub expected: Option<Verdict>,
    /// The key of `expect` that asks it.
    pub(crate) key: Option<Span>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected `proved`, `bounded` or `refuted`, or one for each padding")]
pub(crate) enum Expectation {
    One(Verdict),
    ByPadding(BTreeMap<String, Verdict>),
}

pub(crate) type Table = BTreeMap<Spanned<String>, Expectation>;

/// Those of the table, or else all that can tell something of `body`.
pub(crate) fn questions(table: &Table, body: &Body) -> Result<Vec<Question>, Fault> {
    let mut questions = Vec::new();
    for (key, expectation) in table {
        let (at, key) = (span(key.span()), key.get_ref());
        let named = match expectation {
            Expectation::One(verdict) => vec![(key.clone(), *verdict)],
            Expectation::ByPadding(all) => all
                .iter()
                .map(|(padding, verdict)| (format!("{key}.{padding}"), *verdict))
                .collect(),
        };
        for (name, verdict) in named {
            let config = Config::all().find(|it| it.to_string() == name);
            let config =
                config.ok_or((at, format!("`{name}` is no byte order, padding or dialect")))?;
            if verdict == Verdict::Unknown {
                return Err((at, "`unknown` cannot be expected".into()));
            }
            questions.push(Question { config, expected: Some(verdict), key: Some(at) });
        }
    }
    if questions.is_empty() {
        let configs = Config::all().filter(|config| suits(*config, body));
        questions.extend(configs.map(|config| Question { config, expected: None, key: None }));
    }
    questions.sort_by_key(|question| Config::all().position(|it| it == question.config));
    Ok(questions)
}

fn suits(config: Config, body: &Body) -> bool {
    match (body, config) {
        (Body::Claim(claim), _) if claim.mentions(&["hints"]) => config.dialect().is_ok(),
        (Body::Claim(claim), Config::Layout(_, padding)) => {
            padding.is_some() == claim.mentions(&["store", "load"])
        }
        (Body::Rewrite(_), Config::Layout(_, padding)) => padding.is_some(),
        (Body::Positions(_), Config::Layout(_, padding)) => padding.is_none(),
        (Body::Migration(written), Config::Hints(to)) => migration::find(written, to).is_ok(),
        _ => false,
    }
}
