//! A law, and the file that states it. `docs/laws.md` describes the format.

use crate::expectation::{self, Question};
use crate::expr::Expr;
use crate::one_line;
use crate::rewrite::Rewrite;
use crate::sizes::Sizes;
use irlaw_checker::hints::Lists;
use irlaw_ir::template::Fault;
use irlaw_ir::{Error, Source, Span};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use toml::Spanned;

const LAWS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/laws.rs"));

/// The built-in laws, by name.
pub fn catalogue() -> Result<Vec<Law>, Error> {
    let parse =
        |(name, text): &(&str, &str)| Law::parse(name, Source::new(&format!("{name}.toml"), *text));
    LAWS.iter().map(parse).collect()
}

/// Over several configurations, the greatest is the verdict of the law.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Proved,
    Bounded,
    Refuted,
    Unknown,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["proved", "bounded", "refuted", "unknown"][self as usize]
    }
}

pub struct Law {
    pub name: String,
    pub statement: String,
    /// Where the claim comes from.
    pub source: String,
    pub scope: String,
    pub questions: Vec<Question>,
    pub(crate) file: Source,
    pub(crate) sizes: Sizes,
    pub(crate) body: Body,
    pub(crate) body_span: Span,
}

pub(crate) enum Body {
    /// A formula over the specification's rules and the models.
    Claim(Expr),
    /// A template of a module with `@src` and `@tgt`.
    Rewrite(Rewrite),
    /// A formula over bit positions, for all sizes.
    Positions(Expr),
    Migration(Migration),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Migration {
    pub name: String,
    /// A dialect, or `previous`. The configuration is the dialect afterwards.
    pub from: String,
    pub lists: Lists,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    version: Spanned<u32>,
    statement: String,
    source: String,
    scope: Option<String>,
    #[serde(rename = "for")]
    variables: Option<Spanned<String>>,
    #[serde(rename = "where")]
    condition: Option<Spanned<String>>,
    claim: Option<Spanned<String>>,
    rewrite: Option<Spanned<String>>,
    positions: Option<Spanned<String>>,
    migration: Option<Spanned<Migration>>,
    #[serde(default)]
    expect: expectation::Table,
}

pub(crate) fn span(range: Range<usize>) -> Span {
    Span { start: range.start as u32, end: range.end as u32 }
}

fn expr(text: &Spanned<String>) -> Result<Expr, Fault> {
    Expr::parse(text.get_ref()).map_err(|cause| (span(text.span()), cause))
}

impl Law {
    pub fn parse(name: &str, file: Source) -> Result<Law, Error> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(Error::in_file(
                file.name(),
                "a law's name has only letters, digits, - and _",
            ));
        }
        Law::read(name, &file).map_err(|(span, cause)| Error::new(&file, span, cause))
    }

    fn read(name: &str, file: &Source) -> Result<Law, Fault> {
        let mut written: Written = toml::from_str(file.text())
            .map_err(|error| (span(error.span().unwrap_or(0..0)), error.message().to_owned()))?;
        if *written.version.get_ref() != 1 {
            let cause = "this release reads laws of version 1";
            return Err((span(written.version.span()), cause.into()));
        }
        let [variables, condition] = [&written.variables, &written.condition]
            .map(|key| key.as_ref().map(|it| (it.get_ref().as_str(), span(it.span()))));
        let sizes = Sizes::read(variables, condition)?;
        let (body_span, body) = written.body(file, &sizes)?;
        let questions = expectation::questions(&written.expect, &body)?;
        if questions.is_empty() {
            return Err((body_span, "there is no such migration to any dialect".into()));
        }
        let no_scope = || (body_span, "a law needs `for`, or else its `scope` in words".into());
        Ok(Law {
            name: name.to_owned(),
            statement: one_line(&written.statement),
            source: one_line(&written.source),
            scope: written.scope(&body, &sizes).ok_or_else(no_scope)?,
            questions,
            file: file.clone(),
            sizes,
            body,
            body_span,
        })
    }

    /// Whether only Z3 can decide it.
    pub fn rests_on_z3(&self) -> bool {
        matches!(self.body, Body::Positions(_))
    }

    /// `proved` if it is so in every configuration. Nothing if the law expects no verdict.
    pub fn expected_overall(&self) -> Option<Verdict> {
        self.questions.iter().map(|question| question.expected).max()?
    }
}

impl Written {
    fn body(&mut self, file: &Source, sizes: &Sizes) -> Result<(Span, Body), Fault> {
        let texts = [&self.claim, &self.rewrite, &self.positions].into_iter().flatten();
        let keys = texts.map(Spanned::span).chain(self.migration.as_ref().map(Spanned::span));
        let last = span(keys.max_by_key(|key| key.start).unwrap_or(0..0));
        let body = match (&self.claim, &self.rewrite, &self.positions, self.migration.take()) {
            (Some(it), None, None, None) => Body::Claim(expr(it)?),
            (None, Some(it), None, None) => {
                Body::Rewrite(Rewrite::read(file, it.get_ref(), last, &sizes.variables())?)
            }
            (None, None, Some(it), None) => Body::Positions(expr(it)?),
            (None, None, None, Some(it)) => Body::Migration(it.into_inner()),
            _ => {
                let cause = "a law has one of `claim`, `rewrite`, `positions` and `migration`";
                return Err((last, cause.into()));
            }
        };
        Ok((last, body))
    }

    fn scope(&self, body: &Body, sizes: &Sizes) -> Option<String> {
        let mut parts = Vec::new();
        match body {
            Body::Positions(_) => parts.push("all sizes".to_owned()),
            Body::Migration(migration) => parts.push(migration.lists.scope().to_owned()),
            _ => parts.extend((!sizes.variables().is_empty()).then(|| sizes.scope())),
        }
        parts.extend(self.scope.clone());
        parts.first()?;
        parts.extend(matches!(body, Body::Rewrite(_)).then(|| "no undef argument".to_owned()));
        Some(parts.join("; "))
    }
}
