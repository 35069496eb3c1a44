use super::{hints, module, module_with};

/// Each finding as `severity code`, after a check that it has a fix.
fn found(text: &str, dialect: &str) -> Vec<String> {
    let run = hints(text, &format!("lint --json --dialect {dialect}"));
    let findings = run.json();
    assert!(findings.iter().all(|finding| finding["fix"] != "" && finding["line"].is_u64()));
    run.exits(findings.iter().any(|finding| finding["severity"] == "error").into());
    findings
        .iter()
        .map(|it| format!("{} {}", it["severity"], it["code"]).replace('"', ""))
        .collect()
}

#[test]
fn each_kind_of_bad_hint_has_its_code() {
    let cases: [(&[&str], &str); 17] = [
        (&["vectorize.enable, i1 true"], "error rejected"),
        (&["unroll.followup_all, !{!\"@distribute.enable\", i1 true}"], "error rejected"),
        (&["estimated_trip_count, i64 3"], "error rejected"),
        (&["unroll.count"], "error crash"),
        (&["vectorize.width, float 4.0"], "error crash"),
        (&["unroll.full, null"], "error crash"),
        (&["vectorize.width, i32 3"], "error ignored"),
        (&["interleave.count, i32 32"], "error ignored"),
        (&["!\"@unroll.full\""], "error ignored"),
        (&["llvm.vectorizer.width, i32 4"], "error ignored"),
        (&["unroll.followup_all, !{!{}, !{!\"@unroll.full\"}}"], "error ignored"),
        (&["unroll.disable, i1 true"], "warning operand"),
        (&["vectorise.enable"], "error unknown-name"),
        (&["made.up.by.a.fork"], "warning unknown-name"),
        (&["unroll.disable", "unroll.count, i32 4"], "error conflict"),
        (&["vectorize.width, i32 4", "vectorize.width, i32 8"], "error conflict"),
        (&["unroll.full", "unroll.full"], "warning duplicate"),
    ];
    for (list, expected) in cases {
        assert_eq!(found(&module(list), "llvm24"), [expected], "{list:?}");
    }
}

#[test]
fn good_hints_and_those_of_other_tools_pass() {
    let list = [
        "mustprogress",
        "vectorize.enable",
        "vectorize.width, i32 8",
        "unroll.count, i32 2",
        "pipeline.disable, i1 true",
        "!\"julia.simdloop\"",
    ];
    assert_eq!(found(&module(&list), "llvm24"), [""; 0]);
}

#[test]
fn finds_ids_that_llvm_does_not_see() {
    let good = module(&["unroll.full"]);
    assert_eq!(
        found(&module_with("!0 = !{!{!\"@unroll.full\"}}"), "llvm24"),
        ["error no-self-reference"]
    );
    assert_eq!(
        found(&good.replace("br label %loop", "br label %loop, !llvm.loop !0"), "llvm24"),
        ["warning not-on-latch"]
    );
    let on_the_exit = good
        .replace(
            "label %loop, !llvm.loop !0",
            "label %back, !llvm.loop !0\nback:\n  br label %loop",
        )
        .replace("%next, %loop", "%next, %back");
    assert_eq!(found(&on_the_exit, "llvm24"), ["error not-on-latch"]);
    let two_latches = good
        .replace("[ 0, %entry ]", "[ 0, %entry ], [ 0, %exit ]")
        .replace("ret void", "br label %loop");
    assert_eq!(found(&two_latches, "llvm24"), ["error latches-differ"]);
}

#[test]
fn a_finding_has_a_caret_and_a_fix() {
    hints(&module(&["unrol.count, i32 4"]), "lint")
        .exits(1)
        .says("error[unknown-name]: LLVM has no loop hint `llvm.loop.unrol.count`")
        .says("<stdin>:18:6")
        .says("^^^^")
        .says("did you mean `llvm.loop.unroll.count`?");
    hints(&module(&["vectorize.enable, i1 false"]), "lint --dialect llvm24")
        .says("write `!{!\"llvm.loop.vectorize.disable\"}`");
}

#[test]
fn sarif_names_the_rule_and_the_place() {
    let log = hints(&module(&["vectorize.width, i32 3"]), "lint --sarif").exits(1).json().remove(0);
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    assert_eq!(log["version"], "2.1.0");
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == result["ruleId"])
    );
    assert_eq!(result["locations"][0]["physicalLocation"]["region"]["startLine"], 18);
}

#[test]
fn what_does_no_harm_is_a_warning() {
    assert_eq!(found(&module(&["vectorize.enable, i32 1"]), "llvm23"), ["warning operand"]);
    assert_eq!(found(&module(&["licm_versioning.disable, i32 0"]), "llvm23"), ["warning ignored"]);
    assert_eq!(found(&module_with("!0 = !{}"), "llvm23"), ["warning no-self-reference"]);
    assert_eq!(found(&module(&["isvectorized.tailfoldingstyle, !\"evl\""]), "llvm23"), [""; 0]);
}
