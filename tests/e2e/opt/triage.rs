//! What a refutation rests on, `--report` and `--known`.

use super::{report, rows};
use crate::support::{Sandbox, irlaw, irlaw_on, root};

fn pair(suffix: &str, parameters: &str, [src, tgt]: [&str; 2]) -> String {
    let function =
        |name, body| format!("define i8 @{name}{suffix}({parameters}) {{\n{body}\nret i8 %r\n}}\n");
    function("src", src) + &function("tgt", tgt)
}

#[test]
fn the_flags_that_are_named_rule_the_refutation_out() {
    for (bodies, needs) in [
        (["%r = mul i8 %x, 2", "%r = add i8 %x, %x"], "undef"),
        (["%r = and i8 0, 0", "%r = and i8 %x, 0"], "poison"),
        (["%r = freeze i8 %x", "%r = or i8 %x, 0"], "undef or poison"),
        (["%r = mul i8 %x, 3", "%r = add i8 %x, %x"], "nothing"),
    ] {
        let text = pair("", "i8 %x", bodies);
        let line = &irlaw_on(&text, &["check", "-", "--json"]).exits(1).json()[0];
        assert_eq!(line["triage"]["needs"], needs);
        let flags = line["triage"]["ruled_out_by"].as_array().unwrap().iter();
        let flags = Vec::from_iter(flags.map(|flag| flag.as_str().unwrap()));
        irlaw_on(&text, &[&["check", "-"], &flags[..]].concat()).exits(i32::from(flags.is_empty()));
        irlaw_on(&text, &["check", "-"]).says(&flags.join(" ")).says("note: this needs");
    }
}

#[test]
fn each_fault_of_llvm_is_named_only_where_it_is_the_only_cause() {
    let lines = irlaw(&["check", "examples/llvm", "--json"]).exits(1).json();
    assert_eq!(lines.len(), 8);
    for line in lines {
        let (file, name) = (line["file"].as_str().unwrap(), line["triage"]["llvm_fault"].as_str());
        assert_eq!(file, format!("examples/llvm/{}.ll", name.unwrap_or("none")));
        // The target also does something else that is wrong.
        let text = std::fs::read_to_string(root().join(file)).unwrap();
        let (front, back) = text.rsplit_once("  ret ").unwrap();
        let worse = format!("@other = global i8 0\n{front}  store i8 1, ptr @other\n  ret {back}");
        let line = &irlaw_on(&worse, &["check", "-", "--json"]).exits(1).json()[0];
        assert!(line["triage"]["llvm_fault"].is_null(), "{line}");
    }
}

#[test]
fn a_new_fault_that_looks_like_a_known_one_gets_no_name() {
    let lines = irlaw(&["check", "tests/cases/triage/lookalikes.ll", "--json"]).exits(1).json();
    assert_eq!(rows(&lines, &["verdict", "triage/llvm_fault"]), ["refuted null"; 4]);
}

#[test]
#[ignore = "needs opt-22"]
fn a_known_fault_is_named_in_the_other_forms_that_opt_gives_it() {
    let (sandbox, file) = (Sandbox::new(), root().join("tests/cases/triage/variants.ll"));
    let flags = ["--run-lines", "--opt=opt-22", "--reduce-timeout=0", "--json", "--report=r"];
    let check = |more: &[&str]| {
        sandbox.irlaw(&[&["check", file.to_str().unwrap()], &flags[..], more].concat())
    };
    let mut lines = check(&[]).exits(1).json();
    lines.retain(|line| line["verdict"] == "refuted");
    assert_eq!(lines.len(), 5);
    assert_eq!(rows(&lines, &["triage/llvm_fault"]), rows(&lines, &["function"]));
    assert!(check(&["--known=r"]).json().iter().all(|line| line["known"] != false));
}

