//! `--passes`, with stand-ins for opt and with LLVM 22's.

use super::{DOUBLE, assert_reproduces, column, function, listing};
use crate::opt::BENT;
use crate::support::{Run, Sandbox, irlaw};
use std::process::Command;

/// Its pass `shift` is right, and `break` is wrong.
const TOY: &str = r#"
case "$*" in *--version*) echo "LLVM version 3.0.0"; exit;; esac
edits=
case "$*" in *shift*) edits='s/mul i8 %x, 2/shl i8 %x, 1/';; esac
case "$*" in *break*) edits="$edits;s/shl i8 %x, 1/shl i8 %x, 2/";; esac
exec sed "$edits""#;

const MODULE: &str = r#"
source_filename = "module.c"
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, i32 }
%unneeded = type { i8 }
$f = comdat any
@0 = internal constant %pair { i32 1, i32 2 }
@src = global i32 0
@unneeded = global %unneeded zeroinitializer

define weak_odr i32 @f(i32 noundef %x, ptr noundef %p) #0 comdat !dbg !3 {
  %m = mul i32 %x, 8, !dbg !5
    #dbg_value(i32 %m, !6, !DIExpression(), !5)
  store ptr @0, ptr %p, align 8, !tbaa !7
  store i32 1, ptr @src
  ret i32 %m
}

define i32 @other(i32 %x) #1 {
  %y = add i32 %x, 0
  ret i32 %y
}

attributes #0 = { nounwind }
attributes #1 = { "unneeded" }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "unneeded.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 1, scope: !3)
!6 = !DILocalVariable(name: "m", scope: !3, file: !1)
!7 = !{!8, !8, i64 0}
!8 = !{!"any pointer", !9, i64 0}
!9 = !{!"root"}
"#;

fn toy() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", function(r#""../f""#, DOUBLE) + &function("same", "add i8 %x, 9"));
    sandbox.install("opt", TOY);
    sandbox
}

#[test]
fn only_changed_functions_are_checked() {
    let run = toy().irlaw(&["check", "a.ll", "-passes", "shift", "--opt", "./opt"]);
    run.exits(0).says("1 unchanged, 1 changed: 1 proved");
}

#[test]
fn the_guilty_pass_is_named_and_no_file_is_overwritten() {
    let sandbox = toy();
    sandbox.write("a.___f.little.ll", "mine");
    for _ in 0..2 {
        let passes = "--passes=a,shift,b,break,c";
        let line = &sandbox
            .irlaw(&["check", "a.ll", passes, "--opt=./opt", "--json", "--reduce-timeout=0"])
            .exits(1)
            .json()[0];
        assert_eq!([&line["pass"], &line["reduced"]], ["break", "a.___f.little.2.ll"]);
        assert_reproduces(&sandbox.path(""), line);
    }
    let written = ["a.___f.little.2.ll", "a.___f.little.2.md", "a.___f.little.ll", "a.ll", "opt"];
    assert_eq!(listing(&sandbox, ""), written);
    assert_eq!(sandbox.read("a.___f.little.ll"), "mine");
    insta::assert_snapshot!(sandbox.read("a.___f.little.2.ll"));
}

#[test]
fn the_newest_opt_on_the_path_runs() {
    let sandbox = toy();
    let check = || {
        let mut command = sandbox.command(&["check", "a.ll", "--passes=shift"]);
        Run::of(command.env("PATH", sandbox.path("")), b"").exits(2)
    };
    ["opt-2", "opt-10", "opt-9"].iter().for_each(|name| sandbox.install(name, "exit 1"));
    check().says("opt-10 failed");
    sandbox.install("opt", r#"[ "$1" = --version ] && echo "LLVM version 11.0.0git""#);
    check().says("/opt failed");
    listing(&sandbox, "")[1..]
        .iter()
        .for_each(|name| std::fs::remove_file(sandbox.path(name)).unwrap());
    check().says("there is no `opt`");
}

#[test]
fn an_opt_that_fails_is_an_error_with_its_cause() {
    let sandbox = toy();
    for (script, cause) in [
        ("echo 'no such pass' >&2; exit 1", "no such pass"),
        ("echo nonsense", "a.ll (before opt)"),
        ("exec sleep 600", "ran out of time"),
    ] {
        sandbox.install("opt", script);
        let time = if script.contains("sleep") { "--opt-timeout=0.1" } else { "--opt-timeout=600" };
        sandbox.irlaw(&["check", "a.ll", "--passes=x", "--opt=./opt", time]).exits(2).says(cause);
    }
    sandbox.irlaw(&["check", "a.ll", "--passes=x", "--opt=./absent"]).exits(2).says("cannot run");
}

#[test]
#[ignore = "needs opt-22"]
fn each_byte_order_gets_its_own_run_of_opt() {
    let flags = ["--passes=instcombine", "--opt=opt-22", "--endian=both", "--json"];
    let run = irlaw(&[&["check", "examples/kernels.ll"], &flags[..]].concat()).exits(0);
    assert_eq!(column(&run, "endian"), [["little"; 3], ["big"; 3]].concat());
    assert_eq!(column(&run, "changed"), ["true", "true", "false"].repeat(2));
}

#[test]
#[ignore = "needs opt-22"]
fn a_pass_inside_a_nested_pipeline_is_named_in_a_file_that_opt_reads() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", MODULE).install("opt", BENT);
    let flags = ["--passes=function(sroa),default<O2>", "--opt=./opt", "--failures=out", "--json"];
    let line = &sandbox.irlaw(&[&["check", "a.ll"], &flags[..]].concat()).exits(1).json()[0];
    assert_eq!([&line["pass"], &line["reduced"]], ["instcombine", "out/a.f.little.ll"]);
    assert_reproduces(&sandbox.path(""), line);
    sandbox.irlaw(&["check", "out"]).exits(1);
    let reduced = sandbox.read("out/a.f.little.ll");
    Run::of(Command::new("opt-22").arg("-disable-output"), reduced.as_bytes()).exits(0);
    assert!(
        !["unneeded", "other", "dbg", "comdat"].iter().any(|word| reduced.contains(word)),
        "{reduced}"
    );
}
