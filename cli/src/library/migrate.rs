//! Migrating one module's loop hints.

use super::error::{Error, source};
use irlaw_checker::hints::{Document, Finding, Goal, Kind};
use irlaw_spec::hints::Dialect;

/// The answer of [`migrate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// The new module. Every byte outside the hints, and FileCheck lines about them, is kept.
    pub text: String,
    /// The warnings and notes of `irlaw hints migrate`, for people to read.
    pub notes: Vec<String>,
}

/// Rewrites the `!llvm.loop` metadata of `module` in another dialect, and checks that each loop's
/// hints mean what they did.
///
/// Dialects have the names that the command takes, such as `llvm23` and `llvm24`. With no `from`,
/// each node is in the dialect that its form shows. Metadata that no loop uses is left alone.
///
/// # Errors
///
/// If a dialect is unknown, the metadata cannot be read, or no spelling in `to` keeps the meaning.
///
/// # Examples
///
/// ```
/// let module = r#"
/// define void @f() {
/// entry:
///   br label %loop
/// loop:
///   br label %loop, !llvm.loop !0
/// }
/// !0 = distinct !{!0, !1}
/// !1 = !{!"llvm.loop.distribute.enable", i1 false}
/// "#;
/// let migration = irlaw::migrate(module, Some("llvm23"), "llvm24")?;
/// assert_eq!(migration.text, module.replace("enable\", i1 false", "disable\""));
/// assert!(irlaw::migrate(module, None, "llvm99").is_err());
/// # Ok::<(), irlaw::Error>(())
/// ```
pub fn migrate(module: &str, from: Option<&str>, to: &str) -> Result<Migration, Error> {
    let dialect = |name: &str| name.parse::<Dialect>().map_err(Error::new);
    let (from, to, source) = (from.map(dialect).transpose()?, dialect(to)?, source(module)?);
    let document = Document { source: &source, kind: Kind::Module };
    let migrated = irlaw_checker::hints::migrate(&document, Goal { from, to, takes_unused: false })
        .map_err(Error::of)?;
    let placed = |it: Finding| Error { line: Some(source.line(it.span)), message: it.message };
    let is_told = |it: &Finding| migrated.result.is_some() || it.level == irlaw_ir::Level::Error;
    let mut findings = migrated.findings.into_iter().filter(is_told).map(placed);
    match &migrated.result {
        Some(result) => Ok(Migration {
            text: String::from_utf8_lossy(&result.bytes()).into_owned(),
            notes: findings.map(|finding| finding.to_string()).collect(),
        }),
        None => Err(findings.next().unwrap_or(Error::new("no spelling keeps the meaning"))),
    }
}
