//! `hints audit BEFORE AFTER`, on modules that stand for the work of a pass.

use super::module;
use crate::support::{Run, Sandbox};

fn audit(before: &str, after: &str, flags: &[&str]) -> Run {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.ll", before)
        .write("b.ll", after)
        .irlaw(&[&["hints", "audit", "a.ll", "b.ll"], flags].concat())
}

/// A function of loops in a row. Each is a header, the parameter that it fills, a step, and hints.
/// It stores once for each unit of its step.
fn loops(all: &[(&str, &str, u32, &str)]) -> String {
    let (mut text, mut ids, mut from) = (
        "define void @f(ptr %a, ptr %b, i64 %n) {\nentry:\n".to_owned(),
        String::new(),
        "entry".to_owned(),
    );
    for (k, (header, array, step, hints)) in all.iter().enumerate() {
        let stores = format!("  store i8 7, ptr %p.{header}\n").repeat(*step as usize);
        text += &format!(
            "  br label %{header}\n{header}:\n  %i.{header} = phi i64 [ 0, %{from} ], [ %j.{header}, %{header} ]\n  \
             %p.{header} = getelementptr i8, ptr %{array}, i64 %i.{header}\n{stores}  %j.{header} = add i64 %i.{header}, {step}\n  \
             %c.{header} = icmp ult i64 %j.{header}, %n\n  br i1 %c.{header}, label %{header}, label %after.{header}, !llvm.loop !{k}\nafter.{header}:\n"
        );
        ids += &format!(
            "!{k} = distinct !{{!{k}{}{}}}\n",
            if hints.is_empty() { "" } else { ", " },
            hints.replace('@', "llvm.loop.")
        );
        from = format!("after.{header}");
    }
    format!("{text}  ret void\n}}\n{ids}")
}

const NO_UNROLL: &str = r#"!{!"@unroll.disable"}"#;
const TWICE: &str = r#"!{!"@unroll.count", i32 2}"#;
const PROGRESS: &str = r#"!{!"@mustprogress"}"#;

/// Each hint as `hint: fate`.
fn fates(before: &str, after: &str, status: i32) -> Vec<String> {
    let loops = audit(before, after, &["--json"]).exits(status).json();
    let hints = loops.iter().flat_map(|it| it["hints"].as_array().unwrap());
    hints.map(|it| format!("{}: {}", it["hint"], it["fate"]).replace('"', "")).collect()
}

#[test]
fn a_hint_is_kept_dropped_or_gone_whatever_its_loop_is_called() {
    let before = loops(&[("x", "a", 1, NO_UNROLL), ("y", "b", 1, PROGRESS)]);
    let swapped = |first| loops(&[("v", "b", 1, PROGRESS), ("w", "a", 1, first)]);
    assert_eq!(
        fates(&before, &swapped(NO_UNROLL), 0),
        ["unroll.disable: kept", "mustprogress: kept"]
    );
    assert_eq!(fates(&before, &swapped(""), 1), ["unroll.disable: dropped", "mustprogress: kept"]);
    assert_eq!(
        fates(&before, &loops(&[("w", "b", 1, PROGRESS)]), 0),
        ["unroll.disable: gone", "mustprogress: kept"]
    );
    audit(&before, &swapped(""), &[]).says("@f %w: unroll SuppressedByUser -> Unspecified");
}

#[test]
fn each_clone_is_owed_the_hint() {
    let cloned = |second| loops(&[("x", "a", 1, NO_UNROLL), ("x.us", "a", 1, second)]);
    let before = loops(&[("x", "a", 1, NO_UNROLL)]);
    audit(&before, &cloned(NO_UNROLL), &[]).exits(0);
    audit(&before, &cloned(""), &[]).exits(1).says("`unroll.disable`: @f %x.us lacks it");
}

#[test]
fn a_hint_on_another_loop_has_leaked() {
    let before = loops(&[("x", "a", 1, NO_UNROLL), ("y", "b", 1, "")]);
    audit(&before, &loops(&[("y", "b", 1, NO_UNROLL)]), &[])
        .exits(1)
        .says("leaked     `unroll.disable`, from @f %x to @f %y");
    audit(&before, &loops(&[("x", "a", 1, NO_UNROLL), ("y", "b", 1, PROGRESS)]), &[]).exits(0);
}

