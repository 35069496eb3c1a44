//! A pair that outgrows its memory costs no other its verdict.

use super::{SHIFT, column, pair};
use crate::support::{Run, Sandbox};

/// Two functions of tens of millions of terms each.
fn huge() -> String {
    let ty = "<32768 x i64>";
    let step = |i: usize| {
        let operation = ["mul", "xor", "add"][i % 3];
        format!("  %v{} = {operation} {ty} %v{i}, %y\n", i + 1)
    };
    let function = |name, steps| {
        let body = String::from_iter((0..steps).map(step));
        format!("define {ty} @{name}({ty} %v0, {ty} %y) {{\n{body}  ret {ty} %v{steps}\n}}\n")
    };
    function("src", 900) + &function("tgt", 901)
}

/// Checks a small pair, two huge ones and a small one, after the shell's `prelude`.
fn goes_on(prelude: &str, flags: &str) {
    let (sandbox, mut shell) = (Sandbox::new(), std::process::Command::new("sh"));
    sandbox.write("a.ll", pair("", SHIFT)).write("d.ll", pair("", SHIFT));
    sandbox.write("b.ll", huge()).write("c.ll", huge());
    let script =
        format!("{prelude}\nexec \"$0\" check . --json --endian=little --timeout=3000 {flags}");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_irlaw")]).current_dir(sandbox.path(""));
    let run = Run::of(&mut shell, b"").exits(3);
    assert_eq!(column(&run, "verdict"), ["proved", "unknown", "unknown", "proved"]);
    assert!(
        column(&run, "reason")[1..3].iter().all(|it| it.starts_with("out of memory")),
        "{run:?}"
    );
}

#[test]
fn past_max_memory() {
    goes_on("", "--max-memory=30");
}

#[test]
#[cfg(target_os = "linux")]
fn past_the_cap_of_the_process() {
    goes_on("ulimit -v 524288", "--jobs=1");
    goes_on("ulimit -v 524288", "--jobs=4");
    goes_on("ulimit -d 262144", "--jobs=2");
}
