//! One law in one configuration, while it is being decided.

use super::{Finding, claim, migration, positions, rewrite};
use crate::config::{Config, is_misfit};
use crate::digest;
use crate::expectation::Question;
use crate::ground::Ground;
use crate::law::{Body, Law, Verdict};
use crate::oracle::{Oracle, Origin};
use irlaw_ir::template::Shape;
use irlaw_ir::{Error, Span};
use irlaw_smt::solver::evidence::Style;
use irlaw_spec::layout::Endian;

pub struct Decision {
    pub verdict: Verdict,
    pub detail: String,
    /// The size at which the law is refuted.
    pub witness: Option<Shape>,
}

impl Decision {
    pub fn new(verdict: Verdict, detail: impl ToString) -> Decision {
        Decision { verdict, detail: detail.to_string(), witness: None }
    }
}

/// What is wrong with a law, and where, unless that is its body.
pub struct Fault(Option<Span>, String);

impl From<String> for Fault {
    fn from(cause: String) -> Fault {
        Fault(None, cause)
    }
}

impl From<(Span, String)> for Fault {
    fn from((span, cause): (Span, String)) -> Fault {
        Fault(Some(span), cause)
    }
}

pub struct Case<'a> {
    pub law: &'a Law,
    question: Question,
    pub config: Config,
    pub oracle: Oracle<'a>,
}

impl<'a> Case<'a> {
    pub fn new(law: &'a Law, question: Question, origin: Origin<'a>, style: Style) -> Self {
        Case { law, question, config: question.config, oracle: Oracle::new(origin, style) }
    }

    pub fn sizes(&self) -> Result<Vec<Shape>, Fault> {
        match self.law.body {
            Body::Positions(_) | Body::Migration(_) => Ok(vec![Shape::default()]),
            _ => Ok(self.law.sizes.all(matches!(self.config, Config::Layout(Endian::Big, _)))?),
        }
    }

    pub fn decide(&mut self, sizes: &[Shape]) -> Result<Decision, Fault> {
        match &self.law.body {
            Body::Claim(claim) => Ok(claim::decide(self, claim, sizes)?),
            Body::Rewrite(template) => rewrite::decide(self, template, sizes),
            Body::Positions(claim) => positions::decide(self, claim),
            Body::Migration(migration) => Ok(migration::decide(self, migration)?),
        }
    }

    pub fn error(&self, Fault(span, cause): Fault) -> Error {
        let key = self.question.key.filter(|_| is_misfit(&cause));
        Error::new(&self.law.file, span.or(key).unwrap_or(self.law.body_span), cause)
    }

    pub fn finish(self, decision: Result<Decision, Fault>) -> Result<Finding, Error> {
        let mut finding = Finding::new(self.question, decision.map_err(|it| self.error(it))?);
        let (stem, keeps_files) = (self.stem(), self.oracle.keeps_files());
        finding.files = self.oracle.files;
        match finding.verdict {
            Verdict::Refuted => {
                finding.files.insert(
                    format!("{stem}.counterexample"),
                    format!("{}\n", finding.detail).into(),
                );
            }
            Verdict::Unknown => finding.files.clear(),
            Verdict::Proved | Verdict::Bounded => {}
        }
        finding.ground =
            keeps_files.then(|| Ground::of(finding.verdict, self.oracle.style, &finding.files));
        Ok(finding)
    }

    pub fn stem(&self) -> String {
        format!("laws/{}/{}", self.law.name, self.config)
    }

    pub fn is_raw(&self) -> bool {
        self.oracle.style == Style::Plain
    }

    /// Whether other solvers need a formula of their own, since the queries are simplified.
    pub fn exports(&self) -> bool {
        self.oracle.keeps_files() && !self.is_raw()
    }

    /// Keeps a formula on which the simplifier has not run, for other solvers to decide.
    pub fn export(&mut self, part: &str, is_sat: bool, about: &str, script: &str) {
        let text = format!("{}; {about}\n{script}", self.heading());
        self.oracle.keep_script(&format!("{}.{part}", self.stem()), is_sat, &text);
    }

    pub fn heading(&self) -> String {
        let Case { law, config, .. } = self;
        format!(
            "; {} for {config}, from the file with SHA-256 {}\n",
            law.name,
            digest(law.file.text())
        )
    }
}
