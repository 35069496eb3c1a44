//! What a certificate says that each verdict rests on.

use super::contents;
use crate::support::{Run, Sandbox, root};
use serde_json::Value;

/// The run of `check` on `text`, and that of `recheck --json` on its certificate.
fn certify(text: &str, flags: &[&str]) -> (Run, Run) {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", text);
    let check = sandbox.irlaw(&[&["check", "a.ll", "--certificate", "out"], flags].concat());
    (check, sandbox.irlaw(&["recheck", "out", "--json"]))
}

fn ground(recheck: Run) -> (Value, Value) {
    let found = recheck.exits(0).json().remove(0);
    (found["pairs"][0]["rests_on"].clone(), found["proofs"].clone())
}

fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}

#[test]
fn a_trivial_cnf_is_no_proof_and_a_raw_formula_has_one() {
    let text = read("examples/first-lane.ll");
    assert_eq!(ground(certify(&text, &[]).1), ("simplifier".into(), 0.into()));
    assert_eq!(ground(certify(&text, &["--unsimplified"]).1), ("raw-formula".into(), 1.into()));
    let same = "define i8 @src() { ret i8 1 }\ndefine i8 @tgt() { ret i8 1 }";
    assert_eq!(ground(certify(same, &["--unsimplified"]).1), ("identity".into(), 0.into()));
    assert_eq!(ground(certify(super::PAIRS, &[]).1), ("simplifier-and-proof".into(), 1.into()));
}

#[test]
fn the_sources_choices_need_no_outside_solver() {
    for name in ["lane-by-shift-frozen", "reverse-is-bswap", "i9-copied-by-memcpy"] {
        let text = read(&format!("tests/cases/vectors/{name}.ll"));
        assert_eq!(ground(certify(&text, &["--unsimplified"]).1).0, "raw-formula", "{name}");
    }
}

#[test]
fn an_induction_has_no_raw_formula_and_says_so() {
    let function = |name: &str, step: &str| {
        format!(
            "define i8 @{name}(i8 noundef %n) {{\ne:\nbr label %l\nl:\n%i = phi i8 [0, %e], [%j, %l]\n\
             %j = {step}\n%c = icmp ult i8 %j, %n\nbr i1 %c, label %l, label %x\nx:\nret i8 %j\n}}\n"
        )
    };
    let text = function("src", "add i8 %i, 1") + &function("tgt", "sub i8 %i, -1");
    let (check, recheck) = certify(&text, &["--unsimplified"]);
    check.exits(0).says("rests on the simplifier, since the raw formula got no proof");
    assert!(ground(recheck).0.as_str().unwrap().starts_with("simplifier"));
}

#[test]
fn a_folder_with_an_unknown_is_not_accepted() {
    let text = super::PAIRS.to_owned()
        + "define i8 @src9() {\n%r = va_arg ptr null, i8\nret i8 %r\n}\ndefine i8 @tgt9() { ret i8 1 }";
    let found = certify(&text, &[]).1.exits(3).json().remove(0);
    assert_eq!([&found["standing"], &found["pairs"][2]["rests_on"]], ["partly checked", "nothing"]);
}

#[test]
fn the_budget_sets_the_sizes_and_the_manifest_cannot_claim_more() {
    let sandbox = Sandbox::new();
    let reach = |budget| {
        let flags = ["--unsimplified", "--budget", budget, "--json", "--out", "out"];
        let run =
            sandbox.irlaw(&[&["prove", "lane-zero-is-least-significant"], &flags[..]].concat());
        run.exits(0).json()[0]["configurations"][0]["up_to"].as_i64()
    };
    assert!(matches!((reach("1000000"), reach("3000"), reach("0")), (None, Some(9..16), Some(8))));
    let says = "proved for little with N and M up to 8, and rests on a checked proof of the raw";
    sandbox.irlaw(&["recheck", "out"]).exits(0).says(says);
    assert!(sandbox.read("out/results.md").contains(says));
    for (index, level) in [(0, 2), (1, 9)] {
        let claim = |it: &mut Value| it["laws"][0]["results"][0]["levels"][index] = level.into();
        super::tampering::recheck(&super::tampering::forged(contents(&sandbox.path("out")), claim))
            .exits(1);
    }
}

#[test]
fn a_raw_formula_refutes_no_pair_that_holds_at_another_address() {
    let text = "define i1 @src(ptr noundef %p) {\n%a = alloca i32\n%c = icmp eq ptr %a, %p\nret i1 %c\n}\n\
                define i1 @tgt(ptr noundef %p) { ret i1 false }";
    let (check, recheck) = certify(text, &["--unsimplified"]);
    check.exits(0);
    assert_eq!(recheck.json()[0]["pairs"][0]["verdict"], "proved");
}
