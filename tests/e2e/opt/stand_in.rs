//! `irlaw opt`.

use super::{BROKEN, install_broken, narrow_index, report, rows};
use crate::support::{Run, Sandbox};
use std::process::{Command, Output};

const IRLAW: &str = env!("CARGO_BIN_EXE_irlaw");

fn bash(sandbox: &Sandbox, script: &str) -> Command {
    let mut bash = Command::new("bash");
    bash.args(["-c", script]).current_dir(sandbox.path("")).env("IRLAW", IRLAW);
    bash.env_remove("IRLAW_FLAGS");
    bash
}

fn stand_in(sandbox: &Sandbox, flags: &str, arguments: &str) -> Run {
    let mut command = bash(sandbox, &format!("exec \"$IRLAW\" opt {arguments}"));
    Run::of(command.env("IRLAW_FLAGS", flags), b"")
}

#[test]
#[ignore = "needs llvm-22"]
fn output_files_and_status_are_those_of_opt_and_the_rewrite_is_checked() {
    for (script, is_checked) in [
        ("opt -S -passes=instcombine,dce a.ll", true),
        ("opt -p instcombine <a.ll", true),
        ("cat a.ll | opt -S --passes instcombine - -mtriple x86_64 -mattr +avx2,-sse4a", true),
        ("llvm-as-22 <a.ll | opt -O2 -S -o -", true),
        ("opt -passes=instcombine a.ll -o out.bc && cat out.bc", true),
        ("opt -passes=instcombine -S a.ll -o a.ll && cat a.ll", true),
        ("opt -passes='instcombine,print<domtree>' -verify-each a.ll -disable-output 2>&1", true),
        ("opt -passes=instcombine -print-after-all -print-before-all -S a.ll 2>&1", true),
        ("opt -passes=instcombine -S <(cat a.ll)", true),
        ("opt -passes=instcombine -S /dev/stdin <a.ll", true),
        ("echo -S -passes=instcombine a.ll >words; opt @words", true),
        ("opt -p instcombine -print-pipeline-passes=false -info-output-file - -S a.ll", true),
        ("opt -passes=no-such-pass a.ll", false),
        ("opt -S missing.ll", false),
        ("echo nonsense | opt -S", false),
        ("opt --version", false),
        ("opt -O2 -print-pipeline-passes -disable-output a.ll", false),
        ("opt --no-such-flag < <(exec sleep 600 2>&-); status=$?; kill $!; exit $status", false),
    ] {
        let run = |opt: &str| -> (Output, Sandbox) {
            let sandbox = narrow_index();
            let mut command = bash(&sandbox, &format!("opt() {{ {opt} \"$@\"; }}; {script}"));
            (command.env("IRLAW_FLAGS", "--opt opt-22 --report r").output().unwrap(), sandbox)
        };
        let (theirs, (ours, sandbox)) = (run("opt-22").0, run("\"$IRLAW\" opt"));
        assert_eq!(ours, theirs, "{script}");
        let lines = if sandbox.path("r").exists() { report(&sandbox, "r") } else { Vec::new() };
        let lines = rows(&lines, &["function", "verdict", "changed"]);
        assert_eq!(lines.contains(&"twice proved true".into()), is_checked, "{script}: {lines:?}");
    }
}

#[test]
#[ignore = "needs opt-22"]
fn a_refutation_follows_the_output_of_opt_however_that_is_asked_for() {
    for output in ["-S", "-disable-output", "-o out.bc"] {
        let (sandbox, arguments) = (narrow_index(), format!("-passes=scalarizer {output} <a.ll"));
        let run = stand_in(&sandbox, "--opt opt-22 --reduce-timeout 0", &arguments).exits(1);
        assert_eq!(
            run.stdout,
            Run::of(&mut bash(&sandbox, &format!("opt-22 {arguments}")), b"").stdout
        );
        assert!(run.stderr.starts_with("refuted: @insert in /"), "{}", run.stderr);
        assert!(
            run.stderr.contains("/a.ll: value") && !run.stderr.contains("twice"),
            "{}",
            run.stderr
        );
    }
    let flags = "--opt opt-22 --reduce-timeout 0 --each-pass";
    stand_in(&narrow_index(), flags, "-p instcombine,scalarizer -S a.ll")
        .exits(1)
        .says("(step 2, scalarizer)");
}

