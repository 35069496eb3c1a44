//! What `irlaw recheck` accepts and rejects.

use super::{PAIRS, contents};
use crate::support::{Run, Sandbox, root};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

type Files = BTreeMap<String, String>;

fn certificate(args: &[&str], status: i32) -> Files {
    let sandbox = Sandbox::new();
    sandbox.write("pairs.ll", PAIRS).irlaw(args).exits(status);
    contents(&sandbox.path("out"))
}

fn of_pairs() -> Files {
    certificate(&["check", "pairs.ll", "--certificate", "out"], 1)
}

fn of_laws() -> Files {
    certificate(&["prove", "wrong-mask-bit", "--out", "out"], 0)
}

/// Rechecks with no solver on PATH.
pub fn recheck(files: &Files) -> Run {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| _ = sandbox.write(path, text));
    Run::of(sandbox.command(&["recheck", "."]).env("PATH", ""), b"")
}

/// Changes the manifest, and brings its hashes up to date.
pub fn forged(mut files: Files, change: impl FnOnce(&mut Value)) -> Files {
    let mut manifest: Value =
        serde_json::from_str(&files.remove("manifest.json").unwrap()).unwrap();
    let hash =
        |(path, text): (&String, &String)| (path.clone(), format!("{:x}", Sha256::digest(text)));
    manifest["files"] = files.iter().map(hash).collect();
    change(&mut manifest);
    files.insert("manifest.json".into(), manifest.to_string());
    files
}

/// Edits the largest file whose name ends in `suffix`.
fn edited(files: &Files, suffix: &str, edit: impl FnOnce(&str) -> String) -> Files {
    let named = files.iter().filter(|file| file.0.ends_with(suffix));
    let (path, text) = named.max_by_key(|file| file.1.len()).expect(suffix);
    let mut files = files.clone();
    assert_ne!(files.insert(path.clone(), edit(text)), files.get(path).cloned());
    files
}

fn cut(proof: &str) -> String {
    proof[..proof.trim_end().rfind('\n').unwrap_or(0)].to_owned()
}

fn is_rejected(files: Files) -> Run {
    recheck(&files).exits(1).says("rejected");
    recheck(&forged(files, |_| {})).exits(1).says("rejected")
}

#[test]
fn a_fresh_folder_is_accepted_and_a_damaged_one_is_not() {
    let raw = certificate(&["check", "pairs.ll", "--certificate", "out", "--unsimplified"], 1);
    for files in [of_pairs(), of_laws(), raw] {
        recheck(&files).exits(0).says("accepted: 1 proved, 1 refuted");
        recheck(&forged(files.clone(), |_| {})).exits(0);
        is_rejected(edited(&files, ".lrat", cut)).says("does not refute");
        is_rejected(edited(&files, ".cnf", |cnf| format!("{}\n1 0\n", cut(cnf))));
        is_rejected(edited(&files, ".counterexample", |_| "other inputs are 0\n".into()));
        for path in files.keys().filter(|path| *path != "manifest.json") {
            let mut fewer = files.clone();
            fewer.remove(path);
            is_rejected(fewer).says("is missing");
        }
    }
}

#[test]
fn a_sound_proof_of_another_cnf_is_rejected() {
    let files = edited(&of_pairs(), ".cnf", |_| "p cnf 1 2\n1 0\n-1 0\n".into());
    is_rejected(edited(&files, ".lrat", |_| "3 0 1 2 0\n".into())).says("not the CNF of its query");
}

#[test]
fn a_changed_input_verdict_or_model_is_rejected() {
    let (pairs, laws) = (of_pairs(), of_laws());
    is_rejected(edited(&pairs, ".ll", |text| text.replace("xor", "and")));
    is_rejected(edited(&pairs, ".ll", |text| format!("{text}; The verdicts stay.\n")));
    is_rejected(edited(&laws, "law.toml", |text| text.replace("wrong.low-bit-", "model.")));
    is_rejected(edited(&laws, ".model", |_| String::new())).says("does not satisfy");
    recheck(&forged(pairs.clone(), |it| it["pairs"][1]["verdict"] = "proved".into())).exits(1);
    recheck(&forged(pairs.clone(), |it| it["pairs"][0]["rests_on"] = "raw-formula".into()))
        .exits(1);
    recheck(&forged(pairs, |it| it["files"]["../outside"] = "0".into()))
        .exits(1)
        .says("outside the folder");
}

#[test]
fn another_release_is_no_excuse() {
    let older = |files| recheck(&forged(files, |it| it["irlaw"] = "0.0.1".into()));
    let files = of_pairs();
    older(files.clone()).exits(0);
    let run = older(edited(&files, ".ll", |text| text.replace("i8", "i9"))).exits(3);
    assert!(!run.says("could not tie").stdout.contains("accepted"));
    older(edited(&files, ".lrat", cut)).exits(1);
    older(edited(&files, ".ll", |text| text.replace("xor", "and"))).exits(1).says("is refuted");
    recheck(&forged(files, |it| it["version"] = 99.into())).exits(2).says("version is 99");
}

/// The stored folders are as release 0.1.0 wrote them. They are never made again: they stand for
/// those that people have kept.
fn stored(name: &str) -> Files {
    contents(&root().join("tests/cases/certificate").join(name))
}

#[test]
fn a_folder_of_version_1_still_opens() {
    for files in ["version-1", "version-1-law"].map(stored) {
        recheck(&files).exits(0).says("accepted: 1 proved, 1 refuted").says("irlaw 0.1.0");
        let flip =
            |it: &mut Value| *it = it.to_string().replace("refuted", "proved").parse().unwrap();
        recheck(&forged(files.clone(), flip)).exits(1).says("is refuted");
        is_rejected(edited(&files, ".lrat", cut)).says("does not refute");
    }
}

#[test]
fn an_old_input_that_is_now_refused_is_partly_checked() {
    let run = recheck(&stored("version-1-refused-input")).exits(3);
    run.says("partly checked").says("`readonly` and `writeonly` exclude each other");
}

#[test]
fn a_folder_is_replaced_and_other_files_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("out/notes.txt", "mine").write("taken/results.md", "mine");
    sandbox.irlaw(&["prove", "wrong-padded-elements", "--out", "out"]).exits(0);
    sandbox.irlaw(&["prove", "wrong-mask-bit", "--out", "out"]).exits(0);
    let mut expected = of_laws();
    expected.insert("notes.txt".into(), "mine".into());
    assert!(contents(&sandbox.path("out")) == expected);
    sandbox.irlaw(&["prove", "wrong-mask-bit", "--out", "taken"]).exits(2).says("did not write");
    assert_eq!(sandbox.read("taken/results.md"), "mine");
}
