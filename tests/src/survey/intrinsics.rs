//! Which target's intrinsics each function of a test calls, whether or not they have a row.

use irlaw_ir::{Function, Module, Source};
use irlaw_spec::call::callee_name;
use std::collections::BTreeMap;
use std::ffi::OsStr;

const FAMILIES: [(&str, &str); 6] = [
    ("llvm.x86.", "x86"),
    ("llvm.aarch64.neon.", "NEON"),
    ("llvm.arm.neon.", "NEON"),
    ("llvm.aarch64.sve.", "SVE"),
    ("llvm.s390.", "s390x"),
    ("llvm.ppc.", "PowerPC"),
];

/// By the function's name. A file that cannot be read has none.
pub fn of_functions(files: &[impl AsRef<OsStr>]) -> BTreeMap<String, &'static str> {
    let texts = files.iter().filter_map(|it| std::fs::read_to_string(it.as_ref()).ok());
    let texts = texts.filter(|text| FAMILIES.iter().any(|it| text.contains(it.0)));
    let modules =
        Vec::from_iter(texts.filter_map(|it| Module::parse(Source::new("test", it)).ok()));
    let functions = modules.iter().flat_map(|it| &it.functions);
    functions.filter_map(|it| Some((it.name.to_string(), family(it)?))).collect()
}

fn family(function: &Function) -> Option<&'static str> {
    let mut calls = function.instructions().iter().filter_map(|it| it.operation.call());
    calls
        .find_map(|call| FAMILIES.iter().find(|it| callee_name(call).starts_with(it.0)))
        .map(|it| it.1)
}
