//! The recipe of docs/proofs.md, which rechecks a folder with none of our code.

use crate::support::{Run, Sandbox, root};
use std::path::Path;
use std::process::Command;

/// The commands under the heading "With none of our code".
fn recipe() -> String {
    let page = std::fs::read_to_string(root().join("docs/proofs.md")).unwrap();
    let section = page.split_once("## With none of our code").unwrap().1;
    section.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0.to_owned()
}

fn run(script: &str, folder: &Path, has_checker: bool) -> Run {
    let checker = root().join("target/solvers/lrat-trim/bin");
    assert!(checker.exists(), "run scripts/install-solvers");
    let more = if has_checker { format!("{}:", checker.display()) } else { String::new() };
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script])
        .current_dir(folder)
        .env("PATH", more + &std::env::var("PATH").unwrap());
    Run::of(shell.env("LIMIT", "600"), b"")
}

/// The hashes and the proofs, with the scripts left out.
pub fn check_proofs(folder: &Path) -> Run {
    run(&recipe().replace("'*.smt2'", "none"), folder, true)
}

#[test]
#[ignore = "needs z3, cvc5, cadical, jq and lrat-trim"]
fn the_recipe_accepts_sound_folders_and_no_others() {
    let sandbox = Sandbox::new();
    let laws = ["lane-zero-is-least-significant", "real-big-endian-bytes", "lanes-do-not-overlap"];
    sandbox
        .irlaw(&[&["prove", "--out", "raw", "--unsimplified", "--budget", "0"], &laws[..]].concat())
        .exits(0);
    sandbox.write("pairs.ll", super::PAIRS);
    sandbox.irlaw(&["check", "pairs.ll", "--certificate", "usual"]).exits(1);
    for (folder, has_checker) in [("raw", true), ("raw", false), ("usual", true)] {
        let run = run(&recipe(), &sandbox.path(folder), has_checker).exits(0);
        let checked = if has_checker { "confirmed by lrat-trim" } else { "confirmed by cadical" };
        assert!(!run.says(checked).says("script confirmed").stdout.contains("OPEN"));
    }

    let files = super::contents(&sandbox.path("usual"));
    let fails = |suffix: &str, text: &str, has_checker, finding: &str| {
        let (copy, path) = (Sandbox::new(), files.keys().rfind(|it| it.ends_with(suffix)).unwrap());
        let mut files = files.clone();
        files.insert(path.clone(), text.into());
        if finding != "FAILED" {
            files = super::tampering::forged(files, |_| {});
        }
        files.iter().for_each(|(path, text)| _ = copy.write(path, text));
        run(&recipe(), &copy.path(""), has_checker).exits(1).says(finding);
    };
    fails(".ll", "", true, "FAILED");
    fails(".lrat", "", true, "WRONG");
    fails(".cnf", "p cnf 1 1\n1 0\n", false, "WRONG");
    fails(".smt2", "; expect: unsat\n(set-logic QF_BV)(check-sat)\n", true, "WRONG");
}
