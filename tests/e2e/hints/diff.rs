use super::module;
use crate::support::{Run, Sandbox};

fn diff(before: &str, after: &str, flags: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.ll", before)
        .write("b.ll", after)
        .irlaw(&[&["hints", "diff", "a.ll", "b.ll"], flags].concat())
}

#[test]
fn a_right_migration_passes_in_both_directions_with_a_note() {
    let old = module(&["vectorize.enable, i1 true", "distribute.enable, i1 false"]);
    let new = module(&["distribute.disable", "vectorize.enable"]);
    diff(&old, &new, &[]).exits(0).says("note: @f %loop: the distribute mode changes");
    diff(&new, &old, &[]).exits(0).says("as the RFC intends");
}

#[test]
fn names_each_mode_that_changed() {
    let run =
        diff(&module(&["vectorize.enable, i1 false"]), &module(&["vectorize.enable"]), &["--json"])
            .exits(1);
    let change = &run.json()[0]["changes"][0];
    assert_eq!(
        [&change["what"], &change["before"], &change["after"]],
        ["vectorize", "SuppressedByUser", "ForcedByUser"]
    );
}

#[test]
fn finds_what_was_lost_forgotten_or_changed_in_a_followup() {
    let flags = ["--from", "llvm23", "--to", "llvm24"];
    let changed =
        |before: &[&str], after: &[&str]| diff(&module(before), &module(after), &flags).exits(1);
    changed(&["mustprogress"], &[]).says("`mustprogress` is gone");
    changed(&["unroll.count, i32 4"], &["unroll.count, i32 8"]).says("count changes from 4 to 8");
    changed(&["distribute.enable, i1 false"], &[]).says("own switch changes from off to unset");
    let followup = ["unroll.followup_all, !{!\"@vectorize.enable\", i1 false}"];
    changed(&followup, &followup).says("the verifier rejects");
    changed(&followup, &["unroll.followup_all, !{!\"@vectorize.enable\"}"])
        .says("in unroll.followup_all");
    changed(&followup, &[]).says("the followup is gone");
    diff(&module(&[]), "define void @f() {\n  ret void\n}", &flags)
        .exits(1)
        .says("@f %loop: the loop is gone");
}

#[test]
fn a_loop_is_followed_through_new_names() {
    let renamed = |hints| {
        module(hints).replace("%loop", "%body").replace("loop:", "body:").replace("@f", "@g")
    };
    diff(&module(&["unroll.disable"]), &renamed(&["unroll.disable"]), &[]).exits(0);
    diff(&module(&["unroll.disable"]), &renamed(&[]), &[])
        .exits(1)
        .says("@g %body: the unroll mode changes");
}

#[test]
fn sees_which_accesses_are_parallel() {
    let parallel = |listed: &str, load: &str, store: &str| {
        let text = module(&[&format!("parallel_accesses, {listed}")])
            + "!7 = distinct !{}\n!8 = distinct !{}\n!9 = !{!7, !8}\n";
        text.replace("load i32, ptr %p", &format!("load i32, ptr %p, !llvm.access.group {load}"))
            .replace("%w, ptr %p", &format!("%w, ptr %p, !llvm.access.group {store}"))
    };
    let whole = parallel("!7", "!7", "!7");
    diff(&whole, &parallel("!8", "!9", "!8"), &[]).exits(0);
    diff(&whole, &parallel("!8", "!7", "!7"), &[]).exits(1).says("for 2 accesses is gone");
    diff(&parallel("!7", "!7", "!8"), &whole, &[]).exits(1).says("for 1 access is new");
}
