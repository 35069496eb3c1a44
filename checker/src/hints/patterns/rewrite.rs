//! Respells a pattern, so that it matches the new nodes exactly where it matched the old.

use super::{Mention, Pattern, Setting, Subject, Tail, Word};
use crate::hints::migrate::Origin;
use crate::hints::rules::written;
use crate::hints::text::{node, operands};
use irlaw_ir::{Edit, Source, Span};
use irlaw_smt::BitVec;
use irlaw_spec::hints::{Dialect, Form, Hint, Name, Switch};

const EITHER: &str = "{{enable|disable}}";

pub enum Rewrite {
    /// It means in the new dialect what it did.
    None,
    Edits(Vec<Edit>),
    /// It does not, and there is no one right answer.
    Unsafe,
}

impl Mention {
    /// Whether it is valid in both dialects, and so does not show which it was written for.
    pub fn is_open(&self, to: Dialect) -> bool {
        match &self.subject {
            Subject::Antique(_) => false,
            Subject::Switch(it) => it.tail == Tail::Open && it.word == Word::Enable,
            Subject::Opaque(it) => respellings(Origin::OwnForm, to)
                .any(|nodes| nodes.iter().all(|node| it.is_match(node))),
        }
    }

    /// Whether it shows that it is not in the dialect `to`.
    pub fn is_outdated(&self, source: &Source, to: Dialect) -> bool {
        !self.is_open(to) && !matches!(rewrite(source, self, Origin::OwnForm, to), Rewrite::None)
    }

    /// Whether it can stand for a node with this name.
    pub fn can_name(&self, source: &Source, name: &str) -> bool {
        match &self.subject {
            Subject::Opaque(_) => false,
            Subject::Antique(_) => name.starts_with(source.slice(self.span)),
            Subject::Switch(it) => {
                Name::of(name).switch().is_some_and(|own| it.switches.contains(&own))
            }
        }
    }
}

pub fn rewrite(source: &Source, mention: &Mention, from: Origin, to: Dialect) -> Rewrite {
    let is_check = matches!(mention.setting, Setting::Check { .. });
    let pattern = match &mention.subject {
        _ if from == Origin::Dialect(to) => return Rewrite::None,
        Subject::Antique(text) if is_check => {
            return Rewrite::Edits(vec![Edit { span: mention.span, text: text.clone() }]);
        }
        Subject::Antique(_) => return Rewrite::Unsafe,
        Subject::Opaque(it) => {
            let is_lost = |[old, new]: [String; 2]| it.is_match(&old) && !it.is_match(&new);
            return if respellings(from, to).any(is_lost) {
                Rewrite::Unsafe
            } else {
                Rewrite::None
            };
        }
        Subject::Switch(pattern) => pattern,
    };
    let mut endings =
        Vec::from_iter(pattern.switches.iter().map(|it| ending(pattern, *it, from, to)));
    endings.dedup();
    match (&endings[..], pattern.replaced) {
        ([Ending::Same], _) => Rewrite::None,
        ([Ending::New(text)], Some(span))
            if !(text.contains("{{") && mention.setting == Setting::Check { is_literal: true }) =>
        {
            Rewrite::Edits(edits(source, pattern, span, text))
        }
        _ => Rewrite::Unsafe,
    }
}

/// Each documented node that changes, as a line of output before and after.
fn respellings(from: Origin, to: Dialect) -> impl Iterator<Item = [String; 2]> {
    let dialects = match from {
        Origin::Dialect(from) => vec![from],
        Origin::OwnForm => vec![Dialect::Llvm23, Dialect::Phase4],
    };
    let spelt = |dialect| {
        let all = Switch::ALL.into_iter();
        all.flat_map(move |it| [true, false].map(|on| written(dialect, it, on))).flatten()
    };
    let pairs =
        dialects.into_iter().flat_map(spelt).map(move |old| [from.rewritten(&old, to), old]);
    pairs
        .filter(|[new, old]| new != old)
        .map(|[new, old]| [old, new].map(|it| format!("!1 = {}", node(&it))))
}

/// The word and the tail, for one switch.
#[derive(PartialEq)]
enum Ending {
    Same,
    New(String),
    None,
}

fn ending(pattern: &Pattern, switch: Switch, from: Origin, to: Dialect) -> Ending {
    let old = matched(pattern, switch, from, to);
    let new = Vec::from_iter(old.iter().map(|hint| from.rewritten(hint, to)));
    let word = |hint: &Hint<BitVec>| {
        if matches!(hint.known_name(), Name::Enable(_)) { "enable" } else { "disable" }
    };
    match &new[..] {
        _ if new == old => Ending::Same,
        _ if new.iter().any(|it| it.known_form() == Form::Absent) => Ending::None,
        [one] => Ending::New(format!("{}\"{}", word(one), operands(one))),
        [one, other] if word(one) == word(other) => {
            Ending::New(format!("{}\", i1 {{{{true|false}}}}", word(one)))
        }
        [one, other] if operands(one) == operands(other) => {
            Ending::New(format!("{EITHER}\"{}", operands(one)))
        }
        _ => Ending::None,
    }
}

/// The documented nodes of `switch` that the pattern matches.
fn matched(pattern: &Pattern, switch: Switch, from: Origin, to: Dialect) -> Vec<Hint<BitVec>> {
    let names: &[Name] = match pattern.word {
        Word::Enable => &[Name::Enable(switch)],
        Word::Disable => &[Name::Disable(switch)],
        Word::Either => &[Name::Enable(switch), Name::Disable(switch)],
    };
    let took_boolean = match from {
        Origin::Dialect(from) => from.style(switch).takes_boolean(),
        Origin::OwnForm => switch <= Switch::Scalable && !to.style(switch).takes_boolean(),
    };
    let (width, value) = match (pattern.tail, pattern.word) {
        (Tail::Boolean(width, value), _) => (width, value),
        (Tail::Open, Word::Either) => return Vec::new(),
        (Tail::Open, Word::Enable) if took_boolean => (1, None),
        _ => return names.iter().map(|name| Hint::new(*name, Form::Flag)).collect(),
    };
    let values = [true, false].into_iter().filter(|it| value.is_none_or(|value| value == *it));
    values.map(|value| Hint::integer(names[0], width, value.into())).collect()
}

fn edits(source: &Source, pattern: &Pattern, span: Span, text: &str) -> Vec<Edit> {
    let text = match text {
        _ if pattern.tail == Tail::Open && !source.slice(span).ends_with('"') => {
            text.trim_end_matches('"')
        }
        // The brace shows that this is not the start of a node with an operand.
        "enable\"" if pattern.is_last => "enable\"}",
        _ => text,
    };
    // FileCheck refuses a line with no pattern.
    let continued = pattern
        .continued
        .map(|(span, is_all)| Edit { span, text: if is_all { "}" } else { "" }.into() });
    [Edit { span, text: text.to_owned() }].into_iter().chain(continued).collect()
}
