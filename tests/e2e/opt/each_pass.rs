//! `--each-pass`.

use super::{BENT, narrow_index, rows};
use crate::support::{Run, Sandbox};

const CALLS: &str = "
define internal i32 @helper(i32 %x, i32 %unused) noinline {
  %r = add i32 %x, 1
  ret i32 %r
}

define linkonce_odr i32 @small(i32 %x) {
  ret i32 %x
}

define i32 @main(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %a = call i32 @helper(i32 7, i32 %n)
  %b = call i32 @small(i32 %a)
  ret i32 %b
}

define void @idle() {
  ret void
}
";
const PIPELINE: &str = "function(loop(loop-deletion)),ipsccp,deadargelim,cgscc(inline)";

fn check(sandbox: &Sandbox, passes: &str, more: &[&str]) -> Run {
    let flags =
        ["check", "a.ll", "--each-pass", "--reduce-timeout=0", "--opt=opt-22", "--passes", passes];
    sandbox.irlaw(&[&flags, more].concat())
}

#[test]
#[ignore = "needs opt-22"]
fn the_wrong_step_is_refuted_and_the_others_are_proved() {
    let run = check(&narrow_index(), "instcombine,dce,scalarizer", &["--json"]).exits(1);
    let expected = [
        "insert 1 instcombine proved",
        "insert 3 scalarizer refuted",
        "twice 4 instcombine proved",
    ];
    assert_eq!(rows(&run.json(), &["function", "step", "pass", "verdict"]), expected);
    assert_eq!(run.json()[1]["reduced"], "a.insert.3-scalarizer.little.ll");
}

#[test]
#[ignore = "needs opt-22"]
fn what_takes_a_whole_module_is_counted_and_named_and_never_refuted() {
    let sandbox = Sandbox::new();
    insta::assert_snapshot!(check(sandbox.write("a.ll", CALLS), PIPELINE, &[]).exits(3).stdout);
    for passes in ["ipsccp", "function(dce),ipsccp,instcombine"] {
        let run = sandbox.irlaw(&["check", "a.ll", "--opt=opt-22", "--passes", passes]).exits(3);
        run.says("unsupported: @helper").says("may rest on the function's callers, by `ipsccp`");
    }
}

#[test]
#[ignore = "needs opt-22"]
fn a_large_module_gives_the_same_steps_from_as_few_runs() {
    let steps = |text: String| {
        let sandbox = Sandbox::new();
        sandbox.write("a.ll", text).install("counted", "echo \"$*\" >>runs; exec opt-22 \"$@\"");
        let run = check(&sandbox, "O2", &["--json", "--opt=./counted"]);
        let runs = sandbox.read("runs");
        assert_eq!(runs.matches("-print-after").count(), 1, "{runs}");
        (
            rows(&run.json(), &["function", "step", "pass", "verdict"]),
            runs.matches("-passes=").count(),
        )
    };
    let (small, large) =
        (steps(CALLS.into()), steps(CALLS.to_owned() + &"; filler\n".repeat(5000)));
    assert!(small.0.iter().any(|row| row.contains("loop-deletion proved")), "{small:?}");
    assert_eq!((&small.0, small.1, large.1), (&large.0, 1, 2));
}

#[test]
#[ignore = "needs opt-22"]
fn a_change_that_no_dump_shows_is_a_step_too() {
    let sandbox = narrow_index();
    sandbox.install("bent", BENT);
    let run = check(&sandbox, "instcombine", &["--opt=./bent", "--json", "--func=insert"]).exits(1);
    assert_eq!(rows(&run.json(), &["pass", "verdict"]), ["instcombine proved", "(output) refuted"]);
}

#[test]
#[ignore = "needs opt-22"]
fn no_function_is_proved_if_opt_does_not_finish() {
    let run = check(&narrow_index(), "instcombine,trigger-crash-function", &[]).exits(2);
    let run =
        run.says("in step 2, `trigger-crash-function`").says("crashed").says("proved: @insert");
    let totals = run.stdout.lines().find(|line| line.starts_with("functions")).unwrap();
    assert_eq!(Vec::from_iter(totals.split_whitespace())[1..6], ["2", "0", "0", "0", "2"]);
}

const COUNTER: &str = "
@count = internal unnamed_addr global i8 0

define i8 @bump(ptr %p, i1 %index) {
  store i8 1, ptr @count
  store i8 2, ptr %p
  %old = load i8, ptr @count
  ret i8 %old
}
";

#[test]
#[ignore = "needs opt-22"]
fn a_function_pass_may_know_that_no_pointer_reaches_a_variable() {
    let wrong = "%v = insertelement <3 x i8> zeroinitializer, i8 %old, i1 %index
                 %last = extractelement <3 x i8> %v, i32 2\n ret i8 %last";
    for (text, passes, status) in [
        (COUNTER.into(), "require<globals-aa>,gvn", 3),
        (COUNTER.into(), "require<globals-aa>,function(gvn)", 3),
        (COUNTER.replace("ret i8 %old", wrong), "require<globals-aa>,scalarizer", 1),
        (
            COUNTER.replace("ret i8 %old", wrong).replace("i8 @bump", r#"internal i8 @"(f)""#),
            "scalarizer",
            1,
        ),
    ] {
        let sandbox = Sandbox::new();
        check(sandbox.write("a.ll", text), passes, &[]).exits(status);
        let ends = ["check", "a.ll", "--opt=opt-22", "--reduce-timeout=0", "--passes", passes];
        let cause = if status == 3 { "what the module does with @count" } else { "`scalarizer`" };
        sandbox.irlaw(&ends).exits(status).says(cause);
    }
}

#[test]
#[ignore = "needs opt-22"]
fn functions_that_are_merged_into_an_alias_are_not_refuted() {
    let own = |name| {
        format!(
            "define void @{name}(ptr %p) unnamed_addr {{\n store ptr @{name}, ptr %p\n ret void\n}}\n"
        )
    };
    let (sandbox, aliases) = (Sandbox::new(), "--opt-arg=-mergefunc-use-aliases");
    check(sandbox.write("a.ll", own("g") + &own("h")), "mergefunc", &[aliases])
        .exits(3)
        .says("alias of");
    sandbox.irlaw(&["check", "a.ll", "--opt=opt-22", "--passes=mergefunc", aliases]).exits(3);
}

#[test]
fn an_old_opt_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.install("opt-17", "exit 1");
    check(&sandbox, "gvn", &["--opt=./opt-17"]).exits(2).says("needs opt 22 or later");
}

#[test]
#[ignore = "needs opt-22"]
fn a_step_that_outgrows_its_memory_is_unknown_and_the_run_goes_on() {
    let cancel = |name: &str, width: u32| {
        format!(
            "define i{width} @{name}(i{width} noundef %x, i{width} noundef %y) {{
               %p = mul nuw i{width} %x, %y
               %q = udiv i{width} %p, %y
               ret i{width} %q
             }}\n"
        )
    };
    let sandbox = Sandbox::new();
    for (width, limit) in [(320, None), (64, Some("--max-memory=5"))] {
        sandbox.write("a.ll", cancel("wide", width) + &cancel("narrow", 3));
        let flags = Vec::from_iter(["--timeout=600", "--jobs=1"].into_iter().chain(limit));
        let run = check(&sandbox, "instcombine", &flags).exits(3);
        run.says("@wide in a.ll (step 1, instcombine): out of memory").says("proved: @narrow");
    }
}