#[test]
#[ignore = "needs opt-22"]
fn target_flags_change_no_function_and_two_runs_of_opt_are_enough() {
    let sandbox = narrow_index();
    sandbox.install("counted", "echo >>runs; exec opt-22 \"$@\"");
    let arguments = "-passes=dce -mtriple=aarch64 -mattr=+sve -mcpu=a64fx -frame-pointer=all -disable-output a.ll";
    stand_in(&sandbox, "--opt ./counted --report r", arguments).exits(0);
    assert_eq!(rows(&report(&sandbox, "r"), &["changed"]), ["false"; 2]);
    assert_eq!(sandbox.read("runs").len(), 2);
    stand_in(&sandbox, "--opt ./counted", "-S -mtriple=aarch64 -mattr=+sve a.ll").exits(0);
    assert_eq!(sandbox.read("runs").len(), 4);
}

#[test]
#[ignore = "needs opt-22"]
fn no_link_copy_or_script_makes_irlaw_run_itself() {
    let sandbox = narrow_index();
    let setup = r#"mkdir link copy script real; ln -s "$IRLAW" link/opt; cp "$IRLAW" copy/opt
        ln -s "$IRLAW" link/opt-22; ln -s "$(type -P opt-22)" real/opt-22"#;
    Run::of(&mut bash(&sandbox, setup), b"").exits(0);
    sandbox.install("script/opt", "exec \"$IRLAW\" opt \"$@\"");
    let run = |folders: &[&str], opt: &str| {
        let path = Vec::from_iter(folders.iter().map(|it| sandbox.path(it).display().to_string()));
        let script = format!("PATH={} {opt} -passes=scalarizer -S a.ll", path.join(":"));
        Run::of(bash(&sandbox, &script).env("IRLAW_FLAGS", "--reduce-timeout 0"), b"")
    };
    for opt in ["opt", "opt-22", "script/opt", "copy/opt"] {
        let found = run(&["link", "script", "copy", "real"], opt).exits(1);
        assert_eq!(found.stderr.matches("refuted:").count(), 1, "{opt}: {}", found.stderr);
        run(&["link", "script", "copy"], opt).exits(2).says("there is no `opt`");
    }
    stand_in(&sandbox, "--opt link/opt", "-S a.ll").exits(2).says("is irlaw itself");
}

#[test]
#[ignore = "needs opt-22"]
fn an_opt_that_goes_wrong_ends_the_run_and_is_in_the_report() {
    for (action, cause) in BROKEN {
        let sandbox = Sandbox::new();
        install_broken(sandbox.write("a.ll", "declare void @bad()"), action);
        let time = if action.contains("sleep") { 0.1 } else { 600.0 };
        let flags = format!("--opt ./broken --report r --opt-timeout {time}");
        let run = stand_in(&sandbox, &flags, "-S <a.ll >/dev/null 2>&1");
        assert_eq!(run.status, (!action.starts_with("kill")).then_some(2), "{action}");
        assert!(sandbox.read("r").contains(cause), "{}", sandbox.read("r"));
    }
}

#[test]
fn bad_flags_are_refused_before_opt_runs() {
    let sandbox = Sandbox::new();
    sandbox.install("opt", "touch ran");
    for (flags, cause) in [
        ("--no-such-flag", "IRLAW_FLAGS: unexpected argument '--no-such-flag'"),
        ("'open", "a quote is not closed"),
        ("a.ll", "give only flags"),
        ("--passes gvn", "give only flags"),
        ("--known absent", "absent: cannot read"),
        ("--report opt", "this is not a report"),
        ("--report absent/r", "absent/r: cannot write"),
    ] {
        stand_in(&sandbox, &format!("--opt ./opt {flags}"), "-S").exits(2).says(cause);
    }
    let mut command = bash(&sandbox, "\"$IRLAW\" opt -S");
    command.env("IRLAW_FLAGS", "--opt ./opt").env("TMPDIR", sandbox.path("absent"));
    Run::of(&mut command, b"").exits(2).says("cannot make a temporary folder");
    assert!(!sandbox.path("ran").exists());
}
