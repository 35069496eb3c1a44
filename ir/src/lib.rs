//! Reads LLVM text into types, data layout, functions and metadata, with source spans.
//! Nothing here knows what they mean.
//!
//! This crate is internal to irlaw, and its items change without notice.

mod attribute;
mod cfg;
mod diagnostic;
mod encoding;
mod fields;
mod instruction;
mod layout;
mod lexer;
pub mod limits;
mod metadata;
mod module;
mod names;
mod parse;
mod renumber;
mod source;
pub mod template;
mod tokens;
mod types;
mod value;

pub use attribute::*;
pub use cfg::{Cfg, Loop};
pub use diagnostic::{Error, Level, Message, printable};
pub use encoding::is_bitcode;
pub use instruction::*;
pub use layout::DataLayout;
pub use metadata::*;
pub use module::*;
pub use names::quote;
pub use parse::{extract, parse_type, parse_value};
pub use parse::{float_predicate, int_predicate};
pub use renumber::renumber;
pub use source::{Edit, Source};
pub use types::*;
pub use value::*;

/// A name without its sigil or quotes. Bytes that are not UTF-8 stay escaped, as `\XX`.
pub type Name = smol_str::SmolStr;

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub(crate) fn new(start: usize, end: usize) -> Span {
        Span { start: start as u32, end: end as u32 }
    }
}
