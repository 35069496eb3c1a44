//! `irlaw check`.

mod alive;
mod cases;
mod files;
mod limits;
mod loops;
mod pairing;
mod passes;
mod report;
mod semantics;
mod shapes;
mod unchanged;
mod work;

use crate::support::{Run, Sandbox};
use serde_json::Value;

/// `@NAME`, which gives `OPERATION` of its one argument.
fn function(name: &str, operation: &str) -> String {
    format!("define i8 @{name}(i8 noundef %x) {{\n  %r = {operation}\n  ret i8 %r\n}}\n")
}

const DOUBLE: &str = "mul i8 %x, 2";
const SHIFT: &str = "shl i8 %x, 1";
const TRIPLE: &str = "mul i8 %x, 3";
const NOT_MODELLED: &str = "va_arg ptr null, i8";

/// A rewrite of [`DOUBLE`], between functions with this suffix.
fn pair(suffix: &str, target: &str) -> String {
    function(&format!("src{suffix}"), DOUBLE) + &function(&format!("tgt{suffix}"), target)
}

/// The text of `key` in each line of JSON.
fn column(run: &Run, key: &str) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    run.json().iter().map(|line| text(&line[key])).collect()
}

/// The names in a folder of the sandbox, sorted.
fn listing(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = sandbox.path(folder).read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// Gives each printed command of a refuted `line` to a shell in `folder`, and expects the run that
/// the report showed.
fn assert_reproduces(folder: &std::path::Path, line: &Value) {
    for side in ["source", "target"] {
        let reported = &line["counterexample"][side];
        let command = reported["command"].as_str().unwrap_or_else(|| panic!("no command: {line}"));
        let script = format!("irlaw() {{ \"$IRLAW\" \"$@\"; }}; {command} --json --trace");
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", &script]).env("IRLAW", env!("CARGO_BIN_EXE_irlaw")).current_dir(folder);
        let run = Run::of(&mut shell, b"").exits(i32::from(reported["end"] == "undefined"));
        let repeated = &run.json()[0];
        for key in ["end", "value", "line", "cause", "writes", "steps"] {
            assert_eq!(repeated[key], reported[key], "`{key}` of {command}");
        }
    }
}
