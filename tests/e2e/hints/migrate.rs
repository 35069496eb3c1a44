use super::{hints, module, module_with};
use crate::support::{Sandbox, root};

#[test]
fn a_module_comes_back_identical_from_every_dialect() {
    let original = std::fs::read_to_string(root().join("tests/cases/hints/ordinary.ll")).unwrap();
    for dialect in ["phase1", "phase2", "phase3", "llvm24", "final"] {
        let there =
            hints(&original, &format!("migrate --from llvm23 --to {dialect}")).exits(0).stdout;
        assert_ne!(there, original);
        assert_eq!(there.lines().count(), original.lines().count());
        assert!(!hints(&there, &format!("lint --dialect {dialect}")).stdout.contains("[rejected]"));
        assert_eq!(
            hints(&there, &format!("migrate --from {dialect} --to llvm23")).exits(0).stdout,
            original
        );
    }
}

#[test]
fn goes_to_the_fused_form_and_back() {
    let twins = module(&[
        "vectorize.disable",
        "unroll.disable",
        "unroll_and_jam.enable",
        "llvm.licm.disable",
    ]);
    let fused = module(&[
        "vectorize.enable, i1 false",
        "unroll.enable, i1 false",
        "unroll_and_jam.enable, i1 true",
        "llvm.licm.enable, i1 false",
    ]);
    assert_eq!(hints(&twins, "migrate --to fused").exits(0).stdout, fused);
    assert_eq!(hints(&fused, "migrate --to fused").exits(0).stdout, fused);
    assert_eq!(hints(&fused, "migrate --from fused --to llvm24").exits(0).stdout, twins);
}

#[test]
fn covers_followups_inline_nodes_and_old_names_and_keeps_every_other_byte() {
    let text = |a: &str, b: &str, c: &str, d: &str| {
        module_with(&format!(
            "!0 = distinct !{{!0,!{{ {a} }} , !1, !2, !3}} ; i1 true\n\
         !1 = !{{!\"@distribute.followup_all\", !{{!\"@unroll.followup_all\", !{{{b}}}}}}}\n\
         !2 = !{{{c}}}\n!3 = !{{{d}}}\n!4 = !{{!\"@pipeline.disable\", i1 true}}"
        ))
    };
    let old = text(
        "!\"@distribute.enable\" ,i1 1",
        "!\"@vectorize.predicate.enable\", i1 false",
        "!\"llvm.vectorizer.enable\", i1 true",
        "!\"llvm.vectorizer.unroll\", i32 2",
    );
    let new = text(
        "!\"@distribute.enable\"",
        "!\"@vectorize.predicate.disable\"",
        "!\"@vectorize.enable\"",
        "!\"@interleave.count\", i32 2",
    );
    assert_eq!(hints(&old, "migrate --to llvm24").exits(0).says("note[renamed]").stdout, new);
}

#[test]
fn a_trap_in_a_followup_is_refused_with_the_choices() {
    let text = module(&["unroll.followup_all, !{!\"@vectorize.disable\"}"]);
    hints(&text, "migrate --from llvm23 --to llvm24")
        .exits(1)
        .says("the vectorize mode changes from Unspecified to SuppressedByUser")
        .says("delete the hint (the meaning is kept)")
        .says("write just `vectorize.enable, i1 false`")
        .says("`--from llvm24`");
}

#[test]
fn updates_filecheck_lines_and_no_other_comment() {
    let text = |off: &str, on: &str| {
        module_with(&format!(
            "!0 = distinct !{{!0}}\n; CHECK: [[M]] = !{{!\"@vectorize.{off}}}\n;; AVX2-NEXT: ![[#N]] = !{{!\"@distribute.{on}}}\n\
         ; Note: clang wrote !{{!\"@vectorize.enable\", i1 true}}\n; RUN: grep '!\"@vectorize.enable\", i1 true'"
        ))
    };
    let (old, new) =
        (text("enable\", i1 false", "enable\", i1 true"), text("disable\"", "enable\""));
    assert_eq!(hints(&old, "migrate --to llvm24").exits(0).says("run-line").stdout, new);
    assert_eq!(hints(&new, "migrate --to llvm23").exits(0).stdout, old);
}

