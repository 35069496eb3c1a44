//! Changes one opcode, operand, mask entry or flag in the text of a function.

use super::outside::{ON_NOTHING, ON_NUMBER, ON_POINTER};
use super::vocabulary::*;
use fastrand::Rng;

/// Words, and the single characters between them.
pub fn tokens(line: &str) -> Vec<&str> {
    let is_word = |byte: &u8| !b" ,()<>[]{}\n".contains(byte);
    let words = line.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    words.map(|word| std::str::from_utf8(word).expect("it was cut at ASCII")).collect()
}

/// The result differs from `function`, but may be ill-typed. Now and then the word is a plain
/// attribute of a parameter.
pub fn word(rng: &mut Rng, function: &str) -> Option<String> {
    let mut tokens = tokens(function);
    let body = tokens.iter().position(|token| *token == "\n")?;
    let (at, word) = (0..200).find_map(|_| {
        let at = rng.usize(2..tokens.len());
        if at < body {
            return Some((at, attribute(rng, &tokens, at)?));
        }
        Some((at, replacement(rng, &tokens, at).filter(|word| word != tokens[at])?))
    })?;
    tokens[at] = &word;
    Some(tokens.concat())
}

/// Gives a parameter an attribute, or takes one away.
fn attribute(rng: &mut Rng, tokens: &[&str], at: usize) -> Option<String> {
    let header = tokens.split(|token| *token == "\n").next()?.concat();
    let lacks = |word: &&str| !header.contains(word);
    match tokens[at] {
        "noundef" | "noalias" | "readonly" => Some(String::new()),
        "ptr" => {
            rng.choice(POINTER_ATTRIBUTES).copied().filter(lacks).map(|it| format!("ptr {it}"))
        }
        name if name.starts_with('%') && lacks(&"noundef") => Some(format!("noundef {name}")),
        _ => None,
    }
}

fn replacement(rng: &mut Rng, tokens: &[&str], at: usize) -> Option<String> {
    let (word, before) = (tokens[at], tokens[at - 2]);
    let integer = BINARY.iter().chain(&CASTS).find(|entry| entry.0 == word);
    let flags = match word {
        "icmp" => &["samesign"],
        "getelementptr" => &["inbounds", "nuw"][..],
        _ if FLOAT_BINARY.contains(&word) => FLOAT_FLAGS,
        _ => integer.map_or(&[][..], |entry| entry.1),
    };
    if let Some(flag) = rng.choice(flags).filter(|flag| rng.bool() && tokens[at + 2] != **flag) {
        return Some(format!("{word} {flag}"));
    }
    let flags = ["nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "inbounds"];
    let opcodes = BINARY.map(|entry| entry.0);
    let others = [&["zext", "sext"][..], &["true", "false"], &["undef", "poison"]];
    let kinds = [&opcodes[..], PREDICATES, FLOAT_PREDICATES, FLOAT_BINARY];
    let mut kinds = kinds.into_iter().chain([ON_POINTER, ON_NUMBER, ON_NOTHING]).chain(others);
    if let Some(kind) = kinds.find(|kind| kind.contains(&word)) {
        rng.choice(kind).map(|word| word.to_string())
    } else if flags.contains(&word) || FLOAT_FLAGS.contains(&word) {
        Some(String::new())
    } else if word.starts_with("@llvm.") {
        other_intrinsic(rng, word)
    } else if let Ok(number) = word.parse::<i64>() {
        let is_type = tokens.get(at + 2) == Some(&"x");
        let other = [number.wrapping_add(1), number.wrapping_sub(1), 0, number ^ 2][rng.usize(..4)];
        (!is_type).then(|| if before == "align" { number * 2 } else { other }.to_string())
    } else if (word.starts_with('%') || (word.starts_with('@') && before == "ptr"))
        && tokens.get(at + 2) != Some(&"=")
        && before != "label"
    {
        let names = tokens[..at].iter().filter(|token| token.starts_with('%'));
        let special = ["undef", "poison", "zeroinitializer"][rng.usize(..3)];
        let near = Vec::from_iter(names.rev().take(12).copied().chain([special]));
        rng.choice(near).map(str::to_owned)
    } else {
        None
    }
}

fn other_intrinsic(rng: &mut Rng, name: &str) -> Option<String> {
    let first = if name.contains(".reduce.") { REDUCTIONS } else { BINARY_INTRINSICS };
    let kinds = [first, OVERFLOWS, UNARY_INTRINSICS, STRICT_INTRINSICS];
    let mut kinds =
        kinds.into_iter().chain([FUNNELS, THREE_WAY, &["memcpy", "memmove"], &["start", "end"]]);
    kinds.find_map(|kind| {
        let part = kind.iter().map(|part| format!(".{part}.")).find(|part| name.contains(part))?;
        Some(name.replacen(&part, &format!(".{}.", rng.choice(kind)?), 1))
    })
}
