//! `--run-lines` and `--opt-arg`.

use super::{BROKEN, install_broken, rows};
use crate::support::{Run, Sandbox, irlaw};

const FOLD: &str = "define i8 @f(i8 %x) {\n  %r = mul i8 %x, 4\n  ret i8 %r\n}\n";

fn check(sandbox: &Sandbox, file: &str) -> Run {
    sandbox.irlaw(&["check", file, "--run-lines", "--opt=opt-22", "--json"])
}

#[test]
#[ignore = "needs opt-22"]
fn each_run_of_opt_is_checked_once_on_the_input_that_it_gets() {
    let head = "; DEFINE: %{pass} = instcombine
; RUN: opt < %s -S \\
; RUN:   -passes='function(%{pass}<no-verify-fixpoint;max-iterations=2>)' | FileCheck %s
; RUN: llvm-as < %s | opt -p instcombine -debug-only=instcombine 2>%t.log | opt -p instcombine -o %t
; RUN: %if asserts %{ opt -S -p instcombine %s %} %else %{ opt -S -p dce %t %}
; RUN: opt -p instcombine %S/other.ll
";
    let sandbox = Sandbox::new();
    sandbox.write("a b/it's.ll", format!("{head}{FOLD}").replace('\n', "\r\n"));
    sandbox.write("a b/other.ll", FOLD.replace("@f", "@g"));
    let run = check(&sandbox, "a b/it's.ll").exits(0);
    let expected = ["2 f true", "4 f true", "4 f false", "5 f false", "6 g true"];
    assert_eq!(rows(&run.json(), &["run_line", "function", "changed"]), expected);
    assert_eq!(run.stderr, "");
}

#[test]
#[ignore = "needs opt-22"]
fn the_parts_of_split_file_are_checked_apart() {
    let text = format!(
        "; RUN: rm -rf %t && split-file %s %t\n; RUN: opt -p instcombine %t/one.ll\n\
         ; RUN: cd %t; opt -p instcombine < in/two.ll\n;--- one.ll\n{FOLD};--- in/two.ll\n{}",
        FOLD.replace("mul", "sub")
    );
    let run = check(Sandbox::new().write("a.ll", text), "a.ll").exits(0);
    assert_eq!(
        rows(&run.json(), &["run_line", "verdict", "changed"]),
        ["2 proved true", "3 proved true"]
    );
}

#[test]
#[ignore = "needs opt-22"]
fn nothing_but_opt_runs_and_each_line_that_is_passed_over_is_named() {
    let sandbox = Sandbox::new();
    let made = sandbox.path("made").display().to_string();
    let lines = [
        (format!("touch {made}"), "it does not run opt"),
        ("sed s/4/8/ %s | opt -p dce".into(), "its input comes from `sed`"),
        ("not opt -p nothing %s".into(), "it runs opt through `not`"),
        (format!("opt -p dce %s $(touch {made})"), "it has a word that irlaw cannot place"),
        ("opt -load-pass-plugin=./a.so -p dce %s".into(), "it has opt load or start other code"),
        ("opt -p view-cfg %s".into(), "it has opt load or start other code"),
        ("opt %{flags} < %s".into(), "`%{flags}` is not defined"),
        ("(opt -p dce %s)".into(), "it runs opt as `(opt`"),
        ("llvm-as -data-layout=E %s -o - | opt".into(), "its input comes from `llvm-as`"),
        ("echo a > %t; cat %s >> %t; opt %t".into(), "its input is appended to"),
        ("cp %s %t; sed -i s/4/8/ %t; opt %t".into(), "its input comes from `sed`"),
        ("opt -p 'dce %s".into(), "it has a quote"),
        (format!("split-file %s {made}"), "`split-file` would write outside"),
        (
            format!(
                "opt -p dot-cfg %s -o {made} -pass-remarks-output={made} 2>{made}; touch {made}"
            ),
            "",
        ),
    ];
    let head = String::from_iter(lines.iter().map(|line| format!("; RUN: {}\n", line.0)));
    let run = check(sandbox.write("a.ll", format!("{head};--- part\n{FOLD}")), "a.ll").exits(0);
    for (number, (_, why)) in (1..).zip(&lines[..lines.len() - 1]) {
        let note = format!("a.ll:{number}: this `RUN` line is passed over: {why}");
        assert!(run.stderr.contains(&note), "no {note} in {}", run.stderr);
    }
    assert_eq!(rows(&run.json(), &["run_line"]), [lines.len().to_string()]);
    assert_eq!(sandbox.path("").read_dir().unwrap().count(), 1);
}

#[test]
#[ignore = "needs opt-22"]
fn a_line_that_opt_refuses_is_an_error_and_so_is_a_run_that_checks_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", format!("; RUN: opt -p dce %s\n; RUN: opt -p nothing %s\n{FOLD}"));
    let run = check(&sandbox, "a.ll").exits(2).says("a.ll:2:1").says("unknown pass name 'nothing'");
    assert_eq!(run.json().len(), 1);
    check(sandbox.write("b.ll", FOLD), "b.ll").exits(2).says("nothing was checked");
}

#[test]
#[ignore = "needs opt-22"]
fn an_opt_that_goes_wrong_costs_one_file() {
    let sandbox = Sandbox::new();
    let test = format!("; RUN: opt -p instcombine %s\n{FOLD}");
    sandbox.write("a.ll", test.replace("@f", "@bad")).write("b.ll", test);
    for (action, cause) in BROKEN.into_iter().filter(|it| !it.0.contains("sleep")) {
        install_broken(&sandbox, action);
        for more in ["--quiet", "--each-pass"] {
            let flags = ["check", "a.ll", "b.ll", "--run-lines", "--opt=./broken", "--json", more];
            let run = sandbox.irlaw(&flags).exits(2).says(cause).says("a.ll:1");
            assert_eq!(rows(&run.json(), &["file", "verdict"]), ["b.ll proved"]);
        }
    }
}

#[test]
#[ignore = "needs opt-22"]
fn passes_warns_of_the_target_flags_that_it_lacks() {
    let check = |more: &[&str]| {
        let file = "examples/lit/opt/four-lanes.ll";
        irlaw(&[&["check", file, "--opt=opt-22", "--passes=slp-vectorizer"], more].concat())
    };
    check(&[]).exits(0).says("2 unchanged").says("--opt-arg=-mattr=+avx2");
    let run = check(&["--opt-arg", "-mtriple", "--opt-arg=x86_64", "--opt-arg", "-mattr=+avx2"]);
    assert_eq!(run.exits(0).says("1 unchanged, 1 changed: 1 proved").stderr, "");
    check(&["--opt-arg=b.ll"]).exits(2).says("`b.ll` is not a flag");
}
