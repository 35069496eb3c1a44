//! The template of a law that is a rewrite. Its errors point into the law's file.

use crate::expr::{Expr, is_prefix_form};
use crate::integer::foreign;
use irlaw_ir::template::{Body, Fault, Shape};
use irlaw_ir::{Error, Module, Name, Source, Span};
use irlaw_spec::layout::Endian;

pub(crate) struct Rewrite {
    /// For each byte order, under a line with its data layout.
    bodies: [Body; 2],
    /// Where each line is in the law's file, unless escapes hide that, and where the whole is.
    lines: Vec<Span>,
    span: Span,
}

impl Rewrite {
    pub fn read(
        file: &Source,
        text: &str,
        span: Span,
        variables: &[Name],
    ) -> Result<Rewrite, Fault> {
        let lines = places(file, text, span).unwrap_or_default();
        let [little, big] = ['e', 'E'].map(|order| {
            let source = Source::new("rewrite", format!("target datalayout = \"{order}\"\n{text}"));
            let notation =
                |text: &str| Expr::parse(text).ok().filter(|_| is_prefix_form(text)).map(foreign);
            let body =
                Body::read(&source, variables, notation).and_then(|body| match body.range_line {
                    Some(line) => {
                        Err((line, "a law gives its range with the keys `for` and `where`".into()))
                    }
                    None => Ok(body),
                });
            body.map_err(|(at, cause)| (place(&lines, span, Some(source.line(at))), cause))
        });
        Ok(Rewrite { bodies: [little?, big?], lines, span })
    }

    pub fn instance(&self, size: &Shape, endian: Endian) -> Result<Module, Fault> {
        let is_big = endian == Endian::Big;
        let parse = |source| {
            Module::parse(source)
                .and_then(irlaw_spec::targets::verified)
                .map_err(|it| size.blame(it))
        };
        let fault =
            |error: Error| (place(&self.lines, self.span, error.line()), error.cause().into());
        self.bodies[usize::from(is_big)].instance(size, is_big).and_then(parse).map_err(fault)
    }
}

/// The place of each line of `text` in the string at `span`.
fn places(file: &Source, text: &str, span: Span) -> Option<Vec<Span>> {
    let mut done = span.start as usize;
    let place = |line: &str| {
        let start = done + file.text()[done..span.end as usize].find(line.trim())?;
        done = start + line.trim().len();
        Some(Span { start: start as u32, end: done as u32 })
    };
    text.lines().map(place).collect()
}

/// Line 1 is the data layout.
fn place(lines: &[Span], whole: Span, line: Option<usize>) -> Span {
    line.and_then(|line| lines.get(line.checked_sub(2)?)).copied().unwrap_or(whole)
}
