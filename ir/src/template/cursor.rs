//! Reads formulas and ranges from one stretch of a template.

use super::Fault;
use super::formula::{FUNCTIONS, Formula, Node};
use super::space::Variable;
use crate::diagnostic::head;
use crate::{Name, Span};
use num_bigint::BigInt;

/// The binary operators, from the loosest. Within a level, the longer spelling comes first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// The operands of one formula. This also bounds its depth.
const MOST_OPERANDS: usize = 200;

pub(super) struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    end: usize,
    operands: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, span: Span) -> Self {
        Cursor { text, at: span.start as usize, end: span.end as usize, operands: 0 }
    }

    /// What is left, after any spaces.
    pub fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..self.end].trim_start();
        self.at = self.end - rest.len();
        rest
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest().starts_with(token);
        self.at += if is_there { token.len() } else { 0 };
        is_there
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// Only a comment may be left.
    pub fn finish(&mut self) -> Result<(), Fault> {
        match self.rest() {
            rest if rest.is_empty() || rest.starts_with(';') => Ok(()),
            rest if rest.starts_with('=') => Err(self.unexpected("`==`")),
            _ => Err(self.unexpected("an operator of C, or nothing more")),
        }
    }

    pub fn unexpected(&mut self, wanted: &str) -> Fault {
        let (rest, start) = (self.rest(), self.at);
        let next = &rest[..self.word().0.len().max(rest.chars().next().map_or(0, char::len_utf8))];
        let found =
            if next.is_empty() { "nothing".into() } else { format!("`{}`", head(next, 20)) };
        let span = Span::new(start, start + next.len());
        (span, format!("expected {wanted}, and found {found}"))
    }

    /// A name or a number, or else nothing.
    pub fn word(&mut self) -> (&'a str, Span) {
        let rest = self.rest();
        let length = rest.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let word = &rest[..length.unwrap_or(rest.len())];
        self.at += word.len();
        (word, Span::new(self.at - word.len(), self.at))
    }

    /// Whether `NAME =` comes next.
    pub fn is_at_variable(&self) -> bool {
        let mut ahead = Cursor { ..*self };
        is_name(ahead.word().0) && ahead.eat("=")
    }

    /// `N = 1..16`, `M = 8` or `M = {1..4, 8, 16}`, over the variables in `scope`.
    pub fn variable(&mut self, scope: &[Name]) -> Result<Variable, Fault> {
        if !self.is_at_variable() {
            return Err(
                self.unexpected("a variable and its range, such as `N = 1..16` or `M = {8, 16}`")
            );
        }
        let (name, span) = self.word();
        if scope.iter().any(|it| it == name) || super::ORDERS.contains(&name) {
            return Err((span, format!("there is a variable `{name}` already")));
        }
        self.expect("=")?;
        let (is_list, mut ranges) = (self.eat("{"), Vec::new());
        while ranges.is_empty() || is_list && self.eat(",") {
            let first = self.formula(scope)?;
            let last = if self.eat("..") { self.formula(scope)? } else { first.clone() };
            ranges.push([first, last]);
        }
        if is_list {
            self.expect("}")?;
        }
        let end = self.text[..self.at].trim_end().len();
        Ok(Variable { name: name.into(), ranges, span: Span::new(span.start as usize, end) })
    }

    pub fn formula(&mut self, scope: &[Name]) -> Result<Formula, Fault> {
        self.rest();
        let start = self.at;
        self.operands = 0;
        let node = self.choice(scope)?;
        Ok(Formula { span: Span::new(start, self.text[..self.at].trim_end().len()), node })
    }

    fn choice(&mut self, scope: &[Name]) -> Result<Node, Fault> {
        let test = self.binary(scope, 0)?;
        if !self.eat("?") {
            return Ok(test);
        }
        let then = self.choice(scope)?;
        self.expect(":")?;
        Ok(Node::Apply("?", vec![test, then, self.choice(scope)?]))
    }

    /// Operands joined by operators of level `loosest` or tighter.
    fn binary(&mut self, scope: &[Name], loosest: usize) -> Result<Node, Fault> {
        let mut left = self.operand(scope)?;
        while let Some((level, operator)) = self.operator().filter(|it| it.0 >= loosest) {
            self.at += operator.len();
            left = Node::Apply(operator, vec![left, self.binary(scope, level + 1)?]);
        }
        Ok(left)
    }

    fn operator(&mut self) -> Option<(usize, &'static str)> {
        let rest = self.rest();
        let all = LEVELS.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |it| (at, *it)));
        all.filter(|it| rest.starts_with(it.1)).max_by_key(|it| it.1.len())
    }

    fn operand(&mut self, scope: &[Name]) -> Result<Node, Fault> {
        self.operands += 1;
        if self.operands > MOST_OPERANDS {
            let cause = format!("a formula has at most {MOST_OPERANDS} operands");
            return Err((Span::new(self.at, self.end), cause));
        } else if let Some(sign) = ["-", "+", "~", "!"].into_iter().find(|it| self.eat(it)) {
            return Ok(Node::Apply(sign, vec![self.operand(scope)?]));
        } else if self.eat("(") {
            let inner = self.choice(scope)?;
            return self.expect(")").map(|()| inner);
        }
        match self.word() {
            ("", _) => Err(self.unexpected("a number or a variable")),
            (word, span) if !is_name(word) => {
                number(word).map(Node::Number).ok_or((span, format!("`{word}` is no number")))
            }
            (word, span) if self.eat("(") => self.call(scope, word, span),
            (word, _) if scope.iter().any(|it| it == word) => Ok(Node::Variable(word.into())),
            (word, span) if scope.is_empty() => Err((span, format!("`{word}` has no value"))),
            (word, span) => {
                Err((span, format!("`{word}` has no value; there is {}", scope.join(", "))))
            }
        }
    }

    fn call(&mut self, scope: &[Name], word: &str, span: Span) -> Result<Node, Fault> {
        let Some(&(function, count)) = FUNCTIONS.iter().find(|it| it.0 == word) else {
            let all = FUNCTIONS.map(|it| it.0).join(", ");
            return Err((span, format!("`{word}` is no function; there is {all}")));
        };
        let argument = |number: usize| {
            let argument = self.choice(scope)?;
            self.expect(if number == count { ")" } else { "," }).map(|()| argument)
        };
        Ok(Node::Apply(function, (1..=count).map(argument).collect::<Result<_, _>>()?))
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit())
}

fn number(word: &str) -> Option<BigInt> {
    let (radix, digits) = match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        digits @ [b'0', ..] => (8, digits),
        digits => (10, digits),
    };
    (digits.len() <= crate::limits::NUMBER_LENGTH).then(|| BigInt::parse_bytes(digits, radix))?
}
