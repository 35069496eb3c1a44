//! A *template* is a module for many *shapes*. A shape gives each variable of its `FOR` lines a
//! value, and the text for one shape is an *instance*. `docs/shapes.md` has the language.
//!
//! ```llvm
//! ; FOR N = 1..16, M = 1..32
//! ; WHERE N * M <= 128
//! define i${N * M} @src(<${N} x i${M}> %v) {
//! ```

mod body;
mod cursor;
mod formula;
mod lines;
mod space;

pub use body::{Body, Notation};
pub use formula::{Foreign, Formula};
pub use space::{Shape, Space};

use crate::{Error, Name, Source, Span, limits};
use lines::{Line, lines};

/// The value of each variable. A later one hides an earlier one.
pub type Values<'a> = [(&'a str, i64)];

/// A place, and what is wrong there.
pub type Fault = (Span, String);

/// The variables that tell the byte order. One is 1, and the other 0.
const ORDERS: [&str; 2] = ["LITTLE", "BIG"];

fn scope(variables: &[Name]) -> Vec<Name> {
    variables.iter().cloned().chain(ORDERS.map(Name::from)).collect()
}

fn with_order<'a>(values: &Values<'a>, is_big: bool) -> Vec<(&'a str, i64)> {
    [&[(ORDERS[0], (!is_big).into()), (ORDERS[1], is_big.into())], values].concat()
}

/// "with N=3 M=7: `cause`".
fn with_values(values: &Values, cause: &str) -> String {
    let own = values.iter().filter(|entry| !ORDERS.contains(&entry.0));
    match Shape(own.map(|entry| (entry.0.into(), entry.1)).collect()) {
        shape if shape.0.is_empty() => cause.into(),
        shape => format!("with {shape}: {cause}"),
    }
}

impl Shape {
    /// An error in this shape's instance, with the values before its cause.
    pub fn blame(&self, error: Error) -> Error {
        let cause = with_values(&self.values(), error.cause());
        error.with_cause(cause)
    }
}

pub struct Template {
    pub source: Source,
    space: Space,
    body: Body,
}

impl Template {
    /// Nothing if the text has no `FOR` line. In a text with no `${`, a line that only begins like
    /// one is a comment.
    pub fn read(source: &Source) -> Result<Option<Template>, Error> {
        let text = source.text();
        let lines = if text.contains("FOR") { lines(source) } else { Vec::new() };
        if !lines.iter().any(|line| matches!(line, Line::For(_))) {
            return Ok(None);
        }
        let read = || {
            let mut space = Space::default();
            for line in &lines {
                if let Line::For(span) = line {
                    space.read_variables(text, *span)?;
                }
            }
            for line in &lines {
                if let Line::Where(span) = line {
                    space.read_condition(text, *span)?;
                }
            }
            let body = Body::read(source, &space.names(), |_| None)?;
            Ok(Template { source: source.clone(), space, body })
        };
        match read() {
            Err(_) if !text.contains("${") => Ok(None),
            read => read.map(Some).map_err(|(span, cause): Fault| Error::new(source, span, cause)),
        }
    }

    fn error(&self, (span, cause): Fault) -> Error {
        Error::new(&self.source, span, cause)
    }

    /// An error about the range as a whole.
    pub fn bad_range(&self, cause: &str) -> Error {
        self.error((self.space.span(), cause.into()))
    }

    /// As it is written: `N = 1..16, M = 1..32, where N * M <= 128`.
    pub fn range(&self) -> String {
        let tidy = |span| Vec::from_iter(self.source.slice(span).split_whitespace()).join(" ");
        let variables = self.space.variables.iter().map(|it| tidy(it.span));
        let conditions = self.space.conditions.iter().map(|it| format!("where {}", tidy(it.span)));
        Vec::from_iter(variables.chain(conditions)).join(", ")
    }

    /// The shapes in one byte order, the smallest first.
    pub fn shapes(&self, is_big: bool) -> Result<Vec<Shape>, Error> {
        let shapes = self.space.shapes(&[], is_big, limits::SHAPES);
        let mut shapes = shapes.map_err(|fault| self.error(fault))?;
        shapes.sort_by_key(Shape::size);
        Ok(shapes)
    }

    /// The shape with these values, which may lie outside the ranges.
    pub fn shape(&self, given: &Shape) -> Result<Shape, Error> {
        let names = self.space.names();
        let entry = |name: &Name| given.0.iter().find(|entry| entry.0 == *name).cloned();
        let entries: Option<_> = names.iter().map(entry).collect();
        let cause = || format!("a shape has one value for each of {}", names.join(", "));
        let entries = entries.filter(|_| given.0.len() == names.len());
        entries.map(Shape).ok_or_else(|| self.bad_range(&cause()))
    }

    pub fn instance(&self, shape: &Shape, is_big: bool) -> Result<Source, Error> {
        self.body.instance(shape, is_big)
    }
}

/// Says what a `${` is, where the reader of plain modules has stopped at the line of one.
pub(crate) fn explain(source: &Source, error: Error) -> Error {
    let Some(span) = error.span().filter(|it| source.slice(source.line_span(*it)).contains("${"))
    else {
        return error;
    };
    let (all, line) = (lines(source), source.line_span(span));
    let is_outside_strings = |at: &&usize| {
        source.text()[line.start as usize..**at].matches('"').count().is_multiple_of(2)
    };
    let hole = all.iter().find_map(|it| match it {
        Line::Code { span, holes } if span.start == line.start => {
            holes.iter().find(is_outside_strings)
        }
        _ => None,
    });
    let cause = match all.iter().any(|it| matches!(it, Line::For(_))) {
        true => {
            "this is a rewrite for many shapes, which only `irlaw check FILE` and `irlaw run --shape` take"
        }
        false => "`${...}` needs a line such as `; FOR N = 1..16, M = 1..32`",
    };
    hole.map_or(error, |at| Error::new(source, Span::new(*at, at + 2), cause))
}
