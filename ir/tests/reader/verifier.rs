//! The reader and LLVM accept the same modules of `data/verifier.txt`.

use crate::{parse, read};
use irlaw_ir::{Attribute, Source};
use std::io::Write;
use std::process::{Command, Stdio};

fn in_function(code: &str) -> String {
    let (body, rest) = code.split_once(";;").unwrap_or((code, ""));
    format!("define void @f(i8 %x, ptr %p, <4 x i8> %v, i1 %c) {{\n{body}\nret void\n}}\n{rest}")
}

/// Each module, and a part of its error if it has one.
fn cases() -> impl Iterator<Item = (String, Option<&'static str>)> {
    let lines = include_str!("data/verifier.txt").lines();
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(|line| {
        let (expected, code) = line.split_once(" | ").unwrap();
        let is_whole = ["define", "declare", "@", "%T"].iter().any(|it| code.starts_with(it));
        let module = if is_whole { code.to_owned() } else { in_function(code) };
        (module, Some(expected).filter(|it| *it != "ok"))
    })
}

#[test]
fn each_module_is_read_or_refused_for_its_cause() {
    let misses = Vec::from_iter(cases().filter_map(|(module, expected)| {
        let found = parse(&module).err().map(|error| error.cause().to_owned());
        let agrees = match (&found, expected) {
            (Some(cause), Some(part)) => cause.contains(part),
            (found, expected) => found.is_none() && expected.is_none(),
        };
        (!agrees).then(|| format!("{module}\nexpected {expected:?}, found {found:?}"))
    }));
    assert!(misses.is_empty(), "{}", misses.join("\n\n"));
}

#[test]
#[ignore = "needs llvm-as-22"]
fn llvm_accepts_the_same_modules() {
    let misses = Vec::from_iter(cases().filter_map(|(module, expected)| {
        let mut llvm = Command::new("llvm-as-22");
        llvm.arg("--disable-output").stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut llvm = llvm.spawn().unwrap();
        llvm.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
        let output = llvm.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        (output.status.success() != expected.is_none()).then(|| format!("{module}\n{said}"))
    }));
    assert!(misses.is_empty(), "{}", misses.join("\n\n"));
}

#[test]
fn a_group_that_is_defined_twice_has_its_last_definition() {
    let module = read(
        "declare void @f() #0
        attributes #0 = { nounwind vscale_range(1, 2) }
        attributes #0 = { vscale_range(2, 2) vscale_range(4, 4) norecurse }",
    );
    let word = |word: &str| Attribute::Word(word.into());
    let expected = [Attribute::VScaleRange { min: 4, max: Some(4) }, word("norecurse")];
    assert_eq!(module.functions[0].attributes.iter().as_slice(), expected);
}

#[test]
fn the_printout_of_alive2_is_named() {
    let function = |name: &str| format!("define i8 @f(i8 {name}) {{\n  ret i8 {name}\n}}\n");
    let arrow =
        format!("----------\n{0}=>\n{0}Transformation seems to be correct!", function("%x"));
    for (text, line) in
        [(arrow, 5), (function("%#0"), 1), (function("%x").replace('{', "{\n#0:"), 2)]
    {
        let error = parse(&text).unwrap_err();
        assert!(
            error.cause().contains("Alive2's printout") && error.line() == Some(line),
            "{error}"
        );
    }
    assert!(!parse("; %#0\n; =>\ndefine").unwrap_err().cause().contains("Alive2"));
}

#[test]
fn only_a_module_with_no_layout_takes_another() {
    let before = read("target datalayout = \"E-p:16:16\"");
    let completed = |text: &str| Source::new("b.ll", text).with_layout_of(&before);
    let after = completed("target triple = \"a\" ; target datalayout").unwrap();
    assert_eq!(read(after.text()).layout, before.layout);
    assert!(completed("target datalayout = \"\"").is_none());
}
