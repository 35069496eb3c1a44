//! Names the cause when a file is not LLVM IR at all.

use crate::Span;

pub(super) const ALIVE2: &str = "this is Alive2's printout, not LLVM IR; give the module that \
    Alive2 was run on, or rewrite this as `@src` and `@tgt` with no `=>` and no `#` in names";

/// The first thing outside comments and strings that only Alive2 prints: the `=>` between two
/// functions, a name such as `%#0`, or a label such as `#1:`.
pub(super) fn mark_of_alive2(text: &str) -> Option<Span> {
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let code = line.split([';', '"']).next().unwrap_or(line);
        let label = code.trim().strip_prefix('#').and_then(|rest| rest.strip_suffix(':'));
        let is_label = label.is_some_and(|number| number.parse::<u32>().is_ok());
        let mark = if is_label || code.trim() == "=>" { code.trim() } else { "%#" };
        if let Some(at) = code.find(mark) {
            return Some(Span::new(start + at, start + at + mark.len()));
        }
        start += line.len();
    }
    None
}

pub(super) fn why_empty(text: &str) -> &'static str {
    match text.trim_start_matches('\u{FEFF}').trim() {
        "" => "the file is empty",
        _ => "the file is empty apart from comments",
    }
}

/// What `text`, which does not parse, seems to be. The first line that tells decides.
pub(super) fn language(text: &str) -> Option<&'static str> {
    const LLVM: &[&str] = &["define ", "declare ", "target ", "source_filename", "; ModuleID", "@"];
    const MLIR: &[&str] = &[
        "module {",
        "module @",
        "module attributes",
        "func.func",
        "llvm.func",
        "llvm.mlir.",
        "\"builtin.module\"",
        "#map",
        "#loc",
    ];
    const C: &[&str] = &[
        "#include",
        "#define",
        "#pragma",
        "#if",
        "typedef ",
        "struct ",
        "static ",
        "extern ",
        "int ",
        "void ",
        "unsigned ",
        "char ",
        "long ",
        "float ",
        "double ",
        "bool ",
        "const ",
        "template",
        "namespace ",
        "class ",
    ];
    for line in text.lines().map(str::trim_start).take(200) {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
        if starts(LLVM) {
            return None;
        } else if starts(MLIR) {
            return Some(
                "this is MLIR, not LLVM IR; convert it with `mlir-translate --mlir-to-llvmir`",
            );
        } else if starts(C) {
            return Some(
                "this looks like C or C++, not LLVM IR; compile it with `clang -S -emit-llvm`",
            );
        } else if line.contains('\0') {
            return Some(
                "this is a binary file, or UTF-16 with no byte-order mark; save LLVM IR as UTF-8",
            );
        }
    }
    None
}
