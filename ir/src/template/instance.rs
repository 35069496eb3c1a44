//! Writes the text of one shape.

use super::body::Piece;
use super::space::Shape;
use super::{Fault, with_order, with_values};
use crate::{Error, Source, limits};

/// `pieces` are those of `source`.
pub(super) fn write(
    source: &Source,
    pieces: &[Piece],
    shape: &Shape,
    is_big: bool,
) -> Result<Source, Error> {
    let (text, lines) = Default::default();
    let mut writer = Writer { source, text, lines, left: limits::INSTANCE_BYTES };
    let written = writer.write(pieces, &mut with_order(&shape.values(), is_big));
    written.map_err(|(span, cause)| Error::new(source, span, cause))?;
    Ok(source.with_text_from_lines(writer.text, writer.lines))
}

struct Writer<'a> {
    source: &'a Source,
    text: String,
    lines: Vec<u32>,
    /// The bytes that may yet be written. A repetition costs one too.
    left: usize,
}

impl Writer<'_> {
    fn write<'p>(
        &mut self,
        pieces: &'p [Piece],
        values: &mut Vec<(&'p str, i64)>,
    ) -> Result<(), Fault> {
        let too_long = |span, values: &[_]| {
            let limit = limits::INSTANCE_BYTES >> 20;
            (span, with_values(values, &format!("the text grows past the limit of {limit} MiB")))
        };
        for piece in pieces {
            let (span, text) = match piece {
                Piece::Text(span) => (*span, self.source.slice(*span)),
                Piece::Value(formula) => (formula.span, &*formula.value(values)?.to_string()),
                Piece::If(test, [then, otherwise]) => {
                    self.write(if test.holds(values)? { then } else { otherwise }, values)?;
                    continue;
                }
                Piece::Each(variable, inner, separator) => {
                    let own = variable.values(values, self.left)?;
                    let own = own.ok_or_else(|| too_long(variable.span, values))?;
                    self.left -= own.len();
                    for (index, value) in own.into_iter().enumerate() {
                        self.text += if index > 0 { separator } else { "" };
                        values.push((&variable.name, value));
                        self.write(inner, values)?;
                        values.pop();
                    }
                    continue;
                }
            };
            self.left = self.left.checked_sub(text.len()).ok_or_else(|| too_long(span, values))?;
            if !text.is_empty() && (self.text.is_empty() || self.text.ends_with(['\n', '\r'])) {
                self.lines.push(self.source.line(span) as u32);
            }
            self.text += text;
        }
        Ok(())
    }
}
