//! Adds, replaces or drops one attribute in the text of a definition, a call or a declaration.

use super::case::first_global;
use super::vocabulary::*;
use fastrand::Rng;

/// Changes the header of `function`, or one of its calls.
pub fn mutant(rng: &mut Rng, function: &str) -> Option<String> {
    let start = if rng.bool() { "define " } else { " call " };
    on_one_line(rng, function, start)
}

/// Changes one declaration among `lines`.
pub fn of_declaration(rng: &mut Rng, lines: &str) -> Option<String> {
    on_one_line(rng, lines, "declare ")
}

/// It leaves alone the callees whose meaning LLVM knows.
fn on_one_line(rng: &mut Rng, text: &str, mark: &str) -> Option<String> {
    let is_known = |name: &str| name.starts_with("@llvm.") || ["@malloc", "@free"].contains(&name);
    let mut lines = Vec::from_iter(text.lines());
    let fits =
        |line: &str| line.contains(mark) && first_global(line).is_some_and(|it| !is_known(it));
    let at = rng.choice(Vec::from_iter((0..lines.len()).filter(|at| fits(lines[*at]))))?;
    let line = changed(rng, lines[at])?;
    lines[at] = &line;
    Some(lines.join("\n") + "\n")
}

/// The pieces between each `separator` that is outside all brackets, up to a bracket that closes
/// none. Then the rest.
fn split(text: &str, separator: char) -> (Vec<&str>, &str) {
    let (mut pieces, mut start, mut depth, mut end) = (Vec::new(), 0, 0, text.len());
    for (at, character) in text.char_indices() {
        match character {
            '(' | '<' | '[' | '{' => depth += 1,
            ')' if depth == 0 => {
                end = at;
                break;
            }
            ')' | '>' | ']' | '}' => depth -= 1,
            _ if character == separator && depth == 0 && !text[..at].ends_with("align") => {
                pieces.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.push(&text[start..end]);
    (pieces.into_iter().map(str::trim).filter(|it| !it.is_empty()).collect(), &text[end..])
}

/// Two attributes of one family cannot stand together.
fn family(attribute: &str) -> &str {
    match attribute.split(['(', ' ']).next().unwrap_or_default() {
        "readonly" | "writeonly" | "readnone" | "writable" => "access",
        word => word,
    }
}

/// Drops one of `words` that is of a family in `choices`, or puts one of those in at `at`.
fn toggled(rng: &mut Rng, text: &str, at: usize, choices: &[&str]) -> Option<String> {
    let mut words = split(text, ' ').0;
    let is_known = |word: &&str| choices.iter().any(|it| family(it) == family(word));
    let old = rng.choice(Vec::from_iter(words.iter().copied().filter(is_known)));
    match old.filter(|_| rng.bool()) {
        Some(old) => words.retain(|word| *word != old),
        None => {
            let new = rng.choice(choices).filter(|new| !words.contains(new))?;
            // A group may hold another of the family.
            words.retain(|word| family(word) != family(new) && !word.starts_with('#'));
            let is_unnamed = |word: &&str| word.ends_with("unnamed_addr");
            words.insert(at + usize::from(words.first().is_some_and(is_unnamed)), new);
        }
    }
    Some(words.join(" "))
}

fn changed(rng: &mut Rng, line: &str) -> Option<String> {
    let name = line.find('@')?;
    let (front, rest) = line.split_at(name + line[name..].find('(')? + 1);
    let (parameters, back) = split(rest, ',');
    let mut parameters = Vec::from_iter(parameters.into_iter().map(String::from));
    let (mut front, mut back) = (front.to_owned(), back.strip_prefix(')')?.to_owned());
    let is_call = front.contains(" call ");
    match rng.u8(..16) {
        0 if front.contains("tail call") => front = front.replacen(" tail call", " call", 1),
        0 if is_call => front = front.replacen(" call", " tail call", 1),
        0 if front.starts_with("declare") => back = toggled(rng, &back, 0, &["speculatable"])?,
        1..4 => back = toggled(rng, &back, 0, CALL_PROMISES)?,
        4..6 => back = toggled(rng, &back, 0, MEMORY_EFFECTS)?,
        _ => {
            let tries = [(); 3].map(|()| rng.choice(0..parameters.len()));
            let at =
                tries.into_iter().flatten().max_by_key(|at| parameters[*at].starts_with("ptr"))?;
            let choices = match parameters[at].starts_with("ptr") {
                true if front.starts_with("define") && rng.u8(..12) == 0 => &["writable"],
                true if rng.u8(..3) == 0 => CAPTURES,
                true if rng.u8(..20) != 0 => POINTER_PROMISES,
                _ => &["noundef", "returned"],
            };
            parameters[at] = toggled(rng, &parameters[at], 1, choices)?;
        }
    }
    Some(format!("{front}{}) {}", parameters.join(", "), back.trim_start()))
}

#[test]
fn each_place_for_an_attribute_is_mutated() {
    let text = "define i8 @f(ptr align 2 %p) {\n  %r = call i8 @g(ptr readonly %p)\n  ret i8 %r\n}";
    let rng = &mut Rng::with_seed(1);
    let mutants = Vec::from_iter((0..3000).filter_map(|_| mutant(rng, text)));
    for part in [
        "@f(ptr %p) {",
        "@f(ptr align 8 %p) {",
        "@f(ptr captures(none) align 2 %p) {",
        "%p) norecurse {",
        "@g(ptr writeonly %p)",
        "@g(ptr readonly %p) memory(argmem: read)",
        "tail call",
    ] {
        assert!(mutants.iter().any(|mutant| mutant.contains(part)), "{part}");
    }
}
