//! The reduced pair, and the Markdown beside it.

use super::narrow_index;
use crate::support::{Run, Sandbox};
use std::process::Command;

const PAIR: &str = "a.insert.little.ll";

/// The opcodes of `@src`, when only these `tools` are on PATH.
fn reduced_with(tools: &[&str], more: &[&str]) -> (Vec<String>, Sandbox) {
    let sandbox = narrow_index();
    let links = "mkdir bin; for tool; do ln -s $(command -v $tool) bin; done";
    let mut shell = Command::new("sh");
    Run::of(shell.args(["-c", links, "sh"]).args(tools).current_dir(sandbox.path("")), b"")
        .exits(0);
    let mut command = sandbox.command(&[&["check", "a.ll", "--run-lines"], more].concat());
    Run::of(command.env("PATH", sandbox.path("bin")), b"").exits(1).says("a.insert.little.md");
    sandbox.irlaw(&["check", PAIR]).exits(1).says("scalarizer-narrow-index");
    let text = sandbox.read(PAIR);
    let body =
        text.lines().skip_while(|line| !line.contains("@src")).skip(1).take_while(|it| *it != "}");
    let opcode =
        |line: &str| line.rsplit("= ").next()?.split_whitespace().next().map(str::to_owned);
    (body.filter_map(opcode).collect(), sandbox)
}

#[test]
#[ignore = "needs llvm-22"]
fn the_pair_keeps_only_the_instructions_that_matter() {
    let (plain, sandbox) = reduced_with(&["opt-22"], &["--reduce-timeout=600"]);
    assert_eq!(plain, ["insertelement", "ret"]);
    assert!(sandbox.read(PAIR).contains("ptr %p"));
    let (polished, sandbox) =
        reduced_with(&["opt-22", "llvm-reduce-22"], &["--reduce-timeout=600"]);
    assert_eq!(polished, plain);
    assert!(!sandbox.read(PAIR).contains("ptr %p"));
    assert_eq!(reduced_with(&["opt-22"], &["--reduce-timeout=0"]).0.len(), 6);
}

#[test]
#[ignore = "needs opt-22"]
fn the_report_has_a_command_that_makes_the_target() {
    let sandbox = reduced_with(&["opt-22"], &["--opt=opt-22", "--opt-arg=-mtriple=x86_64"]).1;
    let (page, pair) = (sandbox.read("a.insert.little.md"), sandbox.read(PAIR));
    for part in
        [pair.trim(), "LLVM version 22.", "lane 2 of the result is", "`scalarizer` miscompiles"]
    {
        assert!(page.contains(part), "no {part} in {page}");
    }
    let command = page.lines().find(|line| line.starts_with("opt-22")).unwrap();
    assert_eq!(command, format!("opt-22 -S -passes=scalarizer -mtriple=x86_64 {PAIR}"));
    let mut shell = Command::new("sh");
    let printed =
        Run::of(shell.args(["-c", command]).current_dir(sandbox.path("")), b"").exits(0).stdout;
    let body = |text: &str, name: &str| {
        text.split_once(name).unwrap().1.split_once("\n}").unwrap().0.to_owned()
    };
    assert_eq!(body(&printed, "@src"), body(&pair, "@tgt"));
}