#[test]
fn unrolling_consumes_its_own_hints_and_owes_the_rest_and_a_mark() {
    let before = loops(&[("x", "a", 1, &format!("{TWICE}, {PROGRESS}"))]);
    let unrolled = |hints: &str| loops(&[("x", "a", 2, hints), ("x.epil", "a", 1, "")]);
    let [consumed, kept] = ["unroll.count, i32 2: consumed", "mustprogress: kept"];
    assert_eq!(fates(&before, &unrolled(&format!("{PROGRESS}, {NO_UNROLL}")), 0), [consumed, kept]);
    assert_eq!(fates(&before, &unrolled(NO_UNROLL), 1), [consumed, "mustprogress: dropped"]);
    assert_eq!(fates(&before, &unrolled(PROGRESS), 1), [consumed, kept, "unroll.disable: dropped"]);
    assert_eq!(
        fates(&before, &loops(&[("x", "a", 1, PROGRESS)]), 1),
        ["unroll.count, i32 2: dropped", kept]
    );
}

#[test]
fn a_followup_is_owed_to_its_own_loop_and_to_no_other() {
    let before = loops(&[(
        "x",
        "a",
        1,
        &format!(r#"{TWICE}, !{{!"@unroll.followup_unrolled", {PROGRESS}}}"#),
    )]);
    let unrolled = |main, rest| loops(&[("x", "a", 2, main), ("x.epil", "a", 1, rest)]);
    audit(&before, &unrolled(PROGRESS, ""), &[]).exits(0).says("as unroll.remainder");
    audit(&before, &unrolled("", ""), &[]).exits(1).says("`mustprogress`: @f %x is owed it");
    audit(&before, &unrolled(PROGRESS, PROGRESS), &[]).exits(1).says("leaked     `mustprogress`");
}

#[test]
fn a_forced_transformation_is_missed_and_a_suppressed_one_is_a_fault() {
    let forced = module(&["vectorize.enable, i1 true"]);
    let found = audit(&forced, &forced, &["--json"]).exits(0).json().remove(0);
    assert_eq!(found["after"][0]["missed"][0], "vectorize");
    for hint in [NO_UNROLL, r#"!{!"@disable_nonforced"}"#] {
        audit(&loops(&[("x", "a", 1, hint)]), &loops(&[("x", "a", 4, hint)]), &[])
            .exits(1)
            .says("unroll was ruled out");
    }
}

#[test]
fn twins_that_cannot_be_told_apart_are_not_guessed() {
    let before = loops(&[("x", "a", 1, NO_UNROLL), ("y", "a", 1, PROGRESS)]);
    audit(&before, &loops(&[("z", "a", 1, "")]), &[]).exits(3).says("may come from @f %x or @f %y");
}

#[test]
fn bad_usage_and_endless_followups_get_an_answer() {
    let sandbox = Sandbox::new();
    let endless = module(&["unroll.followup_all, !1, !1, !1"]);
    sandbox
        .write("a.ll", &endless)
        .irlaw(&["hints", "audit", "a.ll"])
        .exits(2)
        .says("give two modules");
    audit(&endless, &endless, &[]).exits(0).says("1 hint: 1 kept");
    audit(&endless, "define void @f(", &[]).exits(2).says("b.ll:1:");
}

#[test]
fn a_mark_alone_consumes_nothing_and_a_hidden_hint_is_dropped() {
    let changed = |before: &[&str], after: &[&str]| fates(&module(before), &module(after), 1);
    assert_eq!(
        changed(&["vectorize.width, i32 4"], &["isvectorized, i32 1"]),
        ["vectorize.width, i32 4: dropped"]
    );
    assert_eq!(
        changed(&["unroll.count, i32 2"], &["unroll.count, i32 8", "unroll.count, i32 2"]),
        ["unroll.count, i32 2: dropped"]
    );
}

#[test]
fn a_renamed_function_is_followed_only_where_that_is_clear() {
    let two = |[a, b]: [&str; 2], hint| {
        let second = loops(&[("x", "b", 1, hint)]).replace("@f", b).replace("!0", "!1");
        loops(&[("x", "a", 1, PROGRESS)]).replace("@f", a) + &second
    };
    assert_eq!(
        fates(&two(["@a", "@b"], NO_UNROLL), &two(["@c", "@d"], ""), 1),
        ["mustprogress: kept", "unroll.disable: dropped"]
    );
    assert_eq!(
        fates(&loops(&[("x", "a", 1, NO_UNROLL)]), &module(&[]).replace("@f", "@g"), 3),
        ["unroll.disable: unmatched"]
    );
}

#[test]
fn two_dialects_are_refused() {
    audit(&module(&["vectorize.enable, i1 false"]), &module(&["vectorize.disable"]), &[])
        .exits(2)
        .says("hints diff");
}
