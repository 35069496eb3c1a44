//! irlaw in opt's place, and all that follows a run of LLVM 22's opt.

mod bug_report;
mod each_pass;
mod lit;
mod run_lines;
mod stand_in;
mod triage;

use crate::support::{Sandbox, root};
use serde_json::Value;

/// LLVM 22's scalarizer gets `@insert` wrong. `@twice` is rewritten rightly.
fn narrow_index() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", std::fs::read(root().join("examples/narrow-index.ll")).unwrap());
    sandbox
}

/// As if instcombine turned a multiplication by 8 into the wrong shift.
pub const BENT: &str = r#"
case "$*" in *instcombine* | *default*) ;; *) exec opt-22 "$@";; esac
set -o pipefail
opt-22 "$@" | sed -E 's/(shl i32 %[a-z0-9.]+), 3/\1, 2/'"#;

/// Programs in opt's place that go wrong on a module with `@bad`, and what irlaw then says.
const BROKEN: [(&str, &str); 4] = [
    ("kill -SEGV $$", "crashed (signal: 11"),
    ("exec sleep 600", "ran out of time"),
    ("exec yes", "printed too much"),
    ("exec yes >&2", "printed too much"),
];

fn install_broken(sandbox: &Sandbox, action: &str) {
    let script = format!(
        "text=$(cat); case \"$text\" in *@bad*) {action};; esac; printf '%s\\n' \"$text\" | opt-22 \"$@\""
    );
    sandbox.install("broken", &script);
}

/// The given keys of each object, as one line of words.
fn rows(objects: &[Value], keys: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let cell =
        |object: &Value, key: &&str| object.pointer(&format!("/{key}")).map_or("-".into(), text);
    objects
        .iter()
        .map(|it| Vec::from_iter(keys.iter().map(|key| cell(it, key))).join(" "))
        .collect()
}

fn report(sandbox: &Sandbox, name: &str) -> Vec<Value> {
    sandbox.read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
