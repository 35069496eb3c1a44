//! The files of `tests/cases/semantics`, where each pair's name ends in its verdict. Unless that is
//! `proved`, a line `; REASON: TEXT` before the source has the reason.

use super::column;
use crate::support::{irlaw, root};
use std::collections::BTreeMap;

const FOLDER: &str = "tests/cases/semantics";

fn each_pair_has_its_verdict(topic: &str) {
    let entries = root().join(FOLDER).read_dir().unwrap();
    let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let own = names.filter(|name| name.starts_with(&format!("{}.", topic.replace('_', "-"))));
    let mut paths = Vec::from_iter(own.map(|name| format!("{FOLDER}/{name}")));
    paths.sort();
    let mut words = vec!["check", "--json", "--timeout=600", "--endian=both", "--solver=sat"];
    words.extend(paths.iter().map(String::as_str));
    let run = irlaw(&words);
    let (functions, verdicts) = (column(&run, "function"), column(&run, "verdict"));
    let pairs = functions.iter().zip(&verdicts);
    let misses = Vec::from_iter(pairs.filter(|(name, it)| !name.ends_with(&format!("_{it}"))));
    let vacuous = functions.iter().zip(column(&run, "vacuous"));
    let empty =
        Vec::from_iter(vacuous.filter(|(name, it)| name.contains("_vacuously") != (it == "true")));
    assert!(empty.is_empty(), "{empty:?}");
    assert!(!functions.is_empty() && misses.is_empty(), "{misses:?} {}", run.stderr);
    let stated = stated_reasons(&paths);
    let expected = |name: &str| match stated.get(name) {
        Some(reason) => reason.as_str(),
        None if name.contains("_vacuously") => "vacuous",
        None => "holds on every input",
    };
    let reasons = functions.iter().zip(column(&run, "reason"));
    let misses = Vec::from_iter(reasons.filter(|(name, reason)| reason != expected(name)));
    assert!(misses.is_empty(), "{misses:?}");
}

/// The reason that stands before each function's definition, by the function's name.
fn stated_reasons(paths: &[String]) -> BTreeMap<String, String> {
    let texts = paths.iter().map(|path| std::fs::read_to_string(root().join(path)).unwrap());
    let text = String::from_iter(texts);
    let stated = text.lines().zip(text.lines().skip(1)).filter_map(|(comment, definition)| {
        let name = definition.split_once('@')?.1.split_once('(')?.0;
        Some((name.to_owned(), comment.strip_prefix("; REASON: ")?.to_owned()))
    });
    stated.collect()
}

macro_rules! topics {
    ($($topic:ident)*) => {
        $(#[test]
        fn $topic() {
            each_pair_has_its_verdict(stringify!($topic));
        })*

        #[test]
        fn each_file_has_a_test() {
            for entry in root().join(FOLDER).read_dir().unwrap() {
                let name = entry.unwrap().file_name().into_string().unwrap().replace('-', "_");
                let topic = name.split('.').next().unwrap();
                assert!([$(stringify!($topic)),*].contains(&topic), "{name}");
            }
        }
    };
}

topics!(
    additions aliasing attributes callees calls choices constants declarations fast_math floats globals
    lifetimes loans memory
    narrow_pointers objects parameters placement promises pure_calls races second_uses
    predicated spaces control threads library float_functions normal_form simd

);