#[test]
fn an_attachment_in_a_comment_or_a_string_is_none() {
    let text = module(&["vectorize.enable, i1 true"])
        .replace("  ret void", "  ; br label %loop, !llvm.loop !9\n  call void asm \"\n!llvm.loop !9\", \"\"()\n  ret void");
    assert_eq!(
        hints(&text, "migrate --to llvm24").exits(0).stdout,
        text.replace(", i1 true}", "}")
    );
}

#[test]
fn in_a_folder_it_writes_what_it_can_and_leaves_the_rest() {
    let (sandbox, trap) = (Sandbox::new(), module(&["vectorize.enable, i32 2"]));
    let (old, new) = (module(&["vectorize.enable, i1 true"]), module(&["vectorize.enable"]));
    sandbox.write("t/a/good.ll", &old).write("t/trap.ll", &trap).write("t/notes.txt", &old);
    sandbox
        .irlaw(&["hints", "migrate", "t/a", "--to", "llvm24", "--check"])
        .exits(1)
        .says("good.ll: needs 1 edit");
    assert_eq!(sandbox.read("t/a/good.ll"), old);
    sandbox
        .irlaw(&["hints", "migrate", "t", "--to", "llvm24", "--write"])
        .exits(1)
        .says("1 file migrated, 0 unchanged, 1 refused");
    assert_eq!(
        [sandbox.read("t/a/good.ll"), sandbox.read("t/trap.ll"), sandbox.read("t/notes.txt")],
        [new, trap, old]
    );
    sandbox.irlaw(&["hints", "migrate", "t/a", "--to", "llvm24", "--check"]).exits(0);
}

#[test]
fn a_wrong_dialect_or_a_broken_file_is_not_migrated() {
    let text = module(&["vectorize.enable, i1 true"]);
    hints(&text, "migrate --from llvm24 --to llvm23").exits(1).says("this is not llvm24");
    hints(&text[..100], "migrate --to llvm24").exits(2).says("the file ends");
    hints(&module_with(""), "migrate --to llvm24").exits(2).says("`!0` is not defined");
    hints("hello world\n", "migrate --to llvm24").exits(2).says("<stdin>:1:1");
}

#[test]
fn in_a_half_migrated_module_each_node_shows_its_dialect() {
    let half =
        module(&["vectorize.disable", "distribute.enable, i1 false", "vectorize.predicate.enable"]);
    let new = module(&["vectorize.disable", "distribute.disable", "vectorize.predicate.enable"]);
    let old = module(&[
        "vectorize.enable, i1 false",
        "distribute.enable, i1 false",
        "vectorize.predicate.enable, i1 true",
    ]);
    assert_eq!(hints(&half, "migrate --to llvm24").exits(0).says("note[inferred]").stdout, new);
    assert_eq!(hints(&half, "migrate --to llvm23").exits(0).stdout, old);
    hints(&half, "migrate --from llvm23 --to llvm24")
        .exits(1)
        .says("no `--from` if a part of it is");
    let opposed = module(&["vectorize.enable", "vectorize.enable, i1 false"]);
    hints(&opposed, "migrate --to llvm24").exits(1).says("choose one");
}

#[test]
fn metadata_that_no_loop_uses_is_rewritten_only_on_request() {
    let unused = "!named = !{!8, !9}\n!8 = !{!\"llvm.loop.vectorize.enable\", i1 true}\n!9 = !{!\"llvm.vectorizer.unroll\"}\n\
                  ; CHECK: !{!\"llvm.loop.vectorize.enable\", i1 true}\n";
    let run = hints(unused, "migrate --to llvm24").exits(0);
    assert_eq!([&*run.stdout, &*run.stderr], [unused, ""]);
    let all = unused
        .replace(", i1 true", "")
        .replace("llvm.vectorizer.unroll", "llvm.loop.interleave.count");
    assert_eq!(hints(unused, "migrate --to llvm24 --unused").exits(0).stdout, all);
}
