//! `irlaw hints`.

mod attach;
mod audit;
mod diff;
mod files;
mod lint;
mod llvm;
mod migrate;
mod passes;
mod patterns;
mod prove;
mod show;
mod traps;
mod tree;

use crate::support::{Run, irlaw_on};

/// A module with one loop over an array, whose ID is `!0`, and then `metadata`. In that, `@` stands
/// for `llvm.loop.`.
fn module_with(metadata: &str) -> String {
    let function = "\
define void @f(ptr noalias %a, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr inbounds i32, ptr %a, i64 %i
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %next = add nuw nsw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
exit:
  ret void
}
";
    format!("{function}\n{}\n", metadata.replace('@', "llvm.loop."))
}

/// The same, from hints such as `vectorize.enable, i1 true`. One that starts with `!` is written
/// in the ID as it is.
fn module(hints: &[&str]) -> String {
    let (mut id, mut nodes) = ("!0 = distinct !{!0".to_owned(), String::new());
    for (number, hint) in (1..).zip(hints) {
        if hint.starts_with('!') {
            id += &format!(", {hint}");
            continue;
        }
        let (name, operands) = hint.split_at(hint.find(',').unwrap_or(hint.len()));
        id += &format!(", !{number}");
        nodes += &format!(
            "\n!{number} = !{{!\"{}{name}\"{operands}}}",
            if name.starts_with("llvm.") { "" } else { "@" }
        );
    }
    module_with(&format!("{id}}}{nodes}"))
}

/// Runs `irlaw hints ARGS -` on `text`.
fn hints(text: &str, args: &str) -> Run {
    irlaw_on(text, &Vec::from_iter(["hints"].into_iter().chain(args.split(' ')).chain(["-"])))
}

/// What `show` says of the first loop.
fn shown(text: &str, dialect: &str) -> serde_json::Value {
    hints(text, &format!("show --json --dialect {dialect}")).exits(0).json().remove(0)
}
