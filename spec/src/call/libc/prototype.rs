//! The type of a library function, and the attributes that follow from what it does.

use crate::call::{Profile, Site};
use crate::run::Run;
use irlaw_ir::{Attribute, Captured, Type, Value};
use irlaw_smt::Bits;

/// A letter for the result, a colon, and one for each parameter.
///
/// | Letter | Stands for |
/// |---|---|
/// | `v`, `i`, `l`, `z` | `void`, `int`, any integer, `size_t` |
/// | `f` | A float, of the type of the result |
/// | `k` | The `size_t` with which a `_chk` function is told the size of its destination |
/// | `r`, `w` | A pointer that is only read, or only written, and is not captured |
/// | `s`, `d` | Like `r` and `w`, with one byte or more |
/// | `R`, `W`, `S` | The same, but the result or a stored pointer may be based on it |
/// | `D`, `U` | A destination of one byte or more that is written, or read and written |
/// | `p`, `P` | Any pointer that is not captured, and any at all |
/// | `=` | As the result: the first argument |
/// | `.` | Further arguments |
#[derive(Clone, Copy)]
pub struct Prototype {
    pub letters: &'static str,
    /// It accesses only its arguments' memory.
    pub is_local: bool,
    /// It returns, and calls nothing back. Any other function only never unwinds.
    pub returns: bool,
}

fn word(text: &str) -> Attribute {
    Attribute::Word(text.into())
}

impl Prototype {
    fn parameters(self) -> impl Iterator<Item = char> {
        self.letters[2..].trim_end_matches('.').chars()
    }

    pub fn fits<B: Bits>(self, run: &Run<B>, site: &Site<B>) -> bool {
        let fits = |(letter, ty): (char, &Type)| match letter {
            'v' => *ty == Type::Void,
            'i' => matches!(ty, Type::Int(16 | 32)),
            'l' => matches!(ty, Type::Int(16..=64)),
            'f' => matches!(ty, Type::Float(_)) && *ty == site.instruction.ty,
            'z' | 'k' => *ty == Type::Int(run.env.shapes.pointer_bits()),
            _ => *ty == Type::Ptr(0),
        };
        let count = self.parameters().count();
        let is_as_long = match self.letters.ends_with('.') {
            true => site.call.fixed_arguments == Some(count),
            false => site.call.fixed_arguments.is_none() && site.call.arguments.len() == count,
        };
        let types = [&site.instruction.ty].into_iter().chain(site.types());
        is_as_long && self.letters.chars().take(1).chain(self.parameters()).zip(types).all(fits)
    }

    /// The index of the parameter `k`.
    pub fn room(self) -> Option<usize> {
        self.parameters().position(|it| it == 'k')
    }

    pub fn function_attributes(self) -> Vec<Attribute> {
        let writes = self.parameters().any(|it| "wdWDUpP".contains(it));
        let local = ["argmemonly", "nosync"].into_iter().chain((!writes).then_some("readonly"));
        ["nounwind", "nofree"]
            .into_iter()
            .chain(local.filter(|_| self.is_local))
            .chain(["willreturn", "nocallback"].into_iter().filter(|_| self.returns))
            .map(word)
            .collect()
    }

    /// `strtol` and its kin capture their string only if they are given a place for its end.
    fn letter<B>(self, site: &Site<B>, index: usize) -> char {
        let has_no_end =
            || self.letters[2..].starts_with("Sw") && site.call.arguments[1].0.value == Value::Zero;
        if index == 0 && has_no_end() { 's' } else { self.parameters().nth(index).unwrap_or('P') }
    }

    pub fn parameter_attributes<B>(self, site: &Site<B>, index: usize) -> Vec<Attribute> {
        let letter = self.letter(site, index);
        let nothing = Captured::default();
        let all = [
            ("rsRS", word("readonly")),
            ("rswdp", Attribute::Captures { by_return: nothing, otherwise: nothing }),
            ("sdSDU", Attribute::Dereferenceable(1)),
        ];
        let returned = (index == 0 && self.letters.starts_with('=')).then(|| word("returned"));
        all.into_iter().filter(|it| it.0.contains(letter)).map(|it| it.1).chain(returned).collect()
    }

    /// Whether an attribute of an argument says no more than the prototype does.
    pub fn implies<B>(self, site: &Site<B>, index: usize, attribute: &Attribute) -> bool {
        let letter = self.letter(site, index);
        matches!(attribute.keyword(), "captures" | "nocapture") && "rswdp".contains(letter)
    }

    pub fn profile<B>(self, site: &Site<B>) -> Profile {
        let further = site.types().into_iter().skip(self.parameters().count());
        let letters =
            self.parameters().chain(further.map(|it| if *it == Type::Ptr(0) { 'r' } else { 'i' }));
        let ways = |(index, letter): (usize, char)| {
            let ways = [("wdWDUp", true), ("rsRSUp", false)].into_iter();
            ways.filter(move |it| it.0.contains(letter)).map(move |it| (index, it.1))
        };
        Profile {
            accesses: letters.enumerate().flat_map(ways).collect(),
            keeps_apart: !site.name.contains("memmove") && site.name != "bcopy",
            returns_first: self.letters.starts_with('='),
            derives: self.letters[2..].starts_with(char::is_uppercase)
                && self.letters.starts_with('P'),
            keeps_first: self.letters[2..].starts_with("Sw") && self.letter(site, 0) == 'S',
            reads_other: site.name.starts_with("ato") || site.name.starts_with("strto"),
            has_effects: matches!(
                site.name,
                "printf" | "fprintf" | "puts" | "fputs" | "putchar" | "fputc" | "fwrite"
            ),
            ..Profile::default()
        }
    }
}
