//! `--known`: the refutations of an earlier report.

use super::finding::Finding;
use super::report::{JSON_VERSION, identity};
use crate::files::{Input, io_error};
use irlaw_ir::{Error, Span};
use serde_json::Value;
use std::path::Path;
use std::sync::OnceLock;

/// What must agree between two refutations, where the earlier one has it.
const COMPARED: [&str; 8] = [
    "/function",
    "/target_function",
    "/endian",
    "/pass",
    "/shapes/refuted",
    "/triage/reason",
    "/triage/needs",
    "/triage/llvm_fault",
];

pub struct Known<'a> {
    path: Option<&'a Path>,
    /// A whole test suite's report is large, and most runs of `irlaw opt` never need it.
    refutations: OnceLock<Result<Vec<Value>, Error>>,
}

impl<'a> Known<'a> {
    pub fn new(path: Option<&'a Path>) -> Result<Self, Error> {
        if let Some(path) = path {
            let unreadable = |error| io_error(&path.display().to_string(), "cannot read", &error);
            path.metadata().map_err(unreadable)?;
        }
        Ok(Known { path, refutations: OnceLock::new() })
    }

    pub fn read_now(&self) -> Result<&[Value], Error> {
        let read = || self.path.map_or(Ok(Vec::new()), read);
        self.refutations.get_or_init(read).as_deref().map_err(Error::clone)
    }

    pub fn has(&self, finding: &Finding) -> Result<bool, Error> {
        if self.path.is_none() || !finding.is_refuted() {
            return Ok(false);
        }
        let new = identity(finding);
        Ok(self.read_now()?.iter().any(|old| is_same(old, &new)))
    }
}

fn read(path: &Path) -> Result<Vec<Value>, Error> {
    let source = Input::read(path)?.source;
    let (mut refutations, mut objects) =
        (Vec::new(), serde_json::Deserializer::from_str(source.text()).into_iter::<Value>());
    loop {
        let rest = &source.text()[objects.byte_offset()..];
        let start = (source.text().len() - rest.trim_start().len()) as u32;
        let bad =
            |cause: &str| Error::new(&source, source.line_span(Span { start, end: start }), cause);
        let object = match objects.next() {
            None => return Ok(refutations),
            Some(Ok(object)) if object["verdict"].is_string() => object,
            Some(_) => return Err(bad("this is not an object that `--report` writes")),
        };
        if object["version"].as_u64().is_some_and(|version| version > JSON_VERSION) {
            return Err(bad("this report is from a later release of irlaw"));
        }
        refutations.extend((object["verdict"] == "refuted").then_some(object));
    }
}

fn is_same(old: &Value, new: &Value) -> bool {
    let agrees = |key: &&str| match old.pointer(key) {
        None => *key != "/function",
        old => old == new.pointer(key),
    };
    let has_same_flags = old["opt_flags"].is_null() || flags(old) == flags(new);
    COMPARED.iter().all(agrees) && has_same_flags && is_same_rewrite(old, new)
}

/// opt's flags without the folders of the files that they name, which differ from run to run.
fn flags(object: &Value) -> Vec<(&str, &str)> {
    let flags = object["opt_flags"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let parts = flags.map(|flag| flag.split_once('=').unwrap_or((flag, "")));
    parts.map(|(name, value)| (name, value.rsplit('/').next().unwrap_or(value))).collect()
}

/// Another checkout has the file under another path, and a pipe has no name to go by. A rewrite
/// that has changed may hide a second fault, unless a known fault of LLVM is still its only cause.
fn is_same_rewrite(old: &Value, new: &Value) -> bool {
    let [a, b] = [old, new].map(|it| Path::new(it["file"].as_str().unwrap_or_default()));
    if old["triage"].is_null() {
        return a == b;
    }
    let is_same = |digest: &str| old["triage"][digest] == new["triage"][digest];
    let is_explained = new["triage"]["llvm_fault"].is_string();
    // The source of a step is the work of earlier passes, which a patch may rightly change.
    let is_later_step = is_explained && a == b && !new["step"].is_null();
    a.file_name() == b.file_name()
        && (is_same("source_digest") || is_later_step)
        && (is_same("target_digest") || is_explained)
}
