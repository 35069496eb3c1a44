//! Completions, man pages and the lit example.

use crate::support::{Run, Sandbox, irlaw, root};
use std::process::Command;

#[test]
fn every_shell_learns_the_nested_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        irlaw(&["completions", shell]).exits(0).says("migrate").says("disable-undef-input");
    }
    irlaw(&["completions", "csh"]).exits(2).says("bash");
}

#[test]
fn bash_completes_a_value() {
    let script = irlaw(&["completions", "bash"]).exits(0).stdout
        + "COMP_WORDS=(irlaw check --endian bi) COMP_CWORD=3\n\
           _irlaw irlaw bi --endian\n\
           echo \"${COMPREPLY[@]}\"\n";
    assert_eq!(Run::of(&mut Command::new("bash"), script.as_bytes()).exits(0).stdout, "big\n");
}

#[test]
fn each_command_has_a_man_page() {
    irlaw(&["man"]).exits(0).says(".TH irlaw 1").says("irlaw\\-check(1)");
    let sandbox = Sandbox::new();
    sandbox.irlaw(&["man", "--out", "man/man1"]).exits(0);
    assert!(sandbox.read("man/man1/irlaw-hints-migrate.1").contains("\\-\\-write"));
    sandbox.irlaw(&["man", "--out", "man/man1/irlaw.1"]).exits(2).says("cannot write");
}

#[test]
fn the_page_shows_the_head_of_the_lit_example() {
    let read = |file: &str| std::fs::read_to_string(root().join(file)).unwrap();
    let test = read("examples/lit/high-byte.ll");
    assert!(read("docs/integration.md").contains(test.split("\n\n").next().unwrap()));
}
