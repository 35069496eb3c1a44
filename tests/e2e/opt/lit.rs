//! The suite in `examples/lit`, under the real lit.

use super::{BENT, report, rows};
use crate::support::{Run, Sandbox, path_with_irlaw, root};
use std::process::Command;

/// lit writes beside its tests, so it runs on a copy.
fn suite() -> Sandbox {
    let sandbox = Sandbox::new();
    let mut copy = Command::new("cp");
    Run::of(copy.arg("-R").arg(root().join("examples/lit")).arg(sandbox.path("")), b"").exits(0);
    sandbox.install("bent", BENT);
    sandbox
}

fn lit(sandbox: &Sandbox, opt: &str) -> Run {
    let mut lit = Command::new("lit-22");
    lit.args(["-v", &format!("-Dopt={opt}"), "lit"]).current_dir(sandbox.path(""));
    Run::of(lit.env("PATH", format!("/usr/lib/llvm-22/bin:{}", path_with_irlaw())), b"")
}

#[test]
#[ignore = "needs llvm-22 and lit-22"]
fn the_suite_passes_with_irlaw_as_opt() {
    lit(&suite(), "irlaw opt").exits(0).says("Passed: 4");
}

#[test]
#[ignore = "needs llvm-22 and lit-22"]
fn a_fault_that_filecheck_misses_fails_its_test_until_it_is_known() {
    let sandbox = suite();
    let [bent, first] = ["bent", "first.jsonl"].map(|it| sandbox.path(it).display().to_string());
    lit(&sandbox, &bent).exits(0);
    let with = |flag: &str| format!("env IRLAW_FLAGS='--opt {bent} {flag} {first}' irlaw opt");
    let run = lit(&sandbox, &with("--report")).exits(1).says("Passed: 3");
    run.says("FAIL: irlaw :: opt/multiply.ll")
        .says("refuted: @times_eight in")
        .says("`instcombine`");
    let mut lines = rows(&report(&sandbox, "first.jsonl"), &["function", "verdict", "changed"]);
    lines.sort();
    let expected = [
        "increment proved true",
        "null error -",
        "through_memory proved true",
        "through_memory proved true",
        "times_eight refuted true",
        "untouched proved false",
    ];
    assert_eq!(lines, expected);
    lit(&sandbox, &with("--known")).exits(0);
}
