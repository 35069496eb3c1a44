//! Moves, drops, copies, adds or tags the calls and accesses in the text of a function.

use super::mutate::tokens;
use super::outside::SCOPE;
use fastrand::Rng;

/// The result may be ill-formed: a line may move past a use of its value.
pub fn mutant(rng: &mut Rng, function: &str) -> Option<String> {
    let mut lines = Vec::from_iter(function.lines().map(String::from));
    let marks = [" call ", " store ", " load "];
    let marks = if rng.u8(..3) == 0 { &marks[..1] } else { &marks };
    let at = line_with(rng, &lines, marks)?;
    let place = line_with(rng, &lines, &["  "])?;
    match rng.u8(..16) {
        0..4 => {
            let to = if rng.bool() { place } else { [at - 1, at + 1][rng.usize(..2)] };
            let line = lines.remove(at);
            lines.insert(to, line);
        }
        4 | 5 => drop_line(&mut lines, at),
        6 | 7 | 11 => {
            let at = line_with(rng, &lines, &["= call "]).filter(|_| rng.bool()).unwrap_or(at);
            let to = if rng.bool() { at + 1 } else { place.max(at + 1) };
            copy_line(rng, &mut lines, at, to);
        }
        8 => lines.insert(place, write_back(rng, function)?),
        9 => {
            let (from, to) = (pointer(rng, function)?, pointer(rng, function)?);
            lines[at] = lines[at].replace(&format!("ptr {from},"), &format!("ptr {to},"));
        }
        10 => {
            let from = pointer(rng, function)?;
            lines.insert(place, format!("  %added = load i8, ptr {from}, align 1"));
        }
        _ => add_scope(rng, &mut lines)?,
    }
    Some(lines.join("\n")).filter(|text| text != function.trim_end())
}

/// A function that only returns zero. It is proved if the source is wrongly taken to be undefined.
pub fn emptied(function: &str) -> Option<String> {
    let (header, _) = function.split_once('\n')?;
    let returned = function.lines().rfind(|line| line.starts_with("  ret "))?;
    let (instruction, _) = returned.rsplit_once(' ')?;
    Some(format!("{header}\n{instruction} zeroinitializer\n}}"))
}

fn line_with(rng: &mut Rng, lines: &[String], marks: &[&str]) -> Option<usize> {
    let fits = |line: &str| line.starts_with("  ") && marks.iter().any(|mark| line.contains(mark));
    rng.choice(Vec::from_iter((0..lines.len()).filter(|at| fits(&lines[*at]))))
}

fn result(line: &str) -> Option<String> {
    line.split_once(" = ").map(|(name, _)| name.trim().to_owned())
}

/// Puts `new` for each use of `old` that `is_chosen`.
fn substitute(lines: &mut [String], old: &str, new: &str, mut is_chosen: impl FnMut() -> bool) {
    for line in lines {
        let swap = |token| if token == old && is_chosen() { new } else { token };
        *line = tokens(line).into_iter().map(swap).collect();
    }
}

fn drop_line(lines: &mut Vec<String>, at: usize) {
    if let Some(name) = result(&lines.remove(at)) {
        substitute(lines, &name, "zeroinitializer", || true);
    }
}

/// Some of the uses that follow the copy take its result.
fn copy_line(rng: &mut Rng, lines: &mut Vec<String>, at: usize, to: usize) {
    lines.insert(to, lines[at].clone());
    if let Some(name) = result(&lines[at]) {
        substitute(&mut lines[to..=to], &name, "%copy", || true);
        substitute(&mut lines[to + 1..], &name, "%copy", || rng.bool());
    }
}

/// The name of some pointer that the function uses.
fn pointer<'a>(rng: &mut Rng, function: &'a str) -> Option<&'a str> {
    let is_name = |token: &&str| token.starts_with(['%', '@']);
    let names =
        function.split("ptr ").skip(1).filter_map(|it| tokens(it).into_iter().find(is_name));
    rng.choice(Vec::from_iter(names))
}

/// Lines that store to a byte what it holds.
fn write_back(rng: &mut Rng, function: &str) -> Option<String> {
    let at = pointer(rng, function)?;
    Some(match rng.bool() {
        true => {
            format!("  %held = load i8, ptr {at}, align 1\n  store i8 %held, ptr {at}, align 1")
        }
        false => {
            format!("  call void @llvm.memmove.p0.p0.i64(ptr {at}, ptr {at}, i64 1, i1 false)")
        }
    })
}

/// Says that two accesses do not alias, and mostly declares their scope between them.
fn add_scope(rng: &mut Rng, lines: &mut Vec<String>) -> Option<()> {
    let first = line_with(rng, lines, &[" store "]).filter(|at| !lines[*at].contains('!'))?;
    lines[first] += &format!(", !alias.scope {SCOPE}");
    let second = line_with(rng, lines, &[" store ", " load "]);
    let second = second.filter(|at| !lines[*at].contains('!'))?;
    lines[second] += &format!(", !noalias {SCOPE}");
    if rng.u8(..4) != 0 {
        let declare = "call void @llvm.experimental.noalias.scope.decl";
        // Where it is on one path alone, the scope is not declared again on the others.
        let between = first.min(second) + 1..=first.max(second);
        let arms = between.clone().filter(|at| lines[at - 1].starts_with("left"));
        let arm = rng.choice(Vec::from_iter(arms)).filter(|_| rng.bool());
        let place = arm.unwrap_or_else(|| rng.usize(between));
        lines.insert(place, format!("  {declare}(metadata {SCOPE})"));
    }
    Some(())
}
