//! Runs LLVM 22's programs.

use super::case::parse;
use irlaw_ir::Module;
use std::io;
use std::time::{Duration, Instant};

/// What `program` prints. Its failure is an error.
pub fn tool(program: &str, arguments: &[&str], input: &str) -> io::Result<String> {
    let deadline = Instant::now() + Duration::from_secs(120);
    let output = irlaw_smt::process::run(program, arguments, input.as_bytes(), deadline)
        .map_err(|error| io::Error::new(error.kind(), format!("{program}: {error}")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(io::Error::other(format!("{program}: {}: {said:.600}", output.status))),
    }
}

/// What the module's `@main` prints under `lli`.
///
/// With a triple, `lli` compiles for the architecture's baseline and not for this processor, so that a seed
/// gives the same run everywhere. With AVX2 and no AVX-512, LLVM 22 hangs on `extract.last.active`.
pub fn execute(module: &str, flags: &[&str]) -> io::Result<String> {
    let triple = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
    tool("lli-22", flags, &format!("target triple = \"{triple}\"\n{module}"))
}

pub fn read(text: &str) -> io::Result<Module> {
    parse(text).map_err(|error| io::Error::other(error.to_string()))
}

pub fn optimize(text: &str, passes: &str) -> io::Result<Module> {
    optimize_with(text, passes, "")
}

pub fn optimize_with(text: &str, passes: &str, flags: &str) -> io::Result<Module> {
    // Alone, instcombine aborts if one round leaves it work to do.
    let lenient =
        |pass| if pass == "instcombine" { "instcombine<no-verify-fixpoint>" } else { pass };
    let passes = Vec::from_iter(passes.split(',').map(lenient)).join(",");
    let arguments = ["-S", "-passes", &passes].into_iter().chain(flags.split_whitespace());
    read(&tool("opt-22", &Vec::from_iter(arguments), text)?)
}

pub fn definition<'m>(module: &'m Module, name: &str) -> Option<&'m str> {
    Some(module.source.slice(module.function(name)?.span))
}

/// The lines of a module that its functions need, but for the declarations of intrinsics.
pub fn surroundings(module: &Module) -> String {
    let is_kept = |line: &&str| {
        ["target ", "attributes ", "!", "@", "%"].iter().any(|start| line.starts_with(start))
    };
    module.source.text().lines().filter(is_kept).map(|line| format!("{line}\n")).collect()
}

/// The lines that two versions of a function need, and their definitions.
pub fn side_by_side(modules: [&Module; 2], name: &str) -> io::Result<(String, [String; 2])> {
    let find = |module| {
        let function = Module::function(module, name);
        function.ok_or_else(|| io::Error::other(format!("@{name} is gone")))
    };
    let [before, after] = modules;
    let text = irlaw_ir::extract(&[(before, find(before)?, "src"), (after, find(after)?, "tgt")]);
    let both = read(&text)?;
    let [src, tgt] = ["src", "tgt"].map(|name| definition(&both, name).unwrap_or("").to_owned());
    Ok((text.replace(&src, "").replace(&tgt, ""), [src, tgt]))
}
