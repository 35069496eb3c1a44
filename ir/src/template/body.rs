//! The text of a template: what stays as it is, what is computed, and what is repeated.

use super::cursor::Cursor;
use super::formula::{Foreign, Formula};
use super::lines::{Line, NEAR_MISS, lines};
use super::space::{Shape, Variable};
use super::{Fault, instance, scope};
use crate::{Error, Name, Source, Span};

/// Reads the inside of a `${...}` that is in another notation than C's, and gives nothing for others.
pub type Notation = fn(&str) -> Option<Foreign>;

/// How deep `EACH` and `IF` nest.
const DEEPEST: usize = 16;

pub(super) enum Piece {
    /// It lies within one line.
    Text(Span),
    Value(Formula),
    /// The pieces for each value of the variable, with the text between them.
    Each(Variable, Vec<Piece>, &'static str),
    /// The pieces for where the formula holds, and for elsewhere.
    If(Formula, [Vec<Piece>; 2]),
}

pub struct Body {
    source: Source,
    pieces: Vec<Piece>,
    /// The first `FOR` or `WHERE` line. Those are no part of a body.
    pub range_line: Option<Span>,
}

impl Body {
    /// `variables` are those that each shape will give.
    pub fn read(source: &Source, variables: &[Name], notation: Notation) -> Result<Body, Fault> {
        let mut reader =
            Reader { text: source.text(), scope: scope(variables), depth: 0, notation };
        let lines = lines(source);
        let range_line = lines.iter().find_map(|line| match line {
            Line::For(span) | Line::Where(span) => Some(*span),
            _ => None,
        });
        match reader.block(&mut lines.into_iter())? {
            (pieces, None) => Ok(Body { source: source.clone(), pieces, range_line }),
            (_, Some(stray)) => Err(misplaced(stray)),
        }
    }

    /// The text for one shape. Each of its lines has the number of the line that it comes from.
    pub fn instance(&self, shape: &Shape, is_big: bool) -> Result<Source, Error> {
        instance::write(&self.source, &self.pieces, shape, is_big)
    }
}

type Lines = std::vec::IntoIter<Line>;

struct Reader<'a> {
    text: &'a str,
    scope: Vec<Name>,
    depth: usize,
    notation: Notation,
}

impl Reader<'_> {
    /// The lines up to the next `ELSE` or `END` of their depth, and that line if there is one.
    fn block(&mut self, lines: &mut Lines) -> Result<(Vec<Piece>, Option<Line>), Fault> {
        let mut pieces = Vec::new();
        while let Some(line) = lines.next() {
            match line {
                Line::Code { span, holes } => pieces.extend(self.stretch(span, &holes)?),
                Line::Each(span) => {
                    let mut cursor = Cursor::new(self.text, span);
                    let variable = cursor.variable(&self.scope)?;
                    let (span, ()) = (variable.span, cursor.finish()?);
                    pieces.push(self.each(variable, "", |it| closed(span, it.block(lines)?))?);
                }
                Line::If(span) => pieces.push(self.deeper(span, |it| it.choice(span, lines))?),
                Line::For(_) | Line::Where(_) if self.depth == 0 => {}
                last => return Ok((pieces, Some(last))),
            }
        }
        Ok((pieces, None))
    }

    fn choice(&mut self, span: Span, lines: &mut Lines) -> Result<Piece, Fault> {
        let mut cursor = Cursor::new(self.text, span);
        let (test, ()) = (cursor.formula(&self.scope)?, cursor.finish()?);
        let branches = match self.block(lines)? {
            (then, Some(Line::Else(line))) => {
                let mut cursor = Cursor::new(self.text, line);
                cursor.word();
                cursor
                    .finish()
                    .map_err(|(at, _)| (at, "`ELSE` stands alone on its line".into()))?;
                [then, closed(test.span, self.block(lines)?)?]
            }
            then => [closed(test.span, then)?, Vec::new()],
        };
        Ok(Piece::If(test, branches))
    }

    fn each(
        &mut self,
        variable: Variable,
        separator: &'static str,
        read: impl FnOnce(&mut Self) -> Result<Vec<Piece>, Fault>,
    ) -> Result<Piece, Fault> {
        self.scope.push(variable.name.clone());
        let pieces = self.deeper(variable.span, read)?;
        self.scope.pop();
        Ok(Piece::Each(variable, pieces, separator))
    }

    fn deeper<T>(
        &mut self,
        span: Span,
        read: impl FnOnce(&mut Self) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        if self.depth == DEEPEST {
            return Err((span, format!("`EACH` and `IF` nest at most {DEEPEST} deep")));
        }
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    /// A part of one line, which has these `holes`.
    fn stretch(&mut self, span: Span, holes: &[usize]) -> Result<Vec<Piece>, Fault> {
        let (mut done, end, mut pieces) = (span.start as usize, span.end as usize, Vec::new());
        while let Some(&start) = holes[holes.partition_point(|it| *it < done)..].first()
            && start < end
        {
            let inside = self.inside(start, end)?;
            pieces.extend([Piece::Text(Span::new(done, start)), self.hole(inside, holes)?]);
            done = inside.end as usize + 1;
        }
        pieces.push(Piece::Text(Span::new(done, end)));
        Ok(pieces)
    }

    /// What lies between the `${` at `start` and its `}`.
    fn inside(&self, start: usize, end: usize) -> Result<Span, Fault> {
        let mut open = 0;
        let closes = |byte: u8| {
            open += i32::from(byte == b'{') - i32::from(byte == b'}');
            byte == b'}' && open == 0
        };
        let length = self.text[start..end].bytes().position(closes);
        let unclosed = || (Span::new(start, start + 2), "this `${` is not closed".into());
        length.map(|length| Span::new(start + 2, start + length)).ok_or_else(unclosed)
    }

    fn hole(&mut self, inside: Span, holes: &[usize]) -> Result<Piece, Fault> {
        if let Some(foreign) = (self.notation)(&self.text[inside.range()]) {
            return Ok(Piece::Value(Formula::foreign(inside, foreign)));
        }
        let mut cursor = Cursor::new(self.text, inside);
        if cursor.word().0 == "EACH" {
            let variable = cursor.variable(&self.scope)?;
            cursor.expect(":")?;
            let length = cursor.rest().trim_end().len();
            let item = Span::new(cursor.at, cursor.at + length);
            return self.each(variable, ", ", |it| it.stretch(item, holes));
        }
        let mut cursor = Cursor::new(self.text, inside);
        let formula = cursor.formula(&self.scope)?;
        match cursor.rest() {
            "" => Ok(Piece::Value(formula)),
            _ => Err(cursor.unexpected("an operator or `}`")),
        }
    }
}

/// The pieces of a block that was opened at `span`, if an `END` closes it.
fn closed(span: Span, (pieces, last): (Vec<Piece>, Option<Line>)) -> Result<Vec<Piece>, Fault> {
    match last {
        Some(Line::End(_)) => Ok(pieces),
        Some(stray) => Err(misplaced(stray)),
        None => Err((span, "no `; END` closes this".into())),
    }
}

fn misplaced(line: Line) -> Fault {
    match line {
        Line::End(span) => (span, "this `END` has no `EACH` or `IF`".into()),
        Line::NearMiss(span) => (span, NEAR_MISS.into()),
        Line::Else(span) => (span, "this `ELSE` has no `IF`".into()),
        Line::For(span)
        | Line::Where(span)
        | Line::Each(span)
        | Line::If(span)
        | Line::Code { span, .. } => (span, "this cannot stand inside `EACH` or `IF`".into()),
    }
}
