//! The sizes that a finite law covers. They are the shapes of a template, with a usual range.

use crate::expr::{Expr, is_prefix_form};
use crate::integer::foreign;
use irlaw_ir::template::{Fault, Formula, Shape, Space};
use irlaw_ir::{Name, Span};

const BOUND: i64 = 16;
const MAX_VARIABLES: usize = 4;
/// Four variables with the usual range have fewer.
const MAX_SIZES: usize = 70_000;
/// Values of `N` and `M` past the bound.
const LARGE: [[i64; 2]; 4] = [[64, 1], [33, 7], [4, 64], [3, 65]];

/// The text of a key, and its place in the law's file.
pub type Key<'a> = (&'a str, Span);

/// Variables, and the condition that they meet.
pub struct Sizes {
    space: Space,
    /// `for`, if it gives the ranges.
    ranges: Option<String>,
    /// `where`, and the same as an S-expression if it is one.
    condition: Option<(String, Option<Expr>)>,
    for_span: Span,
    pub where_span: Span,
}

impl Sizes {
    pub fn read(variables: Option<Key>, condition: Option<Key>) -> Result<Sizes, Fault> {
        let ((text, for_span), mut space) = (variables.unwrap_or_default(), Space::default());
        let ranges = text.contains('=').then(|| crate::one_line(text));
        if ranges.is_some() {
            space.read_variables(text, whole(text)).map_err(|fault| (for_span, fault.1))?;
        } else if text.chars().all(|it| it.is_ascii_alphabetic() || it.is_whitespace()) {
            let names = Vec::from_iter(text.split_whitespace().map(Name::from));
            space = Space::uniform(&names, 1..=BOUND, for_span);
        } else {
            let cause = "`for` takes words of letters, as in \"N M\", or ranges, as in \"N = 1..4, M = 1..64\"";
            return Err((for_span, cause.into()));
        }
        let mut sizes = Sizes { space, ranges, condition: None, for_span, where_span: for_span };
        condition.into_iter().try_for_each(|key| sizes.read_condition(key))?;
        Ok(sizes)
    }

    fn read_condition(&mut self, (text, span): Key) -> Result<(), Fault> {
        let expr = is_prefix_form(text).then(|| Expr::parse(text)).transpose();
        let expr = expr.map_err(|cause| (span, cause))?;
        match &expr {
            Some(expr) => self.space.conditions.push(Formula::foreign(span, foreign(expr.clone()))),
            None => {
                self.space.read_condition(text, whole(text)).map_err(|fault| (span, fault.1))?
            }
        }
        self.space.conditions[0].span = span;
        let text = expr.as_ref().map_or(crate::one_line(text), Expr::to_string);
        (self.condition, self.where_span) = (Some((text, expr)), span);
        Ok(())
    }

    pub fn variables(&self) -> Vec<Name> {
        self.space.names()
    }

    /// The condition of a law for all sizes, as Z3 takes it.
    pub fn premise(&self) -> Result<Option<&Expr>, Fault> {
        match (&self.ranges, &self.condition) {
            (Some(_), _) => Err((self.for_span, "a law for all sizes has no ranges".into())),
            (_, Some((_, None))) => {
                Err((self.where_span, "a law for all sizes needs this in SMT-LIB".into()))
            }
            _ => Ok(self.condition.as_ref().and_then(|it| it.1.as_ref())),
        }
    }

    fn is_of_vectors(&self) -> bool {
        self.variables().starts_with(&["N".into(), "M".into()])
    }

    fn large(&self) -> &[[i64; 2]] {
        if self.is_of_vectors() && self.ranges.is_none() { &LARGE } else { &[] }
    }

    pub fn all(&self, is_big: bool) -> Result<Vec<Shape>, Fault> {
        if self.ranges.is_none() && self.variables().len() > MAX_VARIABLES {
            return Err((
                self.for_span,
                format!("a finite law has at most {MAX_VARIABLES} variables"),
            ));
        }
        let at_key =
            |(span, cause)| (if span == self.where_span { span } else { self.for_span }, cause);
        let mut sizes = Vec::new();
        for start in [&[][..]].into_iter().chain(self.large().iter().map(|it| &it[..])) {
            sizes.extend(self.space.shapes(start, is_big, MAX_SIZES).map_err(at_key)?);
        }
        match sizes.is_empty() {
            true => Err((self.where_span, "no size meets `for` and `where`".into())),
            false => Ok(sizes),
        }
    }

    /// The variables whose greatest value is a size's *level*: `N` and `M`, or else all.
    pub fn measured(&self) -> Vec<Name> {
        self.variables()
            .into_iter()
            .take(if self.is_of_vectors() { 2 } else { usize::MAX })
            .collect()
    }

    pub fn level(&self, size: &Shape) -> i64 {
        size.0.iter().take(self.measured().len()).map(|entry| entry.1).max().unwrap_or(0)
    }

    pub fn scope(&self) -> String {
        let usual = || format!("{} from 1 to {BOUND}", self.variables().join(", "));
        let large = Vec::from_iter(self.large().iter().map(|[n, m]| format!("<{n} x i{m}>")));
        let large = (!large.is_empty()).then(|| format!("and {}", large.join(", ")));
        let condition = self.condition.as_ref().map(|it| format!("where {}", it.0));
        let parts = [Some(self.ranges.clone().unwrap_or_else(usual)), large, condition];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }
}

fn whole(text: &str) -> Span {
    Span { start: 0, end: text.len() as u32 }
}

/// Whether other solvers are given this size: up to 3 lanes, and widths up to 4 or of a byte.
pub fn is_small(size: &Shape) -> bool {
    size.0.iter().all(|(name, it)| if name == "N" { *it <= 3 } else { *it <= 4 || *it == 8 })
}
