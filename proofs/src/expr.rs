//! S-expressions, in which laws are written.

use std::fmt;
use std::iter::Peekable;

const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Atom(String),
    List(Vec<Expr>),
}

impl Expr {
    pub fn parse(text: &str) -> Result<Expr, String> {
        let all = Expr::parse_all(text)?.try_into();
        all.map(|[only]: [Expr; 1]| only).map_err(|_| "expected one expression".into())
    }

    /// `;` starts a comment.
    pub fn parse_all(text: &str) -> Result<Vec<Expr>, String> {
        let spaced = without_comments(text).replace('(', " ( ").replace(')', " ) ");
        let (mut words, mut all) = (spaced.split_whitespace().peekable(), Vec::new());
        while words.peek().is_some() {
            all.push(read(&mut words, 0)?);
        }
        Ok(all)
    }

    pub fn atom(&self) -> Result<&str, String> {
        match self {
            Expr::Atom(word) => Ok(word),
            Expr::List(_) => Err(format!("expected a word, and found `{self}`")),
        }
    }

    pub fn items(&self) -> &[Expr] {
        match self {
            Expr::Atom(_) => &[],
            Expr::List(items) => items,
        }
    }

    /// Whether any word in it contains one of `parts`.
    pub fn mentions(&self, parts: &[&str]) -> bool {
        match self {
            Expr::Atom(word) => parts.iter().any(|part| word.contains(part)),
            Expr::List(items) => items.iter().any(|item| item.mentions(parts)),
        }
    }

    /// The function and its arguments.
    pub fn call(&self) -> Result<(&str, &[Expr]), String> {
        let split = self.items().split_first().ok_or_else(|| format!("`{self}` has no meaning"))?;
        Ok((split.0.atom()?, split.1))
    }
}

fn without_comments(text: &str) -> String {
    Vec::from_iter(text.lines().map(|line| line.split(';').next().unwrap_or(""))).join(" ")
}

/// Whether arithmetic is written as an S-expression, and not as in C: it is a constant, or it
/// begins with a bracket and then an operator, or a name that no operator follows.
pub fn is_prefix_form(text: &str) -> bool {
    let code = without_comments(text);
    let Some(inside) = code.trim().strip_prefix('(') else {
        // In C, a leading 0 would make a number octal.
        return matches!(code.trim(), "true" | "false" | "big")
            || code.trim().parse::<i64>().is_ok();
    };
    let (inside, is_operator) = (inside.trim_start(), |it: char| "+-*/%<=>!&|^?".contains(it));
    let (head, rest) = inside.split_at(inside.find([' ', '\t', '(', ')']).unwrap_or(inside.len()));
    let is_word = head.chars().all(|it| it.is_ascii_lowercase() || it == '-');
    let mut next = rest.trim_start().chars();
    let is_argument = match (next.next(), next.next()) {
        (Some('-'), Some(digit)) => digit.is_ascii_digit(),
        (first, _) => first.is_some_and(|it| it != ')' && !is_operator(it)),
    };
    let is_call_in_c = rest.starts_with('(') && matches!(head, "min" | "max" | "abs");
    !head.is_empty()
        && (head.chars().all(is_operator) && head != "!" || is_word && is_argument && !is_call_in_c)
}

fn read<'a>(
    words: &mut Peekable<impl Iterator<Item = &'a str>>,
    depth: usize,
) -> Result<Expr, String> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "+-*<=>._".contains(c);
    match words.next().ok_or("a `(` is not closed")? {
        "(" if depth == MAX_DEPTH => Err(format!("more than {MAX_DEPTH} levels of `(`")),
        "(" => {
            let mut items = Vec::new();
            while words.next_if_eq(&")").is_none() {
                items.push(read(words, depth + 1)?);
            }
            Ok(Expr::List(items))
        }
        "!=" => Ok(Expr::Atom("distinct".into())),
        word if word.chars().all(is_plain) => Ok(Expr::Atom(word.to_owned())),
        word => Err(format!("unexpected `{word}`")),
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expr::Atom(word) => f.write_str(word),
            Expr::List(items) => {
                write!(f, "({})", Vec::from_iter(items.iter().map(Expr::to_string)).join(" "))
            }
        }
    }
}
