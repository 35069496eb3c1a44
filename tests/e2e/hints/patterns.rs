//! FileCheck patterns, through `hints migrate`. In each, `@` stands for `llvm.loop.`.

use crate::support::{Run, Sandbox};

fn migrated(lines: &str, flags: &str) -> (String, Run) {
    let sandbox = Sandbox::new();
    sandbox.write("t.c", lines.replace('@', "llvm.loop."));
    let run = sandbox
        .irlaw(&Vec::from_iter("hints migrate t.c --write".split(' ').chain(flags.split(' '))));
    (sandbox.read("t.c").replace("llvm.loop.", "@"), run.exits(0))
}

const FORWARD: &str = "--from llvm23 --to llvm24";

#[test]
fn a_pattern_with_one_right_answer_gets_it_once() {
    for (old, new) in [
        (r#"// CHECK: !{!"@vectorize.enable", i1 true}"#, r#"// CHECK: !{!"@vectorize.enable"}"#),
        (r#"! A-NOT: "@distribute.enable", i1 false"#, r#"! A-NOT: "@distribute.disable""#),
        (r#"# A-NOT: @vectorize.enable", i1 true"#, r#"# A-NOT: @vectorize.enable"}"#),
        (r#"// A: @vectorize.enable", i1 true{{.*}}"#, r#"// A: @vectorize.enable"}"#),
        (r#"// A: @vectorize.enable"{{.+}}}"#, r#"// A: @vectorize.{{enable|disable}}"}"#),
        (
            "// A: @vectorize.enable\"\n// B-SAME: x\n// A-SAME: i1 0}",
            "// A: @vectorize.disable\"\n// B-SAME: x\n// A-SAME: }",
        ),
        ("f(); // A-NOT: @vectorize.enable", "f(); // A-NOT: @vectorize.{{enable|disable}}"),
        (
            r#"// A: @vectorize.enable", i1 {{true|false}}}"#,
            r#"// A: @vectorize.{{enable|disable}}"}"#,
        ),
        (r#"// A: {{.*}}predicate.enable",{{.*}}false}"#, r#"// A: {{.*}}predicate.disable"}"#),
        ("// A: @vectorize.enable{{.*}}i1 false", r#"// A: @vectorize.disable""#),
        (
            r#"// A: @{{vectorize|distribute}}.enable", i1 0}"#,
            r#"// A: @{{vectorize|distribute}}.disable"}"#,
        ),
        (
            "// A: !\"@vectorize.enable\"\n// A-SAME: , i1 false}",
            "// A: !\"@vectorize.disable\"\n// A-SAME: }",
        ),
        (
            "// A: !\"@vectorize.enable\", i1\n// A-SAME: true",
            "// A: !\"@vectorize.enable\"\n// A-SAME: }",
        ),
        (r#"// A: !"llvm.vectorizer.enable", i1 false}"#, r#"// A: !"@vectorize.disable"}"#),
        (
            "// RUN: FileCheck --check-prefix=avx\n// avx: @vectorize.enable\", i1 true}",
            "// RUN: FileCheck --check-prefix=avx\n// avx: @vectorize.enable\"}",
        ),
    ] {
        let (text, run) = migrated(old, FORWARD);
        assert_eq!(text, new);
        run.says("1 old spelling: 1 rewritten");
        assert_eq!(migrated(new, FORWARD).0, new);
    }
}

#[test]
fn any_other_is_listed() {
    for (line, code) in [
        (r#"// A: !{!"@vectorize.enable", i1 [[B:.*]]}"#, "check-line"),
        (r#"// A: !{!"@{{.*}}.enable", i1 false}"#, "check-line"),
        (r#"// A: !{!"@vectorize.{{.*}}", i1 true}"#, "check-line"),
        (r#"// A: {{llvm\.loop\.vectorize\.enable", i1 true}}"#, "check-line"),
        (r#"// A: {{vectorize.(enable|width)}}", i1 false"#, "check-line"),
        ("// A-NOT: distribute{{.*}}i1 false", "check-line"),
        ("// A: !\"@vectorize.en", "check-line"),
        ("// A: @vectorize\n// A-SAME: i1 false}", "check-line"),
        ("// A: @vectorize.enable\",\n// A-SAME: i1\n// A-SAME: false}", "check-line"),
        ("// A: @vectorize.enable\"\n// A-NOT: x\n// A-SAME: i1 false}", "check-line"),
        ("// A{LITERAL}: @vectorize.enable", "check-line"),
        ("// A: \"@vectorize.enable\"\n// B-SAME: i1 true", "check-line"),
        ("// RUN: grep '@vectorize.enable.*true' %t", "run-line"),
        (r#""!1 = !{!\"@vectorize.enable\", i1 true}\n""#, "embedded"),
    ] {
        let (text, run) = migrated(line, FORWARD);
        assert_eq!(text, line);
        run.says(&format!("t.c:1 ({code})")).says("0 rewritten, 1 left for a person");
    }
}

#[test]
fn what_keeps_its_meaning_is_left_in_silence() {
    let lines = "// CHECK: !{!\"@unroll.enable\"}\n// CHECK: @pipeline.disable\", i1 true\n\
                 // CHECK: -enable-foo true\n// CHECK: vectorize(enable)\n// CHECK: !\"other.enable\", i1 true\n";
    let (text, run) = migrated(lines, FORWARD);
    assert_eq!(
        [&*text, run.stderr.trim()],
        [lines, "0 files migrated, 1 unchanged, 0 refused: 1 in all"]
    );
}

#[test]
fn a_name_alone_follows_the_rest_of_its_file() {
    let (name, old, new) = (
        "// A-NOT: @vectorize.enable\n",
        "// B: @distribute.enable\", i1 true}\n",
        "// C: @distribute.disable\n",
    );
    assert!(migrated(&[name, old].concat(), "--to llvm24").0.contains("{{enable|disable}}"));
    assert!(!migrated(&[name, new].concat(), "--to llvm24").1.stderr.contains("t.c"));
    migrated(&[name, old, new].concat(), "--to llvm24").1.says("t.c:1 (check-line)");
    migrated(name, "--to llvm24").1.says("t.c:1 (name-only)");
}

#[test]
fn patterns_go_back() {
    let new = "// A: !{!\"@vectorize.{{enable|disable}}\"}\n// B-NOT: @distribute.disable\n";
    let old = "// A: !{!\"@vectorize.enable\", i1 {{true|false}}}\n// B-NOT: @distribute.enable\", i1 false\n";
    assert_eq!(migrated(new, "--to llvm23").0, old);
}

#[test]
fn a_sentence_with_a_name_in_it_is_only_listed() {
    let line = "// LLVM: @vectorize.enable is a boolean";
    let (text, run) = migrated(line, FORWARD);
    assert_eq!(text, line);
    run.says("a name that changes:\n  t.c:1");
}