#[test]
fn only_new_refutations_set_the_status() {
    let sandbox = Sandbox::new();
    let (undef, wrong) =
        (["%r = mul i8 %x, 2", "%r = add i8 %x, %x"], ["%r = mul i8 %x, 2", "%r = or i8 %x, 1"]);
    sandbox.write("old/a.ll", pair("", "i8 %x", undef));
    sandbox.irlaw(&["check", "old/a.ll", "--report", "r"]).exits(1);
    let check = |file: &str, text: String| {
        sandbox.write(file, text).irlaw(&["check", file, "--known", "r"])
    };
    check("old/a.ll", pair("", "i8 %x", undef)).exits(0).says("refuted: @src").says("(known)");
    check("moved/a.ll", pair("", "i8 %x", undef).replace('\n', "\r\n")).exits(0);
    check("old/b.ll", pair("", "i8 %x", undef)).exits(1);
    check("unlike/a.ll", pair("", "i8 %x, i8 %y", undef)).exits(1);
    check("old/a.ll", pair("", "i8 %x", wrong)).exits(1);
    check("old/a.ll", pair("", "i8 %x", [undef[0], "%r = add nuw i8 %x, %x"])).exits(1);
    let both = pair("", "i8 %x", undef) + &pair("2", "i8 %x", undef);
    check("old/a.ll", both).exits(1).says("2 refuted; 1 known refutation");

    // What `--json` printed before it had a version.
    let old = r#"{"file":"old/a.ll","function":"src","verdict":"refuted","endian":"little"}"#;
    sandbox.write("r", format!("\u{feff}{old}\r\n\r\n"));
    check("old/a.ll", pair("", "i8 %x", undef)).exits(0);
    for (bad, cause) in
        [("{\"file\":", "not an object"), (r#"{"verdict":"","version":2}"#, "later release")]
    {
        sandbox.write("r", format!("{old}\n{bad}"));
        check("old/a.ll", pair("", "i8 %x", undef)).exits(2).says("r:2:1").says(cause);
    }
}

#[test]
fn many_processes_append_whole_lines_to_one_report() {
    let sandbox = Sandbox::new();
    let bodies = ["%r = mul i8 %x, 2", "%r = or i8 %x, 1"];
    sandbox
        .write("a.ll", String::from_iter((0..40).map(|it| pair(&it.to_string(), "i8 %x", bodies))));
    let printed = sandbox.irlaw(&["check", "a.ll", "--json", "--report=one"]).exits(1).stdout;
    assert_eq!(sandbox.read("one"), printed);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| sandbox.irlaw(&["check", "a.ll", "--report=all"]).exits(1));
        }
    });
    assert_eq!(rows(&report(&sandbox, "all"), &["verdict"]), ["refuted"; 320]);
}

#[test]
fn an_alias_stands_for_its_function() {
    let (right, wrong) =
        (["%r = mul i8 %x, 2", "%r = shl i8 %x, 1"], ["%r = mul i8 %x, 2", "%r = or i8 %x, 1"]);
    let aliases =
        "@tgt_same = alias i8 (i8), ptr @src_same\n@src_other = alias i8 (i8), ptr @src\n";
    let text = pair("", "i8 %x", right)
        + &pair("_same", "i8 %x", right).replace("@tgt_same", "@spare")
        + &pair("_other", "i8 %x", wrong).replace("@src_other", "@unused")
        + aliases;
    let run = irlaw_on(&text, &["check", "-", "--json"])
        .exits(1)
        .says("@tgt_same is an alias of @src_same");
    let expected = ["src tgt proved", "src_same tgt_same proved", "src_other tgt_other refuted"];
    assert_eq!(rows(&run.json(), &["function", "target_function", "verdict"]), expected);

    let sandbox = Sandbox::new();
    let merged = pair("", "i8 %x", wrong).replace("@src", "@f").replace("@tgt", "@g");
    sandbox.write("before.ll", &merged);
    sandbox.write("after.ll", merged.replace("@g", "@gone") + "@g = alias i8 (i8), ptr @f\n");
    let run = sandbox.irlaw(&["check", "before.ll", "after.ll"]).exits(1);
    run.says("refuted: @g in before.ll").says("1 function with no partner");
    for (file, aliasee) in [("before.ll", "f"), ("after.ll", "g")] {
        sandbox.write(file, format!("{merged}@a = alias i8 (i8), ptr @{aliasee}\n"));
    }
    sandbox.irlaw(&["check", "before.ll", "after.ll"]).exits(1).says("refuted: @a in");
}
