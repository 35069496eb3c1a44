//! `migrate` and `lint` on a folder of tests in several languages.

use super::module;
use crate::support::{Run, Sandbox};

fn run(sandbox: &Sandbox, args: &str) -> Run {
    sandbox.irlaw(&Vec::from_iter(["hints"].into_iter().chain(args.split(' '))))
}

/// Files that hold a module with this hint.
fn tests(hint: &str) -> [(&'static str, String); 6] {
    let ir = module(&[hint]);
    let indented = String::from_iter(ir.lines().map(|line| format!("  {line}\n")));
    [
        (
            "t/split.ll",
            format!(
                "; RUN: split-file %s %t\n;--- a.ll\n{ir};--- notes.txt\n{{ café\n;--- b.ll\n{ir}"
            ),
        ),
        ("t/import.ll", format!("{ir}\n; // -----\n\n{ir}").replace('\n', "\r\n")),
        (
            "t/machine.mir",
            format!("# RUN: llc %s\n--- |\n{indented}...\n---\nname: f\nbody: |\n  bb.0:\n"),
        ),
        ("t/link.test", format!("# RUN: split-file %s %t\n#--- a.s\nnop\n#--- b.ll\n{ir}")),
        ("t/unit.cpp", format!("TEST(A, B) {{\n  parse(R\"IR({})IR\");\n}}\n", ir.trim_end())),
        ("t/own.language", format!("-- RUN: compile %s\n{ir}")),
    ]
}

#[test]
fn embedded_modules_are_migrated_and_then_the_gate_is_quiet() {
    let sandbox = Sandbox::new();
    tests("vectorize.enable, i1 false")
        .iter()
        .for_each(|(name, text)| _ = sandbox.write(name, text));
    run(&sandbox, "migrate t --to llvm24 --check").exits(1).says("8 old spellings: 8 to rewrite");
    let found = run(&sandbox, "lint t --dialect llvm24 --json").exits(1).json();
    assert_eq!(found.len(), 8);
    for finding in found {
        let text = sandbox.read(finding["file"].as_str().unwrap());
        let line = text.lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(
            line[finding["column"].as_u64().unwrap() as usize - 1..]
                .starts_with("!{!\"llvm.loop.vectorize")
        );
    }
    run(&sandbox, "migrate t --to llvm24 --write")
        .exits(0)
        .says("6 files migrated, 0 unchanged, 0 refused: 6 in all");
    tests("vectorize.disable")
        .iter()
        .for_each(|(name, text)| assert_eq!(&sandbox.read(name), text));
    let gate = run(&sandbox, "migrate t --to llvm24 --check").exits(0);
    assert_eq!(gate.stdout + &gate.stderr, "");
    run(&sandbox, "lint t --dialect llvm24").exits(0).says("nothing found in 6 files");
}

#[test]
fn an_invalid_test_matters_only_if_it_has_a_hint() {
    let (sandbox, twice) = (Sandbox::new(), "; RUN: not llvm-as %s\n!5 = !{}\n!5 = !{}\n");
    sandbox.write("t/twice.ll", twice).write("t/empty.ll", "").write("t/object.ll", b"\x7fELF\0");
    for command in ["migrate --to llvm24 --check", "lint --json"] {
        for path in ["t", "t/twice.ll"] {
            let quiet = run(&sandbox, &format!("{command} {path}")).exits(0);
            assert_eq!(quiet.stdout + &quiet.stderr, "");
        }
    }
    sandbox.write("t/template.ll", module(&["vectorize.width, i32 3"]).replace("i64", "iXLen"));
    run(&sandbox, "lint t").exits(1).says("error[ignored]");
    sandbox.write("t/hinted.ll", twice.to_owned() + &module(&["vectorize.enable, i1 true"]));
    run(&sandbox, "migrate t --to llvm24 --write")
        .exits(2)
        .says("Left for a person:\n  t/hinted.ll:3")
        .says("1 with an error");
}

#[test]
fn what_is_ignored_excluded_or_no_text_is_not_touched() {
    let (sandbox, old) = (Sandbox::new(), module(&["vectorize.enable, i1 true"]));
    let left = [
        "t/build/a.ll",
        "t/x/a.tmp.ll",
        "t/x/Inputs/a.ll",
        "t/X86/a.mir",
        "t/.git/a.ll",
        "t/guide.md",
    ];
    left.iter()
        .chain(&["t/X86/a.ll", "t/.hidden/a.ll"])
        .for_each(|name| _ = sandbox.write(name, &old));
    let archive = format!("\0; RUN: opt\n{old}");
    sandbox
        .write("t/.gitignore", "/build\n")
        .write("t/x/.gitignore", "*.tmp.ll\n")
        .write("t/all.tar", &archive);
    run(
        &sandbox,
        "migrate t t/x/Inputs/a.ll --to llvm24 --write --exclude Inputs/ --exclude X86/*.mir",
    )
    .exits(0)
    .says("2 files migrated, 0 unchanged");
    left.iter().for_each(|name| assert_eq!(sandbox.read(name), old));
    assert_eq!(sandbox.read("t/all.tar"), archive);
    run(&sandbox, "lint t --exclude [a").exits(2).says("unclosed character class");
}

#[test]
fn the_run_ends_with_what_is_left_and_counts_that_add_up() {
    let (sandbox, old) = (Sandbox::new(), module(&["vectorize.enable, i1 true"]));
    sandbox
        .write("t/done.ll", &old)
        .write(
            "t/partly.ll",
            format!("; CHECK: !\"llvm.loop.vectorize.enable\", i1 [[B:.*]]\n{old}"),
        )
        .write("t/trap.ll", module(&["vectorize.enable, i32 2"]))
        .write("t/Pass.cpp", "\nbool on = getAttribute(L, \"llvm.loop.distribute.enable\");\n");
    run(&sandbox, "migrate t --to llvm24 --write").exits(1).says(
        "Left for a person:\n  t/partly.ll:1 (check-line)\n  t/trap.ll:18 (no-spelling)\n\n\
         Programs, manuals and comments that spell a name that changes:\n  t/Pass.cpp:2\n\n\
         1 file migrated, 1 unchanged, 1 refused, 1 to finish by hand: 4 in all\n\
         4 old spellings: 2 rewritten, 2 left for a person",
    );
    run(&sandbox, "migrate t --to llvm24 --check --exclude trap.ll").exits(1);
    run(&sandbox, "lint t/partly.ll --dialect llvm24").exits(0).says("warning[check-line]");
    run(&sandbox, "migrate t --to llvm24 --check --exclude {trap,partly}.ll").exits(0);
}

#[test]
fn inputs_of_a_test_are_migrated_too() {
    let sandbox = Sandbox::new();
    let node = "!1 = !{!\"llvm.loop.vectorize.enable\", i1 true}\n";
    sandbox
        .write("t/a.check", format!("CHECK: {node}"))
        .write("t/ids.ll", format!("!0 = distinct !{{!0, !1}}\n{node}"));
    run(&sandbox, "migrate t --to llvm24 --write").exits(0).says("2 old spellings: 2 rewritten");
}
