//! Rewrites of hints, as data. The same rules serve the solver and the migration of files.

use irlaw_smt::{BitVec, Bits, Bool};
use irlaw_spec::hints::{Dialect, Form, Hint, Name, Style, Switch};

/// Which operands a rule applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum When {
    /// A node with no operand.
    None,
    /// Any integer but 0.
    True,
    False,
    Integer,
    Equals(u64),
    /// A string with no node around it.
    Bare,
    /// Any node.
    Any,
}

/// The operand of a node that a rule writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operand {
    None,
    Bool(bool),
    Int(i32),
    /// That of the hint being rewritten.
    Same,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Rule {
    pub hint: Name,
    pub when: When,
    /// Empty to delete the hint.
    pub becomes: Vec<(Name, Operand)>,
}

/// The first rule that matches a hint replaces it, in its place. Other hints stay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Rules(pub Vec<Rule>);

impl Rule {
    fn matches<B: Bits>(&self, hint: &Hint<B>) -> Bool<B> {
        let named = hint.named(self.hint);
        if named.is_surely(false) {
            return named;
        }
        let integer = hint.has(Form::Integer);
        named.and(&match self.when {
            When::None => hint.has(Form::Flag),
            When::True => integer.and(&hint.value.is_nonzero()),
            When::False => integer.and(&hint.value.is_zero()),
            When::Integer => integer,
            When::Equals(value) => integer.and(&hint.value.is(value)),
            When::Bare => hint.has(Form::Bare),
            When::Any => hint.is_node(),
        })
    }

    fn output<B: Bits>(&self, index: usize, hint: &Hint<B>) -> Hint<B> {
        match self.becomes.get(index) {
            None => Hint::absent(),
            Some(&(name, operand)) => operand.write(name, hint),
        }
    }
}

impl Operand {
    pub fn write<B: Bits>(self, name: Name, old: &Hint<B>) -> Hint<B> {
        match self {
            Operand::None => Hint::new(name, Form::Flag),
            Operand::Bool(value) => Hint::integer(name, 1, value.into()),
            Operand::Int(value) => Hint::integer(name, 32, value as u64),
            Operand::Same => Hint { name: B::int(Name::BITS, name.code()), ..old.clone() },
        }
    }
}

impl Rules {
    /// Each hint gives the same number of hints, some of which may be absent.
    pub fn apply<B: Bits>(&self, hints: &[Hint<B>]) -> Vec<Hint<B>> {
        let outputs = self.0.iter().map(|rule| rule.becomes.len()).fold(1, usize::max);
        let rewrite = |hint: &Hint<B>, index| {
            let unmatched = if index == 0 { hint.clone() } else { Hint::absent() };
            self.0.iter().rev().fold(unmatched, |rest, rule| match rule.matches(hint) {
                matches if matches.is_surely(false) => rest,
                matches => rule.output(index, hint).when(&matches, &rest),
            })
        };
        hints.iter().flat_map(|hint| (0..outputs).map(move |index| rewrite(hint, index))).collect()
    }

    /// The obvious rewrite: each node that says "on" or "off" says it in the new spelling.
    pub fn plain(from: Dialect, to: Dialect) -> Rules {
        Rules(Switch::ALL.into_iter().flat_map(|switch| respell(switch, from, to)).collect())
    }

    /// irlaw's own. It differs from [`Rules::plain`] on nodes that a 0 has cancelled: they had no
    /// effect, and any spelling that the target accepts would have one, so they go.
    pub fn careful(from: Dialect, to: Dialect) -> Rules {
        let rules = Switch::ALL.into_iter().flat_map(|switch| {
            let cancelled = cancelled(switch, from.style(switch), to.style(switch));
            let delete = |hint| Rule { hint, when: When::False, becomes: Vec::new() };
            cancelled.into_iter().map(delete).chain(respell(switch, from, to))
        });
        Rules(rules.collect())
    }
}

/// The names of `switch` that 0 cancels in the style `from`, and that `to` cannot keep so.
fn cancelled(switch: Switch, from: Style, to: Style) -> Vec<Name> {
    let (enable, disable) = (Name::Enable(switch), Name::Disable(switch));
    match from {
        _ if from == to => vec![],
        Style::Boolean => vec![disable],
        // The unroller obeys this one whatever it holds.
        Style::Lenient if switch == Switch::RuntimeUnroll => vec![],
        Style::Lenient if switch.can_be_forced() => vec![enable, disable],
        Style::Lenient => vec![disable],
        Style::Strict | Style::Fused => vec![],
    }
}

/// How `dialect` switches something on or off. `None` if it takes no hint to do so.
pub(super) fn spelling(dialect: Dialect, switch: Switch, on: bool) -> Option<(Name, Operand)> {
    match on {
        _ if dialect.style(switch).takes_boolean() => {
            Some((Name::Enable(switch), Operand::Bool(on)))
        }
        true => switch.can_be_forced().then_some((Name::Enable(switch), Operand::None)),
        false => Some((Name::Disable(switch), Operand::None)),
    }
}

/// That spelling as a hint.
pub(super) fn written(dialect: Dialect, switch: Switch, on: bool) -> Option<Hint<BitVec>> {
    spelling(dialect, switch, on).map(|(name, operand)| operand.write(name, &Hint::absent()))
}

fn respell(switch: Switch, from: Dialect, to: Dialect) -> Vec<Rule> {
    let (enable, disable) = (Name::Enable(switch), Name::Disable(switch));
    let rule =
        |hint, when, on| Rule { hint, when, becomes: Vec::from_iter(spelling(to, switch, on)) };
    let booleans = [rule(enable, When::True, true), rule(enable, When::False, false)];
    let flags = [rule(enable, When::None, true), rule(disable, When::None, false)];
    match (from.style(switch), to.style(switch)) {
        (old, new) if old == new => vec![],
        (Style::Strict, Style::Lenient) | (Style::Fused, Style::Boolean) => vec![],
        (Style::Boolean | Style::Fused, _) => booleans.into(),
        (Style::Strict, _) => flags.into(),
        (Style::Lenient, _) => {
            let all =
                booleans.into_iter().chain(flags).chain([rule(disable, When::Integer, false)]);
            all.filter(|rule| rule.hint == disable || switch.can_be_forced()).collect()
        }
    }
}
