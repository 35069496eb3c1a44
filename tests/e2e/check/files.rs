//! Names from the input stay text, in files, on a terminal and in a shell.

use super::{DOUBLE, SHIFT, TRIPLE, assert_reproduces, column, function, listing, pair};
use crate::support::{Run, Sandbox};
use irlaw_smt::solver::{Backend, Outcome, run_script};
use std::time::{Duration, Instant};

const HOSTILE: [&str; 9] = [
    r#""../../x""#,
    r#""/x""#,
    r#""..""#,
    r#""a|b)""#,
    r#""A|B)""#,
    r#""it's $(touch made)""#,
    r#""\1B[31m\0A\00""#,
    r#""\FF\22""#,
    "--json",
];

fn hostile_modules(target: &str) -> Sandbox {
    let module = |operation| {
        let long = format!("\"{}\"", "n".repeat(5000));
        let functions =
            HOSTILE.into_iter().chain([long.as_str()]).map(|name| function(name, operation));
        String::from_iter(functions).replace("%x", r#"%"a|b)\1B""#)
    };
    let sandbox = Sandbox::new();
    sandbox.write("-a b.ll", module(DOUBLE)).write("it's.ll", module(target));
    sandbox
}

#[test]
fn emitted_files_stay_in_their_folder_and_apart() {
    let sandbox = hostile_modules(SHIFT);
    sandbox.irlaw(&["check", "--emit-smt", "a/b/out", "--", "-a b.ll", "it's.ll"]).exits(0);
    assert_eq!(listing(&sandbox, ""), ["-a b.ll", "a", "it's.ll"]);
    assert_eq!([listing(&sandbox, "a"), listing(&sandbox, "a/b")], [["b"], ["out"]]);
    let names = listing(&sandbox, "a/b/out");
    let stems = names.iter().map(|name| name.split_once(".little.").unwrap().0.to_lowercase());
    assert_eq!(std::collections::BTreeSet::from_iter(stems).len(), HOSTILE.len() + 1);
}

#[test]
fn hostile_names_reach_no_terminal_and_no_shell() {
    let sandbox = hostile_modules(TRIPLE);
    let check =
        |format| sandbox.irlaw(&["check", "--format", format, "--", "-a b.ll", "it's.ll"]).exits(1);
    for format in ["human", "alive", "json"] {
        assert!(!check(format).stdout.contains(['\x1b', '\0']), "{format}");
    }
    let run = check("json");
    assert_eq!(column(&run, "verdict"), ["refuted"; HOSTILE.len() + 1]);
    run.json().iter().for_each(|line| assert_reproduces(&sandbox.path(""), line));
    assert_eq!(listing(&sandbox, ""), ["-a b.ll", "it's.ll"]);
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error_after_the_verdict() {
    let sandbox = Sandbox::new();
    let run =
        sandbox.write("a.ll", pair("", SHIFT)).irlaw(&["check", "a.ll", "--emit-smt", "a.ll"]);
    run.exits(2).says("proved").says("cannot write");
    assert_eq!(sandbox.read("a.ll"), pair("", SHIFT));
}

#[test]
fn a_full_disk_leaves_no_part_of_a_file() {
    let commands =
        ["check a.ll --emit-smt .", "check a.ll --certificate .", "layout i8 --svg new.svg"];
    for words in commands.map(|command| command.split(' ')) {
        let (sandbox, mut limited) = (Sandbox::new(), std::process::Command::new("sh"));
        sandbox.write("a.ll", pair("", SHIFT));
        let script = "ulimit -f 0; \"$@\"; echo $? $(find . -type f)";
        limited.args(["-c", script, "sh", env!("CARGO_BIN_EXE_irlaw")]).args(words);
        Run::of(limited.current_dir(sandbox.path("")), b"").says("cannot write").says("2 ./a.ll\n");
    }
}

#[test]
fn a_failed_write_leaves_what_was_there() {
    let contents = |sandbox: &Sandbox| {
        let entries = walkdir::WalkDir::new(sandbox.path("out")).sort_by_file_name().into_iter();
        let paths = entries.map(|entry| entry.unwrap().into_path());
        Vec::from_iter(paths.map(|path| (std::fs::read(&path).ok(), path)))
    };
    // The first limit fails the first write, and the second one a write after others have worked.
    let certify = "check a.ll --certificate out";
    for (command, blocks) in [(certify, 0), (certify, 4), ("man --out out", 0)] {
        let (sandbox, mut limited) = (Sandbox::new(), std::process::Command::new("sh"));
        let words = Vec::from_iter(command.split(' '));
        sandbox.write("a.ll", pair("", SHIFT)).irlaw(&words).exits(0);
        let before = contents(&sandbox);
        sandbox.write("a.ll", String::from_iter((0..9).map(|it| pair(&it.to_string(), SHIFT))));
        let script = format!("ulimit -f {blocks}; exec \"$@\"");
        limited.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_irlaw")]).args(words);
        Run::of(limited.current_dir(sandbox.path("")), b"").exits(2).says("cannot write");
        assert!(contents(&sandbox) == before, "{command}, with {blocks} blocks");
    }
}

#[test]
#[ignore = "needs z3"]
fn a_callee_that_makes_both_sides_undefined_leaves_the_script_unsat() {
    let body = "(ptr %p) {\n  %v = call i8 @look(ptr %p)\n  ret i8 %v\n}\n";
    let callee = "declare i8 @look(ptr) nounwind memory(read)";
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", format!("{callee}\ndefine i8 @src{body}define i8 @tgt{body}"));
    sandbox.irlaw(&["check", "a.ll", "--always-verify", "--emit-smt", "out"]).exits(0);
    let script = sandbox.read(&format!("out/{}", listing(&sandbox, "out")[0]));
    let deadline = Instant::now() + Duration::from_secs(120);
    assert_eq!(run_script(Backend::Z3, &script, deadline), Outcome::Unsat);
}

#[test]
#[ignore = "needs z3 and cvc5"]
fn emitted_scripts_are_all_unsat_exactly_when_the_rewrite_holds() {
    for (target, holds) in [(SHIFT, true), (TRIPLE, false)] {
        let sandbox = Sandbox::new();
        sandbox.write("a.ll", pair("", target).replace("%x", r#"%"a|b)\0A(exit)""#));
        sandbox.irlaw(&["check", "a.ll", "--emit-smt", "out"]).exits(i32::from(!holds));
        for backend in [Backend::Z3, Backend::Cvc5] {
            let answer = |name: &String| {
                let deadline = Instant::now() + Duration::from_secs(120);
                run_script(backend, &sandbox.read(&format!("out/{name}")), deadline)
            };
            let answers = Vec::from_iter(listing(&sandbox, "out").iter().map(answer));
            assert!(
                !answers.is_empty() && !answers.iter().any(|it| matches!(it, Outcome::Unknown(_))),
                "{answers:?}"
            );
            assert_eq!(!answers.contains(&Outcome::Sat), holds);
        }
    }
}

#[test]
#[ignore = "needs z3"]
fn an_emitted_script_leaves_room_for_the_stack() {
    let function = |name: &str, start: &str, value: &str| {
        let rest = format!("store i8 {value}, ptr %p\n%r = load i8, ptr %q\nret i8 %r");
        format!(
            "define i8 @{name}(i8 noundef %x, ptr noundef %p, ptr noundef %q) {{\n{start}{rest}\n}}\n"
        )
    };
    let start = "%a = alloca [8 x i8]\nstore i8 %x, ptr %a\n%y = load i8, ptr %a\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", function("src", start, "%y") + &function("tgt", "", "%x"));
    sandbox.irlaw(&["check", "a.ll", "--emit-smt", "out"]).exits(0);
    let script = sandbox.read(&format!("out/{}", listing(&sandbox, "out")[0]));
    let deadline = Instant::now() + Duration::from_secs(600);
    assert_eq!(run_script(Backend::Z3, &script, deadline), Outcome::Unsat);
}
