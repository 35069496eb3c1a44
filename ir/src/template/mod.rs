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
mod instance;
mod lines;
mod recognize;
mod space;

pub use body::{Body, Notation};
pub use formula::{Foreign, Formula};
pub(crate) use recognize::explain;
pub use space::{Shape, Space};

use crate::{Error, Name, Source, Span, limits};
use lines::{Line, NEAR_MISS, lines};
use recognize::{is_template, may_be_template};

/// The value of each variable. A later one hides an earlier one.
pub type Values<'a> = [(&'a str, i64)];

/// A place, and what is wrong there.
pub type Fault = (Span, String);

pub const ONLY_FOR_CHECK: &str =
    "this is a rewrite for many shapes, which only `irlaw check FILE` and `irlaw run --shape` take";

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
    /// "with N=3 M=7: `cause`".
    pub fn before(&self, cause: &str) -> String {
        with_values(&self.values(), cause)
    }

    /// An error in this shape's instance, with the values before its cause.
    pub fn blame(&self, error: Error) -> Error {
        let cause = self.before(error.cause());
        error.with_cause(cause)
    }
}

pub struct Template {
    source: Source,
    space: Space,
    body: Body,
}

impl Template {
    /// Nothing unless the text has a range, and something that depends on it. In any other module,
    /// a line that looks like a directive is a comment.
    pub fn read(source: &Source) -> Result<Option<Template>, Error> {
        let text = source.text();
        let lines = if may_be_template(text) { lines(source) } else { Vec::new() };
        if !is_template(source, &lines) {
            return Ok(None);
        }
        let read = || {
            let mut space = Space::default();
            for line in &lines {
                match line {
                    Line::For(span) => space.read_variables(text, *span)?,
                    Line::NearMiss(span) => return Err((*span, NEAR_MISS.into())),
                    _ => {}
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
        read().map(Some).map_err(|(span, cause): Fault| Error::new(source, span, cause))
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

    /// Whether `given` has a value for each variable. It must have none for another name.
    pub fn is_whole(&self, given: &Shape) -> Result<bool, Error> {
        let names = self.space.names();
        match given.0.iter().find(|entry| !names.contains(&entry.0)) {
            Some((name, _)) => Err(self.bad_range(&format!("there is no variable `{name}`"))),
            None => Ok(given.0.len() >= names.len()),
        }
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
