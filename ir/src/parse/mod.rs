//! The parser, which also checks types and SSA form.
//!
//! [`outline`] cuts the text into top-level items without looking inside brackets. The items that
//! others depend on are read first, into a [`Context`]. The rest are independent, so a large file
//! is read in parallel parts, which [`link`] joins. [`verify`] has the rules that go beyond types.

mod argument;
mod attributes;
mod body;
mod call;
mod constant;
mod context;
mod cursor;
mod effects;
mod extract;
mod float;
mod foreign;
mod function;
mod global;
mod instruction;
mod integer;
mod keywords;
pub use keywords::{float_predicate, int_predicate};
mod link;
mod memory;
mod metadata;
mod named_types;
mod operation;
mod outline;
mod scope;
mod skim;
mod ssa;
mod types;
mod typing;
mod unmodelled;
mod verify;

use crate::lexer::Lexer;
use crate::{Error, Module, Source, Span, limits};
pub use argument::{parse_type, parse_value};
use context::Context;
use cursor::Parser;
pub use extract::extract;
use link::Part;
use outline::{Item, ItemKind};
pub(crate) use verify::is_known_intrinsic;

/// A file is cut into parts of about this many bytes. Up to [`SERIAL_PARTS`] start no thread.
const PART_BYTES: u32 = 256 << 10;
#[cfg(feature = "threads")]
const SERIAL_PARTS: usize = 4;

/// An [`Error`] that does not know its file yet. It is boxed to keep results small.
#[derive(Debug)]
struct Fault(Box<(Span, String)>);

type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    fn new(span: Span, cause: impl Into<String>) -> Fault {
        Fault(Box::new((span, cause.into())))
    }

    /// The error for a whole file, which may not be LLVM IR at all.
    fn explain(self, source: &Source) -> Error {
        if let Some(span) = foreign::mark_of_alive2(source.text()) {
            return Error::new(source, span, foreign::ALIVE2);
        }
        match foreign::language(source.text()) {
            Some(cause) => Error::in_file(source.name(), cause),
            None => self.into_error(source),
        }
    }

    fn into_error(self, source: &Source) -> Error {
        let (span, cause) = *self.0;
        Error::new(source, span, cause)
    }
}

/// Fails at `span` unless the condition holds. The cause is formatted only on failure.
macro_rules! ensure {
    ($condition:expr, $span:expr, $($cause:tt)+) => {
        match $condition {
            true => {}
            false => return Err($crate::parse::Fault::new($span, format!($($cause)+))),
        }
    };
}
use ensure;

impl Module {
    /// Reads a module, and checks its types and SSA form.
    pub fn parse(source: Source) -> std::result::Result<Module, Error> {
        Source::check_size(source.name(), source.text().len() as u64)?;
        let items = outline::items(source.text());
        if items.is_empty() {
            return Err(Error::in_file(source.name(), foreign::why_empty(source.text())));
        }
        read(&source, &items).map_err(|it| crate::template::explain(&source, it.explain(&source)))
    }
}

impl Source {
    /// This text with the data layout of `other`, if `other` names one and this does not. The line
    /// is added at the end, so that no other line moves.
    pub fn with_layout_of(&self, other: &Module) -> Option<Source> {
        let (layout, text) = (other.source.slice(other.layout_span?), self.text());
        let is_layout = |item: &Item| {
            let mut lexer = Lexer::new(text, item.span);
            item.kind == ItemKind::Target && {
                lexer.next();
                self.slice(lexer.next().span) == "datalayout"
            }
        };
        let items = outline::items(text);
        (!items.is_empty() && !items.iter().any(is_layout))
            .then(|| self.with_text(format!("{text}\ntarget datalayout = \"{layout}\"\n")))
    }
}

fn read(source: &Source, items: &[Item]) -> Result<Module> {
    let context = Context::read(source, items)?;
    let parts = in_parts(items, |items, share| read_part(&context, items, share))?;
    link::link(context, parts)
}

/// Runs `read` on each part of a file, with its share of [`limits::EXPANSION_BYTES`].
fn in_parts<T: Send>(
    items: &[Item],
    read: impl Fn(&[Item], usize) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let parts: Vec<&[Item]> =
        items.chunk_by(|a, b| a.span.start / PART_BYTES == b.span.start / PART_BYTES).collect();
    let share = limits::EXPANSION_BYTES / parts.len().max(1);
    let read_one = |items: &&[Item]| read(items, share);
    #[cfg(feature = "threads")]
    if parts.len() > SERIAL_PARTS {
        use rayon::prelude::*;
        // Every part is read, so that the first error in the text is the one reported.
        let results: Vec<Result<T>> = parts.par_iter().map(read_one).collect();
        return results.into_iter().collect();
    }
    parts.iter().map(read_one).collect()
}

fn read_part(context: &Context<'_>, items: &[Item], share: usize) -> Result<Part> {
    let bytes: usize = items.iter().map(|item| item.span.range().len()).sum();
    let mut parser = Parser::new(context, share + bytes * limits::EXPANSION_FACTOR);
    for item in items {
        let read = match item.kind {
            ItemKind::Function => Parser::function,
            ItemKind::Global => Parser::global,
            ItemKind::Metadata => Parser::metadata_definition,
            ItemKind::Other => Parser::ignored_item,
            ItemKind::Target | ItemKind::Type | ItemKind::Group => continue,
        };
        parser.item(item, read)?;
    }
    Ok(parser.part)
}
