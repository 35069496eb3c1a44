//! The text of a file, places in it, and edits of it.

use crate::encoding::{Charset, Encoding};
use crate::{Error, Span, limits};
use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

/// A file's name and text. It is cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<File>);

struct File {
    name: String,
    text: String,
    encoding: Encoding,
    line_starts: OnceLock<Vec<u32>>,
    /// The number of each line, if the text was made from another. Otherwise it is empty.
    line_numbers: Vec<u32>,
}

impl File {
    fn new(name: &str, text: String, encoding: Encoding) -> File {
        let (line_starts, line_numbers) = Default::default();
        File { name: name.into(), text, encoding, line_starts, line_numbers }
    }
}

/// Puts `text` in the place of `span`. An empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Source {
    pub fn new(name: &str, text: impl Into<String>) -> Source {
        Source::with_encoding(name, text.into(), Encoding::default())
    }

    /// Reads UTF-8, UTF-16 that has a byte-order mark, and anything else as Latin-1.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Source, Error> {
        Source::check_size(name, bytes.len() as u64)?;
        let (text, encoding) = Encoding::decode(bytes).map_err(|why| Error::in_file(name, why))?;
        Ok(Source::with_encoding(name, text, encoding))
    }

    /// A file with this one's name and encoding, and other text.
    pub fn with_text(&self, text: String) -> Source {
        Source::with_encoding(self.name(), text, self.0.encoding)
    }

    /// The same, where each line of `text` stands for the line of this file that has its number.
    pub(crate) fn with_text_from_lines(&self, text: String, line_numbers: Vec<u32>) -> Source {
        let file = File::new(self.name(), text, self.0.encoding);
        Source(Arc::new(File { line_numbers, ..file }))
    }

    fn with_encoding(name: &str, text: String, encoding: Encoding) -> Source {
        Source(Arc::new(File::new(name, text, encoding)))
    }

    /// Refuses a file of `bytes` bytes if it is over the limit, so that it need not be read first.
    pub fn check_size(name: &str, bytes: u64) -> Result<(), Error> {
        if bytes <= limits::FILE_BYTES as u64 {
            return Ok(());
        }
        let cause =
            format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        Err(Error::in_file(name, cause))
    }

    /// `text` in this file's encoding, with its byte-order mark if it had one.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        self.0.encoding.encode(text)
    }

    /// The file's own text in its encoding. Plain UTF-8 is not copied.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        match self.0.encoding == Encoding::default() {
            true => self.text().as_bytes().into(),
            false => self.encode(self.text()).into(),
        }
    }

    pub(crate) fn is_latin1(&self) -> bool {
        self.0.encoding.charset == Charset::Latin1
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn text(&self) -> &str {
        &self.0.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text()[span.range()]
    }

    /// The line on which `span` starts, from 1.
    pub fn line(&self, span: Span) -> usize {
        let (own, numbers) = (self.own_line(span), &self.0.line_numbers);
        numbers.get(own - 1).or(numbers.last()).map_or(own, |number| *number as usize)
    }

    fn own_line(&self, span: Span) -> usize {
        self.line_starts().partition_point(|start| *start <= span.start)
    }

    /// The column at which `span` starts, in characters from 1.
    pub fn column(&self, span: Span) -> usize {
        self.slice(Span { start: self.line_span(span).start, end: span.start }).chars().count() + 1
    }

    /// The line on which `span` starts, without its line end.
    pub fn line_span(&self, span: Span) -> Span {
        let (starts, line) = (self.line_starts(), self.own_line(span));
        let start = starts[line - 1] as usize;
        let end = starts.get(line).map_or(self.text().len(), |next| *next as usize);
        Span::new(start, start + self.text()[start..end].trim_end_matches(['\r', '\n']).len())
    }

    /// Each line, with its line end.
    pub(crate) fn whole_lines(&self) -> impl Iterator<Item = Span> {
        let starts = self.line_starts().iter().copied();
        let ends = starts.clone().skip(1).chain([self.text().len() as u32]);
        starts.zip(ends).map(|(start, end)| Span { start, end })
    }

    fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| {
            let bytes = self.text().as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = ends.filter(|at| !bytes[*at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(ends.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The text after `edits`, which must not overlap. Insertions at one place keep their order.
    pub fn apply(&self, edits: impl IntoIterator<Item = Edit>) -> String {
        let mut edits: Vec<Edit> = edits.into_iter().collect();
        edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        let mut result = String::with_capacity(self.text().len());
        let mut done = 0;
        for Edit { span, text } in edits {
            assert!(done <= span.start, "edits overlap");
            result.push_str(self.slice(Span { start: done, end: span.start }));
            result.push_str(&text);
            done = span.end;
        }
        result + &self.text()[done as usize..]
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}
