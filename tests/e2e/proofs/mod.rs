//! `irlaw prove`, `irlaw recheck` and `irlaw check --certificate`.

mod catalogue;
mod grounds;
mod laws;
mod outside;
mod tampering;

use std::collections::BTreeMap;
use std::path::Path;

/// A rewrite that needs the solver, and a wrong one.
const PAIRS: &str = include_str!("../../cases/certificate/pairs.txt");

/// The text of each file under `folder`, by its path from there.
fn contents(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        match path.is_dir() {
            true => files.extend(
                contents(&path).into_iter().map(|(it, text)| (format!("{name}/{it}"), text)),
            ),
            false => files.extend([(name, std::fs::read_to_string(&path).unwrap())]),
        }
    }
    files
}
